//! The game's random choices, made the same each time.

use glam::{DVec3, DVec4};

use crate::base::math::{Bounds, noise};

const SEED: u64 = 7;

#[derive(Default)]
pub struct Random {
    /// How many numbers it has given.
    count: u32,
}

impl Random {
    /// In 0..1.
    pub fn share(&mut self) -> f64 {
        self.count = self.count.wrapping_add(1);
        // At whole numbers, the noise is evenly spread and no value depends on its neighbours.
        (noise(self.count.into(), SEED) + 1.0) / 2.0
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.share()
    }

    /// Ends included.
    pub fn integer(&mut self, least: usize, most: usize) -> usize {
        least + ((most.saturating_sub(least) + 1) as f64 * self.share()) as usize
    }

    pub fn point_in(&mut self, Bounds { min, max }: Bounds) -> DVec3 {
        min + (max - min) * DVec3::new(self.share(), self.share(), self.share())
    }

    /// An opaque one.
    pub fn colour(&mut self) -> DVec4 {
        DVec4::new(self.share(), self.share(), self.share(), 1.0)
    }
}
