//! The frames of an MP3 file, to its end.
//!
//! symphonia's own reader stops at the length that it reads or estimates at the start of the file, and takes bytes of
//! cover art for frames. Here it only reads the encoder's delay and padding from a length header.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::formats::FormatReader;
use symphonia::core::packet::Packet;
use symphonia::core::units::{Duration, Timestamp};
use symphonia::default::formats::MpaReader;

use super::container::media_stream;
use super::{Demuxer, Format, Source, bytes_at, tags};

/// Layer 3's bit rates, in kbit/s (ISO 11172-3 and 13818-3, section 2.4.2.3).
const MPEG_1_BIT_RATES: [u64; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG_2_BIT_RATES: [u64; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG_1_RATES: [u32; 3] = [44_100, 48_000, 32_000];
/// A file with more frames than this after its stated length is several files, joined.
const MAX_PADDING_FRAMES: usize = 4;

#[derive(Clone, Copy)]
struct Header {
    /// `bytes` and `samples` mean nothing for another layer.
    is_layer_3: bool,
    rate: u32,
    is_mono: bool,
    /// The length of the frame, with this header.
    bytes: u64,
    samples: u64,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let word = u32::from_be_bytes(*bytes.first_chunk()?);
        let field = |shift: u32, bits: u32| ((word >> shift) & ((1 << bits) - 1)) as usize;
        let layer = field(17, 2);
        if field(21, 11) != 0x7ff || layer == 0 {
            return None;
        }
        let (rate_divisor, bit_rates, samples) = match field(19, 2) {
            3 => (1, MPEG_1_BIT_RATES, 1152),
            2 => (2, MPEG_2_BIT_RATES, 576),
            0 => (4, MPEG_2_BIT_RATES, 576),
            _ => return None,
        };
        let rate = MPEG_1_RATES.get(field(10, 2))? / rate_divisor;
        let bytes_per_second = bit_rates.get(field(12, 4).checked_sub(1)?)? * 1000 / 8;
        let bytes = samples * bytes_per_second / u64::from(rate) + field(9, 1) as u64;
        Some(Self { is_layer_3: layer == 1, rate, is_mono: field(6, 2) == 3, bytes, samples })
    }

    /// Whether one decoder takes both frames.
    fn is_like(self, other: Self) -> bool {
        (self.is_layer_3, self.rate, self.is_mono) == (other.is_layer_3, other.rate, other.is_mono)
    }
}

/// Goes from frame to frame.
struct Scanner {
    file: Box<dyn Source>,
    /// The bytes after the latest frame.
    rest: Range<u64>,
    latest: Option<Header>,
    /// Whether anything but tags and zeros lay between the latest frame and the one before.
    follows_damage: bool,
}

impl Scanner {
    fn duplicate(&self) -> Self {
        Self { file: (*self.file).duplicate(), rest: self.rest.clone(), ..*self }
    }

    /// Passes over tags, filler and damage.
    fn next_frame(&mut self) -> io::Result<Option<(Header, Vec<u8>)>> {
        let expected_start = self.rest.start;
        let mut has_passed_tag = false;
        let mut has_passed_data = false;
        while let Some(start) = self.rest.next() {
            let bytes = bytes_at(&mut *self.file, start)?;
            if let Some(length) = tags::length(&bytes) {
                self.rest.start = start + length;
                has_passed_tag = true;
            }
            let Some(header) = Header::parse(&bytes) else {
                has_passed_data |= bytes[0] != 0;
                continue;
            };
            let end = start + header.bytes;
            let is_expected =
                start == expected_start && self.latest.is_some_and(|latest| latest.is_like(header));
            if !(header.is_layer_3
                && end <= self.rest.end
                && (is_expected || self.may_end_at(end, header)?))
            {
                has_passed_data = true;
                continue;
            }
            // Where two files were joined, other kinds of tag may lie beside those that are known.
            self.follows_damage = self.latest.is_some() && has_passed_data && !has_passed_tag;
            let mut frame = vec![0; header.bytes as usize];
            self.file.seek(SeekFrom::Start(start))?;
            self.file.read_exact(&mut frame)?;
            self.rest.start = end;
            self.latest = Some(header);
            return Ok(Some((header, frame)));
        }
        Ok(None)
    }

    /// Whether what lies at `end` can follow a frame with this header.
    fn may_end_at(&mut self, end: u64, header: Header) -> io::Result<bool> {
        let bytes = bytes_at(&mut *self.file, end)?;
        let is_frame = Header::parse(&bytes).is_some_and(|next| next.is_like(header));
        Ok(is_frame || end == self.rest.end || tags::length(&bytes).is_some())
    }

    fn has_more_frames_than(&self, count: usize) -> io::Result<bool> {
        let mut ahead = self.duplicate();
        for _ in 0..=count {
            if ahead.next_frame()?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub struct Mp3Frames {
    scanner: Scanner,
    format: Format,
    /// The samples in the frames so far.
    position: u64,
    /// The samples between the encoder's delay and its padding.
    heard: Range<u64>,
}

impl Mp3Frames {
    /// `range` runs to the end of the file.
    pub fn open(file: Box<dyn Source>, range: Range<u64>) -> io::Result<Self> {
        let at_start = Scanner { file, rest: range, latest: None, follows_damage: false };
        let mut after_first = at_start.duplicate();
        let (header, frame) = after_first.next_frame()?.ok_or_else(|| io::Error::other("it is empty"))?;
        let (scanner, heard) = match read_length_header(frame)? {
            Some(heard) => (after_first, heard),
            None => (at_start, 0..u64::MAX),
        };
        Ok(Self { scanner, format: format_of(header), position: 0, heard })
    }

    /// Leaves out the length header of a file that was joined on with its tags.
    fn next_frame_of_sound(&mut self) -> io::Result<Option<(Header, Vec<u8>)>> {
        let expected_start = self.scanner.rest.start;
        let Some((header, frame)) = self.scanner.next_frame()? else { return Ok(None) };
        let follows_gap = self.scanner.rest.start != expected_start + header.bytes;
        if follows_gap && read_length_header(frame.clone())?.is_some() {
            return self.scanner.next_frame();
        }
        Ok(Some((header, frame)))
    }
}

/// The samples between the encoder's delay and its padding. `None` if this is a frame of sound, and not a header.
fn read_length_header(frame: Vec<u8>) -> io::Result<Option<Range<u64>>> {
    let reader = MpaReader::try_new(media_stream(Cursor::new(frame)), Default::default());
    let mut reader = reader.map_err(io::Error::other)?;
    if reader.next_packet().map_err(io::Error::other)?.is_some() {
        return Ok(None);
    }
    let track = &reader.tracks()[0];
    let delay = u64::from(track.delay.unwrap_or(0));
    Ok(Some(delay..track.num_frames.map_or(u64::MAX, |length| delay + length)))
}

impl Demuxer for Mp3Frames {
    fn next_packet(&mut self) -> io::Result<Option<Packet>> {
        let previous = self.scanner.latest;
        let Some((header, frame)) = self.next_frame_of_sound()? else { return Ok(None) };
        if previous.is_some_and(|previous| !previous.is_like(header)) {
            self.format = format_of(header);
        }
        let start = self.position;
        self.position += header.samples;
        if self.position > self.heard.end && self.scanner.has_more_frames_than(MAX_PADDING_FRAMES)? {
            self.heard.end = u64::MAX;
        }
        let first = self.heard.start.clamp(start, self.position);
        let end = self.heard.end.clamp(first, self.position);
        let mut packet = Packet::new(0, Timestamp::ZERO, Duration::new(end - first), frame);
        packet.trim_start = Duration::new(first - start);
        packet.trim_end = Duration::new(self.position - end);
        Ok(Some(packet))
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn follows_damage(&self) -> bool {
        self.scanner.follows_damage
    }
}

fn format_of(header: Header) -> Format {
    let mut format = AudioCodecParameters::new();
    format.for_codec(CODEC_ID_MP3).with_sample_rate(header.rate);
    Arc::new(format)
}
