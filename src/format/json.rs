//! A parsed JSON file in which every value knows where it was written.
//!
//! The tree is one flat list of 16-byte nodes that point into the text. A mesh of a million numbers thus
//! costs one allocation, and lines and pointers are worked out only for the values that are reported.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{syntax, text};
use crate::diagnostic::{Excerpt, Locate, Location, Report, printable, quoted};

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
    /// Bytes of the text.
    pub start: u32,
    pub end: u32,
    /// The index of the first node that is not inside this one.
    pub after: u32,
}

/// A file's name and text.
pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn locate(&self, span: Range<usize>) -> Location {
        const BEFORE: usize = 36;
        const MARKED: usize = 48;
        const AFTER: usize = 20;
        let text = &self.text;
        let starts = self
            .line_starts
            .get_or_init(|| std::iter::once(0).chain(text.match_indices('\n').map(|(i, _)| i + 1)).collect());
        let start = text.floor_char_boundary(span.start);
        let line = starts.partition_point(|&line_start| line_start <= start);
        let (line_start, line_end) = (starts[line - 1], starts.get(line).map_or(text.len(), |next| next - 1));
        let end = text.ceil_char_boundary(span.end.clamp(start, line_end).min(start + MARKED));
        let first = text.floor_char_boundary(start.saturating_sub(BEFORE).max(line_start));
        let last = text.ceil_char_boundary((end + AFTER).min(line_end));

        let show = |range: Range<usize>| printable(&text[range].replace('\t', " "));
        let cut = |hidden: Range<usize>| if text[hidden].trim().is_empty() { "" } else { "..." };
        let before = format!("{}{}", cut(line_start..first), show(first..start).trim_start());
        let marked = show(start..end);
        let excerpt = Excerpt {
            line,
            column: text[line_start..start].chars().count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: format!("{before}{marked}{}{}", show(end..last), cut(last..line_end)),
        };
        Location { file: Some(self.path.clone()), excerpt: Some(excerpt), ..Location::default() }
    }
}

pub struct JsonFile {
    source: Source,
    nodes: Vec<Node>,
}

impl JsonFile {
    /// `None` if the syntax is too broken to go on. The report then says why.
    pub fn parse(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Arc<Self>> {
        let source =
            Source { path: path.to_owned(), text: text::decode(bytes), line_starts: OnceLock::new() };
        let nodes = syntax::parse(&source, report)?;
        Some(Arc::new(Self { source, nodes }))
    }

    pub(super) fn root(self: &Arc<Self>) -> Json<'_> {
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

    /// The value as it was written.
    pub fn raw(self) -> &'a str {
        let Node { start, end, .. } = self.node();
        &self.file.source.text[start as usize..end as usize]
    }

    /// A string's contents; for any other value, what was written.
    pub fn text(self) -> Cow<'a, str> {
        let raw = self.raw();
        match self.kind() {
            Type::String if raw.contains('\\') => syntax::unescape(raw),
            Type::String => Cow::Borrowed(&raw[1..raw.len() - 1]),
            _ => Cow::Borrowed(raw),
        }
    }

    /// An array's elements.
    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let (mut next, after) = (self.index + 1, self.node().after);
        std::iter::from_fn(move || {
            let item = (next < after).then_some(Self { index: next, ..self })?;
            next = item.node().after;
            Some(item)
        })
    }

    /// An object's keys and values, as written, repeats included.
    pub fn members(self) -> impl Iterator<Item = (Self, Self)> {
        let mut items = self.items();
        std::iter::from_fn(move || Some((items.next()?, items.next()?)))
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
        Place { file: Arc::clone(self.file), index: self.index }
    }
}

impl Locate for Json<'_> {
    fn locate(&self) -> Location {
        let (mut pointer, mut field) = (String::new(), String::new());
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
                at = value;
            }
        }
        let Node { start, end, .. } = self.node();
        let field = Some(field).filter(|field| !field.is_empty());
        Location { pointer: Some(pointer), field, ..self.file.source.locate(start as usize..end as usize) }
    }
}

/// Where a value was written, kept for the checks that come after reading.
#[derive(Clone)]
pub struct Place {
    file: Arc<JsonFile>,
    index: u32,
}

impl Place {
    pub fn path(&self) -> &Path {
        &self.file.source.path
    }
}

impl Locate for Place {
    fn locate(&self) -> Location {
        Json { file: &self.file, index: self.index }.locate()
    }
}
