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
    /// Autodesk FBX, which is read but not written.
    Fbx,
}

impl Format {
    /// The file name extensions that [`open`] reads.
    pub const EXTENSIONS: [&str; 6] = ["bvh", "glb", "gltf", "vrm", "vrma", "fbx"];

    /// The extension of the export that loses least of the file at `path`: its own, or `glb` for FBX.
    pub(crate) fn export_extension(path: &Path) -> String {
        match (Self::of(path), path.extension()) {
            (Some(Self::Bvh | Self::Gltf | Self::Glb), Some(extension)) => {
                extension.to_string_lossy().into_owned()
            }
            _ => "glb".to_owned(),
        }
    }

    /// The format that the extension of `path` stands for, in either case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "bvh" => Some(Self::Bvh),
            "gltf" => Some(Self::Gltf),
            "glb" | "vrm" | "vrma" => Some(Self::Glb),
            "fbx" => Some(Self::Fbx),
            _ => None,
        }
    }
}
