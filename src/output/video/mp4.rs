//! Writes coded frames, and sound as AAC, to an mp4. They are streamed out behind space that is kept for the index.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::num::NonZeroU32;

use shiguredo_mp4::bitstream::h264::{H264SampleEntryConfig, LengthSize, build_avc1_box};
use shiguredo_mp4::boxes::{MoovBox, SampleEntry};
use shiguredo_mp4::mux::{Mp4FileMuxer, Mp4FileMuxerOptions, Sample, estimate_maximum_moov_box_size};
use shiguredo_mp4::{Encode, TrackKind};

use super::Ticks;
use super::aac::{self, AacPacket, AacStream};
use super::edit_list::skip_sound_delay;
use super::level::LevelMeter;
use crate::base::picture::Size;
use crate::output::WriteSeek;
use crate::sound::{Pcm, RATE};

const SOUND_TICKS_PER_SECOND: NonZeroU32 = NonZeroU32::new(RATE).unwrap();
/// The length of a box's size and type.
const BOX_HEADER_BYTES: usize = 8;
/// A frame is stored as NAL units, each after its length, which takes this many bytes.
pub const LENGTH_BYTES: usize = 4;
/// Where `level_idc` is in a sequence parameter set.
pub const SPS_LEVEL_BYTE: usize = 3;

/// The description of the video track, from its sequence and picture parameter sets.
pub fn video_sample_entry(sequence: &[Vec<u8>], picture: &[Vec<u8>]) -> io::Result<SampleEntry> {
    let config = H264SampleEntryConfig { length_size: LengthSize::FourBytes };
    build_avc1_box(sequence, picture, &config).map(SampleEntry::Avc1).map_err(io::Error::other)
}

pub struct Mp4Writer<'a> {
    file: BufWriter<Box<dyn WriteSeek + 'a>>,
    muxer: Mp4FileMuxer,
    bytes_written: u64,
    frame_duration: Ticks,
    frame_count: u32,
    frames_written: u32,
    /// `None` before the first frame.
    level: Option<LevelMeter>,
    sound: Option<AacStream<'a>>,
}

impl<'a> Mp4Writer<'a> {
    pub fn start(
        file: Box<dyn WriteSeek + 'a>,
        fps: f64,
        frame_count: u32,
        sound: Option<Pcm<'a>>,
    ) -> io::Result<Self> {
        let sound = sound.map(AacStream::new);
        let mut track_lengths = vec![frame_count as usize];
        if let Some(sound) = &sound {
            track_lengths.push(sound.packet_count());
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
            level: None,
            sound,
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
        if let Some(SampleEntry::Avc1(entry)) = &sample_entry {
            let size = Size { width: entry.visual.width.into(), height: entry.visual.height.into() };
            let fps = f64::from(self.frame_duration.per_second.get()) / f64::from(self.frame_duration.count);
            self.level = Some(LevelMeter::new(size, fps, entry.avcc_box.avc_profile_indication));
        }
        if let Some(level) = &mut self.level {
            level.add_frame(bytes.len());
        }
        self.append(TrackKind::Video, bytes, is_key, sample_entry, self.frame_duration)?;
        self.frames_written += 1;
        while let Some(packet) = self.next_due_packet()? {
            let duration = Ticks { count: packet.sample_count, per_second: SOUND_TICKS_PER_SECOND };
            self.append(TrackKind::Audio, &packet.bytes, true, Some(aac::sample_entry()?), duration)?;
        }
        Ok(())
    }

    /// Writes the index.
    pub fn finish(&mut self) -> io::Result<()> {
        let boxes = self.muxer.finalize().map_err(io::Error::other)?;
        // The file's type, and then the space for the index.
        let mut head = Vec::new();
        for (offset, bytes) in boxes.offset_and_bytes_pairs() {
            self.file.seek(SeekFrom::Start(offset))?;
            self.file.write_all(bytes)?;
            if offset == 0 {
                head = bytes.to_vec();
            }
        }
        let mut index = boxes.moov_box().clone();
        if let Some(level) = &self.level {
            raise_level(&mut index, level.lowest());
        }
        if self.sound.is_some() {
            skip_sound_delay(&mut index);
        }
        self.replace_index(&head, &index.encode_to_vec().map_err(io::Error::other)?)?;
        self.file.flush()
    }

    /// Puts `index` in the space that `head` has for it, or else at the end. The muxer cannot be given an index to write.
    fn replace_index(&mut self, head: &[u8], index: &[u8]) -> io::Result<()> {
        let file_type_bytes = head.first_chunk().map_or(0, |&size| u32::from_be_bytes(size) as usize);
        let mut free_bytes = head.len() - file_type_bytes;
        if index.len() + BOX_HEADER_BYTES <= free_bytes {
            self.file.seek(SeekFrom::Start(file_type_bytes as u64))?;
            self.file.write_all(index)?;
            free_bytes -= index.len();
        } else {
            self.file.seek(SeekFrom::Start(self.bytes_written))?;
            self.file.write_all(index)?;
            self.file.seek(SeekFrom::Start(file_type_bytes as u64))?;
        }
        self.file.write_all([(free_bytes as u32).to_be_bytes(), *b"free"].as_flattened())
    }

    /// The next packet of sound, if it starts within the frames that have been written.
    fn next_due_packet(&mut self) -> io::Result<Option<AacPacket>> {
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

/// The level depends on the bit rate, so it is known only when every frame has been written.
fn raise_level(index: &mut MoovBox, level: u8) {
    for track in &mut index.trak_boxes {
        for entry in &mut track.mdia_box.minf_box.stbl_box.stsd_box.entries {
            let SampleEntry::Avc1(entry) = entry else { continue };
            let config = &mut entry.avcc_box;
            config.avc_level_indication = config.avc_level_indication.max(level);
            for byte in config.sps_list.iter_mut().filter_map(|set| set.get_mut(SPS_LEVEL_BYTE)) {
                *byte = config.avc_level_indication;
            }
        }
    }
}
