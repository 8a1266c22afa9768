//! How a submesh is drawn at one moment.

use glam::Vec3;

use crate::base::ids::ObjectId;
use crate::draw::{BlendMode, Casting, Material, PostEffects};
use crate::scene::{Object, Submesh};

/// A fading object casts no shadow once it is less opaque than this, unless it is told to.
const LEAST_CASTING_OPACITY: f32 = 0.5;

/// What an object's path does to all its surfaces.
#[derive(Clone, Copy)]
pub struct KeyedColour {
    pub opacity: f32,
    pub tint: Vec3,
}

pub fn material(
    id: ObjectId,
    object: &Object,
    submesh: &Submesh,
    keyed: KeyedColour,
    t: f64,
    post: &PostEffects,
) -> Material {
    let overrides = object.material.or(submesh.material);
    let is_backdrop = object.scenery.is_backdrop;
    let opacity = overrides.opacity.unwrap_or(1.0) * keyed.opacity;
    let blend = overrides.blend.unwrap_or_default();
    let alpha = if !post.reads_alpha() {
        255
    } else if opacity < 1.0 {
        (opacity * 127.5).round() as u8
    } else {
        // Actors outrank props, so that it is they that are outlined.
        PostEffects::MIN_SOLID_ALPHA + if object.is_actor() { 64 } else { 0 } + (usize::from(id) % 64) as u8
    };
    let is_carried = object.holder.as_ref().is_some_and(|holders| holders.only().is_some());
    // A mirrored texture comes round after two of its widths.
    let offset = |speed: f32| (speed != 0.0).then(|| (-f64::from(speed) * t).rem_euclid(2.0) as f32);
    Material {
        lit: overrides.unlit != Some(true) && !is_backdrop,
        smooth: overrides.smooth == Some(true),
        shadowed: object.shadow_radius.is_none() && !is_backdrop && !is_carried && !is_character(object),
        fogged: !is_backdrop,
        opacity,
        blend,
        alpha,
        tint: keyed.tint,
        uv_offset: overrides.scroll.unwrap_or_default().to_array().map(offset),
    }
}

pub fn casting(object: &Object, submesh: &Submesh, material: &Material) -> Casting {
    let overrides = object.material.or(submesh.material);
    // Water and glass let the light through.
    let is_solid = overrides.opacity.is_none_or(|opacity| opacity >= 1.0) && material.blend != BlendMode::Add;
    let by_default = material.lit && is_solid && material.opacity >= LEAST_CASTING_OPACITY;
    if object.scenery.is_backdrop || !overrides.casts_shadow.unwrap_or(by_default) {
        Casting::None
    } else if is_character(object) {
        Casting::VisibleFaces
    } else {
        Casting::BothSides
    }
}

fn is_character(object: &Object) -> bool {
    object.is_actor() && !object.bones().is_empty()
}
