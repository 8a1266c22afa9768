//! Actors and props.

use std::sync::LazyLock;

use glam::{DAffine3, DVec3, IVec3};

use super::field::*;
use super::{Acting, Attach, Flipbook, Model, Path, Seat, Texture};
use crate::base::diagnostic::Fault;
use crate::json::{Json, Located, Type, writer};
use crate::scene::{Billboard, MaterialOverride, Scenery};

const IN_OBJECT: &str = "an entry of `actors` or `props`";

record! {
    /// An actor, which has no `scenery`, or a prop, which has no `acting`.
    #[derive(Default)]
    pub struct Object {
        /// The name by which `look`, `attach` and messages refer to the object. The default is its model's name, or else
        /// `actor1`, `prop1` and so on.
        "name" => name: Option<Name>,
        /// The object's shape: a model, an entry of `models`, `builtin:humanoid`, or a JSON, glTF, GLB, FBX, OBJ, VRM,
        /// Blockbench, VOX or BVH file. Only an actor that has a `skeleton` may leave it out.
        "model" => model: InlineOrFile<Model>; hint IN_OBJECT,
        /// An image that replaces the model's textures: a PNG, JPEG, GIF, BMP, TGA, WebP or KTX2 file, or a base64 data URL.
        "texture" => texture: Option<Texture>; hint IN_OBJECT,
        /// Where the model's origin is, in metres. The model is scaled, then rotated, and then moved here.
        "position" => position: AlwaysWritten<PointOrMarker> = PointOrMarker::default(),
        /// With `ground`, each Y of the object's position and path is a height above the floor there. With `feet`, it is
        /// the level of the floor, and planted feet and springs find the real floor near it. The default is `absolute`.
        "anchor" => anchor: Option<Located<Anchor>>,
        /// The prop on top of which the object rests. Its position is then an offset from the middle of that top.
        "on" => on: Option<Reference>,
        /// The object's rotation, in degrees about X, Y and Z. The default is none, or the facing of its marker.
        "rotation" => rotation: Option<DVec3>,
        /// The object's scale. One that mirrors the model keeps its faces pointing outward. The default is `1`.
        "scale" => scale: Option<Scale>,
        /// Keys that move, turn, scale, fade, tint or hide the object over time.
        "path" => path: Path; hint IN_OBJECT,
        /// Scales the model to this height at rest, in metres, and stands it on y = 0, before it is placed.
        "height" => height: Option<Located<Positive>>; hint IN_OBJECT,
        /// The names of the model's meshes or parts that are left out. A `*` in a name stands for any text.
        "hide" => hide: OneOrList<Located<String>>; hint IN_OBJECT,
        /// The names of the only meshes or parts that are kept. A `*` in a name stands for any text. The default is all.
        "only" => only: OneOrList<Located<String>>; hint IN_OBJECT,
        /// The point of the model that is at `position`, and that the object turns about, such as a door's hinge. The default
        /// is the model's origin.
        "pivot" => pivot: Option<DVec3>; hint IN_OBJECT,
        /// The actor, prop or `actor/bone` that carries the object. Its position, rotation and scale are then relative
        /// to that holder. A list of keys changes the holder during the film.
        "attach" => attach: Option<Attach>,
        /// Draws a soft blob shadow under the object. It falls only on props and on actors without bones. A number is
        /// the blob's radius, and `true` fits it to the model. The default is `false`.
        "shadow" => shadow: Option<ShadowRadius>,
        /// The fault codes that `rigreel check` should not report about this object.
        "allow" => allow: OneOrList<Fault>,
        /// Turns the object's +Z to face the camera. `upright` turns it about Y alone. The default is the model's.
        "billboard" => billboard: Option<Billboard>,
        /// Shows one cell of the texture at a time, in place of any flipbook of the model. A list gives its meshes one each.
        "flipbook" => flipbooks: OneOrMore<Flipbook>,
        material: Group<MaterialOverride>,
        /// Where an actor sits on the prop. The default is found from its mesh.
        "seat" => seat: Option<Seat>,
        /// Repeats the prop in rows.
        "array" => array: Option<Array>,
        scenery: Group<Scenery>,
        acting: Group<Acting>,
        /// For a prop of a set, from the set's space to world space.
        set_to_world: Unwritten<Option<DAffine3>>,
        /// `None` for the actor that is put together from separate files.
        place: Option<Here>,
    }
    holder attach;
}

record! {
    /// The fields that only a prop has.
    impl Scenery {
        /// Turns the prop without end, in degrees a second about X, Y and Z.
        "spin" => spin: DVec3 = DVec3::ZERO,
        /// After its last key, the prop's path goes on from this time, in seconds, without end.
        "loopFrom" => loop_from: Option<Seconds>,
        /// Hides the prop when the camera is further than this from its origin, in metres.
        "drawRange" => draw_range: Option<Length>,
        /// Makes the prop a skybox: centred on the camera, unlit, and behind everything but the sky. Orthographic views
        /// and exports leave it out.
        "backdrop" => is_backdrop: bool = false,
    }
}

record! {
    /// An array makes copies of a prop, along the prop's own axes. The copies of `post` are named `post.2`, `post.3` and so on.
    pub struct Array as "array" {
        /// How many there are along X, Y and Z, with the prop itself.
        "count" => count: ArrayCounts,
        /// The distance from each to the next along X, Y and Z, in metres. The default is the prop's size.
        "step" => step: Option<DVec3>,
        place: Here,
    }
}

pub struct ArrayCounts;

type ArrayCount = Whole<1, 1_000_000_000>;

impl Value for ArrayCounts {
    type Output = IVec3;

    fn shape() -> Shape {
        ArrayCount::shape().times(3).titled("[x, y, z]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<IVec3> {
        let [x, y, z] = reader.tuple(json, "`[x, y, z]`")?.map(|json| ArrayCount::read(reader, json));
        Some(IVec3::new(x? as i32, y? as i32, z? as i32))
    }

    fn write(counts: &IVec3) -> Option<String> {
        Some(writer::row(counts.to_array().map(|count| count.to_string())))
    }
}

static ACTOR: LazyLock<Form> = LazyLock::new(|| {
    let mut fields = Object::form().fields_without(Scenery::form());
    fields.retain(|field| !["seat", "array"].contains(&field.line.key));
    Form { name: "actor", about: "An actor is an object with bones, which motions can move.", fields }
});

static PROP: LazyLock<Form> = LazyLock::new(|| {
    let mut fields = Object::form().fields_without(Acting::form());
    for field in &mut fields {
        field.is_required |= field.line.key == "model";
    }
    Form { name: "prop", about: "A prop is an object that moves only as a whole.", fields }
});

impl Object {
    pub fn has_anchor(&self, anchor: Anchor) -> bool {
        self.anchor.as_ref().is_some_and(|written| written.value == anchor)
    }

    pub fn walk(&mut self, visitor: &mut dyn Visit) {
        self.visit_fields(visitor, Origin::Scene);
    }
}

impl Readable for Object {
    const KIND: Kind = Kind::Actor;
}

/// An actor.
impl Value for Object {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Record(&ACTOR)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let members = reader.members(json, &ACTOR)?;
        // A skeleton alone can still be posed, checked and looked at.
        if !members.has("skeleton") {
            reader.require(&members, "model");
        }
        reader.record(&members)
    }

    fn write(object: &Self) -> Option<String> {
        Some(Entries::of(object).into_text())
    }

    fn visit(object: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        object.visit_fields(visitor, origin);
    }
}

pub struct Prop;

impl Value for Prop {
    type Output = Object;

    fn shape() -> Shape {
        Shape::Record(&PROP)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Object> {
        let members = reader.members(json, &PROP)?;
        reader.record(&members)
    }

    fn write(prop: &Object) -> Option<String> {
        Object::write(prop)
    }

    fn visit(prop: &mut Object, visitor: &mut dyn Visit, origin: Origin) {
        prop.visit_fields(visitor, origin);
    }
}

/// What the floor has to do with an object's height. `absolute` is read as no anchor.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    Ground,
    Feet,
}

const ANCHORS: [(&str, Option<Anchor>); 3] =
    [("ground", Some(Anchor::Ground)), ("absolute", None), ("feet", Some(Anchor::Feet))];

impl Value for Anchor {
    type Output = Self;

    fn shape() -> Shape {
        shape_of_words(&ANCHORS)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        reader.word(json, &ANCHORS)?
    }

    fn write(anchor: &Self) -> Option<String> {
        write_word(&ANCHORS, &Some(*anchor))
    }
}

/// The radius of a blob shadow, or zero to fit the model.
pub struct ShadowRadius;

impl Value for ShadowRadius {
    type Output = f64;

    fn shape() -> Shape {
        Shape::Flag.or(Positive::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        match json.kind() {
            Type::Number => Positive::read(reader, json),
            _ => bool::read(reader, json)?.then_some(0.0),
        }
    }

    fn write(radius: &f64) -> Option<String> {
        if *radius == 0.0 { bool::write(&true) } else { f64::write(radius) }
    }
}
