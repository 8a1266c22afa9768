//! How findings write names, lengths and points.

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
        ..0.1 => format!("{} cm", decimal(100.0 * metres, 1)),
        ..2.0 => format!("{} cm", decimal(100.0 * metres, 0)),
        _ => format!("{} m", decimal(metres, 1)),
    }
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
    }
}
