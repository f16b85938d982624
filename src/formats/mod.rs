//! Reading and writing animation files.
//!
//! [`open`] gives a [`Document`]: the [`Asset`](crate::anim::Asset) that the rest of the crate works on, and what
//! an export needs to write the file again with only the solved tracks changed.

mod bones;

mod bvh;
mod bytes;
mod contact_curves;
mod details;
mod disk;
pub(crate) mod document;
mod encoded;
mod error;
mod euler;
mod events;
pub(crate) mod export;
mod fbx;
pub(crate) mod format;
pub(crate) mod gltf;
pub(crate) mod inputs;
pub(crate) mod limits;
mod made;
mod names;
mod numpy;
pub(crate) mod pending;
mod reach;
mod regrown;
mod shaping;
mod sidecar;
pub(crate) mod textures;
pub(crate) mod unfinished;
mod verify;
mod world_space;

pub use document::{Document, from_bytes, from_clips, open};
pub(crate) use document::{ReadOptions, open_with};
pub use encoded::Export;
pub use error::{FormatError, Problem};
pub(crate) use export::export_with;
pub use export::{Exported, to_bytes};
pub(crate) use format::Format;

pub(crate) use contact_curves::Played;
pub(crate) use pending::PendingFile;
pub(crate) use pending::write_whole;
#[cfg(feature = "viewer")]
pub(crate) use pending::{folder_for, follow_links};
pub(crate) use regrown::Regrown;
pub(crate) use shaping::with_lead;
pub use shaping::{ContactsAs, ExportOptions};
pub(crate) use sidecar::{csv_text, encode_csv};
pub use sidecar::{read_contacts, read_preset, write_contacts};
