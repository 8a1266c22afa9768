//! Point lights and spot lights.

use super::Attach;
use super::field::*;
use super::scene::Label;
use super::time::FilmTime;
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::json::{Json, writer};

record! {
    /// A light shines from one point, in all directions or in a cone.
    #[derive(Default)]
    pub struct Light as "light" {
        /// A glTF file whose lights take the place of this one, as `file.glb` or `file.glb#name`.
        "from" => from: Option<FileName>,
        /// The kind of light. The default is `spot` if it has a `look` or an `angle`.
        "type" => kind: Option<LightKind>,
        /// The actor, prop or `actor/bone` that carries the light. Its points are then relative to that holder. A
        /// list of keys changes the holder during the film.
        "attach" => attach: Option<Attach>,
        /// The share of the light that comes and goes.
        "flicker" => flicker: Share = 0.0,
        /// Whether the light casts shadows, and so does not pass through walls. The default is `false`.
        "shadows" => shadows: Option<PlaceIfTrue>,
        /// Keys that change the light over time.
        "keys" => keys: Keyed<LightKey>,
        label: Group<Label>,
        /// These act as a key at time 0.
        initial: Group<LightValues>,
        place: Option<Here>,
    }
    check check_light;
    holder attach;
}

record! {
    /// A light key says how a light is at one time. Each field is interpolated between the keys that give it, and starts
    /// from the light's own value. So the defaults below apply only where neither the light nor any key gives the field.
    pub struct LightKey as "lightKey" {
        /// The key's time, in seconds. Only the first key may leave it out, and is then at 0.
        "t" => t: FilmTime<KeyTime>,
        /// How the values change between this key and the next. The default is `linear`.
        "ease" => ease: Option<Ease>,
        values: Group<LightValues>,
    }
}

record! {
    /// The fields of a light that its keys can change.
    #[derive(Default)]
    pub struct LightValues {
        /// Where the light is, in metres. The default is `[0, 0, 0]`.
        "pos" => pos: Option<PointOrMarker>,
        /// What a spot light points at. The default is down, or along its holder's +Z.
        "look" => look: Option<Target>,
        /// The light's colour. The default is `white`.
        "color" => colour: Option<Colour>,
        /// The light's brightness. The default is `1`.
        "intensity" => intensity: Option<NotNegative>,
        /// The distance at which the light has faded out, in metres. At a distance d, its strength is (1 − d/`range`)².
        /// The default is `10`.
        "range" => range: Option<Length>,
        /// The whole angle of a spot light's cone, in degrees. The outer two fifths of it are soft. The default is `45`.
        "angle" => angle: Option<ConeAngle>,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LightKind {
    Point,
    Spot,
}

words!(LightKind => LightKind: [("point", LightKind::Point), ("spot", LightKind::Spot)]);

/// The file says where its lights are.
fn check_light(light: &mut Light, reader: &mut Reader, members: &Members) {
    if light.from.is_none() {
        return;
    }
    for json in ["type", "attach", "keys", "pos", "look"].into_iter().filter_map(|name| members.get(name)) {
        reader.report.add_for_field(
            Finding::warning(Code::Overridden, "is not used, because `from` places the lights"),
            &json,
        );
    }
}

impl Light {
    pub fn from_json(json: Json, report: &mut Report) -> Option<Self> {
        Self::read(&mut Reader { report }, json)
    }

    pub fn is_spot(&self) -> bool {
        let is_aimed = |values: &LightValues| values.look.is_some() || values.angle.is_some();
        match self.kind {
            Some(kind) => kind == LightKind::Spot,
            None => is_aimed(&self.initial) || self.keys.iter().any(|key| is_aimed(&key.values)),
        }
    }

    pub fn eases(&self) -> Eases {
        self.keys.iter().filter_map(|key| Some((key.t, key.ease?))).collect()
    }
}

/// All of a scene's lights.
pub struct Lights;

impl Value for Lights {
    type Output = Vec<Light>;

    fn shape() -> Shape {
        Light::shape().list_of(0..=limits::LIGHTS)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<Light>> {
        let lights = reader.items::<Light>(json);
        if lights.len() > limits::LIGHTS {
            let message = format!("has {} lights, over the limit of {}", lights.len(), limits::LIGHTS);
            reader.report.add_for_field(Finding::error(Code::Limit, message), &json);
        }
        Some(lights)
    }

    /// An empty list is written too, since it turns off the lamps of the sets.
    fn write(lights: &Vec<Light>) -> Option<String> {
        writer::or_empty(Vec::<Light>::write(lights))
    }

    fn visit(lights: &mut Vec<Light>, visitor: &mut dyn Visit, origin: Origin) {
        Vec::<Light>::visit(lights, visitor, origin);
    }
}
