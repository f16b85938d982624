//! The demo's files, which are built into the program.

use std::path::Path;

use crate::formats::{self, Document};

pub(crate) struct Bundled {
    /// Stands for it wherever a path is expected. Projects store this.
    alias: &'static str,
    /// Its name in the window.
    #[cfg(feature = "viewer")]
    pub title: &'static str,
    pub file_name: &'static str,
    pub bytes: &'static [u8],
}

/// The mannequin and its clean clips.
pub(crate) const CLIPS: Bundled = Bundled {
    alias: "<demo>",
    #[cfg(feature = "viewer")]
    title: "Demo",
    file_name: "demo.glb",
    bytes: include_bytes!("../../assets/demo.glb"),
};

/// One of those clips, with the faults of a video tracker.
pub(crate) const ROUGH: Bundled = Bundled {
    alias: "<demo rough>",
    #[cfg(feature = "viewer")]
    title: "Rough",
    file_name: "rough.bvh",
    bytes: include_bytes!("../../assets/demo_rough.bvh"),
};

/// A body to retarget onto.
pub(crate) const ROBOT: Bundled = Bundled {
    alias: "<demo robot>",
    #[cfg(feature = "viewer")]
    title: "Robot",
    file_name: "robot.glb",
    bytes: include_bytes!("../../assets/demo_robot.glb"),
};

/// A body with four legs.
pub(crate) const DOG: Bundled = Bundled {
    alias: "<demo dog>",
    #[cfg(feature = "viewer")]
    title: "Dog",
    file_name: "dog.glb",
    bytes: include_bytes!("../../assets/demo_dog.glb"),
};

/// A BVH's clip is named after its file.
#[cfg(feature = "viewer")]
pub(crate) const ROUGH_CLIP: &str = "rough";

pub(crate) static ALL: [Bundled; 4] = [CLIPS, ROUGH, ROBOT, DOG];

/// The file that `path` stands for, if it is one of these.
pub(crate) fn at(path: &Path) -> Option<&'static Bundled> {
    ALL.iter().find(|file| file.path() == path)
}

pub(crate) fn has(path: &Path) -> bool {
    at(path).is_some()
}

impl Bundled {
    pub fn path(&self) -> &'static Path {
        Path::new(self.alias)
    }

    pub fn open(&self) -> Document {
        formats::from_bytes(self.file_name, self.bytes).expect("the bundled files are valid")
    }
}
