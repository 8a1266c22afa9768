//! Reads a sound forward from any point, at the film's rate.
//!
//! The packets before that point are passed over without being decoded. A packet's samples depend a little on the packets
//! before it. So that they are the same bits wherever reading began, each group of packets has a new decoder, which is
//! first given a fixed number of the packets before the group.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_OPUS, CODEC_ID_VORBIS};

use super::Sample;
use super::decode::Decoder;
use super::file::SoundFile;
use super::packets::{Format, Packets, PlacedPacket};

/// The packets that start within each run of this many of the file's samples are a group.
const GROUP_SAMPLES: usize = 1 << 18;
/// About this many of the file's samples are resampled at a time.
const STEP_SAMPLES: f64 = 16_384.0;

pub struct SoundReader {
    pub sound: Arc<SoundFile>,
    /// The first sample that can still be read.
    pub position: usize,
    packets: Packets,
    /// The current group's packets so far, after those that lead in to it.
    history: VecDeque<PlacedPacket>,
    /// `None` unless it has decoded just the packets of `history`.
    decoder: Option<Decoder>,
    /// The file's samples up to the end of the latest packet.
    decoded: Vec<Sample>,
}

impl SoundReader {
    pub fn new(sound: Arc<SoundFile>) -> io::Result<Self> {
        let packets = sound.packets().map_err(|cause| sound.failure(cause))?;
        Ok(Self { sound, position: 0, packets, history: VecDeque::new(), decoder: None, decoded: Vec::new() })
    }

    /// `wanted` lies within the sound, and starts at `position` or later.
    pub fn read(&mut self, wanted: Range<usize>) -> io::Result<Vec<Sample>> {
        let sound = Arc::clone(&self.sound);
        let sections = sound.sections()?;
        let mut samples = Vec::with_capacity(wanted.len());
        self.position = wanted.start;
        while self.position < wanted.end {
            let index = sections.partition_point(|section| section.samples.end <= self.position);
            let section = &sections[index];
            let step_end = self.position + (STEP_SAMPLES / section.resampler.step).ceil() as usize;
            let end = step_end.min(wanted.end).min(section.samples.end);
            let new = self.position - section.samples.start..end - section.samples.start;
            let old = self.decode(index, section.resampler.needs(new.clone()));
            section.resampler.extend(&mut samples, new, old.map_err(|cause| sound.failure(cause))?);
            self.position = end;
        }
        Ok(samples)
    }

    /// These samples of a section, at the file's rate.
    fn decode(&mut self, section: usize, wanted: Range<usize>) -> io::Result<&[Sample]> {
        while self.reached() < (section, wanted.end) {
            let placed = self.packets.next_packet()?.ok_or(io::ErrorKind::UnexpectedEof)?;
            self.start_group_if_due(&placed);
            if (placed.section, placed.samples.end) <= (section, wanted.start) {
                self.decoder = None;
                self.decoded.clear();
            } else {
                self.decode_packet(&placed)?;
            }
            self.history.push_back(placed);
        }
        let (_, end) = self.reached();
        self.decoded.drain(..self.decoded.len() - (end - wanted.start));
        Ok(&self.decoded[..wanted.len()])
    }

    /// The section and the sample at which the latest packet ends.
    fn reached(&self) -> (usize, usize) {
        self.history.back().map_or((0, 0), |latest| (latest.section, latest.samples.end))
    }

    fn start_group_if_due(&mut self, next: &PlacedPacket) {
        let Some(latest) = self.history.back() else { return };
        if !Arc::ptr_eq(&latest.format, &next.format) {
            self.history.clear();
            self.decoder = None;
        } else if latest.samples.start / GROUP_SAMPLES != next.samples.start / GROUP_SAMPLES {
            self.history.drain(..self.history.len().saturating_sub(lead_in_packets(&next.format)));
            self.decoder = None;
        }
    }

    fn decode_packet(&mut self, placed: &PlacedPacket) -> io::Result<()> {
        let mut decoder = match self.decoder.take() {
            Some(decoder) => decoder,
            None => self.decoder_after_history(&placed.format)?,
        };
        let length = self.decoded.len() + placed.samples.len();
        self.decoded.extend(decoder.decode(&placed.packet)?);
        self.decoded.resize(length, [0.0; 2]);
        self.decoder = Some(decoder);
        Ok(())
    }

    fn decoder_after_history(&self, format: &Format) -> io::Result<Decoder> {
        let mut decoder = Decoder::new(format)?;
        for earlier in &self.history {
            // Damage in these packets is reported where they are heard.
            _ = decoder.decode(&earlier.packet);
        }
        Ok(decoder)
    }
}

/// How many packets a new decoder needs before it gives what one that began at the start would.
fn lead_in_packets(format: &Format) -> usize {
    match format.codec {
        // At the lowest bit rates, a frame's data starts some 30 frames before it.
        CODEC_ID_MP3 => 40,
        // An Opus decoder only comes close. The usual packet is 20 ms, and RFC 7845 asks for 80 ms.
        CODEC_ID_OPUS => 40,
        CODEC_ID_VORBIS => 1,
        _ => 0,
    }
}
