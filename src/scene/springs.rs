//! An actor's springs, and how their blocks lie along the film.
//!
//! A simulation never quite forgets its past, so two blocks cannot agree exactly. Each starts from rest some time before
//! it is needed, and fades in over the last samples of the block before.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Blocks;
use crate::anim::{Ease, SpringRig, Swings};
use crate::base::limits;

/// The samples in a block, which is 6 seconds. A bake then needs only the two blocks of planting that a thread keeps.
const BLOCK_SAMPLES: i64 = 180;
/// The fewest samples of a cross-fade.
const MIN_FADE: i64 = 12;

pub struct Springs {
    pub rig: Arc<SpringRig>,
    pub layout: SpringLayout,
    pub blocks: Blocks<Swings>,
}

/// Block numbers come in pairs. An even block stops at the film's end, so that a short film bakes no more than it shows.
/// The odd one after it is the same but whole, for poses past that end.
#[derive(Clone, Copy)]
pub struct SpringLayout {
    /// The samples of a cross-fade.
    fade: i64,
    /// The first sample that is past the film's end.
    film_end: i64,
}

/// The blocks that make up one moment.
pub struct BlockMix {
    pub block: usize,
    /// The block that is fading in, with its weight.
    pub next: Option<(usize, f64)>,
}

impl SpringLayout {
    /// `warm_up` is the samples that a simulation needs to forget its start.
    pub fn new(warm_up: i64, duration: f64) -> Self {
        Self { fade: MIN_FADE.max(warm_up / 2), film_end: (duration * Swings::RATE) as i64 + 1 }
    }

    pub fn mix_at(self, t: f64) -> BlockMix {
        let position = t.clamp(0.0, limits::NUMBER) * Swings::RATE;
        let sample = position as i64;
        let stretch = (sample + 1) / BLOCK_SAMPLES;
        let block = 2 * stretch as usize + usize::from(sample >= self.film_end);
        let faded = (position - (last_sample(stretch) - self.fade) as f64) / self.fade as f64;
        BlockMix { block, next: (faded > 0.0).then(|| (block + 2, Ease::Smooth.apply(faded))) }
    }

    /// The numbers of the block's samples.
    pub fn samples(self, block: usize) -> RangeInclusive<i64> {
        let stretch = (block / 2) as i64;
        let last = last_sample(stretch);
        let first = (last - BLOCK_SAMPLES - self.fade).max(0);
        first..=if block.is_multiple_of(2) { last.min(self.film_end) } else { last }
    }
}

/// It is one short of the first sample of the next block of planting.
fn last_sample(stretch: i64) -> i64 {
    (stretch + 1) * BLOCK_SAMPLES - 1
}
