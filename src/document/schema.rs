//! The JSON Schema of a scene.

use serde_json::{Map, Value, json};

use super::form::{Field, Shape};
use super::scene::SCENE;

/// The JSON Schema (draft 7) of a scene file, with a description of every field.
///
/// Its `definitions` also describe the files that hold one `actor`, `model`, `skeleton`, `motion` or `camera`.
pub fn schema() -> String {
    let mut writer = Writer::default();
    let mut root = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "rigreel scene",
        "description": "Right-handed, Y up, in metres, seconds and degrees. A model faces +Z, and +X is its left.",
        // Not in the standard, but they stop VS Code from marking what rigreel reads.
        "allowComments": true,
        "allowTrailingCommas": true,
    });
    merge(&mut root, writer.object(&SCENE));
    root["definitions"] = writer.definitions.into();
    format!("{root:#}")
}

fn merge(into: &mut Value, fields: Value) {
    if let (Value::Object(into), Value::Object(fields)) = (into, fields) {
        into.extend(fields);
    }
}

#[derive(Default)]
struct Writer {
    definitions: Map<String, Value>,
}

impl Writer {
    fn object(&mut self, fields: &[Field]) -> Value {
        let property = |field: &Field| {
            let (mut property, shape) = (json!({"description": field.about}), self.shape(field.shape));
            // In draft 7, a `$ref` hides whatever stands beside it.
            merge(&mut property, if shape.get("$ref").is_some() { json!({"allOf": [shape]}) } else { shape });
            (field.name.to_owned(), property)
        };
        let mut object = json!({
            "type": "object",
            "properties": Map::from_iter(fields.iter().map(property)),
            "patternProperties": {r"^(_|x-|\$schema$)": {}},
            "additionalProperties": false,
        });
        let required: Vec<_> =
            fields.iter().filter(|field| field.is_required).map(|field| field.name).collect();
        if !required.is_empty() {
            object["required"] = required.into();
        }
        object
    }

    fn shapes(&mut self, shapes: &[Shape]) -> Value {
        shapes.iter().map(|&shape| self.shape(shape)).collect()
    }

    fn shape(&mut self, shape: Shape) -> Value {
        let exactly = |count: usize, items| json!({"type": "array", "items": items, "minItems": count, "maxItems": count});
        match shape {
            Shape::Null => json!({"type": "null"}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Text => json!({"type": "string"}),
            Shape::Pattern(pattern) => json!({"type": "string", "pattern": pattern}),
            Shape::Colour => self.defined("color", |writer| {
                let css = json!({"type": "string", "examples": ["#ff8800", "teal"]});
                json!({"anyOf": [css, exactly(3, writer.shape(super::form::SHARE))]})
            }),
            Shape::Number => json!({"type": "number"}),
            Shape::Positive => json!({"type": "number", "exclusiveMinimum": 0}),
            Shape::NotNegative => json!({"type": "number", "minimum": 0}),
            Shape::Between(least, most) => json!({"type": "number", "minimum": least, "maximum": most}),
            Shape::Whole(least, most) => json!({"type": "integer", "minimum": least, "maximum": most}),
            Shape::Numbers(count) => exactly(count, self.shape(Shape::Number)),
            Shape::Words(words) => json!({"enum": words()}),
            Shape::List(&item) => json!({"type": "array", "items": self.shape(item)}),
            Shape::Tuple(items) => exactly(items.len(), self.shapes(items)),
            Shape::Table(&value) => json!({"type": "object", "additionalProperties": self.shape(value)}),
            Shape::Form(name, fields) => self.defined(name, |writer| writer.object(fields)),
            Shape::Either(shapes) => json!({"anyOf": self.shapes(shapes)}),
        }
    }

    fn defined(&mut self, name: &str, define: impl FnOnce(&mut Self) -> Value) -> Value {
        if !self.definitions.contains_key(name) {
            let definition = define(self);
            self.definitions.insert(name.to_owned(), definition);
        }
        json!({"$ref": format!("#/definitions/{name}")})
    }
}
