//! Puts one layer's sprites together in a picture: in a grid, or trimmed and packed in shelves.

use std::cmp::Reverse;

use super::canvas::{Canvas, Rgba};
use super::sprite_layout::SpriteLayout;
use crate::base::error::Result;
use crate::base::picture::{Picture, Size};

const TRANSPARENT: Rgba = [0; 4];
pub const SIZE_ADVICE: &str =
    "take fewer clips, directions or frames, or a smaller cell, or trim the sprites";

/// What is kept of one cell.
pub struct SpritePicture {
    pub colours: Picture,
    /// Of the same size.
    pub normals: Option<Picture>,
    /// Its top left, within the cell.
    pub offset: [u32; 2],
}

/// Where a sprite is. Both corners are top left ones.
#[derive(Clone, Copy)]
pub struct SpriteRect {
    pub in_sheet: [u32; 2],
    pub in_cell: [u32; 2],
    pub size: Size,
}

pub struct SpritePage {
    pub colours: Picture,
    pub normals: Option<Picture>,
    /// Strip after strip.
    pub rects: Vec<SpriteRect>,
}

impl SpritePicture {
    /// Without its clear rows and columns. A sprite that is all clear keeps one pixel, since engines refuse none.
    pub fn trimmed(self) -> Self {
        let width = self.colours.width();
        let shown = (0..).zip(self.colours.pixels()).filter(|(_, pixel)| pixel[3] > 0);
        let boxes =
            shown.map(|(index, _): (u32, _)| [index % width, index / width, index % width, index / width]);
        let union =
            |a: [u32; 4], b: [u32; 4]| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])];
        let [left, top, right, bottom] = boxes.reduce(union).unwrap_or_default();
        let crop = |picture: &Picture| {
            let rows = picture.pixels().chunks(width as usize).take(bottom as usize + 1).skip(top as usize);
            let bytes = rows.flat_map(|row| row[left as usize..=right as usize].as_flattened());
            Picture::from_rgba(right - left + 1, bottom - top + 1, bytes.copied().collect())
        };
        Self { colours: crop(&self.colours), normals: self.normals.as_ref().map(crop), offset: [left, top] }
    }
}

impl SpritePage {
    pub fn in_grid(strips: &[Vec<SpritePicture>], layout: &SpriteLayout) -> Result<Self> {
        let corners = (0..).zip(strips).flat_map(|(strip, sprites)| {
            (0..sprites.len() as u32).map(move |frame| layout.cell_position(strip, frame))
        });
        Self::new(strips, &Vec::from_iter(corners), layout.sheet_size())
    }

    /// `padding` is the gap between sprites.
    pub fn in_shelves(strips: &[Vec<SpritePicture>], padding: u32) -> Result<Self> {
        let sizes: Vec<_> = strips.iter().flatten().map(|sprite| sprite.colours.size()).collect();
        let (corners, size) = shelves(&sizes, padding);
        Self::new(strips, &corners, size)
    }

    fn new(strips: &[Vec<SpritePicture>], corners: &[[u32; 2]], size: [u64; 2]) -> Result<Self> {
        let sprites = || strips.iter().flatten().zip(corners);
        let mut colours = Canvas::new(size, TRANSPARENT, SIZE_ADVICE)?;
        let has_normals = sprites().any(|(sprite, _)| sprite.normals.is_some());
        let mut normals = has_normals.then(|| Canvas::new(size, TRANSPARENT, SIZE_ADVICE)).transpose()?;
        let mut rects = Vec::new();
        for (sprite, &corner) in sprites() {
            colours.paste(&sprite.colours, corner);
            if let Some((canvas, picture)) = normals.as_mut().zip(sprite.normals.as_ref()) {
                canvas.paste(picture, corner);
            }
            rects.push(SpriteRect { in_sheet: corner, in_cell: sprite.offset, size: sprite.colours.size() });
        }
        Ok(Self { colours: colours.into_picture(), normals: normals.map(Canvas::into_picture), rects })
    }
}

/// The top left of each rectangle, and the size of them all, which is about square. The tallest go first.
fn shelves(sizes: &[Size], padding: u32) -> (Vec<[u32; 2]>, [u64; 2]) {
    let area: u64 =
        sizes.iter().map(|size| u64::from(size.width + padding) * u64::from(size.height + padding)).sum();
    let most_width = (area + area / 16).isqrt() as u32;
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index].height));
    let mut corners = vec![[0; 2]; sizes.len()];
    let (mut left, mut top, mut right, mut bottom) = (0, 0, 0, 0);
    for index in order {
        let Size { width, height } = sizes[index];
        if left > 0 && left + width > most_width {
            (left, top) = (0, bottom + padding);
        }
        corners[index] = [left, top];
        (right, bottom) = (right.max(left + width), bottom.max(top + height));
        left += width + padding;
    }
    (corners, [right.into(), bottom.into()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shelves_keep_their_padding_and_waste_little() {
        let sizes = Vec::from_iter(
            (0..300).map(|index| Size { width: 5 + index * 7 % 31, height: 9 + index * 11 % 43 }),
        );
        let (corners, [width, height]) = shelves(&sizes, 2);
        let boxes = Vec::from_iter(
            corners.iter().zip(&sizes).map(|(&[x, y], size)| [x, y, x + size.width, y + size.height]),
        );
        for (index, a) in boxes.iter().enumerate() {
            assert!(u64::from(a[2]) <= width && u64::from(a[3]) <= height);
            assert!(
                boxes[..index]
                    .iter()
                    .all(|b| a[2] + 2 <= b[0] || b[2] + 2 <= a[0] || a[3] + 2 <= b[1] || b[3] + 2 <= a[1])
            );
        }
        let padded: u32 = sizes.iter().map(|size| (size.width + 2) * (size.height + 2)).sum();
        assert!(width * height < u64::from(padded) * 5 / 4);
    }
}
