//! Reads each object's `position`, `rotation`, `scale` and `path`. Sets its transform, with markers resolved.

use glam::DVec3;

use super::heading;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::Report;
use crate::base::math::rotation_from_degrees;
use crate::compile::link::markers::Markers;
use crate::compile::object_table::{ObjectSource, ObjectTable};
use crate::document::{Anchor, Path, PointOrMarker};
use crate::rigging::bake;
use crate::scene::{AnimatedTransform, Object};

/// A shorter move in no time, in metres, may be rounding.
const MIN_JUMP: f64 = 1e-4;

pub fn run(table: &mut ObjectTable, report: &mut Report) {
    for (object, source) in table.objects.iter_mut().zip(&table.sources) {
        object.transform = transform(object, source, &table.markers, report);
    }
}

fn transform(
    object: &Object,
    source: &ObjectSource,
    markers: &Markers,
    report: &mut Report,
) -> AnimatedTransform {
    let written = source.written;
    let path = &written.path;
    let standing_at = markers.find(&written.position, report);
    let starting_at = path.pos.first().and_then(|(_, point)| markers.find(point, report));
    let marker_facing = standing_at.or(starting_at).map(|marker| marker.facing);

    let turn = rotation_from_degrees(
        written.rotation.or(marker_facing.map(|facing| DVec3::Y * facing)).unwrap_or_default(),
    );
    let array_offset = turn * source.array_offset;
    let mut locate = |point: &PointOrMarker| {
        let located = markers.locate(point, report);
        // The floor gives an anchored object its height, so a marker must not.
        let located =
            if written.has_anchor(Anchor::Ground) { located.with_y(point.offset.y) } else { located };
        if object.copy_of.is_some() { located + array_offset } else { located }
    };
    let position = locate(&written.position);
    let position_keys: Vec<_> = path.pos.iter().map(|(t, point)| (*t, locate(point))).collect();
    let position_curve = curve(path, &position_keys);

    let is_steered = path.rot_y.iter().any(|key| key.1.is_none());
    let front = match &source.rig {
        Some(rig) if is_steered || marker_facing.is_some() => {
            let first_clip = object.performance.clip.iter().chain(source.cue_clips.iter().flatten()).next();
            rig.facing_degrees(first_clip.map(|clip| &**clip))
        }
        _ => 0.0,
    };
    let rotation =
        written.rotation.or(marker_facing.map(|facing| DVec3::Y * (facing - front))).unwrap_or_default();
    AnimatedTransform {
        position,
        rotation,
        scale: written.scale.unwrap_or(DVec3::ONE),
        heading: heading::curve(path, position_curve.as_ref(), rotation.y, front),
        position_curve,
        rotation_curve: curve(path, &path.rot),
        scale_curve: curve(path, &path.scale),
        visibility: visibility(path),
        opacity: curve(path, &path.opacity),
        tint: curve(path, &Vec::from_iter(path.tint.iter().map(|&(t, tint)| (t, tint.as_dvec3())))),
        ground: None,
        is_on_feet: false,
        key_times: key_times(path),
    }
}

fn curve<V: Copy>(path: &Path, keys: &[(f64, V)]) -> Option<Curve<V>> {
    Some(Curve::new(keys.iter().copied(), Ease::Linear)?.eased(&path.eases))
}

fn key_times(path: &Path) -> Vec<f64> {
    fn times<V>(keys: &[(f64, V)]) -> impl Iterator<Item = f64> {
        keys.iter().map(|key| key.0)
    }
    let vectors = times(&path.rot).chain(times(&path.scale)).chain(times(&path.pos));
    let mut all: Vec<_> = vectors
        .chain(times(&path.rot_y))
        .chain(times(&path.visible))
        .chain(times(&path.opacity))
        .chain(times(&path.tint))
        .collect();
    all.sort_by(f64::total_cmp);
    all
}

/// Before its first key, an object is the opposite of what that key says.
fn visibility(path: &Path) -> Option<Curve<f64>> {
    let &(start, first) = path.visible.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let before = (start > 0.0).then_some((start, !first));
    Curve::new(before.iter().chain(&path.visible).map(|&(t, visible)| (t, f64::from(visible))), Ease::Step)
}

/// A straight part of a path.
pub struct Segment {
    pub start: f64,
    pub end: f64,
    /// The move across the floor. It is never zero.
    pub offset: DVec3,
}

/// The times at which the path moves across the floor in no time, in order.
pub fn jump_times(positions: &Curve<DVec3>) -> Vec<f64> {
    let jumps =
        |&t: &f64| (positions.sample(t) - positions.sample(t.next_down())).with_y(0.0).length() > MIN_JUMP;
    let mut times: Vec<_> = positions.times().filter(jumps).collect();
    times.dedup();
    times
}

/// The parts of the path that are walked, in order. Waits and jumps are left out.
pub fn segments(positions: &Curve<DVec3>) -> Vec<Segment> {
    let longest_leg =
        positions.keys().windows(2).map(|pair| pair[0].1.distance(pair[1].1)).fold(1e-9, f64::max);
    let points = bake(positions.times(), 2e-5 * longest_leg, |t| positions.sample(t));
    let segment = |pair: &[(f64, DVec3)]| Segment {
        start: pair[0].0,
        end: pair[1].0,
        offset: (pair[1].1 - pair[0].1).with_y(0.0),
    };
    let is_walked = |&Segment { start, end, offset }: &Segment| {
        // A jump is baked to a segment that is all but instant and yet long.
        let is_gradual = end - start > 0.02 || offset.length() < 300.0 * (end - start) * longest_leg.min(1.0);
        end > start && offset != DVec3::ZERO && is_gradual
    };
    // A jump that is short, or that ends a long span, is baked into a segment that is otherwise walked.
    let jumps = jump_times(positions);
    let without_jump = |segment: Segment| {
        if jumps.binary_search_by(|jump| jump.total_cmp(&segment.end)).is_err() {
            return segment;
        }
        let offset = positions.sample(segment.end.next_down()) - positions.sample(segment.start);
        Segment { offset: offset.with_y(0.0), ..segment }
    };
    points.windows(2).map(segment).filter(is_walked).map(without_jump).filter(is_walked).collect()
}

/// How far the path has gone across the floor by each moment. `None` if it goes nowhere.
pub fn distance_walked(positions: &Curve<DVec3>) -> Option<Curve<f64>> {
    let mut keys = Vec::new();
    let mut total = 0.0;
    for Segment { start, end, offset } in segments(positions) {
        total += offset.length();
        keys.extend([(start, total - offset.length()), (end, total)]);
    }
    Curve::new(keys, Ease::Linear)
}
