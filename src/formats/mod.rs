//! Reading and writing animation files.
//!
//! [`open`] gives a [`Document`]: the [`Asset`](crate::anim::Asset) that the rest of the crate works on, and what
//! [`export`] needs to write the file again with only the solved tracks changed.

mod bones;
mod borrowed;
mod bvh;
mod bytes;
mod contact_curves;
mod details;
mod disk;
mod document;
mod encoded;
mod error;
mod euler;
mod export;
mod fbx;
mod format;
mod gltf;
pub(crate) mod inputs;
pub mod limits;
mod made;
mod names;
mod numpy;
mod pending;
mod reach;
mod shaping;
mod sidecar;
mod textures;
pub(crate) mod unfinished;
mod verify;
mod world_space;
mod wrap;

pub use document::{Document, ReadOptions, from_bytes, from_clips, open, open_with};
pub use encoded::Export;
pub use error::{FormatError, Problem};
pub use export::{Exported, export, export_with, to_bytes};
pub use format::Format;
pub use gltf::encode_glb;
pub(crate) use pending::PendingFile;
pub use pending::write_whole;
#[cfg(feature = "viewer")]
pub(crate) use pending::{folder_for, follow_links};
pub use shaping::{ContactsAs, ExportOptions};
pub(crate) use sidecar::{csv_text, encode_csv};
pub use sidecar::{read_contacts, read_preset, write_contacts};
