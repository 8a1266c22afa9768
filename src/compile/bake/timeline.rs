//! Reads each actor's `play`, its clips and its path. Sets its timeline, and finds its feet if anything needs them.

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;
use glam::DVec3;

use super::{joins, on_the_spot, path};
use crate::anim::{Clip, Clock, Cue, Curve, Timeline};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::{BoneId, TiVec};
use crate::compile::build::skeleton::Rig;
use crate::compile::link::targets;
use crate::compile::object_table::{ObjectSource, ObjectTable};
use crate::document::{self, RootMotion};
use crate::rigging::{self, Feet};
use crate::scene::Object;

pub fn run(table: &mut ObjectTable, report: &mut Report) {
    for (object, source) in table.objects.iter_mut().zip(&mut table.sources) {
        let Some(rig) = &source.rig else { continue };
        source.feet = find_feet(object, source, report);
        if !source.written.acting.play.is_empty() {
            object.performance.timeline = Some(TimelineBuilder::new(object, source, rig).build(report));
        }
    }
}

fn has_auto_speed(source: &ObjectSource) -> bool {
    source.written.acting.play.iter().any(|cue| cue.speed.is_none())
}

/// Only for an actor with `plant`, `footsteps` or `"speed": "auto"`.
fn find_feet(object: &Object, source: &ObjectSource, report: &mut Report) -> Option<Feet> {
    let acting = &source.written.acting;
    let needed_by = acting.plant.as_ref().or(acting.footsteps.as_ref().map(|sound| &sound.file.place));
    if needed_by.is_none() && !has_auto_speed(source) {
        return None;
    }
    let clips = source.cue_clips.iter().flatten().chain(&object.performance.clip).map(|clip| &**clip);
    let humanoid = rigging::recognise_humanoid(&object.skeleton, &object.body.skin);
    let feet = Feet::find(&object.skeleton, humanoid.as_ref(), &object.body.skin, clips);
    let are_usable = feet
        .as_ref()
        .is_some_and(|feet| acting.plant.is_none() || feet.legs.iter().any(|leg| leg.limb.is_some()));
    if !are_usable && let Some(place) = needed_by {
        let message = format!("has no effect: no legs with knees were found on {}", quoted(&object.name));
        let finding = Finding::warning(Code::NoFeet, message);
        report.add_for_field(
            finding.help("a leg is a thigh, a shin and a foot that rests near the floor"),
            place,
        );
    }
    feet
}

struct TimelineBuilder<'a> {
    object: &'a Object,
    source: &'a ObjectSource<'a>,
    rig: &'a Rig,
    /// For cues whose speed is `"auto"`. `None` without a path.
    distance_walked: Option<Arc<Curve<f64>>>,
    /// Each is worked out once for a clip, however many cues play it.
    root_motions: HashMap<ByAddress<Arc<Clip>>, Option<Curve<DVec3>>>,
    paces: HashMap<ByAddress<Arc<Clip>>, Option<f64>>,
}

impl<'a> TimelineBuilder<'a> {
    fn new(object: &'a Object, source: &'a ObjectSource, rig: &'a Rig) -> Self {
        let distance_walked = match &object.transform.position_curve {
            Some(positions) if has_auto_speed(source) => path::distance_walked(positions).map(Arc::new),
            _ => None,
        };
        Self { object, source, rig, distance_walked, root_motions: HashMap::new(), paces: HashMap::new() }
    }

    fn build(mut self, report: &mut Report) -> Timeline {
        let source = self.source;
        let play = &source.written.acting.play;
        let (mut cues, mut layers) = (Vec::new(), Vec::new());
        // `animation` plays until the first entry takes over.
        if let Some(clip) = &self.object.performance.clip {
            let start = play.iter().map(|cue| cue.span.start).fold(0.0, f64::min);
            cues.push((Cue::plain(Arc::clone(clip), start), None));
        }
        for (written, clip) in play.iter().zip(&source.cue_clips) {
            let Some(clip) = clip else { continue };
            let cue = self.cue(written, Arc::clone(clip), report);
            if written.is_additive || !written.mask.is_empty() {
                layers.push(cue);
            } else {
                cues.push((cue, Some(written)));
            }
        }
        cues.sort_by(|a, b| a.0.span.start.total_cmp(&b.0.span.start));
        joins::join(&mut cues, &self.object.skeleton, self.object.transform.position_curve.as_ref());
        on_the_spot::report(&cues, self.object, report);
        Timeline::new(cues.into_iter().map(|(cue, _)| cue).collect(), layers)
    }

    fn cue(&mut self, written: &document::Cue, clip: Arc<Clip>, report: &mut Report) -> Cue {
        let skeleton = &self.object.skeleton;
        let key = || ByAddress(Arc::clone(&clip));
        let root_motion = self
            .root_motions
            .entry(key())
            .or_insert_with(|| rigging::extract_root_motion(skeleton, &clip))
            .clone();
        let clock = match written.speed {
            Some(speed) => Clock::Rate(speed),
            None => {
                let is_planted = self.source.written.acting.plant.is_some();
                let feet = self.source.feet.as_ref();
                let measure = || feet?.pace(skeleton, &clip, root_motion.as_ref(), is_planted);
                let pace = *self.paces.entry(key()).or_insert_with(measure);
                self.distance_clock(written, pace, report)
            }
        };
        Cue {
            span: written.span,
            ease: written.ease,
            offset: written.offset,
            looping: written.looping.unwrap_or(clip.looping),
            moves_actor: match written.root_motion {
                Some(root_motion) => root_motion == RootMotion::MovesActor,
                None => self.object.transform.position_curve.is_none(),
            },
            shift: DVec3::ZERO,
            mask: self.mask(written, report),
            is_additive: written.is_additive,
            root_motion: if written.mask.is_empty() && !written.is_kept() { root_motion } else { None },
            clock,
            clip,
        }
    }

    /// Plays the clip as fast as the path goes. `pace` is the clip's own speed, in model space.
    fn distance_clock(&self, written: &document::Cue, pace: Option<f64>, report: &mut Report) -> Clock {
        let cause = match (&self.distance_walked, pace) {
            (Some(walked), Some(pace)) => {
                let scale = self.object.local_transform(written.span.start).scale.z * self.object.fit_scale();
                return Clock::Distance(Arc::clone(walked), 1.0 / (pace * scale.abs()).max(1e-9));
            }
            (None, _) => "the actor has no `path` to walk along",
            (_, None) => "no stride was found in the clip",
        };
        let message = format!("`\"speed\": \"auto\"` plays at speed 1, because {cause}");
        report.add(Finding::warning(Code::NoStride, message), &written.place);
        Clock::Rate(1.0)
    }

    /// For each bone, whether it is one that `mask` names or is under one. Empty without a mask.
    fn mask(&self, written: &document::Cue, report: &mut Report) -> TiVec<BoneId, bool> {
        if written.mask.is_empty() {
            return TiVec::new();
        }
        let find = |name| targets::find_bone(name, self.rig, &self.object.name, report);
        let named: Vec<_> = written.mask.iter().filter_map(find).collect();
        let is_masked = |bone| self.object.skeleton.ancestors(bone).any(|ancestor| named.contains(&ancestor));
        self.object.bones().keys().map(is_masked).collect()
    }
}
