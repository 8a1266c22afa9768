//! Changes a sound's rate with a Lanczos filter, which adds no delay.

use std::f64::consts::PI;

/// The filter has this many lobes on each side.
const LOBES: f64 = 6.0;
const TABLE_ENTRIES_PER_LOBE: f64 = 512.0;

/// `step` is how many of the old samples pass in each new one.
pub fn resample(samples: &[[f32; 2]], step: f64) -> Vec<[f32; 2]> {
    let filter = Lanczos::new(step);
    let count = (samples.len() as f64 / step).round() as usize;
    (0..count).map(|index| filter.sample(samples, index as f64 * step)).collect()
}

struct Lanczos {
    /// The filter's weights from its centre outward.
    table: Vec<f32>,
    /// In old samples. It is above 1 when the rate falls, to remove the pitches that the new rate cannot hold.
    lobe_width: f64,
}

impl Lanczos {
    fn new(step: f64) -> Self {
        let weight = |entry: u32| {
            let x = f64::from(entry) / TABLE_ENTRIES_PER_LOBE;
            (sinc(x) * sinc(x / LOBES)) as f32
        };
        let table = (0..=(LOBES * TABLE_ENTRIES_PER_LOBE) as u32).map(weight).collect();
        Self { table, lobe_width: step.max(1.0) }
    }

    /// The sound at `position`, which counts old samples and may lie between two.
    fn sample(&self, samples: &[[f32; 2]], position: f64) -> [f32; 2] {
        let radius = LOBES * self.lobe_width;
        let first = (position - radius).ceil() as usize;
        let end = samples.len().min((position + radius) as usize + 1);
        let mut sum = [0.0; 2];
        for (index, [left, right]) in samples[..end].iter().enumerate().skip(first) {
            let weight = self.weight((index as f64 - position).abs());
            sum[0] += left * weight;
            sum[1] += right * weight;
        }
        sum
    }

    /// `distance` is from the filter's centre, in old samples.
    fn weight(&self, distance: f64) -> f32 {
        let entry = (distance / self.lobe_width * TABLE_ENTRIES_PER_LOBE + 0.5) as usize;
        self.table.get(entry).map_or(0.0, |weight| weight / self.lobe_width as f32)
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
            let resampled = resample(&samples, step);
            assert_eq!(resampled.len(), (400.0 / step).round() as usize);
            for (index, &[left, right]) in resampled.iter().enumerate().skip(30).take(140) {
                assert!((left - tone(index as f64 * step)).abs() < 0.01 && right == 0.0, "{step}: {index}");
            }
        }
    }
}
