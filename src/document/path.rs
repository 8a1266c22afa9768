//! Where an actor or prop is over time.

use glam::DVec3;

use super::field::*;
use super::time::FilmTime;
use crate::anim::Ease;
use crate::json::Json;

record! {
    /// A path key says where an actor or prop is at one time. Each field is interpolated between the keys that give it.
    #[derive(Default)]
    pub struct PathKey as "pathKey" {
        /// The key's time, in seconds. Only the first key may leave it out, and is then at 0.
        "t" => t: FilmTime<KeyTime>,
        /// The object's position, in metres. It replaces `position`.
        "pos" => pos: Option<PointOrMarker>,
        /// The object's heading, in degrees. It replaces the Y of the rotation. `auto` faces the way of travel from this
        /// key on, and takes half a second over a corner.
        "rotY" => rot_y: Option<NumberOrAuto>,
        /// The object's rotation, in degrees about X, Y and Z. It replaces `rotation`.
        "rot" => rot: Option<DVec3>,
        /// The object's scale. It replaces `scale`.
        "scale" => scale: Option<Scale>,
        /// Makes the object appear or vanish. Before the first key that gives this, the object is the opposite.
        "visible" => visible: Option<bool>,
        /// Fades the object, and what it carries. At 0 it is hidden.
        "opacity" => opacity: Option<Share>,
        /// A colour that multiplies the object's own.
        "tint" => tint: Option<Colour>,
        /// How the values change between this key and the next. `spline` gives a curved path. The default is `linear`.
        "ease" => ease: Option<Ease>,
    }
}

/// The keys of a `path`, as one curve for each field.
#[derive(Default)]
pub struct Path {
    pub pos: Keys<PointOrMarker>,
    /// `None` is `auto`.
    pub rot_y: Keys<Option<f64>>,
    pub rot: Keys<DVec3>,
    pub scale: Keys<DVec3>,
    pub visible: Keys<bool>,
    pub opacity: Keys<f64>,
    pub tint: Keys<Colour>,
    pub eases: Eases,
}

impl Path {
    pub fn value_count(&self) -> usize {
        let Self { pos, rot_y, rot, scale, visible, opacity, tint, eases: _ } = self;
        pos.len() + rot_y.len() + rot.len() + scale.len() + visible.len() + opacity.len() + tint.len()
    }
}

impl Value for Path {
    type Output = Self;

    fn shape() -> Shape {
        Keyed::<PathKey>::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let mut path = Self::default();
        reader.keys(json, |PathKey { t, pos, rot_y, rot, scale, visible, opacity, tint, ease }| {
            push_key(&mut path.pos, t, pos);
            push_key(&mut path.rot_y, t, rot_y);
            push_key(&mut path.rot, t, rot);
            push_key(&mut path.scale, t, scale);
            push_key(&mut path.visible, t, visible);
            push_key(&mut path.opacity, t, opacity);
            push_key(&mut path.tint, t, tint);
            push_key(&mut path.eases, t, ease);
        });
        Some(path)
    }

    fn write(Self { pos, rot_y, rot, scale, visible, opacity, tint, eases }: &Self) -> Option<String> {
        KeyMerger::new(|t| PathKey { t, ..PathKey::default() })
            .with(pos, |key| &mut key.pos)
            .with(rot_y, |key| &mut key.rot_y)
            .with(rot, |key| &mut key.rot)
            .with(scale, |key| &mut key.scale)
            .with(visible, |key| &mut key.visible)
            .with(opacity, |key| &mut key.opacity)
            .with(tint, |key| &mut key.tint)
            .with(eases, |key| &mut key.ease)
            .into_text()
    }

    fn fallback() -> Option<Self> {
        Some(Self::default())
    }

    fn visit(path: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        for (_, point) in &mut path.pos {
            visitor.point(point, origin);
        }
        fn times<V>(keys: &mut Keys<V>) -> impl Iterator<Item = &mut f64> {
            keys.iter_mut().map(|key| &mut key.0)
        }
        let vectors = times(&mut path.pos).chain(times(&mut path.rot)).chain(times(&mut path.scale));
        for t in vectors
            .chain(times(&mut path.rot_y))
            .chain(times(&mut path.visible))
            .chain(times(&mut path.opacity))
            .chain(times(&mut path.tint))
            .chain(times(&mut path.eases))
        {
            visitor.time(t);
        }
    }
}
