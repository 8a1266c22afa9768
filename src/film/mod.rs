//! Renders many frames to a file or a stream.

mod builtin;
mod file;
mod format;
mod join;
mod memory;
mod pass;
mod pipeline;
mod queue;
mod sequence;
mod sound;
pub(crate) mod span;
mod summary;

use std::fmt;
use std::io::Write;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

pub use join::Join;
use pipeline::RenderJob;
use span::{FrameTimes, Span};
pub use summary::Summary;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::picture::{Filter, Picture};
use crate::eval::{CameraState, Evaluator};
use crate::output::{FilmSpec, RawSink};
use crate::render::{self, Backend, Pass, PreparedAssets};
use crate::scene::Scene;

const MAX_THREADS: usize = 1024;
const MAX_CRF: u8 = 51;

impl Scene {
    /// Draws the scene as it is at `t` seconds. The picture has the scene's output size, and is drawn on the CPU.
    pub fn draw(&self, t: f64) -> Picture {
        let mut picture = render::draw_once(&self.assets, Evaluator::new(self).draw_list(t));
        self.style.scaler().scale(&mut picture).take()
    }
}

/// Selects the encoder that writes an mp4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoder {
    /// Uses the built-in encoder if the size is a multiple of 4 times the resolution, where it is the faster. Otherwise it
    /// uses ffmpeg, if that is installed with the codec that is needed.
    #[default]
    Auto,
    /// Uses the installed ffmpeg, and fails if there is none.
    Ffmpeg,
    /// Uses the encoders that are part of this library: H.264 for the frames, and AAC for the sound.
    Builtin,
}

/// Renders a scene, or a range of its frames, to a file or a stream.
///
/// Start with [`Film::new`], set any options, and finish with [`Film::write`] or [`Film::write_raw`]. Frames are drawn in
/// parallel and written in order. The memory that this takes does not grow with the number of frames.
#[must_use]
pub struct Film<'a> {
    scene: &'a Scene,
    span: Span,
    /// Which shard of the span, counted from 1, and of how many.
    shard: Option<(u32, u32)>,
    skips_existing: bool,
    /// Replaces the scene's camera.
    camera: Option<CameraState>,
    pass: Option<Pass>,
    depth_range: Option<Range<f64>>,
    measured_depths: OnceLock<Range<f64>>,
    backend: Backend,
    encoder: Encoder,
    crf: Option<u8>,
    threads: Option<usize>,
    on_progress: Option<Box<dyn Fn(f64) + Send + Sync + 'a>>,
    cancel: Cancel<'a>,
}

/// What a film's options come to, once they have been checked.
struct Plan {
    spec: FilmSpec,
    times: FrameTimes,
    /// The start of the summary's notes.
    notes: Vec<String>,
}

impl<'a> Film<'a> {
    /// Prepares to render the whole scene with the default options.
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            span: Span::Seconds(0.0..f64::INFINITY),
            shard: None,
            skips_existing: false,
            camera: None,
            pass: None,
            depth_range: None,
            measured_depths: OnceLock::new(),
            backend: Backend::Cpu,
            encoder: Encoder::Auto,
            crf: None,
            threads: None,
            on_progress: None,
            cancel: Cancel::NEVER,
        }
    }

    /// Renders one frame, at `t` seconds. The time is not rounded to a frame, and may be outside the scene's duration.
    ///
    /// This replaces any range that was set with [`Film::seconds`] or [`Film::frames`].
    pub fn at(self, t: f64) -> Self {
        Self { span: Span::Moment(t), ..self }
    }

    /// Renders only the frames whose times are in this range of seconds.
    pub fn seconds(self, range: Range<f64>) -> Self {
        Self { span: Span::Seconds(range), ..self }
    }

    /// Renders only the frames with these numbers, which count from 0.
    ///
    /// An mp4 that is written this way is a shard, which [`Join`] can put together with the rest of the film.
    pub fn frames(self, range: Range<u32>) -> Self {
        Self { span: Span::Frames(range), ..self }
    }

    /// Splits the selected frames into `count` equal shards, and renders only number `index`, which counts from 1.
    ///
    /// [`Join`] puts the shards together if they are mp4 files.
    pub fn shard(self, index: u32, count: u32) -> Self {
        Self { shard: Some((index, count)), ..self }
    }

    /// Sets whether to keep an output file that already exists. The [`Summary`] of a skipped file has no frames.
    ///
    /// For a PNG sequence, only the missing frames are then drawn, and each file appears as soon as it is complete.
    pub fn skip_existing(self, skips_existing: bool) -> Self {
        Self { skips_existing, ..self }
    }

    /// Draws every frame from `camera`, if there is one, in place of the scene's.
    #[cfg(feature = "preview")]
    pub(crate) fn camera(self, camera: Option<CameraState>) -> Self {
        Self { camera, ..self }
    }

    /// Draws depths, ids or normals in place of the colours. Only [`Backend::Cpu`] can.
    pub fn pass(self, pass: Pass) -> Self {
        Self { pass: Some(pass), ..self }
    }

    /// Sets the depths, in metres, that [`Pass::Depth`] draws as white and as black. By default they are chosen from the whole
    /// film, and a note gives them.
    pub fn depth_range(self, depths: Range<f64>) -> Self {
        Self { depth_range: Some(depths), ..self }
    }

    /// Selects the renderer that draws the frames. The default is [`Backend::Cpu`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Selects the encoder that writes an mp4. The default is [`Encoder::Auto`].
    pub fn encoder(self, encoder: Encoder) -> Self {
        Self { encoder, ..self }
    }

    /// Sets the constant rate factor of an mp4 or a WebM, from 0 to 51. A lower one gives a better and larger file.
    ///
    /// The default is 20, or 26 for a draft.
    pub fn crf(self, crf: u8) -> Self {
        Self { crf: Some(crf), ..self }
    }

    /// Sets how many threads draw, from 1 to 1024. The default is one for each core. The frames do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Calls `report` with the fraction of the work that is done, up to 1. The calls come from the drawing threads.
    pub fn on_progress(self, report: impl Fn(f64) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(report)), ..self }
    }

    /// Makes the render fail with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled) soon after `flag` becomes true.
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Cancel::on(flag), ..self }
    }

    /// Returns the time of each frame that the options select, in seconds. It fails as writing them would, if there is none.
    pub fn times(&self) -> Result<Vec<f64>> {
        let times = self.plan()?.times;
        Ok((0..times.frames.len() as u32).map(|index| times.time(index)).collect())
    }

    /// Writes the frames one after another as 8-bit RGBA, at the scene's output size, top row first and with no header.
    pub fn write_raw(&self, to: impl Write + Send) -> Result<Summary> {
        let Plan { spec, times, notes } = self.plan()?;
        let assets = PreparedAssets::new(self.backend, &self.scene.assets)?;
        RenderJob::new(self, &assets, &times).run(&mut RawSink::new(spec, to))?;
        Ok(Summary {
            frames: spec.frame_count,
            size: spec.size,
            bytes: 4 * spec.size.area() as u64 * u64::from(spec.frame_count),
            renderer: assets.name(),
            encoding: "raw RGBA".into(),
            notes,
        })
    }

    fn plan(&self) -> Result<Plan> {
        if let Some(threads) = self.threads
            && !(1..=MAX_THREADS).contains(&threads)
        {
            return Err(Error::usage(format!(
                "the threads must number from 1 to {MAX_THREADS}, not {threads}"
            )));
        }
        if let Some(crf) = self.crf
            && crf > MAX_CRF
        {
            return Err(Error::usage(format!("the crf must be from 0 to {MAX_CRF}, not {crf}")));
        }
        let mut notes = Vec::new();
        let mut times = self.span.frame_times(self.scene, &mut notes)?;
        if let Some((index, count)) = self.shard {
            times = times.shard(index, count)?;
        }
        self.check_pass(&mut notes)?;
        let style = &self.scene.style;
        let spec = FilmSpec {
            resolution: style.resolution,
            size: style.size,
            // A blend of two ids or two depths would be a third.
            filter: if self.pass.is_some() { Filter::Nearest } else { style.filter },
            is_transparent: self.scene.world.post.is_transparent && self.pass.is_none(),
            fps: self.scene.fps(),
            frame_count: times.frames.len() as u32,
        };
        Ok(Plan { spec, times, notes })
    }
}

impl fmt::Debug for Film<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Film").field("scene", self.scene).field("span", &self.span).finish_non_exhaustive()
    }
}
