//! Pictures in memory.

mod scale;

use std::io::Write;
use std::{fmt, mem};

pub(crate) use scale::{Filter, Scaler, nearest_source};

use super::limits;

/// A drawn frame's width and height in pixels, each from 1 to the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    /// `None` if a side is 0 or over the limit.
    pub fn new(width: u32, height: u32) -> Option<Self> {
        let sides = 1..=limits::PICTURE_SIDE;
        (sides.contains(&width) && sides.contains(&height)).then_some(Self { width, height })
    }

    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The width over the height.
    pub fn aspect(self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Holds an image in memory, as 8-bit sRGB pixels with alpha. It has at least one pixel.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl Picture {
    /// Returns the width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns four bytes for each pixel: red, green, blue and alpha. The rows run from the top, with no padding.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Encodes the picture, and returns the bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_png(&mut bytes).expect("a picture has pixels, and a vector takes any write");
        bytes
    }

    fn write_png(&self, to: impl Write) -> Result<(), png::EncodingError> {
        let mut encoder = png::Encoder::new(to, self.width, self.height);
        encoder.set_color(png::ColorType::Rgba);
        // Enlarged pixel art repeats exactly, which a match finder sees and the fastest setting does not.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgba)?;
        writer.finish()
    }

    /// A picture with no pixels, to `reset` and draw in. It is not `Default`, so that users never hold an empty one.
    pub(crate) const EMPTY: Self = Self { width: 0, height: 0, rgba: Vec::new() };

    /// Moves the picture out, and leaves `EMPTY`.
    pub(crate) fn take(&mut self) -> Self {
        mem::replace(self, Self::EMPTY)
    }

    pub(crate) fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        assert_eq!(rgba.len(), 4 * width as usize * height as usize);
        Self { width, height, rgba }
    }

    pub(crate) fn size(&self) -> Size {
        Size { width: self.width, height: self.height }
    }

    pub(crate) fn pixels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// The pixels of row `y`, counted from the top.
    #[inline]
    pub(crate) fn row(&self, y: usize) -> &[[u8; 4]] {
        let width = self.width as usize;
        &self.pixels()[y * width..][..width]
    }

    /// Changes the size, and returns the pixels, which must all be overwritten. The old memory is used again.
    pub(crate) fn reset(&mut self, size: Size) -> &mut [[u8; 4]] {
        self.width = size.width;
        self.height = size.height;
        self.rgba.resize(4 * size.area(), 0);
        self.rgba.as_chunks_mut().0
    }

    /// Hands the pixels over without a copy. The picture is left with no memory.
    pub(crate) fn take_pixels(&mut self) -> Vec<u8> {
        self.take().rgba
    }

    /// Takes over the memory of `spare`, if `take_pixels` has left the picture none.
    pub(crate) fn recycle(&mut self, spare: &mut Vec<u8>) {
        if self.rgba.is_empty() {
            self.rgba = mem::take(spare);
        }
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({})", self.size())
    }
}
