use std::path::PathBuf;

use gltf::json::accessor::Type;
use serde_json::Value;

use super::json::items;
use super::keys::Keys;
use super::uri;
use crate::formats::bytes::Bytes;

/// The document as it was read, which an export edits as little as it can.
#[derive(Debug)]
pub(in crate::formats) struct Source {
    pub(super) json: Value,
    /// Each buffer's bytes; empty for one that only stands in for compressed data.
    pub(super) buffers: Vec<Bytes>,
    pub(super) is_binary: bool,
    /// Where relative URIs start.
    pub(super) folder: PathBuf,
    /// The node behind each joint.
    pub(super) nodes: Vec<usize>,
    /// One for each clip.
    pub(super) clips: Vec<ClipSource>,
}

impl Source {
    /// How many frames after time zero the clip at this index starts.
    pub(in crate::formats) fn lead_frames(&self, index: usize) -> Option<f64> {
        self.clips.get(index).map(|clip| clip.start / clip.frame_time)
    }

    /// The files that its images are in.
    pub(in crate::formats) fn pictures(&self) -> Vec<PathBuf> {
        let addresses = items(&self.json["images"]).iter().filter_map(|image| image["uri"].as_str());
        let paths = addresses.filter(|it| !uri::is_data(it)).filter_map(|it| uri::to_path(it).ok());
        paths.map(|path| self.folder.join(path)).collect()
    }
}

#[derive(Debug, Default)]
pub(super) struct ClipSource {
    /// Usually one; old exporters write one for each joint.
    pub(super) animations: Vec<usize>,
    /// The time of the clip's first frame, in seconds.
    pub(super) start: f64,
    /// Seconds between frames, by the file's own clock.
    pub(super) frame_time: f64,
    /// The joint and path of each channel that moves, and whether it does so in steps.
    pub(super) moving: Vec<(usize, &'static str, bool)>,
    /// Those that move something other than a node, such as a material's colour.
    pub(super) other_channels: Vec<OtherChannel>,
}

#[derive(Debug)]
pub(super) struct OtherChannel {
    pub(super) json: Value,
    /// With the shape of its values, and whether those are bytes that stand for true and false. None if they are broken.
    pub(super) keys: Option<(Keys, Type, bool)>,
}

impl ClipSource {
    /// A channel keeps its own kind of keys. One that did not move before follows all the others.
    pub(super) fn is_stepped(&self, joint: usize, path: &str) -> bool {
        match self.moving.iter().find(|own| (own.0, own.1) == (joint, path)) {
            Some(&(.., is_stepped)) => is_stepped,
            None => !self.moving.is_empty() && self.moving.iter().all(|&(.., is_stepped)| is_stepped),
        }
    }
}
