//! The options of a sprite sheet.

use std::path::{Path, PathBuf};

use super::sprite_clip::Sampling;
use super::sprite_framing::FramingRequest;
use super::sprite_layers::LayerRequest;
use crate::base::error::Result;
use crate::base::picture::{Picture, Size};
use crate::scene::{Effect, Scene};

/// Selects the kind of file that describes a sprite sheet's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpriteFormat {
    /// JSON in Aseprite's array layout.
    #[default]
    Aseprite,
    /// JSON for Phaser's `load.aseprite` and `createFromAseprite`.
    Phaser,
    /// A `SpriteFrames` resource for Godot 3 or 4, in a `.tres` file.
    Godot,
}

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
    pub(super) scene: &'a Scene,
    pub(super) actor: Option<String>,
    /// `None` for the clip that the actor plays, and empty for all its clips.
    pub(super) clips: Option<Vec<String>>,
    /// Names of clips, and whether those loop. The last that names a clip decides.
    pub(super) loop_rules: Vec<(Vec<String>, bool)>,
    pub(super) directions: u32,
    pub(super) sampling: Sampling,
    /// As it was given, and not yet checked.
    pub(super) framing: FramingRequest,
    pub(super) elevation: f64,
    pub(super) padding: u32,
    pub(super) outline: Option<[u8; 3]>,
    pub(super) palette: Option<PathBuf>,
    pub(super) bones: Vec<String>,
    pub(super) is_trimmed: bool,
    pub(super) has_normals: bool,
    pub(super) layers: Vec<LayerRequest>,
    pub(super) format: SpriteFormat,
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
            loop_rules: Vec::new(),
            sampling: Sampling::Count(8),
            framing: FramingRequest::default(),
            elevation: 30.0,
            padding: 0,
            outline: None,
            palette: None,
            bones: Vec::new(),
            is_trimmed: false,
            has_normals: false,
            layers: Vec::new(),
            format: SpriteFormat::Aseprite,
        }
    }

    /// Chooses the actor.
    pub fn actor(self, name: impl Into<String>) -> Self {
        Self { actor: Some(name.into()), ..self }
    }

    /// Chooses the actor's clips, by name or by number. A `*` in a name stands for any text, and an empty list means all.
    ///
    /// The scene must have been loaded with [`Loader::all_clips`](crate::Loader::all_clips).
    pub fn clips(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { clips: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// Says whether these clips loop, in place of the guess from their first and last poses. They are named as for
    /// [`clips`](Self::clips). A later call overrides an earlier one.
    pub fn looping(mut self, names: impl IntoIterator<Item = impl Into<String>>, loops: bool) -> Self {
        self.loop_rules.push((names.into_iter().map(Into::into).collect(), loops));
        self
    }

    /// Sets the number of directions. The first faces the viewer, and the next ones turn toward the picture's right.
    pub fn directions(self, directions: u32) -> Self {
        Self { directions, ..self }
    }

    /// Sets the number of frames for each clip. A cycle does not repeat its first frame at the end.
    pub fn frames(self, frames: u32) -> Self {
        Self { sampling: Sampling::Count(frames), ..self }
    }

    /// Gives each clip about this many frames for each of its seconds, in place of a number of [`frames`](Self::frames).
    pub fn fps(self, fps: f64) -> Self {
        Self { sampling: Sampling::Rate(fps), ..self }
    }

    /// Sets the size of each sprite, in pixels.
    pub fn cell(self, width: u32, height: u32) -> Self {
        Self { framing: FramingRequest { cell: Some(Size { width, height }), ..self.framing }, ..self }
    }

    /// Fixes the scale, so that several sheets match. Unless a [`cell`](Self::cell) is set, the cells grow to hold the sprites.
    pub fn pixels_per_unit(self, scale: f64) -> Self {
        Self { framing: FramingRequest { pixels_per_unit: Some(scale), ..self.framing }, ..self }
    }

    /// Fixes the point that the actor stands on, in pixels from each cell's top left.
    pub fn pivot(self, x: u32, y: u32) -> Self {
        Self { framing: FramingRequest { pivot: Some([x, y]), ..self.framing }, ..self }
    }

    /// Sets whether each sprite loses its transparent edges, and is packed beside the others in place of a grid.
    pub fn trim(self, is_trimmed: bool) -> Self {
        Self { is_trimmed, ..self }
    }

    /// Sets whether each picture has a normal map beside it, whose name ends in `.normal.png`.
    pub fn normal_map(self, has_normals: bool) -> Self {
        Self { has_normals, ..self }
    }

    /// Moves these meshes and attached props to a sheet of their own, whose name ends in `.NAME.png`. A `*` in one of `meshes`
    /// stands for any text. What the rest of the actor hides is left out of the layer, so it can be drawn on top.
    pub fn layer(
        mut self,
        name: impl Into<String>,
        meshes: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.layers.push((name.into(), meshes.into_iter().map(Into::into).collect()));
        self
    }

    /// Selects the kind of file that describes the cells.
    pub fn format(self, format: SpriteFormat) -> Self {
        Self { format, ..self }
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

    /// Writes a `.png` file, beside it a `.json` or `.tres` file that describes each cell, and any layers and normal maps.
    /// Returns the first picture.
    ///
    /// All are written in the way that [`Scene::export`] writes. It is an error if one of the others would replace another kind
    /// of file, or if a fixed scale or pivot would crop a sprite.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Picture> {
        self.write_files(path.as_ref())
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
}
