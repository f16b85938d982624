//! The bundled demo: a mannequin that walks, runs, idles, turns and stops, and carries a staff.
//!
//! The motion is synthetic, written by `examples/make_demo`, so its true contacts are known.

pub(crate) mod bundled;
#[cfg(any(feature = "viewer", feature = "internals"))]
pub(crate) mod facts;

use crate::formats::Document;

/// Reads the demo, as any other GLB is read. It holds no contacts, so they are detected.
pub fn open() -> Document {
    bundled::CLIPS.open()
}
