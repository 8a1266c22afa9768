//! Changes a sound's rate with a Lanczos filter, which adds no delay.

use std::f64::consts::PI;
use std::ops::Range;
use std::sync::LazyLock;

use super::Sample;

/// The filter has this many lobes on each side.
const LOBES: f64 = 6.0;
const TABLE_ENTRIES_PER_LOBE: f64 = 512.0;

/// The filter's weights from its centre outward.
static TABLE: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let weight = |entry: u32| {
        let x = f64::from(entry) / TABLE_ENTRIES_PER_LOBE;
        (sinc(x) * sinc(x / LOBES)) as f32
    };
    (0..=(LOBES * TABLE_ENTRIES_PER_LOBE) as u32).map(weight).collect()
});

#[derive(Clone, Copy)]
pub struct Resampler {
    /// How many of the old samples pass in each new one.
    pub step: f64,
    pub old_count: usize,
}

impl Resampler {
    pub fn new_count(self) -> usize {
        (self.old_count as f64 / self.step).round() as usize
    }

    /// The old samples that these new ones are made from. `new` is not empty.
    pub fn needs(self, new: Range<usize>) -> Range<usize> {
        let radius = LOBES * self.lobe_width();
        let first = (new.start as f64 * self.step - radius).ceil() as usize;
        first..self.old_count.min(((new.end - 1) as f64 * self.step + radius) as usize + 1)
    }

    /// Adds the samples `new` to `resampled`. `old` holds what they need, and no more.
    pub fn extend(self, resampled: &mut Vec<Sample>, new: Range<usize>, old: &[Sample]) {
        let table = &TABLE[..];
        let lobe_width = self.lobe_width();
        let old_start = self.needs(new.clone()).start;
        for new_index in new {
            let position = new_index as f64 * self.step;
            if self.step == 1.0 {
                resampled.push(old[new_index - old_start]);
                continue;
            }
            let mut sum = [0.0; 2];
            for index in self.needs(new_index..new_index + 1) {
                let entry = (index as f64 - position).abs() / lobe_width * TABLE_ENTRIES_PER_LOBE + 0.5;
                let weight = table.get(entry as usize).map_or(0.0, |weight| weight / lobe_width as f32);
                let [left, right] = old[index - old_start];
                sum[0] += left * weight;
                sum[1] += right * weight;
            }
            resampled.push(sum);
        }
    }

    /// In old samples. It is above 1 when the rate falls, to remove the pitches that the new rate cannot hold.
    fn lobe_width(self) -> f64 {
        self.step.max(1.0)
    }
}

fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { libm::sin(PI * x) / (PI * x) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_level_and_its_phase() {
        let tone = |position: f64| libm::sin(position * 0.2) as f32;
        let samples: Vec<_> = (0..400).map(|index| [tone(f64::from(index)), 0.0]).collect();
        for step in [0.5, 0.918_75, 2.0] {
            let resampler = Resampler { step, old_count: samples.len() };
            let mut resampled = Vec::new();
            for new in [0..100, 100..resampler.new_count()] {
                resampler.extend(&mut resampled, new.clone(), &samples[resampler.needs(new)]);
            }
            assert_eq!(resampled.len(), (400.0 / step).round() as usize);
            for (index, &[left, right]) in resampled.iter().enumerate().skip(30).take(140) {
                assert!((left - tone(index as f64 * step)).abs() < 0.01 && right == 0.0, "{step}: {index}");
            }
        }
    }
}
