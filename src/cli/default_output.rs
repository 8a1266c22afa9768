//! Names the output when the user has not, and spares any other kind of file that has that name.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Failure;
use super::console::escaped_path;
use super::inputs::{BUILTIN_PREFIX, as_file_name};

/// The bytes of a GLB file before its JSON. The JSON's length is in the fourth group of four.
const GLB_HEADER_BYTES: usize = 20;

/// What a command writes.
#[derive(Clone, Copy)]
pub enum OutputKind {
    Mp4,
    Png,
    Export,
    Import,
}

impl OutputKind {
    /// The output that the user gave, or else `default`, unless another kind of file is there.
    pub fn choose(self, given: Option<&Path>, default: PathBuf) -> Result<PathBuf, Failure> {
        if let Some(path) = given {
            return Ok(path.to_owned());
        }
        let has_contents = default.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
        let is_this_kind = || File::open(&default).and_then(|file| self.recognises(BufReader::new(file)));
        if has_contents && !is_this_kind().unwrap_or(false) {
            return Err(Failure::Failed(format!(
                "`{}` is there already, and is not {}; name the output with `-o`",
                escaped_path(&default),
                self.name()
            )));
        }
        Ok(default)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Mp4 => "an mp4",
            Self::Png => "a PNG picture",
            Self::Export => "a file that `rigreel export` or `rigreel rig` wrote",
            Self::Import => "a scene as `rigreel import` writes it",
        }
    }

    fn recognises(self, mut file: impl BufRead) -> io::Result<bool> {
        match self {
            Self::Mp4 => Ok(file.fill_buf()?.get(4..8) == Some(b"ftyp")),
            Self::Png => Ok(file.fill_buf()?.starts_with(b"\x89PNG")),
            Self::Export => is_export(file),
            Self::Import => is_import(file),
        }
    }
}

/// `out/NAME.extension`, where `NAME` is the input's.
pub fn named_after(input: &Path, extension: &str) -> PathBuf {
    let input = as_file_name(input);
    let input = input.to_str().and_then(|name| name.strip_prefix(BUILTIN_PREFIX)).map_or(input, Path::new);
    Path::new("out").join(input.file_stem().unwrap_or_default()).with_added_extension(extension)
}

/// Whether it is a GLB file that names rigreel as its generator.
fn is_export(mut file: impl Read) -> io::Result<bool> {
    let mut header = [0; GLB_HEADER_BYTES];
    file.read_exact(&mut header)?;
    let json_bytes = u32::from_le_bytes(header.as_chunks().0[3]);
    let json: Value = serde_json::from_reader(file.take(json_bytes.into()))?;
    Ok(json["asset"]["generator"].as_str().is_some_and(|generator| generator.starts_with("rigreel ")))
}

/// An imported scene has no mark, so it is known by its fields, which are indented by one space. A model gives only
/// actors and a level gives none, so a scene that has been built up from either does not count.
fn is_import(file: impl BufRead) -> io::Result<bool> {
    let mut fields = Vec::new();
    for line in file.lines() {
        if let Some((field, _)) = line?.strip_prefix(" \"").and_then(|rest| rest.split_once('"')) {
            fields.push(field.to_owned());
        }
    }
    let has = |wanted: &str| fields.iter().any(|field| field == wanted);
    Ok(fields == ["format", "actors"] || has("format") && has("models") && !has("actors"))
}
