//! Biovision hierarchy files.

mod channels;
mod convert;
mod header;
mod motion;
mod offsets;
mod source;
mod text;
mod write;

pub(super) use convert::convert;
pub(super) use source::Source;
pub(super) use write::rewrite;

use super::error::Result;
use crate::body::anim::Asset;

/// With `frame_time`, the file's own may be any number.
pub(super) fn read(bytes: Vec<u8>, clip_name: &str, frame_time: Option<f64>) -> Result<(Asset, Source)> {
    let text = match encoding_rs::Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned().into_bytes(),
        None => bytes,
    };
    let mut warnings = Vec::new();
    let header = header::parse(&text, frame_time, &mut warnings)?;
    let rows = motion::find_rows(&text, &header, &mut warnings)?;
    let clip = motion::read_clip(&text, &header, &rows, clip_name)?;
    let added_offsets = offsets::to_add(&header, &clip);
    if !added_offsets.is_empty() {
        warnings.push("its position channels stay near zero, so they are added to the joints' offsets, and do not replace them".into());
    }
    let clip = offsets::shifted(&clip, &added_offsets, 1.0);
    let mut skeleton = header.skeleton;
    // Position channels replace the offset, which such files often leave at zero.
    for (joint, tracks) in skeleton.joints.iter_mut().zip(&clip.joints) {
        if joint.parent.is_some() {
            joint.rest.translation = tracks.translation.at(0);
        }
    }
    let asset = Asset { skeleton, clips: vec![clip], warnings, ..Asset::default() };
    let source = Source {
        text,
        hierarchy_end: header.hierarchy_end,
        frame_time: header.frame_time_text,
        rows,
        added_offsets,
        channels: header.channels,
    };
    Ok((asset, source))
}
