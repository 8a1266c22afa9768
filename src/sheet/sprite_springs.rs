//! Simulates an actor's springs for a clip that it plays solo.

use crate::anim::Swings;
use crate::eval::{Frame, Solo};
use crate::rigging::{SpringBake, SpringMoment};
use crate::scene::Scene;

/// A cycle is played for this many samples beforehand, so that its swings end as they start.
const WARM_UP: i64 = 240;
/// The most samples of one clip, which is ten minutes of it. Its last swing is held after that.
const MAX_SAMPLES: i64 = 18_000;

/// The swings by clip time, or `None` without springs. `floor` is the height that the actor stands at.
pub fn solo_swings(scene: &Scene, solo: Solo, is_cycle: bool, floor: f64) -> Option<Swings> {
    let object = &scene.objects[solo.actor];
    let rig = &*object.performance.springs.as_ref()?.rig;
    let duration = solo.cue.clip.duration;
    let repeats = is_cycle && duration * Swings::RATE >= 1.0;
    let steps = (duration * Swings::RATE).ceil();
    let mut frame = Frame::with_solo(&scene.objects, 0.0, Some(solo));
    let mut sample = |moment: &mut SpringMoment| {
        frame.set_time(if repeats { moment.t.rem_euclid(duration) } else { moment.t });
        let pose = frame.pose(solo.actor);
        moment.model_to_world = frame.model_to_world(solo.actor);
        moment.locals.raw.clone_from(&pose.local.bones.raw);
        moment.bones.raw.clone_from(&pose.bones.raw);
        moment.set_own_colliders(rig, &object.skeleton);
        moment.floor = floor;
    };
    let bake = SpringBake {
        rig,
        skeleton: &object.skeleton,
        // A whole number of steps fits in a cycle.
        rate: if repeats { steps / duration } else { Swings::RATE },
        sample: &mut sample,
        floor_under: &|_, _| None,
    };
    Some(bake.run(if repeats { -WARM_UP } else { 0 }, 0..=MAX_SAMPLES.min(steps as i64)))
}
