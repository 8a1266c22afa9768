//! Where two pictures differ.

use std::collections::BTreeMap;

use crate::base::ids::ObjectId;
use crate::base::picture::{Picture, Size, nearest_source};
use crate::render::IdBuffer;

/// The pixels between pictures that are side by side.
const GUTTER_WIDTH: u32 = 4;
const GUTTER_COLOUR: [u8; 4] = [255; 4];
const CHANGED_COLOUR: [u8; 4] = [255, 0, 96, 255];

pub struct Difference<'a> {
    expected: &'a Picture,
    actual: &'a Picture,
    /// For each of `actual`'s pixels, how far its worst channel is off. It is 0 if that is within the tolerance, and
    /// 255 beyond the edge of `expected`.
    errors: Vec<u8>,
}

impl<'a> Difference<'a> {
    /// The pictures may have different sizes, and are then lined up at the top left.
    pub fn between(expected: &'a Picture, actual: &'a Picture, tolerance: u8) -> Self {
        let error = |(index, new): (u32, &[u8; 4])| {
            let old = pixel(expected, index % actual.width(), index / actual.width());
            let error =
                old.map_or(255, |old| old.iter().zip(new).map(|(a, &b)| a.abs_diff(b)).fold(0, u8::max));
            if error > tolerance { error } else { 0 }
        };
        Self { expected, actual, errors: (0..).zip(actual.pixels()).map(error).collect() }
    }

    pub fn changed_count(&self) -> usize {
        self.changed_indices().count()
    }

    /// From 0 to 1.
    pub fn changed_share(&self) -> f64 {
        self.changed_count() as f64 / self.errors.len() as f64
    }

    /// Out of 255.
    pub fn largest_error(&self) -> u8 {
        self.errors.iter().copied().fold(0, u8::max)
    }

    /// Each object's share of the changed pixels, largest first. `None` is the background. `ids` may be of any size.
    pub fn shares_by_object(&self, ids: &IdBuffer) -> Vec<(Option<ObjectId>, f64)> {
        let Size { width, height } = self.actual.size();
        let mut counts = BTreeMap::<_, u32>::new();
        for index in self.changed_indices() {
            let x = nearest_source(index % width, ids.size().width, width);
            let y = nearest_source(index / width, ids.size().height, height);
            *counts.entry(ids.object_at(x, y)).or_default() += 1;
        }
        let total = self.changed_count() as f64;
        let mut shares: Vec<_> =
            counts.into_iter().map(|(object, count)| (object, f64::from(count) / total)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// The expected picture, the actual one dimmed with its changed pixels marked, and the actual one.
    pub fn side_by_side(&self) -> Picture {
        let panel_width = self.expected.width().max(self.actual.width());
        let height = self.expected.height().max(self.actual.height());
        let size = Size { width: 3 * panel_width + 2 * GUTTER_WIDTH, height };
        let pitch = panel_width + GUTTER_WIDTH;
        let mut picture = Picture::EMPTY;
        for (index, out) in (0..).zip(picture.reset(size)) {
            let column = index % size.width;
            let x = column % pitch;
            let y = index / size.width;
            let colour = match column / pitch {
                0 => pixel(self.expected, x, y),
                1 => self.marked_pixel(x, y),
                _ => pixel(self.actual, x, y),
            };
            *out = colour.unwrap_or(GUTTER_COLOUR);
        }
        picture
    }

    fn changed_indices(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.errors).filter(|&(_, &error)| error > 0).map(|(index, _)| index)
    }

    fn marked_pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let [r, g, b, _] = pixel(self.actual, x, y)?;
        if self.errors[(y * self.actual.width() + x) as usize] > 0 {
            return Some(CHANGED_COLOUR);
        }
        let half_grey = ((u32::from(r) + u32::from(g) + u32::from(b)) / 6) as u8;
        Some([half_grey, half_grey, half_grey, 255])
    }
}

/// `None` beyond the picture's edge.
fn pixel(picture: &Picture, x: u32, y: u32) -> Option<[u8; 4]> {
    let is_inside = x < picture.width() && y < picture.height();
    is_inside.then(|| picture.pixels()[(y * picture.width() + x) as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey_row(levels: &[u8]) -> Picture {
        let rgba = levels.iter().flat_map(|&level| [level, level, level, 255]).collect();
        Picture::from_rgba(levels.len() as u32, 1, rgba)
    }

    #[test]
    fn a_pixel_has_changed_only_beyond_the_tolerance() {
        let expected = grey_row(&[10, 10, 10, 10]);
        let actual = grey_row(&[10, 12, 7, 19]);
        let difference = Difference::between(&expected, &actual, 2);
        assert_eq!(difference.changed_count(), 2);
        assert_eq!(difference.changed_share(), 0.5);
        assert_eq!(difference.largest_error(), 9);
    }

    #[test]
    fn pictures_of_different_sizes_are_laid_side_by_side() {
        let expected = grey_row(&[10]);
        let actual = grey_row(&[10, 20]);
        let picture = Difference::between(&expected, &actual, 0).side_by_side();
        let panels: Vec<_> =
            picture.pixels().chunks(2 + GUTTER_WIDTH as usize).map(|panel| &panel[..2]).collect();
        assert_eq!(panels[0], [expected.pixels()[0], GUTTER_COLOUR]);
        assert_eq!(panels[1], [[5, 5, 5, 255], CHANGED_COLOUR]);
        assert_eq!(panels[2], actual.pixels());
    }
}
