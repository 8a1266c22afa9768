//! Nearly all of a mesh is plain decimals, which are taken here at a fraction of the general cost.

/// The length of the number that `bytes` starts with, if it is like `-1.5` and is followed by `,` or `]`.
#[inline]
pub fn plain_decimal(bytes: &[u8]) -> Option<usize> {
    let after_digits = |start: usize| {
        let count = bytes.get(start..)?.iter().position(|byte| !byte.is_ascii_digit())?;
        (count > 0).then_some(start + count)
    };
    let whole = after_digits(usize::from(bytes.first() == Some(&b'-')))?;
    let end = if bytes[whole] == b'.' { after_digits(whole + 1)? } else { whole };
    matches!(bytes[end], b',' | b']').then_some(end)
}

/// The value of a JSON number, if it is plain and has up to 15 digits. Those and the power of ten are then exact, so
/// the one division rounds as a full parser does (Clinger, "How to Read Floating Point Numbers Accurately", 1990).
#[inline]
pub fn short_decimal(text: &str) -> Option<f64> {
    const TENS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (digits, sign) = text.strip_prefix('-').map_or((text, 1.0), |digits| (digits, -1.0));
    if digits.len() > TENS.len() {
        return None;
    }
    let mut whole = 0_i64;
    let mut places = 0;
    for (index, byte) in digits.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + i64::from(byte - b'0'),
            b'.' => places = digits.len() - 1 - index,
            _ => return None,
        }
    }
    Some(whole as f64 / TENS[places] * sign)
}

#[cfg(test)]
mod tests {
    use proptest::test_runner::{Config, RngSeed};

    proptest::proptest! {
        #![proptest_config(Config { cases: 5000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_short_decimal_has_the_bits_that_std_gives(
            sign in 0..2_usize,
            whole in 0..9_999_999_u32,
            fraction in 0..9_999_999_u32,
            cuts in [0..8_usize, 0..8],
        ) {
            let whole = format!("{whole:07}");
            let fraction = format!("{fraction:07}");
            let text = format!("{}0{}.{}", &"-"[sign..], &whole[1 + cuts[0].min(6)..], &fraction[cuts[1]..]);
            assert_eq!(super::short_decimal(&text).map(f64::to_bits), text.parse().ok().map(f64::to_bits), "{text}");
        }
    }
}
