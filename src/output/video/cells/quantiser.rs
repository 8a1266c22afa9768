//! What a crf means to this encoder, and H.264's scales for a quantiser.

use std::ops::RangeInclusive;

/// A cell's step is a quarter of a pixel's, so this much can be added to the crf at the quality that x264 gives.
const LUMA_ABOVE_CRF: i32 = 8;
/// A chroma sample colours four pixels, so it is worth a finer step.
const CHROMA_BELOW_LUMA: i32 = 5;
const FINE_BELOW_USUAL: i32 = 11;
/// At the lower end, a cell's step is 1.
const LUMA_RANGE: RangeInclusive<i32> = 16..=51;
/// At the lower end, a chroma coefficient's step is 1.
const CHROMA_RANGE: RangeInclusive<i32> = 4..=51;
/// The chroma quantisers that are used in place of those from 30 on (table 8-15).
const HIGH_CHROMA: [u8; 22] =
    [29, 30, 31, 32, 32, 33, 34, 34, 35, 35, 36, 36, 37, 37, 37, 38, 38, 38, 39, 39, 39, 39];

/// What a level is multiplied by, for each quantiser modulo 6: where a coefficient's row and column are both even,
/// where one is odd, and where both are (section 8.5.9).
const SCALES: [[i32; 3]; 6] =
    [[10, 13, 16], [11, 14, 18], [13, 16, 20], [14, 18, 23], [16, 20, 25], [18, 23, 29]];

/// The quantisers of a whole film.
#[derive(Clone, Copy)]
pub struct Quantisers {
    pub luma: Quantiser,
    /// For a macroblock whose errors would be easy to see, because it is smooth or has stopped changing.
    pub fine_luma: Quantiser,
    /// `chroma_qp_index_offset`.
    pub chroma_offset: i32,
}

impl Quantisers {
    pub fn for_crf(crf: u8) -> Self {
        let within = |range: RangeInclusive<i32>, value: i32| value.clamp(*range.start(), *range.end());
        let wanted = i32::from(crf) + LUMA_ABOVE_CRF;
        let luma = within(LUMA_RANGE, wanted);
        Self {
            luma: Quantiser(luma),
            fine_luma: Quantiser(within(LUMA_RANGE, wanted - FINE_BELOW_USUAL)),
            chroma_offset: within(CHROMA_RANGE, wanted - CHROMA_BELOW_LUMA) - luma,
        }
    }

    /// The chroma quantiser that goes with either of the luma ones.
    pub fn chroma(self, luma: Quantiser) -> Quantiser {
        let index = luma.0 + self.chroma_offset;
        Quantiser(if index < 30 { index } else { HIGH_CHROMA[index as usize - 30].into() })
    }
}

/// From 0 to 51. The step doubles with each 6.
#[derive(Clone, Copy)]
pub struct Quantiser(pub i32);

impl Quantiser {
    /// What a decoder multiplies the level at this place of a 4×4 block by.
    pub fn scale(self, row: usize, column: usize) -> i32 {
        SCALES[self.0 as usize % 6][row % 2 + column % 2] << (self.0 / 6)
    }
}
