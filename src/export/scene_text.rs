//! Writes what was imported as a scene, laid out for a person: one vertex, face or key on each line.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use crate::anim::{Ease, Rest};
use crate::base::math::Transform;
use crate::document::{Asset, Bone, Curves, EASES, Image, Mesh, Model, Motion, Skeleton, Space, Texture};
use crate::draw::Wrap;
use crate::files;
use crate::files::Store;
use crate::json::Located;
use crate::json::writer::{
    Field, block, list, number, numbers, object, one_line, or_empty, or_null, row, text,
};
use crate::scene::{Lines, MaterialOverride, Solidity};

/// `clip` is the name of the one that plays.
pub fn write(asset: &Asset, clip: Option<&str>, store: &Store) -> String {
    let clips = asset.clips.iter().map(|clip| (clip.name.as_deref().unwrap_or_default(), motion(clip)));
    let actor = object([
        ("name", asset.model.name.as_deref().map(text)),
        ("position", Some(numbers([0, 0, 0]))),
        ("animation", clip.map(text)),
        ("skeleton", asset.skeleton.as_deref().and_then(skeleton)),
        ("model", model(&asset.model, store)),
        ("clips", object(clips)),
    ]);
    or_null(object([("format", Some("1".into())), ("actors", list(actor))])) + "\n"
}

fn skeleton(skeleton: &Skeleton) -> Option<String> {
    let weights = skeleton.weights.as_ref().and_then(|Located { value: weights, .. }| {
        let starts = [0].into_iter().chain(weights.ends.iter().copied());
        let pair =
            |&(name, weight): &(usize, f64)| (weights.names[name].value.as_str(), Some(number(weight)));
        list(
            starts
                .zip(&weights.ends)
                .map(|(start, &end)| one_line(weights.pairs[start..end].iter().map(pair))),
        )
    });
    object([("bones", list(skeleton.bones.iter().map(bone))), ("weights", weights)])
}

fn bone(bone: &Bone) -> String {
    let place = match bone.rest {
        Rest::Head(head) => ("head", numbers(head.to_array())),
        Rest::Local(Transform { translation, rotation, scale }) => {
            let quat = (rotation != Transform::IDENTITY.rotation).then(|| numbers(rotation.to_array()));
            let scale = (scale != Transform::IDENTITY.scale).then(|| numbers(scale.to_array()));
            (
                "rest",
                one_line([("pos", Some(numbers(translation.to_array()))), ("quat", quat), ("scale", scale)]),
            )
        }
    };
    one_line([
        ("name", Some(text(&bone.name.value))),
        ("parent", bone.parent.as_ref().map(|parent| text(&parent.value))),
        (place.0, Some(place.1)),
        ("tail", bone.tail.map(|tail| numbers(tail.to_array()))),
    ])
}

pub fn finish(finish: MaterialOverride) -> [Field<'static>; 4] {
    let solidity = |solid| match solid {
        Solidity::Floor => text("floor"),
        _ => (solid == Solidity::Full).to_string(),
    };
    [
        ("opacity", finish.opacity.map(number)),
        ("unlit", finish.unlit.map(|unlit| unlit.to_string())),
        ("shading", finish.smooth.map(|smooth| text(if smooth { "smooth" } else { "flat" }))),
        ("solid", finish.solid.map(solidity)),
    ]
}

fn strokes(own: &Lines, model: &Model) -> Option<String> {
    let (each, look) = (if own.are_points { 1 } else { 2 }, &model.meshes[0]);
    let fields = [
        ("draw", Some(text(if own.are_points { "points" } else { "lines" }))),
        ("thickness", (own.thickness > 0.0).then(|| number(own.thickness))),
        ("color", look.colour.map(|colour| numbers(colour.to_array()))),
        (
            "vertices",
            or_empty(list(own.ends.iter().flat_map(|ends| &ends[..each]).map(|end| numbers(end.to_array())))),
        ),
        (
            "vertexColors",
            list(model.vertex_colours.iter().step_by(4 / each).map(|colour| numbers(colour.to_array()))),
        ),
    ];
    object(finish(look.finish).into_iter().chain(fields))
}

pub fn model(model: &Model, store: &Store) -> Option<String> {
    if let Some(own) = &model.strokes {
        return strokes(own, model);
    }
    let (uvs, mut images) = (vertex_uvs(model), Images { store: store.fork(), ..Images::default() });
    let meshes = list(model.meshes.iter().filter_map(|own| mesh(own, uvs.is_none(), &mut images)));
    let morphs = model.morphs.iter().map(|morph| {
        let offsets = morph
            .offsets
            .iter()
            .map(|(vertex, offset)| format!("\"{vertex}\": {}", numbers(offset.to_array())));
        (morph.name.as_str(), or_empty(block(['{', '}'], offsets)))
    });
    let weights = model
        .morphs
        .iter()
        .map(|morph| (morph.name.as_str(), (morph.weight != 0.0).then(|| number(morph.weight))));
    let uvs = uvs.filter(|uvs| uvs.iter().any(Option::is_some)).into_iter().flatten();
    object([
        ("meshes", or_empty(meshes)),
        ("vertices", or_empty(list(model.vertices.iter().map(|vertex| numbers(vertex.to_array()))))),
        ("uvs", list(uvs.map(|uv| or_null(uv.map(|uv| numbers(uv.to_array())))))),
        ("vertexColors", list(model.vertex_colours.iter().map(|colour| numbers(colour.to_array())))),
        ("morphWeights", object(weights)),
        ("morphs", object(morphs)),
        ("images", object(images.urls.iter().map(|(name, url)| (name.as_str(), Some(text(url)))))),
    ])
}

/// `None` if some vertex has two.
fn vertex_uvs(model: &Model) -> Option<Vec<Option<Vec2>>> {
    let mut uvs = vec![None; model.vertices.len()];
    let mut corners = model.meshes.iter().flat_map(|mesh| mesh.corners.iter().zip(&mesh.corner_uvs));
    corners.all(|(&vertex, &uv)| *uvs[vertex as usize].get_or_insert(uv) == uv).then_some(uvs)
}

fn mesh(mesh: &Mesh, with_uvs: bool, images: &mut Images) -> Option<String> {
    let texture = mesh.texture.as_ref().and_then(|texture| images.name_of(texture));
    let faces = || mesh.faces.iter();
    let wrap = |wrap| {
        text(if wrap == Wrap::Clamp {
            "clamp"
        } else if wrap == Wrap::Repeat {
            "repeat"
        } else {
            "mirror"
        })
    };
    let uvs = faces().filter_map(|face| mesh.corner_uvs.get(face.corners.clone())).filter(|_| with_uvs);
    let has_colours = faces().any(|face| face.colour.is_some());
    let colours = faces()
        .filter(|_| has_colours)
        .map(|face| or_null(face.colour.map(|colour| numbers(colour.to_array()))));
    let binds = mesh
        .inverse_binds
        .iter()
        .map(|(bone, bind)| (bone.value.as_str(), Some(numbers(bind.to_cols_array()))));
    let fields = [
        ("name", mesh.name.as_deref().map(text)),
        ("bone", mesh.bone.as_ref().map(|bone| text(&bone.value))),
        ("color", mesh.colour.map(|colour| numbers(colour.to_array()))),
        ("alphaCutoff", mesh.alpha_cutoff.filter(|_| texture.is_some()).map(number)),
        ("texture", texture.as_deref().map(text)),
        ("repeat", (mesh.wrap != [Wrap::Clamp; 2]).then(|| row(mesh.wrap.map(wrap)))),
    ];
    object(fields.into_iter().chain(finish(mesh.finish)).chain([
        ("doubleSided", mesh.double_sided.then(|| "true".into())),
        (
            "faces",
            or_empty(list(
                faces().map(|face| row(mesh.corners[face.corners.clone()].iter().map(u32::to_string))),
            )),
        ),
        ("faceUvs", list(uvs.map(|uvs| row(uvs.iter().map(|uv| numbers(uv.to_array())))))),
        ("faceColors", list(colours)),
        ("inverseBinds", object(binds)),
    ]))
}

#[derive(Default)]
struct Images {
    store: Store,
    /// Each one's name and data URL.
    urls: Vec<(String, String)>,
    /// By the texture's address.
    known: HashMap<usize, Option<usize>>,
}

impl Images {
    /// `None` if it cannot be read, which loading has said already.
    fn name_of(&mut self, texture: &Texture) -> Option<String> {
        let key = match texture {
            Texture::Imported(image) => Arc::as_ptr(image).addr(),
            Texture::Named(name) => Arc::as_ptr(name).addr(),
            Texture::Input(_) => return None,
        };
        let index = *self.known.entry(key).or_insert_with(|| {
            let url = match texture {
                Texture::Imported(image) => data_url(image, &mut self.store)?,
                Texture::Named(url) if files::is_data_url(&url.value) => url.value.clone(),
                Texture::Named(name) => {
                    data_url(&name.place.of(Image::File(vec![name.value.clone()])), &mut self.store)?
                }
                Texture::Input(_) => return None,
            };
            self.urls.iter().position(|(_, other)| *other == url).or_else(|| {
                self.urls.push((format!("image{}", self.urls.len() + 1), url));
                Some(self.urls.len() - 1)
            })
        });
        Some(self.urls[index?].0.clone())
    }
}

fn data_url(image: &Located<Image>, store: &mut Store) -> Option<String> {
    let (path, bytes) = match &image.value {
        Image::Embedded { name, bytes } => (name.into(), bytes.clone()),
        Image::File(names) => {
            let path = store.find_any(names, image.place.path()).ok()?;
            (path.clone(), files::read(&path).ok()?)
        }
    };
    let picture = files::decode_image(&bytes, Some(&path), "").ok()?;
    // A TGA is known only by its file's name.
    Some(match files::media_type(&bytes).filter(|_| !crate::import::has_ending(&path, "tga")) {
        Some(media_type) => files::encode_data_url(media_type, &bytes),
        None => files::encode_data_url("image/png", &picture.to_png()),
    })
}

pub fn ease(ease: Ease) -> String {
    text(EASES.iter().find(|&&(_, own)| own == ease).map_or("linear", |(word, _)| word))
}

fn motion(motion: &Motion) -> Option<String> {
    let weight =
        |&(t, weight): &(f64, f64)| one_line([("t", Some(t.to_string())), ("weight", Some(number(weight)))]);
    object([
        ("duration", Some(motion.length().to_string())),
        ("loop", Some(motion.looping.to_string())),
        ("ease", Some(ease(motion.ease))),
        ("space", (motion.space == Space::Local).then(|| text("local"))),
        (
            "tracks",
            object(motion.tracks.iter().map(|track| (track.bone.value.as_str(), keys(&track.curves)))),
        ),
        (
            "morphs",
            object(
                motion.morphs.iter().map(|(name, keys)| (name.value.as_str(), list(keys.iter().map(weight)))),
            ),
        ),
    ])
}

/// Values at one time share a key, but for the two sides of a jump.
fn keys(curves: &Curves) -> Option<String> {
    const NAMES: [&str; 4] = ["pos", "quat", "scale", "rot"];
    let rot = curves.rot.iter().map(|(t, rot)| (*t, 3, numbers(rot.to_array())));
    let pos = curves.pos.iter().map(|(t, pos)| (*t, 0, numbers(pos.to_array())));
    let quat = curves.quat.iter().map(|(t, quat)| (*t, 1, numbers(quat.to_array())));
    let scale = curves.scale.iter().map(|(t, scale)| (*t, 2, numbers(scale.to_array())));
    let mut values: Vec<_> = pos.chain(quat).chain(scale).chain(rot).collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    list(values.chunk_by(|a, b| a.0 == b.0 && a.1 < b.1).map(|key| {
        let fields = key.iter().map(|(_, curve, value)| (NAMES[*curve], Some(value.clone())));
        one_line([("t", Some(key[0].0.to_string()))].into_iter().chain(fields))
    }))
}
