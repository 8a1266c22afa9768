//! Gathers a caption's glyphs, and gives them the edge that keeps them legible on any background.

use crate::base::math::linear_from_srgb;
use crate::draw::{CaptionImage, Edge};

/// Below this relative luminance, a colour's contrast with black is under 3 to 1, which is WCAG's least for large text.
const DARK_LUMINANCE: f64 = 0.1;

/// A colour of text, and its edge.
#[derive(Clone, Copy)]
pub struct Ink {
    colour: [u8; 3],
    has_white_edge: bool,
}

impl Ink {
    pub fn new(colour: [u8; 3]) -> Self {
        let [r, g, b] = colour.map(|channel| linear_from_srgb(f64::from(channel) / 255.0));
        Self { colour, has_white_edge: 0.2126 * r + 0.7152 * g + 0.0722 * b < DARK_LUMINANCE }
    }
}

/// Each list runs row by row from the top.
pub struct Canvas {
    width: usize,
    height: usize,
    /// The colour of the glyph that covers most of each pixel, and that coverage.
    pixels: Vec<[u8; 4]>,
    /// The coverage of the glyphs that have a black edge, and of those that have a white one.
    coverage_by_edge: [Vec<u8>; 2],
}

impl Canvas {
    /// `width` is above zero.
    pub fn new(width: usize, height: usize) -> Self {
        let area = width * height;
        Self { width, height, pixels: vec![[0; 4]; area], coverage_by_edge: [vec![0; area], vec![0; area]] }
    }

    /// A pixel outside the canvas is left out.
    pub fn plot(&mut self, x: usize, y: usize, coverage: u8, ink: Ink) {
        if x >= self.width || y >= self.height {
            return;
        }
        let index = y * self.width + x;
        if coverage > self.pixels[index][3] {
            let [r, g, b] = ink.colour;
            self.pixels[index] = [r, g, b, coverage];
            self.coverage_by_edge[usize::from(ink.has_white_edge)][index] = coverage;
        }
    }

    /// The glyphs, over a copy in the edge's colour that is `edge_width` pixels fatter.
    pub fn into_image(mut self, edge: Edge, edge_width: usize) -> CaptionImage {
        let edge_colours = match edge {
            Edge::None => return CaptionImage { width: self.width, pixels: self.pixels },
            Edge::Automatic => [[0; 3], [255; 3]],
            Edge::Colour(colour) => [colour; 2],
        };
        for coverage in &mut self.coverage_by_edge {
            if coverage.iter().any(|&value| value > 0) {
                for row in coverage.chunks_mut(self.width) {
                    dilate(row, edge_width, 1);
                }
                dilate(coverage, edge_width, self.width);
            }
        }
        let [black_edge, white_edge] = self.coverage_by_edge;
        for ((pixel, black), white) in self.pixels.iter_mut().zip(black_edge).zip(white_edge) {
            let coverage = u32::from(pixel[3]);
            let edge = edge_colours[usize::from(white > black)].map(u32::from);
            let [r, g, b] = [0, 1, 2].map(|channel| {
                ((u32::from(pixel[channel]) * coverage + edge[channel] * (255 - coverage)) / 255) as u8
            });
            *pixel = [r, g, b, black.max(white)];
        }
        CaptionImage { width: self.width, pixels: self.pixels }
    }
}

/// Raises each value to the greatest within `radius` steps of `stride` on either side.
fn dilate(values: &mut [u8], radius: usize, stride: usize) {
    let original = values.to_vec();
    for shift in (1..=radius).map(|steps| steps * stride).take_while(|&shift| shift < original.len()) {
        raise(&mut values[shift..], &original);
        raise(values, &original[shift..]);
    }
}

fn raise(values: &mut [u8], floors: &[u8]) {
    for (value, &floor) in values.iter_mut().zip(floors) {
        *value = floor.max(*value);
    }
}
