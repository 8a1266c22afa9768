//! Chooses the clip that plays for each thing that a script asks of an actor.

use std::path::Path;

use crate::base::diagnostic::lower_case_words;
use crate::compile::build::clips::find_clip;

pub const IDLE: &str = "idle";
pub const WALK: &str = "walk";
pub const SIT_DOWN: &str = "sit_down";
pub const SIT: &str = "sit";
pub const STAND_UP: &str = "stand_up";
pub const GET_UP: &str = "get_up";
pub const CARRY: &str = "carry";
pub const TALK: &str = "talk";
pub const NOD: &str = "nod";

/// The clips of a family start where each other end, so they all come from one file.
const FAMILIES: [[&str; 3]; 2] = [[SIT_DOWN, SIT, STAND_UP], ["fall", "lie", GET_UP]];

/// What other tools call the built-in clips, without the words in `FILLERS`. Every clip also answers to its own name.
const SYNONYMS: [(&str, &[&str]); 16] = [
    (IDLE, &["standing idle", "breathing idle"]),
    (WALK, &["walking"]),
    ("run", &["running", "jog", "jogging"]),
    ("sneak", &["sneaking", "sneak walk"]),
    (SIT_DOWN, &["sitting enter", "sit enter", "stand to sit", "sitting down"]),
    (SIT, &["sit idle", "sitting idle", "seated idle"]),
    (STAND_UP, &["sit stand up", "sitting exit", "sit exit", "sit to stand"]),
    (GET_UP, &["lie stand up", "getting up"]),
    ("lie", &["lie idle", "lying idle"]),
    (TALK, &["talking", "idle talking"]),
    (NOD, &["yes", "nodding", "head nod"]),
    ("shake", &["no", "head shake"]),
    ("wave", &["waving"]),
    ("clap", &["clapping"]),
    ("cheer", &["cheering"]),
    ("hit", &["hit chest", "hit reaction"]),
];

/// Words that do not change what a clip is.
const FILLERS: [&str; 10] =
    ["a", "loop", "cycle", "fwd", "forward", "chair", "standard", "anim", "animation", "mixamo"];

/// A file's clips, or a model's own.
pub struct ClipSource {
    names: Vec<String>,
    /// For each name, what to write as a cue's `clip`.
    references: Vec<String>,
    /// For each name, the words that say what it is.
    meanings: Vec<String>,
}

impl ClipSource {
    /// A model's own clips.
    pub fn own(names: Vec<String>) -> Self {
        Self::new(names.clone(), names)
    }

    /// A file of one clip also answers to its own name, since Mixamo calls every clip `mixamo.com`.
    pub fn of_file(file: &str, mut names: Vec<String>) -> Self {
        if names.len() == 1 {
            names.extend(Path::new(file).file_stem().map(|stem| stem.to_string_lossy().into_owned()));
            return Self::new(vec![file.to_owned(); names.len()], names);
        }
        Self::new(names.iter().map(|name| format!("{file}#{name}")).collect(), names)
    }

    fn new(references: Vec<String>, names: Vec<String>) -> Self {
        let mut words: Vec<_> = names.iter().map(|name| words_of(name)).collect();
        // In `Female_Idle` and `Female_Walk`, the first word is the model's name.
        while words.len() > 3 && words.iter().all(|of_one| of_one.len() > 1 && of_one[0] == words[0][0]) {
            for of_one in &mut words {
                of_one.remove(0);
            }
        }
        Self { references, names, meanings: words.iter().map(|words| words.join(" ")).collect() }
    }

    fn by_name(&self, wanted: &str) -> Option<String> {
        Some(self.reference(find_clip(&self.names, wanted)?))
    }

    fn by_meaning(&self, wanted: &str) -> Option<String> {
        let synonyms =
            SYNONYMS.iter().filter(|(name, _)| *name == wanted).flat_map(|(_, synonyms)| *synonyms);
        let own = words_of(wanted).join(" ");
        let mut meanings =
            [own.as_str()].into_iter().chain(synonyms.copied()).filter(|meaning| !meaning.is_empty());
        meanings.find_map(|meaning| {
            Some(self.reference(self.meanings.iter().position(|other| other == meaning)?))
        })
    }

    fn find(&self, wanted: &str) -> Option<String> {
        self.by_name(wanted).or_else(|| self.by_meaning(wanted))
    }

    fn reference(&self, index: usize) -> String {
        self.references[index].clone()
    }
}

fn words_of(name: &str) -> Vec<String> {
    let spaced = lower_case_words(name.rsplit('|').next().unwrap_or(name));
    let words = spaced.split(|c: char| !c.is_alphabetic());
    words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).map(str::to_owned).collect()
}

/// What to write as a cue's `clip`. `overrides` are the actor's `clips`, and `sources` are in the order of the search.
pub fn choose(wanted: &str, overrides: &ClipSource, sources: &[&ClipSource]) -> Option<String> {
    let family = FAMILIES.iter().find(|family| family.contains(&wanted));
    let has_family =
        |source: &&&ClipSource| family.is_none_or(|all| all.iter().all(|name| source.find(name).is_some()));
    let whole = || sources.iter().filter(has_family).find_map(|source| source.find(wanted));
    overrides.by_name(wanted).or_else(whole).or_else(|| sources.iter().find_map(|source| source.find(wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(file: &str, names: &[&str]) -> ClipSource {
        let names = names.iter().map(|&name| name.into()).collect();
        if file.is_empty() { ClipSource::own(names) } else { ClipSource::of_file(file, names) }
    }

    #[test]
    fn a_name_that_says_what_a_clip_is_finds_it_and_a_narrower_one_does_not() {
        let own = source("", &["Walking_Backwards", "Walking_A", "2H_Melee_Idle", "Rig|Jog_Fwd_Loop"]);
        let found = [WALK, "run", IDLE].map(|wanted| choose(wanted, &source("", &[]), &[&own]));
        assert_eq!(found, [Some("Walking_A".into()), Some("Rig|Jog_Fwd_Loop".into()), None]);
    }

    #[test]
    fn a_family_comes_whole_from_one_file_unless_it_is_overridden() {
        let own = source("", &["Sit_Chair_Down"]);
        let library = source("a.glb", &["Sitting_Enter", "Sitting_Idle_Loop", "Sitting_Exit"]);
        let found =
            [SIT_DOWN, SIT].map(|wanted| choose(wanted, &source("", &["sit"]), &[&own, &library]).unwrap());
        assert_eq!(found, ["a.glb#Sitting_Enter", "sit"]);
    }
}
