//! Says what to do about a key that its object does not have.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Form, Record, Shape};
use crate::base::diagnostic::{Finding, listed, nearest};
use crate::document::Scene;
use crate::json::same_word;

/// Other tools' words for our fields, which are too far off for `nearest`.
const SYNONYMS: [(&str, &str); 9] = [
    ("time", "t"),
    ("target", "look"),
    ("translation", "pos"),
    ("mesh", "model"),
    ("motion", "animation"),
    ("rig", "skeleton"),
    ("keyframes", "keys"),
    ("position", "head"),
    ("indices", "faces"),
];

/// Each field that is declared with a `hint`, and where it belongs.
static HOMES: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let mut homes = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![Shape::Record(Scene::form())];
    while let Some(shape) = pending.pop() {
        match shape {
            Shape::Record(form) if seen.insert(form.name) => {
                homes.extend(form.fields.iter().filter_map(|field| Some((field.line.key, field.line.home?))));
                pending.extend(form.fields.iter().map(|field| (field.shape)()));
            }
            Shape::List(inner, _) | Shape::Table(inner) | Shape::Titled(_, inner) => pending.push(*inner),
            Shape::Tuple(inner) | Shape::Either(inner) => pending.extend(inner),
            _ => {}
        }
    }
    homes
});

/// Adds help to the `finding` that an object of this `form` has an unknown `key`.
pub fn explain(finding: Finding, key: &str, form: &Form) -> Finding {
    if same_word(key, "duration") && form.has("until") {
        let help = if form.has("clip") {
            "a clip plays until the next entry's `t`, and a layer until its `until`"
        } else {
            "give the time at which it ends as `until`"
        };
        return finding.suggest(Some("until")).help(help);
    }
    if let Some((_, home)) = HOMES.iter().find(|(field, _)| same_word(key, field)) {
        return finding.help(format!("it belongs in {home}"));
    }
    let synonym = SYNONYMS.iter().find(|(theirs, ours)| same_word(key, theirs) && form.has(ours));
    finding
        .help(format!("the fields here are {}", listed(form.keys())))
        .suggest(synonym.map(|&(_, ours)| ours).or_else(|| nearest(key, form.keys())))
}
