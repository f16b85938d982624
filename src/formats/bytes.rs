//! The bytes of a file. Those of a very large one wait in a temporary file, so that memory holds only its motion.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::error::{Problem, Result};

/// More bytes than this go to the disk,
pub(super) const MOST_IN_MEMORY: usize = 64 << 20;
/// and pass to and from it about this many at a time.
pub(super) const PART_BYTES: usize = 8 << 20;

/// Clones and parts are cheap, since they share their store.
#[derive(Clone, Debug)]
pub(super) struct Bytes {
    store: Arc<Store>,
    range: Range<usize>,
}

#[derive(Debug)]
enum Store {
    Memory(Vec<u8>),
    /// A copy with no name, which nothing else can change, and which goes when the program does.
    Disk(Mutex<File>),
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), store: Arc::new(Store::Memory(bytes)) }
    }
}

impl Default for Bytes {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl Bytes {
    /// A copy of what is left of `source`, which is kept on the disk.
    pub fn on_disk(mut source: impl Read) -> Result<Self> {
        let mut file = tempfile::tempfile().map_err(no_room)?;
        let len = io::copy(&mut source, &mut file).map_err(no_room)? as usize;
        Ok(Self { range: 0..len, store: Arc::new(Store::Disk(file.into())) })
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(*self.store, Store::Disk(_))
    }

    /// `length` bytes from `offset` on, if there are that many.
    pub fn part(&self, offset: u64, length: u64) -> Option<Self> {
        let end = offset.checked_add(length).filter(|&end| end <= self.len() as u64)?;
        Some(self.within(offset as usize..end as usize))
    }

    /// As much of `range` as there is.
    pub fn within(&self, range: Range<usize>) -> Self {
        let [start, end] = [range.start, range.end].map(|at| self.range.start + at.min(self.len()));
        Self { store: self.store.clone(), range: start..end }
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match &*self.store {
            Store::Memory(bytes) => Ok(bytes[self.range.clone()].into()),
            Store::Disk(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = vec![0; self.len()];
                file.seek(SeekFrom::Start(self.range.start as u64))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes.into())
            }
        }
    }

    /// All of it, in parts that are small enough to read.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        (0..self.len()).step_by(PART_BYTES).map(|start| self.within(start..start + PART_BYTES))
    }

    pub fn into_vec(mut self) -> Result<Vec<u8>> {
        match Arc::get_mut(&mut self.store) {
            Some(Store::Memory(bytes)) if bytes.len() == self.range.len() => Ok(std::mem::take(bytes)),
            _ => Ok(self.read()?.into_owned()),
        }
    }
}

/// Bytes that are being written. A failure of the disk is reported once, by [`Self::finish`].
#[derive(Default)]
pub(super) struct Spool {
    /// Those that come after the disk's.
    latest: Vec<u8>,
    disk: Option<File>,
    len: usize,
    failure: Option<Problem>,
}

impl Spool {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.len += bytes.len();
        self.latest.extend_from_slice(bytes);
        if self.len > MOST_IN_MEMORY && self.latest.len() > PART_BYTES {
            self.spill();
        }
    }

    pub fn push_all(&mut self, bytes: &Bytes) {
        for part in bytes.parts() {
            match part.read() {
                Ok(part) => self.push(&part),
                Err(problem) => self.failure = Some(problem),
            }
        }
    }

    /// Pushes `filler` until the length is a multiple of four.
    pub fn align(&mut self, filler: u8) {
        self.push(&[filler; 4][..self.len.next_multiple_of(4) - self.len]);
    }

    fn spill(&mut self) {
        let file = self.disk.take().map_or_else(tempfile::tempfile, Ok);
        match file.and_then(|mut file| file.write_all(&self.latest).map(|()| file)) {
            Ok(file) => self.disk = Some(file),
            Err(error) => self.failure = Some(no_room(error)),
        }
        self.latest.clear();
        self.latest.shrink_to(2 * PART_BYTES);
    }

    pub fn finish(mut self) -> Result<Bytes> {
        if self.disk.is_some() {
            self.spill();
        }
        let store = self.disk.map_or(Store::Memory(self.latest), |file| Store::Disk(file.into()));
        self.failure.map_or(Ok(Bytes { store: Arc::new(store), range: 0..self.len }), Err)
    }
}

fn no_room(error: io::Error) -> Problem {
    let folder = std::env::temp_dir();
    let message =
        format!("a file this large needs room in the temporary folder, {}: {error}", folder.display());
    Problem::Io(io::Error::new(error.kind(), message))
}
