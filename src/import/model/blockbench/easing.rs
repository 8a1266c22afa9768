//! Robert Penner's easing curves, which both Molang and GeckoLib's keys name.

use std::f64::consts::{FRAC_PI_2, TAU};

/// How far `back` draws back, which is a tenth of the way.
const OVERSHOOT: f64 = 1.70158;
/// The share of the time that one swing of `elastic` takes.
const SWING: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Easing {
    /// The curve as it eases in.
    curve: fn(f64) -> f64,
    ends: Ends,
}

/// Which ends are eased.
#[derive(Clone, Copy)]
enum Ends {
    In,
    Out,
    Both,
}

impl Easing {
    /// `name` is like `ease_in_out_sine` or `easeInOutSine`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.replace('_', "").to_ascii_lowercase();
        let (ends, shape) = [("easeinout", Ends::Both), ("easein", Ends::In), ("easeout", Ends::Out)]
            .into_iter()
            .find_map(|(prefix, ends)| Some((ends, name.strip_prefix(prefix)?)))?;
        let curve: fn(f64) -> f64 = match (shape, ends) {
            ("quad", _) => |u| u * u,
            ("cubic", _) => |u| u * u * u,
            ("quart", _) => |u| u * u * u * u,
            ("quint", _) => |u| u * u * u * u * u,
            ("sine", _) => |u| 1.0 - libm::cos(u * FRAC_PI_2),
            ("expo", _) => exponential,
            ("circ", _) => |u| 1.0 - (1.0 - u * u).sqrt(),
            ("bounce", _) => |u| 1.0 - bounces(1.0 - u),
            // Each half is squeezed, so these two are made larger to look the same.
            ("back", Ends::Both) => |u| back(u, 1.525 * OVERSHOOT),
            ("elastic", Ends::Both) => |u| elastic(u, 1.5 * SWING),
            ("back", _) => |u| back(u, OVERSHOOT),
            ("elastic", _) => |u| elastic(u, SWING),
            _ => return None,
        };
        Some(Self { curve, ends })
    }

    /// From the share `u` of the time to the share of the change.
    pub fn apply(self, u: f64) -> f64 {
        match self.ends {
            Ends::In => (self.curve)(u),
            Ends::Out => 1.0 - (self.curve)(1.0 - u),
            Ends::Both if u < 0.5 => (self.curve)(2.0 * u) / 2.0,
            Ends::Both => 1.0 - (self.curve)(2.0 - 2.0 * u) / 2.0,
        }
    }
}

fn exponential(u: f64) -> f64 {
    if u == 0.0 { 0.0 } else { libm::exp2(10.0 * (u - 1.0)) }
}

fn back(u: f64, overshoot: f64) -> f64 {
    u * u * ((overshoot + 1.0) * u - overshoot)
}

fn elastic(u: f64, swing: f64) -> f64 {
    exponential(u) * libm::cos((u - 1.0) * TAU / swing)
}

/// A fall to 1, and three bounces that each last half as long as the one before.
fn bounces(u: f64) -> f64 {
    let falls = 2.75 * u;
    let (middle, half_length) = match falls {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 0.5),
        ..2.5 => (2.25, 0.25),
        _ => (2.625, 0.125),
    };
    1.0 + (falls - middle) * (falls - middle) - half_length * half_length
}
