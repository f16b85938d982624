//! meshopt buffer views and Draco primitives.

use draco_core::decode_limits::DecodeLimits;
use draco_core::{DecoderBuffer, MeshDecoder};
use serde::Deserialize;
use serde_json::Value;

use crate::formats::bytes::Bytes;
use crate::formats::limits;

/// No meshopt stream unpacks to more than this many times its size.
const LARGEST_RATIO: usize = 2048;

pub(super) fn meshopt_extension(item: &Value) -> Option<&Value> {
    ["EXT_meshopt_compression", "KHR_meshopt_compression"]
        .iter()
        .find_map(|name| item["extensions"].get(name))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Meshopt {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

pub(super) fn decode_meshopt(extension: &Value, buffers: &[Bytes]) -> Result<Vec<u8>, &'static str> {
    const DAMAGED: &str = "its meshopt data is damaged";
    let view = Meshopt::deserialize(extension).map_err(|_| DAMAGED)?;
    let packed = buffers
        .get(view.buffer)
        .and_then(|buffer| buffer.part(view.byte_offset, view.byte_length))
        .ok_or(DAMAGED)?;
    let packed = packed.read().map_err(|_| "its meshopt data cannot be read")?;
    let (count, stride) = (view.count, view.byte_stride);
    let length = count.saturating_mul(stride);
    if length > packed.len() * LARGEST_RATIO || limits::FILE_BYTES.check(length).is_err() {
        return Err("it promises more than the file holds");
    }
    let decode = match (view.mode.as_str(), stride) {
        ("ATTRIBUTES", 4..=256) if stride % 4 == 0 => meshopt::ffi::meshopt_decodeVertexBuffer,
        ("TRIANGLES", 2 | 4) if count % 3 == 0 => meshopt::ffi::meshopt_decodeIndexBuffer,
        ("INDICES", 2 | 4) => meshopt::ffi::meshopt_decodeIndexSequence,
        _ => return Err(DAMAGED),
    };
    let mut words = vec![0_u32; length.div_ceil(4)];
    // SAFETY: `words` is aligned and holds `count * stride` bytes, and the strides above are those
    // that each decoder takes. The safe wrappers need the stride at compile time.
    if unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) } != 0 {
        return Err(DAMAGED);
    }
    unfilter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride).ok_or(DAMAGED)?;
    Ok(bytemuck::cast_slice(&words)[..length].to_vec())
}

fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Option<()> {
    use bytemuck::cast_slice_mut as cast;
    match (filter, stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<u8>(cast(words)),
        ("OCTAHEDRAL", 8) => meshopt::decode_filter_oct::<u16>(cast(words)),
        ("COLOR", 4) => meshopt::decode_filter_color::<u8>(cast(words)),
        ("COLOR", 8) => meshopt::decode_filter_color::<u16>(cast(words)),
        ("QUATERNION", 8) => meshopt::decode_filter_quat(cast(words)),
        ("EXPONENTIAL", _) => meshopt::decode_filter_exp::<1>(cast(words)),
        _ => return None,
    }
    Some(())
}

pub(super) fn decode_draco(packed: &[u8]) -> Result<draco_core::Mesh, String> {
    let most = limits::VERTICES.most;
    let mut buffer = DecoderBuffer::new(packed)
        .with_limits(DecodeLimits::default().with_max_points(most).with_max_faces(2 * most));
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| error.to_string())?;
    Ok(mesh)
}
