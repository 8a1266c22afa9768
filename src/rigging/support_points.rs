//! A few vertices that stand for a bone's whole skin, for finding its lowest point in any pose.

use glam::{DVec3, IVec3};

use crate::anim::SkinPoint;
use crate::base::ids::BoneId;

/// For each of `bones`, the point of its skin that lies furthest in each of 26 directions, as in a 26-DOP.
///
/// A point may be listed several times, and a bone without skin gives none.
pub fn support_points<'a>(
    bones: impl Iterator<Item = BoneId>,
    skin: impl Iterator<Item = &'a SkinPoint> + Clone,
) -> Vec<SkinPoint> {
    let mut supports = Vec::new();
    for bone in bones {
        let points: Vec<_> = skin.clone().filter(|point| point.1 == bone).copied().collect();
        supports.extend(directions().filter_map(|direction| furthest(&points, direction)));
    }
    supports
}

/// From the centre of a cube to its faces, edges and corners.
fn directions() -> impl Iterator<Item = DVec3> {
    let cells = (0..27).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9).as_dvec3() - 1.0);
    cells.filter(|&direction| direction != DVec3::ZERO)
}

fn furthest(points: &[SkinPoint], direction: DVec3) -> Option<SkinPoint> {
    points.iter().copied().max_by(|a, b| a.0.dot(direction).total_cmp(&b.0.dot(direction)))
}
