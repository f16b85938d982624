use std::path::Path;

use gltf::json::Buffer;
use serde_json::Value;

use crate::formats::bytes::Bytes;
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::typed;
use crate::formats::gltf::uri;
use crate::formats::limits;

/// The bytes of every buffer. `binary` is a GLB's own chunk, which is kept whole.
pub(super) fn load(json: &Value, mut binary: Option<Bytes>, folder: &Path) -> Result<Vec<Bytes>> {
    let mut buffers = Vec::new();
    let mut total = 0;
    for (index, buffer) in typed::<Buffer>(json, "buffers")?.into_iter().enumerate() {
        let bytes = match (&buffer.uri, binary.take()) {
            // It stands in for compressed data, and is not read even where it exists.
            _ if is_fallback(&json["buffers"][index]) => None,
            (Some(uri), _) => Some(uri::load_start(uri, folder, buffer.byte_length.0)?),
            (None, binary) => binary,
        };
        if let Some(held) =
            bytes.as_ref().map(Bytes::len).filter(|&held| (held as u64) < buffer.byte_length.0)
        {
            let promised = buffer.byte_length.0;
            return Err(Problem::Invalid(format!(
                "buffers[{index}] is cut off: it should have {promised} bytes, and has {held}"
            )));
        }
        total += bytes.as_ref().map_or(0, Bytes::len);
        limits::FILE_BYTES.check(total)?;
        buffers.push(bytes.unwrap_or_default());
    }
    Ok(buffers)
}

fn is_fallback(buffer: &Value) -> bool {
    super::compression::meshopt_extension(buffer).is_some_and(|extension| extension["fallback"] == true)
}
