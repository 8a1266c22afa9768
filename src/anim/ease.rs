//! The shapes in which a value goes from one key to the next.

/// Enough halvings to find a Bézier's parameter to the precision of an `f64`.
const BISECTIONS: u32 = 52;
/// With this, `back` overshoots by a tenth of the change.
const BACK_TENSION: f64 = 1.70158;

/// How a curve crosses the span between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ease {
    Linear,
    /// Smoothstep, which stops at each key.
    #[default]
    Smooth,
    /// Holds until the next key.
    Step,
    /// Starts from a stop.
    In,
    /// Comes to a stop.
    Out,
    /// A cubic that runs on through keys and never overshoots them.
    Spline,
    /// Passes the next key, and comes back to it.
    Back,
    /// Falls to the next key, and rebounds three times.
    Bounce,
    /// The two handles of a cubic Bézier from (0, 0) to (1, 1), as in CSS. Each X is in 0..=1.
    Bezier([f32; 4]),
}

impl Ease {
    /// The largest Y of a Bézier's handle, either way.
    pub const MAX_HANDLE: f64 = 10.0;

    /// From the share `u` of a span's time to the share of its change. A spline needs more keys, so here it is linear.
    #[inline]
    pub fn apply(self, u: f64) -> f64 {
        match self {
            Self::Linear | Self::Spline => u,
            Self::Step => 0.0,
            Self::In => u * u,
            Self::Out => u * (2.0 - u),
            Self::Smooth => u * u * (3.0 - 2.0 * u),
            Self::Back => 1.0 - (1.0 - u) * (1.0 - u) * ((1.0 - u) - BACK_TENSION * u),
            Self::Bounce => bounce(u),
            Self::Bezier(handles) => bezier(handles.map(f64::from), u),
        }
    }
}

/// A fall that takes one unit of time, and then three arcs that each last half as long as the one before.
#[cold]
fn bounce(u: f64) -> f64 {
    let t = 2.75 * u;
    let (top, half_width) = match t {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    1.0 - half_width * half_width + (t - top) * (t - top)
}

#[cold]
fn bezier([x1, y1, x2, y2]: [f64; 4], u: f64) -> f64 {
    let coordinate = |a: f64, b: f64, s: f64| 3.0 * (1.0 - s) * s * ((1.0 - s) * a + s * b) + s * s * s;
    // X never falls, but it may be level, where Newton's method would fail.
    let (mut low, mut high) = (0.0_f64, 1.0);
    for _ in 0..BISECTIONS {
        let middle = low.midpoint(high);
        if coordinate(x1, x2, middle) <= u {
            low = middle;
        } else {
            high = middle;
        }
    }
    coordinate(y1, y2, low)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(ease: Ease) -> Vec<f64> {
        (0..=1100).map(|step| ease.apply(f64::from(step) / 1100.0)).collect()
    }

    #[test]
    fn each_starts_at_0_and_ends_at_1_without_a_jump() {
        for ease in [Ease::Back, Ease::Bounce, Ease::Bezier([0.3, -2.0, 0.6, 3.0])] {
            let samples = samples(ease);
            assert_eq!(samples[0], 0.0, "{ease:?}");
            assert!((samples[1100] - 1.0).abs() < 1e-12, "{ease:?}");
            assert!(samples.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.01), "{ease:?}");
        }
    }

    #[test]
    fn back_overshoots_by_a_tenth() {
        assert!((samples(Ease::Back).into_iter().fold(0.0, f64::max) - 1.1).abs() < 1e-4);
    }

    #[test]
    fn each_bounce_is_a_quarter_as_high_as_the_one_before() {
        let samples = samples(Ease::Bounce);
        for (step, wanted) in [(400, 1.0), (600, 0.75), (800, 1.0), (900, 0.9375), (1050, 0.984_375)] {
            assert!((samples[step] - wanted).abs() < 1e-12, "{step}");
        }
    }

    #[test]
    fn a_bezier_gives_the_point_of_its_curve_at_that_x() {
        // At a parameter of one half, each coordinate is 3/8 of the sum of its handles, plus 1/8.
        assert!((Ease::Bezier([0.25, 0.5, 0.25, 1.0]).apply(0.3125) - 0.6875).abs() < 1e-12);
        // With these, X is the cube of the parameter, and is level at 0.
        assert!((Ease::Bezier([0.0, 1.0, 0.0, 1.0]).apply(0.125) - 0.875).abs() < 1e-12);
    }
}
