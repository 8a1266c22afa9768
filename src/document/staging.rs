//! The document's types for sets: levels, their markers, and what only scenery does.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use super::{Face, Mesh, Model};
use crate::json::{Located, Place};
use crate::scene::Lines;

/// An entry of `set`.
pub struct Set {
    pub file: Located<String>,
    /// From the level's space to the world.
    pub stage: DAffine3,
    /// Folders.
    pub meshes: Option<Located<String>>,
    pub textures: Option<Located<String>>,
}

/// A point that may be given by a marker.
#[derive(Clone, Default)]
pub struct PointOrMarker {
    /// Without its `@`.
    pub marker: Option<Located<String>>,
    /// From the marker, or else from the origin.
    pub offset: DVec3,
}

impl From<DVec3> for PointOrMarker {
    fn from(offset: DVec3) -> Self {
        Self { marker: None, offset }
    }
}

impl PointOrMarker {
    /// From `@name` or `@name + [x, y, z]`. `None` without the `@`.
    pub fn parse(text: &str, place: &Place) -> Option<Self> {
        let text = text.strip_prefix('@')?;
        let shifted = text.rsplit_once('+').and_then(|(name, offset)| {
            let offset = DVec3::from_array(serde_json::from_str(offset).ok()?);
            (offset.abs().max_element() <= crate::base::limits::NUMBER).then_some((name.trim_end(), offset))
        });
        let (name, offset) = shifted.unwrap_or((text, DVec3::ZERO));
        Some(Self { marker: Some(place.of(name.to_owned())), offset })
    }
}

impl Lines {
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
