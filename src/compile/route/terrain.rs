//! The faces that an actor walks on and round: those of the props and sets that never move.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::base::ids::ObjectId;
use crate::base::math::Bounds;
use crate::draw::Assets;
use crate::eval::{Frame, Raycaster};
use crate::scene::{Objects, Solidity};

/// The cosine of the steepest floor's slope, which is just over 50°.
const MIN_FLOOR_NORMAL_Y: f64 = 0.64;

/// In world space.
pub struct Triangle {
    pub corners: [DVec3; 3],
    pub object: ObjectId,
    /// How much it rises along X and Z, if it is level enough to stand on.
    pub gradient: Option<DVec2>,
    /// False for `"solid": "floor"`.
    pub is_obstacle: bool,
}

pub struct Terrain<'a> {
    /// Each with whether its faces are obstacles.
    raycasters: [(Raycaster<'a>, bool); 3],
    frame: Frame<'a>,
}

impl<'a> Terrain<'a> {
    pub fn new(
        objects: &'a Objects,
        assets: &'a Arc<Assets>,
        is_left_out: &dyn Fn(ObjectId) -> bool,
    ) -> Self {
        let solid = Raycaster::new(objects, assets, |material| material.solid == Some(Solidity::Full));
        let floors = Raycaster::new(objects, assets, |material| material.solid == Some(Solidity::Floor));
        let unmarked =
            Raycaster::new(objects, assets, |material| material.solid.is_none() && material.is_tangible());

        let marked = solid.members.iter().chain(&floors.members);
        let mut marked_sets: Vec<_> = marked.filter_map(|&member| objects[member].set_to_world).collect();
        marked_sets.dedup();
        let is_decoration =
            |id: ObjectId| objects[id].set_to_world.is_some_and(|set| marked_sets.contains(&set));
        let counts = |id: ObjectId| !objects[id].is_actor() && objects[id].is_fixed() && !is_left_out(id);
        Self {
            raycasters: [
                (solid.among(counts), true),
                (floors.among(counts), false),
                (unmarked.among(|id| counts(id) && !is_decoration(id)), true),
            ],
            frame: Frame::unplanted(objects, 0.0),
        }
    }

    /// Those that may lie over or under a rectangle of X and Z.
    pub fn triangles_in(&self, min: DVec2, max: DVec2) -> Vec<Triangle> {
        let between = |bottom, top| Bounds {
            min: DVec3::new(min.x, bottom, min.y),
            max: DVec3::new(max.x, top, max.y),
        };
        let mut triangles = Vec::new();
        for &(ref raycaster, is_obstacle) in &self.raycasters {
            for object in raycaster.members_near(between(f64::MIN, f64::MAX)) {
                let Some(bounds) = raycaster.bounds(object, &self.frame) else { continue };
                let near = between(bounds.min.y - 1e-3, bounds.max.y + 1e-3);
                triangles.extend(raycaster.faces_near(object, near, &self.frame).into_iter().map(|face| {
                    let [a, b, c] = face.corners;
                    let normal = (b - a).cross(c - a).normalize_or_zero();
                    let up = if face.is_double_sided { normal.y.abs() } else { normal.y };
                    let gradient =
                        (up >= MIN_FLOOR_NORMAL_Y).then(|| DVec2::new(normal.x, normal.z) / -normal.y);
                    Triangle { corners: face.corners, object, gradient, is_obstacle }
                }));
            }
        }
        triangles
    }

    /// The heights of the faces that look up, over and under a point, in no order.
    pub fn floors_at(&self, point: DVec3) -> Vec<f64> {
        let faces =
            self.raycasters.iter().flat_map(|(raycaster, _)| raycaster.column(point, &self.frame, |_| true));
        faces.filter(|(_, face)| face.is_front || face.is_double_sided).map(|(height, _)| height).collect()
    }

    /// The height of the highest floor that is under a point.
    pub fn floor_under(&self, point: DVec3) -> Option<f64> {
        self.floors_at(point).into_iter().filter(|&height| height <= point.y).max_by(f64::total_cmp)
    }

    /// What has a face nearest in height to a point, within a square of this side round it.
    pub fn object_near(&self, point: DVec3, side: f64) -> Option<ObjectId> {
        let mut faces = Vec::new();
        for (x, z) in [(0.0, 0.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
            // Just past the corners, since a face may only touch the square.
            let probe = point + DVec3::new(x, 0.0, z) * 0.51 * side;
            for (raycaster, _) in &self.raycasters {
                faces.extend(raycaster.column(probe, &self.frame, |_| true));
            }
        }
        faces.retain(|(_, face)| face.is_front || face.is_double_sided);
        let nearest =
            faces.into_iter().min_by(|a, b| (a.0 - point.y).abs().total_cmp(&(b.0 - point.y).abs()));
        nearest.map(|(_, face)| face.object)
    }

    /// Whether a segment goes into an obstacle. It may come out of one.
    pub fn is_blocked(&self, from: DVec3, to: DVec3) -> bool {
        let obstacles = self.raycasters.iter().filter(|(_, is_obstacle)| *is_obstacle);
        obstacles
            .flat_map(|(raycaster, _)| raycaster.hits(from, to - from, &self.frame, |_| true))
            .any(|hit| hit.is_front || hit.is_double_sided)
    }
}
