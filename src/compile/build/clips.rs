//! Finds the motion that a name, a number, a file or `file#clip` means.

use std::sync::Arc;

use crate::base::diagnostic::{Code, Finding, Locate, Report, listed_in_full, nearest, quoted};
use crate::compile::load::builtin::is_builtin;
use crate::compile::load::cache::{Content, FileCache, Resolved};
use crate::document::{self, Asset, InlineOrFile, Kind, Motion};
use crate::import::has_ending;
use crate::json::{JsonFile, Located};

/// Names may lead from file to file, and could go round in a ring.
const MAX_STEPS: usize = 16;

/// By its name, then by its number, and then, if just one fits, whatever the case and the `Armature|` before it.
pub fn find_clip(names: &[impl AsRef<str>], wanted: &str) -> Option<usize> {
    let short = |name: &str| name.rsplit('|').next().unwrap_or(name).to_lowercase();
    let by_number = || wanted.parse().ok().filter(|&number| number < names.len());
    let loosely = || {
        let mut fits = (0..names.len()).filter(|&index| short(names[index].as_ref()) == short(wanted));
        match (fits.next(), fits.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        }
    };
    names.iter().position(|name| name.as_ref() == wanted).or_else(by_number).or_else(loosely)
}

/// Motions by name, in the order of their numbers.
#[derive(Clone, Default)]
pub struct ClipList(pub Vec<(String, InlineOrFile<Motion>)>);

impl ClipList {
    pub fn of_asset(asset: &Asset) -> Self {
        Self(asset.clips.iter().map(entry).collect())
    }

    /// The actor's own `clips`, and then its model's.
    pub fn of_actor(actor: &document::Object, asset: Option<&Asset>) -> Self {
        let of_model = asset.into_iter().flat_map(|asset| &asset.clips).map(entry);
        Self(actor.acting.clips.iter().cloned().chain(of_model).collect())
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
        let is_same = |(_, listed): &(String, InlineOrFile<Motion>)| match (listed, clip) {
            (InlineOrFile::Inline(listed), InlineOrFile::Inline(clip)) => Arc::ptr_eq(listed, clip),
            (InlineOrFile::File(listed), InlineOrFile::File(clip)) => listed.value == clip.value,
            _ => false,
        };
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
        let known = if self.0.is_empty() {
            format!("{owner} has no clips")
        } else {
            format!("the clips of {owner}, numbered from 0, are {}", listed_in_full(self.names()))
        };
        let finding =
            Finding::error(Code::UnknownClip, format!("there is no clip {}: {known}", quoted(wanted)));
        report.add(finding.suggest(nearest(wanted, self.names())), place);
        InlineOrFile::Broken
    }
}

fn entry(motion: &Arc<Motion>) -> (String, InlineOrFile<Motion>) {
    (motion.name.clone().unwrap_or_default(), InlineOrFile::Inline(Arc::clone(motion)))
}

pub struct FoundMotion {
    pub motion: Arc<Motion>,
    /// The skeleton that it was made for, if that is known.
    pub skeleton: Option<Arc<document::Skeleton>>,
}

/// What a file has to play.
#[derive(Default)]
struct FileClips {
    clips: ClipList,
    /// The one that the file's own actor plays.
    default: InlineOrFile<Motion>,
    /// That actor's skeleton.
    skeleton: InlineOrFile<document::Skeleton>,
}

/// Where the next name is looked up: the actor, or the last file that a name led to.
struct Scope {
    clips: ClipList,
    /// Its quoted name, for messages.
    owner: String,
    /// For a motion that does not say which skeleton it was made for.
    skeleton: InlineOrFile<document::Skeleton>,
}

pub struct ClipFinder<'a> {
    pub cache: &'a mut FileCache,
    pub report: &'a mut Report,
}

impl ClipFinder<'_> {
    /// The motion that `clip` means for an actor of this name that has these `clips`.
    pub fn find(&mut self, clip: &InlineOrFile<Motion>, clips: ClipList, actor: &str) -> Option<FoundMotion> {
        let mut scope = Scope { clips, owner: quoted(actor), skeleton: InlineOrFile::Absent };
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
        let skeleton =
            if matches!(motion.skeleton, InlineOrFile::Absent) { &scope.skeleton } else { &motion.skeleton };
        match self.cache.resolve(skeleton, self.report) {
            Resolved::Broken => None,
            skeleton => Some(FoundMotion { skeleton: skeleton.found(), motion }),
        }
    }

    /// What a name stands for, which may be another name. If it names a file, that becomes the scope.
    fn follow(&mut self, name: &Located<String>, scope: &mut Scope) -> Option<InlineOrFile<Motion>> {
        match scope.clips.find(&name.value) {
            // `"clips": {"wave.json": "wave.json"}` means the file.
            Some(InlineOrFile::File(next)) if next.value == name.value => {}
            Some(listed) => return Some(listed.clone()),
            None => {}
        }
        let is_file = self
            .cache
            .store
            .find(&name.value, name.place.path())
            .is_ok_and(|path| self.cache.store.is_file(&path));
        let (file, wanted) = match name.value.split_once('#') {
            Some((file, wanted)) if !is_file => (file, Some(wanted)),
            _ => (name.value.as_str(), None),
        };
        if !is_file && wanted.is_none() && !looks_like_a_file(file, &scope.clips) {
            scope.clips.choose(file, &scope.owner, &name.place, self.report);
            return None;
        }
        let file = name.place.of(file.to_owned());
        let content = self.cache.open_named(&file, self.report)?;
        let FileClips { clips, default, skeleton } = self.clips_in(&content, &file)?;
        scope.clips = clips;
        scope.owner = quoted(&file.value);
        if !matches!(skeleton, InlineOrFile::Absent) {
            scope.skeleton = skeleton;
        }
        if wanted.is_none() && !matches!(default, InlineOrFile::Absent) {
            return Some(default);
        }
        Some(scope.clips.choose(wanted.unwrap_or("0"), &scope.owner, &name.place, self.report))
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
        }
    }
}

/// Clips have dots in their names too, as in `Walk.001`, so only a known ending counts where there are clips.
fn looks_like_a_file(name: &str, clips: &ClipList) -> bool {
    const ENDINGS: [&str; 7] = ["json", "jsonc", "bvh", "glb", "gltf", "fbx", "vrm"];
    ENDINGS.iter().any(|ending| has_ending(name.as_ref(), ending))
        || is_builtin(name.as_ref())
        || name.contains(['/', '\\'])
        || clips.0.is_empty() && name.parse::<usize>().is_err()
}
