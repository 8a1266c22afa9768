//! Binds a motion to an actor: its tracks to the bones, by name or by retargeting, and its weights to the morph targets.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::DVec3;

use super::bone_map::{self, Pair};
use super::clips::FoundMotion;
use super::shared::MotionTarget;
use super::skeleton::Rig;
use super::track_names::TrackMatcher;
use crate::anim::{Blend, Clip, Curve, Ease, Lag, ModelAxes, Rotation, Skeleton, Track};
use crate::base::diagnostic::{
    Code, Finding, Report, Speller, UnmatchedBone, listed, listed_in_full, quoted,
};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::base::limits;
use crate::base::names::{NameIndex, NameMatch};
use crate::document::{self, BoneMap, Model, Motion, Space};
use crate::json::Place;
use crate::rigging::{self, Humanoid, Performer, Retargeted, Skin};
use crate::scene::Body;

#[derive(Default)]
pub struct BoundMotion {
    pub clip: Arc<Clip>,
    /// Each bone of the motion with the actor's bone that follows it. Empty if they pair by name.
    pub bone_map: Arc<[(String, BoneId)]>,
    /// The bone and the place of each track whose keys a person wrote.
    pub written_tracks: Arc<[(BoneId, Place)]>,
    /// The names of the tracks that move no bone, each with the bone that was probably meant.
    unmatched: Vec<(String, Option<String>)>,
}

impl BoundMotion {
    /// For an actor whose skeleton is broken.
    pub fn without_tracks(motion: &Motion) -> Self {
        let clip = Clip { duration: motion.length(), looping: motion.looping, ..Clip::default() };
        Self { clip: clip.into(), ..Self::default() }
    }

    pub fn report_unmatched(&self, actor: &str, report: &mut Report) {
        for (name, suggestion) in self.unmatched.iter().cloned() {
            report.add_unmatched_bone(UnmatchedBone { actor: actor.to_owned(), name, suggestion });
        }
    }
}

/// How a motion is to be bound.
pub struct BindingPlan<'a> {
    method: Method<'a>,
    /// From `boneMap`. They count the source's bones if the motion is retargeted, and else its tracks.
    pub pairs: Vec<Pair>,
}

enum Method<'a> {
    /// `may_guess` lets a track such as `hand_l` move a humanoid's bone of another name.
    ByName { may_guess: bool },
    /// From the skeleton that the motion was made for.
    Retarget(&'a Rig),
}

pub struct MotionBinder<'a> {
    motion: &'a Motion,
    /// The motion's length, in seconds.
    length: f64,
    rig: &'a Rig,
    body: &'a Body,
    /// The models that came with the motion's skeleton and with the actor's.
    source_model: Option<&'a Arc<Model>>,
    target_model: Option<&'a Model>,
    /// The actor's name, for messages.
    actor: &'a str,
}

impl<'a> MotionBinder<'a> {
    pub fn new(found: &'a FoundMotion, rig: &'a Rig, target: &MotionTarget<'a>) -> Self {
        Self {
            motion: &found.motion,
            length: found.motion.length(),
            rig,
            body: target.body,
            source_model: found.model.as_ref(),
            target_model: target.model,
            actor: target.actor,
        }
    }

    /// `source` is the skeleton that the motion was made for, if that is known.
    pub fn plan(&self, source: Option<&'a Rig>, bone_map: &BoneMap, report: &mut Report) -> BindingPlan<'a> {
        let named_pairs = bone_map::find_actor_bones(bone_map, self.rig, self.actor, report);
        let moves_a_bone = named_pairs.iter().any(|(_, to)| to.is_some());
        let (method, names) = match source {
            Some(source) if moves_a_bone || !self.is_same_rig(source) => {
                (Method::Retarget(source), source.bone_names().collect())
            }
            _ => {
                let may_guess =
                    source.is_none() && self.motion.space == Space::Model && self.rig.has_body_parts();
                (Method::ByName { may_guess }, self.track_names())
            }
        };
        BindingPlan { method, pairs: bone_map::find_motion_bones(&named_pairs, &names, report) }
    }

    pub fn bind(&self, plan: &BindingPlan, report: &mut Report) -> BoundMotion {
        let mut clip = Clip { duration: self.length, looping: self.motion.looping, ..Clip::default() };
        let bound = match plan.method {
            Method::ByName { may_guess } => self.bind_by_name(&plan.pairs, may_guess, &mut clip, report),
            Method::Retarget(source) => self.retarget(source, &plan.pairs, &mut clip, report),
        };
        clip.morphs = self.morph_curves(report);
        clip.name = self.motion.name.clone();
        BoundMotion { clip: clip.into(), ..bound }
    }

    fn track_names(&self) -> Vec<&'a str> {
        self.motion.tracks.iter().map(|track| track.bone.value.as_str()).collect()
    }

    /// Whether the source and the actor's are one rig, perhaps saved in different poses, as in a pack of characters and clips.
    fn is_same_rig(&self, source: &Rig) -> bool {
        if std::ptr::eq(source, self.rig) {
            return true;
        }
        let source_bones = source.skeleton.bones();
        let actor_bones = self.rig.skeleton.bones();
        let animated: Vec<_> =
            self.track_names().into_iter().filter_map(|name| source.names.find(name).only()).collect();
        let mut is_animated = ti_vec![false; source_bones.len()];
        for &bone in &animated {
            is_animated[bone] = true;
        }
        let namesake = |bone: BoneId| self.rig.names.exact(&source_bones[bone].name);
        let is_near = |a: DVec3, b: DVec3| a.distance(b) <= 1e-3 * a.length().max(b.length()) + 1e-7;
        let has_same_parent_and_axes = |bone: BoneId| {
            let Some(other) = namesake(bone) else { return false };
            let source_rest = source_bones[bone].rest;
            let actor_rest = actor_bones[other].rest;
            let is_rest_replaced = is_animated[bone] && self.motion.space == Space::Local;
            source_bones[bone].parent.map(namesake) == actor_bones[other].parent.map(Some)
                && is_near(source_rest.scale, actor_rest.scale)
                && (is_rest_replaced || source_rest.rotation.distance_to(actor_rest.rotation) < 1e-3)
        };
        let has_same_offset = |&&bone: &&BoneId| {
            namesake(bone).is_some_and(|other| {
                is_near(source_bones[bone].rest.translation, actor_bones[other].rest.translation)
            })
        };
        animated.iter().all(|&bone| source.skeleton.ancestors(bone).all(has_same_parent_and_axes))
            && 5 * animated.iter().filter(has_same_offset).count() >= 4 * animated.len()
            && !self.needs_neutral_pose(source)
    }

    fn needs_neutral_pose(&self, source: &Rig) -> bool {
        let (Some(from), Some(to)) = (source.humanoid(), self.rig.humanoid()) else { return false };
        rigging::needs_neutral_pose((&source.skeleton, from), (&self.rig.skeleton, to))
    }

    fn bind_by_name(
        &self,
        pairs: &[Pair],
        may_guess: bool,
        clip: &mut Clip,
        report: &mut Report,
    ) -> BoundMotion {
        let names = self.track_names();
        let mut assigned: HashMap<_, _> = pairs.iter().copied().collect();
        let humanoid =
            if may_guess { rigging::recognise_humanoid(&self.rig.skeleton, &self.body.skin) } else { None };
        if let Some(humanoid) = &humanoid {
            self.assign_by_body_part(humanoid, &names, &mut assigned);
        }
        let claims = assigned.iter().filter_map(|(&track, &bone)| Some((bone?, names[track]))).collect();
        let unassigned =
            (0..names.len()).filter(|track| !assigned.contains_key(track)).map(|track| names[track]);
        let mut matcher = TrackMatcher::new(unassigned, &claims, self.rig, self.actor);

        let mut bone_map = Vec::new();
        let mut written_tracks = Vec::new();
        let mut unmatched = Vec::new();
        for (index, track) in self.motion.tracks.iter().enumerate() {
            let matched = match assigned.get(&index) {
                Some(None) => continue,
                Some(&Some(bone)) => Ok(bone),
                None => matcher.bone_for(track, report),
            };
            let bone = match matched {
                Ok(bone) => bone,
                Err(suggestion) => {
                    unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned)));
                    continue;
                }
            };
            clip.tracks.push(self.track(track, bone, &self.rig.skeleton));
            if self.motion.space == Space::Model && track.mirror.is_none() {
                written_tracks.push((bone, track.bone.place.clone()));
            }
            if !claims.is_empty() {
                bone_map.push((track.bone.value.clone(), bone));
            }
        }
        if let Some(humanoid) = &humanoid {
            rigging::carry_loose_bones(&self.rig.skeleton, humanoid, clip);
        }
        BoundMotion {
            bone_map: bone_map.into(),
            written_tracks: written_tracks.into(),
            unmatched,
            ..BoundMotion::default()
        }
    }

    /// Gives each track that names no bone the bone of the body part that it names, if no other track has that.
    fn assign_by_body_part(
        &self,
        humanoid: &Humanoid,
        names: &[&str],
        assigned: &mut HashMap<usize, Option<BoneId>>,
    ) {
        let by_name: Vec<_> = names.iter().map(|name| self.rig.names.find(name).only()).collect();
        for (track, guess) in humanoid.bones_for(names).into_iter().enumerate() {
            // Some rigs have a `Hips` that does not carry the legs.
            let is_loose_hips = guess == Some(humanoid.hips) && self.rig.names.exact(names[track]).is_none();
            let is_taken = || by_name.contains(&guess) || assigned.values().any(|&bone| bone == guess);
            if guess.is_some() && (by_name[track].is_none() || is_loose_hips) && !is_taken() {
                assigned.entry(track).or_insert(guess);
            }
        }
    }

    fn retarget(&self, source: &Rig, pairs: &[Pair], clip: &mut Clip, report: &mut Report) -> BoundMotion {
        let mut matcher = TrackMatcher::new(
            self.track_names().into_iter(),
            &HashMap::new(),
            source,
            "the motion's skeleton",
        );
        let overrides: Vec<_> = pairs.iter().map(|&(from, to)| (BoneId(from), to)).collect();
        let mut unmatched = Vec::new();
        for track in &self.motion.tracks {
            match matcher.bone_for(track, report) {
                Ok(bone) if overrides.contains(&(bone, None)) => {}
                Ok(bone) => clip.tracks.push(self.track(track, bone, &source.skeleton)),
                Err(suggestion) => unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned))),
            }
        }
        let Retargeted { clip: retargeted, pairs, unused_bones, needless_bones, are_humanoids } =
            self.retarget_from_bind_poses(source, clip, &overrides);
        *clip = retargeted;

        let source_names: TiVec<BoneId, _> = source.bone_names().collect();
        if !unused_bones.is_empty()
            && let Some(first) = self.motion.tracks.first()
        {
            let names = |is_needless: bool| -> Vec<_> {
                let bones = unused_bones.iter().filter(|bone| needless_bones.contains(bone) == is_needless);
                bones.map(|&bone| source_names[bone]).collect()
            };
            let findings =
                [self.unfollowed_bones(&names(false), are_humanoids), self.needless_bones(&names(true))];
            for finding in findings.into_iter().flatten() {
                report.add(finding, &first.bone.place.path());
            }
            let bones = self.rig.skeleton.bones();
            let unpaired = bones.keys().filter(|&bone| pairs.iter().all(|pair| pair.1 != bone));
            let mut speller = Speller::new(unpaired.map(|bone| bones[bone].name.as_str()));
            for name in unused_bones.iter().map(|&bone| source_names[bone]) {
                unmatched.push((name.to_owned(), speller.nearest(name, None).map(str::to_owned)));
            }
        }
        let bone_map = pairs.iter().map(|&(from, to)| (source_names[from].to_owned(), to)).collect();
        BoundMotion { bone_map, unmatched, ..BoundMotion::default() }
    }

    fn retarget_from_bind_poses(
        &self,
        source: &Rig,
        clip: &Clip,
        overrides: &[(BoneId, Option<BoneId>)],
    ) -> Retargeted {
        let source_pose = self.source_model.and_then(|model| source.bind_pose(model));
        let target_pose = self.target_model.and_then(|model| self.rig.bind_pose(model));
        // No scene has counted this model's triangles, so its parts may be past all limits.
        let modelled = self
            .source_model
            .filter(|model| {
                (1..=limits::TRIANGLES).contains(&model.triangle_count()) && !model.is_stick_figure()
            })
            .map(Model::with_parts_built);
        let from = Performer {
            skeleton: &source.skeleton,
            bind_pose: source_pose.as_ref(),
            skin: &modelled.as_ref().map(|model| source.skin(model)).unwrap_or_default(),
            is_modelled: modelled.is_some(),
        };
        let to = Performer {
            bind_pose: target_pose.as_ref(),
            skin: &self.target_skin(),
            ..Performer::from(&*self.rig.skeleton)
        };
        rigging::retarget(from, clip, to, overrides)
    }

    fn target_skin(&self) -> Skin {
        let points = self.body.skin.iter().map(|&(point, _)| point);
        let mut vertices = points.zip(self.body.skin_weights.iter().copied());
        let sizes = self.body.submeshes.iter().map(|submesh| submesh.model_vertices.len());
        Skin(sizes.map(|size| vertices.by_ref().take(size).collect()).collect())
    }

    /// `are_humanoids` is of the motion's skeleton and of the actor's.
    fn unfollowed_bones(&self, names: &[&str], are_humanoids: [bool; 2]) -> Option<Finding> {
        const NAMES_ONLY: &str = "so only names were matched; pair the bones in `boneMap`";
        let actor = quoted(self.actor);
        let help = match are_humanoids {
            _ if self.rig.skeleton.bones().is_empty() => {
                r#"give the actor a `skeleton`, which for a humanoid can be `"auto"`"#.to_owned()
            }
            [true, true] => {
                "the rest of the body plays; give these bones in `boneMap`, or `null` to drop them".to_owned()
            }
            [true, false] => format!("{actor} was not recognised as a humanoid, {NAMES_ONLY}"),
            [false, _] => format!("the motion was not recognised as a humanoid's, {NAMES_ONLY}"),
        };
        let message = format!("no bone of {actor} follows {}", listed_in_full(names.iter().copied()));
        (!names.is_empty()).then(|| Finding::warning(Code::UnmatchedBone, message).help(help))
    }

    fn needless_bones(&self, names: &[&str]) -> Option<Finding> {
        let message =
            format!("no bone of {} follows {}", quoted(self.actor), listed_in_full(names.iter().copied()));
        let help =
            "nothing is lost: these are end sites, controls, or fingers or toes that the actor does not have";
        (!names.is_empty()).then(|| Finding::note(Code::UnmatchedBone, message).help(help))
    }

    fn curve<V>(&self, keys: impl Iterator<Item = (f64, V)>, eases: &[(f64, Ease)]) -> Option<Curve<V>> {
        Some(
            Curve::new(keys, self.motion.ease)?
                .eased(eases)
                .looped(self.motion.looping.then_some(self.length)),
        )
    }

    fn track(&self, track: &document::Track, bone: BoneId, skeleton: &Skeleton) -> Track {
        let curves = &track.curves;
        let is_local = self.motion.space == Space::Local;
        let origin = if is_local { skeleton.bones()[bone].rest.translation } else { DVec3::ZERO };
        let vectors = |keys: &[(f64, DVec3)], origin: DVec3| {
            self.curve(keys.iter().map(|&(t, value)| (t, value - origin)), &curves.eases)
        };
        let quaternions =
            || self.curve(curves.quat.iter().copied(), &curves.eases).map(Rotation::Quaternions);
        let lag = match track.mirror.as_ref().map(|mirror| mirror.phase) {
            Some(phase) if phase > 0.0 && self.length > 0.0 => {
                Some(Lag { seconds: phase * self.length, period: self.length })
            }
            _ => None,
        };
        Track {
            bone,
            rotation: vectors(&curves.rot, DVec3::ZERO).map(Rotation::Angles).or_else(quaternions),
            offset: vectors(&curves.pos, origin),
            scale: vectors(&curves.scale, DVec3::ZERO),
            model_axes: if is_local { None } else { ModelAxes::of(skeleton, bone) },
            lag,
        }
    }

    /// A curve for each morph target that the motion drives. `smile` also drives `face/smile` and `teeth/smile`.
    fn morph_curves(&self, report: &mut Report) -> Vec<(usize, Curve<f64>)> {
        if self.motion.morphs.is_empty() {
            return Vec::new();
        }
        let known = || self.body.morphs.iter().map(|(name, _)| name.as_str());
        let mut targets_by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let aliases = self.body.morph_aliases.iter().map(|(alias, target)| (*target, alias.as_str()));
        for (target, name) in known().enumerate().chain(aliases) {
            targets_by_name.entry(name).or_default().push(target);
            if let Some((_, short)) = name.rsplit_once('/') {
                targets_by_name.entry(short).or_default().push(target);
            }
        }
        let names: NameIndex = NameIndex::new(targets_by_name.keys().copied());
        let driven_exactly: HashSet<_> =
            self.motion.morphs.iter().filter_map(|(name, _)| names.exact(&name.value)).collect();
        let mut curves = BTreeMap::new();
        let mut speller = Speller::new(known());
        for (name, written) in &self.motion.morphs {
            let found = match names.find(&name.value) {
                NameMatch::Exact(found) => found,
                NameMatch::Loose(found) if !driven_exactly.contains(&found) => found,
                _ => {
                    let unknown = self.unknown_morph(&name.value).suggest(speller.nearest(&name.value, None));
                    report.add(names.explain(&name.value, "morphs", unknown), &name.place);
                    continue;
                }
            };
            if let Some(curve) = self.curve(written.weights.iter().copied(), &written.eases) {
                let targets = &targets_by_name[names.name(found)];
                curves.extend(targets.iter().map(|&target| (target, curve.clone())));
            }
        }
        curves.into_iter().collect()
    }

    fn unknown_morph(&self, name: &str) -> Finding {
        let message = format!("the model of {} has no morph {}", quoted(self.actor), quoted(name));
        let help = if self.body.morphs.is_empty() {
            "it has no morphs".to_owned()
        } else {
            format!("its morphs are {}", listed(self.body.morphs.iter().map(|(name, _)| name.as_str())))
        };
        // A motion without a model, such as a `.vrma`, is made for any actor, with or without its expressions.
        let is_for_any_actor = self.source_model.is_some_and(|model| model.is_stick_figure());
        let finding = if is_for_any_actor {
            Finding::note(Code::UnknownMorph, message)
        } else {
            Finding::warning(Code::UnknownMorph, message)
        };
        finding.help(help)
    }
}
