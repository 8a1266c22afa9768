//! Plays the soundtrack in step with the playhead.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};

use rodio::cpal::{self, ErrorKind};
use rodio::{DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink};

use crate::sound::live::{Playing, Stream, steer};
use crate::sound::{RATE, Soundtrack};

#[derive(Default)]
enum Device {
    /// Until there is first something to hear.
    #[default]
    Unopened,
    Open {
        _sink: MixerDeviceSink,
    },
    Lost,
}

#[derive(Default)]
pub struct Speaker {
    playing: Playing,
    device: Device,
    /// Set from the device's own thread.
    fault: Arc<OnceLock<String>>,
}

impl Speaker {
    /// `now` is `None` for silence. An error, given once, is why there will be no sound.
    pub fn follow(&mut self, now: Option<(&Arc<Soundtrack>, f64)>) -> Result<(), String> {
        let now = now.filter(|(track, _)| !track.voices.is_empty());
        steer(&self.playing, now);
        match (&self.device, self.fault.get()) {
            (Device::Unopened, _) if now.is_some() => {
                self.device = Device::Lost;
                let _sink = self.open().map_err(|cause| format!("there is no sound: {cause}"))?;
                self.device = Device::Open { _sink };
            }
            // A device that has gone reports it without end, so it is closed.
            (Device::Open { .. }, Some(cause)) => {
                self.device = Device::Lost;
                return Err(format!("the sound has stopped: {cause}"));
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&self) -> Result<MixerDeviceSink, DeviceSinkError> {
        let fault = Arc::clone(&self.fault);
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                fault.get_or_init(|| error.to_string());
            }
        };
        let mut sink = DeviceSinkBuilder::from_default_device()?
            .with_error_callback(on_error)
            .open_sink_or_fallback()?;
        sink.log_on_drop(false);
        sink.mixer().add(Stream::new(Arc::clone(&self.playing)));
        Ok(sink)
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
