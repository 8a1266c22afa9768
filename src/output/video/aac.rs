//! The sound of a built-in mp4, as AAC-LC packets.

use std::io::{self, Read};
use std::{iter, vec};

use rusty_aac::{AacEncoder, AacEncoderConfig, audio_specific_config_bytes};
use shiguredo_mp4::bitstream::aac::{Mp4aSampleEntryConfig, build_mp4a_box, parse_audio_specific_config};
use shiguredo_mp4::boxes::SampleEntry;

use crate::sound::{Pcm, RATE};

const PACKET_SAMPLES: usize = 1024;
/// The decoded sound starts with this many samples that are not part of it.
pub const DELAY_SAMPLES: usize = PACKET_SAMPLES;
const BITS_PER_SECOND: u32 = 320_000;
const CHANNELS: u16 = 2;
const PACKET_LEVELS: usize = PACKET_SAMPLES * CHANNELS as usize;
/// A decoder's buffer, which is 6144 bits for each channel (ISO 14496-3, section 4.5.3).
const BUFFER_BYTES: u32 = 768 * CHANNELS as u32;

/// The encoder keeps all that it is given, so a new one is made for each batch of this many packets.
const BATCH_PACKETS: usize = 512;
/// A batch is encoded with this many packets on each side, so that two batches choose the same windows where they meet.
const MARGIN_PACKETS: usize = 12;

pub struct AacPacket {
    pub bytes: Vec<u8>,
    /// `PACKET_SAMPLES`, or fewer in the last packet.
    pub sample_count: u32,
}

/// Encodes a sound as its packets are asked for.
pub struct AacStream<'a> {
    /// The sound's bytes, followed by silence without end.
    pcm: Box<dyn Read + Send + 'a>,
    /// The length of the sound and its delay.
    sample_count: usize,
    /// What has been read, from the margin before the next batch on.
    levels: Vec<f32>,
    batch: vec::IntoIter<Vec<u8>>,
    packets_given: usize,
}

impl<'a> AacStream<'a> {
    pub fn new(sound: Pcm<'a>) -> Self {
        Self {
            pcm: Box::new(sound.bytes.chain(io::repeat(0))),
            sample_count: DELAY_SAMPLES + sound.sample_count,
            levels: Vec::new(),
            batch: vec::IntoIter::default(),
            packets_given: 0,
        }
    }

    pub fn packet_count(&self) -> usize {
        self.sample_count.div_ceil(PACKET_SAMPLES)
    }

    /// The next packet, if it starts before this fraction of the sound.
    pub fn next_before(&mut self, fraction: f64) -> io::Result<Option<AacPacket>> {
        let start = self.packets_given * PACKET_SAMPLES;
        if start as f64 >= fraction * self.sample_count as f64 {
            return Ok(None);
        }
        if self.batch.as_slice().is_empty() {
            self.batch = self.encode_batch()?.into_iter();
        }
        let bytes = self.batch.next().ok_or_else(|| io::Error::other("the AAC encoder dropped a packet"))?;
        self.packets_given += 1;
        Ok(Some(AacPacket { bytes, sample_count: PACKET_SAMPLES.min(self.sample_count - start) as u32 }))
    }

    fn encode_batch(&mut self) -> io::Result<Vec<Vec<u8>>> {
        let first = MARGIN_PACKETS.min(self.packets_given);
        let end = first + BATCH_PACKETS.min(self.packet_count() - self.packets_given);
        let mut integers = vec![[0; 2]; (end + MARGIN_PACKETS) * PACKET_LEVELS - self.levels.len()];
        self.pcm.read_exact(integers.as_flattened_mut())?;
        let level = |integer| f32::from(i16::from_le_bytes(integer)) / f32::from(i16::MAX);
        self.levels.extend(integers.into_iter().map(level));
        let packets = encode(&self.levels)?.take(end).skip(first).collect();
        self.levels.drain(..end.saturating_sub(MARGIN_PACKETS) * PACKET_LEVELS);
        Ok(packets)
    }
}

/// `levels` are left and right in turn.
fn encode(levels: &[f32]) -> io::Result<impl Iterator<Item = Vec<u8>>> {
    // Relative transients are judged against the loudness of the whole batch, on which two batches would disagree.
    let config =
        AacEncoderConfig { bitrate_bps: BITS_PER_SECOND, relative_transients: false, ..Default::default() };
    let mut encoder = AacEncoder::new(config);
    encoder.push_pcm(levels, CHANNELS, RATE).map_err(io::Error::other)?;
    encoder.finish();
    Ok(iter::from_fn(move || Some(encoder.next_packet().ok()?.data)))
}

/// The description of the sound's track.
pub fn sample_entry() -> io::Result<SampleEntry> {
    let stream = parse_audio_specific_config(&audio_specific_config_bytes(RATE, CHANNELS));
    let config = Mp4aSampleEntryConfig {
        es_id: 2,
        buffer_size_db: BUFFER_BYTES,
        max_bitrate: BITS_PER_SECOND,
        avg_bitrate: 0,
    };
    stream
        .and_then(|stream| build_mp4a_box(&stream, &config))
        .map(SampleEntry::Mp4a)
        .map_err(io::Error::other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_give_the_packets_of_a_sound_that_is_encoded_whole() {
        let seam = BATCH_PACKETS * PACKET_SAMPLES;
        let sample_count = seam + 20 * PACKET_SAMPLES + 7;
        // A tone around the seam, which is suddenly louder just before it.
        let integer = |index: usize| {
            let peak = if index < seam - 600 { 500.0 } else { 20_000.0 };
            if index < seam - 30 * PACKET_SAMPLES { 0 } else { (peak * libm::sin(index as f64 * 0.1)) as i16 }
        };
        let integers = Vec::from_iter((0..sample_count).flat_map(|index| [integer(index); 2]));
        let bytes = Vec::from_iter(integers.iter().flat_map(|integer| integer.to_le_bytes()));
        let mut stream = AacStream::new(Pcm { bytes: Box::new(&bytes[..]), sample_count });
        let packets = Vec::from_iter(iter::from_fn(|| stream.next_before(1.0).unwrap()));

        let levels = Vec::from_iter(integers.iter().map(|&integer| f32::from(integer) / f32::from(i16::MAX)));
        let whole = Vec::from_iter(encode(&levels).unwrap());
        assert_eq!((packets.len(), packets[packets.len() - 1].sample_count), (BATCH_PACKETS + 22, 7));
        assert!(packets.iter().map(|packet| &packet.bytes).eq(&whole));
    }
}
