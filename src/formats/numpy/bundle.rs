//! The arrays of a file: one `.npy`, or a zip of them.

use std::io::{Read, Write};

use flate2::Compression;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveWriter};

use super::array::Array;
use super::npy;
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

/// Motion hardly packs at all, and a file of zeros packs a thousandfold.
const LARGEST_RATIO: u64 = 100;
/// Any zip may unpack to this many bytes.
const LEAST_ROOM: u64 = 64 << 20;

/// How a file lies in a zip.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) is_packed: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Bundle {
    /// Each file's bytes. Any after those are worked out from them, and are never written.
    pub(super) members: Vec<Vec<u8>>,
    /// One for each member; none for a lone `.npy`.
    pub(super) entries: Vec<Entry>,
}

impl Bundle {
    pub(super) fn open(bytes: Vec<u8>) -> Result<Self> {
        if bytes.starts_with(npy::MAGIC) {
            return Ok(Self { members: vec![bytes], entries: Vec::new() });
        }
        if !bytes.starts_with(b"PK") {
            return Err(Problem::Invalid("not a NumPy file: save it with numpy.save or numpy.savez".into()));
        }
        let archive = ZipArchive::from_slice(&bytes).map_err(damaged)?;
        let (mut listing, mut records, mut total) = (archive.entries(), Vec::new(), 0_u64);
        while let Some(record) = listing.next_entry().map_err(damaged)? {
            total = total.saturating_add(record.uncompressed_size_hint());
            let name = String::from_utf8_lossy(record.file_path().as_ref()).into_owned();
            records.push((name, record.compression_method(), record.wayfinder()));
            limits::ARRAYS.check(records.len())?;
        }
        let room = (LARGEST_RATIO * bytes.len() as u64).clamp(LEAST_ROOM, limits::FILE_BYTES.most);
        if total > room {
            return Err(Problem::TooLarge { what: "bytes when unpacked", found: total, limit: room });
        }
        let mut bundle = Self { members: Vec::new(), entries: Vec::new() };
        for (name, method, place) in records {
            let entry = archive.get_entry(place).map_err(damaged)?;
            let data: Box<dyn Read> = match method {
                CompressionMethod::STORE => Box::new(entry.data()),
                CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
                _ => return Err(Problem::Unsupported(format!("{name} is not packed as numpy.savez packs"))),
            };
            // One byte past the promised size is enough to show that the promise was false.
            let (mut member, most) = (Vec::new(), place.uncompressed_size_hint() + 1);
            entry.verifying_reader(data.take(most)).read_to_end(&mut member).map_err(damaged)?;
            bundle.members.push(member);
            bundle.entries.push(Entry { name, is_packed: method == CompressionMethod::DEFLATE });
        }
        Ok(bundle)
    }

    /// Every array that can be read, and a note on each file of a zip that cannot.
    pub(super) fn arrays(&self) -> Result<(Vec<Array>, Vec<String>)> {
        if self.entries.is_empty() {
            return Ok((npy::arrays(&self.members[0])?, Vec::new()));
        }
        let (mut arrays, mut unread) = (Vec::new(), Vec::new());
        for (member, (bytes, entry)) in self.members.iter().zip(&self.entries).enumerate() {
            let name = entry.name.trim_end_matches(".npy");
            let named = |array: Array| Array {
                key: if array.key.is_empty() { name.into() } else { array.key },
                member,
                ..array
            };
            match npy::arrays(bytes) {
                Ok(found) => arrays.extend(found.into_iter().map(named)),
                Err(problem) => unread.push(format!("{name} ({problem})")),
            }
            limits::ARRAYS.check(arrays.len())?;
        }
        Ok((arrays, unread))
    }

    pub(super) fn encode(mut self) -> Result<Vec<u8>> {
        if self.entries.is_empty() {
            return Ok(self.members.swap_remove(0));
        }
        let zip = || -> Result<Vec<u8>, rawzip::Error> {
            let mut archive = ZipArchiveWriter::new(Vec::new());
            for (bytes, Entry { name, is_packed }) in self.members.iter().zip(&self.entries) {
                let method = if *is_packed { CompressionMethod::DEFLATE } else { CompressionMethod::STORE };
                let (mut entry, checks) =
                    archive.new_file(name.as_str()).compression_method(method).start()?;
                let sink: Box<dyn Write> = match is_packed {
                    true => Box::new(flate2::write::DeflateEncoder::new(&mut entry, Compression::fast())),
                    false => Box::new(&mut entry),
                };
                let mut writer = checks.wrap(sink);
                writer.write_all(bytes)?;
                let (sink, descriptor) = writer.finish()?;
                // That ends the packed stream, which cannot fail in memory.
                drop(sink);
                entry.finish(descriptor)?;
            }
            archive.finish()
        };
        zip().map_err(|error| Problem::Invalid(error.to_string()))
    }
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    Problem::Invalid(format!("not a sound .npz file, since its zip is cut off or damaged: {error}"))
}
