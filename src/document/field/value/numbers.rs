//! Flags, numbers and times.

use std::marker::PhantomData;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use super::Value;
use crate::base::diagnostic::Code;
use crate::base::limits;
use crate::document::field::{Origin, Reader, Shape, Visit};
use crate::json::{Json, Place, same_word, writer};

impl Value for bool {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Flag
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        match json.text().trim().to_ascii_lowercase().as_str() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => reader.refuse(json, Code::WrongType, "`true` or `false`"),
        }
    }

    fn write(flag: &Self) -> Option<String> {
        Some(flag.to_string())
    }
}

/// A flag that is kept as the place where it is true.
pub struct PlaceIfTrue;

impl Value for PlaceIfTrue {
    type Output = Place;

    fn shape() -> Shape {
        Shape::Flag
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Place> {
        bool::read(reader, json)?.then(|| json.place())
    }

    fn write(_: &Place) -> Option<String> {
        bool::write(&true)
    }
}

impl Value for f64 {
    type Output = Self;

    fn shape() -> Shape {
        Shape::ANY_NUMBER
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        reader.number(json)
    }

    fn write(number: &Self) -> Option<String> {
        Some(writer::number(*number))
    }
}

/// Makes a type for each range of numbers, from the range and the words that ask for it.
macro_rules! ranges {
    ($($(#[$doc:meta])* $name:ident: $range:expr, $wanted:expr;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Value for $name {
            type Output = f64;

            fn shape() -> Shape {
                Shape::number($range)
            }

            fn read(reader: &mut Reader, json: Json) -> Option<f64> {
                let number = reader.number(json)?;
                if RangeBounds::<f64>::contains(&$range, &number) {
                    Some(number)
                } else {
                    reader.refuse(json, Code::BadValue, $wanted)
                }
            }

            fn write(number: &f64) -> Option<String> {
                f64::write(number)
            }
        }
    )*};
}

ranges! {
    Positive: (Excluded(0.0), Unbounded), "above 0";
    NotNegative: 0.0.., "0 or more";
    Share: 0.0..=1.0, "from 0 to 1";
    /// A field of view, in degrees.
    Fov: (Excluded(0.0), Excluded(180.0)), "above 0 and below 180 degrees";
    /// The whole angle of a cone, in degrees.
    ConeAngle: (Excluded(0.0), Included(180.0)), "above 0 and at most 180 degrees";
    /// Half the angle of a cone, in degrees.
    HalfAngle: 0.0..=180.0, "from 0 to 180 degrees";
    TextSize: 0.1..=16.0, "from 0.1 to 16";
    AspectRatio: 0.1..=10.0, "a width over a height, from 0.1 to 10";
    Saturation: 0.0..=4.0, "from 0 to 4";
    NearDistance: 1e-9.., "at least 1e-9";
    ViewHeight: 1e-9.., "a height of at least 1e-9";
    FrameRate: limits::FPS, &format!("from {} to {}", limits::FPS.start(), limits::FPS.end());
    BoneWeight: 0.0.., "a weight of 0 or more";
}

/// A distance in the world, above 0, in metres. It grows with the set that it is in.
pub struct Length;

impl Value for Length {
    type Output = f64;

    fn shape() -> Shape {
        Positive::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        Positive::read(reader, json)
    }

    fn write(length: &f64) -> Option<String> {
        f64::write(length)
    }

    fn visit(length: &mut f64, visitor: &mut dyn Visit, _: Origin) {
        visitor.length(length);
    }
}

/// A time. It is written with all its digits, since a key must stay on its frame.
pub struct Seconds<V = f64>(PhantomData<V>);

impl<V: Value<Output = f64>> Value for Seconds<V> {
    type Output = f64;

    fn shape() -> Shape {
        V::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        V::read(reader, json)
    }

    fn write(seconds: &f64) -> Option<String> {
        seconds.is_finite().then(|| seconds.to_string())
    }
}

/// The time of a key. It is 0 if it is left out, but is always written.
pub struct KeyTime;

impl Value for KeyTime {
    type Output = f64;

    fn shape() -> Shape {
        f64::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        reader.number(json)
    }

    fn write(t: &f64) -> Option<String> {
        Seconds::<f64>::write(t)
    }

    fn fallback() -> Option<f64> {
        Some(0.0)
    }
}

/// A number that is kept in single precision.
pub struct Single<V>(PhantomData<V>);

impl<V: Value<Output = f64>> Value for Single<V> {
    type Output = f32;

    fn shape() -> Shape {
        V::shape()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f32> {
        Some(V::read(reader, json)? as f32)
    }

    fn write(number: &f32) -> Option<String> {
        Some(writer::number(*number))
    }
}

/// A whole number from `LEAST` to `MOST`. With `IS_BITS`, messages call it a number of bits.
pub struct Whole<const LEAST: u32, const MOST: u32, const IS_BITS: bool = false>;

pub type Bits<const LEAST: u32, const MOST: u32> = Whole<LEAST, MOST, true>;

impl<const LEAST: u32, const MOST: u32, const IS_BITS: bool> Value for Whole<LEAST, MOST, IS_BITS> {
    type Output = u32;

    fn shape() -> Shape {
        Shape::Whole(LEAST..=MOST)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<u32> {
        let number = reader.number(json)?;
        if number.fract() == 0.0 && (f64::from(LEAST)..=f64::from(MOST)).contains(&number) {
            return Some(number as u32);
        }
        let unit = if IS_BITS { " of bits" } else { "" };
        reader.refuse(json, Code::BadValue, &format!("a whole number{unit} from {LEAST} to {MOST}"))
    }

    fn write(number: &u32) -> Option<String> {
        Some(number.to_string())
    }
}

/// A number, or `None` for `auto`.
pub struct NumberOrAuto;

impl Value for NumberOrAuto {
    type Output = Option<f64>;

    fn shape() -> Shape {
        f64::shape().or(Shape::Words(vec!["auto"]))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Option<f64>> {
        let word = json.text();
        if same_word(&word, "auto") {
            Some(None)
        } else if word.starts_with(char::is_alphabetic) {
            reader.refuse(json, Code::WrongType, "a number or `auto`")
        } else {
            reader.number(json).map(Some)
        }
    }

    fn write(number: &Option<f64>) -> Option<String> {
        Some(number.map_or_else(|| writer::text("auto"), writer::number))
    }
}
