//! From a sound file to samples, through symphonia.

use std::io::Cursor;

use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use super::resample::resample;
use super::{RATE, Samples};
use crate::base::limits;

/// A file that claims a higher rate may hold no more samples than one of this rate.
const MAX_COUNTED_RATE: u32 = 4 * RATE;
/// A level that is further from 0, or is not a number, is taken for damage and silenced.
const MAX_LEVEL: f32 = 1e6;

/// The format is recognised by the file's content. The error is the cause, in words.
pub fn decode(bytes: Vec<u8>) -> Result<Samples, String> {
    let (mut samples, rate) = decode_at_file_rate(bytes)?;
    if rate != RATE {
        samples = resample(&samples, f64::from(rate) / f64::from(RATE));
    }
    if samples.is_empty() {
        return Err("it is empty".into());
    }
    Ok(samples.into())
}

/// The samples of the file's main track, and how many there are in a second.
fn decode_at_file_rate(bytes: Vec<u8>) -> Result<(Vec<[f32; 2]>, u32), String> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(|_| "it is not in a known format")?;
    let (track_id, parameters) = reader
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)))
        .ok_or("it holds no sound")?;
    let mut decoder = get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(|error| error.to_string())?;

    let mut samples = Vec::new();
    let mut rate = RATE;
    let mut interleaved: Vec<f32> = Vec::new();
    while let Some(packet) = reader.next_packet().map_err(|error| error.to_string())? {
        if packet.track_id != track_id {
            continue;
        }
        let decoded = decoder.decode(&packet).map_err(|error| error.to_string())?;
        rate = decoded.spec().rate();
        let channel_count = decoded.spec().channels().count().max(1);
        decoded.copy_to_vec_interleaved(&mut interleaved);
        samples.extend(interleaved.chunks_exact(channel_count).map(to_stereo));
        if samples.len() > limits::SOUND_SECONDS * rate.min(MAX_COUNTED_RATE) as usize {
            return Err(format!("it is over the limit of {} seconds", limits::SOUND_SECONDS));
        }
    }
    Ok((samples, rate))
}

/// A lone channel goes to both sides. So do the channels after the first two, at half their level.
fn to_stereo(channels: &[f32]) -> [f32; 2] {
    let others = 0.5 * channels.iter().skip(2).sum::<f32>();
    let with_others = |side: f32| {
        let level = side + others;
        if level.abs() < MAX_LEVEL { level } else { 0.0 }
    };
    [with_others(channels[0]), with_others(channels[1 % channels.len()])]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_channels_becomes_two_and_damage_is_silent() {
        assert_eq!(to_stereo(&[0.5]), [0.5, 0.5]);
        assert_eq!(to_stereo(&[0.5, -0.5, 0.25, 0.25]), [0.75, -0.25]);
        assert_eq!(to_stereo(&[f32::NAN, 2e6]), [0.0, 0.0]);
    }
}
