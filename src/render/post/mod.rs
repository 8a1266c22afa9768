//! Applies the post effects to a drawn picture: outlines, transparency, a dissolve, the grade, the fade, fewer colours, the
//! letterbox, and captions, in that order.

mod captions;
mod grade;

use std::array;
use std::hint::black_box;

use glam::Vec2;

use crate::base::picture::Picture;
use crate::draw::{ColourLimit, PostEffects};

/// What to add to each pixel of a square of four by four, row by row, before its colours are reduced.
type Dither = [[i32; 4]; 4];

/// What the first PlayStation adds to 8-bit values before it keeps five bits.
const DITHER: Dither = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];
/// A palette's colours are further apart than 5-bit ones, and need this many times the dither.
const PALETTE_DITHER_SCALE: i32 = 4;

/// `old_shot` is the drawn picture of the effects' dissolve, if they have one.
pub fn apply(effects: &PostEffects, picture: &mut Picture, old_shot: &mut Picture) {
    let size = picture.size();
    let width = size.width as usize;
    let pixels = picture.reset(size);
    resolve_alpha(effects, pixels, width);
    if let Some(dissolve) = &effects.dissolve {
        let old_pixels = old_shot.reset(size);
        resolve_alpha(effects, old_pixels, width);
        grade::dissolve(pixels, old_pixels, dissolve.share);
    }
    if let Some(grade) = effects.grade {
        grade::apply(grade, pixels, width);
    }
    if effects.fade > 0.0 {
        grade::fade(pixels, effects.fade, effects.fade_colour);
    }
    let dither = if effects.dither { DITHER } else { Dither::default() };
    match &effects.colour_limit {
        None => {}
        Some(ColourLimit::Bits(bits)) => reduce_to_bits(pixels, width, *bits, dither),
        Some(ColourLimit::Palette(palette)) => reduce_to_palette(pixels, width, palette, dither),
    }
    if effects.bars != Vec2::ZERO {
        draw_bars(pixels, width, effects.bars);
    }
    captions::draw(&effects.captions, pixels, width);
}

/// Uses the codes that were drawn as alpha, and leaves straight alpha.
fn resolve_alpha(effects: &PostEffects, pixels: &mut [[u8; 4]], width: usize) {
    if let Some(colour) = effects.outline {
        draw_outlines(pixels, width, colour);
    }
    if effects.reads_alpha() {
        for pixel in pixels {
            decode_alpha(pixel, effects.is_transparent);
        }
    }
}

fn draw_bars(pixels: &mut [[u8; 4]], width: usize, shares: Vec2) {
    const BLACK: [u8; 4] = [0, 0, 0, 255];
    let height = pixels.len() / width;
    let columns = ((shares.x * width as f32).round() as usize).min(width);
    let rows = (shares.y * height as f32).round() as usize;
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        let bar = if y < rows || y + rows >= height { width } else { columns };
        row[..bar].fill(BLACK);
        row[width - bar..].fill(BLACK);
    }
}

/// Colours each pixel that has a neighbour of higher rank, so the line lies just outside that neighbour's object.
fn draw_outlines(pixels: &mut [[u8; 4]], width: usize, [r, g, b]: [u8; 3]) {
    // The background and all blended pixels share the lowest rank.
    let ranks: Vec<_> = pixels.iter().map(|pixel| pixel[3].max(PostEffects::MIN_SOLID_ALPHA - 1)).collect();
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let sideways =
            [(index % width > 0).then(|| index - 1), (index % width + 1 < width).then_some(index + 1)];
        let mut neighbours =
            sideways.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten();
        if neighbours.any(|neighbour| ranks.get(neighbour) > Some(&ranks[index])) {
            *pixel = [r, g, b, 255];
        }
    }
}

/// Replaces the code that [`PostEffects::reads_alpha`] describes with straight alpha. A transparent background is
/// black, so what was blended over it is divided by its coverage.
fn decode_alpha(pixel: &mut [u8; 4], is_transparent: bool) {
    let alpha =
        if is_transparent && pixel[3] < PostEffects::MIN_SOLID_ALPHA { 2 * u32::from(pixel[3]) } else { 255 };
    if alpha < 255 {
        for channel in &mut pixel[..3] {
            *channel = (u32::from(*channel) * 255).checked_div(alpha).unwrap_or(0).min(255) as u8;
        }
    }
    pixel[3] = alpha as u8;
}

fn reduce_to_bits(pixels: &mut [[u8; 4]], width: usize, bits: [u32; 3], dither: Dither) {
    let reducers = dither.map(|offsets| BitReducer::new(bits, offsets));
    for (row, reducer) in pixels.chunks_mut(width).zip(reducers.iter().cycle()) {
        reducer.reduce(row);
    }
}

/// Keeps the top bits of a row's channels, and repeats them below, so that white stays white.
///
/// Each byte of four pixels has a lane. The shifts differ between lanes, so they are written as multiplications,
/// which the compiler can turn into SIMD on any processor.
struct BitReducer {
    /// The dither, scaled to the size of one step of the lane's channel.
    offsets: [i16; 16],
    /// Times this and over 256, a byte keeps only its top bits.
    to_top_bits: [i16; 16],
    /// Times this and over 256, those bits repeat to fill a byte.
    to_byte: [i16; 16],
}

impl BitReducer {
    /// `dither` is one row of a [`Dither`].
    fn new([red, green, blue]: [u32; 3], dither: [i32; 4]) -> Self {
        let bits = |lane: usize| [red, green, blue, 8][lane % 4];
        let offset = |lane: usize| if lane % 4 < 3 { dither[lane / 4] } else { 0 };
        let repeater = |bits: u32| -> i32 {
            (0..16_u32.div_ceil(bits)).fold(0, |factor, copy| factor | (1 << 16) >> (bits * copy) >> bits)
        };
        Self {
            offsets: array::from_fn(|lane| ((offset(lane) << (8 - bits(lane))) / 8) as i16),
            to_top_bits: array::from_fn(|lane| 1 << bits(lane)),
            to_byte: array::from_fn(|lane| repeater(bits(lane)) as i16),
        }
    }

    #[inline(never)]
    fn reduce(&self, row: &mut [[u8; 4]]) {
        let reduced = |byte: u8, lane: usize| {
            let top_bits = ((i16::from(byte) + self.offsets[lane]).clamp(0, 255) as u16)
                .wrapping_mul(self.to_top_bits[lane] as u16)
                >> 8;
            (top_bits.wrapping_mul(self.to_byte[lane] as u16) >> 8) as u8
        };
        let (chunks, rest) = row.as_flattened_mut().as_chunks_mut::<16>();
        for bytes in chunks {
            // Without this, the compiler vectorises across chunks, and has to gather each lane.
            let bytes = black_box(bytes);
            *bytes = array::from_fn(|lane| reduced(bytes[lane], lane));
        }
        for (byte, lane) in rest.iter_mut().zip(0..) {
            *byte = reduced(*byte, lane);
        }
    }
}

fn reduce_to_palette(pixels: &mut [[u8; 4]], width: usize, palette: &[[u8; 3]], dither: Dither) {
    let mut matcher = PaletteMatcher::new(palette);
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        for (pixel, offset) in row.iter_mut().zip(dither[y % 4].into_iter().cycle()) {
            matcher.replace(pixel, PALETTE_DITHER_SCALE * offset);
        }
    }
}

/// Finds the nearest colour of a palette. The search is linear, so recent answers are cached.
struct PaletteMatcher<'a> {
    palette: &'a [[u8; 3]],
    /// A packed colour and its nearest entry, indexed by the colour's hash.
    cache: Vec<(u32, usize)>,
}

impl<'a> PaletteMatcher<'a> {
    const HASH_BITS: u32 = 12;

    fn new(palette: &'a [[u8; 3]]) -> Self {
        Self { palette, cache: vec![(u32::MAX, 0); 1 << Self::HASH_BITS] }
    }

    /// Adds `offset` to each channel of the pixel, and replaces its colour with the nearest in the palette.
    fn replace(&mut self, pixel: &mut [u8; 4], offset: i32) {
        let [r, g, b, _] = pixel.map(|channel| (i32::from(channel) + offset).clamp(0, 255));
        let key = (r | g << 8 | b << 16) as u32;
        let cached = &mut self.cache[(key.wrapping_mul(0x9e37_79b1) >> (32 - Self::HASH_BITS)) as usize];
        if cached.0 != key {
            let squared_distance = |entry: &usize| {
                self.palette[*entry]
                    .iter()
                    .zip([r, g, b])
                    .map(|(&a, b)| (i32::from(a) - b).pow(2))
                    .sum::<i32>()
            };
            *cached = (key, (0..self.palette.len()).min_by_key(squared_distance).unwrap_or(0));
        }
        pixel[..3].copy_from_slice(&self.palette[cached.1]);
    }
}
