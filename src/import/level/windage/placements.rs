//! A Windage level's placements, with the lamps and sounds that they carry.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DQuat, DVec3, Vec3};

use super::{Anchor, Ground, light};
use crate::anim::{Ease, FadeSpan};
use crate::base::diagnostic::{Code, Finding, listed};
use crate::base::math::Bounds;
use crate::document::{Light, Mesh, Model, Object, Path, Sound};
use crate::import::ImportResult;
use crate::import::level::builder::{LevelBuilder, folder_name};
use crate::import::level::dialect::Value;
use crate::import::level::flythrough;
use crate::import::level::mesh_builder::{MeshBuilder, solid};
use crate::json::Place;
use crate::scene::Solidity;

const MODEL_ENDINGS: [&str; 5] = [".obj", ".glb", ".gltf", ".fbx", ".json"];
const SOUND_ENDINGS: [&str; 4] = [".wav", ".ogg", ".flac", ".mp3"];
const STAND_IN_COLOUR: Vec3 = Vec3::new(0.66, 0.62, 0.56);

pub struct Placement<'a> {
    written: Value<'a>,
    mesh: String,
    tags: Vec<String>,
    pub model: Arc<Model>,
    /// Of the model.
    bounds: Bounds,
    pub prop: Object,
}

impl Placement<'_> {
    fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own == tag)
    }

    pub fn is_terrain(&self) -> bool {
        ["ground", "terrain"].into_iter().any(|word| self.mesh == word || self.has_tag(word))
    }

    /// Whether a plain ground would be in its way, or would hide it. `extent` is around the whole level.
    pub fn replaces_ground(&self, extent: Bounds) -> bool {
        let corners =
            self.bounds.corners().map(|corner| flythrough::placement(&self.prop).transform_point3(corner));
        let own = Bounds::around(corners).unwrap_or(self.bounds);
        let covers =
            [extent.min, extent.max].into_iter().all(|corner| own.contains(corner.with_y(own.min.y)));
        self.is_terrain() || own.max.y < -0.05 || covers && own.max.y < 0.05
    }

    fn lift(&self, ground: &Ground) -> ImportResult<f64> {
        let (origin, placement) = (self.prop.position.offset, flythrough::placement(&self.prop));
        let footprint = self.bounds.corners().map(|corner| ground.height(placement.transform_point3(corner)));
        Ok(match Anchor::of(self.written)? {
            Anchor::Ground if !self.is_terrain() => ground.height(origin),
            Anchor::Bedded if !self.is_terrain() => footprint.fold(ground.height(origin), f64::min),
            _ => 0.0,
        })
    }

    /// As the engine's sample game moves things with these tags.
    fn set_moving(&mut self) {
        let (start, turn) = (
            self.prop.position.offset,
            DQuat::from_rotation_y(self.prop.rotation.unwrap_or_default().y.to_radians()),
        );
        // Each has its way out, the seconds that takes, and the seconds that it waits at each end.
        let moves = [
            ("lift", DVec3::Y * 0.9, 2.5, 1.5, Ease::Smooth),
            ("slider", turn * DVec3::X * 5.0, 4.0, 1.5, Ease::Smooth),
            ("piston", turn * DVec3::NEG_Z * 2.125, 2.125 / 1.5, 3.0, Ease::Linear),
        ];
        if let Some((_, way, leg, wait, ease)) = moves.into_iter().find(|own| self.has_tag(own.0)) {
            let keys = [
                (0.0, 0.0),
                (wait, 0.0),
                (wait + leg, 1.0),
                (2.0 * wait + leg, 1.0),
                (2.0 * (wait + leg), 0.0),
            ];
            let pos = keys.map(|(t, share)| (t, (start + way * share).into())).into();
            self.prop.path = Path { pos, eases: keys.map(|(t, _)| (t, ease)).into(), ..Path::default() };
            self.prop.scenery.loop_from = Some(0.0);
        }
        self.prop.scenery.spin.y = if self.has_tag("turntable") { 30.0 } else { 0.0 };
    }
}

/// A box, with the size that the engine's sample game gives that name.
fn stand_in(mesh: &str) -> Model {
    let size = match mesh {
        "pillar" => [1.2, 5.0, 1.2],
        "tower" => [2.0, 8.0, 2.0],
        "step" | "step_wood" => [3.0, 1.0, 1.0],
        "ground" => [800.0, 0.0, 800.0],
        "turntable" => [4.0, 0.2, 4.0],
        "brazier" => [0.6, 1.08, 0.6],
        _ => [1.0; 3],
    };
    let colour = if mesh == "ground" { super::GROUND_COLOURS[0] } else { STAND_IN_COLOUR };
    let mut sketch = MeshBuilder::new(Mesh { colour: Some(colour), ..Mesh::default() });
    match size {
        [x, 0.0, z] => {
            sketch.floor(&[-x / 2.0, -20.0, 0.0, 20.0, x / 2.0], &[-z / 2.0, -20.0, 0.0, 20.0, z / 2.0], &[])
        }
        _ => sketch.block(size.into()),
    }
    sketch.model
}

fn with_endings(name: &str, endings: &[&str]) -> Vec<String> {
    let own = endings.iter().any(|ending| name.to_lowercase().ends_with(ending)).then(|| name.to_owned());
    own.into_iter().chain(endings.iter().map(|ending| format!("{name}{ending}"))).collect()
}

fn mesh_folders(builder: &LevelBuilder) -> Vec<PathBuf> {
    builder
        .options
        .meshes
        .clone()
        .map_or_else(|| vec![builder.folder().join("meshes"), builder.folder()], |own| vec![own])
}

/// Each is where the file says, before its anchor is applied.
pub fn read_all<'a>(level: Value<'a>, builder: &mut LevelBuilder) -> ImportResult<Vec<Placement<'a>>> {
    let (folders, mut models, mut missing) = (mesh_folders(builder), HashMap::new(), BTreeSet::new());
    let mut read = |written: Value<'a>| {
        let mesh = written.required("mesh")?.text()?;
        if !models.contains_key(&mesh) {
            builder.spend_on_search()?;
            // Beside the level, a JSON file of that name is more likely a scene.
            let found = builder.find(&folders[..1], &with_endings(&mesh, &MODEL_ENDINGS));
            let found =
                found.or_else(|| builder.find(&folders[1..], &with_endings(&mesh, &MODEL_ENDINGS[..4])));
            missing.extend(found.is_none().then(|| mesh.clone()));
            let model =
                found.and_then(|path| builder.static_model(&path)).unwrap_or_else(|| stand_in(&mesh).into());
            models.insert(
                mesh.clone(),
                (Bounds::around(model.vertices.iter().copied()).unwrap_or(Bounds::at(DVec3::ZERO)), model),
            );
        }
        let ((bounds, model), tags) = (models[&mesh].clone(), written.texts("tags")?);
        let prop = Object {
            position: written.required("position")?.vector()?.into(),
            rotation: Some(DVec3::Y * written.number_or("yaw", 0.0)?.to_degrees()),
            scale: Some(DVec3::splat(written.number_or("scale", 1.0)?)),
            finish: solid(if tags.iter().any(|tag| tag == "solid") {
                Solidity::Full
            } else {
                Solidity::Floor
            }),
            place: Some(written.place()),
            ..Object::default()
        };
        Ok(Placement { written, mesh, tags, model, bounds, prop })
    };
    let all = level.objects("placements")?.into_iter().map(&mut read).collect::<ImportResult<_>>()?;
    if !missing.is_empty() {
        let message = format!(
            "{} has no mesh for {}; a box stands in for each",
            folder_name(&folders[0]),
            listed(missing.iter().map(String::as_str))
        );
        builder.add_finding(Finding::warning(Code::MissingFile, message).help("save each as NAME.obj, .glb, .gltf, .fbx or .json; USD is not read. The set's `meshes` names another folder"));
    }
    Ok(all)
}

pub fn add_all(
    placements: Vec<Placement>,
    ground: &Ground,
    daylight: f64,
    builder: &mut LevelBuilder,
) -> ImportResult<()> {
    let (folders, mut sounds) =
        ([vec![builder.folder().join("sounds")], mesh_folders(builder)].concat(), HashMap::new());
    for mut placement in placements {
        placement.prop.position.offset.y += placement.lift(ground)?;
        placement.set_moving();
        let Placement { written, mesh, model, prop, .. } = placement;
        let attach = Some(written.place().of(builder.add_prop(&mesh, model, prop)?));
        if let Some(lamp) = written.get("light") {
            let lamp = Light { attach: attach.clone(), ..light::read_lamp(lamp.object()?, daylight)? };
            builder.scene.lights.get_or_insert_default().push(lamp);
        }
        let Some(sound) = written.get("sound") else { continue };
        let (name, offset, gain) = (
            sound.required("name")?.text()?,
            sound.vector_or("offset", DVec3::ZERO)?,
            sound.number_or("volume", 1.0)?,
        );
        builder.spend_on_search()?;
        let found = sounds
            .entry(name)
            .or_insert_with_key(|name| builder.find(&folders, &with_endings(name, &SOUND_ENDINGS)));
        builder.scene.audio.extend(found.as_ref().map(|path| {
            Sound {
                file: Place::File(path.as_path().into()).of(path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into()),
                window: FadeSpan { start: 0.0, until: f64::INFINITY, fade: 0.0 },
                gain: gain.max(0.0),
                looping: true,
                pos: Some(offset.into()),
                attach,
            }
        }));
    }
    let missing: BTreeSet<_> =
        sounds.iter().filter(|(_, found)| found.is_none()).map(|(name, _)| name.as_str()).collect();
    if !missing.is_empty() {
        let message =
            format!("{} has no sound for {}; each is silent", folder_name(&folders[0]), listed(missing));
        builder.add_finding(
            Finding::warning(Code::MissingFile, message).help("save each as NAME.wav, .ogg, .flac or .mp3"),
        );
    }
    Ok(())
}
