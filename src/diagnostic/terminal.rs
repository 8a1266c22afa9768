//! Lays diagnostics out as rustc does, without flooding the terminal.

use std::collections::HashMap;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Severity, printable};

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

    let renderer = if styled { Renderer::styled() } else { Renderer::plain() };
    let mut seen = HashMap::new();
    let mut text = String::new();
    for (diagnostic, more) in shown {
        let nth = seen.entry(diagnostic.code()).and_modify(|n| *n += 1).or_insert(1);
        if *nth <= EXCERPTS_OF_EACH_CODE {
            text += &renderer.render(&[in_full(diagnostic, more)]);
            text += "\n\n";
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
    let name = steps.pop_if(|_| diagnostic.code() == super::UNMATCHED_BONE);
    steps.retain(|step| !is_index(step));
    steps.extend(name);
    (diagnostic.code(), steps)
}

fn file_name(diagnostic: &Diagnostic) -> Option<String> {
    diagnostic.file().map(|file| printable(&file.to_string_lossy()))
}

fn in_full(diagnostic: &Diagnostic, more: usize) -> Group<'_> {
    let level = match diagnostic.severity() {
        Severity::Note => Level::NOTE,
        Severity::Warning => Level::WARNING,
        Severity::Error => Level::ERROR,
    };
    let mut group = Group::with_title(level.primary_title(diagnostic.message()).id(diagnostic.code()));
    if let Some(file) = file_name(diagnostic) {
        group = match &diagnostic.location.excerpt {
            None => group.element(Origin::path(file)),
            // The excerpt may start mid-line, so the true column is given apart from it.
            Some(excerpt) => {
                group.element(Origin::path(file).line(excerpt.line).char_column(excerpt.column)).element(
                    Snippet::source(&excerpt.text)
                        .line_start(excerpt.line)
                        .annotation(AnnotationKind::Primary.span(excerpt.marked.clone())),
                )
            }
        };
    }
    group
        .elements(diagnostic.help().map(|help| Level::HELP.message(help)))
        .elements((more > 0).then(|| Level::NOTE.message(format!("and {more} more like this"))))
}

fn in_one_line(diagnostic: &Diagnostic, more: usize) -> String {
    let mut line = format!("{}[{}]: ", diagnostic.severity(), diagnostic.code());
    if let Some(file) = file_name(diagnostic) {
        let position = diagnostic.location.excerpt.as_ref().map(|e| format!(":{}:{}", e.line, e.column));
        line += &format!("{file}{}: ", position.unwrap_or_default());
    }
    line += diagnostic.message();
    if let Some(help) = diagnostic.suggestion().and(diagnostic.help()) {
        line += &format!("; {help}");
    }
    if more > 0 {
        line += &format!(" (and {more} more like this)");
    }
    line + "\n"
}
