//! Finds roughly where the arms are, by trying every arm of two straight pieces from every place for a shoulder.
//!
//! An arm scores for each pixel of its length that lies in a ridge, and for ending where the ridge does. No one sign is
//! required, so an arm that touches the trunk or is broken by gaps still wins. The best forearm from each pixel in each
//! direction is found first, and is shared by all the upper arms that end there.

use std::array::from_fn;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, IVec2};

use super::fixed::FixedJoints;
use super::grid::{COLUMNS, Grid, PIXEL, ROWS, best, centre_of, middle_of, oddness, pixels, ramp};
use super::half::Half;
use super::legs::Legs;
use super::neck::NeckScores;

/// Directions are counted in steps of this many degrees, down from level.
const STEP_DEGREES: f64 = 7.5;
const FOREARM_STEPS: RangeInclusive<i32> = -6..=15;
const UPPER_ARM_STEPS: RangeInclusive<i32> = -4..=12;
/// The most steps by which an elbow bends.
const MOST_BEND: i32 = 4;
/// The lengths of the two pieces, in pixels. The forearm's takes in the hand.
pub const UPPER_ARM: usize = 15;
const SHORTEST_FOREARM: usize = 6;
const LONGEST_FOREARM: usize = 64;
/// The corners of the box of pixels in which a shoulder may be.
const SHOULDERS: [IVec2; 2] = [IVec2::new(5, 35), IVec2::new(37, 114)];
/// How many pixels to each side a ridge must fall away within.
const RIDGE_REACH: usize = 11;
/// The most empty pixels in a row that a forearm crosses.
const LONGEST_GAP: u32 = 12;

// What an arm scores for each unit of its length. A ridge that falls away on both sides adds 1.
const ON_OUTER_EDGE: f64 = 0.3;
const ON_INNER_EDGE: f64 = 0.3;
const IN_BODY: f64 = -0.15;
const IN_LEG: f64 = -0.5;
const IN_GAP: f64 = -1.0;
/// Added for a ridge that runs straight outwards. One that hangs down is more often hair or cloth.
const OUTSTRETCHED: f64 = 0.2;

/// The score for a clear end, for a neck above the shoulders, and for a step of bend, which is squared.
const END_WEIGHT: f64 = 0.25;
const NECK_WEIGHT: f64 = 0.15;
const BEND_COST: f64 = 0.004;
/// The cost of each radian by which an upper arm rises.
const RAISED_COST: f64 = 0.3;
/// The cost of each unit of length between a shoulder and the midline that is empty, or by which it is too low or high.
const DETACHED_COST: f64 = 2.0;
/// The least height of a shoulder, in crotch heights.
const LOWEST_SHOULDER: f64 = 1.35;
/// The least by which a fixed neck is above the shoulders.
const LEAST_RISE: f64 = 0.04;
/// The cost of a fingertip, by its height. What reaches the floor is a leg or a hem.
const LOW_TIP_COST: [(f64, f64); 2] = [(0.0, 0.6), (0.15, 0.0)];
/// The usual length of an arm with its hand, by the shoulder's height.
pub const USUAL_LENGTH: [(f64, f64); 2] = [(0.45, 0.33), (0.8, 0.41)];
/// The shares of that length at which the elbow and the wrist are.
pub const ELBOW_SHARE: f64 = 0.365;
pub const WRIST_SHARE: f64 = 0.735;
/// The cost of a miss of a fixed joint, by its distance. It is capped, so that a joint far from the mesh does not mislead.
const MISS_COST: [(f64, f64); 2] = [(0.02, 0.0), (0.2, 0.7)];

/// The fixed shoulder, elbow and wrist of one half.
type Guides = [Option<DVec2>; 3];

/// An arm of two straight pieces, in its half's space.
#[derive(Clone, Copy)]
pub struct RoughArm {
    pub shoulder: DVec2,
    /// Unit vectors, along the upper arm and the forearm.
    pub directions: [DVec2; 2],
    /// In pixels.
    pub forearm: usize,
    pub score: f64,
}

/// The best pair of arms whose shoulders are mirror images.
pub fn search(halves: &[Half; 2], legs: &Legs, necks: &NeckScores, fixed: &FixedJoints) -> [RoughArm; 2] {
    let highest = fixed.neck().map_or(1.0, |neck| neck - LEAST_RISE);
    let searches = [0, 1].map(|side| {
        let (half, guides) = (&halves[side], fixed.limbs[side].arm.map(|joint| joint.map(DVec3::truncate)));
        let (solid, leg) = (half.solid_pixels(), legs.last_columns(half, side));
        let headings = FOREARM_STEPS.map(|step| Heading::new(step, half, &solid, &leg, &guides)).collect();
        Search { half, headings, guides }
    });
    let by_row: Vec<_> = (0..ROWS)
        .map(middle_of)
        .map(|y| {
            let out_of_range = (LOWEST_SHOULDER * legs.crotch() - y).max(y - highest).max(0.0);
            NECK_WEIGHT * necks.above(y).1 - DETACHED_COST * out_of_range
        })
        .collect();
    let pairs = pixels(SHOULDERS[0], SHOULDERS[1]).map(|shoulder| {
        let shared = by_row[shoulder.y as usize] - shoulder_cost(centre_of(shoulder));
        searches.each_ref().map(|search| search.arm_from(shoulder, shared))
    });
    best(pairs, |pair| pair[0].score + pair[1].score).expect("the box is not empty")
}

/// A weak preference for an adult's shoulders. A big head lowers them far more than anything raises them.
fn shoulder_cost(shoulder: DVec2) -> f64 {
    const USUAL: DVec2 = DVec2::new(0.11, 0.78);
    let spread = if shoulder.y > USUAL.y { 0.05 } else { 0.15 };
    0.01 * (oddness(shoulder.x, USUAL.x, 0.05) + oddness(shoulder.y, USUAL.y, spread))
}

/// A weak preference for an arm of the usual length.
fn length_cost(length: f64, usual: f64) -> f64 {
    0.02 * oddness(length, usual, 0.07)
}

fn miss_cost(guide: Option<DVec2>, point: DVec2) -> f64 {
    guide.map_or(0.0, |guide| ramp(guide.distance(point), MISS_COST))
}

struct Search<'a> {
    half: &'a Half,
    /// One for each of `FOREARM_STEPS`.
    headings: Vec<Heading>,
    guides: Guides,
}

impl Search<'_> {
    fn heading(&self, step: i32) -> Option<&Heading> {
        self.headings.get(usize::try_from(step - FOREARM_STEPS.start()).ok()?)
    }

    /// The best arm from a shoulder. `shared` is added to its score.
    fn arm_from(&self, pixel: IVec2, shared: f64) -> RoughArm {
        let shoulder = centre_of(pixel);
        let gaps =
            self.half.row(pixel.y).take(pixel.x as usize + 1).filter(|&thickness| thickness == 0.0).count();
        let base = shared - DETACHED_COST * gaps as f64 * PIXEL - miss_cost(self.guides[0], shoulder);
        let mut best =
            RoughArm { shoulder, directions: [DVec2::NEG_Y; 2], forearm: 0, score: f64::NEG_INFINITY };
        for (step, upper) in UPPER_ARM_STEPS.filter_map(|step| Some((step, self.heading(step)?))) {
            let along: f64 =
                upper.line[..UPPER_ARM].iter().map(|&offset| upper.ridge.get(pixel + offset)).sum();
            let elbow = pixel + upper.line[UPPER_ARM];
            let to_elbow = base + along * PIXEL - RAISED_COST * (-radians(step)).max(0.0);
            for bend in -MOST_BEND..=MOST_BEND {
                let Some(lower) = self.heading(step + bend) else { continue };
                let (rest, forearm) = lower.forearms.get(elbow);
                let score = to_elbow + rest - BEND_COST * f64::from(bend * bend);
                if score > best.score {
                    best =
                        RoughArm { shoulder, directions: [upper.direction, lower.direction], forearm, score };
                }
            }
        }
        best
    }
}

fn radians(step: i32) -> f64 {
    (f64::from(step) * STEP_DEGREES).to_radians()
}

/// What one half looks like to an arm that points in one direction.
struct Heading {
    direction: DVec2,
    /// The offsets of the pixels along it.
    line: [IVec2; LONGEST_FOREARM + 1],
    /// The score for passing through each pixel.
    ridge: Grid<f64>,
    /// The score and the length of the best forearm from each pixel.
    forearms: Grid<(f64, usize)>,
}

impl Heading {
    /// `leg` has the last column of the leg in each of the lowest rows.
    fn new(step: i32, half: &Half, solid: &[IVec2], leg: &[i32], guides: &Guides) -> Self {
        /// The score of a forearm that starts or ends outside the body.
        const HOPELESS: f64 = -9.0;
        let direction = DVec2::new(libm::cos(radians(step)), -libm::sin(radians(step)));
        let probes = Probes::new(direction);
        let (mut ridge, mut ends) = (Grid::new(COLUMNS, IN_GAP), Grid::new(COLUMNS, None));
        for &pixel in solid {
            let is_leg = leg.get(pixel.y as usize).is_some_and(|&last| pixel.x <= last);
            *ridge.at(pixel) = if is_leg { IN_LEG } else { probes.ridge(half, pixel) };
            *ends.at(pixel) =
                Some(END_WEIGHT * probes.end(half, pixel) - ramp(middle_of(pixel.y), LOW_TIP_COST));
        }
        let line = from_fn(|step| offset(direction * step as f64));
        let mut heading =
            Self { direction, line, ridge, forearms: Grid::new(COLUMNS, (HOPELESS, SHORTEST_FOREARM)) };
        for &elbow in solid.iter().filter(|pixel| pixel.x <= SHOULDERS[1].x + UPPER_ARM as i32) {
            if let Some(forearm) = heading.forearm(elbow, &ends, guides) {
                *heading.forearms.at(elbow) = forearm;
            }
        }
        heading
    }

    fn forearm(&self, pixel: IVec2, ends: &Grid<Option<f64>>, guides: &Guides) -> Option<(f64, usize)> {
        let shoulder = centre_of(pixel) - self.direction * (UPPER_ARM as f64 * PIXEL);
        let usual = ramp(shoulder.y, USUAL_LENGTH);
        let (mut along, mut gap, mut best) = (0.0, 0, None);
        for (step, &offset) in self.line.iter().enumerate() {
            along += self.ridge.get(pixel + offset) * PIXEL;
            let Some(end) = ends.get(pixel + offset) else {
                gap += 1;
                if gap > LONGEST_GAP {
                    break;
                }
                continue;
            };
            gap = 0;
            let length = (UPPER_ARM + step) as f64 * PIXEL;
            let miss = |guide, share: f64| miss_cost(guide, shoulder + self.direction * (share * length));
            let misses = miss(guides[1], ELBOW_SHARE) + miss(guides[2], WRIST_SHARE);
            let score = along + end - length_cost(length, usual) - misses;
            if step >= SHORTEST_FOREARM && best.is_none_or(|(best, _)| score > best) {
                best = Some((score, step));
            }
        }
        best
    }
}

fn offset(pixels: DVec2) -> IVec2 {
    pixels.round().as_ivec2()
}

/// The offsets of the pixels that tell whether an arm in one direction passes through a pixel, or ends at it.
struct Probes {
    /// Across the arm, towards its upper or outer side.
    across: [IVec2; RIDGE_REACH],
    behind: IVec2,
    /// A fan beyond the fingertips, with weights that add up to 1.
    beyond: [(IVec2, f64); 4],
    outstretched: f64,
}

impl Probes {
    fn new(along: DVec2) -> Self {
        let at = |forward: f64, sideways: f64| offset(along * forward + along.perp() * sideways);
        Self {
            across: from_fn(|step| at(0.0, (step + 1) as f64)),
            behind: at(-2.0, 0.0),
            beyond: [(at(2.0, 0.0), 0.4), (at(5.0, 0.0), 0.3), (at(4.0, 3.0), 0.15), (at(4.0, -3.0), 0.15)],
            outstretched: 1.0 + OUTSTRETCHED * along.x.max(0.0),
        }
    }

    fn ridge(&self, half: &Half, pixel: IVec2) -> f64 {
        /// How much a fall in thickness is magnified. A shallow groove is enough on the side where the trunk is.
        const OUTER_GAIN: f64 = 1.5;
        const INNER_GAIN: f64 = 2.0;
        /// What a ridge loses for each side on which the pixel is its last, so that arms keep to the middle.
        const OFF_CENTRE: f64 = 0.2;
        /// A ridge that is more than this many times as wide as it is thick is less of an arm, and more of a wing.
        const FLATTEST: f64 = 3.0;
        let thickness = half.thickness(pixel);
        let fall = |sign: i32| {
            let beside = self.across.iter().map(|&offset| pixel + offset * sign).filter(|pixel| pixel.x >= 0);
            1.0 - beside.map(|pixel| half.thickness(pixel)).fold(thickness, f64::min) / thickness
        };
        let (outer, inner) = ((OUTER_GAIN * fall(1)).min(1.0), (INNER_GAIN * fall(-1)).min(1.0));
        let solid = |offset: IVec2| f64::from(half.thickness(pixel + offset) > 0.0);
        let centred = 1.0 - OFF_CENTRE * (2.0 - solid(self.across[0]) - solid(-self.across[0]));
        let edges = ON_OUTER_EDGE * outer * solid(self.across[1]) + ON_INNER_EDGE * inner * (1.0 - outer);
        let run = |sign: i32| self.across.iter().take_while(|&&offset| solid(offset * sign) > 0.0).count();
        let roundness = (FLATTEST * thickness / ((1 + run(1) + run(-1)) as f64 * PIXEL)).min(1.0);
        outer * inner * centred * roundness * self.outstretched + edges + IN_BODY
    }

    /// From 0 if the body goes on beyond the pixel, to 1 if nothing does.
    fn end(&self, half: &Half, pixel: IVec2) -> f64 {
        let hand = half.thickness(pixel).max(half.thickness(pixel + self.behind));
        self.beyond
            .iter()
            .map(|&(offset, weight)| weight * (1.0 - half.thickness(pixel + offset) / hand).max(0.0))
            .sum()
    }
}
