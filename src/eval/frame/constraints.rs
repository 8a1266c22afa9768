//! Applies an actor's `aim` and `reach`.

use glam::DVec3;

use super::{Frame, Posing, Query};
use crate::anim::{Blend, Poser, Turn, TwoBones};
use crate::base::ids::ObjectId;
use crate::base::math::inverse;
use crate::scene::{Constraint, ConstraintKind};

impl Frame<'_> {
    pub(super) fn apply_constraints(&self, actor: ObjectId, query: Query, poser: &mut Poser) {
        for run in self.objects[actor].performance.constraints.chunk_by(Constraint::cross_fades_with) {
            if run[0].aim_rule.is_some() {
                self.apply_cross_faded_aims(actor, run, query, poser);
            } else if let Some((target, weight)) = self.weighted_target(actor, &run[0], query) {
                match &run[0].kind {
                    &ConstraintKind::Aim { bone, axis } => poser.aim(bone, axis, target, weight),
                    ConstraintKind::Reach(limb) => {
                        reach(limb, target, weight, poser);
                        if let Some(pole) = self.pole_of(actor, &run[0], query) {
                            poser.swivel(limb, pole, weight);
                        }
                    }
                }
            }
        }
    }

    /// The aims are of one bone. Each has as much of its weight as the later ones leave.
    fn apply_cross_faded_aims(&self, actor: ObjectId, aims: &[Constraint], query: Query, poser: &mut Poser) {
        let ConstraintKind::Aim { bone, axis } = aims[0].kind else { return };
        let mut turn = Turn::default();
        let mut left = 1.0;
        for aim in aims.iter().rev() {
            if left > 0.0
                && let Some(rule) = aim.aim_rule
                && let Some((target, weight)) = self.weighted_target(actor, aim, query)
            {
                let share = weight.min(left);
                turn = turn.plus(poser.turn_toward(bone, axis, target, rule), share);
                left -= share;
            }
        }
        if left < 1.0 {
            poser.turn(bone, axis, turn);
        }
    }

    /// The target in model space, and the constraint's weight. `None` if it has no effect now.
    fn weighted_target(
        &self,
        actor: ObjectId,
        constraint: &Constraint,
        query: Query,
    ) -> Option<(DVec3, f64)> {
        let weight = constraint.weight(query.t);
        if weight <= 0.0 {
            return None;
        }
        let target = self
            .place_of_taken(actor, constraint, query)
            .or_else(|| self.query_point(constraint.target, self.target_query(constraint, query)))?;
        Some((inverse(self.query_model_to_world(actor, query))?.transform_point3(target), weight))
    }

    /// In model space.
    fn pole_of(&self, actor: ObjectId, constraint: &Constraint, query: Query) -> Option<DVec3> {
        let pole = self.query_point(constraint.pole?, Query { posing: Posing::Unconstrained, ..query })?;
        Some(inverse(self.query_model_to_world(actor, query))?.transform_point3(pole))
    }

    /// What changes hands is located with its holder's constraints, or else it would seem to jump at each change.
    fn target_query(&self, constraint: &Constraint, query: Query) -> Query {
        let changes_holder = |object: ObjectId| {
            self.objects[object].holder.as_ref().is_some_and(|holders| !holders.changes.is_empty())
        };
        let changes_hands = |object| self.ancestors(object, query.t).any(changes_holder);
        if query.posing == Posing::Full && constraint.target.object().is_some_and(changes_hands) {
            Query { posing: Posing::Constrained, ..query }
        } else {
            Query { posing: Posing::Unconstrained, ..query }
        }
    }

    /// If a limb has taken what it was reaching for, where that was then, in world space. The limb cannot chase it.
    fn place_of_taken(&self, actor: ObjectId, constraint: &Constraint, query: Query) -> Option<DVec3> {
        let ConstraintKind::Reach(limb) = &constraint.kind else { return None };
        let taken = constraint.target.object()?;
        let holders = self.objects[taken].holder.as_ref()?;
        let index = self.change_at(holders, query.t)?;
        let change = &holders.changes[index];
        let holder = change.to.filter(|holder| holder.object() == Some(actor))?;
        if change.t < constraint.span.start
            || !self.objects[actor].skeleton.is_under(holder.bone()?, limb.upper)
        {
            return None;
        }
        let query = Query { posing: Posing::Unconstrained, ..query };
        let world_to_parent = inverse(self.query_parent_to_world(taken, query)?)?;
        let in_parent =
            world_to_parent.transform_point3(self.query_point(constraint.target.without_offset(), query)?);
        Some(
            self.grip(holders, index).parent_to_world.transform_point3(in_parent)
                + constraint.target.offset(),
        )
    }
}

/// `target` is in model space.
fn reach(limb: &TwoBones, target: DVec3, weight: f64, poser: &mut Poser) {
    let root = poser.pose[limb.upper].translation;
    let joint = poser.pose[limb.lower].translation;
    let tip = poser.tip(limb);
    // A far target would snatch the hand at the start of the fade.
    let within_reach = root + (target - root).clamp_length_max(root.distance(joint) + joint.distance(tip));
    poser.reach(limb, tip.blend(within_reach, weight));
}
