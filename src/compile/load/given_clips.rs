//! Gathers the clips of the files that the user gave, and gives each a name that no other has.
//!
//! Reads the sorted inputs. Sets the `clips` of the actor that `assemble` puts together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::ptr;

use super::inputs::{AssetInput, SortedInputs};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::build::clips::ClipList;
use crate::document::{self, Asset, InlineOrFile, Kind, Motion, Readable};
use crate::import::UniqueNames;

/// The clips of every input but the one that gives the model.
#[derive(Default)]
pub struct GivenClips {
    pub clips: ClipList,
    /// For each clip, the file that it is from.
    files: Vec<PathBuf>,
}

impl GivenClips {
    pub fn read(inputs: &SortedInputs, model_input: Option<&AssetInput>, report: &mut Report) -> Self {
        let mut given = Self::default();
        for input in inputs.documents_of(Kind::Motion) {
            let motion = Motion::read_file(&input.file, report);
            let name = motion.as_ref().and_then(|motion| motion.name.clone());
            let motion = motion.map_or(InlineOrFile::Broken, |motion| InlineOrFile::Inline(motion.into()));
            given.add(name.unwrap_or_else(|| file_stem(&input.path)), motion, &input.path);
        }
        for input in &inputs.assets {
            if !model_input.is_some_and(|model_input| ptr::eq(model_input, input)) {
                given.add_asset(input, report);
            }
        }
        given
    }

    fn add_asset(&mut self, input: &AssetInput, report: &mut Report) {
        let path = input.path.as_path();
        let clips = ClipList::of_asset(&input.asset);
        if let Some(clip) = &input.clip {
            self.add(clip.clone(), clips.choose(clip, "this file", &path, report), path);
            return;
        }
        if clips.0.is_empty() {
            let message = "this file has no clips, and the model is given already";
            let help = "to use several models, name them in a scene's `actors` and `props`";
            report.add(Finding::error(Code::WrongPart, message).help(help), &path);
        }
        for (name, motion) in clips.0 {
            self.add(name, motion, path);
        }
    }

    fn add(&mut self, name: String, motion: InlineOrFile<Motion>, path: &Path) {
        self.clips.0.push((name, motion));
        self.files.push(path.to_owned());
    }

    /// The clips of the first file whose name without its ending is `wanted`, unless a clip has that name.
    pub fn of_file_named(&self, wanted: &str) -> Option<ClipList> {
        if self.clips.names().any(|name| name == wanted) {
            return None;
        }
        let file = self.files.iter().find(|file| file_stem(file) == wanted)?;
        let clips = self.clips.0.iter().zip(&self.files).filter(|(_, from)| *from == file);
        Some(ClipList(clips.map(|(clip, _)| clip.clone()).collect()))
    }

    /// Puts the clips before those of the actor, whose model is in `asset`. Gives them as they are then named.
    pub fn give_to(&self, actor: &mut document::Object, asset: Option<&Asset>) -> ClipList {
        let mut all = Self { clips: self.clips.clone(), files: self.files.clone() };
        if let Some(asset) = asset
            && let Some(place) = &asset.model.place
        {
            for (name, motion) in ClipList::of_asset(asset).0 {
                all.add(name, motion, place.path());
            }
        }
        let is_renamed = all.name_repeats_after_files(&ClipList::of_actor(actor, None));
        let of_model = all.clips.0.split_off(self.files.len());
        actor.acting.clips.splice(..0, all.clips.0.iter().cloned());
        if is_renamed {
            actor.acting.clips.extend(of_model);
        }
        all.clips
    }

    /// Renames the clips that share a name, and says whether there are any.
    ///
    /// A file's only clip gets the file's name, and any other gets that as a prefix. The first clip of a name keeps it if
    /// it replaces one of `written`, the clips in the actor's own file.
    fn name_repeats_after_files(&mut self, written: &ClipList) -> bool {
        let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
        let mut clip_counts: HashMap<&Path, usize> = HashMap::new();
        for (index, (name, file)) in self.clips.names().zip(&self.files).enumerate() {
            holders.entry(name.to_owned()).or_default().push(index);
            *clip_counts.entry(file).or_default() += 1;
        }
        let mut unique_names = UniqueNames::in_model();
        for name in self.clips.names().chain(written.names()) {
            unique_names.reserve(name);
        }
        for (index, ((name, _), file)) in self.clips.0.iter_mut().zip(&self.files).enumerate() {
            let holders = &holders[name.as_str()];
            let stem = file_stem(file);
            let after_file = if clip_counts[file.as_path()] == 1 { stem } else { format!("{stem}|{name}") };
            let keeps_name =
                holders[0] == index && (after_file == *name || written.names().any(|other| other == name));
            if holders.len() > 1 && !keeps_name {
                *name = unique_names.claim(&after_file);
            }
        }
        holders.len() < self.files.len()
    }
}

fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
