//! The packets of a FLAC file, or of several that were joined end to end.

use std::io::{self, Read, Seek, SeekFrom, Take};
use std::sync::{Arc, OnceLock};

use memchr::memmem;
use symphonia::core::packet::Packet;

use super::container::Container;
use super::tags::ID3V1_BYTES;
use super::{Demuxer, Format, Source, bytes_at};

/// The marker that a file starts with, and the header of its `STREAMINFO` block (RFC 9639, section 8).
pub const FILE_START: &[u8; 8] = b"fLaC\0\0\0\x22";

/// symphonia drops the frames of a second file, so it is given one file at a time.
pub struct FlacFiles {
    source: Box<dyn Source>,
    current: Container,
    /// Set once the current file has been read up to another.
    next_start: Arc<OnceLock<u64>>,
    /// The number of the current file's sample that should come next.
    next_sample: i64,
    follows_damage: bool,
}

impl FlacFiles {
    pub fn open(source: Box<dyn Source>, start: u64) -> io::Result<Self> {
        let mut rest = (*source).duplicate();
        let position = start + FILE_START.len() as u64;
        let length = end_of_frames(&mut *rest)?.saturating_sub(position);
        rest.seek(SeekFrom::Start(position))?;
        let rest = rest.take(length);
        let next_start = Arc::default();
        let body = FileBody { rest, ahead: Vec::new(), position, next_start: Arc::clone(&next_start) };
        let current = Container::open(Box::new(FILE_START.chain(body)))?;
        Ok(Self { source, current, next_start, next_sample: 0, follows_damage: false })
    }
}

/// symphonia would take a tag at the end of the file for part of the last frame.
fn end_of_frames(file: &mut dyn Source) -> io::Result<u64> {
    let end = file.seek(SeekFrom::End(0))?;
    let tag_start = end.saturating_sub(ID3V1_BYTES);
    Ok(if bytes_at(file, tag_start)? == *b"TAG" { tag_start } else { end })
}

impl Demuxer for FlacFiles {
    fn next_packet(&mut self) -> io::Result<Option<Packet>> {
        loop {
            match (self.current.next_packet()?, self.next_start.get()) {
                (None, Some(&start)) => *self = Self::open((*self.source).duplicate(), start)?,
                (None, None) => return Ok(None),
                (Some(packet), _) => {
                    self.follows_damage = packet.pts.get() > self.next_sample;
                    self.next_sample = packet.pts.get() + packet.dur.get() as i64;
                    return Ok(Some(packet));
                }
            }
        }
    }

    fn format(&self) -> &Format {
        self.current.format()
    }

    fn stated_length(&self) -> Option<u64> {
        self.current.stated_length()
    }

    fn follows_damage(&self) -> bool {
        self.follows_damage
    }
}

/// The bytes up to the next `FILE_START`.
struct FileBody {
    rest: Take<Box<dyn Source>>,
    /// What has been read of `rest`, from `position` on.
    ahead: Vec<u8>,
    position: u64,
    next_start: Arc<OnceLock<u64>>,
}

impl Read for FileBody {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let lacking = (bytes.len() + FILE_START.len()).saturating_sub(self.ahead.len());
        self.rest.by_ref().take(lacking as u64).read_to_end(&mut self.ahead)?;
        let mut count = bytes.len().min(self.ahead.len());
        if let Some(offset) = memmem::find(&self.ahead, FILE_START) {
            self.next_start.get_or_init(|| self.position + offset as u64);
            count = count.min(offset);
        }
        bytes[..count].copy_from_slice(&self.ahead[..count]);
        self.ahead.drain(..count);
        self.position += count as u64;
        Ok(count)
    }
}
