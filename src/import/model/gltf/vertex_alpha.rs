//! The alpha of glTF's vertex colours. A mesh has one opacity, so the triangles are sorted into groups by theirs.

use std::collections::BTreeMap;

use super::accessors::Elements;
use super::material::Material;
use crate::import::model::Importer;

/// Triangles share a group if their alphas are within the same one of this many steps.
const ALPHA_STEPS: f64 = 16.0;

pub struct AlphaGroup {
    pub triangles: Vec<[usize; 3]>,
    /// What multiplies the material's opacity.
    pub alpha: f32,
}

/// At least one group. Triangles that the material masks out are in none. `name` is the mesh's.
pub fn group(
    mut triangles: Vec<[usize; 3]>,
    colours: Option<&Elements>,
    material: &Material,
    name: &str,
    importer: &mut Importer,
) -> Vec<AlphaGroup> {
    let alpha = |vertex| {
        colours.and_then(|colours| colours.at(vertex).get(3)).map_or(1.0, |alpha| alpha.clamp(0.0, 1.0))
    };
    let varies = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(alpha);
        let (least, most) = (a.min(b).min(c), a.max(b).max(c));
        if material.is_blended {
            least < most
        } else {
            least < material.least_alpha && material.least_alpha <= most
        }
    };
    if triangles.iter().any(varies) {
        importer.leave_out(
            "alpha changes across the faces of these meshes, but each face is drawn with one value",
            name,
        );
    }
    triangles.retain(|corners| corners.iter().any(|&vertex| alpha(vertex) >= material.least_alpha));
    if !material.is_blended || triangles.is_empty() {
        return vec![AlphaGroup { triangles, alpha: 1.0 }];
    }

    let mean = |corners: &[usize; 3]| corners.map(alpha).iter().sum::<f64>() / 3.0;
    let mut by_step: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for corners in triangles {
        // With both roundings, wholly clear and wholly opaque triangles have groups of their own.
        let steps = mean(&corners) * ALPHA_STEPS;
        by_step.entry((steps.floor() as u8, steps.ceil() as u8)).or_default().push(corners);
    }
    let with_alpha = |triangles: Vec<_>| {
        let alpha = triangles.iter().map(mean).sum::<f64>() / triangles.len() as f64;
        AlphaGroup { triangles, alpha: alpha as f32 }
    };
    by_step.into_values().map(with_alpha).collect()
}
