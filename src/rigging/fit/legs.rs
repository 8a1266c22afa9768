//! Follows the legs up from the floor to the crotch, and places their joints.

use glam::{DVec2, DVec3, IVec2};

use super::grid::{PIXEL, best, index_of, middle_of, pixels, ramp};
use super::half::{Half, LIMB_REACH, midline_depth};
use crate::base::math::median;

/// The rows in which legs are followed. No crotch is higher.
const LEG_ROWS: i32 = 74;
/// The rows and columns in which the feet are looked for. Shoes may touch in any of them.
const FEET: IVec2 = IVec2::new(45, 12);
/// How many columns a leg or a foot may lie to each side of where it is expected.
const LEG_COLUMNS: i32 = 6;
/// Legs count as apart in a row if the groove between them scores more than this, where a gap scores 1.
const APART: f64 = 0.4;
/// A row without a groove counts this many times against the crotch being above it, so gaps in a trunk do not move it.
const JOINED_WEIGHT: f64 = 3.0;
/// The shoulder height of an adult, for which the lengths below are given.
const ADULT_SHOULDER: f64 = 0.8;
const HIP_ABOVE_CROTCH: f64 = 0.04;
const ANKLE_HEIGHT: f64 = 0.05;
/// The hips' usual share of the shoulders' height, which is less under a big head.
const HIP_SHARE: [(f64, f64); 2] = [(0.45, 0.52), (0.8, 0.635)];
/// The trust in a crotch, by how far it would put the hips below their usual place. A low one is the hem of a skirt.
const CROTCH_TRUST: [(f64, f64); 2] = [(0.04, 0.6), (0.1, 0.0)];
/// The distance of a hidden hip joint from the midline, as a share of the shoulder joint's.
const HIP_SPREAD: f64 = 0.6;
/// The knee's share of the way from the ankle to the hip.
const KNEE_SHARE: f64 = 0.51;
/// How far above the ankle the shin's slimmest place is looked for.
const SHIN_ROWS: i32 = 10;
/// The ball's share of the way from the ankle to the tip of the toes, and the least length of that way.
const BALL_SHARE: f64 = 0.65;
const SHORTEST_FOOT: f64 = 0.02;

pub struct Legs {
    /// For each half, the x of the leg's middle in each row.
    tracks: [Vec<f64>; 2],
    /// The first row of the feet, which is above any stand.
    floor: i32,
    /// The number of rows under the crotch, or under a hem.
    rows: i32,
    /// The length over which the legs are apart, less where they only have a groove between them.
    pub parting: f64,
}

/// One leg's joints, in its half's space.
pub struct Leg {
    /// The hip, the knee and the ankle.
    pub joints: [DVec3; 3],
    /// The least and the greatest depth of the foot.
    pub foot: [f64; 2],
    /// The height of its sole.
    sole: f64,
}

impl Legs {
    pub fn find(halves: &[Half; 2]) -> Self {
        let floor = top_of_stand(halves);
        let mut legs =
            Self { tracks: halves.each_ref().map(|half| track(half, floor)), floor, rows: 0, parting: 0.0 };
        let mut parting = 0.0;
        for y in floor..LEG_ROWS {
            let score = legs.groove(halves, y) - APART;
            parting += if score < 0.0 { JOINED_WEIGHT * score } else { score } * PIXEL;
            if y < floor + FEET.y {
                parting = parting.max(0.0);
            }
            if parting > legs.parting {
                (legs.parting, legs.rows) = (parting, y + 1);
            }
        }
        legs
    }

    /// The height of the crotch, or of a hem.
    pub fn crotch(&self) -> f64 {
        f64::from(self.rows) * PIXEL
    }

    fn x(&self, side: usize, y: i32) -> f64 {
        self.tracks[side][y.clamp(0, LEG_ROWS - 1) as usize]
    }

    fn thickness(&self, half: &Half, side: usize, y: i32) -> f64 {
        let middle = IVec2::new(index_of(self.x(side, y)), y);
        (-2..=2).map(|x| half.thickness(middle + IVec2::X * x)).fold(0.0, f64::max)
    }

    /// The thickness of the thicker leg. On a chair or an animal, it is that of a front leg and a back leg together.
    pub fn depth(&self, halves: &[Half; 2]) -> f64 {
        let of = |side: usize| {
            median(
                (self.floor..self.rows.max(self.floor + FEET.y))
                    .map(|y| self.thickness(&halves[side], side, y)),
            )
        };
        of(0).into_iter().chain(of(1)).fold(0.0, f64::max)
    }

    /// 1 if the midline is at most half as thick as the legs in this row, and 0 if it is no thinner.
    fn groove(&self, halves: &[Half; 2], y: i32) -> f64 {
        let leg = self.thickness(&halves[0], 0, y).min(self.thickness(&halves[1], 1, y));
        if leg == 0.0 {
            // A gap between loose pieces says little.
            return 0.75 * APART;
        }
        let inside =
            |side: usize| halves[side].row(y).take(index_of(self.x(side, y)).clamp(0, 2) as usize + 1);
        let between = inside(0).chain(inside(1)).fold(leg, f64::min);
        (2.0 * (1.0 - between / leg)).min(1.0)
    }

    /// For each row under the crotch, the last column of a leg. A hand that hangs beside it lies beyond that.
    pub fn last_columns(&self, half: &Half, side: usize) -> Vec<i32> {
        const THICKEST: f64 = 0.07;
        let last = |y| {
            let x = self.x(side, y);
            let radius = half.edge(DVec2::new(x, middle_of(y)), DVec2::X).unwrap_or(THICKEST);
            index_of(x + radius.min(x).min(THICKEST))
        };
        (0..self.rows).map(last).collect()
    }

    /// `shoulder` is the mean of the shoulder joints. The proportions that the mesh hides are taken from it.
    pub fn place(&self, halves: &[Half; 2], shoulder: DVec3) -> [Leg; 2] {
        let scale = shoulder.y.max(0.0) / ADULT_SHOULDER;
        let sole = f64::from(self.floor) * PIXEL;
        let ankle_y = sole + ANKLE_HEIGHT * scale.sqrt();
        let hip = self.hip(shoulder, sole, scale);
        let pelvis_z = midline_depth(halves, hip.y, 6).unwrap_or(shoulder.z);
        [0, 1].map(|side| {
            let half = &halves[side];
            let hip = hip.extend(half.depth(hip, 3).map_or(pelvis_z, |z| z.midpoint(pelvis_z)));
            let ankle = self.ankle(half, side, ankle_y, hip);
            let mut knee = ankle.lerp(hip, KNEE_SHARE);
            if knee.y < self.crotch() {
                knee.x = self.x(side, index_of(knee.y));
                knee.z = half.depth(knee.truncate(), 2).unwrap_or(knee.z);
            }
            Leg { joints: [hip, knee, ankle], foot: foot(half, ankle, self.floor), sole }
        })
    }

    fn hip(&self, shoulder: DVec3, sole: f64, scale: f64) -> DVec2 {
        let usual = sole + (shoulder.y - sole) * ramp(shoulder.y, HIP_SHARE);
        let measured = self.crotch() + HIP_ABOVE_CROTCH * scale;
        let y = usual + (measured - usual) * ramp(usual - measured, CROTCH_TRUST);
        if self.rows == 0 {
            return DVec2::new(HIP_SPREAD * shoulder.x, y);
        }
        // Just under the crotch, where the thighs have not begun to merge.
        let row = self.rows.min(index_of(y)) - 3;
        let thigh = self.x(0, row).midpoint(self.x(1, row));
        DVec2::new(ramp(self.crotch(), [(0.0, thigh.min(HIP_SPREAD * shoulder.x)), (0.7 * y, thigh)]), y)
    }

    fn ankle(&self, half: &Half, side: usize, y: f64, hip: DVec3) -> DVec3 {
        let row = index_of(y);
        let x = if self.rows == 0 { hip.x } else { self.x(side, (row + 2).min(self.rows - 1)) };
        // At the ankle's own height, a shoe would draw it forwards.
        let shin = (row..=row + SHIN_ROWS).map(|row| DVec2::new(x, middle_of(row)));
        let slimmest = best(shin.filter(|&point| half.is_solid(point)), |&point| -half.thickness_at(point));
        DVec3::new(x, y, slimmest.and_then(|point| half.depth(point, 0)).unwrap_or(hip.z))
    }
}

impl Leg {
    /// The ball of the foot and the tip of the toes, on the floor. `forward` is 1 or -1.
    pub fn toes(&self, forward: f64) -> [DVec3; 2] {
        let ankle = self.joints[2];
        let length = self.foot.iter().map(|z| (z - ankle.z) * forward).fold(SHORTEST_FOOT, f64::max);
        [BALL_SHARE, 1.0].map(|share| DVec3::new(ankle.x, self.sole, ankle.z + forward * length * share))
    }
}

/// The number of rows in a stand, such as a miniature has: a wide slab, with much less just above it. Usually 0.
fn top_of_stand(halves: &[Half; 2]) -> i32 {
    /// A stand's least half-width and depth, and the most of its area that the feet cover.
    const SMALLEST: DVec2 = DVec2::new(0.13, 0.26);
    const COVERED: f64 = 0.5;
    let area = |y| halves.iter().flat_map(|half| half.row(y)).sum::<f64>();
    let is_slab = |y| {
        halves
            .iter()
            .all(|half| half.width(y) >= SMALLEST.x && half.thickness(IVec2::new(0, y)) >= SMALLEST.y)
    };
    (1..=FEET.y).find(|&y| is_slab(y - 1) && !is_slab(y) && area(y + 1) < COVERED * area(y - 1)).unwrap_or(0)
}

/// The x of a leg's middle in each row. It moves by at most a pixel a row, so it does not jump to a hand.
fn track(half: &Half, floor: i32) -> Vec<f64> {
    /// Where a foot usually is, and the rows of its sole, which may be too uneven to follow.
    const USUAL_X: f64 = 0.06;
    const SOLE_ROWS: i32 = 3;
    let foot = pixels(IVec2::Y * floor, IVec2::Y * floor + FEET - 1)
        .map(|pixel| DVec2::new(middle_of(pixel.x), 1.0) * half.thickness(pixel));
    let sum: DVec2 = foot.sum();
    let mut x = if sum.y > 0.0 { sum.x / sum.y } else { USUAL_X };
    let mut track = Vec::new();
    for y in 0..LEG_ROWS {
        let near =
            (-LEG_COLUMNS..=LEG_COLUMNS).map(|step| DVec2::new(middle_of(index_of(x) + step), middle_of(y)));
        if y >= floor + SOLE_ROWS
            && let Some(inside) =
                best(near.filter(|&point| half.is_solid(point)), |point| -(point.x - x).abs())
        {
            let [inner, outer] = [-1.0, 1.0]
                .map(|sign| inside.x + sign * half.edge(inside, DVec2::X * sign).unwrap_or(LIMB_REACH));
            x += (inner.max(0.0).midpoint(outer) - x).clamp(-PIXEL, PIXEL);
        }
        track.push(x);
    }
    track
}

/// The least and the greatest depth of what is under an ankle.
fn foot(half: &Half, ankle: DVec3, floor: i32) -> [f64; 2] {
    let column = index_of(ankle.x);
    let under =
        pixels(IVec2::new(column - LEG_COLUMNS, floor), IVec2::new(column + LEG_COLUMNS, index_of(ankle.y)));
    let spans = under.map(|pixel| half.span(pixel)).filter(|span| span.thickness > 0.0);
    let ends = spans.map(|span| [span.middle - span.thickness / 2.0, span.middle + span.thickness / 2.0]);
    ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([ankle.z; 2])
}
