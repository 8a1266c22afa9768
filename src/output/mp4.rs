//! Writes coded frames, and sound as Opus, to an mp4. They are streamed to disk behind room that is kept for the index.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::num::NonZeroU32;

use shiguredo_mp4::TrackKind;
use shiguredo_mp4::bitstream::opus::{ChannelCount, OpusSampleEntryConfig, build_opus_box};
use shiguredo_mp4::boxes::SampleEntry;
use shiguredo_mp4::mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size};

use super::opus::{self, Packets};
use super::time_base;
use crate::sound::{Pcm, RATE};

pub struct Mp4Writer<'a> {
    file: BufWriter<File>,
    muxer: Mp4FileMuxer,
    position: u64,
    time_base: (NonZeroU32, u32),
    frames: u32,
    /// Frames.
    written: u32,
    sound: Option<Packets<'a>>,
}

impl<'a> Mp4Writer<'a> {
    pub fn start(file: File, fps: f64, frames: u32, sound: Option<Pcm<'a>>) -> io::Result<Self> {
        let packets = sound.as_ref().map(|sound| sound.length.div_ceil(opus::PACKET));
        let counts = Vec::from_iter([frames as usize].into_iter().chain(packets));
        let options = Mp4FileMuxerOptions {
            reserved_moov_box_size: estimate_maximum_moov_box_size(&counts),
            ..Default::default()
        };
        let muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        let mut file = BufWriter::new(file);
        file.write_all(muxer.initial_boxes_bytes())?;
        let (position, sound) =
            (muxer.initial_boxes_bytes().len() as u64, sound.map(Packets::new).transpose()?);
        Ok(Self { file, muxer, position, time_base: time_base(fps), frames, written: 0, sound })
    }

    pub fn is_empty(&self) -> bool {
        self.written == 0
    }

    /// The first frame needs a `description`. The sound keeps up, so that a player need not seek to and fro.
    pub fn frame(&mut self, bytes: &[u8], is_key: bool, description: Option<SampleEntry>) -> io::Result<()> {
        self.append(TrackKind::Video, bytes, is_key, description, self.time_base)?;
        self.written += 1;
        let share = f64::from(self.written) / f64::from(self.frames);
        while let Some((packet, length)) =
            self.sound.as_mut().map_or(Ok(None), |sound| sound.next_before(share))?
        {
            let config = OpusSampleEntryConfig {
                channel_count: ChannelCount::Stereo,
                pre_skip: 0,
                input_sample_rate: RATE,
                output_gain: 0,
            };
            let (description, rate) =
                (SampleEntry::Opus(build_opus_box(&config)), const { NonZeroU32::new(RATE).unwrap() });
            self.append(TrackKind::Audio, &packet, true, Some(description), (rate, length))?;
        }
        Ok(())
    }

    fn append(
        &mut self,
        track_kind: TrackKind,
        bytes: &[u8],
        keyframe: bool,
        sample_entry: Option<SampleEntry>,
        (timescale, duration): (NonZeroU32, u32),
    ) -> io::Result<()> {
        self.file.write_all(bytes)?;
        let sample = Sample {
            track_kind,
            sample_entry,
            keyframe,
            timescale,
            duration,
            composition_time_offset: None,
            data_offset: self.position,
            data_size: bytes.len(),
        };
        self.position += bytes.len() as u64;
        self.muxer.append_sample(&sample).map_err(io::Error::other)
    }

    pub fn finish(&mut self) -> io::Result<()> {
        for (offset, bytes) in self.muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.write_all(bytes)?;
        }
        self.file.flush()
    }
}
