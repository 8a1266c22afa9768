//! Makes one scene document of the inputs: a scene file as it is, or levels, or one actor from separate files.
//!
//! Reads the sorted inputs and the clip that the user chose. Sets the whole document, with its sets not yet merged.

use std::mem;
use std::path::Path;
use std::sync::Arc;

use super::builtin::is_builtin;
use super::cache::FileCache;
use super::given_clips::GivenClips;
use super::implied_rig;
use super::inputs::{AssetInput, SortedInputs};
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::names::{NameIndex, NameMatch};
use crate::compile::build::clips::ClipList;
use crate::document::{self, InlineOrFile, Kind, Motion, PointOrMarker, Readable, Set, Texture};
use crate::json::{JsonFile, Place};
use crate::scene::Marker;

/// `None` if the report says why.
pub fn scene(
    inputs: &SortedInputs,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<document::Scene> {
    let camera = read_single(inputs, report);
    let mut scene = if inputs.documents_of(Kind::Scene).next().is_some() {
        from_scene_file(inputs, clip, cache, report)?
    } else if !inputs.levels.is_empty() {
        from_levels(inputs, clip, cache, report)?
    } else {
        document::Scene { actors: vec![actor(inputs, clip, cache, report)?], ..document::Scene::default() }
    };
    replace_if_given(&mut scene.camera, camera);
    Some(scene)
}

fn from_scene_file(
    inputs: &SortedInputs,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<document::Scene> {
    for input in inputs.descriptions() {
        if !matches!(input.kind, Some(Kind::Scene | Kind::Camera)) {
            let message = format!("this is {}, but a whole scene is given too", input.noun);
            let help = "name this file in the scene's `set`, or in one of its actors or props";
            report.add(Finding::error(Code::WrongPart, message).help(help), &input.path);
        }
    }
    let mut scene = read_scene(inputs.single_document(Kind::Scene, report)?, cache, report)?;
    if let Some(clip) = clip {
        play_in_scene(&mut scene, clip, cache, report);
    }
    Some(scene)
}

/// Reads a scene file. A `model` that is no file, and is not quite the name of an entry of `models`, gets that entry.
pub fn read_scene(file: &Arc<JsonFile>, cache: &FileCache, report: &mut Report) -> Option<document::Scene> {
    let mut scene = document::Scene::read_file(file, report)?;
    let models = mem::take(&mut scene.models);
    let names: NameIndex = NameIndex::new(models.iter().map(|(name, _)| name.value.as_str()));
    for object in scene.actors.iter_mut().chain(&mut scene.props) {
        if let InlineOrFile::File(name) = &object.model
            && let NameMatch::Loose(entry) = names.find(&name.value)
            && !is_builtin(name.value.as_ref())
            && !cache.is_file(&name.value, &name.place)
        {
            object.model = models[entry].1.clone();
        }
    }
    Some(scene)
}

/// The levels alone, or with an actor at the spawn point.
fn from_levels(
    inputs: &SortedInputs,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<document::Scene> {
    let sets = inputs.levels.iter().map(|path| set_of_level(path)).collect();
    let mut scene = document::Scene { sets, ..document::Scene::default() };
    let count_without_cameras =
        inputs.descriptions().filter(|input| input.kind != Some(Kind::Camera)).count();
    if count_without_cameras > inputs.levels.len() {
        let spawn = Place::File(inputs.levels[0].as_path().into()).of(Marker::SPAWN.into());
        let position = PointOrMarker { marker: Some(spawn), ..PointOrMarker::default() };
        scene.actors.push(document::Object { position, ..actor(inputs, clip, cache, report)? });
    } else if let Some(clip) = clip {
        play_in_scene(&mut scene, clip, cache, report);
    }
    Some(scene)
}

fn set_of_level(path: &Path) -> Set {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Set::new(Place::File(path.into()).of(name))
}

/// Only a scene of one actor leaves no doubt about who is to play `clip`.
fn play_in_scene(scene: &mut document::Scene, clip: &str, cache: &mut FileCache, report: &mut Report) {
    if let [actor] = &mut scene.actors[..] {
        let clips = ClipList::of_actor(actor, cache.asset_of(&actor.model, report).as_deref());
        if !clips.0.is_empty() {
            actor.acting.animation = clips.choose(clip, "the actor", &(), report);
            return;
        }
    }
    let message = format!("the clip {} is ignored: a scene names its own motions", quoted(clip));
    report.add(Finding::warning(Code::UnknownClip, message), &());
}

/// Puts one actor together. A model, a skeleton, a motion or an image replaces that of an actor's file.
fn actor(
    inputs: &SortedInputs,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<document::Object> {
    let mut actor = match inputs.single_document(Kind::Actor, report) {
        Some(file) => document::Object::read_file(file, report)?,
        None => document::Object::default(),
    };
    let has_actor_file = actor.place.is_some();
    replace_if_given(&mut actor.model, read_single(inputs, report));
    replace_if_given(&mut actor.acting.skeleton, read_single(inputs, report));
    let model_input = model_input(inputs, &actor);
    if let Some(input) = model_input {
        actor.model = InlineOrFile::Inline(Arc::clone(&input.asset.model));
    }

    let asset = cache.asset_of(&actor.model, report);
    let given = GivenClips::read(inputs, model_input, report);
    let given_clips = given.give_to(&mut actor, asset.as_deref());
    let all_clips = ClipList::of_actor(&actor, asset.as_deref());
    let animation = if let Some(clip) = clip {
        match given.of_file_named(clip) {
            Some(clips) => clips.default_clip(),
            None => all_clips.choose(clip, "the input", &(), report),
        }
    } else if let Some(AssetInput { path, asset, clip: Some(clip) }) = model_input {
        ClipList::of_asset(asset).choose(clip, "this file", &path.as_path(), report)
    } else if given_clips.0.is_empty() && !has_actor_file {
        // An actor's file says what it plays, if only to stand still.
        default_clip(&all_clips, report)
    } else {
        default_clip(&given_clips, report)
    };
    replace_if_given(&mut actor.acting.animation, animation);
    if let Some(image) = inputs.single_image(report) {
        actor.texture = Some(Texture::Input(image.clone()));
    }

    if inputs.is_incomplete && is_absent(&actor.acting.skeleton) {
        actor.acting.skeleton = InlineOrFile::Broken;
    }
    if !given_clips.0.is_empty() {
        implied_rig::run(&mut actor, asset.as_deref(), cache, report);
    }
    if is_absent(&actor.model) && is_absent(&actor.acting.skeleton) && !has_actor_file {
        let input = inputs.descriptions().next()?;
        let message = format!("this is {}, and there is no model to go with it", input.noun);
        let help = "give a model file too, or a scene";
        report.add(Finding::error(Code::WrongPart, message).help(help), &input.path);
        return None;
    }
    Some(actor)
}

/// The asset that gives the actor a model, if it needs one: the first with faces, unless a later one has no clips to
/// give instead. A stick figure shows only the skeleton that it came with.
fn model_input<'a>(inputs: &'a SortedInputs, actor: &document::Object) -> Option<&'a AssetInput> {
    let best = inputs.assets.iter().min_by_key(|input| {
        (input.asset.is_stick_figure, input.clip.is_some(), !input.asset.clips.is_empty())
    })?;
    let is_needed =
        is_absent(&actor.model) && (!best.asset.is_stick_figure || is_absent(&actor.acting.skeleton));
    is_needed.then_some(best)
}

fn default_clip(clips: &ClipList, report: &mut Report) -> InlineOrFile<Motion> {
    if clips.0.len() > 1 {
        let played = match clips.default_number() {
            0 => "the first is played".to_owned(),
            number => format!("{} is the first that moves, and is played", quoted(&clips.0[number].0)),
        };
        let message = format!("of the clips {}, {played}", listed(clips.names()));
        report.add(Finding::note(Code::SeveralClips, message).help("choose another with `--clip`"), &());
    }
    clips.default_clip()
}

/// Reads the one input of this kind, if there is one.
fn read_single<T: Readable>(inputs: &SortedInputs, report: &mut Report) -> InlineOrFile<T> {
    inputs.single_document(T::KIND, report).map_or(InlineOrFile::Absent, |file| read(file, report))
}

fn read<T: Readable>(file: &Arc<JsonFile>, report: &mut Report) -> InlineOrFile<T> {
    T::read_file(file, report).map_or(InlineOrFile::Broken, |value| InlineOrFile::Inline(value.into()))
}

fn is_absent<T>(value: &InlineOrFile<T>) -> bool {
    matches!(value, InlineOrFile::Absent)
}

fn replace_if_given<T>(value: &mut InlineOrFile<T>, replacement: InlineOrFile<T>) {
    if !is_absent(&replacement) {
        *value = replacement;
    }
}
