//! `inside-out`: a closed mesh that faces inward, or faces that disagree with their neighbours.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::notes::{Note, name};
use super::shells::{self, Shell};
use super::sight::is_in_frame;
use super::viewing::{Glimpse, Viewing};
use crate::base::diagnostic::{Fault, counted};
use crate::base::math::{Bounds, inverse};
use crate::scene::{ModelPose, Object, Scene};

/// Faces that disagree are passed over if they have less than this share of the model's area.
const LEAST_AREA: f64 = 5e-4;

/// A body's one-sided faces at rest.
#[derive(Default)]
struct Hull {
    points: Vec<DVec3>,
    triangles: Vec<[usize; 3]>,
    /// For each triangle, its piece and its face's number there.
    faces: Vec<(usize, u32)>,
    shells: Vec<Shell>,
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, mut alike, mut order) =
        (viewing.scene, BTreeMap::<usize, Vec<usize>>::new(), std::collections::HashMap::new());
    // A level's faces are not the author's to mend.
    let is_own = |own: &Object| own.stage.is_none() && !own.scenery.is_backdrop;
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| is_own(object)) {
        alike.entry(*order.entry(Arc::as_ptr(&object.body)).or_insert(index)).or_default().push(index);
    }
    // A model has its fault once, however many use it.
    let of_body = |(first, users): (usize, Vec<usize>)| {
        let hull = if viewing.is_stopped() { Hull::default() } else { Hull::new(scene, first) };
        let is_suspect = hull.shells.iter().any(|shell| !shell.sides[1].is_empty());
        users
            .into_iter()
            .take_while(|_| is_suspect)
            .map(|object| hull.notes(viewing, object))
            .find(|notes| !notes.is_empty())
    };
    alike.into_par_iter().filter_map(of_body).flatten_iter().collect()
}

impl Hull {
    fn new(scene: &Scene, object: usize) -> Self {
        let (object, mut hull, mut rest) = (&scene.objects[object], Self::default(), ModelPose::default());
        object.pose_with(&mut rest, |_| {});
        for (index, (points, triangles)) in object.body.surfaces(&scene.assets, &rest).into_iter().enumerate()
        {
            let mesh = &scene.assets.meshes[object.body.pieces[index].mesh];
            if !mesh.double_sided {
                hull.triangles
                    .extend(triangles.iter().map(|corners| corners.map(|corner| corner + hull.points.len())));
                hull.faces.extend(mesh.surfaces.iter().map(|surface| (index, surface.face)));
                hull.points.extend(points);
            }
        }
        Self { shells: shells::find(&hull.points, &hull.triangles), ..hull }
    }

    fn area(&self, triangles: impl IntoIterator<Item = usize>) -> f64 {
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
        triangles
            .into_iter()
            .map(|triangle| area(self.triangles[triangle].map(|corner| self.points[corner])))
            .sum()
    }

    /// A hollow in a solid faces inward by right, and so does a shell that outlines one.
    fn is_lining(&self, shell: &Shell) -> bool {
        let holds = |outer: Bounds, inner: Bounds| outer.contains(inner.min) && outer.contains(inner.max);
        self.shells.iter().filter(|other| other.volume.is_some() && other.sides[1].is_empty()).any(|other| {
            holds(other.bounds, shell.bounds)
                || holds(shell.bounds, other.bounds) && shell.bounds.radius() < 1.25 * other.bounds.radius()
        })
    }

    fn notes(&self, viewing: &Viewing, object: usize) -> Vec<Note> {
        let (scene, troupe) = (viewing.scene, viewing.scene.troupe());
        let is_within = |bounds: Bounds, point: DVec3, t: f64| {
            inverse(troupe.placement(object, t))
                .is_some_and(|to_model| bounds.contains(to_model.transform_point3(point)))
        };
        // If the one face toward the camera is the wrong one, nothing of it shows.
        let is_due = |&glimpse: &&Glimpse| {
            glimpse.shows(object)
                || troupe.is_visible(object, glimpse.t())
                    && is_in_frame(scene, object, &glimpse.shot, glimpse.t())
        };
        let seen: Vec<_> = viewing.glimpses.iter().filter(is_due).collect();
        let span = |glimpses: &[&Glimpse]| Some(glimpses.first()?.t()..glimpses.last()?.span.end);
        let Some(first) = seen.first() else { return Vec::new() };
        // With an actor in it, it is a room, and may be shown with its near walls cut away.
        let is_room = |shell: &Shell| {
            let others = (0..scene.actor_count)
                .filter(|&actor| actor != object && scene.objects[actor].holder.is_none());
            let centres =
                others.filter_map(|actor| troupe.locate(crate::scene::Target::Object(actor), first.t()));
            object >= scene.actor_count
                && centres.into_iter().any(|centre| is_within(shell.bounds, centre, first.t()))
        };

        let (mut inward, mut stray, mut from_outside) = (Vec::new(), Vec::new(), Vec::new());
        for shell in self.shells.iter().filter(|shell| !shell.sides[1].is_empty()) {
            let outside = || {
                Vec::from_iter(
                    seen.iter()
                        .copied()
                        .filter(|glimpse| !is_within(shell.bounds, glimpse.shot.position, glimpse.t())),
                )
            };
            let outside = if shell.volume.is_none() || is_room(shell) { Vec::new() } else { outside() };
            let [with, against] = &shell.sides;
            if with.is_empty() && !outside.is_empty() && !self.is_lining(shell) {
                inward.extend(against);
                from_outside = if outside.len() > from_outside.len() { outside } else { from_outside };
            } else if !with.is_empty() {
                let is_first_right = !outside.is_empty()
                    || self.area(with.iter().copied()) >= self.area(against.iter().copied());
                stray.extend(if is_first_right { against } else { with });
            }
        }

        let note = |triangles: Vec<usize>, glimpses: &[&Glimpse], fault: &str, help: &str| {
            let faces: BTreeSet<_> = triangles.iter().map(|&triangle| self.faces[triangle]).collect();
            let &(piece, face) = faces
                .first()
                .filter(|_| self.area(triangles) >= LEAST_AREA * self.area(0..self.triangles.len()))?;
            let (count, list) = (faces.len(), scene.objects[object].body.pieces[piece].place.as_ref());
            let numbers: Vec<_> =
                faces.iter().filter(|own| own.0 == piece).take(8).map(|own| own.1.to_string()).collect();
            let numbers = format!(
                "{} {}{}",
                if count == 1 { "face" } else { "faces" },
                numbers.join(", "),
                if numbers.len() < count { ", ..." } else { "" }
            );
            Some(Note {
                fault: Fault::InsideOut,
                object: Some(object),
                span: span(glimpses)?,
                message: format!(
                    "{} has {} {fault}: {numbers}",
                    name(scene, object),
                    counted(count, "face", "faces")
                ),
                help: format!(
                    "reverse the corners of {help}, so that they run counter-clockwise seen from outside; or make the model `doubleSided`"
                ),
                place: list.map(|list| list.item(face as usize).unwrap_or_else(|| list.clone())),
            })
        };
        let inward = note(
            inward,
            &from_outside,
            "pointing into a closed shape that is seen from outside, so it is inside out",
            "each",
        );
        inward
            .into_iter()
            .chain(note(stray, &seen, "wound against the faces around, which leaves a hole", "just those"))
            .collect()
    }
}
