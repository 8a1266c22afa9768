//! One labelled picture of many moments.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use glam::{DAffine3, DVec2, DVec3, IVec2};
use rayon::prelude::*;

use super::board::{Board, Ink};
use super::check_range;
use super::views::{VIEWS, Views};
use crate::base::diagnostic::decimal;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::picture::{Filter, Picture, Scaler, Size};
use crate::draw::View;
use crate::eval::{CameraState, Evaluator};
use crate::film::span::Span;
use crate::output::check_ending;
use crate::render;
use crate::rigging::Side;
use crate::scene::{ModelPose, Scene};

const MOST_MOMENTS: u32 = 400;
const GAP: u32 = 6;
const LABEL_HEIGHT: u32 = 14;
/// Unless they are given, cells are about this wide, and the sheet no wider than the second.
const CELL_WIDTH: u32 = 320;
const SHEET_WIDTH: u32 = 2000;
const PAPER: Ink = [46, 46, 52, 255];
const WORDS: Ink = [235, 235, 235, 255];
const ACCENT: Ink = [255, 214, 90, 255];
const LEFT: Ink = [255, 110, 100, 255];
const RIGHT: Ink = [110, 190, 255, 255];

/// One picture of evenly spread moments of a film, and the first frame after each cut, labelled with their times.
#[derive(Clone, Debug)]
#[must_use]
pub struct ContactSheet<'a> {
    scene: &'a Scene,
    seconds: Range<f64>,
    count: Option<u32>,
    columns: Option<u32>,
    width: Option<u32>,
    bones: bool,
    /// If so, of whom.
    views: Option<Option<String>>,
}

/// One cell, and its words. A cut's stand out.
struct Cell {
    picture: Picture,
    label: String,
    is_cut: bool,
}

impl<'a> ContactSheet<'a> {
    /// Of the whole film.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            seconds: 0.0..f64::INFINITY,
            count: None,
            columns: None,
            width: None,
            bones: false,
            views: None,
        }
    }

    /// Only this stretch of it.
    pub fn seconds(self, seconds: Range<f64>) -> Self {
        Self { seconds, ..self }
    }

    /// How many moments are spread over it. The default is 12, or 6 for views.
    pub fn count(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }

    /// How many moments are in a row.
    pub fn columns(self, columns: u32) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Of each small picture, in pixels.
    pub fn width(self, width: u32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Whether the actors' bones are drawn over them: red on the left, and blue on the right.
    pub fn bones(self, bones: bool) -> Self {
        Self { bones, ..self }
    }

    /// Shows one actor from its front, its side and above, in place of the film. `None` is the first actor.
    pub fn views(self, actor: Option<&str>) -> Self {
        Self { views: Some(actor.map(str::to_owned)), ..self }
    }

    /// Writes a `.png` as [`Scene::export`] writes, and returns the picture.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Picture> {
        check_ending(path.as_ref(), "png")?;
        let picture = self.draw()?;
        self.scene.save(path.as_ref(), &picture.to_png())?;
        Ok(picture)
    }

    fn draw(&self) -> Result<Picture> {
        let (scene, moments) = (self.scene, Vec::from_iter(self.moments()?));
        let actor = self.views.as_ref().map(|name| scene.actor(name.as_deref())).transpose()?;
        self.width.map(|width| check_range("width", width, 16..=limits::PICTURE_SIDE)).transpose()?;
        self.columns.map(|columns| check_range("columns", columns, 1..=MOST_MOMENTS)).transpose()?;
        let (size, stack) = (self.cell_size(), if actor.is_some() { VIEWS.len() } else { 1 });
        let (across, down, count) =
            (size.width + GAP, size.height + LABEL_HEIGHT + GAP, moments.len() as u32);
        let square = (f64::from(count) * stack as f64 * 1.2 * f64::from(down) / f64::from(across))
            .sqrt()
            .ceil() as u32;
        let fitted =
            if actor.is_some() { count } else { square }.min((SHEET_WIDTH / across).max(square / 2)).max(1);
        let columns = self.columns.unwrap_or(count.div_ceil(count.div_ceil(fitted))).min(count);
        let extent = |cells: u32, each: u32| u64::from(cells) * u64::from(each) + u64::from(GAP);
        let rows = count.div_ceil(columns) * stack as u32;
        let mut board = Board::new(
            extent(columns, across),
            extent(rows, down),
            PAPER,
            "lower the count or the width, or take less of the film",
        )?;

        let views = actor.map(|actor| {
            Views::new(scene, actor, size, moments.iter().map(|&(frame, _)| scene.time_of(frame)))
        });
        let cells = |&(frame, is_cut): &(u32, bool)| match &views {
            Some(views) => (0..stack).map(|view| self.view_cell(views, view, frame)).collect(),
            None => vec![self.film_cell(size, frame, is_cut)],
        };
        for (index, stacked) in (0..).zip(Vec::from_par_iter(moments.par_iter().map(cells))) {
            for (row, Cell { picture, label, is_cut }) in (index / columns * stack as u32..).zip(stacked) {
                let (left, top) = (GAP + index % columns * across, GAP + row * down);
                board.write(
                    &label,
                    IVec2::new(left as i32, top as i32),
                    size.width,
                    if is_cut { ACCENT } else { WORDS },
                );
                board.paste(&picture, left, top + LABEL_HEIGHT);
            }
        }
        Ok(board.0)
    }

    /// Frames, each with whether a shot starts there.
    fn moments(&self) -> Result<BTreeMap<u32, bool>> {
        let count = self.count.unwrap_or(if self.views.is_some() { 6 } else { 12 });
        check_range("count", count, 1..=MOST_MOMENTS)?;
        let frames = Span::Seconds(self.seconds.clone()).moments(self.scene, &mut Vec::new())?.frames;
        // A film is shown to its last frame, but the end of a cycle would repeat its start.
        let spread = |n: u32| match (frames.len() as u32, &self.views) {
            (length, Some(_)) => n * length / count,
            (length, None) => (n * (length - 1) + (count - 1) / 2) / (count - 1).max(1),
        };
        let cuts = self
            .scene
            .shots()
            .into_iter()
            .skip(1)
            .map(|shot| shot.start)
            .filter(|cut| self.views.is_none() && frames.contains(cut));
        Ok((0..count).map(|n| (frames.start + spread(n), false)).chain(cuts.map(|cut| (cut, true))).collect())
    }

    fn cell_size(&self) -> Size {
        let (drawn, aspect) = (self.scene.style.resolution.width, self.scene.style.size.aspect());
        let (width, aspect) = match self.views {
            Some(_) => (3 * CELL_WIDTH / 4, 1.0),
            // The film's own pixels are clearest.
            None if drawn <= 3 * CELL_WIDTH / 2 => (drawn * (CELL_WIDTH / drawn).max(1), aspect),
            None => (6 * CELL_WIDTH / 5, aspect),
        };
        let width = self.width.unwrap_or(width.min((f64::from(2 * CELL_WIDTH) * aspect) as u32).max(16));
        Size { width, height: ((f64::from(width) / aspect).round() as u32).max(1) }
    }

    fn film_cell(&self, size: Size, frame: u32, is_cut: bool) -> Cell {
        let (scene, t) = (self.scene, self.scene.time_of(frame));
        let (shot, mut evaluator) =
            (CameraState::at(scene, t, &mut ModelPose::default()), Evaluator::new(scene));
        let list = evaluator.draw_list_from(t, Some(shot));
        let mut board = Board(fitted(render::draw_once(&scene.assets, list), size));
        board.chequer();
        for actor in (0..scene.actor_count).filter(|&actor| self.bones && scene.troupe().is_visible(actor, t))
        {
            self.draw_bones(&mut board, actor, t, shot.world_to_camera(), list.view.resized(size));
        }
        let label = format!("{} s   frame {frame}{}", decimal(t, 2), if is_cut { "   cut" } else { "" });
        Cell { picture: board.0, label, is_cut }
    }

    fn view_cell(&self, views: &Views, view: usize, frame: u32) -> Cell {
        let t = self.scene.time_of(frame);
        let (mut board, to_camera, lens) = views.draw(view, t);
        if self.bones {
            self.draw_bones(&mut board, views.actor, t, to_camera, lens);
        }
        Cell { picture: board.0, label: format!("{} s   {}", decimal(t, 2), VIEWS[view].0), is_cut: false }
    }

    fn draw_bones(&self, board: &mut Board, actor: usize, t: f64, to_camera: DAffine3, view: View) {
        let (object, troupe, mut room) =
            (&self.scene.objects[actor], self.scene.troupe(), ModelPose::default());
        let (placed, pose) =
            (to_camera * troupe.placement(actor, t), &troupe.stance(actor, t, &mut room).bones);
        let project = |point: DVec3| {
            let point = placed.transform_point3(point);
            let flat =
                DVec2::new(point.x, -point.y) * view.focal.as_dvec2() / view.far.map_or(-point.z, |_| 1.0);
            (-point.z >= view.near.into()).then(|| view.centre().as_dvec2() + flat)
        };
        let mut strokes = Vec::new();
        for (index, bone) in object.bones().iter().enumerate() {
            let ink = Side::in_name(&bone.name)
                .map_or(ACCENT, |side| if side == Side::Left { LEFT } else { RIGHT });
            let Some(head) = project(pose[index].translation) else { continue };
            let ends = bone
                .parent
                .map(|parent| pose[parent].translation)
                .into_iter()
                .chain(bone.tail.map(|tail| object.skeleton.carried(pose, index, tail)));
            strokes.extend(
                ends.filter_map(project).map(|end| ([head, end], 0, ink)).chain([([head; 2], 1, ink)]),
            );
        }
        strokes.iter().for_each(|&(ends, girth, _)| board.line(ends, girth + 1, [0, 0, 0, 255]));
        strokes.iter().for_each(|&(ends, girth, ink)| board.line(ends, girth, ink));
    }
}

/// Shrinking averages, so that thin things do not vanish.
fn fitted(mut picture: Picture, size: Size) -> Picture {
    let (width, height) = (picture.width(), picture.height());
    if width <= size.width {
        return Scaler::new(picture.size(), size, Filter::Nearest).scale(&mut picture).take();
    }
    let image = image::RgbaImage::from_raw(width, height, picture.take_pixels()).unwrap_or_default();
    let small =
        image::imageops::resize(&image, size.width, size.height, image::imageops::FilterType::Triangle);
    Picture::from_rgba(size.width, size.height, small.into_raw())
}
