//! What carries an actor, a prop or a light, which may change during the film.

use glam::DVec3;

use super::field::*;
use super::time::FilmTime;
use crate::json::{Json, Located, Type};

record! {
    /// An attach key gives an actor, a prop or a light a new holder, or lets it go. It keeps its place in the world and
    /// its size. Before the first key, it has no holder.
    pub struct AttachKey as "attachKey" {
        /// The key's time, in seconds. A key at or before 0 is a plain `attach`. Only the first key may leave it out, and
        /// is then at 0.
        "t" => t: FilmTime<KeyTime>,
        /// The actor, prop or `actor/bone` that is the holder from now on. The default, or `null`, is none.
        "to" => to: Option<Reference>,
        /// Where its origin settles, in metres, relative to the new holder or else to the world. The default is where it
        /// is.
        "pos" => pos: Option<PointOrMarker>,
        /// The rotation at which it settles, in degrees about X, Y and Z, relative to the new holder or else to the world.
        /// The default is the one that it has.
        "rot" => rot: Option<DVec3>,
        /// The seconds that it takes to settle at `pos` and `rot`.
        "fade" => fade: Seconds<NotNegative> = 0.0,
        place: Here,
    }
    holder to;
}

/// One holder's name, or a list of keys.
pub struct Attach {
    /// In the order in which they are written. There is at least one.
    pub keys: Vec<AttachKey>,
}

impl AttachKey {
    pub fn settles(&self) -> bool {
        self.pos.is_some() || self.rot.is_some()
    }
}

impl Attach {
    /// The holder when the film starts.
    pub fn first_holder(&self) -> Option<&Located<String>> {
        self.keys.iter().filter(|key| key.t <= 0.0).max_by(|a, b| a.t.total_cmp(&b.t))?.to.as_ref()
    }

    /// Each key says for itself what its `pos` is measured from.
    pub fn walk(&mut self, visitor: &mut dyn Visit) {
        Keyed::<AttachKey>::visit(&mut self.keys, visitor, Origin::Scene);
    }
}

impl From<Located<String>> for Attach {
    fn from(holder: Located<String>) -> Self {
        let place = holder.place.clone();
        Self { keys: vec![AttachKey { t: 0.0, to: Some(holder), pos: None, rot: None, fade: 0.0, place }] }
    }
}

impl Value for Attach {
    type Output = Self;

    fn shape() -> Shape {
        Reference::shape().or(Keyed::<AttachKey>::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() != Type::Array {
            return Reference::read(reader, json).map(Self::from);
        }
        let keys = Keyed::<AttachKey>::read(reader, json)?;
        (!keys.is_empty()).then_some(Self { keys })
    }

    fn write(attach: &Self) -> Option<String> {
        match &attach.keys[..] {
            [key] if key.t <= 0.0 && !key.settles() => Reference::write(key.to.as_ref()?),
            _ => Keyed::<AttachKey>::write(&attach.keys),
        }
    }

    fn visit(attach: &mut Self, visitor: &mut dyn Visit, _: Origin) {
        attach.walk(visitor);
    }
}
