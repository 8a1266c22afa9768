//! Writes coded frames, and sound as Opus, to an mp4. They are streamed to disk behind space that is kept for the index.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::num::NonZeroU32;

use shiguredo_mp4::TrackKind;
use shiguredo_mp4::bitstream::opus::{ChannelCount, OpusSampleEntryConfig, build_opus_box};
use shiguredo_mp4::boxes::SampleEntry;
use shiguredo_mp4::mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size};

use super::Ticks;
use super::opus::{OpusPacket, OpusStream, PACKET_SAMPLES};
use crate::sound::{Pcm, RATE};

const SOUND_TICKS_PER_SECOND: NonZeroU32 = NonZeroU32::new(RATE).unwrap();

pub struct Mp4Writer<'a> {
    file: BufWriter<File>,
    muxer: Mp4FileMuxer,
    bytes_written: u64,
    frame_duration: Ticks,
    frame_count: u32,
    frames_written: u32,
    sound: Option<OpusStream<'a>>,
}

impl<'a> Mp4Writer<'a> {
    pub fn start(file: File, fps: f64, frame_count: u32, sound: Option<Pcm<'a>>) -> io::Result<Self> {
        let mut track_lengths = vec![frame_count as usize];
        if let Some(sound) = &sound {
            track_lengths.push(sound.sample_count.div_ceil(PACKET_SAMPLES));
        }
        let options = Mp4FileMuxerOptions {
            reserved_moov_box_size: estimate_maximum_moov_box_size(&track_lengths),
            ..Default::default()
        };
        let muxer = Mp4FileMuxer::with_options(options).map_err(io::Error::other)?;
        let mut file = BufWriter::new(file);
        file.write_all(muxer.initial_boxes_bytes())?;
        Ok(Self {
            file,
            bytes_written: muxer.initial_boxes_bytes().len() as u64,
            muxer,
            frame_duration: Ticks::of_frame(fps),
            frame_count,
            frames_written: 0,
            sound: sound.map(OpusStream::new).transpose()?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.frames_written == 0
    }

    /// The first frame needs a `sample_entry`. Each frame's sound follows it, so that a player need not seek to and fro.
    pub fn write_frame(
        &mut self,
        bytes: &[u8],
        is_key: bool,
        sample_entry: Option<SampleEntry>,
    ) -> io::Result<()> {
        self.append(TrackKind::Video, bytes, is_key, sample_entry, self.frame_duration)?;
        self.frames_written += 1;
        while let Some(packet) = self.next_due_packet()? {
            let duration = Ticks { count: packet.sample_count, per_second: SOUND_TICKS_PER_SECOND };
            self.append(TrackKind::Audio, &packet.bytes, true, Some(opus_sample_entry()), duration)?;
        }
        Ok(())
    }

    /// Writes the index.
    pub fn finish(&mut self) -> io::Result<()> {
        for (offset, bytes) in self.muxer.finalize().map_err(io::Error::other)?.offset_and_bytes_pairs() {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.write_all(bytes)?;
        }
        self.file.flush()
    }

    /// The next packet of sound, if it starts within the frames that have been written.
    fn next_due_packet(&mut self) -> io::Result<Option<OpusPacket>> {
        let Some(sound) = &mut self.sound else { return Ok(None) };
        sound.next_before(f64::from(self.frames_written) / f64::from(self.frame_count))
    }

    fn append(
        &mut self,
        track_kind: TrackKind,
        bytes: &[u8],
        is_key: bool,
        sample_entry: Option<SampleEntry>,
        duration: Ticks,
    ) -> io::Result<()> {
        self.file.write_all(bytes)?;
        let sample = Sample {
            track_kind,
            sample_entry,
            keyframe: is_key,
            timescale: duration.per_second,
            duration: duration.count,
            composition_time_offset: None,
            data_offset: self.bytes_written,
            data_size: bytes.len(),
        };
        self.bytes_written += bytes.len() as u64;
        self.muxer.append_sample(&sample).map_err(io::Error::other)
    }
}

fn opus_sample_entry() -> SampleEntry {
    SampleEntry::Opus(build_opus_box(&OpusSampleEntryConfig {
        channel_count: ChannelCount::Stereo,
        pre_skip: 0,
        input_sample_rate: RATE,
        output_gain: 0,
    }))
}
