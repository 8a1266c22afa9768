//! Where two pictures differ.

use std::collections::BTreeMap;

use crate::base::picture::{Picture, Size, source_of};
use crate::render::IdBuffer;

const GAP: u32 = 4;
const GAP_COLOUR: [u8; 4] = [255; 4];
const CHANGED_COLOUR: [u8; 4] = [255, 0, 96, 255];

pub struct Difference<'a> {
    expected: &'a Picture,
    actual: &'a Picture,
    /// For each of `actual`'s pixels, how far its worst channel is off; 0 if that is within the tolerance.
    errors: Vec<u8>,
}

fn pixel(picture: &Picture, x: u32, y: u32) -> Option<[u8; 4]> {
    (x < picture.width() && y < picture.height())
        .then(|| picture.pixels()[(y * picture.width() + x) as usize])
}

impl<'a> Difference<'a> {
    pub fn between(expected: &'a Picture, actual: &'a Picture, tolerance: u8) -> Self {
        let error = |(index, new): (u32, &[u8; 4])| {
            let old = pixel(expected, index % actual.width(), index / actual.width());
            let error = old.map_or(255, |old| (0..4).map(|c| old[c].abs_diff(new[c])).fold(0, u8::max));
            if error > tolerance { error } else { 0 }
        };
        Self { expected, actual, errors: (0..).zip(actual.pixels()).map(error).collect() }
    }

    fn changed(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.errors).filter(|(_, error)| **error > 0).map(|(index, _)| index)
    }

    pub fn count(&self) -> usize {
        self.changed().count()
    }

    pub fn share(&self) -> f64 {
        self.count() as f64 / self.errors.len() as f64
    }

    pub fn most(&self) -> u8 {
        self.errors.iter().copied().fold(0, u8::max)
    }

    /// Each object's share of the changed pixels, largest first. `None` is the background.
    pub fn objects_under(&self, labels: &IdBuffer) -> Vec<(Option<usize>, f64)> {
        let (from, to, total) = (labels.size(), self.actual.size(), self.count() as f64);
        let mut counts = BTreeMap::new();
        for index in self.changed() {
            let x = source_of(index % to.width, from.width, to.width);
            let y = source_of(index / to.width, from.height, to.height);
            *counts.entry(labels.object_at(x, y)).or_insert(0.0) += 1.0;
        }
        let mut shares: Vec<_> = counts.into_iter().map(|(object, count)| (object, count / total)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// The expected picture, the actual one dimmed with its changed pixels marked, and the actual one.
    pub fn side_by_side(&self) -> Picture {
        let width = self.expected.width().max(self.actual.width());
        let size =
            Size { width: 3 * width + 2 * GAP, height: self.expected.height().max(self.actual.height()) };
        let marked = |x, y| {
            let [r, g, b, _] = pixel(self.actual, x, y)?;
            let grey = ((u32::from(r) + u32::from(g) + u32::from(b)) / 6) as u8;
            Some(if self.errors[(y * self.actual.width() + x) as usize] > 0 {
                CHANGED_COLOUR
            } else {
                [grey, grey, grey, 255]
            })
        };
        let mut picture = Picture::EMPTY;
        for (index, out) in (0..).zip(picture.reset(size)) {
            let (column, y) = (index % size.width, index / size.width);
            let x = column % (width + GAP);
            let colour = match column / (width + GAP) {
                0 => pixel(self.expected, x, y),
                1 => marked(x, y),
                _ => pixel(self.actual, x, y),
            };
            *out = colour.unwrap_or(GAP_COLOUR);
        }
        picture
    }
}
