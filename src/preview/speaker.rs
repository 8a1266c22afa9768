//! Plays the soundtrack in step with the playhead.

use std::num::NonZero;
use std::sync::Arc;

use crate::sound::live::{Playing, Stream, steer};
use crate::sound::{RATE, Soundtrack};

#[derive(Default)]
pub struct Speaker {
    playing: Playing,
    /// Opened when there is first something to hear.
    device: Option<Option<rodio::MixerDeviceSink>>,
}

impl Speaker {
    /// `now` is `None` for silence. An error, given once, is why there will be no sound.
    pub fn follow(&mut self, now: Option<(&Arc<Soundtrack>, f64)>) -> Result<(), String> {
        let now = now.filter(|(track, _)| !track.voices.is_empty());
        steer(&self.playing, now);
        if now.is_some() && self.device.is_none() {
            let device = self.device.insert(None);
            let sink = device.insert(
                rodio::DeviceSinkBuilder::open_default_sink()
                    .map_err(|cause| format!("there is no sound: {cause}"))?,
            );
            sink.log_on_drop(false);
            sink.mixer().add(Stream::new(Arc::clone(&self.playing)));
        }
        Ok(())
    }
}

impl rodio::Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> NonZero<u16> {
        const { NonZero::new(2).unwrap() }
    }

    fn sample_rate(&self) -> NonZero<u32> {
        const { NonZero::new(RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<std::time::Duration> {
        None
    }
}
