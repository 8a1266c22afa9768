//! Finds the clips of a loaded actor that a sprite sheet or an export is to hold.

use std::collections::{HashMap, HashSet};
use std::ptr;

use super::find_clip;
use crate::base::diagnostic::{did_you_mean, listed, quoted};
use crate::base::error::{Error, Result};
use crate::base::names::{NameIndex, fits_wildcard};
use crate::scene::{NamedClip, Object};

/// The clips, each once and at least one. A clip of `None` is the rest pose.
///
/// Without `names`, it is the first clip that the actor plays. An empty list means all the clips that it could play.
pub fn select_clips<'a>(actor: &'a Object, names: Option<&[String]>) -> Result<Vec<Option<&'a NamedClip>>> {
    let all = &actor.clips.all;
    if names.is_some() && all.len() < actor.clips.names.len() {
        return Err(Error::usage("to choose clips, load the scene with `Loader::all_clips`"));
    }
    let mut clips: Vec<_> = match names {
        Some([]) if !all.is_empty() => all.iter().collect(),
        None | Some([]) => return Ok(vec![actor.clips.played.first()]),
        Some(names) => {
            names.iter().map(|name| clips_named(actor, name)).collect::<Result<Vec<_>>>()?.concat()
        }
    };
    let mut seen = HashSet::new();
    clips.retain(|&clip| seen.insert(ptr::from_ref(clip)));
    Ok(clips.into_iter().map(Some).collect())
}

/// A name for each clip, as a file gives it. One that repeats gets a number, as in `walk_2`.
pub fn distinct_names(clips: &[Option<&NamedClip>]) -> Vec<String> {
    let written: HashSet<_> = clips.iter().map(|&clip| clip_name(clip)).collect();
    let mut last_numbers = HashMap::new();
    let distinct = |&clip| {
        let name = clip_name(clip);
        let number = last_numbers.entry(name).or_insert(0);
        *number += 1;
        if *number == 1 {
            return name.to_owned();
        }
        while written.contains(format!("{name}_{number}").as_str()) {
            *number += 1;
        }
        format!("{name}_{number}")
    };
    clips.iter().map(distinct).collect()
}

fn clip_name(named: Option<&NamedClip>) -> &str {
    match named.map(|named| named.name.as_deref()) {
        None => "rest",
        Some(None | Some("")) => "animation",
        Some(Some(name)) => name,
    }
}

/// One clip, unless `name` has a `*`.
fn clips_named<'a>(actor: &'a Object, name: &str) -> Result<Vec<&'a NamedClip>> {
    let clips = &actor.clips;
    let names = || clips.names.iter().map(String::as_str);
    // A clip that was named after its file still answers to the name that it has in that.
    let by_name_in_file = || clips.all.iter().position(|named| named.clip.name.as_deref() == Some(name));
    if let Some(index) = find_clip(&clips.names, name).or_else(by_name_in_file) {
        return Ok(vec![&clips.all[index]]);
    }
    let fitting = Vec::from_iter(
        names().zip(&clips.all).filter(|(known, _)| fits_wildcard(name, known)).map(|(_, clip)| clip),
    );
    if !fitting.is_empty() {
        return Ok(fitting);
    }
    if let Some(message) = NameIndex::<usize>::new(names()).ambiguity(name, "clips") {
        return Err(Error::failed(message));
    }
    let meant = did_you_mean(name, names());
    let known = if clips.all.is_empty() { "none".to_owned() } else { listed(names()) };
    Err(Error::failed(format!(
        "{} has no clip {}; {meant}its clips are {known}",
        quoted(&actor.name),
        quoted(name)
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clips_of_one_name_are_numbered_around_the_names_that_are_taken() {
        let clips = ["walk", "walk", "walk_2", "", "animation", "walk"].map(|name| NamedClip {
            place: None,
            name: Some(name.to_owned()),
            clip: Default::default(),
            written_tracks: Default::default(),
        });
        assert_eq!(
            distinct_names(&clips.each_ref().map(Some)),
            ["walk", "walk_3", "walk_2", "animation", "animation_2", "walk_4"]
        );
    }
}
