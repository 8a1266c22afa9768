//! A value that changes with time.

use glam::{DQuat, DVec3};

/// A value that can be interpolated.
pub trait Blend: Copy {
    fn blend(self, to: Self, share: f64) -> Self;
    fn gap(self, to: Self) -> f64;
}

impl Blend for f64 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn gap(self, to: Self) -> f64 {
        (to - self).abs()
    }
}

impl Blend for DVec3 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn gap(self, to: Self) -> f64 {
        self.distance(to)
    }
}

/// Unit quaternions, by the short arc.
impl Blend for DQuat {
    fn blend(self, to: Self, share: f64) -> Self {
        self.slerp(to, share)
    }

    /// Close to the angle in radians, and unlike that, precise when small.
    fn gap(self, to: Self) -> f64 {
        2.0 * (self - to).length().min((self + to).length())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    Linear,
    #[default]
    Smooth,
}

impl Ease {
    fn apply(self, u: f64) -> f64 {
        match self {
            Self::Linear => u,
            Self::Smooth => u * u * (3.0 - 2.0 * u),
        }
    }
}

/// At least one key, in order of time. Of two keys at one time, the later holds from that instant.
#[derive(Clone, Debug)]
pub struct Curve<K> {
    keys: Vec<(f64, K)>,
    ease: Ease,
}

impl<K> Curve<K> {
    pub fn new(keys: impl IntoIterator<Item = (f64, K)>, ease: Ease) -> Option<Self> {
        // Adding zero turns -0 into 0, which `total_cmp` would otherwise put first.
        let mut keys: Vec<_> = keys.into_iter().map(|(t, key)| (t + 0.0, key)).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!keys.is_empty()).then_some(Self { keys, ease })
    }

    pub fn keys(&self) -> &[(f64, K)] {
        &self.keys
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.keys().iter().map(|key| key.0)
    }

    /// Interpolates whatever `value` makes of the keys on either side of `t`.
    pub fn sample_with<V: Blend>(&self, t: f64, mut value: impl FnMut(&K) -> V) -> V {
        let next = self.keys.partition_point(|key| key.0 <= t);
        let (start, from) = &self.keys[next.saturating_sub(1)];
        let from = value(from);
        match self.keys.get(next) {
            Some((end, to)) if next > 0 => {
                from.blend(value(to), self.ease.apply((t - start) / (end - start)))
            }
            _ => from,
        }
    }

    pub fn sample(&self, t: f64) -> K
    where
        K: Blend,
    {
        self.sample_with(t, |key| *key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_holds_its_ends_and_sorts_its_keys() {
        let curve = Curve::new([(3.0, 30.0), (1.0, 10.0)], Ease::Linear).unwrap();
        assert_eq!([0.0, 1.5, 9.0].map(|t| curve.sample(t)), [10.0, 15.0, 30.0]);
    }

    #[test]
    fn two_keys_at_one_time_jump_to_the_later() {
        let curve = Curve::new([(0.0, 0.0), (1.0, 1.0), (1.0, 5.0), (2.0, 6.0)], Ease::Linear).unwrap();
        assert_eq!([0.5, 1.0, 1.5].map(|t| curve.sample(t)), [0.5, 5.0, 5.5]);
    }

    #[test]
    fn smooth_is_three_u_squared_less_two_u_cubed() {
        assert_eq!(Curve::new([(0.0, 0.0), (4.0, 64.0)], Ease::Smooth).unwrap().sample(1.0), 10.0);
    }
}
