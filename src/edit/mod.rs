//! Edits a scene or a Windage level as text, with undo. It needs no window.

mod changes;
mod draft;
mod subject;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

pub use changes::{Change, NewItem};
use draft::Draft;
use glam::DVec3;

use crate::base::diagnostic::Locate;
use crate::base::error::{Error, Result};
use crate::compile::UnsavedEdits;
use crate::json::{Place, patch, same_word};
use crate::scene::Scene;

const UNDO_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Actors,
    Props,
    Lights,
    Placements,
}

impl List {
    fn field(self) -> &'static str {
        match self {
            Self::Actors => "actors",
            Self::Props => "props",
            Self::Lights => "lights",
            Self::Placements => "placements",
        }
    }
}

/// Something that can be edited, by where it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub file: PathBuf,
    pub list: List,
    pub index: usize,
    /// What the scene calls it.
    pub name: String,
}

impl Item {
    /// A placement's lamp stands for the placement.
    fn at(place: Option<&Place>, name: &str) -> Option<Self> {
        let pointer = place?.locate().pointer?;
        let mut steps = pointer.split('/').skip(1);
        let (field, index) = (steps.next()?, steps.next()?.parse().ok()?);
        let list = [List::Actors, List::Props, List::Lights, List::Placements]
            .into_iter()
            .find(|list| same_word(field, list.field()))?;
        Some(Self { file: place?.path().to_owned(), list, index, name: name.to_owned() })
    }

    /// `None` for a part of a level that is not Windage's, or for a model that was given alone.
    pub fn of_object(scene: &Scene, object: usize) -> Option<Self> {
        Self::at(scene.objects[object].origin.place.as_ref(), &scene.objects[object].name)
    }

    pub fn of_light(scene: &Scene, light: usize) -> Option<Self> {
        let own = &scene.lights[light];
        let item = Self::at(own.place.as_ref(), "light")?;
        if item.list == List::Lights { Some(item) } else { Self::of_object(scene, own.holder?.object()?) }
    }

    fn is_in(&self, place: Option<&Place>) -> bool {
        place.is_some_and(|place| matches!(place, Place::Value { .. }) && place.path() == self.file)
    }

    /// Its index among the scene's objects, which keep the order in which they are written.
    pub fn object_in(&self, scene: &Scene) -> Option<usize> {
        let all = match self.list {
            List::Actors => 0..scene.actor_count,
            List::Props | List::Placements => scene.actor_count..scene.objects.len(),
            List::Lights => return None,
        };
        all.filter(|&object| self.is_in(scene.objects[object].origin.place.as_ref())).nth(self.index)
    }

    pub fn light_in(&self, scene: &Scene) -> Option<usize> {
        let mut all = (0..scene.lights.len()).filter(|_| self.list == List::Lights);
        all.find(|&light| Self::of_light(scene, light).as_ref() == Some(self))
    }
}

/// One edit: the stretch of a draft that it replaced, and what was chosen before it. Undoing it gives its own opposite.
struct Step {
    draft: usize,
    start: usize,
    length: usize,
    before: String,
    chosen: Option<Item>,
}

#[derive(Default)]
pub struct Editor {
    drafts: Vec<Draft>,
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// The last step is a drag that is still going on.
    is_amending: bool,
    pub chosen: Option<Item>,
}

impl Editor {
    fn draft(&mut self, file: &Path) -> Result<usize> {
        if let Some(known) = self.drafts.iter().position(|draft| draft.path == file) {
            return Ok(known);
        }
        self.drafts.push(Draft::open(file)?);
        Ok(self.drafts.len() - 1)
    }

    /// Says whether anything changed. If nothing did, or it failed, nothing is recorded.
    fn record(&mut self, file: &Path, edit: impl FnOnce(&mut Draft) -> Result<Option<Item>>) -> Result<bool> {
        self.is_amending = false;
        let draft = self.draft(file)?;
        let (own, old) = (&mut self.drafts[draft], &mut String::new());
        old.clone_from(&own.text);
        let chosen = edit(own).inspect_err(|_| own.text.clone_from(old))?;
        if own.text == *old {
            return Ok(false);
        }
        let shared = |a: &mut dyn Iterator<Item = char>, b: &mut dyn Iterator<Item = char>| {
            a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
        };
        let start = shared(&mut old.chars(), &mut own.text.chars());
        let tail = shared(&mut old[start..].chars().rev(), &mut own.text[start..].chars().rev());
        let (length, before) = (own.text.len() - tail - start, old[start..old.len() - tail].to_owned());
        self.done.push_back(Step {
            draft,
            start,
            length,
            before,
            chosen: std::mem::replace(&mut self.chosen, chosen),
        });
        self.done.drain(..self.done.len().saturating_sub(UNDO_DEPTH));
        self.undone.clear();
        Ok(true)
    }

    /// To the chosen item.
    pub fn apply(&mut self, change: Change) -> Result<bool> {
        let item = self.chosen.clone().ok_or_else(|| Error::failed("click something first"))?;
        self.record(&item.file, |draft| changes::apply(draft, &item, change))
    }

    /// A move that is one step however often it is revised. `by` is measured from where the drag began.
    pub fn drag(&mut self, by: DVec3, is_first: bool) -> Result<()> {
        if self.is_amending && !is_first {
            self.undo();
            self.undone.pop();
        }
        self.is_amending = self.apply(Change::Move(by))?;
        Ok(())
    }

    /// What can be added to this file. Nothing can, unless it is a scene or a Windage level.
    pub fn novelties(&mut self, file: &Path) -> Vec<NewItem> {
        let of = |patch: &mut patch::Patch| {
            let (root, mesh) =
                (patch.root, |own: patch::Node| Some(own.field("mesh")?.json.text().into_owned()));
            let meshes: BTreeSet<_> =
                root.list("placements").into_iter().filter_map(mesh).chain(["box".into()]).collect();
            Ok(match ["actors", "props", "set"].into_iter().any(|name| root.field(name).is_some()) {
                true => vec![NewItem::Box, NewItem::Figure, NewItem::Light],
                false if changes::is_windage(root) => {
                    meshes.into_iter().map(NewItem::Placement).chain([NewItem::Light]).collect()
                }
                false => Vec::new(),
            })
        };
        self.draft(file).and_then(|draft| self.drafts[draft].patch(of)).unwrap_or_default()
    }

    pub fn add(&mut self, file: &Path, novelty: &NewItem, at: DVec3) -> Result<bool> {
        self.record(file, |draft| changes::add(draft, novelty, at).map(Some))
    }

    fn reverse(&mut self, step: Step) -> Step {
        self.is_amending = false;
        let (text, range) = (&mut self.drafts[step.draft].text, step.start..step.start + step.length);
        let before = text[range.clone()].to_owned();
        text.replace_range(range, &step.before);
        Step {
            length: step.before.len(),
            before,
            chosen: std::mem::replace(&mut self.chosen, step.chosen),
            ..step
        }
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.done.pop_back() else { return false };
        let opposite = self.reverse(step);
        self.undone.push(opposite);
        true
    }

    pub fn redo(&mut self) -> bool {
        let Some(step) = self.undone.pop() else { return false };
        let opposite = self.reverse(step);
        self.done.push_back(opposite);
        true
    }

    /// Whether any file differs from what is saved.
    pub fn is_dirty(&self) -> bool {
        self.drafts.iter().any(Draft::is_dirty)
    }

    /// For the loader.
    pub fn unsaved(&self) -> UnsavedEdits {
        self.drafts
            .iter()
            .filter(|draft| draft.is_dirty())
            .map(|draft| (draft.path.clone(), draft.bytes().into()))
            .collect()
    }

    /// The names of the edited files that something else has changed meanwhile.
    pub fn conflicts(&self) -> Vec<String> {
        self.drafts.iter().filter(|draft| draft.is_dirty() && draft.is_stale()).map(Draft::name).collect()
    }

    /// Lets go of the files that have no unsaved edits and have changed on disk, and of their history.
    pub fn follow_disk(&mut self) {
        while let Some(stale) = self.drafts.iter().position(|draft| !draft.is_dirty() && draft.is_stale()) {
            let file = self.drafts.remove(stale).path;
            let keeps = |step: &mut Step| {
                let is_kept = step.draft != stale;
                step.draft -= usize::from(step.draft > stale);
                step.chosen.take_if(|item| item.file == file);
                is_kept
            };
            self.done.retain_mut(keeps);
            self.undone.retain_mut(keeps);
            self.chosen.take_if(|item| item.file == file);
            self.is_amending = false;
        }
    }

    /// Unless it `overwrites`, it writes nothing if there are conflicts.
    pub fn save(&mut self, overwrites: bool) -> Result<()> {
        let conflicts = self.conflicts();
        if !overwrites && !conflicts.is_empty() {
            return Err(Error::failed(format!(
                "{} changed on disk after it was opened",
                conflicts.join(" and ")
            )));
        }
        self.drafts.iter_mut().filter(|draft| draft.is_dirty()).try_for_each(Draft::save)
    }
}
