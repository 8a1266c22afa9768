//! `inside-out`: a closed mesh that faces inward, or faces that are wound against their neighbours.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::frustum::is_in_view;
use super::phrases::quoted_name;
use super::remedies::{has_written_model, making_double_sided};
use super::samples::{SampledFilm, SampledFrame};
use crate::base::diagnostic::{Fault, counted};
use crate::base::ids::ObjectId;
use crate::base::math::{Bounds, inverse};
use crate::base::shells::{self, Shell};
use crate::draw::Assets;
use crate::eval::Frame;
use crate::scene::{ModelPose, Object, Scene, Target};

/// Faces are passed over if together they have less than this share of the model's area.
const MIN_AREA_SHARE: f64 = 5e-4;
/// An inward shell around a solid is its outline if its radius is under this many times the solid's.
const MAX_OUTLINE_RATIO: f64 = 1.25;
const MAX_LISTED_FACES: usize = 8;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    objects_by_body(film.scene).into_par_iter().flat_map_iter(|objects| check_body(film, &objects)).collect()
}

/// Leaves out backdrops, and the props of sets, whose faces are not the author's to mend.
fn objects_by_body(scene: &Scene) -> Vec<Vec<ObjectId>> {
    let mut group_of_body = HashMap::new();
    let mut groups: Vec<Vec<ObjectId>> = Vec::new();
    for (id, object) in scene.objects.iter_enumerated() {
        if object.is_in_set() || object.copy_of.is_some() || object.scenery.is_backdrop {
            continue;
        }
        let group = *group_of_body.entry(Arc::as_ptr(&object.body)).or_insert(groups.len());
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(id);
    }
    groups
}

/// `objects` share one body. Its faults are reported once, for the first of them that shows any.
fn check_body(film: &SampledFilm, objects: &[ObjectId]) -> Vec<FaultFinding> {
    if film.is_stopped() {
        return Vec::new();
    }
    let mesh = OneSidedMesh::new(&film.scene.objects[objects[0]], &film.scene.assets);
    if mesh.suspect_shells().next().is_none() {
        return Vec::new();
    }
    let mut findings_of_each = objects.iter().map(|&object| check_object(film, &mesh, object));
    findings_of_each.find(|findings| !findings.is_empty()).unwrap_or_default()
}

fn check_object(film: &SampledFilm, mesh: &OneSidedMesh, object: ObjectId) -> Vec<FaultFinding> {
    let scene = film.scene;
    let in_view = samples_with_in_view(film, object);
    let Some(first) = in_view.first() else { return Vec::new() };
    let first_frame = scene.frame(first.time());

    let mut inward = WrongFaces { kind: WindingFault::Inward, triangles: Vec::new(), samples: Vec::new() };
    let mut stray = WrongFaces { kind: WindingFault::Stray, triangles: Vec::new(), samples: in_view.clone() };
    for shell in mesh.suspect_shells() {
        let mut from_outside = Vec::new();
        if shell.is_closed && !is_room(scene, &first_frame, object, shell) {
            from_outside.extend(in_view.iter().copied().filter(|sample| {
                !encloses(&scene.frame(sample.time()), object, shell, sample.camera.position)
            }));
        }
        if !shell.forward.is_empty() {
            // Unless a closed shell is seen from outside, the larger side is taken to be the one that is meant.
            let is_forward_meant =
                !from_outside.is_empty() || mesh.area(&shell.forward) >= mesh.area(&shell.reversed);
            stray.triangles.extend(if is_forward_meant { &shell.reversed } else { &shell.forward });
        } else if !from_outside.is_empty() && !mesh.is_hollow_or_outline(shell) {
            inward.triangles.extend(&shell.reversed);
            if from_outside.len() > inward.samples.len() {
                inward.samples = from_outside;
            }
        }
    }
    [inward, stray].iter().filter_map(|faces| faces.finding(scene, mesh, object)).collect()
}

/// Pixels are not enough to go by: if the one face toward the camera is the wrong one, nothing of the object shows.
fn samples_with_in_view<'a>(film: &'a SampledFilm, object: ObjectId) -> Vec<&'a SampledFrame> {
    let has_box_in_view = |sample: &SampledFrame| {
        let frame = film.scene.frame(sample.time());
        frame.is_visible(object) && is_in_view(film.scene, &frame, &sample.camera, object)
    };
    film.samples.iter().filter(|sample| sample.shows(object) || has_box_in_view(sample)).collect()
}

/// A prop's shell with an actor in it is a room, which may be shown with its near walls cut away.
fn is_room(scene: &Scene, frame: &Frame, object: ObjectId, shell: &Shell) -> bool {
    if scene.objects[object].is_actor() {
        return false;
    }
    let free_actors = scene.actors().filter(|&actor| !scene.objects[actor].is_attached());
    let mut centres = free_actors.filter_map(|actor| frame.locate(Target::Object(actor)));
    centres.any(|centre| encloses(frame, object, shell, centre))
}

/// Whether a point in world space is in the box of one of the object's shells.
fn encloses(frame: &Frame, object: ObjectId, shell: &Shell, point: DVec3) -> bool {
    inverse(frame.model_to_world(object))
        .is_some_and(|world_to_model| shell.bounds.contains(world_to_model.transform_point3(point)))
}

/// A face as the author wrote it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SourceFace {
    submesh: usize,
    /// Its index in that submesh's list of faces.
    number: u32,
}

/// A body's one-sided faces at rest, in model space.
struct OneSidedMesh {
    vertices: Vec<DVec3>,
    triangles: Vec<[usize; 3]>,
    /// For each triangle.
    faces: Vec<SourceFace>,
    shells: Vec<Shell>,
}

impl OneSidedMesh {
    fn new(object: &Object, assets: &Assets) -> Self {
        let mut rest = ModelPose::default();
        object.pose_from_rest(&mut rest, |_| {});
        let mut merged =
            Self { vertices: Vec::new(), triangles: Vec::new(), faces: Vec::new(), shells: Vec::new() };
        for (submesh, (vertices, triangles)) in object.body.surfaces(assets, &rest).into_iter().enumerate() {
            let mesh = &assets.meshes[object.body.submeshes[submesh].mesh];
            if mesh.double_sided {
                continue;
            }
            let first = merged.vertices.len();
            merged.triangles.extend(triangles.iter().map(|corners| corners.map(|corner| first + corner)));
            merged
                .faces
                .extend(mesh.surfaces.iter().map(|surface| SourceFace { submesh, number: surface.face }));
            merged.vertices.extend(vertices);
        }
        merged.shells = shells::find(&merged.vertices, &merged.triangles);
        merged
    }

    fn suspect_shells(&self) -> impl Iterator<Item = &Shell> {
        self.shells.iter().filter(|shell| !shell.reversed.is_empty())
    }

    fn triangle_area(&self, triangle: usize) -> f64 {
        let [a, b, c] = self.triangles[triangle].map(|corner| self.vertices[corner]);
        (b - a).cross(c - a).length() / 2.0
    }

    fn area(&self, triangles: &[usize]) -> f64 {
        triangles.iter().map(|&triangle| self.triangle_area(triangle)).sum()
    }

    fn total_area(&self) -> f64 {
        (0..self.triangles.len()).map(|triangle| self.triangle_area(triangle)).sum()
    }

    /// A hollow in a solid rightly faces inward, and so does a shell that outlines one.
    fn is_hollow_or_outline(&self, shell: &Shell) -> bool {
        let contains = |outer: Bounds, inner: Bounds| outer.contains(inner.min) && outer.contains(inner.max);
        let mut solids = self.shells.iter().filter(|other| other.is_closed && other.reversed.is_empty());
        solids.any(|solid| {
            let is_outline = contains(shell.bounds, solid.bounds)
                && shell.bounds.radius() < MAX_OUTLINE_RATIO * solid.bounds.radius();
            contains(solid.bounds, shell.bounds) || is_outline
        })
    }
}

enum WindingFault {
    /// All of a closed shell faces inward.
    Inward,
    /// Some of a shell is wound against the rest.
    Stray,
}

/// One object's triangles that have one kind of fault.
struct WrongFaces<'a> {
    kind: WindingFault,
    triangles: Vec<usize>,
    /// The samples in which the fault could be seen, in order.
    samples: Vec<&'a SampledFrame>,
}

impl WrongFaces<'_> {
    fn finding(&self, scene: &Scene, mesh: &OneSidedMesh, object: ObjectId) -> Option<FaultFinding> {
        let faces: BTreeSet<_> = self.triangles.iter().map(|&triangle| mesh.faces[triangle]).collect();
        let &first = faces.first()?;
        let is_noticeable = mesh.area(&self.triangles) >= MIN_AREA_SHARE * mesh.total_area();
        if !is_noticeable {
            return None;
        }
        let (fault, which) = match self.kind {
            WindingFault::Inward => {
                ("pointing into a closed shape that is seen from outside, so it is inside out", "each")
            }
            WindingFault::Stray => ("wound against the faces around, which leaves a hole", "just those"),
        };
        let reversing = if has_written_model(&scene.objects[object]) {
            format!("reverse the corners of {which}, so that they run counter-clockwise seen from outside")
        } else {
            format!("flip {which} in the tool that made the model")
        };
        let face_list = scene.objects[object].body.submeshes[first.submesh].place.as_ref();
        Some(FaultFinding {
            fault: Fault::InsideOut,
            object: Some(object),
            span: self.samples.first()?.span.start..self.samples.last()?.span.end,
            message: format!(
                "{} has {} {fault}: {}",
                quoted_name(scene, object),
                counted(faces.len(), "face", "faces"),
                listed_faces(&faces, first.submesh)
            ),
            help: format!("{reversing}; or {}", making_double_sided(&scene.objects[object])),
            place: face_list.map(|list| list.item(first.number as usize).unwrap_or_else(|| list.clone())),
        })
    }
}

/// Lists only faces of `submesh`, since each submesh numbers its faces from zero.
fn listed_faces(faces: &BTreeSet<SourceFace>, submesh: usize) -> String {
    let listed = faces.iter().filter(|face| face.submesh == submesh).take(MAX_LISTED_FACES);
    let mut numbers: Vec<_> = listed.map(|face| face.number.to_string()).collect();
    if numbers.len() < faces.len() {
        numbers.push("...".into());
    }
    let noun = if faces.len() == 1 { "face" } else { "faces" };
    format!("{noun} {}", numbers.join(", "))
}
