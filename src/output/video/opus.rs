//! The sound of a built-in mp4, as Opus packets.

use std::io::{self, Read};

use opus_rs::{Application, OpusEncoder};

use crate::sound::{Pcm, RATE, SAMPLE_BYTES};

/// 20 ms.
pub const PACKET_SAMPLES: usize = 960;
/// One byte of header and the longest frame (RFC 6716, section 3.2.1).
const MAX_PACKET_BYTES: usize = 1276;
/// The codec delays sound by this much. Players disagree about a header that says so, so it is fed that much early.
const DELAY_SAMPLES: usize = 312;
const BITS_PER_SECOND: i32 = 160_000;
const CHANNELS: usize = 2;

pub struct OpusPacket {
    pub bytes: Vec<u8>,
    /// `PACKET_SAMPLES`, or fewer in the last packet.
    pub sample_count: u32,
}

/// Encodes a sound one packet at a time.
pub struct OpusStream<'a> {
    /// The sound's bytes, followed by silence without end.
    pcm: Box<dyn Read + Send + 'a>,
    sample_count: usize,
    samples_encoded: usize,
    encoder: Box<OpusEncoder>,
}

impl<'a> OpusStream<'a> {
    pub fn new(sound: Pcm<'a>) -> io::Result<Self> {
        let mut encoder =
            Box::new(OpusEncoder::new(RATE as i32, CHANNELS, Application::Audio).map_err(io::Error::other)?);
        encoder.bitrate_bps = BITS_PER_SECOND;
        let mut pcm = Box::new(sound.bytes.chain(io::repeat(0)));
        pcm.read_exact(&mut [0; DELAY_SAMPLES * SAMPLE_BYTES])?;
        Ok(Self { pcm, sample_count: sound.sample_count, samples_encoded: 0, encoder })
    }

    /// The next packet, if it starts before this fraction of the sound.
    pub fn next_before(&mut self, fraction: f64) -> io::Result<Option<OpusPacket>> {
        if self.samples_encoded as f64 >= fraction * self.sample_count as f64 {
            return Ok(None);
        }
        let mut integers = [[0; 2]; CHANNELS * PACKET_SAMPLES];
        self.pcm.read_exact(integers.as_flattened_mut())?;
        let floats = integers.map(|integer| f32::from(i16::from_le_bytes(integer)) / f32::from(i16::MAX));
        let mut bytes = vec![0; MAX_PACKET_BYTES];
        let length = self.encoder.encode(&floats, PACKET_SAMPLES, &mut bytes).map_err(io::Error::other)?;
        bytes.truncate(length);
        let sample_count = PACKET_SAMPLES.min(self.sample_count - self.samples_encoded);
        self.samples_encoded += sample_count;
        Ok(Some(OpusPacket { bytes, sample_count: sample_count as u32 }))
    }
}
