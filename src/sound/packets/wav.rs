//! The packets of a WAV file, or of several that were joined end to end. The lengths in a header are corrected, since a
//! tool that writes to a pipe cannot know them.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use symphonia::core::packet::Packet;

use super::container::Container;
use super::{Demuxer, Format, Source, bytes_at};

/// Tools write 0, or some huge length, for one that they do not know. A file that falls short of a smaller length has
/// been cut, and is damaged.
const LEAST_PLACEHOLDER: u64 = 1_000_000_000;
/// `RIFF`, the file's length and `WAVE`. symphonia takes this length as unknown.
const FILE_HEADER: &[u8; 12] = b"RIFF\xff\xff\xff\xffWAVE";
const CHUNK_HEADER_BYTES: u64 = 8;

pub struct WavFiles {
    source: Box<dyn Source>,
    current: Container,
    /// The bytes after the current file.
    rest: Range<u64>,
}

impl WavFiles {
    /// `range` runs to the end of `source`. `None` if it does not start with a WAV or RF64 file.
    pub fn open(source: &dyn Source, range: Range<u64>) -> io::Result<Option<Self>> {
        let mut file = source.duplicate();
        let Some(data) = find_data(&mut *file, &range)? else { return Ok(None) };
        let stated_end = range.start + CHUNK_HEADER_BYTES + chunk_length(&mut *file, range.start)?;
        let rest = stated_end.max(data.end)..range.end;
        let current = Container::open(with_true_length(file, range.start, data)?)?;
        Ok(Some(Self { source: source.duplicate(), current, rest }))
    }
}

impl Demuxer for WavFiles {
    fn next_packet(&mut self) -> io::Result<Option<Packet>> {
        loop {
            if let Some(packet) = self.current.next_packet()? {
                return Ok(Some(packet));
            }
            let Some(next) = Self::open(&*self.source, self.rest.clone())? else { return Ok(None) };
            *self = next;
        }
    }

    fn format(&self) -> &Format {
        self.current.format()
    }

    fn stated_length(&self) -> Option<u64> {
        self.current.stated_length()
    }
}

/// The bytes of `file` from `start` on, with a header that says that the samples are at `data`.
fn with_true_length(
    mut file: Box<dyn Source>,
    start: u64,
    data: Range<u64>,
) -> io::Result<Box<dyn Read + Send + Sync>> {
    let chunks_start = start + FILE_HEADER.len() as u64;
    let data_length = u32::try_from(data.end - data.start).unwrap_or(u32::MAX).to_le_bytes();
    let mut chunks = file.duplicate();
    chunks.seek(SeekFrom::Start(chunks_start))?;
    file.seek(SeekFrom::Start(data.start))?;
    let chunks = chunks.take(data.start - data_length.len() as u64 - chunks_start);
    Ok(Box::new(Cursor::new(FILE_HEADER).chain(chunks).chain(Cursor::new(data_length)).chain(file)))
}

/// Where the samples are. `None` if the file is not a WAV file, or has no chunk for them.
fn find_data(file: &mut dyn Source, range: &Range<u64>) -> io::Result<Option<Range<u64>>> {
    if !matches!(&bytes_at(file, range.start)?, b"RIFF" | b"RF64")
        || bytes_at(file, range.start + 8)? != *b"WAVE"
    {
        return Ok(None);
    }
    let is_finished = range.start + CHUNK_HEADER_BYTES + chunk_length(file, range.start)? == range.end;
    let mut rf64_length = None;
    let mut chunk = range.start + FILE_HEADER.len() as u64;
    while chunk + CHUNK_HEADER_BYTES <= range.end {
        let start = chunk + CHUNK_HEADER_BYTES;
        let length = chunk_length(file, chunk)?;
        match &bytes_at(file, chunk)? {
            b"ds64" => rf64_length = Some(u64::from_le_bytes(bytes_at(file, start + 8)?)),
            b"data" => {
                let stated = rf64_length.unwrap_or(length);
                let is_placeholder = stated >= LEAST_PLACEHOLDER && stated > range.end - start;
                let is_unknown = is_placeholder || (stated == 0 && !is_finished);
                return Ok(Some(start..if is_unknown { range.end } else { start + stated }));
            }
            _ => {}
        }
        chunk = start + length.next_multiple_of(2);
    }
    Ok(None)
}

fn chunk_length(file: &mut dyn Source, chunk: u64) -> io::Result<u64> {
    Ok(u32::from_le_bytes(bytes_at(file, chunk + 4)?).into())
}
