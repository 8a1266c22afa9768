//! The material libraries of OBJ files.

use std::collections::{BTreeMap, HashSet};
use std::mem;
use std::ops::Range;

use glam::DVec3;

use super::alpha_map::MaskedTextures;
use super::material::Material;
use super::statement::{Statement, joined, statements};
use super::texture_map::TextureMap;
use crate::base::diagnostic::{Code, Finding, nearest, quoted};
use crate::document::Mesh;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::names::last_step;
use crate::json::{Place, Source};

/// Statements about highlights, reflections and ambient light, which the scene's lighting replaces. In lower case.
const IGNORED: [&str; 15] = [
    "ka",
    "ks",
    "ns",
    "ni",
    "km",
    "illum",
    "sharpness",
    "map_aat",
    "pr",
    "pm",
    "ps",
    "pc",
    "pcr",
    "aniso",
    "anisor",
];

/// The materials of all the MTL files that one OBJ file names.
#[derive(Default)]
pub struct MaterialLibrary {
    sources: Vec<Source>,
    entries: BTreeMap<String, Entry>,
    masked_textures: MaskedTextures,
    /// The notes so far. An exporter's habit runs through all its materials, so each is given once.
    noted: HashSet<String>,
    /// Some file could not be read, and may have had the material that is asked for.
    is_incomplete: bool,
}

/// A material, and where it was written.
struct Entry {
    material: Material,
    /// An index into the library's `sources`.
    source: usize,
    /// The bytes of the material's first keyword.
    span: Range<usize>,
    /// What is left out, and the bytes of its keyword. It is reported only if some face has the material.
    notes: Vec<(String, Range<usize>)>,
}

impl MaterialLibrary {
    /// Adds the materials of the files that an `mtllib` statement of `obj` names.
    pub fn read(&mut self, statement: Statement, obj: &Source, importer: &mut Importer) -> ImportResult<()> {
        // The statement may list several files, but one name with spaces is more usual.
        let is_list = statement.words().all(|name| name.to_ascii_lowercase().ends_with(".mtl"));
        let names = if is_list { statement.words().collect() } else { vec![statement.arguments] };
        for written in names {
            let name = joined(written);
            let guesses =
                [name.to_string(), last_step(&name).to_owned(), format!("{}.mtl", importer.file_stem())];
            match importer.read_named(&guesses) {
                Ok((path, bytes)) => {
                    // Some exporters name the file again before each object.
                    if self.sources.iter().all(|source| source.path != path) {
                        self.parse(Source::new(&path, bytes))?;
                    }
                }
                Err(finding) => {
                    let finding = finding.into_warning("the model is drawn without its materials");
                    importer.report.add(finding, &obj.locate_word(written));
                    self.is_incomplete = true;
                }
            }
        }
        Ok(())
    }

    fn parse(&mut self, source: Source) -> ImportResult<()> {
        let is_from_blender = source.text.starts_with("# Blender");
        let is_from_meshlab =
            source.text.lines().take(3).any(|line| line.starts_with("# Converted by Meshlab"));
        let mut name = String::new();
        for statement @ Statement { keyword, arguments } in statements(&source.text) {
            let start = keyword.as_ptr().addr() - source.text.as_ptr().addr();
            let span = start..start + keyword.len();
            let new_entry = |name: &String| Entry {
                material: Material {
                    name: name.clone(),
                    is_from_blender,
                    is_from_meshlab,
                    ..Material::default()
                },
                source: self.sources.len(),
                span: span.clone(),
                notes: Vec::new(),
            };
            if keyword.eq_ignore_ascii_case("newmtl") {
                name = joined(arguments).into_owned();
                self.entries.insert(name.clone(), new_entry(&name));
                continue;
            }
            let entry = self.entries.entry(name.clone()).or_insert_with_key(new_entry);
            let notes = read_statement(statement, &source, &mut entry.material)?;
            entry.notes.extend(notes.into_iter().map(|note| (note, span.clone())));
        }
        self.sources.push(source);
        Ok(())
    }

    /// Gives `mesh` the material of this name, which is a slice of `obj`.
    pub fn apply(
        &mut self,
        written: &str,
        mesh: &mut Mesh,
        has_vertex_colours: bool,
        obj: &Source,
        importer: &mut Importer,
    ) {
        let name = &*joined(written);
        if let Some(entry) = self.entries.get_mut(name) {
            let mut notes = mem::take(&mut entry.notes);
            let applied = entry.material.apply(mesh, has_vertex_colours, &mut self.masked_textures, importer);
            notes.extend(applied.into_iter().map(|note| (note, entry.span.clone())));
            for (note, span) in notes {
                if self.noted.insert(note.clone()) {
                    let location = self.sources[entry.source].locate(span);
                    importer.report.add(Finding::note(Code::LeftOut, note), &location);
                }
            }
        } else if !self.is_incomplete && !["", "None", "(null)"].contains(&name) {
            let message = format!("there is no material {}, so its faces are grey", quoted(name));
            let suggestion = nearest(name, self.entries.keys().map(String::as_str));
            let finding = Finding::warning(Code::LeftOut, message).suggest(suggestion);
            importer.report.add(finding, &obj.locate_word(written));
        }
    }
}

/// Returns a message for each thing that is left out.
fn read_statement(
    statement: Statement,
    source: &Source,
    material: &mut Material,
) -> ImportResult<Vec<String>> {
    let Statement { keyword, arguments } = statement;
    let mut notes = Vec::new();
    let mut map = || TextureMap::parse(arguments, &Place::File(source.path.as_path().into()), &mut notes);
    let numbers = || statement.numbers(1, source);
    let is_used = match keyword.to_ascii_lowercase().as_str() {
        "kd" if arguments.starts_with("spectral") || arguments.starts_with("xyz") => false,
        "kd" => set(&mut material.diffuse, Some(colour(&numbers()?))),
        "ke" => set(&mut material.emission, numbers().ok().as_deref().map(colour)),
        "tf" => set(&mut material.transmission, numbers().ok().as_deref().map(colour)),
        "d" => set(&mut material.dissolve, share(statement)),
        "tr" => set(&mut material.transparency, share(statement)),
        "map_kd" => set(&mut material.diffuse_map, map()) || arguments.is_empty(),
        "map_ke" => set(&mut material.emission_map, map()) || arguments.is_empty(),
        "map_d" => set(&mut material.alpha_map, map()) || arguments.is_empty(),
        "illum" if statement.words().next() == Some("0") => false,
        other if IGNORED.contains(&other) || arguments.is_empty() => true,
        _ => return Ok(vec![format!("the statement {} is not used", quoted(keyword))]),
    };
    if !is_used {
        notes.push(format!("{} is not used", quoted(&format!("{keyword} {}", joined(arguments)))));
    }
    Ok(notes)
}

/// Returns whether there was a value.
fn set<T>(field: &mut Option<T>, value: Option<T>) -> bool {
    let has_value = value.is_some();
    if has_value {
        *field = value;
    }
    has_value
}

/// `channels` are red, green and blue, or one grey.
fn colour(channels: &[f64]) -> DVec3 {
    channels.get(..3).map_or(DVec3::splat(channels[0]), DVec3::from_slice)
}

/// The statement's first argument, if that is a number from 0 to 1.
fn share(statement: Statement) -> Option<f32> {
    statement.words().next()?.parse().ok().filter(|share| (0.0..=1.0).contains(share))
}
