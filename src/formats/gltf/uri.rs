//! What a document's URIs lead to: data inside them, or a file nearby. Never the network.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

use crate::formats::bytes::Bytes;
use crate::formats::disk::{self, relative_path};
use crate::formats::error::{Problem, Result};

pub(super) fn is_data(uri: &str) -> bool {
    uri.starts_with("data:")
}

pub(super) fn from_data(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

/// The file that `uri` names, relative to the document.
pub(super) fn to_path(uri: &str) -> Result<PathBuf> {
    relative_path(&percent_encoding::percent_decode_str(uri).decode_utf8_lossy()).ok_or_else(|| {
        Problem::Unsupported(format!(
            "\"{uri}\" is not a relative path, and only files near the document are read"
        ))
    })
}

pub(super) fn load(uri: &str, folder: &Path) -> Result<Vec<u8>> {
    load_start(uri, folder, u64::MAX)?.into_vec()
}

/// No more than `most` bytes of a file, or all the data in the URI itself.
pub(super) fn load_start(uri: &str, folder: &Path, most: u64) -> Result<Bytes> {
    if is_data(uri) {
        let decoded = uri
            .split_once(";base64,")
            .and_then(|(_, data)| STANDARD_NO_PAD.decode(data.trim_end_matches('=')).ok());
        return decoded
            .map(Bytes::from)
            .ok_or_else(|| Problem::Invalid("a data URI is not valid base64".into()));
    }
    let path = folder.join(to_path(uri)?);
    disk::load_start(&path, most)
        .map_err(|problem| Problem::Invalid(format!("cannot read {}: {problem}", path.display())))
}
