//! Eases, by name or as a cubic Bézier curve.

use super::{Value, shape_of_words, write_word};
use crate::anim::Ease;
use crate::base::diagnostic::Code;
use crate::document::field::{Reader, Shape};
use crate::json::{Json, Type, writer};

pub const NAMED_EASES: [(&str, Ease); 8] = [
    ("smooth", Ease::Smooth),
    ("linear", Ease::Linear),
    ("step", Ease::Step),
    ("in", Ease::In),
    ("out", Ease::Out),
    ("spline", Ease::Spline),
    ("back", Ease::Back),
    ("bounce", Ease::Bounce),
];

impl Value for Ease {
    type Output = Self;

    fn shape() -> Shape {
        let [x, y] = [Shape::number(0.0..=1.0), Shape::number(-Ease::MAX_HANDLE..=Ease::MAX_HANDLE)];
        let handles = Shape::Tuple(vec![x.clone(), y.clone(), x, y]).titled("[x1, y1, x2, y2]");
        shape_of_words(&NAMED_EASES).or(handles)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.kind() != Type::Array {
            return reader.word(json, &NAMED_EASES);
        }
        let handles: [f64; 4] = reader.numbers(json, "`[x1, y1, x2, y2]`")?;
        let is_allowed = |&[x, y]: &[f64; 2]| (0.0..=1.0).contains(&x) && y.abs() <= Ease::MAX_HANDLE;
        if !handles.as_chunks().0.iter().all(is_allowed) {
            let wanted = "`[x1, y1, x2, y2]`, with each x from 0 to 1 and each y from -10 to 10";
            return reader.refuse(json, Code::BadValue, wanted);
        }
        Some(Self::Bezier(handles.map(|number| number as f32)))
    }

    fn write(ease: &Self) -> Option<String> {
        match *ease {
            Self::Bezier(handles) => Some(writer::numbers(handles)),
            _ => write_word(&NAMED_EASES, ease),
        }
    }
}

/// The `ease` of a key or a motion in a scene that has loaded.
#[cfg(any(feature = "preview", test))]
pub fn written_ease(owner: Json) -> Option<Ease> {
    Ease::read(&mut Reader { report: &mut crate::base::diagnostic::Report::default() }, owner.field("ease")?)
}

#[cfg(feature = "preview")]
pub fn ease_source(ease: Ease) -> String {
    Ease::write(&ease).unwrap_or_default()
}
