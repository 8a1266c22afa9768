//! Reads the camera's `size` and `style`, and the loader's overrides. Gives the picture's sizes and filter.

use crate::base::picture::{Filter, Size};
use crate::compile::Overrides;
use crate::document;
use crate::scene::Style;

const DEFAULT_SIZE: Size = Size { width: 640, height: 480 };
const DRAFT_HEIGHT: u32 = 360;
const RETRO_HEIGHT: f64 = 240.0;

pub fn run(camera: &document::Camera, overrides: &Overrides) -> Style {
    let mut size = overrides.size.or(camera.size).unwrap_or(DEFAULT_SIZE);
    let mut resolution = camera.style.resolution.unwrap_or_else(|| retro_resolution(size));
    if overrides.is_draft {
        let rows = overrides.resolution.map_or(resolution.height.min(DRAFT_HEIGHT), |given| given.height);
        let small = shrunk(size, (f64::from(size.height) / f64::from(rows)).max(1.0));
        resolution =
            Size { width: resolution.width.min(small.width), height: resolution.height.min(small.height) };
        size = overrides.size.unwrap_or(small);
    }
    Style {
        size,
        resolution: overrides.resolution.unwrap_or(resolution),
        is_draft: overrides.is_draft,
        filter: if camera.style.nearest.unwrap_or(true) { Filter::Nearest } else { Filter::Bilinear },
        vertex_snap: camera.style.vertex_snap.unwrap_or(true),
    }
}

/// `size` over the whole number that brings its height nearest to 240.
fn retro_resolution(size: Size) -> Size {
    let height = f64::from(size.height);
    let low = (height / RETRO_HEIGHT).floor().max(1.0);
    let miss = |divisor: f64| (height / divisor - RETRO_HEIGHT).abs();
    let divisor = if miss(low) <= miss(low + 1.0) { low } else { low + 1.0 };
    shrunk(size, divisor)
}

fn shrunk(size: Size, divisor: f64) -> Size {
    let side = |side: u32| ((f64::from(side) / divisor).round() as u32).max(1);
    Size { width: side(size.width), height: side(size.height) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_resolution_is_nearest_to_240_rows() {
        for (size, wanted) in [
            ((640, 480), (320, 240)),
            ((1920, 1080), (384, 216)),
            ((1280, 720), (427, 240)),
            ((640, 340), (320, 170)),
            ((100, 100), (100, 100)),
            ((1, 8192), (1, 241)),
        ] {
            let resolution = retro_resolution(Size { width: size.0, height: size.1 });
            assert_eq!((resolution.width, resolution.height), wanted);
        }
    }
}
