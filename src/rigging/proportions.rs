//! Measures a figure for a camera: its head, its face, and the skin of each part of its body.
//!
//! Measurements are kept in *figure space*, which is model space at rest, turned so that the figure stands along Y and
//! faces +Z.

use std::iter::successors;

use glam::{DAffine3, DQuat, DVec3};

use super::{Humanoid, recognise_humanoid};
use crate::anim::{Skeleton, SkinPoint};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::base::math::Bounds;

/// The chin is at most this far under the head's joint, as a share of the crown's height over it. Lower skin is hair.
const MAX_CHIN_DROP: f64 = 0.4;
/// A face is as wide as this lowest share of its head, which a brim does not reach.
const LOWER_HEAD: f64 = 0.45;
/// A face is at most this many times as high as it is wide. The rest is a hat.
const MAX_FACE_SHAPE: f64 = 1.5;
/// A head of over this share of the figure's height is a cartoon's, whose face takes only `CARTOON_FACE` of it.
const CARTOON_HEAD: f64 = 0.3;
const CARTOON_FACE: f64 = 0.75;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    Head,
    UpperArm,
    Hand,
    Other,
}

/// Skin that moves more or less as one bone does.
pub struct Part {
    pub kind: PartKind,
    bone: BoneId,
    /// In figure space.
    pub bounds: Bounds,
    /// Its [`extreme_points`], in figure space.
    pub outline: Vec<DVec3>,
}

/// The joints at the corners of a trunk: left, then right.
#[derive(Clone, Copy)]
pub struct Trunk {
    pub shoulders: [BoneId; 2],
    pub hips: [BoneId; 2],
}

pub struct Proportions {
    /// The head comes first. It is the only part of a figure that is not a humanoid.
    pub parts: Vec<Part>,
    /// Only a humanoid has one.
    pub trunk: Option<Trunk>,
    /// In figure space. The face is the side of this box that is toward +Z.
    face: Bounds,
    figure_to_model: DQuat,
}

/// A head at one moment, in world space.
#[derive(Clone, Copy)]
pub struct PosedHead {
    pub centre: DVec3,
    /// Its height, with any hat.
    pub size: f64,
    /// The middle of the face's surface.
    pub face: DVec3,
    /// The unit vector that it faces along.
    pub front: DVec3,
    /// From the middle of the face to its left edge, and to its top.
    pub half_width: DVec3,
    pub half_height: DVec3,
}

/// A skeleton's pose, and where that is in the world.
#[derive(Clone, Copy)]
pub struct PlacedPose<'a> {
    pub skeleton: &'a Skeleton,
    pub bones: &'a TiSlice<BoneId, DAffine3>,
    pub model_to_world: DAffine3,
}

impl Proportions {
    /// `None` unless it is a humanoid, or has skin on a bone that is called a head.
    pub fn measure(skeleton: &Skeleton, skin: &[SkinPoint]) -> Option<Self> {
        let humanoid = recognise_humanoid(skeleton, skin);
        let humanoid = humanoid.as_ref();
        let roots = match humanoid {
            Some(humanoid) => part_roots(humanoid),
            None => vec![(PartKind::Head, bone_called_head(skeleton)?)],
        };
        let figure_to_model = humanoid.map_or(DQuat::IDENTITY, Humanoid::orientation);
        let model_to_figure = figure_to_model.inverse();
        let joint = |bone: BoneId| model_to_figure * skeleton.head(bone);

        let part_of = parts_of_bones(skeleton, humanoid, &roots);
        let mut skins = vec![Vec::new(); roots.len()];
        for &(point, bone) in skin {
            if let Some(part) = part_of[bone] {
                skins[part].push(model_to_figure * point);
            }
        }
        let whole = Bounds::around(skins.iter().flatten().copied())?;
        let face = match humanoid {
            Some(humanoid) if skins[0].is_empty() => {
                // With no head of its own, the face is on whatever is above the shoulders.
                let shoulder = joint(humanoid.arms[0].upper).y;
                skins[0] = skins.iter().flatten().copied().filter(|point| point.y > shoulder).collect();
                face_on(&skins[0], shoulder, whole)?
            }
            Some(_) => face_on(&skins[0], joint(roots[0].1).y, whole)?,
            None => whole,
        };
        let part = |(&(kind, bone), skin): (&(PartKind, BoneId), &Vec<DVec3>)| {
            Some(Part {
                kind,
                bone,
                bounds: Bounds::around(skin.iter().copied())?,
                outline: extreme_points(skin),
            })
        };
        let trunk = humanoid.map(|humanoid| Trunk {
            shoulders: humanoid.arms.each_ref().map(|arm| arm.upper),
            hips: humanoid.legs.each_ref().map(|leg| leg.upper),
        });
        Some(Self {
            parts: roots.iter().zip(&skins).filter_map(part).collect(),
            trunk,
            face,
            figure_to_model,
        })
    }

    /// From figure space to world space, for the skin of one of its parts.
    pub fn part_to_world(&self, part: &Part, pose: PlacedPose) -> DAffine3 {
        let rest_to_posed = pose.bones[part.bone] * pose.skeleton.inverse_rest_matrix(part.bone);
        pose.model_to_world * rest_to_posed * DAffine3::from_quat(self.figure_to_model)
    }

    pub fn head(&self, pose: PlacedPose) -> PosedHead {
        let head = &self.parts[0];
        let to_world = self.part_to_world(head, pose);
        let axes = to_world.matrix3;
        let half_face = (self.face.max - self.face.min) / 2.0;
        PosedHead {
            centre: to_world.transform_point3(self.face.centre()),
            size: axes.y_axis.length() * (head.bounds.max.y - self.face.min.y),
            face: to_world.transform_point3(self.face.centre().with_z(self.face.max.z)),
            front: axes.z_axis.normalize_or(DVec3::Z),
            half_width: axes.x_axis * half_face.x,
            half_height: axes.y_axis * half_face.y,
        }
    }

    pub fn head_bone(&self) -> BoneId {
        self.parts[0].bone
    }
}

/// The bone that carries each part: the head, the hips, and then the others.
fn part_roots(humanoid: &Humanoid) -> Vec<(PartKind, BoneId)> {
    let top_of_trunk = humanoid.spine.last().copied().unwrap_or(humanoid.hips);
    let mut roots = vec![(PartKind::Head, humanoid.head.unwrap_or(top_of_trunk))];
    let mut others = vec![humanoid.hips];
    others.extend(&humanoid.spine);
    others.extend(humanoid.arms.iter().filter_map(|arm| arm.lower));
    others.extend(humanoid.legs.iter().flat_map(|leg| [Some(leg.upper), leg.lower, leg.end]).flatten());
    roots.extend(others.into_iter().map(|bone| (PartKind::Other, bone)));
    roots.extend(humanoid.arms.iter().map(|arm| (PartKind::UpperArm, arm.upper)));
    roots.extend(humanoid.arms.iter().filter_map(|arm| Some((PartKind::Hand, arm.end?))));
    roots
}

fn bone_called_head(skeleton: &Skeleton) -> Option<BoneId> {
    let bones = skeleton.bones();
    bones.keys().find(|&bone| bones[bone].name.to_ascii_lowercase().contains("head"))
}

/// The index in `roots` of each bone's part. A humanoid's loose bones go with its hips.
fn parts_of_bones(
    skeleton: &Skeleton,
    humanoid: Option<&Humanoid>,
    roots: &[(PartKind, BoneId)],
) -> TiVec<BoneId, Option<usize>> {
    let parent = |&bone: &BoneId| match humanoid {
        Some(humanoid) => humanoid.figure.parents[bone],
        None => skeleton.parent(bone),
    };
    let part_of = |bone: BoneId| {
        let mut ancestors = successors(Some(bone), parent).take(skeleton.bones().len());
        // The last, since a bone of the trunk may stand in for the head too.
        let part = ancestors.find_map(|above| roots.iter().rposition(|&(_, root)| root == above));
        part.or(humanoid.map(|_| 1))
    };
    skeleton.bones().keys().map(part_of).collect()
}

/// The box that holds the face of a humanoid's head, whose joint is at this height.
fn face_on(head: &[DVec3], joint: f64, whole: Bounds) -> Option<Bounds> {
    let all = Bounds::around(head.iter().copied())?;
    let chin = all.min.y.max(joint - MAX_CHIN_DROP * (all.max.y - joint)).min(all.max.y);
    let height = all.max.y - chin;
    let lower_head =
        head.iter().copied().filter(|point| (chin..=chin + LOWER_HEAD * height).contains(&point.y));
    let lower = Bounds::around(lower_head).filter(|lower| lower.max.x > lower.min.x).unwrap_or(all);
    let share = if height > CARTOON_HEAD * (whole.max.y - whole.min.y) { CARTOON_FACE } else { 1.0 };
    let face_height = share * height.min(MAX_FACE_SHAPE * (lower.max.x - lower.min.x));
    let inset = DVec3::X * (1.0 - share) * (lower.max.x - lower.min.x) / 2.0;
    Some(Bounds { min: lower.min.with_y(chin) + inset, max: lower.max.with_y(chin + face_height) - inset })
}

/// The points that lie furthest toward the faces, edges and corners of a cube, each once. They stand for the convex hull.
pub fn extreme_points(points: &[DVec3]) -> Vec<DVec3> {
    let mut extremes = Vec::new();
    let Some(&first) = points.first() else { return extremes };
    // The other 13 directions are the opposites of these.
    for cell in 0..13 {
        let direction = DVec3::new(f64::from(cell % 3), f64::from(cell / 3 % 3), f64::from(cell / 9)) - 1.0;
        let mut least = (first.dot(direction), first);
        let mut most = least;
        for &point in points {
            let reach = point.dot(direction);
            if reach < least.0 {
                least = (reach, point);
            } else if reach > most.0 {
                most = (reach, point);
            }
        }
        for point in [least.1, most.1] {
            if !extremes.contains(&point) {
                extremes.push(point);
            }
        }
    }
    extremes
}
