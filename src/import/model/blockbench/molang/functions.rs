//! Molang's operators, and the functions of `math`. Angles are in degrees.

use crate::import::model::blockbench::easing::Easing;

pub type Binary = fn(f64, f64) -> f64;

/// Each operator, and how tightly it binds. One that starts another comes after it.
pub const OPERATORS: [(&str, u8, Binary); 12] = [
    ("||", 1, |a, b| f64::from(a != 0.0 || b != 0.0)),
    ("&&", 2, |a, b| f64::from(a != 0.0 && b != 0.0)),
    ("==", 3, |a, b| f64::from(a == b)),
    ("!=", 3, |a, b| f64::from(a != b)),
    ("<=", 4, |a, b| f64::from(a <= b)),
    (">=", 4, |a, b| f64::from(a >= b)),
    ("<", 4, |a, b| f64::from(a < b)),
    (">", 4, |a, b| f64::from(a > b)),
    ("+", 5, |a, b| a + b),
    ("-", 5, |a, b| a - b),
    ("*", 6, |a, b| a * b),
    ("/", 6, |a, b| a / b),
];

/// It takes three arguments, and those that are left out are 0.
#[derive(Clone, Copy)]
pub enum Function {
    Plain(fn(f64, f64, f64) -> f64),
    /// It gives the middle of what it could give.
    Random(fn(f64, f64, f64) -> f64),
    /// From the first argument to the second, as the third goes from 0 to 1.
    Eased(Easing),
}

impl Function {
    /// `name` is what follows `math.`.
    pub fn named(name: &str) -> Option<Self> {
        Some(Self::Plain(match name {
            "abs" => |x, _, _| x.abs(),
            "sign" => |x, _, _| sign(x),
            "copy_sign" => |x, of, _| x.abs() * sign(of),
            "ceil" => |x, _, _| x.ceil(),
            "floor" => |x, _, _| x.floor(),
            "round" => |x, _, _| (x + 0.5).floor(),
            "trunc" => |x, _, _| x.trunc(),
            "mod" => |x, divisor, _| x % divisor,
            "min" => |a, b, _| if b < a { b } else { a },
            "max" => |a, b, _| if b > a { b } else { a },
            "clamp" => clamp,
            "sqrt" => |x, _, _| x.sqrt(),
            "exp" => |x, _, _| libm::exp(x),
            "ln" => |x, _, _| libm::log(x),
            "pow" => |x, exponent, _| libm::pow(x, exponent),
            "sin" => |x, _, _| libm::sin(x.to_radians()),
            "cos" => |x, _, _| libm::cos(x.to_radians()),
            "asin" => |x, _, _| libm::asin(x).to_degrees(),
            "acos" => |x, _, _| libm::acos(x).to_degrees(),
            "atan" => |x, _, _| libm::atan(x).to_degrees(),
            "atan2" => |y, x, _| libm::atan2(y, x).to_degrees(),
            "min_angle" => |x, _, _| within_half_turn(x),
            "lerp" => |from, to, share| from + (to - from) * share,
            "inverse_lerp" => |from, to, x| (x - from) / (to - from),
            "lerprotate" => |from, to, share| from + within_half_turn(to - from) * share,
            "hermite_blend" => |u, _, _| u * u * (3.0 - 2.0 * u),
            "random" => return Some(Self::Random(|low, high, _| low.midpoint(high))),
            "random_integer" => return Some(Self::Random(|low, high, _| low.midpoint(high).floor())),
            "die_roll" => return Some(Self::Random(|dice, low, high| dice * low.midpoint(high))),
            "die_roll_integer" => {
                return Some(Self::Random(|dice, low, high| (dice * low.midpoint(high)).floor()));
            }
            _ => return Easing::named(name).map(Self::Eased),
        }))
    }

    pub fn apply(self, a: f64, b: f64, c: f64) -> f64 {
        match self {
            Self::Plain(function) | Self::Random(function) => function(a, b, c),
            Self::Eased(easing) => a + (b - a) * easing.apply(c),
        }
    }
}

fn sign(x: f64) -> f64 {
    f64::from(x > 0.0) - f64::from(x < 0.0)
}

/// Unlike `f64::clamp`, it takes limits in the wrong order.
fn clamp(x: f64, least: f64, most: f64) -> f64 {
    let capped = if x > most { most } else { x };
    if capped < least { least } else { capped }
}

fn within_half_turn(degrees: f64) -> f64 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}
