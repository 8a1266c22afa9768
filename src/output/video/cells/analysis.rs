//! Chooses how to predict each macroblock of a band, quantises what is left, and reconstructs it as a decoder would.
//!
//! A choice is by an estimate of its bits, in which a sixteenth of a step of luma counts as 1.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::band::{Band, Cells, Chroma, SIDE, Samples, absolute_difference, load_cells};
use super::chroma::{self, ChromaCoder};
use super::intra;
use super::luma::{self, Lanes, LumaCoder};
use super::macroblock::{Macroblock, Mode, Prediction};
use super::motion::{Neighbours, Search, Vector, Window};
use super::quantiser::{Quantiser, Quantisers};

/// The cost of each part of a vector that differs from the predicted one.
const VECTOR_PART_COST: u32 = 48;
/// What an intra macroblock's longer header costs.
const INTRA_COST: u32 = 10;
/// Intra is not tried if motion leaves less than this.
const GOOD_MOTION_COST: u32 = 160;
/// A macroblock that has not changed for this many frames is likely to last, so it is coded once more, finely.
const SETTLED_AGE: u8 = 4;
/// A macroblock is smooth if its [`detail`] is under this many steps of luma. More would spend bits on faint textures.
const SMOOTH_STEPS: u32 = 7;

/// The tables for a film's quantisers.
pub struct Coders {
    usual: Coder,
    fine: Coder,
    /// The [`detail`] under which a macroblock is smooth.
    smooth_detail: u32,
}

struct Coder {
    luma: LumaCoder,
    chroma: ChromaCoder,
}

impl Coders {
    pub fn new(quantisers: Quantisers) -> Self {
        let coder = |luma: Quantiser| Coder {
            luma: LumaCoder::new(luma),
            chroma: ChromaCoder::new(quantisers.chroma(luma)),
        };
        Self {
            usual: coder(quantisers.luma),
            fine: coder(quantisers.fine_luma),
            smooth_detail: quantisers.luma.scale(0, 0) as u32 * SMOOTH_STEPS / 64,
        }
    }

    #[inline(always)]
    fn get(&self, is_fine: bool) -> &Coder {
        if is_fine { &self.fine } else { &self.usual }
    }
}

/// What one band is coded from.
pub struct Analysis<'a> {
    pub coders: &'a Coders,
    /// The band above, in the same frame.
    pub above: Option<&'a Band>,
    /// `None` in the stream's first frame. A key frame uses it only to find what has settled.
    pub previous: Option<&'a Window<'a>>,
    pub is_key: bool,
}

/// One macroblock, before it is coded.
struct Source<S: Simd> {
    column: usize,
    cells: Cells,
    luma: Lanes<S>,
    chroma: Chroma,
    predicted_vector: Vector,
    /// The vector that it would have if it were skipped.
    skip_vector: Vector,
    /// Whether it has so little detail that errors would show as blotches. It then takes the fine quantisers.
    is_smooth: bool,
}

/// A way to predict a macroblock.
struct Choice {
    prediction: Prediction,
    /// `None` if it is intra.
    vector: Option<Vector>,
    samples: Samples,
    cost: u32,
}

impl Choice {
    /// It is right only for a frame's first macroblock. Anywhere else, its cost makes it lose to [`Analysis::try_intra`].
    const GREY: Self = Self {
        prediction: Prediction::Intra { luma: Mode::Dc, chroma: Mode::Dc },
        vector: None,
        samples: intra::GREY,
        cost: u32::MAX,
    };
}

impl Analysis<'_> {
    /// Fills `macroblocks`, and all of `band` but its source. `vectors` are those of the band above, and become its own.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        band: &mut Band,
        vectors: &mut [Option<Vector>],
        macroblocks: &mut [Macroblock],
    ) {
        let mut choice = Choice::GREY;
        let mut above_left = None;
        for (column, macroblock) in macroblocks.iter_mut().enumerate() {
            let above_right = vectors.get(column + 1).copied().unwrap_or(above_left);
            let source =
                self.source(simd, band, column, Neighbours([choice.vector, vectors[column], above_right]));
            let left = choice.samples;
            let (age, by_motion) = self.try_motion(&source);
            choice = by_motion;
            if choice.prediction != Prediction::Skipped {
                if choice.cost > GOOD_MOTION_COST {
                    self.try_intra(&source, &left, &mut choice);
                }
                macroblock.is_fine = source.is_smooth || self.has_settled(age);
                self.quantise(&source, &mut choice, macroblock);
            }
            macroblock.prediction = choice.prediction;
            band.ages[column] = age;
            band.store(column * SIDE, &choice.samples);
            above_left = vectors[column];
            vectors[column] = choice.vector;
        }
    }

    #[inline(always)]
    fn source<S: Simd>(&self, simd: S, band: &Band, column: usize, neighbours: Neighbours) -> Source<S> {
        let cells = load_cells(&band.rows.each_ref(), column * SIDE);
        let predicted_vector = neighbours.predicted();
        let is_skip_still = (column == 0) | self.above.is_none() | neighbours.hold_skip_still();
        Source {
            column,
            cells,
            luma: luma::of_cells(simd, &cells),
            chroma: chroma::of_cells(simd, &cells),
            is_smooth: detail(simd, &cells) < self.coders.smooth_detail,
            predicted_vector,
            skip_vector: if is_skip_still { Vector::ZERO } else { predicted_vector },
        }
    }

    #[inline(always)]
    fn has_settled(&self, age: u8) -> bool {
        if self.is_key { age >= SETTLED_AGE } else { age == SETTLED_AGE }
    }

    /// Gives the macroblock's age, and its best prediction from the frame before.
    #[inline(always)]
    fn try_motion<S: Simd>(&self, source: &Source<S>) -> (u8, Choice) {
        let Source { column, predicted_vector: predicted, skip_vector, .. } = *source;
        let simd = source.luma.simd;
        let Some(window) = self.previous else { return (0, Choice::GREY) };
        let search = Search::new(simd, window, &source.cells, column * SIDE);
        let still = search.compare(Vector::ZERO);
        let age = if still.cost == 0 { window.ages[column].saturating_add(1) } else { 0 };
        if self.is_key {
            return (age, Choice::GREY);
        }
        let moved = if predicted == Vector::ZERO { still } else { search.compare(predicted) };
        let as_skipped = if skip_vector == Vector::ZERO { still } else { moved };
        if as_skipped.cost == 0 && as_skipped.vector == skip_vector && !self.has_settled(age) {
            let samples = search.prediction(skip_vector);
            return (
                age,
                Choice { prediction: Prediction::Skipped, vector: Some(skip_vector), samples, cost: 0 },
            );
        }
        let vector = search.best([still, moved], predicted);
        let samples = search.prediction(vector);
        let Coder { luma, chroma } = self.coders.get(source.is_smooth);
        let cost = luma.cells_cost(source.luma, &samples.luma)
            + chroma.cost(simd, &source.chroma, &samples.chroma)
            + VECTOR_PART_COST * vector.parts_unlike(predicted);
        let prediction = Prediction::Inter(Vector { x: vector.x - predicted.x, y: vector.y - predicted.y });
        (age, Choice { prediction, vector: Some(vector), samples, cost })
    }

    /// Replaces `choice` if an intra prediction is better. Luma and chroma each take the better of the two directions.
    #[inline(always)]
    fn try_intra<S: Simd>(&self, source: &Source<S>, left: &Samples, choice: &mut Choice) {
        let simd = source.luma.simd;
        let Coder { luma, chroma } = self.coders.get(source.is_smooth);
        let horizontal = intra::horizontal(simd, left);
        let (vertical, above_mode) = match self.above {
            Some(above) => (intra::vertical(above, source.column * SIDE), Mode::Vertical),
            None if source.column > 0 => (horizontal, Mode::Horizontal),
            None => return,
        };
        let luma_costs = [
            luma.transformed_cost(source.luma, &vertical.luma),
            luma.transformed_cost(source.luma, &horizontal.luma),
        ];
        let chroma_costs = [
            chroma.cost(simd, &source.chroma, &vertical.chroma),
            chroma.cost(simd, &source.chroma, &horizontal.chroma),
        ];
        // Indices in place of branches, which no predictor could guess.
        let better =
            |[from_above, from_left]: [u32; 2]| usize::from((source.column > 0) & (from_left <= from_above));
        let (for_luma, for_chroma) = (better(luma_costs), better(chroma_costs));
        let cost = luma_costs[for_luma] + chroma_costs[for_chroma] + INTRA_COST;
        if cost < choice.cost {
            let modes = [above_mode, Mode::Horizontal];
            let samples = [&vertical, &horizontal];
            *choice = Choice {
                prediction: Prediction::Intra { luma: modes[for_luma], chroma: modes[for_chroma] },
                vector: None,
                samples: Samples { luma: samples[for_luma].luma, chroma: samples[for_chroma].chroma },
                cost,
            };
        }
    }

    /// Fills the macroblock's levels, and turns the choice's samples into what a decoder gets.
    #[inline(always)]
    fn quantise<S: Simd>(&self, source: &Source<S>, choice: &mut Choice, macroblock: &mut Macroblock) {
        let Coder { luma, chroma } = self.coders.get(macroblock.is_fine);
        let samples = &mut choice.samples;
        chroma.code(source.luma.simd, &source.chroma, &mut samples.chroma, &mut macroblock.chroma);
        macroblock.luma = match choice.vector {
            Some(_) => luma.code_cells(source.luma, &mut samples.luma),
            None => luma.code_transformed(source.luma, &mut samples.luma),
        };
        if choice.vector == Some(source.skip_vector)
            && macroblock.luma.present == 0
            && macroblock.chroma.pattern == 0
        {
            choice.prediction = Prediction::Skipped;
        }
    }
}

/// The sum of the differences between each two cells that are side by side or one above the other.
#[inline(always)]
fn detail<S: Simd>(simd: S, cells: &Cells) -> u32 {
    let rows: [[u8; 16]; SIDE] = bytemuck::cast(*cells);
    let [_, b, c, d] = rows;
    let mut to_right = rows;
    for row in &mut to_right {
        let next_cells = [4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 12, 13, 14, 15];
        *row = u8x16::load_array(simd, *row).swizzle_dyn_within_blocks(next_cells).to_array();
    }
    absolute_difference(simd, &rows, &to_right) + absolute_difference(simd, &rows, &[b, c, d, d])
}
