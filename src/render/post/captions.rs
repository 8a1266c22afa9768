//! Draws subtitles and titles over a picture.

use crate::draw::{CaptionColumn, CaptionRow, ShownCaption};

/// Captions stay a twentieth of the picture from its sides.
const MARGIN_DIVISOR: usize = 20;

pub fn draw(captions: &[ShownCaption], pixels: &mut [[u8; 4]], width: usize) {
    let is_free = |shown: &&ShownCaption| shown.caption.point.is_some() || shown.rolled.is_some();
    for shown in captions.iter().filter(is_free) {
        draw_alone(shown, pixels, width);
    }
    for row in [CaptionRow::Top, CaptionRow::Middle, CaptionRow::Bottom] {
        for column in [CaptionColumn::Left, CaptionColumn::Centre, CaptionColumn::Right] {
            let is_here = |shown: &&ShownCaption| {
                !is_free(shown) && shown.caption.row == row && shown.caption.column == column
            };
            draw_stack(captions.iter().filter(is_here), pixels, width, row, column);
        }
    }
}

/// One that rolls, or has a point of its own. It is moved as far as keeps it in the picture.
fn draw_alone(shown: &ShownCaption, pixels: &mut [[u8; 4]], width: usize) {
    let image = &shown.caption.image;
    let (height, image_height) = (pixels.len() / width, image.pixels.len() / image.width);
    let [x, y] = shown.caption.point.map_or([0.5; 2], Into::into);
    let start = |share: f32, side: usize, length: usize| {
        ((share * side as f32 - length as f32 / 2.0) as usize).min(side.saturating_sub(length))
    };
    let (top, rows_gone) = match shown.rolled {
        Some(share) => {
            let risen = (share * (height + image_height) as f64) as usize;
            (height.saturating_sub(risen), risen.saturating_sub(height))
        }
        None => (start(y, height, image_height), 0),
    };
    let left = start(x, width, image.width);
    for (picture_line, line) in
        pixels.chunks_mut(width).skip(top).zip(image.pixels.chunks(image.width).skip(rows_gone))
    {
        draw_line(line, shown.opacity, &mut picture_line[left..]);
    }
}

/// Draws the captions of one of the nine places, one under another. Those that find no space are not laid out.
fn draw_stack<'a>(
    captions: impl Iterator<Item = &'a ShownCaption> + Clone,
    pixels: &mut [[u8; 4]],
    width: usize,
    row: CaptionRow,
    column: CaptionColumn,
) {
    let height = pixels.len() / width;
    let lines_of = |shown: &'a ShownCaption| {
        shown.caption.image.pixels.chunks(shown.caption.image.width).map(|line| (line, shown.opacity))
    };
    let lines = captions.flat_map(lines_of).take(height);
    let spare_height = height - lines.clone().count();
    let top = match row {
        CaptionRow::Top => (height / MARGIN_DIVISOR).min(spare_height),
        CaptionRow::Middle => spare_height / 2,
        CaptionRow::Bottom => spare_height.saturating_sub(height / MARGIN_DIVISOR),
    };
    for (picture_line, (line, opacity)) in pixels.chunks_mut(width).skip(top).zip(lines) {
        let spare_width = width.saturating_sub(line.len());
        let left = match column {
            CaptionColumn::Left => (width / MARGIN_DIVISOR).min(spare_width),
            CaptionColumn::Centre => spare_width / 2,
            CaptionColumn::Right => spare_width.saturating_sub(width / MARGIN_DIVISOR),
        };
        draw_line(line, opacity, &mut picture_line[left..]);
    }
}

fn draw_line(line: &[[u8; 4]], opacity: f32, pixels: &mut [[u8; 4]]) {
    let opacity = (opacity * 256.0).round() as u32;
    for (under, &[r, g, b, alpha]) in pixels.iter_mut().zip(line) {
        let alpha = ((u32::from(alpha) * opacity + 128) >> 8) as u8;
        if alpha > 0 {
            composite(&[r, g, b, alpha], under);
        }
    }
}

/// The "over" operator, for straight alpha. The alpha of `over` must be above zero.
fn composite(over: &[u8; 4], under: &mut [u8; 4]) {
    let over_weight = 255 * u32::from(over[3]);
    let under_weight = u32::from(under[3]) * u32::from(255 - over[3]);
    let total = over_weight + under_weight;
    for (under, &over) in under[..3].iter_mut().zip(over) {
        *under = ((u32::from(over) * over_weight + u32::from(*under) * under_weight) / total) as u8;
    }
    under[3] = (total / 255) as u8;
}
