//! Lays diagnostics out as rustc does, without flooding the terminal.
//!
//! annotate-snippets needs the whole line to get a column right, and a minified scene is one line of megabytes.

use std::collections::HashMap;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Excerpt, Severity, printable};

/// With one code, this many get an excerpt. The rest get a line each.
const EXCERPTS_OF_EACH_CODE: usize = 3;
/// Of the same mistake in the same field, this many are shown and the rest are counted.
const SHOWN_OF_EACH_KIND: usize = 3;

pub fn lay_out<'a>(diagnostics: impl Iterator<Item = &'a Diagnostic>, styled: bool) -> String {
    let mut shown: Vec<(&Diagnostic, usize)> = Vec::new();
    let mut kinds = HashMap::new();
    for diagnostic in diagnostics {
        let (count, last) = kinds.entry(kind_of(diagnostic)).or_insert((0, 0));
        if *count < SHOWN_OF_EACH_KIND || diagnostic.pointer().is_none() {
            (*count, *last) = (*count + 1, shown.len());
            shown.push((diagnostic, diagnostic.repeats));
        } else {
            shown[*last].1 += 1 + diagnostic.repeats;
        }
    }

    let mut seen = HashMap::new();
    let mut text = String::new();
    for (diagnostic, more) in shown {
        let nth = seen.entry(diagnostic.code()).and_modify(|n| *n += 1).or_insert(1);
        if *nth <= EXCERPTS_OF_EACH_CODE {
            text += &in_full(diagnostic, more, styled);
        } else {
            text += &in_one_line(diagnostic, more);
        }
    }
    text
}

/// Equal for the same mistake in different elements of a list. A name that is a number is not an index.
fn kind_of(diagnostic: &Diagnostic) -> (&str, Vec<&str>) {
    let is_index = |step: &&str| step.bytes().all(|b| b.is_ascii_digit());
    let mut steps: Vec<_> = diagnostic.pointer().unwrap_or_default().split('/').collect();
    let name = steps.pop_if(|_| diagnostic.code() == super::Code::UnmatchedBone.name());
    steps.retain(|step| !is_index(step));
    steps.extend(name);
    (diagnostic.code(), steps)
}

/// `file:line:column`, or as much of it as is known.
fn place(diagnostic: &Diagnostic) -> Option<String> {
    let position = diagnostic.location.excerpt.as_ref().map(|e| format!(":{}:{}", e.line, e.column));
    Some(printable(&diagnostic.file()?.to_string_lossy()) + &position.unwrap_or_default())
}

fn in_full(diagnostic: &Diagnostic, more: usize, styled: bool) -> String {
    let colour = match diagnostic.severity() {
        Severity::Note => AnsiColor::BrightGreen,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Error => AnsiColor::BrightRed,
    };
    let styles = [colour.on_default(), AnsiColor::BrightBlue.on_default(), Style::new()];
    let [level, frame, bold] = styles.map(|style| if styled { style.bold() } else { Style::new() });
    let gutter = " ".repeat(diagnostic.line().map_or(1, |line| line.to_string().len()));

    let (severity, code, message) = (diagnostic.severity(), diagnostic.code(), diagnostic.message());
    let mut lines = vec![format!("{level}{severity}[{code}]{level:#}{bold}: {message}{bold:#}")];
    lines.extend(place(diagnostic).map(|place| format!("{gutter}{frame}-->{frame:#} {place}")));
    if let Some(Excerpt { line, text, marked, .. }) = &diagnostic.location.excerpt {
        let indent = " ".repeat(text[..marked.start].width());
        let carets = "^".repeat(text[marked.clone()].width().max(1));
        lines.push(format!("{frame}{line} |{frame:#} {text}"));
        lines.push(format!("{gutter} {frame}|{frame:#} {indent}{level}{carets}{level:#}"));
    }
    let footer =
        |label: &str, text: &str| format!("{gutter} {frame}={frame:#} {bold}{label}{bold:#}: {text}");
    lines.extend(diagnostic.help().map(|help| footer("help", help)));
    lines.extend((more > 0).then(|| footer("note", &format!("and {more} more like this"))));
    lines.join("\n") + "\n\n"
}

fn in_one_line(diagnostic: &Diagnostic, more: usize) -> String {
    let place = place(diagnostic).map_or(String::new(), |place| place + ": ");
    let mut line =
        format!("{}[{}]: {place}{}", diagnostic.severity(), diagnostic.code(), diagnostic.message());
    if let Some(help) = diagnostic.suggestion().and(diagnostic.help()) {
        line += &format!("; {help}");
    }
    if more > 0 {
        line += &format!(" (and {more} more like this)");
    }
    line + "\n"
}
