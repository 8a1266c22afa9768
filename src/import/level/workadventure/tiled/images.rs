//! The images of a Tiled map's tilesets, and where each tile is in them.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use glam::I64Vec2;

use super::reader::Reader;
use super::tileset::{Tileset, Tilesets};
use crate::base::picture::Picture;
use crate::files;
use crate::import::ImportResult;
use crate::import::level::dialect::Value;
use crate::import::level::workadventure::local_files::{self, file_name};
use crate::json::Place;

/// An image as a tileset names it.
pub struct ImageFile {
    url: String,
    place: Place,
    /// The red, green and blue of the pixels that are clear.
    key_colour: Option<[u8; 3]>,
}

/// The pixels of one tile.
pub struct Sprite<'a> {
    pub tileset: &'a Tileset,
    /// At least 1 each way.
    pub size: I64Vec2,
    corner: I64Vec2,
    picture: &'a Picture,
    key_colour: Option<[u8; 3]>,
}

impl Sprite<'_> {
    /// `pixel` is from the tile's top left. It is clear outside the image.
    pub fn texel(&self, pixel: I64Vec2) -> [u8; 4] {
        let pixel = self.corner + pixel;
        let size = size_of_picture(self.picture);
        if pixel.cmpge(size).any() {
            return [0; 4];
        }
        let texel @ [r, g, b, _] = self.picture.pixels()[(pixel.y * size.x + pixel.x) as usize];
        if self.key_colour == Some([r, g, b]) { [0; 4] } else { texel }
    }

    fn is_in_image(&self) -> bool {
        self.corner.cmplt(size_of_picture(self.picture)).all()
    }
}

fn size_of_picture(picture: &Picture) -> I64Vec2 {
    I64Vec2::new(picture.width().into(), picture.height().into())
}

/// Those that could be read.
#[derive(Default)]
pub struct Images {
    /// By the id of the tileset's first tile.
    sheets: HashMap<u32, Rc<Picture>>,
    /// Of collections, by the tile's id.
    singles: HashMap<u32, Rc<Picture>>,
}

impl Images {
    pub fn is_empty(&self) -> bool {
        self.sheets.is_empty() && self.singles.is_empty()
    }

    /// `None` if the tile has no image, or that is missing.
    pub fn sprite<'a>(&'a self, id: u32, tilesets: &'a Tilesets) -> Option<Sprite<'a>> {
        let (tileset, number) = tilesets.find(id)?;
        if let Some(sheet) = &tileset.sheet {
            let picture = self.sheets.get(&(id - number))?;
            let stride = tileset.tile_size + tileset.spacing;
            let columns = ((i64::from(picture.width()) - tileset.margin + tileset.spacing) / stride.x).max(1);
            let number = i64::from(number);
            let corner = I64Vec2::new(number % columns, number / columns) * stride + tileset.margin;
            return Some(Sprite {
                tileset,
                size: tileset.tile_size,
                corner,
                picture,
                key_colour: sheet.key_colour,
            });
        }
        let tile = tileset.tiles.get(&number)?;
        let picture = self.singles.get(&id)?;
        let size = I64Vec2::select(tile.size.cmpgt(I64Vec2::ZERO), tile.size, size_of_picture(picture));
        Some(Sprite {
            tileset,
            size,
            corner: tile.corner,
            picture,
            key_colour: tile.image.as_ref()?.key_colour,
        })
    }

    /// Whether the tile has pixels, or lacks them only because a file is missing.
    fn accounts_for(&self, id: u32, tilesets: &Tilesets) -> bool {
        if let Some(sprite) = self.sprite(id, tilesets) {
            return sprite.is_in_image();
        }
        let has_image_file = tilesets.details(id).is_some_and(|tile| tile.image.is_some());
        has_image_file
            || tilesets
                .find(id)
                .is_some_and(|(tileset, _)| tileset.sheet.is_some() || tileset.missing_file.is_some())
    }
}

/// What each address gave, by the file that holds it too.
type KnownImages = HashMap<(PathBuf, String), Option<Rc<Picture>>>;

impl Reader<'_, '_> {
    /// The image that a tileset or a tile names.
    pub fn image_file(&mut self, owner: Value) -> ImportResult<Option<ImageFile>> {
        let key_colour = self.colour(owner, "transparentcolor")?.map(|[r, g, b, _]| [r, g, b]);
        Ok(owner.optional_text("image")?.map(|url| ImageFile { url, place: owner.place(), key_colour }))
    }

    /// Reads every sheet, and the images of a collection's tiles that are among the `used_ids`.
    pub fn images(&mut self, tilesets: &Tilesets, used_ids: BTreeSet<u32>) -> ImportResult<Images> {
        let mut images = Images::default();
        let mut known = KnownImages::new();
        for (first_id, tileset) in &tilesets.0 {
            if let Some(name) = &tileset.missing_file {
                self.missing.tilesets.insert(name.clone());
            }
            if let Some(sheet) = &tileset.sheet
                && let Some(picture) = self.picture(sheet, &mut known)?
            {
                images.sheets.insert(*first_id, picture);
            }
        }
        for id in used_ids {
            if let Some(file) = tilesets.details(id).and_then(|tile| tile.image.as_ref())
                && let Some(picture) = self.picture(file, &mut known)?
            {
                images.singles.insert(id, picture);
            }
            if !images.accounts_for(id, tilesets) {
                self.leave_out("tiles that no tileset has");
            }
        }
        Ok(images)
    }

    fn picture(&mut self, file: &ImageFile, known: &mut KnownImages) -> ImportResult<Option<Rc<Picture>>> {
        let key = (file.place.path().to_owned(), file.url.clone());
        if let Some(picture) = known.get(&key) {
            return Ok(picture.clone());
        }
        let (name, bytes) = if files::is_data_url(&file.url) {
            ("an embedded image", files::decode_data_url(&file.url).unwrap_or_default())
        } else {
            (file_name(&file.url), local_files::read_or_empty(&file.url, file.place.path(), self.builder)?)
        };
        let is_image = self.builder.spend_on_image(&bytes)?.is_some();
        let picture = if is_image { files::decode_image(&bytes, None, "").ok().map(Rc::new) } else { None };
        if picture.is_none() {
            self.missing.tilesets.insert(name.to_owned());
        }
        known.insert(key, picture.clone());
        Ok(picture)
    }
}
