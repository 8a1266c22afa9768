//! The contact sheet: its options, and the choice of the frames that it shows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use glam::IVec2;
use rayon::prelude::*;

use super::actor_views::{ActorViews, VIEWPOINTS};
use super::canvas::{Canvas, Rgba};
use super::contact_cell::{ContactCell, ShownFrame};
use super::contact_layout::{ContactLayout, LINE_HEIGHT};
use super::{beat_frames, check_range, plan};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::picture::Picture;
use crate::film::span::Span;
use crate::output::{check_extension, refuse_to_overwrite_inputs};
use crate::scene::Scene;

const MAX_COUNT: u32 = 400;
const DEFAULT_COUNT: u32 = 12;
const DEFAULT_COUNT_FOR_VIEWS: u32 = 6;

const BACKGROUND: Rgba = [46, 46, 52, 255];
const LABEL: Rgba = [235, 235, 235, 255];
const BEAT_LABEL: Rgba = [150, 215, 255, 255];
const CUT_LABEL: Rgba = [255, 214, 90, 255];

/// Draws one picture of evenly spread frames of a film, and the first frame after each cut, labelled with their times.
///
/// For a scene with a script, it shows a frame of each beat, and the labels say what is happening.
#[derive(Clone, Debug)]
#[must_use]
pub struct ContactSheet<'a> {
    scene: &'a Scene,
    seconds: Range<f64>,
    /// The moments to show, unless it is empty.
    times: Vec<f64>,
    count: Option<u32>,
    columns: Option<u32>,
    width: Option<u32>,
    bones: bool,
    /// Whether it shows views of one actor, in place of the film.
    views: bool,
    /// The name of that actor. `None` for the first.
    actor: Option<String>,
    /// Whether it shows the set from above, in place of all else.
    plan: bool,
}

impl<'a> ContactSheet<'a> {
    /// Starts a sheet of the whole film.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            seconds: 0.0..f64::INFINITY,
            times: Vec::new(),
            count: None,
            columns: None,
            width: None,
            bones: false,
            views: false,
            actor: None,
            plan: false,
        }
    }

    /// Shows only this stretch of the film.
    pub fn seconds(self, seconds: Range<f64>) -> Self {
        Self { seconds, ..self }
    }

    /// Shows just these moments, in this order, in place of evenly spread frames. They are not rounded to frames.
    pub fn at(self, times: impl IntoIterator<Item = f64>) -> Self {
        Self { times: times.into_iter().collect(), ..self }
    }

    /// Sets the number of evenly spread frames, up to 400. The default is 12, or 6 with [`views`](Self::views).
    ///
    /// If it is set, a script's beats do not choose the frames.
    pub fn count(self, count: u32) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Sets the number of frames in a row.
    pub fn columns(self, columns: u32) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Sets the width of each small picture, in pixels. The default is about 320, or less if the sheet would be too large.
    pub fn width(self, width: u32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Sets whether the actors' bones are drawn over them. Left bones are red, and right bones are blue.
    pub fn bones(self, bones: bool) -> Self {
        Self { bones, ..self }
    }

    /// Shows one actor from the front, the side and above, in place of the film. `None` is the first actor.
    pub fn views(self, actor: Option<&str>) -> Self {
        Self { views: true, actor: actor.map(str::to_owned), ..self }
    }

    /// Shows the set from above, with a metre grid, the actors' routes and the cameras, in place of the film.
    ///
    /// Only [`seconds`](Self::seconds) and [`width`](Self::width), which is then the map's, have an effect on it.
    pub fn plan(self) -> Self {
        Self { plan: true, ..self }
    }

    /// Writes a `.png` file in the way that [`Scene::export`] writes, and returns the picture.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Picture> {
        check_extension(path.as_ref(), "png")?;
        refuse_to_overwrite_inputs(self.scene.files(), [path.as_ref().to_owned()])?;
        let picture = self.draw()?;
        self.scene.save(path.as_ref(), &picture.to_png())?;
        Ok(picture)
    }

    /// Draws the sheet, and writes nothing.
    pub fn draw(&self) -> Result<Picture> {
        let scene = self.scene;
        let frames = Span::Seconds(self.seconds.clone()).frame_times(scene, &mut Vec::new())?.frames;
        if let Some(width) = self.width {
            check_range("width", width, ContactLayout::MIN_CELL_WIDTH..=limits::PICTURE_SIDE)?;
        }
        let is_spread = self.count.is_some() || self.seconds != (0.0..f64::INFINITY);
        if !self.times.is_empty() && (is_spread || self.plan) {
            return Err(Error::usage(
                "a sheet of chosen moments cannot also have a count, a range of time or a plan",
            ));
        }
        if self.plan {
            return plan::draw(scene, frames, self.width);
        }
        let frames = if self.times.is_empty() { self.shown_frames(frames)? } else { self.chosen_moments()? };
        let actor = if self.views { Some(scene.actor(self.actor.as_deref())?) } else { None };
        let layout = self.layout(frames.len() as u32)?;
        let advice = "leave out the width and the columns, lower the count, or take less of the film";
        let canvas = Mutex::new(Canvas::new(layout.sheet_size(), BACKGROUND, advice)?);

        let times = frames.iter().map(|frame| frame.t);
        let views = actor.map(|actor| ActorViews::new(scene, actor, layout.cell, times));
        let draw_stack = |(stack_index, &frame): (usize, &ShownFrame)| {
            let stack = match &views {
                Some(views) => ContactCell::of_views(scene, views, frame, self.bones),
                None => vec![ContactCell::of_film(scene, layout.cell, frame, self.bones)],
            };
            let colour = if frame.follows_cut { CUT_LABEL } else { LABEL };
            let mut canvas = canvas.lock().unwrap_or_else(PoisonError::into_inner);
            for (index_in_stack, cell) in (0..).zip(stack) {
                let [left, top] = layout.label_position(stack_index as u32, index_in_stack);
                for ((row, line), colour) in (0..).zip(&cell.label).zip([colour, BEAT_LABEL]) {
                    let corner = IVec2::new(left as i32, (top + row * LINE_HEIGHT) as i32);
                    canvas.draw_text(line, corner, layout.cell.width, colour);
                }
                canvas.paste(&cell.picture, [left, top + layout.label_lines * LINE_HEIGHT]);
            }
        };
        frames.par_iter().enumerate().for_each(draw_stack);
        Ok(canvas.into_inner().unwrap_or_else(PoisonError::into_inner).into_picture())
    }

    fn chosen_moments(&self) -> Result<Vec<ShownFrame>> {
        check_range("number of times", self.times.len() as u32, 1..=MAX_COUNT)?;
        let moment = |&t: &f64| {
            let number = Span::Moment(t).frame_times(self.scene, &mut Vec::new())?.frames.start;
            Ok(ShownFrame { t, number, follows_cut: false })
        };
        self.times.iter().map(moment).collect()
    }

    /// Those of `frames` to show, in order and each once.
    fn shown_frames(&self, frames: Range<u32>) -> Result<Vec<ShownFrame>> {
        let count = self.count.unwrap_or(if self.views { DEFAULT_COUNT_FOR_VIEWS } else { DEFAULT_COUNT });
        check_range("count", count, 1..=MAX_COUNT)?;
        let length = frames.len() as u32;
        let shows_beats = self.count.is_none() && !self.views;
        let of_beats = if shows_beats { beat_frames::choose(self.scene, &frames) } else { BTreeSet::new() };
        let has_beat_within = |frames: Range<u32>| of_beats.range(frames).next().is_some();

        let mut follows_cut = BTreeMap::from_iter(of_beats.iter().map(|&number| (number, false)));
        for index in 0..count {
            // A film is shown to its last frame, but the end of an actor's cycle would repeat its start.
            let offset = if self.views {
                index * length / count
            } else {
                (index * (length - 1) + (count - 1) / 2) / (count - 1).max(1)
            };
            let number = frames.start + offset;
            let spacing = length / count;
            if index == 0 || !has_beat_within(number.saturating_sub(spacing)..number + spacing) {
                follows_cut.insert(number, false);
            }
        }
        if !self.views {
            for shot in self.scene.shots().into_iter().skip(1) {
                if frames.contains(&shot.start) && !has_beat_within(shot.clone()) {
                    follows_cut.insert(shot.start, true);
                }
            }
        }
        Ok(follows_cut
            .into_iter()
            .map(|(number, follows_cut)| ShownFrame { t: self.scene.time_of(number), number, follows_cut })
            .collect())
    }

    fn layout(&self, frame_count: u32) -> Result<ContactLayout> {
        if let Some(columns) = self.columns {
            check_range("columns", columns, 1..=MAX_COUNT)?;
        }
        Ok(if self.views {
            ContactLayout::for_views(frame_count, VIEWPOINTS.len() as u32, self.width, self.columns)
        } else {
            let label_lines = if self.scene.beats.is_empty() { 1 } else { 2 };
            ContactLayout::for_film(frame_count, &self.scene.style, label_lines, self.width, self.columns)
        })
    }
}
