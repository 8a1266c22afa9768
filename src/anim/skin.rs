//! Which bones move a vertex.

use glam::{DVec3, IVec3};

/// A vertex at rest, and the bone that has most of its weight.
pub type SkinPoint = (DVec3, usize);

/// One to four bones, in rising order, with weights above zero that sum to one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influences {
    count: usize,
    bones: [u16; Self::MOST],
    weights: [f32; Self::MOST],
}

impl Influences {
    pub const MOST: usize = 4;
    /// All of the first matrix, as for a model without bones.
    pub const RIGID: Self = Self { count: 1, bones: [0; Self::MOST], weights: [1.0, 0.0, 0.0, 0.0] };

    /// Keeps the four heaviest of `pairs` of bone and weight, and normalises them. `pairs` is left holding each
    /// distinct bone once. `None` if there is no weight at all.
    pub fn new(pairs: &mut Vec<(usize, f64)>) -> Option<Self> {
        pairs.sort_by_key(|&(bone, _)| bone);
        pairs.dedup_by(|again, first| {
            let same = again.0 == first.0;
            first.1 += if same { again.1 } else { 0.0 };
            same
        });
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let kept = pairs.len().min(Self::MOST);
        let kept = &mut pairs[..kept];
        kept.sort_by_key(|&(bone, _)| bone);
        let total: f64 = kept.iter().map(|&(_, weight)| weight).sum();

        let mut influences = Self { count: 0, bones: [0; Self::MOST], weights: [0.0; Self::MOST] };
        for &(bone, weight) in &*kept {
            let weight = (weight / total) as f32;
            if weight > 0.0 {
                influences.bones[influences.count] = bone as u16;
                influences.weights[influences.count] = weight;
                influences.count += 1;
            }
        }
        (influences.count > 0).then_some(influences)
    }

    /// All of one bone.
    pub fn only(bone: usize) -> Self {
        Self { bones: [bone as u16, 0, 0, 0], ..Self::RIGID }
    }

    /// `number` must keep the bones in order.
    pub fn renumbered(mut self, number: impl Fn(usize) -> usize) -> Self {
        self.bones[..self.count].iter_mut().for_each(|bone| *bone = number((*bone).into()) as u16);
        self
    }

    pub fn pairs(self) -> impl Iterator<Item = (usize, f64)> {
        (0..self.count).map(move |i| (self.bones[i].into(), self.weights[i].into()))
    }

    pub fn bones(&self) -> &[u16] {
        &self.bones[..self.count]
    }

    /// Zero past the last bone.
    pub fn weights(&self) -> [f32; Self::MOST] {
        self.weights
    }
}

/// For each of `bones`, the points of its skin that stand out furthest in 26 directions.
pub fn extremes<'a>(
    bones: impl Iterator<Item = usize>,
    skin: impl Iterator<Item = &'a SkinPoint> + Clone,
) -> Vec<SkinPoint> {
    let directions =
        (0..27).filter(|&i| i != 13).map(|i| IVec3::new(i % 3, i / 3 % 3, i / 9).as_dvec3() - 1.0);
    let of_bone = |bone| {
        let own: Vec<_> = skin.clone().filter(|point| point.1 == bone).copied().collect();
        directions
            .clone()
            .filter_map(move |way| own.iter().copied().max_by(|a, b| a.0.dot(way).total_cmp(&b.0.dot(way))))
    };
    bones.flat_map(of_bone).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_four_heaviest_stay_and_a_repeated_bone_adds_up() {
        let mut pairs = vec![(5, 1.0), (4, 2.0), (3, 0.5), (2, 2.0), (1, 2.0), (5, 1.0)];
        let influences = Influences::new(&mut pairs).unwrap();
        assert_eq!((influences.bones(), influences.weights()), (&[1, 2, 4, 5][..], [0.25; 4]));
        assert_eq!(pairs.len(), 5);
    }
}
