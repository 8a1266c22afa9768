//! Settles the light, the fog and the picture's sizes.

use std::sync::Arc;

use glam::DVec3;

use super::sky;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::picture::{Filter, Size};
use crate::compile::Overrides;
use crate::compile::load::cache::FileCache;
use crate::document;
use crate::document::{Colour, Palette};
use crate::draw::{Assets, Colours, Fog, PostEffects};
use crate::json::Located;
use crate::scene::{Style, World};

const DEFAULT_BACKGROUND: [u8; 3] = [0x07, 0x08, 0x0c];
const DEFAULT_AMBIENT: f64 = 0.55;
const DEFAULT_SUN: DVec3 = DVec3::new(0.3, 1.0, 0.4);
const DEFAULT_SIZE: Size = Size { width: 640, height: 480 };
const DRAFT_HEIGHT: u32 = 360;
const RETRO_HEIGHT: f64 = 240.0;

pub fn compile(
    world: &document::World,
    style: &document::Style,
    assets: &mut Assets,
    cache: &mut FileCache,
    report: &mut Report,
) -> World {
    let fog = |fog: document::Fog| Fog {
        colour: bytes(fog.colour),
        end: fog.end as f32,
        // Fog that ends where it starts is a wall.
        density: (1.0 / (fog.end - fog.start)).min(1e20) as f32,
    };
    let background = either(world.background, &style.background, |colour| colour.map(bytes), report)
        .unwrap_or(Some(DEFAULT_BACKGROUND));
    assets.meshes.extend(world.sky.map(sky::mesh));
    let dither = style.dither.unwrap_or(style.is_ps1);
    let depth = style.colour_depth.or((style.is_ps1 || dither).then_some(15)).filter(|&bits| bits < 24);
    let palette = style.palette.as_ref().and_then(|written| palette(written, cache, report));
    World {
        background: background.unwrap_or_default(),
        sky: world.sky.map(|_| assets.meshes.len() - 1),
        affine: style.affine.unwrap_or(style.is_ps1),
        grade: PostEffects {
            is_transparent: background.is_none() && world.sky.is_none(),
            outline: style.outline.map(bytes),
            colours: palette
                .map(Colours::Palette)
                .or(depth.map(|bits| Colours::Bits([(bits + 1) / 3, bits.div_ceil(3), bits / 3]))),
            dither,
            ..PostEffects::default()
        },
        ambient: world.ambient.unwrap_or(DEFAULT_AMBIENT) as f32,
        sun: world.sun.unwrap_or(DEFAULT_SUN).normalize() * world.sunlight.unwrap_or(1.0),
        fog: either(world.fog, &style.fog, fog, report),
    }
}

fn palette(written: &Palette, cache: &mut FileCache, report: &mut Report) -> Option<Arc<[[u8; 3]]>> {
    let (texture, place) = match written {
        Palette::Colours(colours) => {
            return (!colours.is_empty()).then(|| colours.iter().copied().map(bytes).collect());
        }
        Palette::Image(texture, place) => (texture, place),
    };
    let index = cache.textures.load(texture, &mut cache.store, report)?;
    let colours = cache.textures.all[index].palette();
    colours.map_err(|cause| report.add_about(Finding::error(Code::Limit, cause), place)).ok()
}

/// Rounded as the rasteriser rounds, so that a face can match the background exactly.
pub fn bytes(colour: Colour) -> [u8; 3] {
    colour.to_array().map(|channel| (channel * 255.0).round_ties_even() as u8)
}

/// The world's value wins over the camera style's, with a note if they differ.
fn either<T: Copy, U: PartialEq>(
    world: Option<T>,
    style: &Option<Located<T>>,
    convert: impl Fn(T) -> U,
    report: &mut Report,
) -> Option<U> {
    if let (Some(world), Some(style)) = (world, style)
        && convert(world) != convert(style.value)
    {
        let finding = Finding::note(Code::Overridden, "is not used, because `world` gives a different one");
        report.add_about(finding, &style.place);
    }
    world.or(style.as_ref().map(|style| style.value)).map(convert)
}

pub fn style(camera: &document::Camera, overrides: &Overrides) -> Style {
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
