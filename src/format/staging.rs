//! The document's types for sets: levels, their markers, and what only scenery does.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::Place;
use super::document::{Face, Mesh, Model, Placed};

/// An entry of `set`.
pub struct Set {
    pub file: Placed<String>,
    /// From the level's space to the world.
    pub stage: DAffine3,
    /// Folders.
    pub meshes: Option<Placed<String>>,
    pub textures: Option<Placed<String>>,
}

#[derive(Clone)]
pub struct Marker {
    pub name: String,
    pub kind: String,
    pub position: DVec3,
    /// Degrees about Y, from +Z.
    pub facing: f64,
}

impl Marker {
    pub const SPAWN: &str = "spawn";
}

/// A point that may be given by a marker.
#[derive(Clone, Default)]
pub struct Spot {
    /// Without its `@`.
    pub marker: Option<Placed<String>>,
    /// From the marker, or else from the origin.
    pub offset: DVec3,
}

impl From<DVec3> for Spot {
    fn from(offset: DVec3) -> Self {
        Self { marker: None, offset }
    }
}

impl Spot {
    /// From `@name` or `@name + [x, y, z]`. `None` without the `@`.
    pub fn parse(text: &str, place: &Place) -> Option<Self> {
        let text = text.strip_prefix('@')?;
        let shifted = text.rsplit_once('+').and_then(|(name, offset)| {
            let offset = DVec3::from_array(serde_json::from_str(offset).ok()?);
            (offset.abs().max_element() <= crate::limits::NUMBER).then_some((name.trim_end(), offset))
        });
        let (name, offset) = shifted.unwrap_or((text, DVec3::ZERO));
        Some(Self { marker: Some(place.of(name.to_owned())), offset })
    }
}

/// What a surface is to an actor who meets it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Solidity {
    None,
    /// It can be stood on, but is in nobody's way.
    Floor,
    Full,
}

/// What a prop may have and an actor may not.
#[derive(Clone, Copy, Default)]
pub struct Scenery {
    /// Degrees a second.
    pub spin: DVec3,
    /// After its last key, the path goes on from this time.
    pub loop_from: Option<f64>,
    pub draw_range: Option<f64>,
    pub is_backdrop: bool,
}

/// Lines or points. The model has four vertices for each, which are turned to the camera at each frame.
pub struct Strokes {
    /// A point's two are the same.
    pub ends: Vec<[DVec3; 2]>,
    pub are_points: bool,
    /// In model space. It is never drawn thinner than a pixel.
    pub thickness: f64,
}

impl Strokes {
    /// For what cannot turn them to a camera, such as a glTF file.
    const LEAST_AT_REST: f64 = 0.02;

    /// `colours` has two for each stroke, or is empty. `look` is a mesh without faces.
    pub fn into_model(self, colours: &[Vec3], look: Mesh) -> Model {
        let half = self.thickness.max(Self::LEAST_AT_REST) / 2.0;
        let corners = |&[from, to]: &[DVec3; 2]| {
            let (across, along) = match (to - from).try_normalize() {
                Some(way) => (way.any_orthonormal_vector() * half, DVec3::ZERO),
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
            ..look
        };
        mesh.finish.unlit = Some(true);
        Model {
            vertices: self.ends.iter().flat_map(corners).collect(),
            vertex_colours: colours.iter().flat_map(|&colour| [colour; 2]).collect(),
            meshes: vec![mesh],
            strokes: Some(Arc::new(self)),
            ..Model::default()
        }
    }
}
