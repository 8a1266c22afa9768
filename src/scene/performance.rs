//! Poses an actor or a prop among the others, which it may hang from, aim at or reach for.
//!
//! The order is: clips and layers, forward kinematics, planting, aims of the trunk, reaches, aims of the limbs.

use glam::{DAffine3, DVec3};

use super::{ModelPose, Object, Target};
use crate::anim::{Blend, Cue, FadeSpan, Poser, Timeline, TwoBones};
use crate::base::math::{Bounds, inverse, rotation_of};
use crate::rigging::Planting;

#[derive(Default)]
pub struct Acting {
    /// In place of the object's one clip.
    pub timeline: Option<Timeline>,
    pub planting: Option<Planting>,
    /// In the order in which they apply.
    pub constraints: Vec<Constraint>,
}

pub struct Constraint {
    pub window: FadeSpan,
    pub target: Target,
    pub kind: ConstraintKind,
}

pub enum ConstraintKind {
    /// A bone, and the way that it points at rest.
    Aim(usize, DVec3),
    Reach(TwoBones),
}

/// All of a scene's objects, which are named by index.
#[derive(Clone, Copy)]
pub struct Troupe<'a> {
    objects: &'a [Object],
    /// A constraint's target is placed without constraints, so that two actors can look at each other.
    with_constraints: bool,
    /// False to pass over `animFps`.
    is_stepped: bool,
    /// An actor that stands at the origin and plays just this.
    rehearsal: Option<(usize, &'a Cue)>,
}

impl<'a> Troupe<'a> {
    pub fn new(objects: &'a [Object]) -> Self {
        Self { objects, with_constraints: true, is_stepped: true, rehearsal: None }
    }

    pub fn unstepped(self) -> Self {
        Self { is_stepped: false, ..self }
    }

    pub fn rehearsing(self, actor: usize, cue: &'a Cue) -> Self {
        Self { rehearsal: Some((actor, cue)), ..self }
    }

    fn rehearses(self, object: usize) -> Option<&'a Cue> {
        self.rehearsal.filter(|&(actor, _)| actor == object).map(|(_, cue)| cue)
    }

    /// The object, what it hangs from, and so on up.
    pub fn line(self, object: usize) -> impl Iterator<Item = usize> {
        let holder = move |&object: &usize| {
            self.objects[object].holder.filter(|_| self.rehearses(object).is_none())?.object()
        };
        std::iter::successors(Some(object), holder)
    }

    /// From the space that an attached thing is placed in, to the world. A bone's has the model's axes at rest.
    pub fn frame(self, holder: Target, t: f64) -> DAffine3 {
        match holder {
            Target::Bone { object, bone } => {
                let (own, mut room) = (&self.objects[object], ModelPose::default());
                let matrix = self.stance(object, t, &mut room).bones[bone];
                let unfit = own.fit.map_or(1.0, |fit| 1.0 / fit.scale.x);
                self.placement(object, t)
                    * DAffine3 {
                        matrix3: matrix.matrix3 * own.skeleton.inverse_rest(bone).matrix3 * unfit,
                        ..matrix
                    }
            }
            Target::Object(object) if self.rehearses(object).is_some() => {
                DAffine3::from_scale(self.objects[object].scale)
            }
            Target::Object(object) => {
                let own = self.objects[object].transform(t).matrix();
                self.surroundings(object, t).map_or(own, |outer| outer * own)
            }
            _ => DAffine3::IDENTITY,
        }
    }

    /// From the space that its position is in to the world, if that is another.
    pub fn surroundings(self, object: usize, t: f64) -> Option<DAffine3> {
        self.objects[object].holder.map(|holder| self.frame(holder, t)).or(self.objects[object].stage)
    }

    /// From model space to the world.
    pub fn placement(self, object: usize, t: f64) -> DAffine3 {
        let own = self.frame(Target::Object(object), t);
        self.objects[object].fit.map_or(own, |fit| own * fit.matrix())
    }

    /// What hangs from a hidden thing is hidden too.
    pub fn is_visible(self, object: usize, t: f64) -> bool {
        let mut line = self.line(object).filter(|&object| self.rehearses(object).is_none());
        line.all(|object| {
            let own = &self.objects[object];
            own.visible.as_ref().is_none_or(|curve| curve.sample(own.path_time(t)) > 0.0)
        })
    }

    /// `None` for the automatic camera's own points.
    pub fn locate(self, target: Target, t: f64) -> Option<DVec3> {
        Some(match target {
            Target::Automatic => return None,
            Target::Point(point) => point,
            Target::Object(object) => self.placement(object, t).transform_point3(self.objects[object].centre),
            Target::Bone { object, bone } => self.bone_heads(object, t, &mut ModelPose::default())[bone],
            Target::Beside { object, offset } => {
                let frame = self.frame(Target::Object(object), t);
                let upright = if frame.matrix3.determinant() < 0.0 {
                    frame * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))
                } else {
                    frame
                };
                frame.translation + rotation_of(upright.matrix3) * offset
            }
        })
    }

    /// Poses its bones and morphs, in `room`.
    pub fn stance(self, index: usize, t: f64, room: &mut ModelPose) -> &ModelPose {
        let object = &self.objects[index];
        if let Some(cue) = self.rehearses(index) {
            object.pose_with(room, |pose| cue.apply(&object.skeleton, t, pose));
            return room;
        }
        let t = if self.is_stepped { object.pose_time(t) } else { t };
        object.play(t, room);
        let Acting { planting, constraints, .. } = &object.acting;
        let mut poser =
            Poser { skeleton: &object.skeleton, locals: &mut room.local.bones, bones: &mut room.bones };
        planting.iter().for_each(|planting| planting.apply(t, self.placement(index, t), &mut poser));
        for constraint in
            constraints.iter().filter(|constraint| self.with_constraints && constraint.window.weight(t) > 0.0)
        {
            let target = Self { with_constraints: false, ..self }.locate(constraint.target, t);
            let Some((target, to_model)) = target.zip(inverse(self.placement(index, t))) else { continue };
            let (target, weight) = (to_model.transform_point3(target), constraint.window.weight(t));
            match &constraint.kind {
                &ConstraintKind::Aim(bone, axis) => poser.aim(bone, axis, target, weight),
                ConstraintKind::Reach(limb) => {
                    // A far target would snatch the hand at the start of the fade.
                    let (root, tip) = (poser.bones[limb.upper].translation, poser.tip(limb));
                    let joint = poser.bones[limb.lower].translation;
                    let within =
                        root + (target - root).clamp_length_max(root.distance(joint) + joint.distance(tip));
                    poser.reach(limb, tip.blend(within, weight));
                }
            }
        }
        room
    }

    /// In the world.
    pub fn bone_heads(self, object: usize, t: f64, room: &mut ModelPose) -> Vec<DVec3> {
        let placement = self.placement(object, t);
        self.stance(object, t, room)
            .bones
            .iter()
            .map(|matrix| placement.transform_point3(matrix.translation))
            .collect()
    }

    /// A box in model space around its posed body, or around its bones if that is empty. `room` is left posed.
    pub fn posed_bounds(
        self,
        object: usize,
        assets: &crate::draw::Assets,
        t: f64,
        room: &mut ModelPose,
    ) -> Option<Bounds> {
        let stance = self.stance(object, t, room);
        self.objects[object]
            .body
            .bounds(assets, stance)
            .or_else(|| Bounds::around(stance.bones.iter().map(|bone| bone.translation)))
    }
}
