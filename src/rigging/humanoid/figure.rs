//! A skeleton in one pose, with its names parsed and its hierarchy put right: what the search for a humanoid works on.

use glam::{DAffine3, DVec3};

use super::bone_names::{Keyword, ParsedName, Side};
use crate::anim::{BodyMap, Skeleton, ancestors, find_cycles};
use crate::base::ids::{BoneId, TiSlice, TiVec};
use crate::rigging::BoneNames;

/// What Rigify puts before the name of a deforming bone, and of the original bone that it was made from.
const RIGIFY_DEFORMING: &str = "DEF-";
const RIGIFY_ORIGINAL: &str = "ORG-";
/// A skeleton with fewer deforming bones than this is not taken for Rigify's.
const MIN_RIGIFY_BONES: usize = 6;

#[derive(Clone)]
pub struct Figure {
    /// In model space.
    pub heads: TiVec<BoneId, DVec3>,
    /// Where the bone ends in model space, if its skeleton or its skin says.
    pub tails: TiVec<BoneId, Option<DVec3>>,
    pub names: TiVec<BoneId, ParsedName>,
    /// The anatomical hierarchy: a foot's parent is its shin, even if the file hangs it from a control.
    pub parents: TiVec<BoneId, Option<BoneId>>,
    /// The skeleton's own, which may be empty.
    pub body_map: BodyMap,
}

impl Figure {
    /// `pose` has each bone's matrix from bone space to model space.
    pub fn new(skeleton: &Skeleton, pose: &TiSlice<BoneId, DAffine3>) -> Self {
        let bones = skeleton.bones();
        let posed_tail = |bone: BoneId| {
            let tail = bones[bone].tail?;
            Some((pose[bone] * skeleton.inverse_rest_matrix(bone)).transform_point3(tail))
        };
        let mut figure = Self {
            heads: pose.iter().map(|matrix| matrix.translation).collect(),
            tails: bones.keys().map(posed_tail).collect(),
            names: bones.iter().map(|bone| ParsedName::new(&bone.name)).collect(),
            parents: bones.iter().map(|bone| bone.parent).collect(),
            body_map: BodyMap::new(),
        };
        if let Some(parents) = figure.rigify_parents(skeleton) {
            figure.parents = parents;
            for (name, bone) in figure.names.iter_mut().zip(bones) {
                name.is_control |= !bone.name.starts_with(RIGIFY_DEFORMING);
            }
        }
        figure.follow(skeleton.body_map());
        figure
    }

    /// A hierarchy in which Rigify's deforming bones hang from each other. `None` if the skeleton is not Rigify's.
    ///
    /// In the file they hang from controls, or from nothing. Each goes under the deforming twin of its nearest ancestor
    /// that has one, or else under the highest bone of the trunk that is no higher than itself.
    fn rigify_parents(&self, skeleton: &Skeleton) -> Option<TiVec<BoneId, Option<BoneId>>> {
        let bones = skeleton.bones();
        let deforming: Vec<_> =
            self.bones().filter(|&bone| bones[bone].name.starts_with(RIGIFY_DEFORMING)).collect();
        if deforming.len() < MIN_RIGIFY_BONES {
            return None;
        }
        let names = BoneNames::new(bones.iter().map(|bone| bone.name.as_str()));
        let deforming_twin = |bone: BoneId| {
            let stem =
                bones[bone].name.trim_start_matches(RIGIFY_DEFORMING).trim_start_matches(RIGIFY_ORIGINAL);
            names.exact(&format!("{RIGIFY_DEFORMING}{stem}"))
        };
        let mut trunk: Vec<_> =
            deforming.iter().copied().filter(|&bone| self.names[bone].side.is_none()).collect();
        trunk.sort_by(|&a, &b| self.heads[a].y.total_cmp(&self.heads[b].y));

        let mut parents = self.parents.clone();
        for &bone in deforming.iter().filter(|&bone| Some(bone) != trunk.first()) {
            let by_name = self.ancestors(bone).skip(1).filter_map(deforming_twin).find(|&twin| twin != bone);
            let by_height =
                trunk.iter().rfind(|&&other| other != bone && self.heads[other].y <= self.heads[bone].y);
            parents[bone] = by_name.or(by_height.or(trunk.first()).copied());
        }
        find_cycles(&parents).is_empty().then_some(parents)
    }

    pub fn bones(&self) -> impl Iterator<Item = BoneId> + use<> {
        self.heads.keys()
    }

    /// The bone itself, then its parent, and so on up to its root.
    pub fn ancestors(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        ancestors(&self.parents, bone)
    }

    /// Whether `bone` is `ancestor` or one of its descendants.
    pub fn is_under(&self, bone: BoneId, ancestor: BoneId) -> bool {
        self.ancestors(bone).any(|above| above == ancestor)
    }

    /// Whether `bone` is under `ancestor`, and is not `ancestor` itself.
    pub fn is_descendant(&self, bone: BoneId, ancestor: BoneId) -> bool {
        bone != ancestor && self.is_under(bone, ancestor)
    }

    /// The bone and its descendants, in the skeleton's order.
    pub fn subtree(&self, root: BoneId) -> Vec<BoneId> {
        self.bones().filter(|&bone| self.is_under(bone, root)).collect()
    }

    /// The bones from just below `ancestor` down to `bone`.
    pub fn chain(&self, ancestor: BoneId, bone: BoneId) -> Vec<BoneId> {
        let mut chain: Vec<_> = self.ancestors(bone).take_while(|&above| above != ancestor).collect();
        chain.reverse();
        chain
    }

    /// The lowest bone that both are under.
    pub fn common_ancestor(&self, a: BoneId, b: BoneId) -> Option<BoneId> {
        let above_b: Vec<_> = self.ancestors(b).collect();
        self.ancestors(a).find(|above| above_b.contains(above))
    }

    /// The bone's children, without controls.
    pub fn children(&self, bone: BoneId) -> impl Iterator<Item = BoneId> {
        self.bones().filter(move |&child| self.parents[child] == Some(bone) && !self.names[child].is_control)
    }

    /// Where the bone ends, in model space: at its furthest child's head, or else at its tail.
    pub fn tip(&self, bone: BoneId) -> Option<DVec3> {
        let distance = |point: &DVec3| point.distance(self.heads[bone]);
        let ends = self.children(bone).map(|child| self.heads[child]).filter(|end| distance(end) > 0.0);
        ends.max_by(|a, b| distance(a).total_cmp(&distance(b))).or(self.tails[bone])
    }

    /// From the bone's head to its tip.
    pub fn head_to_tip(&self, bone: BoneId) -> Option<DVec3> {
        Some(self.tip(bone)? - self.heads[bone])
    }

    /// The bones of the body that have this side and one of these keywords, those nearest to a root first.
    pub fn named(&self, keywords: &[Keyword], side: Option<Side>) -> Vec<BoneId> {
        let fits = |&bone: &BoneId| {
            let name = self.names[bone];
            name.is_body()
                && name.side == side
                && name.keyword.is_some_and(|keyword| keywords.contains(&keyword))
        };
        let mut bones: Vec<_> = self.bones().filter(fits).collect();
        bones.sort_by_cached_key(|&bone| self.ancestors(bone).count());
        bones
    }

    /// Makes `bone` a child of `parent`, unless one of them is under the other already.
    pub fn reparent(&mut self, bone: BoneId, parent: BoneId) {
        if !self.is_under(bone, parent) && !self.is_under(parent, bone) {
            self.parents[bone] = Some(parent);
        }
    }
}
