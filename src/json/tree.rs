//! A parsed JSON file in which every value knows where it was written.
//!
//! The tree is one flat list of 16-byte nodes that point into the text. A mesh of a million numbers thus
//! costs one allocation, and lines and pointers are worked out only for the values that are reported.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::converted::Original;
use super::{Source, parser, same_word};
use crate::base::diagnostic::{Locate, Location, Report, Word, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// A value, followed in the list by all that it holds. An object holds keys and values in turn.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub kind: Type,
    /// The index of its first byte in the text.
    pub start: u32,
    /// The index of the byte after its last.
    pub end: u32,
    /// The index of the first node that is not inside this one.
    pub after: u32,
}

pub struct JsonFile {
    source: Source,
    nodes: Vec<Node>,
    /// For a tree that was converted from another notation.
    original: Option<Original>,
    /// For a tree that rigreel wrote itself: the place that all its values are said to be at.
    origin: Option<Place>,
}

impl JsonFile {
    /// `None` if the syntax is too broken to go on. The report then says why.
    pub fn parse(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<Self>> {
        let source = Source::new(path, bytes);
        let nodes = parser::parse(&source, report)?;
        Some(Arc::new(Self { source, nodes, original: None, origin: None }))
    }

    /// As `parse`, for a file that is written as JavaScript is.
    pub fn parse_loosely(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<Self>> {
        let source = Source::new(path, bytes);
        let nodes = parser::parse_loosely(&source, report)?;
        Some(Arc::new(Self { source, nodes, original: None, origin: None }))
    }

    /// JSON that rigreel wrote for the value at `origin`. Messages about any of it point there.
    pub fn generated(text: String, origin: &Place, report: &mut Report) -> Option<Arc<Self>> {
        let source = Source::new(origin.path(), text.into_bytes());
        let nodes = parser::parse(&source, report)?;
        Some(Arc::new(Self { source, nodes, original: None, origin: Some(origin.clone()) }))
    }

    pub(super) fn converted(source: Source, nodes: Vec<Node>, original: Original) -> Arc<Self> {
        Arc::new(Self { source, nodes, original: Some(original), origin: None })
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn root(self: &Arc<Self>) -> Json<'_> {
        Json { file: self, index: 0 }
    }
}

/// One value of a [`JsonFile`].
#[derive(Clone, Copy)]
pub struct Json<'a> {
    file: &'a Arc<JsonFile>,
    index: u32,
}

impl<'a> Json<'a> {
    fn node(self) -> Node {
        self.file.nodes[self.index as usize]
    }

    pub fn kind(self) -> Type {
        self.node().kind
    }

    /// The value that holds all of its file.
    pub fn root(self) -> Self {
        self.file.root()
    }

    /// Its number among its file's values.
    pub fn index(self) -> u32 {
        self.index
    }

    /// All the text of its file.
    pub fn file_text(self) -> &'a str {
        &self.file.source.text
    }

    /// Whether it is an array or an object.
    pub fn is_container(self) -> bool {
        matches!(self.kind(), Type::Array | Type::Object)
    }

    /// The value as it was written.
    pub fn raw(self) -> &'a str {
        &self.file.source.text[self.span()]
    }

    /// Its bytes in the file's text.
    pub fn span(self) -> Range<usize> {
        self.node().start as usize..self.node().end as usize
    }

    /// The value of one field of an object, however its name is spelled. `null` counts as left out.
    pub fn field(self, name: &str) -> Option<Self> {
        if self.kind() != Type::Object {
            return None;
        }
        let (_, value) = self.members().filter(|(key, _)| same_word(&key.text(), name)).last()?;
        (value.kind() != Type::Null).then_some(value)
    }

    /// A string's contents; for any other value, what was written.
    pub fn text(self) -> Cow<'a, str> {
        let raw = self.raw();
        match self.kind() {
            Type::String if raw.contains('\\') => parser::unescape(raw),
            Type::String if raw.starts_with(['"', '\'']) => Cow::Borrowed(&raw[1..raw.len() - 1]),
            _ => Cow::Borrowed(raw),
        }
    }

    /// An array's elements.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let mut next = self.index + 1;
        let after = self.node().after;
        iter::from_fn(move || {
            let item = (next < after).then_some(Self { index: next, ..self })?;
            next = item.node().after;
            Some(item)
        })
    }

    /// An object's keys and values, as written, repeats included.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut items = self.items();
        iter::from_fn(move || Some((items.next()?, items.next()?)))
    }

    /// The value in a few words, for a message.
    pub fn describe(self) -> String {
        match self.kind() {
            Type::Array if self.raw().len() > 40 || self.raw().contains('\n') => "a list".to_owned(),
            Type::Object => "an object".to_owned(),
            _ => quoted(self.raw()),
        }
    }

    pub fn place(self) -> Place {
        Place::Value { file: Arc::clone(self.file), index: self.index }
    }
}

impl Json<'_> {
    /// Its JSON Pointer. `None` unless the file's own text is JSON that holds it there.
    #[cfg(any(feature = "preview", test))]
    pub fn pointer(self) -> Option<String> {
        (self.file.origin.is_none() && self.file.original.is_none()).then(|| self.path_from_root().0)
    }

    /// Its pointer; the nearest name above it, with any indices after that, as in `keys[2]`; and, if it is a key, its object.
    fn path_from_root(self) -> (String, String, Option<Self>) {
        let mut pointer = String::new();
        let mut field = String::new();
        let mut at = self.file.root();
        let holds_self = |value: &Self| self.index < value.node().after;
        while at.index < self.index {
            if at.kind() == Type::Array {
                let Some((i, item)) = at.items().enumerate().find(|(_, item)| holds_self(item)) else {
                    break;
                };
                pointer += &format!("/{i}");
                field += &format!("[{i}]");
                at = item;
            } else {
                let Some((key, value)) = at.members().find(|(_, value)| holds_self(value)) else { break };
                field = key.text().into_owned();
                pointer += &format!("/{}", field.replace('~', "~0").replace('/', "~1"));
                if key.index == self.index {
                    return (pointer, field, Some(at));
                }
                at = value;
            }
        }
        (pointer, field, None)
    }
}

/// A longer string is never fixed, and nor is a key of an object that has more.
const MAX_WORD_BYTES: usize = 256;
const MAX_WORD_KEYS: usize = 512;

impl Locate for Json<'_> {
    fn locate(&self) -> Location {
        if let Some(origin) = &self.file.origin {
            return origin.locate();
        }
        let (pointer, field, owner) = self.path_from_root();
        let field = (!field.is_empty()).then_some(field);
        if let Some(original) = &self.file.original {
            let span = &original.spans[self.index as usize];
            return Location { field, ..original.source.locate(span.start as usize..span.end as usize) };
        }
        let is_word = self.kind() == Type::String && self.raw().len() <= MAX_WORD_BYTES;
        let keys_of = |owner: Self| {
            Vec::from_iter(owner.members().take(MAX_WORD_KEYS + 1).map(|(key, _)| key.text().into_owned()))
        };
        let word = is_word.then(|| Word { text: self.text().into_owned(), keys: owner.map(keys_of) });
        let word = word.filter(|word| word.keys.as_ref().is_none_or(|keys| keys.len() <= MAX_WORD_KEYS));
        Location { pointer: Some(pointer), field, word, ..self.file.source.locate(self.span()) }
    }
}

/// Where a value was written, kept for the checks that come after reading.
#[derive(Clone)]
pub enum Place {
    /// One value of a JSON file, by its index among the nodes.
    Value { file: Arc<JsonFile>, index: u32 },
    /// Somewhere in a file from another tool.
    File(Arc<Path>),
}

/// A value that a later check may have to point at.
#[derive(Clone)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

impl Place {
    pub fn path(&self) -> &Path {
        match self {
            Self::Value { file, .. } => &file.source.path,
            Self::File(path) => path,
        }
    }

    /// The place of the value with this [index](Json::index) in the same file.
    pub fn at_index(&self, index: u32) -> Option<Self> {
        let Self::Value { file, .. } = self else { return None };
        ((index as usize) < file.nodes.len()).then(|| Self::Value { file: Arc::clone(file), index })
    }

    /// Whether rigreel wrote the value, for a beat or a shot, and no person did.
    pub fn is_generated(&self) -> bool {
        matches!(self, Self::Value { file, .. } if file.origin.is_some())
    }

    pub fn json(&self) -> Option<Json<'_>> {
        if let Self::Value { file, index } = self { Some(Json { file, index: *index }) } else { None }
    }

    /// The place of one field of this object.
    pub fn field(&self, name: &str) -> Option<Self> {
        Some(self.json()?.field(name)?.place())
    }

    /// The place of one element of this list.
    pub fn item(&self, index: usize) -> Option<Self> {
        Some(self.json().filter(|json| json.kind() == Type::Array)?.items().nth(index)?.place())
    }

    /// The number that is written here.
    pub fn number(&self) -> Option<f64> {
        self.json()?.text().trim().parse().ok()
    }

    /// The place of a field of the key at time `t`, in this list of keys.
    pub fn key_field(&self, t: f64, name: &str) -> Option<Self> {
        let time = |key: &Self| key.field("t")?.number();
        self.json()?
            .items()
            .map(Json::place)
            .filter(|key| time(key) == Some(t))
            .find_map(|key| key.field(name))
    }

    /// `value`, as written here.
    pub fn of<T>(&self, value: T) -> Located<T> {
        Located { value, place: self.clone() }
    }
}

impl Locate for Place {
    fn locate(&self) -> Location {
        match self {
            Self::Value { file, index } => Json { file, index: *index }.locate(),
            Self::File(path) => (&**path).locate(),
        }
    }
}
