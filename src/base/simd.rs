//! Chooses SIMD instructions when the program runs: [`dispatch!`] compiles a kernel once for each level of SIMD.
//!
//! The price is that only code which is inlined into a `dispatch!` is compiled with the wide instructions. Anything
//! else gives the same bits, so no test fails, but it is many times slower. In a kernel, therefore:
//!
//! - Every function that takes or gives a vector is `#[inline(always)]`.
//! - So is every such closure, through [`inlined`] if it is not an argument.
//! - Arrays of vectors are filled by loops, because `array::map` and its like are not reliably inlined.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The widest SIMD that the processor has, unless the environment asks for less.
pub static LEVEL: LazyLock<Level> = LazyLock::new(|| match std::env::var("RIGREEL_SIMD").as_deref() {
    Ok("baseline") => Level::baseline(),
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => Level::new().as_avx2().map_or(Level::new(), Level::Avx2),
    _ => Level::new(),
});

/// Every SIMD level that this processor has.
#[cfg(test)]
pub fn available_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(best.as_avx2().map(Level::Avx2));
    levels.push(Level::baseline());
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Runs a kernel with the instructions of a [`Level`], as in `dispatch!(level, simd => kernel(simd))`.
///
/// It is fearless_simd's `dispatch!` without the level for SSE4.2, since each level is another copy of each kernel
/// to compile.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $kernel:expr) => {{
        macro_rules! run_with {
            ($token:expr) => {{
                let token = $token;
                let $simd = token;
                fearless_simd::Simd::vectorize(token, #[inline(always)] || $kernel)
            }};
        }
        #[cfg(target_arch = "x86_64")]
        let result = match ($level.as_avx512(), $level.as_avx2(), $level.as_sse2()) {
            (Some(token), ..) => run_with!(token),
            (_, Some(token), _) => run_with!(token),
            (.., Some(token)) => run_with!(token),
            _ => unreachable!("every x86-64 processor has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!($level, token => run_with!(token));
        result
    }};
}
pub(crate) use dispatch;

/// Gives the closure back. A closure can be marked `#[inline(always)]` only where it is an argument.
#[inline(always)]
pub fn inlined<F>(closure: F) -> F {
    closure
}
