//! Describes the fields of each kind of object. The reader takes its names from these tables, and the JSON Schema is
//! made from them, so the two cannot drift apart.

/// What a value looks like when it is written plainly. The reader takes more, such as numbers in quotes.
#[derive(Clone, Copy)]
pub enum Shape {
    Null,
    Flag,
    Text,
    /// Text that fits this regular expression.
    Pattern(&'static str),
    Colour,
    Number,
    Positive,
    NotNegative,
    /// Ends included.
    Between(f64, f64),
    Whole(u32, u32),
    /// A list of this many numbers.
    Numbers(usize),
    Words(fn() -> Vec<&'static str>),
    List(&'static Shape),
    Tuple(&'static [Shape]),
    /// An object whose keys are the user's names.
    Table(&'static Shape),
    /// An object with these fields, and its name in the schema.
    Form(&'static str, &'static [Field]),
    Either(&'static [Shape]),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
    pub is_required: bool,
}

pub const fn field(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { name, shape, about, is_required: false }
}

pub const fn required(name: &'static str, shape: Shape, about: &'static str) -> Field {
    Field { is_required: true, ..field(name, shape, about) }
}

/// One table after another.
pub const fn joined<const N: usize>(first: &[Field], second: &[Field]) -> [Field; N] {
    assert!(first.len() + second.len() == N);
    let (mut all, mut index) = ([first[0]; N], 0);
    while index < N {
        all[index] = if index < first.len() { first[index] } else { second[index - first.len()] };
        index += 1;
    }
    all
}

/// The words of a table of choices.
pub fn words<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|&(word, _)| word).collect()
}

pub const VECTOR: Shape = Shape::Numbers(3);
pub const SHARE: Shape = Shape::Between(0.0, 1.0);
pub const SCALE: Shape = Shape::Either(&[Shape::Number, VECTOR]);
/// A point, or a marker.
pub const SPOT: Shape = Shape::Either(&[VECTOR, Shape::Pattern("^@")]);
pub const TARGET: Shape = Shape::Either(&[VECTOR, Shape::Text]);
pub const NAMES: Shape = Shape::Either(&[Shape::List(&Shape::Text), Shape::Text]);
pub const EASE: Shape = Shape::Words(|| words(&super::reader::EASES));
const AUTO: Shape = Shape::Words(|| vec!["auto"]);
pub const NUMBER_OR_AUTO: Shape = Shape::Either(&[Shape::Number, AUTO]);

pub const FORMAT: Field = field("format", Shape::Whole(1, 1), "The version of the scene format.");
pub const LABEL: Field = field("name", Shape::Text, "For readers of the file; not used.");
pub const KEY_TIME: Field =
    field("t", Shape::Number, "Seconds. Only a first key may leave it out, and is then at 0.");
pub const KEY_EASE: Field = field("ease", EASE, "How the values change between this key and the next.");
pub const START: Field = field("t", Shape::Number, "When it starts, in seconds. Default 0.");
