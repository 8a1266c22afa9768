//! The times at which a clip is sampled, and filters over values at those times.

use std::ops::{Add, Mul, Sub};

/// 1 up to the first of `ends`, 0 from the second, and smooth between them.
pub fn fade(value: f64, ends: [f64; 2]) -> f64 {
    let share = ((ends[1] - value) / (ends[1] - ends[0])).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

pub struct Samples {
    /// They rise, and need not be evenly spaced. At least one.
    pub times: Vec<f64>,
    /// The last pose is the first again, so filters run on across that seam.
    pub is_cycle: bool,
}

impl Samples {
    /// The seconds that the sample stands for.
    pub fn span(&self, index: usize) -> f64 {
        (self.times[(index + 1).min(self.times.len() - 1)] - self.times[index.saturating_sub(1)]) / 2.0
    }

    /// The weights, raised so that each takes at least `seconds` to rise from 0, and to fall again. The rise starts
    /// very gently, since a straight limb's middle joint moves by the square root of a correction.
    pub fn eased(&self, weights: &[f64], seconds: f64) -> Vec<f64> {
        if weights.iter().all(|&weight| weight == weights[0]) {
            return weights.to_vec();
        }
        let eased = |index| {
            self.around(index, seconds).map(|(near, share)| weights[near] * share * share).fold(0.0, f64::max)
        };
        (0..weights.len()).map(eased).collect()
    }

    /// The weighted mean of the values within `seconds` of each. A value that holds stays exactly as it is.
    pub fn smoothed<V>(&self, values: &[V], seconds: f64) -> Vec<V>
    where
        V: Copy + Default + Add<Output = V> + Sub<Output = V> + Mul<f64, Output = V>,
    {
        let smoothed = |(index, &value): (usize, &V)| {
            let (mut sum, mut total) = (V::default(), f64::MIN_POSITIVE);
            for (near, share) in self.around(index, seconds) {
                let weight = share * self.span(near);
                sum = sum + (values[near] - value) * weight;
                total += weight;
            }
            value + sum * total.recip()
        };
        values.iter().enumerate().map(smoothed).collect()
    }

    /// The samples within `seconds` of one, each with a share that fades from 1 to 0 with its distance.
    fn around(&self, index: usize, seconds: f64) -> impl Iterator<Item = (usize, f64)> {
        let length = self.times[self.times.len() - 1];
        let laps = if self.is_cycle { -1..=1 } else { 0..=0 };
        laps.flat_map(move |lap| {
            let centre = self.times[index] + f64::from(lap) * length;
            let first = self.times.partition_point(|&t| t <= centre - seconds);
            let near =
                self.times.iter().enumerate().skip(first).take_while(move |&(_, &t)| t < centre + seconds);
            near.map(move |(near, &t)| (near, fade((t - centre).abs(), [0.0, seconds])))
        })
    }
}
