//! What has been decided for one macroblock: all that the stream says of it.

use super::motion::Vector;

/// The raster position of each coefficient of a 4×4 block, in the order in which they are coded.
pub const ZIGZAG: [usize; 16] = [0, 1, 4, 8, 5, 2, 3, 6, 9, 12, 13, 10, 7, 11, 14, 15];

#[derive(Clone, Copy, Default)]
pub struct Macroblock {
    pub prediction: Prediction,
    /// Whether it takes the finer quantisers.
    pub is_fine: bool,
    pub luma: LumaLevels,
    pub chroma: ChromaLevels,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Prediction {
    /// Copied from where its neighbours' vectors say. The rest of the macroblock is then stale.
    #[default]
    Skipped,
    /// Holds the vector less the one that the neighbours predict.
    Inter(Vector),
    /// Intra 16×16.
    Intra { luma: Mode, chroma: Mode },
}

/// The intra predictions that leave each cell flat.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Vertical,
    Horizontal,
    Dc,
}

#[derive(Clone, Copy, Default)]
pub struct LumaLevels {
    /// An inter macroblock's cells row by row, or an intra one's Hadamard coefficients in coding order.
    pub levels: [i16; 16],
    /// A bit for each level that is not zero.
    pub present: u16,
}

/// The eight chroma blocks are numbered as `2 * quadrant + plane`, where Cb is plane 0.
#[derive(Clone, Copy, Default)]
pub struct ChromaLevels {
    /// 0 if all is zero, 1 if only DC levels are not, and otherwise 2.
    pub pattern: u8,
    /// For each plane.
    pub dc: [[i16; 4]; 2],
    /// For each block, a bit for each AC level that is not zero, in coding order.
    pub present: [u16; 8],
    /// As the transform's vectors have them. [`super::chroma::ac_level`] finds one.
    pub ac: [[i16; 32]; 4],
}
