//! Lays diagnostics out as rustc does, without flooding the terminal.
//!
//! annotate-snippets needs the whole line to get a column right, and a minified scene is one line of megabytes.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Code, Diagnostic, Excerpt, Severity, printable};

/// With one code, this many diagnostics get an excerpt. The rest get a line each.
const MAX_EXCERPTS_PER_CODE: usize = 3;
/// Of the same mistake in the same field, this many are shown and the rest are counted.
const MAX_SHOWN_PER_KIND: usize = 3;

/// A diagnostic that is shown.
struct Entry<'a> {
    diagnostic: &'a Diagnostic,
    /// How many more like it are not shown.
    hidden: usize,
}

pub fn lay_out<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>, is_styled: bool) -> String {
    let mut shown_by_code = HashMap::new();
    let mut text = String::new();
    for entry in without_repeats(diagnostics) {
        let shown = shown_by_code.entry(entry.diagnostic.code()).or_insert(0);
        *shown += 1;
        if *shown <= MAX_EXCERPTS_PER_CODE {
            text += &entry.in_full(is_styled);
        } else {
            text += &entry.in_one_line();
        }
    }
    text
}

/// The first few diagnostics of each kind. The last of those counts the rest.
fn without_repeats<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut kinds = HashMap::new();
    for diagnostic in diagnostics {
        let (shown, last_entry) = kinds.entry(kind_of(diagnostic)).or_insert((0, 0));
        if *shown < MAX_SHOWN_PER_KIND || diagnostic.pointer().is_none() {
            *shown += 1;
            *last_entry = entries.len();
            entries.push(Entry { diagnostic, hidden: diagnostic.repeats });
        } else {
            entries[*last_entry].hidden += 1 + diagnostic.repeats;
        }
    }
    entries
}

/// The code, and the pointer's steps without their indices: equal for the same mistake in different elements of a list.
fn kind_of(diagnostic: &Diagnostic) -> (Code, Vec<&str>) {
    let code = diagnostic.finding.code;
    let mut steps: Vec<_> = diagnostic.pointer().unwrap_or_default().split('/').collect();
    // A track's name is not an index, even if it is a number.
    let track_name = if code == Code::UnmatchedBone { steps.pop() } else { None };
    steps.retain(|step| !step.bytes().all(|byte| byte.is_ascii_digit()));
    if let Some(name) = track_name {
        steps.push(name);
    }
    (code, steps)
}

impl Entry<'_> {
    fn in_full(&self, is_styled: bool) -> String {
        let diagnostic = self.diagnostic;
        let severity = diagnostic.severity();
        let Styles { level, frame, bold } = if is_styled { Styles::of(severity) } else { Styles::default() };
        let gutter = " ".repeat(diagnostic.line().map_or(1, |line| line.to_string().len()));
        let footer =
            |label: &str, text: &str| format!("{gutter} {frame}={frame:#} {bold}{label}{bold:#}: {text}");

        let code = diagnostic.code();
        let message = diagnostic.message();
        let mut lines = vec![format!("{level}{severity}[{code}]{level:#}{bold}: {message}{bold:#}")];
        if let Some(place) = place(diagnostic) {
            lines.push(format!("{gutter}{frame}-->{frame:#} {place}"));
        }
        if let Some(Excerpt { line, text, marked, .. }) = &diagnostic.location.excerpt {
            let indent = " ".repeat(text[..marked.start].width());
            let carets = "^".repeat(text[marked.clone()].width().max(1));
            lines.push(format!("{frame}{line} |{frame:#} {text}"));
            lines.push(format!("{gutter} {frame}|{frame:#} {indent}{level}{carets}{level:#}"));
        }
        if let Some(help) = diagnostic.help() {
            lines.push(footer("help", help));
        }
        if self.hidden > 0 {
            lines.push(footer("note", &format!("and {} more like this", self.hidden)));
        }
        lines.join("\n") + "\n\n"
    }

    fn in_one_line(&self) -> String {
        let diagnostic = self.diagnostic;
        let mut line = format!("{}[{}]: ", diagnostic.severity(), diagnostic.code());
        if let Some(place) = place(diagnostic) {
            line += &format!("{place}: ");
        }
        line += diagnostic.message();
        // Only a suggestion differs from the help that has been shown in full.
        if diagnostic.suggestion().is_some()
            && let Some(help) = diagnostic.help()
        {
            line += &format!("; {help}");
        }
        if self.hidden > 0 {
            line += &format!(" (and {} more like this)", self.hidden);
        }
        line + "\n"
    }
}

/// `file:line:column`, or as much of it as is known.
fn place(diagnostic: &Diagnostic) -> Option<String> {
    let file = printable(&diagnostic.file()?.to_string_lossy());
    match &diagnostic.location.excerpt {
        Some(Excerpt { line, column, .. }) => Some(format!("{file}:{line}:{column}")),
        None => Some(file),
    }
}

/// The default is plain text.
#[derive(Default)]
struct Styles {
    /// For the severity, the code and the carets.
    level: Style,
    /// For the line's number and the marks in the gutter.
    frame: Style,
    bold: Style,
}

impl Styles {
    fn of(severity: Severity) -> Self {
        let colour = match severity {
            Severity::Note => AnsiColor::BrightGreen,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Error => AnsiColor::BrightRed,
        };
        Self {
            level: colour.on_default().bold(),
            frame: AnsiColor::BrightBlue.on_default().bold(),
            bold: Style::new().bold(),
        }
    }
}
