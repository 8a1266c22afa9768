//! One shard of a split film: an mp4 that plays alone, and ends in a label that says how to join it to the others.

mod concatenate;
mod label;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub use concatenate::{concatenate, concatenate_sound, concatenate_with_ffmpeg};
pub use label::ShardLabel;
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::boxes::{Avc1Box, SampleEntry};
use shiguredo_mp4::demux::{Input, Mp4FileDemuxer};

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::picture::Size;
use crate::output::video::SPS_LEVEL_BYTE;

/// A shard's label and index. Its file is open only while it is read, since a film may have more shards than a
/// process may have files.
pub struct Shard {
    pub path: PathBuf,
    pub label: ShardLabel,
    /// The size of the frames, and the parameters that decode them.
    sample_entry: Avc1Box,
    frames: Vec<StoredFrame>,
    /// Where the sound's PCM is in the file, in bytes. Empty in a silent film.
    sound: Range<u64>,
}

struct StoredFrame {
    /// Where the coded frame is in the file. Never empty.
    bytes: Range<u64>,
    is_key: bool,
}

impl Shard {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read(path).map_err(|cause| cannot_join(path, cause))
    }

    fn read(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(not_a_shard());
        }
        let mut file = BufReader::new(File::open(path)?);
        let file_length = file.get_ref().metadata()?.len();
        let label = ShardLabel::read(&mut file, file_length)?;
        let sound = file.stream_position()?..file_length;
        let index = read_index(&mut file, file_length)?;
        let (sample_entry, frames) = list_frames(index, label.frames.len(), file_length)?;
        Ok(Self { path: path.to_owned(), label, sample_entry, frames, sound })
    }

    /// The error for a fault in this shard.
    pub fn failure(&self, cause: impl Display) -> Error {
        cannot_join(&self.path, cause)
    }

    /// The size of the coded frames.
    pub fn size(&self) -> Size {
        let visual = &self.sample_entry.visual;
        Size { width: visual.width.into(), height: visual.height.into() }
    }

    /// Whether the same H.264 parameter sets decode the frames of both.
    pub fn is_encoded_like(&self, other: &Self) -> bool {
        // Some versions of ffmpeg leave out the rest of the box, which only repeats what the parameter sets say.
        let [a, b] = [self, other].map(|shard| &shard.sample_entry.avcc_box);
        // A shard's level depends on its bit rate, and the joined film gets its own.
        let without_level = |set: &Vec<u8>| {
            Vec::from_iter(
                set.iter().take(SPS_LEVEL_BYTE).chain(set.iter().skip(SPS_LEVEL_BYTE + 1)).copied(),
            )
        };
        a.length_size_minus_one == b.length_size_minus_one
            && a.sps_list.iter().map(without_level).eq(b.sps_list.iter().map(without_level))
            && a.pps_list == b.pps_list
    }

    /// The length of the sound's PCM. It is 0 in a silent film.
    pub fn sound_bytes(&self) -> u64 {
        self.sound.end - self.sound.start
    }
}

fn read_index(file: &mut (impl Read + Seek), file_length: u64) -> io::Result<Mp4FileDemuxer> {
    let mut index = Mp4FileDemuxer::new();
    while let Some(wanted) = index.required_input() {
        let position = wanted.position;
        let end =
            wanted.size.map_or(file_length, |size| position.saturating_add(size as u64).min(file_length));
        index.handle_input(Input { position, data: &read_range(file, position..end)? });
    }
    Ok(index)
}

/// The video track's sample entry and frames, which must number `frame_count`.
fn list_frames(
    mut index: Mp4FileDemuxer,
    frame_count: usize,
    file_length: u64,
) -> io::Result<(Avc1Box, Vec<StoredFrame>)> {
    let mut sample_entry = None;
    let mut frames = Vec::new();
    while let Some(sample) = index.next_sample().map_err(damaged)? {
        let bytes = sample.data_offset..sample.data_offset.saturating_add(sample.data_size as u64);
        if bytes.is_empty() || bytes.end > file_length || frames.len() > frame_count {
            return Err(damaged("its index does not fit its data"));
        }
        if let Some(SampleEntry::Avc1(entry)) = sample.sample_entry {
            sample_entry = Some(entry.clone());
        }
        if sample.track.kind == TrackKind::Video {
            frames.push(StoredFrame { bytes, is_key: sample.keyframe });
        }
    }
    match sample_entry {
        Some(entry) if frames.len() == frame_count => Ok((entry, frames)),
        _ => Err(damaged("its frames are not those on its label")),
    }
}

fn read_range(file: &mut (impl Read + Seek), range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; range.end.saturating_sub(range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn cannot_join(path: &Path, cause: impl Display) -> Error {
    Error::failed(format!("cannot join {}: {cause}", quoted_path(path)))
}

fn damaged(cause: impl Display) -> io::Error {
    io::Error::other(format!("it is damaged ({cause}); render it again"))
}

fn not_a_shard() -> io::Error {
    io::Error::other("it is not a whole mp4 from `rigreel render` with `--shard` or `--frames`")
}
