//! GGON, the notation of a Gang Garrison 2 map's entities: maps, lists and strings of bytes.

use crate::base::limits;

/// Far more than any map has.
const MAX_VALUES: usize = 10 * limits::LEVEL_PROPS;

pub enum Ggon {
    Text(Vec<u8>),
    List(Vec<Ggon>),
    Map(Vec<(String, Ggon)>),
}

impl Ggon {
    /// Empty for a list or a map.
    pub fn into_bytes(self) -> Vec<u8> {
        if let Self::Text(bytes) = self { bytes } else { Vec::new() }
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    /// The index of the next byte.
    at: usize,
    value_count: usize,
}

/// The error says what is wrong, and at which byte.
pub fn parse(bytes: &[u8]) -> Result<Ggon, String> {
    let mut parser = Parser { bytes, at: 0, value_count: 0 };
    let value = parser.value(0)?;
    if parser.peek().is_some() { parser.expected("the end of the list") } else { Ok(value) }
}

impl Parser<'_> {
    /// Skips any white space, and gives the byte after it.
    fn peek(&mut self) -> Option<u8> {
        self.at = self.bytes.len() - self.bytes[self.at..].trim_ascii_start().len();
        self.bytes.get(self.at).copied()
    }

    /// Whether the next byte is `wanted`, in which case it is used up.
    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn expected<T>(&self, wanted: &str) -> Result<T, String> {
        let found = match &self.bytes[self.at..] {
            [] => "nothing more".to_owned(),
            rest => format!("`{}`", rest[..rest.len().min(20)].escape_ascii()),
        };
        Err(format!("expected {wanted} at byte {}, but found {found}", self.at))
    }

    fn value(&mut self, depth: usize) -> Result<Ggon, String> {
        self.value_count += 1;
        if depth > limits::NESTING || self.value_count > MAX_VALUES {
            return Err(format!(
                "it is over the limit of {} levels of nesting, or of {MAX_VALUES} values",
                limits::NESTING
            ));
        }
        if self.take(b'[') {
            return self.items_until(b']', |parser| parser.value(depth + 1)).map(Ggon::List);
        }
        if !self.take(b'{') {
            return self.text().map(Ggon::Text);
        }
        let member = |parser: &mut Self| {
            let key = String::from_utf8_lossy(&parser.text()?).into_owned();
            if parser.take(b':') { Ok((key, parser.value(depth + 1)?)) } else { parser.expected("`:`") }
        };
        self.items_until(b'}', member).map(Ggon::Map)
    }

    /// The items of a list or a map, with commas between them.
    fn items_until<T>(
        &mut self,
        closing: u8,
        item: impl Fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = Vec::new();
        while !self.take(closing) {
            items.push(item(self)?);
            if !self.take(b',') && self.peek() != Some(closing) {
                return self.expected(&format!("`,` or `{}`", char::from(closing)));
            }
        }
        Ok(items)
    }

    fn text(&mut self) -> Result<Vec<u8>, String> {
        if self.take(b'\'') { self.quoted_text() } else { self.bare_text() }
    }

    fn bare_text(&mut self) -> Result<Vec<u8>, String> {
        let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
        let text: Vec<_> = self.bytes[self.at..].iter().copied().take_while(is_bare).collect();
        self.at += text.len();
        if text.is_empty() { self.expected("a value") } else { Ok(text) }
    }

    /// From just after the opening quote.
    fn quoted_text(&mut self) -> Result<Vec<u8>, String> {
        let mut text = Vec::new();
        loop {
            let (byte, length) = match self.bytes[self.at..] {
                [b'\'', ..] => break,
                [b'\\', escaped @ (b'\\' | b'\''), ..] => (escaped, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b'r', ..] => (b'\r', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', b'0', ..] => (0, 2),
                [b'\\', ..] => return self.expected("one of `\\'nrt0` after the backslash"),
                [byte, ..] => (byte, 1),
                [] => return self.expected("a closing `'`"),
            };
            text.push(byte);
            self.at += length;
        }
        self.at += 1;
        Ok(text)
    }
}
