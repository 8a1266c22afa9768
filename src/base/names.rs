//! Finds the thing that a name means, when the name is not quite spelled as the thing's own.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::diagnostic::{Finding, listed, quoted};

/// Reduces a name to what is compared of it. Names whose form is empty do not resemble each other.
pub type NameForm = fn(&str) -> String;

#[derive(Debug, PartialEq)]
pub enum NameMatch<Id> {
    Exact(Id),
    /// The only name that has the same form.
    Loose(Id),
    /// Several different names have the same form.
    Ambiguous(Vec<Id>),
    None,
}

impl<Id> NameMatch<Id> {
    /// The thing that is meant, if there is no doubt.
    pub fn only(self) -> Option<Id> {
        match self {
            Self::Exact(id) | Self::Loose(id) => Some(id),
            Self::Ambiguous(_) | Self::None => None,
        }
    }
}

/// An index of things by name. Each thing's id is its position, and of a repeated name the first counts.
#[derive(Default)]
pub struct NameIndex<Id = usize> {
    names: Vec<String>,
    exact: HashMap<String, Id>,
    /// In the order in which they are tried.
    by_form: Vec<(NameForm, HashMap<String, Vec<Id>>)>,
}

impl<Id: Copy + PartialEq + From<usize> + Into<usize>> NameIndex<Id> {
    /// Names fit whatever their letter case, and however their accents are encoded.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self::with_forms(names, &[composed, caseless])
    }

    /// A name that is not exact is compared in each of the `forms` in turn, until something fits.
    pub fn with_forms<'a>(names: impl IntoIterator<Item = &'a str>, forms: &[NameForm]) -> Self {
        let names: Vec<_> = names.into_iter().map(str::to_owned).collect();
        let mut exact = HashMap::new();
        let mut by_form: Vec<(_, HashMap<_, Vec<_>>)> =
            forms.iter().map(|&form| (form, HashMap::new())).collect();
        for (name, id) in names.iter().zip((0..).map(Id::from)) {
            if *exact.entry(name.clone()).or_insert(id) == id {
                for (form, ids) in &mut by_form {
                    ids.entry(form(name)).or_default().push(id);
                }
            }
        }
        for (_, ids) in &mut by_form {
            ids.remove("");
        }
        Self { names, exact, by_form }
    }

    pub fn name(&self, id: Id) -> &str {
        &self.names[id.into()]
    }

    pub fn exact(&self, name: &str) -> Option<Id> {
        self.exact.get(name).copied()
    }

    pub fn find(&self, name: &str) -> NameMatch<Id> {
        if let Some(id) = self.exact(name) {
            return NameMatch::Exact(id);
        }
        match self.by_form.iter().find_map(|(form, ids)| ids.get(&form(name))).map(Vec::as_slice) {
            Some(&[id]) => NameMatch::Loose(id),
            Some(ids) => NameMatch::Ambiguous(ids.to_vec()),
            None => NameMatch::None,
        }
    }

    /// A message that names all that `name` fits, if it fits several. `plural` says what they are.
    pub fn ambiguity(&self, name: &str, plural: &str) -> Option<String> {
        let NameMatch::Ambiguous(ids) = self.find(name) else { return None };
        Some(format!(
            "{} fits several {plural}: {}",
            quoted(name),
            listed(ids.iter().map(|&id| self.name(id)))
        ))
    }

    /// `unknown` says that `name` was not found. If that is because it fits several, the result says so instead.
    pub fn explain(&self, name: &str, plural: &str, unknown: Finding) -> Finding {
        match self.ambiguity(name, plural) {
            Some(message) => unknown.reworded(message).help("write one of those names exactly"),
            None => unknown,
        }
    }
}

/// With each accent joined to its letter. macOS writes them apart in the names of files.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

/// As [`composed`], in lower case. Going by way of upper case makes `ß` equal `ss`, and the two Greek sigmas equal.
pub fn caseless(name: &str) -> String {
    name.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect()
}

/// Whether `pattern` has a `*`, and is `name` once each of those is replaced by some text.
pub fn fits_wildcard(pattern: &str, name: &str) -> bool {
    let Some((start, after)) = pattern.split_once('*') else { return false };
    let (middle, end) = after.rsplit_once('*').unwrap_or(("", after));
    let between = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between
        .and_then(|text| middle.split('*').try_fold(text, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closest_spelling_wins_and_two_as_close_are_ambiguous() {
        let names: NameIndex = NameIndex::new(["t\u{ea}te", "T\u{ea}te", "Stra\u{df}e", "door", "door"]);
        assert_eq!(names.find("T\u{ea}te"), NameMatch::Exact(1));
        assert_eq!(names.find("Te\u{302}te"), NameMatch::Loose(1));
        assert_eq!(names.find("TE\u{302}TE"), NameMatch::Ambiguous(vec![0, 1]));
        assert_eq!(names.find("STRASSE"), NameMatch::Loose(2));
        assert_eq!(names.find("Door"), NameMatch::Loose(3));
        assert_eq!(names.find("tete"), NameMatch::None);
    }

    #[test]
    fn a_star_stands_for_any_text() {
        for pattern in ["*", "helper-*", "*-eye", "h*-l-*", "helper-l-eye*", "**e*e*"] {
            assert!(fits_wildcard(pattern, "helper-l-eye"), "{pattern}");
        }
        for pattern in ["helper", "joint-*", "*-l", "helper-l*l-eye", "*eye*l*"] {
            assert!(!fits_wildcard(pattern, "helper-l-eye"), "{pattern}");
        }
    }
}
