//! The packets of a WAV, FLAC or Ogg file, through symphonia.

use std::io::{self, Read};
use std::sync::Arc;

use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::core::units::Duration;
use symphonia::default::get_probe;

use super::{Demuxer, Format};

/// Reads a file's main track. In a chained Ogg file, that is the main track of each link in turn.
pub struct Container {
    reader: Box<dyn FormatReader>,
    track_id: u32,
    format: Format,
    stated_length: Option<u64>,
    /// How many more samples are the encoder's delay. symphonia trims that itself for every codec but Opus.
    delay: u64,
}

impl Container {
    pub fn open(bytes: Box<dyn Read + Send + Sync>) -> io::Result<Self> {
        let reader = get_probe()
            .probe(&Default::default(), media_stream(bytes), Default::default(), Default::default())
            .map_err(|error| match error {
                Error::IoError(cause) if cause.kind() != io::ErrorKind::UnexpectedEof => cause,
                _ => io::Error::other("it is not in a known format"),
            })?;
        let mut container =
            Self { reader, track_id: 0, format: Arc::default(), stated_length: None, delay: 0 };
        container.select_track()?;
        Ok(container)
    }

    fn select_track(&mut self) -> io::Result<()> {
        let (track, format) = self
            .reader
            .default_track(TrackType::Audio)
            .and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
            .ok_or_else(|| io::Error::other("it holds no sound"))?;
        self.track_id = track.id;
        self.format = Arc::new(format.clone());
        self.stated_length = track.num_frames;
        self.delay = if format.codec == CODEC_ID_OPUS { track.delay.unwrap_or(0).into() } else { 0 };
        Ok(())
    }

    fn trim_delay(&mut self, mut packet: Packet) -> Packet {
        let trimmed = self.delay.min(packet.dur.get());
        self.delay -= trimmed;
        packet.trim_start = Duration::new(packet.trim_start.get() + trimmed);
        packet.dur = Duration::new(packet.dur.get() - trimmed);
        packet
    }
}

impl Demuxer for Container {
    fn next_packet(&mut self) -> io::Result<Option<Packet>> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track_id => {}
                Ok(packet) => return Ok(packet.map(|packet| self.trim_delay(packet))),
                Err(Error::ResetRequired) => self.select_track()?,
                Err(Error::IoError(cause)) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(io::Error::other(
                        "it ends too soon; if it was trimmed on purpose, encode it again",
                    ));
                }
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn stated_length(&self) -> Option<u64> {
        self.stated_length
    }
}

pub fn media_stream(bytes: impl Read + Send + Sync + 'static) -> MediaSourceStream<'static> {
    MediaSourceStream::new(Box::new(ReadOnlySource::new(bytes)), Default::default())
}
