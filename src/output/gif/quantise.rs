//! Chooses a few colours to stand for many.
//!
//! The colours are split by variance (Wu, "Efficient Statistical Computations for Optimal Color Quantization", 1991),
//! and the clusters are refined by Lloyd's iteration.

use glam::DVec3;

const LLOYD_ITERATIONS: usize = 4;

/// The pixels in one cell of the histogram.
#[derive(Clone, Copy)]
pub struct CellColour {
    pub cell: usize,
    /// The pixels' mean, with each channel from 0 to 255.
    pub colour: DVec3,
    /// Above 0.
    pub weight: f64,
}

/// Returns at most `max_colours` colours, and sets `nearest[cell]` to the index of the one that each cell takes.
pub fn quantise(cells: &mut [CellColour], max_colours: usize, nearest: &mut [u8]) -> Vec<[u8; 3]> {
    let mut centres = split_by_variance(cells, max_colours);
    for _ in 0..LLOYD_ITERATIONS {
        refine(&mut centres, cells, nearest);
    }
    centres.iter().map(|centre| centre.round().to_array().map(|channel| channel as u8)).collect()
}

/// The weighted sums from which a cluster's mean and variance follow.
#[derive(Clone, Copy, Default)]
struct Moments {
    weight: f64,
    sum: DVec3,
    sum_of_squares: DVec3,
}

impl Moments {
    fn add(&mut self, cell: &CellColour) {
        let weighted = cell.colour * cell.weight;
        self.weight += cell.weight;
        self.sum += weighted;
        self.sum_of_squares += weighted * cell.colour;
    }

    fn mean(self) -> DVec3 {
        self.sum / self.weight
    }

    /// The weighted sum of the squared distances from the mean, in each channel.
    fn squared_error(self) -> DVec3 {
        self.sum_of_squares - self.sum * self.mean()
    }
}

struct Cluster<'a> {
    cells: &'a mut [CellColour],
    moments: Moments,
}

impl<'a> Cluster<'a> {
    fn new(cells: &'a mut [CellColour]) -> Self {
        let mut moments = Moments::default();
        for cell in cells.iter() {
            moments.add(cell);
        }
        Self { cells, moments }
    }

    /// Cuts at the mean of the channel that varies most. The cluster must have at least two cells.
    fn split(self) -> [Self; 2] {
        let Self { cells, moments } = self;
        let channel = moments.squared_error().max_position();
        cells.sort_by(|a, b| a.colour[channel].total_cmp(&b.colour[channel]));
        let middle = cells.partition_point(|cell| cell.colour[channel] < moments.mean()[channel]);
        let (low, high) = cells.split_at_mut(middle.clamp(1, cells.len() - 1));
        [Self::new(low), Self::new(high)]
    }
}

/// Cuts the cluster with the most error in two, again and again, and returns each cluster's mean.
fn split_by_variance(cells: &mut [CellColour], max_clusters: usize) -> Vec<DVec3> {
    let mut clusters = vec![Cluster::new(cells)];
    while clusters.len() < max_clusters {
        let Some(worst) = worst_cluster(&clusters) else { break };
        let halves = clusters.swap_remove(worst).split();
        clusters.extend(halves);
    }
    clusters.iter().map(|cluster| cluster.moments.mean()).collect()
}

/// The index of the cluster with the most error, among those that can be split.
fn worst_cluster(clusters: &[Cluster]) -> Option<usize> {
    let splittable = clusters.iter().enumerate().filter(|(_, cluster)| cluster.cells.len() > 1);
    let errors = splittable.map(|(index, cluster)| (index, cluster.moments.squared_error().element_sum()));
    errors.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// Gives each cell to its nearest centre, and then moves each centre to the mean of its cells.
fn refine(centres: &mut [DVec3], cells: &[CellColour], nearest: &mut [u8]) {
    let mut clusters = vec![Moments::default(); centres.len()];
    for cell in cells {
        let index = nearest_centre(centres, cell.colour);
        nearest[cell.cell] = index as u8;
        clusters[index].add(cell);
    }
    for (centre, moments) in centres.iter_mut().zip(clusters) {
        if moments.weight > 0.0 {
            *centre = moments.mean();
        }
    }
}

fn nearest_centre(centres: &[DVec3], colour: DVec3) -> usize {
    let distances = centres.iter().map(|centre| centre.distance_squared(colour)).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}
