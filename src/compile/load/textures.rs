//! Decodes each image once, however many meshes use it.
//!
//! Reads image files, data URLs and the images inside models. Sets the scene's list of textures.

use std::collections::HashMap;
use std::path::Path;
use std::slice;
use std::sync::Arc;

use by_address::ByAddress;

use super::cache::reported;
use crate::base::diagnostic::{Code, Finding, Report, quoted_path};
use crate::base::ids::{FileId, TextureId, TiVec};
use crate::base::limits;
use crate::base::picture::Picture;
use crate::compile::memo::Memo;
use crate::document::{self, Image};
use crate::draw::Texture;
use crate::files::{self, Store};
use crate::json::Located;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ImageKey {
    File(FileId),
    DataUrl(String),
    Embedded(ByAddress<Arc<Located<Image>>>),
}

/// Decoded images of earlier loads. The `u32` is the hash of a file's bytes, or 0 for an image that is in no file of its own.
pub type ImageMemo = Memo<(ImageKey, u32), Result<Arc<Picture>, Finding>>;

#[derive(Default)]
pub struct Textures {
    pub all: TiVec<TextureId, Texture>,
    /// For each image, its texture, or why it has none.
    decoded: HashMap<ImageKey, Result<TextureId, Finding>>,
    /// Another alpha cutoff makes another texture. These are by the original's id and the cutoff's bits.
    with_cutoff: HashMap<(TextureId, u32), TextureId>,
    /// The cells of flipbooks, by the whole texture and the grid.
    cells: HashMap<(TextureId, [u32; 2]), Arc<[TextureId]>>,
    /// The images of titles.
    pictures: HashMap<TextureId, Arc<Picture>>,
    /// How many cells there are, and their texels in all.
    cell_count: usize,
    cell_texels: usize,
}

impl Textures {
    /// `None` if the report says why.
    pub fn load(
        &mut self,
        texture: &document::Texture,
        store: &mut Store,
        memo: &mut ImageMemo,
        report: &mut Report,
    ) -> Option<TextureId> {
        match texture {
            document::Texture::Named(url) if files::is_data_url(&url.value) => {
                reported(self.load_data_url(&url.value, memo), &url.place, report)
            }
            document::Texture::Named(name) => {
                let loaded = self.load_named(slice::from_ref(&name.value), name.place.path(), store, memo);
                reported(loaded, &name.place, report)
            }
            document::Texture::Input(path) => reported(self.load_file(path, store, memo), &(), report),
            document::Texture::Imported(image) => {
                let soften =
                    |finding: Finding| finding.into_warning("the model is drawn without this texture");
                reported(self.load_imported(image, store, memo).map_err(soften), &image.place, report)
            }
        }
    }

    fn load_imported(
        &mut self,
        image: &Arc<Located<Image>>,
        store: &mut Store,
        memo: &mut ImageMemo,
    ) -> Result<TextureId, Finding> {
        match &image.value {
            Image::File(names) => self.load_named(names, image.place.path(), store, memo),
            Image::Embedded { name, bytes } => {
                let key = ImageKey::Embedded(ByAddress(Arc::clone(image)));
                self.decode_once(key, 0, memo, || decode_named(bytes, name.as_ref()))
            }
        }
    }

    fn load_named(
        &mut self,
        names: &[String],
        referrer: &Path,
        store: &mut Store,
        memo: &mut ImageMemo,
    ) -> Result<TextureId, Finding> {
        let path = store.find_any(names, referrer)?;
        self.load_file(&path, store, memo)
    }

    fn load_file(
        &mut self,
        path: &Path,
        store: &mut Store,
        memo: &mut ImageMemo,
    ) -> Result<TextureId, Finding> {
        let key = ImageKey::File(store.id(path));
        if let Some(known) = self.decoded.get(&key) {
            return known.clone();
        }
        let bytes = store.read(path)?;
        self.decode_once(key, store.hash(path).unwrap_or(0), memo, || decode_named(&bytes, path))
    }

    fn load_data_url(&mut self, url: &str, memo: &mut ImageMemo) -> Result<TextureId, Finding> {
        self.decode_once(ImageKey::DataUrl(url.to_owned()), 0, memo, || {
            let unreadable =
                |cause| Finding::error(Code::BadTexture, format!("the `texture` cannot be read: {cause}"));
            files::decode_image(&files::decode_data_url(url).map_err(unreadable)?, None, "the `texture`")
        })
    }

    fn decode_once(
        &mut self,
        key: ImageKey,
        hash: u32,
        memo: &mut ImageMemo,
        decode: impl FnOnce() -> Result<Picture, Finding>,
    ) -> Result<TextureId, Finding> {
        let id = self.decoded.entry(key).or_insert_with_key(|key| {
            let picture =
                memo.get_or_make((key.clone(), hash), &mut Report::default(), |_| decode().map(Arc::new))?;
            Ok(self.all.push_and_get_key(Texture::new(&picture)))
        });
        id.clone()
    }

    /// One for each texture, however many titles show it.
    pub fn picture(&mut self, id: TextureId) -> Arc<Picture> {
        Arc::clone(self.pictures.entry(id).or_insert_with(|| self.all[id].picture().into()))
    }

    /// The same texture, with holes where alpha is under `cutoff`.
    pub fn with_alpha_cutoff(&mut self, id: TextureId, cutoff: f32) -> TextureId {
        *self.with_cutoff.entry((id, cutoff.to_bits())).or_insert_with(|| {
            let texture = &self.all[id];
            if cutoff <= 1.0 && texture.texels.iter().all(|texel| texel >> 24 == 255) {
                return id;
            }
            self.all.push_and_get_key(texture.with_alpha_cutoff(cutoff))
        })
    }

    /// A texture for each cell of a flipbook, along each row from the top left.
    pub fn cells(&mut self, id: TextureId, grid: [u32; 2]) -> Result<Arc<[TextureId]>, Finding> {
        if let Some(cells) = self.cells.get(&(id, grid)) {
            return Ok(Arc::clone(cells));
        }
        let [columns, rows] = grid;
        let Texture { width, height, .. } = self.all[id];
        if columns > width || rows > height {
            let message =
                format!("a texture of {width}x{height} cannot be cut into a `grid` of {columns} by {rows}");
            return Err(Finding::error(Code::BadValue, message).help("`grid` counts cells, across and down"));
        }
        self.cell_count += (columns * rows) as usize;
        self.cell_texels += self.all[id].texels.len();
        if self.cell_count > limits::FLIPBOOK_CELLS || self.cell_texels > limits::FLIPBOOK_TEXELS {
            let (cells, texels) = (limits::FLIPBOOK_CELLS, limits::FLIPBOOK_TEXELS);
            let message =
                format!("the flipbooks are over the limit of {cells} cells or {texels} texels in all");
            return Err(Finding::error(Code::Limit, message).help("use fewer cells, or smaller textures"));
        }
        let cut = |index: u32| {
            let cell = cell_of(&self.all[id], grid, [index % columns, index / columns]);
            self.all.push_and_get_key(cell)
        };
        let cells: Arc<[_]> = (0..columns * rows).map(cut).collect();
        self.cells.insert((id, grid), Arc::clone(&cells));
        Ok(cells)
    }
}

/// Rows count from the top. If the grid does not divide the texture, cells differ in size by a texel.
fn cell_of(whole: &Texture, [columns, rows]: [u32; 2], [column, row]: [u32; 2]) -> Texture {
    let [left, right] = [column, column + 1].map(|edge| edge * whole.width / columns);
    let [top, bottom] = [row, row + 1].map(|edge| whole.height - edge * whole.height / rows);
    let lines = whole.texels.chunks_exact(whole.width as usize).take(top as usize).skip(bottom as usize);
    let texels: Vec<u32> = lines.flat_map(|line| &line[left as usize..right as usize]).copied().collect();
    let has_holes = texels.iter().any(|texel| texel >> 24 < 128);
    Texture { width: right - left, height: top - bottom, texels, has_holes }
}

fn decode_named(bytes: &[u8], name: &Path) -> Result<Picture, Finding> {
    files::decode_image(bytes, Some(name), &format!("the texture {}", quoted_path(name)))
}
