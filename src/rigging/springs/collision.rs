//! Turns a joint about its head until it is clear of a box or of the floor. All is in world space, unless it says otherwise.

use glam::{DAffine3, DVec3};

use crate::anim::{BoxFace, Probe};

/// A joint whose head is too deep in an obstacle to get clear leans out by at most this sine, and does not stand on end.
const MAX_LEAN: f64 = 0.9;
/// A point leaves a box by a face other than its home only if the cosine of the joint with that face's normal is less.
const MAX_EXIT_COSINE: f64 = 0.8;
/// A face presses a joint against the floor if the cosine of its normal with straight down is more.
const MIN_PRESSING_COSINE: f64 = 0.5;

/// A joint as a line.
pub struct Segment {
    pub head: DVec3,
    /// Unit length.
    pub direction: DVec3,
    /// Above zero.
    pub length: f64,
    /// The least height of its tail.
    pub floor: f64,
    /// The way that it gives when it is pressed exactly along its length.
    pub buckles_toward: DVec3,
}

impl Segment {
    pub fn point(&self, share: f64) -> DVec3 {
        self.head + self.direction * (share * self.length)
    }

    /// As it rises it slides toward `animated`, which is a unit vector. A joint could otherwise lie in any direction, and
    /// two blocks would not agree on which.
    pub fn rise_to_floor(&mut self, animated: DVec3) {
        let depth = self.floor - self.point(1.0).y;
        if depth > 0.0 {
            self.direction += animated.with_y(0.0) * (depth / self.length).min(1.0);
            self.push(1.0, DVec3::Y, depth);
            self.direction = self.direction.normalize_or(animated);
        }
    }

    /// Moves the point at `share` of its length by `depth` along the unit vector `normal`, with the least turn.
    fn push(&mut self, share: f64, normal: DVec3, depth: f64) {
        let cosine = self.direction.dot(normal);
        let wanted = (cosine + depth / (share * self.length)).min(MAX_LEAN);
        if wanted <= cosine {
            return;
        }
        // The nudge is far too small to see, and larger than any rounding.
        let nudged = self.direction + self.buckles_toward * 1e-6;
        let across = nudged.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        self.direction = normal * wanted + across * (1.0 - wanted * wanted).max(0.0).sqrt();
    }

    /// `was_home` says whether the point was beyond its home face at the last step, and is set for the next. Such a point
    /// goes back through that face however deep it has got, so fast motion does not carry it through.
    pub fn avoid(&mut self, probe: &Probe, world_to_box: &DAffine3, was_home: &mut bool) {
        let Probe { share, ref bounds, home, .. } = *probe;
        let point = world_to_box.transform_point3(self.point(share));
        let is_home = home.distance(bounds, point) >= 0.0;
        let came_from_home = std::mem::replace(was_home, is_home);
        if is_home {
            return;
        }
        let mut on_face = point;
        on_face[home.axis] = bounds.min[home.axis];
        let gradient_of = |face: BoxFace| world_to_box.matrix3.row(face.axis) * face.sign;
        let presses_down =
            |face: BoxFace| -gradient_of(face).y > MIN_PRESSING_COSINE * gradient_of(face).length();
        let exit = if came_from_home && bounds.contains(on_face) {
            home
        } else if !bounds.contains(point) {
            return;
        } else if presses_down(home) {
            home
        } else {
            nearest_exit(probe, point, world_to_box.transform_vector3(self.direction).normalize_or_zero())
        };
        *was_home = exit == home;
        let gradient = gradient_of(exit);
        let Some(normal) = gradient.try_normalize() else { return };
        let mut depth = -exit.distance(bounds, point) / gradient.length();
        // A cape under a body that lies on it stays there, and is not squeezed out at the side.
        if presses_down(exit) {
            depth = depth.min(share * (self.point(1.0).y - self.floor));
        }
        self.push(share, normal, depth);
    }
}

/// The face by which a point leaves its box. It is never the one opposite its home, so a joint that has got to the wrong
/// side comes back. `point` and `direction` are in the box's space.
fn nearest_exit(probe: &Probe, point: DVec3, direction: DVec3) -> BoxFace {
    let sides = BoxFace::all()
        .filter(|face| face.axis != probe.home.axis && direction[face.axis].abs() < MAX_EXIT_COSINE);
    let distance = |face: BoxFace| face.distance(&probe.bounds, point);
    sides.fold(probe.home, |best, face| if distance(face) > distance(best) { face } else { best })
}
