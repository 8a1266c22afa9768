//! Compiles what actors do over time: their timelines, constraints, attachments and footwork.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::targets;
use crate::anim::{Clip, Clock, Cue, Timeline, TwoBones, find_cycles};
use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::limits;
use crate::compile::bake::ground::Floors;
use crate::compile::bake::path;
use crate::compile::build::objects::ObjectTable;
use crate::compile::build::skeleton::Rig;
use crate::json::Located;
use crate::rigging::{Feet, Planting, Trace};
use crate::scene::{Constraint, ConstraintKind, ModelPose, Object, Troupe};
use crate::{anim, document};

/// An actor, as far as its timeline needs to know it.
pub struct TimelineBuilder<'a> {
    pub written: &'a document::Object,
    pub object: &'a Object,
    pub rig: &'a Rig,
}

fn find_bone(name: &Located<String>, rig: &Rig, actor: &str, report: &mut Report) -> Option<usize> {
    let bone = rig.bone(&name.value);
    if bone.is_none() {
        let finding = Finding::error(
            Code::UnknownBone,
            format!("{} is not a bone of {}", quoted(&name.value), quoted(actor)),
        );
        let help = if rig.bone_names().next().is_some() {
            format!("its bones are {}", listed(rig.bone_names()))
        } else {
            "it has no `skeleton`".into()
        };
        report.add(finding.help(help).suggest(nearest(&name.value, rig.bone_names())), &name.place);
    }
    bone
}

impl TimelineBuilder<'_> {
    /// `clips` has one for each entry of `play`, unless that was broken.
    pub fn feet(&self, clips: &[Option<Arc<Clip>>], report: &mut Report) -> Option<Feet> {
        let acting = &self.written.acting;
        let asker = acting.plant.as_ref().or(acting.footsteps.as_ref().map(|sound| &sound.file.place));
        if asker.is_none() && acting.play.iter().all(|cue| cue.speed.is_some()) {
            return None;
        }
        let (skeleton, clips) =
            (&self.object.skeleton, clips.iter().flatten().chain(&self.object.clip).map(|clip| &**clip));
        let feet = Feet::find(skeleton, self.object.humanoid().as_ref(), &self.object.body.skin, clips);
        let plantable = feet
            .as_ref()
            .is_some_and(|feet| acting.plant.is_none() || feet.legs.iter().any(|leg| leg.limb.is_some()));
        if let Some(place) = asker.filter(|_| !plantable) {
            let finding = Finding::warning(
                Code::NoFeet,
                format!("has no effect: no legs with knees were found on {}", quoted(&self.object.name)),
            );
            report.add_about(
                finding.help("a leg is a thigh, a shin and a foot that rests near the floor"),
                place,
            );
        }
        feet
    }

    pub fn timeline(
        &self,
        clips: Vec<Option<Arc<Clip>>>,
        feet: Option<&Feet>,
        report: &mut Report,
    ) -> Option<Timeline> {
        let (play, object) = (&self.written.acting.play, self.object);
        play.first()?;
        let walked = object
            .path
            .as_ref()
            .filter(|_| play.iter().any(|cue| cue.speed.is_none()))
            .and_then(path::distance)
            .map(Arc::new);
        let start = play.iter().map(|cue| cue.window.start).fold(0.0, f64::min);
        let standing = object.clip.clone().map(|clip| Cue::plain(clip, start));
        let mut timeline = Timeline { cues: standing.into_iter().collect(), layers: Vec::new() };
        for (written, clip) in play.iter().zip(clips) {
            let Some(clip) = clip else { continue };
            let drift = anim::drift(&object.skeleton, &clip);
            let pace =
                || feet?.pace(&object.skeleton, &clip, drift.as_ref(), self.written.acting.plant.is_some());
            let clock = written.speed.map(Clock::Rate).unwrap_or_else(|| {
                let scale = (object.transform(written.window.start).scale.z
                    * object.fit.map_or(1.0, |fit| fit.scale.z))
                .abs();
                let cause = match (&walked, pace()) {
                    (Some(walked), Some(pace)) => {
                        return Clock::Distance(Arc::clone(walked), 1.0 / (pace * scale).max(1e-9));
                    }
                    (None, _) => "the actor has no `path` to walk along",
                    (_, None) => "no stride was found in the clip",
                };
                let finding = Finding::warning(
                    Code::NoStride,
                    format!("`\"speed\": \"auto\"` plays at speed 1, because {cause}"),
                );
                report.add(finding, &written.place);
                Clock::Rate(1.0)
            });
            let tops: Vec<_> = written
                .mask
                .iter()
                .filter_map(|name| find_bone(name, self.rig, &object.name, report))
                .collect();
            let bones = 0..if written.mask.is_empty() { 0 } else { object.bones().len() };
            let is_layer = written.adds || !written.mask.is_empty();
            let cue = Cue {
                window: written.window,
                offset: written.offset,
                looping: written.looping.unwrap_or(clip.looping),
                moves_actor: written.root_motion.unwrap_or(object.path.is_none()),
                mask: bones
                    .map(|bone| object.skeleton.line(bone).any(|above| tops.contains(&above)))
                    .collect(),
                adds: written.adds,
                drift: drift.filter(|_| written.mask.is_empty()),
                clock,
                clip,
            };
            if is_layer { &mut timeline.layers } else { &mut timeline.cues }.push(cue);
        }
        timeline.cues.sort_by(|a, b| a.window.start.total_cmp(&b.window.start));
        Some(timeline)
    }
}

/// Resolves what each object names of the others. `written` is in the cast's order.
pub fn link(written: &[&document::Object], cast: &mut ObjectTable, report: &mut Report) {
    for (index, object) in written.iter().enumerate() {
        cast.objects[index].holder =
            object.attach.as_ref().and_then(|name| targets::find(name, "attach", cast, report));
        let Some(rig) = cast.rigs[index].clone() else { continue };
        let entries = object
            .acting
            .aim
            .iter()
            .map(|aim| (aim, false))
            .chain(object.acting.reach.iter().map(|reach| (reach, true)));
        let mut constraints: Vec<_> = entries
            .filter_map(|(pointing, reaches)| constraint(pointing, reaches, &rig, index, cast, report))
            .collect();
        constraints.sort_by_key(|&(order, _)| order);
        cast.objects[index].acting.constraints =
            constraints.into_iter().map(|(_, constraint)| constraint).collect();
    }

    let mut holders: Vec<_> = cast.objects.iter().map(|object| object.holder?.object()).collect();
    let mut refuse = |object: usize, finding: Finding, cast: &mut ObjectTable| {
        written[object].attach.iter().for_each(|name| report.add(finding.clone(), &name.place));
        cast.objects[object].holder = None;
    };
    for cycle in find_cycles(&holders) {
        let message = format!(
            "these are attached to each other in a cycle: {}",
            listed(cycle.iter().map(|&object| cast.objects[object].name.as_str()))
        );
        refuse(cycle[0], Finding::error(Code::AttachCycle, message).help("remove one `attach`"), cast);
        holders[cycle[0]] = None;
    }
    for object in 0..holders.len() {
        if std::iter::successors(holders[object], |&holder| holders[holder])
            .nth(limits::ATTACHMENTS)
            .is_some()
        {
            refuse(
                object,
                Finding::error(
                    Code::Limit,
                    format!("this hangs from a chain of over {} attachments", limits::ATTACHMENTS),
                ),
                cast,
            );
        }
    }
}

/// With its place in the order: the trunk's aims move the shoulders, and a hand's aim leaves the hand where it is.
fn constraint(
    pointing: &document::Constraint,
    reaches: bool,
    rig: &Rig,
    actor: usize,
    cast: &ObjectTable,
    report: &mut Report,
) -> Option<(u8, Constraint)> {
    let target = targets::resolve(&pointing.target, if reaches { "to" } else { "at" }, cast, report);
    let bone = find_bone(&pointing.bone, rig, &cast.objects[actor].name, report)?;
    let (skeleton, humanoid) = (&rig.skeleton, rig.humanoid());
    let forward = humanoid.map_or(DVec3::Z, |humanoid| humanoid.frame() * DVec3::Z);
    let arm = humanoid.and_then(|body| body.arms.iter().find(|arm| body.figure.is_under(bone, arm.upper)));
    let leg = humanoid.and_then(|body| body.legs.iter().find(|leg| body.figure.is_under(bone, leg.upper)));
    let (order, kind) = if reaches {
        let parent = |bone: usize| skeleton.bones()[bone].parent;
        let long_bones = arm
            .or(leg)
            .and_then(|limb| Some((limb.upper, limb.lower?)))
            .filter(|&(upper, lower)| bone != upper && bone != lower);
        let Some((upper, lower)) = long_bones.or_else(|| Some((parent(parent(bone)?)?, parent(bone)?)))
        else {
            let finding = Finding::error(
                Code::BadValue,
                "must have two bones above it, as a hand has a forearm and an upper arm",
            );
            report.add_about(finding.help("to turn one bone, use `aim`"), &pointing.bone.place);
            return None;
        };
        let bend = if leg.is_some() { forward } else { -forward };
        (1, ConstraintKind::Reach(TwoBones { upper, lower, tip: skeleton.head(bone), end: Some(bone), bend }))
    } else {
        let along =
            humanoid.and_then(|body| body.limb_direction(bone).or_else(|| body.limb_direction(arm?.last())));
        (if along.is_some() { 2 } else { 0 }, ConstraintKind::Aim(bone, along.unwrap_or(forward)))
    };
    Some((order, Constraint { window: pointing.window, target: target?, kind }))
}

/// Plants the feet of the actors that ask for it, and gives the times of each object's footfalls.
pub fn walk(written: &[&document::Object], cast: &mut ObjectTable, duration: f64) -> Vec<Vec<f64>> {
    let ObjectTable { objects, assets, actor_count, feet, .. } = &*cast;
    let floors = std::sync::LazyLock::new(|| Floors::new(objects, assets, *actor_count, |_| false));
    let footwork = |(index, written): (usize, &&document::Object)| {
        let acting = &written.acting;
        let feet = feet[index].as_ref().filter(|_| acting.plant.is_some() || acting.footsteps.is_some())?;
        let (object, mut room) = (&objects[index], ModelPose::default());
        let trace = Trace::new(&object.skeleton, feet, duration, Trace::FINE, |t| {
            object.play(t, &mut room);
            (Troupe::new(objects).placement(index, t), room.bones.clone())
        });
        let relief = object.ground.as_ref().map(|ground| {
            |foot: DVec3, t: f64, landed: f64| {
                floors.under(foot, ground.sample(t), t).unwrap_or(ground.sample(t)) - ground.sample(landed)
            }
        });
        let planting =
            acting.plant.is_some().then(|| Planting::new(&trace, relief.as_ref().map(|relief| relief as _)));
        let mut footfalls = trace.footfalls();
        footfalls.retain(|&t| Troupe::new(objects).is_visible(index, t));
        Some((planting, footfalls))
    };
    // Following one actor through a long film takes much memory, and starting threads takes time.
    let is_worth_threads =
        duration < 60.0 && written.iter().filter(|own| own.acting.plant.is_some()).count() > 2;
    let (plantings, footfalls): (Vec<_>, _) = if is_worth_threads {
        written.par_iter().enumerate().map(footwork).map(Option::unwrap_or_default).unzip()
    } else {
        written.iter().enumerate().map(footwork).map(Option::unwrap_or_default).unzip()
    };
    drop(floors);
    cast.objects.iter_mut().zip(plantings).for_each(|(object, planting)| object.acting.planting = planting);
    footfalls
}
