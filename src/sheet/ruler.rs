//! The rulers along the left and bottom edges of a view of an actor.

use glam::{DVec2, IVec2};

use super::canvas::{Canvas, Rgba};
use crate::base::diagnostic::decimal;
use crate::base::picture::Size;

const INK: Rgba = [40, 44, 54, 255];
/// The least distance between two numbers, in pixels.
const MIN_SPACING: f64 = 39.0;
/// The lengths of a tick with a number and of one without, in pixels.
const LONG_TICK: f64 = 6.0;
const SHORT_TICK: f64 = 2.0;
/// The side of a character of the built-in font, in pixels.
const CHARACTER: i32 = 8;

/// `origin` is the pixel that both rulers count from, in metres. They count to the right, and up unless `counts_down`.
pub fn draw_rulers(canvas: &mut Canvas, size: Size, origin: DVec2, pixels_per_metre: f64, counts_down: bool) {
    let extent = DVec2::new(size.width.into(), size.height.into());
    // The numbers of the bottom ruler fit under the floor line, beside their ticks.
    let label_rise = SHORT_TICK as i32 + CHARACTER + 1;
    let along_ruler = |y: f64| if counts_down { y } else { extent.y - y };
    for tick in ticks(along_ruler(origin.y), extent.y, pixels_per_metre) {
        let y = along_ruler(tick.at);
        canvas.draw_line([DVec2::new(0.0, y), DVec2::new(tick.length(), y)], 0, INK);
        let corner = IVec2::new(LONG_TICK as i32 + 2, y as i32 - CHARACTER / 2);
        if let Some(label) = &tick.label
            && (0..size.height as i32 - label_rise - CHARACTER).contains(&corner.y)
        {
            canvas.draw_text(&format!("{label} m"), corner, size.width, INK);
        }
    }
    for tick in ticks(origin.x, extent.x, pixels_per_metre) {
        canvas.draw_line(
            [DVec2::new(tick.at, extent.y - 1.0 - tick.length()), extent.with_x(tick.at)],
            0,
            INK,
        );
        let Some(label) = &tick.label else { continue };
        let width = label.len() as i32 * CHARACTER;
        let corner = IVec2::new(tick.at as i32 + 2, size.height as i32 - label_rise);
        if corner.x >= 0 && corner.x + width <= size.width as i32 {
            canvas.draw_text(label, corner, size.width, INK);
        }
    }
}

pub struct Tick {
    /// In pixels from the ruler's start.
    pub at: f64,
    pub label: Option<String>,
}

impl Tick {
    fn length(&self) -> f64 {
        if self.label.is_some() { LONG_TICK } else { SHORT_TICK }
    }
}

/// Those of a ruler that is `length` pixels long, and has its zero at the pixel `zero`.
pub fn ticks(zero: f64, length: f64, pixels_per_metre: f64) -> impl Iterator<Item = Tick> {
    let least = MIN_SPACING / pixels_per_metre;
    let power = libm::exp10(libm::log10(least).floor());
    // Each round step, with the number of parts that it is divided into.
    let steps = [(1.0, 5), (2.0, 4), (5.0, 5)].into_iter();
    let (step, parts) = steps
        .map(|(step, parts)| (step * power, parts))
        .find(|&(step, _)| step >= least)
        .unwrap_or((10.0 * power, 5));
    let part = step / parts as f64;
    let first = (-zero / (part * pixels_per_metre)).ceil() as i64;
    let count = (length / (part * pixels_per_metre)) as i64 + 1;
    (first..first.saturating_add(count)).map(move |number| Tick {
        at: zero + number as f64 * part * pixels_per_metre,
        label: (number % parts == 0).then(|| decimal(number as f64 * part, 6)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_round_and_stand_at_their_distances() {
        let numbered = |zero, scale| {
            Vec::from_iter(
                ticks(zero, 120.0, scale)
                    .filter_map(|tick| Some(format!("{} at {:.0}", tick.label?, tick.at))),
            )
        };
        assert_eq!(numbered(60.0, 100.0), ["-0.5 at 10", "0 at 60", "0.5 at 110"]);
        assert_eq!(numbered(-30.0, 0.4), ["100 at 10", "200 at 50", "300 at 90"]);
    }
}
