//! Finds the files of the meshes and sounds that a Windage level names. A name has no folder, and seldom an ending.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::ground::GROUND_COLOURS;
use crate::base::diagnostic::{Code, Finding, listed, quoted};
use crate::base::math::Bounds;
use crate::document::{Mesh, Model};
use crate::import::ImportResult;
use crate::import::level::builder::LevelBuilder;
use crate::import::level::mesh_builder::MeshBuilder;

const MODEL_ENDINGS: [&str; 5] = [".obj", ".glb", ".gltf", ".fbx", ".json"];
const SOUND_ENDINGS: [&str; 4] = [".wav", ".ogg", ".flac", ".mp3"];
const PLACEHOLDER_COLOUR: Vec3 = Vec3::new(0.66, 0.62, 0.56);

pub struct Meshes {
    /// Never empty.
    folders: Vec<PathBuf>,
    /// By name, each with the bounds of its vertices.
    models: HashMap<String, (Arc<Model>, Bounds)>,
    missing: BTreeSet<String>,
}

impl Meshes {
    pub fn new(builder: &LevelBuilder) -> Self {
        Self { folders: mesh_folders(builder), models: HashMap::new(), missing: BTreeSet::new() }
    }

    /// The model of this name, or a placeholder; and its bounds.
    pub fn get(&mut self, name: &str, builder: &mut LevelBuilder) -> ImportResult<(Arc<Model>, Bounds)> {
        if !self.models.contains_key(name) {
            builder.spend_on_search()?;
            let model = self.load(name, builder).unwrap_or_else(|| placeholder(name).into());
            let bounds = Bounds::around(model.vertices.iter().copied()).unwrap_or(Bounds::at(DVec3::ZERO));
            self.models.insert(name.to_owned(), (model, bounds));
        }
        Ok(self.models[name].clone())
    }

    fn load(&mut self, name: &str, builder: &mut LevelBuilder) -> Option<Arc<Model>> {
        // Beside the level, a JSON file of that name is more likely a scene.
        let [without_json @ .., _] = MODEL_ENDINGS;
        let (mesh_folder, level_folder) = self.folders.split_at(1);
        let path = builder
            .find_file(mesh_folder, &file_names(name, &MODEL_ENDINGS))
            .or_else(|| builder.find_file(level_folder, &file_names(name, &without_json)));
        let Some(path) = path else {
            self.missing.insert(name.to_owned());
            return None;
        };
        builder.static_model(&path)
    }

    pub fn warn_of_missing(&self, builder: &mut LevelBuilder) {
        if self.missing.is_empty() {
            return;
        }
        let folder = quoted(&self.folders[0].to_string_lossy());
        let names = listed(self.missing.iter().map(String::as_str));
        let message = format!("{folder} has no mesh for {names}; a box stands in for each");
        let help = "save each as NAME.obj, .glb, .gltf, .fbx or .json; USD is not read. \
                    The set's `meshes` names another folder";
        builder.add_finding(Finding::warning(Code::MissingFile, message).help(help));
    }
}

pub struct Sounds {
    /// Never empty.
    folders: Vec<PathBuf>,
    /// By name. `None` for one that is missing.
    paths: BTreeMap<String, Option<PathBuf>>,
}

impl Sounds {
    pub fn new(builder: &LevelBuilder) -> Self {
        let folders = [vec![builder.folder().join("sounds")], mesh_folders(builder)].concat();
        Self { folders, paths: BTreeMap::new() }
    }

    pub fn find(&mut self, name: String, builder: &mut LevelBuilder) -> ImportResult<Option<&PathBuf>> {
        builder.spend_on_search()?;
        let search = |name: &String| builder.find_file(&self.folders, &file_names(name, &SOUND_ENDINGS));
        Ok(self.paths.entry(name).or_insert_with_key(search).as_ref())
    }

    pub fn warn_of_missing(&self, builder: &mut LevelBuilder) {
        let missing: Vec<_> =
            self.paths.iter().filter(|(_, path)| path.is_none()).map(|(name, _)| name.as_str()).collect();
        if missing.is_empty() {
            return;
        }
        let folder = quoted(&self.folders[0].to_string_lossy());
        let message = format!("{folder} has no sound for {}; each is silent", listed(missing));
        let help = "save each as NAME.wav, .ogg, .flac or .mp3";
        builder.add_finding(Finding::warning(Code::MissingFile, message).help(help));
    }
}

/// The folder that the scene gives; or else `meshes` beside the level, and then the level's own.
fn mesh_folders(builder: &LevelBuilder) -> Vec<PathBuf> {
    match &builder.options.meshes {
        Some(folder) => vec![folder.clone()],
        None => vec![builder.folder().join("meshes"), builder.folder()],
    }
}

/// `name` itself if it has one of the `endings`, and then `name` with each of them.
fn file_names(name: &str, endings: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    if endings.iter().any(|ending| name.to_lowercase().ends_with(ending)) {
        names.push(name.to_owned());
    }
    names.extend(endings.iter().map(|ending| format!("{name}{ending}")));
    names
}

/// A box that stands on the origin, with the size that the engine's sample game gives a mesh of this name.
fn placeholder(name: &str) -> Model {
    let size = DVec3::from_array(match name.to_ascii_lowercase().as_str() {
        "ground" => return ground_placeholder(),
        "pillar" => [1.2, 5.0, 1.2],
        "tower" => [2.0, 8.0, 2.0],
        "step" | "step_wood" => [3.0, 1.0, 1.0],
        "turntable" => [4.0, 0.2, 4.0],
        "brazier" => [0.6, 1.08, 0.6],
        _ => [1.0; 3],
    });
    let mut mesh = MeshBuilder::new(Mesh { colour: Some(PLACEHOLDER_COLOUR), ..Mesh::default() });
    mesh.add_box(Bounds { min: (size / -2.0).with_y(0.0), max: (size / 2.0).with_y(size.y) });
    mesh.model
}

fn ground_placeholder() -> Model {
    const CUTS: [f64; 5] = [-400.0, -20.0, 0.0, 20.0, 400.0];
    let mut mesh = MeshBuilder::new(Mesh { colour: Some(GROUND_COLOURS[0]), ..Mesh::default() });
    mesh.add_floor(&CUTS, &CUTS, &[]);
    mesh.model
}
