//! iterami writes a vector as three fields, such as `rotate-x`, `rotate-y` and `rotate-z`. Any may be left out.

use glam::DVec3;

use crate::import::ImportResult;
use crate::import::level::dialect::Value;

/// X, Y and Z, as far as they are given.
pub type Axes = [Option<f64>; 3];

/// `under`, with the axes that `over` gives in place of its own.
pub fn overlaid(under: DVec3, over: Axes) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| over[axis].unwrap_or(under[axis])))
}

impl Value<'_> {
    /// The field that the first of the `patterns` to match names, with `axis` for its `*`.
    pub fn axis(self, patterns: &[&str], axis: &str) -> ImportResult<Option<f64>> {
        let field = patterns.iter().find_map(|pattern| self.optional(&pattern.replace('*', axis)));
        field.map(Self::number).transpose()
    }

    pub fn axes(self, patterns: &[&str]) -> ImportResult<Axes> {
        Ok([self.axis(patterns, "x")?, self.axis(patterns, "y")?, self.axis(patterns, "z")?])
    }

    pub fn axes_or(self, patterns: &[&str], default: DVec3) -> ImportResult<DVec3> {
        Ok(overlaid(default, self.axes(patterns)?))
    }
}
