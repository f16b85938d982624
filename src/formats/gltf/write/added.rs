//! Makes room in a document for a clip that it does not have yet.

use serde_json::json;

use super::binary::Builder;
use crate::anim::{Clip, Skeleton};
use crate::formats::gltf::json::append;
use crate::formats::gltf::source::ClipSource;

/// Appends an animation with no channels for `clip`. Gives its place, and the still clip that it stands for.
pub(super) fn empty_animation(builder: &mut Builder, skeleton: &Skeleton, clip: &Clip) -> (ClipSource, Clip) {
    let animation = json!({"name": clip.name, "channels": [], "samplers": []});
    let animations = vec![append(&mut builder.json, "animations", animation)];
    (
        ClipSource { animations, ..ClipSource::default() },
        Clip::at_rest(&clip.name, skeleton, 0, clip.frame_time),
    )
}
