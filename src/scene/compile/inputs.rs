//! Makes one scene document out of the files that were given, each recognised by its content.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::library::Library;
use crate::assets;
use crate::diagnostic::{Finding, Report, listed, nearest, quoted};
use crate::format::document::{Motion, Object, Part, Scene, Texture};
use crate::format::{JsonFile, Kind, Readable};

pub enum Input {
    File(PathBuf),
    /// The contents of a file that need not exist.
    Text(PathBuf, Vec<u8>),
}

/// What an input is to the scene.
#[cfg(feature = "preview")]
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Json(Kind),
    Image,
}

#[cfg(feature = "preview")]
impl Role {
    /// `None` if the file cannot be read, or is nothing known.
    pub fn of_file(path: &Path) -> Option<Self> {
        let mut sorted = Sorted::default();
        sorted.add(Input::File(path.to_owned()), &mut Library::default(), &mut Report::default())?;
        Some(sorted.json.first().map_or(Self::Image, |&(kind, ..)| Self::Json(kind)))
    }
}

/// The inputs, sorted by what they hold.
#[derive(Default)]
struct Sorted {
    json: Vec<(Kind, PathBuf, Arc<JsonFile>)>,
    images: Vec<PathBuf>,
    /// Some input could not be read, and may be the part that seems to be missing.
    incomplete: bool,
}

pub fn assemble(
    inputs: Vec<Input>,
    clip: Option<&str>,
    library: &mut Library,
    report: &mut Report,
) -> Option<Scene> {
    let mut sorted = Sorted::default();
    for input in inputs {
        sorted.incomplete |= sorted.add(input, library, report).is_none();
    }
    let camera = sorted.only(Kind::Camera, report);
    let mut scene = if sorted.has(Kind::Scene) {
        sorted.refuse_parts_beside_scene(clip, report);
        Scene::read_file(sorted.single(Kind::Scene, report)?, report)?
    } else {
        Scene { actors: vec![sorted.actor(clip, report)?], ..Scene::default() }
    };
    replace(&mut scene.camera, camera);
    Some(scene)
}

fn replace<T>(part: &mut Part<T>, with: Part<T>) {
    if !matches!(with, Part::Absent) {
        *part = with;
    }
}

fn read<T: Readable>(file: &Arc<JsonFile>, report: &mut Report) -> Part<T> {
    T::read_file(file, report).map_or(Part::Broken, |value| Part::Inline(value.into()))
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
        report.add(Finding::error("wrong-part", message).help(help), &path);
    }
    Some(first)
}

impl Sorted {
    fn add(&mut self, input: Input, library: &mut Library, report: &mut Report) -> Option<()> {
        let (bytes, path) = match input {
            Input::File(path) => (library.read(&path, &path.as_path(), report)?, path),
            Input::Text(path, bytes) => (bytes, path),
        };
        if assets::is_image(&bytes, &path) {
            self.images.push(path);
            return Some(());
        }
        let file = JsonFile::parse(&path, bytes, report)?;
        let Some(kind) = Kind::of(&file) else {
            Kind::report_unknown(&file, report);
            return None;
        };
        self.json.push((kind, path, file));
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

    fn only<T: Readable>(&self, kind: Kind, report: &mut Report) -> Part<T> {
        self.single(kind, report).map_or(Part::Absent, |file| read(file, report))
    }

    fn described(&self) -> impl Iterator<Item = (Option<Kind>, &Path, &'static str)> {
        let json = self.json.iter().map(|(kind, path, _)| (Some(*kind), path.as_path(), kind.with_article()));
        json.chain(self.images.iter().map(|path| (None, path.as_path(), "an image")))
    }

    fn refuse_parts_beside_scene(&self, clip: Option<&str>, report: &mut Report) {
        for (kind, path, what) in self.described() {
            if !matches!(kind, Some(Kind::Scene | Kind::Camera)) {
                let finding =
                    Finding::error("wrong-part", format!("this is {what}, but a whole scene is given too"));
                report.add(finding.help("name this file in one of the scene's actors or props"), &path);
            }
        }
        if let Some(clip) = clip {
            let message = format!("the clip {} is ignored: a scene names its own motions", quoted(clip));
            report.add(Finding::warning("unknown-clip", message), &());
        }
    }

    fn actor(&self, clip: Option<&str>, report: &mut Report) -> Option<Object> {
        let mut actor = match self.single(Kind::Actor, report) {
            Some(file) => Object::read_file(file, report)?,
            None => Object::default(),
        };
        replace(&mut actor.model, self.only(Kind::Model, report));
        replace(&mut actor.skeleton, self.only(Kind::Skeleton, report));
        replace(&mut actor.animation, self.motion(clip, report));
        let image = first_of(self.images.iter().map(|path| (path.as_path(), path)), "an image", report);
        actor.texture = image.cloned().map(Texture::Input).or(actor.texture);

        if self.incomplete && matches!(actor.skeleton, Part::Absent) {
            actor.skeleton = Part::Broken;
        }
        if matches!((&actor.model, &actor.skeleton), (Part::Absent, Part::Absent)) && actor.place.is_none() {
            let (_, path, what) = self.described().next()?;
            let finding =
                Finding::error("wrong-part", format!("this is {what}, and there is no model to go with it"));
            report.add(finding.help("give a model file too, or a scene"), &path);
            return None;
        }
        Some(actor)
    }

    /// The motion that `clip` chooses by name, file name or number, or else the first.
    fn motion(&self, clip: Option<&str>, report: &mut Report) -> Part<Motion> {
        let mut motions: Vec<_> =
            self.all(Kind::Motion).map(|(path, file)| (path, read::<Motion>(file, report))).collect();
        let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name_of = |(path, motion): &(&Path, Part<Motion>)| match motion {
            Part::Inline(motion) => motion.name.clone().unwrap_or_else(|| stem(path)),
            _ => stem(path),
        };
        let names: Vec<_> = motions.iter().map(name_of).collect();
        let names = || names.iter().map(String::as_str);
        let chosen = match clip {
            None if motions.is_empty() => return Part::Absent,
            None => {
                if motions.len() > 1 {
                    let message = format!("of the motions {}, the first is played", listed(names()));
                    report.add(
                        Finding::note("several-clips", message).help("choose another with `--clip`"),
                        &(),
                    );
                }
                0
            }
            Some(clip) => {
                let by_name = names().position(|name| name == clip);
                let by_file = || motions.iter().position(|(path, _)| stem(path) == clip);
                let by_number = || clip.parse().ok().filter(|&number| number < motions.len());
                let Some(chosen) = by_name.or_else(by_file).or_else(by_number) else {
                    let known = match motions.len() {
                        0 => "no motion file is given".to_owned(),
                        _ => format!("the clips, numbered from 0, are {}", listed(names())),
                    };
                    let finding =
                        Finding::error("unknown-clip", format!("there is no clip {}: {known}", quoted(clip)));
                    report.add(finding.suggest(nearest(clip, names())), &());
                    return Part::Broken;
                };
                chosen
            }
        };
        motions.swap_remove(chosen).1
    }
}
