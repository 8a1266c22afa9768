//! Draws the routes and the cameras on the map, and labels them. Lengths are in pixels.

use glam::{DVec2, Vec3Swizzles};

use super::action::{Action, Route, Shot, footing};
use super::labels::{Label, Labels};
use super::map::Map;
use super::{CAMERA_INK, PAPER};
use crate::eval::Frame;
use crate::scene::{Scene, Verb};
use crate::sheet::canvas::{Canvas, Rgba};

const ARROW_SPACING: f64 = 70.0;
const ARROW_LENGTH: f64 = 9.0;
const START_RADIUS: f64 = 6.0;
const HEADING_LENGTH: f64 = 20.0;
const CONE_LENGTH: f64 = 48.0;
const CONE: Rgba = [255, 190, 40, 70];
const SIGHT_LINE: Rgba = [CAMERA_INK[0], CAMERA_INK[1], CAMERA_INK[2], 70];
const CAMERA_GROUND: Rgba = [255, 226, 140, 255];
const CAMERA_TEXT: Rgba = [70, 40, 0, 255];
/// Beats or cameras that are nearer together than this share a label.
const SAME_SPOT: f64 = 12.0;
/// A label has at most this many numbers, or runs of numbers.
const MAX_RUNS: usize = 6;
/// A camera that is off the map is marked this far inside its edge.
const EDGE_INSET: f64 = 8.0;

/// The numbers of what is at one place, in order.
type Spots = Vec<(DVec2, Vec<usize>)>;

pub fn draw(canvas: &mut Canvas, labels: &mut Labels, scene: &Scene, action: &Action, map: &Map) {
    let mut cameras = Spots::new();
    for shot in &action.shots {
        add_to_spot(&mut cameras, draw_camera(canvas, scene, shot, map), shot.number);
    }
    for route in &action.routes {
        draw_route(canvas, route, map);
    }
    let start_of = |route: &Route| map.pixel(route.stretches[0][0]);
    for point in action.routes.iter().map(start_of).chain(cameras.iter().map(|spot| spot.0)) {
        labels.avoid(point, START_RADIUS);
    }
    for route in &action.routes {
        let label = Label { text: scene.objects[route.actor].name.clone(), ink: route.colour, ground: PAPER };
        labels.add(label, start_of(route), DVec2::ZERO);
    }
    for route in &action.routes {
        for (point, numbers) in beat_spots(scene, action, route, map) {
            labels.add(
                Label { text: listed(&numbers, ""), ink: PAPER, ground: route.colour },
                point,
                DVec2::ZERO,
            );
        }
    }
    for (point, numbers) in cameras {
        labels.add(
            Label { text: listed(&numbers, "C"), ink: CAMERA_TEXT, ground: CAMERA_GROUND },
            point,
            DVec2::ZERO,
        );
    }
}

fn draw_route(canvas: &mut Canvas, route: &Route, map: &Map) {
    for stretch in &route.stretches {
        draw_way(canvas, stretch.iter().map(|&point| map.pixel(point)), 1, route.colour);
    }
    let start = map.pixel(route.stretches[0][0]);
    canvas.draw_line(
        [start, start + route.heading.xz().normalize_or_zero() * HEADING_LENGTH],
        1,
        route.colour,
    );
    canvas.fill_disc(start, START_RADIUS, route.colour);
    canvas.fill_disc(start, START_RADIUS / 2.0, PAPER);
}

/// A line through the points, with arrowheads along it.
fn draw_way(canvas: &mut Canvas, points: impl Iterator<Item = DVec2>, radius: i32, colour: Rgba) {
    let points = Vec::from_iter(points);
    let length: f64 = points.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let mut to_arrow = ARROW_SPACING.min(length) / 2.0;
    for ends in points.windows(2) {
        let Some(forward) = (ends[1] - ends[0]).try_normalize() else { continue };
        canvas.draw_line([ends[0], ends[1]], radius, colour);
        to_arrow -= ends[0].distance(ends[1]);
        if to_arrow <= 0.0 && length > 2.0 * ARROW_LENGTH {
            to_arrow = ARROW_SPACING;
            let side = forward.perp() * 0.7 * ARROW_LENGTH;
            canvas.fill_triangle([ends[1] + forward * ARROW_LENGTH, ends[1] + side, ends[1] - side], colour);
        }
    }
}

/// Returns where it is marked.
fn draw_camera(canvas: &mut Canvas, scene: &Scene, shot: &Shot, map: &Map) -> DVec2 {
    let [position, look] = [shot.camera.position, shot.camera.look].map(|point| map.pixel(point));
    canvas.draw_line([position, look], 0, SIGHT_LINE);
    draw_way(canvas, shot.track.iter().map(|&point| map.pixel(point)), 0, CAMERA_INK);
    let marked = position.min(map.extent() - EDGE_INSET).max(DVec2::splat(EDGE_INSET));
    if let Some(forward) = (look - marked).try_normalize() {
        let half_width = shot.camera.half_height() * scene.style.size.aspect();
        // Without perspective, the sides of the view are parallel.
        let spread = if shot.camera.ortho.is_some() { 0.0 } else { half_width };
        let [left, right] = [spread, -spread]
            .map(|across| marked + (forward + forward.perp() * across).normalize() * CONE_LENGTH);
        canvas.fill_triangle([marked, left, right], CONE);
        canvas.draw_line([marked, left], 0, CAMERA_INK);
        canvas.draw_line([marked, right], 0, CAMERA_INK);
    }
    canvas.draw_line([marked; 2], 3, CAMERA_INK);
    marked
}

/// Where the actor is as each of its beats ends.
fn beat_spots(scene: &Scene, action: &Action, route: &Route, map: &Map) -> Spots {
    let mut spots = Spots::new();
    for &(number, beat) in &action.beats {
        if beat.who == Some(route.actor) && beat.verb != Verb::Wait {
            let frame = Frame::unplanted(&scene.objects, beat.span.end.min(action.span.end));
            add_to_spot(&mut spots, map.pixel(footing(scene, route.actor, &frame)), number);
        }
    }
    spots
}

fn add_to_spot(spots: &mut Spots, point: DVec2, number: usize) {
    match spots.iter_mut().find(|(spot, _)| spot.distance(point) < SAME_SPOT) {
        Some((_, numbers)) => numbers.push(number),
        None => spots.push((point, vec![number])),
    }
}

/// As `1, 3-5`, with `prefix` before each number.
fn listed(numbers: &[usize], prefix: &str) -> String {
    let in_words = |run: &[usize]| match run {
        [first, .., last] => format!("{prefix}{first}-{prefix}{last}"),
        _ => format!("{prefix}{}", run[0]),
    };
    let mut runs: Vec<_> = numbers.chunk_by(|a, b| a + 1 == *b).map(in_words).collect();
    if runs.len() > MAX_RUNS {
        runs.truncate(MAX_RUNS);
        runs.push("...".into());
    }
    runs.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_in_a_row_are_one_run_and_a_long_list_is_cut() {
        assert_eq!(listed(&[1, 3, 4, 5, 8], ""), "1, 3-5, 8");
        assert_eq!(listed(&[2, 3], "C"), "C2-C3");
        assert_eq!(listed(&[1, 3, 5, 7, 9, 11, 13], ""), "1, 3, 5, 7, 9, 11, ...");
    }
}
