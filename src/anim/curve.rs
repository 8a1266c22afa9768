//! A value that changes with time: keys, and how to get from each to the next.

use glam::DVec4;

use super::{Blend, Ease};

/// At least one key, in order of time. Of two keys at one time, the later holds from that instant.
///
/// Span `i` lies between keys `i` and `i + 1`. Before its first key and after its last, a curve is constant.
#[derive(Clone, Debug)]
pub struct Curve<K> {
    keys: Vec<(f64, K)>,
    ease: Ease,
    /// The ease of each span. Empty if all have `ease`.
    span_eases: Vec<Ease>,
    /// Whether a spline runs on from the last span into the first.
    wraps: bool,
}

impl<K> Curve<K> {
    /// `None` without keys.
    pub fn new(keys: impl IntoIterator<Item = (f64, K)>, ease: Ease) -> Option<Self> {
        // Adding zero turns -0 into 0, which `total_cmp` would otherwise put first.
        let mut keys: Vec<_> = keys.into_iter().map(|(t, key)| (t + 0.0, key)).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!keys.is_empty()).then_some(Self { keys, ease, span_eases: Vec::new(), wraps: false })
    }

    /// Sets the ease of the span after the key at each of these times. Of two for one time, the later counts.
    pub fn eased(mut self, eases: &[(f64, Ease)]) -> Self {
        for &(t, ease) in eases {
            if let Some(key) = self.first_key_after(t).checked_sub(1)
                && self.keys[key].0 == t
            {
                self.span_eases.resize(self.keys.len(), self.ease);
                self.span_eases[key] = ease;
            }
        }
        self
    }

    /// For a motion that starts again after `period`. A spline is smooth across that seam if it has a key on each side.
    pub fn looped(self, period: Option<f64>) -> Self {
        Self { wraps: self.keys[0].0 == 0.0 && period == Some(self.keys[self.keys.len() - 1].0), ..self }
    }

    /// The same times and eases, with other values.
    pub fn map<V>(&self, value: impl Fn(&K) -> V) -> Curve<V> {
        let keys = self.keys.iter().map(|(t, key)| (*t, value(key))).collect();
        Curve { keys, ease: self.ease, span_eases: self.span_eases.clone(), wraps: self.wraps }
    }

    pub fn keys(&self) -> &[(f64, K)] {
        &self.keys
    }

    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.keys().iter().map(|key| key.0)
    }

    pub fn sample(&self, t: f64) -> K
    where
        K: Blend,
    {
        self.sample_with(t, |key| *key)
    }

    /// Interpolates whatever `value` makes of the keys on either side of `t`.
    pub fn sample_with<V: Blend>(&self, t: f64, mut value: impl FnMut(&K) -> V) -> V {
        let next = self.first_key_after(t);
        let span = next.saturating_sub(1);
        let (start, from) = &self.keys[span];
        let from = value(from);
        if next == 0 {
            return from;
        }
        let Some((end, to)) = self.keys.get(next) else { return from };
        let u = (t - start) / (end - start);
        match self.span_ease(span) {
            Ease::Spline => self.spline(span, u, value),
            ease => from.blend(value(to), ease.apply(u)),
        }
    }

    fn first_key_after(&self, t: f64) -> usize {
        self.keys.partition_point(|key| key.0 <= t)
    }

    /// The value of the last key at or before `t`, or else of the first, with no interpolation.
    pub fn held_at(&self, t: f64) -> &K {
        &self.keys[self.first_key_after(t).saturating_sub(1)].1
    }

    fn span_ease(&self, span: usize) -> Ease {
        self.span_eases.get(span).copied().unwrap_or(self.ease)
    }

    /// A monotone cubic Hermite spline, a share `u` of the way along the span.
    #[cold]
    fn spline<V: Blend>(&self, span: usize, u: f64, mut value: impl FnMut(&K) -> V) -> V {
        let from = value(&self.keys[span].1);
        let Some(secant) = self.secant(span, from, &mut value) else { return from };
        let last_span = self.keys.len() - 2;
        let before = if span > 0 { Some(span - 1) } else { self.wraps.then_some(last_span) };
        let after = if span < last_span { Some(span + 1) } else { self.wraps.then_some(0) };
        let [start_tangent, end_tangent] = [before, after].map(|neighbour| {
            let neighbour = neighbour.and_then(|neighbour| self.secant(neighbour, from, &mut value));
            neighbour.map_or(secant.slope, |neighbour| secant.tangent_beside(neighbour))
        });
        let change = secant.slope * (u * u * (3.0 - 2.0 * u))
            + (start_tangent * (1.0 - u) - end_tangent * u) * (u * (1.0 - u));
        V::from_components(from.components(from) + change * secant.seconds)
    }

    /// `None` for a jump or a step, which has no slope to run on from. Components are taken near to `reference`.
    fn secant<V: Blend>(&self, span: usize, reference: V, value: &mut impl FnMut(&K) -> V) -> Option<Secant> {
        let (start, from) = &self.keys[span];
        let (end, to) = &self.keys[span + 1];
        let from = V::from_components(value(from).components(reference));
        let seconds = end - start;
        (seconds > 0.0 && self.span_ease(span) != Ease::Step).then(|| Secant {
            seconds,
            slope: (value(to).components(from) - from.components(reference)) / seconds,
        })
    }
}

/// The straight line across one span.
#[derive(Clone, Copy)]
struct Secant {
    seconds: f64,
    /// The change of each component in a second.
    slope: DVec4,
}

impl Secant {
    /// The tangent at the key that two spans share, after Fritsch and Butland, "A Method for Constructing Local Monotone
    /// Piecewise Cubic Interpolants", 1984: a weighted harmonic mean of the slopes, or zero where the curve turns back.
    fn tangent_beside(self, neighbour: Self) -> DVec4 {
        let weight = 2.0 * neighbour.seconds + self.seconds;
        let neighbour_weight = neighbour.seconds + 2.0 * self.seconds;
        let mean = (weight + neighbour_weight) / (weight / self.slope + neighbour_weight / neighbour.slope);
        DVec4::select((self.slope * neighbour.slope).cmpgt(DVec4::ZERO), mean, DVec4::ZERO)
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
    fn the_ease_of_a_key_governs_the_span_after_it() {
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
