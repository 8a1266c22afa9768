//! Scores each row as a neck: a place that is narrower than the shoulders below it and the head above it.

use super::grid::{PIXEL, ROWS, best, index_of, middle_of, oddness};
use super::half::Half;

/// How far the head's joint is above the narrowest place of the neck.
pub const HEAD_ABOVE_NECK: f64 = 0.02;
/// The rows below a neck in which the shoulders are, and those above it in which the head is.
const SHOULDER_ROWS: usize = 13;
const HEAD_ROWS: usize = 25;
/// What is narrower than this on each side of the midline is less of a head, and more of a spike or a plume.
const HEAD_HALF_WIDTH: f64 = 0.04;
/// Being half as wide as its neighbour is all that is asked of a neck. More would favour aerials and bare spines.
const FULL_NARROWING: f64 = 0.5;
/// Settles which row of a long neck is taken: the narrowest.
const NARROWEST_WEIGHT: f64 = 0.1;
/// The usual height of a neck's narrowest place above the shoulder joints, its spread, and the cost of a miss.
const RISE: f64 = 0.06;
const RISE_SPREAD: f64 = 0.04;
const RISE_WEIGHT: f64 = 0.03;
/// The rows above the shoulder joints in which a neck can be.
const RISE_ROWS: std::ops::Range<i32> = 2..18;
/// The share of its score that a neck keeps if it shows only in its width or only in its girth.
const ONE_SIGN: f64 = 0.8;
/// A score under this is that of a step alone: the head sits straight on the shoulders.
const STEP_ALONE: f64 = 0.6;
/// Scores that differ by less than this are the same.
const ROUNDING: f64 = 1e-6;

pub struct NeckScores {
    /// For each row, about 0.5 for a step in from the shoulders, and 1 if the head also widens above it.
    scores: Vec<f64>,
    widths: Vec<f64>,
}

impl NeckScores {
    pub fn new(halves: &[Half; 2]) -> Self {
        let width = |y| halves[0].width(y).midpoint(halves[1].width(y));
        // The area of a section also finds the neck under a head that is as wide as the shoulders, but deeper.
        let girth = |y| {
            let run = halves.iter().flat_map(|half| half.row(y).take_while(|&thickness| thickness > 0.0));
            (run.sum::<f64>() * PIXEL).sqrt() / 2.0
        };
        let (widths, girths): (Vec<_>, Vec<_>) = (0..ROWS).map(|y| (width(y), girth(y))).unzip();
        let score = |y| {
            let (by_width, by_girth) = (narrowing(&widths, y), narrowing(&girths, y));
            by_width.midpoint(by_girth).max(ONE_SIGN * by_width.max(by_girth))
        };
        Self { scores: (0..widths.len()).map(score).collect(), widths }
    }

    /// The height and the score of the best neck for shoulder joints at this height.
    pub fn above(&self, shoulder: f64) -> (f64, f64) {
        let score = |y: i32| self.scores[y as usize];
        let rows = RISE_ROWS.map(|rise| (index_of(shoulder) + rise).clamp(1, ROWS - 1));
        let likeliest =
            best(rows, |&y| score(y) - RISE_WEIGHT * oddness(middle_of(y) - shoulder, RISE, RISE_SPREAD));
        let mut row = likeliest.expect("the range is not empty");
        // Every row low in a square head scores the same, and its neck is at the lowest.
        while row > 0
            && (ROUNDING..STEP_ALONE).contains(&score(row))
            && (score(row - 1) - score(row)).abs() < ROUNDING
            && self.widths[row as usize - 1] == self.widths[row as usize]
        {
            row -= 1;
        }
        (middle_of(row), score(row))
    }
}

fn narrowing(sizes: &[f64], y: usize) -> f64 {
    /// The least rows that a head has.
    const SMALLEST_HEAD: usize = 8;
    if y + SMALLEST_HEAD > sizes.len() {
        return 0.0;
    }
    let below = sizes[..y].iter().rev().take(SHOULDER_ROWS).copied().fold(0.0, f64::max);
    let above = sizes[y + 1..].iter().take(HEAD_ROWS).copied().fold(0.0, f64::max);
    let [step, pinch] =
        [below, above].map(|wider| if wider > sizes[y] { 1.0 - sizes[y] / wider } else { 0.0 });
    let score = step.min(FULL_NARROWING) + pinch.min(FULL_NARROWING) + NARROWEST_WEIGHT * step;
    score * (above / HEAD_HALF_WIDTH).min(1.0)
}
