//! An arm or a leg, and how the rest of it is found from its long bones.

use glam::DVec3;

use super::bone_names::{Keyword, Side};
use super::figure::Figure;
use crate::base::ids::BoneId;

#[derive(Clone, Copy, PartialEq)]
pub enum LimbKind {
    Arm,
    Leg,
}

/// The upper arm and the forearm, or the thigh and the shin.
#[derive(Clone, Copy)]
pub struct LongBones {
    pub upper: BoneId,
    /// `None` for a limb of one bone, as a blocky figure has.
    pub lower: Option<BoneId>,
}

pub struct Limb {
    /// A leg has none.
    pub clavicle: Option<BoneId>,
    /// The upper arm or the thigh.
    pub upper: BoneId,
    /// The forearm or the shin. `None` for a limb of one bone.
    pub lower: Option<BoneId>,
    /// The hand or the foot.
    pub end: Option<BoneId>,
    /// The bones of the five fingers from the thumb on, or of the toes as one digit. Empty without an `end`.
    pub digits: Vec<Vec<BoneId>>,
    /// The shoulder, elbow and wrist, or the hip, knee and ankle, in model space. A limb of one bone has its midpoint
    /// for the second.
    pub joints: [DVec3; 3],
}

impl Limb {
    /// `fork` is the bone at which the left and right limbs part. A loose hand or foot is reparented to its limb.
    pub(super) fn new(figure: &mut Figure, kind: LimbKind, bones: LongBones, fork: BoneId) -> Self {
        let LongBones { upper, lower } = bones;
        let side = figure.names[upper].side;
        let (end, tip) = find_end(figure, kind, bones, side);
        let tip = tip.unwrap_or_else(|| guess_tip(figure, kind, bones, fork));
        let mut digits = Vec::new();
        if let Some(end) = end {
            digits = find_digits(figure, kind, end, side);
            figure.reparent(end, lower.unwrap_or(upper));
        }
        let clavicle = match figure.chain(fork, upper).first() {
            Some(&first) if kind == LimbKind::Arm && first != upper => Some(first),
            _ => None,
        };
        Self { clavicle, upper, lower, end, digits, joints: joints(figure, bones, tip) }
    }

    /// A limb whose hand or foot is known to be `end`. It has no clavicle, and its digits are found by name.
    pub(super) fn of_bones(
        figure: &Figure,
        kind: LimbKind,
        bones: LongBones,
        end: Option<BoneId>,
        fork: BoneId,
    ) -> Self {
        let LongBones { upper, lower } = bones;
        let tip = end.map(|end| figure.heads[end]).or_else(|| figure.tip(lower.unwrap_or(upper)));
        let tip = tip.unwrap_or_else(|| guess_tip(figure, kind, bones, fork));
        let digits = end.map_or(Vec::new(), |end| find_digits(figure, kind, end, figure.names[upper].side));
        Self { clavicle: None, upper, lower, end, digits, joints: joints(figure, bones, tip) }
    }

    /// The shoulder or the hip.
    pub fn root(&self) -> DVec3 {
        self.joints[0]
    }

    /// The elbow or the knee.
    pub fn middle(&self) -> DVec3 {
        self.joints[1]
    }

    /// The wrist or the ankle.
    pub fn tip(&self) -> DVec3 {
        self.joints[2]
    }

    pub fn length(&self) -> f64 {
        self.root().distance(self.middle()) + self.middle().distance(self.tip())
    }

    /// The last long bone, which the tip moves with.
    pub fn last_long_bone(&self) -> BoneId {
        self.lower.unwrap_or(self.upper)
    }

    /// The unit vector along `bone`, if that is one of this limb's long bones and has a length.
    pub(super) fn direction(&self, bone: BoneId) -> Option<DVec3> {
        if bone == self.upper {
            (self.middle() - self.root()).try_normalize()
        } else if Some(bone) == self.lower {
            (self.tip() - self.middle()).try_normalize()
        } else {
            None
        }
    }
}

fn joints(figure: &Figure, bones: LongBones, tip: DVec3) -> [DVec3; 3] {
    let root = figure.heads[bones.upper];
    [root, bones.lower.map_or(root.midpoint(tip), |lower| figure.heads[lower]), tip]
}

/// The limb's hand or foot, and where its last long bone ends.
fn find_end(
    figure: &Figure,
    kind: LimbKind,
    bones: LongBones,
    side: Option<Side>,
) -> (Option<BoneId>, Option<DVec3>) {
    let last = bones.lower.unwrap_or(bones.upper);
    let keywords: &[Keyword] = match kind {
        LimbKind::Arm => &[Keyword::Wrist, Keyword::Hand],
        LimbKind::Leg => &[Keyword::Foot],
    };
    let named = named_below(figure, keywords, side, last);
    let children: Vec<_> = figure.children(last).filter(|&child| figure.names[child].is_body()).collect();
    let attached = match (named.first(), &children[..]) {
        (Some(&first), _) => Some(first),
        (None, &[only]) if bones.lower.is_some() => Some(only),
        _ => None,
    };
    // Rigs made for inverse kinematics hang the feet from the root.
    let loose = match figure.named(keywords, side).first() {
        Some(&bone) if side.is_some() && !figure.is_under(last, bone) => Some(bone),
        _ => None,
    };

    let head = |bone: BoneId| figure.heads[bone];
    let tip = attached.map(head).or(figure.tip(last)).or(loose.map(head));
    let end = match named[..] {
        [first, second, ..] => choose_end(figure, first, second),
        _ => attached.or(loose),
    };
    (end, tip)
}

/// Which is the hand or foot, of the first two bones that are named as one.
fn choose_end(figure: &Figure, first: BoneId, second: BoneId) -> Option<BoneId> {
    // Several palms side by side are the roots of fingers.
    if !figure.is_under(second, first) {
        return None;
    }
    // After a wrist, it is the hand that bends.
    let is_wrist_then_hand = figure.names[first].keyword == Some(Keyword::Wrist)
        && figure.names[second].keyword == Some(Keyword::Hand);
    Some(if is_wrist_then_hand { second } else { first })
}

/// Where a limb ends when nothing says.
fn guess_tip(figure: &Figure, kind: LimbKind, bones: LongBones, fork: BoneId) -> DVec3 {
    let root = figure.heads[bones.upper];
    match (bones.lower, kind) {
        (Some(lower), _) => 2.0 * figure.heads[lower] - root,
        (None, LimbKind::Leg) => root.with_y(0.0),
        (None, LimbKind::Arm) => root + (root - figure.heads[fork]).with_y(0.0),
    }
}

fn find_digits(figure: &Figure, kind: LimbKind, end: BoneId, side: Option<Side>) -> Vec<Vec<BoneId>> {
    match kind {
        LimbKind::Arm => {
            (0..5).map(|finger| named_below(figure, &[Keyword::Finger(finger)], side, end)).collect()
        }
        LimbKind::Leg => {
            let mut toes = named_below(figure, &[Keyword::Toe], side, end);
            toes.retain(|&toe| figure.parents[toe] == Some(end));
            // Of several toes, none stands for the ball of the foot.
            vec![if toes.len() == 1 { toes } else { Vec::new() }]
        }
    }
}

fn named_below(figure: &Figure, keywords: &[Keyword], side: Option<Side>, ancestor: BoneId) -> Vec<BoneId> {
    let mut bones = figure.named(keywords, side);
    bones.retain(|&bone| figure.is_descendant(bone, ancestor));
    bones
}
