//! The shapes of values, and the JSON Schema that is made from them.

use std::ops::{Bound, RangeBounds, RangeInclusive};

use serde_json::{Map, Value as JsonValue, json};

use super::{Field, Form, Record};
use crate::base::limits;
use crate::document::Scene;
use crate::json::{Json, Type};

/// What a value looks like when it is written plainly. The reader takes more, such as numbers in quotes.
#[derive(Clone)]
pub enum Shape {
    Null,
    Flag,
    Text,
    /// Text that fits this regular expression.
    Pattern(&'static str),
    Words(Vec<&'static str>),
    Colour,
    /// Its least and its greatest value. No number may pass `limits::NUMBER`.
    Number(Bound<f64>, Bound<f64>),
    Whole(RangeInclusive<u32>),
    /// A list of this many numbers, which are not all zero.
    NotZero(usize),
    /// Its items, and how many there may be.
    List(Box<Shape>, RangeInclusive<usize>),
    Tuple(Vec<Shape>),
    /// An object whose keys are the user's names.
    Table(Box<Shape>),
    Record(&'static Form),
    Either(Vec<Shape>),
    /// With the few words that the manual gives as its type.
    Titled(&'static str, Box<Shape>),
}

impl Shape {
    pub const ANY_NUMBER: Self = Self::Number(Bound::Unbounded, Bound::Unbounded);

    pub fn number(range: impl RangeBounds<f64>) -> Self {
        Self::Number(range.start_bound().cloned(), range.end_bound().cloned())
    }

    /// A list of any length.
    pub fn list(self) -> Self {
        self.list_of(0..=usize::MAX)
    }

    pub fn list_of(self, counts: RangeInclusive<usize>) -> Self {
        Self::List(self.into(), counts)
    }

    /// A list of exactly `count` of this shape.
    pub fn times(self, count: usize) -> Self {
        self.list_of(count..=count)
    }

    pub fn table(self) -> Self {
        Self::Table(self.into())
    }

    pub fn or(self, other: Self) -> Self {
        match self {
            Self::Either(mut choices) => {
                choices.push(other);
                Self::Either(choices)
            }
            first => Self::Either(vec![first, other]),
        }
    }

    pub fn titled(self, title: &'static str) -> Self {
        Self::Titled(title, self.into())
    }

    /// The forms of the outermost objects that it may be or hold.
    pub fn forms(&self) -> Vec<&'static Form> {
        match self {
            Self::Record(form) => vec![form],
            Self::List(inner, _) | Self::Table(inner) | Self::Titled(_, inner) => inner.forms(),
            Self::Tuple(inner) | Self::Either(inner) => inner.iter().flat_map(Self::forms).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the value is of the right JSON type. Its range, its words and its items are not looked at.
    pub fn may_hold(&self, value: Json) -> bool {
        let kind = value.kind();
        match self {
            Self::Null => kind == Type::Null,
            Self::Flag => matches!(value.raw(), "true" | "false"),
            Self::Text | Self::Pattern(_) | Self::Words(_) => kind == Type::String,
            Self::Colour => matches!(kind, Type::String | Type::Array),
            Self::Number(..) | Self::Whole(_) => kind == Type::Number,
            Self::NotZero(_) | Self::List(..) | Self::Tuple(_) => kind == Type::Array,
            Self::Table(_) | Self::Record(_) => kind == Type::Object,
            Self::Either(choices) => choices.iter().any(|choice| choice.may_hold(value)),
            Self::Titled(_, inner) => inner.may_hold(value),
        }
    }
}

/// The JSON Schema (draft 7) of a scene file, with a description of every field.
///
/// Its `definitions` also describe the files that hold one `actor`, `model`, `skeleton`, `motion` or `camera`.
pub fn schema() -> String {
    let mut writer = SchemaWriter::default();
    let mut root = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "rigreel scene",
        // Not in the standard, but they stop VS Code from marking what rigreel reads.
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    merge(&mut root, writer.object(Scene::form()));
    root["definitions"] = writer.definitions.into();
    format!("{root:#}")
}

#[derive(Default)]
struct SchemaWriter {
    definitions: Map<String, JsonValue>,
}

impl SchemaWriter {
    fn object(&mut self, form: &Form) -> JsonValue {
        let properties: Map<_, _> =
            form.fields.iter().map(|field| (field.line.key.to_owned(), self.property(field))).collect();
        let mut object = json!({
            "description": form.about.trim(),
            "type": "object",
            "properties": properties,
            "patternProperties": {r"^(_|x-|\$schema$)": {}},
            "additionalProperties": false,
        });
        let required: Vec<_> =
            form.fields.iter().filter(|field| field.is_required).map(|field| field.line.key).collect();
        if !required.is_empty() {
            object["required"] = required.into();
        }
        object
    }

    fn property(&mut self, field: &Field) -> JsonValue {
        let about = field.line.about.trim();
        let mut property = match field.default.as_deref() {
            None | Some("{}" | "null") => json!({"description": about}),
            Some(default) => json!({
                "description": format!("{about} The default is `{}`.", default.trim_matches('"')),
                "default": serde_json::from_str::<JsonValue>(default).expect("the writer gives JSON"),
            }),
        };
        merge(&mut property, self.shape(&(field.shape)()));
        property
    }

    fn shapes(&mut self, shapes: &[Shape]) -> JsonValue {
        shapes.iter().map(|shape| self.shape(shape)).collect()
    }

    fn shape(&mut self, shape: &Shape) -> JsonValue {
        match shape {
            Shape::Null => json!({"type": "null"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Text => json!({"type": "string"}),
            Shape::Pattern(pattern) => json!({"type": "string", "pattern": pattern}),
            Shape::Words(words) => json!({"enum": words}),
            Shape::Colour => self.defined("color", |writer| writer.shape(&colour())),
            &Shape::Number(least, most) => number(least, most),
            Shape::Whole(range) => {
                json!({"type": "integer", "minimum": range.start(), "maximum": range.end()})
            }
            &Shape::NotZero(count) => {
                let mut list = self.shape(&Shape::ANY_NUMBER.times(count));
                list["not"] = json!({"const": vec![0; count]});
                list
            }
            Shape::List(item, counts) => list(self.shape(item), counts),
            Shape::Tuple(items) => list(self.shapes(items), &(items.len()..=items.len())),
            Shape::Table(value) => json!({"type": "object", "additionalProperties": self.shape(value)}),
            Shape::Record(form) => self.defined(form.name, |writer| writer.object(form)),
            Shape::Either(choices) => json!({"anyOf": self.shapes(choices)}),
            Shape::Titled(title, inner) => {
                let mut titled = json!({"title": title});
                merge(&mut titled, self.shape(inner));
                titled
            }
        }
    }

    /// A reference to the definition, which is made when it is first needed.
    fn defined(&mut self, name: &str, define: impl FnOnce(&mut Self) -> JsonValue) -> JsonValue {
        if !self.definitions.contains_key(name) {
            let definition = define(self);
            self.definitions.insert(name.to_owned(), definition);
        }
        json!({"$ref": format!("#/definitions/{name}")})
    }
}

fn merge(into: &mut JsonValue, mut keywords: JsonValue) {
    // In draft 7, a `$ref` hides whatever stands beside it.
    if keywords.get("$ref").is_some() {
        keywords = json!({"allOf": [keywords]});
    }
    if let (JsonValue::Object(into), JsonValue::Object(keywords)) = (into, keywords) {
        into.extend(keywords);
    }
}

fn number(least: Bound<f64>, most: Bound<f64>) -> JsonValue {
    let mut number = json!({"type": "number"});
    match least {
        Bound::Included(least) => number["minimum"] = least.into(),
        Bound::Excluded(least) => number["exclusiveMinimum"] = least.into(),
        Bound::Unbounded => number["minimum"] = (-limits::NUMBER).into(),
    }
    match most {
        Bound::Included(most) => number["maximum"] = most.into(),
        Bound::Excluded(most) => number["exclusiveMaximum"] = most.into(),
        Bound::Unbounded => number["maximum"] = limits::NUMBER.into(),
    }
    number
}

fn list(items: JsonValue, counts: &RangeInclusive<usize>) -> JsonValue {
    let mut list = json!({"type": "array", "items": items});
    if *counts.start() > 0 {
        list["minItems"] = (*counts.start()).into();
    }
    if *counts.end() < usize::MAX {
        list["maxItems"] = (*counts.end()).into();
    }
    list
}

/// A CSS name, hexadecimal digits, a CSS function such as `hsl(...)`, or three channels.
fn colour() -> Shape {
    let mut names: Vec<_> = csscolorparser::NAMED_COLORS.keys().map(|name| name.as_str()).collect();
    names.sort_unstable();
    Shape::Words(names)
        .or(Shape::Pattern("^#?([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$"))
        .or(Shape::Pattern(r"^(rgba?|hsla?|hsva?|hwba?|lab|lch|oklab|oklch)\(.+\)$"))
        .or(Shape::number(0.0..=1.0).times(3))
}
