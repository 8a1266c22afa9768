//! Short names for lane-wise operations.

use fearless_simd::prelude::*;

use super::lighting::Real;

#[inline(always)]
pub fn floats<S: Simd>(simd: S, value: f32) -> S::f32s {
    S::f32s::splat(simd, value)
}

#[inline(always)]
pub fn ints<S: Simd>(simd: S, value: i32) -> S::i32s {
    S::i32s::splat(simd, value)
}

/// Into `0..=most`. NaN gives 0 on x86 and NaN elsewhere, where it still converts to the integer 0.
#[inline(always)]
pub fn limit<S: Simd>(value: S::f32s, most: f32) -> S::f32s {
    value.max(0.0).min(most)
}

/// A register of floats, as a [`Real`].
#[derive(Clone, Copy)]
pub struct Wide<S: Simd>(pub S, pub S::f32s);

macro_rules! lane_wise {
    ($($name:ident $method:ident $other:ty, $right:ident => $value:expr;)*) => {$(
        impl<S: Simd> std::ops::$name<$other> for Wide<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $right: $other) -> Self {
                Self(self.0, std::ops::$name::$method(self.1, $value))
            }
        }
    )*};
}

lane_wise! {
    Add add Wide<S>, right => right.1;
    Sub sub Wide<S>, right => right.1;
    Mul mul Wide<S>, right => right.1;
    Div div Wide<S>, right => right.1;
    Add add f32, right => right;
    Mul mul f32, right => right;
}

impl<S: Simd> Real for Wide<S> {
    #[inline(always)]
    fn like(self, value: f32) -> Self {
        Self(self.0, floats(self.0, value))
    }

    #[inline(always)]
    fn root(self) -> Self {
        Self(self.0, self.1.sqrt())
    }

    #[inline(always)]
    fn limit(self, most: f32) -> Self {
        Self(self.0, self.1.simd_gt(0.0).select(self.1.min(most), floats(self.0, 0.0)))
    }
}
