//! A Windage level's placements, with the lamps and sounds that they carry.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::assets::{Meshes, Sounds};
use super::ground::{Anchor, Ground};
use super::light;
use crate::anim::{Ease, FadeSpan};
use crate::base::math::Bounds;
use crate::document::{Light, Model, Object, Path, Sound};
use crate::import::ImportResult;
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::level::dialect::Value;
use crate::import::level::faces::model_to_level;
use crate::import::level::mesh_builder::solid;
use crate::json::{Located, Place};
use crate::scene::Solidity;

/// In degrees a second.
const TURNTABLE_SPEED: f64 = 30.0;

pub struct Placement<'a> {
    written: Value<'a>,
    mesh_name: String,
    tags: Vec<String>,
    model: Arc<Model>,
    /// In model space.
    bounds: Bounds,
    prop: Object,
}

/// Each is where the file says, before its anchor is applied.
pub fn read_all<'a>(level: Value<'a>, builder: &mut LevelBuilder) -> ImportResult<Vec<Placement<'a>>> {
    let mut meshes = Meshes::new(builder);
    let mut placements = Vec::new();
    let entries = level.objects("placements")?;
    builder.check_within(Budget::Props, entries.len())?;
    for written in entries {
        placements.push(Placement::read(written, &mut meshes, builder)?);
    }
    meshes.warn_of_missing(builder);
    Ok(placements)
}

/// `daylight` is what [`light::read_sky`] gave.
pub fn add_all(
    placements: Vec<Placement>,
    ground: &Ground,
    daylight: f64,
    builder: &mut LevelBuilder,
) -> ImportResult<()> {
    let mut sounds = Sounds::new(builder);
    for mut placement in placements {
        placement.prop.position.offset.y += placement.anchor_height(ground)?;
        placement.set_moving();
        let Placement { written, mesh_name, model, prop, .. } = placement;
        let holder = written.place().of(builder.add_prop(&mesh_name, model, prop)?);
        if let Some(lamp) = written.get("light") {
            let lamp =
                Light { attach: Some(holder.clone().into()), ..light::read_lamp(lamp.object()?, daylight)? };
            builder.scene.lights.get_or_insert_default().push(lamp);
        }
        if let Some(sound) = written.get("sound") {
            add_sound(sound, holder, &mut sounds, builder)?;
        }
    }
    sounds.warn_of_missing(builder);
    Ok(())
}

/// `holder` names the prop that makes the sound.
fn add_sound(
    sound: Value,
    holder: Located<String>,
    sounds: &mut Sounds,
    builder: &mut LevelBuilder,
) -> ImportResult<()> {
    let name = sound.required("name")?.text()?;
    let offset = sound.vector_or("offset", DVec3::ZERO)?;
    let gain = sound.number_or("volume", 1.0)?;
    let Some(path) = sounds.find(name, builder)? else { return Ok(()) };
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    builder.scene.audio.push(Sound {
        file: Place::File(path.as_path().into()).of(file_name.into()),
        text: None,
        pitch: 1.0,
        length: None,
        span: FadeSpan { start: 0.0, until: f64::INFINITY, fade: 0.0 },
        gain: gain.max(0.0),
        looping: true,
        pos: Some(offset.into()),
        attach: Some(holder),
    });
    Ok(())
}

/// A move out and back, for ever.
struct Shuttle {
    /// From where it starts to its far end, in the level's space.
    travel: DVec3,
    /// The seconds that it takes each way.
    seconds: f64,
    /// The seconds that it waits at each end.
    wait: f64,
    ease: Ease,
}

impl Shuttle {
    fn path_from(&self, start: DVec3) -> Path {
        let Self { travel, seconds, wait, ease } = *self;
        let shares = [
            (0.0, 0.0),
            (wait, 0.0),
            (wait + seconds, 1.0),
            (2.0 * wait + seconds, 1.0),
            (2.0 * (wait + seconds), 0.0),
        ];
        let pos = shares.map(|(t, share)| (t, (start + travel * share).into())).into();
        Path { pos, eases: shares.map(|(t, _)| (t, ease)).into(), ..Path::default() }
    }
}

impl<'a> Placement<'a> {
    fn read(written: Value<'a>, meshes: &mut Meshes, builder: &mut LevelBuilder) -> ImportResult<Self> {
        let mesh_name = written.required("mesh")?.text()?;
        let tags = written.texts("tags")?;
        let solidity = if tags.iter().any(|tag| tag.eq_ignore_ascii_case("solid")) {
            Solidity::Full
        } else {
            Solidity::Floor
        };
        let prop = Object {
            position: written.required("position")?.vector()?.into(),
            rotation: Some(DVec3::Y * written.number_or("yaw", 0.0)?.to_degrees()),
            scale: Some(DVec3::splat(written.number_or("scale", 1.0)?)),
            material: solid(solidity),
            place: Some(written.place()),
            ..Object::default()
        };
        let (model, bounds) = meshes.get(&mesh_name, builder)?;
        Ok(Self { written, mesh_name, tags, model, bounds, prop })
    }

    /// In the level's space.
    pub fn origin(&self) -> DVec3 {
        self.prop.position.offset
    }

    /// If it is terrain, its model and the transform from that to the level's space.
    pub fn terrain(&self) -> Option<(&Model, DAffine3)> {
        self.is_terrain().then(|| (&*self.model, model_to_level(&self.prop)))
    }

    /// Whether a plain ground would be in its way, or would hide it. `extent` is around the whole level.
    pub fn replaces_ground(&self, extent: Bounds) -> bool {
        let bounds = Bounds::around(self.corners_in_level()).unwrap_or(self.bounds);
        let covers_level =
            [extent.min, extent.max].into_iter().all(|corner| bounds.contains(corner.with_y(bounds.min.y)));
        self.is_terrain() || bounds.max.y < -0.05 || covers_level && bounds.max.y < 0.05
    }

    fn has_tag(&self, wanted: &str) -> bool {
        self.tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted))
    }

    fn is_terrain(&self) -> bool {
        ["ground", "terrain"]
            .into_iter()
            .any(|word| self.mesh_name.eq_ignore_ascii_case(word) || self.has_tag(word))
    }

    fn corners_in_level(&self) -> impl Iterator<Item = DVec3> {
        let model_to_level = model_to_level(&self.prop);
        self.bounds.corners().map(move |corner| model_to_level.transform_point3(corner))
    }

    /// The height that its written Y is measured from.
    fn anchor_height(&self, ground: &Ground) -> ImportResult<f64> {
        Ok(match Anchor::of(self.written)? {
            Anchor::Ground if !self.is_terrain() => ground.height_at(self.origin()),
            Anchor::Bedded if !self.is_terrain() => {
                let footprint = self.corners_in_level().map(|corner| ground.height_at(corner));
                footprint.fold(ground.height_at(self.origin()), f64::min)
            }
            _ => 0.0,
        })
    }

    /// Moves it as the engine's sample game moves things with its tags.
    fn set_moving(&mut self) {
        if let Some(shuttle) = self.shuttle() {
            self.prop.path = shuttle.path_from(self.origin());
            self.prop.scenery.loop_from = Some(0.0);
        }
        if self.has_tag("turntable") {
            self.prop.scenery.spin.y = TURNTABLE_SPEED;
        }
    }

    fn shuttle(&self) -> Option<Shuttle> {
        let yaw = DQuat::from_rotation_y(self.prop.rotation.unwrap_or_default().y.to_radians());
        if self.has_tag("lift") {
            Some(Shuttle { travel: DVec3::Y * 0.9, seconds: 2.5, wait: 1.5, ease: Ease::Smooth })
        } else if self.has_tag("slider") {
            Some(Shuttle { travel: yaw * DVec3::X * 5.0, seconds: 4.0, wait: 1.5, ease: Ease::Smooth })
        } else if self.has_tag("piston") {
            Some(Shuttle {
                travel: yaw * DVec3::NEG_Z * 2.125,
                seconds: 2.125 / 1.5,
                wait: 3.0,
                ease: Ease::Linear,
            })
        } else {
            None
        }
    }
}
