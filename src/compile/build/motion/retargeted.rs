//! Binds a motion that was made for another skeleton.

use std::collections::HashMap;

use super::{BoundMotion, MotionBinder};
use crate::anim::Clip;
use crate::base::diagnostic::{Report, Speller};
use crate::base::ids::{BoneId, TiVec};
use crate::base::limits;
use crate::compile::build::bone_map::Pair;
use crate::compile::build::skeleton::Rig;
use crate::compile::build::track_names::TrackMatcher;
use crate::document::Model;
use crate::rigging::{self, BindPose, Performer, Retargeted, Skin};

impl MotionBinder<'_> {
    pub(super) fn retarget(
        &self,
        source: &Rig,
        pairs: &[Pair],
        clip: &mut Clip,
        report: &mut Report,
    ) -> BoundMotion {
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
        let target_pose = self.target_model.and_then(|model| self.rig.bind_pose(model));
        let Retargeted { clip: retargeted, pairs, unused_bones, needless_bones, are_humanoids } =
            self.retarget_from_bind_poses(source, clip, target_pose.as_ref(), &overrides);
        *clip = retargeted;

        let source_names: TiVec<BoneId, _> = source.bone_names().collect();
        let names = |is_needless: bool| {
            let bones = unused_bones.iter().filter(|bone| needless_bones.contains(bone) == is_needless);
            Vec::from_iter(bones.map(|&bone| source_names[bone]))
        };
        if !unused_bones.is_empty()
            && let Some(first) = self.motion.tracks.first()
        {
            if let Some(finding) = self.unfollowed_bones(&names(false), are_humanoids) {
                report.add(finding, &first.bone.place.path());
            }
            let bones = self.rig.skeleton.bones();
            let unpaired = bones.keys().filter(|&bone| pairs.iter().all(|pair| pair.1 != bone));
            let mut speller = Speller::new(unpaired.map(|bone| bones[bone].name.as_str()));
            for name in unused_bones.iter().map(|&bone| source_names[bone]) {
                unmatched.push((name.to_owned(), speller.nearest(name, None).map(str::to_owned)));
            }
        }
        // Only a humanoid is stood upright.
        let standing_pose = if are_humanoids[1] { target_pose } else { None };
        BoundMotion {
            bone_map: pairs.iter().map(|&(from, to)| (source_names[from].to_owned(), to)).collect(),
            bind_height: standing_pose.and_then(|pose| self.rig.height_in(&pose, &self.body.skin)),
            unmatched,
            needless: names(true).into_iter().map(str::to_owned).collect(),
            ..BoundMotion::default()
        }
    }

    fn retarget_from_bind_poses(
        &self,
        source: &Rig,
        clip: &Clip,
        target_pose: Option<&BindPose>,
        overrides: &[(BoneId, Option<BoneId>)],
    ) -> Retargeted {
        let source_pose = self.source_model.and_then(|model| source.bind_pose(model));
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
            bind_pose: target_pose,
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
}
