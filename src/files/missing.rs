//! Says why a name leads to no file.

use std::path::Path;

use crate::base::diagnostic::{Code, Finding, nearest, quoted, quoted_path};

/// Files of one kind can take each other's place. A model often shares its name with its buffer, texture and scene.
const ENDINGS_BY_KIND: &[&[&str]] = &[
    &["bbmodel", "bvh", "fbx", "glb", "gltf", "obj", "vox", "vrm", "vrma"],
    &["bmp", "gif", "jpeg", "jpg", "ktx2", "png", "tga", "webp"],
    &["flac", "mp3", "ogg", "opus", "wav"],
    &["otf", "ttc", "ttf"],
    &["json", "jsonc", "tmj", "tmx", "wam"],
    &["tsj", "tsx"],
    &["bin"],
    &["mtl"],
    &["srt"],
];

pub fn refuse_url(name: &str) -> Result<(), Finding> {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphanumeric());
    if name.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        let message = format!("{} is a URL, and only local files are read", quoted(name));
        let help = "save it beside the scene and give its file name";
        return Err(Finding::error(Code::Url, message).help(help));
    }
    Ok(())
}

/// `first_missing` is `path` up to its first step that does not exist. `entries` lists a folder, for a suggestion.
pub fn missing_file(path: &Path, first_missing: &Path, entries: impl Fn(&Path) -> Vec<String>) -> Finding {
    let neighbours = entries(first_missing.parent().unwrap_or(Path::new("")));
    let wanted = first_missing.file_name().unwrap_or_default().to_string_lossy();
    Finding::error(Code::MissingFile, format!("there is no file {}", quoted_path(path)))
        .suggest(likeliest(&wanted, &neighbours))
}

/// The neighbour that `wanted` may be a misspelling of, or that holds the same thing in another format.
fn likeliest<'a>(wanted: &str, neighbours: &'a [String]) -> Option<&'a str> {
    let (wanted_stem, wanted_ending) = stem_and_ending(wanted);
    let wanted_kind = kind_of(wanted_ending);
    let could_serve = |name: &&str| wanted_kind.is_none() || kind_of(stem_and_ending(name).1) == wanted_kind;
    let candidates = neighbours.iter().map(String::as_str).filter(could_serve);
    // Endings are left out of the comparison, since every `.json` would otherwise look like every other.
    let stem = nearest(wanted_stem, candidates.clone().map(|name| stem_and_ending(name).0))?;
    candidates
        .filter(|name| stem_and_ending(name).0 == stem)
        .min_by_key(|name| !stem_and_ending(name).1.eq_ignore_ascii_case(wanted_ending))
}

/// An index into [`ENDINGS_BY_KIND`].
fn kind_of(ending: &str) -> Option<usize> {
    ENDINGS_BY_KIND.iter().position(|endings| endings.iter().any(|known| known.eq_ignore_ascii_case(ending)))
}

fn stem_and_ending(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggestion_is_a_file_of_the_same_kind() {
        let neighbours =
            ["hero.blend", "hero.gltf", "hero.jpg", "hero.png", "town.json", "wind.ogg"].map(String::from);
        for (wanted, suggestion) in [
            ("hero.bin", None),
            ("hero.mtl", None),
            ("wind.png", None),
            ("town.glb", None),
            ("town.tmx", Some("town.json")),
            ("hero.glb", Some("hero.gltf")),
            ("wind.WAV", Some("wind.ogg")),
            ("heor.png", Some("hero.png")),
            ("wind.og", Some("wind.ogg")),
            ("wind", Some("wind.ogg")),
        ] {
            assert_eq!(likeliest(wanted, &neighbours), suggestion, "{wanted}");
        }
    }
}
