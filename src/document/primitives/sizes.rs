//! The sizes of parts, each of which has a short form. All give a width, a height and a depth, in model space.

use glam::{DVec2, DVec3};

use crate::base::diagnostic::Code;
use crate::document::field::*;
use crate::json::{Json, Type, writer};

/// A list with one of these `counts` of numbers, which `wanted` puts in words. A lone number needs no brackets.
fn read_numbers<V: Value<Output = f64>>(
    reader: &mut Reader,
    json: Json,
    counts: [usize; 2],
    wanted: &str,
) -> Option<Vec<f64>> {
    let items: Vec<_> = match json.kind() {
        Type::Array => json.items().collect(),
        Type::Object => return reader.refuse(json, Code::WrongType, wanted),
        _ => vec![json],
    };
    if !counts.contains(&items.len()) {
        return reader.refuse(json, Code::WrongLength, wanted);
    }
    items.into_iter().map(|item| V::read(reader, item)).collect()
}

fn full_size() -> Shape {
    Positive::shape().times(3).titled("[width, height, depth]")
}

pub struct BoxSize;

impl Value for BoxSize {
    type Output = DVec3;

    fn shape() -> Shape {
        full_size().or(Positive::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        Some(match read_numbers::<Positive>(reader, json, [1, 3], "`[width, height, depth]`")?[..] {
            [side] => DVec3::splat(side),
            ref size => DVec3::from_slice(size),
        })
    }

    fn write(size: &DVec3) -> Option<String> {
        DVec3::write(size)
    }
}

pub struct CylinderSize;

impl Value for CylinderSize {
    type Output = DVec3;

    fn shape() -> Shape {
        Positive::shape()
            .times(2)
            .titled("[radius, height]")
            .or(full_size())
            .or(Positive::shape().titled("radius"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        if json.kind() == Type::Number {
            return SphereSize::read(reader, json);
        }
        let wanted = "`[radius, height]` or `[width, height, depth]`";
        Some(match read_numbers::<Positive>(reader, json, [2, 3], wanted)?[..] {
            [radius, height] => DVec3::new(2.0 * radius, height, 2.0 * radius),
            ref size => DVec3::from_slice(size),
        })
    }

    fn write(size: &DVec3) -> Option<String> {
        DVec3::write(size)
    }
}

pub struct SphereSize;

impl Value for SphereSize {
    type Output = DVec3;

    fn shape() -> Shape {
        Positive::shape().titled("radius").or(full_size())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        Some(
            match read_numbers::<Positive>(reader, json, [1, 3], "a radius or `[width, height, depth]`")?[..]
            {
                [radius] => DVec3::splat(2.0 * radius),
                ref size => DVec3::from_slice(size),
            },
        )
    }

    fn write(size: &DVec3) -> Option<String> {
        DVec3::write(size)
    }
}

pub struct PlaneSize;

impl Value for PlaneSize {
    type Output = DVec3;

    fn shape() -> Shape {
        Positive::shape().times(2).titled("[width, depth]").or(Positive::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec3> {
        let sides = read_numbers::<Positive>(reader, json, [1, 2], "`[width, depth]`")?;
        Some(DVec3::new(sides[0], 0.0, sides[sides.len() - 1]))
    }

    fn write(size: &DVec3) -> Option<String> {
        Some(writer::numbers([size.x, size.z]))
    }
}

/// The size of a part's top divided by that of its bottom, along X and Z.
pub struct Taper;

impl Value for Taper {
    type Output = DVec2;

    fn shape() -> Shape {
        NotNegative::shape().or(NotNegative::shape().times(2).titled("[x, z]"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec2> {
        let ratios = read_numbers::<NotNegative>(reader, json, [1, 2], "one number or `[x, z]`")?;
        Some(DVec2::new(ratios[0], ratios[ratios.len() - 1]))
    }

    fn write(taper: &DVec2) -> Option<String> {
        Some(if taper.x == taper.y { writer::number(taper.x) } else { writer::numbers(taper.to_array()) })
    }
}
