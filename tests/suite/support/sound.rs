//! Sounds to put in scenes, and a way to find them in a decoded track.

use super::position_of;

/// A WAV file of 16-bit mono, at 22,050 samples a second. `wave` gives the level, from -1 to 1, at a time in seconds.
pub fn wav(seconds: f64, wave: impl Fn(f64) -> f64) -> Vec<u8> {
    let samples: Vec<u8> = (0..(seconds * 22050.0) as u32)
        .flat_map(|i| ((wave(f64::from(i) / 22050.0) * 32767.0) as i16).to_le_bytes())
        .collect();
    let words = [36 + samples.len() as u32, 16, 0x1_0001, 22050, 44100, 0x10_0002, samples.len() as u32]
        .map(u32::to_le_bytes);
    [b"RIFF", &words[0][..], b"WAVEfmt ", &words[1..6].concat(), b"data", &words[6], &samples].concat()
}

/// A sine wave of 1 kHz, at half of full scale.
pub fn tone(t: f64) -> f64 {
    0.5 * libm::sin(t * 1000.0 * std::f64::consts::TAU)
}

/// The left channel of stereo that ffmpeg wrote as `f32le`.
pub fn left_channel(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().step_by(2).map(|&sample| f32::from_le_bytes(sample)).collect()
}

/// The peak of the sine wave that has the same power as these samples.
pub fn amplitude(samples: &[f32]) -> f32 {
    (2.0 * samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

/// The times, in seconds, at which a sound starts after a silence. `samples` are at 48 kHz.
pub fn onsets(samples: &[f32]) -> Vec<f64> {
    let loud: Vec<_> = (0..samples.len()).filter(|&index| samples[index].abs() > 0.2).collect();
    loud.chunk_by(|a, b| b - a < 2400).map(|run| run[0] as f64 / 48000.0).collect()
}

/// The left channel of the mix before any encoding, which a shard keeps after its marker and a line of JSON.
pub fn unencoded_left_channel(shard: &[u8]) -> Vec<f32> {
    let marker = b"rigreel part 1\n";
    let label = &shard[position_of(marker, shard) + marker.len()..];
    let integers = label[position_of(b"\n", label) + 1..].as_chunks().0;
    integers.iter().step_by(2).map(|&integer| f32::from(i16::from_le_bytes(integer)) / 32767.0).collect()
}
