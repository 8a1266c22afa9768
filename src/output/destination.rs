//! Where a sink puts its file: on the disk, or in memory.

use std::fmt::Display;
use std::io::{self, Cursor, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::AtomicFile;
use crate::base::error::{Error, Result};

pub trait WriteSeek: Write + Seek + Send {}

impl<T: Write + Seek + Send> WriteSeek for T {}

#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Disk(&'a AtomicFile),
    Memory(&'a MemoryFile),
}

impl<'a> Destination<'a> {
    /// Opens it for writing, once.
    pub fn create(self) -> Result<Box<dyn WriteSeek + 'a>> {
        Ok(match self {
            Self::Disk(file) => Box::new(file.create()?),
            Self::Memory(file) => Box::new(file),
        })
    }

    /// The error for a failure to write it.
    pub fn failure(self, cause: impl Display) -> Error {
        match self {
            Self::Disk(file) => file.failure(cause),
            Self::Memory(_) => Error::failed(format!("cannot encode the film: {cause}")),
        }
    }
}

#[derive(Default)]
pub struct MemoryFile(Mutex<Cursor<Vec<u8>>>);

impl MemoryFile {
    pub fn into_bytes(self) -> Vec<u8> {
        std::mem::take(self.cursor().get_mut())
    }

    fn cursor(&self) -> MutexGuard<'_, Cursor<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for &MemoryFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut cursor = self.cursor();
        // A film that outgrows the memory is then an error, and not the program's end.
        cursor.get_mut().try_reserve(bytes.len())?;
        cursor.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for &MemoryFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor().seek(to)
    }
}
