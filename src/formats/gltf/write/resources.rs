//! Where a patched document's buffers and images go, so that it still finds them from its new place.

use std::path::{Component, Path};

use serde_json::{Value, json};

use super::binary::Builder;
use crate::formats::bytes::{Bytes, Spool};
use crate::formats::disk::read_start;
use crate::formats::encoded::Companion;
use crate::formats::error::{Problem, Result};
use crate::formats::gltf::json::{append, items};
use crate::formats::gltf::source::Source;
use crate::formats::gltf::{container, uri};
use crate::warning::{Warning, WarningKind};

pub(super) const BUFFER_TYPE: &str = "application/octet-stream";

/// New data goes after the first buffer's where that is, or is to be, a GLB's binary chunk.
/// Otherwise it gets a buffer of its own, and the old ones stay untouched.
pub(super) fn start(source: &Source, is_binary: bool) -> Builder {
    let json = source.json.clone();
    let is_chunk = if source.is_binary { json["buffers"][0]["uri"].is_null() } else { is_binary };
    let mut builder = Builder { json, bytes: Spool::default(), buffer: source.buffers.len() };
    if let Some(first) = source.buffers.first().filter(|first| is_chunk && !first.is_empty()) {
        builder.bytes.push_all(first);
        builder.buffer = 0;
    }
    builder
}

/// The file's bytes, and the source's other files that must be copied beside it.
pub(super) fn finish(
    mut builder: Builder,
    source: &Source,
    path: &Path,
    is_binary: bool,
    warnings: &mut Vec<Warning>,
) -> Result<(Bytes, Vec<Companion>)> {
    let mut places = Places {
        source,
        folder: path.parent().unwrap_or(Path::new("")),
        // Whoever turns a .gltf into a .glb wants one file. One behind a link is opened from two folders.
        embeds_all: (is_binary && !source.is_binary) || path.is_symlink(),
        companions: Vec::new(),
    };
    let has_chunk = is_binary && builder.buffer == 0;
    for index in (0..source.buffers.len()).filter(|&index| index != builder.buffer) {
        let buffer = &mut builder.json["buffers"][index];
        let bytes = &source.buffers[index].read()?;
        let Some(address) = places.address(buffer).filter(|_| !bytes.is_empty()) else { continue };
        if places.must_embed(address, bytes) {
            buffer["uri"] = uri::from_data(BUFFER_TYPE, bytes).into();
        }
    }
    for index in 0..items(&source.json["images"]).len() {
        if let Err(problem) = place_image(&mut builder, &mut places, index, has_chunk) {
            warnings.push(
                WarningKind::Lost
                    .warn(format!("images[{index}] is referred to as before, but not copied: {problem}")),
            );
        }
    }
    let Builder { mut json, bytes, buffer } = builder;
    let bytes = bytes.finish()?;
    if !bytes.is_empty() {
        if buffer == source.buffers.len() {
            append(&mut json, "buffers", json!({}));
        }
        let buffer = &mut json["buffers"][buffer];
        buffer["byteLength"] = bytes.len().into();
        if has_chunk {
            remove_uri(buffer)
        } else {
            buffer["uri"] = uri::from_data(BUFFER_TYPE, &bytes.read()?).into()
        }
    }
    let file = if is_binary {
        container::pack_binary(&json, &if has_chunk { bytes } else { Bytes::default() })?
    } else {
        format!("{json:#}\n").into_bytes().into()
    };
    Ok((file, places.companions))
}

fn place_image(builder: &mut Builder, places: &mut Places, index: usize, has_chunk: bool) -> Result<()> {
    let Some(address) = places.address(&builder.json["images"][index]) else { return Ok(()) };
    let bytes = uri::load(address, &places.source.folder)?;
    if !places.must_embed(address, &bytes) {
        return Ok(());
    }
    let format =
        image::guess_format(&bytes).map_err(|_| Problem::Unsupported("its format is unknown".into()))?;
    if has_chunk {
        let view = builder.view(&bytes, None);
        let image = &mut builder.json["images"][index];
        remove_uri(image);
        image["bufferView"] = view.into();
        image["mimeType"] = format.to_mime_type().into();
    } else {
        builder.json["images"][index]["uri"] = uri::from_data(format.to_mime_type(), &bytes).into();
    }
    Ok(())
}

fn remove_uri(item: &mut Value) {
    item.as_object_mut().and_then(|item| item.shift_remove("uri"));
}

struct Places<'a> {
    source: &'a Source,
    /// Where the export goes.
    folder: &'a Path,
    embeds_all: bool,
    companions: Vec<Companion>,
}

impl Places<'_> {
    /// The URI of a buffer or an image, unless it holds its own data and can stay so.
    fn address<'a>(&self, item: &'a Value) -> Option<&'a str> {
        item["uri"].as_str().filter(|address| self.embeds_all || !uri::is_data(address))
    }

    /// Whether `address` cannot stay as it is. A file that can simply be copied, without replacing
    /// another or leaving the export's folder, is noted as a companion.
    fn must_embed(&mut self, address: &str, bytes: &[u8]) -> bool {
        let Some(relative) = uri::to_path(address).ok().filter(|_| !self.embeds_all) else { return true };
        let path = self.folder.join(&relative);
        if let Some(other) = self.companions.iter().find(|other| other.path == path) {
            return !other.bytes.starts_with(bytes);
        }
        if read_start(&path, bytes.len() as u64).is_ok_and(|there| there == bytes) {
            return false;
        }
        let is_free = path.symlink_metadata().is_err()
            && relative.components().all(|part| part != Component::ParentDir);
        self.companions.extend(is_free.then(|| Companion { path, bytes: bytes.to_vec() }));
        !is_free
    }
}
