//! Reads `plant` and `footsteps`, and each actor's motion over the ground. Sets its planting and its footfalls.

use std::sync::LazyLock;

use glam::DVec3;
use rayon::prelude::*;

use super::floors::Floors;
use crate::anim::Planting;
use crate::base::ids::ObjectId;
use crate::compile::object_table::ObjectTable;
use crate::eval::Frame;
use crate::rigging::{Trace, bake_planting};
use crate::scene::ModelPose;

struct Footwork {
    actor: ObjectId,
    planting: Option<Planting>,
    footfalls: Vec<f64>,
}

pub fn run(table: &mut ObjectTable, duration: f64) {
    for Footwork { actor, planting, footfalls } in footwork_of_all(table, duration) {
        table.objects[actor].performance.planting = planting;
        table.sources[actor].footfalls = footfalls;
    }
}

fn footwork_of_all(table: &ObjectTable, duration: f64) -> Vec<Footwork> {
    let floors = LazyLock::new(|| Floors::new(&table.objects, &table.assets, |_| false));
    let footwork = |actor| footwork(table, actor, duration, |foot, near, t| floors.under(foot, near, t));
    let planted = table.sources.iter().filter(|source| source.written.acting.plant.is_some()).count();
    // Following one actor through a long film takes much memory, and starting threads takes time.
    if duration < 60.0 && planted > 2 {
        Vec::from_iter(table.ids()).into_par_iter().filter_map(footwork).collect()
    } else {
        table.ids().filter_map(footwork).collect()
    }
}

/// `floor_under` is [`Floors::under`]. `None` for an object that needs no footwork.
fn footwork(
    table: &ObjectTable,
    actor: ObjectId,
    duration: f64,
    floor_under: impl Fn(DVec3, f64, f64) -> Option<f64>,
) -> Option<Footwork> {
    let source = &table.sources[actor];
    let acting = &source.written.acting;
    if acting.plant.is_none() && acting.footsteps.is_none() {
        return None;
    }
    let object = &table.objects[actor];
    let mut pose = ModelPose::default();
    let trace = Trace::new(&object.skeleton, source.feet.as_ref()?, duration, Trace::PLANTING_RATE, |t| {
        object.play_clips(t, &mut pose);
        (Frame::new(&table.objects, t).model_to_world(actor), pose.bones.clone())
    });
    // How far the floor under a foot is above the ground that the actor stood on when that foot landed.
    let relief = object.transform.ground.as_ref().map(|ground| {
        |foot: DVec3, t: f64, landed: f64| {
            floor_under(foot, ground.sample(t), t).unwrap_or(ground.sample(t)) - ground.sample(landed)
        }
    });
    let planting =
        acting.plant.is_some().then(|| bake_planting(&trace, relief.as_ref().map(|relief| relief as _)));
    let mut footfalls = trace.footfalls();
    footfalls.retain(|&t| Frame::new(&table.objects, t).is_visible(actor));
    Some(Footwork { actor, planting, footfalls })
}
