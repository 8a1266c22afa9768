//! Text, names, and words from a fixed list.

use super::Value;
use crate::base::diagnostic::{Code, Fault};
use crate::document::field::{Origin, Reader, Shape, Visit};
use crate::json::{Json, Located, Type, writer};

impl Value for String {
    type Output = Self;

    fn shape() -> Shape {
        Shape::Text
    }

    /// A number counts as text, since some tools number their bones.
    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        match json.kind() {
            Type::String | Type::Number => Some(json.text().into_owned()),
            _ => reader.refuse(json, Code::WrongType, "text in double quotes"),
        }
    }

    fn write(text: &Self) -> Option<String> {
        Some(writer::text(text))
    }
}

/// Text that counts as left out if it is empty.
pub struct Name;

impl Value for Name {
    type Output = String;

    fn shape() -> Shape {
        Shape::Text
    }

    fn read(reader: &mut Reader, json: Json) -> Option<String> {
        String::read(reader, json).filter(|name| !name.is_empty())
    }

    fn write(name: &String) -> Option<String> {
        String::write(name)
    }
}

/// The name of a file or a folder, relative to the file that gives it.
pub struct FileName;

impl Value for FileName {
    type Output = Located<String>;

    fn shape() -> Shape {
        Shape::Text.titled("file name")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Located<String>> {
        Located::<String>::read(reader, json)
    }

    fn write(name: &Located<String>) -> Option<String> {
        String::write(&name.value)
    }
}

/// The name of an actor or a prop, or `actor/bone`.
pub struct Reference;

impl Value for Reference {
    type Output = Located<String>;

    fn shape() -> Shape {
        Shape::Text.titled("name")
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Located<String>> {
        Located::<String>::read(reader, json)
    }

    fn write(name: &Located<String>) -> Option<String> {
        String::write(&name.value)
    }

    fn visit(name: &mut Located<String>, visitor: &mut dyn Visit, _: Origin) {
        visitor.reference(&mut name.value);
    }
}

/// Makes a [`Value`] of a type, from a table of words and what each stands for. Of two words for one thing, the
/// first is written. The words `true` and `false` are JSON's own.
macro_rules! words {
    ($rule:ty => $output:ty: $choices:expr) => {
        impl Value for $rule {
            type Output = $output;

            fn shape() -> Shape {
                shape_of_words(&$choices)
            }

            fn read(reader: &mut Reader, json: $crate::json::Json) -> Option<$output> {
                reader.word(json, &$choices)
            }

            fn write(value: &$output) -> Option<String> {
                write_word(&$choices, value)
            }
        }
    };
}
pub(crate) use words;

fn is_flag(word: &str) -> bool {
    matches!(word, "true" | "false")
}

pub fn shape_of_words<T>(choices: &[(&'static str, T)]) -> Shape {
    let words: Vec<_> = choices.iter().map(|&(word, _)| word).filter(|word| !is_flag(word)).collect();
    if words.len() < choices.len() { Shape::Flag.or(Shape::Words(words)) } else { Shape::Words(words) }
}

/// `None` if no word stands for the value.
pub fn write_word<T: PartialEq>(choices: &[(&str, T)], value: &T) -> Option<String> {
    let &(word, _) = choices.iter().find(|(_, meaning)| meaning == value)?;
    Some(if is_flag(word) { word.to_owned() } else { writer::text(word) })
}

words!(Fault => Fault: Fault::CODES[..]);
