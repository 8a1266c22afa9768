//! `skin-stretch`: an edge that grows several times over.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use super::notes::{Note, length, name};
use super::viewing::Viewing;
use crate::base::diagnostic::{Fault, decimal, quoted};
use crate::scene::{ModelPose, Scene};

const MOMENTS: usize = 40;
/// An edge must grow to this many times its length, and by this share of the model's size. The small ones in an armpit
/// do the first.
const LEAST_RATIO: f64 = 3.0;
const LEAST_GROWTH: f64 = 0.12;

struct Strain {
    t: f64,
    piece: usize,
    ends: [usize; 2],
    /// In model space.
    at_rest: f64,
    posed: f64,
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, mut known) = (viewing.scene, HashSet::new());
    let is_new = |&actor: &usize| {
        let own = &scene.objects[actor];
        let key = (
            Arc::as_ptr(&own.body),
            Vec::from_iter(own.played_clips.iter().map(|routine| Arc::as_ptr(&routine.clip))),
        );
        let is_watched = !own.origin.allowed.contains(&Fault::SkinStretch)
            && viewing.shows(actor, &(0.0..scene.duration()));
        !own.is_rigid() && is_watched && (known.insert(key) || !own.acting.constraints.is_empty())
    };
    let actors: Vec<_> = (0..scene.actor_count).filter(is_new).collect();
    actors
        .into_par_iter()
        .filter(|_| !viewing.is_stopped())
        .filter_map(|actor| note(viewing, actor))
        .collect()
}

fn note(viewing: &Viewing, actor: usize) -> Option<Note> {
    let (scene, object) = (viewing.scene, &viewing.scene.objects[actor]);
    let seen: Vec<_> = viewing.glimpses.iter().filter(|glimpse| glimpse.shows(actor)).collect();
    // By the golden ratio, which keeps in step with no cycle.
    let mut picks: Vec<_> =
        (0..MOMENTS).map(|n| ((n as f64 * 0.618_034).fract() * seen.len() as f64) as usize).collect();
    picks.sort_unstable();
    picks.dedup();
    let strains: Vec<_> = picks
        .into_iter()
        .filter_map(|pick| Some((seen[pick], worst_edge(scene, actor, seen[pick].t())?)))
        .collect();
    let span = strains.first()?.0.t()..strains.last()?.0.span.end;
    let (_, worst) =
        strains.into_iter().max_by(|a, b| (a.1.posed - a.1.at_rest).total_cmp(&(b.1.posed - b.1.at_rest)))?;

    let (piece, scale) =
        (&object.body.pieces[worst.piece], scene.troupe().placement(actor, worst.t).matrix3.y_axis.length());
    let mesh = &scene.assets.meshes[piece.mesh];
    let number =
        |slot: usize| piece.sources.get(mesh.slots.iter().position(|&own| own as usize == slot)?).copied();
    let end = |slot: usize| {
        let joint = mesh
            .skinned_vertices(mesh.unmorphed())
            .nth(slot)
            .and_then(|(_, pulls)| pulls.max_by(|a, b| a.1.total_cmp(&b.1)));
        let bone = joint
            .and_then(|(joint, _)| object.bones().get(object.body.joints[piece.joints.start + joint].bone));
        let vertex = number(slot).map_or("a point".to_owned(), |number| format!("vertex {number}"));
        format!("{vertex} on {}", quoted(bone.map_or("", |bone| &bone.name)))
    };
    let weights = object.body.weights.as_ref();
    Some(Note {
        fault: Fault::SkinStretch,
        object: Some(actor),
        span,
        message: format!(
            "an edge of {} grows {} times over, from {} to {} at {} s: it joins {} to {}",
            name(scene, actor),
            decimal(worst.posed / worst.at_rest, 1),
            length(worst.at_rest * scale),
            length(worst.posed * scale),
            decimal(worst.t, 2),
            end(worst.ends[0]),
            end(worst.ends[1]),
        ),
        help: match weights {
            Some(_) => "check the `weights` of these two: one entry too many or too few shifts all that follow; or use `\"bind\": \"heat\"`",
            None => "put each bone's `head` inside its limb; or use `\"bind\": \"heat\"`, which does not leak between limbs",
        }
        .to_owned(),
        place: weights.and_then(|list| list.item(number(worst.ends[0])? as usize)).or_else(|| object.origin.place.clone()),
    })
}

fn worst_edge(scene: &Scene, actor: usize, t: f64) -> Option<Strain> {
    let (object, mut rest, mut posed) = (&scene.objects[actor], ModelPose::default(), ModelPose::default());
    let (body, assets) = (&object.body, &*scene.assets);
    scene.troupe().stance(actor, t, &mut posed);
    // What a morph or a bone's scale does is meant.
    object.pose_with(&mut rest, |pose| pose.morphs.clone_from(&posed.local.morphs));
    let size = |matrix: DAffine3| {
        matrix.matrix3.x_axis.length().max(matrix.matrix3.y_axis.length()).max(matrix.matrix3.z_axis.length())
    };
    let swelling: Vec<_> = body
        .skin_matrices(&posed)
        .zip(body.skin_matrices(&rest))
        .map(|(now, then)| size(now) / size(then))
        .collect();
    let (mut worst, mut most) = (None, LEAST_GROWTH * 2.0 * body.rest_bounds?.radius());
    for (index, (now, then)) in
        body.skinned(assets, &posed).into_iter().zip(body.skinned(assets, &rest)).enumerate()
    {
        let (piece, mesh) = (&body.pieces[index], &assets.meshes[body.pieces[index].mesh]);
        let swollen = |slot: usize| {
            let group = &mesh.groups[mesh.groups.partition_point(|group| group.vertices.end <= slot)];
            group
                .bones
                .iter()
                .map(|&joint| swelling[piece.joints.start + usize::from(joint)])
                .fold(1.0, f64::max)
        };
        for ends in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
            let ends @ [a, b] = ends.map(|end| end as usize);
            if now[a].distance_squared(now[b]) > most * most {
                let (posed, at_rest) = (now[a].distance(now[b]), then[a].distance(then[b]));
                let meant = at_rest * swollen(a).max(swollen(b));
                if at_rest > 0.0 && posed > LEAST_RATIO * meant && posed - meant > most {
                    (worst, most) = (Some(Strain { t, piece: index, ends, at_rest, posed }), posed - meant);
                }
            }
        }
    }
    worst
}
