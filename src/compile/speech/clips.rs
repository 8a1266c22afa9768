//! Writes the motion of a face as JSON: a line's clip, the keys of a flipbook, and blinks.

use glam::DVec3;
use serde_json::{Map, Value, json};

use super::mouth::{Mouth, NoddingBone};
use super::visemes::MouthKey;
use crate::base::math::noise;
use crate::compile::edits::rounded;

/// A flipbook shows its closed cell up to this opening.
const CLOSED_UP_TO: f64 = 0.2;
/// A cell appears at most these seconds before its key, since a drawn mouth does not pass through the shapes between.
const CELL_LEAD: f64 = 0.04;

/// A nod starts a little before a syllable that opens this wide. It takes these seconds to go down, and these in all.
const NODDING_OPENING: f64 = 0.45;
const NOD_DOWN: f64 = 0.2;
const NOD_SECONDS: f64 = 0.52;

/// The blinks of one cycle, which lasts about half a minute.
const BLINK_COUNT: u32 = 8;
/// The seconds from one blink to the next are within `BLINK_SPREAD` of `BLINK_INTERVAL`.
const BLINK_INTERVAL: f64 = 3.8;
const BLINK_SPREAD: f64 = 1.8;
/// The seconds and weights of a blink. It stays shut for a frame, and opens more slowly than it closes.
const BLINK: [(f64, f64); 4] = [(0.0, 0.0), (0.06, 1.0), (0.1, 1.0), (0.22, 0.0)];

/// The clip of one line. `None` for a flipbook, or if nothing moves.
pub fn speaking(mouth: &Mouth, keys: &[MouthKey]) -> Option<Value> {
    let mut curves = Map::new();
    let mut add =
        |name: &str, curve: Option<Value>| curves.extend(curve.map(|curve| (name.to_owned(), curve)));
    match mouth {
        Mouth::Jaw { bone, open } => add(bone, track(keys.iter().map(|key| (key.t, key.opening() * *open)))),
        Mouth::Nod(bones) => {
            let nods = nods(keys);
            for bone in bones {
                add(&bone.name, track(nod_keys(bone, &nods)));
            }
        }
        Mouth::Morphs(morphs) => {
            for morph in morphs {
                let weight = |key: &MouthKey| {
                    let shape = morph.weights.iter().find(|(viseme, _)| *viseme == key.viseme);
                    (key.t, shape.map_or(0.0, |(_, weight)| weight * key.amount))
                };
                add(&morph.name, weights(keys.iter().map(weight)));
            }
        }
        Mouth::Flipbook { .. } => {}
    }
    let field = if matches!(mouth, Mouth::Morphs(_)) { "morphs" } else { "tracks" };
    (!curves.is_empty()).then(|| json!({"loop": false, field: curves}))
}

/// The time within the line at which each cell appears. `cells` run from closed to open.
pub fn cell_changes(cells: &[u32], keys: &[MouthKey]) -> Vec<(f64, u32)> {
    let change = |pair: &[MouthKey]| {
        let share = ((pair[1].opening() - CLOSED_UP_TO) / (1.0 - CLOSED_UP_TO)).clamp(0.0, 1.0);
        let t = pair[0].t.midpoint(pair[1].t).max(pair[1].t - CELL_LEAD);
        (t, cells[(share * (cells.len() - 1) as f64).ceil() as usize])
    };
    keys.windows(2).map(change).collect()
}

/// A looping clip. Each `seed` gives other times.
pub fn blinking<'a>(morphs: impl Iterator<Item = &'a str>, seed: u64) -> Value {
    let mut keys = vec![(0.0, 0.0)];
    let mut start = -BLINK_INTERVAL / 3.0;
    for blink in 0..BLINK_COUNT {
        start += BLINK_INTERVAL + BLINK_SPREAD * noise(f64::from(blink), seed);
        keys.extend(BLINK.map(|(t, weight)| (start + t, weight)));
    }
    let curve = json!(weights(keys.into_iter()));
    let morphs: Map<_, _> = morphs.map(|name| (name.to_owned(), curve.clone())).collect();
    json!({"loop": true, "duration": hundredths(start + BLINK_INTERVAL / 3.0), "morphs": morphs})
}

/// The time at which each nod starts, and its depth up to 1. The last ends within the line.
fn nods(keys: &[MouthKey]) -> Vec<(f64, f64)> {
    let last_start = keys.last().map_or(0.0, |last| last.t) - NOD_SECONDS;
    let mut nods = Vec::new();
    let mut earliest = 0.0;
    for key in keys.iter().filter(|key| key.opening() >= NODDING_OPENING) {
        let start = (key.t - NOD_DOWN).max(0.0);
        if (earliest..=last_start).contains(&start) {
            nods.push((start, key.opening().midpoint(1.0)));
            earliest = start + NOD_SECONDS;
        }
    }
    nods
}

fn nod_keys(bone: &NoddingBone, nods: &[(f64, f64)]) -> impl Iterator<Item = (f64, DVec3)> {
    nods.iter().zip([1.0, -1.0].into_iter().cycle()).flat_map(move |(&(start, depth), side): (_, f64)| {
        let lowest = depth * (bone.bow + side * bone.tilt);
        [(start, DVec3::ZERO), (start + NOD_DOWN, lowest), (start + NOD_SECONDS, DVec3::ZERO)]
    })
}

fn track(keys: impl Iterator<Item = (f64, DVec3)>) -> Option<Value> {
    curve("rot", keys.map(|(t, rot)| (t, json!(rot.to_array().map(hundredths)))).collect())
}

fn weights(keys: impl Iterator<Item = (f64, f64)>) -> Option<Value> {
    curve("weight", keys.map(|(t, weight)| (t, json!(hundredths(weight)))).collect())
}

/// Only the keys at which the value starts or stops changing. `None` if it never does.
fn curve(field: &str, keys: Vec<(f64, Value)>) -> Option<Value> {
    let differs = |index: usize, other: usize| keys.get(other).is_some_and(|other| other.1 != keys[index].1);
    let needed =
        (0..keys.len()).filter(|&index| differs(index, index.saturating_sub(1)) || differs(index, index + 1));
    let written =
        Vec::from_iter(needed.map(|index| json!({"t": rounded(keys[index].0), field: keys[index].1})));
    (!written.is_empty()).then_some(Value::Array(written))
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}
