//! Renders many frames to a file or a stream.

mod file;
mod join;
mod pipeline;
mod sequence;
pub(crate) mod span;
mod summary;

use std::io::Write;
use std::ops::Range;
use std::sync::atomic::AtomicBool;

pub use join::Join;
use pipeline::Job;
use span::{Moments, Span};
pub use summary::Summary;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::picture::Picture;
use crate::eval::{CameraState, Evaluator};
use crate::output::{RawSink, Spec};
use crate::render::{self, Backend, PreparedAssets};
use crate::scene::Scene;

const MOST_THREADS: usize = 1024;

impl Scene {
    /// Draws the moment `t` seconds in, at the scene's size, on the CPU.
    pub fn draw(&self, t: f64) -> Picture {
        let mut picture = render::draw_once(&self.assets, Evaluator::new(self).draw_list(t));
        self.style.scaler().scale(&mut picture).take()
    }
}

/// What makes an mp4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoder {
    /// ffmpeg if it is installed and has libx264, else the built-in encoder.
    #[default]
    Auto,
    /// The installed ffmpeg, or an error.
    Ffmpeg,
    /// OpenH264, which is part of this library.
    Builtin,
}

/// A render of a scene, or of a stretch of it.
///
/// Frames are drawn in parallel and written in order, and memory does not grow with their number.
#[must_use]
pub struct Film<'a> {
    scene: &'a Scene,
    span: Span,
    /// Which part of the span, from 1, and of how many.
    shard: Option<(u32, u32)>,
    skips_existing: bool,
    /// Replaces the scene's camera.
    shot: Option<CameraState>,
    backend: Backend,
    encoder: Encoder,
    crf: Option<u8>,
    threads: Option<usize>,
    progress: Option<Box<dyn Fn(f64) + Send + Sync + 'a>>,
    cancel: Cancel<'a>,
}

impl<'a> Film<'a> {
    /// The whole scene, with the default options.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            span: Span::Seconds(0.0..f64::INFINITY),
            shard: None,
            skips_existing: false,
            shot: None,
            backend: Backend::Cpu,
            encoder: Encoder::Auto,
            crf: None,
            threads: None,
            progress: None,
            cancel: Cancel::NEVER,
        }
    }

    /// Only this moment, in seconds. It is not rounded to a frame, nor limited by the scene's duration.
    pub fn at(self, t: f64) -> Self {
        Self { span: Span::Moment(t), ..self }
    }

    /// Only the frames whose times are in this range, in seconds.
    pub fn seconds(self, range: Range<f64>) -> Self {
        Self { span: Span::Seconds(range), ..self }
    }

    /// Only these frames, counted from 0. An mp4 of them is a part that [`Join`] takes.
    pub fn frames(self, range: Range<u32>) -> Self {
        Self { span: Span::Frames(range), ..self }
    }

    /// Only the `index`th of `count` equal parts of the chosen frames, counted from 1. [`Join`] takes an mp4 of it.
    pub fn shard(self, index: u32, count: u32) -> Self {
        Self { shard: Some((index, count)), ..self }
    }

    /// Whether to leave a file that is already there, and report no frames. Of a PNG sequence, only the missing frames
    /// are then drawn, and each appears as soon as it is whole.
    pub fn skip_existing(self, skips_existing: bool) -> Self {
        Self { skips_existing, ..self }
    }

    #[cfg(feature = "preview")]
    pub(crate) fn shot(self, shot: Option<CameraState>) -> Self {
        Self { shot, ..self }
    }

    /// Chooses what draws the frames.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Chooses what makes an mp4.
    pub fn encoder(self, encoder: Encoder) -> Self {
        Self { encoder, ..self }
    }

    /// The quality of an mp4 or a WebM, from 0 to 51. Lower is better and larger.
    pub fn crf(self, crf: u8) -> Self {
        Self { crf: Some(crf), ..self }
    }

    /// How many threads draw. The default is one for each core. The frames do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Calls `report` with the share of the work that is done, up to 1, from the drawing threads.
    pub fn on_progress(self, report: impl Fn(f64) + Send + Sync + 'a) -> Self {
        Self { progress: Some(Box::new(report)), ..self }
    }

    /// Stops with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) soon after `flag` becomes true.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Cancel::on(flag), ..self }
    }

    /// Writes bare RGBA frames at the scene's size, top row first.
    pub fn write_raw(&self, to: impl Write + Send) -> Result<Summary> {
        let (spec, moments, notes) = self.plan()?;
        let stage = PreparedAssets::new(self.backend, &self.scene.assets)?;
        Job { film: self, stage: &stage, moments: &moments, share: 0.0..1.0 }
            .run(&mut RawSink { spec, to })?;
        let bytes = 4 * spec.size.area() as u64 * u64::from(spec.frames);
        Ok(Summary {
            frames: spec.frames,
            size: spec.size,
            bytes,
            renderer: stage.name(),
            encoding: "raw RGBA".into(),
            notes,
        })
    }

    /// Checks the options. Also gives the notes so far.
    fn plan(&self) -> Result<(Spec, Moments, Vec<String>)> {
        if let Some(threads) = self.threads.filter(|threads| !(1..=MOST_THREADS).contains(threads)) {
            return Err(Error::usage(format!(
                "the threads must number from 1 to {MOST_THREADS}, not {threads}"
            )));
        }
        if let Some(crf) = self.crf.filter(|&crf| crf > 51) {
            return Err(Error::usage(format!("the crf must be from 0 to 51, not {crf}")));
        }
        let mut notes = Vec::new();
        let (moments, style) = (self.span.moments(self.scene, &mut notes)?, self.scene.style);
        let moments = self.shard.map_or(Ok(moments.clone()), |(index, count)| moments.shard(index, count))?;
        let (fps, frames) = (self.scene.fps(), moments.frames.len() as u32);
        Ok((
            Spec {
                resolution: style.resolution,
                size: style.size,
                filter: style.filter,
                is_transparent: self.scene.world.grade.is_transparent,
                fps,
                frames,
            },
            moments,
            notes,
        ))
    }
}

impl std::fmt::Debug for Film<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Film").field("scene", self.scene).field("span", &self.span).finish_non_exhaustive()
    }
}
