//! Wavefront OBJ. It is read here, and not by ufbx, so that a fault has a line and the vertices keep the file's
//! order, which a skeleton's `weights` go by.

mod mtl;

use std::collections::HashMap;

use glam::{DVec3, Vec2};

use self::mtl::Material;
use crate::base::diagnostic::{Code, Finding, nearest, quoted};
use crate::document::{Colour, Mesh};
use crate::import::model::graph::Graph;
use crate::import::model::merge::Shape;
use crate::import::model::{Importer, parse_number};
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// Statements that do not change how faces look here.
const PASSED_OVER: [&str; 12] = [
    "vn",
    "vp",
    "s",
    "mg",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "shadow_obj",
    "trace_obj",
    "usemap",
    "maplib",
];

/// Whether the opening of a file has a line that gives a vertex.
pub fn has_vertex(opening: &str) -> bool {
    opening.lines().any(|line| {
        line.starts_with("v ") && line.split_whitespace().skip(1).all(|word| word.parse::<f64>().is_ok())
    })
}

/// Each line that says something: its first word and the rest. A backslash at the end joins the next line.
pub fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = text;
    let lines = std::iter::from_fn(move || {
        let is_end = |&end: &usize| {
            rest.trim_start_matches([' ', '\t']).starts_with('#') || !rest[..end].ends_with('\\')
        };
        let end = rest.match_indices('\n').map(|(end, _)| end).find(is_end).map_or(rest.len(), |end| end + 1);
        let line;
        (line, rest) = rest.split_at(end);
        (end > 0).then_some(line.trim())
    });
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (word, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        (word, rest.trim_start())
    })
}

/// Up to any comment.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('#').next().unwrap_or(text).split_whitespace().filter(|&word| word != "\\")
}

/// At least `least` numbers.
pub(super) fn numbers(source: &Source, (word, rest): (&str, &str), least: usize) -> ImportResult<Vec<f64>> {
    let numbers = words(rest).map(|word| parse_number(source, word)).collect::<ImportResult<Vec<_>>>()?;
    if numbers.len() < least {
        let message = format!("{} needs {least} numbers, but has {}", quoted(word), numbers.len());
        return Err(ImportError::bad_model(message, &source.locate_word(word)));
    }
    Ok(numbers)
}

struct Parser<'a> {
    source: &'a Source,
    shape: Shape,
    uvs: Vec<Vec2>,
    name: String,
    has_objects: bool,
    material: &'a str,
    /// For each name and material, its index among the shape's meshes; and that of the present pair.
    meshes: HashMap<(String, &'a str), usize>,
    current: Option<usize>,
    /// For each mesh.
    materials: Vec<&'a str>,
}

pub fn read(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    let mut parser = Parser {
        source,
        shape: Shape::default(),
        uvs: Vec::new(),
        name: importer.file_stem(),
        has_objects: false,
        material: "",
        meshes: HashMap::new(),
        current: None,
        materials: Vec::new(),
    };
    let (mut library, mut has_library) = (HashMap::new(), None);
    for statement @ (word, rest) in statements(&source.text) {
        match word {
            "v" => parser.vertex(&numbers(source, statement, 3)?),
            "vt" => {
                let uv = numbers(source, statement, 1)?;
                parser.uvs.push(Vec2::new(uv[0] as f32, uv.get(1).map_or(0.0, |&v| v as f32)));
            }
            "f" => parser.face(statement)?,
            // Groups name the meshes only in files that have no objects.
            "o" | "g" => {
                parser.has_objects |= word == "o";
                if !rest.is_empty() && (word == "o" || !parser.has_objects) {
                    (parser.name, parser.current) = (rest.to_owned(), None);
                }
            }
            "usemtl" => (parser.material, parser.current) = (rest, None),
            "mtllib" => {
                has_library =
                    Some(mtl::read(source, rest, &mut library, importer)? && has_library != Some(false))
            }
            "l" | "p" | "curv" | "surf" => importer.warn_not_drawn(&parser.name),
            _ if PASSED_OVER.contains(&word) => {}
            _ => {
                let finding = Finding::warning(
                    Code::LeftOut,
                    format!("the statement {} is not known, and is left out", quoted(word)),
                );
                importer.report.add(finding, &source.locate_word(word));
            }
        }
    }
    if parser.shape.meshes.is_empty() {
        return Err(ImportError::bad_model("this OBJ file has no faces", &importer.place));
    }
    for (mesh, &name) in parser.shape.meshes.iter_mut().zip(&parser.materials) {
        match library.get(name) {
            Some(material) => Material::apply(material, mesh),
            None if name.is_empty() || has_library == Some(false) || ["None", "(null)"].contains(&name) => {}
            None => {
                let mut known: Vec<_> = library.keys().map(String::as_str).collect();
                known.sort_unstable();
                let finding = Finding::warning(
                    Code::LeftOut,
                    format!("there is no material {}, so its faces are grey", quoted(name)),
                );
                importer.report.add(finding.suggest(nearest(name, known)), &source.locate_word(name));
            }
        }
    }
    let colours = &mut parser.shape.colours;
    if !colours.is_empty() {
        colours.resize(parser.shape.vertices.len(), Colour::ONE);
        let top = if colours.iter().any(|colour| colour.max_element() >= 2.0) { 255.0 } else { 1.0 };
        colours.iter_mut().for_each(|colour| *colour = (*colour / top).clamp(Colour::ZERO, Colour::ONE));
    }
    Ok(Graph { shapes: vec![parser.shape], ..Graph::default() })
}

impl Parser<'_> {
    /// Scanners and Blender put a colour after the position.
    fn vertex(&mut self, numbers: &[f64]) {
        if let Some(colour) = numbers.get(3..6) {
            self.shape.colours.resize(self.shape.vertices.len(), Colour::ONE);
            self.shape.colours.push(DVec3::from_slice(colour).as_vec3());
        }
        self.shape.vertices.push(DVec3::from_slice(numbers));
    }

    fn face(&mut self, (word, rest): (&str, &str)) -> ImportResult<()> {
        let index = *self.current.get_or_insert_with(|| {
            *self.meshes.entry((self.name.clone(), self.material)).or_insert_with(|| {
                self.materials.push(self.material);
                self.shape.meshes.push(Mesh { name: Some(self.name.clone()), ..Mesh::default() });
                self.materials.len() - 1
            })
        });
        let (mesh, mut corners) = (&mut self.shape.meshes[index], 0);
        for corner in words(rest) {
            let mut parts = corner.split('/');
            let vertex =
                index_in(self.source, parts.next().unwrap_or(corner), self.shape.vertices.len(), "vertices")?;
            let uv = parts
                .next()
                .filter(|part| !part.is_empty())
                .map(|part| index_in(self.source, part, self.uvs.len(), "UVs"));
            if uv.is_some() || !mesh.corner_uvs.is_empty() {
                mesh.corner_uvs.resize(mesh.corners.len(), Vec2::ZERO);
                mesh.corner_uvs.push(uv.transpose()?.map_or(Vec2::ZERO, |uv| self.uvs[uv]));
            }
            mesh.corners.push(vertex as u32);
            corners += 1;
        }
        if corners < 3 {
            return Err(ImportError::bad_model(
                format!("a face needs 3 corners, but this has {corners}"),
                &self.source.locate_word(word),
            ));
        }
        mesh.close_face(None);
        Ok(())
    }
}

/// Indices count from 1, or back from the last so far.
fn index_in(source: &Source, word: &str, count: usize, things: &str) -> ImportResult<usize> {
    let index =
        word.parse::<i64>().ok().map(|number| if number < 0 { count as i64 + number } else { number - 1 });
    index.and_then(|index| usize::try_from(index).ok()).filter(|&index| index < count).ok_or_else(|| {
        ImportError::bad_model(
            format!("a face names {}, but {count} {things} come before it", quoted(word)),
            &source.locate_word(word),
        )
    })
}
