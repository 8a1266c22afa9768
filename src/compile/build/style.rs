//! Reads the camera's `size` and `style`, and the loader's overrides. Gives the picture's sizes and filter.

use crate::base::diagnostic::{Code, Finding, Report, decimal, quoted};
use crate::base::limits;
use crate::base::picture::{Filter, Size};
use crate::compile::Overrides;
use crate::document::{self, NamedSize, OutputSize};
use crate::json::Place;
use crate::scene::Style;

const DEFAULT_SIZE: Size = Size { width: 640, height: 480 };
const DRAFT_HEIGHT: u32 = 360;
const RETRO_HEIGHT: f64 = 240.0;
/// A pixel counts as square if its sides differ by no more than this share, as when 426.7 columns are rounded.
const SQUARE_TOLERANCE: f64 = 0.02;

pub fn run(camera: &document::Camera, overrides: &Overrides, report: &mut Report) -> Style {
    let (given, place) = match (overrides.resolution, &camera.style.resolution) {
        (None, Some(written)) => (Some(written.value), Some(written.place.clone())),
        (given, _) => (given, None),
    };
    let output = overrides.size.or(camera.size).unwrap_or(OutputSize::Pixels(DEFAULT_SIZE));
    let (mut size, mut resolution) = match output {
        OutputSize::Pixels(size) => (size, given.unwrap_or_else(|| retro_resolution(size))),
        OutputSize::Named(named) => (named.size, given.unwrap_or(named.resolution)),
    };
    let named = if let OutputSize::Named(named) = output { Some(named) } else { None };
    if overrides.scale.is_some() {
        // The output takes the resolution's shape, and so must a draft of it.
        size = resolution;
    } else if let Some(named) = named {
        note_stretched_pixels(named, resolution, &place, report);
    }

    if overrides.is_draft {
        // A name's own resolution is small already, and another would be slower to encode at the full size.
        let keeps_resolution = overrides.resolution.is_some() || named.is_some() && given.is_none();
        let rows = if keeps_resolution { resolution.height } else { resolution.height.min(DRAFT_HEIGHT) };
        let small = shrunk(size, (f64::from(size.height) / f64::from(rows)).max(1.0));
        if !keeps_resolution {
            resolution.width = resolution.width.min(small.width);
            resolution.height = resolution.height.min(small.height);
        }
        if overrides.size.is_none() {
            size = small;
        }
    }
    if let Some(scale) = overrides.scale {
        size = scaled(resolution, scale, &place, report).unwrap_or(resolution);
    }
    Style {
        size,
        resolution,
        is_draft: overrides.is_draft,
        filter: if camera.style.nearest.unwrap_or(true) { Filter::Nearest } else { Filter::Bilinear },
        vertex_snap: camera.style.vertex_snap.unwrap_or(true),
    }
}

/// Only for a name, since whoever writes both sizes in pixels can see that their shapes differ.
fn note_stretched_pixels(named: NamedSize, resolution: Size, place: &Option<Place>, report: &mut Report) {
    let NamedSize { name, size, resolution: own } = named;
    if (size.aspect() / resolution.aspect() - 1.0).abs() <= SQUARE_TOLERANCE {
        return;
    }
    let message = format!(
        "the resolution {resolution} has another shape than the size {} ({size}), so each pixel is stretched to {} by {}",
        quoted(name),
        decimal(f64::from(size.width) / f64::from(resolution.width), 2),
        decimal(f64::from(size.height) / f64::from(resolution.height), 2),
    );
    let help = format!("for square pixels, leave the resolution out, or give `--resolution {own}`");
    report.add(Finding::note(Code::BadValue, message).help(help), place);
}

/// `None` if the report says why.
fn scaled(resolution: Size, scale: u32, place: &Option<Place>, report: &mut Report) -> Option<Size> {
    let limit = limits::PICTURE_SIDE;
    let most = limit / resolution.width.max(resolution.height);
    if scale <= most {
        return Some(Size { width: scale * resolution.width, height: scale * resolution.height });
    }
    let message = format!("{scale} times the resolution {resolution} has a side over the limit of {limit}");
    report.add(Finding::error(Code::Limit, message).help(format!("give a scale of at most {most}")), place);
    None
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
