use std::path::Path;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Biovision motion capture.
    Bvh,
    /// glTF 2.0 as JSON.
    Gltf,
    /// glTF 2.0 as one binary file, which VRM and VRMA also are.
    Glb,
    /// Autodesk FBX.
    Fbx,
    /// One NumPy array, or a pickled dictionary of them.
    Npy,
    /// A zip of NumPy arrays, which a `.smpl` file also is.
    Npz,
}

impl Format {
    /// The file name extensions that [`open`](super::open) reads.
    pub const ALL_EXTENSIONS: &[&str] = &["bvh", "glb", "gltf", "vrm", "vrma", "fbx", "npy", "npz", "smpl"];

    /// The extension that an export of the file at `path` has by default: its own, or `glb` if it has none.
    pub(crate) fn own_extension(path: &Path) -> String {
        Self::of(path)
            .and(path.extension())
            .map_or("glb".to_owned(), |own| own.to_string_lossy().into_owned())
    }

    pub(crate) fn is_vrm_animation(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vrma"))
    }

    /// The format that the extension of `path` stands for, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "bvh" => Some(Self::Bvh),
            "gltf" => Some(Self::Gltf),
            "glb" | "vrm" | "vrma" => Some(Self::Glb),
            "fbx" => Some(Self::Fbx),
            "npy" => Some(Self::Npy),
            "npz" | "smpl" => Some(Self::Npz),
            _ => None,
        }
    }
}
