//! A value that changes with time.

use glam::{DQuat, DVec3, DVec4};

/// A value that can be interpolated.
pub trait Blend: Copy {
    fn blend(self, to: Self, share: f64) -> Self;
    fn gap(self, to: Self) -> f64;
    /// Its numbers, for a spline, which takes each alone. `near` is a neighbouring value.
    fn parts(self, near: Self) -> DVec4;
    fn from_parts(parts: DVec4) -> Self;
}

impl Blend for f64 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn gap(self, to: Self) -> f64 {
        (to - self).abs()
    }

    fn parts(self, _: Self) -> DVec4 {
        DVec4::splat(self)
    }

    fn from_parts(parts: DVec4) -> Self {
        parts.x
    }
}

impl Blend for DVec3 {
    fn blend(self, to: Self, share: f64) -> Self {
        self + (to - self) * share
    }

    fn gap(self, to: Self) -> f64 {
        self.distance(to)
    }

    fn parts(self, _: Self) -> DVec4 {
        self.extend(0.0)
    }

    fn from_parts(parts: DVec4) -> Self {
        parts.truncate()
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

    fn parts(self, near: Self) -> DVec4 {
        DVec4::from(self) * self.dot(near).signum()
    }

    fn from_parts(parts: DVec4) -> Self {
        Self::from_vec4(parts.normalize_or(DVec4::W))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ease {
    Linear,
    #[default]
    Smooth,
    /// Holds until the next key.
    Step,
    In,
    Out,
    /// A cubic that runs on through keys and never overshoots them.
    Spline,
}

impl Ease {
    pub fn apply(self, u: f64) -> f64 {
        match self {
            Self::Linear | Self::Spline => u,
            Self::Step => 0.0,
            Self::In => u * u,
            Self::Out => u * (2.0 - u),
            Self::Smooth => u * u * (3.0 - 2.0 * u),
        }
    }
}

/// At least one key, in order of time. Of two keys at one time, the later holds from that instant.
#[derive(Clone, Debug)]
pub struct Curve<K> {
    keys: Vec<(f64, K)>,
    ease: Ease,
    /// For the span after each key, if any has its own.
    eases: Vec<Ease>,
    /// The last key is followed by the second, as the first is.
    wraps: bool,
}

impl<K> Curve<K> {
    pub fn new(keys: impl IntoIterator<Item = (f64, K)>, ease: Ease) -> Option<Self> {
        // Adding zero turns -0 into 0, which `total_cmp` would otherwise put first.
        let mut keys: Vec<_> = keys.into_iter().map(|(t, key)| (t + 0.0, key)).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!keys.is_empty()).then_some(Self { keys, ease, eases: Vec::new(), wraps: false })
    }

    /// Gives the keys at these times their own eases. Of two for one time, the later counts.
    pub fn eased(mut self, eases: &[(f64, Ease)]) -> Self {
        for &(t, ease) in eases {
            if let Some(key) = self
                .keys
                .partition_point(|key| key.0 <= t)
                .checked_sub(1)
                .filter(|&key| self.keys[key].0 == t)
            {
                self.eases.resize(self.keys.len(), self.ease);
                self.eases[key] = ease;
            }
        }
        self
    }

    /// For a motion that starts again after `period`.
    pub fn looped(self, period: Option<f64>) -> Self {
        Self { wraps: self.keys[0].0 == 0.0 && period == Some(self.keys[self.keys.len() - 1].0), ..self }
    }

    fn ease_after(&self, key: usize) -> Ease {
        self.eases.get(key).copied().unwrap_or(self.ease)
    }

    /// The monotone cubic of Fritsch and Butland, `u` of the way along the span after the key.
    #[cold]
    fn spline<V: Blend>(&self, span: usize, u: f64, mut value: impl FnMut(&K) -> V) -> V {
        let (from, last) = (value(&self.keys[span].1), self.keys.len() - 2);
        // A span's length and slope. A jump or a step has none to run on from.
        let mut slope = |span: usize| {
            let ((start, a), (end, b)) = (&self.keys[span], &self.keys[span + 1]);
            let (a, length) = (V::from_parts(value(a).parts(from)), end - start);
            (length > 0.0 && self.ease_after(span) != Ease::Step)
                .then(|| (length, (value(b).parts(a) - a.parts(from)) / length))
        };
        let Some((length, own)) = slope(span) else { return from };
        let neighbours = [
            span.checked_sub(1).or(self.wraps.then_some(last)),
            if span < last { Some(span + 1) } else { self.wraps.then_some(0) },
        ];
        let [leaving, arriving] = neighbours.map(|other| {
            let Some((other_length, other)) = other.and_then(&mut slope) else { return own };
            let (near, far) = (2.0 * other_length + length, other_length + 2.0 * length);
            DVec4::select(
                (own * other).cmpgt(DVec4::ZERO),
                (near + far) / (near / own + far / other),
                DVec4::ZERO,
            )
        });
        let change = own * (u * u * (3.0 - 2.0 * u)) + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u));
        V::from_parts(from.parts(from) + change * length)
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
            Some((end, to)) if next > 0 => match (self.ease_after(next - 1), (t - start) / (end - start)) {
                (Ease::Spline, u) => self.spline(next - 1, u, value),
                (ease, u) => from.blend(value(to), ease.apply(u)),
            },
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
    fn a_keys_own_ease_governs_the_span_after_it() {
        let curve = Curve::new((0..5).map(|i| (f64::from(i), f64::from(i))), Ease::Linear).unwrap();
        let curve = curve.eased(&[(0.0, Ease::Step), (1.0, Ease::In), (2.0, Ease::Out)]);
        assert_eq!([0.5, 1.0, 1.5, 2.5, 3.5].map(|t| curve.sample(t)), [0.0, 1.0, 1.25, 2.75, 3.5]);
    }

    #[test]
    fn a_spline_runs_through_keys_without_overshooting_and_wraps_in_a_loop() {
        let curve = Curve::new([(0.0, 0.0), (1.0, 1.0), (2.0, 4.0), (3.0, 4.0)], Ease::Spline).unwrap();
        assert!(((curve.sample(1.001) - curve.sample(0.999)) / 0.002 - 1.5).abs() < 0.01);
        assert!((0..=300).all(|i| (0.0..=4.0).contains(&curve.sample(f64::from(i) / 100.0))));
        let swing = Curve::new([(0.0, 0.0), (1.0, 1.0), (2.0, 0.0)], Ease::Spline).unwrap();
        assert_eq!([swing.sample(0.5), swing.looped(Some(2.0)).sample(0.5)], [0.625, 0.5]);
    }

    #[test]
    fn smooth_is_three_u_squared_less_two_u_cubed() {
        assert_eq!(Curve::new([(0.0, 0.0), (4.0, 64.0)], Ease::Smooth).unwrap().sample(1.0), 10.0);
    }
}
