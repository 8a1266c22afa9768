//! Makes `docs/reference.md`, and the list of fields in `docs/guide.md`, from the schema.
//!
//! The tests fail if a page is stale. With `RIGREEL_UPDATE_DOCS=1`, they rewrite it instead.

use std::collections::HashSet;

use serde_json::{Map, Value};

use crate::support::{read_text, repository};

const INTRODUCTION: &str = "\
# Field reference

<!-- Made from the declarations in src/document. To update it, run `RIGREEL_UPDATE_DOCS=1 cargo test reference`. -->

This page lists every field of every object in a scene. [The scene format](format.md), [directing](directing.md) and
[levels](levels.md) give the rules, with examples.

| Type | How it is written |
|---|---|
| colour | A CSS colour, such as `\"teal\"` or `\"#ff8800\"`, or `[r, g, b]` with each channel from 0 to 1. |
| file name | A path, relative to the file that gives it. |
| name | The name of an actor or a prop, or `\"actor/bone\"`. |
| `@marker` | The position of a [marker](#marker), as in `\"@spawn\"` or `\"@spawn + [0, 1.6, 0]\"`. |
| target | A point `[x, y, z]`, a name or a marker. |
| table | An object whose keys are names that you choose. |

No number may be outside ±1e9. A field whose value is `null` counts as left out.
";

const GUIDE_START: &str = "<!-- fields -->";
const GUIDE_END: &str = "<!-- /fields -->";

/// A description ends with a sentence that starts so, if its field has a default.
const DEFAULT_SENTENCE: &str = " The default is ";

/// The bound that the schema gives every number that has no other.
const ANY_NUMBER: f64 = 1e9;

/// One kind of object, as the schema defines it.
struct Object {
    name: String,
    definition: Value,
}

impl Object {
    fn heading(&self) -> String {
        let words = in_words(&self.name);
        words[..1].to_uppercase() + &words[1..]
    }

    fn fields(&self) -> &Map<String, Value> {
        self.definition["properties"].as_object().unwrap()
    }

    fn requires(&self, key: &str) -> bool {
        self.definition["required"].as_array().is_some_and(|keys| keys.iter().any(|required| required == key))
    }
}

/// The scene, and then each kind of object after the first one that holds it.
fn objects() -> Vec<Object> {
    let schema: Value = serde_json::from_str(&rigreel::schema()).unwrap();
    let mut objects = vec![Object { name: "scene".to_owned(), definition: schema.clone() }];
    add_objects_in(&schema["properties"], &schema["definitions"], &mut objects);
    objects
}

fn add_objects_in(shape: &Value, definitions: &Value, objects: &mut Vec<Object>) {
    let inner: Vec<_> = match (referred_name(shape), shape) {
        (Some(name), _) => {
            let definition = &definitions[name];
            if definition.get("properties").is_none() || objects.iter().any(|object| object.name == name) {
                return;
            }
            objects.push(Object { name: name.to_owned(), definition: definition.clone() });
            vec![definition]
        }
        (None, Value::Object(keywords)) => keywords.values().collect(),
        (None, Value::Array(choices)) => choices.iter().collect(),
        (None, _) => return,
    };
    for shape in inner {
        add_objects_in(shape, definitions, objects);
    }
}

fn referred_name(shape: &Value) -> Option<&str> {
    shape["$ref"].as_str()?.strip_prefix("#/definitions/")
}

/// `path key` for `pathKey`.
fn in_words(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_uppercase() { format!(" {}", c.to_lowercase()) } else { c.to_string() })
        .collect()
}

/// A field's meaning, and its default if it has one.
fn meaning_and_default(field: &Value) -> (&str, Option<&str>) {
    let description = field["description"].as_str().unwrap();
    match description.split_once(DEFAULT_SENTENCE) {
        Some((meaning, default)) => (meaning, default.strip_suffix('.')),
        None => (description, None),
    }
}

fn joined_with_or(choices: &[String]) -> String {
    match choices {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// The values that a shape allows, one kind at a time.
fn kinds(shape: &Value) -> Vec<String> {
    if let Some(title) = shape["title"].as_str() {
        let title = if title.starts_with(['[', '{']) { format!("`{title}`") } else { title.to_owned() };
        let numbers = if shape["type"] == "array" { &shape["items"] } else { shape };
        return vec![title + &range(numbers)];
    }
    if let Some(name) = referred_name(shape) {
        return vec![format!("[{}](#{})", in_words(name), in_words(name).replace(' ', "-"))];
    }
    if let Some(choices) = shape["anyOf"].as_array().or(shape["allOf"].as_array()) {
        return kinds_of_choices(choices);
    }
    if let Some(words) = shape["enum"].as_array() {
        return words.iter().map(|word| format!("`{}`", word.as_str().unwrap())).collect();
    }
    match shape["type"].as_str().unwrap() {
        "null" => vec!["`null`".to_owned()],
        "boolean" => vec!["`true`".to_owned(), "`false`".to_owned()],
        "string" => vec!["text".to_owned()],
        "number" => vec![format!("number{}", range(shape))],
        "integer" if shape["minimum"] == shape["maximum"] => vec![format!("`{}`", shape["minimum"])],
        "integer" => vec![format!("whole number{}", range(shape))],
        "array" => vec![format!("list of {}{}", count(shape), grouped(&shape["items"]))],
        _ => vec![format!("table of {}", grouped(&shape["additionalProperties"]))],
    }
}

fn kinds_of_choices(choices: &[Value]) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for choice in choices {
        let is_plain_list = choice["type"] == "array" && choice.get("title").is_none();
        if is_plain_list && kinds(&choice["items"]) == all {
            all.push("a list of these".to_owned());
        } else {
            all.extend(kinds(choice));
        }
    }
    all
}

fn grouped(shape: &Value) -> String {
    let kinds = kinds(shape);
    if kinds.len() == 1 { joined_with_or(&kinds) } else { format!("({})", joined_with_or(&kinds)) }
}

/// How many items a list may have, with a space after it; or nothing.
fn count(list: &Value) -> String {
    match (list["minItems"].as_u64(), list["maxItems"].as_u64()) {
        (_, None) => String::new(),
        (None, Some(most)) => format!("up to {most} × "),
        (Some(least), Some(most)) if least == most => format!("{most} × "),
        (Some(least), Some(most)) => format!("{least} to {most} × "),
    }
}

/// The bounds of a number, with a space before them; or nothing.
fn range(shape: &Value) -> String {
    let bounds = [("minimum", "≥"), ("exclusiveMinimum", ">"), ("maximum", "≤"), ("exclusiveMaximum", "<")];
    let mut given = Vec::new();
    for (keyword, sign) in bounds {
        if let Some(bound) = shape[keyword].as_f64()
            && bound.abs() < ANY_NUMBER
        {
            given.push(format!(" {sign} {}", format!("{bound:?}").trim_end_matches(".0")));
        }
    }
    given.join(" and")
}

fn reference() -> String {
    let objects = objects();
    let links: Vec<_> = objects
        .iter()
        .map(|object| format!("[{}](#{})", in_words(&object.name), in_words(&object.name).replace(' ', "-")))
        .collect();
    let mut page = format!("{INTRODUCTION}\nThe objects are: {}.\n", links.join(", "));
    for object in &objects {
        page += &format!(
            "\n## {}\n\n{}\n\n",
            object.heading(),
            object.definition["description"].as_str().unwrap()
        );
        page += "| Field | Type | Default | Meaning |\n|---|---|---|---|\n";
        for (key, field) in object.fields() {
            let (meaning, default) = meaning_and_default(field);
            let default = if object.requires(key) { "**required**" } else { default.unwrap_or("none") };
            page += &format!("| `{key}` | {} | {default} | {meaning} |\n", joined_with_or(&kinds(field)));
        }
    }
    page
}

/// A shape in a few words, for the guide. It has no ranges, and leaves out the choices that go without saying.
fn brief_kinds(shape: &Value) -> Vec<String> {
    const UNSAID: [&str; 3] = ["file name", "clip number", "name"];
    if let Some(title) = shape["title"].as_str() {
        return if UNSAID.contains(&title) { Vec::new() } else { vec![title.to_owned()] };
    }
    if let Some(name) = referred_name(shape) {
        return vec![in_words(name)];
    }
    if let Some(choices) = shape["anyOf"].as_array().or(shape["allOf"].as_array()) {
        return choices.iter().flat_map(brief_kinds).collect();
    }
    let within = |container: &str, inner: &Value| match &brief_kinds(inner)[..] {
        [] => Vec::new(),
        kinds => vec![format!("{container} of {}", joined_with_or(kinds))],
    };
    match shape["type"].as_str() {
        None => kinds(shape),
        Some("boolean") => vec!["true".to_owned()],
        Some("number" | "integer") => vec!["number".to_owned()],
        Some("array") => within("list", &shape["items"]),
        Some("object") => within("table", &shape["additionalProperties"]),
        Some(_) => Vec::new(),
    }
}

/// The few words that the guide has for a field: its type and its default, where those are short and not obvious.
fn gloss(key: &str, field: &Value) -> String {
    const MAX_KINDS: usize = 5;
    const OBVIOUS_KINDS: [&str; 4] = ["number", "true", "[x, y, z]", "colour"];
    const OBVIOUS_DEFAULTS: [&str; 5] = ["`false`", "`0`", "`[0, 0, 0]`", "`[1, 1, 1]`", "`[0, 0, 0, 1]`"];
    let kinds = brief_kinds(field);
    let mut notes = Vec::new();
    if kinds.len() <= MAX_KINDS
        && !kinds.iter().all(|kind| kind == key || OBVIOUS_KINDS.contains(&kind.as_str()))
    {
        notes.push(joined_with_or(&kinds));
    }
    if let (_, Some(default)) = meaning_and_default(field)
        && default.starts_with('`')
        && default.matches('`').count() == 2
        && !OBVIOUS_DEFAULTS.contains(&default)
    {
        notes.push(format!("= {}", default.replace('`', "")));
    }
    if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) }
}

/// A row for each object. A field is glossed only where that gloss first appears, which keeps the guide to one page.
fn guide_table() -> String {
    let mut table = "| In | Fields |\n|---|---|\n".to_owned();
    let mut glossed = HashSet::new();
    for object in objects() {
        let mut cells = Vec::new();
        for (key, field) in object.fields() {
            let name = if object.requires(key) { format!("**`{key}`**") } else { format!("`{key}`") };
            let gloss = gloss(key, field);
            cells.push(if glossed.insert(format!("{key}{gloss}")) { name + &gloss } else { name });
        }
        table += &format!("| {} | {} |\n", object.heading(), cells.join(", "));
    }
    table
}

#[track_caller]
fn assert_up_to_date(page: &str, wanted: &str) {
    if std::env::var_os("RIGREEL_UPDATE_DOCS").is_some_and(|value| value == "1") {
        std::fs::write(repository(page), wanted).unwrap();
    }
    assert!(read_text(page) == wanted, "{page} is stale: run the tests with RIGREEL_UPDATE_DOCS=1");
}

#[test]
fn the_reference_is_made_from_the_declarations() {
    assert_up_to_date("docs/reference.md", &reference());
}

#[test]
fn the_guides_list_of_fields_is_made_from_the_declarations() {
    let guide = read_text("docs/guide.md");
    let (before, rest) = guide.split_once(GUIDE_START).unwrap();
    let (_, after) = rest.split_once(GUIDE_END).unwrap();
    assert_up_to_date(
        "docs/guide.md",
        &format!("{before}{GUIDE_START}\n\n{}\n{GUIDE_END}{after}", guide_table()),
    );
}
