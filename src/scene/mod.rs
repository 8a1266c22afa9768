//! The checked, immutable scene. Only `compile` sees documents and files.

mod blocks;
mod body;
mod camera;
mod effects;
mod emitter;
mod holders;
mod light;
mod marker;
mod object;
mod passage;
mod performance;
mod provenance;
mod schedule;
mod script;
mod springs;
mod surface;
mod target;
mod transform;
mod world;

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::blocks::Blocks;
pub(crate) use self::body::{Body, Joint, ModelPose, Submesh};
pub(crate) use self::camera::{Camera, Subject};
pub(crate) use self::effects::Effect;
pub(crate) use self::emitter::{Emission, Emitter, ParticleLook, ParticleMotion, ParticleSource};
pub(crate) use self::holders::{Grip, Grips, HolderChange, Holders};
pub(crate) use self::light::{Light, SpotCone};
pub(crate) use self::marker::Marker;
pub(crate) use self::object::{Object, Objects, Role, Scenery, and_all_holders, is_or_hangs_from};
pub(crate) use self::passage::{Passage, PassageContent};
pub(crate) use self::performance::{
    ClipCatalogue, Constraint, ConstraintKind, NamedClip, Performance, footfalls,
};
pub(crate) use self::provenance::{Provenance, SkeletonSource};
pub(crate) use self::schedule::{Schedule, Scheduled};
pub(crate) use self::script::{Beat, Verb};
pub(crate) use self::springs::{SpringLayout, Springs};
pub(crate) use self::surface::{Billboard, Flipbook, Lines, MaterialOverride, Solidity};
pub(crate) use self::target::Target;
pub(crate) use self::transform::AnimatedTransform;
pub(crate) use self::world::{Style, World};
use crate::base::content_hash::Fingerprint;
use crate::base::diagnostic::{Diagnostics, listed, quoted};
use crate::base::error::{Error, Result};
use crate::base::ids::{ObjectId, TiVec};
use crate::base::names::NameIndex;
use crate::draw::{Assets, CaptionTrack};
use crate::sound::Soundtrack;

/// A loaded scene. It never changes, and any moment of it can be posed or drawn alone, from any thread.
pub struct Scene {
    /// The actors, then the props. The soundtrack shares them, to place its sounds.
    pub(crate) objects: Arc<TiVec<ObjectId, Object>>,
    pub(crate) assets: Arc<Assets>,
    pub(crate) camera: Camera,
    pub(crate) world: World,
    pub(crate) lights: Vec<Light>,
    pub(crate) emitters: Vec<Emitter>,
    pub(crate) markers: Vec<Marker>,
    /// One for each entry of `script`, in the same order.
    pub(crate) beats: Vec<Beat>,
    pub(crate) passages: Vec<Passage>,
    pub(crate) schedule: Schedule,
    pub(crate) captions: Box<dyn CaptionTrack>,
    pub(crate) soundtrack: Arc<Soundtrack>,
    pub(crate) style: Style,
    pub(crate) provenance: Provenance,
    pub(crate) duration: f64,
    pub(crate) fps: f64,
    pub(crate) files: Vec<PathBuf>,
    /// Tells scenes apart by what they were made of when they loaded, wherever their files lie.
    pub(crate) fingerprint: Fingerprint,
    pub(crate) diagnostics: Diagnostics,
}

pub(crate) fn frame_count(duration: f64, fps: f64) -> f64 {
    (duration * fps).round().max(1.0)
}

impl Scene {
    pub(crate) fn actors(&self) -> impl ExactSizeIterator<Item = ObjectId> + Clone + use<> {
        (0..self.objects.raw.partition_point(Object::is_actor)).map(ObjectId)
    }

    pub(crate) fn props(&self) -> impl ExactSizeIterator<Item = ObjectId> + Clone + use<> {
        (self.actors().len()..self.objects.len()).map(ObjectId)
    }

    /// The actor of this name, or the first if no name is given.
    pub(crate) fn actor(&self, name: Option<&str>) -> Result<ObjectId> {
        let Some(first) = self.actors().next() else { return Err(Error::failed("the scene has no actors")) };
        let Some(name) = name else { return Ok(first) };
        let names = || self.actors().map(|actor| self.objects[actor].name.as_str());
        let index: NameIndex<ObjectId> = NameIndex::new(names());
        index.find(name).only().ok_or_else(|| {
            let unknown =
                || format!("there is no actor {}; the actors are {}", quoted(name), listed(names()));
            Error::failed(index.ambiguity(name, "actors").unwrap_or_else(unknown))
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

    /// The length of the film, in seconds.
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
