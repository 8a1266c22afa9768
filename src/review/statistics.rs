//! Summaries of a series of samples.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::math;

/// The runs of indices below `count` that pass `test`. A run goes on across at most `max_gap` that do not.
pub fn runs(count: usize, max_gap: usize, test: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| test(index)) {
        match runs.last_mut() {
            Some(last) if index <= last.end + max_gap => last.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

pub fn middle(run: &Range<usize>) -> usize {
    run.start.midpoint(run.end)
}

/// The value that occurs most often. A tie goes to the least.
pub fn commonest<T: Ord>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

/// The upper of the middle two if there is an even number of values, and zero if there are none.
pub fn median(values: Vec<f64>) -> f64 {
    math::median(values).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_join_across_short_gaps_only() {
        let passes = |index: usize| b".xx.x..x"[index] == b'x';
        assert_eq!(runs(8, 0, passes), [1..3, 4..5, 7..8]);
        assert_eq!(runs(8, 1, passes), [1..5, 7..8]);
        assert!(runs(1, 1, passes).is_empty());
    }

    #[test]
    fn a_tie_for_commonest_goes_to_the_least() {
        assert_eq!(commonest([3, 2, 3, 1, 2]), Some(2));
        assert_eq!(commonest([3, 1, 3]), Some(3));
        assert_eq!(commonest([0; 0]), None);
    }

    #[test]
    fn the_median_is_one_of_the_values() {
        assert_eq!(median(vec![4.0, 1.0, 3.0, 2.0]), 3.0);
        assert_eq!(median(Vec::new()), 0.0);
    }
}
