//! The camera of a level that is given alone: a spline through three views.

use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::builder::LevelBuilder;
use super::faces::PropFaces;
use crate::anim::Ease;
use crate::document::{Camera, CameraKey, InlineOrFile, Style, Target};

const SECONDS_BETWEEN_VIEWS: f64 = 4.0;
/// The camera keeps this many metres from any face.
const CLEARANCE: f64 = 1.0;
/// The camera goes at most this many metres from the player's view to the next.
const LONGEST_FIRST_MOVE: f64 = 8.0;

/// In the level's space.
pub struct View {
    pub eye: DVec3,
    pub target: DVec3,
}

/// Gives the level a camera that goes through the `views`, if the scene asks for one. `fov` is in degrees.
pub fn add(views: [View; 3], fov: f64, builder: &mut LevelBuilder) {
    if !builder.options.has_flythrough {
        return;
    }
    let key = |(index, view): (u8, View)| CameraKey {
        t: SECONDS_BETWEEN_VIEWS * f64::from(index),
        pos: Some(view.eye.into()),
        look: Some(Target::Point(view.target)),
        fov: None,
        ease: None,
        cut: false,
        roll: None,
        shake: None,
        follow: None,
        fade: None,
        fade_colour: None,
        dissolve: None,
        framing: Default::default(),
        place: builder.place.clone(),
    };
    let keys = (0..).zip(views).map(key).collect();
    // Levels lay large faces close together, which snapping would make flicker.
    let style = Style { vertex_snap: Some(false), ..Style::default() };
    let camera = Camera { fov: Some(fov), ease: Ease::Spline, style, keys, ..Camera::default() };
    builder.scene.camera = InlineOrFile::Inline(Arc::new(camera));
}

/// As `add`, with views that start at the player's `eye` and keep clear of the props so far. `gaze` is of unit length.
pub fn add_from_player(eye: DVec3, gaze: DVec3, fov: f64, builder: &mut LevelBuilder) {
    if builder.options.has_flythrough {
        let views = explore(&PropFaces::of_props(&builder.scene.props), eye, gaze);
        add(views, fov, builder);
    }
}

/// Starts with the player's view, goes forward, and then swings round the level's middle on its freer side.
fn explore(faces: &PropFaces, eye: DVec3, gaze: DVec3) -> [View; 3] {
    let mut middle = median(&faces.centres).unwrap_or(eye);
    if (middle - eye).with_y(0.0).length() < 2.0 {
        middle = eye + gaze * 6.0;
    }
    let distance = eye.distance(middle);
    let forward = gaze.with_y(0.0).normalize_or(DVec3::NEG_Z);
    let second = faces.advance(eye, forward * (0.3 * distance).min(LONGEST_FIRST_MOVE), CLEARANCE);
    let [left, right] = [-0.7, 0.7].map(|radians| {
        let goal = middle + DQuat::from_rotation_y(radians) * (eye - middle) + DVec3::Y * 0.15 * distance;
        faces.advance(second, goal - second, CLEARANCE)
    });
    let third = if left.distance(second) > right.distance(second) + 1e-6 { left } else { right };
    [
        View { eye, target: eye + gaze * distance },
        View { eye: second, target: (second + gaze * distance).lerp(middle, 0.5) },
        View { eye: third, target: middle },
    ]
}

/// Along each axis apart. `None` without points.
fn median(points: &[DVec3]) -> Option<DVec3> {
    let last = points.len().checked_sub(1)?;
    Some(DVec3::from_array([0, 1, 2].map(|axis| {
        let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
        values.sort_by(f64::total_cmp);
        values[points.len() / 2].midpoint(values[last / 2])
    })))
}
