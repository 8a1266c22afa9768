//! The camera of a level that is given alone, and the questions that finding its way asks.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::builder::LevelBuilder;
use crate::anim::Ease;
use crate::base::limits;
use crate::base::math::{Bounds, Transform, rotation_from_degrees};
use crate::base::triangle_tree::TriangleTree;
use crate::document::{Camera, CameraKey, InlineOrFile, Model, Object, Style, Target};

const SECONDS_A_LEG: f64 = 4.0;
/// In metres: the camera keeps this far from any face, and goes at most this far on its first leg.
const CLEARANCE: f64 = 1.0;
const LONGEST_LEG: f64 = 8.0;

/// Each view is where the camera is, and what it looks at.
pub fn film(builder: &mut LevelBuilder, fov: f64, views: [[DVec3; 2]; 3]) {
    let key = |(index, [eye, look]): (u8, [DVec3; 2])| CameraKey {
        t: SECONDS_A_LEG * f64::from(index),
        pos: Some(eye.into()),
        look: Some(Target::Point(look)),
        fov: None,
        ease: None,
        cut: false,
        roll: None,
        shake: None,
        follow: None,
        fade: None,
        place: builder.place.clone(),
    };
    // Levels lay large faces close together, which snapping would make flicker.
    let style = Style { vertex_snap: Some(false), ..Style::default() };
    let camera = Camera {
        fov: Some(fov),
        ease: Ease::Spline,
        style,
        keys: (0..).zip(views).map(key).collect(),
        ..Camera::default()
    };
    if builder.options.has_flythrough {
        builder.scene.camera = InlineOrFile::Inline(Arc::new(camera));
    }
}

/// From a model to the level.
pub fn placement(prop: &Object) -> DAffine3 {
    let (rotation, scale) =
        (rotation_from_degrees(prop.rotation.unwrap_or_default()), prop.scale.unwrap_or(DVec3::ONE));
    Transform { translation: prop.position.offset, rotation, scale }.matrix()
}

/// The faces of some props, where they are at the start.
pub struct Faces {
    tree: TriangleTree<'static>,
    /// The middle of each prop.
    centres: Vec<DVec3>,
}

impl Faces {
    pub fn of<'a>(models: impl Iterator<Item = (&'a Model, DAffine3)>) -> Self {
        let (mut points, mut triangles, mut centres) = (Vec::new(), Vec::new(), Vec::new());
        for (model, placement) in models.filter(|(model, _)| model.strokes.is_none()) {
            let first = points.len();
            // The way only has to be plausible, so what is past this is not looked at.
            if first + model.vertices.len() > limits::LEVEL_VERTICES {
                break;
            }
            points.extend(model.vertices.iter().map(|&point| placement.transform_point3(point)));
            centres.extend(Bounds::around(points[first..].iter().copied()).map(|bounds| bounds.centre()));
            for corners in model
                .meshes
                .iter()
                .flat_map(|mesh| mesh.faces.iter().map(|face| &mesh.corners[face.corners.clone()]))
            {
                triangles.extend(
                    corners[1..]
                        .windows(2)
                        .map(|pair| [corners[0], pair[0], pair[1]].map(|corner| first + corner as usize)),
                );
            }
        }
        Self { tree: TriangleTree::new(points, triangles), centres }
    }

    /// Of the props so far that `counts`, and that are neither attached nor backdrops.
    pub fn of_props(builder: &LevelBuilder, counts: impl Fn(&Object) -> bool) -> Self {
        let props = builder
            .scene
            .props
            .iter()
            .filter(|prop| prop.attach.is_none() && !prop.scenery.is_backdrop && counts(prop));
        Self::of(props.filter_map(|prop| {
            if let InlineOrFile::Inline(model) = &prop.model {
                Some((&**model, placement(prop)))
            } else {
                None
            }
        }))
    }

    /// The height of the highest upward face that is not above the point.
    pub fn floor_below(&self, point: DVec3) -> Option<f64> {
        const DROP: f64 = 1e5;
        let tops = self.tree.hits(point + DVec3::Y * 1e-6, DVec3::Y * -DROP).filter(|hit| hit.is_front);
        tops.map(|hit| ((point.y + 1e-6 - hit.along * DROP) * 1e7).round() / 1e7).reduce(f64::max)
    }

    /// As far along `way` as is clear.
    fn advance(&self, from: DVec3, way: DVec3) -> DVec3 {
        let (unit, length) = way.normalize_and_length();
        let hits = self.tree.hits(from, unit * (length + CLEARANCE));
        from + unit
            * hits.map(|hit| hit.along * (length + CLEARANCE) - CLEARANCE).fold(length, f64::min).max(0.0)
    }

    /// Starts with the player's own view, goes forward, and then swings round the level's middle on its freer side.
    pub fn wander(&self, eye: DVec3, view: DVec3) -> [[DVec3; 2]; 3] {
        let median = |axis: usize| {
            let mut all: Vec<_> = self.centres.iter().map(|centre| centre[axis]).collect();
            all.sort_by(f64::total_cmp);
            all.get(all.len() / 2).map_or(eye[axis], |upper| upper.midpoint(all[(all.len() - 1) / 2]))
        };
        let (ahead, middle) =
            (view.with_y(0.0).normalize_or(DVec3::NEG_Z), DVec3::from_array([0, 1, 2].map(median)));
        let middle = if (middle - eye).with_y(0.0).length() < 2.0 { eye + view * 6.0 } else { middle };
        let away = eye.distance(middle);
        let second = self.advance(eye, ahead * (0.3 * away).min(LONGEST_LEG));
        let swung = |radians: f64| {
            self.advance(
                second,
                middle + DQuat::from_rotation_y(radians) * (eye - middle) + DVec3::Y * 0.15 * away - second,
            )
        };
        let [left, right] = [-0.7, 0.7].map(swung);
        let third = if left.distance(second) > right.distance(second) + 1e-6 { left } else { right };
        [[eye, eye + view * away], [second, (second + view * away).lerp(middle, 0.5)], [third, middle]]
    }
}
