//! Walking that sets itself up: which bones are feet, how fast a clip walks, and where each foot comes down.

mod contacts;
mod planting;

pub use contacts::Trace;
use glam::{DAffine3, DVec3};
pub use planting::{Relief, bake_planting};

use super::Humanoid;
use crate::anim::{Clip, Curve, Skeleton, SkinPoint, TwoBones, extremes};
use crate::base::math::Bounds;

/// A foot that is higher than this share of its leg's length is not on the floor.
const ROLLING_SLACK: f64 = 0.05;
/// The same for a foot without a track, which swings stiffly with its shin and so is seldom on the floor.
const STIFF_SLACK: f64 = 0.16;
/// A flat foot cannot be further than this share of the leg's length ahead of the hip without a crouch.
const LONGEST_STEP: f64 = 0.42;

pub struct Leg {
    /// `None` for a leg of one bone, which cannot be planted.
    pub limb: Option<TwoBones>,
    pub hip: usize,
    /// The foot, or else the last bone.
    pub foot: usize,
    /// At rest.
    pub ankle: DVec3,
    pub length: f64,
    /// The corners of its skin at rest, each with its bone.
    soles: Vec<SkinPoint>,
}

pub struct Feet {
    pub legs: Vec<Leg>,
    /// The height of the lowest sole at rest.
    floor: f64,
    /// The clips turn the feet themselves, so they roll from heel to toe.
    rolls: bool,
}

impl Feet {
    /// A humanoid's two, or else every branch that ends near the floor. `None` if there are none.
    pub fn find<'a>(
        skeleton: &Skeleton,
        humanoid: Option<&Humanoid>,
        skin: &[SkinPoint],
        mut clips: impl Iterator<Item = &'a Clip>,
    ) -> Option<Self> {
        let leg = |hip: usize, lower: Option<usize>, end: Option<usize>, tip: DVec3, bend| {
            let (foot, ankle) = (end.or(lower).unwrap_or(hip), end.map_or(tip, |end| skeleton.head(end)));
            let below =
                (0..skeleton.bones().len()).filter(|&bone| skeleton.line(bone).any(|above| above == foot));
            let mut soles = extremes(below.clone(), skin.iter());
            if soles.is_empty() {
                soles.extend(below.map(|bone| (skeleton.head(bone), bone)).chain([(ankle, foot)]));
            }
            let knee = lower.map_or(ankle, |lower| skeleton.head(lower));
            let limb = lower.map(|lower| TwoBones { upper: hip, lower, tip: ankle, end, bend });
            Leg {
                limb,
                hip,
                foot,
                ankle,
                length: skeleton.head(hip).distance(knee) + knee.distance(ankle),
                soles,
            }
        };
        let mut legs: Vec<_> = match humanoid {
            Some(body) => body
                .legs
                .iter()
                .map(|own| leg(own.upper, own.lower, own.end, own.points[2], body.frame() * DVec3::Z))
                .collect(),
            None => {
                let paw = |(hip, lower, end)| {
                    let own = skin.iter().filter(|&&(_, bone)| bone == lower).map(|(point, _)| point.y);
                    let under = skeleton.head(lower).with_y(own.fold(skeleton.head(lower).y, f64::min));
                    leg(hip, Some(lower), end, skeleton.bones()[lower].tail.unwrap_or(under), DVec3::Z)
                };
                paws(skeleton).into_iter().map(paw).collect()
            }
        };
        legs.retain(|leg| leg.length > 0.0);
        let floor = legs.iter().flat_map(|leg| &leg.soles).map(|(point, _)| point.y).reduce(f64::min)?;
        let is_foot = |bone| legs.iter().any(|leg| leg.limb.is_some_and(|limb| limb.end == Some(bone)));
        let rolls = clips.any(|clip| {
            clip.tracks
                .iter()
                .any(|track| is_foot(track.bone) && track.rotation.is_some() && track.times().count() > 3)
        });
        Some(Self { legs, floor, rolls })
    }

    /// How high a foot may be and still be down.
    fn slack(&self, leg: &Leg) -> f64 {
        leg.length * if self.rolls { ROLLING_SLACK } else { STIFF_SLACK }
    }

    /// How far the clip walks in each of its seconds, in model space. `None` if it does not walk.
    pub fn pace(
        &self,
        skeleton: &Skeleton,
        clip: &Clip,
        drift: Option<&Curve<DVec3>>,
        is_planted: bool,
    ) -> Option<f64> {
        if let Some(drift) = drift {
            let travelled: f64 = drift.keys().windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
            return Some(travelled / clip.duration).filter(|pace| pace.is_normal());
        }
        let paces = self.paces(skeleton, clip, is_planted);
        Some(paces.iter().map(|&(pace, _)| pace).sum::<f64>() / paces.len() as f64)
            .filter(|pace| pace.is_normal())
    }

    /// As `pace`, with its direction, for a clip that plays on the spot.
    pub fn velocity(&self, skeleton: &Skeleton, clip: &Clip) -> DVec3 {
        self.paces(skeleton, clip, false).into_iter().map(|(pace, back)| -back * pace).sum::<DVec3>()
            / self.legs.len() as f64
    }

    /// For each leg that walks, how fast its foot goes back while it is down, and which way that is.
    fn paces(&self, skeleton: &Skeleton, clip: &Clip, is_planted: bool) -> Vec<(f64, DVec3)> {
        const STEPS: u32 = 240;
        let step = clip.duration / f64::from(STEPS);
        let poses: Vec<_> = (0..=STEPS).map(|index| skeleton.pose(clip, step * f64::from(index))).collect();
        let mut paces = Vec::new();
        for leg in &self.legs {
            // The height of its lowest point, and that point's move in the next step.
            let lowest = |pair: &[Vec<DAffine3>]| {
                let moves = leg
                    .soles
                    .iter()
                    .map(|&(point, bone)| [0, 1].map(|index| skeleton.carried(&pair[index], bone, point)));
                let [from, to] = moves.min_by(|a, b| a[0].y.total_cmp(&b[0].y)).unwrap_or_default();
                (from.y, (to - from).with_y(0.0))
            };
            let samples: Vec<_> = poses.windows(2).map(lowest).collect();
            let (least, slack) =
                (samples.iter().map(|sample| sample.0).fold(f64::INFINITY, f64::min), self.slack(leg));
            // A foot goes back while it is low, and forward while it is high.
            let back = samples
                .iter()
                .map(|&(height, moved)| moved * (least - height))
                .sum::<DVec3>()
                .normalize_or(DVec3::NEG_Z);
            let is_down = |&&(height, moved): &&(f64, DVec3)| height < least + slack && moved.dot(back) > 0.0;
            let mut down: Vec<_> = samples.iter().filter(is_down).map(|sample| sample.1.dot(back)).collect();
            let starts = samples
                .iter()
                .zip(samples.iter().cycle().skip(1))
                .filter(|(a, b)| !is_down(a) && is_down(b))
                .count()
                .max(1);
            let (distance, most) =
                (down.iter().sum::<f64>(), 2.0 * LONGEST_STEP * leg.length * starts as f64);
            // A rolling foot keeps one pace but for its landing and leaving, and a stiff one never does.
            down.sort_by(f64::total_cmp);
            let distance = match down.get(down.len() / 2) {
                Some(median) if self.rolls => median * down.len() as f64,
                _ => distance.min(if is_planted { most } else { f64::INFINITY }),
            };
            paces
                .extend((distance > 0.1 * leg.length).then(|| (distance / (step * down.len() as f64), back)));
        }
        paces
    }
}

/// The hip, the knee and any foot of each branch that reaches the floor, without any toes.
fn paws(skeleton: &Skeleton) -> Vec<(usize, usize, Option<usize>)> {
    let (bones, height) = (skeleton.bones(), |bone: usize| skeleton.head(bone).y);
    let bounds = Bounds::around((0..bones.len()).map(|bone| skeleton.head(bone)));
    let is_low =
        |bone: usize| bounds.is_some_and(|all| height(bone) < all.min.y + 0.2 * (all.max.y - all.min.y));
    let chain = |end: usize| Some([bones[bones[end].parent?].parent?, bones[end].parent?, end]);
    let chains: Vec<_> = (0..bones.len())
        .filter_map(chain)
        .filter(|&[hip, lower, end]| is_low(end) && !is_low(lower) && !is_low(hip))
        .collect();
    let mut legs_below = vec![0; bones.len()];
    chains.iter().flat_map(|&[hip, ..]| skeleton.line(hip)).for_each(|above| legs_below[above] += 1);
    // On short legs the knee is low too, and the chain starts in the trunk, which bending the leg must not turn.
    let paw = |&[hip, lower, end]: &[usize; 3]| {
        let children = || (0..bones.len()).filter(|&bone| bones[bone].parent == Some(end));
        match legs_below[hip] {
            1 => (hip, lower, Some(end)),
            _ => (lower, end, children().min_by(|&a, &b| height(a).total_cmp(&height(b)))),
        }
    };
    chains.iter().map(paw).collect()
}
