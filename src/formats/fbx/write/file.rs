//! The framing of a binary FBX file: its header, the offsets of its records, and its footer.

use super::record::Record;
use crate::formats::error::{Problem, Result};
use crate::formats::limits;

const MAGIC: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";
const END_MAGIC: [u8; 16] = 0xf85a8c6a_def5d97e_ece90ce3_758f290b_u128.to_be_bytes();
/// From this version on, offsets have 64 bits.
const FIRST_WIDE_VERSION: u32 = 7500;
/// Real files nest their records five or six deep.
const DEEPEST: usize = 64;

/// Autodesk's reader wants a file's ID, time and stamp to agree, by a rule that is not published.
/// These three do, and are the ones that free exporters share.
const FRESH_ID: [u8; 16] = 0x28b32aeb_b624ccc2_bfc8b02a_a92bfcf1_u128.to_be_bytes();
const FRESH_TIME: &str = "1970-01-01 10:00:00:000";
const FRESH_STAMP: [u8; 16] = 0xfabcab09_d0c8d466_b176fb83_1cf7267e_u128.to_be_bytes();
/// FBX 2014, which every current program reads.
const FRESH_VERSION: u32 = 7400;

pub(super) struct File<'a> {
    version: u32,
    /// Its children are the file's top records.
    pub(super) root: Record<'a>,
    stamp: [u8; 16],
}

impl<'a> File<'a> {
    /// A file with only its header records.
    pub(super) fn fresh() -> Self {
        let clock = [("Version", 1000), ("Year", 1970), ("Month", 1), ("Day", 1), ("Hour", 10)];
        let clock = clock.into_iter().chain(["Minute", "Second", "Millisecond"].map(|name| (name, 0)));
        let header = Record::new("FBXHeaderExtension").with([
            Record::new("FBXHeaderVersion").int(1003),
            Record::new("FBXVersion").int(FRESH_VERSION as i32),
            Record::new("EncryptionType").int(0),
            Record::new("CreationTimeStamp").with(clock.map(|(name, value)| Record::new(name).int(value))),
            Record::new("Creator").text("footlock"),
        ]);
        let root = Record::new("").with([
            header,
            Record::new("FileId").raw(&FRESH_ID),
            Record::new("CreationTime").text(FRESH_TIME),
            Record::new("Creator").text("footlock"),
        ]);
        Self { version: FRESH_VERSION, root, stamp: FRESH_STAMP }
    }

    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let parse = || {
            let version = u32::from_le_bytes(*bytes.get(MAGIC.len()..)?.first_chunk()?);
            let mut reader = Reader { bytes, at: MAGIC.len() + 4, width: offset_width(version) };
            let root = Record::new("").with(reader.list(bytes.len(), 0)?);
            Some(Self { version, root, stamp: bytes[reader.at..].first_chunk().copied().unwrap_or_default() })
        };
        parse().ok_or_else(|| Problem::Invalid("the records of the source FBX file are damaged".into()))
    }

    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let width = offset_width(self.version);
        let size = encoded_size(&self.root, width);
        limits::FILE_BYTES.check(size)?;
        let mut out = Vec::with_capacity(size + 256);
        out.extend(MAGIC);
        out.extend(self.version.to_le_bytes());
        push_list(&mut out, &self.root.children, width);
        out.extend(self.stamp);
        // Four zeros, and then one to sixteen more.
        out.resize((out.len() + 5).next_multiple_of(16), 0);
        out.extend(self.version.to_le_bytes());
        out.extend([0; 120]);
        out.extend(END_MAGIC);
        Ok(out)
    }
}

fn offset_width(version: u32) -> usize {
    if version < FIRST_WIDE_VERSION { 4 } else { 8 }
}

/// At most.
fn encoded_size(record: &Record, width: usize) -> usize {
    let children: usize = record.children.iter().map(|child| encoded_size(child, width)).sum();
    2 * (3 * width + 1) + record.name.len() + record.values.len() + children
}

/// Appends `records` and the end mark, which is a record of zeros.
fn push_list(out: &mut Vec<u8>, records: &[Record], width: usize) {
    for record in records {
        let start = out.len();
        for number in [0, record.value_count, record.values.len()] {
            out.extend(&(number as u64).to_le_bytes()[..width]);
        }
        out.push(record.name.len() as u8);
        out.extend(record.name);
        out.extend_from_slice(&record.values);
        if record.is_block || !record.children.is_empty() {
            push_list(out, &record.children, width);
        }
        let end = (out.len() as u64).to_le_bytes();
        out[start..][..width].copy_from_slice(&end[..width]);
    }
    out.resize(out.len() + 3 * width + 1, 0);
}

struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
    width: usize,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..length)?;
        self.at += length;
        Some(taken)
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        let mut bytes = [0; 8];
        bytes[..width].copy_from_slice(self.take(width)?);
        u64::from_le_bytes(bytes).try_into().ok()
    }

    /// The records up to an end mark, or up to `list_end`.
    fn list(&mut self, list_end: usize, depth: usize) -> Option<Vec<Record<'a>>> {
        let mut records = Vec::new();
        while self.at < list_end {
            let (end, value_count, length) =
                (self.number(self.width)?, self.number(self.width)?, self.number(self.width)?);
            let name_length = self.number(1)?;
            if end == 0 {
                break;
            }
            let (name, values) = (self.take(name_length)?, self.take(length)?.into());
            if !(self.at..=list_end).contains(&end) || depth == DEEPEST {
                return None;
            }
            let is_block = self.at < end;
            records.push(Record {
                name,
                value_count,
                values,
                children: self.list(end, depth + 1)?,
                is_block,
            });
            self.at = end;
        }
        Some(records)
    }
}
