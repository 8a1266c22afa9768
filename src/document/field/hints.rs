//! Says what to do about a key that its object does not have, or a word that its field does not take.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Field, Form, Members, Record};
use crate::base::diagnostic::{Finding, certain_word, decimal, listed_in_full, lower_case_words, nearest};
use crate::document::{Beat, Scene};
use crate::json::{Json, same_word};

/// Other tools' words for our fields, which `nearest` would miss or mistake. The first field that fits is meant.
const SYNONYMS: &[(&[&str], &[&str])] = &[
    (&["time", "start", "from", "begin"], &["t"]),
    (&["end", "stop", "to"], &["until"]),
    (&["target", "lookAt", "to", "at"], &["look", "at", "to"]),
    (&["position", "pos", "translation", "location"], &["pos", "position", "head", "at"]),
    (&["rotationY", "yaw", "heading"], &["rotY"]),
    (&["mesh"], &["model"]),
    (&["motion", "animation", "clip"], &["animation", "clip"]),
    (&["rig"], &["skeleton"]),
    (&["keyframes"], &["keys"]),
    (&["indices"], &["faces"]),
    (&["easing", "interpolation"], &["ease"]),
    (&["blend", "crossfade"], &["fade"]),
    (&["repeat"], &["loop"]),
    (&["parent"], &["attach"]),
    (&["volume"], &["gain"]),
    (&["path", "src"], &["file"]),
    (&["sound", "sounds", "music"], &["audio"]),
    (&["radius", "distance"], &["range"]),
    (&["color"], &["background"]),
    (&["rotation", "rot"], &["rot", "rotation"]),
];

/// Those that may also mean something else, and so are never replaced unasked.
const LOOSE_SYNONYMS: [&str; 9] =
    ["from", "to", "at", "blend", "parent", "path", "radius", "color", "repeat"];

/// The same, for the fields of a beat.
const BEAT_SYNONYMS: &[(&[&str], &str)] = &[
    (&["duration", "length", "seconds"], "for"),
    (&["actor", "character", "speaker"], "who"),
    (&["walk", "walkTo", "goTo", "moveTo"], "go"),
    (&["text", "line", "dialogue", "speak"], "say"),
    (&["play", "clip", "animation"], "do"),
    (&["pause", "delay"], "wait"),
    (&["pickUp", "grab"], "take"),
];

/// Keys with which a beat is written as a verb's name and its object.
const VERB_HOLDERS: [&str; 4] = ["action", "verb", "type", "target"];

/// Words in other tools' names for eases, and ours. The first row whose words are all there is meant.
const EASES: &[(&[&str], &str)] = &[
    (&["in", "out"], "smooth"),
    (&["inout"], "smooth"),
    (&["easeinout"], "smooth"),
    (&["in"], "in"),
    (&["easein"], "in"),
    (&["out"], "out"),
    (&["easeout"], "out"),
    (&["ease"], "smooth"),
    (&["smoothstep"], "smooth"),
    (&["hold"], "step"),
    (&["constant"], "step"),
    (&["lerp"], "linear"),
    (&["bezier"], "spline"),
    (&["cubic"], "spline"),
    (&["catmull"], "spline"),
];

/// Each field that is declared with a `hint`.
static FIELDS_WITH_HOMES: LazyLock<Vec<&Field>> = LazyLock::new(|| {
    let mut fields = Vec::new();
    let mut seen = HashSet::new();
    let mut pending = vec![Scene::form()];
    while let Some(form) = pending.pop() {
        if seen.insert(form.name) {
            fields.extend(form.fields.iter().filter(|field| field.line.home.is_some()));
            pending.extend(form.fields.iter().flat_map(|field| (field.shape)().forms()));
        }
    }
    fields
});

/// Adds help to the `finding` that an object with these `members` also has an unknown `key`, with this `value`.
pub fn explain(finding: Finding, key: &str, value: Json, members: &Members) -> Finding {
    let form = members.form;
    if form.name == Beat::form().name {
        if let Some(ours) = beat_synonym(key, members) {
            return finding.suggest(Some(ours)).fix(key, (!members.has(ours)).then_some(ours));
        }
        if VERB_HOLDERS.iter().any(|word| same_word(key, word)) {
            return finding
                .help(r#"a beat's verb is the key, and its target is the value, as in `{"go": "door"}`"#);
        }
    }
    if same_word(key, "duration") && form.has("t") {
        return explain_duration(finding, value, members);
    }
    let fitting = || fitting_keys(form, value).filter(|key| !members.has(key));
    if let Some(ours) = synonym(key, fitting()) {
        let is_certain = !LOOSE_SYNONYMS.iter().any(|word| same_word(key, word))
            && synonym(key, fitting_keys(form, value).filter(|&other| other != ours)).is_none();
        return finding.suggest(Some(ours)).fix(key, is_certain.then_some(ours));
    }
    let is_meant = |field: &&&Field| same_word(key, field.line.key) && (field.shape)().may_hold(value);
    if let Some(home) = FIELDS_WITH_HOMES.iter().find(is_meant).and_then(|field| field.line.home) {
        return finding.help(format!("it belongs in {home}"));
    }
    if let Some(ours) = nearest(key, fitting()) {
        // A slip for a field that is given already, or that takes another kind of value, is in doubt.
        return finding
            .suggest(Some(ours))
            .fix(key, certain_word(key, form.keys()).filter(|&meant| meant == ours));
    }
    if let Some(help) = one_level_down(key, value, form) {
        return finding.help(help);
    }
    finding
        .help(format!("the fields here are {}", listed_in_full(form.keys())))
        .suggest(nearest(key, form.keys()))
}

/// The one of `words` that `written` was probably meant to be.
pub fn meant_word<'a>(written: &str, words: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let spaced = lower_case_words(written);
    let has_word = |word: &&str| spaced.split(|c: char| !c.is_alphabetic()).any(|other| other == *word);
    let ease = EASES.iter().find(|(theirs, _)| theirs.iter().all(has_word));
    ease.and_then(|(_, ours)| words.clone().find(|word| word == ours)).or_else(|| nearest(written, words))
}

/// The field of a beat with these `members` for which `key` is another word.
fn beat_synonym(key: &str, members: &Members) -> Option<&'static str> {
    if same_word(key, "target") {
        let takers = [("say", "to"), ("give", "to"), ("put", "on"), ("shot", "frame")];
        return takers.into_iter().find(|(verb, _)| members.has(verb)).map(|(_, ours)| ours);
    }
    let row = BEAT_SYNONYMS.iter().find(|(theirs, _)| theirs.iter().any(|word| same_word(key, word)));
    row.map(|&(_, ours)| ours)
}

/// For an object that starts at a time, where the scene's own `duration` cannot be what is meant.
fn explain_duration(finding: Finding, duration: Json, members: &Members) -> Finding {
    if !members.form.has("until") {
        return finding.help("a key lasts until the next key's `t`");
    }
    if members.form.has("clip") && !members.has("mask") && !members.has("add") {
        return finding.help("a clip plays until the next entry's `t`");
    }
    let seconds = |json: Json| json.raw().parse::<f64>().ok();
    let help = match members.get("t").map_or(Some(0.0), seconds).zip(seconds(duration)) {
        Some((start, length)) => {
            format!("give the time at which it ends: `\"until\": {}`", decimal(start + length, 6))
        }
        None => "give the time at which it ends as `until`".to_owned(),
    };
    finding.suggest(Some("until")).help(help)
}

/// The fields of the form that could hold this value.
fn fitting_keys(form: &Form, value: Json) -> impl Iterator<Item = &'static str> + Clone {
    form.fields.iter().filter(move |field| (field.shape)().may_hold(value)).map(|field| field.line.key)
}

/// The one of `keys` for which `key` is another tool's word.
fn synonym(key: &str, keys: impl Iterator<Item = &'static str> + Clone) -> Option<&'static str> {
    let rows = SYNONYMS.iter().filter(|(theirs, _)| theirs.iter().any(|word| same_word(key, word)));
    rows.flat_map(|(_, ours)| *ours).find_map(|ours| keys.clone().find(|key| key == ours))
}

/// Help for a field of something that the object holds, such as a `pos` on the camera itself.
fn one_level_down(key: &str, value: Json, form: &Form) -> Option<String> {
    for field in &form.fields {
        for inner in (field.shape)().forms() {
            let holder = field.line.key;
            if fitting_keys(inner, value).any(|ours| same_word(key, ours)) {
                return Some(format!("it belongs inside `{holder}`"));
            }
            if let Some(ours) = synonym(key, fitting_keys(inner, value)) {
                return Some(format!("it belongs inside `{holder}`, as `{ours}`"));
            }
        }
    }
    None
}
