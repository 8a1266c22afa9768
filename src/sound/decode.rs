//! From packets to stereo samples, at their own rate.

use std::io;

use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::packet::Packet;
use symphonia::default::get_codecs;

use super::Sample;
use super::opus::OpusDecoder;
use super::packets::Format;

/// A level that is further from 0, or is not a number, is taken for damage and silenced.
const MAX_LEVEL: f32 = 1e6;

pub struct Decoder {
    codec: Codec,
    /// The latest packet's channels, in turn.
    levels: Vec<f32>,
}

enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(OpusDecoder),
}

impl Decoder {
    pub fn new(format: &Format) -> io::Result<Self> {
        let codec = if format.codec == CODEC_ID_OPUS {
            Codec::Opus(OpusDecoder::new(format.extra_data.as_deref().unwrap_or_default())?)
        } else {
            let decoder = get_codecs().make_audio_decoder(format, &Default::default());
            Codec::Symphonia(decoder.map_err(io::Error::other)?)
        };
        Ok(Self { codec, levels: Vec::new() })
    }

    /// The packet's samples, without the encoder's delay.
    pub fn decode(&mut self, packet: &Packet) -> io::Result<impl Iterator<Item = Sample> + use<'_>> {
        let channel_count = match &mut self.codec {
            Codec::Symphonia(decoder) => {
                let decoded = decoder.decode(packet).map_err(io::Error::other)?;
                decoded.copy_to_vec_interleaved(&mut self.levels);
                decoded.spec().channels().count().max(1)
            }
            Codec::Opus(decoder) => decoder.decode(packet, &mut self.levels)?,
        };
        Ok(self.levels.chunks_exact(channel_count).map(to_stereo))
    }
}

/// A lone channel goes to both sides. So do the channels after the first two, at half their level.
fn to_stereo(channels: &[f32]) -> Sample {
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
