//! Recognises a human figure in a skeleton: which bones are its hips, spine, head and limbs.
//!
//! Names only propose. The hierarchy settles what an ambiguous word means, and the shape has the last say, so a
//! quadruped with "arms" is refused, and a figure whose arms are called legs is still found.

mod figure;
mod limbs;
mod roles;
mod words;

pub use figure::Figure;
use glam::{DMat3, DQuat, DVec3};
use limbs::{Bones, Found, Kind, called};
pub use words::Side;
use words::Word;

use crate::anim::{Clip, Skeleton};

/// No person has more, and the searches here take its square.
const MOST_BONES: usize = 1500;

pub struct Limb {
    /// The clavicle.
    pub girdle: Option<usize>,
    pub upper: usize,
    pub lower: Option<usize>,
    /// The hand or foot.
    pub end: Option<usize>,
    /// The five fingers from the thumb on, or the toes as one.
    pub digits: Vec<Vec<usize>>,
    /// The shoulder, elbow and wrist, or the hip, knee and ankle. A limb of one bone has its middle for a joint.
    pub points: [DVec3; 3],
}

impl Limb {
    pub fn length(&self) -> f64 {
        self.points[0].distance(self.points[1]) + self.points[1].distance(self.points[2])
    }

    /// The bone that its last point moves with.
    pub fn last(&self) -> usize {
        self.lower.unwrap_or(self.upper)
    }
}

pub struct Humanoid {
    /// In the pose that it was recognised in.
    pub figure: Figure,
    /// The lowest bone that carries both the legs and the arms.
    pub hips: usize,
    /// Above the hips, up to the bone that carries the arms.
    pub spine: Vec<usize>,
    pub neck: Vec<usize>,
    pub head: Option<usize>,
    /// Left, then right.
    pub arms: [Limb; 2],
    pub legs: [Limb; 2],
}

impl Humanoid {
    pub fn at_rest(skeleton: &Skeleton) -> Option<Self> {
        Self::find(Figure::new(skeleton, &skeleton.rest_pose()))
    }

    /// `None` unless it has two arms and two legs, and is more or less standing.
    pub fn find(figure: Figure) -> Option<Self> {
        if figure.heads.len() > MOST_BONES {
            return None;
        }
        let named = limbs::by_name(&figure).and_then(|found| Self::around(figure.clone(), found));
        named.or_else(|| {
            let found = limbs::by_shape(&figure)?;
            Self::around(figure, found)
                .filter(|humanoid| humanoid.up() == DVec3::Y && humanoid.is_symmetrical())
        })
    }

    fn around(mut figure: Figure, [arms, legs]: Found) -> Option<Self> {
        let (chest, pelvis) = (figure.fork(arms[0].0, arms[1].0)?, figure.fork(legs[0].0, legs[1].0)?);
        let hips = figure.fork(chest, pelvis)?;
        if arms
            .iter()
            .chain(&legs)
            .any(|limb| figure.is_under(chest, limb.0) || figure.is_under(pelvis, limb.0))
        {
            return None;
        }
        let mut limbs =
            |kind, bones: [Bones; 2], fork| bones.map(|bones| limb(&mut figure, kind, bones, fork));
        let (arms, legs) = (limbs(Kind::Arm, arms, chest), limbs(Kind::Leg, legs, pelvis));
        let spine = figure.chain(hips, chest);
        let mut humanoid = Self { figure, hips, spine, neck: Vec::new(), head: None, arms, legs };
        humanoid.find_head(chest);

        let ([shoulders, shoulder_span], [pelvis, hip_span]) =
            (girdle(&humanoid.arms), girdle(&humanoid.legs));
        let stands =
            humanoid.legs.iter().all(|leg| cosine(leg.points[0] - leg.points[2], shoulders - pelvis) > 0.6);
        if !stands || cosine(shoulder_span, hip_span) < 0.5 {
            return None;
        }
        // Some artists name the sides as they see them from the front. The feet show which way the figure faces.
        let toes = humanoid
            .legs
            .iter()
            .filter_map(|leg| Some(humanoid.figure.tip(leg.end?)? - humanoid.figure.heads[leg.end?]));
        if cosine(toes.sum(), humanoid.frame() * DVec3::Z) < -0.25 {
            humanoid.arms.reverse();
            humanoid.legs.reverse();
        }
        Some(humanoid)
    }

    fn find_head(&mut self, chest: usize) {
        let figure = &self.figure;
        let limbs = || self.arms.iter().chain(&self.legs);
        let is_free = |&bone: &usize| {
            figure.meanings[bone].is_body()
                && limbs()
                    .all(|limb| !figure.is_under(limb.upper, bone) && !figure.is_under(bone, limb.upper))
        };
        let named = called(figure, &[Word::Head], None)
            .into_iter()
            .find(|bone| is_free(bone) && figure.is_under(*bone, chest));
        // Or else go up from the chest, as far as where the face's bones branch off.
        let (shoulders, up) = (girdle(&self.arms)[0], self.up());
        let height = |bone: usize| (figure.heads[bone] - shoulders).dot(up);
        let step = |&bone: &usize| {
            let next: Vec<_> = figure.children(bone).filter(is_free).collect();
            let reach =
                |&child: &usize| figure.tip(child).map_or(height(child), |tip| (tip - shoulders).dot(up));
            let highest = next.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b)));
            highest.filter(|_| bone == chest || next.len() == 1)
        };
        self.head = named.or_else(|| {
            std::iter::successors(step(&chest), step).take(5).last().filter(|&head| height(head) > 0.0)
        });
        let mut trunk = self.head.map_or(Vec::new(), |head| figure.chain(chest, head));
        trunk.pop();

        // Arms that hang from the hips, beside the spine, have to go with its top.
        if chest == self.hips {
            self.spine = trunk.drain(..trunk.partition_point(|&bone| height(bone) < 0.0)).collect();
            if let Some(&top) = self.spine.last() {
                self.arms.iter().for_each(|arm| self.figure.hang(arm.girdle.unwrap_or(arm.upper), top));
            }
        }
        self.neck = trunk;
    }

    fn is_symmetrical(&self) -> bool {
        [&self.arms, &self.legs]
            .iter()
            .all(|[left, right]| (left.length() / right.length() - 1.0).abs() < 0.2)
    }

    /// A unit vector from the legs to the shoulders, when each bone's head is where `head` says.
    pub fn upward(&self, head: impl Fn(usize) -> DVec3) -> DVec3 {
        let shoulders: DVec3 = self.arms.iter().map(|arm| head(arm.upper)).sum();
        (shoulders - self.legs.iter().map(|leg| head(leg.last())).sum::<DVec3>()).normalize_or(DVec3::Y)
    }

    pub fn up(&self) -> DVec3 {
        snapped(self.upward(|bone| self.figure.heads[bone]), 0.8)
    }

    /// Turns a figure that stands along Y and faces +Z to stand as this one does.
    pub fn frame(&self) -> DQuat {
        let (up, span) = (self.up(), girdle(&self.arms)[1] + girdle(&self.legs)[1]);
        let level = |left: DVec3| left.reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        let left = level(snapped(level(span), 0.98));
        DQuat::from_mat3(&DMat3::from_cols(left, up, left.cross(up))).normalize()
    }

    /// Which way it faces as the clip starts: degrees about Y from +Z, in quarter turns.
    pub fn front(&self, skeleton: &Skeleton, clip: Option<&Clip>) -> f64 {
        let turned = |clip| skeleton.turned(&skeleton.pose(clip, 0.0), self.hips);
        let forward = clip.map(turned).unwrap_or_default() * self.frame() * DVec3::Z;
        90.0 * (libm::atan2(forward.x, forward.z).to_degrees() / 90.0).round()
    }

    pub fn leg_length(&self) -> f64 {
        (self.legs[0].length() + self.legs[1].length()) / 2.0
    }

    /// Which way the bone points, if it is one of the long bones of a limb.
    pub fn limb_direction(&self, bone: usize) -> Option<DVec3> {
        self.arms.iter().chain(&self.legs).find_map(|limb| {
            let segment = [Some(limb.upper), limb.lower].iter().position(|&own| own == Some(bone))?;
            (limb.points[segment + 1] - limb.points[segment]).try_normalize()
        })
    }
}

/// The middle of a pair of limbs' first joints, and the way from the right one to the left.
fn girdle([left, right]: &[Limb; 2]) -> [DVec3; 2] {
    [left.points[0].midpoint(right.points[0]), left.points[0] - right.points[0]]
}

fn cosine(a: DVec3, b: DVec3) -> f64 {
    a.normalize_or_zero().dot(b.normalize_or_zero())
}

/// The nearest axis, if its cosine with the unit vector is at least `least`.
fn snapped(unit: DVec3, least: f64) -> DVec3 {
    let axis = unit.abs().max_position();
    if unit[axis].abs() >= least { DVec3::AXES[axis] * unit[axis].signum() } else { unit }
}

/// `fork` is the bone from which it and its fellow branch.
fn limb(figure: &mut Figure, kind: Kind, (upper, lower): Bones, fork: usize) -> Limb {
    let (last, side, start) = (lower.unwrap_or(upper), figure.meanings[upper].side, figure.heads[upper]);
    let below = |words: &[Word], ancestor: usize| -> Vec<usize> {
        called(figure, words, side)
            .into_iter()
            .filter(|&bone| bone != ancestor && figure.is_under(bone, ancestor))
            .collect()
    };
    let words: &[Word] = if kind == Kind::Arm { &[Word::Wrist, Word::Hand] } else { &[Word::Foot] };
    let named = below(words, last);
    let children: Vec<_> = figure.children(last).filter(|&child| figure.meanings[child].is_body()).collect();
    let attached = named
        .first()
        .copied()
        .or(Some(children).filter(|all| all.len() == 1 && lower.is_some()).map(|only| only[0]));
    // Rigs made for inverse kinematics hang the feet from the root.
    let loose = called(figure, words, side)
        .first()
        .copied()
        .filter(|&bone| side.is_some() && !figure.is_under(last, bone));

    let tip =
        attached.map(|end| figure.heads[end]).or(figure.tip(last)).or(loose.map(|end| figure.heads[end]));
    let tip = tip.unwrap_or_else(|| match (lower, kind) {
        (Some(lower), _) => 2.0 * figure.heads[lower] - start,
        (None, Kind::Leg) => start.with_y(0.0),
        (None, Kind::Arm) => start + (start - figure.heads[fork]).with_y(0.0),
    });
    let mut end = attached.or(loose);
    if let [wrist, hand, ..] = named[..] {
        // Several palms side by side are fingers' roots. After a wrist, it is the hand that bends.
        let is_handover = figure.meanings[wrist].word == Some(Word::Wrist)
            && figure.meanings[hand].word == Some(Word::Hand);
        end = figure.is_under(hand, wrist).then_some(if is_handover { hand } else { wrist });
    }
    let digits = match (end, kind) {
        (None, _) => Vec::new(),
        (Some(hand), Kind::Arm) => (0..5).map(|finger| below(&[Word::Finger(finger)], hand)).collect(),
        (Some(foot), Kind::Leg) => {
            let mut toes = below(&[Word::Toe], foot);
            toes.retain(|&toe| figure.parents[toe] == Some(foot));
            vec![if toes.len() == 1 { toes } else { Vec::new() }]
        }
    };
    end.inspect(|&end| figure.hang(end, last));
    let girdle =
        figure.chain(fork, upper).first().copied().filter(|&first| kind == Kind::Arm && first != upper);
    Limb {
        girdle,
        upper,
        lower,
        end,
        digits,
        points: [start, lower.map_or(start.midpoint(tip), |lower| figure.heads[lower]), tip],
    }
}
