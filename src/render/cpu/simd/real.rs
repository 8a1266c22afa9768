//! Arithmetic that is written once, for one float or for a register of them.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;

use super::{Floats, floats};

/// A float, or one for each lane. Both must give the same bits.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// `value` in every lane. `self` only says which instructions to use.
    fn splat(self, value: f32) -> Self;
    fn sqrt(self) -> Self;
    /// Clamps to `0..=max`, with NaN as 0.
    fn clamp_to(self, max: f32) -> Self;
    /// Whether one or the other is above zero in every lane. It only saves work, so it may always say no.
    fn is_either_positive(self, other: Self) -> bool;

    /// Whether it is above zero in every lane. It too may always say no.
    #[inline(always)]
    fn is_positive(self) -> bool {
        self.is_either_positive(self)
    }
}

/// [`Floats`], as a [`Real`].
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub Floats<S>);

macro_rules! lane_wise {
    ($($operator:ident $method:ident $right_type:ty, $right:ident => $operand:expr;)*) => {$(
        impl<S: Simd> $operator<$right_type> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: $right_type) -> Self {
                Self($operator::$method(self.0, $operand))
            }
        }
    )*};
}

lane_wise! {
    Add add Wide<S>, right => right.0;
    Sub sub Wide<S>, right => right.0;
    Mul mul Wide<S>, right => right.0;
    Div div Wide<S>, right => right.0;
    Add add f32, right => right;
    Mul mul f32, right => right;
}

impl<S: Simd> Real for Wide<S> {
    #[inline(always)]
    fn splat(self, value: f32) -> Self {
        Self(floats(self.0.simd, value))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline(always)]
    fn clamp_to(self, max: f32) -> Self {
        // Only on x86 does `max` turn NaN into its second operand.
        if cfg!(target_arch = "x86_64") {
            return Self(self.0.max(0.0).min(max));
        }
        Self(self.0.simd_gt(0.0).select(self.0.min(max), self.splat(0.0).0))
    }

    #[inline(always)]
    fn is_either_positive(self, other: Self) -> bool {
        (self.0.simd_gt(0.0) | other.0.simd_gt(0.0)).all_true()
    }
}
