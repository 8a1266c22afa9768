//! Makes one scene file, which needs no other, of what was imported.
//!
//! The text comes from the declarations in `document`. This file chooses what the scene holds, and embeds its images
//! and sounds as data URLs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;

use crate::document::{Acting, Asset, Image, InlineOrFile, Model, Motion, Object, Scene, Sound, Texture};
use crate::files::{self, Store};
use crate::import::has_ending;
use crate::json::{Located, Place};

/// A scene with the asset as its only actor. `clip` is the name of the clip that plays.
pub fn of_asset(asset: &Asset, clip: Option<String>, store: &mut Store) -> String {
    let model = embedded_model(&asset.model, store);
    let acting = Acting {
        skeleton: asset.skeleton.clone().map_or(InlineOrFile::Absent, InlineOrFile::Inline),
        animation: clip.map_or(InlineOrFile::Absent, |name| InlineOrFile::File(unplaced(name))),
        clips: asset.clips.iter().map(|clip| named_clip(clip)).collect(),
        ..Acting::default()
    };
    let actor = Object {
        name: asset.model.name.clone(),
        model: InlineOrFile::Inline(model.into()),
        acting,
        ..Object::default()
    };
    Scene { actors: vec![actor], ..Scene::default() }.to_json()
}

/// An entry of the actor's `clips`, which gives the motion its name and its skeleton.
fn named_clip(clip: &Motion) -> (String, InlineOrFile<Motion>) {
    let motion =
        Motion { name: None, skeleton: InlineOrFile::Absent, duration: Some(clip.length()), ..clip.clone() };
    (clip.name.clone().unwrap_or_default(), InlineOrFile::Inline(motion.into()))
}

/// Each model is written once, in `models`, under the name of the first prop that has it.
pub fn of_level(mut level: Scene, store: &mut Store) -> String {
    let mut shared: Vec<(String, Arc<Model>)> = Vec::new();
    let mut indices = HashMap::new();
    for prop in &mut level.props {
        prop.rotation.take_if(|rotation| *rotation == DVec3::ZERO);
        prop.scale.take_if(|scale| *scale == DVec3::ONE);
        let InlineOrFile::Inline(model) = &prop.model else { continue };
        let index = *indices.entry(Arc::as_ptr(model)).or_insert(shared.len());
        if index == shared.len() {
            shared.push((prop.name.clone().unwrap_or_else(|| format!("model{index}")), Arc::clone(model)));
        }
        prop.model = InlineOrFile::File(unplaced(shared[index].0.clone()));
    }
    for (name, model) in shared {
        level.models.push((unplaced(name), InlineOrFile::Inline(embedded_model(&model, store).into())));
    }
    level.lights.take_if(|lights| lights.is_empty());
    level.audio = level.audio.into_iter().filter_map(|sound| embedded_sound(sound, store)).collect();
    level.to_json()
}

/// Text that is only written, so no message will point at it.
fn unplaced(text: String) -> Located<String> {
    Place::File(Path::new("").into()).of(text)
}

/// `None` if its file cannot be read, which loading has said already.
fn embedded_sound(sound: Sound, store: &mut Store) -> Option<Sound> {
    let path = store.find(&sound.file.value, sound.file.place.path()).ok()?;
    let url = files::encode_data_url("application/octet-stream", &store.read(&path).ok()?);
    Some(Sound { file: unplaced(url), ..sound })
}

/// The model without its name, which its object has, and with its textures as data URLs. One that cannot be read is
/// left out, as loading has said already.
fn embedded_model(model: &Model, store: &mut Store) -> Model {
    let mut embedded = Model { name: None, ..model.clone() };
    let mut by_address = HashMap::new();
    for (mesh, original) in embedded.meshes.iter_mut().zip(&model.meshes) {
        let Some(texture) = &original.texture else { continue };
        let address = match texture {
            Texture::Imported(image) => Arc::as_ptr(image).addr(),
            Texture::Named(name) => Arc::as_ptr(name).addr(),
            Texture::Input(_) => continue,
        };
        mesh.texture = by_address.entry(address).or_insert_with(|| embedded_texture(texture, store)).clone();
    }
    embedded
}

fn embedded_texture(texture: &Texture, store: &mut Store) -> Option<Texture> {
    let url = match texture {
        Texture::Named(url) if files::is_data_url(&url.value) => return Some(texture.clone()),
        Texture::Named(name) => data_url(&name.place.of(Image::File(vec![name.value.clone()])), store)?,
        Texture::Imported(image) => data_url(image, store)?,
        Texture::Input(_) => return None,
    };
    Some(Texture::Named(unplaced(url).into()))
}

fn data_url(image: &Located<Image>, store: &mut Store) -> Option<String> {
    let (path, bytes) = match &image.value {
        Image::Embedded { name, bytes } => (name.into(), bytes.clone()),
        Image::File(names) => {
            let path = store.find_any(names, image.place.path()).ok()?;
            let bytes = store.read(&path).ok()?;
            (path, bytes)
        }
    };
    let picture = files::decode_image(&bytes, Some(&path), "").ok()?;
    Some(match files::media_type(&bytes) {
        // A TGA is known only by its file's name, so it is converted.
        Some(media_type) if !has_ending(&path, "tga") => files::encode_data_url(media_type, &bytes),
        _ => files::encode_data_url("image/png", &picture.to_png()),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::base::diagnostic::Report;
    use crate::compile::Loader;
    use crate::document::Readable;
    use crate::json::JsonFile;

    /// Between them, they use every field.
    const FROZEN_SCENES: [&str; 6] = [
        "1/scene.json",
        "1/flat.json",
        "1-no-defaults/acting.json",
        "1-no-defaults/floors.json",
        "1-no-defaults/rigs.json",
        "1-no-defaults/scenery.json",
    ];

    fn read_and_write(path: &Path, text: &str) -> String {
        let mut report = Report::default();
        let file = JsonFile::parse(path, text.into(), &mut report).unwrap();
        let scene = Scene::read_file(&file, &mut report).unwrap();
        assert_eq!(report.finish().to_string(), "");
        scene.to_json()
    }

    /// Reading gives a direction or a quaternion unit length again, which may change its last digit.
    fn is_same(a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Number(_), Value::Number(_)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 2e-7,
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
            }
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
            }
            _ => a == b,
        }
    }

    #[test]
    fn a_written_scene_is_read_as_the_same_document_and_draws_the_same_frames() {
        for name in FROZEN_SCENES {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name);
            let original = std::fs::read_to_string(&path).unwrap();
            let once = read_and_write(&path, &original);
            let twice = read_and_write(&path, &once);
            assert!(is_same(&once.parse().unwrap(), &twice.parse().unwrap()), "{name}");

            let [original, copy] =
                [original, once].map(|text| Loader::new().load_text(&text, &path).unwrap());
            assert_eq!(original.duration(), copy.duration(), "{name}");
            assert_eq!(original.diagnostics().iter().len(), copy.diagnostics().iter().len(), "{name}");
            for step in 0..5 {
                let t = original.duration() * f64::from(step) / 5.0;
                assert!(original.draw(t) == copy.draw(t), "{name} at {t} s");
            }
        }
    }
}
