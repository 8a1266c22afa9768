//! Models and motion from other tools. Each format is read into a [`graph::Graph`], which becomes the same document
//! types that a scene file gives, so nothing later knows where a model came from.

mod bvh;
mod fbx;
mod gltf;
mod graph;
pub mod level;
mod mtl;
mod names;
mod obj;
mod shapes;
pub mod srt;
mod stick;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use names::UniqueNames;

use crate::base::diagnostic::{Code, Finding, Locate, Location, Report, quoted};
use crate::base::limits;
use crate::document::{Asset, Image, Texture};
use crate::files::Store;
use crate::json::{JsonFile, Place, Source};

/// A file from another tool.
pub enum Foreign {
    Glb(Vec<u8>),
    Gltf(Arc<JsonFile>, usize),
    Fbx(Vec<u8>),
    Obj(Source),
    Bvh(Source),
}

impl Foreign {
    /// Goes by the content, and by the ending where that says nothing, so that a damaged file gets its own format's
    /// message. Gives the bytes back if they may be JSON, or an image.
    pub fn recognise(path: &Path, bytes: Vec<u8>) -> Result<Self, Vec<u8>> {
        let start = Source::new(path, bytes[..bytes.len().min(4096)].to_vec()).text;
        let start = start.trim_start();
        let is_json = start.starts_with('{');
        let ends = |ending: &str| !is_json && has_ending(path, ending);
        let is_vertex = |line: &str| {
            line.starts_with("v ") && line.split_whitespace().skip(1).all(|word| word.parse::<f64>().is_ok())
        };
        if bytes.starts_with(b"glTF") {
            Ok(Self::Glb(bytes))
        } else if bytes.starts_with(b"Kaydara FBX") {
            Ok(Self::Fbx(bytes))
        } else if start.starts_with("; FBX") {
            Ok(Self::Fbx(Source::new(path, bytes).text.into_bytes()))
        } else if start.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY")) || ends("bvh") {
            Ok(Self::Bvh(Source::new(path, bytes)))
        } else if ends("glb") || ends("vrm") {
            Ok(Self::Glb(bytes))
        } else if ends("fbx") {
            Ok(Self::Fbx(bytes))
        } else if ends("obj") || !is_json && start.lines().any(is_vertex) {
            Ok(Self::Obj(Source::new(path, bytes)))
        } else {
            Err(bytes)
        }
    }

    /// `length` is the file's, in bytes.
    pub fn recognise_json(path: &Path, file: &Arc<JsonFile>, length: usize) -> Option<Self> {
        (gltf::is_gltf(file) || has_ending(path, "gltf")).then(|| Self::Gltf(Arc::clone(file), length))
    }

    /// `None` if the report says why.
    pub fn read(self, path: &Path, store: &mut Store, report: &mut Report) -> Option<Asset> {
        let length = match &self {
            Self::Glb(bytes) | Self::Fbx(bytes) => bytes.len(),
            Self::Gltf(_, length) => *length,
            Self::Obj(source) | Self::Bvh(source) => source.text.len(),
        };
        let allowance = limits::DECODED_NUMBERS + limits::EXPANSION * length;
        let mut importer = Importer { place: Place::File(path.into()), report, store, allowance };
        let graph = match self {
            Self::Glb(bytes) => gltf::read_binary(&bytes, &mut importer),
            Self::Gltf(file, _) => gltf::read(&file, None, &mut importer),
            Self::Fbx(bytes) => fbx::read(&bytes, &mut importer),
            Self::Obj(source) => obj::read(&source, &mut importer),
            Self::Bvh(source) => bvh::read(&source, &mut importer),
        };
        let asset = graph.and_then(|graph| graph.into_asset(&mut importer));
        asset.map_err(|fault| fault.report(report)).ok()
    }
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// Why a file cannot be read. Unlike a scene, a damaged model is given up at its first fault: nobody mends one by hand.
enum Fault {
    At(Box<(Finding, Location)>),
    Reported,
}

type Outcome<T> = Result<T, Fault>;

impl Fault {
    fn new(finding: Finding, place: &dyn Locate) -> Self {
        Self::At((finding, place.locate()).into())
    }

    fn report(self, report: &mut Report) {
        if let Self::At(fault) = self {
            report.add(fault.0, &fault.1);
        }
    }

    fn damaged(message: impl Into<String>, place: &dyn Locate) -> Self {
        let help = "the file is damaged or cut short; download or export it again";
        Self::new(Finding::error(Code::BadModel, message).help(help), place)
    }
}

/// What the readers of all formats share while one file is read.
struct Importer<'a> {
    place: Place,
    report: &'a mut Report,
    store: &'a mut Store,
    /// How many more numbers may be decoded.
    allowance: usize,
}

impl Importer<'_> {
    fn say(&mut self, finding: Finding) {
        self.report.add(finding, &self.place);
    }

    /// Called before memory is taken for `count` numbers.
    fn spend(&mut self, count: usize) -> Outcome<()> {
        self.allowance = self.allowance.checked_sub(count).ok_or_else(|| {
            let message = format!(
                "this file expands to more numbers than the limit of {} Mi, plus {} for each of its bytes",
                limits::DECODED_NUMBERS >> 20,
                limits::EXPANSION
            );
            Fault::new(Finding::error(Code::Limit, message), &self.place)
        })?;
        Ok(())
    }

    /// Reads a file that this one names.
    fn beside(&mut self, names: &[String]) -> Result<(PathBuf, Vec<u8>), Finding> {
        let path = self.store.find_any(names, self.place.path())?;
        let bytes = self.store.read(&path)?;
        self.allowance += limits::EXPANSION * bytes.len();
        Ok((path, bytes))
    }

    fn stem(&self) -> String {
        self.place.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn say_not_drawn(&mut self, mesh: &str) {
        let message = format!("the points and lines of {} are not drawn", quoted(mesh));
        self.say(Finding::warning(Code::LeftOut, message).help("only faces are drawn"));
    }
}

/// A texture named in the file at `place`. Exporters write the path on their own machine, so its last step is also
/// looked for beside the model and in the usual folders.
fn texture_file(name: &str, place: &Place) -> Texture {
    let last = names::last_step(name);
    let stem = place.path().file_stem().unwrap_or_default().to_string_lossy();
    let names = [
        name.to_owned(),
        last.to_owned(),
        format!("textures/{last}"),
        format!("{stem}.fbm/{last}"),
        format!("../textures/{last}"),
    ];
    Texture::Imported(place.of(Image::File(names.into())).into())
}

/// A number within the limit, from a word of a text file.
fn number_in(source: &Source, word: &str) -> Outcome<f64> {
    let refuse = |finding| Err(Fault::new(finding, &source.locate_word(word)));
    match word.parse::<f64>() {
        Ok(number) if number.abs() <= limits::NUMBER => Ok(number),
        Ok(_) => refuse(Finding::error(
            Code::Limit,
            format!("{} is not a finite number within the limit of ±1e9", quoted(word)),
        )),
        Err(_) if word.replace(',', ".").parse::<f64>().is_ok() => {
            let finding = Finding::error(Code::BadModel, format!("{} has a decimal comma", quoted(word)));
            refuse(finding.help("export it again with decimal points"))
        }
        Err(_) => {
            refuse(Finding::error(Code::BadModel, format!("expected a number, but found {}", quoted(word))))
        }
    }
}
