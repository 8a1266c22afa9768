//! How far a foot slides in one step. `"speed": "auto"` and `check` both go by this.

use glam::DVec3;

/// A shorter slide in one step, in leg lengths, does not show.
pub const MIN_SLIDE: f64 = 0.16;

/// How far a foot slides by these moves, one for each sample of its contact, less any scuff as it lands and leaves.
///
/// How much of a scuff is in a contact depends on how fast the clip plays. So this is the lesser of the whole slide and
/// the slide at the speed that the foot has for at least two thirds of the time.
pub fn steady_slide(slips: &[DVec3]) -> f64 {
    let (direction, whole) = slips.iter().sum::<DVec3>().normalize_and_length();
    let mut along: Vec<_> = slips.iter().map(|slip| slip.dot(direction)).collect();
    along.sort_by(f64::total_cmp);
    along.get(along.len() / 3).map_or(0.0, |slip| (slip * along.len() as f64).max(0.0).min(whole))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scuff_is_no_slide_and_nor_is_a_move_that_is_undone() {
        let slide = |moves: [f64; 4]| steady_slide(&moves.map(|distance| DVec3::NEG_Z * distance));
        assert_eq!(slide([1.0, 1.0, 1.0, 5.0]), 4.0);
        assert_eq!(slide([0.0, 0.0, 0.0, 5.0]), 0.0);
        assert_eq!(slide([1.0, 1.0, 1.0, -2.0]), 1.0);
        assert_eq!(steady_slide(&[]), 0.0);
    }
}
