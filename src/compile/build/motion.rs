//! Ties a motion to an actor: its tracks to the bones, by name or by retargeting, and its weights to the morph targets.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DVec3;

use super::skeleton::Rig;
use super::track_names::Matcher;
use crate::anim::{Blend, Clip, Curve, Ease, Lag, ModelAxes, Rotation, Skeleton, Track};
use crate::base::diagnostic::{
    Code, Finding, Report, Speller, UnmatchedBone, listed, listed_in_full, nearest, quoted,
};
use crate::document::{BoneMap, Motion, Space};
use crate::json::{Located, Place};
use crate::rigging::{NameMatch, Retargeted};
use crate::scene::Body;
use crate::{document, rigging as rig};

#[derive(Default)]
pub struct BoundMotion {
    pub clip: Arc<Clip>,
    /// The motion's bones, and the actor's that follow them, where that is not by name.
    pub bone_map: Arc<[(String, usize)]>,
    pub name: Option<String>,
    /// See [`NamedClip::written`](crate::scene::NamedClip::written).
    pub written: Arc<[(usize, Place)]>,
    /// Track names, each with its suggestion.
    unmatched: Vec<(String, Option<String>)>,
}

impl BoundMotion {
    pub fn list_unmatched(&self, actor: &str, report: &mut Report) {
        for (name, suggestion) in self.unmatched.iter().cloned() {
            report.list_unmatched(UnmatchedBone { actor: actor.to_owned(), name, suggestion });
        }
    }
}

pub struct Binder<'a> {
    pub motion: &'a Motion,
    /// The skeleton that the motion was made for.
    pub source: Option<&'a Rig>,
    /// `None` if it was broken, and nothing can be said about the tracks.
    pub rig: Option<&'a Rig>,
    pub body: &'a Body,
    /// The motion's.
    pub length: f64,
    pub bone_map: &'a BoneMap,
    pub actor: &'a str,
    pub report: &'a mut Report,
}

/// What `boneMap` says of each name: the actor's bone, or `None` to drop it.
type Choices<'a> = Vec<(&'a Located<String>, Option<usize>)>;

impl<'a> Binder<'a> {
    pub fn bind(mut self) -> BoundMotion {
        let mut clip = Clip { duration: self.length, looping: self.motion.looping, ..Clip::default() };
        let Some(rig) = self.rig else { return BoundMotion { clip: clip.into(), ..BoundMotion::default() } };
        let choices = self.choices(rig);
        let is_moved = choices.iter().any(|(_, to)| to.is_some());
        let bound = match self.source.filter(|source| is_moved || !self.fits_as_it_is(source, rig)) {
            Some(source) => self.retargeted(source, rig, &choices, &mut clip),
            None => self.by_name(rig, &choices, &mut clip),
        };
        clip.morphs = self.morphs();
        BoundMotion { clip: clip.into(), name: self.motion.name.clone(), ..bound }
    }

    fn choices(&mut self, rig: &Rig) -> Choices<'a> {
        let mut choices: Choices = Vec::new();
        for (from, to) in self.bone_map {
            let Some(to) = to else {
                choices.push((from, None));
                continue;
            };
            let finding = match rig.names.find(&to.value) {
                NameMatch::Exact(bone) | NameMatch::Loose(bone) => {
                    match choices.iter().find(|choice| choice.1 == Some(bone)) {
                        None => {
                            choices.push((from, Some(bone)));
                            continue;
                        }
                        Some((first, _)) => {
                            let message = format!(
                                "`boneMap` gives the bone {} to {} already",
                                quoted(&to.value),
                                quoted(&first.value)
                            );
                            Finding::error(Code::BadValue, message)
                                .help("a bone follows one track; drop the other with `null`")
                        }
                    }
                }
                _ => {
                    let message = format!(
                        "`boneMap` names {}, which is not a bone of {}",
                        quoted(&to.value),
                        quoted(self.actor)
                    );
                    let finding = Finding::error(Code::UnknownBone, message)
                        .help(format!("its bones are {}", listed(rig.bone_names())));
                    finding.suggest(nearest(&to.value, rig.bone_names()))
                }
            };
            self.report.add(finding, &to.place);
        }
        choices
    }

    /// Each of `choices` with the index of its name among `names`. Those that name nothing are reported.
    fn locate(&mut self, choices: &Choices, names: &[&str]) -> Vec<(usize, Option<usize>)> {
        let index = rig::BoneNames::new(names.iter().copied());
        let locate = |&(from, to): &(&Located<String>, _)| {
            if let NameMatch::Exact(found) | NameMatch::Loose(found) = index.find(&from.value) {
                return Some((found, to));
            }
            let finding = Finding::warning(
                Code::UnknownBone,
                format!("`boneMap` names {}, which the motion does not have", quoted(&from.value)),
            );
            let finding =
                finding.help(format!("the motion's bones come first: {}", listed(names.iter().copied())));
            self.report.add(finding.suggest(nearest(&from.value, names.iter().copied())), &from.place);
            None
        };
        choices.iter().filter_map(locate).collect()
    }

    /// Whether the two are one rig, perhaps saved in different poses, as in a pack of characters and clips.
    fn fits_as_it_is(&self, source: &Rig, rig: &Rig) -> bool {
        if std::ptr::eq(source, rig) {
            return true;
        }
        let (own, bones) = (source.skeleton.bones(), rig.skeleton.bones());
        let tracked: Vec<_> =
            self.motion.tracks.iter().filter_map(|track| source.names.exact(&track.bone.value)).collect();
        let mut is_tracked = vec![false; own.len()];
        tracked.iter().for_each(|&bone| is_tracked[bone] = true);
        let twin = |bone: usize| rig.names.exact(&own[bone].name);
        let is_near = |a: DVec3, b: DVec3| a.distance(b) <= 1e-3 * a.length().max(b.length()) + 1e-7;
        let hangs_alike = |bone: usize| {
            twin(bone).is_some_and(|other| {
                let (a, b) = (own[bone].rest, bones[other].rest);
                let is_posed = is_tracked[bone] && self.motion.space == Space::Local;
                own[bone].parent.map(twin) == bones[other].parent.map(Some)
                    && is_near(a.scale, b.scale)
                    && (is_posed || a.rotation.gap(b.rotation) < 1e-3)
            })
        };
        let is_placed_alike = |&&bone: &&usize| {
            twin(bone).is_some_and(|other| is_near(own[bone].rest.translation, bones[other].rest.translation))
        };
        tracked.iter().all(|&bone| source.skeleton.line(bone).all(hangs_alike))
            && 5 * tracked.iter().filter(is_placed_alike).count() >= 4 * tracked.len()
    }

    fn by_name(&mut self, rig: &Rig, choices: &Choices, clip: &mut Clip) -> BoundMotion {
        let tracks = &self.motion.tracks;
        let names: Vec<_> = tracks.iter().map(|track| track.bone.value.as_str()).collect();
        let mut assigned: HashMap<_, _> = self.locate(choices, &names).into_iter().collect();
        // Only an imported rig is guessed at: its names were not the author's to choose.
        let may_guess = self.source.is_none() && self.motion.space == Space::Model && rig.is_imported();
        let humanoid = may_guess.then(|| rig::recognise(&rig.skeleton, &self.body.skin)).flatten();
        if let Some(humanoid) = &humanoid {
            let named = |name| {
                if let NameMatch::Exact(bone) | NameMatch::Loose(bone) = rig.names.find(name) {
                    Some(bone)
                } else {
                    None
                }
            };
            let named: Vec<_> = names.iter().copied().map(named).collect();
            for (track, guess) in humanoid.bones_for(&names).into_iter().enumerate() {
                // Some rigs have a `Hips` that does not carry the legs.
                let is_open = named[track].is_none()
                    || guess == Some(humanoid.hips) && rig.names.exact(names[track]).is_none();
                if guess.is_some()
                    && is_open
                    && !named.contains(&guess)
                    && !assigned.values().any(|&bone| bone == guess)
                {
                    assigned.entry(track).or_insert(guess);
                }
            }
        }

        let claims = assigned.iter().filter_map(|(&track, &bone)| Some((bone?, names[track]))).collect();
        let open = (0..names.len()).filter(|track| !assigned.contains_key(track)).map(|track| names[track]);
        let (mut matcher, mut bound, mut pairs) =
            (Matcher::new(open, &claims, rig, self.actor), BoundMotion::default(), Vec::new());
        let mut written = Vec::new();
        for (index, track) in tracks.iter().enumerate() {
            match assigned
                .get(&index)
                .map_or_else(|| matcher.bone_for(track, self.report).map(Some), |&bone| Ok(bone))
            {
                Ok(Some(bone)) => {
                    clip.tracks.push(self.track(track, bone, &rig.skeleton));
                    let is_written = self.motion.space == Space::Model && track.phase.is_none();
                    written.extend(is_written.then(|| (bone, track.bone.place.clone())));
                    pairs.extend((!claims.is_empty()).then(|| (track.bone.value.clone(), bone)));
                }
                Ok(None) => {}
                Err(suggestion) => {
                    bound.unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned)))
                }
            }
        }
        humanoid.inspect(|humanoid| rig::carry_loose_bones(&rig.skeleton, humanoid, clip));
        BoundMotion { bone_map: pairs.into(), written: written.into(), ..bound }
    }

    fn retargeted(&mut self, source: &Rig, rig: &Rig, choices: &Choices, clip: &mut Clip) -> BoundMotion {
        let names: Vec<_> = source.bone_names().collect();
        let chosen = self.locate(choices, &names);
        let tracks = self.motion.tracks.iter();
        let mut matcher = Matcher::new(
            tracks.clone().map(|track| track.bone.value.as_str()),
            &HashMap::new(),
            source,
            "the motion's skeleton",
        );
        let mut unmatched = Vec::new();
        for track in tracks.clone() {
            match matcher.bone_for(track, self.report) {
                Ok(bone) if chosen.contains(&(bone, None)) => {}
                Ok(bone) => clip.tracks.push(self.track(track, bone, &source.skeleton)),
                Err(suggestion) => unmatched.push((track.bone.value.clone(), suggestion.map(str::to_owned))),
            }
        }
        let Retargeted { clip: played, pairs, left_over, humanoids } =
            rig::retarget(&source.skeleton, clip, &rig.skeleton, &self.body.skin, &chosen);
        *clip = played;

        if let Some(first) = tracks.clone().next().filter(|_| !left_over.is_empty()) {
            let (left_over, actor) = (left_over.iter().map(|&bone| names[bone]), quoted(self.actor));
            let message = format!("no bone of {actor} follows {}", listed_in_full(left_over.clone()));
            let help = match humanoids {
                _ if rig.skeleton.bones().is_empty() => "give the actor a `skeleton`".to_owned(),
                [true, true] => "the rest of the body plays; give these bones in `boneMap`, or `null` to drop them".to_owned(),
                [true, false] => format!("{actor} was not recognised as a humanoid, so only names were matched; pair the bones in `boneMap`"),
                [false, _] => "the motion was not recognised as a humanoid's, so only names were matched; pair the bones in `boneMap`".to_owned(),
            };
            self.report
                .add(Finding::warning(Code::UnmatchedBone, message).help(help), &first.bone.place.path());
            let is_free = |&(bone, _): &(usize, &str)| pairs.iter().all(|pair| pair.1 != bone);
            let mut speller =
                Speller::new(rig.bone_names().enumerate().filter(is_free).map(|(_, name)| name));
            unmatched.extend(
                left_over.map(|name| (name.to_owned(), speller.nearest(name, None).map(str::to_owned))),
            );
        }
        BoundMotion {
            bone_map: pairs.iter().map(|&(from, to)| (names[from].to_owned(), to)).collect(),
            unmatched,
            ..BoundMotion::default()
        }
    }

    fn curve<V>(&self, keys: impl Iterator<Item = (f64, V)>, eases: &[(f64, Ease)]) -> Option<Curve<V>> {
        Some(
            Curve::new(keys, self.motion.ease)?
                .eased(eases)
                .looped(self.motion.looping.then_some(self.length)),
        )
    }

    fn track(&self, track: &document::Track, bone: usize, skeleton: &Skeleton) -> Track {
        let (curves, is_local) = (&track.curves, self.motion.space == Space::Local);
        let origin = if is_local { skeleton.bones()[bone].rest.translation } else { DVec3::ZERO };
        let vectors = |keys: &[(f64, DVec3)], origin: DVec3| {
            self.curve(keys.iter().map(|&(t, value)| (t, value - origin)), &curves.eases)
        };
        Track {
            bone,
            rotation: (vectors(&curves.rot, DVec3::ZERO).map(Rotation::Angles)).or_else(|| {
                self.curve(curves.quat.iter().copied(), &curves.eases).map(Rotation::Quaternions)
            }),
            offset: vectors(&curves.pos, origin),
            scale: vectors(&curves.scale, DVec3::ZERO),
            axes: if is_local { None } else { ModelAxes::of(skeleton, bone) },
            lag: (track.phase.filter(|&phase| phase > 0.0))
                .map(|phase| Lag { seconds: phase * self.length, period: self.length })
                .filter(|lag| lag.period > 0.0),
        }
    }

    /// `smile` also drives `face/smile` and `teeth/smile`.
    fn morphs(&mut self) -> Vec<(usize, Curve<f64>)> {
        let known = || self.body.morphs.iter().map(|(name, _)| name.as_str());
        let mut targets: HashMap<&str, Vec<usize>> = HashMap::new();
        for (target, name) in known().enumerate() {
            [name]
                .into_iter()
                .chain(name.rsplit_once('/').map(|(_, short)| short))
                .for_each(|name| targets.entry(name).or_default().push(target));
        }
        let (mut morphs, mut speller) = (std::collections::BTreeMap::new(), Speller::new(known()));
        for (index, (name, keys)) in self.motion.morphs.iter().enumerate() {
            let Some(targets) = targets.get(name.value.as_str()) else {
                let message =
                    format!("the model of {} has no morph {}", quoted(self.actor), quoted(&name.value));
                let help = if known().next().is_none() {
                    "it has no morphs".to_owned()
                } else {
                    format!("its morphs are {}", listed(known()))
                };
                self.report.add(
                    Finding::warning(Code::UnknownMorph, message)
                        .help(help)
                        .suggest(speller.nearest(&name.value, None)),
                    &name.place,
                );
                continue;
            };
            let curve = self
                .curve(keys.iter().copied(), self.motion.morph_eases.get(index).map_or(&[], Vec::as_slice));
            morphs.extend(targets.iter().filter_map(|&target| Some((target, curve.clone()?))));
        }
        morphs.into_iter().collect()
    }
}
