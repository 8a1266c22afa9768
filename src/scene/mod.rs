//! The checked, immutable scene. Only `compile` sees documents and files.

mod body;
mod camera;
mod light;
mod marker;
mod object;
mod performance;
mod provenance;
mod surface;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use body::{Body, Joint, ModelPose, Submesh};
pub(crate) use camera::{Camera, Subject, Target};
use glam::DVec3;
pub(crate) use light::Light;
pub(crate) use marker::Marker;
pub(crate) use object::{Object, Scenery};
pub(crate) use performance::{Acting, Constraint, ConstraintKind, Troupe};
pub(crate) use provenance::{NamedClip, Provenance};
pub(crate) use surface::{Billboard, Lines, MaterialOverride, Solidity};

use crate::base::diagnostic::{Diagnostics, listed, quoted};
use crate::base::error::{Error, Result};
use crate::base::picture::{Filter, Scaler, Size};
use crate::draw::{Assets, Caption, Fog, PostEffects};
use crate::sound::Soundtrack;

/// A loaded scene. It never changes, and any moment of it can be posed or drawn alone, from any thread.
pub struct Scene {
    /// The actors, then the props.
    pub(crate) objects: Vec<Object>,
    pub(crate) actor_count: usize,
    pub(crate) assets: Arc<Assets>,
    pub(crate) camera: Camera,
    pub(crate) world: World,
    pub(crate) lights: Vec<Light>,
    pub(crate) markers: Vec<Marker>,
    /// Each with the span in which it shows.
    pub(crate) captions: Vec<(Range<f64>, Arc<Caption>)>,
    pub(crate) soundtrack: Arc<Soundtrack>,
    pub(crate) style: Style,
    pub(crate) origin: Provenance,
    pub(crate) duration: f64,
    pub(crate) fps: f64,
    pub(crate) files: Vec<PathBuf>,
    /// Tells scenes apart by what they were made of when they loaded, wherever their files lie.
    pub(crate) fingerprint: u32,
    pub(crate) diagnostics: Diagnostics,
}

pub(crate) struct World {
    pub background: [u8; 3],
    pub ambient: f32,
    /// Toward the sun, and as long as it is strong.
    pub sun: DVec3,
    pub fog: Option<Fog>,
    /// An index into the assets' meshes.
    pub sky: Option<usize>,
    pub affine: bool,
    /// Without what changes from frame to frame.
    pub grade: PostEffects,
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Of the output. Its shape is the view's.
    pub size: Size,
    /// What is drawn, before it is scaled to `size`.
    pub resolution: Size,
    /// For textures and for that scaling.
    pub filter: Filter,
    pub vertex_snap: bool,
    /// Video is encoded for speed alone.
    pub is_draft: bool,
}

impl Style {
    pub fn scaler(&self) -> Scaler {
        Scaler::new(self.resolution, self.size, self.filter)
    }
}

pub(crate) fn frame_count(duration: f64, fps: f64) -> f64 {
    (duration * fps).round().max(1.0)
}

impl Scene {
    pub(crate) fn troupe(&self) -> Troupe<'_> {
        Troupe::new(&self.objects)
    }

    /// The actor of this name, or else the first.
    pub(crate) fn actor(&self, name: Option<&str>) -> Result<usize> {
        let names = || self.objects[..self.actor_count].iter().map(|actor| actor.name.as_str());
        names().position(|own| name.is_none_or(|name| name == own)).ok_or_else(|| match name {
            Some(name) if self.actor_count > 0 => Error::failed(format!(
                "there is no actor {}; the actors are {}",
                quoted(name),
                listed(names())
            )),
            _ => Error::failed("the scene has no actors"),
        })
    }

    /// The first frame that shows `t` or later, up to the frame count.
    fn frame_from(&self, t: f64) -> u32 {
        let near = (t * self.fps).round();
        ((near + f64::from(near / self.fps < t)) as u32).min(self.frame_count())
    }

    /// The frames of each shot. No shot is empty.
    pub(crate) fn shots(&self) -> Vec<Range<u32>> {
        let cuts = self.camera.cuts.iter().map(|&t| self.frame_from(t));
        let mut edges: Vec<_> = [0].into_iter().chain(cuts).chain([self.frame_count()]).collect();
        edges.dedup();
        edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    pub(crate) fn time_of(&self, frame: u32) -> f64 {
        f64::from(frame) / self.fps
    }

    /// The warnings and notes from loading, and the unmatched bone names.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.duration
    }

    /// Frames a second. Frame `i` shows the time `i / fps`.
    pub fn fps(&self) -> f64 {
        self.fps
    }

    /// The frames in the whole film: at least one.
    pub fn frame_count(&self) -> u32 {
        frame_count(self.duration, self.fps) as u32
    }

    /// The width and height of the output.
    pub fn size(&self) -> (u32, u32) {
        (self.style.size.width, self.style.size.height)
    }

    /// The width and height at which the scene is drawn, before it is scaled to its size.
    pub fn resolution(&self) -> (u32, u32) {
        (self.style.resolution.width, self.style.resolution.height)
    }

    /// Every file that the scene was read from.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("files", &self.files)
            .field("duration", &self.duration)
            .finish_non_exhaustive()
    }
}
