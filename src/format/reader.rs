//! Reads plain values tolerantly. Each method reports what it cannot read, and then gives `None`.

use std::collections::HashMap;

use glam::{DQuat, DVec3, Vec3};

use super::Readable;
use super::decimal::short_decimal;
use super::document::{Background, Colour, Look, Part, Placed, Spot};
use super::form::Field;
use super::json::{Json, Type};
use crate::diagnostic::{Finding, Report, counted, listed, nearest, quoted};
use crate::limits;
use crate::rig::{Ease, Window};

/// The newest version of the scene format that this build reads.
const FORMAT: f64 = 1.0;

/// Whether `written` is `known` but for letter case, `_`, `-` and spaces.
pub fn same_word(written: &str, known: &str) -> bool {
    let [written_letters, known_letters] = [written, known]
        .map(|word| word.bytes().filter(|b| !b"_- ".contains(b)).map(|b| b.to_ascii_lowercase()));
    !is_free(written) && written_letters.eq(known_letters)
}

/// Whether the field is the user's own, to be passed over.
pub fn is_free(name: &str) -> bool {
    name.starts_with('_') || name.starts_with("x-") || name == "$schema"
}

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
    pub(super) fn refuse<T>(&mut self, json: Json, code: &'static str, wanted: &str) -> Option<T> {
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
                self.report.add(Finding::error("newer-format", message).help("update rigreel"), &json);
                return false;
            }
            Some(version) if version != FORMAT => _ = self.refuse::<()>(json, "bad-value", "1"),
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
            return self.refuse(json, "wrong-type", &format!("an object with {}", listed(names)));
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
        let finding = Finding::warning("repeated-key", "is given twice, and only this last one is used");
        self.report.add_about(finding.help("remove one, or merge the two"), &key);
    }

    fn unknown_field(&mut self, key: Json, known: &[&str]) {
        let name = key.text();
        let finding =
            Finding::warning("unknown-field", format!("unknown field {} is ignored", quoted(&name)));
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
            self.report.add_about(Finding::error("missing-field", format!("has no `{name}`")), &owner);
        }
        value
    }

    pub(super) fn list<'a>(
        &mut self,
        json: Json<'a>,
    ) -> Option<impl Iterator<Item = Json<'a>> + Clone + use<'a>> {
        match json.kind() {
            Type::Array => Some(json.items()),
            _ => self.refuse(json, "wrong-type", "a list in square brackets"),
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
            return self.refuse(json, "wrong-type", shape);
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
            self.report.add_about(Finding::error("wrong-length", message), &json);
            return None;
        }
        Some(values)
    }

    pub(super) fn number(&mut self, json: Json) -> Option<f64> {
        let parsed = match json.kind() {
            Type::Number => short_decimal(json.raw()).or_else(|| json.raw().parse().ok()),
            Type::String => json.text().trim().parse().ok(),
            _ => None,
        };
        match parsed {
            Some(number) if number.abs() <= limits::NUMBER => Some(number),
            Some(_) => self.refuse(json, "limit", "a finite number within the limit of ±1e9"),
            None if json.kind() == Type::String && json.raw().contains(',') => {
                self.refuse(json, "wrong-type", "a number with a decimal point and no comma")
            }
            None => self.refuse(json, "wrong-type", "a number"),
        }
    }

    /// A number for which `allowed` holds, which `wanted` puts in words.
    pub(super) fn number_where(&mut self, json: Json, wanted: &str, allowed: fn(f64) -> bool) -> Option<f64> {
        let number = self.number(json)?;
        if allowed(number) { Some(number) } else { self.refuse(json, "bad-value", wanted) }
    }

    pub(super) fn numbers<const N: usize>(&mut self, json: Json, shape: &str) -> Option<[f64; N]> {
        let numbers = self.tuple::<N>(json, shape)?.map(|item| self.number(item));
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }

    pub(super) fn vector(&mut self, json: Json) -> Option<DVec3> {
        self.numbers(json, "`[x, y, z]`").map(DVec3::from)
    }

    /// A point, or a marker.
    pub(super) fn spot(&mut self, json: Json) -> Option<Spot> {
        if json.kind() != Type::String {
            return self.vector(json).map(Spot::from);
        }
        Spot::parse(&json.text(), &json.place())
            .or_else(|| self.refuse(json, "wrong-type", "`[x, y, z]`, or a marker such as `\"@spawn\"`"))
    }

    pub(super) fn quaternion(&mut self, json: Json) -> Option<DQuat> {
        let unit = glam::DVec4::from(self.numbers(json, "`[x, y, z, w]`")?).try_normalize();
        unit.map(DQuat::from_vec4)
            .or_else(|| self.refuse(json, "bad-value", "a quaternion that is not all zeros"))
    }

    /// The members of an optional object whose keys are the user's names, in the form that `shape` shows.
    pub(super) fn table<'a>(&mut self, json: Option<Json<'a>>, shape: &str) -> Vec<(Json<'a>, Json<'a>)> {
        let members = json.and_then(|json| match json.kind() {
            Type::Object => Some(self.named(json)),
            _ => self.refuse(json, "wrong-type", &format!("an object such as `{shape}`")),
        });
        // A name may start with `_`, so a free field is told from a real one by its type.
        let is_remark = |(name, value): &(Json, Json)| {
            is_free(&name.text()) && !matches!(value.kind(), Type::Array | Type::Object)
        };
        members.into_iter().flatten().filter(|member| !is_remark(member)).collect()
    }

    pub(super) fn scale(&mut self, json: Json) -> Option<DVec3> {
        if json.kind() == Type::Array { self.vector(json) } else { self.number(json).map(DVec3::splat) }
    }

    /// The time of the `index`th key. Only a first key may leave it out, and is then at 0.
    pub(super) fn time(&mut self, key: Json, t: Option<Json>, index: usize) -> f64 {
        let t = if index == 0 { t } else { self.required(key, "t", t) };
        t.and_then(|t| self.number(t)).unwrap_or(0.0)
    }

    pub(super) fn flag(&mut self, json: Json) -> Option<bool> {
        match json.text().trim().to_ascii_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => self.refuse(json, "wrong-type", "`true` or `false`"),
        }
    }

    /// A number counts as text, since some tools number their bones.
    pub(super) fn text(&mut self, json: Json) -> Option<Placed<String>> {
        match json.kind() {
            Type::String | Type::Number => {
                Some(Placed { value: json.text().into_owned(), place: json.place() })
            }
            _ => self.refuse(json, "wrong-type", "text in double quotes"),
        }
    }

    /// An optional name. An empty one counts as left out.
    pub(super) fn name(&mut self, json: Option<Json>) -> Option<String> {
        Some(self.text(json?)?.value).filter(|name| !name.is_empty())
    }

    pub(super) fn word<T: Copy>(&mut self, json: Json, choices: &[(&str, T)]) -> Option<T> {
        let written = json.text();
        let found = choices.iter().find(|(word, _)| same_word(&written, word));
        if found.is_none() {
            let words = || choices.iter().map(|&(word, _)| word);
            let message = format!("must be one of {}, but is {}", listed(words()), json.describe());
            self.report
                .add_about(Finding::error("bad-value", message).suggest(nearest(&written, words())), &json);
        }
        found.map(|&(_, value)| value)
    }

    pub(super) fn ease(&mut self, json: Option<Json>) -> Option<Ease> {
        self.word(json?, &EASES)
    }

    pub(super) fn is_on(&mut self, json: Option<Json>) -> bool {
        json.and_then(|json| self.flag(json)) == Some(true)
    }

    pub(super) fn positive(&mut self, json: Option<Json>) -> Option<f64> {
        self.number_where(json?, "above 0", |number| number > 0.0)
    }

    pub(super) fn not_negative(&mut self, json: Option<Json>) -> Option<f64> {
        self.number_where(json?, "0 or more", |number| number >= 0.0)
    }

    pub(super) fn share(&mut self, json: Option<Json>) -> Option<f64> {
        self.number_where(json?, "from 0 to 1", |number| (0.0..=1.0).contains(&number))
    }

    /// A number, or `None` for `auto`.
    pub(super) fn number_or_auto(&mut self, json: Json) -> Option<Option<f64>> {
        match json.text() {
            word if same_word(&word, "auto") => Some(None),
            word if word.starts_with(char::is_alphabetic) => {
                self.refuse(json, "wrong-type", "a number or `auto`")
            }
            _ => self.number(json).map(Some),
        }
    }

    pub(super) fn look(&mut self, json: Json) -> Option<Look> {
        match json.kind() {
            Type::Array => self.vector(json).map(Look::Point),
            Type::String => self.text(json).map(Look::Name),
            _ => self.refuse(json, "wrong-type", "`[x, y, z]` or the name of an actor, prop or bone"),
        }
    }

    /// One name, or a list of them.
    pub(super) fn names(&mut self, json: Option<Json>) -> Vec<Placed<String>> {
        match json {
            Some(json) if json.kind() == Type::String => self.text(json).into_iter().collect(),
            _ => self.each(json, |reader, json, _| reader.text(json)),
        }
    }

    /// From `t`, or from the start, to `until`, or for ever.
    pub(super) fn window(&mut self, [t, until, fade]: [Option<Json>; 3]) -> Window {
        let start = t.and_then(|json| self.number(json)).unwrap_or(0.0);
        let until = until.and_then(|json| {
            let until = self.number(json)?;
            if until > start {
                Some(until)
            } else {
                self.refuse(json, "bad-value", &format!("a time after its `t` of {start}"))
            }
        });
        Window { start, until: until.unwrap_or(f64::INFINITY), fade: self.not_negative(fade).unwrap_or(0.0) }
    }

    pub(super) fn background(&mut self, json: Json) -> Option<Background> {
        if same_word(&json.text(), "transparent") { Some(None) } else { self.colour(json).map(Some) }
    }

    pub(super) fn colour(&mut self, json: Json) -> Option<Colour> {
        const SHAPE: &str = "`[r, g, b]` in 0..1 or a CSS colour such as \"#ff8800\"";
        if json.kind() == Type::String {
            let Ok(css) = csscolorparser::parse(&json.text()) else {
                return self.refuse(json, "bad-value", SHAPE);
            };
            // Rounding to bytes keeps the parser's platform-dependent colour spaces out of the frames.
            let [r, g, b, alpha] = css.to_rgba8().map(f32::from);
            if alpha < 255.0 {
                let message = format!("is {}, but is drawn opaque: its alpha is ignored", json.describe());
                self.report.add_about(Finding::warning("colour-range", message), &json);
            }
            return Some(Vec3::new(r, g, b) / 255.0);
        }
        let channels = DVec3::from(self.numbers(json, SHAPE)?).as_vec3();
        let (colour, reading) = match (channels.min_element(), channels.max_element()) {
            (0.0.., ..=1.0) => return Some(channels),
            (0.0.., ..2.0) => (channels.min(Vec3::ONE), "is cut off at 1"),
            (0.0.., ..=255.0) => (channels / 255.0, "is read as 0..255"),
            _ => return self.refuse(json, "bad-value", SHAPE),
        };
        let message = format!("goes above 1, so it {reading}: {}", json.describe());
        let help =
            format!("colours run from 0 to 1: write [{:.3}, {:.3}, {:.3}]", colour.x, colour.y, colour.z);
        self.report.add_about(Finding::warning("colour-range", message).help(help), &json);
        Some(colour)
    }

    pub(super) fn part<T: Readable>(&mut self, json: Option<Json>) -> Part<T> {
        let Some(json) = json else { return Part::Absent };
        let part = match json.kind() {
            Type::String => self.text(json).map(Part::File),
            Type::Object => T::read(self, json).map(|value| Part::Inline(value.into())),
            _ => self.refuse(
                json,
                "wrong-type",
                &format!("{} in braces, or a file name", T::KIND.with_article()),
            ),
        };
        part.unwrap_or(Part::Broken)
    }
}
