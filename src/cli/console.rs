//! Writes to the terminal. Unlike `println!`, nothing here panics when a pipe has closed.
//!
//! A command's result goes to standard output. Everything else goes to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstyle::AnsiColor;
use rigreel::{Diagnostics, Severity};

use super::Failure;

/// Prints a line to standard output.
pub fn print_result(text: impl Display) -> Result<(), Failure> {
    print_bytes(format!("{text}\n").as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|cause| match cause.kind() {
        io::ErrorKind::BrokenPipe => Failure::Silent,
        _ => Failure::Failed(format!("cannot write to standard output: {cause}")),
    })
}

/// Prints a line to standard error.
pub fn print_status(line: &str) {
    write_to_stderr(&format!("{line}\n"));
}

pub fn print_error(message: &str) {
    print_labelled("error", AnsiColor::BrightRed, message);
}

pub fn print_note(message: &str) {
    print_labelled("note", AnsiColor::BrightGreen, message);
}

/// `output` is what leaves them out, with its article.
pub fn print_left_out(output: &str, effects: &[&str]) {
    if !effects.is_empty() {
        print_note(&format!("{output} leaves out these effects of the scene: {}", effects.join(", ")));
    }
}

pub fn print_diagnostics(diagnostics: &Diagnostics, at_least: Severity) {
    write_to_stderr(&diagnostics.to_text(at_least, true));
}

fn print_labelled(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    print_status(&format!("{style}{label}{style:#}: {message}"));
}

/// Drops the text's colours if standard error is no terminal, or `NO_COLOR` is set.
fn write_to_stderr(text: &str) {
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// A user's text, with its control codes spelled out.
pub fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, '"' | '\'' | '\\') || c.is_alphabetic() {
            safe.push(c);
        } else {
            safe.extend(c.escape_debug());
        }
    }
    safe
}

pub fn escaped_path(path: &Path) -> String {
    escaped(&path.to_string_lossy())
}

/// "1 frame" or "2 frames".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "640x480".
pub fn dimensions((width, height): (u32, u32)) -> String {
    format!("{width}x{height}")
}
