//! The faces of a level's props where they are at the start, to find its floors and the way through it.

use glam::{DAffine3, DVec3};

use crate::base::limits;
use crate::base::math::{Bounds, Transform, rotation_from_degrees};
use crate::base::triangle_tree::TriangleTree;
use crate::document::{InlineOrFile, Model, Object};

/// From a prop's model space to the level's space.
pub fn model_to_level(prop: &Object) -> DAffine3 {
    let rotation = rotation_from_degrees(prop.rotation.unwrap_or_default());
    Transform { translation: prop.position.offset, rotation, scale: prop.scale.unwrap_or(DVec3::ONE) }
        .matrix()
}

/// All in the level's space.
pub struct PropFaces {
    tree: TriangleTree<'static>,
    /// The middle of each prop.
    pub centres: Vec<DVec3>,
}

impl PropFaces {
    /// Each model comes with its transform to the level's space. Lines and points are left out.
    pub fn of_models<'a>(models: impl Iterator<Item = (&'a Model, DAffine3)>) -> Self {
        let mut points = Vec::new();
        let mut triangles = Vec::new();
        let mut centres = Vec::new();
        for (model, model_to_level) in models.filter(|(model, _)| model.lines.is_none()) {
            let first = points.len();
            // The answers only have to be plausible, so what is past the limit is not looked at.
            if (first + model.vertices.len()).max((triangles.len() + model.triangle_count()) / 2)
                > limits::LEVEL_VERTICES
            {
                break;
            }
            points.extend(model.vertices.iter().map(|&point| model_to_level.transform_point3(point)));
            if let Some(bounds) = Bounds::around(points[first..].iter().copied()) {
                centres.push(bounds.centre());
            }
            for mesh in &model.meshes {
                for face in &mesh.faces {
                    let corners = &mesh.corners[face.corners.clone()];
                    for pair in corners[1..].windows(2) {
                        triangles.push([corners[0], pair[0], pair[1]].map(|corner| first + corner as usize));
                    }
                }
            }
        }
        Self { tree: TriangleTree::new(points, triangles), centres }
    }

    /// Attached props and backdrops are left out.
    pub fn of_props<'a>(props: impl IntoIterator<Item = &'a Object>) -> Self {
        let standing = props.into_iter().filter(|prop| prop.attach.is_none() && !prop.scenery.is_backdrop);
        Self::of_models(standing.filter_map(|prop| match &prop.model {
            InlineOrFile::Inline(model) => Some((&**model, model_to_level(prop))),
            _ => None,
        }))
    }

    /// The height of the highest upward face that is not above the point, to a tenth of a micrometre.
    pub fn floor_below(&self, point: DVec3) -> Option<f64> {
        const LIFT: f64 = 1e-6;
        const DROP: f64 = 1e5;
        let floors = self.tree.hits(point + DVec3::Y * LIFT, DVec3::Y * -DROP).filter(|hit| hit.is_front);
        floors.map(|hit| ((point.y + LIFT - hit.fraction * DROP) * 1e7).round() / 1e7).reduce(f64::max)
    }

    /// Where a move by `step` from `start` ends, if it must stop `clearance` short of any face.
    pub fn advance(&self, start: DVec3, step: DVec3, clearance: f64) -> DVec3 {
        let (direction, length) = step.normalize_and_length();
        let reach = length + clearance;
        let stops = self.tree.hits(start, direction * reach).map(|hit| hit.fraction * reach - clearance);
        start + direction * stops.fold(length, f64::min).max(0.0)
    }
}
