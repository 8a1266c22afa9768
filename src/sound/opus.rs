//! Decodes the packets of an Ogg Opus file (RFC 7845), for which symphonia has no decoder.

use std::io;

use opus_rs::multistream::{ChannelMappingTable, MultistreamDecoder};
use symphonia::core::packet::Packet;

use super::RATE;

/// 120 ms.
const MAX_PACKET_SAMPLES: usize = 5760;
/// The mapping family whose channels are in Vorbis's order.
const SURROUND: u8 = 1;

pub struct OpusDecoder {
    streams: MultistreamDecoder,
    channel_count: usize,
    gain: f32,
}

impl OpusDecoder {
    /// `header` is the file's `OpusHead` packet.
    pub fn new(header: &[u8]) -> io::Result<Self> {
        let damaged = || io::Error::other("its Opus header is damaged");
        let (&[.., channels @ 1..=u8::MAX, _, _, _, _, _, _, gain_low, gain_high, family], mapping) =
            header.split_first_chunk::<19>().ok_or_else(damaged)?
        else {
            return Err(damaged());
        };
        let table = channel_table(family, channels, mapping).ok_or_else(damaged)?;
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Ok(Self {
            streams: MultistreamDecoder::new(RATE as i32, table).map_err(io::Error::other)?,
            channel_count: channels.into(),
            gain: libm::powf(10.0, decibels / 20.0),
        })
    }

    /// Replaces `levels` with the packet's channels in turn, and gives the number of channels.
    pub fn decode(&mut self, packet: &Packet, levels: &mut Vec<f32>) -> io::Result<usize> {
        levels.resize(MAX_PACKET_SAMPLES * self.channel_count, 0.0);
        let count =
            self.streams.decode(&packet.data, MAX_PACKET_SAMPLES, levels).map_err(io::Error::other)?;
        levels.truncate(count * self.channel_count);
        levels.drain(..count.min(packet.trim_start.get() as usize) * self.channel_count);
        for level in levels {
            *level *= self.gain;
        }
        Ok(self.channel_count)
    }
}

/// Puts the left and the right channel first. `None` if the table names a stream that is not there.
fn channel_table(family: u8, channels: u8, mapping: &[u8]) -> Option<ChannelMappingTable> {
    let mut table = if family == 0 {
        let coupled_count = u8::from(channels > 1);
        ChannelMappingTable { channels, stream_count: 1, coupled_count, mapping: (0..channels).collect() }
    } else {
        ChannelMappingTable::parse(family, channels, mapping)?
    };
    if family == SURROUND && matches!(channels, 3 | 5..) {
        table.mapping.swap(1, 2);
    }
    let decoded_channels = u16::from(table.stream_count) + u16::from(table.coupled_count);
    let is_silent_or_decoded = |&channel: &u8| channel == u8::MAX || u16::from(channel) < decoded_channels;
    table.mapping.iter().all(is_silent_or_decoded).then_some(table)
}
