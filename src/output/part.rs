//! One part of a split film: an mp4 that plays alone, with what `join` needs in a last box that players skip.
//!
//! That box holds `MAGIC`, a line of JSON, and the part's sound before any encoding. Codecs pad both ends of a
//! sound, so joining encoded pieces would click at each seam and drift.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::boxes::{Avc1Box, SampleEntry};
use shiguredo_mp4::demux::{Input, Mp4FileDemuxer};

use crate::base::picture::Size;
use crate::sound::{Pcm, SAMPLE_BYTES};

const MAGIC: &[u8; 15] = b"rigreel part 1\n";
/// A size of 1, the type, and the real size in 64 bits.
const HEADER_BYTES: u64 = 16;

#[derive(Clone, Debug)]
pub struct Label {
    /// The scene's fingerprint.
    pub scene: u32,
    pub fps: f64,
    pub resolution: Size,
    pub frames: Range<u32>,
    /// The frames of all the parts together.
    pub whole: Range<u32>,
}

impl Label {
    /// Makes a part of a finished mp4.
    pub fn attach(&self, mp4: &Path, sound: Option<Pcm>) -> io::Result<()> {
        let Self { scene, fps, resolution, frames, whole } = self;
        let line = json!({
            "scene": scene,
            // As text, which is read back to the last bit.
            "fps": fps.to_string(),
            "resolution": [resolution.width, resolution.height],
            "frames": [frames.start, frames.end],
            "whole": [whole.start, whole.end],
        });
        let text = [&MAGIC[..], line.to_string().as_bytes(), b"\n"].concat();
        let size = HEADER_BYTES
            + (text.len() + sound.as_ref().map_or(0, |sound| sound.length * SAMPLE_BYTES)) as u64;
        let mut file = OpenOptions::new().append(true).open(mp4)?;
        file.write_all(&[&1_u32.to_be_bytes()[..], b"skip", &size.to_be_bytes(), &text].concat())?;
        sound.map_or(Ok(()), |mut sound| io::copy(&mut sound.bytes, &mut file).map(drop))
    }

    fn parse(line: &[u8]) -> Option<Self> {
        let fields: Value = serde_json::from_slice(line).ok()?;
        let number = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let pair = |name: &str| number(&fields[name][0]).zip(number(&fields[name][1]));
        let range = |name| pair(name).map(|(start, end)| start..end).filter(|range| !range.is_empty());
        Some(Self {
            scene: number(&fields["scene"])?,
            fps: fields["fps"].as_str()?.parse().ok().filter(|fps| crate::base::limits::FPS.contains(fps))?,
            resolution: pair("resolution").and_then(|(width, height)| Size::new(width, height))?,
            frames: range("frames")?,
            whole: range("whole").filter(|whole| whole.len() <= crate::base::limits::FRAMES as usize)?,
        })
    }
}

/// Its file is opened only while it is read, since a film may have more parts than a process may have files.
pub struct Shard {
    pub path: PathBuf,
    pub label: Label,
    pub description: Avc1Box,
    /// Of the file. Empty in a silent film.
    pub sound: Range<u64>,
    /// Each one's bytes in the file, and whether it is a key frame.
    frames: Vec<(Range<u64>, bool)>,
}

fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is damaged ({cause}); render it again"))
}

fn not_a_part() -> io::Error {
    io::Error::other("it is not a whole mp4 from `rigreel render` with `--shard` or `--frames`")
}

impl Shard {
    pub fn open(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(not_a_part());
        }
        let mut file = BufReader::new(File::open(path)?);
        let length = file.get_ref().metadata()?.len();
        seek_label(&mut file, length)?;
        let mut line = Vec::new();
        file.by_ref().take(1 << 10).read_until(b'\n', &mut line)?;
        let label = Label::parse(&line).ok_or_else(|| damaged("its label cannot be read"))?;
        let sound = file.stream_position()?..length;

        let (mut index, mut description, mut frames) = (read_index(&mut file, length)?, None, Vec::new());
        while let Some(sample) = index.next_sample().map_err(damaged)? {
            let bytes = sample.data_offset..sample.data_offset.saturating_add(sample.data_size as u64);
            if bytes.is_empty() || bytes.end > length || frames.len() > label.frames.len() {
                return Err(damaged("its index does not fit its data"));
            }
            if let Some(SampleEntry::Avc1(own)) = sample.sample_entry {
                description = Some(own.clone());
            }
            frames.extend((sample.track.kind == TrackKind::Video).then_some((bytes, sample.keyframe)));
        }
        let description = description.filter(|_| frames.len() == label.frames.len());
        let description = description.ok_or_else(|| damaged("its frames are not those on its label"))?;
        Ok(Self { path: path.to_owned(), label, description, sound, frames })
    }

    pub fn copy_sound(&self, to: &mut impl Write) -> io::Result<()> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.sound.start))?;
        io::copy(&mut file, to).map(drop)
    }

    /// The coded frames, each with whether it is a key frame.
    pub fn frames(&self) -> io::Result<impl Iterator<Item = io::Result<(Vec<u8>, bool)>>> {
        let mut file = File::open(&self.path)?;
        Ok(self.frames.iter().map(move |(bytes, is_key)| Ok((read_at(&mut file, bytes.clone())?, *is_key))))
    }
}

fn read_at(file: &mut (impl Read + Seek), range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.end.saturating_sub(range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// Goes from box to box, and stops after `MAGIC`.
fn seek_label(file: &mut (impl Read + Seek), length: u64) -> io::Result<()> {
    let mut start = 0_u64;
    loop {
        let head =
            read_at(file, start..start + HEADER_BYTES + MAGIC.len() as u64).map_err(|_| not_a_part())?;
        let number = |bytes: &[u8]| bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let size = if number(&head[..4]) == 1 { number(&head[8..16]) } else { number(&head[..4]) };
        start = start.checked_add(size).filter(|&end| size >= 8 && end <= length).ok_or_else(not_a_part)?;
        if start == length && head[4..8] == *b"skip" && head.ends_with(MAGIC) {
            return Ok(());
        }
    }
}

fn read_index(file: &mut (impl Read + Seek), length: u64) -> io::Result<Mp4FileDemuxer> {
    let mut index = Mp4FileDemuxer::new();
    while let Some(wanted) = index.required_input() {
        let end = wanted.size.map_or(length, |size| wanted.position.saturating_add(size as u64).min(length));
        index.handle_input(Input { position: wanted.position, data: &read_at(file, wanted.position..end)? });
    }
    Ok(index)
}
