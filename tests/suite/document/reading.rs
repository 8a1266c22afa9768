//! Files as people save and type them give the same frames as a clean one.

use rigreel::{Loader, Scene};

use crate::support::*;

#[test]
fn every_spelling_gives_the_same_picture_and_no_warning() {
    let clean = format!("{:#}", base());
    let folder = Folder::empty();
    let replaced = |old: &str, new: &str| {
        assert!(clean.contains(old), "{old}");
        clean.replace(old, new).into_bytes()
    };
    let variants: Vec<Vec<u8>> = vec![
        replaced("\"fov\": 50,", "\"fov\": 50, // degrees\n/* a \"note\"\n```\n*/"),
        replaced("\n  }", ",\n  }"),
        format!("\u{feff}{clean}").replace('\n', "\r\n").into(),
        format!("// old Mac\n{clean}").replace('\n', "\r").into(),
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"// caf\xe9\n", clean.as_bytes()].concat(),
        format!("Here's the {{scene}}:\n\n```json\n{clean}\n```\nEnjoy!").into(),
        format!("Here: ````json {clean}```` Enjoy!").into(),
        format!("~~~\n{clean}").into(),
        replaced("\"fov\": 50", "\"fov\": \" 5e1\""),
        replaced("64,", "64.0,"),
        replaced("\"vertexSnap\": true", "\"Vertex_Snap\": \"TRUE\""),
        replaced("\"linear\"", "\"Linear\""),
        replaced("\"hero\",", "\"h\\u0065ro\", \"texture\": null, \"path\": null,"),
        replaced("\"duration\"", "\"$schema\": 1, \"_why\": [], \"x-tool\": {}, \"format\": 1, \"duration\""),
        replaced("\"tracks\": {", "\"tracks\": {\"_why\": \"a remark\","),
        replaced("\"#000000\"", "[0, 0, 0]"),
        replaced("\"#000000\"", "\"rgb(0 0 0)\""),
    ];
    let wanted = load(&base()).draw(0.3);
    for (index, variant) in variants.iter().enumerate() {
        folder.write("variant.json", variant);
        let scene = Scene::load(folder.path("variant.json")).unwrap();
        assert!(scene.draw(0.3) == wanted, "variant {index}");
        assert_eq!(scene.diagnostics().iter().len(), 0, "variant {index}");
    }
}

#[test]
fn a_syntax_error_has_its_place_and_says_what_to_do() {
    for (text, line, column, words) in [
        ("{\n\"actors\": []\n\"props\": []}", 2, 13, "comma is missing"),
        ("{'actors': []}", 1, 2, "double quotes"),
        ("{actors: []}", 1, 2, "double quotes"),
        ("{\u{201c}actors\u{201d}: []}", 1, 2, "curly quotes"),
        ("{\"é\": True}", 1, 7, "`true`"),
        ("{\"actors\": [1, ...]}", 1, 16, "left out"),
        ("{\"actors\": [\n", 1, 13, "cut short"),
        ("{\"actors\": [\n{}}", 2, 3, "`[` on line 1"),
        ("{\"actors\": []}}", 1, 15, "closes too early"),
        ("{\"a\": \"c:\\users\"}", 1, 7, "backslash"),
        ("{\"fps\": 1/2}", 1, 10, "arithmetic"),
        ("Here it is {}", 1, 1, "fence"),
        ("```\n{}\n```\n```\n{}\n```", 4, 4, "more than one"),
    ] {
        let found = diagnostics_of(Loader::new().load_text(text, "scene.json"));
        let first = first_of(&found);
        assert_eq!(
            (first.code(), first.line(), first.column()),
            ("syntax", Some(line), Some(column)),
            "{text}"
        );
        assert!(found.to_string().contains(words), "{found}");
    }
}

#[test]
fn nesting_is_allowed_to_128_levels_and_no_further() {
    let nested = |depth: usize| {
        format!("{{\"actors\": [], \"_\": {}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1))
    };
    assert!(Loader::new().load_text(&nested(128), "scene.json").is_ok());
    assert_eq!(codes(&diagnostics_of(Loader::new().load_text(&nested(129), "scene.json"))), ["limit"]);
}

#[test]
fn the_last_of_a_repeated_key_counts_with_a_warning() {
    let scene = Loader::new().load_text(r#"{"actors": [], "fps": 10, "FPS": 20}"#, "scene.json").unwrap();
    assert_eq!((scene.fps(), codes(scene.diagnostics())), (20.0, vec!["empty-scene", "repeated-key"]));
}

#[test]
fn the_shipped_scenes_load_without_a_diagnostic() {
    for path in scenes_in("scenes") {
        assert_eq!(Scene::load(path).unwrap().diagnostics().to_string(), "");
    }
}
