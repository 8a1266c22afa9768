//! Models that are drawn as lines or points.

use std::iter;
use std::sync::Arc;

use glam::DVec3;

use super::lists::Vertices;
use super::mesh::Surface;
use super::{Draw, Face, Mesh, Model, ModelFields, read_vertex_colours};
use crate::base::diagnostic::{Code, Finding};
use crate::document::field::*;
use crate::json::writer;
use crate::scene::Lines;

/// The least thickness of the faces themselves, for what cannot turn them to a camera, such as a glTF file.
const LEAST_THICKNESS_AT_REST: f64 = 0.02;

impl Lines {
    /// `colours` has two for each line or point, or is empty. `template` is a mesh without faces.
    pub fn into_model(self, colours: &[Colour], template: Mesh) -> Model {
        let half = self.thickness.max(LEAST_THICKNESS_AT_REST) / 2.0;
        let corners = |&[from, to]: &[DVec3; 2]| {
            let (across, along) = match (to - from).try_normalize() {
                Some(direction) => (direction.any_orthonormal_vector() * half, DVec3::ZERO),
                None => (DVec3::X * half, DVec3::Y * half),
            };
            [from - across - along, from + across - along, to + across + along, to - across + along]
        };
        let mut mesh = Mesh {
            corners: (0..4 * self.ends.len() as u32).collect(),
            faces: (0..self.ends.len())
                .map(|index| Face { corners: 4 * index..4 * index + 4, colour: None })
                .collect(),
            double_sided: true,
            ..template
        };
        mesh.material.unlit = Some(true);
        Model {
            vertices: self.ends.iter().flat_map(corners).collect(),
            vertex_colours: colours.iter().flat_map(|&colour| [colour; 2]).collect(),
            meshes: vec![mesh],
            lines: Some(Arc::new(self)),
            ..Model::default()
        }
    }
}

pub fn read(reader: &mut Reader, mut members: Members, are_points: bool) -> Option<Model> {
    for key in ["parts", "uvs", "meshes", "morphs", "faces", "faceUvs", "faceColors", "flipbook"] {
        if let Some(json) = members.get(key) {
            reader
                .report
                .add_for_field(Finding::warning(Code::UnknownField, "is ignored on lines and points"), &json);
        }
    }
    for key in ["uvOrigin", "images", "morphWeights", "morphAliases", "billboard", "flipbook"] {
        members.remove(key);
    }
    let fields: ModelFields = reader.record(&members)?;
    let list = reader.require(&members, "vertices")?;
    let points = Vertices::read(reader, list)?;
    if !are_points && points.len() % 2 == 1 {
        return reader.refuse(list, Code::WrongLength, "two vertices for each line");
    }
    // A point is a line whose two ends are one vertex.
    let vertices_each = if are_points { 1 } else { 2 };
    let ends = points.chunks(vertices_each).map(|ends| [ends[0], ends[vertices_each - 1]]).collect();
    let colours = read_vertex_colours(reader, &members, points.len());
    let colours: Vec<_> =
        colours.into_iter().flat_map(|colour| iter::repeat_n(colour, 2 / vertices_each)).collect();
    let model = Lines { ends, are_points, thickness: fields.thickness }
        .into_model(&colours, fields.surface.over(&Mesh::default()));
    Some(Model { name: fields.name, place: Some(members.owner.place()), ..model })
}

pub fn write(model: &Model, lines: &Lines) -> Entries {
    let mesh = &model.meshes[0];
    let mut entries = Entries::of(&ModelFields {
        name: model.name.clone(),
        thickness: lines.thickness,
        surface: Surface { colour: mesh.colour, material: mesh.material, ..Surface::default() },
        ..ModelFields::default()
    });
    let vertices_each = if lines.are_points { 1 } else { 2 };
    let vertices = lines.ends.iter().flat_map(|ends| &ends[..vertices_each]);
    let colours = model.vertex_colours.iter().step_by(4 / vertices_each);
    entries.push("draw", Draw::write(if lines.are_points { &Draw::Points } else { &Draw::Lines }));
    entries.push("vertices", writer::or_empty(writer::list(vertices.filter_map(DVec3::write))));
    entries.push("vertexColors", writer::list(colours.filter_map(Colour::write)));
    entries
}
