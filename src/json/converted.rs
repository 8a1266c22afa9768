//! Builds a JSON tree from a file in another notation. Messages about its values point into that file.

use std::ops::Range;
use std::sync::Arc;

use super::tree::Node;
use super::{JsonFile, Source, Type, writer};

/// The file that a tree was converted from.
pub(super) struct Original {
    pub source: Source,
    /// For each node, its bytes in that file.
    pub spans: Vec<Range<u32>>,
}

/// Takes values in the order of JSON's text, so an object's keys and values come in turn. Each `span` is the bytes of
/// the original that the value stands for.
#[derive(Default)]
pub struct TreeBuilder {
    text: String,
    nodes: Vec<Node>,
    spans: Vec<Range<u32>>,
    /// The indices of the lists and objects that are not yet closed.
    unclosed: Vec<usize>,
}

impl TreeBuilder {
    pub fn text(&mut self, text: &str, span: Range<usize>) {
        self.push(Type::String, &writer::text(text), span);
    }

    pub fn flag(&mut self, flag: bool, span: Range<usize>) {
        self.push(Type::Bool, if flag { "true" } else { "false" }, span);
    }

    /// Starts a list or an object.
    pub fn open(&mut self, kind: Type, span: Range<usize>) {
        self.unclosed.push(self.nodes.len());
        // Each value needs a first byte to itself, and a message never quotes a list of several lines.
        self.push(kind, "[\n", span);
    }

    /// Ends the list or object that was started last.
    pub fn close(&mut self) {
        let Some(index) = self.unclosed.pop() else { return };
        self.text.push(']');
        self.nodes[index].end = self.text.len() as u32;
        self.nodes[index].after = self.nodes.len() as u32;
    }

    /// One whole value must have been given.
    pub fn finish(self, original: Source) -> Arc<JsonFile> {
        let source = Source::new(&original.path, self.text.into_bytes());
        JsonFile::converted(source, self.nodes, Original { source: original, spans: self.spans })
    }

    fn push(&mut self, kind: Type, raw: &str, span: Range<usize>) {
        let start = self.text.len() as u32;
        self.text.push_str(raw);
        let after = self.nodes.len() as u32 + 1;
        self.nodes.push(Node { kind, start, end: self.text.len() as u32, after });
        self.spans.push(span.start as u32..span.end as u32);
    }
}
