//! One palette for a whole film, from a count of every pixel in it.
//!
//! Quantising crates take one image in memory; this takes frames as they come, in constant memory. Up to 256
//! colours are kept exactly. More are split by variance (Wu, "Efficient Statistical Computations for Optimal
//! Color Quantization", 1991) and refined by Lloyd's iteration.

use glam::DVec3;

use super::raw::RawPacker;
use super::{Packer, Sink, Spec};
use crate::base::error::Result;

const COLOURS: usize = 256;
const REFINEMENTS: usize = 4;
/// Colours are counted in cells of six bits a channel.
const CELLS: usize = 1 << 18;

fn cell_of([r, g, b, _]: [u8; 4]) -> usize {
    usize::from(r >> 2) << 12 | usize::from(g >> 2) << 6 | usize::from(b >> 2)
}

/// A sink that only counts colours.
pub struct ColourHistogram {
    spec: Spec,
    /// The sums of red, green and blue, and the number of pixels.
    cells: Vec<[u64; 4]>,
    /// Every colour seen, sorted, until there are too many to keep.
    exact: Option<Vec<[u8; 3]>>,
}

pub struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// The nearest colour to each cell that the film uses. Empty if `colours` is exact, and then sorted.
    nearest: Vec<u8>,
    /// The last of `colours`, if it stands for none.
    pub clear: Option<u8>,
}

impl Palette {
    pub fn index_of(&self, pixel: [u8; 4]) -> u8 {
        if let Some(clear) = self.clear.filter(|_| pixel[3] < 128) {
            return clear;
        }
        let solid = &self.colours[..self.clear.map_or(self.colours.len(), usize::from)];
        match self.nearest.get(cell_of(pixel)) {
            Some(&index) => index,
            None => solid.binary_search(&[pixel[0], pixel[1], pixel[2]]).unwrap_or(0) as u8,
        }
    }
}

impl Sink for ColourHistogram {
    fn packer(&self) -> Box<dyn Packer> {
        Box::new(RawPacker(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        for run in bytes.as_chunks::<4>().0.chunk_by(|a, b| a == b).filter(|run| run[0][3] >= 128) {
            let [r, g, b, _] = run[0];
            let sums = self.cells[cell_of(run[0])].iter_mut().zip([r, g, b, 1]);
            sums.for_each(|(sum, value)| *sum += u64::from(value) * run.len() as u64);
            if let Some(exact) = &mut self.exact
                && let Err(at) = exact.binary_search(&[r, g, b])
            {
                exact.insert(at, [r, g, b]);
                self.exact.take_if(|exact| exact.len() > COLOURS - usize::from(self.spec.is_transparent));
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Sample {
    cell: usize,
    colour: DVec3,
    weight: f64,
}

#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sum: DVec3,
    squares: DVec3,
}

impl Moments {
    fn with(self, sample: &Sample) -> Self {
        let weighted = sample.colour * sample.weight;
        Self {
            weight: self.weight + sample.weight,
            sum: self.sum + weighted,
            squares: self.squares + weighted * sample.colour,
        }
    }

    fn mean(self) -> DVec3 {
        self.sum / self.weight
    }

    /// The weighted squared distance from the mean, in each channel.
    fn spread(self) -> DVec3 {
        self.squares - self.sum * self.mean()
    }
}

impl ColourHistogram {
    pub fn new(spec: Spec) -> Self {
        Self { spec, cells: vec![[0; 4]; CELLS], exact: Some(Vec::new()) }
    }

    pub fn into_palette(self) -> Palette {
        let is_transparent = self.spec.is_transparent;
        let (mut colours, nearest) = self.choose(COLOURS - usize::from(is_transparent));
        let clear = is_transparent.then_some(colours.len() as u8);
        colours.extend(clear.map(|_| [0; 3]));
        Palette { colours, nearest, clear }
    }

    fn choose(self, most: usize) -> (Vec<[u8; 3]>, Vec<u8>) {
        if let Some(colours) = self.exact {
            return (colours, Vec::new());
        }
        let sample = |(cell, &[r, g, b, count]): (usize, &[u64; 4])| {
            let colour = DVec3::new(r as f64, g as f64, b as f64) / count as f64;
            // The root keeps a small face from losing all its colours to a large wall.
            (count > 0).then_some(Sample { cell, colour, weight: (count as f64).sqrt() })
        };
        let mut samples: Vec<_> = self.cells.iter().enumerate().filter_map(sample).collect();
        let mut centres = split(&mut samples, most);
        let mut nearest = vec![0; CELLS];
        for _ in 0..REFINEMENTS {
            let mut clusters = vec![Moments::default(); centres.len()];
            for sample in &samples {
                let distances =
                    centres.iter().map(|centre| centre.distance_squared(sample.colour)).enumerate();
                let index = distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
                (nearest[sample.cell], clusters[index]) = (index as u8, clusters[index].with(sample));
            }
            let used = centres.iter_mut().zip(clusters).filter(|(_, cluster)| cluster.weight > 0.0);
            used.for_each(|(centre, cluster)| *centre = cluster.mean());
        }
        let colours =
            centres.iter().map(|centre| centre.round().to_array().map(|channel| channel as u8)).collect();
        (colours, nearest)
    }
}

/// Cuts the most spread-out group at its mean, again and again, and gives each group's mean.
fn split(samples: &mut [Sample], most: usize) -> Vec<DVec3> {
    let measure = |group: &[Sample]| group.iter().fold(Moments::default(), Moments::with);
    let mut groups = vec![(measure(samples), samples)];
    while groups.len() < most {
        let spreads = groups.iter().enumerate().filter(|(_, (_, group))| group.len() > 1);
        let spreads = spreads.map(|(index, (moments, _))| (index, moments.spread().element_sum()));
        let Some((widest, _)) = spreads.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        let (moments, group) = groups.swap_remove(widest);
        let axis = moments.spread().max_position();
        group.sort_by(|a, b| a.colour[axis].total_cmp(&b.colour[axis]));
        let middle = group.partition_point(|sample| sample.colour[axis] < moments.mean()[axis]);
        let (low, high) = group.split_at_mut(middle.clamp(1, group.len() - 1));
        groups.extend([(measure(low), low), (measure(high), high)]);
    }
    groups.iter().map(|(moments, _)| moments.mean()).collect()
}
