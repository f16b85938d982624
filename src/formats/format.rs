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
    /// A zip of NumPy arrays.
    Npz,
}

impl Format {
    /// The file name extensions that [`open`](super::open) reads.
    pub const ALL_EXTENSIONS: &[&str] = &["bvh", "glb", "gltf", "vrm", "vrma", "fbx", "npy", "npz"];
    /// Those of the formats that hold nothing but scenes and animation, as NumPy's need not.
    #[cfg(any(feature = "viewer", feature = "internals"))]
    pub const EXTENSIONS: [&str; 6] = ["bvh", "glb", "gltf", "vrm", "vrma", "fbx"];

    /// The extension that an export of the file at `path` has by default: its own, or `glb` for FBX.
    pub(crate) fn export_extension(path: &Path) -> String {
        match (Self::of(path), path.extension()) {
            (Some(Self::Bvh | Self::Gltf | Self::Glb | Self::Npy | Self::Npz), Some(extension)) => {
                extension.to_string_lossy().into_owned()
            }
            _ => "glb".to_owned(),
        }
    }

    /// The same, except that FBX stays FBX.
    pub(crate) fn own_extension(path: &Path) -> String {
        if Self::of(path) == Some(Self::Fbx) { "fbx".to_owned() } else { Self::export_extension(path) }
    }

    /// The format that the extension of `path` stands for, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "bvh" => Some(Self::Bvh),
            "gltf" => Some(Self::Gltf),
            "glb" | "vrm" | "vrma" => Some(Self::Glb),
            "fbx" => Some(Self::Fbx),
            "npy" => Some(Self::Npy),
            "npz" => Some(Self::Npz),
            _ => None,
        }
    }
}
