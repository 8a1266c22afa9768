//! CABAC's adaptive binary arithmetic coder (H.264, sections 9.3.1 and 9.3.4).
//!
//! The standard puts out a bit at a time, and holds back those that a carry could change. This takes 32 bits at a time
//! from a wider `low`, and carries into the bytes that it has already written. Most of a frame's time goes here, in one
//! chain from each bin's range to the next's, so nothing in that chain branches or loads.

use std::hint::select_unpredictable;

use super::bits::append_escaped;
use super::quantiser::Quantiser;
use super::tables::{AFTER_UNLIKELY, InitialValues, UNLIKELY_RANGES};

/// A power of two, so that a remainder can stand in for a bounds check.
const CONTEXTS: usize = 512;
const RANGE_BITS: u32 = 9;
/// The range is kept in the top bits of a word, so that its leading zeros are the shift that renormalises it.
const RANGE_SHIFT: u32 = 64 - RANGE_BITS;
const WORD_BITS: u32 = 32;
/// The most bins that `low` has room for at once.
const MAX_BYPASS_BINS: u32 = 16;
const MOST_CERTAIN_STATE: usize = 62;

/// A context's odds. Its low byte is four times its state, plus twice its more probable bin. Its state's four
/// [`UNLIKELY_RANGES`] are above that, with the first where the range's low eight bits are.
type Model = u64;

const fn model(state: usize, likely_bin: usize) -> Model {
    (u32::from_be_bytes(UNLIKELY_RANGES[state]) as u64) << (RANGE_SHIFT - 24)
        | (4 * state + 2 * likely_bin) as u64
}

/// The model that follows each, by its low byte plus the bin that was coded.
const NEXT_MODELS: [Model; 256] = {
    let mut next = [0; 256];
    let mut index = 0;
    while index < next.len() {
        let (state, likely_bin, bin) = (index / 4, index / 2 % 2, index % 2);
        next[index] = if bin == likely_bin {
            model(if state < MOST_CERTAIN_STATE { state + 1 } else { state }, bin)
        } else {
            model(AFTER_UNLIKELY[state] as usize, if state == 0 { bin } else { likely_bin })
        };
        index += 1;
    }
    next
};

/// Side by side, so that one register reaches both.
struct Models {
    current: [Model; CONTEXTS],
    next: [Model; 256],
}

/// One slice's coder, between uses of a [`BinWriter`].
pub struct Cabac {
    models: Models,
    interval: Interval,
    bytes: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Interval {
    low: u64,
    range: u64,
    /// How many bits of `low` are above the range's, and not yet written. A carry may be above them.
    pending: u32,
    /// How many bins have narrowed it.
    bins: u64,
}

impl Cabac {
    /// `header` is the slice's, padded to whole bytes.
    pub fn start(header: Vec<u8>, contexts: &InitialValues, quantiser: Quantiser) -> Self {
        let mut models = Models { current: [0; _], next: NEXT_MODELS };
        for &(first, values) in contexts {
            for (slot, &(slope, offset)) in models.current[first..].iter_mut().zip(values) {
                let state =
                    (((i32::from(slope) * quantiser.0) >> 4) + i32::from(offset)).clamp(1, 126) as usize;
                *slot = if state < 64 { model(63 - state, 0) } else { model(state - 64, 1) };
            }
        }
        Self {
            models,
            interval: Interval { low: 0, range: 510 << RANGE_SHIFT, pending: 0, bins: 0 },
            bytes: header,
        }
    }

    /// The writer has its own copy of the interval, which the compiler can keep in registers.
    #[inline(always)]
    pub fn write(&mut self, bins: impl FnOnce(&mut BinWriter)) {
        let mut writer =
            BinWriter { models: &mut self.models, interval: self.interval, bytes: &mut self.bytes };
        bins(&mut writer);
        self.interval = writer.interval;
    }

    /// Writes `end_of_slice_flag` and the stop bit, and gives the whole slice.
    pub fn finish(mut self) -> Slice {
        let Interval { low, range, pending, bins } = self.interval;
        // The flag takes the last two values of the range. All of `low` is then written, ending in the stop bit.
        let low = (low + (range >> RANGE_SHIFT) - 2) | 1;
        let length = pending + RANGE_BITS;
        let byte_count = length.div_ceil(8);
        append(&mut self.bytes, low << (8 * byte_count - length), byte_count as usize);
        Slice { bytes: self.bytes, bins: bins + 1 }
    }
}

pub struct Slice {
    bytes: Vec<u8>,
    bins: u64,
}

impl Slice {
    /// Appends the NAL unit of a frame of this many macroblocks.
    ///
    /// A decoder is promised at most 32/3 bins for each byte, and 96 more for each macroblock, so a very busy frame is
    /// padded (section 9.3.4.6).
    pub fn append_to(&self, macroblocks: usize, bytes: &mut Vec<u8>) {
        const ESCAPED_ZERO_WORD: [u8; 3] = [0, 0, 3];
        let least_length = (3 * self.bins.saturating_sub(96 * macroblocks as u64)).div_ceil(32) as usize;
        let least_end = bytes.len() + least_length;
        append_escaped(&self.bytes, bytes);
        while bytes.len() < least_end {
            bytes.extend(ESCAPED_ZERO_WORD);
        }
    }
}

pub struct BinWriter<'a> {
    models: &'a mut Models,
    interval: Interval,
    bytes: &'a mut Vec<u8>,
}

impl BinWriter<'_> {
    #[inline(always)]
    pub fn put(&mut self, context: usize, bin: bool) {
        self.models.current[context % CONTEXTS] = self.code(self.models.current[context % CONTEXTS], bin);
    }

    /// As [`Self::put`], for a bin that the caller branches on. Each branch gets shorter code for its own value.
    #[inline(always)]
    pub fn put_condition(&mut self, context: usize, bin: bool) -> bool {
        if bin {
            self.put(context, true);
            true
        } else {
            self.put(context, false);
            false
        }
    }

    /// As [`Self::put`], but quicker for a context in which this encoder seldom or never puts the other bin.
    #[inline(always)]
    pub fn put_usual(&mut self, context: usize, bin: bool) {
        if self.models.current[context % CONTEXTS] as u8 == model(MOST_CERTAIN_STATE, bin.into()) as u8 {
            // That state's unlikely ranges are 6 to 9, for a range whose top three bits are 4 to 7.
            let range = self.interval.range;
            self.renormalise(range - (2 << RANGE_SHIFT) - (range >> 61 << RANGE_SHIFT));
        } else {
            self.put(context, bin);
        }
    }

    /// Puts `count` ones, and then a zero unless that is the `limit`.
    #[inline(always)]
    pub fn put_unary(&mut self, context: usize, count: u32, limit: u32) {
        let mut model = self.models.current[context % CONTEXTS];
        for _ in 0..count.min(limit) {
            model = self.code(model, true);
        }
        if count < limit {
            model = self.code(model, false);
        }
        self.models.current[context % CONTEXTS] = model;
    }

    /// Puts the low `length` bits of `bits`, with even odds.
    #[inline(always)]
    pub fn put_bypass(&mut self, bits: u32, length: u32) {
        debug_assert!(length <= MAX_BYPASS_BINS && bits >> length == 0);
        let Interval { low, range, pending, bins } = &mut self.interval;
        *low = (*low << length) + u64::from(bits) * (*range >> RANGE_SHIFT);
        *pending += length;
        *bins += u64::from(length);
        self.flush();
    }

    /// Puts a bypassed Exp-Golomb code of this order, and a sign after it.
    #[inline(always)]
    pub fn put_exp_golomb(&mut self, value: u32, order: u32, is_negative: bool) {
        let shifted = value + (1 << order);
        let length = shifted.ilog2();
        let ones = length - order;
        self.put_bypass((2 << ones) - 2, ones + 1);
        self.put_bypass((shifted ^ 1 << length) << 1 | u32::from(is_negative), length + 1);
    }

    /// Puts the zero that says that the slice goes on, or that a macroblock is not raw samples.
    #[inline(always)]
    pub fn put_not_terminated(&mut self) {
        self.renormalise(self.interval.range - (2 << RANGE_SHIFT));
    }

    #[inline(always)]
    fn code(&mut self, model: Model, bin: bool) -> Model {
        let range = self.interval.range;
        let eight_times_quarter = range >> (RANGE_SHIFT + 3) & 24;
        let unlikely = model << eight_times_quarter & 255 << RANGE_SHIFT;
        let likely = range - unlikely;
        let is_likely = (model >> 1 ^ u64::from(bin)) & 1 == 0;
        self.interval.low += select_unpredictable(is_likely, 0, likely >> RANGE_SHIFT);
        self.renormalise(select_unpredictable(is_likely, likely, unlikely));
        self.models.next[usize::from(model as u8 | u8::from(bin))]
    }

    #[inline(always)]
    fn renormalise(&mut self, range: u64) {
        let shift = range.leading_zeros();
        self.interval.range = range.wrapping_shl(shift);
        self.interval.low = self.interval.low.wrapping_shl(shift);
        self.interval.pending += shift;
        self.interval.bins += 1;

        self.flush();
    }

    #[inline(always)]
    fn flush(&mut self) {
        let Interval { low, pending, .. } = &mut self.interval;
        if *pending >= WORD_BITS {
            *pending -= WORD_BITS;
            let kept = *pending + RANGE_BITS;
            append(self.bytes, *low >> kept, WORD_BITS as usize / 8);
            *low &= (1 << kept) - 1;
        }
    }
}

/// Appends the low `count` bytes of `word`, and carries the bit above them into the bytes before.
#[cold]
#[inline(always)]
fn append(bytes: &mut Vec<u8>, word: u64, count: usize) {
    let mut carry = word >> (8 * count) != 0;
    for byte in bytes.iter_mut().rev() {
        (*byte, carry) = byte.overflowing_add(carry.into());
        if !carry {
            break;
        }
    }
    bytes.extend_from_slice(&word.to_be_bytes()[8 - count..]);
}
