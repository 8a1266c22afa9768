//! A path's curves, and those that follow from it: the way that it heads, and the distance along it.

use glam::DVec3;

use crate::anim::{Curve, Ease};
use crate::document::Path;
use crate::rigging::bake;

/// The seconds that a turn at a corner takes.
const TURN: f64 = 0.5;
/// Headings are worked out this often, and at most this many times.
const RATE: f64 = 30.0;
const MOST_SAMPLES: f64 = 200_000.0;

pub fn curve(path: &Path, keys: &[(f64, DVec3)]) -> Option<Curve<DVec3>> {
    Some(Curve::new(keys.iter().copied(), Ease::Linear)?.eased(&path.eases))
}

pub fn key_times(path: &Path) -> Vec<f64> {
    let vectors = [&path.rot, &path.scale]
        .into_iter()
        .flatten()
        .map(|key| key.0)
        .chain(path.pos.iter().map(|key| key.0));
    let mut times: Vec<_> = vectors
        .chain(path.rot_y.iter().map(|key| key.0))
        .chain(path.visible.iter().map(|key| key.0))
        .collect();
    times.sort_by(f64::total_cmp);
    times
}

/// Before its first key, a thing is as that key does not have it.
pub fn visibility(path: &Path) -> Option<Curve<f64>> {
    let &(start, first) = path.visible.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let before = (start > 0.0).then_some((start, !first));
    Curve::new(before.iter().chain(&path.visible).map(|&(t, visible)| (t, f64::from(visible))), Ease::Step)
}

/// The path as straight pieces: each one's start, its end, and its move across the floor. A jump is no piece.
fn pieces(positions: &Curve<DVec3>) -> Vec<(f64, f64, DVec3)> {
    let reach = positions.keys().windows(2).map(|pair| pair[0].1.distance(pair[1].1)).fold(1e-9, f64::max);
    let points = bake(positions.times(), 2e-5 * reach, |t| positions.sample(t));
    let piece = |pair: &[(f64, DVec3)]| (pair[0].0, pair[1].0, (pair[1].1 - pair[0].1).with_y(0.0));
    // A jump is baked to a piece that is all but instant and yet long.
    let is_walked = |&(start, end, moved): &(f64, f64, DVec3)| {
        end > start
            && moved != DVec3::ZERO
            && (end - start > 0.02 || moved.length() < 300.0 * (end - start) * reach.min(1.0))
    };
    points.windows(2).map(piece).filter(is_walked).collect()
}

/// How far the path has gone across the floor by each moment.
pub fn distance(positions: &Curve<DVec3>) -> Option<Curve<f64>> {
    let mut total = 0.0;
    let keys = pieces(positions).into_iter().flat_map(|(start, end, moved)| {
        total += moved.length();
        [(start, total - moved.length()), (end, total)]
    });
    Curve::new(keys, Ease::Linear)
}

/// `rotY`, with each stretch of `auto` turned into numbers. `resting` is the Y of `rotation`, and `front` is
/// how far the model's own front is turned from +Z.
pub fn heading(
    path: &Path,
    positions: Option<&Curve<DVec3>>,
    resting: f64,
    front: f64,
) -> Option<Curve<f64>> {
    let mut written = path.rot_y.clone();
    written.sort_by(|a, b| a.0.total_cmp(&b.0));
    let pieces = positions.filter(|_| written.iter().any(|key| key.1.is_none())).map_or(Vec::new(), pieces);
    // Whole turns are added wherever that makes the way to the next angle the short one.
    let near = |angle: f64, to: f64| angle + 360.0 * ((to - angle) / 360.0).round();
    let (mut keys, mut eases, mut turns) = (Vec::<(f64, f64)>::new(), path.eases.clone(), 0.0);
    for (index, &(start, angle)) in written.iter().enumerate() {
        let last = keys.last().map(|key| key.1);
        if let Some(angle) = angle {
            if index > 0 && written[index - 1].1.is_none() {
                turns = near(angle, last.unwrap_or(angle)) - angle;
            }
            keys.push((start, angle + turns));
            continue;
        }
        let stop = pieces.last().map_or(start, |piece| piece.1);
        let end = written
            .get(index + 1)
            .map_or(stop, |next| if next.1.is_some() { next.0 - TURN } else { next.0 })
            .max(start);
        let count = ((end.min(stop).max(start) - start) * RATE).ceil().min(MOST_SAMPLES);
        let step = if count > 0.0 { (end.min(stop) - start) / count } else { 0.0 };
        let mut angle = last;
        let travelling = |sample: u32| {
            // While it waits, it faces as it last went, or else as it first will.
            let t = start + step * f64::from(sample);
            let piece = pieces.get(pieces.partition_point(|piece| piece.0 <= t).saturating_sub(1));
            let own = piece.map_or(angle.unwrap_or(resting), |(.., moved)| {
                libm::atan2(moved.x, moved.z).to_degrees() - front
            });
            *angle.insert(near(own, angle.unwrap_or(own)))
        };
        let angles: Vec<_> = (0..=count as u32).map(travelling).collect();
        for sample in 0..angles.len() {
            let reach = ((TURN / 2.0 / step.max(1e-9)) as usize).min(sample).min(angles.len() - 1 - sample);
            keys.push((
                start + step * sample as f64,
                angles[sample - reach..=sample + reach].iter().sum::<f64>() / (2 * reach + 1) as f64,
            ));
        }
        keys.extend(keys.last().filter(|last| last.0 < end).map(|last| (end, last.1)));
        eases.retain(|&(t, _)| t < start || t > end);
    }
    Some(Curve::new(keys, Ease::Linear)?.eased(&eases))
}
