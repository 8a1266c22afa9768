//! Emitters of particles.

use std::marker::PhantomData;

use glam::DVec3;

use super::Texture;
use super::acting::checked_until;
use super::field::*;
use super::material::ModelFlipbook;
use super::scene::Label;
use super::time::FilmTime;
use crate::base::diagnostic::{Code, Finding};
use crate::draw::BlendMode;
use crate::json::{Json, Type};

record! {
    /// An emitter gives off particles: small pictures that face the camera. A preset changes the defaults below.
    pub struct Emitter as "emitter" {
        /// A ready-made effect, which the other fields change.
        "preset" => preset: Option<Preset>,
        /// When the emitter starts, in seconds. Without it, a stream is already running when the film starts, and a burst is
        /// at 0.
        "t" => t: Option<FilmTime>,
        /// When the emitter stops, in seconds. Its particles live on. The default is never.
        "until" => until: Option<FilmTime>,
        /// The number of particles in each second. The default is `20`.
        "rate" => rate: Option<Positive>,
        /// Makes one burst of this many particles at `t`, in place of a stream.
        "count" => count: Option<Whole<1, 1_000_000_000>>,
        /// Where particles start. They stay behind when it moves. The default is `[0, 0, 0]`, or for rain and snow without a
        /// `box`, all around the camera.
        "pos" => pos: Option<Target>,
        /// The actor, prop or `actor/bone` that carries the emitter. `pos`, and a `velocity` that you write, are then relative
        /// to that holder.
        "attach" => attach: Option<Reference>,
        /// The size of the volume in which particles start, in metres along the world's axes. The default is `0`.
        "box" => extent: Option<Extent>,
        /// How long each particle lasts, in seconds. The default is `1`.
        "life" => life: Option<Seconds<Positive>>,
        /// How particles set off, in metres a second. The default is `[0, 1, 0]`.
        "velocity" => velocity: Option<DVec3>,
        /// The half angle of the cone around `velocity` in which they set off, in degrees. The default is `0`.
        "spread" => spread: Option<HalfAngle>,
        /// How fast they gain speed downward, in metres a second squared. The default is `0`.
        "gravity" => gravity: Option<f64>,
        /// A particle's width in metres, or a list of widths that is spread over its life. The default is `0.1`.
        "size" => sizes: Option<OverLife<Single<NotNegative>>>,
        /// A particle's colour, or a list of colours that is spread over its life. The default is `white`.
        "color" => colours: Option<OverLife<Colour>>,
        /// A particle's opacity, or a list of opacities that is spread over its life. The default is `1`.
        "opacity" => opacities: Option<OverLife<Single<Share>>>,
        /// The image on each particle, with its partial alpha. The default is a disc.
        "texture" => texture: Option<Texture>,
        /// Shows one cell of the texture at a time, by a particle's age. Without `fps` or `keys`, it plays once in a life.
        "flipbook" => flipbook: Option<ModelFlipbook>,
        /// With `add`, particles glow. With `alpha`, they cover what is behind them, and take the scene's light. The default
        /// is `alpha`.
        "blend" => blend: Option<ParticleBlend>,
        /// Chooses the random numbers. The default is the emitter's place in the list, counted from 0.
        "seed" => seed: Option<Whole<0, 1_000_000_000>>,
        /// Multiplies every size and speed, so that `0.08` makes a candle of a fire.
        "scale" => scale: Length = 1.0,
        label: Group<Label>,
        place: Here,
    }
    check check_emitter;
    holder attach;
}

fn check_emitter(emitter: &mut Emitter, reader: &mut Reader, members: &Members) {
    if let (Some(start), Some(until)) = (emitter.t, emitter.until) {
        emitter.until = checked_until(start, until, reader, members);
    }
    if emitter.count.is_some() {
        for json in ["rate", "until"].into_iter().filter_map(|key| members.get(key)) {
            let finding = Finding::warning(Code::Overridden, "is not used, because `count` makes one burst");
            reader.report.add_for_field(finding.help("for a stream, remove `count`"), &json);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Preset {
    Fire,
    Smoke,
    Sparks,
    Dust,
    Rain,
    Snow,
    Magic,
}

impl Preset {
    pub const NAMES: [(&str, Self); 7] = [
        ("fire", Self::Fire),
        ("smoke", Self::Smoke),
        ("sparks", Self::Sparks),
        ("dust", Self::Dust),
        ("rain", Self::Rain),
        ("snow", Self::Snow),
        ("magic", Self::Magic),
    ];
}

words!(Preset => Preset: Preset::NAMES);

impl Emitter {
    /// Whether it falls all around the camera.
    pub fn is_weather(&self) -> bool {
        matches!(self.preset, Some(Preset::Rain | Preset::Snow))
            && self.pos.is_none()
            && self.attach.is_none()
            && self.extent.is_none()
    }
}

pub struct ParticleBlend;

words!(ParticleBlend => BlendMode: [("alpha", BlendMode::Alpha), ("add", BlendMode::Add)]);

/// The size of a box, or of a cube.
pub struct Extent;

impl Value for Extent {
    type Output = DVec3;

    fn shape() -> Shape {
        NotNegative::shape().times(3).titled("[width, height, depth]").or(NotNegative::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        let size = Scale::read(reader, json)?;
        if size.min_element() >= 0.0 {
            Some(size)
        } else {
            reader.refuse(json, Code::BadValue, "a size of 0 or more")
        }
    }

    fn write(size: &DVec3) -> Option<String> {
        DVec3::write(size)
    }
}

/// One value, or a list of at least one.
pub struct OverLife<V>(PhantomData<V>);

impl<V: Value> Value for OverLife<V> {
    type Output = Vec<V::Output>;

    fn shape() -> Shape {
        V::shape().or(V::shape().list_of(1..=usize::MAX))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        // One colour may be a list too, but of numbers.
        let is_one = json.kind() != Type::Array
            || V::shape().may_hold(json)
                && json.items().next().is_some_and(|item| item.kind() == Type::Number);
        if is_one {
            return Some(vec![V::read(reader, json)?]);
        }
        if json.items().next().is_none() {
            return reader.refuse(json, Code::WrongLength, "one value, or a list of them");
        }
        Some(reader.items::<V>(json)).filter(|values| !values.is_empty())
    }

    fn write(values: &Self::Output) -> Option<String> {
        Vec::<V>::write(values)
    }
}
