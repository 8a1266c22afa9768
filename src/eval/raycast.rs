//! Asks some of a scene's faces what a line meets.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};

use crate::base::aabb_tree::AabbTree;
use crate::base::math::{Bounds, inverse};
use crate::base::triangle_tree::TriangleTree;
use crate::draw::Assets;
use crate::scene::{Billboard, MaterialOverride, ModelPose, Object, Troupe};

/// A posed body in model space: its one-sided faces, and its double-sided ones.
type Shape = [TriangleTree<'static>; 2];

/// Where an object is: a box around it in the world, and the way to its model's space.
#[derive(Clone, Copy)]
struct WorldBounds {
    bounds: Bounds,
    to_model: DAffine3,
}

#[derive(Clone, Copy)]
pub struct RayHit {
    pub object: usize,
    /// The share of the line that comes before it.
    pub along: f64,
    pub is_front: bool,
    pub is_double_sided: bool,
}

pub struct Raycaster<'a> {
    objects: &'a [Object],
    assets: &'a Assets,
    takes: fn(MaterialOverride) -> bool,
    /// For each rigid object. Those that look alike share one.
    shapes: Vec<Option<Arc<OnceLock<Shape>>>>,
    /// For each object that never moves.
    berths: Vec<Option<WorldBounds>>,
    /// The objects that have such faces.
    pub members: Vec<usize>,
    /// The members that never move, and the rest.
    fixed: AabbTree<(usize, Bounds)>,
    moving: Vec<usize>,
}

impl<'a> Raycaster<'a> {
    /// Of the faces whose finish it `takes`. Billboards, backdrops and lines have none.
    pub fn new(objects: &'a [Object], assets: &'a Assets, takes: fn(MaterialOverride) -> bool) -> Self {
        let mut known = HashMap::<_, Arc<_>>::new();
        let taken = |own: &Object| {
            Vec::from_iter(own.body.pieces.iter().map(|piece| takes(own.finish.or(piece.finish))))
        };
        let shape = |own: &Object| {
            own.is_rigid().then(|| Arc::clone(known.entry((Arc::as_ptr(&own.body), taken(own))).or_default()))
        };
        let is_member = |&index: &usize| {
            let own = &objects[index];
            own.billboard == Billboard::Off
                && !own.scenery.is_backdrop
                && own.body.strokes.is_none()
                && taken(own).contains(&true)
        };
        let (shapes, members) =
            (objects.iter().map(shape).collect(), (0..objects.len()).filter(is_member).collect());
        let (berths, fixed) = (vec![None; objects.len()], AabbTree::new(Vec::new(), |_| []));
        let mut solids = Self { objects, assets, takes, shapes, berths, members, fixed, moving: Vec::new() };
        for &index in solids.members.iter().filter(|&&index| objects[index].is_fixed()) {
            solids.berths[index] = solids.berth(index, 0.0);
        }
        solids.among(|_| true)
    }

    /// Without the other objects, which no line then has to ask.
    pub fn among(mut self, counts: impl Fn(usize) -> bool) -> Self {
        self.members.retain(|&own| counts(own));
        let fixed = self.members.iter().filter_map(|&own| Some((own, self.berths[own]?.bounds))).collect();
        self.fixed = AabbTree::new(fixed, |(_, bounds)| [bounds.min, bounds.max]);
        self.moving = self.members.iter().copied().filter(|&own| self.berths[own].is_none()).collect();
        self
    }

    /// `None` while it is hidden.
    fn berth(&self, object: usize, t: f64) -> Option<WorldBounds> {
        self.berths[object].or_else(|| {
            let troupe = Troupe::new(self.objects);
            let placement = troupe.is_visible(object, t).then(|| troupe.placement(object, t))?;
            let bounds = troupe.posed_bounds(object, self.assets, t, &mut ModelPose::default())?;
            Some(WorldBounds {
                bounds: Bounds::around(bounds.corners().map(|corner| placement.transform_point3(corner)))?,
                to_model: inverse(placement)?,
            })
        })
    }

    /// Of a member, in the world.
    pub fn bounds(&self, object: usize, t: f64) -> Option<Bounds> {
        Some(self.berth(object, t)?.bounds)
    }

    fn shape(&self, object: usize, t: f64) -> Shape {
        let (own, mut room) = (&self.objects[object], ModelPose::default());
        let mut sets = <[(Vec<DVec3>, Vec<[usize; 3]>); 2]>::default();
        let surfaces = own.body.surfaces(self.assets, Troupe::new(self.objects).stance(object, t, &mut room));
        for (piece, (points, triangles)) in own.body.pieces.iter().zip(surfaces) {
            if (self.takes)(own.finish.or(piece.finish)) {
                let (all_points, all) = &mut sets[usize::from(self.assets.meshes[piece.mesh].double_sided)];
                all.extend(triangles.iter().map(|corners| corners.map(|corner| corner + all_points.len())));
                all_points.extend(points);
            }
        }
        sets.map(|(points, triangles)| TriangleTree::new(points, triangles))
    }

    /// For each line, which is a start and a way from it, where it meets one member. They are in no order.
    pub fn crossings_of(&self, object: usize, lines: &[[DVec3; 2]], t: f64) -> Vec<Vec<RayHit>> {
        let Some(WorldBounds { to_model, .. }) = self.berth(object, t) else { return Vec::new() };
        let posed;
        let shape = match &self.shapes[object] {
            Some(shape) => shape.get_or_init(|| self.shape(object, t)),
            None => {
                posed = self.shape(object, t);
                &posed
            }
        };
        let of_line = |&[start, way]: &[DVec3; 2]| {
            let hits = shape.iter().zip([false, true]).flat_map(|(tree, is_double_sided)| {
                let hits = tree.hits(to_model.transform_point3(start), to_model.transform_vector3(way));
                hits.map(move |hit| RayHit {
                    object,
                    along: hit.along,
                    is_front: hit.is_front,
                    is_double_sided,
                })
            });
            hits.collect()
        };
        lines.iter().map(of_line).collect()
    }

    /// Where a line meets the members that `counts`, from its start on.
    pub fn crossings(&self, start: DVec3, way: DVec3, t: f64, counts: impl Fn(usize) -> bool) -> Vec<RayHit> {
        let line = Bounds::at(start).union(Bounds::at(start + way));
        let touches =
            |own: Bounds| (own.min - 1e-6).cmple(line.max).all() && line.min.cmple(own.max + 1e-6).all();
        let members =
            self.fixed.search(touches).map(|&(object, _)| object).chain(self.moving.iter().copied());
        let near = members.filter(|&object| counts(object) && self.bounds(object, t).is_some_and(touches));
        let mut all: Vec<_> =
            near.flat_map(|object| self.crossings_of(object, &[[start, way]], t)).flatten().collect();
        all.sort_by(|a, b| a.along.total_cmp(&b.along).then(a.object.cmp(&b.object)));
        all
    }

    /// The faces straight above and below a point, from the lowest up, each with its height. A front faces up.
    pub fn column(&self, at: DVec3, t: f64, counts: impl Fn(usize) -> bool) -> Vec<(f64, RayHit)> {
        const REACH: f64 = 1e5;
        let down = self.crossings(at + DVec3::Y * REACH, DVec3::Y * -2.0 * REACH, t, counts);
        // Rounded, so that a floor at 0 is at 0.
        let height = |along: f64| ((at.y + REACH * (1.0 - 2.0 * along)) * 1e7).round() / 1e7;
        down.into_iter().rev().map(|crossing| (height(crossing.along), crossing)).collect()
    }
}
