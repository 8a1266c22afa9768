//! A picture that says what is at each pixel, in place of its colour.

use super::cpu::{IdKind, Renderer};
use crate::base::ids::ObjectId;
use crate::base::picture::{Picture, Size};
use crate::draw::{Assets, DrawList};

/// An id for each pixel, of the kind that [`IdKind`] names. Zero is the background.
pub struct IdBuffer {
    /// The object of each draw.
    objects: Vec<Option<ObjectId>>,
    /// Each pixel's four bytes are its id, little-endian.
    picture: Picture,
}

impl IdBuffer {
    pub fn draw(assets: &Assets, list: &DrawList, kind: IdKind) -> Self {
        let mut picture = Picture::EMPTY;
        Renderer::for_ids(kind, true).draw(assets, list, &mut picture);
        Self { objects: list.draws.iter().map(|draw| draw.object).collect(), picture }
    }

    pub fn size(&self) -> Size {
        self.picture.size()
    }

    /// The id at a pixel, counted from the top left.
    pub fn at(&self, x: usize, y: usize) -> u32 {
        u32::from_le_bytes(self.picture.pixels()[y * self.picture.width() as usize + x])
    }

    /// The X and Y of each pixel that is not the background, row by row.
    pub fn covered_pixels(&self) -> Vec<(usize, usize)> {
        let mut covered = Vec::new();
        for (y, row) in self.picture.pixels().chunks(self.picture.width() as usize).enumerate() {
            // Most rows are empty, and a test of a whole row with no early exit compiles to SIMD.
            if row.iter().fold(0, |any, &id| any | u32::from_le_bytes(id)) != 0 {
                covered.extend((0..row.len()).filter(|&x| row[x] != [0; 4]).map(|x| (x, y)));
            }
        }
        covered
    }

    /// How many pixels show each draw. The ids must be [`IdKind::Draw`].
    pub fn pixels_per_draw(&self) -> Vec<u32> {
        let mut counts = vec![0; self.objects.len() + 1];
        for run in self.picture.pixels().chunk_by(PartialEq::eq) {
            counts[u32::from_le_bytes(run[0]) as usize] += run.len() as u32;
        }
        counts.split_off(1)
    }

    /// The actor or prop at a pixel. The ids must be [`IdKind::Draw`].
    pub fn object_at(&self, x: usize, y: usize) -> Option<ObjectId> {
        (self.at(x, y) as usize).checked_sub(1).and_then(|draw| self.objects[draw])
    }
}
