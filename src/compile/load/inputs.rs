//! Makes one scene document out of the files that were given, each recognised by its content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DAffine3;

use super::builtin::is_builtin;
use super::cache::{Content, FileCache};
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::compile::build::clips::Clips;
use crate::document::{
    Asset, InlineOrFile, Kind, Motion, Object, PointOrMarker, Readable, Scene, Set, Texture,
};
use crate::json::{JsonFile, Place};
use crate::scene::Marker;

pub enum Input {
    File(PathBuf),
    /// The contents of a file that need not exist.
    Text(PathBuf, Vec<u8>),
}

/// What an input is to the scene.
#[cfg(feature = "preview")]
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Part(Kind),
    Image,
}

#[cfg(feature = "preview")]
impl Role {
    /// `None` if the file cannot be read, or is nothing known.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut sorted = Sorted::default();
        sorted.add(Input::File(path.to_owned()), &mut FileCache::default(), &mut Report::default())?;
        let foreign = sorted
            .assets
            .first()
            .map(|input| if input.asset.is_stick_figure { Kind::Motion } else { Kind::Model });
        let level = sorted.levels.first().map(|_| Kind::Scene);
        Some(
            sorted.json.first().map(|&(kind, ..)| kind).or(foreign).or(level).map_or(Self::Image, Self::Part),
        )
    }
}

/// A file from another tool, and the clip that was named after a `#`.
struct AssetInput {
    path: PathBuf,
    asset: Arc<Asset>,
    clip: Option<String>,
}

/// The inputs, sorted by what they hold.
#[derive(Default)]
struct Sorted {
    json: Vec<(Kind, PathBuf, Arc<JsonFile>)>,
    assets: Vec<AssetInput>,
    images: Vec<PathBuf>,
    levels: Vec<PathBuf>,
    /// Some input could not be read, and may be the part that seems to be missing.
    incomplete: bool,
}

pub fn assemble(
    inputs: Vec<Input>,
    clip: Option<&str>,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<Scene> {
    let mut sorted = Sorted::default();
    for input in inputs {
        sorted.incomplete |= sorted.add(input, cache, report).is_none();
    }
    let camera = sorted.only(Kind::Camera, report);
    let mut scene = if sorted.has(Kind::Scene) {
        sorted.refuse_parts_beside_scene(report);
        let mut scene = Scene::read_file(sorted.single(Kind::Scene, report)?, report)?;
        clip.inspect(|clip| choose_in_scene(&mut scene, clip, cache, report));
        scene
    } else if !sorted.levels.is_empty() {
        sorted.in_levels(clip, cache, report)?
    } else {
        Scene { actors: vec![sorted.actor(clip, cache, report)?], ..Scene::default() }
    };
    replace(&mut scene.camera, camera);
    Some(scene)
}

/// Only a scene of one actor leaves no doubt about who is meant.
fn choose_in_scene(scene: &mut Scene, clip: &str, cache: &mut FileCache, report: &mut Report) {
    if let [actor] = &mut scene.actors[..] {
        let clips = Clips::of_actor(actor, cache.asset_of(&actor.model, report).as_deref());
        if !clips.0.is_empty() {
            actor.animation = clips.choose(clip, "the actor", &(), report);
            return;
        }
    }
    let message = format!("the clip {} is ignored: a scene names its own motions", quoted(clip));
    report.add(Finding::warning(Code::UnknownClip, message), &());
}

fn replace<T>(part: &mut InlineOrFile<T>, with: InlineOrFile<T>) {
    if !matches!(with, InlineOrFile::Absent) {
        *part = with;
    }
}

fn read<T: Readable>(file: &Arc<JsonFile>, report: &mut Report) -> InlineOrFile<T> {
    T::read_file(file, report).map_or(InlineOrFile::Broken, |value| InlineOrFile::Inline(value.into()))
}

/// The first of `all`. Any others are reported.
fn first_of<'a, T>(
    mut all: impl Iterator<Item = (&'a Path, T)>,
    what: &str,
    report: &mut Report,
) -> Option<T> {
    let (first_path, first) = all.next()?;
    for (path, _) in all {
        let message = format!("this is {what}, and so is {}", quoted(&first_path.to_string_lossy()));
        let help = "give one of each part; to use several, name them in a scene's `actors` and `props`";
        report.add(Finding::error(Code::WrongPart, message).help(help), &path);
    }
    Some(first)
}

impl Sorted {
    fn add(&mut self, input: Input, cache: &mut FileCache, report: &mut Report) -> Option<()> {
        let (content, path, clip) = match input {
            Input::File(whole) => {
                let split =
                    whole.to_str().filter(|_| !whole.exists()).and_then(|whole| whole.rsplit_once('#'));
                let split = split.filter(|(file, _)| Path::new(file).is_file() || is_builtin(file.as_ref()));
                let (path, clip) =
                    split.map_or((whole.clone(), None), |(file, clip)| (file.into(), Some(clip.to_owned())));
                let content = cache.open(&path, &path.as_path(), report)?;
                if clip.is_some() && !matches!(content, Content::Asset(_)) {
                    let finding =
                        Finding::error(Code::UnknownClip, "only a file from another tool takes `#clip` here");
                    report.add(finding.help("use `--clip`"), &path.as_path());
                }
                (content, path, clip)
            }
            Input::Text(path, bytes) => (cache.hold(&path, bytes, report)?, path, None),
        };
        match content {
            Content::Image => self.images.push(path),
            Content::Level(_) => self.levels.push(path),
            Content::Asset(asset) => self.assets.push(AssetInput { path, asset, clip }),
            Content::Json(file) => {
                let Some(kind) = Kind::of(&file) else {
                    Kind::report_unknown(&file, report);
                    return None;
                };
                self.json.push((kind, path, file));
            }
        }
        Some(())
    }

    fn all(&self, wanted: Kind) -> impl Iterator<Item = (&Path, &Arc<JsonFile>)> {
        self.json
            .iter()
            .filter(move |(kind, ..)| *kind == wanted)
            .map(|(_, path, file)| (path.as_path(), file))
    }

    fn has(&self, kind: Kind) -> bool {
        self.all(kind).next().is_some()
    }

    fn single(&self, kind: Kind, report: &mut Report) -> Option<&Arc<JsonFile>> {
        first_of(self.all(kind), kind.with_article(), report)
    }

    fn only<T: Readable>(&self, kind: Kind, report: &mut Report) -> InlineOrFile<T> {
        self.single(kind, report).map_or(InlineOrFile::Absent, |file| read(file, report))
    }

    fn described(&self) -> impl Iterator<Item = (Option<Kind>, &Path, &'static str)> {
        let json = self.json.iter().map(|(kind, path, _)| (Some(*kind), path.as_path(), kind.with_article()));
        let assets = self.assets.iter().map(|input| (None, input.path.as_path(), "a model or a motion"));
        let levels = self.levels.iter().map(|path| (None, path.as_path(), "a level"));
        json.chain(assets)
            .chain(levels)
            .chain(self.images.iter().map(|path| (None, path.as_path(), "an image")))
    }

    fn refuse_parts_beside_scene(&self, report: &mut Report) {
        for (kind, path, what) in self.described() {
            if !matches!(kind, Some(Kind::Scene | Kind::Camera)) {
                let finding = Finding::error(
                    Code::WrongPart,
                    format!("this is {what}, but a whole scene is given too"),
                );
                report.add(
                    finding.help("name this file in the scene's `set`, or in one of its actors or props"),
                    &path,
                );
            }
        }
    }

    /// The levels alone, or with an actor at the spawn point.
    fn in_levels(&self, clip: Option<&str>, cache: &mut FileCache, report: &mut Report) -> Option<Scene> {
        let place = |path: &PathBuf| Place::File(path.as_path().into());
        let set = |path: &PathBuf| Set {
            file: place(path).of(path.file_name().unwrap_or_default().to_string_lossy().into_owned()),
            stage: DAffine3::IDENTITY,
            meshes: None,
            textures: None,
        };
        let mut scene = Scene { sets: self.levels.iter().map(set).collect(), ..Scene::default() };
        if self.described().filter(|(kind, ..)| *kind != Some(Kind::Camera)).count() > self.levels.len() {
            let position = PointOrMarker {
                marker: Some(place(&self.levels[0]).of(Marker::SPAWN.into())),
                ..PointOrMarker::default()
            };
            scene.actors.push(Object { position, ..self.actor(clip, cache, report)? });
        } else if let Some(clip) = clip {
            choose_in_scene(&mut scene, clip, cache, report);
        }
        Some(scene)
    }

    fn actor(&self, clip: Option<&str>, cache: &mut FileCache, report: &mut Report) -> Option<Object> {
        let mut actor = match self.single(Kind::Actor, report) {
            Some(file) => Object::read_file(file, report)?,
            None => Object::default(),
        };
        replace(&mut actor.model, self.only(Kind::Model, report));
        replace(&mut actor.skeleton, self.only(Kind::Skeleton, report));
        let body = self.body().filter(|body| {
            matches!(actor.model, InlineOrFile::Absent)
                && (!body.asset.is_stick_figure || matches!(actor.skeleton, InlineOrFile::Absent))
        });
        replace(
            &mut actor.model,
            body.map_or(InlineOrFile::Absent, |body| InlineOrFile::Inline(Arc::clone(&body.asset.model))),
        );
        let own = Clips::of_actor(&actor, cache.asset_of(&actor.model, report).as_deref());
        let given = self.motions(body, report);
        actor.clips.splice(..0, given.0.0.iter().cloned());
        let clip = clip.or(body.and_then(|body| body.clip.as_deref()));
        // An actor's file has its own say, if only to stand still.
        let chosen = choose(
            clip,
            given,
            if clip.is_none() && actor.place.is_some() { Clips::default() } else { own },
            report,
        );
        replace(&mut actor.animation, chosen);
        let image = first_of(self.images.iter().map(|path| (path.as_path(), path)), "an image", report);
        actor.texture = image.cloned().map(Texture::Input).or(actor.texture);

        if self.incomplete && matches!(actor.skeleton, InlineOrFile::Absent) {
            actor.skeleton = InlineOrFile::Broken;
        }
        if matches!((&actor.model, &actor.skeleton), (InlineOrFile::Absent, InlineOrFile::Absent))
            && actor.place.is_none()
        {
            let (_, path, what) = self.described().next()?;
            let finding = Finding::error(
                Code::WrongPart,
                format!("this is {what}, and there is no model to go with it"),
            );
            report.add(finding.help("give a model file too, or a scene"), &path);
            return None;
        }
        Some(actor)
    }

    /// The file that gives the model: the first with faces, unless a later one has no clips to give instead.
    fn body(&self) -> Option<&AssetInput> {
        self.assets.iter().min_by_key(|input| {
            (input.asset.is_stick_figure, input.clip.is_some(), !input.asset.clips.is_empty())
        })
    }

    /// The clips of every input but `body`, and the stem of each one's file.
    fn motions(&self, body: Option<&AssetInput>, report: &mut Report) -> (Clips, Vec<String>) {
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (mut clips, mut stems) = (Vec::new(), Vec::new());
        for (path, file) in self.all(Kind::Motion) {
            let motion = read::<Motion>(file, report);
            let name = if let InlineOrFile::Inline(motion) = &motion { motion.name.clone() } else { None };
            clips.push((name.unwrap_or_else(|| stem(path)), motion));
            stems.push(stem(path));
        }
        for input in self.assets.iter().filter(|&input| !body.is_some_and(|body| std::ptr::eq(body, input))) {
            let (own, path) = (Clips::of_asset(&input.asset), input.path.as_path());
            match &input.clip {
                Some(clip) => clips.push((clip.clone(), own.choose(clip, "this file", &path, report))),
                None if own.0.is_empty() => {
                    let finding = Finding::error(
                        Code::WrongPart,
                        "this file has no clips, and the model is given already",
                    );
                    report.add(
                        finding.help("to use several models, name them in a scene's `actors` and `props`"),
                        &path,
                    );
                }
                None => clips.extend(own.0),
            }
            stems.resize(clips.len(), stem(path));
        }
        (Clips(clips), stems)
    }
}

/// The motion that `clip` means by name, file name or number, or else the first. Those that are `given` beside the model
/// come before its `own`.
fn choose(
    clip: Option<&str>,
    (given, stems): (Clips, Vec<String>),
    own: Clips,
    report: &mut Report,
) -> InlineOrFile<Motion> {
    let Some(clip) = clip else {
        let offered = if given.0.is_empty() { own } else { given };
        if offered.0.len() > 1 {
            let message = format!("of the clips {}, the first is played", listed(offered.names()));
            report.add(Finding::note(Code::SeveralClips, message).help("choose another with `--clip`"), &());
        }
        return offered.0.into_iter().next().map_or(InlineOrFile::Absent, |(_, first)| first);
    };
    let by_file =
        stems.iter().position(|stem| stem == clip).filter(|_| given.names().all(|name| name != clip));
    let all = Clips(given.0.into_iter().chain(own.0).collect());
    by_file.map_or_else(|| all.choose(clip, "the input", &(), report), |index| all.0[index].1.clone())
}
