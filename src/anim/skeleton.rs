//! A hierarchy of bones, and forward kinematics.

use glam::{DAffine3, DQuat, DVec3};

use super::Clip;
use crate::base::math::{Transform, inverse, rotation_of};

/// How a bone's place at rest is given.
#[derive(Clone, Copy)]
pub enum Rest {
    /// A point in the model. Its axes are its parent's.
    Head(DVec3),
    Local(Transform),
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// Relative to the parent, or to the model for a root.
    pub rest: Transform,
    /// In the model at rest.
    pub tail: Option<DVec3>,
}

/// Bones stay in the order in which they were listed.
#[derive(Default)]
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Parents before children, so that FK is one pass.
    order: Vec<usize>,
    /// From each bone's space to the model's at rest, and back.
    at_rest: Vec<[DAffine3; 2]>,
}

impl Skeleton {
    /// Takes each bone's name, parent, place and tail. The parents must hold no cycle: see [`find_cycles`].
    pub fn new(given: impl IntoIterator<Item = (String, Option<usize>, Rest, Option<DVec3>)>) -> Self {
        let split =
            |(name, parent, rest, tail)| (Bone { name, parent, rest: Transform::IDENTITY, tail }, rest);
        let (mut bones, places): (Vec<_>, Vec<_>) = given.into_iter().map(split).unzip();
        let order = parents_first(&Vec::from_iter(bones.iter().map(|bone| bone.parent)));
        let mut at_rest = vec![[DAffine3::IDENTITY; 2]; bones.len()];
        for &bone in &order {
            let [parent, to_parent] =
                bones[bone].parent.map_or([DAffine3::IDENTITY; 2], |parent| at_rest[parent]);
            let (rest, matrix) = match places[bone] {
                Rest::Head(head) => (
                    Transform::from_translation(to_parent.transform_point3(head)),
                    DAffine3 { translation: head, ..parent },
                ),
                Rest::Local(local) => (local, parent * local.matrix()),
            };
            bones[bone].rest = rest;
            at_rest[bone] =
                [matrix, inverse(matrix).unwrap_or(DAffine3::from_translation(-matrix.translation))];
        }
        Self { bones, order, at_rest }
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
    }

    /// From the bone's space to the model's.
    pub fn at_rest(&self, bone: usize) -> DAffine3 {
        self.at_rest[bone][0]
    }

    /// For a bone that is flat at rest, this only undoes its translation.
    pub fn inverse_rest(&self, bone: usize) -> DAffine3 {
        self.at_rest[bone][1]
    }

    pub fn head(&self, bone: usize) -> DVec3 {
        self.at_rest(bone).translation
    }

    /// How the bone has turned from rest, in a pose of matrices in the model.
    pub fn turned(&self, pose: &[DAffine3], bone: usize) -> DQuat {
        rotation_of((pose[bone] * self.inverse_rest(bone)).matrix3)
    }

    /// Where the bone has taken a point that is given at rest.
    pub fn carried(&self, pose: &[DAffine3], bone: usize, point: DVec3) -> DVec3 {
        pose[bone].transform_point3(self.inverse_rest(bone).transform_point3(point))
    }

    /// The bone, its parent, and so on up.
    pub fn line(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |&bone| self.bones[bone].parent)
    }

    /// For each bone, how many hang from it, itself included.
    pub fn loads(&self) -> Vec<usize> {
        let mut loads = vec![1; self.bones.len()];
        for &bone in self.order.iter().rev() {
            self.bones[bone].parent.inspect(|&parent| loads[parent] += loads[bone]);
        }
        loads
    }

    pub fn rest_pose(&self) -> Vec<DAffine3> {
        self.at_rest.iter().map(|&[matrix, _]| matrix).collect()
    }

    /// Each bone's matrix in the model at the clip's own time `t`.
    pub fn pose(&self, clip: &Clip, t: f64) -> Vec<DAffine3> {
        let (mut locals, mut matrices) =
            (Vec::from_iter(self.bones.iter().map(|bone| bone.rest)), Vec::new());
        clip.apply(t, &mut locals);
        self.chain(&locals, &mut matrices);
        matrices
    }

    /// Chains local transforms into each bone's matrix in model space.
    pub fn chain(&self, locals: &[Transform], matrices: &mut Vec<DAffine3>) {
        matrices.resize(self.bones.len(), DAffine3::IDENTITY);
        for &bone in &self.order {
            let local = locals[bone].matrix();
            matrices[bone] = self.bones[bone].parent.map_or(local, |parent| matrices[parent] * local);
        }
    }
}

/// An order of the indices in which each comes after its parent.
pub fn parents_first(parents: &[Option<usize>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(parents.len());
    let mut placed = vec![false; parents.len()];
    for bone in 0..parents.len() {
        let start = order.len();
        let line = std::iter::successors(Some(bone), |&bone| parents[bone]);
        order.extend(line.take_while(|&bone| !std::mem::replace(&mut placed[bone], true)));
        order[start..].reverse();
    }
    order
}

/// Each ring of bones that are their own ancestors, from child to parent.
pub fn find_cycles(parents: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut visited = vec![false; parents.len()];
    let mut cycles = Vec::new();
    for start in 0..parents.len() {
        let line = std::iter::successors(Some(start), |&bone| parents[bone]);
        let walk: Vec<_> = line.take_while(|&bone| !std::mem::replace(&mut visited[bone], true)).collect();
        let stopped_at = walk.last().and_then(|&last| parents[last]);
        cycles.extend(walk.iter().position(|&bone| Some(bone) == stopped_at).map(|i| walk[i..].to_vec()));
    }
    cycles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_listed_without_the_bones_that_hang_from_it() {
        let parents = [Some(1), Some(2), Some(1), None, Some(4), Some(3)];
        assert_eq!(find_cycles(&parents), [vec![1, 2], vec![4]]);
    }
}
