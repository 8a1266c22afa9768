//! Makes a clip's curves from the keys of a motion's tracks and morphs.

use std::collections::{BTreeMap, HashSet};

use glam::DVec3;

use super::MotionBinder;
use crate::anim::{Curve, Ease, Lag, ModelAxes, Rotation, Skeleton, Track};
use crate::base::diagnostic::{Code, Finding, Report, Speller, listed, quoted};
use crate::base::ids::BoneId;
use crate::base::names::{NameIndex, NameMatch};
use crate::document::{self, Space};

impl MotionBinder<'_> {
    fn curve<V>(&self, keys: impl Iterator<Item = (f64, V)>, eases: &[(f64, Ease)]) -> Option<Curve<V>> {
        Some(
            Curve::new(keys, self.motion.ease)?
                .eased(eases)
                .looped(self.motion.looping.then_some(self.length)),
        )
    }

    pub(super) fn track(&self, track: &document::Track, bone: BoneId, skeleton: &Skeleton) -> Track {
        let curves = &track.curves;
        let is_local = self.motion.space == Space::Local;
        let origin = if is_local { skeleton.bones()[bone].rest.translation } else { DVec3::ZERO };
        let vectors = |keys: &[(f64, DVec3)], origin: DVec3| {
            self.curve(keys.iter().map(|&(t, value)| (t, value - origin)), &curves.eases)
        };
        let quaternions =
            || self.curve(curves.quat.iter().copied(), &curves.eases).map(Rotation::Quaternions);
        let lag = match track.copy.as_ref().map(|copy| copy.lag) {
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
    pub(super) fn morph_curves(&self, report: &mut Report) -> Vec<(usize, Curve<f64>)> {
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
