//! The material libraries of OBJ files.

use std::collections::BTreeMap;

use glam::{DVec3, Vec2};

use super::statement::{Statement, statements};
use crate::base::diagnostic::{Code, Finding, nearest, quoted};
use crate::base::math::srgb_from_linear;
use crate::document::{Colour, Mesh, Texture};
use crate::draw::Wrap;
use crate::import::ImportResult;
use crate::import::model::{Importer, texture_file};
use crate::import::names::last_step;
use crate::json::{Place, Source};

/// The materials of all the MTL files that one OBJ file names.
#[derive(Default)]
pub struct MaterialLibrary {
    materials: BTreeMap<String, Material>,
    /// Some file could not be read, and may have had the material that is asked for.
    is_incomplete: bool,
}

#[derive(Default)]
struct Material {
    colour: Option<Colour>,
    /// Whether the colour multiplies the texture.
    tints: bool,
    opacity: Option<f32>,
    map: Option<TextureMap>,
}

struct TextureMap {
    texture: Texture,
    /// Each UV is multiplied by `scale`, and then `offset` is added.
    scale: Vec2,
    offset: Vec2,
    wrap: Wrap,
}

impl MaterialLibrary {
    /// Adds the materials of the files that an `mtllib` statement of `obj` names.
    pub fn read(&mut self, statement: Statement, obj: &Source, importer: &mut Importer) -> ImportResult<()> {
        // The statement may list several files, but one name with spaces is more usual.
        let is_list = statement.words().all(|name| name.to_ascii_lowercase().ends_with(".mtl"));
        let names = if is_list { statement.words().collect() } else { vec![statement.arguments] };
        for name in names {
            let guesses =
                [name.to_owned(), last_step(name).to_owned(), format!("{}.mtl", importer.file_stem())];
            match importer.read_named(&guesses) {
                Ok((path, bytes)) => self.parse(&Source::new(&path, bytes))?,
                Err(finding) => {
                    let finding = finding.into_warning("the model is drawn without its materials");
                    importer.report.add(finding, &obj.locate_word(name));
                    self.is_incomplete = true;
                }
            }
        }
        Ok(())
    }

    fn parse(&mut self, source: &Source) -> ImportResult<()> {
        let is_from_blender = source.text.starts_with("# Blender");
        let place = Place::File(source.path.as_path().into());
        let mut name = "";
        for statement @ Statement { keyword, arguments } in statements(&source.text) {
            match keyword.to_ascii_lowercase().as_str() {
                "newmtl" => {
                    name = arguments;
                    *self.material(name) = Material::default();
                }
                "kd" if !arguments.starts_with("spectral") && !arguments.starts_with("xyz") => {
                    self.material(name).set_colour(&statement.numbers(1, source)?, is_from_blender);
                }
                "map_kd" if !arguments.is_empty() => {
                    self.material(name).map = Some(TextureMap::parse(arguments, &place));
                }
                "d" => {
                    // Some exporters write 0 for a solid material.
                    self.material(name).opacity =
                        arguments.parse().ok().filter(|&alpha| alpha > 0.0 && alpha < 1.0);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn material(&mut self, name: &str) -> &mut Material {
        self.materials.entry(name.to_owned()).or_default()
    }

    /// Gives `mesh` the material of this name. The error is a warning that there is none.
    pub fn apply(&self, name: &str, mesh: &mut Mesh) -> Result<(), Finding> {
        if let Some(material) = self.materials.get(name) {
            material.apply(mesh);
        } else if !self.is_incomplete && !["", "None", "(null)"].contains(&name) {
            let message = format!("there is no material {}, so its faces are grey", quoted(name));
            let suggestion = nearest(name, self.materials.keys().map(String::as_str));
            return Err(Finding::warning(Code::LeftOut, message).suggest(suggestion));
        }
        Ok(())
    }
}

impl Material {
    /// `channels` are red, green and blue, or one grey.
    fn set_colour(&mut self, channels: &[f64], is_from_blender: bool) {
        let written = channels.get(..3).map_or(DVec3::splat(channels[0]), DVec3::from_slice);
        // Blender writes linear colours, and keeps a colour that its texture replaces. Maya writes black beside a texture.
        let colour = if is_from_blender {
            written.map(srgb_from_linear)
        } else {
            written.clamp(DVec3::ZERO, DVec3::ONE)
        };
        self.colour = Some(colour.as_vec3());
        self.tints = !is_from_blender && colour != DVec3::ZERO;
    }

    fn apply(&self, mesh: &mut Mesh) {
        mesh.colour = self.colour;
        mesh.material.opacity = self.opacity;
        if let Some(map) = &self.map
            && !mesh.corner_uvs.is_empty()
        {
            mesh.texture = Some(map.texture.clone());
            mesh.wrap = [map.wrap; 2];
            for uv in &mut mesh.corner_uvs {
                *uv = *uv * map.scale + map.offset;
            }
            let tint = if self.tints && self.colour != Some(Colour::ONE) { self.colour } else { None };
            for face in &mut mesh.faces {
                face.colour = tint;
            }
        }
    }
}

impl TextureMap {
    /// Options, and then a file name that may hold spaces.
    fn parse(mut rest: &str, place: &Place) -> Self {
        let mut scale = Vec2::ONE;
        let mut offset = Vec2::ZERO;
        let mut wrap = Wrap::Repeat;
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
            match option {
                "-o" => set_axes(&mut offset, &values),
                "-s" => set_axes(&mut scale, &values),
                "-clamp" if values == ["on"] => wrap = Wrap::Clamp,
                _ => {}
            }
        }
        Self { texture: texture_file(rest.trim_matches('"'), place), scale, offset, wrap }
    }
}

/// An axis that has no number among `values` stays as it is.
fn set_axes(pair: &mut Vec2, values: &[&str]) {
    for (axis, value) in values.iter().take(2).enumerate() {
        if let Ok(number) = value.parse() {
            pair[axis] = number;
        }
    }
}
