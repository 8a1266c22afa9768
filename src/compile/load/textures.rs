//! Decodes each image once, however many meshes use it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cache::identity;
use crate::base::diagnostic::{Code, Finding, Locate, Report, quoted};
use crate::document::Image;
use crate::draw::Texture;
use crate::files::Store;
use crate::{document, files};

#[derive(PartialEq, Eq, Hash)]
enum Key {
    File(PathBuf),
    DataUrl(String),
    /// The library keeps the image alive.
    Embedded(*const Image),
}

#[derive(Default)]
pub struct Textures {
    decoded: HashMap<Key, Result<usize, Finding>>,
    /// Another alpha cutoff makes another texture. These are by the original's index and the cutoff's bits.
    recut: HashMap<(usize, u32), usize>,
    pub all: Vec<Texture>,
}

impl Textures {
    /// The texture's index in `all`.
    pub fn load(
        &mut self,
        texture: &document::Texture,
        store: &mut Store,
        report: &mut Report,
    ) -> Option<usize> {
        let mut file = |textures: &mut Self, names: &[String], referrer: &Path| {
            textures.file(&store.find_any(names, referrer)?)
        };
        let (loaded, place): (_, &dyn Locate) = match texture {
            document::Texture::Named(url) if files::is_data_url(&url.value) => {
                (self.data_url(&url.value), &url.place)
            }
            document::Texture::Named(name) => {
                (file(self, std::slice::from_ref(&name.value), name.place.path()), &name.place)
            }
            document::Texture::Input(path) => (self.file(path), &()),
            document::Texture::Imported(image) => {
                let loaded = match &image.value {
                    Image::File(names) => file(self, names, image.place.path()),
                    Image::Embedded { name, bytes } => {
                        self.decode(Key::Embedded(&Arc::as_ref(image).value), || {
                            files::decode_image(
                                bytes,
                                Some(name.as_ref()),
                                &format!("the texture {}", quoted(name)),
                            )
                        })
                    }
                };
                (
                    loaded.map_err(|finding| finding.softened("the model is drawn without this texture")),
                    &image.place,
                )
            }
        };
        loaded.map_err(|finding| report.add(finding, place)).ok()
    }

    fn file(&mut self, path: &Path) -> Result<usize, Finding> {
        self.decode(Key::File(identity(path)), || {
            files::decode_image(
                &files::read(path)?,
                Some(path),
                &format!("the texture {}", quoted(&path.to_string_lossy())),
            )
        })
    }

    fn data_url(&mut self, url: &str) -> Result<usize, Finding> {
        self.decode(Key::DataUrl(url.to_owned()), || {
            let unreadable =
                |cause| Finding::error(Code::BadTexture, format!("the `texture` cannot be read: {cause}"));
            files::decode_image(&files::decode_data_url(url).map_err(unreadable)?, None, "the `texture`")
        })
    }

    fn decode(
        &mut self,
        key: Key,
        decode: impl FnOnce() -> Result<crate::Picture, Finding>,
    ) -> Result<usize, Finding> {
        let entry = self.decoded.entry(key).or_insert_with(|| {
            self.all.push(Texture::new(&decode()?));
            Ok(self.all.len() - 1)
        });
        entry.clone()
    }

    /// The same texture, with holes where alpha is under `cutoff`.
    pub fn cut_at(&mut self, index: usize, cutoff: f32) -> usize {
        *self.recut.entry((index, cutoff.to_bits())).or_insert_with(|| {
            let texture = &self.all[index];
            if cutoff <= 1.0 && texture.texels.iter().all(|texel| texel >> 24 == 255) {
                return index;
            }
            self.all.push(texture.cut_at(cutoff));
            self.all.len() - 1
        })
    }
}
