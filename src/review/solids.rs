//! Asks the scene's opaque faces what a line meets: for the floor under a foot, and for `camera-inside`.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3, IVec3};
use rayon::prelude::*;

use super::notes::{Note, length, name, point, runs};
use super::viewing::{Glimpse, Viewing};
use crate::diagnostic::Fault;
use crate::format::document::Billboard;
use crate::math::{Bounds, inverse};
use crate::scene::{Object, Scene, Stance};
use crate::triangle_tree::{Hit, TriangleTree};

/// A point is inside if this share of the ways out meet the back of a face first. Under a floor, half of them do.
const ENCLOSED: f64 = 0.64;

/// A posed body in model space: its one-sided faces, and its double-sided ones.
struct Shape([TriangleTree<'static>; 2]);

impl Shape {
    fn new(scene: &Scene, object: usize, t: f64) -> Self {
        let (own, mut room, mut sets) =
            (&scene.objects[object], Stance::default(), <[(Vec<DVec3>, Vec<[usize; 3]>); 2]>::default());
        let surfaces = own.body.surfaces(&scene.assets, scene.troupe().stance(object, t, &mut room));
        for (piece, (points, triangles)) in own.body.pieces.iter().zip(surfaces) {
            if own.finish.or(piece.finish).opacity.is_none_or(|opacity| opacity == 1.0) {
                let (all_points, all) = &mut sets[usize::from(scene.assets.meshes[piece.mesh].double_sided)];
                all.extend(triangles.iter().map(|corners| corners.map(|corner| corner + all_points.len())));
                all_points.extend(points);
            }
        }
        Self(sets.map(|(points, triangles)| TriangleTree::new(points, triangles)))
    }

    /// Each with whether its face is double-sided.
    fn hits(&self, start: DVec3, way: DVec3) -> impl Iterator<Item = (Hit, bool)> {
        self.0
            .iter()
            .zip([false, true])
            .flat_map(move |(tree, is_double)| tree.hits(start, way).map(move |hit| (hit, is_double)))
    }
}

/// Where an object is: a box around it in the world, and the way to its model's space.
#[derive(Clone, Copy)]
struct Berth {
    bounds: Bounds,
    to_model: DAffine3,
}

pub struct Solids<'a> {
    scene: &'a Scene,
    /// For each rigid object. Those that look alike share one.
    shapes: Vec<Option<Arc<OnceLock<Shape>>>>,
    /// For each object that never moves.
    berths: Vec<Option<Berth>>,
    /// The objects that can be stood on.
    floors: Vec<usize>,
}

impl<'a> Solids<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut known = HashMap::<_, Arc<_>>::new();
        let shape = |object: &Object| {
            let key = (Arc::as_ptr(&object.body), object.finish.opacity.map(f32::to_bits));
            object.is_rigid().then(|| Arc::clone(known.entry(key).or_default()))
        };
        let all = 0..scene.objects.len();
        let is_floor = |&index: &usize| {
            scene.objects[index].is_rigid()
                && (index >= scene.actor_count || scene.objects[index].bones().is_empty())
        };
        let mut solids = Self {
            scene,
            shapes: scene.objects.iter().map(shape).collect(),
            berths: vec![None; all.end],
            floors: all.clone().filter(is_floor).collect(),
        };
        solids.berths =
            all.map(|index| scene.objects[index].is_fixed().then(|| solids.berth(index, 0.0))?).collect();
        solids
    }

    /// `None` while it is not a solid.
    fn berth(&self, object: usize, t: f64) -> Option<Berth> {
        let (troupe, own) = (self.scene.troupe(), &self.scene.objects[object]);
        self.berths[object].or_else(|| {
            let placement = (own.billboard == Billboard::Off && troupe.is_visible(object, t))
                .then(|| troupe.placement(object, t))?;
            let bounds = troupe.posed_bounds(object, &self.scene.assets, t, &mut Stance::default())?;
            Some(Berth {
                bounds: Bounds::around(bounds.corners().map(|corner| placement.transform_point3(corner)))?,
                to_model: inverse(placement)?,
            })
        })
    }

    fn with_shape<T>(&self, object: usize, t: f64, ask: impl FnOnce(&Shape) -> T) -> T {
        match &self.shapes[object] {
            Some(shape) => ask(shape.get_or_init(|| Shape::new(self.scene, object, t))),
            None => ask(&Shape::new(self.scene, object, t)),
        }
    }

    /// The object with the upward face that is nearest to the point, straight below or up to `reach` above it; and
    /// how far the point is over that face. What `walker` carries does not count.
    pub fn floor(&self, at: DVec3, reach: f64, t: f64, walker: usize) -> Option<(usize, f64)> {
        let gap = |&object: &usize| {
            let is_under = |berth: &Berth| berth.bounds.contains(at.with_y(berth.bounds.min.y));
            let Berth { bounds, to_model } = self.berth(object, t).filter(is_under)?;
            let drop = (at.y + reach - bounds.min.y).max(0.0) + reach;
            let (start, way) = (
                to_model.transform_point3(at + DVec3::Y * reach),
                to_model.transform_vector3(DVec3::Y * -drop),
            );
            let gap = self.with_shape(object, t, |shape| {
                let upward = shape.hits(start, way).filter(|&(hit, is_double)| hit.is_front || is_double);
                upward.map(|(hit, _)| hit.along * drop - reach).min_by(|a, b| a.abs().total_cmp(&b.abs()))
            })?;
            self.scene.troupe().line(object).all(|holder| holder != walker).then_some((object, gap))
        };
        self.floors.iter().filter_map(gap).min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
    }

    /// The shortest move that takes the camera out of the object, if it is inside.
    fn way_out(&self, object: usize, glimpse: &Glimpse) -> Option<DVec3> {
        let (t, eye) = (glimpse.t(), glimpse.shot.position);
        let Berth { bounds, to_model } = self.berth(object, t).filter(|berth| berth.bounds.contains(eye))?;
        // Double-sided walls around all the action are a room.
        let is_room = object >= self.scene.actor_count && bounds.contains(glimpse.shot.look);
        let ways = (0..27).filter(|&i| i != 13).map(|i| {
            (IVec3::new(i % 3, i / 3 % 3, i / 9) - 1).as_dvec3().normalize() * 2.1 * bounds.radius()
        });
        let exits: Vec<_> = self.with_shape(object, t, |shape| {
            let exit = |way: DVec3| {
                let hits = shape.hits(to_model.transform_point3(eye), to_model.transform_vector3(way));
                // Of two faces back to back, it is the front that is seen.
                let order = |(hit, _): &(Hit, bool)| hit.along - if hit.is_front { 1e-7 } else { 0.0 };
                let (hit, is_double) = hits.min_by(|a, b| order(a).total_cmp(&order(b)))?;
                (!(hit.is_front || is_double && is_room)).then_some(way * hit.along)
            };
            ways.filter_map(exit).collect()
        });
        let is_enclosed = exits.len() as f64 >= ENCLOSED * 26.0;
        exits.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).filter(|_| is_enclosed)
    }

    pub fn check_camera(&self, viewing: &Viewing) -> Vec<Note> {
        let (scene, glimpses) = (self.scene, &viewing.glimpses);
        let inside = |glimpse: &Glimpse| {
            let objects = 0..if glimpse.is_faded() || viewing.is_stopped() { 0 } else { scene.objects.len() };
            objects.into_iter().find_map(|object| Some((object, self.way_out(object, glimpse)?)))
        };
        let found: Vec<_> = glimpses.par_iter().map(inside).collect();
        let note = |run: std::ops::Range<usize>| {
            let depth = |index: &usize| found[*index].map_or(0.0, |(_, way)| way.length());
            let deepest = run.clone().max_by(|a, b| depth(a).total_cmp(&depth(b)))?;
            let ((object, way), shot) = (found[deepest]?, glimpses[deepest].shot);
            let clear = shot.position + way + way.normalize_or_zero() * 4.0 * shot.near;
            Some(Note {
                fault: Fault::CameraInside,
                object: Some(object),
                span: viewing.span(&run),
                message: format!(
                    "the camera is inside {}, {} deep at {}",
                    name(scene, object),
                    length(way.length()),
                    point(shot.position)
                ),
                help: format!(
                    "move it out, as to {}; or if that is a room, turn its faces inward or make it `doubleSided`",
                    point(clear)
                ),
                place: scene
                    .camera
                    .key_at(glimpses[deepest].t())
                    .or_else(|| scene.objects[object].origin.place.clone()),
            })
        };
        runs(found.len(), 0, |index| found[index].is_some()).into_iter().filter_map(note).collect()
    }
}
