//! Reads each file that a scene names, once, however often it is named.

use std::any::Any;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::assets;
use crate::diagnostic::{Finding, Locate, Report, quoted};
use crate::draw::Texture;
use crate::format::document::{self, Part, Placed};
use crate::format::{JsonFile, Kind, Readable};

/// A [`Part`] after its file has been read.
pub enum Resolved<T> {
    Absent,
    Found(T),
    /// Already reported. Checks that need it are skipped, since they would only repeat the fault.
    Broken,
}

impl<T> Resolved<T> {
    pub fn found(self) -> Option<T> {
        match self {
            Self::Found(value) => Some(value),
            Self::Absent | Self::Broken => None,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum ImageKey {
    File(PathBuf),
    DataUrl(String),
}

/// `None` in a cache stands for a failure that has been reported.
#[derive(Default)]
pub struct Library {
    parts: HashMap<(PathBuf, Kind), Option<Arc<dyn Any + Send + Sync>>>,
    images: HashMap<ImageKey, Option<usize>>,
    textures: Vec<Texture>,
    files: Vec<PathBuf>,
}

/// One name for a file, by whatever way it was reached.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn reported<T>(result: Result<T, Finding>, place: &dyn Locate, report: &mut Report) -> Option<T> {
    result.map_err(|finding| report.add(finding, place)).ok()
}

impl Library {
    /// `place` is where the file was named.
    pub fn read(&mut self, path: &Path, place: &dyn Locate, report: &mut Report) -> Option<Vec<u8>> {
        self.files.push(path.to_owned());
        reported(assets::read(path), place, report)
    }

    fn find(
        &mut self,
        Placed { value: name, place }: &Placed<String>,
        report: &mut Report,
    ) -> Option<PathBuf> {
        let found = reported(assets::find(name, place.path()), place, report);
        if found.is_none() {
            self.files.push(place.path().with_file_name("").join(name.replace('\\', "/")));
        }
        found
    }

    pub fn resolve<T>(&mut self, part: &Part<T>, report: &mut Report) -> Resolved<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        match part {
            Part::Absent => Resolved::Absent,
            Part::Inline(value) => Resolved::Found(Arc::clone(value)),
            Part::File(name) => self.part_file(name, report).map_or(Resolved::Broken, Resolved::Found),
            Part::Broken => Resolved::Broken,
        }
    }

    fn part_file<T>(&mut self, name: &Placed<String>, report: &mut Report) -> Option<Arc<T>>
    where
        T: Readable + Send + Sync + 'static,
    {
        let path = self.find(name, report)?;
        let key = (identity(&path), T::KIND);
        if !self.parts.contains_key(&key) {
            let part = self.read_part::<T>(&path, name, report);
            self.parts.insert(key.clone(), part.map(|part| Arc::new(part) as _));
        }
        self.parts[&key].clone()?.downcast().ok()
    }

    fn read_part<T: Readable>(
        &mut self,
        path: &Path,
        name: &Placed<String>,
        report: &mut Report,
    ) -> Option<T> {
        let bytes = self.read(path, &name.place, report)?;
        let found = if assets::is_image(&bytes, path) {
            "an image"
        } else {
            let file = JsonFile::parse(path, bytes, report)?;
            match T::mistaken_kind(&file) {
                Some(kind) => kind.with_article(),
                None => return T::read_file(&file, report),
            }
        };
        let message = format!("must be {}, but {} is {found}", T::KIND.with_article(), quoted(&name.value));
        report.add_about(Finding::error("wrong-part", message), &name.place);
        None
    }

    /// The texture's index among [`Self::take_textures`].
    pub fn texture(&mut self, texture: &document::Texture, report: &mut Report) -> Option<usize> {
        let (path, place): (PathBuf, &dyn Locate) = match texture {
            document::Texture::Named(url) if assets::is_data_url(&url.value) => {
                return self.embedded(url, report);
            }
            document::Texture::Named(name) => (self.find(name, report)?, &name.place),
            document::Texture::Input(path) => (path.clone(), &()),
        };
        self.image(ImageKey::File(identity(&path)), |library| {
            let what = format!("the texture {}", quoted(&path.to_string_lossy()));
            let bytes = library.read(&path, place, report)?;
            reported(assets::decode_image(&bytes, Some(&path), &what), place, report)
        })
    }

    fn embedded(&mut self, url: &Placed<String>, report: &mut Report) -> Option<usize> {
        self.image(ImageKey::DataUrl(url.value.clone()), |_| {
            let bytes = assets::decode_data_url(&url.value).map_err(|cause| {
                Finding::error("bad-texture", format!("the `texture` cannot be read: {cause}"))
            });
            reported(
                bytes.and_then(|bytes| assets::decode_image(&bytes, None, "the `texture`")),
                &url.place,
                report,
            )
        })
    }

    fn image(
        &mut self,
        key: ImageKey,
        decode: impl FnOnce(&mut Self) -> Option<crate::Picture>,
    ) -> Option<usize> {
        if let Some(&known) = self.images.get(&key) {
            return known;
        }
        let index = decode(self).map(|picture| {
            self.textures.push(Texture::new(&picture));
            self.textures.len() - 1
        });
        self.images.insert(key, index);
        index
    }

    pub fn take_textures(&mut self) -> Vec<Texture> {
        std::mem::take(&mut self.textures)
    }

    /// Every file that was looked for, found or not, in order.
    pub fn into_files(mut self) -> Vec<PathBuf> {
        let mut seen = std::collections::HashSet::new();
        self.files.retain(|file| seen.insert(file.clone()));
        self.files
    }
}
