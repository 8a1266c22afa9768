//! A picture that says what is at each pixel, in place of its colour.

use super::cpu;
use crate::base::picture::{Picture, Size};
use crate::draw::{Assets, DrawList};

/// A number for each pixel that says what is there. Zero is the background.
pub struct IdBuffer {
    /// For each draw.
    objects: Vec<Option<usize>>,
    picture: Picture,
}

impl IdBuffer {
    pub fn draw(assets: &Assets, list: &DrawList, label: cpu::Label) -> Self {
        let mut picture = Picture::EMPTY;
        cpu::Renderer::labelling(label).draw(assets, list, &mut picture);
        Self { objects: list.draws.iter().map(|draw| draw.object).collect(), picture }
    }

    pub fn size(&self) -> Size {
        self.picture.size()
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        u32::from_le_bytes(self.picture.pixels()[y * self.picture.width() as usize + x])
    }

    /// The pixels that are not the background's.
    pub fn covered(&self) -> Vec<(usize, usize)> {
        let rows = self.picture.pixels().chunks(self.picture.width() as usize).enumerate();
        // Most rows are empty, which is quicker to see of a whole row.
        let used = rows.filter(|(_, row)| row.iter().fold(0, |all, &own| all | u32::from_le_bytes(own)) != 0);
        used.flat_map(|(y, row)| (0..row.len()).filter(move |&x| row[x] != [0; 4]).map(move |x| (x, y)))
            .collect()
    }

    /// The pixels of each draw, for [`cpu::Label::Draw`].
    pub fn counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.objects.len() + 1];
        for run in self.picture.pixels().chunk_by(PartialEq::eq) {
            counts[u32::from_le_bytes(run[0]) as usize] += run.len() as u32;
        }
        counts.split_off(1)
    }

    /// The actor or prop at this pixel, for [`cpu::Label::Draw`].
    pub fn object_at(&self, x: usize, y: usize) -> Option<usize> {
        (self.at(x, y) as usize).checked_sub(1).and_then(|draw| self.objects[draw])
    }
}
