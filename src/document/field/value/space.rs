//! Vectors, rotations, points and targets.

use glam::{DQuat, DVec3, DVec4};

use super::{Reference, Value};
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::document::field::{Origin, Reader, Shape, Visit};
use crate::json::{Json, Located, Place, Type, writer};

/// Three numbers that stay as they are when a set is placed, such as angles or a point in model space.
impl Value for DVec3 {
    type Output = Self;

    fn shape() -> Shape {
        Shape::ANY_NUMBER.times(3).titled("[x, y, z]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        reader.numbers(json, "`[x, y, z]`").map(Self::from)
    }

    fn write(vector: &Self) -> Option<String> {
        Some(writer::numbers(vector.to_array()))
    }
}

/// It is given unit length.
impl Value for DQuat {
    type Output = Self;

    fn shape() -> Shape {
        Shape::NotZero(4).titled("[x, y, z, w]")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        match DVec4::from(reader.numbers(json, "`[x, y, z, w]`")?).try_normalize() {
            Some(unit) => Some(Self::from_vec4(unit)),
            None => reader.refuse(json, Code::BadValue, "a quaternion that is not all zeros"),
        }
    }

    fn write(rotation: &Self) -> Option<String> {
        Some(writer::numbers(rotation.to_array()))
    }
}

/// One factor for all three axes, or one for each.
pub struct Scale;

impl Value for Scale {
    type Output = DVec3;

    fn shape() -> Shape {
        f64::shape().or(DVec3::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        if json.kind() == Type::Array {
            DVec3::read(reader, json)
        } else {
            reader.number(json).map(DVec3::splat)
        }
    }

    fn write(scale: &DVec3) -> Option<String> {
        DVec3::write(scale)
    }
}

/// A point that may be given by a marker.
#[derive(Clone, Default)]
pub struct PointOrMarker {
    /// The marker's name, without its `@`.
    pub marker: Option<Located<String>>,
    /// From the marker, or else from the origin.
    pub offset: DVec3,
}

impl From<DVec3> for PointOrMarker {
    fn from(offset: DVec3) -> Self {
        Self { marker: None, offset }
    }
}

impl PointOrMarker {
    /// From `@name` or `@name + [x, y, z]`. `None` without the `@`.
    pub fn parse(text: &str, place: &Place) -> Option<Self> {
        let text = text.strip_prefix('@')?;
        let (name, offset) = split_offset(text).unwrap_or((text, DVec3::ZERO));
        Some(Self { marker: Some(place.of(name.to_owned())), offset })
    }
}

/// The two parts of `name + [x, y, z]`.
pub fn split_offset(text: &str) -> Option<(&str, DVec3)> {
    let (before, offset) = text.split_at(text.rfind('[')?);
    let name = before.trim_end().strip_suffix('+')?.trim_end();
    let offset = DVec3::from_array(serde_json::from_str(offset).ok()?);
    (offset.abs().max_element() <= limits::NUMBER).then_some((name, offset))
}

impl Value for PointOrMarker {
    type Output = Self;

    fn shape() -> Shape {
        DVec3::shape().or(Shape::Pattern("^@").titled("`@marker`"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() != Type::String {
            return DVec3::read(reader, json).map(Self::from);
        }
        Self::parse(&json.text(), &json.place())
            .or_else(|| reader.refuse(json, Code::WrongType, "`[x, y, z]`, or a marker such as `\"@spawn\"`"))
    }

    fn write(point: &Self) -> Option<String> {
        let offset = DVec3::write(&point.offset)?;
        Some(match &point.marker {
            None => offset,
            Some(marker) if point.offset == DVec3::ZERO => writer::text(&format!("@{}", marker.value)),
            Some(marker) => writer::text(&format!("@{} + {offset}", marker.value)),
        })
    }

    fn visit(point: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        visitor.point(point, origin);
    }
}

/// What something looks at or reaches for.
#[derive(Clone)]
pub enum Target {
    Point(DVec3),
    /// An actor, a prop, a bone or a marker. It may end in an offset, as in `ada/head + [0, 0.1, 0]`.
    Name(Located<String>),
}

impl Value for Target {
    type Output = Self;

    fn shape() -> Shape {
        DVec3::shape().or(Shape::Text).titled("target")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        match json.kind() {
            Type::Array => DVec3::read(reader, json).map(Self::Point),
            Type::String => Reference::read(reader, json).map(Self::Name),
            _ => reader.refuse(json, Code::WrongType, "`[x, y, z]` or the name of an actor, prop or bone"),
        }
    }

    fn write(target: &Self) -> Option<String> {
        match target {
            Self::Point(point) => DVec3::write(point),
            Self::Name(name) => Reference::write(name),
        }
    }

    fn visit(target: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        match target {
            Self::Point(position) => {
                let mut point = PointOrMarker::from(*position);
                visitor.point(&mut point, origin);
                *position = point.offset;
            }
            Self::Name(name) => {
                let length = split_offset(&name.value).map_or(name.value.len(), |(name, _)| name.len());
                let offset = name.value.split_off(length);
                Reference::visit(name, visitor, origin);
                name.value.push_str(&offset);
            }
        }
    }
}
