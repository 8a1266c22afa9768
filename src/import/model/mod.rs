//! Models and motions from other tools. Each format is read into a [`Graph`], which then becomes an [`Asset`].

mod asset;
mod avatar;
pub mod blockbench;
mod bones;
pub mod bvh;
mod emission;
mod expressions;
#[cfg_attr(target_family = "wasm", path = "fbx_refusal.rs")]
pub mod fbx;
pub mod fbx_signature;
pub mod gltf;
mod graph;
mod merge;
pub mod obj;
mod stick_figure;
mod unweighted;
mod visibility;
pub mod vox;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::graph::Graph;
use super::names::last_step;
use super::{ImportError, ImportResult};
use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::limits;
use crate::document::{Asset, Image, Texture};
use crate::files::Store;
use crate::json::{JsonFile, Place, Source};

pub type ReadBytes = fn(&[u8], &mut Importer) -> ImportResult<Graph>;
pub type ReadText = fn(&Source, &mut Importer) -> ImportResult<Graph>;
pub type ReadJson = fn(&Arc<JsonFile>, &mut Importer) -> ImportResult<Graph>;

/// A sentence for [`Importer::leave_out`] that several formats need.
const UNUSED_MAPS: &str = "these materials have maps other than their colour, which are not used";

/// What the reader of any format needs while it reads one file.
pub struct Importer<'a> {
    /// The file as a whole.
    place: Place,
    store: &'a mut Store,
    report: &'a mut Report,
    /// How many more numbers may be decoded.
    numbers_left: usize,
    /// For each kind of thing that is left out, the sentence that says so, and the names of those things.
    left_out: BTreeMap<&'static str, BTreeSet<String>>,
}

impl<'a> Importer<'a> {
    /// `length` is the file's, in bytes.
    pub fn new(path: &Path, length: usize, store: &'a mut Store, report: &'a mut Report) -> Self {
        let numbers_left = limits::DECODED_NUMBERS.saturating_add(limits::EXPANSION.saturating_mul(length));
        Self { place: Place::File(path.into()), store, report, numbers_left, left_out: BTreeMap::new() }
    }

    /// `None` if the report says why.
    pub fn import(mut self, read: impl FnOnce(&mut Self) -> ImportResult<Graph>) -> Option<Asset> {
        let asset = read(&mut self).and_then(|graph| asset::from_graph(graph, &mut self));
        for (sentence, names) in &self.left_out {
            let message = format!("{sentence}: {}", listed(names.iter().map(String::as_str)));
            self.report.add(Finding::note(Code::LeftOut, message), &self.place);
        }
        asset.map_err(|error| error.report(self.report)).ok()
    }

    /// Reports something about the file as a whole.
    fn add_finding(&mut self, finding: Finding) {
        self.report.add(finding, &self.place);
    }

    /// Says that something is dropped or drawn differently. Each `sentence` makes one note, which lists its names.
    fn leave_out(&mut self, sentence: &'static str, name: &str) {
        let names = self.left_out.entry(sentence).or_default();
        if !names.contains(name) {
            names.insert(name.to_owned());
        }
    }

    fn warn_not_drawn(&mut self, mesh_name: &str) {
        let message = format!("the points and lines of {} are not drawn", quoted(mesh_name));
        self.add_finding(Finding::warning(Code::LeftOut, message).help("only faces are drawn"));
    }

    /// Called before memory is taken for `count` numbers.
    fn spend(&mut self, count: usize) -> ImportResult<()> {
        self.numbers_left = self.numbers_left.checked_sub(count).ok_or_else(|| {
            let message = format!(
                "this file expands to more numbers than the limit of {} Mi, plus {} for each of its bytes",
                limits::DECODED_NUMBERS >> 20,
                limits::EXPANSION
            );
            ImportError::over_limit(message, &self.place)
        })?;
        Ok(())
    }

    /// Called before memory is taken for instances that make `count` triangles in all.
    fn admit_triangles(&self, count: usize) -> ImportResult<()> {
        if count <= limits::TRIANGLES {
            return Ok(());
        }
        let millions = limits::TRIANGLES / 1_000_000;
        let message =
            format!("this file makes {count} triangles, over the limit of {millions} million in a scene");
        Err(ImportError::over_limit(message, &self.place))
    }

    /// Reads a file that this one names: the first of `names` that can be found.
    fn read_named(&mut self, names: &[String]) -> Result<(PathBuf, Vec<u8>), Finding> {
        let path = self.store.find_any(names, self.place.path())?;
        let bytes = self.store.read(&path)?;
        self.numbers_left += limits::EXPANSION * bytes.len();
        Ok((path, bytes))
    }

    fn file_stem(&self) -> String {
        self.place.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// A texture named in the file at `place`.
fn texture_file(name: &str, place: &Place) -> Texture {
    Texture::Imported(place.of(Image::File(texture_file_names(name, place).into())).into())
}

/// Exporters write the path on their own machine, so its last step is also looked for beside the model and in the usual
/// folders.
fn texture_file_names(name: &str, place: &Place) -> [String; 5] {
    let last = last_step(name);
    let stem = place.path().file_stem().unwrap_or_default().to_string_lossy();
    [
        name.to_owned(),
        last.to_owned(),
        format!("textures/{last}"),
        format!("{stem}.fbm/{last}"),
        format!("../textures/{last}"),
    ]
}

/// A number within the limit. `word` is a slice of the source's text.
fn parse_number(source: &Source, word: &str) -> ImportResult<f64> {
    let finding = match word.parse::<f64>() {
        Ok(number) if number.abs() <= limits::NUMBER => return Ok(number),
        Ok(_) => {
            let message = format!("{} is not a finite number within the limit of ±1e9", quoted(word));
            Finding::error(Code::Limit, message)
        }
        Err(_) if word.replace(',', ".").parse::<f64>().is_ok() => {
            Finding::error(Code::BadModel, format!("{} has a decimal comma", quoted(word)))
                .help("export it again with decimal points")
        }
        Err(_) => Finding::error(Code::BadModel, format!("expected a number, but found {}", quoted(word))),
    };
    Err(ImportError::new(finding, &source.locate_word(word)))
}

/// Fails unless every one of `numbers` is finite and within the limit. `owner` names what has them.
fn check_numbers(
    numbers: impl IntoIterator<Item = f64>,
    owner: impl FnOnce() -> String,
    place: &Place,
) -> ImportResult<()> {
    if numbers.into_iter().all(|number| number.abs() <= limits::NUMBER) {
        return Ok(());
    }
    let message = format!("{} has a number that is not finite, or not within the limit of ±1e9", owner());
    Err(ImportError::over_limit(message, place))
}
