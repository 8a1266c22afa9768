//! `skin-stretch`: an edge that is pulled far beyond its length.
//!
//! Skinning a whole mesh is slow, so `poses` picks the moments that are worth it, and `edges` finds the worst edge at each.

mod advice;
mod edges;
mod poses;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rayon::prelude::*;

use self::edges::{Skin, StretchedEdge};
use super::finding::FaultFinding;
use super::phrases::{format_length, quoted_name};
use super::rig_key::RigKey;
use super::samples::SampledFilm;
use crate::base::diagnostic::{Fault, decimal, quoted};
use crate::base::ids::ObjectId;
use crate::scene::Scene;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    crowds(film).into_par_iter().flat_map_iter(|actors| check_crowd(film, &actors)).collect()
}

/// The actors that are seen, in groups that share a body and clips.
fn crowds(film: &SampledFilm) -> Vec<Vec<ObjectId>> {
    let mut crowd_of_rig = HashMap::new();
    let mut crowds: Vec<Vec<ObjectId>> = Vec::new();
    for actor in film.scene.actors() {
        let object = &film.scene.objects[actor];
        if object.is_rigid()
            || object.provenance.allowed.contains(&Fault::SkinStretch)
            || !film.ever_shows(actor)
        {
            continue;
        }
        let crowd = *crowd_of_rig.entry(RigKey::of(object)).or_insert(crowds.len());
        if crowd == crowds.len() {
            crowds.push(Vec::new());
        }
        crowds[crowd].push(actor);
    }
    crowds
}

/// Skin that stretches between the same two bones is reported for the first actor alone.
fn check_crowd(film: &SampledFilm, actors: &[ObjectId]) -> Vec<FaultFinding> {
    let scene = film.scene;
    let skin = Skin::new(scene, &scene.objects[actors[0]]);
    let worst_of_actor = |(&actor, times): (&ObjectId, Vec<f64>)| {
        let times = times.into_iter().take_while(|_| !film.is_stopped());
        let edges = times.filter_map(|t| skin.worst_edge(actor, &film.frame(t)));
        Some((actor, edges.max_by(|a, b| a.growth().total_cmp(&b.growth()))?))
    };
    let times = poses::times_to_skin(film, actors);
    let stretches: Vec<_> = actors.par_iter().zip(times).filter_map(worst_of_actor).collect();
    let mut reported = HashSet::new();
    let mut findings = Vec::new();
    for (actor, edge) in stretches {
        let [a, b] = edge.bones;
        if reported.insert([a.min(b), a.max(b)]) {
            findings.push(finding(scene, actor, &edge, span(film, &skin, actor, &edge)));
        }
    }
    findings
}

/// From the first moment that shows the edge stretched to the last.
fn span(film: &SampledFilm, skin: &Skin, actor: ObjectId, edge: &StretchedEdge) -> Range<f64> {
    let is_stretched = skin.follow(edge);
    let mut frame = film.frame(0.0);
    let mut span = edge.t..edge.t;
    for moment in film.moments_showing(actor) {
        frame.set_time(moment.start);
        if is_stretched(&frame.pose(actor)) {
            span = span.start.min(moment.start)..span.end.max(moment.end);
        }
    }
    span
}

fn finding(scene: &Scene, actor: ObjectId, edge: &StretchedEdge, span: Range<f64>) -> FaultFinding {
    let object = &scene.objects[actor];
    let scale = scene.frame(edge.t).model_to_world(actor).matrix3.y_axis.length();
    let numbers = edge.ends.map(|vertex| model_vertex(scene, actor, edge.submesh, vertex));
    let [from, to] = [0, 1].map(|end| {
        let bone = quoted(object.bones().get(edge.bones[end]).map_or("", |bone| &bone.name));
        match numbers[end] {
            Some(number) => format!("vertex {number} on {bone}"),
            None => format!("a point on {bone}"),
        }
    });
    let weights_entry = object.body.weights_place.as_ref().and_then(|list| list.item(numbers[0]? as usize));
    FaultFinding {
        fault: Fault::SkinStretch,
        object: Some(actor),
        span,
        message: format!(
            "an edge of {} grows {} times over, from {} to {} at {} s: it joins {from} to {to}",
            quoted_name(scene, actor),
            decimal(edge.posed_length / edge.rest_length, 1),
            format_length(edge.rest_length * scale),
            format_length(edge.posed_length * scale),
            decimal(edge.t, 2),
        ),
        help: advice::help(scene, actor, edge),
        place: weights_entry.or_else(|| object.provenance.place.clone()),
    }
}

/// The author's number for one of a submesh's vertices. `None` for one that the author did not write.
fn model_vertex(scene: &Scene, actor: ObjectId, submesh: usize, vertex: usize) -> Option<u32> {
    let submesh = &scene.objects[actor].body.submeshes[submesh];
    let sorted_indices = &scene.assets.meshes[submesh.mesh].sorted_indices;
    let unsorted = sorted_indices.iter().position(|&sorted_index| sorted_index as usize == vertex)?;
    submesh.model_vertices.get(unsorted).copied()
}
