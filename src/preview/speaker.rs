//! Plays the soundtrack in step with the playhead.

use std::num::NonZero;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use rodio::cpal::{self, ErrorKind};
use rodio::{DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink};

use crate::sound::live::{LiveMixer, Playback, Stream};
use crate::sound::{RATE, Soundtrack};

/// How long the mixing thread waits when it has nothing to do.
const IDLE_INTERVAL: Duration = Duration::from_millis(10);

#[derive(Default)]
enum Device {
    /// The device is not opened until there is first something to hear.
    #[default]
    Unopened,
    Open {
        /// The sound stops when this is dropped.
        _sink: MixerDeviceSink,
    },
    /// The device could not be opened, or has failed. It is not tried again.
    Lost,
}

#[derive(Default)]
pub struct Speaker {
    playback: Arc<Playback>,
    device: Device,
    /// Why the device has failed. It is set from the device's own thread.
    device_error: Arc<OnceLock<String>>,
}

impl Speaker {
    /// `playhead` is a soundtrack and a time in it, or `None` for silence. An error, which is given only once, says why
    /// there will be no sound.
    pub fn follow(&mut self, playhead: Option<(&Arc<Soundtrack>, f64)>) -> Result<(), String> {
        let playhead = playhead.filter(|(track, _)| !track.voices.is_empty());
        self.playback.follow(playhead)?;
        match (&self.device, self.device_error.get()) {
            (Device::Unopened, _) if playhead.is_some() => {
                self.device = Device::Lost;
                let sink = self.open().map_err(|cause| format!("there is no sound: {cause}"))?;
                self.device = Device::Open { _sink: sink };
                self.start_mixing();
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

    /// The thread ends once the speaker is dropped.
    fn start_mixing(&self) {
        let playback = Arc::downgrade(&self.playback);
        thread::spawn(move || {
            let mut mixer = LiveMixer::default();
            while let Some(playback) = playback.upgrade() {
                if !mixer.mix_ahead(&playback) {
                    thread::sleep(IDLE_INTERVAL);
                }
            }
        });
    }

    fn open(&self) -> Result<MixerDeviceSink, DeviceSinkError> {
        let device_error = Arc::clone(&self.device_error);
        let on_error = move |error: cpal::Error| {
            let is_harmless = matches!(
                error.kind(),
                ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
            );
            if !is_harmless {
                device_error.get_or_init(|| error.to_string());
            }
        };
        let mut sink = DeviceSinkBuilder::from_default_device()?
            .with_error_callback(on_error)
            .open_sink_or_fallback()?;
        sink.log_on_drop(false);
        sink.mixer().add(Stream::new(Arc::clone(&self.playback)));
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

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
