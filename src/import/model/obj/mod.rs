//! Wavefront OBJ. It is read here, and not by ufbx, so that an error has a line and the vertices keep the file's
//! order, which a skeleton's `weights` go by.

mod alpha_map;
mod material;
mod mtl;
mod statement;
mod texture_map;

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec2};

use self::mtl::MaterialLibrary;
use self::statement::{Statement, joined, statements};
use super::Importer;
use super::graph::{Graph, Shape};
use crate::base::diagnostic::{Code, Finding, counted, quoted};
use crate::document::{Colour, Mesh};
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// Statements that do not change how faces look here: normals, smoothing, and hints for other renderers. `usemap`
/// means nothing without `maplib`.
const IGNORED: [&str; 9] =
    ["vn", "s", "usemap", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"];
/// Statements that make a free-form curve or surface.
const FREE_FORMS: [&str; 7] = ["curv", "curv2", "surf", "bsp", "bzp", "cdc", "cdp"];
/// Statements that only describe those.
const FREE_FORM_DETAILS: [&str; 16] = [
    "vp", "mg", "cstype", "deg", "bmat", "step", "parm", "trim", "hole", "scrv", "sp", "end", "con", "ctech",
    "stech", "res",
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
        corners: Vec::new(),
        short_faces: Vec::new(),
        has_undrawn_elements: false,
        reported: HashSet::new(),
    };
    for statement in statements(&source.text) {
        parser.add(statement, importer)?;
    }
    parser.warn_of_short_faces(importer);
    if parser.shape.meshes.is_empty() {
        return Err(parser.no_faces_error(importer));
    }
    let Parser { mut shape, mut library, mesh_materials, .. } = parser;
    for (mesh, name) in shape.meshes.iter_mut().zip(mesh_materials) {
        library.apply(name, mesh, !shape.colours.is_empty(), source, importer);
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
    /// The vertex and the UV of each corner of the latest face. Its memory serves for every face.
    corners: Vec<(u32, Option<Vec2>)>,
    /// The keyword of each face that has fewer than three corners.
    short_faces: Vec<&'a str>,
    /// Whether there are points, lines, curves or surfaces.
    has_undrawn_elements: bool,
    /// The messages that have been given once and for all.
    reported: HashSet<&'static str>,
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
            "f" | "fo" => self.add_face(statement, importer)?,
            // Groups name the meshes only in files that have no objects.
            "o" | "g" => {
                self.has_objects |= keyword == "o";
                if !arguments.is_empty() && (keyword == "o" || !self.has_objects) {
                    self.name = joined(arguments).into_owned();
                    self.mesh = None;
                }
            }
            "usemtl" => {
                self.material = arguments;
                self.mesh = None;
            }
            "mtllib" => self.library.read(statement, self.source, importer)?,
            "l" | "p" => {
                self.has_undrawn_elements = true;
                importer.warn_not_drawn(&self.name);
            }
            "maplib" => {
                let message = "`maplib` is not used, and textures come only from materials";
                self.report_once(Finding::note, message, keyword, importer);
            }
            _ if FREE_FORMS.contains(&keyword) => {
                self.has_undrawn_elements = true;
                self.report_once(
                    Finding::warning,
                    "free-form curves and surfaces are not drawn",
                    keyword,
                    importer,
                );
            }
            _ if IGNORED.contains(&keyword) || FREE_FORM_DETAILS.contains(&keyword) => {}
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

    fn add_face(&mut self, statement: Statement<'a>, importer: &mut Importer) -> ImportResult<()> {
        self.corners.clear();
        for corner in statement.words() {
            let mut indices = corner.split('/');
            let vertex_word = indices.next().unwrap_or(corner);
            let vertex = parse_index(self.source, vertex_word, self.shape.vertices.len(), "vertices")?;
            let uv = match indices.next() {
                None | Some("") => None,
                Some(word) if self.uvs.is_empty() => {
                    let message = "faces name UVs, but none come before them, so they are drawn without";
                    self.report_once(Finding::warning, message, word, importer);
                    None
                }
                Some(word) => Some(self.uvs[parse_index(self.source, word, self.uvs.len(), "UVs")?]),
            };
            self.corners.push((vertex as u32, uv));
        }
        if self.corners.len() < 3 {
            self.short_faces.push(statement.keyword);
            return Ok(());
        }
        let mesh_index = self.current_mesh();
        let mesh = &mut self.shape.meshes[mesh_index];
        for &(vertex, uv) in &self.corners {
            if uv.is_some() || !mesh.corner_uvs.is_empty() {
                mesh.corner_uvs.resize(mesh.corners.len(), Vec2::ZERO);
                mesh.corner_uvs.push(uv.unwrap_or(Vec2::ZERO));
            }
            mesh.corners.push(vertex);
        }
        mesh.close_face(None);
        Ok(())
    }

    /// Says that something is left out, at the `word` where that first happens.
    fn report_once(
        &mut self,
        finding: fn(Code, &'static str) -> Finding,
        message: &'static str,
        word: &str,
        importer: &mut Importer,
    ) {
        if self.reported.insert(message) {
            importer.report.add(finding(Code::LeftOut, message), &self.source.locate_word(word));
        }
    }

    fn warn_of_short_faces(&self, importer: &mut Importer) {
        let Some((first, others)) = self.short_faces.split_first() else { return };
        let message = match others.len() {
            0 => "this face has fewer than 3 corners, and is left out".to_owned(),
            more => format!("this face and {more} more have fewer than 3 corners, and are left out"),
        };
        importer.report.add(Finding::warning(Code::LeftOut, message), &self.source.locate_word(first));
    }

    fn no_faces_error(&self, importer: &Importer) -> ImportError {
        let contents = if self.has_undrawn_elements || !self.short_faces.is_empty() {
            "points, lines or curves".to_owned()
        } else if self.shape.vertices.is_empty() {
            return ImportError::bad_model("this OBJ file has no faces", &importer.place);
        } else {
            counted(self.shape.vertices.len(), "vertex", "vertices")
        };
        let finding = Finding::error(Code::BadModel, format!("this OBJ file has no faces, only {contents}"))
            .help("only faces are drawn; convert it to a mesh in a modelling tool, and export it again");
        ImportError::new(finding, &importer.place)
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
