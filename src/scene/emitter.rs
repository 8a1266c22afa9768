//! A source of particles, with its preset applied and its names resolved.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Flipbook, Target};
use crate::base::ids::TextureId;

pub struct Emitter {
    pub emission: Emission,
    pub source: ParticleSource,
    pub motion: ParticleMotion,
    pub look: ParticleLook,
    pub seed: u64,
}

pub enum Emission {
    Burst {
        t: f64,
        count: u32,
    },
    /// Particles a second, in a span whose ends may be infinite.
    Stream {
        span: Range<f64>,
        rate: f64,
    },
}

/// Where the middle of the box is that particles start in.
#[derive(Clone, Copy)]
pub enum ParticleSource {
    /// A point, or something that may move.
    At(Target),
    /// A point in the space of a holder. With `turns_velocity`, the velocity is in that space too.
    Held { holder: Target, offset: DVec3, turns_velocity: bool },
    /// Weather: the box repeats throughout the world, and one box's worth is drawn, ahead of the camera.
    AroundCamera,
}

/// In metres and seconds, along the world's axes.
#[derive(Clone, Copy, Default)]
pub struct ParticleMotion {
    /// The longest life.
    pub life: f64,
    /// The size of the box.
    pub extent: Vec3,
    pub velocity: Vec3,
    /// The cosine of the cone's half angle.
    pub spread_cosine: f32,
    pub gravity: f32,
    /// The most by which a particle's life, speed and size each fall short of the emitter's, as a share.
    pub variation: f32,
    /// After `t`, the velocity has carried it as far as it would in `t / (1 + drag × t)` without any.
    pub drag: f32,
    /// How far it wanders from side to side by the end of its life.
    pub sway: f32,
    /// The share of its first offset in the box that it loses over its life, as the tongues of a flame draw together.
    pub taper: f32,
}

/// Each list has at least one value, and is spread evenly over a particle's life.
#[derive(Default)]
pub struct ParticleLook {
    /// Widths, in metres.
    pub sizes: Vec<f32>,
    pub colours: Vec<Vec3>,
    pub opacities: Vec<f32>,
    pub is_additive: bool,
    pub texture: Option<TextureId>,
    /// Its time is a particle's age. Without keys or a rate, it plays once in a life.
    pub flipbook: Option<Arc<Flipbook>>,
    /// It is drawn as long as it moves in this many seconds.
    pub streak: f32,
    /// The most turns that it makes in a second. If there are any, it also starts at any angle.
    pub spin: f32,
    /// The share of its opacity that comes and goes.
    pub twinkle: f32,
}

impl Emitter {
    /// When it may have particles alive.
    pub fn span(&self) -> Range<f64> {
        let births = self.emission.span();
        births.start..births.end + self.motion.life
    }

    /// The most particles that it has alive at once.
    pub fn most_alive(&self) -> f64 {
        match &self.emission {
            &Emission::Burst { count, .. } => count.into(),
            Emission::Stream { span, rate } => (rate * self.motion.life.min(span.end - span.start)).ceil(),
        }
    }
}

impl Emission {
    /// From the first birth to the last.
    pub fn span(&self) -> Range<f64> {
        match self {
            &Self::Burst { t, .. } => t..t,
            Self::Stream { span, .. } => span.clone(),
        }
    }
}
