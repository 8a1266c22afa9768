//! The steps from a sprite sheet's options to its files.

use std::path::Path;
use std::sync::Arc;
use std::{iter, ptr};

use rayon::prelude::*;

use super::canvas::Canvas;
use super::sprite_atlas::SpriteAtlas;
use super::sprite_clip::{Sampling, SpriteClip};
use super::sprite_files::{SpriteFiles, publish};
use super::sprite_framing::SpriteFraming;
use super::sprite_layers::SpriteLayers;
use super::sprite_layout::SpriteLayout;
use super::sprite_page::{SIZE_ADVICE, SpritePage, SpritePicture};
use super::sprite_renderer::SpriteRenderer;
use super::sprite_selection::select_bones;
use super::{SpriteFormat, SpriteSheet, check_range};
use crate::base::diagnostic::{decimal, quoted, quoted_path};
use crate::base::error::{Error, Result};
use crate::base::ids::ObjectId;
use crate::base::limits;
use crate::base::picture::{Picture, Size};
use crate::compile::{distinct_names, select_clips};
use crate::draw::{ColourLimit, Grade, PostEffects, Texture};
use crate::files;
use crate::output::{AtomicFile, check_extension, refuse_to_overwrite, refuse_to_overwrite_inputs};
use crate::rigging::{Humanoid, recognise_humanoid};
use crate::scene::NamedClip;

const MAX_FRAMES: u32 = 1024;
const MAX_LAYERS: u32 = 64;
/// Before trimming, the cells may have this many times the pixels of the largest picture.
const MAX_TRIMMED_SHARE: u64 = 8;

impl SpriteSheet<'_> {
    pub(super) fn write_files(&self, path: &Path) -> Result<Picture> {
        let all_files = self.checked_files(path)?;
        self.check_options()?;
        let scene = self.scene;
        let actor = scene.actor(self.actor.as_deref())?;
        let object = &scene.objects[actor];
        let humanoid = recognise_humanoid(&object.skeleton, &object.body.skin);
        let post = self.post_effects()?;
        let outline = post.outline.is_some().into();
        let bones = select_bones(object, humanoid.as_ref(), &self.bones)?;
        let layers = SpriteLayers::new(scene, actor, &self.layers)?;
        let clips = self.prepared_clips(actor, humanoid.as_ref())?;

        let renderer = SpriteRenderer::new(scene, actor, layers, self.directions, self.elevation, post);
        let framing = renderer.bounds(&clips).map(|bounds| self.framing.resolve(bounds, outline));
        let Some(framing) = framing.transpose()?.flatten() else {
            return Err(Error::failed(format!("{} has nothing to draw", quoted(&object.name))));
        };
        let layout = self.layout(framing.cell, clips.iter().map(|clip| clip.frames.len() as u32))?;
        let strips = self.for_each_strip(&clips, |clip, direction| {
            renderer.describe_strip(clip, direction, &framing, &bones)
        });

        let mut outputs = Vec::new();
        let mut base = None;
        for (layer, files) in all_files.iter().enumerate() {
            let page = self.draw_page(&renderer, &clips, &framing, &layout, layer)?;
            let name_of = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let normal_map_name = files.normals.as_deref().map(name_of);
            let atlas = SpriteAtlas {
                image_name: &name_of(&files.colours),
                normal_map_name: normal_map_name.as_deref(),
                page: &page,
                framing,
                direction_count: self.directions,
                strips: &strips,
            };
            let text = match self.format {
                SpriteFormat::Aseprite => atlas.to_json(),
                SpriteFormat::Phaser => atlas.to_phaser_json(),
                SpriteFormat::Godot => atlas.to_godot(),
            };
            let pictures = iter::once(&page.colours).chain(&page.normals).map(Picture::to_png);
            outputs.extend(files.paths().zip(pictures.chain([text.into_bytes()])));
            base.get_or_insert(page.colours);
        }
        let hidden = outputs.into_iter().map(|(path, bytes)| {
            let file = AtomicFile::new(path)?;
            file.write(0, &bytes)?;
            Ok(file)
        });
        publish(hidden.collect::<Result<_>>()?)?;
        Ok(base.unwrap_or(Picture::EMPTY))
    }

    fn checked_files(&self, path: &Path) -> Result<Vec<SpriteFiles>> {
        check_extension(path, "png")?;
        if self.format == SpriteFormat::Godot && !self.bones.is_empty() {
            return Err(Error::usage(
                "Godot's resource has no place for bones; draw the sheet in another format to get them",
            ));
        }
        check_range("number of layers", self.layers.len() as u32, 0..=MAX_LAYERS)?;
        let layers = Vec::from_iter(self.layers.iter().map(|(name, _)| name.as_str()));
        let all = SpriteFiles::all(path, &layers, self.format, self.has_normals)?;
        let paths = || all.iter().flat_map(SpriteFiles::paths).cloned();
        refuse_to_overwrite_inputs(self.scene.files(), paths())?;
        if let Some(palette) = &self.palette
            && refuse_to_overwrite(iter::once(palette.as_path()), "the palettes", paths()).is_err()
        {
            return Err(Error::failed("the output is the palette's own file; choose another name"));
        }
        for files in &all {
            files.check_replaceable(path, self.format)?;
        }
        Ok(all)
    }

    fn check_options(&self) -> Result<()> {
        check_range("directions", self.directions, 1..=360)?;
        match self.sampling {
            Sampling::Count(count) => check_range("frames", count, 1..=MAX_FRAMES)?,
            Sampling::Rate(fps) => check_number("fps", fps, *limits::FPS.start(), *limits::FPS.end(), "")?,
        }
        check_range("padding", self.padding, 0..=256)?;
        let cell = self.framing.least_cell();
        for side in [cell.width, cell.height] {
            check_range("sides of a cell", side, 8..=limits::PICTURE_SIDE)?;
        }
        if let Some(scale) = self.framing.pixels_per_unit {
            check_number("pixels per unit", scale, 0.000_001, 1e6, "")?;
        }
        if let Some([x, y]) = self.framing.pivot {
            let may_grow = self.framing.cell.is_none() && self.framing.pixels_per_unit.is_some();
            check_range("pivot's X", x, 0..=if may_grow { limits::PICTURE_SIDE } else { cell.width })?;
            check_range("pivot's Y", y, 0..=if may_grow { limits::PICTURE_SIDE } else { cell.height })?;
        }
        check_number("elevation", self.elevation, -90.0, 90.0, " degrees")
    }

    fn prepared_clips(&self, actor: ObjectId, humanoid: Option<&Humanoid>) -> Result<Vec<SpriteClip>> {
        let object = &self.scene.objects[actor];
        let selected = select_clips(object, self.clips.as_deref())?;
        let names = distinct_names(&selected);
        let mut frame_counts = Vec::new();
        for (clip, name) in selected.iter().zip(&names) {
            let count = self.sampling.frame_count(clip.map_or(0.0, |named| named.clip.duration), true);
            if count > MAX_FRAMES {
                let name = quoted(name);
                return Err(Error::usage(format!(
                    "the clip {name} would have {count} frames, over the limit of {MAX_FRAMES}"
                )));
            }
            frame_counts.push(count);
        }
        // A sheet that is far too large is refused before its clips take any time.
        self.layout(self.framing.least_cell(), frame_counts.into_iter())?;

        let mut rules = Vec::new();
        for (names, loops) in &self.loop_rules {
            rules.extend(select_clips(object, Some(names))?.into_iter().flatten().map(|clip| (clip, *loops)));
        }
        let prepare = |(name, clip): (String, Option<&_>)| {
            let is_same = |other: &&NamedClip| {
                clip.is_some_and(|clip: &NamedClip| ptr::eq(clip, *other) || clip.name == other.name)
            };
            let loops = rules.iter().rfind(|(other, _)| is_same(other)).map(|&(_, loops)| loops);
            SpriteClip::new(self.scene, actor, humanoid, name, clip, self.sampling, loops)
        };
        Ok(names.into_par_iter().zip(selected).map(prepare).collect())
    }

    /// The grid for clips of these numbers of frames. It fails if they are too many for one picture.
    fn layout(
        &self,
        cell: Size,
        frame_counts: impl ExactSizeIterator<Item = u32> + Clone,
    ) -> Result<SpriteLayout> {
        let layout = SpriteLayout {
            cell,
            padding: self.padding,
            strip_length: frame_counts.clone().max().unwrap_or(1),
            strip_count: frame_counts.len() as u32 * self.directions,
        };
        let cell_count = frame_counts.map(u64::from).sum::<u64>() * u64::from(self.directions);
        let most =
            MAX_TRIMMED_SHARE * u64::from(limits::PICTURE_SIDE).pow(2) / cell.area().max(32 * 32) as u64;
        if !self.is_trimmed {
            Canvas::checked_size(layout.sheet_size(), SIZE_ADVICE)?;
        } else if cell_count > most || Size::new(cell.width, cell.height).is_none() {
            return Err(Error::usage(format!(
                "the sheet would have {cell_count} cells of {cell}, which is too many to trim; take fewer clips, directions \
                 or frames, or a smaller cell"
            )));
        }
        Ok(layout)
    }

    fn draw_page(
        &self,
        renderer: &SpriteRenderer,
        clips: &[SpriteClip],
        framing: &SpriteFraming,
        layout: &SpriteLayout,
        layer: usize,
    ) -> Result<SpritePage> {
        let strips = self.for_each_strip(clips, |clip, direction| {
            let sprites = renderer.draw_strip(clip, direction, framing, layer, self.has_normals);
            if self.is_trimmed { sprites.map(SpritePicture::trimmed).collect() } else { sprites.collect() }
        });
        if self.is_trimmed {
            SpritePage::in_shelves(&strips, self.padding)
        } else {
            SpritePage::in_grid(&strips, layout)
        }
    }

    /// Calls `work` with each clip and direction, in parallel, and gives the results in the sheet's order.
    fn for_each_strip<'c, T: Send>(
        &self,
        clips: &'c [SpriteClip],
        work: impl Fn(&'c SpriteClip, u32) -> T + Sync,
    ) -> Vec<T> {
        let strips = (0..clips.len() as u32 * self.directions).into_par_iter();
        strips
            .map(|strip| work(&clips[(strip / self.directions) as usize], strip % self.directions))
            .collect()
    }

    /// The scene's effects, with a transparent background and this sheet's outline and palette.
    fn post_effects(&self) -> Result<PostEffects> {
        let mut post = self.scene.world.post.clone();
        post.is_transparent = true;
        // These belong to the film's frame.
        post.bars = Default::default();
        post.grade = post.grade.map(|grade| Grade { vignette: 0.0, ..grade });
        post.outline = self.outline.or(post.outline);
        if let Some(path) = &self.palette {
            post.colour_limit = Some(ColourLimit::Palette(read_palette(path)?));
        }
        Ok(post)
    }
}

/// `unit` follows the greatest value in the message.
fn check_number(option: &str, value: f64, least: f64, most: f64, unit: &str) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    let [least, most] = [least, most].map(|limit| decimal(limit, 6));
    Err(Error::usage(format!("the {option} must be from {least} to {most}{unit}, not {value}")))
}

fn read_palette(path: &Path) -> Result<Arc<[[u8; 3]]>> {
    let description = format!("the palette {}", quoted_path(path));
    let picture = files::read(path)
        .and_then(|bytes| files::decode_image(&bytes, Some(path), &description))
        .map_err(|finding| Error::failed(finding.message()))?;
    Texture::new(&picture).palette().map_err(|cause| Error::failed(format!("{description} {cause}")))
}
