//! Writes one mp4 from shards. The frames are copied, and the sound is encoded once, whole.
//!
//! The shards must be in order, match each other, and hold each frame once. There must be at least one.

use std::fs::File;
use std::io::{BufReader, Write};

use shiguredo_mp4::Uint;
use shiguredo_mp4::boxes::SampleEntry;

use super::{Shard, read_range};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::output::AtomicFile;
use crate::output::video::{Mp4Writer, add_aac_sound};
use crate::sound::{Pcm, SAMPLE_BYTES};

const COPY_BYTES: u64 = 1 << 20;
/// H.264's number for 4:2:0 colour.
const CHROMA_420: u8 = 1;

/// The sound of all the shards, kept in a scratch file of `output`. `None` in a silent film.
pub fn concatenate_sound(shards: &[Shard], output: &AtomicFile) -> Result<Option<Pcm<'static>>> {
    if shards[0].sound.is_empty() {
        return Ok(None);
    }
    let path = output.scratch_path("joined-sound");
    let mut file = File::create(&path).map_err(|cause| output.failure(cause))?;
    for shard in shards {
        copy_sound(shard, &mut file, output)?;
    }
    let joined = File::open(&path).map_err(|cause| output.failure(cause))?;
    let sample_count = shards.iter().map(Shard::sound_bytes).sum::<u64>() as usize / SAMPLE_BYTES;
    Ok(Some(Pcm { bytes: Box::new(BufReader::new(joined)), sample_count }))
}

/// Fills `output` with the shards' frames, and with any sound from the built-in encoder.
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

fn copy_sound(shard: &Shard, to: &mut File, output: &AtomicFile) -> Result<()> {
    let mut from = File::open(&shard.path).map_err(|cause| shard.failure(cause))?;
    for start in shard.sound.clone().step_by(COPY_BYTES as usize) {
        let end = shard.sound.end.min(start + COPY_BYTES);
        let bytes = read_range(&mut from, start..end).map_err(|cause| shard.failure(cause))?;
        to.write_all(&bytes).map_err(|cause| output.failure(cause))?;
    }
    Ok(())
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
    let mut writer = Mp4Writer::start(Box::new(file), label.fps, frame_count, sound).map_err(cannot_write)?;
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
    // ffmpeg 4.2 leaves out these fields, which the High profile must have. Every shard is in 8-bit 4:2:0.
    let config = &mut entry.avcc_box;
    config.chroma_format.get_or_insert(Uint::new(CHROMA_420));
    config.bit_depth_luma_minus8.get_or_insert(Uint::new(0));
    config.bit_depth_chroma_minus8.get_or_insert(Uint::new(0));
    SampleEntry::Avc1(entry)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;

    #[test]
    fn a_shard_that_is_cut_during_the_join_is_named_and_the_output_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("part.mp4");
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/1-shards/1-of-2.mp4");
        fs::write(&path, fs::read(stored).unwrap()).unwrap();
        let shards = [Shard::open(&path).unwrap()];
        fs::write(&path, "").unwrap();

        let output = AtomicFile::new(&folder.path().join("all.mp4")).unwrap();
        let in_sound = concatenate_sound(&shards, &output).err().unwrap();
        let in_frames = concatenate(&shards, None, &output, Cancel::NEVER).unwrap_err();
        for message in [in_sound, in_frames].map(|error| error.to_string()) {
            assert!(message.starts_with("cannot join") && message.contains("part.mp4"), "{message}");
        }
    }
}
