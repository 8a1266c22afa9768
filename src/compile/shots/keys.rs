//! Writes a take as ordinary camera keys, with the fades, rolls, shakes and zooms of the keys that it falls among.

use std::collections::HashSet;

use glam::DVec3;
use serde_json::{Value, json};

use super::filming::MOVE_SECONDS;
use super::lens::lens_of;
use super::samples::INSTANT;
use super::search::Take;
use super::written::places_camera;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::edits::{ShotKey, rounded, vector};
use crate::document::{self, CameraKey};

/// How a take gives way to the next key.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The next key has `cut`, or there is none.
    Cut,
    /// The next key has no `cut`, so the take needs a key at the same instant to make one.
    Jump,
    /// The take ends on the next one's first view.
    RunsOn,
    /// The camera leaves the take early, and moves to the next key's `pos` and `look`.
    Leaves,
}

#[derive(Clone, Copy, Default)]
struct Effect {
    roll: f64,
    shake: f64,
    fade: f64,
    fade_colour: DVec3,
    /// In place of the lens that the shot was solved for.
    fov: Option<f64>,
}

/// What the written keys do to the picture, apart from placing the camera.
pub struct Effects {
    curve: Curve<Effect>,
    has_roll: bool,
    has_shake: bool,
    has_fade_colour: bool,
    /// The time and the seconds of each, in order.
    dissolves: Vec<(f64, f64)>,
    open_height: f64,
}

#[derive(Clone, Copy, PartialEq)]
struct Key {
    position: DVec3,
    look: DVec3,
    fov: f64,
    roll: f64,
    shake: f64,
    fade: f64,
    fade_colour: DVec3,
}

impl Effects {
    /// `resets` are the times of `shot` beats, which end the effects of a key that placed the camera, as a cut does.
    pub fn new(
        camera: &document::Camera,
        has_script: bool,
        open_height: f64,
        resets: impl Iterator<Item = f64>,
    ) -> Self {
        let mut cues: Vec<(f64, Option<&CameraKey>)> =
            camera.keys.iter().map(|key| (key.t + 0.0, Some(key))).collect();
        cues.extend(resets.map(|t| (t, None)));
        cues.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut keys = Vec::new();
        let mut eases = Vec::new();
        if cues.first().is_none_or(|&(t, key)| key.is_none() || has_script && t > 0.0) {
            keys.push((0.0, Effect::default()));
            eases.push((0.0, Ease::Step));
        }
        let mut is_placed = false;
        let mut dissolves = Vec::new();
        for (t, key) in cues {
            if key.is_none() && !is_placed {
                continue;
            }
            let is_cut = key.is_none_or(|key| key.cut);
            let mut effect = Effect::default();
            match keys.last() {
                Some(&(before, _)) if is_cut && before < t => eases.push((before, Ease::Step)),
                Some(&(_, Effect { roll, shake, .. })) if !is_cut => {
                    effect = Effect { roll, shake, ..effect }
                }
                _ => {}
            }
            if let Some(key) = key {
                effect = Effect {
                    roll: key.roll.unwrap_or(effect.roll),
                    shake: key.shake.unwrap_or(effect.shake),
                    fade: key.fade.unwrap_or(0.0),
                    fade_colour: key
                        .fade_colour_after(keys.last().map_or(DVec3::ZERO, |(_, before)| before.fade_colour)),
                    fov: if places_camera(key) { None } else { key.fov },
                };
                dissolves.extend(key.dissolve.map(|seconds| (t, seconds)));
                eases.extend(key.ease.map(|ease| (t, ease)));
            }
            is_placed = key.is_some_and(|key| is_placed || places_camera(key));
            keys.push((t, effect));
        }
        Self {
            curve: Curve::new(keys, camera.ease).expect("there is a key").eased(&eases),
            has_roll: camera.keys.iter().any(|key| key.roll.is_some()),
            has_shake: camera.keys.iter().any(|key| key.shake.is_some()),
            has_fade_colour: camera.keys.iter().any(|key| key.fade_colour.is_some()),
            dissolves,
            open_height,
        }
    }

    pub fn keys_of(&self, take: &Take, ending: Ending) -> Vec<ShotKey> {
        let path = Curve::new(take.views.iter().copied(), Ease::Spline).expect("a take has views");
        let key_at = |t: f64| {
            let inside = t.min(take.shot.span.end - INSTANT).max(take.shot.span.start);
            let effect = |value: fn(&Effect) -> f64| rounded(self.curve.sample_with(inside, value));
            let fov = path.sample_with(t, |view| view.fov);
            let fade = self.curve.sample_with(inside, |effect| effect.fade).max(1e-9);
            let fade_colour =
                self.curve.sample_with(inside, |effect| effect.fade_colour * effect.fade) / fade;
            Key {
                fade_colour: fade_colour.clamp(DVec3::ZERO, DVec3::ONE).map(rounded),
                position: path.sample_with(t, |view| view.position).map(rounded),
                look: path.sample_with(t, |view| view.look).map(rounded),
                fov: rounded(
                    self.whole_fov(self.curve.sample_with(inside, |effect| effect.fov.unwrap_or(fov))),
                ),
                roll: effect(|effect| effect.roll),
                shake: effect(|effect| effect.shake),
                fade: effect(|effect| effect.fade).clamp(0.0, 1.0),
            }
        };
        let all = Vec::from_iter(self.times(take, ending).into_iter().map(|t| (t, key_at(t))));
        let last = all.len() - 1;
        // A key that is the same as those beside it adds nothing.
        let is_needed = |&index: &usize| match ending {
            _ if index == 0 => true,
            _ if index < last => all[index].1 != all[index - 1].1 || all[index].1 != all[index + 1].1,
            Ending::Cut => all[index].1 != all[index - 1].1,
            Ending::RunsOn => false,
            Ending::Jump | Ending::Leaves => true,
        };
        let kept = Vec::from_iter((0..=last).filter(is_needed));
        let made = |&index: &usize| {
            let mut json = self.json(all[index].0, all[index].1);
            if index == 0 && take.shot.is_cut && all[0].0 > 0.0 {
                json["cut"] = true.into();
                if let Ok(found) = self.dissolves.binary_search_by(|(t, _)| t.total_cmp(&all[0].0)) {
                    json["dissolve"] = self.dissolves[found].1.into();
                }
            }
            if ending == Ending::RunsOn || kept.last() != Some(&index) {
                json["ease"] = "spline".into();
            }
            ShotKey::Made(json, take.shot.place.clone())
        };
        kept.iter().map(made).collect()
    }

    /// The field of view that gives this one between the bars of a letterbox.
    fn whole_fov(&self, fov: f64) -> f64 {
        if self.open_height == 1.0 {
            fov
        } else {
            2.0 * libm::atan(lens_of(fov) / self.open_height).to_degrees()
        }
    }

    /// The take's samples, and the written keys among them. Its ends are not rounded, since other keys share them.
    fn times(&self, take: &Take, ending: Ending) -> Vec<f64> {
        let start = take.shot.span.start;
        let mut end = take.shot.span.end;
        if ending == Ending::Leaves {
            end = rounded(end - MOVE_SECONDS.min(take.shot.length() / 2.0)).max(start);
        }
        let written = self.curve.keys();
        let written = written[written.partition_point(|key| key.0 <= start)..]
            .iter()
            .map(|key| key.0)
            .take_while(|&t| t < end);
        let inner = take.views[1..take.views.len() - 1]
            .iter()
            .map(|&(t, _)| rounded(t))
            .filter(|&t| start < t && t < end);
        let mut times = Vec::from_iter([start, end].into_iter().chain(written).chain(inner));
        times.sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    fn json(&self, t: f64, key: Key) -> Value {
        let mut json = json!({"t": t, "pos": vector(key.position), "look": vector(key.look), "fov": key.fov});
        let effects = [
            ("roll", key.roll, self.has_roll),
            ("shake", key.shake, self.has_shake),
            ("fade", key.fade, key.fade > 0.0),
        ];
        for (name, value, is_written) in effects {
            if is_written {
                json[name] = value.into();
            }
        }
        if key.fade > 0.0 && self.has_fade_colour {
            json["fadeColor"] = vector(key.fade_colour);
        }
        json
    }
}

/// A written dissolve is kept only where a shot starts. `made` are the keys that take the place of those that are `written`.
pub fn report_lost_dissolves(
    written: &[document::CameraKey],
    made: &[document::CameraKey],
    report: &mut Report,
) {
    let kept: HashSet<_> =
        made.iter().filter(|key| key.dissolve.is_some()).map(|key| key.t.to_bits()).collect();
    for key in written.iter().filter(|key| key.dissolve.is_some() && !kept.contains(&key.t.to_bits())) {
        let finding =
            Finding::warning(Code::LeftOut, "this dissolve is left out, because no shot starts here");
        report.add(finding.help("give the key a `shot` and a `frame`, or a `pos`"), &key.place);
    }
}
