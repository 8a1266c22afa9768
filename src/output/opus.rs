//! The sound of a built-in mp4, as Opus packets.

use opus_rs::{Application, OpusEncoder};

use crate::sound::{Excerpt, RATE};

/// Samples in a packet: 20 ms.
pub const PACKET: usize = 960;
/// The samples by which the codec delays sound. Players disagree about a header that says so, so it is fed that much early.
const DELAY: i64 = 312;
const BITS_A_SECOND: i32 = 160_000;

pub struct Packets<'a> {
    sound: Excerpt<'a>,
    encoder: Box<OpusEncoder>,
    /// Samples.
    done: usize,
}

impl<'a> Packets<'a> {
    pub fn new(sound: Excerpt<'a>) -> Result<Self, &'static str> {
        let mut encoder = Box::new(OpusEncoder::new(RATE as i32, 2, Application::Audio)?);
        encoder.bitrate_bps = BITS_A_SECOND;
        Ok(Self { sound, encoder, done: 0 })
    }

    /// The next packet that starts before this share of the sound, and how many samples it lasts.
    pub fn next_before(&mut self, share: f64) -> Result<Option<(Vec<u8>, u32)>, &'static str> {
        if self.done as f64 >= share * self.sound.length as f64 {
            return Ok(None);
        }
        let (mut samples, mut packet) = ([[0.0; 2]; PACKET], vec![0; 1276]);
        self.sound.track.mix(self.sound.first + self.done as i64 + DELAY, &mut samples);
        let size = self.encoder.encode(samples.as_flattened(), PACKET, &mut packet)?;
        packet.truncate(size);
        let length = PACKET.min(self.sound.length - self.done);
        self.done += length;
        Ok(Some((packet, length as u32)))
    }
}
