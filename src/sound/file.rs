//! A sound's file, and what is known of it without keeping its samples.

use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::decode::Decoder;
use super::packets::{Format, Packets, Source, first_damaged_page};
use super::resample::Resampler;
use super::{RATE, time_of};
use crate::base::diagnostic::decimal;
use crate::base::limits;

/// A file that claims a higher rate may hold no more samples than one of this rate.
const MAX_COUNTED_RATE: u32 = 4 * RATE;

pub struct SoundFile {
    /// The subject of a message, such as "the sound `bell.wav`".
    name: String,
    source: Box<dyn Source>,
    /// Measured when the sound is first heard, since a header may be missing or wrong. Or else the cause of the failure.
    sections: OnceLock<Result<Vec<Section>, String>>,
    /// Where a check first found damage that can be passed over, as in "2.5 s".
    skipped_at: Option<String>,
}

/// A part of a sound that has one rate.
pub(super) struct Section {
    /// Where it lies in the sound, once that is resampled.
    pub samples: Range<usize>,
    pub resampler: Resampler,
}

impl SoundFile {
    /// Reads nothing yet.
    pub fn new(name: String, source: impl Source + 'static) -> Self {
        Self { name, source: Box::new(source), sections: OnceLock::new(), skipped_at: None }
    }

    /// For a file that is known to hold this many samples at the film's rate, and so need not be read to find out.
    pub(super) fn of_length(name: String, source: impl Source + 'static, sample_count: usize) -> Self {
        let resampler = Resampler { step: 1.0, old_count: sample_count };
        let sections = OnceLock::from(Ok(vec![Section { samples: 0..sample_count, resampler }]));
        Self { sections, ..Self::new(name, source) }
    }

    /// Looks for damage in the header and in about as many samples as `budget` has, which are taken from it.
    pub fn check_start(&mut self, budget: &mut usize) -> io::Result<()> {
        let page = first_damaged_page(&*self.source).map_err(|cause| self.failure(cause))?;
        self.skipped_at = page.map(|position| format!("byte {position}"));
        if self.decode_start(budget).map_err(|cause| self.failure(cause))? {
            self.sections()?;
        }
        Ok(())
    }

    /// Looks for damage anywhere.
    pub fn check_whole(&mut self) -> io::Result<()> {
        // Measuring is much quicker than decoding, and refuses a sound that is too long.
        self.sections()?;
        let mut budget = usize::MAX;
        self.check_start(&mut budget)
    }

    /// Says where a check found damage that does not stop the sound from playing.
    pub fn skipped_damage(&self) -> Option<String> {
        let place = self.skipped_at.as_ref()?;
        Some(format!("{} is damaged at {place}; that part is skipped, so the rest plays early", self.name))
    }

    pub fn seconds(&self) -> io::Result<f64> {
        Ok(time_of(self.sample_count()? as i64))
    }

    /// At least 1.
    pub(super) fn sample_count(&self) -> io::Result<usize> {
        self.sections().map(sample_count)
    }

    pub(super) fn sections(&self) -> io::Result<&[Section]> {
        let sections = self.sections.get_or_init(|| self.measure().map_err(|cause| cause.to_string()));
        sections.as_deref().map_err(|cause| self.failure(cause))
    }

    pub(super) fn packets(&self) -> io::Result<Packets> {
        Packets::open(&*self.source)
    }

    pub(super) fn failure(&self, cause: impl Display) -> io::Error {
        io::Error::other(format!("{} cannot be read: {cause}", self.name))
    }

    /// Returns whether it came to the end of the sound.
    fn decode_start(&mut self, budget: &mut usize) -> io::Result<bool> {
        let mut packets = self.packets()?;
        let mut next = Some(packets.next_packet()?.ok_or_else(|| io::Error::other("it is empty"))?);
        if let (Some(first), Some(length)) = (&next, packets.stated_length()) {
            check_length(counted_seconds(length, first.rate))?;
        }
        let mut current: Option<(Format, Decoder)> = None;
        while let Some(placed) = next {
            if *budget == 0 {
                return Ok(false);
            }
            if packets.follows_damage() && self.skipped_at.is_none() {
                let seconds = placed.samples.start as f64 / f64::from(placed.rate);
                self.skipped_at = Some(format!("{} s", decimal(seconds, 2)));
            }
            let (format, mut decoder) = match current {
                Some((format, decoder)) if Arc::ptr_eq(&format, &placed.format) => (format, decoder),
                _ => (Arc::clone(&placed.format), Decoder::new(&placed.format)?),
            };
            _ = decoder.decode(&placed.packet)?;
            current = Some((format, decoder));
            *budget = budget.saturating_sub(placed.samples.len().max(1));
            next = packets.next_packet()?;
        }
        Ok(true)
    }

    fn measure(&self) -> io::Result<Vec<Section>> {
        let mut packets = self.packets()?;
        let mut sections: Vec<Section> = Vec::new();
        let mut seconds = 0.0;
        while let Some(placed) = packets.next_packet()? {
            seconds += counted_seconds(placed.samples.len() as u64, placed.rate);
            check_length(seconds)?;
            sections.truncate(placed.section);
            let start = sample_count(&sections);
            let resampler =
                Resampler { step: f64::from(placed.rate) / f64::from(RATE), old_count: placed.samples.end };
            sections.push(Section { samples: start..start + resampler.new_count(), resampler });
        }
        if sample_count(&sections) == 0 {
            return Err(io::Error::other("it is empty"));
        }
        Ok(sections)
    }
}

fn sample_count(sections: &[Section]) -> usize {
    sections.last().map_or(0, |section| section.samples.end)
}

fn counted_seconds(sample_count: u64, rate: u32) -> f64 {
    sample_count as f64 / f64::from(rate.min(MAX_COUNTED_RATE))
}

/// Counts whole seconds, so that an encoder's padding does not take a sound over the limit.
fn check_length(seconds: f64) -> io::Result<()> {
    if seconds as usize > limits::SOUND_SECONDS {
        return Err(io::Error::other(format!("it is over the limit of {} seconds", limits::SOUND_SECONDS)));
    }
    Ok(())
}
