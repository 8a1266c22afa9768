//! From a sound file to samples, through symphonia.

use std::f64::consts::PI;
use std::io::Cursor;

use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

use super::{RATE, Samples};
use crate::base::limits;

/// The lobes on each side of the Lanczos filter that changes the rate.
const LOBES: f64 = 6.0;
/// The filter is tabled at this many points in a lobe.
const FINENESS: f64 = 512.0;

/// Known by its content. The error is the cause, in words.
pub fn decode(bytes: Vec<u8>) -> Result<Samples, String> {
    let words = |error: symphonia::core::errors::Error| error.to_string();
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let reader = symphonia::default::get_probe().probe(
        &Default::default(),
        stream,
        Default::default(),
        Default::default(),
    );
    let mut reader = reader.map_err(|_| "it is not in a known format")?;
    let track = reader
        .default_track(TrackType::Audio)
        .and_then(|track| Some((track.id, track.codec_params.as_ref()?.audio()?)));
    let (track, parameters) = track.ok_or("it holds no sound")?;
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(words)?;

    let (mut samples, mut rate, mut interleaved) = (Vec::new(), RATE, Vec::<f32>::new());
    while let Some(packet) = reader.next_packet().map_err(words)? {
        if packet.track_id != track {
            continue;
        }
        let decoded = decoder.decode(&packet).map_err(words)?;
        rate = decoded.spec().rate();
        decoded.copy_to_vec_interleaved(&mut interleaved);
        samples.extend(interleaved.chunks_exact(decoded.spec().channels().count().max(1)).map(stereo));
        if samples.len() > limits::SOUND_SECONDS * rate.min(4 * RATE) as usize {
            return Err(format!("it is over the limit of {} seconds", limits::SOUND_SECONDS));
        }
    }
    let samples = if rate == RATE { samples } else { resampled(&samples, f64::from(rate) / f64::from(RATE)) };
    if samples.is_empty() { Err("it is empty".into()) } else { Ok(samples.into()) }
}

/// Channels after the first two go to both sides.
fn stereo(frame: &[f32]) -> [f32; 2] {
    let others = 0.5 * frame.iter().skip(2).sum::<f32>();
    [frame[0], frame[1 % frame.len()]]
        .map(|own| Some(own + others).filter(|sum| sum.abs() < 1e6).unwrap_or(0.0))
}

/// `step` is how many of the samples pass in each new one. It adds no delay.
fn resampled(samples: &[[f32; 2]], step: f64) -> Vec<[f32; 2]> {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { libm::sin(PI * x) / (PI * x) };
    let table: Vec<_> = (0..=(LOBES * FINENESS) as u32)
        .map(|i| f64::from(i) / FINENESS)
        .map(|x| (sinc(x) * sinc(x / LOBES)) as f32)
        .collect();
    let stretch = step.max(1.0);
    let sample = |index: usize| {
        let at = index as f64 * step;
        let near =
            (at - LOBES * stretch).ceil() as usize..samples.len().min((at + LOBES * stretch) as usize + 1);
        near.fold([0.0; 2], |[left, right], source| {
            let weight = table
                .get(((source as f64 - at).abs() / stretch * FINENESS + 0.5) as usize)
                .map_or(0.0, |weight| weight / stretch as f32);
            [left + samples[source][0] * weight, right + samples[source][1] * weight]
        })
    };
    (0..(samples.len() as f64 / step).round() as usize).map(sample).collect()
}
