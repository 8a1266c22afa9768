//! Skin weights: which bones move a vertex, and by how much.

use std::marker::PhantomData;

use glam::DVec3;

use crate::base::ids::BoneId;

/// The most bones that may move one vertex.
pub const MAX_INFLUENCES: usize = 4;

/// A vertex at rest in model space, and the bone that has most of its weight.
pub type SkinPoint = (DVec3, BoneId);

/// One to four bones, in rising order, with weights above zero that sum to one.
///
/// `K` is [`BoneId`] for the bones of a skeleton. In a mesh or an imported skin it is a bare joint number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influences<K = usize> {
    count: usize,
    bones: [u16; MAX_INFLUENCES],
    weights: [f32; MAX_INFLUENCES],
    key: PhantomData<K>,
}

impl<K: Copy + Ord + From<usize> + Into<usize>> Influences<K> {
    /// Follows the first matrix alone, as a model without bones does.
    pub const RIGID: Self =
        Self { count: 1, bones: [0; MAX_INFLUENCES], weights: [1.0, 0.0, 0.0, 0.0], key: PhantomData };

    /// Keeps the four heaviest of `pairs` of bone and weight, and normalises them. `None` if there is no weight at all.
    ///
    /// `pairs` is left holding each distinct bone once, with those that were dropped last.
    pub fn new(pairs: &mut Vec<(K, f64)>) -> Option<Self> {
        pairs.sort_by_key(|&(bone, _)| bone);
        pairs.dedup_by(|next, kept| {
            let is_repeat = next.0 == kept.0;
            kept.1 += if is_repeat { next.1 } else { 0.0 };
            is_repeat
        });
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let count = pairs.len().min(MAX_INFLUENCES);
        let heaviest = &mut pairs[..count];
        heaviest.sort_by_key(|&(bone, _)| bone);
        let total: f64 = heaviest.iter().map(|&(_, weight)| weight).sum();

        let mut influences = Self { count: 0, weights: [0.0; MAX_INFLUENCES], ..Self::RIGID };
        for &(bone, weight) in &*heaviest {
            let weight = (weight / total) as f32;
            if weight > 0.0 {
                influences.bones[influences.count] = bone.into() as u16;
                influences.weights[influences.count] = weight;
                influences.count += 1;
            }
        }
        (influences.count > 0).then_some(influences)
    }

    /// Follows one bone alone.
    pub fn only(bone: K) -> Self {
        Self { bones: [bone.into() as u16, 0, 0, 0], ..Self::RIGID }
    }

    /// The same weights by joint number. `joint_of` must keep the bones in order.
    pub fn by_joint(mut self, joint_of: impl Fn(K) -> usize) -> Influences {
        for bone in &mut self.bones[..self.count] {
            *bone = joint_of(usize::from(*bone).into()) as u16;
        }
        Influences { count: self.count, bones: self.bones, weights: self.weights, key: PhantomData }
    }

    /// Each bone and its weight.
    pub fn pairs(self) -> impl Iterator<Item = (K, f64)> {
        (0..self.count).map(move |i| (usize::from(self.bones[i]).into(), self.weights[i].into()))
    }

    /// The bone that has most of the weight, and its share.
    pub fn heaviest(self) -> Option<(K, f64)> {
        self.pairs().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    pub fn bones(&self) -> &[u16] {
        &self.bones[..self.count]
    }

    /// Zero past the last bone.
    pub fn weights(&self) -> [f32; MAX_INFLUENCES] {
        self.weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_heaviest_stay_and_a_repeated_bone_adds_up() {
        let mut pairs = vec![(5, 1.0), (4, 2.0), (3, 0.5), (2, 2.0), (1, 2.0), (5, 1.0)];
        let influences = Influences::<usize>::new(&mut pairs).unwrap();
        assert_eq!((influences.bones(), influences.weights()), (&[1, 2, 4, 5][..], [0.25; 4]));
        assert_eq!(pairs.len(), 5);
    }
}
