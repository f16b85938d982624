//! The two wrappings of a glTF document: plain JSON, and JSON with a binary chunk.

use std::borrow::Cow;

use gltf::binary::{Glb, Header};
use serde_json::Value;

use crate::formats::error::{Problem, Result};
use crate::formats::limits;

const MAGIC: [u8; 4] = *b"glTF";
const HEADER_BYTES: usize = 12;
/// The header and both chunks' headers and padding, at most.
const FRAMING_BYTES: usize = 36;

pub(super) struct Unpacked<'a> {
    pub(super) json: Value,
    pub(super) binary: Option<Cow<'a, [u8]>>,
    pub(super) is_binary: bool,
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Unpacked<'_>> {
    let is_binary = bytes.starts_with(&MAGIC);
    let (text, binary) = if is_binary { chunks(bytes)? } else { (bytes.into(), None) };
    let text = encoding_rs::UTF_8.decode(&text).0;
    let mut json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| Problem::Invalid(format!("not glTF, since its JSON is broken: {error}")))?;
    super::integers::mend(&mut json);
    match json["asset"]["version"].as_str() {
        Some(version) if version.starts_with("2.") => Ok(Unpacked { json, binary, is_binary }),
        Some(version) => Err(Problem::Unsupported(format!("this is glTF {version}; export it as glTF 2.0"))),
        None => Err(Problem::Invalid("not glTF 2.0, since it has no asset.version".into())),
    }
}

type Chunks<'a> = (Cow<'a, [u8]>, Option<Cow<'a, [u8]>>);

fn chunks(bytes: &[u8]) -> Result<Chunks<'_>> {
    let promised = bytes
        .get(8..HEADER_BYTES)
        .map_or(HEADER_BYTES, |length| bytemuck::pod_read_unaligned::<u32>(length).to_le() as usize);
    if !(HEADER_BYTES..=bytes.len()).contains(&promised) {
        let held = bytes.len();
        return Err(Problem::Invalid(format!(
            "the file is cut off or damaged: its header promises {promised} bytes, and it has {held}"
        )));
    }
    let glb = Glb::from_slice(&bytes[..promised])
        .map_err(|error| Problem::Invalid(format!("not a sound GLB 2.0 file: {error}")))?;
    Ok((glb.json, glb.bin))
}

pub(super) fn pack_binary(json: &Value, binary: &[u8]) -> Result<Vec<u8>> {
    let text = json.to_string().into_bytes();
    limits::FILE_BYTES.check(text.len() + binary.len() + FRAMING_BYTES)?;
    // The writer works out the length.
    let header = Header { magic: MAGIC, version: 2, length: 0 };
    let glb = Glb { header, json: text.into(), bin: (!binary.is_empty()).then_some(binary.into()) };
    glb.to_vec().map_err(|error| Problem::Invalid(error.to_string()))
}
