//! Makes humanoid meshes of many builds, poses and clothes, with the places of their joints. Each is about one unit tall.

use std::f64::consts::{SQRT_2, TAU};
use std::ops::Range;

use glam::{DAffine3, DVec3, dvec3};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::support::seeded;

/// The same random numbers on each run.
pub struct Dice(TestRunner);

impl Dice {
    pub fn new() -> Self {
        Self(TestRunner::new(seeded(1)))
    }

    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.new_tree(&mut self.0).unwrap().current()
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.within(0.0..1.0) < probability
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Arms {
    Level,
    Sloping,
    Hanging,
    Touching,
}

#[derive(Clone, Copy, Debug)]
pub enum Extra {
    Skirt,
    Hair,
    Hat,
    Tail,
    Backpack,
    Cape,
    Wings,
    Stand,
}

/// The measures of a body. Widths are from the midline.
#[derive(Clone, Debug)]
pub struct Build {
    pub is_boxy: bool,
    head_height: f64,
    head_width: f64,
    /// The heights of the top of the trunk, and of the shoulder and hip joints.
    top: f64,
    shoulder: f64,
    hip: f64,
    trunk_width: f64,
    /// Shares of the trunk's width.
    trunk_depth: f64,
    waist: f64,
    arm_radius: f64,
    arm_length: f64,
    shoulder_x: f64,
    /// Radians: down from level, and more at the elbow.
    droop: f64,
    bend: f64,
    leg_radius: f64,
    hip_x: f64,
    ankle_x: f64,
    /// The gap between the pieces of a limb.
    gap: f64,
}

impl Build {
    pub fn random(dice: &mut Dice, arms: Arms) -> Self {
        let head_height = if dice.chance(0.5) { dice.within(0.12..0.17) } else { dice.within(0.17..0.45) };
        let top = 1.0 - head_height - dice.within(0.0..0.035);
        let (arm_radius, trunk_width) = (dice.within(0.02..0.042), dice.within(0.075..0.13));
        let shoulder = top - arm_radius - dice.within(0.0..0.015);
        let (droop, bend, outside) = match arms {
            Arms::Level => (-5.0..12.0, 0.0..1.0, -0.2..0.5),
            Arms::Sloping => (30.0..60.0, -4.0..14.0, -0.2..0.5),
            Arms::Hanging => (74.0..85.0, -4.0..8.0, 0.7..1.1),
            Arms::Touching => (87.0..90.0, 0.0..1.0, 0.6..1.0),
        };
        let leg_radius = trunk_width * dice.within(0.35..0.52);
        let hip_x = (trunk_width - leg_radius).max(leg_radius * dice.within(0.95..1.1));
        Self {
            is_boxy: dice.chance(0.35),
            head_height,
            head_width: head_height * dice.within(0.36..0.52),
            top,
            shoulder,
            hip: shoulder * (dice.within(0.58..0.68) - 0.2 * head_height),
            trunk_width,
            trunk_depth: dice.within(0.55..0.9),
            waist: dice.within(0.75..1.05),
            arm_radius,
            arm_length: shoulder * dice.within(0.48..0.56) + (0.8 - shoulder) * dice.within(0.1..0.3),
            shoulder_x: trunk_width + arm_radius * dice.within(outside),
            droop: dice.within(droop).to_radians(),
            bend: dice.within(bend).to_radians(),
            leg_radius,
            hip_x,
            ankle_x: hip_x + dice.within(-0.06..0.06).max(0.0),
            gap: if dice.chance(0.2) { 0.012 } else { 0.0 },
        }
    }

    /// It faces +Z.
    pub fn figure(&self) -> Figure {
        let mut figure = self.trunk();
        self.add_head(&mut figure);
        self.add_arms(&mut figure);
        self.add_legs(&mut figure);
        figure
    }

    fn waist_y(&self) -> f64 {
        self.hip + 0.4 * (self.top - self.hip)
    }

    pub fn trunk(&self) -> Figure {
        let mut figure = Figure { is_boxy: self.is_boxy, ..Figure::default() };
        let waist = (DVec3::Y * self.waist_y(), self.trunk_width * self.waist);
        figure.tube((DVec3::Y * (self.hip - 0.04), self.trunk_width), waist, self.trunk_depth);
        figure.tube(waist, (DVec3::Y * self.top, self.trunk_width), self.trunk_depth);
        figure
    }

    pub fn add_head(&self, figure: &mut Figure) {
        let (chin, neck) = (1.0 - self.head_height, (0.6 * self.head_width).min(0.04));
        figure.ball(DVec3::Y * chin.midpoint(1.0), self.head_width, self.head_height / 2.0);
        figure.tube((DVec3::Y * (self.top - 0.02), neck), (DVec3::Y * (chin + 0.03), neck), 1.0);
        figure.joints.push(("head".into(), DVec3::Y * (chin + 0.01)));
    }

    pub fn add_arms(&self, figure: &mut Figure) {
        let (radius, length) = (self.arm_radius, self.arm_length);
        for (side, x) in [("l", 1.0), ("r", -1.0)] {
            let [upper, lower] = [self.droop, self.droop + self.bend]
                .map(|angle| dvec3(x * libm::cos(angle), -libm::sin(angle), 0.0));
            let shoulder = dvec3(x * self.shoulder_x, self.shoulder, 0.0);
            let elbow = shoulder + upper * 0.38 * length;
            let wrist = elbow + lower * 0.37 * length;
            figure.ball(shoulder, 1.1 * radius, 1.1 * radius);
            figure.tube((shoulder, radius), (elbow - upper * self.gap, 0.9 * radius), 1.0);
            figure.tube((elbow, 0.9 * radius), (wrist - lower * self.gap, 0.7 * radius), 1.0);
            figure.tube((wrist, 0.85 * radius), (wrist + lower * 0.25 * length, 0.6 * radius), 1.2);
            figure.name(side, [("arm", shoulder), ("forearm", elbow), ("hand", wrist)]);
        }
    }

    pub fn add_legs(&self, figure: &mut Figure) {
        let radius = self.leg_radius;
        for (side, x) in [("l", 1.0), ("r", -1.0)] {
            let (hip, ankle) = (dvec3(x * self.hip_x, self.hip, 0.0), dvec3(x * self.ankle_x, 0.045, 0.0));
            let (knee, foot, shoe) = (hip.midpoint(ankle), ankle.with_z(0.03), 0.7 * radius);
            figure.tube((hip, radius), (knee + DVec3::Y * self.gap, 0.8 * radius), 1.0);
            figure.tube((knee, 0.8 * radius), (ankle, 0.6 * radius), 1.0);
            figure.tube((foot.with_y(0.0), shoe), (foot, shoe), 1.0 + 0.03 / shoe);
            figure.name(side, [("thigh", hip), ("shin", knee), ("foot", ankle)]);
        }
    }

    pub fn add(&self, figure: &mut Figure, extra: Extra) {
        let (width, head, back) = (self.trunk_width, self.head_width, -self.trunk_width * self.trunk_depth);
        let (brim, waist) = (1.0 - self.head_height / 4.0, self.waist_y());
        let at = |y: f64, z: f64| dvec3(0.0, y, z);
        match extra {
            Extra::Skirt => {
                figure.tube((at(0.1, 0.0), 1.5 * width), (at(waist, 0.0), width * self.waist), 0.85)
            }
            Extra::Hair => {
                figure.tube((at(self.shoulder - 0.08, back), head), (at(brim, -0.4 * head), head), 0.5)
            }
            Extra::Hat => {
                figure.tube((at(brim, 0.0), 1.9 * head), (at(brim + 0.015, 0.0), 1.9 * head), 1.0);
                figure.tube((at(brim, 0.0), head), (at(1.08, 0.0), 0.2 * head), 1.0);
            }
            Extra::Tail => figure.tube((at(self.hip, -0.04), 0.03), (at(0.4 * self.hip, -0.35), 0.012), 1.0),
            Extra::Backpack => {
                figure.tube(
                    (at(waist, back - 0.05), 0.8 * width),
                    (at(self.top, back - 0.05), 0.8 * width),
                    0.7,
                );
            }
            Extra::Wings => {
                for x in [1.0, -1.0] {
                    let root = dvec3(0.03 * x, self.shoulder, back);
                    figure.tube((root, 0.05), (root + dvec3(0.37 * x, 0.17, -0.09), 0.09), 0.12);
                }
            }
            Extra::Stand => figure.tube((at(-0.05, 0.0), 0.25), (at(0.0, 0.0), 0.25), 1.0),
            Extra::Cape => {
                let (collar, hem) =
                    (dvec3(width, self.top, back - 0.01), dvec3(1.8 * width, 0.12, back - 0.07));
                let first = figure.vertices.len();
                figure.vertices.extend([collar.with_x(-collar.x), collar, hem, hem.with_x(-hem.x)]);
                figure.faces.push((first..first + 4).collect());
            }
        }
    }
}

/// A mesh of overlapping pieces.
#[derive(Clone, Default)]
pub struct Figure {
    is_boxy: bool,
    pub vertices: Vec<DVec3>,
    pub faces: Vec<Vec<usize>>,
    pub joints: Vec<(String, DVec3)>,
}

impl Figure {
    pub fn model(&self) -> Value {
        json!({"vertices": Vec::from_iter(self.vertices.iter().map(DVec3::to_array)), "faces": self.faces})
    }

    pub fn transformed(mut self, matrix: DAffine3) -> Self {
        for point in self.vertices.iter_mut().chain(self.joints.iter_mut().map(|joint| &mut joint.1)) {
            *point = matrix.transform_point3(*point);
        }
        self
    }

    fn name(&mut self, side: &str, joints: [(&str, DVec3); 3]) {
        self.joints.extend(joints.map(|(name, point)| (format!("{name}_{side}"), point)));
    }

    /// A closed tube between two ends, each a centre and a radius. `depth` stretches it along Z.
    pub fn tube(&mut self, from: (DVec3, f64), to: (DVec3, f64), depth: f64) {
        let (sides, to_corner) = if self.is_boxy { (4, SQRT_2) } else { (8, 1.05) };
        let along = (to.0 - from.0).normalize();
        let across = along.cross(DVec3::Z).normalize();
        let first = self.vertices.len();
        for (centre, radius) in [from, to] {
            for side in 0..sides {
                let (sin, cos) = libm::sincos(TAU * (side as f64 + 0.5) / sides as f64);
                self.vertices
                    .push(centre + (across * cos + along.cross(across) * sin * depth) * radius * to_corner);
            }
        }
        for side in 0..sides {
            let (a, b) = (first + side, first + (side + 1) % sides);
            self.faces.push(vec![a, b, b + sides, a + sides]);
        }
        self.faces.push((first..first + sides).rev().collect());
        self.faces.push((first + sides..first + 2 * sides).collect());
    }

    fn ball(&mut self, centre: DVec3, radius: f64, half_height: f64) {
        let round = [(-1.0, 0.3), (-0.5, 0.95), (0.5, 0.95), (1.0, 0.3)];
        let rings = if self.is_boxy { &[(-1.0, 1.0), (1.0, 1.0)][..] } else { &round[..] };
        let ring = |(y, size): (f64, f64)| (centre + DVec3::Y * y * half_height, size * radius);
        for pair in rings.windows(2) {
            self.tube(ring(pair[0]), ring(pair[1]), 1.05);
        }
    }
}
