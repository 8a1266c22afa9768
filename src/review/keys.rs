//! `loop-pop` and `long-way-round`: keys that do not do what they were written for.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::notes::{Note, length, name};
use crate::anim::{Blend, Cue, Curve, Rotation, Track};
use crate::base::diagnostic::{Fault, decimal, quoted};
use crate::base::math::Transform;
use crate::scene::{NamedClip, Scene};

/// The least jumps that show: in degrees, as a share of the model's size, and of a scale or a morph's weight.
const LEAST_TURN: f64 = 6.0;
const LEAST_SHIFT: f64 = 0.02;
const LEAST_CHANGE: f64 = 0.1;
/// A turn of this many degrees from one key to the next was likely meant the other way.
const LONG_WAY: Range<f64> = 225.0..359.99;

pub fn check(scene: &Scene) -> Vec<Note> {
    let (mut notes, mut told) = (Vec::new(), HashSet::new());
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| object.stage.is_none()) {
        let plain = object.clip.clone().map(|clip| Cue::plain(clip, 0.0));
        let (cues, layers) = object
            .acting
            .timeline
            .as_ref()
            .map_or((plain.as_slice(), &[][..]), |own| (&own.cues, &own.layers));
        let replaced =
            cues.iter().skip(1).map(|next| next.window.start + next.window.fade / 2.0).chain([f64::INFINITY]);
        for (cue, end) in
            cues.iter().zip(replaced).chain(layers.iter().map(|layer| (layer, layer.window.until)))
        {
            let routine = object.played_clips.iter().find(|routine| Arc::ptr_eq(&routine.clip, &cue.clip));
            let Some(routine) = routine.filter(|_| cue.clip.duration > 0.0) else { continue };
            let playing = Playing {
                scene,
                object: index,
                routine,
                cue,
                within: cue.window.start.max(0.0)..end.min(scene.duration()),
            };
            // A motion has its faults once, however many play it.
            for (fault, check) in
                [(Fault::LoopPop, Playing::pops as fn(&_) -> _), (Fault::LongWayRound, Playing::long_ways)]
            {
                let key = (Arc::as_ptr(&cue.clip), fault.code());
                if !told.contains(&key) && !object.origin.allowed.contains(&fault) {
                    let found = check(&playing);
                    told.extend((!found.is_empty()).then_some(key));
                    notes.extend(found);
                }
            }
        }

        let path = || object.origin.field(&["path"]);
        let turns = object
            .heading
            .iter()
            .flat_map(|curve| long_ways(curve, scene, |angle| angle))
            .map(|turn| (turn, "rotY"));
        for (turn, field) in turns.chain(
            object.turning.iter().flat_map(|curve| long_ways_of_each(curve, scene)).map(|turn| (turn, "rot")),
        ) {
            let place = path().and_then(|path| path.key_field(turn.span.end, field)).or_else(path);
            notes.push(Note {
                object: Some(index),
                place,
                ..turn.note(&format!("the path of {}", name(scene, index)))
            });
        }
    }
    for turn in long_ways(&scene.camera.roll, scene, |angle| angle) {
        notes.push(Note { place: scene.camera.key_at(turn.span.end), ..turn.note("the camera's `roll`") });
    }
    notes.retain(|note| note.span.start < scene.duration() && note.span.end > 0.0);
    notes
}

struct Turn {
    span: Range<f64>,
    from: f64,
    to: f64,
}

impl Turn {
    fn note(&self, subject: &str) -> Note {
        let (turn, words) = (self.to - self.from, |angle: f64| decimal(angle, 1));
        Note {
            fault: Fault::LongWayRound,
            object: None,
            span: self.span.clone(),
            message: format!(
                "{subject} goes from {} to {}, which turns {}° the long way round",
                words(self.from),
                words(self.to),
                words(turn.abs())
            ),
            help: format!(
                "write {} for {}, to turn {}° instead; angles change number by number",
                words(self.to - 360.0 * turn.signum()),
                words(self.to),
                words(360.0 - turn.abs())
            ),
            place: None,
        }
    }
}

fn long_ways_of_each<'a>(curve: &'a Curve<DVec3>, scene: &'a Scene) -> impl Iterator<Item = Turn> {
    (0..3).flat_map(move |axis| long_ways(curve, scene, move |angles| angles[axis]))
}

fn long_ways<K: Blend>(curve: &Curve<K>, scene: &Scene, angle: impl Fn(K) -> f64) -> Vec<Turn> {
    let spans: Vec<_> = curve
        .keys()
        .windows(2)
        .map(|pair| Turn { span: pair[0].0..pair[1].0, from: angle(pair[0].1), to: angle(pair[1].1) })
        .collect();
    let speed = |turn: &Turn| (turn.to - turn.from) / (turn.span.end - turn.span.start);
    let is_slip = |index: usize| {
        let own @ Turn { span, from, to } = &spans[index];
        // With no frame on the way, or held until the next key, it is a jump.
        let is_seen = span.end - span.start > 1.5 / scene.fps()
            && angle(curve.sample(span.start.midpoint(span.end))) != *from;
        // 0 to 359 is how some write a full turn.
        let is_whole = (to - from).abs() >= 355.0 && from % 360.0 == 0.0;
        let mut neighbours =
            [index.wrapping_sub(1), index + 1].into_iter().filter_map(|other| spans.get(other));
        let is_spin = neighbours.any(|other| (0.5..f64::INFINITY).contains(&(speed(other) / speed(own))));
        LONG_WAY.contains(&(to - from).abs()) && is_seen && !is_whole && !is_spin
    };
    let slips: Vec<_> = (0..spans.len()).map(is_slip).collect();
    spans.into_iter().zip(slips).filter_map(|(turn, is_slip)| is_slip.then_some(turn)).collect()
}

/// One clip as it is played, while nothing has replaced it.
struct Playing<'a> {
    scene: &'a Scene,
    object: usize,
    routine: &'a NamedClip,
    cue: &'a Cue,
    within: Range<f64>,
}

impl Playing<'_> {
    fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.cue.clip.tracks.iter().filter(|track| self.cue.mask.get(track.bone) != Some(&false))
    }

    fn place(&self, track: &Track) -> Option<crate::json::Place> {
        self.routine.written.iter().find(|(bone, _)| *bone == track.bone).map(|(_, place)| place.clone())
    }

    fn subject(&self, part: &str) -> String {
        let clip = self.routine.name.as_deref().map_or("the motion".to_owned(), quoted);
        format!("{} in {clip} of {}", quoted(part), name(self.scene, self.object))
    }

    fn bone(&self, track: &Track) -> &str {
        &self.scene.objects[self.object].bones()[track.bone].name
    }

    fn long_ways(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for track in self.tracks() {
            let Some(Rotation::Angles(curve)) = &track.rotation else { continue };
            for turn in long_ways_of_each(curve, self.scene) {
                let Some((span, place)) =
                    self.cue.first_plays(turn.span.clone(), self.within.clone()).zip(self.place(track))
                else {
                    continue;
                };
                notes.push(Note {
                    object: Some(self.object),
                    span,
                    place: Some(place),
                    ..turn.note(&self.subject(self.bone(track)))
                });
            }
        }
        notes
    }

    fn pops(&self) -> Vec<Note> {
        let (object, clip, frame) =
            (&self.scene.objects[self.object], &*self.cue.clip, 1.0 / self.scene.fps());
        let (is_written, end) = (!self.routine.written.is_empty(), clip.duration * (1.0 - 1e-9));
        // Other tools do not say whether a clip loops, so theirs must be seen to.
        let is_shown =
            |&t: &f64| t < self.within.end - frame || is_written && self.within.end == self.scene.duration();
        let wrap = self.cue.first_plays(end..end, self.within.clone()).map(|span| span.start);
        let Some(wrap) = wrap.filter(is_shown).filter(|_| self.cue.looping) else { return Vec::new() };

        let mut moves_skin = vec![object.body.skin.is_empty(); object.bones().len()];
        for &(_, bone) in &object.body.skin {
            object
                .skeleton
                .line(bone)
                .take_while(|&above| !std::mem::replace(&mut moves_skin[above], true))
                .for_each(drop);
        }
        let placement = self.scene.troupe().placement(self.object, wrap).matrix3;
        let size =
            object.body.rest_bounds.map_or(1.0, |bounds| (placement * (bounds.max - bounds.min)).length());
        let mut pops = Vec::new();
        for track in self
            .tracks()
            .filter(|track| moves_skin[track.bone] && (!is_written || self.place(track).is_some()))
        {
            let bone = &object.bones()[track.bone];
            let to_world = placement
                * bone.parent.map_or(glam::DMat3::IDENTITY, |parent| object.skeleton.at_rest(parent).matrix3);
            let local = |t: f64| -> Transform {
                let mut local = bone.rest;
                track.apply(t, &mut local);
                local
            };
            // Travel that the actor takes over, or that is taken out, does not jump back.
            let shift = |t: f64| {
                (to_world * local(t).translation)
                    * if self.cue.drift.is_some() { DVec3::Y } else { DVec3::ONE }
            };
            let turn = |a: f64, b: f64| local(a).rotation.angle_between(local(b).rotation).to_degrees();
            let jump = |gap: &dyn Fn(f64, f64) -> f64, least: f64| {
                self.jump(gap, track.times()).filter(|&jump| jump > least).map(|jump| (jump / least, jump))
            };
            let found = (jump(&turn, LEAST_TURN)
                .map(|(rank, jump)| (rank, format!("{}°", decimal(jump, 0)))))
            .into_iter()
            .chain(
                jump(&|a, b| shift(a).distance(shift(b)), LEAST_SHIFT * size)
                    .map(|(rank, jump)| (rank, length(jump))),
            )
            .chain(
                jump(
                    &|a, b| {
                        (local(a).scale - local(b).scale).abs().max_element()
                            / bone.rest.scale.abs().max_element()
                    },
                    LEAST_CHANGE,
                )
                .map(|(rank, jump)| (rank, format!("{} in scale", decimal(jump, 2)))),
            );
            pops.extend(
                found
                    .max_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|(rank, jump)| (rank, self.bone(track), jump, self.place(track))),
            );
        }
        for (target, curve) in &clip.morphs {
            let jump = self
                .jump(&|a, b| curve.sample(a).gap(curve.sample(b)), curve.times())
                .filter(|&jump| jump > LEAST_CHANGE);
            pops.extend(jump.map(|jump| {
                (
                    jump / LEAST_CHANGE,
                    object.body.morphs[*target].0.as_str(),
                    format!("{} in weight", decimal(jump, 2)),
                    None,
                )
            }));
        }

        pops.sort_by(|a, b| b.0.total_cmp(&a.0));
        pops.truncate(if is_written { usize::MAX } else { 1 });
        let note = |(_, part, jump, place): (f64, &str, String, Option<_>)| Note {
            fault: Fault::LoopPop,
            object: Some(self.object),
            span: wrap - frame..wrap + frame,
            message: format!(
                "{} jumps {jump}: it ends away from where it starts, and loops every {} s",
                self.subject(part),
                decimal(clip.duration, 2)
            ),
            help: match place {
                Some(_) => format!(
                    "end the track with a copy of its first key at `\"t\": {}`, or give the motion `\"loop\": false`",
                    decimal(clip.duration, 4)
                ),
                None => "start it from `play` with `\"loop\": false`, or fade to another clip before it ends"
                    .to_owned(),
            },
            place: place.or_else(|| object.origin.field(&["play", "animation"])),
        };
        pops.into_iter().map(note).collect()
    }

    /// The `gap` between the clip's end and its start, unless the track moves that fast there or jumps elsewhere too.
    fn jump(&self, gap: &dyn Fn(f64, f64) -> f64, keys: impl Iterator<Item = f64>) -> Option<f64> {
        const STEP: f64 = 1.0 / 24.0;
        let end = self.cue.clip.duration * (1.0 - 1e-9);
        let jump = gap(end, 0.0);
        let inner = keys.filter(|&t| t > 0.0 && t < end).map(|t| gap(t - 1e-7, t));
        [gap(end - STEP, end), gap(0.0, STEP)]
            .into_iter()
            .chain(inner)
            .all(|usual| jump > 2.0 * usual)
            .then_some(jump)
    }
}
