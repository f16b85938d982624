//! The two wrappings of a glTF document: plain JSON, and JSON with a binary chunk.

use serde_json::Value;

use crate::formats::bytes::{Bytes, Spool};
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

const MAGIC: [u8; 4] = *b"glTF";
const VERSION: usize = 2;
const JSON_CHUNK: [u8; 4] = *b"JSON";
const BINARY_CHUNK: [u8; 4] = *b"BIN\0";
/// The magic, the version and the file's length.
const HEADER_BYTES: usize = 12;
/// A chunk's length and kind.
const CHUNK_HEADER_BYTES: usize = 8;

pub(super) struct Unpacked {
    pub(super) json: Value,
    pub(super) binary: Option<Bytes>,
    pub(super) is_binary: bool,
}

pub(super) fn unpack(bytes: &Bytes) -> Result<Unpacked> {
    let is_binary = *bytes.within(0..MAGIC.len()).read()? == MAGIC;
    let (text, binary) = if is_binary { chunks(bytes)? } else { (bytes.clone(), None) };
    let text = text.read()?;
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

fn word_at(bytes: &Bytes, offset: usize) -> Result<Option<[u8; 4]>> {
    Ok(bytes.within(offset..offset + 4).read()?.first_chunk().copied())
}

fn number_at(bytes: &Bytes, offset: usize) -> Result<Option<usize>> {
    Ok(word_at(bytes, offset)?.map(|word| u32::from_le_bytes(word) as usize))
}

fn unsound(why: &str) -> Problem {
    Problem::Invalid(format!("not a sound GLB 2.0 file: {why}"))
}

/// The JSON, and the binary chunk if there is one.
fn chunks(bytes: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let (promised, held) = (number_at(bytes, 8)?.unwrap_or(HEADER_BYTES), bytes.len());
    if !(HEADER_BYTES..=held).contains(&promised) {
        return Err(Problem::Invalid(format!(
            "the file is cut off or damaged: its header promises {promised} bytes, and it has {held}"
        )));
    }
    if let Some(version) = number_at(bytes, 4)?.filter(|&version| version != VERSION) {
        return Err(unsound(&format!("its version is {version}")));
    }
    let bytes = bytes.within(0..promised);
    let chunk = |start: usize, kind: [u8; 4]| {
        if word_at(&bytes, start + 4)? != Some(kind) {
            return Err(unsound("a chunk is missing, or of the wrong kind"));
        }
        let length = number_at(&bytes, start)?.unwrap_or_default();
        bytes
            .part((start + CHUNK_HEADER_BYTES) as u64, length as u64)
            .ok_or_else(|| unsound("a chunk runs past its end"))
    };
    let json = chunk(HEADER_BYTES, JSON_CHUNK)?;
    let end = HEADER_BYTES + CHUNK_HEADER_BYTES + json.len();
    Ok((json, (end < promised).then(|| chunk(end, BINARY_CHUNK)).transpose()?))
}

pub(super) fn pack_binary(json: &Value, binary: &Bytes) -> Result<Bytes> {
    let text = Bytes::from(json.to_string().into_bytes());
    let chunks = [(JSON_CHUNK, &text, b' '), (BINARY_CHUNK, binary, 0)];
    let chunks = chunks.iter().filter(|(_, bytes, _)| !bytes.is_empty());
    let lengths = chunks.clone().map(|(_, bytes, _)| CHUNK_HEADER_BYTES + bytes.len().next_multiple_of(4));
    let length = HEADER_BYTES + lengths.sum::<usize>();
    // The limit itself is one more than a header can say.
    limits::FILE_BYTES.check(length + 1)?;
    let (mut out, word) = (Spool::default(), |number: usize| (number as u32).to_le_bytes());
    out.push([MAGIC, word(VERSION), word(length)].as_flattened());
    for &(kind, bytes, filler) in chunks {
        out.push([word(bytes.len().next_multiple_of(4)), kind].as_flattened());
        out.push_all(bytes);
        out.align(filler);
    }
    out.finish()
}
