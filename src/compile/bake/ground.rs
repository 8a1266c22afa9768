//! Reads `"anchor": "ground"`, the paths and the floors. Sets the height of the floor under each anchored object.

use glam::DVec3;

use super::floors::{Column, Floors, HEADROOM, STEP};
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::ids::ObjectId;
use crate::compile::object_table::ObjectTable;
use crate::rigging::drop_repeats;
use crate::scene::{Object, Role};

/// The floor is looked for this many times a second, and at most this many times.
const RATE: f64 = 30.0;
const MAX_SAMPLES: f64 = 100_000.0;
/// The height that is climbed to reach a key on higher ground, in metres.
const CLIMB: f64 = 1.25;
/// A longer move between two samples is a jump in the path, in metres.
const TELEPORT: f64 = 2.0;
/// A step is smoothed over this many samples each way.
const SMOOTHING: usize = 4;

pub fn run(table: &mut ObjectTable, duration: f64, report: &mut Report) {
    // Props go first, since an actor may stand on one.
    for role in [Role::Prop, Role::Actor] {
        let is_due =
            |id: ObjectId| table.objects[id].role == role && table.sources[id].written.anchor.is_some();
        if !table.ids().any(is_due) {
            continue;
        }
        let floors = Floors::new(&table.objects, &table.assets, is_due);
        let due = table.ids().filter(|&id| is_due(id));
        let curves: Vec<_> = due.map(|id| (id, ground_curve(table, id, &floors, duration, report))).collect();
        for (id, curve) in curves {
            table.objects[id].transform.ground = curve;
        }
    }
}

/// Where there is no floor, the curve goes through the heights of the markers on the object's way.
fn ground_curve(
    table: &ObjectTable,
    id: ObjectId,
    floors: &Floors,
    duration: f64,
    report: &mut Report,
) -> Option<Curve<f64>> {
    let written = table.sources[id].written;
    let object = &table.objects[id];
    let mut points: Vec<_> = written.path.pos.iter().map(|(t, point)| (*t, point)).collect();
    if points.is_empty() {
        points.push((0.0, &written.position));
    }
    let mut marker_heights: Vec<_> = points
        .into_iter()
        .filter_map(|(t, point)| Some((t, table.markers.find(point, report)?.position.y)))
        .collect();
    marker_heights.sort_by(|a, b| a.0.total_cmp(&b.0));

    let cause = if object.is_attached() || object.is_in_set() {
        "it is attached, or is part of a set"
    } else if let Some(curve) = follow_floors(object, floors, &marker_heights, duration) {
        return Some(curve);
    } else {
        "there is no floor over or under it"
    };
    let finding = Finding::warning(Code::NoFloor, format!("has no effect, because {cause}"));
    report.add_for_field(
        finding.help("a floor is a face of the `set`, or of a prop that is `solid`"),
        &written.anchor,
    );
    Curve::new(marker_heights, Ease::Linear)
}

/// `marker_heights` has the time and the height of each marker on the object's way. `None` if it is never over a floor.
fn follow_floors(
    object: &Object,
    floors: &Floors,
    marker_heights: &[(f64, f64)],
    duration: f64,
) -> Option<Curve<f64>> {
    let key_times = &object.transform.key_times;
    let never_changes = !object.travels() && object.performance.timeline.is_none() && floors.are_fixed;
    let end = if never_changes { 0.0 } else { duration.max(key_times.last().copied().unwrap_or(0.0)) };
    let count = (end * RATE).ceil().min(MAX_SAMPLES);
    let first_key = key_times.first().copied().unwrap_or(0.0);

    // Each run is walked without a jump, and is smoothed alone.
    let mut runs: Vec<Vec<(f64, f64)>> = Vec::new();
    let mut previous: Option<(DVec3, f64)> = None;
    let mut markers_ahead = marker_heights.iter().peekable();
    let mut marker_height = None;
    for t in (0..=count as u32).map(|index| f64::from(index) * end / count.max(1.0)) {
        let position = object.local_transform(t).translation;
        let column = floors.column(position, t);
        let is_reached = |marker: &&(f64, f64)| marker.0 <= t || previous.is_none() && marker.0 <= first_key;
        while let Some(&(_, height)) = markers_ahead.next_if(is_reached) {
            marker_height = Some(height);
        }
        let walked_to = match previous {
            Some((before, from)) if (position - before).with_y(0.0).length() < TELEPORT => {
                Some(step_from(from, &column, object, floors, t))
            }
            _ => None,
        };
        // A marker on another storey is gone to, however the path got there.
        let is_on_markers_storey = |y: &f64| {
            marker_height.is_none_or(|marker| {
                (y - marker).abs() < HEADROOM || column.starting_floor(Some(marker)) == Some(*y)
            })
        };
        let height = match walked_to.filter(is_on_markers_storey) {
            Some(height) => height,
            None => {
                let Some(height) = column.starting_floor(marker_height.or(previous.map(|(_, y)| y))) else {
                    continue;
                };
                runs.push(Vec::new());
                height
            }
        };
        runs.last_mut()?.push((t, height));
        previous = Some((position, height));
        marker_height = None;
    }
    let mut keys: Vec<_> = runs.iter().flat_map(|run| smoothed(run)).collect();
    drop_repeats(&mut keys);
    Curve::new(keys, Ease::Linear)
}

/// The floor in `column` that the object comes to from the height `from`. It climbs only if its next key is higher.
fn step_from(from: f64, column: &Column, object: &Object, floors: &Floors, t: f64) -> f64 {
    let key_times = &object.transform.key_times;
    let floor_at_next_key = || {
        let &key = key_times.get(key_times.partition_point(|&key| key < t))?;
        floors.column(object.local_transform(key).translation, key).starting_floor(Some(from))
    };
    let climbed = column.next_floor(from, CLIMB);
    if climbed > from + STEP && floor_at_next_key().is_some_and(|floor| floor > from + STEP) {
        climbed
    } else {
        column.next_floor(from, STEP)
    }
}

/// Turns each step into a short slope. An even slope stays as it is.
fn smoothed(samples: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
    samples.iter().enumerate().map(|(index, &(t, height))| {
        let radius = SMOOTHING.min(index).min(samples.len() - 1 - index);
        let near = &samples[index - radius..=index + radius];
        (t, height + near.iter().map(|(_, y)| y - height).sum::<f64>() / near.len() as f64)
    })
}
