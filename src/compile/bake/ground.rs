//! Reads `anchor`, the paths and the floors. Sets the height of the floor under each anchored object.

use std::sync::Arc;

use rayon::prelude::*;

use super::SHORT_FILM;
use super::floor_following::{Followed, MarkerKey, Outcome, StoreyGap, follow_floors};
use super::floors::Floors;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report, decimal, quoted};
use crate::base::ids::ObjectId;
use crate::compile::object_table::ObjectTable;
use crate::document::Anchor;
use crate::draw::Assets;
use crate::json::Place;
use crate::scene::Role;

const HAS_PARENT: &str = "it is attached, or is part of a set";

pub fn run(table: &mut ObjectTable, assets: &Arc<Assets>, duration: f64, report: &mut Report) {
    for id in table.ids() {
        if table.sources[id].written.has_anchor(Anchor::Feet) {
            take_level_from_path(table, id, report);
        }
    }
    // Props go first, since an actor may stand on one.
    for role in [Role::Prop, Role::Actor] {
        let is_due = |id: ObjectId| {
            table.objects[id].role == role && table.sources[id].written.has_anchor(Anchor::Ground)
        };
        if !table.ids().any(is_due) {
            continue;
        }
        let floors = Floors::new(&table.objects, assets, is_due);
        let due: Vec<_> =
            table.ids().filter(|&id| is_due(id)).map(|id| (id, marker_keys(table, id, report))).collect();
        let follow = |(id, markers): &(ObjectId, Vec<MarkerKey>)| {
            if why_floors_are_ignored(table, *id).is_some() {
                None
            } else {
                follow_floors(&table.objects, *id, &floors, markers, duration)
            }
        };
        // Starting threads takes time.
        let followed: Vec<_> = if duration > SHORT_FILM && due.len() > 2 {
            due.par_iter().map(follow).collect()
        } else {
            due.iter().map(follow).collect()
        };
        for ((id, markers), followed) in due.into_iter().zip(followed) {
            let ground = if let Some(Followed { heights, gaps }) = followed {
                for gap in gaps.iter().filter(|gap| gap.t <= duration) {
                    report_gap(table, id, gap, report);
                }
                Some(heights)
            } else {
                report.add_for_field(no_floor(table, id, &floors), &anchor_place(table, id));
                // With no floor, the object goes through the heights of the markers on its way.
                Curve::new(markers.iter().map(|key| (key.t, key.height)), Ease::Linear)
            };
            table.objects[id].transform.ground = ground;
        }
    }
}

fn take_level_from_path(table: &mut ObjectTable, id: ObjectId, report: &mut Report) {
    if has_parent(table, id) {
        report.add_for_field(no_effect(HAS_PARENT, "remove `anchor`"), &anchor_place(table, id));
        return;
    }
    let transform = &mut table.objects[id].transform;
    transform.is_on_feet = true;
    transform.ground = match &transform.position_curve {
        Some(positions) => Some(positions.map(|position| position.y)),
        None => Curve::new([(0.0, transform.position.y)], Ease::Linear),
    };
}

fn has_parent(table: &ObjectTable, id: ObjectId) -> bool {
    table.objects[id].holder_at(0.0).is_some() || table.objects[id].is_in_set()
}

/// Why the floor cannot give the object its height, if it cannot.
fn why_floors_are_ignored(table: &ObjectTable, id: ObjectId) -> Option<&'static str> {
    if table.sources[id].written.on.is_some() {
        return Some("it rests `on` a prop");
    }
    has_parent(table, id).then_some(HAS_PARENT)
}

fn anchor_place(table: &ObjectTable, id: ObjectId) -> Option<Place> {
    table.sources[id].written.anchor.as_ref().map(|anchor| anchor.place.clone())
}

/// The markers on the object's way, in order.
fn marker_keys(table: &ObjectTable, id: ObjectId, report: &mut Report) -> Vec<MarkerKey> {
    let written = table.sources[id].written;
    let mut points: Vec<_> = written.path.pos.iter().map(|(t, point)| (*t, point)).collect();
    if points.is_empty() {
        points.push((0.0, &written.position));
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut keys = Vec::new();
    for (index, &(t, point)) in points.iter().enumerate() {
        let (Some(name), Some(marker)) = (&point.marker, table.markers.find(point, report)) else { continue };
        let is_jumped_to = points[..index]
            .last()
            .is_none_or(|&(before, _)| before == t || written.path.eases.contains(&(before, Ease::Step)));
        keys.push(MarkerKey { t, height: marker.position.y, name: name.clone(), is_jumped_to });
    }
    keys
}

fn no_floor(table: &ObjectTable, id: ObjectId, floors: &Floors) -> Finding {
    const NO_FLOOR: &str = "there is no floor over or under it";
    let (cause, help) = if let Some(cause) = why_floors_are_ignored(table, id) {
        (cause, "remove `anchor`, and give its height in its position".to_owned())
    } else if let Some(solid) = floors.first_solid {
        let name = quoted(&table.objects[solid].name);
        let advice = r#"give the prop that it stands on `"solid": "floor"`"#;
        (NO_FLOOR, format!("{name} is solid, so only solid faces are floors; {advice}"))
    } else {
        (NO_FLOOR, "move it over a prop or the `set`; any face of those that looks up is a floor".to_owned())
    };
    no_effect(cause, &help)
}

fn no_effect(cause: &str, help: &str) -> Finding {
    Finding::warning(Code::NoFloor, format!("has no effect, because {cause}")).help(help)
}

fn report_gap(table: &ObjectTable, id: ObjectId, gap: &StoreyGap, report: &mut Report) {
    let name = &table.objects[id].name;
    let height = format!("{} m", decimal(gap.rise.abs(), 1));
    let what = match (gap.outcome, gap.rise > 0.0) {
        (Outcome::Stays, true) => {
            format!("stays {height} under its marker, since no floor on its path leads up")
        }
        (Outcome::Stays, false) => {
            format!("stays {height} over its marker, since no floor on its path leads down")
        }
        (Outcome::Jumps, true) => {
            format!("jumps {height} up to its marker, since it has no floor on its own storey")
        }
        (Outcome::Jumps, false) => {
            format!("jumps {height} down to its marker, since it has no floor on its own storey")
        }
        (Outcome::Falls, _) => format!("drops {height} at once, where its floor ends"),
    };
    let finding = Finding::note(
        Code::NoFloor,
        format!("at {} s, {} {what}", decimal(gap.t, 2), quoted(name)),
    )
    .help(
        r#"lead its path along stairs or a ramp; or to jump there, give the key before it `"ease": "step"`"#,
    )
    .occurring(gap.t..gap.t, Some(name.clone()));
    match &gap.marker {
        Some(place) => report.add(finding, place),
        None => report.add(finding, &anchor_place(table, id)),
    }
}
