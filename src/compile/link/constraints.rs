//! Reads each actor's `aim` and `reach`. Sets its constraints, in the order in which they apply.

use glam::DVec3;

use super::targets;
use crate::anim::{AimRule, AimStyle, TwoBones};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::ids::BoneId;
use crate::compile::build::skeleton::Rig;
use crate::compile::object_table::ObjectTable;
use crate::document;
use crate::rigging::Humanoid;
use crate::scene::{Constraint, ConstraintKind};

/// The trunk's aims move the shoulders, so they go before reaches. A hand's aim leaves the hand where a reach put it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    TrunkAim,
    Reach,
    LimbAim,
}

pub fn run(table: &mut ObjectTable, report: &mut Report) {
    for id in table.ids() {
        let source = &table.sources[id];
        let Some(rig) = &source.rig else { continue };
        let actor = &table.objects[id].name;
        let mut constraints = Vec::new();
        for written in &source.written.acting.aim {
            let target = targets::resolve(&written.target, "at", table, report);
            if let Some(bone) = targets::find_bone(&written.bone, rig, actor, report)
                && let Some(target) = target
            {
                let (order, kind) = aim(rig, bone);
                let aim_rule = aim_rule(written, order);
                constraints.push((
                    order,
                    Constraint { span: written.span, ease: written.ease, target, kind, aim_rule, pole: None },
                ));
            }
        }
        for written in &source.written.acting.reach {
            let target = targets::resolve(&written.target, "to", table, report);
            let pole = written.pole.as_ref().and_then(|pole| targets::resolve(pole, "pole", table, report));
            let Some(bone) = targets::find_bone(&written.bone, rig, actor, report) else { continue };
            let Some(kind) = reach(rig, bone) else {
                let message = "must have two bones above it, as a hand has a forearm and an upper arm";
                let finding = Finding::error(Code::BadValue, message).help("to turn one bone, use `aim`");
                report.add_for_field(finding, &written.bone.place);
                continue;
            };
            if let Some(target) = target {
                constraints.push((
                    Order::Reach,
                    Constraint { span: written.span, ease: written.ease, target, kind, aim_rule: None, pole },
                ));
            }
        }
        if constraints.iter().any(|(_, constraint)| constraint.aim_rule.is_some()) {
            constraints.sort_by_cached_key(|(_, constraint)| place_among_aims(rig, constraint));
        }
        constraints.sort_by_key(|&(order, _)| order);
        table.objects[id].performance.constraints =
            constraints.into_iter().map(|(_, constraint)| constraint).collect();
    }
}

/// Aims that cross-fade must be neighbours, so they are sorted by bone, parents first. A plain aim overrides them.
fn place_among_aims(rig: &Rig, constraint: &Constraint) -> Option<(usize, BoneId, bool)> {
    let ConstraintKind::Aim { bone, .. } = constraint.kind else { return None };
    Some((rig.skeleton.ancestors(bone).count(), bone, constraint.aim_rule.is_none()))
}

fn aim_rule(written: &document::Aim, order: Order) -> Option<AimRule> {
    let style = match (written.is_additive, order) {
        (true, Order::TrunkAim) => AimStyle::Upright,
        (true, _) => AimStyle::FromRest,
        (false, _) if written.limit.is_some() => AimStyle::FromPose,
        (false, _) => return None,
    };
    Some(AimRule { limit: written.limit.map_or(f64::INFINITY, f64::to_radians), style })
}

/// A limb's bone points along the limb, and any other the way that the body faces.
fn aim(rig: &Rig, bone: BoneId) -> (Order, ConstraintKind) {
    let along_limb = rig.humanoid().and_then(|humanoid| {
        let arm = humanoid.arms.iter().find(|arm| humanoid.figure.is_under(bone, arm.upper));
        humanoid.limb_direction(bone).or_else(|| humanoid.limb_direction(arm?.last_long_bone()))
    });
    match along_limb {
        Some(axis) => (Order::LimbAim, ConstraintKind::Aim { bone, axis }),
        None => (Order::TrunkAim, ConstraintKind::Aim { bone, axis: forward(rig) }),
    }
}

/// `None` if the bone has fewer than two above it.
fn reach(rig: &Rig, bone: BoneId) -> Option<ConstraintKind> {
    let humanoid = rig.humanoid();
    let arm = humanoid.and_then(|body| body.arms.iter().find(|arm| body.figure.is_under(bone, arm.upper)));
    let leg = humanoid.and_then(|body| body.legs.iter().find(|leg| body.figure.is_under(bone, leg.upper)));
    let long_bones = arm.or(leg).and_then(|limb| Some((limb.upper, limb.lower?)));
    let (upper, lower) = match long_bones {
        Some((upper, lower)) if bone != upper && bone != lower => (upper, lower),
        _ => {
            let lower = rig.skeleton.parent(bone)?;
            (rig.skeleton.parent(lower)?, lower)
        }
    };
    // Knees bend forward, and elbows back.
    let bend_hint = if leg.is_some() { forward(rig) } else { -forward(rig) };
    Some(ConstraintKind::Reach(TwoBones {
        upper,
        lower,
        tip: rig.skeleton.head(bone),
        end: Some(bone),
        bend_hint,
    }))
}

/// The way that the body faces at rest, in model space.
fn forward(rig: &Rig) -> DVec3 {
    rig.humanoid().map_or(DVec3::Z, Humanoid::forward)
}
