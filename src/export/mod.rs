//! Writes files for other tools, and editable scenes from theirs.

mod expand;
mod gltf;
mod scene_json;

use std::path::Path;

use crate::base::diagnostic::quoted_path;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::compile::{Fixes, Imported, Loader, RigOptions, RiggedFile, distinct_names, select_clips};
use crate::files::Store;
use crate::import::has_ending;
use crate::output::{self, check_extension, refuse_to_overwrite_inputs};
use crate::scene::{Effect, Scene};

impl Scene {
    /// Writes a `.glb` file with the meshes, textures and skins, the camera, and all the motion as one animation.
    ///
    /// Missing folders are made. The file appears only when it is whole; on failure, any old one stays.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        check_extension(path.as_ref(), "glb")?;
        self.save(path.as_ref(), &gltf::write(self)?)
    }

    /// Writes a `.glb` file of one actor, for a game engine. The actor stands at the origin with what it carries, its meshes have
    /// normals, and each of its `clips` is an animation of that name. `None` is the first actor.
    ///
    /// Clips are named as for [`SpriteSheet::clips`](crate::SpriteSheet::clips), so the scene must have been loaded with
    /// [`Loader::all_clips`]. The file is written as [`Self::export`] writes. Returns the names of the animations.
    pub fn export_clips(
        &self,
        path: impl AsRef<Path>,
        actor: Option<&str>,
        clips: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Vec<String>> {
        check_extension(path.as_ref(), "glb")?;
        let actor = self.actor(actor)?;
        let selected =
            select_clips(&self.objects[actor], Some(&Vec::from_iter(clips.into_iter().map(Into::into))))?;
        let named = distinct_names(&selected).into_iter().zip(selected);
        let clips = Vec::from_iter(named.filter_map(|(name, clip)| Some((name, clip?))));
        self.save(path.as_ref(), &gltf::write_character(self, actor, &clips)?)?;
        Ok(clips.into_iter().map(|(name, _)| name).collect())
    }

    /// The effects that the scene uses and [`Self::export`] leaves out, each in a word or two.
    pub fn left_out_of_export(&self) -> Vec<&'static str> {
        self.effects_among(&[
            Effect::Particles,
            Effect::CastShadows,
            Effect::AdditiveBlending,
            Effect::Scrolling,
            Effect::KeyedColours,
            Effect::Titles,
            Effect::Dissolves,
            Effect::Letterbox,
            Effect::Grading,
        ])
    }

    pub(crate) fn save(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        refuse_to_overwrite_inputs(self.files(), [path.to_owned()])?;
        check_size(bytes.len())?;
        output::file::write(path, bytes)
    }
}

impl Fixes {
    /// Replaces each file that has changed, whole or not at all. A read-only file is an error.
    pub fn save(&self) -> Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| output::file::save(path, bytes))
    }
}

impl Loader {
    /// Converts another tool's model or motion, or a level, to one `.json` scene that holds its textures and all its clips, and
    /// returns the file as it was loaded. The scene is written as [`Scene::export`] writes.
    pub fn import(&self, file: impl AsRef<Path>, scene: impl AsRef<Path>) -> Result<Scene> {
        check_extension(scene.as_ref(), "json")?;
        let (loaded, imported) = self.load_asset(file.as_ref())?;
        let mut store = Store::within(self.checked_root()?);
        let text = match imported {
            Imported::Asset(asset, clip) => scene_json::of_asset(&asset, clip, &mut store),
            Imported::Level(level) => scene_json::of_level(*level, &mut store),
        };
        loaded.save(scene.as_ref(), text.as_bytes())?;
        Ok(loaded)
    }

    /// Writes a scene file again without its `script`, its shots by intent and its named times, and with the ordinary keys,
    /// cues and sounds that they come to. That gives the same frames, at the size that the scene was loaded for. The output
    /// is written as [`Scene::export`] writes. Returns the scene as it was loaded.
    pub fn expand(&self, scene: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Scene> {
        let output = output.as_ref();
        check_extension(output, "json")?;
        let (loaded, expansion) = self.load_expansion(scene.as_ref())?;
        let text = expand::text(&expansion, &loaded.files, output, &Store::within(self.checked_root()?))?;
        loaded.save(output, text.as_bytes())?;
        Ok(loaded)
    }

    /// Fits the built-in figure's bones to a humanoid model, as `"skeleton": "auto"` does, and writes it at rest as a `.glb`
    /// file or as a `.json` scene. The output is written as [`Scene::export`] writes. Returns a scene of the rigged model.
    pub fn rig(
        &self,
        model: impl AsRef<Path>,
        output: impl AsRef<Path>,
        options: &RigOptions,
    ) -> Result<Scene> {
        let output = output.as_ref();
        let is_glb = has_ending(output, "glb");
        if !is_glb && !has_ending(output, "json") {
            return Err(Error::usage(format!(
                "the output {} must end in `.glb` or `.json`",
                quoted_path(output)
            )));
        }
        let RiggedFile { asset, files, diagnostics } = self.load_rigged(model.as_ref(), options)?;
        let text = scene_json::of_asset(&asset, None, &mut Store::within(self.checked_root()?));
        check_size(text.len())?;
        let scene =
            Scene { files, diagnostics, ..Self::new().load_text(&text, output.with_extension("json"))? };
        scene.save(output, &if is_glb { gltf::write_still(&scene)? } else { text.into_bytes() })?;
        Ok(scene)
    }
}

/// Nothing is written that could not be read back.
fn check_size(bytes: usize) -> Result<()> {
    if bytes as u64 <= limits::FILE_BYTES {
        return Ok(());
    }
    let limit = limits::FILE_BYTES >> 20;
    Err(Error::failed(format!(
        "the output would be over the limit of {limit} MiB for one file; use fewer faces, or less motion"
    )))
}
