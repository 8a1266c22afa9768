//! Decides whether what was fitted is a humanoid. Any one part may be hidden, if the others are plain.

use std::fmt;

use glam::IVec2;

use super::extent::Extent;
use super::fixed::FixedJoints;
use super::grid::{ROWS, index_of};
use super::half::Half;
use crate::base::math::median;

/// A mesh that is longer or wider than this is lying down, even if it holds a spear.
const LONGEST: f64 = 2.6;
/// The deepest trunk and the deepest leg. An animal's or a chair's are deeper.
const DEEPEST_TRUNK: f64 = 0.75;
const DEEPEST_LEG: f64 = 0.35;
/// The least length over which legs are seen to be apart.
const LEAST_PARTING: f64 = 0.02;
/// The least half-width of a robe, or of two legs with no groove between them. A post is thinner.
const NARROWEST_ROBE: f64 = 0.05;
/// The least half-width of a head, and of a chest with an arm against it.
const NARROWEST_HEAD: f64 = 0.02;
const NARROWEST_CHEST: f64 = 0.105;
/// What rises less than this above the shoulder joints, and has a greater half-width than this, is only the shoulders.
const LOW_HEAD: f64 = 0.19;
const WIDEST_LOW_HEAD: f64 = 0.1;
/// The least share of an arm that is free of the trunk, for it to be seen, and for it to be beyond doubt.
const PARTLY_FREE: f64 = 0.2;
const MOSTLY_FREE: f64 = 0.5;
/// Arms that lie against the trunk make it at least this many times as wide as the legs.
const ARMS_WIDEN: f64 = 1.2;
/// A chest with its arms is at least this many times as wide as it is deep. A bottle or a pawn is round.
const FLATNESS: f64 = 1.4;
/// The least score of a neck.
const FAINT_NECK: f64 = 0.2;

/// What a mesh lacks to be a humanoid. It is displayed as a clause, such as "no arms were found".
#[derive(Clone, Copy, Debug)]
pub enum NotFound {
    Trunk,
    /// Each is true if it is missing.
    Parts {
        legs: bool,
        arms: bool,
        head: bool,
    },
}

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self::Parts { legs, arms, head } = *self else {
            return f.write_str("no upright trunk was found");
        };
        let parts = [(head, "head"), (arms, "arms"), (legs, "pair of legs")];
        let missing: Vec<_> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        let verb = if missing.len() > 1 || arms { "were" } else { "was" };
        match missing[..] {
            [a, b, c] => write!(f, "no {a}, no {b} and no {c} {verb} found"),
            _ => write!(f, "no {} {verb} found", missing.join(" and no ")),
        }
    }
}

/// How plainly a view shows each part of a humanoid.
pub struct Evidence {
    /// The arms' score in the search, which is about 0.8 for bare arms and 0.3 for the side of a box.
    pub arms: f64,
    /// The share of their length that has an edge on both sides.
    pub free_arms: f64,
    pub neck: f64,
    /// The length over which the legs are apart.
    pub parting: f64,
    pub leg_depth: f64,
    pub sizes: Sizes,
}

/// Widths are from the midline, and are those of the narrower half.
pub struct Sizes {
    /// From the shoulder joints up.
    head_height: f64,
    head_width: f64,
    /// Just under the top.
    crown_width: f64,
    /// With the arms, if they hang beside it.
    chest_width: f64,
    /// 0 if there is nothing on the midline.
    trunk_depth: f64,
    /// Where they are thinnest, without the gap between them.
    legs_width: f64,
    /// Of what is unbroken from the midline, between the floor and the hips.
    robe_width: f64,
}

impl Sizes {
    /// `hip` and `shoulder` are the heights of those joints.
    pub fn measure(halves: &[Half; 2], hip: f64, shoulder: f64) -> Self {
        /// The rows from the shoulder joints to the top of the shoulders, and those of a hem that clears the floor.
        const MARGIN: i32 = 6;
        let head_height = 1.0 - shoulder;
        let (hip, shoulder) = (index_of(hip), index_of(shoulder));
        let width = |y| halves[0].width(y).min(halves[1].width(y));
        let outline = |y| halves[0].outline(y).min(halves[1].outline(y));
        let filled = |y| halves[0].filled(y).min(halves[1].filled(y));
        let depth = |y| halves[0].thickness(IVec2::new(0, y)).max(halves[1].thickness(IVec2::new(0, y)));
        let least = |sizes: &dyn Fn(i32) -> f64| (MARGIN..hip).map(sizes).reduce(f64::min).unwrap_or(0.0);
        Self {
            head_height,
            crown_width: width(ROWS - MARGIN),
            head_width: (shoulder + MARGIN..ROWS).map(width).fold(0.0, f64::max),
            chest_width: median((hip.midpoint(shoulder)..shoulder).map(outline)).unwrap_or(0.0),
            trunk_depth: median((hip..shoulder).map(depth)).unwrap_or(0.0),
            legs_width: least(&filled),
            robe_width: least(&width),
        }
    }

    fn has_head(&self) -> bool {
        self.head_width >= NARROWEST_HEAD
            && (self.head_height >= LOW_HEAD || self.crown_width <= WIDEST_LOW_HEAD)
    }

    /// The chest's width over its depth.
    fn flatness(&self) -> f64 {
        if self.trunk_depth > 0.0 { 2.0 * self.chest_width / self.trunk_depth } else { 0.0 }
    }
}

impl Evidence {
    /// What the arms and a broad chest add to a view's score.
    pub fn of_a_front_view(&self) -> f64 {
        self.arms + 0.1 * self.sizes.flatness().min(2.0)
    }
}

pub fn check(evidence: &Evidence, extent: &Extent, fixed: &FixedJoints) -> Result<(), NotFound> {
    let Evidence { free_arms, neck, parting, leg_depth, ref sizes, .. } = *evidence;
    let has_fixed_legs = fixed.limbs[0].leg[2].is_some();
    let has_fixed_arms = fixed.limbs[0].arm[2].is_some();
    let has_fixed_head = fixed.trunk[4].is_some();
    let is_upright =
        extent.size.max_element() <= LONGEST * extent.size.y && sizes.trunk_depth <= DEEPEST_TRUNK;
    if !(is_upright || has_fixed_legs && has_fixed_arms && has_fixed_head) {
        return Err(NotFound::Trunk);
    }
    let has_arms_at_sides = sizes.chest_width >= NARROWEST_CHEST.max(ARMS_WIDEN * sizes.legs_width);
    let has_plain_arms = has_fixed_arms || free_arms >= MOSTLY_FREE;
    let is_robed = sizes.robe_width >= NARROWEST_ROBE
        && neck >= FAINT_NECK
        && (has_plain_arms
            || sizes.flatness() >= FLATNESS && (has_arms_at_sides || free_arms >= PARTLY_FREE));

    let legs = has_fixed_legs || is_robed || parting >= LEAST_PARTING && leg_depth <= DEEPEST_LEG;
    let arms = has_fixed_arms || sizes.trunk_depth > 0.0 && (free_arms >= PARTLY_FREE || has_arms_at_sides);
    let head = has_fixed_head || sizes.has_head() && (neck >= FAINT_NECK || has_plain_arms);
    if legs && arms && head { Ok(()) } else { Err(NotFound::Parts { legs: !legs, arms: !arms, head: !head }) }
}
