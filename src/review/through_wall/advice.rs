//! Says how to keep an actor out of a wall.

use glam::DVec3;

use super::crossing::Crossing;
use super::has_path;
use super::stance::Figure;
use crate::base::diagnostic::decimal;
use crate::base::math::Bounds;
use crate::eval::Raycaster;
use crate::review::floors::Floors;
use crate::review::phrases::{format_point, quoted_name};
use crate::review::remedies::{MAX_ANCHOR_STEP, anchoring};
use crate::scene::Scene;

/// A detour keeps this share of the actor's height from the wall's box.
const DETOUR_MARGIN: f64 = 0.25;
/// No detour is offered that is more than this many times the actor's height to the side.
const MAX_DETOUR: f64 = 2.0;
/// `anchor` does not rise to the top of a step that is crossed in less time.
const MIN_STEP_SECONDS: f64 = 0.3;

pub fn help(figure: &Figure, walls: &Raycaster, floors: &Floors, crossing: &Crossing) -> String {
    let wall = quoted_name(figure.scene, crossing.wall);
    let going_round = if figure.object().transform.position_curve.is_none() {
        format!("change its `position` or its `rotation`, so that its clip takes it past {wall}")
    } else if let Some([first, second]) = detour(figure, walls, crossing) {
        format!("take its path round {wall}, as with the keys `{first}` and `{second}`")
    } else {
        format!("take its path round {wall}")
    };
    match climbing(figure, floors, crossing) {
        Some(climbing) => format!("{going_round}; or to step up, {climbing}"),
        None => going_round,
    }
}

pub fn help_for_beat(scene: &Scene, crossing: &Crossing) -> String {
    let (wall, t) = (&scene.objects[crossing.wall], crossing.span.start);
    if !has_path(wall) {
        return "before this beat, `go` to a point with more room; or move what is in the way".into();
    }
    let (name, time) = (quoted_name(scene, crossing.wall), decimal(t, 2));
    let cure = if wall.transform.curve_times().any(|key| key > t) {
        format!(
            "move the keys of {name} earlier, or this beat later, so that it is out of the way at {time} s"
        )
    } else {
        format!(
            "{name} has stopped in the way, so change its keys, or first `go` to a point that leads round it"
        )
    };
    format!(r#"routes ignore a prop with a `path`: {cure}; or give it `"solid": false`"#)
}

/// Two keys that pass the wall's box on its nearer side. `None` unless they fit between two of the path's keys.
fn detour(figure: &Figure, walls: &Raycaster, crossing: &Crossing) -> Option<[String; 2]> {
    let transform = &figure.object().transform;
    let keys = transform.position_curve.as_ref()?.keys();
    let t = crossing.span.start;
    let next = keys.partition_point(|key| key.0 <= t);
    let (start, from) = keys[next.checked_sub(1)?];
    let &(end, to) = keys.get(next)?;
    let forward = (to - from).with_y(0.0).try_normalize()?;
    let side = DVec3::Y.cross(forward);
    let length = (to - from).dot(forward);

    let frame = figure.frame(t);
    let stance = figure.stance(&frame);
    let margin = (DETOUR_MARGIN * stance.height).max(2.0 * stance.half_width);
    let corners = walls.bounds(crossing.wall, &frame)?.corners().map(|corner| corner - from);
    let Bounds { min, max } =
        Bounds::around(corners.map(|corner| DVec3::new(corner.dot(side), 0.0, corner.dot(forward))))?;
    let shift = if max.x <= -min.x { max.x + margin } else { min.x - margin };
    let shares = [(min.z - margin) / length, (max.z + margin) / length];
    let fits = shares[0] > 0.0 && shares[1] < 1.0 && shift.abs() <= MAX_DETOUR * stance.height;
    if !fits || !figure.scene.objects[crossing.wall].is_fixed() {
        return None;
    }
    Some(shares.map(|share| {
        let position = format_point(from.lerp(to, share) + side * shift);
        format!(r#"{{"t": {}, "pos": {position}}}"#, decimal(start + (end - start) * share, 3))
    }))
}

/// `None` unless the wall is a step that `anchor` would climb.
fn climbing(figure: &Figure, floors: &Floors, crossing: &Crossing) -> Option<String> {
    let Crossing { span, top, entry, wall, .. } = crossing;
    if top - entry.y > MAX_ANCHOR_STEP || span.end - span.start < MIN_STEP_SECONDS {
        return None;
    }
    let mut underfoot = floors.along_the_way(figure.actor);
    underfoot.insert(*wall);
    anchoring(figure.scene, figure.actor, underfoot)
}
