//! The sprite sheet: its options, and the steps from those to a picture and its JSON.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

use super::canvas::{Canvas, Rgba};
use super::check_range;
use super::sprite_atlas::SpriteAtlas;
use super::sprite_clip::{SpriteClip, strip_length};
use super::sprite_layout::SpriteLayout;
use super::sprite_renderer::SpriteRenderer;
use super::sprite_selection::{distinct_names, select_bones, select_clips};
use crate::base::diagnostic::{quoted, quoted_path};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::{Picture, Size};
use crate::draw::{ColourLimit, Grade, PostEffects, Texture};
use crate::files;
use crate::output::{
    AtomicFile, OutputKind, check_extension, refuse_to_overwrite, refuse_to_overwrite_inputs,
};
use crate::rigging::recognise_humanoid;
use crate::scene::Effect;
use crate::scene::Scene;

const TRANSPARENT: Rgba = [0; 4];

/// Draws a sheet of one actor's clips, with a row for each direction.
///
/// The actor turns under a fixed light, and is seen without perspective.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let out = folder.path();
/// let scene = rigreel::Loader::new().clip("run").load(["builtin:humanoid"])?;
/// let sheet = rigreel::SpriteSheet::new(&scene).directions(4).write(out.join("run.png"))?;
/// assert_eq!((sheet.width(), sheet.height()), (8 * 64, 4 * 64));
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SpriteSheet<'a> {
    scene: &'a Scene,
    actor: Option<String>,
    /// `None` for the clip that the actor plays, and empty for all its clips.
    clips: Option<Vec<String>>,
    directions: u32,
    frames: u32,
    /// As it was given, and not yet checked.
    cell: Size,
    elevation: f64,
    padding: u32,
    outline: Option<[u8; 3]>,
    palette: Option<PathBuf>,
    bones: Vec<String>,
}

impl<'a> SpriteSheet<'a> {
    /// Starts a sheet of the clip that the first actor plays.
    ///
    /// It has 8 frames from each of 8 directions, in cells of 64 by 64 pixels, seen from 30 degrees up.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            actor: None,
            clips: None,
            directions: 8,
            frames: 8,
            cell: Size { width: 64, height: 64 },
            elevation: 30.0,
            padding: 0,
            outline: None,
            palette: None,
            bones: Vec::new(),
        }
    }

    /// Chooses the actor.
    pub fn actor(self, name: impl Into<String>) -> Self {
        Self { actor: Some(name.into()), ..self }
    }

    /// Chooses the actor's clips, by name or by number. An empty list means all of them.
    ///
    /// The scene must have been loaded with [`Loader::all_clips`](crate::Loader::all_clips).
    pub fn clips(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { clips: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Sets the number of directions. The first faces the viewer, and the next ones turn toward the picture's right.
    pub fn directions(self, directions: u32) -> Self {
        Self { directions, ..self }
    }

    /// Sets the number of frames for each clip. A cycle does not repeat its first frame at the end.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Sets the size of each sprite, in pixels.
    pub fn cell(self, width: u32, height: u32) -> Self {
        Self { cell: Size { width, height }, ..self }
    }

    /// Sets how far the view looks down, in degrees.
    pub fn elevation(self, degrees: f64) -> Self {
        Self { elevation: degrees, ..self }
    }

    /// Sets the transparent gap between cells, in pixels.
    pub fn padding(self, padding: u32) -> Self {
        Self { padding, ..self }
    }

    /// Draws a line of this red, green and blue around each sprite. It overrides the scene's `outline`.
    pub fn outline(self, colour: [u8; 3]) -> Self {
        Self { outline: Some(colour), ..self }
    }

    /// Uses only the colours of this image. It overrides the scene's `palette`.
    pub fn palette(self, image: impl Into<PathBuf>) -> Self {
        Self { palette: Some(image.into()), ..self }
    }

    /// Adds this bone's position in each cell to the JSON.
    pub fn bone(mut self, name: impl Into<String>) -> Self {
        self.bones.push(name.into());
        self
    }

    /// Writes a `.png` file, and beside it a `.json` file that describes each cell. Returns the picture.
    ///
    /// Both are written in the way that [`Scene::export`] writes. It is an error if a file has the JSON's name and is not
    /// the JSON of an earlier sheet.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Picture> {
        let png_path = path.as_ref();
        let json_path = png_path.with_extension("json");
        self.check_paths(png_path, &json_path)?;
        self.check_options()?;
        let (picture, atlas) = self.draw(&png_path.file_name().unwrap_or_default().to_string_lossy())?;

        // Neither file appears until both are whole.
        let png_file = AtomicFile::new(png_path)?;
        let json_file = AtomicFile::new(&json_path)?;
        png_file.write(0, &picture.to_png())?;
        json_file.write(0, atlas.as_bytes())?;
        if let Err(error) = png_file.publish() {
            // Any old picture has stayed, so the JSON that describes it must stay too.
            return Err(Error::failed(format!(
                "{error}, and its JSON as `{}`",
                json_file.keep_aside().display()
            )));
        }
        json_file.publish()?;
        Ok(picture)
    }

    fn check_paths(&self, png_path: &Path, json_path: &Path) -> Result<()> {
        check_extension(png_path, "png")?;
        refuse_to_overwrite_inputs(self.scene.files(), [png_path.to_owned(), json_path.to_owned()])?;
        if let Some(palette) = &self.palette
            && refuse_to_overwrite(iter::once(palette.as_path()), "the palettes", [png_path.to_owned()])
                .is_err()
        {
            return Err(Error::failed("the output is the palette's own file; choose another name"));
        }
        OutputKind::SpriteAtlas.check_replaceable(json_path)
    }

    fn check_options(&self) -> Result<()> {
        check_range("directions", self.directions, 1..=360)?;
        check_range("frames", self.frames, 1..=1024)?;
        check_range("padding", self.padding, 0..=256)?;
        for side in [self.cell.width, self.cell.height] {
            check_range("sides of a cell", side, 8..=limits::PICTURE_SIDE)?;
        }
        let elevation = self.elevation;
        if !(-90.0..=90.0).contains(&elevation) {
            return Err(Error::usage(format!(
                "the elevation must be from -90 to 90 degrees, not {elevation}"
            )));
        }
        Ok(())
    }

    /// The picture, and its JSON, which calls it `image_name`.
    fn draw(&self, image_name: &str) -> Result<(Picture, String)> {
        let scene = self.scene;
        let actor = scene.actor(self.actor.as_deref())?;
        let object = &scene.objects[actor];
        let humanoid = recognise_humanoid(&object.skeleton, &object.body.skin);
        let post = self.post_effects()?;
        let bones = select_bones(object, humanoid.as_ref(), &self.bones)?;
        let selected = select_clips(object, self.clips.as_deref())?;
        let layout = SpriteLayout {
            cell: self.cell,
            padding: self.padding,
            strip_length: selected.iter().map(|&clip| strip_length(clip, self.frames)).max().unwrap_or(1),
            strip_count: selected.len() as u32 * self.directions,
        };
        let advice = "take fewer clips, directions or frames, or a smaller cell";
        let canvas = Mutex::new(Canvas::new(layout.sheet_size(), TRANSPARENT, advice)?);

        let clips: Vec<_> = distinct_names(&selected)
            .into_par_iter()
            .zip(selected)
            .map(|(name, clip)| SpriteClip::new(scene, actor, humanoid.as_ref(), name, clip, self.frames))
            .collect();
        let renderer = SpriteRenderer::new(scene, actor, self.cell, self.directions, self.elevation, post);
        let Some(framing) = renderer.framing_for(&clips) else {
            return Err(Error::failed(format!("{} has nothing to draw", quoted(&object.name))));
        };
        let draw_strip = |strip: u32| {
            let clip = &clips[(strip / self.directions) as usize];
            let (drawn, pictures) = renderer.draw_strip(clip, strip % self.directions, &framing, &bones);
            let mut canvas = canvas.lock().unwrap_or_else(PoisonError::into_inner);
            for (frame, picture) in (0..).zip(pictures) {
                canvas.paste(&picture, layout.cell_position(strip, frame));
            }
            drawn
        };
        let strips = (0..layout.strip_count).into_par_iter().map(draw_strip).collect();

        let atlas = SpriteAtlas { image_name, layout, framing, direction_count: self.directions, strips };
        Ok((canvas.into_inner().unwrap_or_else(PoisonError::into_inner).into_picture(), atlas.to_json()))
    }

    /// The effects that the scene uses and a sprite sheet leaves out, each in a word or two.
    pub fn left_out(&self) -> Vec<&'static str> {
        self.scene.effects_among(&[
            Effect::Particles,
            Effect::CastShadows,
            Effect::KeyedColours,
            Effect::Titles,
            Effect::Dissolves,
            Effect::Letterbox,
            Effect::Vignette,
        ])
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

fn read_palette(path: &Path) -> Result<Arc<[[u8; 3]]>> {
    let description = format!("the palette {}", quoted_path(path));
    let picture = files::read(path)
        .and_then(|bytes| files::decode_image(&bytes, Some(path), &description))
        .map_err(|finding| Error::failed(finding.message()))?;
    Texture::new(&picture).palette().map_err(|cause| Error::failed(format!("{description} {cause}")))
}
