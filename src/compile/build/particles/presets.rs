//! What an emitter has where it says nothing itself. Each preset is made for a figure of human size, at 320×240.

use glam::Vec3;

use super::shapes::ParticleShape;
use crate::document::Preset;
use crate::scene::{ParticleLook, ParticleMotion};

/// The box of weather that is drawn around the camera, in metres.
const WEATHER_BOX: Vec3 = Vec3::new(12.0, 9.0, 12.0);

pub struct Defaults {
    pub rate: f64,
    /// In degrees.
    pub spread: f64,
    pub motion: ParticleMotion,
    pub look: ParticleLook,
    pub shape: Option<ParticleShape>,
}

impl Defaults {
    pub fn of(preset: Option<Preset>, is_weather: bool) -> Self {
        match preset {
            None => plain(),
            Some(Preset::Fire) => fire(),
            Some(Preset::Smoke) => smoke(),
            Some(Preset::Sparks) => sparks(),
            Some(Preset::Dust) => dust(),
            Some(Preset::Rain) => rain(is_weather),
            Some(Preset::Snow) => snow(is_weather),
            Some(Preset::Magic) => magic(),
        }
    }
}

/// Each colour is written as `0xRRGGBB`.
fn look(sizes: &[f32], colours: &[u32], opacities: &[f32]) -> ParticleLook {
    let colour = |hex: &u32| Vec3::from([16, 8, 0].map(|shift| f32::from((hex >> shift) as u8))) / 255.0;
    ParticleLook {
        sizes: sizes.into(),
        colours: colours.iter().map(colour).collect(),
        opacities: opacities.into(),
        ..ParticleLook::default()
    }
}

fn rising(life: f64, speed: f32, variation: f32) -> ParticleMotion {
    ParticleMotion { life, velocity: Vec3::Y * speed, variation, ..ParticleMotion::default() }
}

fn plain() -> Defaults {
    Defaults {
        rate: 20.0,
        spread: 0.0,
        motion: rising(1.0, 1.0, 0.0),
        look: look(&[0.1], &[0xffffff], &[1.0]),
        shape: Some(ParticleShape::Disc),
    }
}

fn fire() -> Defaults {
    Defaults {
        rate: 75.0,
        spread: 12.0,
        motion: ParticleMotion {
            extent: Vec3::new(0.34, 0.08, 0.34),
            gravity: -1.3,
            sway: 0.06,
            taper: 0.8,
            ..rising(0.8, 0.65, 0.45)
        },
        look: ParticleLook {
            is_additive: true,
            streak: 0.1,
            ..look(
                &[0.26, 0.36, 0.26, 0.15, 0.04],
                &[0xffb040, 0xff8418, 0xff5a0c, 0xe03408, 0x901808],
                &[0.2, 0.6, 0.7, 0.7, 0.4],
            )
        },
        shape: Some(ParticleShape::Flame),
    }
}

fn smoke() -> Defaults {
    Defaults {
        rate: 14.0,
        spread: 14.0,
        motion: ParticleMotion {
            extent: Vec3::new(0.2, 0.1, 0.2),
            drag: 0.1,
            sway: 0.3,
            ..rising(4.0, 0.9, 0.35)
        },
        look: ParticleLook {
            spin: 0.12,
            ..look(&[0.25, 0.7, 1.1, 1.5], &[0x6c6a68, 0xa0a0a4], &[0.0, 0.5, 0.42, 0.3, 0.2, 0.1, 0.0])
        },
        shape: Some(ParticleShape::Puff),
    }
}

fn sparks() -> Defaults {
    Defaults {
        rate: 50.0,
        spread: 42.0,
        motion: ParticleMotion {
            extent: Vec3::splat(0.05),
            gravity: 5.0,
            drag: 0.3,
            ..rising(1.0, 4.2, 0.55)
        },
        look: ParticleLook {
            is_additive: true,
            streak: 0.03,
            twinkle: 0.25,
            ..look(&[0.022, 0.012], &[0xfff4c0, 0xffc040, 0xff7018, 0xc03008], &[1.0, 1.0, 1.0, 0.3])
        },
        shape: None,
    }
}

fn dust() -> Defaults {
    Defaults {
        rate: 24.0,
        spread: 88.0,
        motion: ParticleMotion {
            extent: Vec3::new(0.3, 0.05, 0.3),
            drag: 1.4,
            gravity: 0.08,
            sway: 0.08,
            ..rising(1.6, 1.2, 0.5)
        },
        look: ParticleLook {
            spin: 0.2,
            ..look(&[0.15, 0.5, 0.75], &[0xc4b090, 0xd4c8b0], &[0.1, 0.42, 0.3, 0.14, 0.0])
        },
        shape: Some(ParticleShape::Puff),
    }
}

/// Rain or snow that has a place of its own falls from a square there.
fn falling(is_weather: bool, life: f64, velocity: Vec3) -> ParticleMotion {
    let extent = if is_weather { WEATHER_BOX } else { Vec3::new(4.0, 0.0, 4.0) };
    ParticleMotion { life, extent, velocity, variation: 0.3, ..ParticleMotion::default() }
}

fn rain(is_weather: bool) -> Defaults {
    Defaults {
        rate: if is_weather { 2400.0 } else { 400.0 },
        spread: 1.5,
        motion: falling(is_weather, 1.0, Vec3::new(0.9, -10.0, 0.3)),
        look: ParticleLook { streak: 0.035, ..look(&[0.007], &[0xd0e0f8], &[0.75]) },
        shape: None,
    }
}

fn snow(is_weather: bool) -> Defaults {
    Defaults {
        rate: if is_weather { 600.0 } else { 80.0 },
        spread: 14.0,
        motion: ParticleMotion { sway: 0.25, ..falling(is_weather, 6.0, Vec3::new(0.2, -0.9, 0.05)) },
        look: look(&[0.04], &[0xffffff], &[0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0]),
        shape: Some(ParticleShape::Disc),
    }
}

fn magic() -> Defaults {
    Defaults {
        rate: 26.0,
        spread: 70.0,
        motion: ParticleMotion {
            extent: Vec3::splat(0.55),
            drag: 0.9,
            gravity: -0.35,
            sway: 0.25,
            ..rising(1.8, 0.6, 0.5)
        },
        look: ParticleLook {
            is_additive: true,
            twinkle: 0.45,
            ..look(&[0.05, 0.26, 0.2, 0.04], &[0xa0f0ff, 0x40b0ff, 0x9050ff, 0xff40c0], &[1.0, 1.0, 0.9, 0.3])
        },
        shape: Some(ParticleShape::Star),
    }
}
