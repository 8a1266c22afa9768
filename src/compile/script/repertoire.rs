//! The clips that a script plays on one actor: which they are, and what each does to the body.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DVec3;

use super::body::{Body, yaw};
use super::clip_names::{self, CARRY, ClipSource, GET_UP, IDLE, NOD, SIT, SIT_DOWN, STAND_UP, TALK, WALK};
use crate::anim::Clip;
use crate::base::diagnostic::Report;
use crate::base::ids::BoneId;
use crate::compile::build::clips::ClipFinder;
use crate::compile::load::cache::FileCache;
use crate::document;
use crate::json::{Located, Place};
use crate::rigging;
use crate::scene::{Object, Verb};

const BUILT_IN: &str = "builtin:humanoid";
/// The poses at which a clip is looked at.
const SAMPLES: u32 = 16;
/// A part counts as moving if it goes further than this share of the actor's height.
const MOVING: f64 = 0.06;
/// A body is down if its head is lower than this share of its height when standing.
const DOWN: f64 = 0.5;
/// The head counts as turned by a clip from this many degrees on.
const HEAD_TURN: f64 = 24.0;

/// For each name that the script uses, what to write as a cue's `clip`, and the place that asked for it.
pub type Chosen = BTreeMap<String, Located<String>>;

/// The names of the clips that a beat needs from whoever does it, besides those that it names itself.
fn implied_names(verb: Verb) -> &'static [&'static str] {
    match verb {
        Verb::Go => &[WALK],
        Verb::Sit => &[WALK, SIT_DOWN, SIT, STAND_UP],
        Verb::Take | Verb::Put | Verb::Give => &[WALK, CARRY],
        Verb::Say => &[TALK],
        Verb::Do => &[WALK, GET_UP],
        _ => &[],
    }
}

/// Reads each library's list of clips once.
#[derive(Default)]
pub struct Libraries(HashMap<String, ClipSource>);

pub struct Part<'a> {
    pub object: &'a Object,
    pub written: &'a document::Object,
    pub is_humanoid: bool,
    /// The beats that the actor does, and those in which it is spoken to or given something.
    pub beats: Vec<&'a document::Beat>,
    pub receives: Vec<&'a document::Beat>,
    /// Where the actor is written.
    pub place: &'a Place,
}

impl Libraries {
    pub fn choose(
        &mut self,
        part: &Part,
        scene: &document::Scene,
        cache: &mut FileCache,
        report: &mut Report,
    ) -> Chosen {
        let acting = &part.written.acting;
        let built_in = part.is_humanoid.then(|| part.place.of(BUILT_IN.to_owned()));
        // Another figure's clips would find no bones on an animal.
        let shared = scene.library.iter().filter(|_| part.is_humanoid);
        let files: Vec<_> = acting.scripted.library.iter().chain(shared).chain(&built_in).collect();
        for file in &files {
            self.0.entry(file.value.clone()).or_insert_with(|| {
                let names = ClipFinder { cache, report, rig: None }.names_in(file);
                ClipSource::of_file(&file.value, names)
            });
        }
        let overrides = ClipSource::own(acting.clips.iter().map(|clip| clip.0.clone()).collect());
        let own = ClipSource::own(part.object.clips.names.to_vec());
        let sources: Vec<_> =
            [&own].into_iter().chain(files.iter().map(|file| &self.0[&file.value])).collect();

        let mut chosen = Chosen::new();
        let mut add = |name: &str, place: &Place, is_written: bool| {
            if chosen.contains_key(name) {
                return;
            }
            // A written name that nothing has may be a file. If it is not, building the cue says so.
            let found =
                clip_names::choose(name, &overrides, &sources).or(is_written.then(|| name.to_owned()));
            chosen.extend(found.map(|reference| (name.to_owned(), place.of(reference))));
        };
        add(IDLE, part.place, false);
        if let Some(seat) = &acting.scripted.sit {
            [SIT, STAND_UP].into_iter().for_each(|name| add(name, &seat.place, false));
        }
        for beat in &part.beats {
            beat.gait.iter().chain(&beat.clip).for_each(|name| add(&name.value, &name.place, true));
            implied_names(beat.verb).iter().for_each(|name| add(name, &beat.place, false));
        }
        for beat in &part.receives {
            add(if beat.verb == Verb::Give { CARRY } else { NOD }, &beat.place, false);
        }
        chosen
    }
}

pub struct ScriptClip {
    /// What to write as a cue's `clip`.
    pub reference: String,
    pub clip: Arc<Clip>,
}

#[derive(Default)]
pub struct Repertoire(pub BTreeMap<String, ScriptClip>);

impl Repertoire {
    pub fn get(&self, name: &str) -> Option<&ScriptClip> {
        self.0.get(name)
    }
}

/// What a clip does to a body. Points are in metres from the actor's origin, with the actor facing +Z.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    pub moves_arms: bool,
    pub moves_hips: bool,
    pub turns_head: bool,
    pub starts_down: bool,
    pub ends_down: bool,
    /// Where the hips are at the start and at the end, on the floor.
    pub hips: [DVec3; 2],
}

impl ScriptClip {
    pub fn effect(&self, object: &Object, body: &Body) -> Effect {
        let Some(human) = &body.human else { return Effect { moves_hips: true, ..Effect::default() } };
        let skeleton = &object.skeleton;
        let times = (0..=SAMPLES).map(|sample| self.clip.duration * f64::from(sample) / f64::from(SAMPLES));
        let poses: Vec<_> = times.map(|t| skeleton.pose(&self.clip, t)).collect();
        let lift = object.fit.map_or(0.0, |fit| fit.translation.y / fit.scale.y);
        let at = |pose: usize, bone: BoneId| {
            yaw(-body.front) * (poses[pose][bone].translation + DVec3::Y * lift) * body.scale
        };
        let (last, least) = (poses.len() - 1, MOVING * body.size.height);
        let strays = |bone, from: DVec3| (0..=last).any(|pose| at(pose, bone).distance(from) > least);
        let pelvis = |pose| at(pose, human.thighs[0]).midpoint(at(pose, human.thighs[1]));
        let head = body.head.map_or(human.arms[0].upper, |(head, _)| head);
        let is_down = |pose| at(pose, head).y < DOWN * body.eye_height;
        let turn =
            |pose| skeleton.rotation_from_rest(pose, head).dot(skeleton.rotation_from_rest(&poses[0], head));
        let standing = DVec3::Y * human.pelvis_height;
        Effect {
            moves_arms: human.arms.iter().any(|arm| strays(arm.end.0, arm.end.1)),
            moves_hips: (0..=last).any(|pose| pelvis(pose).distance(standing) > 2.0 * least),
            turns_head: poses.iter().any(|pose| turn(pose).abs() < libm::cos(HEAD_TURN.to_radians() / 2.0)),
            starts_down: is_down(0),
            ends_down: is_down(last),
            hips: [0, last].map(|pose| pelvis(pose).with_y(0.0)),
        }
    }

    /// The bones of a clip that was made for only some of a humanoid's upper body.
    pub fn upper_body_bones(&self, object: &Object, body: &Body) -> Option<Vec<BoneId>> {
        let thighs = body.human.as_ref()?.thighs;
        let bones: Vec<_> = self.clip.tracks.iter().map(|track| track.bone).collect();
        let moves_a_leg = |&bone: &BoneId| thighs.iter().any(|&thigh| object.skeleton.is_under(thigh, bone));
        (!bones.is_empty() && !bones.iter().any(moves_a_leg)).then_some(bones)
    }

    /// The speed at which the clip walks, in metres a second.
    pub fn pace(&self, object: &Object, body: &Body) -> Option<f64> {
        let root_motion = rigging::extract_root_motion(&object.skeleton, &self.clip);
        let is_planted = body.legs().next().is_some();
        Some(
            body.feet.as_ref()?.pace(&object.skeleton, &self.clip, root_motion.as_ref(), is_planted)?
                * body.scale,
        )
    }
}
