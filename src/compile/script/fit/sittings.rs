//! Moves the hips of a clip of sitting onto the seat that there is, and keeps the feet on the floor if they reach it.

use std::ops::Range;

use super::correction::{Correction, Footing, Posed};
use crate::anim::Ease;
use crate::compile::edits::Edits;
use crate::compile::script::body::Body;
use crate::compile::script::sitting::Sitting;
use crate::document::EditedField;
use crate::scene::Objects;

/// The keys of sitting down, and of standing up.
const KEYS: u32 = 12;
/// The share of sitting down that is over before the hips leave the clip's way, and that is left when they have arrived.
const MARGINS: [f64; 2] = [0.15, 0.1];
/// The feet leave the floor for a seat that is higher than the clip's by this share of the leg's length.
const DANGLING: f64 = 0.1;
/// An actor that is still seated at the film's end stays so for these seconds more.
const STAYING: f64 = 3600.0;

pub fn fit(sitting: &Sitting, body: &Body, objects: &Objects, end: f64, edits: &mut Edits) {
    let Some(human) = &body.human else { return };
    let miss_at = |t: f64| sitting.pelvis - Posed::new(objects, sitting.actor, t).pelvis(human.thighs);
    let seated_from = sitting.down.as_ref().map_or(0.0, |down| down.end);
    let miss = miss_at(seated_from);
    let lift = (miss.y - DANGLING * human.leg_length).max(0.0);
    let floor = Posed::new(objects, sitting.actor, seated_from);
    let standing_ankle =
        body.legs().map(|leg| floor.to_world.transform_point3(leg.tip).y).fold(f64::INFINITY, f64::min);

    let mut correction = Correction::new(objects, sitting.actor);
    let mut key = |t: f64, share: f64| {
        correction.key(t, |poser, to_model| {
            let footing = Footing::of(body.legs(), poser);
            poser.translate(human.hips, to_model.transform_vector3(miss * share));
            footing.restore(poser, |ankle| {
                let mut ankle = floor.to_world.transform_point3(ankle);
                // A foot that the clip has off the floor goes with the hips, and so does one that cannot stay down.
                let raised = ((ankle.y - standing_ankle) / (DANGLING * human.leg_length)).clamp(0.0, 1.0);
                let hanging = (lift / (DANGLING * human.leg_length)).min(1.0);
                let lowest = ankle.y.min(standing_ankle);
                ankle += (miss.with_y(lift) * hanging).lerp(miss, raised) * share;
                to_model.transform_point3(ankle.with_y(ankle.y.max(lowest)))
            });
        });
    };
    let steps = |span: &Range<f64>| {
        let Range { start, end } = *span;
        (0..=KEYS)
            .map(|step| f64::from(step) / f64::from(KEYS))
            .map(move |share| (start + (end - start) * share, share))
    };
    let progress = |share: f64| {
        Ease::Smooth.apply(((share - MARGINS[0]) / (1.0 - MARGINS[0] - MARGINS[1])).clamp(0.0, 1.0))
    };
    match &sitting.down {
        Some(down) => steps(down).for_each(|(t, share)| key(t, progress(share))),
        None => key(0.0, 1.0),
    }
    match &sitting.up {
        Some(up) => steps(up)
            .filter(|&(t, _)| t > seated_from + 1e-3)
            .for_each(|(t, share)| key(t, progress(1.0 - share))),
        None => key(end.max(seated_from) + STAYING, 1.0),
    }
    if let Some(cue) = correction.into_cue() {
        edits.append(Some(sitting.actor), EditedField::Play, cue, &sitting.origin);
    }
}
