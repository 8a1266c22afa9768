//! The sound of a built-in mp4, as Opus packets.

use std::io::{self, Read};

use opus_rs::{Application, OpusEncoder};

use crate::sound::{Pcm, RATE, SAMPLE_BYTES};

/// Samples in a packet: 20 ms.
pub const PACKET: usize = 960;
/// The samples by which the codec delays sound. Players disagree about a header that says so, so it is fed that much early.
const DELAY: usize = 312;
const BITS_A_SECOND: i32 = 160_000;

pub struct Packets<'a> {
    /// Followed by silence without end.
    sound: Pcm<'a>,
    encoder: Box<OpusEncoder>,
    /// Samples.
    done: usize,
}

impl<'a> Packets<'a> {
    pub fn new(sound: Pcm<'a>) -> io::Result<Self> {
        let mut encoder =
            Box::new(OpusEncoder::new(RATE as i32, 2, Application::Audio).map_err(io::Error::other)?);
        encoder.bitrate_bps = BITS_A_SECOND;
        let mut bytes = Box::new(sound.bytes.chain(io::repeat(0)));
        bytes.read_exact(&mut [0; DELAY * SAMPLE_BYTES])?;
        Ok(Self { sound: Pcm { bytes, length: sound.length }, encoder, done: 0 })
    }

    /// The next packet that starts before this share of the sound, and how many samples it lasts.
    pub fn next_before(&mut self, share: f64) -> io::Result<Option<(Vec<u8>, u32)>> {
        if self.done as f64 >= share * self.sound.length as f64 {
            return Ok(None);
        }
        let (mut bytes, mut packet) = ([[0; 2]; 2 * PACKET], vec![0; 1276]);
        self.sound.bytes.read_exact(bytes.as_flattened_mut())?;
        let samples = bytes.map(|bytes| f32::from(i16::from_le_bytes(bytes)) / f32::from(i16::MAX));
        let size = self.encoder.encode(&samples, PACKET, &mut packet).map_err(io::Error::other)?;
        packet.truncate(size);
        let length = PACKET.min(self.sound.length - self.done);
        self.done += length;
        Ok(Some((packet, length as u32)))
    }
}
