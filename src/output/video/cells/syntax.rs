//! Turns macroblocks into bins, and chooses each bin's context (H.264, sections 7.3.5, 9.3.2 and 9.3.3).

use super::cabac::BinWriter;
use super::chroma::ac_level;
use super::macroblock::{ChromaLevels, LumaLevels, Macroblock, Mode, Prediction};
use super::motion::Vector;
use super::quantiser::Quantisers;

// The first context of each syntax element (table 9-34).
const KEY_TYPE: usize = 3;
const SKIP: usize = 11;
const INTER_TYPE: usize = 14;
const INTRA_TYPE: usize = 17;
const VECTOR: [usize; 2] = [40, 47];
const QUANTISER_CHANGE: usize = 60;
const CHROMA_MODE: usize = 64;
const LUMA_PATTERN: usize = 73;
const CHROMA_PATTERN: usize = 77;

/// The cells of each 8×8 quadrant, in coding order.
const QUADRANTS: [[usize; 4]; 4] = [[0, 1, 4, 5], [2, 3, 6, 7], [8, 9, 12, 13], [10, 11, 14, 15]];
/// H.264 measures vectors in quarters of a pixel.
const QUARTERS_PER_CELL: u32 = 16;
/// A part of a vector is in unary up to this size, and a level up to the next.
const UNARY_VECTOR: u32 = 9;
const UNARY_LEVEL: u32 = 15;

/// The first contexts for one kind of block.
#[derive(Clone, Copy)]
struct Category {
    is_coded: usize,
    is_present: usize,
    is_last: usize,
    level: usize,
    coefficients: usize,
}

impl Category {
    const LUMA_DC: Self = Self { is_coded: 85, is_present: 105, is_last: 166, level: 227, coefficients: 16 };
    const LUMA: Self = Self { is_coded: 93, is_present: 134, is_last: 195, level: 247, coefficients: 16 };
    const CHROMA_DC: Self = Self { is_coded: 97, is_present: 149, is_last: 210, level: 257, coefficients: 4 };
    const CHROMA_AC: Self =
        Self { is_coded: 101, is_present: 152, is_last: 213, level: 266, coefficients: 15 };
}

/// What the contexts of later macroblocks depend on.
#[derive(Clone, Copy, Default)]
struct Summary {
    is_outside: bool,
    is_unskipped: bool,
    has_chroma_mode: bool,
    /// The size of each part of the vector's difference, in cells.
    vector: [u8; 2],
    /// A bit for each quadrant whose luma is coded.
    luma_pattern: u8,
    chroma_pattern: u8,
    coded: CodedBlocks,
}

/// A bit for each block that has a level.
#[derive(Clone, Copy, Default)]
struct CodedBlocks {
    luma_dc: bool,
    luma: u16,
    chroma_dc: u8,
    chroma_ac: u8,
}

impl Summary {
    /// Stands for what is beyond the edge of the frame.
    fn outside() -> Self {
        Self { is_outside: true, luma_pattern: 15, ..Self::default() }
    }

    #[inline(always)]
    fn coded_for_intra(self) -> CodedBlocks {
        if self.is_outside {
            return CodedBlocks { luma_dc: true, luma: u16::MAX, chroma_dc: u8::MAX, chroma_ac: u8::MAX };
        }
        self.coded
    }
}

/// What one slice's syntax carries from each macroblock to the next.
pub struct Syntax {
    is_key: bool,
    /// For each column, the latest macroblock in it.
    summaries: Vec<Summary>,
    quantiser: RunningQuantiser,
}

#[derive(Clone, Copy)]
struct RunningQuantiser {
    /// How far the fine quantiser is below the usual one.
    gap: u32,
    is_fine: bool,
    /// Whether the macroblock before changed it.
    has_just_changed: bool,
}

impl Syntax {
    pub fn new(columns: usize, is_key: bool, quantisers: Quantisers) -> Self {
        let gap = quantisers.luma.0.abs_diff(quantisers.fine_luma.0);
        let quantiser = RunningQuantiser { gap, is_fine: false, has_just_changed: false };
        Self { is_key, summaries: vec![Summary::outside(); columns], quantiser }
    }

    #[inline(always)]
    pub fn write_row(&mut self, writer: &mut BinWriter, row: &[Macroblock]) {
        let mut left = Summary::outside();
        for (column, macroblock) in row.iter().enumerate() {
            let above = self.summaries[column];
            let neighbours = [&left, &above];
            if !(left.is_outside && above.is_outside) {
                writer.put_not_terminated();
            }
            let unskipped = usize::from(left.is_unskipped) + usize::from(above.is_unskipped);
            if !self.is_key {
                writer.put(SKIP + unskipped, matches!(macroblock.prediction, Prediction::Skipped));
            }
            let mut own = Summary {
                is_unskipped: true,
                chroma_pattern: macroblock.chroma.pattern,
                ..Summary::default()
            };
            let coded = match macroblock.prediction {
                Prediction::Skipped => {
                    self.quantiser.has_just_changed = false;
                    left = Summary::default();
                    self.summaries[column] = left;
                    continue;
                }
                Prediction::Inter(difference) => {
                    own.vector = write_inter_header(writer, difference, neighbours);
                    self.write_inter_luma(writer, macroblock, &mut own, neighbours)
                }
                Prediction::Intra { luma, chroma } => {
                    self.write_intra_type(writer, luma, own.chroma_pattern, unskipped);
                    write_chroma_mode(writer, chroma, neighbours);
                    own.has_chroma_mode = chroma != Mode::Dc;
                    self.write_intra_luma(writer, macroblock, &mut own, neighbours)
                }
            };
            write_chroma(writer, &macroblock.chroma, coded, &mut own.coded);
            left = own;
            self.summaries[column] = left;
        }
    }

    /// `unskipped` counts the neighbours, all of which are Intra 16×16 in a key frame.
    #[inline(always)]
    fn write_intra_type(&self, writer: &mut BinWriter, mode: Mode, chroma_pattern: u8, unskipped: usize) {
        let [is_16x16, has_luma_ac, has_chroma, has_chroma_ac, mode_high, mode_low] = if self.is_key {
            [unskipped, 3, 4, 5, 6, 7].map(|offset| KEY_TYPE + offset)
        } else {
            writer.put(INTER_TYPE, true);
            [0, 1, 2, 2, 3, 3].map(|offset| INTRA_TYPE + offset)
        };
        writer.put_usual(is_16x16, true);
        writer.put_not_terminated();
        writer.put_usual(has_luma_ac, false);
        writer.put(has_chroma, chroma_pattern > 0);
        if chroma_pattern > 0 {
            writer.put(has_chroma_ac, chroma_pattern > 1);
        }
        writer.put_usual(mode_high, mode == Mode::Dc);
        writer.put(mode_low, mode == Mode::Horizontal);
    }

    /// Gives the neighbours' coded blocks, as this macroblock sees them.
    #[inline(always)]
    fn write_intra_luma(
        &mut self,
        writer: &mut BinWriter,
        macroblock: &Macroblock,
        own: &mut Summary,
        [left, above]: [&Summary; 2],
    ) -> [CodedBlocks; 2] {
        let coded = [left.coded_for_intra(), above.coded_for_intra()];
        let LumaLevels { levels, present } = &macroblock.luma;
        own.coded.luma_dc = *present != 0;
        self.quantiser.write(writer, macroblock.is_fine);
        write_block(writer, Category::LUMA_DC, [coded[0].luma_dc, coded[1].luma_dc], *present, |at| {
            levels[at % 16]
        });
        coded
    }

    /// Gives the neighbours' coded blocks.
    #[inline(always)]
    fn write_inter_luma(
        &mut self,
        writer: &mut BinWriter,
        macroblock: &Macroblock,
        own: &mut Summary,
        [left, above]: [&Summary; 2],
    ) -> [CodedBlocks; 2] {
        let coded = [left.coded, above.coded];
        own.luma_pattern = luma_pattern(macroblock.luma.present);
        own.coded.luma = macroblock.luma.present;
        write_pattern(writer, *own, [left, above]);
        if own.luma_pattern | own.chroma_pattern == 0 {
            self.quantiser.has_just_changed = false;
        } else {
            self.quantiser.write(writer, macroblock.is_fine);
        }
        write_cells(writer, &macroblock.luma, own.luma_pattern, coded);
        coded
    }
}

impl RunningQuantiser {
    /// `mb_qp_delta`.
    #[inline(always)]
    fn write(&mut self, writer: &mut BinWriter, is_fine: bool) {
        let changes = is_fine != self.is_fine && self.gap > 0;
        writer.put(QUANTISER_CHANGE + usize::from(self.has_just_changed), changes);
        if changes {
            let ones = 2 * self.gap - u32::from(!is_fine);
            writer.put(QUANTISER_CHANGE + 2, ones > 1);
            if ones > 1 {
                writer.put_unary(QUANTISER_CHANGE + 3, ones - 2, u32::MAX);
            }
        }
        self.is_fine = is_fine;
        self.has_just_changed = changes;
    }
}

#[inline(always)]
fn write_chroma_mode(writer: &mut BinWriter, mode: Mode, [left, above]: [&Summary; 2]) {
    let context = CHROMA_MODE + usize::from(left.has_chroma_mode) + usize::from(above.has_chroma_mode);
    writer.put_usual(context, mode != Mode::Dc);
    if mode != Mode::Dc {
        writer.put_unary(CHROMA_MODE + 3, u32::from(mode == Mode::Vertical), 2);
    }
}

/// Gives the size of each part of `difference`.
#[inline(always)]
fn write_inter_header(writer: &mut BinWriter, difference: Vector, [left, above]: [&Summary; 2]) -> [u8; 2] {
    // P_L0_16x16.
    writer.put(INTER_TYPE, false);
    for bin in 1..3 {
        writer.put_usual(INTER_TYPE + bin, false);
    }
    let mut sizes = [0; 2];
    for (axis, cells) in [difference.x, difference.y].into_iter().enumerate() {
        sizes[axis] = cells.unsigned_abs() as u8;
        let nearby = (u32::from(left.vector[axis]) + u32::from(above.vector[axis])) * QUARTERS_PER_CELL;
        writer.put(VECTOR[axis] + usize::from(nearby > 2) + usize::from(nearby > 32), cells != 0);
        if cells != 0 {
            // Even one cell is past the unary part.
            for index in 1..UNARY_VECTOR as usize {
                writer.put_usual(VECTOR[axis] + 2 + index.min(4), true);
            }
            writer.put_exp_golomb(u32::from(sizes[axis]) * QUARTERS_PER_CELL - UNARY_VECTOR, 3, cells < 0);
        }
    }
    sizes
}

#[inline(always)]
fn luma_pattern(present: u16) -> u8 {
    let mut pattern = 0;
    for (quadrant, [first, ..]) in QUADRANTS.into_iter().enumerate() {
        pattern |= u8::from(present >> first & 0b11_0011 != 0) << quadrant;
    }
    pattern
}

/// `coded_block_pattern`.
#[inline(always)]
fn write_pattern(writer: &mut BinWriter, own: Summary, [left, above]: [&Summary; 2]) {
    let pattern = own.luma_pattern;
    let to_left = pattern << 1 & 0b1010 | left.luma_pattern >> 1 & 0b0101;
    let over = pattern << 2 | above.luma_pattern >> 2;
    for quadrant in 0..4 {
        writer.put(
            LUMA_PATTERN + offset([!bit(to_left, quadrant), !bit(over, quadrant)]),
            bit(pattern, quadrant),
        );
    }
    writer.put(
        CHROMA_PATTERN + offset([left.chroma_pattern > 0, above.chroma_pattern > 0]),
        own.chroma_pattern > 0,
    );
    if own.chroma_pattern > 0 {
        let context = CHROMA_PATTERN + 4 + offset([left.chroma_pattern > 1, above.chroma_pattern > 1]);
        writer.put(context, own.chroma_pattern > 1);
    }
}

/// Each cell of the coded quadrants is a block with only a DC level.
#[inline(always)]
fn write_cells(writer: &mut BinWriter, luma: &LumaLevels, mut pattern: u8, [left, above]: [CodedBlocks; 2]) {
    let to_left = luma.present << 1 & 0xeeee | left.luma >> 3 & 0x1111;
    let over = luma.present << 4 | above.luma >> 12;
    while pattern != 0 {
        for &cell in &QUADRANTS[pattern.trailing_zeros() as usize % 4] {
            let level = luma.levels[cell % 16];
            let context = Category::LUMA.is_coded + offset([bit(to_left, cell), bit(over, cell)]);
            if writer.put_condition(context, level != 0) {
                writer.put_usual(Category::LUMA.is_present, true);
                writer.put_usual(Category::LUMA.is_last, true);
                write_level(writer, [Category::LUMA.level + 1, Category::LUMA.level + 5], level);
            }
        }
        pattern &= pattern - 1;
    }
}

#[inline(always)]
fn write_chroma(
    writer: &mut BinWriter,
    chroma: &ChromaLevels,
    [left, above]: [CodedBlocks; 2],
    own: &mut CodedBlocks,
) {
    if chroma.pattern == 0 {
        return;
    }
    for (plane, levels) in chroma.dc.iter().enumerate() {
        let mut present = 0;
        for (index, &level) in levels.iter().enumerate() {
            present |= u16::from(level != 0) << index;
        }
        own.chroma_dc |= u8::from(present != 0) << plane;
        let nearby = [bit(left.chroma_dc, plane), bit(above.chroma_dc, plane)];
        write_block(writer, Category::CHROMA_DC, nearby, present, |at| levels[at % 4]);
    }
    if chroma.pattern == 1 {
        return;
    }
    for (block, &present) in chroma.present.iter().enumerate() {
        own.chroma_ac |= u8::from(present != 0) << block;
    }
    let to_left = own.chroma_ac << 2 & 0b1100_1100 | left.chroma_ac >> 2 & 0b0011_0011;
    let over = own.chroma_ac << 4 | above.chroma_ac >> 4;
    for index in 0..8 {
        let block = index % 4 * 2 + index / 4;
        let nearby = [bit(to_left, block), bit(over, block)];
        write_block(writer, Category::CHROMA_AC, nearby, chroma.present[block], |at| {
            ac_level(chroma, block, at)
        });
    }
}

/// `present` has a bit for each level that is not zero, and `nearby` says whether the blocks beside and above have any.
#[inline(always)]
fn write_block(
    writer: &mut BinWriter,
    category: Category,
    nearby: [bool; 2],
    present: u16,
    level_at: impl Fn(usize) -> i16,
) {
    writer.put(category.is_coded + offset(nearby), present != 0);
    let Some(last) = present.checked_ilog2() else { return };
    // The block's final coefficient has no flags, since the decoder gets there only if it is present.
    for position in 0..(last as usize + 1).min(category.coefficients - 1) {
        if writer.put_condition(category.is_present + position, bit(present, position)) {
            writer.put(category.is_last + position, position == last as usize);
        }
    }
    let mut remaining = present;
    let mut ones = 0;
    let mut larger = 0;
    while let Some(position) = remaining.checked_ilog2() {
        remaining ^= 1 << position;
        let level = level_at(position as usize);
        let first = if larger > 0 { 0 } else { 1 + ones.min(3) };
        write_level(writer, [category.level + first, category.level + 5 + larger.min(4)], level);
        ones += 1;
        larger += usize::from(level.unsigned_abs() > 1);
    }
}

/// The contexts are for the first bin, and for the others.
#[inline(always)]
fn write_level(writer: &mut BinWriter, [first, others]: [usize; 2], level: i16) {
    let size = u32::from(level.unsigned_abs());
    if writer.put_condition(first, size > 1) {
        writer.put_unary(others, size - 2, UNARY_LEVEL - 2);
    }
    if size < UNARY_LEVEL {
        writer.put_bypass(u32::from(level < 0), 1);
    } else {
        writer.put_exp_golomb(size - UNARY_LEVEL, 0, level < 0);
    }
}

/// The usual way in which the neighbours to the left and above choose among four contexts.
#[inline(always)]
fn offset([left, above]: [bool; 2]) -> usize {
    usize::from(left) + 2 * usize::from(above)
}

#[inline(always)]
fn bit(bits: impl Into<u32>, index: usize) -> bool {
    bits.into() >> index & 1 == 1
}
