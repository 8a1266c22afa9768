//! Measures what a camera shows, and how a cut changes that. Shots are chosen and reviewed by the same measures.

use glam::{DAffine3, DVec2, DVec3};

use super::CameraState;

/// From world space to the picture.
#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: CameraState,
    world_to_camera: DAffine3,
    /// Half the view's width and height: at a depth of one, or at any depth without perspective.
    half_size: DVec2,
}

impl Projection {
    pub fn new(camera: CameraState, aspect: f64) -> Self {
        let half_size = DVec2::new(aspect, 1.0) * camera.half_height();
        Self { camera, world_to_camera: camera.world_to_camera(), half_size }
    }

    /// How far in front of the camera a point is.
    pub fn depth(&self, point: DVec3) -> f64 {
        -self.world_to_camera.transform_point3(point).z
    }

    /// From -1 to 1 across the picture, rightward and upward. `None` behind the camera.
    pub fn point(&self, point: DVec3) -> Option<DVec2> {
        let local = self.world_to_camera.transform_point3(point);
        (local.z < 0.0).then(|| local.truncate() / self.half_size_at(-local.z))
    }

    /// The point at this depth that shows at a point of the picture.
    pub fn in_world(&self, point: DVec2, depth: f64) -> DVec3 {
        let local = (point * self.half_size_at(depth)).extend(-depth);
        self.camera.position + self.world_to_camera.matrix3.transpose() * local
    }

    pub fn shows(&self, point: DVec3) -> bool {
        self.point(point).is_some_and(|point| point.abs().max_element() < 1.0)
    }

    /// The share of the picture's height that a length takes at a point.
    pub fn share(&self, length: f64, point: DVec3) -> f64 {
        length / (2.0 * self.half_size_at(self.depth(point)).y)
    }

    fn half_size_at(&self, depth: f64) -> DVec2 {
        if self.camera.ortho.is_some() { self.half_size } else { self.half_size * depth }
    }

    fn forward(&self) -> DVec3 {
        -self.world_to_camera.matrix3.row(2)
    }
}

/// The views on the two sides of a cut.
#[derive(Clone, Copy)]
pub struct Cut {
    pub before: Projection,
    pub after: Projection,
}

impl Cut {
    /// The degrees by which the view of a point changes: the camera's turn, or its move round the point if that is more.
    pub fn turn(&self, point: DVec3) -> f64 {
        let turn = self.before.forward().angle_between(self.after.forward());
        let [from, to] = [self.before, self.after].map(|view| view.camera.position - point);
        let is_flat = self.after.camera.ortho.is_some();
        if is_flat { turn } else { turn.max(from.angle_between(to)) }.to_degrees()
    }

    /// How many times as large a thing at this point is in one view as in the other. It is at least 1.
    pub fn scaling(&self, point: DVec3) -> f64 {
        let ratio = self.after.share(1.0, point) / self.before.share(1.0, point);
        ratio.max(1.0 / ratio)
    }

    /// Whether the cameras are on opposite sides of a line, each by at least this sine.
    pub fn crosses(&self, line: [DVec3; 2], min_sine: f64) -> bool {
        let [from, to] = [self.before, self.after].map(|view| side_of_line(line, view.camera.position));
        from * to < 0.0 && from.abs().min(to.abs()) >= min_sine
    }
}

/// The sine of a point's angle from a line, seen from above and about the line's middle. Its sign tells the side.
pub fn side_of_line([start, end]: [DVec3; 2], point: DVec3) -> f64 {
    let offset = (point - start.midpoint(end)).with_y(0.0);
    // Between the ends, a small step aside would otherwise be a large angle.
    let distance = offset.length().max(start.distance(end) / 2.0).max(f64::MIN_POSITIVE);
    level(end - start).cross(offset).y / distance
}

/// How squarely two heads face each other, seen from above: the lesser of their cosines. Each is a place and a front.
pub fn facing_each_other([a, a_front]: [DVec3; 2], [b, b_front]: [DVec3; 2]) -> f64 {
    let along = level(b - a);
    level(a_front).dot(along).min(-level(b_front).dot(along))
}

fn level(direction: DVec3) -> DVec3 {
    direction.with_y(0.0).normalize_or_zero()
}
