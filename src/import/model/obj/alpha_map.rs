//! Merges a material's `map_d` into its texture, since a mesh has only one image.

use std::cmp;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::texture_map::{Channel, TextureMap};
use crate::base::diagnostic::{quoted, quoted_path};
use crate::base::limits;
use crate::base::picture::{Picture, Size, nearest_source};
use crate::document::{Image, Texture};
use crate::files;
use crate::import::model::Importer;

/// The texels that one model's alpha maps may make. Without a limit, a few large images could be paired in countless ways.
const MOST_TEXELS: usize = (limits::TEXTURE_SIDE as usize).pow(2);

/// The texture's file, the alpha map's file, and its channel.
type Recipe = (Option<PathBuf>, PathBuf, Option<Channel>);

/// The textures of one model that have an alpha map. An error is the reason why the map cannot be used.
#[derive(Default)]
pub struct MaskedTextures {
    made: BTreeMap<Recipe, Result<Texture, String>>,
    texels: usize,
}

impl MaskedTextures {
    /// The texture of `colour_map`, or else a white one, with its alpha from `alpha_map`.
    pub fn get(
        &mut self,
        colour_map: Option<&TextureMap>,
        alpha_map: &TextureMap,
        importer: &mut Importer,
    ) -> Result<Texture, String> {
        let colour_path = colour_map.map(|map| find(map, importer)).transpose()?;
        let alpha_path = find(alpha_map, importer)?;
        // Blender names the texture again to say that its alpha counts, even if it has none.
        if let Some(map) = colour_map
            && colour_path.as_ref() == Some(&alpha_path)
            && matches!(alpha_map.channel, None | Some(Channel::Alpha))
        {
            return Ok(map.texture.clone());
        }
        let key = (colour_path, alpha_path, alpha_map.channel);
        let made = self.made.entry(key).or_insert_with_key(|(colour_path, alpha_path, channel)| {
            if self.texels >= MOST_TEXELS {
                return Err(format!(
                    "the model's alpha maps pass the limit of {} Mi texels",
                    MOST_TEXELS >> 20
                ));
            }
            let mask = read(alpha_path, importer)?;
            let white = || Ok(Picture::from_rgba(1, 1, vec![255; 4]));
            let colours = colour_path.as_deref().map_or_else(white, |path| read(path, importer))?;
            let picture = masked(&colours, &mask, *channel);
            self.texels += picture.size().area();
            let image = Image::Embedded { name: alpha_map.name.clone(), bytes: picture.to_png() };
            Ok(Texture::Imported(importer.place.of(image).into()))
        });
        made.clone()
    }
}

/// The map's file, or the reason why it cannot be found.
pub fn find(map: &TextureMap, importer: &mut Importer) -> Result<PathBuf, String> {
    if let Texture::Imported(image) = &map.texture
        && let Image::File(names) = &image.value
    {
        return importer
            .store
            .find_any(names, image.place.path())
            .map_err(|finding| finding.message().to_owned());
    }
    Err(format!("{} is not a file", quoted(&map.name)))
}

fn read(path: &Path, importer: &mut Importer) -> Result<Picture, String> {
    let bytes = importer.store.read(path);
    let picture = bytes.and_then(|bytes| files::decode_image(&bytes, Some(path), &quoted_path(path)));
    picture.map_err(|finding| finding.message().to_owned())
}

/// At the size of the larger image. Without a `channel`, a mask gives its alpha if it has any, and else its brightness.
fn masked(colours: &Picture, mask: &Picture, channel: Option<Channel>) -> Picture {
    let has_alpha = mask.pixels().iter().any(|texel| texel[3] < 255);
    let channel = channel.unwrap_or(if has_alpha { Channel::Alpha } else { Channel::Luminance });
    let size = cmp::max_by_key(mask.size(), colours.size(), |size| size.area());
    let texels =
        resized(colours, size).zip(resized(mask, size)).flat_map(|([r, g, b, alpha], mask_texel)| {
            [r, g, b, (u32::from(alpha) * value_of(mask_texel, channel) / 255) as u8]
        });
    Picture::from_rgba(size.width, size.height, texels.collect())
}

/// Row by row, the nearest texel for each of a picture of `size`.
fn resized(picture: &Picture, size: Size) -> impl Iterator<Item = [u8; 4]> {
    (0..size.height).flat_map(move |y| {
        let row = picture.row(nearest_source(y, picture.height(), size.height));
        (0..size.width).map(move |x| row[nearest_source(x, picture.width(), size.width)])
    })
}

/// From 0 to 255.
fn value_of(texel: [u8; 4], channel: Channel) -> u32 {
    let [r, g, b, alpha] = texel.map(u32::from);
    match channel {
        Channel::Red => r,
        Channel::Green => g,
        Channel::Blue => b,
        Channel::Alpha => alpha,
        Channel::Luminance => (54 * r + 183 * g + 19 * b) / 256,
    }
}
