//! Where the hips go: as far across as the source's, by leg length, and as high as puts the feet as far off the floor.

use glam::{DAffine3, DVec3};

use super::Move;
use super::source::Source;
use crate::anim::{SkinPoint, extremes};
use crate::base::math::inverse;
use crate::rigging::Humanoid;

/// A foot within this share of the leg's length from its resting height is on the floor. Capture is seldom level, and a
/// rest pose seldom has flat feet.
const FLOOR_SLACK: f64 = 0.15;
/// A planted foot wobbles by this share of the leg's length.
const TOUCHING: f64 = 0.02;
/// This share of the samples is taken to be noise below the floor.
const OUTLIERS: f64 = 0.05;

/// The left and right ankles, or the toes.
struct Contact {
    /// Each one's bone, and the point in that bone's space.
    points: Vec<(usize, DVec3)>,
    /// Its height when it is on the floor.
    floor: f64,
}

impl Contact {
    fn height(&self, pose: &[DAffine3]) -> f64 {
        self.points
            .iter()
            .map(|&(bone, point)| pose[bone].transform_point3(point).y)
            .fold(f64::INFINITY, f64::min)
    }
}

pub struct Ground<'a> {
    from: &'a Humanoid,
    to: &'a Humanoid,
    ratio: f64,
    contacts: Vec<Contact>,
    /// What stands for the target's pelvis at rest: the source's, or its first frame's if the take starts far from there.
    origin: DVec3,
    /// The corners of the target's feet and shins at rest, each with its bone.
    soles: Vec<SkinPoint>,
    /// Those of its trunk and head, which must not sink when it lies down.
    bulk: Vec<SkinPoint>,
    floor: f64,
}

fn pelvis(humanoid: &Humanoid, head: impl Fn(usize) -> DVec3) -> DVec3 {
    head(humanoid.legs[0].upper).midpoint(head(humanoid.legs[1].upper))
}

impl<'a> Ground<'a> {
    pub fn new(source: &Source, from: &'a Humanoid, to: &'a Humanoid, skin: &[SkinPoint]) -> Self {
        let survey: Vec<_> =
            source.times.iter().step_by(source.times.len().div_ceil(400)).map(|&t| source.pose(t)).collect();
        let contact = |points: Vec<(usize, DVec3)>| {
            let local = |(bone, point)| {
                (bone, inverse(source.reference[bone]).unwrap_or_default().transform_point3(point))
            };
            let contact = Contact { points: points.into_iter().map(local).collect(), floor: 0.0 };
            let mut heights: Vec<_> = survey.iter().map(|pose| contact.height(pose)).collect();
            heights.sort_by(f64::total_cmp);
            let (seen, resting) =
                (heights[(heights.len() as f64 * OUTLIERS) as usize], contact.height(&source.reference));
            Contact {
                floor: if (seen - resting).abs() < FLOOR_SLACK * from.leg_length() { seen } else { resting },
                ..contact
            }
        };
        let ankles = from
            .legs
            .iter()
            .map(|leg| leg.end.map_or((leg.last(), leg.points[2]), |foot| (foot, from.figure.heads[foot])));
        let toes = from.legs.iter().filter_map(|leg| Some((leg.end?, from.figure.tip(leg.end?)?)));
        let contacts =
            [ankles.collect(), toes.collect()].into_iter().filter(|points: &Vec<_>| !points.is_empty());

        let (resting, first) = (
            pelvis(from, |bone| source.skeleton.head(bone)),
            pelvis(from, |bone| survey[0][bone].translation),
        );
        let soles = soles(to, skin);
        let lowest = soles.iter().map(|(point, _)| point.y).fold(f64::INFINITY, f64::min);
        Self {
            ratio: Some(to.leg_length() / from.leg_length()).filter(|ratio| ratio.is_finite()).unwrap_or(1.0),
            contacts: contacts.map(contact).collect(),
            origin: if (first - resting).with_y(0.0).length() > from.leg_length() { first } else { resting },
            floor: if to.up() == DVec3::Y { lowest } else { 0.0 },
            soles,
            bulk: bulk(to, skin),
            from,
            to,
        }
    }

    /// What has to be added to the target's `moves` when the source is in `pose`.
    pub fn shift(&self, pose: &[DAffine3], moves: &[Move]) -> DVec3 {
        let heads = &self.to.figure.heads;
        let travel = (pelvis(self.from, |bone| pose[bone].translation) - self.origin) * self.ratio;
        let across = pelvis(self.to, |bone| heads[bone]) + travel
            - pelvis(self.to, |bone| moves[bone].apply(heads[bone]));

        let clearance = self
            .contacts
            .iter()
            .map(|contact| contact.height(pose) - contact.floor)
            .fold(f64::INFINITY, f64::min);
        let leg = self.from.leg_length();
        let clearance = (clearance - TOUCHING * leg).max(0.0).min(clearance + FLOOR_SLACK * leg);
        let lowest = |points: &[SkinPoint]| {
            points.iter().map(|&(point, bone)| moves[bone].apply(point).y).fold(f64::INFINITY, f64::min)
        };
        across.with_y(
            self.floor
                + (clearance * self.ratio - lowest(&self.soles))
                    .max(-lowest(&self.bulk) + clearance.min(0.0) * self.ratio),
        )
    }
}

/// For each bone from the knee down, the points of its skin that stand out furthest. Without a skin, its joints.
fn soles(humanoid: &Humanoid, skin: &[SkinPoint]) -> Vec<SkinPoint> {
    let figure = &humanoid.figure;
    let bones =
        || figure.bones().filter(|&bone| humanoid.legs.iter().any(|leg| figure.is_under(bone, leg.last())));
    let mut soles = extremes(bones(), skin.iter());
    if soles.is_empty() {
        soles.extend(
            bones()
                .map(|bone| (figure.heads[bone], bone))
                .chain(humanoid.legs.iter().map(|leg| (leg.points[2], leg.last()))),
        );
    }
    soles
}

/// The same for the trunk and head. What hangs below the hips, such as a cape, may trail through the floor.
fn bulk(humanoid: &Humanoid, skin: &[SkinPoint]) -> Vec<SkinPoint> {
    let (pelvis, up) = (pelvis(humanoid, |bone| humanoid.figure.heads[bone]), humanoid.up());
    let bones = [humanoid.hips].into_iter().chain(humanoid.spine.iter().copied()).chain(humanoid.head);
    extremes(bones, skin.iter().filter(|(point, _)| (*point - pelvis).dot(up) >= 0.0))
}
