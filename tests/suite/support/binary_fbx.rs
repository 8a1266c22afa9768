//! Writes the FBX text of `fixtures` in the binary form, in which most tools save.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::fixtures::zlib;

/// The words of FBX text. A string is one word, and keeps its quotes.
fn words(text: &str) -> Vec<&str> {
    let is_separator = |character: char| character.is_whitespace() || character == ',';
    let mut words = Vec::new();
    let mut rest = text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let length = match rest.strip_prefix('"') {
            Some(string) => string.find('"').unwrap() + 2,
            None => rest.find(is_separator).unwrap_or(rest.len()),
        };
        words.push(&rest[..length]);
        rest = rest[length..].trim_start_matches(is_separator);
    }
    words
}

struct Writer<'a> {
    words: Peekable<IntoIter<&'a str>>,
    bytes: Vec<u8>,
    /// The size in bytes of each of the three numbers that start a node.
    header_number_size: usize,
}

impl Writer<'_> {
    /// Writes the nodes up to the next `}` or the end of the text, and the empty node that ends a list.
    fn write_nodes(&mut self) {
        while let Some(name) = self.words.next().and_then(|word| word.strip_suffix(':')) {
            self.write_node(name);
        }
        self.bytes.extend(vec![0; 3 * self.header_number_size + 1]);
    }

    fn write_node(&mut self, name: &str) {
        let header_start = self.bytes.len();
        self.bytes.extend(vec![0; 3 * self.header_number_size]);
        self.bytes.push(name.len() as u8);
        self.bytes.extend(name.bytes());

        let values_start = self.bytes.len();
        let mut value_count = 0;
        while let Some(word) = self.words.next_if(|word| !word.ends_with([':', '{', '}'])) {
            if word.starts_with('"') {
                self.write_string(word.trim_matches('"'));
            } else if let Some(length) = word.strip_prefix('*') {
                self.write_array(name, length.parse().unwrap());
            } else {
                self.bytes.push(b'L');
                self.bytes.extend(word.parse::<i64>().unwrap().to_le_bytes());
            }
            value_count += 1;
        }
        let values_size = self.bytes.len() - values_start;
        if self.words.next_if_eq(&"{").is_some() {
            self.write_nodes();
        }

        let size = self.header_number_size;
        for (index, number) in [self.bytes.len(), value_count, values_size].into_iter().enumerate() {
            self.bytes[header_start + index * size..][..size]
                .copy_from_slice(&(number as u64).to_le_bytes()[..size]);
        }
    }

    fn write_string(&mut self, text: &str) {
        // The text form has `Class::name`, and the binary form has the name first.
        let text = match text.split_once("::") {
            Some((class, name)) => format!("{name}\0\u{1}{class}"),
            None => text.to_owned(),
        };
        self.bytes.push(b'S');
        self.bytes.extend((text.len() as u32).to_le_bytes());
        self.bytes.extend(text.bytes());
    }

    /// Writes `{ a: 1,2,3 }`, compressed, with the element type that the format gives a node of this name.
    fn write_array(&mut self, node_name: &str, length: usize) {
        let words: Vec<_> = self.words.by_ref().take(length + 3).collect();
        let numbers = words[2..2 + length].iter().map(|word| word.parse::<i64>().unwrap());
        let (type_code, elements): (u8, Vec<u8>) = match node_name {
            "KeyTime" => (b'l', numbers.flat_map(i64::to_le_bytes).collect()),
            "KeyValueFloat" | "KeyAttrDataFloat" => {
                (b'f', numbers.flat_map(|number| (number as f32).to_le_bytes()).collect())
            }
            "Indexes" | "PolygonVertexIndex" | "KeyAttrFlags" | "KeyAttrRefCount" => {
                (b'i', numbers.flat_map(|number| (number as i32).to_le_bytes()).collect())
            }
            _ => (b'd', numbers.flat_map(|number| (number as f64).to_le_bytes()).collect()),
        };
        const ZLIB_ENCODING: u32 = 1;
        let compressed = zlib(&elements);
        self.bytes.push(type_code);
        self.bytes
            .extend([length as u32, ZLIB_ENCODING, compressed.len() as u32].map(u32::to_le_bytes).concat());
        self.bytes.extend(compressed);
    }
}

/// `text` opens with a line of comment, and its numbers are whole. From version 7500 on, offsets have 64 bits.
pub fn binary_fbx(text: &str, version: u32) -> Vec<u8> {
    let (_, nodes) = text.split_once('\n').unwrap();
    let mut writer = Writer {
        words: words(nodes).into_iter().peekable(),
        bytes: [&b"Kaydara FBX Binary  \0\x1a\0"[..], &version.to_le_bytes()].concat(),
        header_number_size: if version >= 7500 { 8 } else { 4 },
    };
    writer.write_nodes();
    writer.bytes
}
