//! Reads objects and lists tolerantly. Each method reports what it cannot read, and then gives `None`.

use std::collections::HashMap;

use super::form::Field;
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, Report, counted, listed, nearest, quoted};
use crate::json::{Json, Type, is_free, same_word};

/// The newest version of the scene format that this build reads.
const FORMAT: f64 = 1.0;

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

/// Where fields that are often put at the wrong level belong.
const HOMES: [(&[&str], &str); 8] = [
    (&["bones", "weights"], "an actor's `skeleton`"),
    (&["tracks", "loop"], "an actor's `animation`"),
    (
        &["skeleton", "animation", "boneMap", "bind", "clips", "play", "aim", "reach", "plant", "footsteps"],
        "an entry of `actors`",
    ),
    (&["texture", "model", "path", "height", "hide"], "an entry of `actors` or `props`"),
    (&["vertices", "faces", "parts", "uvs", "color", "repeat", "doubleSided"], "a `model`"),
    (
        &[
            "resolution",
            "nearest",
            "vertexSnap",
            "preset",
            "affine",
            "dither",
            "colorDepth",
            "palette",
            "outline",
            "animFps",
        ],
        "the camera's `style`",
    ),
    (&["background", "fog", "ambient", "sun", "sky"], "`world`"),
    (
        &["fps", "duration", "lights", "subtitles", "audio", "font", "set", "markers"],
        "the scene, at the top level",
    ),
];

pub const EASES: [(&str, Ease); 6] = [
    ("smooth", Ease::Smooth),
    ("linear", Ease::Linear),
    ("step", Ease::Step),
    ("in", Ease::In),
    ("out", Ease::Out),
    ("spline", Ease::Spline),
];

pub struct Reader<'a> {
    pub(super) report: &'a mut Report,
}

impl<'r> Reader<'r> {
    pub(super) fn new(report: &'r mut Report) -> Self {
        Self { report }
    }

    /// Reports that the value is not `wanted`.
    pub(super) fn refuse<T>(&mut self, json: Json, code: Code, wanted: &str) -> Option<T> {
        let finding = Finding::error(code, format!("must be {wanted}, but is {}", json.describe()));
        self.report.add_about(finding, &json);
        None
    }

    /// Checked before anything else, because a newer file's other fields would only give confusing errors.
    pub(super) fn format_is_known(&mut self, root: Json) -> bool {
        let mut members = root.members().filter(|_| root.kind() == Type::Object);
        let Some((_, json)) = members.find(|(k, v)| same_word(&k.text(), "format") && v.kind() != Type::Null)
        else {
            return true;
        };
        match self.number(json) {
            Some(version) if version > FORMAT => {
                let message =
                    format!("this file is format {version}, and this rigreel reads format {FORMAT}");
                self.report.add(Finding::error(Code::NewerFormat, message).help("update rigreel"), &json);
                return false;
            }
            Some(version) if version != FORMAT => _ = self.refuse::<()>(json, Code::BadValue, "1"),
            _ => {}
        }
        true
    }

    /// The object's value for each field of the `form`. `null` counts as left out, and other fields are reported.
    pub(super) fn fields<'a, const N: usize>(
        &mut self,
        json: Json<'a>,
        form: &[Field; N],
    ) -> Option<[Option<Json<'a>>; N]> {
        let names = form.each_ref().map(|field| field.name);
        if json.kind() != Type::Object {
            return self.refuse(json, Code::WrongType, &format!("an object with {}", listed(names)));
        }
        let mut values = [None; N];
        for (key, value) in json.members() {
            let name = key.text();
            let exact = names.iter().position(|known| *known == name);
            if let Some(slot) = exact.or_else(|| names.iter().position(|known| same_word(&name, known))) {
                if values[slot].replace(value).is_some() {
                    self.repeated_key(key);
                }
            } else if !is_free(&name) && value.kind() != Type::Null {
                self.unknown_field(key, &names);
            }
        }
        Some(values.map(|value| value.filter(|value| value.kind() != Type::Null)))
    }

    /// The members of an object whose keys are the user's names. Of a repeated key, the last stays.
    pub(super) fn named<'a>(&mut self, json: Json<'a>) -> Vec<(Json<'a>, Json<'a>)> {
        let mut members = self.named_or_null(json);
        members.retain(|(_, value)| value.kind() != Type::Null);
        members
    }

    pub(super) fn named_or_null<'a>(&mut self, json: Json<'a>) -> Vec<(Json<'a>, Json<'a>)> {
        let mut members: Vec<(Json, Json)> = Vec::new();
        let mut slots = HashMap::new();
        for member in json.members() {
            let slot = *slots.entry(member.0.text()).or_insert(members.len());
            if let Some(earlier) = members.get_mut(slot) {
                *earlier = member;
                self.repeated_key(member.0);
            } else {
                members.push(member);
            }
        }
        members
    }

    fn repeated_key(&mut self, key: Json) {
        let finding = Finding::warning(Code::RepeatedKey, "is given twice, and only this last one is used");
        self.report.add_about(finding.help("remove one, or merge the two"), &key);
    }

    fn unknown_field(&mut self, key: Json, known: &[&str]) {
        let name = key.text();
        let finding =
            Finding::warning(Code::UnknownField, format!("unknown field {} is ignored", quoted(&name)));
        let synonym = SYNONYMS.iter().find(|(theirs, ours)| same_word(&name, theirs) && known.contains(ours));
        let home = HOMES.iter().find(|(fields, _)| fields.iter().any(|field| same_word(&name, field)));
        let finding = match home {
            Some((_, home)) => finding.help(format!("it belongs in {home}")),
            None => finding
                .help(format!("the fields here are {}", listed(known.iter().copied())))
                .suggest(synonym.map(|&(_, ours)| ours).or_else(|| nearest(&name, known.iter().copied()))),
        };
        self.report.add(finding, &key);
    }

    pub(super) fn required<'a>(
        &mut self,
        owner: Json,
        name: &str,
        value: Option<Json<'a>>,
    ) -> Option<Json<'a>> {
        if value.is_none() {
            self.report.add_about(Finding::error(Code::MissingField, format!("has no `{name}`")), &owner);
        }
        value
    }

    pub(super) fn list<'a>(
        &mut self,
        json: Json<'a>,
    ) -> Option<impl Iterator<Item = Json<'a>> + Clone + use<'a>> {
        match json.kind() {
            Type::Array => Some(json.items()),
            _ => self.refuse(json, Code::WrongType, "a list in square brackets"),
        }
    }

    /// The elements of an optional list that `read` can read. It is also given each one's index.
    pub(super) fn each<T>(
        &mut self,
        json: Option<Json>,
        mut read: impl FnMut(&mut Self, Json, usize) -> Option<T>,
    ) -> Vec<T> {
        let items = json.and_then(|json| self.list(json)).into_iter().flatten();
        items.enumerate().filter_map(|(i, item)| read(self, item, i)).collect()
    }

    /// A list of exactly `N` values, in the form that `shape` shows.
    pub(super) fn tuple<'a, const N: usize>(&mut self, json: Json<'a>, shape: &str) -> Option<[Json<'a>; N]> {
        if json.kind() != Type::Array {
            return self.refuse(json, Code::WrongType, shape);
        }
        let (mut values, mut count) = ([json; N], 0);
        for item in json.items() {
            if let Some(value) = values.get_mut(count) {
                *value = item;
            }
            count += 1;
        }
        if count != N {
            let message = format!("must be {shape}, but has {}", counted(count, "value", "values"));
            self.report.add_about(Finding::error(Code::WrongLength, message), &json);
            return None;
        }
        Some(values)
    }
}
