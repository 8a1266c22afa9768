//! A frame's particles. Each is a closed-form function of its emitter's seed, its number and its age, so nothing is simulated.

mod trail;

use std::ops::{Add, Mul, Range, Sub};

use glam::{DAffine3, DVec3, Mat3, Vec2, Vec3};

use self::trail::{Place, Trail};
use super::Frame;
use crate::base::math::mixed_bits;
use crate::draw::{DrawList, Particle};
use crate::scene::{Emission, Emitter, ParticleLook, ParticleMotion, ParticleSource};

/// The middle of the weather is this share of its box ahead of the camera.
const WEATHER_AHEAD: f32 = 0.42;
/// Weather fades out toward the lens from this depth, in metres, since a drop there would fill the picture.
const WEATHER_NEAR: f32 = 1.0;
/// A particle has no normal, and takes this share of a lamp's light.
const LAMPLIGHT_SHARE: f32 = 0.7;

/// The memory that is kept from frame to frame.
#[derive(Default)]
pub struct Particles {
    trails: Vec<Trail>,
    unsorted: Vec<Particle>,
    /// A depth in the high half, inverted, and an index into `unsorted` in the low half.
    order: Vec<u64>,
}

/// How one frame sees and lights particles.
struct Viewer<'a> {
    list: &'a DrawList,
    /// In world space.
    position: DVec3,
    world_to_camera: Mat3,
    /// How far ahead the camera looks.
    focus: f32,
    /// The ambient light and the sun.
    daylight: f32,
}

impl Particles {
    /// Sets the list's particles, once its view and its lights are set. `focus` is the distance of what the camera looks at.
    pub fn fill(
        &mut self,
        list: &mut DrawList,
        emitters: &[Emitter],
        frame: &Frame,
        world_to_camera: DAffine3,
        focus: f64,
    ) {
        let lighting = &list.lighting;
        let viewer = Viewer {
            list,
            position: world_to_camera.matrix3.transpose() * -world_to_camera.translation,
            world_to_camera: world_to_camera.matrix3.as_mat3(),
            focus: focus as f32,
            daylight: lighting.ambient + (1.0 - lighting.ambient) * lighting.sun.length(),
        };
        let t = frame.time();
        let mut past = frame.at(t);
        self.trails.resize_with(emitters.len(), Trail::default);
        self.unsorted.clear();
        for (emitter, trail) in emitters.iter().zip(&mut self.trails) {
            if !emitter.span().contains(&t) {
                continue;
            }
            let births = emitter.emission.span();
            trail.cover(emitter, births.start.max(t - emitter.motion.life)..births.end.min(t), &mut past);
            let flight = Flight::new(emitter, &viewer);
            let (numbers, first_birth, interval) = living(emitter, t);
            for number in numbers {
                let birth = first_birth + number as f64 * interval;
                self.unsorted
                    .extend(flight.particle(number, (t - birth).max(0.0) as f32, || trail.at(birth)));
            }
        }
        self.order.clear();
        let key =
            |(particle, index): (&Particle, u64)| u64::from(!(-particle.centre.z).to_bits()) << 32 | index;
        self.order.extend(self.unsorted.iter().zip(0..).map(key));
        self.order.sort_unstable();
        list.particles.clear();
        list.particles.extend(self.order.iter().map(|&key| self.unsorted[key as u32 as usize]));
    }
}

/// The numbers of the particles that may be alive, when number 0 is born, and the seconds from each birth to the next.
fn living(emitter: &Emitter, t: f64) -> (Range<i64>, f64, f64) {
    match &emitter.emission {
        &Emission::Burst { t, count } => (0..count.into(), t, 0.0),
        Emission::Stream { span, rate } => {
            let origin = if span.start.is_finite() { span.start } else { 0.0 };
            let first = ((span.start.max(t - emitter.motion.life) - origin) * rate).ceil();
            let end = (((t - origin) * rate).floor() + 1.0).min(((span.end - origin) * rate).ceil());
            (first as i64..end as i64, origin, 1.0 / rate)
        }
    }
}

/// What all of an emitter's particles share in one frame.
struct Flight<'a> {
    viewer: &'a Viewer<'a>,
    motion: ParticleMotion,
    look: &'a ParticleLook,
    seed: u64,
    /// The velocity, and two vectors as long as it is, at right angles to it and each other.
    cone: [Vec3; 3],
    /// For weather: the least corner of the box that is drawn, from the camera, and that corner's place within a box.
    weather: Option<(Vec3, Vec3)>,
}

impl<'a> Flight<'a> {
    fn new(emitter: &'a Emitter, viewer: &'a Viewer) -> Self {
        let mut motion = emitter.motion;
        let view = &viewer.list.view;
        let weather = matches!(emitter.source, ParticleSource::AroundCamera).then(|| {
            let mut ahead = WEATHER_AHEAD * motion.extent.min_element();
            if view.far.is_some() {
                ahead = viewer.focus;
                motion.extent =
                    motion.extent.max(Vec3::splat(2.0 * (view.centre() / view.focal).max_element()));
            }
            let corner = viewer.world_to_camera.row(2) * -ahead - motion.extent / 2.0;
            (corner, (viewer.position + corner.as_dvec3()).rem_euclid(motion.extent.as_dvec3()).as_vec3())
        });
        let (first, second) = motion.velocity.normalize_or(Vec3::Y).any_orthonormal_pair();
        let speed = motion.velocity.length();
        let cone = [motion.velocity, first * speed, second * speed];
        Self { viewer, motion, look: &emitter.look, seed: mixed_bits(emitter.seed), cone, weather }
    }

    /// `None` if it is dead, or cannot be seen. `birthplace` is where the emitter was.
    #[inline]
    fn particle(&self, number: i64, age: f32, birthplace: impl FnOnce() -> Place) -> Option<Particle> {
        let Self { motion, look, viewer, .. } = self;
        let bits = mixed_bits(self.seed.wrapping_add((number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)));
        let [x, y, z, lean, around] = shares(bits);
        let [for_life, for_speed, for_size, phase, for_spin] = shares(mixed_bits(bits));
        let varied = |share: f32| 1.0 - motion.variation * share;
        let lived = age / (motion.life as f32 * varied(for_life));
        if lived >= 1.0 {
            return None;
        }
        let place = birthplace();

        let mut velocity = self.cone[0];
        if motion.spread_cosine < 1.0 {
            let cosine = 1.0 - lean * (1.0 - motion.spread_cosine);
            let sideways = on_circle(around) * (1.0 - cosine * cosine).max(0.0).sqrt();
            velocity = velocity * cosine + self.cone[1] * sideways.x + self.cone[2] * sideways.y;
        }
        let velocity = velocity * varied(for_speed);
        let velocity = place.rotation.map_or(velocity, |rotation| rotation * velocity);
        let slowing = 1.0 / (1.0 + motion.drag * age);
        let mut sway = Vec2::ZERO;
        if motion.sway > 0.0 {
            sway = on_circle(phase + age * (0.25 + 0.5 * for_spin)) * (motion.sway * lived);
        }
        let offset = (Vec3::new(x, y, z) - 0.5) * motion.extent * (1.0 - motion.taper * lived)
            + velocity * (age * slowing)
            + Vec3::new(sway.x, -0.5 * motion.gravity * age * age, sway.y);
        let from_camera = match self.weather {
            Some((corner, shift)) => {
                corner + ((offset - shift) / motion.extent).map(fraction) * motion.extent
            }
            None => (place.position - viewer.position).as_vec3() + offset,
        };
        let centre = viewer.world_to_camera * from_camera;
        if !(centre.is_finite() && -centre.z >= viewer.list.view.near) {
            return None;
        }

        let mut size = Vec2::splat(over_life(&look.sizes, lived) * varied(for_size));
        let mut up = Vec2::Y;
        if look.streak > 0.0 {
            let now = velocity * (slowing * slowing) - Vec3::Y * (motion.gravity * age);
            let streak = (viewer.world_to_camera * now).truncate() * look.streak;
            up = streak.normalize_or(Vec2::Y);
            size.y += streak.length();
        } else if look.spin > 0.0 {
            up = on_circle(phase + age * look.spin * (2.0 * for_spin - 1.0));
        }
        let mut opacity = over_life(&look.opacities, lived)
            * place.opacity
            * viewer.clarity(centre, self.weather.is_some());
        if look.twinkle > 0.0 {
            opacity *= 1.0 - look.twinkle * (0.5 + 0.5 * on_circle(phase + age * (3.0 + 4.0 * for_spin)).x);
        }
        let colour = over_life(&look.colours, lived);
        (opacity > 0.0).then(|| Particle {
            centre,
            up,
            size,
            colour: if look.is_additive { colour } else { (colour * viewer.light_at(centre)).min(Vec3::ONE) },
            opacity: opacity.min(1.0),
            is_additive: look.is_additive,
            texture: look
                .flipbook
                .as_ref()
                .map(|flipbook| flipbook.cell_in_life(age, lived))
                .or(look.texture),
        })
    }
}

impl Viewer<'_> {
    /// The share of a particle's opacity that fog leaves, and that weather keeps near the lens.
    fn clarity(&self, centre: Vec3, is_weather: bool) -> f32 {
        let list = self.list;
        let unfogged =
            list.lighting.fog.map_or(1.0, |fog| ((fog.end + centre.z) * fog.density).clamp(0.0, 1.0));
        let is_near_lens = is_weather && list.view.far.is_none();
        if is_near_lens {
            unfogged * (-centre.z * (2.0 / WEATHER_NEAR) - 1.0).clamp(0.0, 1.0)
        } else {
            unfogged
        }
    }

    fn light_at(&self, centre: Vec3) -> Vec3 {
        let mut light = Vec3::splat(self.daylight);
        for lamp in &self.list.lamps {
            let ray = centre - lamp.position;
            let distance = ray.length().max(f32::MIN_POSITIVE);
            let nearness = 1.0 - distance * lamp.inverse_range;
            if nearness > 0.0 {
                let cone = ((ray.dot(lamp.direction) / distance - lamp.cone_cosine) * lamp.cone_sharpness)
                    .clamp(0.0, 1.0);
                light += lamp.colour * (LAMPLIGHT_SHARE * nearness * nearness * cone);
            }
        }
        light
    }
}

/// Five numbers in 0..1, from 12 bits each.
fn shares(bits: u64) -> [f32; 5] {
    [0, 12, 24, 36, 48].map(|shift| ((bits >> shift) as i32 & 0xfff) as f32 / 4096.0)
}

/// In 0..=1. Without SSE4.1, `floor` is a call.
fn fraction(value: f32) -> f32 {
    let rest = value - value as i32 as f32;
    rest + f32::from(rest < 0.0)
}

/// A unit vector, about this many turns round. Parabolas stand in for the sine and cosine, which would take most of the time.
fn on_circle(turns: f32) -> Vec2 {
    let wave = |turns: f32| {
        let across = 2.0 * fraction(turns) - 1.0;
        across * (1.0 - across.abs())
    };
    Vec2::new(wave(turns + 0.25), wave(turns)).normalize()
}

/// `lived` is in 0..1.
fn over_life<V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>>(
    values: &[V],
    lived: f32,
) -> V {
    let last = values.len() - 1;
    if last == 0 {
        return values[0];
    }
    let position = lived * last as i32 as f32;
    let index = (position as i32 as usize).min(last);
    values[index] + (values[(index + 1).min(last)] - values[index]) * (position - index as i32 as f32)
}
