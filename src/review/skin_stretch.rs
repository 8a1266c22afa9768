//! `skin-stretch`: an edge that grows several times over.

use std::collections::HashSet;

use glam::DAffine3;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::phrases::{format_length, quoted_name};
use super::rig_key::RigKey;
use super::samples::{SampledFilm, SampledFrame};
use crate::base::diagnostic::{Fault, decimal, quoted};
use crate::base::ids::ObjectId;
use crate::draw::Mesh;
use crate::scene::{Body, ModelPose, Object, Scene, Submesh};

/// An actor is skinned at up to this many of the samples that show it.
const MAX_POSES: usize = 40;
/// An edge must grow to this many times its length.
const MIN_RATIO: f64 = 3.0;
/// It must also grow by this share of the model's size, since the small edges in an armpit pass the other test.
const MIN_GROWTH_SHARE: f64 = 0.12;

struct StretchedEdge {
    submesh: usize,
    /// Its vertices, in the mesh's order.
    ends: [usize; 2],
    /// Both lengths are in model space.
    rest_length: f64,
    posed_length: f64,
}

impl StretchedEdge {
    fn growth(&self) -> f64 {
        self.posed_length - self.rest_length
    }
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    actors_to_check(film).into_par_iter().filter_map(|actor| check_actor(film, actor)).collect()
}

/// One of each set of actors that move alike, and every actor whose constraints give it a pose to itself.
fn actors_to_check(film: &SampledFilm) -> Vec<ObjectId> {
    let mut known_rigs = HashSet::new();
    let mut actors = Vec::new();
    for actor in film.scene.actors() {
        let object = &film.scene.objects[actor];
        if object.is_rigid()
            || object.provenance.allowed.contains(&Fault::SkinStretch)
            || !film.ever_shows(actor)
        {
            continue;
        }
        let is_new_rig = known_rigs.insert(RigKey::of(object));
        if is_new_rig || !object.performance.constraints.is_empty() {
            actors.push(actor);
        }
    }
    actors
}

fn check_actor(film: &SampledFilm, actor: ObjectId) -> Option<FaultFinding> {
    if film.is_stopped() {
        return None;
    }
    let scene = film.scene;
    let object = &scene.objects[actor];
    let stretches: Vec<_> = samples_to_skin(film, actor)
        .into_iter()
        .filter_map(|sample| Some((&sample.span, worst_edge(scene, actor, sample.time())?)))
        .collect();
    let span = stretches.first()?.0.start..stretches.last()?.0.end;
    let (worst_span, edge) =
        stretches.into_iter().max_by(|(_, a), (_, b)| a.growth().total_cmp(&b.growth()))?;

    let t = worst_span.start;
    let scale = scene.frame(t).model_to_world(actor).matrix3.y_axis.length();
    let submesh = &object.body.submeshes[edge.submesh];
    let mesh = &scene.assets.meshes[submesh.mesh];
    let [from, to] = edge.ends.map(|vertex| describe_vertex(object, submesh, mesh, vertex));
    let weights = object.body.weights_place.as_ref();
    let help = if weights.is_some() {
        "check the `weights` of these two: one entry too many or too few shifts all that follow; \
         or use `\"bind\": \"heat\"`"
    } else {
        "put each bone's `head` inside its limb; or use `\"bind\": \"heat\"`, \
         which does not leak between limbs"
    };
    let weights_entry =
        weights.and_then(|list| list.item(model_vertex(submesh, mesh, edge.ends[0])? as usize));
    Some(FaultFinding {
        fault: Fault::SkinStretch,
        object: Some(actor),
        span,
        message: format!(
            "an edge of {} grows {} times over, from {} to {} at {} s: it joins {from} to {to}",
            quoted_name(scene, actor),
            decimal(edge.posed_length / edge.rest_length, 1),
            format_length(edge.rest_length * scale),
            format_length(edge.posed_length * scale),
            decimal(t, 2),
        ),
        help: help.into(),
        place: weights_entry.or_else(|| object.provenance.place.clone()),
    })
}

/// In order of time. They are spaced by the golden ratio, which keeps in step with no cycle of a clip.
fn samples_to_skin<'a>(film: &'a SampledFilm, actor: ObjectId) -> Vec<&'a SampledFrame> {
    let showing: Vec<_> = film.samples.iter().filter(|sample| sample.shows(actor)).collect();
    let pick = |number: usize| ((number as f64 * 0.618_034).fract() * showing.len() as f64) as usize;
    let mut picks: Vec<_> = (0..MAX_POSES).map(pick).collect();
    picks.sort_unstable();
    picks.dedup();
    picks.into_iter().map(|index| showing[index]).collect()
}

/// The edge that has grown most, of those that have grown enough. What a morph or a bone's scale does is meant.
fn worst_edge(scene: &Scene, actor: ObjectId, t: f64) -> Option<StretchedEdge> {
    let object = &scene.objects[actor];
    let body = &object.body;
    let mut growth_to_beat = MIN_GROWTH_SHARE * 2.0 * body.rest_bounds?.radius();
    let pose = scene.frame(t).pose(actor);
    let mut rest = ModelPose::default();
    object.pose_from_rest(&mut rest, |local| local.morphs.clone_from(&pose.local.morphs));
    let joint_scales = joint_scales(body, &rest, &pose);
    let posed_vertices = body.skinned_vertices(&scene.assets, &pose);
    let rest_vertices = body.skinned_vertices(&scene.assets, &rest);

    let mut worst = None;
    for (index, submesh) in body.submeshes.iter().enumerate() {
        let mesh = &scene.assets.meshes[submesh.mesh];
        let posed = &posed_vertices[index];
        let at_rest = &rest_vertices[index];
        let scale_at = |vertex| vertex_scale(mesh, &joint_scales[submesh.joints.clone()], vertex);
        for ends in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            let ends @ [a, b] = ends.map(|end| end as usize);
            // An edge cannot have grown by more than its whole length, and this rules out nearly all.
            if posed[a].distance_squared(posed[b]) > growth_to_beat * growth_to_beat {
                let posed_length = posed[a].distance(posed[b]);
                let rest_length = at_rest[a].distance(at_rest[b]);
                let meant_length = rest_length * scale_at(a).max(scale_at(b));
                let growth = posed_length - meant_length;
                if rest_length > 0.0 && posed_length > MIN_RATIO * meant_length && growth > growth_to_beat {
                    worst = Some(StretchedEdge { submesh: index, ends, rest_length, posed_length });
                    growth_to_beat = growth;
                }
            }
        }
    }
    worst
}

/// How many times its size at rest each joint is, along its longest axis.
fn joint_scales(body: &Body, rest: &ModelPose, pose: &ModelPose) -> Vec<f64> {
    let longest_axis = |DAffine3 { matrix3, .. }: DAffine3| {
        matrix3.x_axis.length().max(matrix3.y_axis.length()).max(matrix3.z_axis.length())
    };
    let matrices = body.skin_matrices(pose).zip(body.skin_matrices(rest));
    matrices.map(|(posed, at_rest)| longest_axis(posed) / longest_axis(at_rest)).collect()
}

/// The largest scale of the joints that move a vertex, and at least 1.
fn vertex_scale(mesh: &Mesh, joint_scales: &[f64], vertex: usize) -> f64 {
    let group = &mesh.groups[mesh.groups.partition_point(|group| group.vertices.end <= vertex)];
    group.bones.iter().map(|&joint| joint_scales[usize::from(joint)]).fold(1.0, f64::max)
}

/// The author's number for one of the mesh's vertices. `None` for one that the author did not write.
fn model_vertex(submesh: &Submesh, mesh: &Mesh, vertex: usize) -> Option<u32> {
    let unsorted = mesh.sorted_indices.iter().position(|&sorted_index| sorted_index as usize == vertex)?;
    submesh.model_vertices.get(unsorted).copied()
}

/// The vertex's number, and the bone that moves it most.
fn describe_vertex(object: &Object, submesh: &Submesh, mesh: &Mesh, vertex: usize) -> String {
    let influences =
        mesh.skinned_vertices(mesh.rest_positions()).nth(vertex).map(|(_, influences)| influences);
    let strongest = influences.and_then(|influences| influences.max_by(|a, b| a.1.total_cmp(&b.1)));
    let bone = strongest
        .and_then(|(joint, _)| object.bones().get(object.body.joints[submesh.joints.start + joint].bone));
    let bone_name = quoted(bone.map_or("", |bone| &bone.name));
    match model_vertex(submesh, mesh, vertex) {
        Some(number) => format!("vertex {number} on {bone_name}"),
        None => format!("a point on {bone_name}"),
    }
}
