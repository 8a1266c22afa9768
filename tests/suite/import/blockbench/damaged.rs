//! Projects that are wrong, cut short, mutated or made to be costly.

use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::support::mutation::*;

const ROBOT: &str = "tests/scenes/parts/robot.bbmodel";

#[test]
fn an_error_has_its_line() {
    for (pointer, value, words) in [
        ("/elements/0/from", json!("wrong"), "must be a list"),
        ("/elements/0/to/1", json!("wrong"), "must be a number"),
        ("/groups/0/origin/1", json!(2e9), "within ±1e9"),
        ("/animations/0/animators/a/keyframes/0/interpolation", json!("wrong"), "`catmullrom`"),
        ("/meta/format_version", json!("wrong"), "a version"),
        ("/meta/format_version", json!("3.0"), "the oldest that is read is 3.2"),
        ("/meta/format_version", json!("6.0"), "is read as format 5"),
    ] {
        let project = edit(animated(1.0, &[lift(0.0, "linear", 1)]), &[(pointer, value.clone())]);
        let found = diagnostics_of(try_open(&project));
        assert_eq!(first_of(&found).line(), line_of(&project, &value.to_string()), "{found}");
        assert!(first_of(&found).message().contains(words), "{found}");
    }
}

#[test]
fn a_file_without_a_model_says_what_it_is() {
    let skin = json!({"meta": {"format_version": "4.10", "model_format": "skin"}, "skin_model": "steve"});
    for (text, words) in [
        ("<lz>㤰ᄀ".to_owned(), "compressed Blockbench"),
        (skin.to_string(), "Minecraft skin"),
        ("{}".into(), "has no `meta`"),
    ] {
        let error = Folder::holding("a.bbmodel", text).open("a.bbmodel").unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_small_clip_cannot_ask_for_endless_baking() {
    let spin =
        [(0.0, 0.0), (1.0, 1e9)].map(|(t, z)| key("rotation", t, "linear", [0.0, 0.0, z].map(Value::from)));
    let long = format!("q.anim_time{}", "+0".repeat(4000));
    for project in [
        animated(1e9, &[lift(0.0, "linear", "q.anim_time")]),
        animated(1.0, &spin),
        animated(1e4, &[lift(0.0, "linear", long)]),
    ] {
        let found = diagnostics_of(try_open(&project));
        assert_eq!(codes(&found), ["limit"]);
        assert!(first_of(&found).message().starts_with("the clip "), "{found}");
    }
}

#[test]
fn a_project_that_is_cut_short_is_an_error() {
    let text = read_text(ROBOT);
    for length in (0..text.trim_end().len() - 1).step_by(97) {
        assert!(small_loader().load_text(&text[..length], "a.bbmodel").is_err(), "at {length}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_project_with_any_value_anywhere_loads_or_says_why_not(changes in prop::collection::vec((any::<Index>(), edge_case_value()), 1..4)) {
        let mut project: Value = serde_json::from_str(&read_text(ROBOT)).unwrap();
        for (which, value) in changes {
            replace_value(&mut project, which, value);
        }
        assert_usable_or_explained(small_loader().load_text(&project.to_string(), "a.bbmodel"));
    }

    #[test]
    fn any_molang_is_baked_or_gets_a_warning(tokens in prop::collection::vec(prop::sample::select(MOLANG_TOKENS), 1..12)) {
        let project = animated(0.2, &[lift(0.0, "linear", tokens.concat())]);
        assert_usable_or_explained(small_loader().load_text(&project.to_string(), "a.bbmodel"));
    }
}

const MOLANG_TOKENS: &[&str] = &[
    "1",
    "0",
    ".",
    "e",
    "-",
    "+",
    "*",
    "/",
    "(",
    ")",
    "{",
    "}",
    "?",
    ":",
    ";",
    ",",
    "=",
    "<",
    "!",
    "'",
    "é",
    "v.a",
    "q.anim_time",
    "math.sin(",
    "math.pow(",
    "return",
];
