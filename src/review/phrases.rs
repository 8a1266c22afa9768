//! How findings write names, numbers, lengths and points.

use glam::DVec3;

use crate::base::diagnostic::{decimal, quoted};
use crate::base::ids::ObjectId;
use crate::scene::Scene;

pub fn quoted_name(scene: &Scene, object: ObjectId) -> String {
    quoted(&scene.objects[object].name)
}

/// In centimetres, or in metres from two up.
pub fn format_length(metres: f64) -> String {
    match metres {
        ..0.001 => format!("{} mm", format_number(1000.0 * metres)),
        ..0.1 => format!("{} cm", decimal(100.0 * metres, 1)),
        ..2.0 => format!("{} cm", decimal(100.0 * metres, 0)),
        _ => format!("{} m", decimal(metres, 1)),
    }
}

/// With two decimal places, or as many more as give two significant digits.
pub fn format_number(number: f64) -> String {
    let places = 1.0 - libm::log10(number.abs()).floor();
    decimal(number, places.clamp(2.0, 9.0) as usize)
}

/// As a scene file writes it, so that it can be pasted there.
pub fn format_point(point: DVec3) -> String {
    format!("[{}]", point.to_array().map(|coordinate| decimal(coordinate, 2)).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_length_is_written_less_finely() {
        assert_eq!([0.0123, 1.234, 12.34].map(format_length), ["1.2 cm", "123 cm", "12.3 m"]);
        assert_eq!(format_length(0.000_123), "0.12 mm");
    }

    #[test]
    fn a_small_number_keeps_two_digits() {
        assert_eq!([12.345_6, 0.123, -0.001_23, 0.0].map(format_number), ["12.35", "0.12", "-0.0012", "0"]);
    }
}
