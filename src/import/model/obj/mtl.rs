//! The material libraries of OBJ files.

use std::collections::HashMap;

use glam::{DVec3, Vec2};

use super::{numbers, statements, words};
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Mesh, Texture};
use crate::draw::Wrap;
use crate::import::ImportResult;
use crate::import::model::{Importer, texture_file};
use crate::import::names::last_step;
use crate::json::{Place, Source};

#[derive(Default)]
pub struct Material {
    colour: Option<Colour>,
    /// Whether the colour multiplies the texture.
    tints: bool,
    opacity: Option<f32>,
    map: Option<Map>,
}

struct Map {
    texture: Texture,
    offset: Vec2,
    scale: Vec2,
    wrap: Wrap,
}

impl Material {
    pub fn apply(&self, mesh: &mut Mesh) {
        (mesh.colour, mesh.finish.opacity) = (self.colour, self.opacity);
        if let Some(map) = self.map.as_ref().filter(|_| !mesh.corner_uvs.is_empty()) {
            (mesh.texture, mesh.wrap) = (Some(map.texture.clone()), [map.wrap; 2]);
            mesh.corner_uvs.iter_mut().for_each(|uv| *uv = *uv * map.scale + map.offset);
            let tint = self.colour.filter(|&colour| self.tints && colour != Colour::ONE);
            mesh.faces.iter_mut().for_each(|face| face.colour = tint);
        }
    }
}

/// Adds the materials of the files that an `mtllib` statement names. False if one is missing.
pub fn read(
    obj: &Source,
    names: &str,
    library: &mut HashMap<String, Material>,
    importer: &mut Importer,
) -> ImportResult<bool> {
    // The statement may list several files, but one name with spaces is more usual.
    let is_list = words(names).all(|name| name.to_ascii_lowercase().ends_with(".mtl"));
    let mut all_found = true;
    for name in if is_list { words(names).collect() } else { vec![names] } {
        let last = last_step(name);
        match importer.read_named(&[
            name.to_owned(),
            last.to_owned(),
            format!("{}.mtl", importer.file_stem()),
        ]) {
            Ok((path, bytes)) => parse(&Source::new(&path, bytes), library)?,
            Err(finding) => {
                importer.report.add(
                    finding.softened("the model is drawn without its materials"),
                    &obj.locate_word(name),
                );
                all_found = false;
            }
        }
    }
    Ok(all_found)
}

fn parse(source: &Source, library: &mut HashMap<String, Material>) -> ImportResult<()> {
    // Blender writes linear colours, and keeps a colour that its texture replaces.
    let from_blender = source.text.starts_with("# Blender");
    let (place, mut name) = (Place::File(source.path.as_path().into()), "");
    for statement @ (word, rest) in statements(&source.text) {
        match word.to_ascii_lowercase().as_str() {
            "newmtl" => {
                name = rest;
                library.insert(name.to_owned(), Material::default());
            }
            "kd" if !rest.starts_with("spectral") && !rest.starts_with("xyz") => {
                let channels = numbers(source, statement, 1)?;
                let colour = channels.get(..3).map_or(DVec3::splat(channels[0]), DVec3::from_slice);
                let colour = if from_blender {
                    colour.map(srgb_from_linear)
                } else {
                    colour.clamp(DVec3::ZERO, DVec3::ONE)
                };
                let material = library.entry(name.to_owned()).or_default();
                // Maya writes black beside a texture.
                (material.colour, material.tints) =
                    (Some(colour.as_vec3()), !from_blender && colour != DVec3::ZERO);
            }
            "map_kd" if !rest.is_empty() => {
                library.entry(name.to_owned()).or_default().map = Some(read_map(rest, &place))
            }
            // Some exporters write 0 for a solid material.
            "d" => {
                library.entry(name.to_owned()).or_default().opacity =
                    rest.parse().ok().filter(|&alpha| alpha > 0.0 && alpha < 1.0)
            }
            _ => {}
        }
    }
    Ok(())
}

/// Options, and then a file name that may hold spaces.
fn read_map(mut rest: &str, place: &Place) -> Map {
    let (mut offset, mut scale, mut wrap) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat);
    while rest.starts_with('-')
        && let Some((option, after)) = rest.split_once(char::is_whitespace)
    {
        rest = after.trim_start();
        let mut values = Vec::new();
        while let Some((value, after)) = rest.split_once(char::is_whitespace)
            && (values.is_empty() || value.parse::<f32>().is_ok())
        {
            values.push(value);
            rest = after.trim_start();
        }
        let set = |pair: &mut Vec2| {
            values
                .iter()
                .take(2)
                .zip(0..)
                .for_each(|(value, axis)| pair[axis] = value.parse().unwrap_or(pair[axis]))
        };
        match option {
            "-o" => set(&mut offset),
            "-s" => set(&mut scale),
            "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
            _ => {}
        }
    }
    Map { texture: texture_file(rest.trim_matches('"'), place), offset, scale, wrap }
}
