//! Gets a hand to a prop: bends the body, reaches with the arm, and settles the prop in the hand or where it is put.

use std::collections::BTreeMap;

use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot};
use serde_json::{Value, json};

use super::Unfitted;
use super::correction::{Correction, Footing, Posed};
use crate::anim::{Blend, Ease, Poser};
use crate::base::ids::ObjectId;
use crate::base::math::{inverse, rotation_of};
use crate::compile::edits::{Edits, rounded, vector};
use crate::compile::object_table::ObjectTable;
use crate::compile::script::bend::{Bend, Reacher, STRETCHED};
use crate::compile::script::body::{Arm, Body, Human};
use crate::compile::script::grip::beyond_palm;
use crate::compile::script::handling::{Grasp, GraspResult};
use crate::compile::script::props::Prop;
use crate::document::EditedField;
use crate::eval::Frame;
use crate::json::Place;
use crate::scene::{Objects, Target};

/// The keys of bending down, and of coming up again.
const KEYS: u32 = 5;
/// The share of a grasp for which the hand is at the prop.
const STILL_SHARE: f64 = 0.14;
/// The share of a standing actor's bend that the hips make. The spine makes the rest.
const HIP_SHARE: f64 = 0.65;
/// The seconds that a prop takes to settle in a hand, and where it is put.
const SETTLING_IN_HAND: f64 = 0.45;
const SETTLING_AT_REST: f64 = 0.16;
/// A held prop's centre is this far above the middle of the hand, as a share of the arm's length.
const ABOVE_PALM: f64 = 0.04;

pub fn fit(plan: &Unfitted, table: &ObjectTable, edits: &mut Edits) {
    let mut attachments: BTreeMap<ObjectId, (Vec<Value>, &Place)> = BTreeMap::new();
    for grasp in &plan.grasps {
        let (body, prop) = (&plan.bodies[grasp.actor], &plan.props[&grasp.prop]);
        let Some(human) = &body.human else { continue };
        let hand = Hand { grasp, body, human, arm: human.arm(grasp.side), prop, objects: &table.objects };
        hand.reach(seated_pelvis(plan, grasp), edits);
        let (keys, _) = attachments.entry(grasp.prop).or_insert_with(|| {
            let written =
                table.sources[grasp.prop].written.place.as_ref().and_then(|place| place.field("attach"));
            let holder =
                written.as_ref().and_then(Place::json).map(|name| json!({"t": 0, "to": name.text()}));
            (Vec::from_iter(holder), &grasp.origin)
        });
        keys.extend(hand.attach_key());
    }
    for (prop, (keys, origin)) in attachments {
        edits.set(Some(prop), EditedField::Attach, keys.into(), origin);
    }
}

/// The poses that are fitted to do not yet have the corrections of their sittings.
fn seated_pelvis(plan: &Unfitted, grasp: &Grasp) -> Option<DVec3> {
    Some(plan.sittings[grasp.sitting?].pelvis)
}

struct Hand<'a> {
    grasp: &'a Grasp,
    body: &'a Body,
    human: &'a Human,
    arm: &'a Arm,
    prop: &'a Prop,
    objects: &'a Objects,
}

impl Hand<'_> {
    fn middle(&self) -> f64 {
        self.grasp.span.start.midpoint(self.grasp.span.end)
    }

    /// From the middle of the hand to the prop's centre, when the hand points level along `ahead`.
    fn hold(&self, ahead: DVec3) -> DVec3 {
        ahead * beyond_palm(self.prop.radius) + DVec3::Y * ABOVE_PALM * self.arm.length
    }

    fn reach(&self, seated_pelvis: Option<DVec3>, edits: &mut Edits) {
        let Grasp { actor, at, ref span, ref origin, .. } = *self.grasp;
        let Some(hand) = self.arm.hand else { return };
        let mut posed = Posed::new(self.objects, actor, self.middle());
        let posed_pelvis = posed.pelvis(self.human.thighs);
        let pelvis = seated_pelvis.unwrap_or(posed_pelvis);
        let shoulder = posed.head(self.arm.upper) - posed_pelvis;
        let ahead = (at - (pelvis + shoulder / 2.0)).with_y(0.0).normalize_or(DVec3::Z);
        let wrist = at - self.hold(ahead) - ahead * self.arm.palm.length();
        let leg_length = seated_pelvis.is_none().then_some(self.human.leg_length);
        let bend = Reacher {
            pelvis,
            shoulder,
            arm_length: self.arm.length,
            leg_length,
            lean_share: self.human.lean_share,
        }
        .bend_to(wrist);

        let fade = (span.end - span.start) * (1.0 - STILL_SHARE) / 2.0;
        let mut correction = Correction::new(self.objects, actor);
        let shares = (0..=KEYS).map(|step| f64::from(step) / f64::from(KEYS));
        let down = shares.clone().map(|share| (span.start + fade * share, share));
        for (t, share) in down.chain(shares.map(|share| (span.end - fade * (1.0 - share), 1.0 - share))) {
            correction.key(t, |poser, to_model| self.apply(bend, Ease::Smooth.apply(share), poser, to_model));
        }
        edits.extend(actor, EditedField::Play, correction.into_cue(), origin);

        // A spine that curves gets less far than the straight one that the bend was chosen for.
        let skeleton = &self.objects[actor].skeleton;
        let poser = &mut Poser { skeleton, locals: &mut posed.pose.local.bones, pose: &mut posed.pose.bones };
        self.apply(bend, 1.0, poser, posed.to_model);
        let shoulder = posed.head(self.arm.upper) + pelvis - posed_pelvis;
        let wrist = shoulder + (wrist - shoulder).clamp_length_max(STRETCHED * self.arm.length);

        let entry = json!({"t": rounded(span.start), "until": rounded(span.end), "fade": rounded(fade), "ease": "smooth",
            "bone": self.objects[actor].bones()[hand].name});
        let with = |key: &str, point: DVec3| {
            let mut entry = entry.clone();
            entry[key] = vector(point);
            entry
        };
        edits.append(Some(actor), EditedField::Reach, with("to", wrist), origin);
        // A level hand keeps a cup upright.
        edits.append(
            Some(actor),
            EditedField::Aim,
            with("at", wrist + ahead * 10.0 * self.arm.length),
            origin,
        );
    }

    /// Makes a share of the bend, with the feet where they are.
    fn apply(&self, bend: Bend, share: f64, poser: &mut Poser, to_model: DAffine3) {
        let Human { hips, ref spine, thighs, .. } = *self.human;
        let axes = rotation_of(to_model.matrix3);
        let part = |part: f64| axes * DQuat::IDENTITY.blend(bend.rotation, share * part) * axes.inverse();
        let pelvis =
            |poser: &Poser| poser.pose[thighs[0]].translation.midpoint(poser.pose[thighs[1]].translation);
        // A seated actor's legs already have a correction of their own.
        let hip_share = match (spine.is_empty(), self.grasp.sitting) {
            (true, _) => 1.0,
            (false, Some(_)) => 0.0,
            (false, None) => HIP_SHARE,
        };
        if hip_share > 0.0 {
            let (footing, before) = (Footing::of(self.body.legs(), poser), pelvis(poser));
            poser.rotate(hips, part(hip_share));
            poser.translate(hips, before - pelvis(poser) + to_model.transform_vector3(bend.shift * share));
            footing.restore(poser, |ankle| ankle);
        }
        // The lowest bone of the spine has the most of the trunk above it.
        for (&bone, of_rest) in spine.iter().zip([if spine.len() > 1 { 0.8 } else { 1.15 }, 0.35]) {
            poser.rotate(bone, part((1.0 - hip_share) * of_rest));
        }
    }

    fn attach_key(&self) -> Option<Value> {
        let Grasp { actor, at, ref span, .. } = *self.grasp;
        let object = &self.objects[actor];
        let (to, to_world, centre, rotation, fade) = match self.grasp.result {
            GraspResult::HandsOver => return None,
            GraspResult::SetsDown(rotation) => {
                (Value::Null, DAffine3::IDENTITY, at, rotation, SETTLING_AT_REST)
            }
            GraspResult::Takes(rotation) => {
                let bone = self.arm.hand?;
                // By the end, the arm is as it carries things.
                let carrying = Frame::unplanted(self.objects, span.end - 1e-3);
                let to_world = carrying.holder_to_world(Target::Bone { object: actor, bone });
                let palm = to_world.transform_vector3(self.arm.palm);
                let centre = to_world.translation + palm + self.hold(palm.with_y(0.0).normalize_or_zero());
                let name = format!("{}/{}", object.name, object.bones()[bone].name);
                (name.into(), to_world, centre, rotation, SETTLING_IN_HAND)
            }
        };
        let origin = inverse(to_world)?.transform_point3(centre - rotation * self.prop.centre);
        let fade = fade.min((span.end - span.start) / 3.0);
        let angles = degrees(rotation_of(to_world.matrix3).inverse() * rotation);
        Some(
            json!({"t": rounded(self.middle()), "to": to, "pos": vector(origin), "rot": vector(angles), "fade": rounded(fade)}),
        )
    }
}

/// The angles that a scene writes for a rotation.
fn degrees(rotation: DQuat) -> DVec3 {
    let angles: DVec3 = DMat3::from_quat(rotation.normalize()).to_euler(EulerRot::XYZ).into();
    angles.map(f64::to_degrees)
}
