//! Arithmetic that is written once, for one float or for a register of them.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;

use super::{Floats, LookupTable, floats, ints};
use crate::render::cpu::depth_maps::MapLayout;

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
    /// 1 if it is the greater, and otherwise 0.
    fn exceeds(self, other: Self) -> Self;
    /// See [`crate::render::cpu::depth_maps::DepthMaps::look_up`].
    fn look_up(words: &[i32], map: &MapLayout, at: [Self; 2], unwanted: [Self; 2]) -> Option<Self>;
    /// Runs `work` in a function of its own, so that code which seldom runs takes no registers from the rest.
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T;
    /// Whether one or the other is above zero in every lane. It only saves work, so it may always say no.
    fn is_either_positive(self, other: Self) -> bool;

    /// Whether it is above zero in every lane. It too may always say no.
    #[inline(always)]
    fn is_positive(self) -> bool {
        self.is_either_positive(self)
    }
}

impl Real for f32 {
    fn splat(self, value: f32) -> Self {
        value
    }

    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    fn clamp_to(self, max: f32) -> Self {
        if self > 0.0 { self.min(max) } else { 0.0 }
    }

    fn exceeds(self, other: Self) -> Self {
        f32::from(self > other)
    }

    fn look_up(words: &[i32], map: &MapLayout, [x, y]: [Self; 2], unwanted: [Self; 2]) -> Option<Self> {
        let is_inside = (0.0..map.size.x as f32).contains(&x) && (0.0..map.size.y as f32).contains(&y);
        let is_wanted = is_inside && !unwanted.iter().any(|&value| value > 0.0);
        Some(if is_wanted {
            f32::from_bits(words[map.index([x as i32, y as i32].into())] as u32)
        } else {
            0.0
        })
    }

    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// It never skips anything, so that the reference checks the renderer's skipping.
    fn is_either_positive(self, _: Self) -> bool {
        false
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
    fn exceeds(self, other: Self) -> Self {
        Self(self.0.simd_gt(other.0).select(self.splat(1.0).0, self.splat(0.0).0))
    }

    #[inline(always)]
    fn look_up(
        words: &[i32],
        map: &MapLayout,
        [Self(x), Self(y)]: [Self; 2],
        [first, second]: [Self; 2],
    ) -> Option<Self> {
        let is_inside =
            x.simd_ge(0.0) & x.simd_lt(map.size.x as f32) & y.simd_ge(0.0) & y.simd_lt(map.size.y as f32);
        let is_wanted = is_inside & !(first.0.simd_gt(0.0) | second.0.simd_gt(0.0));
        if is_wanted.all_false() {
            return None;
        }
        let zero = ints(x.simd, 0);
        let index = map.indices(x.to_int(), y.to_int());
        let texels = LookupTable::new(words).look_up(is_wanted.select(index, zero));
        Some(Self(is_wanted.select(texels, zero).bitcast()))
    }

    #[inline(always)]
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn call<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
            simd.vectorize(work)
        }
        call(self.0.simd, work)
    }

    #[inline(always)]
    fn is_either_positive(self, other: Self) -> bool {
        (self.0.simd_gt(0.0) | other.0.simd_gt(0.0)).all_true()
    }
}
