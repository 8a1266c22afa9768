//! Finds the paths that Rust source names, for the test of the layers.

/// A word, `::`, or one other character.
pub struct Token<'a> {
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
}

/// One use of a path. A group such as `a::{b, c}` gives one for each of its members.
pub struct SourcePath {
    /// The module that uses the path, from the top level down.
    pub module: Vec<String>,
    /// A path that was written from `self` or `super` starts from `crate` here.
    pub target: String,
    pub line: usize,
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length in bytes of the block comment that `text` starts with. Block comments nest.
fn block_comment_length(text: &[u8]) -> usize {
    let mut depth = 0;
    let mut length = 0;
    loop {
        match &text[length..length + 2] {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                length += 1;
                continue;
            }
        }
        length += 2;
        if depth == 0 {
            return length;
        }
    }
}

/// The length in bytes of the string or character that `text` starts with, including both quotes.
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 1;
    while text[length] != text[0] {
        length += if text[length] == b'\\' { 2 } else { 1 };
    }
    length + 1
}

/// The length in bytes of the raw string that `text` starts with, if it starts with one.
fn raw_string_length(text: &str) -> Option<usize> {
    let after_prefix = text.strip_prefix(['b', 'c']).unwrap_or(text).strip_prefix('r')?;
    let after_hashes = after_prefix.trim_start_matches('#');
    let contents = after_hashes.strip_prefix('"')?;
    let closer = format!("\"{}", "#".repeat(after_prefix.len() - after_hashes.len()));
    Some(text.len() - contents.len() + contents.find(&closer)? + closer.len())
}

/// The length in bytes of the comment or literal that `text` starts with, if it starts with one.
fn comment_or_literal_length(text: &str) -> Option<usize> {
    // A lifetime also starts with an apostrophe.
    let is_character = text.starts_with("'\\") || text.starts_with('\'') && text.chars().nth(2) == Some('\'');
    if text.starts_with("//") {
        Some(text.find('\n').unwrap_or(text.len()))
    } else if text.starts_with("/*") {
        Some(block_comment_length(text.as_bytes()))
    } else if text.starts_with('"') || is_character {
        Some(quoted_length(text.as_bytes()))
    } else {
        raw_string_length(text)
    }
}

/// The tokens of the source, without its comments, strings and characters.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    let mut line = 1;
    while let Some(first) = rest.chars().next() {
        let skipped = comment_or_literal_length(rest);
        let length = match skipped {
            Some(length) => length,
            None if is_word_character(first) => rest.len() - rest.trim_start_matches(is_word_character).len(),
            None if rest.starts_with("::") => 2,
            None => first.len_utf8(),
        };
        let text = &rest[..length];
        if skipped.is_none() && !first.is_whitespace() {
            tokens.push(Token { text, line });
        }
        line += text.matches('\n').count();
        rest = &rest[length..];
    }
    tokens
}

struct PathReader<'a> {
    tokens: Vec<Token<'a>>,
    /// The index of the next token.
    next: usize,
    /// The module that the next token is in.
    module: Vec<String>,
    paths: Vec<SourcePath>,
}

impl<'a> PathReader<'a> {
    /// The text of a token that is still to be read. It is empty past the end.
    fn peek(&self, ahead: usize) -> &'a str {
        self.tokens.get(self.next + ahead).map_or("", |token| token.text)
    }

    /// Reads to the end of the file, or past the `}` that closes the current block.
    fn read_block(&mut self) {
        loop {
            match [self.peek(0), self.peek(1), self.peek(2)] {
                ["" | "}", ..] => break,
                ["mod", name, "{"] => {
                    self.next += 3;
                    self.module.push(name.to_owned());
                    self.read_block();
                    self.module.pop();
                }
                ["{", ..] => {
                    self.next += 1;
                    self.read_block();
                }
                [word, "::", _] if word.starts_with(is_word_character) => self.read_path(Vec::new()),
                _ => self.next += 1,
            }
        }
        self.next += 1;
    }

    /// Reads the rest of a path that starts with `segments`.
    fn read_path(&mut self, mut segments: Vec<&'a str>) {
        let line = self.tokens[self.next].line;
        loop {
            let segment = self.peek(0);
            if segment == "{" {
                return self.read_group(&segments);
            }
            if segment != "*" && !segment.starts_with(is_word_character) {
                break;
            }
            segments.push(segment);
            self.next += 1;
            if self.peek(0) != "::" {
                break;
            }
            self.next += 1;
        }
        self.paths.push(SourcePath { module: self.module.clone(), target: self.resolve(&segments), line });
    }

    /// Reads `{a, b::c}`, whose members all start with `prefix`.
    fn read_group(&mut self, prefix: &[&'a str]) {
        self.next += 1;
        while self.peek(0) != "}" {
            match self.peek(0) {
                "as" => self.next += 2,
                start if start == "*" || start == "{" || start.starts_with(is_word_character) => {
                    self.read_path(prefix.to_vec());
                }
                _ => self.next += 1,
            }
        }
        self.next += 1;
    }

    fn resolve(&self, segments: &[&str]) -> String {
        let mut resolved = Vec::new();
        if matches!(segments, ["self" | "super", ..]) {
            resolved.push("crate");
            resolved.extend(self.module.iter().map(String::as_str));
        }
        for &segment in segments {
            match segment {
                "self" => {}
                "super" => resolved.truncate(resolved.len() - 1),
                _ => resolved.push(segment),
            }
        }
        resolved.join("::")
    }
}

/// Every path of two or more segments in the source of `module`, in the order of the source.
pub fn paths_in(source: &str, module: &[String]) -> Vec<SourcePath> {
    let mut reader =
        PathReader { tokens: tokens(source), next: 0, module: module.to_vec(), paths: Vec::new() };
    reader.read_block();
    reader.paths
}
