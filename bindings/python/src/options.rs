//! The options that the Python layer passes, each as a dict.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use rigreel::{Encoder, Film, Loader, Pass, Scene};

use crate::arguments::{count, flag, optional, seconds};
use crate::errors::usage;

#[derive(FromPyObject)]
pub enum Size {
    Name(String),
    Pixels([u32; 2]),
}

pub struct LoadOptions {
    size: Option<Size>,
    scale: Option<u32>,
    resolution: Option<[u32; 2]>,
    fps: Option<f64>,
    clip: Option<String>,
    draft: bool,
    strict: bool,
    root: Option<PathBuf>,
}

impl LoadOptions {
    pub fn read(given: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self {
            size: optional(given, "size", "(width, height), or a name such as \"1080p\"")?,
            scale: count(given, "scale")?,
            resolution: optional(given, "resolution", "(width, height)")?,
            fps: optional(given, "fps", "a number")?,
            clip: optional(given, "clip", "a name")?,
            draft: flag(given, "draft")?,
            strict: flag(given, "strict")?,
            root: optional(given, "root", "a path")?,
        })
    }

    pub fn loader(self) -> Loader {
        let mut loader = Loader::new().draft(self.draft).strict(self.strict);
        loader = match self.size {
            Some(Size::Name(name)) => loader.named_size(name),
            Some(Size::Pixels([width, height])) => loader.size(width, height),
            None => loader,
        };
        if let Some(scale) = self.scale {
            loader = loader.scale(scale);
        }
        if let Some([width, height]) = self.resolution {
            loader = loader.resolution(width, height);
        }
        if let Some(fps) = self.fps {
            loader = loader.fps(fps);
        }
        if let Some(clip) = self.clip {
            loader = loader.clip(clip);
        }
        if let Some(root) = self.root {
            loader = loader.root(root);
        }
        loader
    }
}

pub struct FilmOptions {
    at: Option<f64>,
    start: Option<f64>,
    end: Option<f64>,
    render_pass: Option<String>,
    depth_range: Option<[f64; 2]>,
    encoder: Option<String>,
    crf: Option<u8>,
    threads: Option<usize>,
}

impl FilmOptions {
    pub fn read(given: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self {
            at: seconds(given, "at")?,
            start: seconds(given, "start")?,
            end: seconds(given, "end")?,
            render_pass: optional(given, "render_pass", "a name")?,
            depth_range: optional(given, "depth_range", "(near, far)")?,
            encoder: optional(given, "encoder", "a name")?,
            crf: optional(given, "crf", "a whole number from 0 to 51")?,
            threads: count(given, "threads")?.map(|threads| threads as usize),
        })
    }

    pub fn film<'a>(&self, scene: &'a Scene) -> PyResult<Film<'a>> {
        let mut film = match self.at {
            Some(_) if self.start.is_some() || self.end.is_some() => {
                return Err(usage("give `at`, or `start` and `end`, and not both".into()));
            }
            Some(t) => Film::new(scene).at(t),
            None => Film::new(scene).seconds(self.start.unwrap_or(0.0)..self.end.unwrap_or(f64::INFINITY)),
        };
        if let Some(name) = &self.render_pass {
            film = film.pass(choice(
                "render_pass",
                name,
                [("depth", Pass::Depth), ("id", Pass::Id), ("normal", Pass::Normal)],
            )?);
        }
        if let Some([near, far]) = self.depth_range {
            film = film.depth_range(near..far);
        }
        if let Some(name) = &self.encoder {
            let encoders =
                [("auto", Encoder::Auto), ("ffmpeg", Encoder::Ffmpeg), ("builtin", Encoder::Builtin)];
            film = film.encoder(choice("encoder", name, encoders)?);
        }
        if let Some(crf) = self.crf {
            film = film.crf(crf);
        }
        if let Some(threads) = self.threads {
            film = film.threads(threads);
        }
        Ok(film)
    }
}

fn choice<T: Copy, const N: usize>(option: &str, name: &str, choices: [(&str, T); N]) -> PyResult<T> {
    let found = choices.iter().find(|(known, _)| *known == name).map(|&(_, value)| value);
    found.ok_or_else(|| {
        usage(format!("`{option}` must be one of {:?}, not {name:?}", choices.map(|(known, _)| known)))
    })
}

pub struct ContactOptions {
    at: Vec<f64>,
    count: Option<u32>,
    start: Option<f64>,
    end: Option<f64>,
    columns: Option<u32>,
    width: Option<u32>,
    bones: bool,
    views: bool,
    actor: Option<String>,
    plan: bool,
}

impl ContactOptions {
    pub fn read(given: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self {
            at: optional(given, "at", "times in seconds")?.unwrap_or_default(),
            count: count(given, "count")?,
            start: seconds(given, "start")?,
            end: seconds(given, "end")?,
            columns: count(given, "columns")?,
            width: count(given, "width")?,
            bones: flag(given, "bones")?,
            views: flag(given, "views")?,
            actor: optional(given, "actor", "a name")?,
            plan: flag(given, "plan")?,
        })
    }

    pub fn sheet<'a>(&self, scene: &'a Scene) -> rigreel::ContactSheet<'a> {
        let seconds = self.start.unwrap_or(0.0)..self.end.unwrap_or(f64::INFINITY);
        let mut sheet =
            rigreel::ContactSheet::new(scene).seconds(seconds).at(self.at.iter().copied()).bones(self.bones);
        if let Some(count) = self.count {
            sheet = sheet.count(count);
        }
        if let Some(columns) = self.columns {
            sheet = sheet.columns(columns);
        }
        if let Some(width) = self.width {
            sheet = sheet.width(width);
        }
        if self.views || self.actor.is_some() {
            sheet = sheet.views(self.actor.as_deref());
        }
        if self.plan { sheet.plan() } else { sheet }
    }
}
