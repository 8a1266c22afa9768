//! Gathers a project's elements into shapes. The elements of one group that have one name become one shape.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};

use super::armature::Weights;
use super::dialect::Value;
use super::format::Format;
use super::outliner::{Holder, Outliner};
use super::textures::{Paint, Surface, Textures};
use super::{cube, mesh};
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::document::Mesh;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Shape, Skin};

const HIDDEN: &str = "these elements are hidden in Blockbench, and are not drawn";
const NOT_EXPORTED: &str = "these elements have export turned off in Blockbench, and are not drawn";
const HITBOX: &str =
    "a game would not draw this mesh, but Blockbench shows it, so it is drawn unless `hide` names it";
const BILLBOARDS: &str = "these billboards face the model's front, and do not turn to the camera";
const PLUGIN_ELEMENTS: &str = "these elements are of a plugin's type, and are not drawn";

/// One element's faces, in the project's coordinates.
#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<DVec3>,
    /// What a mesh calls each vertex. Empty for a cube.
    pub vertex_keys: Vec<String>,
    pub polygons: Vec<Polygon>,
}

impl Geometry {
    /// Those of removed faces and loose edges would count toward the model's size.
    fn drop_unused_vertices(&mut self) {
        let mut used: Vec<_> = self.polygons.iter().flat_map(|polygon| &polygon.corners).copied().collect();
        used.sort_unstable();
        used.dedup();
        for corner in self.polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
            *corner = used.partition_point(|vertex| vertex < corner);
        }
        self.vertices = used.iter().map(|&vertex| self.vertices[vertex]).collect();
        self.vertex_keys = used.iter().filter_map(|&vertex| self.vertex_keys.get(vertex)).cloned().collect();
    }
}

pub struct Polygon {
    /// Counter-clockwise from the front.
    pub corners: Vec<usize>,
    /// One for each corner, in the project's UVs.
    pub uvs: Vec<DVec2>,
    pub paint: Paint,
    pub surface: Surface,
}

/// One element, with what its reader needs.
pub struct Element<'a, 'p> {
    pub written: Value<'p>,
    pub name: &'a str,
    pub format: &'p Format,
    pub textures: &'a mut Textures<'p>,
    group: Option<Value<'p>>,
    marker: usize,
}

impl Element<'_, '_> {
    /// What one of its faces shows.
    pub fn paint(&mut self, face: Option<Value>, importer: &mut Importer) -> ImportResult<Paint> {
        self.textures.paint(face, self.group, self.marker, importer)
    }
}

pub fn read_all<'p>(
    root: Value<'p>,
    outliner: &Outliner<'p>,
    format: &'p Format,
    importer: &mut Importer,
) -> ImportResult<Vec<Shape>> {
    let mut textures = Textures::read(root, format, importer)?;
    let weights = Weights::read(outliner)?;
    let mut shapes = Shapes::default();
    for &(written, holder) in &outliner.elements {
        let name = name_of(written, holder);
        // A long name is copied for each element that takes it from its group.
        importer.spend(name.len())?;
        if !written.flag_or("visibility", true)? {
            importer.leave_out(HIDDEN, &name);
            continue;
        }
        if !holder.is_exported || !written.flag_or("export", true)? {
            importer.leave_out(NOT_EXPORTED, &name);
            continue;
        }
        let marker = written.get("color").and_then(|colour| colour.count().ok()).unwrap_or(0);
        let element =
            Element { written, name: &name, format, textures: &mut textures, group: holder.group, marker };
        let mut geometry = read_geometry(element, importer)?;
        if geometry.polygons.is_empty() {
            continue;
        }
        if name.eq_ignore_ascii_case("hitbox") {
            importer.leave_out(HITBOX, &name);
        }
        geometry.drop_unused_vertices();
        for vertex in &mut geometry.vertices {
            *vertex = format.offset(*vertex - holder.pivot);
        }
        let skin = weights.skin(written, holder, &geometry.vertex_keys, importer)?;
        shapes.add(geometry, name, holder.node, skin, &textures);
    }
    Ok(shapes.all)
}

/// An element that was never named takes its group's name.
fn name_of(element: Value, holder: Holder) -> String {
    let name = element.word("name");
    match holder.group {
        Some(group) if matches!(&*name, "" | "cube" | "mesh") => group.word("name").into(),
        _ => name.into(),
    }
}

fn read_geometry(element: Element, importer: &mut Importer) -> ImportResult<Geometry> {
    let Element { written, name, .. } = element;
    let mut warn = |kind: &str| {
        let finding = Finding::warning(Code::LeftOut, format!("the {kind} {} is not drawn", quoted(name)));
        importer.report.add(finding.help("convert it to a mesh or to cubes in Blockbench"), &written);
    };
    match &*written.word("type") {
        "" | "cube" => return cube::read(element, importer),
        "mesh" => return mesh::read(element, importer),
        "billboard" => {
            importer.leave_out(BILLBOARDS, name);
            return cube::read_billboard(element, importer);
        }
        "bounding_box" => {}
        "spline" if written.word("render_mode") == "path" => {}
        "spline" => warn("spline"),
        "texture_mesh" => warn("texture mesh"),
        _ => importer.leave_out(PLUGIN_ELEMENTS, name),
    }
    Ok(Geometry::default())
}

#[derive(Default)]
struct Shapes {
    all: Vec<Shape>,
    /// Those without a skin, by their node and name.
    rigid: BTreeMap<(Option<usize>, String), usize>,
    /// For each shape and surface, the index among the shape's meshes.
    meshes: BTreeMap<(usize, Surface), usize>,
}

impl Shapes {
    /// The vertices are in the node's space.
    fn add(
        &mut self,
        geometry: Geometry,
        name: String,
        node: Option<usize>,
        skin: Option<Skin>,
        textures: &Textures,
    ) {
        let next = self.all.len();
        let index =
            if skin.is_some() { next } else { *self.rigid.entry((node, name.clone())).or_insert(next) };
        if index == next {
            self.all.push(Shape { node, skin, ..Shape::default() });
        }
        let shape = &mut self.all[index];
        let first_vertex = shape.vertices.len();
        shape.vertices.extend(geometry.vertices);
        for Polygon { corners, uvs, paint, surface } in geometry.polygons {
            let mesh = *self.meshes.entry((index, surface)).or_insert_with(|| {
                shape
                    .meshes
                    .push(Mesh { name: (!name.is_empty()).then(|| name.clone()), ..textures.mesh(surface) });
                shape.meshes.len() - 1
            });
            let mesh = &mut shape.meshes[mesh];
            mesh.corners.extend(corners.iter().map(|corner| (first_vertex + corner) as u32));
            if mesh.texture.is_some() {
                mesh.corner_uvs.extend(uvs.iter().map(|&uv| textures.uv(paint, uv)));
            }
            mesh.close_face(None);
        }
    }
}
