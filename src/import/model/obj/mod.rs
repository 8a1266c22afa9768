//! Wavefront OBJ. It is read here, and not by ufbx, so that an error has a line and the vertices keep the file's
//! order, which a skeleton's `weights` go by.

mod mtl;
mod statement;

use std::collections::HashMap;

use glam::{DVec3, Vec2};

use self::mtl::MaterialLibrary;
use self::statement::{Statement, statements};
use super::Importer;
use super::graph::{Graph, Shape};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::document::{Colour, Mesh};
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// Statements that do not change how faces look here.
const IGNORED: [&str; 12] = [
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

pub fn read(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    let mut parser = Parser {
        source,
        shape: Shape::default(),
        uvs: Vec::new(),
        library: MaterialLibrary::default(),
        mesh_materials: Vec::new(),
        mesh_indices: HashMap::new(),
        has_objects: false,
        name: importer.file_stem(),
        material: "",
        mesh: None,
    };
    for statement in statements(&source.text) {
        parser.add(statement, importer)?;
    }
    let Parser { mut shape, library, mesh_materials, .. } = parser;
    if shape.meshes.is_empty() {
        return Err(ImportError::bad_model("this OBJ file has no faces", &importer.place));
    }
    for (mesh, name) in shape.meshes.iter_mut().zip(mesh_materials) {
        if let Err(finding) = library.apply(name, mesh) {
            importer.report.add(finding, &source.locate_word(name));
        }
    }
    if !shape.colours.is_empty() {
        shape.colours.resize(shape.vertices.len(), Colour::ONE);
        normalize_colours(&mut shape.colours);
    }
    Ok(Graph { shapes: vec![shape], ..Graph::default() })
}

/// Some tools write channels from 0 to 255.
fn normalize_colours(colours: &mut [Colour]) {
    let white = if colours.iter().any(|colour| colour.max_element() >= 2.0) { 255.0 } else { 1.0 };
    for colour in colours {
        *colour = (*colour / white).clamp(Colour::ZERO, Colour::ONE);
    }
}

struct Parser<'a> {
    source: &'a Source,
    shape: Shape,
    uvs: Vec<Vec2>,
    library: MaterialLibrary,
    /// The name of the material of each of the shape's meshes.
    mesh_materials: Vec<&'a str>,
    /// Each name and material has one of the shape's meshes.
    mesh_indices: HashMap<(String, &'a str), usize>,
    has_objects: bool,
    /// The name of the object or group that the next face is in.
    name: String,
    /// The name of the next face's material; empty before the first `usemtl`.
    material: &'a str,
    /// The index of the mesh for `name` and `material`, once a face has needed it.
    mesh: Option<usize>,
}

impl<'a> Parser<'a> {
    fn add(&mut self, statement: Statement<'a>, importer: &mut Importer) -> ImportResult<()> {
        let Statement { keyword, arguments } = statement;
        match keyword {
            "v" => self.add_vertex(&statement.numbers(3, self.source)?),
            "vt" => {
                let uv = statement.numbers(1, self.source)?;
                self.uvs.push(Vec2::new(uv[0] as f32, uv.get(1).map_or(0.0, |&v| v as f32)));
            }
            "f" => self.add_face(statement)?,
            // Groups name the meshes only in files that have no objects.
            "o" | "g" => {
                self.has_objects |= keyword == "o";
                if !arguments.is_empty() && (keyword == "o" || !self.has_objects) {
                    self.name = arguments.to_owned();
                    self.mesh = None;
                }
            }
            "usemtl" => {
                self.material = arguments;
                self.mesh = None;
            }
            "mtllib" => self.library.read(statement, self.source, importer)?,
            "l" | "p" | "curv" | "surf" => importer.warn_not_drawn(&self.name),
            _ if IGNORED.contains(&keyword) => {}
            _ => {
                let message = format!("the statement {} is not known, and is left out", quoted(keyword));
                importer
                    .report
                    .add(Finding::warning(Code::LeftOut, message), &self.source.locate_word(keyword));
            }
        }
        Ok(())
    }

    /// Scanners and Blender put a colour after the position.
    fn add_vertex(&mut self, numbers: &[f64]) {
        if let Some(colour) = numbers.get(3..6) {
            self.shape.colours.resize(self.shape.vertices.len(), Colour::ONE);
            self.shape.colours.push(DVec3::from_slice(colour).as_vec3());
        }
        self.shape.vertices.push(DVec3::from_slice(numbers));
    }

    fn add_face(&mut self, statement: Statement) -> ImportResult<()> {
        let mesh_index = self.current_mesh();
        let mesh = &mut self.shape.meshes[mesh_index];
        let first_corner = mesh.corners.len();
        for corner in statement.words() {
            let mut indices = corner.split('/');
            let vertex_word = indices.next().unwrap_or(corner);
            let vertex = parse_index(self.source, vertex_word, self.shape.vertices.len(), "vertices")?;
            let uv = match indices.next() {
                None | Some("") => None,
                Some(word) => Some(self.uvs[parse_index(self.source, word, self.uvs.len(), "UVs")?]),
            };
            if uv.is_some() || !mesh.corner_uvs.is_empty() {
                mesh.corner_uvs.resize(mesh.corners.len(), Vec2::ZERO);
                mesh.corner_uvs.push(uv.unwrap_or(Vec2::ZERO));
            }
            mesh.corners.push(vertex as u32);
        }
        let count = mesh.corners.len() - first_corner;
        if count < 3 {
            let message = format!("a face needs 3 corners, but this has {count}");
            return Err(ImportError::bad_model(message, &self.source.locate_word(statement.keyword)));
        }
        mesh.close_face(None);
        Ok(())
    }

    fn current_mesh(&mut self) -> usize {
        if let Some(index) = self.mesh {
            return index;
        }
        let index = *self.mesh_indices.entry((self.name.clone(), self.material)).or_insert_with(|| {
            self.mesh_materials.push(self.material);
            self.shape.meshes.push(Mesh { name: Some(self.name.clone()), ..Mesh::default() });
            self.shape.meshes.len() - 1
        });
        self.mesh = Some(index);
        index
    }
}

/// An index below `count`. The file counts from 1, or back from the last so far. `noun` names what is counted.
fn parse_index(source: &Source, word: &str, count: usize, noun: &str) -> ImportResult<usize> {
    if let Ok(number) = word.parse::<i64>() {
        let index = if number < 0 { count as i64 + number } else { number - 1 };
        if (0..count as i64).contains(&index) {
            return Ok(index as usize);
        }
    }
    let message = format!("a face names {}, but {count} {noun} come before it", quoted(word));
    Err(ImportError::bad_model(message, &source.locate_word(word)))
}
