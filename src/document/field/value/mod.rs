//! The types of fields. Each holds a rule: what a value looks like, and how it is read and written.

mod collections;
mod colour;
mod ease;
mod numbers;
mod space;
mod text;

use std::marker::PhantomData;
use std::sync::Arc;

pub use collections::*;
pub use colour::*;
#[cfg(any(feature = "preview", test))]
pub use ease::*;
pub use numbers::*;
pub use space::*;
pub use text::*;

use super::{Members, Origin, Readable, Reader, Record, Shape, Visit};
use crate::base::diagnostic::Code;
use crate::json::{Json, Located, Type, writer};

pub trait Value {
    /// What a struct holds for a field of this type.
    type Output;

    /// Whether the field must be given, although it has a fallback.
    const IS_REQUIRED: bool = false;

    /// Whether the field is written even when it has its default.
    const IS_ALWAYS_WRITTEN: bool = Self::IS_REQUIRED;

    fn shape() -> Shape;

    /// `None` if the report says why not, or if the value means the same as leaving the field out.
    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output>;

    /// As JSON text. `None` leaves the field out.
    fn write(value: &Self::Output) -> Option<String>;

    /// What stands in when the field is left out or unreadable. A field with no fallback and no default is required.
    fn fallback() -> Option<Self::Output> {
        None
    }

    fn visit(_value: &mut Self::Output, _visitor: &mut dyn Visit, _origin: Origin) {}
}

/// A field that may be left out.
impl<V: Value> Value for Option<V> {
    type Output = Option<V::Output>;

    fn shape() -> Shape {
        V::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        V::read(reader, json).map(Some)
    }

    fn write(value: &Self::Output) -> Option<String> {
        V::write(value.as_ref()?)
    }

    fn fallback() -> Option<Self::Output> {
        Some(None)
    }

    fn visit(value: &mut Self::Output, visitor: &mut dyn Visit, origin: Origin) {
        if let Some(value) = value {
            V::visit(value, visitor, origin);
        }
    }
}

/// A value that keeps its place, for the messages of later passes.
impl<V: Value> Value for Located<V> {
    type Output = Located<V::Output>;

    fn shape() -> Shape {
        V::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        Some(Located { value: V::read(reader, json)?, place: json.place() })
    }

    fn write(located: &Self::Output) -> Option<String> {
        V::write(&located.value)
    }

    fn visit(located: &mut Self::Output, visitor: &mut dyn Visit, origin: Origin) {
        V::visit(&mut located.value, visitor, origin);
    }
}

/// A field that is written even when it has its default, because scripts look for it in what `import` writes.
pub struct AlwaysWritten<V, const IS_REQUIRED: bool = false>(PhantomData<V>);

/// A field that must be given, but whose absence does not stop the rest of its object from being checked.
pub type Required<V> = AlwaysWritten<V, true>;

impl<V: Value, const IS_REQUIRED: bool> Value for AlwaysWritten<V, IS_REQUIRED> {
    type Output = V::Output;
    const IS_REQUIRED: bool = IS_REQUIRED;
    const IS_ALWAYS_WRITTEN: bool = true;

    fn shape() -> Shape {
        V::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<V::Output> {
        V::read(reader, json)
    }

    fn write(value: &V::Output) -> Option<String> {
        V::write(value)
    }

    fn fallback() -> Option<V::Output> {
        V::fallback()
    }

    fn visit(value: &mut V::Output, visitor: &mut dyn Visit, origin: Origin) {
        V::visit(value, visitor, origin);
    }
}

/// An item of a list or table that may be `null`.
pub struct Nullable<V>(PhantomData<V>);

impl<V: Value> Value for Nullable<V> {
    type Output = Option<V::Output>;

    fn shape() -> Shape {
        V::shape().or(Shape::Null)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        if json.kind() == Type::Null { Some(None) } else { V::read(reader, json).map(Some) }
    }

    fn write(value: &Self::Output) -> Option<String> {
        Some(writer::or_null(value.as_ref().and_then(V::write)))
    }
}

/// A record, or a file name that is short for one with only a `file`.
pub struct FileOr<R>(PhantomData<R>);

impl<R: Record + Value<Output = R>> Value for FileOr<R> {
    type Output = R;

    fn shape() -> Shape {
        R::shape().or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<R> {
        match json.kind() {
            Type::String => reader.record(&Members::only("file", json, R::form())),
            _ => R::read(reader, json),
        }
    }

    fn write(record: &R) -> Option<String> {
        R::write(record)
    }

    fn visit(record: &mut R, visitor: &mut dyn Visit, origin: Origin) {
        R::visit(record, visitor, origin);
    }
}

/// Something that is written in place or in a file of its own.
#[derive(Default)]
pub enum InlineOrFile<T> {
    #[default]
    Absent,
    Inline(Arc<T>),
    File(Located<String>),
    /// Given, but already reported as unreadable. Checks that need it are skipped.
    Broken,
}

// Deriving this would ask for `T: Clone`.
impl<T> Clone for InlineOrFile<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Absent => Self::Absent,
            Self::Inline(value) => Self::Inline(Arc::clone(value)),
            Self::File(name) => Self::File(name.clone()),
            Self::Broken => Self::Broken,
        }
    }
}

impl<T: Readable> Value for InlineOrFile<T> {
    type Output = Self;

    fn shape() -> Shape {
        T::shape().or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        let read = match json.kind() {
            Type::String => FileName::read(reader, json).map(Self::File),
            Type::Object => T::read(reader, json).map(|value| Self::Inline(value.into())),
            _ => reader.refuse(
                json,
                Code::WrongType,
                &format!("{} in braces, or a file name", T::KIND.with_article()),
            ),
        };
        Some(read.unwrap_or(Self::Broken))
    }

    fn write(value: &Self) -> Option<String> {
        match value {
            Self::Inline(value) => T::write(value),
            Self::File(name) => FileName::write(name),
            Self::Absent | Self::Broken => None,
        }
    }

    fn fallback() -> Option<Self> {
        Some(Self::Absent)
    }

    fn visit(value: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
        if let Self::Inline(value) = value {
            T::visit_inline(value, visitor, origin);
        }
    }
}
