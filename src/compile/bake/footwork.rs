//! Reads `plant` and `footsteps`. Sets how each actor's planting and footfalls are baked, once a frame or a sound needs them.

use std::cell::RefCell;
use std::sync::Arc;

use glam::DVec3;

use super::floors::{Column, Floors, STEP, SharedFloors};
use crate::anim::{Curve, Planting};
use crate::base::ids::ObjectId;
use crate::compile::object_table::ObjectTable;
use crate::draw::Assets;
use crate::eval::Frame;
use crate::rigging::{Feet, Moment, Walker};
use crate::scene::{Blocks, ModelPose, Object, Objects};

/// With `"anchor": "feet"`, a foot on a level path climbs this many metres at most, which is a kerb and not a seat.
const KERB: f64 = 0.25;
/// On a slope, it also climbs as far as the path does in this many seconds.
const STRIDE_SECONDS: f64 = 0.6;

pub fn run(table: &mut ObjectTable, assets: &Arc<Assets>) {
    let shared_floors = SharedFloors::default();
    for actor in table.ids() {
        let source = &mut table.sources[actor];
        let acting = &source.written.acting;
        if acting.plant.is_none() && acting.footsteps.is_none() {
            continue;
        }
        let Some(mut feet) = source.feet.take() else { continue };
        let mut floors = None;
        if acting.plant.is_some() {
            add_skin(&mut feet, &table.objects[actor], assets);
            floors = shared_floors.of(&table.objects[actor], &table.objects, assets);
        }
        let footwork = Arc::new(Footwork { actor, feet, floors });
        let performance = &mut table.objects[actor].performance;
        if acting.plant.is_some() {
            let footwork = Arc::clone(&footwork);
            performance.planting =
                Some(Blocks::new(move |objects: &Objects, block| footwork.planting(objects, block)));
        }
        if acting.footsteps.is_some() {
            performance.footfalls = Some(Blocks::new(move |objects: &Objects, block| {
                footwork.walk(objects, |walker| walker.footfalls(block))
            }));
        }
    }
}

fn add_skin(feet: &mut Feet, actor: &Object, assets: &Assets) {
    let vertices = actor.body.submeshes.iter().flat_map(|submesh| {
        let mesh = &assets.meshes[submesh.mesh];
        let joints = &actor.body.joints[submesh.joints.clone()];
        mesh.skinned_vertices(mesh.rest_positions()).map(move |(point, weights)| {
            weights.map(move |(joint, weight)| {
                let joint = joints[joint];
                (joint.bone, joint.inverse_bind.transform_point3(point.as_dvec3()), f64::from(weight))
            })
        })
    });
    feet.add_skin(&actor.skeleton, vertices);
}

/// What the bakes of one actor keep.
struct Footwork {
    actor: ObjectId,
    feet: Feet,
    floors: Option<Arc<Floors>>,
}

impl Footwork {
    fn walk<T>(&self, objects: &Objects, work: impl FnOnce(Walker) -> T) -> T {
        let object = &objects[self.actor];
        let pose = RefCell::new(ModelPose::default());
        let moment_at = |t: f64| {
            let mut pose = pose.borrow_mut();
            object.play_clips(t, &mut pose);
            let frame = Frame::unplanted(objects, t);
            Moment {
                model_to_world: frame.model_to_world(self.actor),
                bones: pose.bones.clone(),
                is_visible: frame.is_visible(self.actor),
            }
        };
        work(Walker { skeleton: &object.skeleton, feet: &self.feet, moment_at: &moment_at })
    }

    fn planting(&self, objects: &Objects, block: usize) -> Planting {
        let (Some(floors), Some(ground)) = (&self.floors, &objects[self.actor].transform.ground) else {
            return self.walk(objects, |walker| walker.planting(block, None));
        };
        let is_on_feet = objects[self.actor].transform.is_on_feet;
        let relief = |foot: DVec3, times: &[f64], landed: f64| {
            let heights = floors_under(foot, times, ground, is_on_feet, floors, objects);
            heights.into_iter().map(|height| height - ground.sample(landed)).collect()
        };
        self.walk(objects, |walker| walker.planting(block, Some(&relief)))
    }
}

/// The height of the floor under a foot at each time. With none within a step of the actor's `ground`, it is that.
fn floors_under(
    foot: DVec3,
    times: &[f64],
    ground: &Curve<f64>,
    is_on_feet: bool,
    floors: &Floors,
    objects: &Objects,
) -> Vec<f64> {
    let height = |column: &Column, t: f64| {
        let level = ground.sample(t);
        let climb = |seconds: f64| (ground.sample(t + seconds) - level).abs();
        let rise = if is_on_feet {
            (KERB + climb(-STRIDE_SECONDS).max(climb(STRIDE_SECONDS))).min(STEP)
        } else {
            STEP
        };
        column.floor_within(level, rise).unwrap_or(level)
    };
    if floors.are_fixed {
        let column = floors.column(objects, foot, 0.0);
        times.iter().map(|&t| height(&column, t)).collect()
    } else {
        times.iter().map(|&t| height(&floors.column(objects, foot, t), t)).collect()
    }
}
