//! Reads objects, lists, numbers and words tolerantly. Each method reports what it cannot read, and then gives `None`.

use std::collections::HashMap;

use smallvec::{SmallVec, smallvec};

use super::{Form, Record, Value, hints};
use crate::base::diagnostic::{Code, Finding, Report, certain_word, counted, listed, quoted};
use crate::base::limits;
use crate::json::decimal::short_decimal;
use crate::json::{Json, Type, is_user_field, same_word};

/// The newest version of the scene format that this build reads.
const FORMAT: f64 = 1.0;

/// The values that one JSON object gives for the fields of its form. `null` counts as left out.
pub struct Members<'a> {
    /// The object.
    pub owner: Json<'a>,
    pub form: &'static Form,
    /// Inline, since a motion may have a million keys.
    given: SmallVec<[(&'static str, Json<'a>); 6]>,
}

impl<'a> Members<'a> {
    /// For a value that is short for an object with this one field.
    pub fn only(key: &'static str, json: Json<'a>, form: &'static Form) -> Self {
        Self { owner: json, form, given: smallvec![(key, json)] }
    }

    /// By the key as it is declared, however the file spells it.
    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        self.given.iter().find(|(given, _)| *given == key).map(|&(_, json)| json)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Makes the field count as left out, and gives its value.
    pub fn remove(&mut self, key: &str) -> Option<Json<'a>> {
        let index = self.given.iter().position(|(given, _)| *given == key)?;
        Some(self.given.swap_remove(index).1)
    }
}

pub struct Reader<'a> {
    pub report: &'a mut Report,
}

impl Reader<'_> {
    /// Reports that the value is not `wanted`.
    pub fn refuse<T>(&mut self, json: Json, code: Code, wanted: &str) -> Option<T> {
        let finding = Finding::error(code, format!("must be {wanted}, but is {}", json.describe()));
        self.report.add_for_field(finding, &json);
        None
    }

    /// Checked before anything else, because a newer file's other fields would only give confusing errors.
    pub fn format_is_known(&mut self, root: Json) -> bool {
        if root.kind() != Type::Object {
            return true;
        }
        let is_format =
            |(key, value): &(Json, Json)| same_word(&key.text(), "format") && value.kind() != Type::Null;
        let Some((_, json)) = root.members().find(is_format) else { return true };
        let Some(version) = self.number(json) else { return true };
        if version > FORMAT {
            let message = format!("this file is format {version}, and this rigreel reads format {FORMAT}");
            self.report.add(Finding::error(Code::NewerFormat, message).help("update rigreel"), &json);
            return false;
        }
        if version != FORMAT {
            self.refuse::<()>(json, Code::BadValue, "1");
        }
        true
    }

    /// Matches the object's keys to the fields of the `form`, and reports those that are unknown or repeated.
    pub fn members<'a>(&mut self, json: Json<'a>, form: &'static Form) -> Option<Members<'a>> {
        if json.kind() != Type::Object {
            return self.refuse(json, Code::WrongType, &format!("an object with {}", listed(form.keys())));
        }
        let mut members = Members { owner: json, form, given: SmallVec::new() };
        let mut unknown = Vec::new();
        for (key, value) in json.members() {
            let written = key.text();
            let exact = form.keys().find(|&declared| declared == written);
            if let Some(declared) =
                exact.or_else(|| form.keys().find(|declared| same_word(&written, declared)))
            {
                if members.remove(declared).is_some() {
                    self.repeated_key(key);
                }
                members.given.push((declared, value));
            } else if !is_user_field(&written) && value.kind() != Type::Null {
                unknown.push((key, value));
            }
        }
        members.given.retain(|(_, value)| value.kind() != Type::Null);
        for (key, value) in unknown {
            let written = key.text();
            let finding = Finding::warning(
                Code::UnknownField,
                format!("unknown field {} is ignored", quoted(&written)),
            );
            // Help takes a search, and each of a million keys may have the same mistake.
            if !self.report.count_if_over_limit(&finding) {
                self.report.add(hints::explain(finding, &written, value, &members), &key);
            }
        }
        Some(members)
    }

    /// Reads each field, and reports the required ones that are left out.
    pub fn record<R: Record>(&mut self, members: &Members) -> Option<R> {
        for field in &members.form.fields {
            if field.is_required {
                self.require(members, field.line.key);
            }
        }
        R::read_fields(self, members)
    }

    /// The field's value. Reports it if it is left out.
    pub fn require<'a>(&mut self, members: &Members<'a>, key: &str) -> Option<Json<'a>> {
        let value = members.get(key);
        if value.is_none() {
            self.report
                .add_for_field(Finding::error(Code::MissingField, format!("has no `{key}`")), &members.owner);
        }
        value
    }

    /// Gives `take` each readable key of a list of keys. Only the first may leave out its `t`.
    pub fn keys<R: Record>(&mut self, json: Json, mut take: impl FnMut(R)) {
        let Some(items) = self.list(json) else { return };
        for (index, item) in items.enumerate() {
            let Some(members) = self.members(item, R::form()) else { continue };
            if index > 0 {
                self.require(&members, "t");
            }
            if let Some(key) = self.record(&members) {
                take(key);
            }
        }
    }

    /// The members of an object whose keys are the user's names. Of a repeated key, the last stays.
    pub fn named_or_null<'a>(&mut self, json: Json<'a>) -> Vec<(Json<'a>, Json<'a>)> {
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

    /// As `named_or_null`, where `null` counts as left out.
    pub fn named<'a>(&mut self, json: Json<'a>) -> Vec<(Json<'a>, Json<'a>)> {
        let mut members = self.named_or_null(json);
        members.retain(|(_, value)| value.kind() != Type::Null);
        members
    }

    /// As `named`, without the user's remarks. The value must be an object, like the `example`.
    pub fn table<'a>(&mut self, json: Json<'a>, example: &str) -> Vec<(Json<'a>, Json<'a>)> {
        let Some(object) = self.object(json, example) else { return Vec::new() };
        let mut members = self.named(object);
        // A name may start with `_`, so a remark is told from an entry by its type.
        members.retain(|(name, value)| !is_user_field(&name.text()) || value.is_container());
        members
    }

    /// The value itself, if it is an object.
    pub fn object<'a>(&mut self, json: Json<'a>, example: &str) -> Option<Json<'a>> {
        match json.kind() {
            Type::Object => Some(json),
            _ => self.refuse(json, Code::WrongType, &format!("an object such as `{example}`")),
        }
    }

    fn repeated_key(&mut self, key: Json) {
        let finding = Finding::warning(Code::RepeatedKey, "is given twice, and only this last one is used");
        self.report.add_for_field(finding.help("remove one, or merge the two"), &key);
    }

    pub fn list<'a>(&mut self, json: Json<'a>) -> Option<impl Iterator<Item = Json<'a>> + Clone + use<'a>> {
        match json.kind() {
            Type::Array => Some(json.items()),
            _ => self.refuse(json, Code::WrongType, "a list in square brackets"),
        }
    }

    /// The items of a list that can be read.
    pub fn items<V: Value>(&mut self, json: Json) -> Vec<V::Output> {
        self.list(json).into_iter().flatten().filter_map(|item| V::read(self, item)).collect()
    }

    /// A list of exactly `N` values, which `wanted` puts in words.
    pub fn tuple<'a, const N: usize>(&mut self, json: Json<'a>, wanted: &str) -> Option<[Json<'a>; N]> {
        if json.kind() != Type::Array {
            return self.refuse(json, Code::WrongType, wanted);
        }
        let mut values = [json; N];
        let mut count = 0;
        for item in json.items() {
            if let Some(value) = values.get_mut(count) {
                *value = item;
            }
            count += 1;
        }
        if count != N {
            let message = format!("must be {wanted}, but has {}", counted(count, "value", "values"));
            self.report.add_for_field(Finding::error(Code::WrongLength, message), &json);
            return None;
        }
        Some(values)
    }

    /// A number, which may be in quotes.
    pub fn number(&mut self, json: Json) -> Option<f64> {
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

    /// A number for which `is_allowed` holds, which `wanted` puts in words.
    pub fn number_where(&mut self, json: Json, wanted: &str, is_allowed: fn(f64) -> bool) -> Option<f64> {
        let number = self.number(json)?;
        if is_allowed(number) { Some(number) } else { self.refuse(json, Code::BadValue, wanted) }
    }

    pub fn numbers<const N: usize>(&mut self, json: Json, wanted: &str) -> Option<[f64; N]> {
        let numbers = self.tuple::<N>(json, wanted)?.map(|item| self.number(item));
        numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
    }

    pub fn word<T: Copy>(&mut self, json: Json, choices: &[(&str, T)]) -> Option<T> {
        let written = json.text();
        if let Some(&(_, value)) = choices.iter().find(|(word, _)| same_word(&written, word)) {
            return Some(value);
        }
        let words = || choices.iter().map(|&(word, _)| word);
        let message = format!("must be one of {}, but is {}", listed(words()), json.describe());
        self.report.add_for_field(
            Finding::error(Code::BadValue, message)
                .suggest(hints::meant_word(&written, words()))
                .fix(&written, certain_word(&written, words())),
            &json,
        );
        None
    }
}
