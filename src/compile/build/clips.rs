//! Finds the motion that a name, a number, a file or `file#clip` means.

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::{Code, Finding, Locate, Report, listed_in_full, nearest, quoted};
use crate::compile::load::builtin::is_builtin;
use crate::compile::load::cache::{Content, FileCache, Resolved};
use crate::document::{Asset, InlineOrFile, Kind, Motion, Object, Scene, Skeleton};
use crate::json::{JsonFile, Located};

/// Motions by name, in the order of their numbers.
#[derive(Clone, Default)]
pub struct Clips(pub Vec<(String, InlineOrFile<Motion>)>);

/// By its name, then by its number, and then, if just one fits, whatever the case and the `Armature|` before it.
pub fn find_clip(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let short = |name: &str| name.rsplit('|').next().unwrap_or(name).to_lowercase();
    let by_number = || wanted.parse().ok().filter(|&number| number < names.len());
    let loosely = || {
        let mut fits = (0..names.len()).filter(|&index| short(names[index].as_ref()) == short(wanted));
        fits.next().filter(|_| fits.next().is_none())
    };
    names.iter().position(|name| name.as_ref() == wanted).or_else(by_number).or_else(loosely)
}

impl Clips {
    pub fn of_asset(asset: &Asset) -> Self {
        Self(
            asset
                .clips
                .iter()
                .map(|clip| (clip.name.clone().unwrap_or_default(), InlineOrFile::Inline(Arc::clone(clip))))
                .collect(),
        )
    }

    /// Its own `clips`, then its model's.
    pub fn of_actor(actor: &Object, asset: Option<&Asset>) -> Self {
        Self(actor.clips.iter().cloned().chain(asset.map(Self::of_asset).unwrap_or_default().0).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    fn position(&self, wanted: &str) -> Option<usize> {
        find_clip(&Vec::from_iter(self.names()), wanted)
    }

    pub fn find(&self, wanted: &str) -> Option<&InlineOrFile<Motion>> {
        self.position(wanted).map(|index| &self.0[index].1)
    }

    /// What the clip is called here, if it is one of these.
    pub fn name_of(&self, clip: &InlineOrFile<Motion>) -> Option<&str> {
        let is_it = |(_, own): &(String, InlineOrFile<Motion>)| match (own, clip) {
            (InlineOrFile::Inline(own), InlineOrFile::Inline(clip)) => Arc::ptr_eq(own, clip),
            (InlineOrFile::File(own), InlineOrFile::File(clip)) => own.value == clip.value,
            _ => false,
        };
        let named = if let InlineOrFile::File(name) = clip { self.position(&name.value) } else { None };
        named.or_else(|| self.0.iter().position(is_it)).map(|index| self.0[index].0.as_str())
    }

    /// As `find`, and reports a wrong name. `owner` is what should have the clip.
    pub fn choose(
        &self,
        wanted: &str,
        owner: &str,
        place: &dyn Locate,
        report: &mut Report,
    ) -> InlineOrFile<Motion> {
        self.find(wanted).cloned().unwrap_or_else(|| {
            let known = match self.0.len() {
                0 => format!("{owner} has no clips"),
                _ => format!("the clips of {owner}, numbered from 0, are {}", listed_in_full(self.names())),
            };
            let finding =
                Finding::error(Code::UnknownClip, format!("there is no clip {}: {known}", quoted(wanted)));
            report.add(finding.suggest(nearest(wanted, self.names())), place);
            InlineOrFile::Broken
        })
    }
}

/// A motion, and the skeleton that it was made for, if that is known.
pub struct Performance {
    pub motion: Arc<Motion>,
    pub skeleton: Option<Arc<Skeleton>>,
}

/// Names may lead from file to file, and could go round in a ring.
const MOST_STEPS: usize = 16;

pub struct Finder<'a> {
    pub cache: &'a mut FileCache,
    pub report: &'a mut Report,
}

impl Finder<'_> {
    /// What an actor with these `clips` plays. `actor` is its name.
    pub fn performance(
        &mut self,
        animation: &InlineOrFile<Motion>,
        clips: Clips,
        actor: &str,
    ) -> Option<Performance> {
        let (mut part, mut clips, mut owner, mut lender) =
            (animation.clone(), clips, quoted(actor), InlineOrFile::Absent);
        for step in 0.. {
            let name = match part {
                InlineOrFile::Absent | InlineOrFile::Broken => break,
                InlineOrFile::File(name) => name,
                InlineOrFile::Inline(motion) => {
                    let skeleton = if matches!(motion.skeleton, InlineOrFile::Absent) {
                        &lender
                    } else {
                        &motion.skeleton
                    };
                    return match self.cache.resolve(skeleton, self.report) {
                        Resolved::Broken => None,
                        skeleton => Some(Performance { skeleton: skeleton.found(), motion }),
                    };
                }
            };
            if step == MOST_STEPS {
                self.report.add_about(
                    Finding::error(Code::UnknownClip, "leads from name to name, and never to a motion"),
                    &name.place,
                );
                break;
            }
            // `"clips": {"wave.json": "wave.json"}` means the file.
            let own = clips
                .find(&name.value)
                .filter(|own| !matches!(own, InlineOrFile::File(next) if next.value == name.value));
            if let Some(own) = own {
                part = own.clone();
                continue;
            }
            let exists = |name: &str, referrer: &Path| {
                self.cache.store.find(name, referrer).is_ok_and(|path| path.is_file())
            };
            let is_file = exists(&name.value, name.place.path());
            let (file, clip) = name
                .value
                .split_once('#')
                .filter(|_| !is_file)
                .map_or((&*name.value, None), |(file, clip)| (file, Some(clip)));
            if !is_file && clip.is_none() && !looks_like_a_file(file, &clips) {
                clips.choose(file, &owner, &name.place, self.report);
                break;
            }
            let file = name.place.of(file.to_owned());
            let content = self.cache.open_named(&file, self.report)?;
            let (offered, default, skeleton) = self.offer(&content, &file)?;
            (clips, owner) = (offered, quoted(&file.value));
            lender = if matches!(skeleton, InlineOrFile::Absent) { lender } else { skeleton };
            part = match (clip, default) {
                (None, InlineOrFile::Absent) => clips.choose("0", &owner, &name.place, self.report),
                (None, default) => default,
                (Some(clip), _) => clips.choose(clip, &owner, &name.place, self.report),
            };
        }
        None
    }

    /// A file's clips, the one that it plays, and their skeleton. A scene or an actor lends its own.
    fn offer(
        &mut self,
        content: &Content,
        name: &Located<String>,
    ) -> Option<(Clips, InlineOrFile<Motion>, InlineOrFile<Skeleton>)> {
        match content {
            Content::Asset(asset) => {
                return Some((Clips::of_asset(asset), InlineOrFile::Absent, InlineOrFile::Absent));
            }
            Content::Json(file) if matches!(Kind::of(file), Some(Kind::Scene | Kind::Actor)) => {
                return self.lend(file);
            }
            _ => {}
        }
        let motion: Arc<Motion> = self.cache.part_of(content, name, self.report)?;
        Some((
            Clips(vec![(motion.name.clone().unwrap_or_default(), InlineOrFile::Inline(motion))]),
            InlineOrFile::Absent,
            InlineOrFile::Absent,
        ))
    }

    fn lend(
        &mut self,
        file: &Arc<JsonFile>,
    ) -> Option<(Clips, InlineOrFile<Motion>, InlineOrFile<Skeleton>)> {
        let (scene, alone): (Arc<Scene>, Arc<Object>);
        let actor = if Kind::of(file) == Some(Kind::Scene) {
            scene = self.cache.read(file, self.report)?;
            scene.actors.first()
        } else {
            alone = self.cache.read(file, self.report)?;
            Some(&*alone)
        };
        let Some(actor) = actor else { return Some(Default::default()) };
        let asset = self.cache.asset_of(&actor.model, self.report);
        Some((Clips::of_actor(actor, asset.as_deref()), actor.animation.clone(), actor.skeleton.clone()))
    }
}

/// Clips have dots in their names too, as in `Walk.001`, so only a known ending counts where there are clips.
fn looks_like_a_file(name: &str, clips: &Clips) -> bool {
    let endings = ["json", "jsonc", "bvh", "glb", "gltf", "fbx", "vrm"];
    let has_ending = endings.iter().any(|ending| crate::import::has_ending(name.as_ref(), ending));
    has_ending
        || is_builtin(name.as_ref())
        || name.contains(['/', '\\'])
        || clips.0.is_empty() && name.parse::<usize>().is_err()
}
