//! A skeleton in one pose, with the questions that finding its limbs needs answered.

use glam::{DAffine3, DVec3};

use super::words::Meaning;
use crate::anim::{Skeleton, find_cycles};
use crate::rigging::BoneNames;

#[derive(Clone)]
pub struct Figure {
    pub heads: Vec<DVec3>,
    /// Where each bone ends, if its skeleton or its skin says.
    pub tails: Vec<Option<DVec3>>,
    pub meanings: Vec<Meaning>,
    /// As in a body, which for a rig with controls is not as in its file.
    pub parents: Vec<Option<usize>>,
}

impl Figure {
    /// `pose` has each bone's matrix in the model.
    pub fn new(skeleton: &Skeleton, pose: &[DAffine3]) -> Self {
        let bones = skeleton.bones();
        let tail = |bone: usize| {
            Some((pose[bone] * skeleton.inverse_rest(bone)).transform_point3(bones[bone].tail?))
        };
        let mut figure = Self {
            heads: pose.iter().map(|matrix| matrix.translation).collect(),
            tails: (0..bones.len()).map(tail).collect(),
            meanings: bones.iter().map(|bone| Meaning::of(&bone.name)).collect(),
            parents: bones.iter().map(|bone| bone.parent).collect(),
        };
        figure.keep_deforming_bones(skeleton);
        figure
    }

    /// Rigify's skin is on its `DEF-` bones, and those hang from controls, or from nothing, in place of each other.
    fn keep_deforming_bones(&mut self, skeleton: &Skeleton) {
        let bones = skeleton.bones();
        let deforming: Vec<_> =
            (0..bones.len()).filter(|&bone| bones[bone].name.starts_with("DEF-")).collect();
        if deforming.len() < 6 {
            return;
        }
        let names = BoneNames::new(bones.iter().map(|bone| bone.name.as_str()));
        let twin = |bone: usize| {
            names.exact(&format!(
                "DEF-{}",
                bones[bone].name.trim_start_matches("DEF-").trim_start_matches("ORG-")
            ))
        };
        let mut trunk: Vec<_> =
            deforming.iter().copied().filter(|&bone| self.meanings[bone].side.is_none()).collect();
        trunk.sort_by(|&a, &b| self.heads[a].y.total_cmp(&self.heads[b].y));
        let mut parents = self.parents.clone();
        for &bone in deforming.iter().filter(|&bone| Some(bone) != trunk.first()) {
            let above = self.line(bone).skip(1).filter_map(twin).find(|&twin| twin != bone);
            let below =
                trunk.iter().rfind(|&&other| other != bone && self.heads[other].y <= self.heads[bone].y);
            parents[bone] = above.or(below.or(trunk.first()).copied());
        }
        if find_cycles(&parents).is_empty() {
            self.parents = parents;
            self.meanings
                .iter_mut()
                .zip(bones)
                .for_each(|(meaning, bone)| meaning.is_control |= !bone.name.starts_with("DEF-"));
        }
    }

    pub fn bones(&self) -> std::ops::Range<usize> {
        0..self.heads.len()
    }

    /// The bone, its parent, and so on up.
    pub fn line(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.parents[bone])
    }

    /// True of the bone itself too.
    pub fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.line(bone).any(|above| above == ancestor)
    }

    /// From just below `ancestor` down to `bone`.
    pub fn chain(&self, ancestor: usize, bone: usize) -> Vec<usize> {
        let mut chain: Vec<_> = self.line(bone).take_while(|&above| above != ancestor).collect();
        chain.reverse();
        chain
    }

    /// The lowest bone that both are under.
    pub fn fork(&self, a: usize, b: usize) -> Option<usize> {
        let line: Vec<_> = self.line(b).collect();
        self.line(a).find(|above| line.contains(above))
    }

    /// Without controls.
    pub fn children(&self, bone: usize) -> impl Iterator<Item = usize> {
        self.bones()
            .filter(move |&child| self.parents[child] == Some(bone) && !self.meanings[child].is_control)
    }

    /// Its farthest child's head, or else its tail.
    pub fn tip(&self, bone: usize) -> Option<DVec3> {
        let reach = |point: &DVec3| point.distance(self.heads[bone]);
        let ends = self.children(bone).map(|child| self.heads[child]).filter(|end| reach(end) > 0.0);
        ends.max_by(|a, b| reach(a).total_cmp(&reach(b))).or(self.tails[bone])
    }

    /// Hangs `bone` from `parent`, unless it is somewhere under it already.
    pub fn hang(&mut self, bone: usize, parent: usize) {
        if !self.is_under(bone, parent) && !self.is_under(parent, bone) {
            self.parents[bone] = Some(parent);
        }
    }
}
