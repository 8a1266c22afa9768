//! Changes of colour over the whole picture: the grade, the fade and a dissolve. Pixels have straight alpha.

use glam::Vec3;

use crate::draw::Grade;

/// The weights of Rec. 709, out of 256.
const LUMA: [i32; 3] = [54, 183, 19];

pub fn apply(grade: Grade, pixels: &mut [[u8; 4]], width: usize) {
    let saturation = (grade.saturation * 256.0).round() as i32;
    let tint = grade.tint.to_array().map(|share| (share * 256.0).round() as i32);
    // The square of the distance from the middle along one axis. The two add up to 1 in a corner.
    let squared = |index: usize, length: usize| {
        let offset = (2 * index + 1) as f32 / length as f32 - 1.0;
        0.5 * offset * offset
    };
    let across: Vec<_> = (0..width).map(|x| squared(x, width)).collect();
    let height = pixels.len() / width;
    for (y, row) in pixels.chunks_mut(width).enumerate() {
        let down = squared(y, height);
        for (pixel, across) in row.iter_mut().zip(&across) {
            let distance = across + down;
            let brightness =
                (256.5 - 256.0 * grade.vignette * distance * distance * (3.0 - 2.0 * distance)) as i32;
            let [r, g, b, alpha] = pixel.map(i32::from);
            let luma = LUMA[0] * r + LUMA[1] * g + LUMA[2] * b;
            let graded = |value: i32, tint: i32| {
                let saturated =
                    ((luma + ((((value << 8) - luma) * saturation) >> 8) + 128) >> 8).clamp(0, 255);
                ((saturated * tint * brightness + (1 << 15)) >> 16) as u8
            };
            *pixel = [graded(r, tint[0]), graded(g, tint[1]), graded(b, tint[2]), alpha as u8];
        }
    }
}

/// `amount` is in 0..=1, and `colour` has been multiplied by it.
pub fn fade(pixels: &mut [[u8; 4]], amount: f32, colour: Vec3) {
    let brightness = ((1.0 - amount) * 256.0).round() as u32;
    let added = colour.to_array().map(|share| (share * 255.0 * 256.0) as u32 + 128);
    for pixel in pixels {
        for (channel, added) in pixel.iter_mut().zip(added) {
            *channel = ((u32::from(*channel) * brightness + added) >> 8).min(255) as u8;
        }
    }
}

/// `share` is that of the `old` pixels. Each colour counts by its alpha too, so that a clear pixel darkens nothing.
pub fn dissolve(pixels: &mut [[u8; 4]], old: &[[u8; 4]], share: f32) {
    for (pixel, old) in pixels.iter_mut().zip(old) {
        let old_weight = f32::from(old[3]) * share;
        let alpha = old_weight + f32::from(pixel[3]) * (1.0 - share);
        let colour_share = old_weight / alpha.max(f32::MIN_POSITIVE);
        for (channel, &old) in pixel.iter_mut().zip(&old[..3]) {
            *channel =
                (f32::from(*channel) + (f32::from(old) - f32::from(*channel)) * colour_share + 0.5) as u8;
        }
        pixel[3] = (alpha + 0.5) as u8;
    }
}
