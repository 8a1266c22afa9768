//! An actor's `springs`.

use super::Spring;
use super::field::*;
use crate::base::diagnostic::Code;
use crate::json::{Json, Place, Type};

pub enum Springs {
    /// The skeleton's own, with the place where they are asked for.
    Own(Place),
    Listed(Vec<Spring>),
}

impl Value for Springs {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Flag.or(Spring::shape().list())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        const WANTED: &str = r#"a list such as `[{"bone": "tail"}]`, or `true`"#;
        match json.kind() {
            Type::Array | Type::Object => Vec::<Spring>::read(reader, json).map(Self::Listed),
            Type::Bool => PlaceIfTrue::read(reader, json).map(Self::Own),
            _ => reader.refuse(json, Code::WrongType, WANTED),
        }
    }

    fn write(springs: &Self) -> Option<String> {
        match springs {
            Self::Own(place) => PlaceIfTrue::write(place),
            Self::Listed(list) => Vec::<Spring>::write(list),
        }
    }
}
