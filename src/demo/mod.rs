//! The bundled demo: a mannequin that walks, runs, idles, turns and stops, and carries a staff.
//!
//! The motion is synthetic, written by `examples/make_demo`, so its true contacts are known.

pub(crate) mod bundled;
pub(crate) mod facts;

use crate::formats::Document;
pub(crate) use facts::{CARRY, FILE_NAME, ROOT_SCALE, chains, true_contacts};

/// Reads the demo, as any other GLB is read. It holds no contacts, so they are detected.
pub fn open() -> Document {
    bundled::CLIPS.open()
}
