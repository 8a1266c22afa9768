//! How the camera keeps its subjects in the picture: by holding still, by panning, or by travelling with them.

use glam::{DVec2, DVec3};

use super::layout::Layout;
use super::lens::{Fit, fov_of};
use super::samples::Sample;
use super::shot::Shot;
use super::stage::{Stage, View};
use crate::base::math::{direction_from_degrees, yaw_of};
use crate::document::{CameraMove, ShotSize};
use crate::scene::Target;

/// What a pan and a track cost, beside a still camera that suits the subjects as well.
const PAN_COST: f64 = 0.3;
const TRACK_COST: f64 = 0.8;
/// A push starts, and a pull ends, this many times as far off as the shot's size asks.
const DOLLY: f64 = 1.35;
/// An orbit turns this many degrees a second, but by at least and at most these degrees in all.
const ORBIT_SPEED: f64 = 12.0;
const ORBIT_SWEEP: [f64; 2] = [30.0, 360.0];

/// A direction from the subjects and a lens.
#[derive(Clone, Copy)]
pub struct Setup {
    /// In degrees.
    pub yaw: f64,
    pub pitch: f64,
    /// The tangent of half the vertical field of view.
    pub lens: f64,
}

/// Each way to work the camera from this setup: what it costs, and its view at each sample.
pub fn ways(stage: &Stage, shot: &Shot, layout: &Layout, setup: Setup) -> Vec<(f64, Vec<View>)> {
    let back = direction_from_degrees(setup.yaw, setup.pitch);
    let fov = fov_of(setup.lens);
    let anchors = &layout.anchors;
    let view = |anchor: DVec3, Fit { look, distance }: Fit| View {
        position: anchor + look + back * distance,
        look: anchor + look,
        fov,
    };
    let whole = layout.whole.fit(stage, back, setup.lens);
    let followed = layout.followed.fit(stage, back, setup.lens);
    let still = vec![view(layout.centre, whole); anchors.len()];
    let track = Vec::from_iter(anchors.iter().map(|&anchor| view(anchor, followed)));
    // A subject that comes toward a still camera starts out smaller than the middle of its way suggests.
    let behind = anchors.iter().map(|&anchor| (layout.centre - anchor).dot(back)).fold(0.0, f64::max);
    let still_cost = shrinking_cost((whole.distance + behind / 2.0) / followed.distance, layout.size);

    let mut ways = Vec::new();
    match shot.movement {
        Some(CameraMove::Still) => ways.push((0.0, still)),
        Some(CameraMove::Orbit) => ways.push((0.0, orbit(stage, shot, layout, setup))),
        _ if still_cost == 0.0 && stage.ortho.is_none() => ways.push((0.0, still)),
        // A view without perspective cannot back away to hold more, and looks wrong when it turns.
        _ if stage.ortho.is_some() => ways.push((0.0, track)),
        _ => {
            let nearest =
                anchors.iter().map(|&anchor| (anchor - layout.centre).dot(back)).fold(0.0, f64::max);
            let position = layout.centre + followed.look + back * (followed.distance + nearest);
            let pan = Vec::from_iter(track.iter().map(|&view| View { position, ..view }));
            let furthest = pan.iter().map(|view| view.look.distance(position)).fold(0.0, f64::max);
            let pan_cost = PAN_COST + shrinking_cost(furthest / followed.distance, layout.size) / 2.0;
            ways.extend([
                (still_cost, still),
                (pan_cost + cropping_cost(stage, layout, &pan), pan),
                (TRACK_COST, track),
            ]);
            ways.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    for (_, views) in &mut ways {
        dolly(views, shot.movement);
    }
    ways
}

/// The cost of subjects that are this many times smaller than the size asks. It matters less in a wider shot.
fn shrinking_cost(ratio: f64, size: ShotSize) -> f64 {
    let (allowed, weight) = match size {
        ShotSize::Wide => (1.4, 1.0),
        ShotSize::Full => (1.2, 1.5),
        _ => (1.12, 3.0),
    };
    weight * (ratio - allowed).max(0.0)
}

/// A pan sees its subjects from other angles than the one that was solved, so it may crop them.
fn cropping_cost(stage: &Stage, layout: &Layout, views: &[View]) -> f64 {
    let mut furthest = 1.0;
    for (&view, points) in views.iter().zip(&layout.points) {
        let projection = stage.projection(view);
        let reaches = points
            .iter()
            .map(|&point| projection.point(point).unwrap_or(DVec2::splat(9.0)).abs().max_element());
        furthest = reaches.fold(furthest, f64::max);
    }
    8.0 * (furthest - 1.0)
}

fn progress(index: usize, count: usize) -> f64 {
    index as f64 / (count - 1) as f64
}

fn dolly(views: &mut [View], movement: Option<CameraMove>) {
    let [from, to] = match movement {
        Some(CameraMove::Push) => [DOLLY, 1.0],
        Some(CameraMove::Pull) => [1.0, DOLLY],
        _ => return,
    };
    let count = views.len();
    for (index, view) in views.iter_mut().enumerate() {
        view.position = view.look.lerp(view.position, from + (to - from) * progress(index, count));
    }
}

/// It passes the setup's direction halfway through, at a distance that holds the subjects from every side.
fn orbit(stage: &Stage, shot: &Shot, layout: &Layout, setup: Setup) -> Vec<View> {
    let count = layout.anchors.len();
    let sweep = (ORBIT_SPEED * shot.length()).clamp(ORBIT_SWEEP[0], ORBIT_SWEEP[1]);
    let back_at = |index: usize| {
        direction_from_degrees(setup.yaw + sweep * (progress(index, count) - 0.5), setup.pitch)
    };
    let fits = Vec::from_iter((0..count).map(|index| layout.followed.fit(stage, back_at(index), setup.lens)));
    let distance = fits.iter().map(|fit| fit.distance + fit.look.with_y(0.0).length()).fold(0.0, f64::max);
    let rise = DVec3::Y * fits[count / 2].look.y;
    let view = |(index, &anchor): (usize, &DVec3)| View {
        position: anchor + rise + back_at(index) * distance,
        look: anchor + rise,
        fov: fov_of(setup.lens),
    };
    layout.anchors.iter().enumerate().map(view).collect()
}

/// For a key with `pos`: the camera pans from there, and zooms to the size unless it has a `fov`.
pub fn from_position(
    stage: &Stage,
    shot: &Shot,
    layout: &Layout,
    position: Target,
    samples: &[Sample],
) -> Vec<View> {
    let positions = Vec::from_iter(
        samples.iter().map(|sample| stage.frame(sample.t).locate(position).unwrap_or_default()),
    );
    let offsets = positions.iter().zip(&layout.anchors).map(|(&position, &anchor)| position - anchor);
    let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(DVec3::Z);
    let back = nearest.normalize_or(DVec3::Z);
    let mut lens = layout.lens;
    if shot.fov.is_none() {
        // The distance is nearly in inverse proportion to the lens, so a few rounds settle it.
        for _ in 0..4 {
            let distance = layout.followed.fit(stage, back, lens).distance;
            lens = (lens * distance / nearest.length().max(stage.near)).min(2.0);
        }
    }
    let fit = layout.followed.fit(stage, back, lens);
    // The offset is measured across the picture, so it turns as the camera does.
    let across = fit.look.dot(DVec3::Y.cross(back).normalize_or_zero());
    let view = |(&position, &anchor): (&DVec3, &DVec3)| {
        let right = DVec3::Y.cross(position - anchor).normalize_or_zero();
        View { position, look: anchor + right * across + DVec3::Y * fit.look.y, fov: fov_of(lens) }
    };
    positions.iter().zip(&layout.anchors).map(view).collect()
}

/// A share of the way from `view` to what it would be if it were changed as `from` is to `to`. It goes round what it
/// looks at, and not through.
pub fn shifted(view: View, [from, to]: [View; 2], share: f64) -> View {
    let polar = |view: View| {
        let back = view.position - view.look;
        let pitch = libm::atan2(back.y, back.with_y(0.0).length()).to_degrees();
        DVec3::new(yaw_of(back), pitch, back.length())
    };
    let mut change = polar(to) - polar(from);
    change.x -= 360.0 * (change.x / 360.0).round();
    let DVec3 { x: yaw, y: pitch, z: distance } = polar(view) + change * share;
    let look = view.look + (to.look - from.look) * share;
    View {
        position: look + direction_from_degrees(yaw, pitch) * distance,
        look,
        fov: view.fov + (to.fov - from.fov) * share,
    }
}
