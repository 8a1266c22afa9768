//! Makes the edit that a move, a turn or a scaling means for what is chosen.

use super::Moment;
use super::space::ParentSpace;
use super::transform::{Delta, Subject};
use crate::base::error::{Error, Result};
use crate::base::math::inverse;
use crate::edit::light::LightEdit;
use crate::edit::placement::Placement;
use crate::edit::pose::PoseEdit;
use crate::edit::{Change, Item, NewValue, Transaction, camera, skeleton};
use crate::eval::CameraState;
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::preview::viewport::BoneRef;

/// All that decides which edit a delta is.
pub struct Target {
    subject: Subject,
    selection: Selection,
    is_rigging: bool,
    pins_feet: bool,
    moves_whole_path: bool,
}

impl Target {
    pub fn of(app: &App, subject: &Subject) -> Self {
        Self {
            subject: subject.clone(),
            selection: app.selection.clone(),
            is_rigging: app.view.is_rigging,
            pins_feet: app.editing.pins_feet,
            moves_whole_path: app.editing.moves_whole_path,
        }
    }

    pub fn apply(&self, transaction: &mut Transaction, moment: Moment, delta: Delta) -> Result<()> {
        let Moment { scene, t } = moment;
        if let (Subject::Point { key, field, parent_to_world }, Delta::Move(offset)) = (&self.subject, delta)
        {
            return key.move_point(
                transaction,
                field,
                ParentSpace::new(*parent_to_world).offset_from_world(offset),
            );
        }
        if let Some(bone) = self.selection.bone_in(scene) {
            return self.apply_to_bone(transaction, moment, bone, delta);
        }
        let space = ParentSpace::of(&self.selection, scene, &scene.frame(t));
        if let Some(object) = self.selection.object_in(scene) {
            let placement = Placement::new(scene, object, t, self.moves_whole_path);
            return match delta {
                Delta::Move(offset) => placement.move_by(transaction, space.offset_from_world(offset)),
                Delta::Turn { axis, degrees } => {
                    placement.turn(transaction, space.axis_from_world(axis), degrees)
                }
                Delta::Scale(factors) => placement.set_scale(transaction, placement.scale() * factors),
            };
        }
        if let Some(index) = self.selection.light_in(scene) {
            let light = LightEdit::new(scene, index, t);
            return match delta {
                Delta::Move(offset) => light.move_by(transaction, space.offset_from_world(offset)),
                Delta::Scale(factors) => {
                    let factor = factors[(factors - 1.0).abs().max_position()];
                    light.set(transaction, "range", NewValue::Number(light.range() * factor))
                }
                Delta::Turn { axis, degrees } => match Item::of_light(scene, index).filter(Item::is_light) {
                    Some(item) => {
                        transaction.apply(&item, Change::Turn { by: degrees * axis.y.signum(), from: 0.0 })
                    }
                    None => Err(Error::failed("this lamp turns with its placement")),
                },
            };
        }
        let Delta::Move(offset) = delta else { return Ok(()) };
        let position = Some(CameraState::at(scene, t).position + offset);
        camera::set_key(transaction, scene, t, camera::View { position, ..camera::View::at(scene, t) })
    }

    fn apply_to_bone(
        &self,
        transaction: &mut Transaction,
        moment: Moment,
        bone: BoneRef,
        delta: Delta,
    ) -> Result<()> {
        let (Moment { scene, t }, BoneRef { object, bone }) = (moment, bone);
        if let (true, Delta::Move(offset)) = (self.is_rigging, delta) {
            let actor = &scene.objects[object];
            let world_to_model = inverse(scene.frame(t).model_to_world(object)).unwrap_or_default();
            let head = actor.skeleton.head(bone) + world_to_model.transform_vector3(offset);
            return skeleton::move_head(transaction, actor, bone, head);
        }
        let pose = PoseEdit::new(scene, object, Some(bone), t);
        match (delta, &self.subject) {
            (Delta::Move(offset), Subject::PulledJoint) => {
                pose.pull_joint(transaction, bone, offset, self.pins_feet)
            }
            (Delta::Move(offset), _) => pose.move_joint(transaction, bone, offset, self.pins_feet),
            (Delta::Turn { axis, degrees }, _) => pose.turn(transaction, bone, axis, degrees),
            (Delta::Scale(factors), _) => {
                pose.set(transaction, bone, "scale", pose.value(bone, "scale") * factors)
            }
        }
    }
}
