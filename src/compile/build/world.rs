//! Reads `world` and the camera's `style`. Gives the sun, the fog, the sky and the post effects.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};

use super::sky;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::load::cache::FileCache;
use crate::document;
use crate::document::{Colour, Palette};
use crate::draw::{Assets, ColourLimit, Fog, Grade, PostEffects};
use crate::json::Located;
use crate::scene::World;

const DEFAULT_BACKGROUND: [u8; 3] = [0x07, 0x08, 0x0c];
const DEFAULT_AMBIENT: f64 = 0.55;
const DEFAULT_SUN: DVec3 = DVec3::new(0.3, 1.0, 0.4);

/// `aspect` is that of the output.
pub fn run(
    world: &document::World,
    style: &document::Style,
    aspect: f64,
    assets: &mut Assets,
    cache: &mut FileCache,
    report: &mut Report,
) -> World {
    let fog = |fog: document::Fog| Fog {
        colour: colour_bytes(fog.colour),
        end: fog.end as f32,
        // Fog that ends where it starts is a wall.
        density: (1.0 / (fog.end - fog.start)).min(1e20) as f32,
    };
    let background =
        world_or_style(world.background, &style.background, |colour| colour.map(colour_bytes), report)
            .unwrap_or(Some(DEFAULT_BACKGROUND));
    let sky = world.sky.map(|colours| assets.meshes.push_and_get_key(sky::mesh(colours)));
    let dither = style.dither.unwrap_or(style.is_ps1);
    let depth = style.colour_depth.or((style.is_ps1 || dither).then_some(15)).filter(|&bits| bits < 24);
    let palette = style.palette.as_ref().and_then(|written| palette(written, cache, report));
    assets.lights_vertices = style.lights_vertices;
    let is_graded = style.tint.is_some() || style.saturation != 1.0 || style.vignette > 0.0;
    let grade = Grade {
        saturation: style.saturation,
        tint: style.tint.unwrap_or(Vec3::ONE),
        vignette: style.vignette,
    };
    let open = style
        .letterbox
        .map_or(DVec2::ONE, |wanted| DVec2::new(wanted / aspect, aspect / wanted).min(DVec2::ONE));
    World {
        has_sun_shadows: world.shadows == Some(true),
        background: background.unwrap_or_default(),
        sky,
        affine: style.affine.unwrap_or(style.is_ps1),
        post: PostEffects {
            is_transparent: background.is_none() && world.sky.is_none(),
            outline: style.outline.map(colour_bytes),
            colour_limit: palette
                .map(ColourLimit::Palette)
                .or(depth.map(|bits| ColourLimit::Bits([(bits + 1) / 3, bits.div_ceil(3), bits / 3]))),
            dither,
            grade: is_graded.then_some(grade),
            bars: ((1.0 - open) / 2.0).as_vec2(),
            ..PostEffects::default()
        },
        ambient: world.ambient.unwrap_or(DEFAULT_AMBIENT) as f32,
        sun: world.sun.unwrap_or(DEFAULT_SUN).normalize() * world.sunlight.unwrap_or(1.0),
        fog: world_or_style(world.fog, &style.fog, fog, report),
    }
}

fn palette(written: &Palette, cache: &mut FileCache, report: &mut Report) -> Option<Arc<[[u8; 3]]>> {
    let (texture, place) = match written {
        Palette::Colours(colours) => {
            return (!colours.is_empty()).then(|| colours.iter().copied().map(colour_bytes).collect());
        }
        Palette::Image(texture, place) => (texture, place),
    };
    let id = cache.texture(texture, report)?;
    match cache.textures.all[id].palette() {
        Ok(colours) => Some(colours),
        Err(cause) => {
            report.add_for_field(Finding::error(Code::Limit, cause), place);
            None
        }
    }
}

/// Rounded as the rasteriser rounds, so that a face can match the background exactly.
pub fn colour_bytes(colour: Colour) -> [u8; 3] {
    colour.to_array().map(|channel| (channel * 255.0).round_ties_even() as u8)
}

/// The world's value wins over the camera style's, with a note if they differ.
fn world_or_style<T: Copy, U: PartialEq>(
    world: Option<T>,
    style: &Option<Located<T>>,
    convert: impl Fn(T) -> U,
    report: &mut Report,
) -> Option<U> {
    if let (Some(world), Some(style)) = (world, style)
        && convert(world) != convert(style.value)
    {
        let finding = Finding::note(Code::Overridden, "is not used, because `world` gives a different one");
        report.add_for_field(finding, &style.place);
    }
    world.or(style.as_ref().map(|style| style.value)).map(convert)
}
