//! Turns any function of time into linear keys, by adaptive subdivision.

use crate::anim::Blend;

/// A span this short, in seconds, is not split again, so a jump becomes a ramp of this length.
const MIN_SPAN: f64 = 1e-4;
/// The span between two of the given times is halved at most this many times.
const MAX_DEPTH: u32 = 10;
/// Where a span is compared with its chord. An S-shaped span crosses its chord in the middle, so that would not do.
const PROBES: [f64; 2] = [0.3, 0.7];

/// Keys at `times`, which rise, and at enough moments between them to stay within about `tolerance` of `value`.
pub fn bake<V: Blend>(
    times: impl IntoIterator<Item = f64>,
    tolerance: f64,
    value: impl Fn(f64) -> V,
) -> Vec<(f64, V)> {
    let mut keys: Vec<(f64, V)> = Vec::new();
    // The ends of the spans that are still to be checked, the earliest on top, each with its depth.
    let mut pending = Vec::new();
    for t in times {
        pending.push((t, value(t), 0));
        while let Some((end, to, depth)) = pending.pop() {
            let (start, from) = keys.last().copied().unwrap_or((end, to));
            let strays =
                |share| value(start.blend(end, share)).distance_to(from.blend(to, share)) > tolerance;
            if end - start > MIN_SPAN && depth < MAX_DEPTH && PROBES.into_iter().any(strays) {
                let middle = (start + end) / 2.0;
                pending.push((end, to, depth + 1));
                pending.push((middle, value(middle), depth + 1));
            } else {
                keys.push((end, to));
            }
        }
    }
    keys
}

/// Leaves out the linear keys that make no difference, because a value holds across them. The first key always stays.
pub fn drop_repeats<V: Blend>(keys: &mut Vec<(f64, V)>) {
    let same = |a: usize, b: usize| keys.get(b).is_none_or(|other| keys[a].1.distance_to(other.1) == 0.0);
    let needed: Vec<_> = (0..keys.len()).map(|i| i == 0 || !(same(i, i - 1) && same(i, i + 1))).collect();
    let mut needed = needed.into_iter();
    keys.retain(|_| needed.next() == Some(true));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anim::{Curve, Ease};

    #[test]
    fn a_baked_curve_stays_near_and_a_jump_stays_sharp() {
        let value = |t: f64| t * t * (3.0 - 2.0 * t) + if t < 0.6 { 0.0 } else { 5.0 };
        let curve = Curve::new(bake([0.0, 1.0], 1e-4, value), Ease::Linear).unwrap();
        for t in (0..=100).filter(|&i| i != 60).map(|i| f64::from(i) / 100.0) {
            assert!((curve.sample(t) - value(t)).abs() < 2e-4, "at {t}");
        }
        assert_eq!(bake([0.0, 1.0], 1e-4, |t| 2.0 * t).len(), 2);
    }

    #[test]
    fn a_held_value_keeps_its_first_and_last_keys() {
        let mut keys = vec![(0.0, 1.0), (1.0, 1.0), (2.0, 1.0), (3.0, 2.0), (4.0, 2.0)];
        drop_repeats(&mut keys);
        assert_eq!(keys, [(0.0, 1.0), (2.0, 1.0), (3.0, 2.0)]);
    }
}
