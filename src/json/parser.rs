//! JSON's grammar, over jsonc-parser's tokens. Comments and trailing commas are allowed.
//!
//! A slip whose meaning is plain, such as a missing comma, is an error, but parsing goes on past it.

use std::borrow::Cow;
use std::ops::Range;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::decimal::plain_decimal;
use super::fences::fenced_blocks;
use super::tree::Node;
use super::{Source, Type};
use crate::base::diagnostic::{Code, Finding, Locate, Location, Report, quoted};
use crate::base::limits;

/// Non-finite numbers pass here so that the reader can refuse them with their field's name.
const TOKENS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: true,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: true,
    allow_extended_string_escapes: false,
};
const LOOSE_TOKENS: ScannerOptions = ScannerOptions { allow_single_quoted_strings: true, ..TOKENS };

/// As JavaScript is written: with bare field names and single quotes. A missing comma is only a warning.
pub(super) fn parse_loosely(source: &Source, report: &mut Report) -> Option<Vec<Node>> {
    Parser::run(source, 0..source.text.len(), true, report)
}

/// The JSON may be the whole text, or in a Markdown code fence. `None` if the report says why.
pub(super) fn parse(source: &Source, report: &mut Report) -> Option<Vec<Node>> {
    if source.text[..source.text.floor_char_boundary(1024)].contains('\0') {
        let finding = Finding::error(
            Code::NotAScene,
            "this is a binary file, and not JSON, an image, or a GLB or FBX model",
        );
        report.add(finding, &source.path.as_path());
        return None;
    }
    let whole = 0..source.text.len();
    // Backticks may also be inside a comment or a name of a plain file.
    let is_fenced = (source.text.contains('`') || source.text.contains('~'))
        && Parser::run(source, whole.clone(), false, &mut Report::default()).is_none();
    let blocks = if is_fenced { fenced_blocks(&source.text) } else { Vec::new() };
    if let [_, second, ..] = &blocks[..] {
        let finding = Finding::error(Code::Syntax, "the file has more than one fenced block of JSON");
        report
            .add(finding.help("keep one block, or save each as its own file"), &Span(source, second.clone()));
        return None;
    }
    Parser::run(source, blocks.into_iter().next().unwrap_or(whole), false, report)
}

/// The contents of a quoted string that has been parsed once already.
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    match Scanner::new(raw, &LOOSE_TOKENS).scan() {
        Ok(Some(Token::String(text))) => text,
        _ => Cow::Borrowed(raw),
    }
}

struct Span<'a>(&'a Source, Range<usize>);

impl Locate for Span<'_> {
    fn locate(&self) -> Location {
        self.0.locate(self.1.clone())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum TokenKind {
    /// A whole value, or the opening bracket of one.
    Starts(Type),
    Closes(Type),
    Comma,
    Colon,
    /// Letters without quotes.
    Word,
    End,
}

/// Each method gives `None` once it has reported an error that parsing cannot go on past.
struct Parser<'a> {
    source: &'a Source,
    report: &'a mut Report,
    /// Where the JSON ends in the source.
    end: usize,
    /// The token that is next to be used.
    token: TokenKind,
    /// That token's bytes in the source.
    span: Range<usize>,
    /// Where the token before it ends.
    previous_end: usize,
    nodes: Vec<Node>,
    /// Whether it is written as JavaScript is.
    is_loose: bool,
}

impl<'a> Parser<'a> {
    fn run(
        source: &'a Source,
        range: Range<usize>,
        is_loose: bool,
        report: &'a mut Report,
    ) -> Option<Vec<Node>> {
        let mut parser = Self {
            source,
            report,
            end: range.end,
            token: TokenKind::End,
            span: range.start..range.start,
            previous_end: 0,
            nodes: Vec::new(),
            is_loose,
        };
        parser.advance()?;
        if parser.token == TokenKind::End {
            parser.report.add(Finding::error(Code::EmptyFile, "the file is empty"), &source.path.as_path());
            return None;
        }
        parser.value(1)?;
        if parser.token != TokenKind::End {
            let message = format!("{} comes after the end of the JSON", parser.describe_token());
            return parser.fail(message, "remove it, or look for a bracket above that closes too early");
        }
        Some(parser.nodes)
    }

    /// The commonest tokens are taken without the scanner.
    #[inline]
    fn advance(&mut self) -> Option<()> {
        self.previous_end = self.span.end;
        let rest = self.source.text.as_bytes()[self.span.end..self.end].trim_ascii_start();
        let (token, length) = match rest.first() {
            Some(b',') => (TokenKind::Comma, 1),
            Some(b'[') => (TokenKind::Starts(Type::Array), 1),
            Some(b']') => (TokenKind::Closes(Type::Array), 1),
            _ => match plain_decimal(rest) {
                Some(length) => (TokenKind::Starts(Type::Number), length),
                None => return self.scan(),
            },
        };
        let start = self.end - rest.len();
        self.token = token;
        self.span = start..start + length;
        Some(())
    }

    /// Just after a `[`, takes all the plain decimals that follow, each with any comma after it.
    #[inline]
    fn take_plain_numbers(&mut self) {
        let bytes = &self.source.text.as_bytes()[..self.end];
        loop {
            let rest = bytes[self.span.end..].trim_ascii_start();
            let Some(length) = plain_decimal(rest) else { return };
            let start = self.end - rest.len();
            let after = self.nodes.len() as u32 + 1;
            self.nodes.push(Node {
                kind: Type::Number,
                start: start as u32,
                end: (start + length) as u32,
                after,
            });
            self.span.end = start + length + usize::from(rest[length] == b',');
        }
    }

    fn scan(&mut self) -> Option<()> {
        let offset = self.span.end;
        let mut scanner = Scanner::new(
            &self.source.text[offset..self.end],
            if self.is_loose { &LOOSE_TOKENS } else { &TOKENS },
        );
        self.token = loop {
            break match scanner.scan() {
                Err(error) => return self.bad_token(&error, offset + scanner.token_start()),
                Ok(None) => TokenKind::End,
                Ok(Some(token)) => match token {
                    Token::CommentLine(_) | Token::CommentBlock(_) => continue,
                    Token::OpenBrace => TokenKind::Starts(Type::Object),
                    Token::CloseBrace => TokenKind::Closes(Type::Object),
                    Token::OpenBracket => TokenKind::Starts(Type::Array),
                    Token::CloseBracket => TokenKind::Closes(Type::Array),
                    Token::Comma => TokenKind::Comma,
                    Token::Colon => TokenKind::Colon,
                    Token::String(_) => TokenKind::Starts(Type::String),
                    Token::Boolean(_) => TokenKind::Starts(Type::Bool),
                    Token::Number(_) => TokenKind::Starts(Type::Number),
                    Token::Null => TokenKind::Starts(Type::Null),
                    Token::Word(_) if self.is_loose => TokenKind::Starts(Type::String),
                    Token::Word(_) => TokenKind::Word,
                },
            };
        };
        self.span = offset + scanner.token_start()..offset + scanner.token_end();
        Some(())
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        let TokenKind::Starts(kind) = self.token else { return self.unexpected("a value") };
        let index = self.nodes.len();
        let start = self.span.start as u32;
        let end = self.span.end as u32;
        self.nodes.push(Node { kind, start, end, after: index as u32 + 1 });
        if matches!(kind, Type::Array | Type::Object) {
            self.contents(kind, depth)?;
            self.nodes[index] =
                Node { kind, start, end: self.span.end as u32, after: self.nodes.len() as u32 };
        }
        self.advance()
    }

    /// From an opening bracket up to, but not past, its closing one.
    fn contents(&mut self, kind: Type, depth: usize) -> Option<()> {
        if depth > limits::NESTING {
            let message = format!("nesting is deeper than the limit of {}", limits::NESTING);
            self.report.add(Finding::error(Code::Limit, message), &Span(self.source, self.span.clone()));
            return None;
        }
        let opening = self.span.clone();
        if kind == Type::Array {
            self.take_plain_numbers();
        }
        self.advance()?;
        loop {
            match self.token {
                TokenKind::Closes(closed) if closed == kind => return Some(()),
                TokenKind::Closes(_) | TokenKind::End => return self.unclosed(opening),
                _ => {}
            }
            if kind == Type::Object {
                if self.token != TokenKind::Starts(Type::String) {
                    return self.unexpected("a field name in double quotes");
                }
                self.value(depth)?;
                if self.token != TokenKind::Colon {
                    return self.unexpected("`:` after the field name");
                }
                self.advance()?;
            }
            self.value(depth + 1)?;
            match self.token {
                TokenKind::Comma => self.advance()?,
                TokenKind::Starts(_) => self.missing_comma(),
                TokenKind::Colon => return self.unclosed(opening),
                TokenKind::Word => return self.unexpected("`,`"),
                TokenKind::Closes(_) | TokenKind::End => {}
            }
        }
    }

    fn describe_token(&self) -> String {
        match self.token {
            TokenKind::End => "the end of the file".to_owned(),
            _ => quoted(&self.source.text[self.span.clone()]),
        }
    }

    #[cold]
    fn missing_comma(&mut self) {
        let finding =
            Finding::error(Code::Syntax, format!("a comma is missing before {}", self.describe_token()));
        let finding =
            if self.is_loose { finding.into_warning("it is read as if it were there") } else { finding };
        let gap = Span(self.source, self.previous_end..self.previous_end);
        self.report.add(finding.help("add `,` here"), &gap);
    }

    #[cold]
    fn unclosed(&mut self, opening: Range<usize>) -> Option<()> {
        let bracket = &self.source.text[opening.clone()];
        let line = self.source.locate(opening).excerpt.map_or(1, |excerpt| excerpt.line);
        let message =
            format!("found {}, but the `{bracket}` on line {line} is still open", self.describe_token());
        let closing = if bracket == "[" { "]" } else { "}" };
        match self.token {
            TokenKind::End => self.fail(message, "the file was cut short, or a closing bracket is missing"),
            _ => self.fail(message, &format!("a `{closing}` is missing, or a bracket is of the wrong kind")),
        }
    }

    #[cold]
    fn unexpected(&mut self, wanted: &str) -> Option<()> {
        let help = match self.token {
            TokenKind::End => "the file was cut short",
            TokenKind::Comma => "remove the extra comma, or put a value before it",
            TokenKind::Word if self.nodes.is_empty() => {
                "a scene is a JSON object that starts with `{`; prose around it needs a ``` fence between"
            }
            _ => spelling_help(&self.source.text[self.span.start..]),
        };
        self.fail(format!("expected {wanted}, but found {}", self.describe_token()), help)
    }

    #[cold]
    fn bad_token(&mut self, error: &ParseError, start: usize) -> Option<()> {
        let text = &self.source.text;
        let start = text.floor_char_boundary(start);
        let rest = &text[start..];
        let length = rest.find(|c: char| c.is_whitespace() || ",:]}".contains(c)).unwrap_or(rest.len());
        let token = quoted(&rest[..length]);
        self.span = start..start + length;
        match error.kind() {
            ParseErrorKind::String(cause) => self.fail(
                format!("this text cannot be read: {}", cause.to_string().to_lowercase()),
                "text ends with `\"`, and a backslash in it is written `\\\\`; file names may use `/` instead",
            ),
            ParseErrorKind::UnterminatedCommentBlock => self.fail("this comment never ends".into(), "add `*/`"),
            _ => self.fail(format!("{token} is not JSON"), spelling_help(rest)),
        }
    }

    fn fail<T>(&mut self, message: String, help: &str) -> Option<T> {
        let at_end = self.token == TokenKind::End && self.span.is_empty();
        let span = if at_end { self.previous_end..self.previous_end } else { self.span.clone() };
        self.report.add(Finding::error(Code::Syntax, message).help(help), &Span(self.source, span));
        None
    }
}

/// What the writer probably meant by the text that starts here.
fn spelling_help(rest: &str) -> &'static str {
    let starts = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    if starts(&["'"]) {
        "JSON takes double quotes, not single ones"
    } else if starts(&["\u{201c}", "\u{201d}", "\u{201e}", "\u{2018}", "\u{2019}"]) {
        "these are curly quotes from a word processor; replace them with straight double quotes"
    } else if starts(&["\u{2212}", "\u{2013}"]) {
        "this is a typographic dash; replace it with `-`"
    } else if starts(&["..", "\u{2026}"]) {
        "the dots stand for values that were left out; write them all"
    } else if starts(&["True", "False", "None", "TRUE", "FALSE", "NULL"]) {
        "JSON spells these `true`, `false` and `null`"
    } else if starts(&["class="]) {
        r#"this is HTML left over from a web page; remove each `class="p">`"#
    } else if starts(&["#"]) {
        "a comment starts with `//`, and a colour goes in double quotes"
    } else if starts(&["("]) {
        "a list goes in square brackets"
    } else if starts(&["*", "/", "+", "-"]) {
        "JSON has no arithmetic; write the result as one number"
    } else {
        "names and text go in double quotes, and numbers have no units"
    }
}
