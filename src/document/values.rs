//! Reads numbers, points, words and colours. Each method reports what it cannot read, and then gives `None`.

use glam::{DQuat, DVec3, Vec3};

use super::reader::{EASES, Reader};
use super::{Background, Colour, InlineOrFile, PointOrMarker, Readable, Target};
use crate::anim::{Ease, FadeSpan};
use crate::base::diagnostic::{Code, Finding, listed, nearest};
use crate::base::limits;
use crate::json::decimal::short_decimal;
use crate::json::{Json, Located, Type, is_free, same_word};

impl Reader<'_> {
    pub(super) fn number(&mut self, json: Json) -> Option<f64> {
        let parsed = match json.kind() {
            Type::Number => short_decimal(json.raw()).or_else(|| json.raw().parse().ok()),
            Type::String => json.text().trim().parse().ok(),
            _ => None,
        };
        match parsed {
            Some(number) if number.abs() <= limits::NUMBER => Some(number),
            Some(_) => self.refuse(json, Code::Limit, "a finite number within the limit of ±1e9"),
            None if json.kind() == Type::String && json.raw().contains(',') => {
                self.refuse(json, Code::WrongType, "a number with a decimal point and no comma")
            }
            None => self.refuse(json, Code::WrongType, "a number"),
        }
    }

    /// A number for which `allowed` holds, which `wanted` puts in words.
    pub(super) fn number_where(&mut self, json: Json, wanted: &str, allowed: fn(f64) -> bool) -> Option<f64> {
        let number = self.number(json)?;
        if allowed(number) { Some(number) } else { self.refuse(json, Code::BadValue, wanted) }
    }

    pub(super) fn numbers<const N: usize>(&mut self, json: Json, shape: &str) -> Option<[f64; N]> {
        let numbers = self.tuple::<N>(json, shape)?.map(|item| self.number(item));
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }

    pub(super) fn vector(&mut self, json: Json) -> Option<DVec3> {
        self.numbers(json, "`[x, y, z]`").map(DVec3::from)
    }

    /// A point, or a marker.
    pub(super) fn spot(&mut self, json: Json) -> Option<PointOrMarker> {
        if json.kind() != Type::String {
            return self.vector(json).map(PointOrMarker::from);
        }
        PointOrMarker::parse(&json.text(), &json.place())
            .or_else(|| self.refuse(json, Code::WrongType, "`[x, y, z]`, or a marker such as `\"@spawn\"`"))
    }

    pub(super) fn quaternion(&mut self, json: Json) -> Option<DQuat> {
        let unit = glam::DVec4::from(self.numbers(json, "`[x, y, z, w]`")?).try_normalize();
        unit.map(DQuat::from_vec4)
            .or_else(|| self.refuse(json, Code::BadValue, "a quaternion that is not all zeros"))
    }

    /// The members of an optional object whose keys are the user's names, in the form that `shape` shows.
    pub(super) fn table<'a>(&mut self, json: Option<Json<'a>>, shape: &str) -> Vec<(Json<'a>, Json<'a>)> {
        let members = json.and_then(|json| match json.kind() {
            Type::Object => Some(self.named(json)),
            _ => self.refuse(json, Code::WrongType, &format!("an object such as `{shape}`")),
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
            _ => self.refuse(json, Code::WrongType, "`true` or `false`"),
        }
    }

    /// A number counts as text, since some tools number their bones.
    pub(super) fn text(&mut self, json: Json) -> Option<Located<String>> {
        match json.kind() {
            Type::String | Type::Number => {
                Some(Located { value: json.text().into_owned(), place: json.place() })
            }
            _ => self.refuse(json, Code::WrongType, "text in double quotes"),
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
            self.report.add_about(
                Finding::error(Code::BadValue, message).suggest(nearest(&written, words())),
                &json,
            );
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
                self.refuse(json, Code::WrongType, "a number or `auto`")
            }
            _ => self.number(json).map(Some),
        }
    }

    pub(super) fn look(&mut self, json: Json) -> Option<Target> {
        match json.kind() {
            Type::Array => self.vector(json).map(Target::Point),
            Type::String => self.text(json).map(Target::Name),
            _ => self.refuse(json, Code::WrongType, "`[x, y, z]` or the name of an actor, prop or bone"),
        }
    }

    /// One name, or a list of them.
    pub(super) fn names(&mut self, json: Option<Json>) -> Vec<Located<String>> {
        match json {
            Some(json) if json.kind() == Type::String => self.text(json).into_iter().collect(),
            _ => self.each(json, |reader, json, _| reader.text(json)),
        }
    }

    /// From `t`, or from the start, to `until`, or for ever.
    pub(super) fn window(&mut self, [t, until, fade]: [Option<Json>; 3]) -> FadeSpan {
        let start = t.and_then(|json| self.number(json)).unwrap_or(0.0);
        let until = until.and_then(|json| {
            let until = self.number(json)?;
            if until > start {
                Some(until)
            } else {
                self.refuse(json, Code::BadValue, &format!("a time after its `t` of {start}"))
            }
        });
        FadeSpan {
            start,
            until: until.unwrap_or(f64::INFINITY),
            fade: self.not_negative(fade).unwrap_or(0.0),
        }
    }

    pub(super) fn background(&mut self, json: Json) -> Option<Background> {
        if same_word(&json.text(), "transparent") { Some(None) } else { self.colour(json).map(Some) }
    }

    pub(super) fn colour(&mut self, json: Json) -> Option<Colour> {
        const SHAPE: &str = "`[r, g, b]` in 0..1 or a CSS colour such as \"#ff8800\"";
        if json.kind() == Type::String {
            let Ok(css) = csscolorparser::parse(&json.text()) else {
                return self.refuse(json, Code::BadValue, SHAPE);
            };
            // Rounding to bytes keeps the parser's platform-dependent colour spaces out of the frames.
            let [r, g, b, alpha] = css.to_rgba8().map(f32::from);
            if alpha < 255.0 {
                let message = format!("is {}, but is drawn opaque: its alpha is ignored", json.describe());
                self.report.add_about(Finding::warning(Code::ColourRange, message), &json);
            }
            return Some(Vec3::new(r, g, b) / 255.0);
        }
        let channels = DVec3::from(self.numbers(json, SHAPE)?).as_vec3();
        let (colour, reading) = match (channels.min_element(), channels.max_element()) {
            (0.0.., ..=1.0) => return Some(channels),
            (0.0.., ..2.0) => (channels.min(Vec3::ONE), "is cut off at 1"),
            (0.0.., ..=255.0) => (channels / 255.0, "is read as 0..255"),
            _ => return self.refuse(json, Code::BadValue, SHAPE),
        };
        let message = format!("goes above 1, so it {reading}: {}", json.describe());
        let help =
            format!("colours run from 0 to 1: write [{:.3}, {:.3}, {:.3}]", colour.x, colour.y, colour.z);
        self.report.add_about(Finding::warning(Code::ColourRange, message).help(help), &json);
        Some(colour)
    }

    pub(super) fn part<T: Readable>(&mut self, json: Option<Json>) -> InlineOrFile<T> {
        let Some(json) = json else { return InlineOrFile::Absent };
        let part = match json.kind() {
            Type::String => self.text(json).map(InlineOrFile::File),
            Type::Object => T::read(self, json).map(|value| InlineOrFile::Inline(value.into())),
            _ => self.refuse(
                json,
                Code::WrongType,
                &format!("{} in braces, or a file name", T::KIND.with_article()),
            ),
        };
        part.unwrap_or(InlineOrFile::Broken)
    }
}
