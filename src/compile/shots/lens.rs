//! Solves how near a camera can come, from a given direction and with a given lens, and still hold some points.

use glam::{DVec2, DVec3};

use super::stage::Stage;
use crate::document::ShotSize;

/// A subject that faces well to one side has its middle this far toward the other edge of the picture.
const LEAD_ROOM: f64 = 0.27;
/// When the picture is taller than a figure needs, this share of the spare height goes above it, up to `MAX_HEADROOM`.
const HEADROOM_SHARE: f64 = 0.35;
const MAX_HEADROOM: f64 = 0.3;
/// The camera stays this many times its near distance in front of every point.
const NEAR_MARGIN: f64 = 3.0;
/// The tangents of half the widest view that is chosen, across and up: 105 and 95 degrees.
const WIDEST: DVec2 = DVec2::new(1.3, 1.1);

/// The part of the picture that the points must be in, as distances from its middle. Its edges are at 1.
#[derive(Clone, Copy)]
pub struct Window {
    side: f64,
    top: f64,
    bottom: f64,
    /// Figures are kept near the top, and things in the middle.
    is_for_figure: bool,
}

impl Window {
    /// It leaves most of the subtitles' room clear.
    pub const FOR_THING: Self = Self { side: 0.9, top: 0.9, bottom: 0.72, is_for_figure: false };

    pub fn for_figures(size: ShotSize, count: usize) -> Self {
        let [side, top, bottom] = match size {
            ShotSize::ExtremeClose => [0.95, 0.96, 0.9],
            ShotSize::Close | ShotSize::MediumClose | ShotSize::Medium => [0.88, 0.85, 0.97],
            ShotSize::Full => [0.86, 0.83, 0.83],
            ShotSize::Wide => [0.8, 0.85, 0.85],
        };
        // People at the very edges of the picture look pushed out of it.
        Self { side: if count > 1 { 0.8 } else { side }, top, bottom, is_for_figure: true }
    }
}

/// What the picture must hold.
pub struct Cloud {
    /// Relative to the middle of the subjects.
    pub points: Vec<DVec3>,
    pub window: Window,
    /// Room is left on the side that this points to: up to `LEAD_ROOM` for a unit vector, and more for a longer one.
    pub gaze: DVec3,
    /// The picture shows at least twice this height at the subjects' distance.
    pub least_half_height: f64,
}

/// Where a camera goes, relative to the middle of the subjects.
#[derive(Clone, Copy)]
pub struct Fit {
    /// The point of the view's axis that is as far off as the subjects are.
    pub look: DVec3,
    pub distance: f64,
}

impl Cloud {
    /// `back` is the unit vector toward the camera, and `lens` is the tangent of half the vertical field of view.
    pub fn fit(&self, stage: &Stage, back: DVec3, lens: f64) -> Fit {
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        let up = back.cross(right);
        let half = DVec2::new(stage.aspect, 1.0) * lens;
        // Each edge of the window is a plane through the camera, with this slope. It is slid until it touches a point.
        let [side, top, bottom] =
            [self.window.side * half.x, self.window.top * half.y, self.window.bottom * half.y];
        let reach =
            |normal: DVec3| self.points.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max);
        let [to_right, to_left] = [right, -right].map(|outward| reach(outward + back * side));
        let to_top = reach(up + back * top);
        let to_bottom = reach(back * bottom - up);
        let distance = ((to_right + to_left) / (2.0 * side))
            .max((to_top + to_bottom) / (top + bottom))
            .max(self.least_half_height / lens)
            .max(reach(back).max(0.0) + NEAR_MARGIN * stage.near);

        // One pair of planes has set the distance, and the camera may slide between the other pair.
        let spare_x = (side * distance - (to_right + to_left) / 2.0).max(0.0);
        let most_lead = self.gaze.length().max(1.0);
        let lead = LEAD_ROOM * (2.0 * self.gaze.dot(right)).clamp(-most_lead, most_lead) * half.x * distance;
        let x = (to_right - to_left) / 2.0 + lead.max(-spare_x).min(spare_x);
        let spare_y = (top + bottom) * distance - to_top - to_bottom;
        let headroom = if self.window.is_for_figure {
            (HEADROOM_SHARE * spare_y).min(MAX_HEADROOM * half.y * distance)
        } else {
            spare_y / 2.0
        };
        let y = to_top - top * distance + headroom;

        let Some(height) = stage.ortho else { return Fit { look: right * x + up * y, distance } };
        // The height of this view is fixed, so the head is kept in it if nothing else is.
        let y = ((reach(up) - reach(-up)) / 2.0).max(reach(up) - self.window.top * height / 2.0);
        Fit { look: right * (reach(right) - reach(-right)) / 2.0 + up * y, distance }
    }
}

/// Closer shots get longer lenses, so that faces keep their shape. A tall picture keeps some of its width.
pub fn usual_lens(size: ShotSize, stage: &Stage) -> f64 {
    let fov = match size {
        // Here the lens only sets the distance, and the near plane of a far camera cuts through less.
        _ if stage.ortho.is_some() => 20.0,
        ShotSize::ExtremeClose => 22.0,
        ShotSize::Close => 26.0,
        ShotSize::MediumClose => 30.0,
        ShotSize::Medium => 34.0,
        ShotSize::Full => 40.0,
        ShotSize::Wide => 46.0,
    };
    lens_of(fov) / stage.aspect.min(1.0).sqrt()
}

/// The lens that shows `factor` times as much, or else the widest that is still good to look through.
pub fn widened(lens: f64, factor: f64, aspect: f64) -> f64 {
    (lens * factor).min(WIDEST.y).min(WIDEST.x / aspect).max(lens)
}

pub fn lens_of(fov: f64) -> f64 {
    libm::tan(fov.to_radians() / 2.0)
}

pub fn fov_of(lens: f64) -> f64 {
    (2.0 * libm::atan(lens).to_degrees()).clamp(0.1, 170.0)
}
