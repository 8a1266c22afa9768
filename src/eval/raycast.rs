//! Finds where line segments meet some of a scene's faces.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use by_address::ByAddress;
use glam::{DAffine3, DVec3};

use super::Frame;
use crate::base::aabb_tree::AabbTree;
use crate::base::ids::{ObjectId, TiVec, ti_vec};
use crate::base::math::{Bounds, inverse};
use crate::base::triangle_tree::TriangleTree;
use crate::draw::Assets;
use crate::scene::{Billboard, MaterialOverride, Object, Objects};

/// A posed body in model space: its one-sided faces, and its double-sided ones.
type Collider = [TriangleTree<'static>; 2];

/// Whether faces with this material are hit.
type MaterialFilter = fn(MaterialOverride) -> bool;

#[derive(Clone, Copy)]
struct WorldBounds {
    bounds: Bounds,
    world_to_model: DAffine3,
}

#[derive(Clone, Copy)]
pub struct RayHit {
    pub object: ObjectId,
    /// The fraction of the segment that comes before the hit, from 0 to 1.
    pub fraction: f64,
    pub is_front: bool,
    pub is_double_sided: bool,
}

/// A member that moves, and where it is at one moment.
#[derive(Clone, Copy)]
pub struct PlacedMember {
    pub object: ObjectId,
    placed: WorldBounds,
}

/// A triangle in world space.
pub struct Face {
    /// Counter-clockwise from the front.
    pub corners: [DVec3; 3],
    pub is_double_sided: bool,
}

/// Each `frame` that it is given must be of the objects that it was made from.
pub struct Raycaster<'a> {
    assets: Cow<'a, Arc<Assets>>,
    filter: MaterialFilter,
    /// For each rigid object, built when it is first hit. Objects that look alike share one.
    rigid_colliders: TiVec<ObjectId, Option<Arc<OnceLock<Collider>>>>,
    /// For each member that never moves.
    fixed_bounds: TiVec<ObjectId, Option<WorldBounds>>,
    /// The objects that can be hit.
    pub members: Vec<ObjectId>,
    fixed_members: AabbTree<(ObjectId, Bounds)>,
    moving_members: Vec<ObjectId>,
}

impl<'a> Raycaster<'a> {
    /// Billboards, backdrops and lines are never hit.
    pub fn new(objects: &Objects, assets: &'a Arc<Assets>, filter: MaterialFilter) -> Self {
        let mut shared = HashMap::<_, Arc<_>>::new();
        let mut rigid_colliders = TiVec::with_capacity(objects.len());
        let mut members = Vec::new();
        for (id, object) in objects.iter_enumerated() {
            let is_hit: Vec<_> = object
                .body
                .submeshes
                .iter()
                .map(|submesh| filter(object.material.or(submesh.material)))
                .collect();
            if has_fixed_faces(object) && is_hit.contains(&true) {
                members.push(id);
            }
            let key = (ByAddress(&*object.body), is_hit);
            rigid_colliders.push(object.is_rigid().then(|| Arc::clone(shared.entry(key).or_default())));
        }
        let mut raycaster = Self {
            assets: Cow::Borrowed(assets),
            filter,
            rigid_colliders,
            fixed_bounds: ti_vec![None; objects.len()],
            members,
            fixed_members: AabbTree::new(Vec::new(), |_| []),
            moving_members: Vec::new(),
        };
        let start = Frame::new(objects, 0.0);
        for &member in raycaster.members.iter().filter(|&&member| objects[member].is_fixed()) {
            raycaster.fixed_bounds[member] = raycaster.world_bounds(member, &start);
        }
        raycaster.among(|_| true)
    }

    /// The same raycaster, for a bake that the scene keeps.
    pub fn into_owned(self) -> Raycaster<'static> {
        let Self { assets, filter, rigid_colliders, fixed_bounds, members, fixed_members, moving_members } =
            self;
        let assets = Cow::Owned(assets.into_owned());
        Raycaster { assets, filter, rigid_colliders, fixed_bounds, members, fixed_members, moving_members }
    }

    /// Keeps only these members, so that no segment has to be tested against the others.
    pub fn among(mut self, is_kept: impl Fn(ObjectId) -> bool) -> Self {
        self.members.retain(|&member| is_kept(member));
        let fixed =
            self.members.iter().filter_map(|&member| Some((member, self.fixed_bounds[member]?.bounds)));
        self.fixed_members = AabbTree::new(fixed.collect(), |(_, bounds)| [bounds.min, bounds.max]);
        self.moving_members =
            self.members.iter().copied().filter(|&member| self.fixed_bounds[member].is_none()).collect();
        self
    }

    /// A box around a member, in world space. `None` while it is hidden.
    pub fn bounds(&self, object: ObjectId, frame: &Frame) -> Option<Bounds> {
        Some(self.world_bounds(object, frame)?.bounds)
    }

    /// Where each segment, a start and an offset from it, meets one member. The hits are in no order.
    pub fn hits_on(&self, object: ObjectId, segments: &[[DVec3; 2]], frame: &Frame) -> Vec<Vec<RayHit>> {
        let Some(WorldBounds { world_to_model, .. }) = self.world_bounds(object, frame) else {
            return Vec::new();
        };
        let posed;
        let collider = match &self.rigid_colliders[object] {
            Some(collider) => collider.get_or_init(|| self.collider(object, frame)),
            None => {
                posed = self.collider(object, frame);
                &posed
            }
        };
        let hits_of = |&[start, offset]: &[DVec3; 2]| {
            let start = world_to_model.transform_point3(start);
            let offset = world_to_model.transform_vector3(offset);
            let mut hits = Vec::new();
            for (tree, is_double_sided) in collider.iter().zip([false, true]) {
                for hit in tree.hits(start, offset) {
                    hits.push(RayHit {
                        object,
                        fraction: hit.fraction,
                        is_front: hit.is_front,
                        is_double_sided,
                    });
                }
            }
            hits
        };
        segments.iter().map(hits_of).collect()
    }

    /// Where a segment meets the members that `counts`, in order from its start.
    pub fn hits(
        &self,
        start: DVec3,
        offset: DVec3,
        frame: &Frame,
        counts: impl Fn(ObjectId) -> bool,
    ) -> Vec<RayHit> {
        let segment = Bounds::at(start).union(Bounds::at(start + offset));
        let touches = |bounds: Bounds| {
            (bounds.min - 1e-6).cmple(segment.max).all() && segment.min.cmple(bounds.max + 1e-6).all()
        };
        let fixed = self.fixed_members.search(touches).map(|&(object, _)| object);
        let mut hits = Vec::new();
        for object in fixed.chain(self.moving_members.iter().copied()) {
            if counts(object) && self.bounds(object, frame).is_some_and(touches) {
                hits.extend(self.hits_on(object, &[[start, offset]], frame).into_iter().flatten());
            }
        }
        hits.sort_by(|a, b| a.fraction.total_cmp(&b.fraction).then(a.object.cmp(&b.object)));
        hits
    }

    /// Whether a segment meets a member that never moves and that `counts`. It is much faster than `hits`.
    pub fn is_blocked_by_fixed(
        &self,
        start: DVec3,
        offset: DVec3,
        frame: &Frame,
        counts: &dyn Fn(ObjectId) -> bool,
    ) -> bool {
        let segment = Bounds::at(start).union(Bounds::at(start + offset));
        self.fixed_members.search(|bounds| bounds.overlaps(segment)).any(|&(object, _)| {
            self.fixed_bounds[object].is_some_and(|placed| {
                counts(object) && self.is_blocked_by(&PlacedMember { object, placed }, start, offset, frame)
            })
        })
    }

    /// The members that move and are visible.
    pub fn moving_members_at(&self, frame: &Frame) -> Vec<PlacedMember> {
        let placed =
            |&object: &ObjectId| Some(PlacedMember { object, placed: self.world_bounds(object, frame)? });
        self.moving_members.iter().filter_map(placed).collect()
    }

    /// Whether a segment meets a rigid member. `frame` may be of any moment.
    pub fn is_blocked_by(&self, member: &PlacedMember, start: DVec3, offset: DVec3, frame: &Frame) -> bool {
        let WorldBounds { bounds, world_to_model } = member.placed;
        let Some(collider) = &self.rigid_colliders[member.object] else { return false };
        if !bounds.overlaps(Bounds::at(start).union(Bounds::at(start + offset))) {
            return false;
        }
        let start = world_to_model.transform_point3(start);
        let offset = world_to_model.transform_vector3(offset);
        let trees = collider.get_or_init(|| self.collider(member.object, frame));
        trees.iter().any(|tree| tree.blocks(start, offset))
    }

    /// The members that never move and may overlap a box in world space, and all those that move.
    pub fn members_near(&self, bounds: Bounds) -> impl Iterator<Item = ObjectId> {
        let fixed = self.fixed_members.search(move |other| other.overlaps(bounds));
        fixed.map(|&(object, _)| object).chain(self.moving_members.iter().copied())
    }

    /// The faces of a rigid member that may overlap a box in world space, in no order.
    pub fn faces_near(&self, object: ObjectId, bounds: Bounds, frame: &Frame) -> Vec<Face> {
        let mut faces = Vec::new();
        if let Some(collider) = &self.rigid_colliders[object]
            && let Some(placed) = self.world_bounds(object, frame)
            && placed.bounds.overlaps(bounds)
        {
            let model_to_world = frame.model_to_world(object);
            let is_mirrored = model_to_world.matrix3.determinant() < 0.0;
            let trees = collider.get_or_init(|| self.collider(object, frame));
            for (tree, is_double_sided) in trees.iter().zip([false, true]) {
                for corners in tree.near(bounds.transformed(placed.world_to_model)) {
                    let [a, b, c] = corners.map(|corner| model_to_world.transform_point3(corner));
                    faces.push(Face {
                        corners: if is_mirrored { [a, c, b] } else { [a, b, c] },
                        is_double_sided,
                    });
                }
            }
        }
        faces
    }

    /// The faces straight above and below a point, from the lowest up, each with its height. A front faces up.
    pub fn column(&self, at: DVec3, frame: &Frame, counts: impl Fn(ObjectId) -> bool) -> Vec<(f64, RayHit)> {
        const REACH: f64 = 1e5;
        let downward = self.hits(at + DVec3::Y * REACH, DVec3::Y * -2.0 * REACH, frame, counts);
        // Rounded, so that a floor at 0 is at 0.
        let height = |fraction: f64| ((at.y + REACH * (1.0 - 2.0 * fraction)) * 1e7).round() / 1e7;
        downward.into_iter().rev().map(|hit| (height(hit.fraction), hit)).collect()
    }

    fn world_bounds(&self, object: ObjectId, frame: &Frame) -> Option<WorldBounds> {
        if let Some(fixed) = self.fixed_bounds[object] {
            return Some(fixed);
        }
        if !frame.is_visible(object) {
            return None;
        }
        let model_to_world = frame.model_to_world(object);
        let corners = frame.posed_bounds(object, &self.assets)?.corners();
        Some(WorldBounds {
            bounds: Bounds::around(corners.map(|corner| model_to_world.transform_point3(corner)))?,
            world_to_model: inverse(model_to_world)?,
        })
    }

    fn collider(&self, id: ObjectId, frame: &Frame) -> Collider {
        let object = &frame.objects()[id];
        let mut merged = <[(Vec<DVec3>, Vec<[usize; 3]>); 2]>::default();
        let surfaces = object.body.surfaces(&self.assets, &frame.pose(id));
        for (submesh, (vertices, triangles)) in object.body.submeshes.iter().zip(surfaces) {
            if (self.filter)(object.material.or(submesh.material)) {
                let (all_vertices, all_triangles) =
                    &mut merged[usize::from(self.assets.meshes[submesh.mesh].double_sided)];
                let first = all_vertices.len();
                all_triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
                all_vertices.extend(vertices);
            }
        }
        merged.map(|(vertices, triangles)| TriangleTree::new(vertices, triangles))
    }
}

/// Whether its faces are where they are whatever the camera does.
fn has_fixed_faces(object: &Object) -> bool {
    object.billboard == Billboard::Off && !object.scenery.is_backdrop && object.body.lines.is_none()
}
