//! Moves, turns and multiplies the fields of an entry, however they are written: once or in keys, as numbers or as an
//! offset from a marker. A format that has no keys or markers meets only the plain cases.

use glam::{DQuat, DVec3};

use crate::base::error::{Error, Result};
use crate::document::PointOrMarker;
use crate::json::patch::{Node, Patch, vector_source};
use crate::json::writer;

/// Offsets from a marker that are this many metres apart are the same.
const SAME_OFFSET: f64 = 1e-6;

/// The field of this name in each key of an object's `path` or a light's `keys`.
pub fn in_keys<'a>(owner: Node<'a>, name: &str) -> Vec<Node<'a>> {
    let keys = owner.list("path").into_iter().chain(owner.list("keys"));
    keys.filter_map(|key| key.field(name)).collect()
}

/// Moves the position in the field `name`, and the position in each key.
pub fn move_position(patch: &mut Patch, owner: Node, name: &str, by: DVec3) {
    let key_positions = in_keys(owner, "pos");
    match owner.field(name) {
        Some(position) => match position.vector() {
            Some(point) => patch.set_vector(owner, name, point + by, DVec3::ZERO),
            None => move_marker_offset(patch, position, by),
        },
        None if key_positions.is_empty() => patch.set_vector(owner, name, DVec3::ZERO + by, DVec3::ZERO),
        None => {}
    }
    for position in key_positions {
        move_point(patch, position, by);
    }
}

/// Moves three numbers, or an offset from a marker.
pub fn move_point(patch: &mut Patch, position: Node, by: DVec3) {
    match position.vector() {
        Some(point) => patch.vector(position, point + by),
        None => move_marker_offset(patch, position, by),
    }
}

/// Moves each point that a light looks at. A target that is named stays its target.
pub fn move_look(patch: &mut Patch, owner: Node, by: DVec3) {
    for look in owner.field("look").into_iter().chain(in_keys(owner, "look")) {
        if let Some(point) = look.vector() {
            patch.vector(look, point + by);
        }
    }
}

/// Rewrites `@name` or `@name + [x, y, z]`. Any other text is left alone.
pub fn move_marker_offset(patch: &mut Patch, position: Node, by: DVec3) {
    if by == DVec3::ZERO {
        return;
    }
    let parse = |text: &str| {
        let parsed = PointOrMarker::parse(text, &position.json.place())?;
        Some((parsed.marker?.value, parsed.offset))
    };
    let Some((marker, old_offset)) = parse(&position.json.text()) else { return };
    let offset = old_offset + by;
    // A position that comes back to what is saved gets its old spelling back.
    let text = if let Some(saved) = position.saved_text()
        && let Some((saved_marker, saved_offset)) = parse(&saved)
        && saved_marker == marker
        && saved_offset.abs_diff_eq(offset, SAME_OFFSET)
    {
        saved
    } else if offset.abs_diff_eq(DVec3::ZERO, SAME_OFFSET) {
        format!("@{marker}")
    } else {
        format!("@{marker} + {}", vector_source(offset))
    };
    patch.replace(position, writer::text(&text));
}

/// Turns the point or direction in a spot light's field `name` about the vertical through `pivot`.
pub fn turn_aim(patch: &mut Patch, light: Node, name: &str, pivot: DVec3, degrees: f64) -> Result<()> {
    if let Some(aim) = light.field(name)
        && let Some(point) = aim.vector()
    {
        patch.vector(aim, pivot + DQuat::from_rotation_y(degrees.to_radians()) * (point - pivot));
        Ok(())
    } else {
        Err(Error::failed("only a spot light that looks at a point can be turned"))
    }
}

/// Multiplies a field of one number or several, and the same field in each key.
pub fn multiply(patch: &mut Patch, owner: Node, name: &str, default: f64, ratio: f64) {
    let key_values = in_keys(owner, name);
    match owner.field(name) {
        Some(value) => match value.number() {
            Some(number) => patch.set_number(owner, name, number * ratio, default),
            None => multiply_numbers(patch, value, ratio),
        },
        None if key_values.is_empty() => patch.set_number(owner, name, default * ratio, default),
        None => {}
    }
    for value in key_values {
        multiply_numbers(patch, value, ratio);
    }
}

/// `value` is a number or a list of them.
fn multiply_numbers(patch: &mut Patch, value: Node, ratio: f64) {
    for node in value.items().into_iter().chain([value]) {
        if let Some(number) = node.number() {
            patch.number(node, number * ratio);
        }
    }
}
