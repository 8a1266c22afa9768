//! A subject at one moment, and the points of it that a shot of each size must hold.

use glam::DVec3;

use super::shot::Subject;
use super::stage::Stage;
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::Bounds;
use crate::document::ShotSize;
use crate::eval::Frame;
use crate::rigging::{PartKind, PlacedPose, PosedHead, Proportions, extreme_points};
use crate::scene::Target;

/// A close shot goes this share of the head's size below the chin, which keeps the chin above the subtitles.
const BELOW_CHIN: f64 = 0.3;
/// It also goes this share of the way from the shoulders to the hips.
const BELOW_SHOULDERS: f64 = 0.18;
/// A medium close shot ends this share of the way from the end of a close shot to the hips.
const TO_CHEST: f64 = 0.5;
/// A wide shot has these shares of a figure's height above and below it.
const WIDE_MARGINS: [f64; 2] = [0.85, 0.7];
/// A bone with little skin is taken to have this share of its actor's size around it.
const MIN_BONE_RADIUS: f64 = 0.05;
/// A thing that is shown with a person has this many metres of picture below it, for the subtitles.
const BELOW_THING: f64 = 0.2;

/// All points are in world space.
pub struct Body {
    pub subject: Subject,
    pub is_visible: bool,
    /// The unit vector that its trunk faces along.
    pub front: DVec3,
    pub head: Option<PosedHead>,
    pub trunk: Option<PosedTrunk>,
    /// A box around all of it.
    pub bounds: Bounds,
    /// Points that stand for the head and any hat.
    pub crown: Vec<DVec3>,
    upper_arms: Vec<DVec3>,
    hands: Vec<DVec3>,
    whole: Vec<DVec3>,
}

#[derive(Clone, Copy)]
pub struct PosedTrunk {
    /// Left, then right.
    pub shoulders: [DVec3; 2],
    /// Midway between the shoulders, and between the hips.
    pub top: DVec3,
    pub bottom: DVec3,
}

impl Body {
    pub fn new(stage: &Stage, frame: &Frame, subject: Subject) -> Self {
        let id = subject.object;
        let model_to_world = frame.model_to_world(id);
        let mut body = Self {
            subject,
            is_visible: frame.is_visible(id),
            front: model_to_world.matrix3.z_axis.normalize_or(DVec3::Z),
            head: None,
            trunk: None,
            bounds: Bounds::at(model_to_world.translation),
            crown: Vec::new(),
            upper_arms: Vec::new(),
            hands: Vec::new(),
            whole: Vec::new(),
        };
        if let Some(proportions) = stage.proportions(id) {
            body.add_figure(stage, frame, proportions);
        }
        if let Some(bone) = subject.bone {
            body.head = None;
            body.trunk = None;
            body.whole = around_bone(stage, frame, id, bone);
        } else if body.trunk.is_none() {
            body.whole = corners(stage, frame, id);
        }
        body.bounds = Bounds::around(body.whole.iter().copied()).unwrap_or(body.bounds);
        body
    }

    fn add_figure(&mut self, stage: &Stage, frame: &Frame, proportions: &Proportions) {
        let id = self.subject.object;
        let pose = frame.pose(id);
        let skeleton = &stage.objects[id].skeleton;
        let pose = PlacedPose { skeleton, bones: &pose.bones, model_to_world: frame.model_to_world(id) };
        for part in &proportions.parts {
            let to_world = proportions.part_to_world(part, pose);
            let first = self.whole.len();
            self.whole.extend(part.outline.iter().map(|&point| to_world.transform_point3(point)));
            match part.kind {
                PartKind::Head => self.crown.extend(&self.whole[first..]),
                PartKind::UpperArm => self.upper_arms.extend(&self.whole[first..]),
                PartKind::Hand => self.hands.extend(&self.whole[first..]),
                PartKind::Other => {}
            }
        }
        let head = Target::Bone { object: id, bone: proportions.head_bone() };
        for &prop in &stage.attached {
            if stage.objects[prop].holder_at(frame.time()) == Some(head) && frame.is_visible(prop) {
                self.crown.extend(corners(stage, frame, prop));
            }
        }
        self.whole.extend(&self.crown);
        self.whole = extreme_points(&self.whole);
        self.head = Some(proportions.head(pose));

        if let Some(trunk) = proportions.trunk {
            let joint = |bone: BoneId| pose.model_to_world.transform_point3(pose.bones[bone].translation);
            let [left, right] = trunk.shoulders.map(joint);
            let top = left.midpoint(right);
            let bottom = joint(trunk.hips[0]).midpoint(joint(trunk.hips[1]));
            let mirroring = pose.model_to_world.matrix3.determinant().signum();
            self.front = ((left - right).cross(top - bottom) * mirroring).normalize_or(self.front);
            self.trunk = Some(PosedTrunk { shoulders: [left, right], top, bottom });
        }
    }

    /// What a viewer looks at.
    pub fn focus(&self) -> DVec3 {
        self.head.map_or(self.bounds.centre(), |head| head.face)
    }

    /// Whether a shot of this size frames it by its head. Otherwise it is shown whole, as a prop is.
    pub fn is_figure_at(&self, size: ShotSize) -> bool {
        self.trunk.is_some() || self.head.is_some() && size <= ShotSize::MediumClose
    }

    /// Adds the points that must be in the picture, when it [is a figure](Self::is_figure_at).
    pub fn add_figure_points(&self, size: ShotSize, with_hands: bool, points: &mut Vec<DVec3>) {
        let Some(head) = self.head else { return };
        if size == ShotSize::ExtremeClose {
            points.extend(
                [head.half_width, head.half_height]
                    .iter()
                    .flat_map(|&half| [head.face + half, head.face - half]),
            );
            points.extend([head.centre + head.half_width, head.centre - head.half_width]);
            return;
        }
        points.extend(&self.crown);
        let below_chin =
            head.centre - head.half_height - head.half_height.normalize_or_zero() * BELOW_CHIN * head.size;
        points.push(below_chin);
        let Some(PosedTrunk { shoulders, top, bottom }) = self.trunk else { return };
        let below_shoulders = top.lerp(bottom, BELOW_SHOULDERS);
        let across = |share: f64| shoulders.map(|shoulder| top.lerp(shoulder, share));
        points.push(below_shoulders);
        match size {
            ShotSize::ExtremeClose | ShotSize::Close => points.extend(across(0.7)),
            ShotSize::MediumClose => {
                let is_chin_lower = below_chin.distance(bottom) < below_shoulders.distance(bottom);
                let end_of_close = if is_chin_lower { below_chin } else { below_shoulders };
                points.push(end_of_close.lerp(bottom, TO_CHEST));
                points.extend(across(1.3));
            }
            ShotSize::Medium => {
                points.push(bottom);
                points.extend(&self.upper_arms);
            }
            ShotSize::Full => points.extend(&self.whole),
            ShotSize::Wide => {
                let height = (self.bounds.max - self.bounds.min).max_element();
                let [above, below] = WIDE_MARGINS.map(|share| share * height);
                let centre = self.bounds.centre();
                points
                    .extend([self.bounds.max.y + above, self.bounds.min.y - below].map(|y| centre.with_y(y)));
                points.extend(&self.whole);
            }
        }
        if with_hands {
            points.extend(&self.hands);
        }
    }

    /// Adds all of it, with a margin that is larger for a wider shot.
    pub fn add_thing_points(&self, size: ShotSize, is_with_figure: bool, points: &mut Vec<DVec3>) {
        let centre = self.bounds.centre();
        if is_with_figure {
            points.extend(&self.whole);
            points.push(centre - DVec3::Y * BELOW_THING);
            return;
        }
        let scale = match size {
            ShotSize::ExtremeClose => 0.8,
            ShotSize::Close => 1.0,
            ShotSize::MediumClose => 1.05,
            ShotSize::Medium => 1.1,
            ShotSize::Full => 1.2,
            ShotSize::Wide => 2.5,
        };
        points.extend(self.whole.iter().map(|&point| centre.lerp(point, scale)));
    }
}

/// The corners of a box around an object. One with nothing to draw is taken to be a metre wide.
fn corners(stage: &Stage, frame: &Frame, id: ObjectId) -> Vec<DVec3> {
    let bounds = frame.posed_bounds(id, stage.assets).filter(|bounds| bounds.radius() > 0.0);
    let bounds = bounds.unwrap_or(Bounds { min: DVec3::splat(-0.5), max: DVec3::splat(0.5) });
    let model_to_world = frame.model_to_world(id);
    bounds.corners().map(|corner| model_to_world.transform_point3(corner)).collect()
}

/// Points around the joints of a bone and of those that it carries.
fn around_bone(stage: &Stage, frame: &Frame, id: ObjectId, bone: BoneId) -> Vec<DVec3> {
    let skeleton = &stage.objects[id].skeleton;
    let radius = MIN_BONE_RADIUS * stage.stature(id, frame.time());
    let joints =
        frame.bone_heads(id).into_iter_enumerated().filter(|&(other, _)| skeleton.is_under(other, bone));
    let boxes = joints.map(|(_, joint)| Bounds { min: joint - radius, max: joint + radius });
    extreme_points(&Vec::from_iter(boxes.flat_map(Bounds::corners)))
}
