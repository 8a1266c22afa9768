//! Writes one mp4 from shards. The frames are copied, and the sound is encoded once, whole.
//!
//! The shards must be in order, match each other, and hold each frame once. There must be at least one.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use shiguredo_mp4::boxes::SampleEntry;

use super::{Shard, read_range};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::output::AtomicFile;
use crate::output::video::{Mp4Writer, add_aac_sound};
use crate::sound::{Pcm, SAMPLE_BYTES};

/// The sound of all the shards, kept in a scratch file of `output`. `None` in a silent film.
pub fn concatenate_sound(shards: &[Shard], output: &AtomicFile) -> Result<Option<Pcm<'static>>> {
    if shards[0].sound.is_empty() {
        return Ok(None);
    }
    let sound = copy_sounds(shards, &output.scratch_path("joined-sound"));
    sound.map(Some).map_err(|cause| output.failure(cause))
}

/// Fills `output` with the shards' frames, and with any sound as Opus.
pub fn concatenate(shards: &[Shard], sound: Option<Pcm>, output: &AtomicFile, cancel: Cancel) -> Result<()> {
    write_mp4(output.create()?, shards, sound, output, cancel)
}

/// Fills `output` with the shards' frames, and with sound that ffmpeg encodes as AAC.
pub fn concatenate_with_ffmpeg(
    shards: &[Shard],
    sound: Pcm,
    output: &AtomicFile,
    cancel: Cancel,
) -> Result<()> {
    let silent_mp4 = output.scratch_path("silent-film");
    let file = File::create(&silent_mp4).map_err(|cause| output.failure(cause))?;
    write_mp4(file, shards, None, output, cancel)?;
    add_aac_sound(&silent_mp4, sound, output, cancel)
}

fn copy_sounds(shards: &[Shard], path: &Path) -> io::Result<Pcm<'static>> {
    let mut file = File::create(path)?;
    for shard in shards {
        shard.copy_sound(&mut file)?;
    }
    let sample_count = file.metadata()?.len() as usize / SAMPLE_BYTES;
    Ok(Pcm { bytes: Box::new(BufReader::new(File::open(path)?)), sample_count })
}

/// A failure to write `file` is reported as one of `output`.
fn write_mp4(
    file: File,
    shards: &[Shard],
    sound: Option<Pcm>,
    output: &AtomicFile,
    cancel: Cancel,
) -> Result<()> {
    let cannot_write = |cause| output.failure(cause);
    let label = &shards[0].label;
    let frame_count = label.all_frames.len() as u32;
    let mut writer = Mp4Writer::start(file, label.fps, frame_count, sound).map_err(cannot_write)?;
    let mut sample_entry = Some(joined_sample_entry(&shards[0]));
    for shard in shards {
        let mut shard_file = File::open(&shard.path).map_err(|cause| shard.failure(cause))?;
        for frame in &shard.frames {
            cancel.check()?;
            let bytes =
                read_range(&mut shard_file, frame.bytes.clone()).map_err(|cause| shard.failure(cause))?;
            writer.write_frame(&bytes, frame.is_key, sample_entry.take()).map_err(cannot_write)?;
        }
    }
    writer.finish().map_err(cannot_write)
}

/// The first shard's sample entry without its bit rate, which is not that of the whole film.
fn joined_sample_entry(first: &Shard) -> SampleEntry {
    let mut entry = first.sample_entry.clone();
    entry.unknown_boxes.retain(|child| child.box_type.as_bytes() != b"btrt");
    SampleEntry::Avc1(entry)
}
