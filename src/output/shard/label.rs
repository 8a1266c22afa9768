//! The last box of a shard's mp4, which players skip and `join` reads.
//!
//! The box holds `MAGIC`, a line of JSON, and the shard's sound before any encoding. Codecs pad both ends of a sound,
//! so joining encoded sounds would click at each seam and drift.

use std::fs::OpenOptions;
use std::io::{self, BufRead, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use super::{damaged, not_a_shard, read_range};
use crate::base::content_hash::{ContentHash, Fingerprint};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::picture::Size;
use crate::output::AtomicFile;
use crate::sound::{Pcm, SAMPLE_BYTES};

const BOX_TYPE: &[u8; 4] = b"skip";
/// In the place of a box's size, says that the size follows the type, in 64 bits.
const LARGE_SIZE: u32 = 1;
/// The length of `LARGE_SIZE`, the type and the size together.
const HEADER_BYTES: u64 = 16;
/// The length of a size in 32 bits and a type, which every box has.
const MIN_BOX_BYTES: u64 = 8;
const MAGIC: &[u8; 15] = b"rigreel part 1\n";
const MAX_JSON_BYTES: u64 = 1 << 10;

/// Says which frames of which film a shard holds.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardLabel {
    pub scene_fingerprint: Fingerprint,
    pub fps: f64,
    pub resolution: Size,
    /// The frames of this shard. Never empty.
    pub frames: Range<u32>,
    /// The frames of all the shards together. Never empty.
    pub all_frames: Range<u32>,
}

impl ShardLabel {
    /// Makes a shard of the finished mp4 in `output`.
    pub fn append_to(&self, output: &AtomicFile, sound: Option<Pcm>) -> Result<()> {
        self.append_box(&output.hidden_path(), sound).map_err(|cause| output.failure(cause))
    }

    fn append_box(&self, mp4: &Path, sound: Option<Pcm>) -> io::Result<()> {
        let text = [&MAGIC[..], self.to_json().as_bytes(), b"\n"].concat();
        let sound_bytes = sound.as_ref().map_or(0, |sound| sound.sample_count * SAMPLE_BYTES);
        let size = HEADER_BYTES + (text.len() + sound_bytes) as u64;
        let mut file = OpenOptions::new().append(true).open(mp4)?;
        file.write_all(&[&LARGE_SIZE.to_be_bytes()[..], BOX_TYPE, &size.to_be_bytes(), &text].concat())?;
        if let Some(mut sound) = sound {
            io::copy(&mut sound.bytes, &mut file)?;
        }
        Ok(())
    }

    /// Reads the label of an mp4 of `file_length` bytes, and leaves `file` at the start of the sound.
    pub(super) fn read(file: &mut (impl BufRead + Seek), file_length: u64) -> io::Result<Self> {
        seek_json(file, file_length)?;
        let mut line = Vec::new();
        file.take(MAX_JSON_BYTES).read_until(b'\n', &mut line)?;
        Self::from_json(&line).ok_or_else(|| damaged("its label cannot be read"))
    }

    fn to_json(&self) -> String {
        let ContentHash { exact, normalised } = self.scene_fingerprint.contents;
        let mut fields = json!({
            "scene": exact,
            // As text, which is read back to the last bit.
            "fps": self.fps.to_string(),
            "resolution": [self.resolution.width, self.resolution.height],
            "frames": [self.frames.start, self.frames.end],
            "whole": [self.all_frames.start, self.all_frames.end],
        });
        if normalised != exact {
            fields["normalisedScene"] = normalised.into();
        }
        if let Some(order) = self.scene_fingerprint.order {
            fields["fileOrder"] = order.into();
        }
        fields.to_string()
    }

    fn from_json(line: &[u8]) -> Option<Self> {
        let fields: Value = serde_json::from_slice(line).ok()?;
        let number = |value: &Value| u32::try_from(value.as_u64()?).ok();
        let range = |value: &Value| Some(number(&value[0])?..number(&value[1])?);
        let exact = number(&fields["scene"])?;
        let normalised = number(&fields["normalisedScene"]).unwrap_or(exact);
        let label = Self {
            scene_fingerprint: Fingerprint {
                contents: ContentHash { exact, normalised },
                order: number(&fields["fileOrder"]),
            },
            fps: fields["fps"].as_str()?.parse().ok()?,
            resolution: Size::new(number(&fields["resolution"][0])?, number(&fields["resolution"][1])?)?,
            frames: range(&fields["frames"])?,
            all_frames: range(&fields["whole"])?,
        };
        label.is_within_limits().then_some(label)
    }

    fn is_within_limits(&self) -> bool {
        limits::FPS.contains(&self.fps)
            && !self.frames.is_empty()
            && (1..=limits::FRAMES as usize).contains(&self.all_frames.len())
    }
}

/// Goes from box to box, and stops after `MAGIC` in the last.
fn seek_json(file: &mut (impl Read + Seek), file_length: u64) -> io::Result<()> {
    let mut start = 0;
    loop {
        let head = read_range(file, start..start + HEADER_BYTES + MAGIC.len() as u64);
        let head = head.map_err(|_| not_a_shard())?;
        let mut size = big_endian(&head[..4]);
        if size == u64::from(LARGE_SIZE) {
            size = big_endian(&head[8..16]);
        }
        if !(MIN_BOX_BYTES..=file_length - start).contains(&size) {
            return Err(not_a_shard());
        }
        start += size;
        if start == file_length && head[4..8] == *BOX_TYPE && head.ends_with(MAGIC) {
            return Ok(());
        }
    }
}

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = r#"{"scene":7,"fps":"29.97","resolution":[64,48],"frames":[5,10],"whole":[0,15]}"#;

    #[test]
    fn a_label_is_written_and_read_as_released_shards_have_it() {
        let label = ShardLabel {
            scene_fingerprint: Fingerprint { contents: ContentHash { exact: 7, normalised: 7 }, order: None },
            fps: 29.97,
            resolution: Size { width: 64, height: 48 },
            frames: 5..10,
            all_frames: 0..15,
        };
        assert_eq!(label.to_json(), RELEASED);
        assert_eq!(ShardLabel::from_json(RELEASED.as_bytes()), Some(label));
    }

    #[test]
    fn a_label_outside_the_limits_is_refused() {
        for (good, bad) in [("29.97", "0"), ("64", "0"), ("[5,10]", "[5,5]"), ("[0,15]", "[0,1000001]")] {
            assert_eq!(ShardLabel::from_json(RELEASED.replace(good, bad).as_bytes()), None, "{bad}");
        }
    }
}
