//! Finishes a drawn picture: outlines, transparency, the fade, fewer colours, and subtitles, in that order.

use crate::base::picture::Picture;
use crate::draw::{Caption, Colours, PostEffects, Row};

/// What the first PlayStation adds to 8-bit values before it keeps five bits.
const DITHER: [[i32; 4]; 4] = [[-4, 0, -3, 1], [2, -2, 3, -1], [-3, 1, -4, 0], [3, -1, 2, -2]];
/// A palette's colours are further apart than those, and need this many times the dither.
const PALETTE_DITHER: i32 = 4;

pub fn apply(grade: &PostEffects, picture: &mut Picture) {
    let (size, width) = (picture.size(), picture.width() as usize);
    let pixels = picture.reset(size);
    grade.outline.inspect(|&colour| outline(pixels, width, colour));
    if grade.reads_alpha() {
        pixels.iter_mut().for_each(|pixel| settle_alpha(pixel, grade.is_transparent));
    }
    if grade.fade > 0.0 {
        let kept = ((1.0 - grade.fade) * 256.0).round() as u32;
        pixels
            .iter_mut()
            .flat_map(|pixel| &mut pixel[..3])
            .for_each(|channel| *channel = ((u32::from(*channel) * kept + 128) >> 8) as u8);
    }
    let offsets = |y: usize| if grade.dither { DITHER[y % 4] } else { [0; 4] };
    match &grade.colours {
        None => {}
        Some(Colours::Bits(bits)) => {
            let reducers = [0, 1, 2, 3].map(|y| Reducer::new(*bits, offsets(y)));
            pixels
                .chunks_mut(width)
                .zip(reducers.iter().cycle())
                .for_each(|(row, reducer)| reducer.reduce(row));
        }
        Some(Colours::Palette(palette)) => {
            let mut nearest = Nearest { palette, known: vec![(u32::MAX, 0); 1 << 12] };
            for (y, row) in pixels.chunks_mut(width).enumerate() {
                row.iter_mut()
                    .zip(offsets(y).into_iter().cycle())
                    .for_each(|(pixel, offset)| nearest.replace(pixel, PALETTE_DITHER * offset));
            }
        }
    }
    [Row::Top, Row::Middle, Row::Bottom].into_iter().for_each(|row| {
        stack(pixels, width, grade.captions.iter().map(|own| &**own).filter(|own| own.row == row), row)
    });
}

/// Just outside each object, where it meets one of lower rank.
fn outline(pixels: &mut [[u8; 4]], width: usize, [r, g, b]: [u8; 3]) {
    let ranks: Vec<_> = pixels.iter().map(|pixel| pixel[3].max(PostEffects::SOLID - 1)).collect();
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let sideways =
            [(index % width > 0).then(|| index - 1), (index % width + 1 < width).then_some(index + 1)];
        let mut neighbours =
            sideways.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten();
        if neighbours.any(|other| ranks.get(other) > Some(&ranks[index])) {
            *pixel = [r, g, b, 255];
        }
    }
}

/// A transparent background is black, so what was blended over it is divided by its coverage.
fn settle_alpha(pixel: &mut [u8; 4], is_transparent: bool) {
    let alpha = if is_transparent && pixel[3] < PostEffects::SOLID { 2 * u32::from(pixel[3]) } else { 255 };
    if alpha < 255 {
        pixel[..3].iter_mut().for_each(|channel| {
            *channel = (u32::from(*channel) * 255).checked_div(alpha).unwrap_or(0).min(255) as u8
        });
    }
    pixel[3] = alpha as u8;
}

/// Keeps the top bits of a row's channels, and repeats them below, so that white stays white. Each byte of four
/// pixels has a lane, in a form that the compiler turns into SIMD.
struct Reducer {
    nudges: [i16; 16],
    shrinks: [i16; 16],
    repeaters: [i16; 16],
}

impl Reducer {
    fn new([red, green, blue]: [u32; 3], offsets: [i32; 4]) -> Self {
        let lanes = |value: &dyn Fn(u32, i32) -> i32| {
            std::array::from_fn(|lane| {
                value([red, green, blue, 8][lane % 4], if lane % 4 < 3 { offsets[lane / 4] } else { 0 })
                    as i16
            })
        };
        Self {
            nudges: lanes(&|bits, offset| (offset << (8 - bits)) / 8),
            shrinks: lanes(&|bits, _| 1 << bits),
            repeaters: lanes(&|bits, _| {
                (0..16_u32.div_ceil(bits)).fold(0, |all, copy| all | (1 << 16) >> (bits * copy) >> bits)
            }),
        }
    }

    #[inline(never)]
    fn reduce(&self, row: &mut [[u8; 4]]) {
        let reduced = |byte: u8, lane: usize| {
            let kept = ((i16::from(byte) + self.nudges[lane]).clamp(0, 255) as u16)
                .wrapping_mul(self.shrinks[lane] as u16)
                >> 8;
            (kept.wrapping_mul(self.repeaters[lane] as u16) >> 8) as u8
        };
        let (wholes, rest) = row.as_flattened_mut().as_chunks_mut::<16>();
        for bytes in wholes {
            // Or the compiler would gather each lane from many chunks.
            let bytes = std::hint::black_box(bytes);
            *bytes = std::array::from_fn(|lane| reduced(bytes[lane], lane));
        }
        rest.iter_mut().zip(0..).for_each(|(byte, lane)| *byte = reduced(*byte, lane));
    }
}

struct Nearest<'a> {
    palette: &'a [[u8; 3]],
    /// Recent colours and their entries, by hash.
    known: Vec<(u32, usize)>,
}

impl Nearest<'_> {
    fn replace(&mut self, pixel: &mut [u8; 4], offset: i32) {
        let [r, g, b, _] = pixel.map(|channel| (i32::from(channel) + offset).clamp(0, 255));
        let key = (r | g << 8 | b << 16) as u32;
        let slot = &mut self.known[(key.wrapping_mul(0x9e37_79b1) >> 20) as usize];
        if slot.0 != key {
            let distance = |entry: &usize| {
                self.palette[*entry]
                    .iter()
                    .zip([r, g, b])
                    .map(|(&a, b)| (i32::from(a) - b).pow(2))
                    .sum::<i32>()
            };
            *slot = (key, (0..self.palette.len()).min_by_key(distance).unwrap_or(0));
        }
        pixel[..3].copy_from_slice(&self.palette[slot.1]);
    }
}

/// Centred, one under another.
fn stack<'a>(
    pixels: &mut [[u8; 4]],
    width: usize,
    captions: impl Iterator<Item = &'a Caption> + Clone,
    row: Row,
) {
    let lines = || captions.clone().flat_map(|caption| caption.pixels.chunks(caption.width));
    let height = pixels.len() / width;
    let (room, margin) = (height.saturating_sub(lines().count()), height / 20);
    let top = match row {
        Row::Top => margin.min(room),
        Row::Middle => room / 2,
        Row::Bottom => room.saturating_sub(margin),
    };
    for (under, line) in pixels.chunks_mut(width).skip(top).zip(lines()) {
        for (under, over) in under
            .iter_mut()
            .skip(width.saturating_sub(line.len()) / 2)
            .zip(line)
            .filter(|(_, over)| over[3] > 0)
        {
            let (own, through) = (255 * u32::from(over[3]), u32::from(under[3]) * u32::from(255 - over[3]));
            (0..3).for_each(|i| {
                under[i] =
                    ((u32::from(over[i]) * own + u32::from(under[i]) * through) / (own + through)) as u8
            });
            under[3] = ((own + through) / 255) as u8;
        }
    }
}
