//! Reads a large file a chunk at a time, and holds it to the bytes that it had when it was hashed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path};
use std::sync::Arc;

use crate::base::seek;

const CHUNK_BYTES: u64 = 128 << 10;

/// A position in a file. The file is open only while a chunk is read, since a scene may have more sounds than a process
/// may have files.
#[derive(Clone)]
pub struct StreamedFile {
    path: Arc<Path>,
    length: u64,
    /// The CRC-32 of each chunk.
    chunk_hashes: Arc<[u32]>,
    /// The bytes from `chunk_start` on. For a file in memory, they are the whole file.
    chunk: Arc<[u8]>,
    chunk_start: u64,
    position: u64,
}

impl StreamedFile {
    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self {
            path: Path::new("").into(),
            length: bytes.len() as u64,
            chunk_hashes: Arc::default(),
            chunk: bytes.into(),
            chunk_start: 0,
            position: 0,
        }
    }

    /// Reads through a regular file of `length` bytes. Also gives the CRC-32 of them all.
    pub(super) fn hash(path: &Path, length: u64) -> io::Result<(Self, u32)> {
        let mut file = File::open(path)?;
        let mut whole = crc32fast::Hasher::new();
        let mut chunk_hashes = Vec::new();
        let mut buffer = vec![0; CHUNK_BYTES as usize];
        for start in (0..length).step_by(CHUNK_BYTES as usize) {
            let chunk = &mut buffer[..CHUNK_BYTES.min(length - start) as usize];
            file.read_exact(chunk)?;
            whole.update(chunk);
            chunk_hashes.push(crc32fast::hash(chunk));
        }
        let streamed = Self {
            path: path::absolute(path)?.into(),
            length,
            chunk_hashes: chunk_hashes.into(),
            ..Self::in_memory(Vec::new())
        };
        Ok((streamed, whole.finalize()))
    }

    fn read_chunk_at_position(&mut self) -> io::Result<()> {
        let index = self.position / CHUNK_BYTES;
        let start = index * CHUNK_BYTES;
        let length = CHUNK_BYTES.min(self.length - start);
        let mut chunk = Vec::with_capacity(length as usize);
        // Opening a pipe that has taken the file's place would block.
        if self.path.is_file() {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(start))?;
            file.take(length).read_to_end(&mut chunk)?;
        }
        if chunk.len() as u64 != length || crc32fast::hash(&chunk) != self.chunk_hashes[index as usize] {
            return Err(io::Error::other("it has changed since the scene was loaded"));
        }
        self.chunk = chunk.into();
        self.chunk_start = start;
        Ok(())
    }
}

impl Read for StreamedFile {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.length {
            return Ok(0);
        }
        if !(self.chunk_start..self.chunk_start + self.chunk.len() as u64).contains(&self.position) {
            self.read_chunk_at_position()?;
        }
        let mut rest = &self.chunk[(self.position - self.chunk_start) as usize..];
        let count = rest.read(bytes)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for StreamedFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = seek::position_after(to, self.position, self.length)?;
        Ok(self.position)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_stream_gives_the_bytes_that_were_hashed_or_fails() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.wav");
        let mut bytes = Vec::from_iter((0..2 * CHUNK_BYTES + 5).map(|index| (index % 251) as u8));
        fs::write(&path, &bytes).unwrap();
        let (file, hash) = StreamedFile::hash(&path, bytes.len() as u64).unwrap();
        assert_eq!(hash, crc32fast::hash(&bytes));
        let read_from = |start| {
            let mut file = file.clone();
            let mut read = Vec::new();
            file.seek(SeekFrom::Start(start)).unwrap();
            file.read_to_end(&mut read).map(|_| read)
        };
        assert!(read_from(7).unwrap() == bytes[7..]);

        bytes[9] ^= 1;
        fs::write(&path, &bytes).unwrap();
        assert!(read_from(7).unwrap_err().to_string().contains("has changed"));
        assert!(read_from(CHUNK_BYTES).unwrap() == bytes[CHUNK_BYTES as usize..]);
        fs::remove_file(&path).unwrap();
        assert!(read_from(CHUNK_BYTES).unwrap_err().to_string().contains("has changed"));
    }
}
