//! Finds the motion that a name, a number, a file or `file#clip` means.

use std::sync::Arc;

use super::skeleton::Rig;
use super::unknown_clip::{self, Elsewhere};
use crate::anim::Blend;
use crate::base::diagnostic::{Code, Finding, Locate, Report, quoted};
use crate::base::names::{NameForm, NameIndex, caseless, composed};
use crate::compile::load::builtin::is_builtin;
use crate::compile::load::cache::{Content, FileCache, Resolved};
use crate::compile::load::reference::{has_known_ending, split_reference};
use crate::document::{self, Asset, InlineOrFile, Kind, Model, Motion, Space};
use crate::json::{JsonFile, Located};

/// Names may lead from file to file, and could go round in a ring.
const MAX_STEPS: usize = 16;
/// The built-in figure's `idle`, `walk`, `run` and `wave`, which keep their numbers.
const FIRST_BUILT_IN_CLIPS: usize = 4;
/// A smaller change between keys is an exporter's rounding.
const LEAST_CHANGE: f64 = 1e-4;

/// By its name, then by its number, and then, if just one fits, whatever the case and the `Armature|` before it.
pub fn find_clip(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let names = || names.iter().map(|name| name.as_ref());
    by_name_or_number(names(), wanted).or_else(|| loose_index(names(), wanted).find(wanted).only())
}

fn by_name_or_number<'a>(mut names: impl ExactSizeIterator<Item = &'a str>, wanted: &str) -> Option<usize> {
    let count = names.len();
    names.position(|name| name == wanted).or_else(|| wanted.parse().ok().filter(|&number| number < count))
}

/// The index in which to look for `wanted`. The start of `file#Armature|Walk` is no prefix that may be dropped.
fn loose_index<'a>(names: impl Iterator<Item = &'a str>, wanted: &str) -> NameIndex {
    const BLOCKBENCH_PREFIX: &str = "animation.";
    const FORMS: [NameForm; 4] = [
        composed,
        caseless,
        |name| caseless(name.rsplit('|').next().unwrap_or(name)),
        |name| {
            // Blockbench calls its clips `animation.zombie.walk`.
            let separator = if name.starts_with(BLOCKBENCH_PREFIX) { '.' } else { '|' };
            caseless(name.rsplit(separator).next().unwrap_or(name))
        },
    ];
    if wanted.rsplit_once('|').is_some_and(|(prefix, _)| prefix.contains('#')) {
        NameIndex::new(names)
    } else if wanted.starts_with(BLOCKBENCH_PREFIX) {
        NameIndex::with_forms(names, &FORMS[..3])
    } else {
        NameIndex::with_forms(names, &FORMS)
    }
}

/// Motions by name, in the order of their numbers.
#[derive(Clone, Default)]
pub struct ClipList(pub Vec<(String, InlineOrFile<Motion>)>);

impl ClipList {
    pub fn of_asset(asset: &Asset) -> Self {
        Self(asset.clips.iter().map(entry).collect())
    }

    /// The actor's own `clips`, and then its model's, unless the actor's end with those under other names.
    pub fn of_actor(actor: &document::Object, asset: Option<&Asset>) -> Self {
        let mut clips = actor.acting.clips.to_vec();
        let mut of_model = asset.map(Self::of_asset).unwrap_or_default().0;
        let are_listed = clips.len() >= of_model.len()
            && clips.iter().rev().zip(of_model.iter().rev()).all(|(a, b)| is_same_clip(&a.1, &b.1));
        if !are_listed {
            // Scenes that call their own `Jump` by any spelling must not get the built-in figure's instead.
            if matches!(&actor.model, InlineOrFile::File(name) if is_builtin(name.value.as_ref())) {
                let own: Vec<_> = clips.iter().map(|clip| caseless(&clip.0)).collect();
                let mut acting = of_model.split_off(FIRST_BUILT_IN_CLIPS.min(of_model.len()));
                acting.retain(|clip| !own.contains(&clip.0));
                of_model.extend(acting);
            }
            clips.extend(of_model);
        }
        Self(clips)
    }

    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The number of the clip that plays if none is chosen. Exporters often put a take that does not move first.
    pub fn default_number(&self) -> usize {
        let is_still_take = |clip: &InlineOrFile<Motion>| match clip {
            InlineOrFile::Inline(motion) => motion.space == Space::Local && !moves(motion),
            _ => false,
        };
        self.0.iter().position(|(_, clip)| !is_still_take(clip)).unwrap_or(0)
    }

    pub fn default_clip(&self) -> InlineOrFile<Motion> {
        self.0.get(self.default_number()).map_or(InlineOrFile::Absent, |(_, clip)| clip.clone())
    }

    /// As [`find_clip`], but a clip that was named after its file still answers to the name that it has in that.
    fn position(&self, wanted: &str) -> Option<usize> {
        let is_called = |(_, clip): &(String, InlineOrFile<Motion>)| match clip {
            InlineOrFile::Inline(motion) => motion.name.as_deref() == Some(wanted),
            _ => false,
        };
        by_name_or_number(self.names(), wanted)
            .or_else(|| self.0.iter().position(is_called))
            .or_else(|| loose_index(self.names(), wanted).find(wanted).only())
    }

    pub fn find(&self, wanted: &str) -> Option<&InlineOrFile<Motion>> {
        self.position(wanted).map(|index| &self.0[index].1)
    }

    /// What the clip is called here, if it is one of these.
    pub fn name_of(&self, clip: &InlineOrFile<Motion>) -> Option<&str> {
        let is_same = |(_, other): &(String, InlineOrFile<Motion>)| is_same_clip(other, clip);
        let named = if let InlineOrFile::File(name) = clip { self.position(&name.value) } else { None };
        named.or_else(|| self.0.iter().position(is_same)).map(|index| self.0[index].0.as_str())
    }

    /// As `find`, and reports a wrong name. `owner` is what should have the clip.
    pub fn choose(
        &self,
        wanted: &str,
        owner: &str,
        place: &dyn Locate,
        report: &mut Report,
    ) -> InlineOrFile<Motion> {
        if let Some(clip) = self.find(wanted) {
            return clip.clone();
        }
        report.add(self.unknown(wanted, owner, None), place);
        InlineOrFile::Broken
    }

    fn unknown(&self, wanted: &str, owner: &str, elsewhere: Option<Elsewhere>) -> Finding {
        let unknown = unknown_clip::finding(wanted, self, owner, elsewhere);
        loose_index(self.names(), wanted).explain(wanted, "clips", unknown)
    }
}

fn moves(motion: &Motion) -> bool {
    fn changes<V: Blend>(keys: &[(f64, V)]) -> bool {
        keys.iter().any(|key| key.1.distance_to(keys[0].1) > LEAST_CHANGE)
    }
    let mut curves = motion.tracks.iter().map(|track| &track.curves);
    curves.any(|curves| {
        changes(&curves.rot) || changes(&curves.quat) || changes(&curves.pos) || changes(&curves.scale)
    }) || motion.morphs.iter().any(|(_, curve)| changes(&curve.weights))
}

fn is_same_clip(a: &InlineOrFile<Motion>, b: &InlineOrFile<Motion>) -> bool {
    match (a, b) {
        (InlineOrFile::Inline(a), InlineOrFile::Inline(b)) => Arc::ptr_eq(a, b),
        (InlineOrFile::File(a), InlineOrFile::File(b)) => a.value == b.value,
        _ => false,
    }
}

fn entry(motion: &Arc<Motion>) -> (String, InlineOrFile<Motion>) {
    (motion.name.clone().unwrap_or_default(), InlineOrFile::Inline(Arc::clone(motion)))
}

pub struct FoundMotion {
    pub motion: Arc<Motion>,
    /// The skeleton that it was made for, if that is known.
    pub skeleton: Option<Arc<document::Skeleton>>,
    /// The model that came with that skeleton, if that is known.
    pub model: Option<Arc<Model>>,
}

/// What a file has to play.
#[derive(Default)]
struct FileClips {
    clips: ClipList,
    /// The one that the file's own actor plays.
    default: InlineOrFile<Motion>,
    /// That actor's skeleton.
    skeleton: InlineOrFile<document::Skeleton>,
    /// Its model, if that is written in place.
    model: Option<Arc<Model>>,
}

/// Where the next name is looked up: the actor, or the last file that a name led to.
struct Scope {
    clips: ClipList,
    /// Its quoted name, for messages.
    owner: String,
    /// For a motion that does not say which skeleton it was made for.
    skeleton: InlineOrFile<document::Skeleton>,
    /// The model that goes with that skeleton.
    model: Option<Arc<Model>>,
}

pub struct ClipFinder<'a> {
    pub cache: &'a mut FileCache,
    pub report: &'a mut Report,
    /// The actor's, for advice. `None` if it is broken.
    pub rig: Option<&'a Rig>,
}

impl ClipFinder<'_> {
    /// The motion that `clip` means for an actor of this name that has these `clips`.
    pub fn find(&mut self, clip: &InlineOrFile<Motion>, clips: ClipList, actor: &str) -> Option<FoundMotion> {
        let mut scope = Scope { clips, owner: quoted(actor), skeleton: InlineOrFile::Absent, model: None };
        let mut clip = clip.clone();
        let mut steps = 0;
        while let InlineOrFile::File(name) = &clip {
            if steps == MAX_STEPS {
                let finding =
                    Finding::error(Code::UnknownClip, "leads from name to name, and never to a motion");
                self.report.add_for_field(finding, &name.place);
                return None;
            }
            clip = self.follow(name, &mut scope)?;
            steps += 1;
        }
        let InlineOrFile::Inline(motion) = clip else { return None };
        let (written, model) = match &motion.skeleton {
            InlineOrFile::Absent => (&scope.skeleton, scope.model),
            written => (written, None),
        };
        let skeleton = match self.cache.motion_skeleton(written, self.report) {
            Resolved::Broken => return None,
            skeleton => skeleton.found(),
        };
        let asset = skeleton.as_ref().and_then(|skeleton| self.cache.asset_with_skeleton(skeleton));
        let model = asset.map(|asset| Arc::clone(&asset.model)).or(model);
        Some(FoundMotion { motion, skeleton, model })
    }

    /// The names of a file's clips.
    pub fn names_in(&mut self, file: &Located<String>) -> Vec<String> {
        let content = self.cache.open_named(file, self.report);
        let clips = content.and_then(|content| self.clips_in(&content, file)).unwrap_or_default().clips;
        clips.names().map(str::to_owned).collect()
    }

    /// What a name stands for, which may be another name. If it names a file, that becomes the scope.
    fn follow(&mut self, name: &Located<String>, scope: &mut Scope) -> Option<InlineOrFile<Motion>> {
        let (file, wanted) = split_reference(&name.value, |file| self.cache.is_file(file, &name.place));
        let is_file = self.cache.is_file(file, &name.place);
        // Only a clip of exactly this name hides a file.
        let may_be_listed =
            !(is_file && has_known_ending(file)) || scope.clips.names().any(|other| other == name.value);
        match scope.clips.find(&name.value) {
            // `"clips": {"wave.json": "wave.json"}` means the file.
            Some(InlineOrFile::File(next)) if next.value == name.value => {}
            Some(clip) if may_be_listed => return Some(clip.clone()),
            _ => {}
        }
        if !is_file && wanted.is_none() && !looks_like_a_file(file, &scope.clips) {
            self.report_bare_name(name, scope);
            return None;
        }
        let file = name.place.of(file.to_owned());
        let content = self.cache.open_named(&file, self.report)?;
        let FileClips { clips, default, skeleton, model } = self.clips_in(&content, &file)?;
        scope.clips = clips;
        scope.owner = quoted(&file.value);
        if !matches!(skeleton, InlineOrFile::Absent) {
            scope.skeleton = skeleton;
            scope.model = model;
        }
        if wanted.is_none() && !matches!(default, InlineOrFile::Absent) {
            return Some(default);
        }
        let wanted = wanted.map_or_else(|| scope.clips.default_number().to_string(), str::to_owned);
        Some(scope.clips.choose(&wanted, &scope.owner, &name.place, self.report))
    }

    /// For a name that leads to no other clip and to no file.
    fn report_bare_name(&mut self, name: &Located<String>, scope: &Scope) {
        let finding = if scope.clips.find(&name.value).is_some() {
            let message = format!("the clip {} names itself, so nothing plays", quoted(&name.value));
            Finding::note(Code::UnknownClip, message).help("remove it from `clips`, or give it a motion")
        } else {
            let elsewhere = Elsewhere::find(name, &scope.clips, self.rig, self.cache);
            scope.clips.unknown(&name.value, &scope.owner, elsewhere)
        };
        self.report.add(finding, &name.place);
    }

    fn clips_in(&mut self, content: &Content, name: &Located<String>) -> Option<FileClips> {
        let clips = match content {
            Content::Asset(asset) => ClipList::of_asset(asset),
            Content::Json(file) if matches!(Kind::of(file), Some(Kind::Scene | Kind::Actor)) => {
                return self.clips_of_first_actor(file);
            }
            _ => ClipList(vec![entry(&self.cache.document_in(content, name, self.report)?)]),
        };
        Some(FileClips { clips, ..FileClips::default() })
    }

    /// `file` holds a scene or an actor.
    fn clips_of_first_actor(&mut self, file: &Arc<JsonFile>) -> Option<FileClips> {
        if Kind::of(file) == Some(Kind::Scene) {
            let scene: Arc<document::Scene> = self.cache.read_document(file, self.report)?;
            Some(scene.actors.first().map(|actor| self.clips_of(actor)).unwrap_or_default())
        } else {
            let actor: Arc<document::Object> = self.cache.read_document(file, self.report)?;
            Some(self.clips_of(&actor))
        }
    }

    fn clips_of(&mut self, actor: &document::Object) -> FileClips {
        let asset = self.cache.asset_of(&actor.model, self.report);
        FileClips {
            clips: ClipList::of_actor(actor, asset.as_deref()),
            default: actor.acting.animation.clone(),
            skeleton: actor.acting.skeleton.clone(),
            model: if let InlineOrFile::Inline(model) = &actor.model {
                Some(Arc::clone(model))
            } else {
                None
            },
        }
    }
}

/// Clips have dots in their names too, as in `Walk.001`, so only a known ending counts where there are clips.
fn looks_like_a_file(name: &str, clips: &ClipList) -> bool {
    has_known_ending(name)
        || is_builtin(name.as_ref())
        || name.contains(['/', '\\'])
        || clips.0.is_empty() && name.contains('.')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blockbench_clip_answers_to_its_last_word_but_not_to_another_creatures_name() {
        let names = ["animation.zombie.walk", "animation.a|run"];
        let found = ["Walk", "run", "animation.skeleton.walk"].map(|wanted| find_clip(&names, wanted));
        assert_eq!(found, [Some(0), Some(1), None]);
    }
}
