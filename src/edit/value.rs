//! The values that an edit writes into a field, and the numbers that it reads from one.

use glam::DVec3;

use super::fields;
use crate::base::diagnostic::decimal;
pub use crate::json::patch::number_of;
use crate::json::patch::{Node, Patch, number_source, vector_source};
use crate::json::{Json, Type, writer};

/// A ten-thousandth is finer than any frame shows, and keeps a scene readable.
const PLACES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Number(f64),
    Vector(DVec3),
    /// A point that has moved `by` this much. If it is written from a marker, it stays so.
    Point {
        at: DVec3,
        by: DVec3,
    },
    Text(String),
    /// Any JSON.
    Source(String),
    /// The field is removed.
    Absent,
}

impl NewValue {
    pub fn flag(is_on: bool) -> Self {
        Self::Source(is_on.to_string())
    }

    /// `None` for `Absent`.
    pub(super) fn source(&self) -> Option<String> {
        match self {
            &Self::Number(number) => Some(number_source(rounded(number))),
            &Self::Vector(vector) | &Self::Point { at: vector, .. } => {
                Some(vector_source(vector.map(rounded)))
            }
            Self::Text(text) => Some(writer::text(text)),
            Self::Source(source) => Some(source.clone()),
            Self::Absent => None,
        }
    }

    /// Only the numbers that change are rewritten.
    pub(super) fn write(&self, patch: &mut Patch, owner: Node, name: &str) {
        match (owner.field(name), self.source()) {
            (Some(node), Some(source)) => self.replace(patch, node, source),
            (Some(node), None) => patch.remove(owner, node),
            (None, Some(source)) => patch.add_field(owner, name, &source),
            (None, None) => {}
        }
    }

    pub(super) fn replace(&self, patch: &mut Patch, node: Node, source: String) {
        let unless_same = |old: f64, new: f64| if rounded(old) == rounded(new) { old } else { rounded(new) };
        match (self, node.number(), node.vector()) {
            (&Self::Number(new), Some(old), _) => patch.number(node, unless_same(old, new)),
            (&Self::Vector(new) | &Self::Point { at: new, .. }, _, Some(old)) => {
                patch.vector(node, DVec3::from([0, 1, 2].map(|axis| unless_same(old[axis], new[axis]))));
            }
            (&Self::Point { by, .. }, ..) if node.json.text().starts_with('@') => {
                fields::move_marker_offset(patch, node, by.map(rounded));
            }
            _ => patch.replace(node, source),
        }
    }
}

pub fn rounded(number: f64) -> f64 {
    decimal(number, PLACES).parse().unwrap_or(number)
}

/// Three numbers, or one that stands for all three.
pub fn vector_of(json: Json) -> Option<DVec3> {
    if json.kind() != Type::Array {
        return number_of(json).map(DVec3::splat);
    }
    let numbers: Option<Vec<_>> = json.items().map(number_of).collect();
    Some(DVec3::from_array(numbers?.try_into().ok()?))
}

/// The elements of a field that is a list. There are none if it is anything else.
pub fn list_in<'a>(owner: Json<'a>, name: &str) -> impl Iterator<Item = Json<'a>> + use<'a> {
    owner.field(name).filter(|list| list.kind() == Type::Array).into_iter().flat_map(Json::items)
}
