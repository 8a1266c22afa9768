//! Says why a name leads to no file.

use std::path::Path;

use crate::base::diagnostic::{Code, Finding, nearest, quoted, quoted_path};

pub fn refuse_url(name: &str) -> Result<(), Finding> {
    let is_scheme = |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|b| b.is_ascii_alphanumeric());
    if name.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme)) {
        let message = format!("{} is a URL, and only local files are read", quoted(name));
        let help = "save it beside the scene and give its file name";
        return Err(Finding::error(Code::Url, message).help(help));
    }
    Ok(())
}

/// `first_missing` is `path` up to its first step that does not exist. `entries` lists a folder, for a suggestion.
pub fn missing_file(path: &Path, first_missing: &Path, entries: impl Fn(&Path) -> Vec<String>) -> Finding {
    let neighbours = entries(first_missing.parent().unwrap_or(Path::new("")));
    let wanted = first_missing.file_name().unwrap_or_default().to_string_lossy();
    // Endings are left out of the comparison, since every `.json` would otherwise look like every other.
    let nearest_stem = nearest(stem(&wanted), neighbours.iter().map(|name| stem(name)));
    let suggestion = neighbours.iter().find(|name| Some(stem(name)) == nearest_stem);
    Finding::error(Code::MissingFile, format!("there is no file {}", quoted_path(path)))
        .suggest(suggestion.map(String::as_str))
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
