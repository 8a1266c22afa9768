//! `long-way-round`: two keys whose angles were probably meant to be joined the other way round.

use std::ops::Range;

use glam::DVec3;

use super::playback::Playback;
use crate::anim::{Blend, Curve, Rotation};
use crate::base::diagnostic::{Fault, decimal};
use crate::base::ids::ObjectId;
use crate::json::Place;
use crate::review::finding::FaultFinding;
use crate::review::phrases::quoted_name;
use crate::scene::Scene;

/// A turn of this many degrees from one key to the next is suspect.
const LONG_WAY_DEGREES: Range<f64> = 225.0..359.99;
/// From 0 to 359, or to at least this many degrees, is how some people write a full turn.
const FULL_TURN_DEGREES: f64 = 355.0;
/// A turn is a deliberate spin if the one before or after it goes the same way, at this share of its speed or more.
const SPIN_SPEED_RATIO: Range<f64> = 0.5..f64::INFINITY;

pub fn check_clip(playback: &Playback) -> Vec<FaultFinding> {
    let mut findings = Vec::new();
    for track in playback.tracks() {
        let Some(Rotation::Angles(curve)) = &track.rotation else { continue };
        for turn in long_euler_turns(curve, playback.scene.fps()) {
            if let Some(span) = playback.first_plays(turn.span.clone())
                && let Some(place) = playback.place_of(track)
            {
                let subject = playback.subject(playback.bone_name(track));
                findings.push(Turn { span, ..turn }.finding(&subject, Some(playback.actor), Some(place)));
            }
        }
    }
    findings
}

pub fn check_path(scene: &Scene, id: ObjectId) -> Vec<FaultFinding> {
    let object = &scene.objects[id];
    let finding = |turn: Turn, field: &str| {
        let path = object.provenance.field(&["path"]);
        let key = path.as_ref().and_then(|path| path.key_field(turn.span.end, field));
        // A script turns an actor the way that it means to.
        if key.is_none() && !scene.beats.is_empty() {
            return None;
        }
        Some(turn.finding(&format!("the path of {}", quoted_name(scene, id)), Some(id), key.or(path)))
    };
    let mut findings = Vec::new();
    if let Some(heading) = &object.transform.heading {
        for turn in long_turns(heading, scene.fps(), |angle| angle) {
            findings.extend(finding(turn, "rotY"));
        }
    }
    if let Some(rotation) = &object.transform.rotation_curve {
        for turn in long_euler_turns(rotation, scene.fps()) {
            findings.extend(finding(turn, "rot"));
        }
    }
    findings
}

pub fn check_camera_roll(scene: &Scene) -> Vec<FaultFinding> {
    let turns = long_turns(&scene.camera.roll, scene.fps(), |angle| angle);
    turns
        .iter()
        .map(|turn| turn.finding("the camera's `roll`", None, scene.camera.key_at(turn.span.end)))
        .collect()
}

/// The change of one angle from a key to the next, in degrees.
#[derive(Clone)]
struct Turn {
    span: Range<f64>,
    from: f64,
    to: f64,
    /// Whether mending its second key alone would make the next turn go the long way.
    shifts_later_keys: bool,
}

impl Turn {
    fn degrees(&self) -> f64 {
        self.to - self.from
    }

    fn seconds(&self) -> f64 {
        self.span.end - self.span.start
    }

    fn speed(&self) -> f64 {
        self.degrees() / self.seconds()
    }

    /// The angle that looks like `to`, and is reached the short way.
    fn nearer_to(&self) -> f64 {
        self.to - 360.0 * self.degrees().signum()
    }

    fn is_full_turn(&self) -> bool {
        self.degrees().abs() >= FULL_TURN_DEGREES && self.from % 360.0 == 0.0
    }

    fn finding(&self, subject: &str, object: Option<ObjectId>, place: Option<Place>) -> FaultFinding {
        let [from, to, long_way] = [self.from, self.to, self.degrees().abs()].map(|angle| decimal(angle, 1));
        let nearer_to = decimal(self.nearer_to(), 1);
        let later = if self.shifts_later_keys {
            format!(", and add {} to that angle in each later key", decimal(self.nearer_to() - self.to, 0))
        } else {
            String::new()
        };
        let short_way = decimal(360.0 - self.degrees().abs(), 1);
        FaultFinding {
            fault: Fault::LongWayRound,
            object,
            span: self.span.clone(),
            message: format!(
                "{subject} goes from {from} to {to}, which turns {long_way}° the long way round"
            ),
            help: format!(
                "write {nearer_to} for {to}{later}, to turn {short_way}° instead; angles change number by number"
            ),
            place,
        }
    }
}

/// Those about X, then those about Y, then those about Z.
fn long_euler_turns(curve: &Curve<DVec3>, fps: f64) -> Vec<Turn> {
    (0..3).flat_map(|axis| long_turns(curve, fps, |angles| angles[axis])).collect()
}

/// `angle` picks the angle to follow from the curve's values.
fn long_turns<K: Blend>(curve: &Curve<K>, fps: f64, angle: impl Fn(K) -> f64) -> Vec<Turn> {
    let turn_between = |keys: &[(f64, K)]| Turn {
        span: keys[0].0..keys[1].0,
        from: angle(keys[0].1),
        to: angle(keys[1].1),
        shifts_later_keys: false,
    };
    let turns: Vec<_> = curve.keys().windows(2).map(turn_between).collect();
    // With no frame on the way, or with the angle held until the next key, no turning is seen.
    let is_seen = |turn: &Turn| {
        turn.seconds() > 1.5 / fps
            && angle(curve.sample(turn.span.start.midpoint(turn.span.end))) != turn.from
    };
    let mut long_turns: Vec<Turn> = Vec::new();
    for (index, turn) in turns.iter().enumerate() {
        let is_long = LONG_WAY_DEGREES.contains(&turn.degrees().abs());
        // One stray key makes two long turns, and mending it mends both.
        let is_reported =
            long_turns.last().is_some_and(|last| last.span.end == turn.span.start && !last.shifts_later_keys);
        if is_long && !is_reported && is_seen(turn) && !turn.is_full_turn() && !is_in_a_spin(&turns, index) {
            let is_far = |next: &Turn| (next.to - turn.nearer_to()).abs() >= LONG_WAY_DEGREES.start;
            long_turns
                .push(Turn { shifts_later_keys: turns.get(index + 1).is_some_and(is_far), ..turn.clone() });
        }
    }
    long_turns
}

fn is_in_a_spin(turns: &[Turn], index: usize) -> bool {
    let mut neighbours = [turns[..index].last(), turns.get(index + 1)].into_iter().flatten();
    neighbours.any(|neighbour| SPIN_SPEED_RATIO.contains(&(neighbour.speed() / turns[index].speed())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::Ease;

    /// The long turns among keys that are a second apart.
    fn found(angles: &[f64], ease: Ease) -> Vec<[f64; 2]> {
        let curve =
            Curve::new((0..).map(|second: u32| f64::from(second)).zip(angles.to_vec()), ease).unwrap();
        long_turns(&curve, 24.0, |angle| angle).iter().map(|turn| [turn.from, turn.to]).collect()
    }

    #[test]
    fn a_turn_across_the_back_is_found() {
        assert_eq!(found(&[160.0, 170.0, -170.0, -160.0], Ease::Linear), [[170.0, -170.0]]);
    }

    #[test]
    fn one_stray_key_is_one_fault() {
        assert_eq!(found(&[170.0, -170.0, 170.0], Ease::Linear), [[170.0, -170.0]]);
    }

    #[test]
    fn spins_full_turns_and_steps_are_meant() {
        assert!(found(&[0.0, 270.0, 540.0], Ease::Linear).is_empty());
        assert!(found(&[0.0, 359.0], Ease::Linear).is_empty());
        assert!(found(&[170.0, -170.0], Ease::Step).is_empty());
    }
}
