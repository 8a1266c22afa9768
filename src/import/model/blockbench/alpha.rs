//! An image's alpha, which decides whether a face is opaque, translucent or one hole.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::DVec2;

use crate::document::Image;
use crate::draw::Wrap;
use crate::files;
use crate::import::model::Importer;

/// Blockbench draws no texel whose alpha is under this, out of 255.
const FAINTEST: u8 = 3;
/// A texel with this much alpha counts as opaque.
pub const OPAQUE: u8 = 243;
/// A face's alpha is looked at in at most this many rows and columns.
const MAX_PROBES: f64 = 16.0;

pub struct AlphaMap {
    /// In texels.
    pub size: DVec2,
    /// Row by row, from the top.
    alphas: Vec<u8>,
    /// Some texel is neither opaque nor a hole.
    pub is_partial: bool,
}

/// Those of files, so that a file is decoded once however many textures name it.
#[derive(Default)]
pub struct AlphaMaps(HashMap<PathBuf, Option<Rc<AlphaMap>>>);

impl AlphaMaps {
    /// `None` if the image cannot be had. That is reported later, when the scene's textures are loaded.
    pub fn of(&mut self, image: &Image, importer: &mut Importer) -> Option<Rc<AlphaMap>> {
        match image {
            Image::Embedded { name, bytes } => AlphaMap::decode(bytes, name.as_ref()),
            Image::File(names) => {
                let path = importer.store.find_any(names, importer.place.path()).ok()?;
                let decode = |path: &PathBuf| AlphaMap::decode(&importer.store.read(path).ok()?, path);
                self.0.entry(path).or_insert_with_key(decode).clone()
            }
        }
    }
}

impl AlphaMap {
    fn decode(bytes: &[u8], path: &Path) -> Option<Rc<Self>> {
        let picture = files::decode_image(bytes, Some(path), "the texture").ok()?;
        let alphas: Vec<_> = picture.rgba().as_chunks::<4>().0.iter().map(|texel| texel[3]).collect();
        let is_partial = alphas.iter().any(|alpha| (FAINTEST..OPAQUE).contains(alpha));
        Some(Rc::new(Self {
            size: DVec2::new(picture.width().into(), picture.height().into()),
            alphas,
            is_partial,
        }))
    }

    /// The alphas of the texels that are not holes, at a grid of points in the box around `uvs`. Those count up to
    /// `uv_size` across the image.
    pub fn painted_within(&self, uvs: &[DVec2], uv_size: DVec2, wrap: Wrap) -> Vec<u8> {
        let corners = uvs.iter().map(|&uv| uv / uv_size * self.size);
        let start = corners.clone().fold(DVec2::MAX, DVec2::min);
        let extent = corners.fold(DVec2::MIN, DVec2::max) - start;
        let counts = extent.ceil().max(DVec2::ONE).min(DVec2::splat(MAX_PROBES));
        let mut alphas = Vec::new();
        for row in 0..counts.y as u32 {
            for column in 0..counts.x as u32 {
                let point = start + extent * (DVec2::new(column.into(), row.into()) + 0.5) / counts;
                let wrapped = if wrap == Wrap::Repeat { point.rem_euclid(self.size) } else { point };
                let texel = wrapped.min(self.size - 1.0);
                alphas.push(self.alphas[texel.y as usize * self.size.x as usize + texel.x as usize]);
            }
        }
        alphas.retain(|&alpha| alpha >= FAINTEST);
        alphas
    }
}
