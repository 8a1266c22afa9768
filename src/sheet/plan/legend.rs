//! The list beside the map, which says what its numbers stand for.

use std::ops::Range;

use glam::{DVec3, IVec2};

use super::action::{Action, Shot};
use super::map::Map;
use super::{CAMERA_INK, INK};
use crate::base::diagnostic::decimal;
use crate::scene::Scene;
use crate::sheet::canvas::{Canvas, Rgba};

/// In pixels.
pub const WIDTH: u32 = 420;
pub const GAP: u32 = 14;
const LINE_PITCH: u32 = 14;
/// The most actors, beats and shots that are listed.
const MAX_ACTORS: usize = 8;
const MAX_BEATS: usize = 40;
const MAX_SHOTS: usize = 24;

type Line = (String, Rgba);

pub fn lines(scene: &Scene, action: &Action, map: &Map) -> Vec<Line> {
    let mut lines = vec![
        (format!("From above, {}. +X is right and +Z is down.", seconds(&action.span)), INK),
        (format!("The set is cut at Y = {}, in bold lines.", decimal(map.cut, 1)), INK),
    ];
    let actors = action.routes.iter().map(|route| {
        let name = &scene.objects[route.actor].name;
        let mut points = route.stretches.iter().flatten().copied().map(point);
        let start = points.next().unwrap_or_default();
        match points.next_back().filter(|end| *end != start) {
            Some(end) => (format!("{name}: {start} to {end}"), route.colour),
            None => (format!("{name}: {start}"), route.colour),
        }
    });
    add_list(&mut lines, "Actors, which start at the rings", actors, MAX_ACTORS);
    let beats = action.beats.iter().map(|(number, beat)| {
        let colour = beat.who.and_then(|who| action.colour_of(who)).unwrap_or(INK);
        (format!("{number}   {}   {}", seconds(&beat.span), beat.summary(&scene.objects)), colour)
    });
    add_list(&mut lines, "Beats, marked where they end", beats, MAX_BEATS);
    let shots = action.shots.iter().map(|shot| shot_line(shot, map));
    add_list(&mut lines, "Cameras, as each shot starts", shots, MAX_SHOTS);
    lines
}

fn shot_line(shot: &Shot, map: &Map) -> Line {
    let position = shot.camera.position;
    let off_map = if map.contains(map.pixel(position)) { "" } else { ", off the map" };
    (format!("C{}   {}   at {}{off_map}", shot.number, seconds(&shot.span), point(position)), CAMERA_INK)
}

fn add_list(lines: &mut Vec<Line>, heading: &str, items: impl ExactSizeIterator<Item = Line>, most: usize) {
    let count = items.len();
    if count > 0 {
        lines.extend([(String::new(), INK), (heading.to_owned(), INK)]);
        lines.extend(items.take(most));
    }
    if count > most {
        lines.push((format!("and {} more", count - most), INK));
    }
}

fn seconds(span: &Range<f64>) -> String {
    format!("{} to {} s", decimal(span.start, 1), decimal(span.end, 1))
}

fn point(point: DVec3) -> String {
    format!("[{}]", point.to_array().map(|coordinate| decimal(coordinate, 1)).join(", "))
}

pub fn height(lines: &[Line]) -> u32 {
    2 * GAP + LINE_PITCH * lines.len() as u32
}

pub fn draw(sheet: &mut Canvas, lines: &[Line], left: u32) {
    for (row, (text, colour)) in (0..).zip(lines) {
        let corner = IVec2::new(left as i32, (GAP + row * LINE_PITCH) as i32);
        sheet.draw_text(text, corner, WIDTH - GAP / 2, *colour);
    }
}
