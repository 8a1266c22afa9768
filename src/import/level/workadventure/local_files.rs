//! WorkAdventure names its files by URL. Nothing is downloaded: a local copy is looked for, and the rest are counted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::base::diagnostic::{Code, Finding, counted, listed};
use crate::import::level::builder::{Budget, LevelBuilder};
use crate::import::{ImportError, ImportResult};
use crate::json::JsonFile;

/// The last step of a URL or a path.
pub fn file_name(url: &str) -> &str {
    url.split(['?', '#']).next().and_then(|path| path.rsplit('/').next()).unwrap_or(url)
}

/// The file that a relative `url` leads to from `referrer`; or else a file of that name beside `referrer`. The set's
/// `textures` folder is tried second.
pub fn find(url: &str, referrer: &Path, builder: &mut LevelBuilder) -> ImportResult<Option<PathBuf>> {
    // Looking for a file takes far longer than making a prop.
    builder.spend(Budget::Props, 5)?;
    let decoded = percent_decode_str(url).decode_utf8_lossy();
    let is_relative = !url.contains("://") && !url.starts_with('/');
    let mut names = if is_relative { vec![url.to_owned(), decoded.to_string()] } else { Vec::new() };
    names.push(file_name(&decoded).to_owned());
    let mut folders = vec![referrer.with_file_name("")];
    if let Some(textures) = &builder.options.textures {
        folders.push(textures.clone());
    }
    Ok(builder.find_file(&folders, &names))
}

/// The bytes of the file that [`find`] gives. Empty if there is none.
pub fn read_or_empty(url: &str, referrer: &Path, builder: &mut LevelBuilder) -> ImportResult<Vec<u8>> {
    match find(url, referrer, builder)? {
        Some(path) => builder.read_file(&path),
        None => Ok(Vec::new()),
    }
}

pub fn read_json(path: &Path, builder: &mut LevelBuilder) -> ImportResult<Arc<JsonFile>> {
    let bytes = builder.read_file(path)?;
    builder.spend(Budget::Bytes, bytes.len())?;
    JsonFile::parse(path, bytes, builder.report).ok_or(ImportError::Reported)
}

/// The names of the files that could not be had, for the one warning that says so.
#[derive(Default)]
pub struct MissingFiles {
    pub collections: Vec<String>,
    pub images: BTreeSet<String>,
    pub tilesets: BTreeSet<String>,
    /// How many entities are shown as plain boxes.
    pub placeholder_count: usize,
}

impl MissingFiles {
    pub fn warn(&self, builder: &mut LevelBuilder) {
        let files = self.describe_files();
        let mut clauses = Vec::new();
        if !files.is_empty() {
            clauses.push(format!("these are remote or missing: {files}"));
        }
        if self.placeholder_count > 0 {
            let entities = counted(self.placeholder_count, "entity", "entities");
            let cause = if files.is_empty() { ", which no collection has" } else { "" };
            clauses.push(format!("placeholders stand for {entities}{cause}"));
        }
        if !self.tilesets.is_empty() {
            clauses.push("plain colours stand for tiles".to_owned());
        }
        if !clauses.is_empty() {
            let help = "nothing is downloaded; save each file beside the one that names it, \
                        under the last part of its address";
            builder.add_finding(Finding::warning(Code::MissingFile, clauses.join("; ")).help(help));
        }
    }

    /// Empty if no file is missing.
    fn describe_files(&self) -> String {
        let groups: [(Vec<_>, _, _); 3] = [
            (self.collections.iter().collect(), "entity collection", "entity collections"),
            (self.images.iter().collect(), "entity's image", "entities' images"),
            (self.tilesets.iter().collect(), "tileset", "tilesets"),
        ];
        let mut descriptions = Vec::new();
        for (names, singular, plural) in groups {
            if !names.is_empty() {
                let count = counted(names.len(), singular, plural);
                descriptions.push(format!("{count} ({})", listed(names.into_iter().map(String::as_str))));
            }
        }
        descriptions.join("; ")
    }
}
