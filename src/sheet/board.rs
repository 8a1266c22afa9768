//! A picture to paste others on, and to write and draw lines on.

use glam::{DVec2, IVec2};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::{Picture, Size};
use crate::text as lettering;

pub type Ink = [u8; 4];

pub struct Board(pub Picture);

impl Board {
    /// `advice` says how to make it smaller.
    pub fn new(width: u64, height: u64, paper: Ink, advice: &str) -> Result<Self> {
        let side = |side: u64| u32::try_from(side).unwrap_or(u32::MAX);
        let size = Size::new(side(width), side(height)).ok_or_else(|| {
            let limit = limits::PICTURE_SIDE;
            Error::usage(format!(
                "the sheet would be {width}x{height}, over the limit of {limit} a side; {advice}"
            ))
        })?;
        let mut picture = Picture::EMPTY;
        picture.reset(size).fill(paper);
        Ok(Self(picture))
    }

    /// Nothing outside the board is drawn.
    pub fn dot(&mut self, at: IVec2, ink: Ink) {
        let size = self.0.size();
        if (0..size.width as i32).contains(&at.x) && (0..size.height as i32).contains(&at.y) {
            self.0.reset(size)[at.y as usize * size.width as usize + at.x as usize] = ink;
        }
    }

    /// `picture` must fit.
    pub fn paste(&mut self, picture: &Picture, left: u32, top: u32) {
        let (size, width) = (self.0.size(), picture.width() as usize);
        let rows = self.0.reset(size).chunks_mut(size.width as usize).skip(top as usize);
        rows.zip(picture.pixels().chunks(width))
            .for_each(|(row, own)| row[left as usize..][..width].copy_from_slice(own));
    }

    /// Puts squares behind whatever is not opaque.
    pub fn chequer(&mut self) {
        let size = self.0.size();
        for (index, pixel) in (0..).zip(self.0.reset(size)) {
            let (grey, alpha) = (
                if (index % size.width / 8 + index / size.width / 8).is_multiple_of(2) { 96 } else { 120 },
                u32::from(pixel[3]),
            );
            *pixel = pixel.map(|channel| ((u32::from(channel) * alpha + grey * (255 - alpha)) / 255) as u8);
            pixel[3] = 255;
        }
    }

    /// In the built-in font, cut off at `width`.
    pub fn write(&mut self, text: &str, top_left: IVec2, width: u32, ink: Ink) {
        lettering::ink(text)
            .filter(|&(x, _)| x < width as i32)
            .for_each(|at| self.dot(top_left + IVec2::from(at), ink));
    }

    /// `girth` is how many pixels it reaches to each side.
    pub fn line(&mut self, [from, to]: [DVec2; 2], girth: i32, ink: Ink) {
        // Only the stretch that is over the board is walked.
        let (way, corner) = (to - from, DVec2::new(self.0.width().into(), self.0.height().into()));
        let inverse = way.map(|step| 1.0 / if step == 0.0 { 1e-100 } else { step });
        let (a, b) = (-from * inverse, (corner - from) * inverse);
        let (start, end) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        let steps = (way.abs().max_element() * (end - start)).ceil().clamp(1.0, corner.max_element());
        for step in (0..=steps as u32).filter(|_| start <= end) {
            let at = (from + way * (start + (end - start) * f64::from(step) / steps)).floor().as_ivec2();
            (-girth..=girth).for_each(|x| {
                (-girth..=girth).for_each(|y| self.dot(at.saturating_add(IVec2::new(x, y)), ink))
            });
        }
    }
}
