//! Finds room on the map for each label, so that none covers another or a mark. Lengths are in pixels.

use glam::DVec2;

use crate::base::picture::Size;
use crate::sheet::canvas::{Canvas, Rgba, text_width};

const HEIGHT: f64 = 14.0;
const PADDING: f64 = 3.0;
const DOT_RADIUS: f64 = 2.0;
const MAX_TEXT_WIDTH: i32 = 200;
/// A label is tried at each of these distances from its point, in each of these directions.
const DISTANCES: [f64; 6] = [8.0, 16.0, 28.0, 44.0, 64.0, 90.0];
const DIRECTIONS: [[f64; 2]; 8] =
    [[1.0, 0.0], [-1.0, 0.0], [0.0, -1.0], [0.0, 1.0], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];
/// No more would be read.
const MAX_LABELS: usize = 300;

pub struct Label {
    pub text: String,
    pub ink: Rgba,
    pub ground: Rgba,
}

#[derive(Clone, Copy)]
struct Area {
    min: DVec2,
    max: DVec2,
}

impl Area {
    fn around(centre: DVec2, size: DVec2) -> Self {
        let min = (centre - size / 2.0).round();
        Self { min, max: min + size }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

pub struct Labels {
    extent: DVec2,
    taken: Vec<Area>,
    /// Each with its area, and the point that it names.
    placed: Vec<(Label, Area, DVec2)>,
}

impl Labels {
    pub fn new(size: Size) -> Self {
        Self {
            extent: DVec2::new(size.width.into(), size.height.into()),
            taken: Vec::new(),
            placed: Vec::new(),
        }
    }

    /// Keeps labels off a mark.
    pub fn avoid(&mut self, centre: DVec2, radius: f64) {
        self.taken.push(Area::around(centre, DVec2::splat(2.0 * radius)));
    }

    /// Puts the label on its point if it fits in `room` there, and otherwise near it. It is left out if the map is full there.
    pub fn add(&mut self, label: Label, point: DVec2, room: DVec2) {
        if self.placed.len() == MAX_LABELS {
            return;
        }
        let size = DVec2::new(f64::from(text_width(&label.text).min(MAX_TEXT_WIDTH)) + 2.0 * PADDING, HEIGHT);
        let on_it = size.cmple(room).all().then_some(point);
        let beside = DISTANCES.into_iter().flat_map(|distance| {
            DIRECTIONS
                .map(DVec2::from)
                .map(|way| point + way * distance + (way * 2.0).clamp(-DVec2::ONE, DVec2::ONE) * size / 2.0)
        });
        let is_free = |area: &Area| {
            area.min.min_element() >= 0.0
                && area.max.cmple(self.extent).all()
                && !self.taken.iter().any(|other| other.overlaps(area))
        };
        let free = on_it.into_iter().chain(beside).map(|centre| Area::around(centre, size)).find(is_free);
        if let Some(area) = free {
            self.taken.push(area);
            self.avoid(point, DOT_RADIUS);
            self.placed.push((label, area, point));
        }
    }

    /// A label that is not on its point has a line to it.
    pub fn draw(&self, canvas: &mut Canvas) {
        for (label, area, point) in &self.placed {
            let darker = std::cmp::min_by_key(label.ink, label.ground, |colour| colour[1]);
            canvas.draw_line([*point, point.clamp(area.min, area.max)], 0, darker);
            canvas.draw_line([*point; 2], 1, darker);
        }
        for (label, area, _) in &self.placed {
            canvas.fill(area.min, area.max, label.ground);
            let corner = (area.min + DVec2::X * PADDING).as_ivec2();
            canvas.draw_text(&label.text, corner, MAX_TEXT_WIDTH as u32, label.ink);
        }
    }
}
