//! Moves a rough arm to the middle of the limb, finds its shoulder, and places its joints along it.

use glam::{DVec2, DVec3};

use super::arm_search::{ELBOW_SHARE, RoughArm, UPPER_ARM, USUAL_LENGTH, WRIST_SHARE};
use super::grid::{PIXEL, index_of, middle_of, ramp};
use super::half::Half;
use crate::base::math::median;

/// An arm's radius is measured if this many of its sections have both edges.
const FEWEST_SECTIONS: usize = 5;
/// Otherwise it is half of the arm's thickness, within these limits.
const HIDDEN_RADIUS: [f64; 2] = [0.02, 0.045];
/// A section that is wider than this many radii takes in more than the arm, as does an edge that is further away.
const WIDEST_SECTION: f64 = 3.4;
const FURTHEST_EDGE: f64 = 2.2;
/// The thickest that an arm is, in radii, and the thickness that any arm may have. Anything more is hair or a weapon.
const THICKEST: f64 = 5.5;
const ANY_THICKNESS: f64 = 0.14;
/// The path in depth has a point every so many pixels, and changes by at most `STEEPEST` between them.
const PATH_STEP: usize = 5;
const STEEPEST: f64 = 0.05;
/// The length next to the shoulder in which the arm's middle is not trusted, because it merges with the trunk.
const ARMPIT: f64 = 0.06;
/// Arms are the same length. If they seem to differ by more than this factor, one holds something or is partly hidden.
const MISMATCH: f64 = 1.12;

/// The middle of an arm as seen from the front, in its half's space.
pub struct Arm {
    /// About a pixel apart, from near the shoulder to the fingertips.
    points: Vec<DVec2>,
    radius: f64,
    /// The share of its length that has an edge on both sides.
    pub free: f64,
}

/// A place on a rough arm, and the distances across it to the limb's edges.
struct Section {
    point: DVec2,
    outwards: DVec2,
    outer: Option<f64>,
    inner: Option<f64>,
}

impl Section {
    fn width(&self) -> Option<f64> {
        Some(self.outer? + self.inner?)
    }

    /// How far outwards the limb's middle is.
    fn shift(&self, radius: f64) -> Option<f64> {
        let outer = self.outer?;
        match self.width() {
            Some(width) if width < WIDEST_SECTION * radius => Some(outer - width / 2.0),
            _ => (outer < FURTHEST_EDGE * radius).then_some(outer - radius),
        }
    }
}

impl Arm {
    pub fn trace(half: &Half, rough: &RoughArm) -> Self {
        let sections = sections(half, rough);
        let count = sections.len();
        let widths: Vec<_> = sections[..count * 3 / 4].iter().filter_map(Section::width).collect();
        let radius = if widths.len() >= FEWEST_SECTIONS {
            median(widths).unwrap_or(0.0) / 2.0
        } else {
            let thickness =
                median(sections[count / 2..].iter().map(|section| half.thickness_at(section.point)));
            (thickness.unwrap_or(0.0) / 2.0).clamp(HIDDEN_RADIUS[0], HIDDEN_RADIUS[1])
        };
        let shifts: Vec<_> =
            (0..count).filter_map(|at| Some((at as f64, sections[at].shift(radius)?))).collect();
        let centred = |(at, section): (usize, &Section)| {
            section.point + section.outwards * interpolate(&shifts, at as f64)
        };
        let mut points: Vec<_> = sections.iter().enumerate().map(centred).collect();
        points.extend(fingers(half, points[count - 1], rough.directions[1]));
        let free = sections.iter().filter_map(Section::width).count() as f64 / count as f64;
        Self { points, radius, free }
    }

    /// Goes up the line of the upper arm, until it enters the trunk or comes to the top of the shoulder.
    pub fn shoulder(&self, half: &Half, neck: f64) -> DVec2 {
        /// The sines of the slopes at which an arm meets the top of the shoulder, and at which it misses the trunk.
        const SLOPING: f64 = 0.4;
        const HANGING: f64 = 0.9;
        /// The least distance of the joint from the midline, and the most by which the shoulder's top is under the neck.
        const INNERMOST: f64 = 0.05;
        const LOWEST_TOP: f64 = 0.12;
        let (mut joint, direction) =
            line_through(&self.points[self.points.len() / 6..self.points.len() * 3 / 5]);
        let inmost = if -direction.y < HANGING { self.socket(half, joint, direction) } else { INNERMOST };
        let is_at_top = |point: DVec2| {
            let is_bare =
                half.width(index_of(point.y)) > point.x && !half.is_solid(point + DVec2::Y * self.radius);
            point.y > neck - 0.7 * self.radius - 1.5 * PIXEL || is_bare && point.y > neck - LOWEST_TOP
        };
        for _ in 0..2 * self.points.len() {
            let next = joint - direction * (PIXEL / 2.0);
            if next.x < inmost || -direction.y > SLOPING && is_at_top(next) {
                break;
            }
            joint = next;
        }
        joint
    }

    /// The x at which an outstretched arm is jointed, from the trunk's width under it.
    fn socket(&self, half: &Half, on_arm: DVec2, direction: DVec2) -> f64 {
        /// The joint's x by the trunk's half-width. A wide trunk is mostly clothes or fat, so the joint is further in.
        const BY_TRUNK: [(f64, f64); 2] = [(0.03, 0.06), (0.4, 0.3)];
        /// A factor on that by the shoulder's height, as squat figures are jointed further in still.
        const BY_HEIGHT: [(f64, f64); 2] = [(0.4, 0.8), (0.7, 1.0)];
        const CHEST_ROWS: i32 = 14;
        let armpit = index_of(self.points[0].y - self.radius) - 3;
        let trunk = |y: i32| {
            let under_arm = on_arm.x + ((middle_of(y) - on_arm.y) * direction.x + self.radius) / direction.y;
            if direction.y < -0.3 { half.width(y).min(under_arm) } else { half.width(y) }
        };
        let width = median((armpit - CHEST_ROWS..armpit).map(trunk)).unwrap_or(0.0);
        ramp(width, BY_TRUNK) * ramp(self.points[0].y, BY_HEIGHT)
    }

    /// The arm's middle with its depth, from the shoulder to the fingertips.
    pub fn path(&self, half: &Half, shoulder: DVec2, chest_z: f64) -> Vec<DVec3> {
        let thickest = (THICKEST * self.radius).max(ANY_THICKNESS);
        let depth =
            |point: DVec2| if half.thickness_at(point) < thickest { half.depth(point, 1) } else { None };
        let last = self.points.len() - 1;
        let first = (0..last / 2).rfind(|&at| self.points[at].distance(shoulder) < ARMPIT).unwrap_or(0);
        let mut z = depth(shoulder)
            .or_else(|| self.points[first..].iter().copied().find_map(depth))
            .unwrap_or(chest_z);
        let mut path = vec![shoulder.extend(z)];
        for at in (first + 1..=last).filter(|at| (last - at).is_multiple_of(PATH_STEP)) {
            let reach = at.min(last - at).min(PATH_STEP / 2);
            let point = mean(&self.points[at - reach..=at + reach]);
            z += (depth(point).unwrap_or(z) - z).clamp(-STEEPEST, STEEPEST);
            path.push(point.extend(z));
        }
        path
    }
}

/// The shoulder, the elbow, the wrist and the fingertips on each of the two paths.
pub fn joints(paths: &[Vec<DVec3>; 2]) -> [[DVec3; 4]; 2] {
    let [a, b] =
        paths.each_ref().map(|path| path.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>());
    let usual = ramp(paths[0][0].y, USUAL_LENGTH);
    let likelier = if (a - usual).abs() < (b - usual).abs() { a } else { b };
    let length = if a.max(b) < MISMATCH * a.min(b) { a.midpoint(b) } else { likelier };
    [(&paths[0], a), (&paths[1], b)].map(|(path, own)| {
        [0.0, ELBOW_SHARE, WRIST_SHARE, 1.0].map(|share| along(path, share * length.min(own * MISMATCH)))
    })
}

fn sections(half: &Half, rough: &RoughArm) -> Vec<Section> {
    let [upper, lower] = rough.directions;
    let section = |step: usize| {
        let before = step.min(UPPER_ARM);
        let point = rough.shoulder + (upper * before as f64 + lower * (step - before) as f64) * PIXEL;
        let outwards = if step < UPPER_ARM { upper.perp() } else { lower.perp() };
        Section { point, outwards, outer: half.edge(point, outwards), inner: half.edge(point, -outwards) }
    };
    (0..=UPPER_ARM + rough.forearm).map(section).collect()
}

/// Goes on from the end of a rough arm to the end of its fingers, which are too thin for a straight line to stay in.
fn fingers(half: &Half, from: DVec2, direction: DVec2) -> Vec<DVec2> {
    /// In pixels: the longest fingers, how far to the side they may be, and where nothing else may be.
    const LONGEST: i32 = 19;
    const SPREAD: i32 = 4;
    const CLEARANCE: i32 = 7;
    let (mut points, mut last) = (Vec::new(), 0);
    for step in 1..=LONGEST {
        let at =
            |side: i32| from + (direction * f64::from(step) + direction.perp() * f64::from(side)) * PIXEL;
        let is_solid = |side| half.is_solid(at(side));
        if step > last + 2
            || is_solid(-SPREAD) && is_solid(SPREAD)
            || is_solid(-CLEARANCE)
            || is_solid(CLEARANCE)
        {
            break;
        }
        let hits: Vec<_> = (-SPREAD..=SPREAD).filter(|&side| is_solid(side)).map(at).collect();
        if !hits.is_empty() {
            points.push(mean(&hits));
            last = step;
        }
    }
    points
}

/// The value at `x` of the line through points `(x, value)`. It is 0 if there are none.
fn interpolate(points: &[(f64, f64)], x: f64) -> f64 {
    match points.windows(2).find(|pair| x <= pair[1].0) {
        Some(pair) => ramp(x, [pair[0], pair[1]]),
        None => points.last().map_or(0.0, |last| last.1),
    }
}

fn mean(points: &[DVec2]) -> DVec2 {
    points.iter().sum::<DVec2>() / points.len() as f64
}

/// The middle and the direction of the least-squares line through evenly spaced points.
fn line_through(points: &[DVec2]) -> (DVec2, DVec2) {
    let middle = (points.len() - 1) as f64 / 2.0;
    let slope: DVec2 = points.iter().enumerate().map(|(at, &point)| point * (at as f64 - middle)).sum();
    (mean(points), slope.normalize_or(DVec2::NEG_Y))
}

/// The point at a distance along a path, or its end.
fn along(path: &[DVec3], mut distance: f64) -> DVec3 {
    for ends in path.windows(2) {
        let length = ends[0].distance(ends[1]);
        if distance < length {
            return ends[0].lerp(ends[1], distance / length);
        }
        distance -= length;
    }
    path[path.len() - 1]
}
