//! A hierarchy of bones, and forward kinematics.

use glam::DAffine3;

use crate::math::Transform;

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    /// Relative to the parent, or to the model for a root.
    pub rest: Transform,
    /// From model space to the bone's own, in the pose that the skin was bound in.
    pub inverse_bind: DAffine3,
}

/// Bones stay in the order in which they were listed.
pub struct Skeleton {
    bones: Vec<Bone>,
    /// Parents before children, so that FK is one pass.
    order: Vec<usize>,
}

impl Skeleton {
    /// The parents must hold no cycle: see [`find_cycles`].
    pub fn new(bones: Vec<Bone>) -> Self {
        let mut order = Vec::with_capacity(bones.len());
        let mut placed = vec![false; bones.len()];
        for bone in 0..bones.len() {
            let start = order.len();
            let line = std::iter::successors(Some(bone), |&bone| bones[bone].parent);
            order.extend(line.take_while(|&bone| !std::mem::replace(&mut placed[bone], true)));
            order[start..].reverse();
        }
        Self { bones, order }
    }

    pub fn bones(&self) -> &[Bone] {
        &self.bones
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
