//! JSON text that is laid out for a person.

/// A name and a value. A field without a value is left out.
pub type Field<'a> = (&'a str, Option<String>);

/// A string, in quotes and escaped.
pub fn text(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}

/// A number with the digits that tell it from the next f32, which is all that files from other tools have.
pub fn number(value: impl Into<f64>) -> String {
    format!("{:?}", value.into() as f32 + 0.0).trim_end_matches(".0").to_owned()
}

/// A list on one line.
pub fn row(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(items).join(", "))
}

pub fn numbers<const N: usize>(values: [impl Into<f64>; N]) -> String {
    row(values.map(number))
}

fn members<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> impl Iterator<Item = String> {
    fields.into_iter().filter_map(|(name, value)| Some(format!("{}: {}", text(name), value?)))
}

/// An object on one line.
pub fn one_line<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> String {
    format!("{{{}}}", Vec::from_iter(members(fields)).join(", "))
}

/// The items between two brackets, each on a line. `None` if there are no items.
pub fn block([open, close]: [char; 2], items: impl IntoIterator<Item = String>) -> Option<String> {
    let items = Vec::from_iter(items);
    (!items.is_empty()).then(|| format!("{open}\n {}\n{close}", items.join(",\n").replace('\n', "\n ")))
}

/// A list, laid out as a [`block`].
pub fn list(items: impl IntoIterator<Item = String>) -> Option<String> {
    block(['[', ']'], items)
}

/// An object, laid out as a [`block`].
pub fn object<'a>(fields: impl IntoIterator<Item = Field<'a>>) -> Option<String> {
    block(['{', '}'], members(fields))
}

pub fn or_empty(list: Option<String>) -> Option<String> {
    list.or(Some("[]".into()))
}

pub fn or_null(value: Option<String>) -> String {
    value.unwrap_or("null".into())
}
