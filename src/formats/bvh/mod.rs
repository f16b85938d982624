//! Biovision hierarchy files.

mod channels;
mod convert;
mod header;
mod motion;
mod offsets;
mod root;
mod source;
mod text;
mod write;

pub(super) use convert::convert;
pub(super) use root::with_root;
pub(super) use source::Source;
pub(super) use write::rewrite;

use encoding_rs::{Encoding, UTF_8};

use super::bytes::{Bytes, MOST_IN_MEMORY};
use super::error::Result;
use crate::anim::{Asset, Clip};
use crate::warning::WarningKind;

/// With `frame_time`, the file's own may be any number. Tracks that are those of the `likely` clip are shared.
pub(super) fn read(
    bytes: Bytes,
    clip_name: &str,
    frame_time: Option<f64>,
    likely: Option<&Clip>,
) -> Result<(Asset, Source)> {
    let text = match Encoding::for_bom(&bytes.within(0..3).read()?) {
        Some((encoding, mark)) if encoding == UTF_8 => bytes.within(mark..bytes.len()),
        Some((encoding, _)) => encoding.decode(&bytes.read()?).0.into_owned().into_bytes().into(),
        None => bytes,
    };
    let mut warnings = Vec::new();
    let header = header::parse(&text.within(0..MOST_IN_MEMORY).read()?, frame_time, &mut warnings)?;
    let rows = motion::find_rows(&text, &header, &mut warnings)?;
    let clip = motion::read_clip(&text, &header, &rows, clip_name, likely)?;
    let added_offsets = offsets::to_add(&header, &clip);
    if !added_offsets.is_empty() {
        warnings.push(WarningKind::Irregular.warn("its position channels stay near zero, so they are added to the joints' offsets, and do not replace them"));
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
