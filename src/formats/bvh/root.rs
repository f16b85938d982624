//! Puts a new root over a file's own, in its text.

use super::source::Source;
use crate::anim::Skeleton;
use crate::formats::bytes::{Bytes, Spool};
use crate::formats::error::{Problem, Result};

/// The file with a root called `name` that stays at the origin.
pub(in crate::formats) fn with_root(source: &Source, skeleton: &Skeleton, name: &str) -> Result<Bytes> {
    if name.contains(|letter: char| letter.is_whitespace() || "{}".contains(letter)) {
        return Err(Problem::Unsupported("the name of a joint in a BVH file is one word".into()));
    }
    let header = source.text.within(0..source.frame_time.end);
    let header = header.read()?;
    let hierarchy = &header[..source.hierarchy_end];
    let is_keyword = |&at: &usize| {
        let before =
            hierarchy[..at].rsplit(|byte| b"\r\n".contains(byte)).next().unwrap_or_default().trim_ascii();
        hierarchy[at..].get(..4).is_some_and(|word| word.eq_ignore_ascii_case(b"ROOT"))
            && (before.is_empty() || before.eq_ignore_ascii_case(b"HIERARCHY"))
    };
    let has_one_root = skeleton.joints.iter().filter(|joint| joint.parent.is_none()).count() == 1;
    let keyword = (0..hierarchy.len()).find(is_keyword).filter(|_| has_one_root);
    let keyword = keyword.ok_or_else(|| {
        Problem::Unsupported("it has several roots; write a root bone to .fbx or .glb".into())
    })?;
    let newline = if hierarchy.ends_with(b"\r\n") { "\r\n" } else { "\n" };
    // Neither Y nor Z is in the middle, so a turn about either never locks.
    let channels = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation";
    let mut out = Spool::default();
    out.push(&hierarchy[..keyword]);
    out.push(
        [&format!("ROOT {name}"), "{", "\tOFFSET 0 0 0", &format!("\t{channels}"), "\tJOINT"]
            .join(newline)
            .as_bytes(),
    );
    for (index, line) in hierarchy[keyword + 4..].trim_ascii_end().split(|&byte| byte == b'\n').enumerate() {
        out.push(if index > 0 { b"\n\t" } else { b"" });
        out.push(line);
    }
    out.push(
        format!("{newline}}}{newline}MOTION{newline}Frames: {}{newline}Frame Time: ", source.rows.len())
            .as_bytes(),
    );
    out.push(&header[source.frame_time.clone()]);
    for row in &source.rows {
        out.push(format!("{newline}0 0 0 0 0 0 ").as_bytes());
        out.push(source.text.within(row.clone()).read()?.trim_ascii());
    }
    out.push(newline.as_bytes());
    out.finish()
}
