//! Makes a scene file where there is none: an empty one, or one that names the separate files that are open.
//!
//! It stays in memory until it is saved.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::compile::{InputKind, is_builtin};
use crate::document::Kind;
use crate::edit::models::file_name;
use crate::json::writer::{self, Field};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::transport::Transport;
use crate::scene::{Object, Scene, SkeletonSource};

const EMPTY_SCENE: &str = "{\n  \"actors\": []\n}\n";

impl App {
    pub fn new_scene(&mut self) {
        let path =
            unused_path(&self.paths.first().map_or(PathBuf::from("scene"), |open| beside(open, "scene")));
        self.start_afresh(Vec::new());
        self.open_unsaved(path, EMPTY_SCENE.to_owned());
        self.transport = Transport::new(Some(0.0));
    }

    /// The path of the scene file, which is made if need be. `None` if it cannot be, and the status then says why.
    pub fn ensure_scene_file(&mut self) -> Option<PathBuf> {
        if self.paths.is_empty() {
            self.new_scene();
        }
        let scene = self.scene.clone()?;
        if let Some(place) = &scene.provenance.place {
            return Some(place.path().to_owned());
        }
        let inputs = self.paths.clone();
        let stem =
            scene.objects.first().filter(|first| first.is_actor()).map(|actor| model_input(&inputs, actor));
        let first = stem.flatten().unwrap_or(&inputs[0]);
        let name = if is_builtin(first) { "scene".into() } else { first.file_stem()?.to_string_lossy() };
        let path = unused_path(&beside(first, &name));
        match scene_of_inputs(&inputs, &scene, &path) {
            Ok(text) => self.open_unsaved(path.clone(), text),
            Err(error) => {
                self.status = Status::error(error.to_string());
                return None;
            }
        }
        self.load_error.is_none().then_some(path)
    }

    fn open_unsaved(&mut self, path: PathBuf, text: String) {
        self.editor.create(path.clone(), text);
        self.rename(vec![path.clone()]);
        self.send_edits();
        self.reload.open(vec![path]);
        self.catch_up();
    }
}

fn beside(file: &Path, name: &str) -> PathBuf {
    if is_builtin(file) { name.into() } else { file.with_file_name(name) }
}

/// `stem.json`, or else `stem-2.json` and so on.
fn unused_path(stem: &Path) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = stem.as_os_str().to_owned();
        name.push(if number == 1 { ".json".to_owned() } else { format!("-{number}.json") });
        PathBuf::from(name)
    };
    (1..u32::MAX).map(numbered).find(|path| !path.exists()).unwrap_or_default()
}

/// The input that gave the actor its faces. It may have a clip's name after it.
fn model_input<'a>(inputs: &'a [PathBuf], actor: &Object) -> Option<&'a PathBuf> {
    let file = actor.body.submeshes.iter().find_map(|submesh| submesh.place.as_ref())?.path();
    inputs.iter().find(|input| *input == file || without_clip(input) == file)
}

fn without_clip(input: &Path) -> PathBuf {
    match input.to_string_lossy().split_once('#') {
        Some((file, _)) if !input.is_file() => file.into(),
        _ => input.to_owned(),
    }
}

/// The text of a scene at `path` that gives the same film as `inputs` have given.
fn scene_of_inputs(inputs: &[PathBuf], scene: &Scene, path: &Path) -> Result<String> {
    let actor = scene.actors().next().map(|actor| &scene.objects[actor]);
    let model = actor.and_then(|actor| model_input(inputs, actor));
    let name = |input: &Path| writer::text(&file_name(input, path));
    let mut of_scene: Vec<Field> = Vec::new();
    let mut of_actor: Vec<Field> = vec![("model", model.map(|model| name(&without_clip(model))))];
    let (mut sets, mut motions) = (Vec::new(), Vec::new());
    for input in inputs.iter().filter(|&input| Some(input) != model) {
        match InputKind::of_file(input) {
            Some(InputKind::Document(Kind::Scene)) => sets.push(name(input)),
            Some(InputKind::Document(Kind::Camera)) => of_scene.push(("camera", Some(name(input)))),
            Some(InputKind::Document(Kind::Skeleton)) => of_actor.push(("skeleton", Some(name(input)))),
            Some(InputKind::Document(Kind::Motion | Kind::Model)) => motions.push(input),
            Some(InputKind::Image) => of_actor.push(("texture", Some(name(input)))),
            Some(InputKind::Document(Kind::Actor)) | None => {
                let advice = "put it in the `actors` of a scene, and open that";
                return Err(Error::failed(format!("a scene cannot name {}; {advice}", quoted_path(input))));
            }
        }
    }
    let mut actors = Vec::new();
    if let Some(actor) = actor {
        of_actor.insert(0, ("name", Some(writer::text(&actor.name))));
        if matches!(actor.skeleton_source, SkeletonSource::Auto { .. })
            && of_actor.iter().all(|field| field.0 != "skeleton")
        {
            of_actor.push(("skeleton", Some(writer::text("auto"))));
        }
        of_actor.push(("position", (!sets.is_empty()).then(|| writer::text("@spawn"))));
        of_actor.push(("animation", animation(actor, &motions, path)));
        actors.extend(writer::object(of_actor));
    }
    of_scene.push(("set", (!sets.is_empty()).then(|| writer::row(sets))));
    of_scene.push(("actors", writer::or_empty(writer::list(actors))));
    Ok(writer::object(of_scene).unwrap_or_default() + "\n")
}

/// The clip that plays: one of the model's own, or else that of the file which has it.
fn animation(actor: &Object, motions: &[&PathBuf], scene_path: &Path) -> Option<String> {
    let played = actor.clips.played.first()?;
    let clip = played.name.as_deref().unwrap_or_default();
    let is_named_after = |input: &&&PathBuf| input.file_stem().is_some_and(|stem| stem == clip);
    let is_written_in =
        |input: &&&PathBuf| played.place.as_ref().is_some_and(|place| place.path() == **input);
    if let Some(input) = motions.iter().find(|input| is_named_after(input) || is_written_in(input)) {
        return Some(writer::text(&file_name(input, scene_path)));
    }
    Some(writer::text(&match motions.first() {
        Some(input) => format!(
            "{}#{}",
            file_name(&without_clip(input), scene_path),
            played.clip.name.as_deref().unwrap_or(clip)
        ),
        None => clip.to_owned(),
    }))
}
