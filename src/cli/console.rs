//! Writing to the terminal. Unlike `println!`, nothing here panics when a pipe has closed.

use std::io::{self, Write};
use std::path::Path;

use anstyle::AnsiColor;
use rigreel::{Loader, Scene, Severity};

use super::Failure;

/// To standard error, without its colours if that is no terminal or `NO_COLOR` is set.
pub fn say(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

fn labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    say(&format!("{style}{label}{style:#}: {message}\n"));
}

pub fn error(message: &str) {
    labelled("error", AnsiColor::BrightRed, message);
}

pub fn note(message: &str) {
    labelled("note", AnsiColor::BrightGreen, message);
}

/// Loads a scene, and prints its diagnostics of at least this severity.
pub fn load(loader: &Loader, paths: &[impl AsRef<Path>], at_least: Severity) -> Result<Scene, Failure> {
    diagnosed(loader.load(paths), at_least)
}

pub fn diagnosed(loaded: Result<Scene, rigreel::Error>, at_least: Severity) -> Result<Scene, Failure> {
    say(&loaded
        .as_ref()
        .map_or_else(rigreel::Error::diagnostics, Scene::diagnostics)
        .to_text(at_least, true));
    Ok(loaded?)
}

/// A command's result, to standard output.
pub fn result(text: impl std::fmt::Display) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    writeln!(out, "{text}").and_then(|()| out.flush()).map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::Reported,
        _ => Failure::Failed(format!("cannot write to standard output: {cause}")),
    })
}

/// JSON to standard output. serde_json leaves the control codes beyond ASCII's first 32 as they are.
pub fn json(text: String) -> Result<(), Failure> {
    let is_code = |c: char| {
        c > '~' && (c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'))
    };
    let escaped = |piece: &str| match piece.chars().next_back().filter(|&c| is_code(c)) {
        Some(code) => format!("{}\\u{:04x}", piece.trim_end_matches(code), u32::from(code)),
        None => piece.to_owned(),
    };
    result(String::from_iter(text.split_inclusive(is_code).map(escaped)))
}

/// A user's text, with its control codes spelled out.
pub fn plain(text: &str) -> String {
    let is_kept = |c: char| "\"'\\".contains(c) || c.escape_debug().len() == 1 || c.is_alphabetic();
    text.chars().map(|c| if is_kept(c) { c.to_string() } else { c.escape_debug().to_string() }).collect()
}

/// "1 frame" or "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To a millionth, which hides rounding noise such as 6e-17. Adding zero turns -0 into 0.
pub fn tidy(number: f64) -> f64 {
    (number * 1e6).round() / 1e6 + 0.0
}
