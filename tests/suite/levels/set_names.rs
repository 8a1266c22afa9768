//! The names in a set keep their meaning in any scene, and what a set cannot give is reported.

use rigreel::{Loader, Scene, Severity};
use serde_json::{Value, json};

use crate::support::fixtures::Gltf;
use crate::support::*;

fn small_box(fields: Value) -> Value {
    with_fields(json!({"model": {"parts": [{"box": 0.2}]}}), fields)
}

fn load_with(set: &Value, scene: Value) -> Scene {
    let folder = Folder::holding("set.json", set.to_string());
    folder.write("table.json", json!({"name": "table", "parts": [{"box": 0.2}]}).to_string());
    folder.write("rigged.gltf", Gltf::rigged().text());
    folder.load(&with_fields(json!({"set": "set.json"}), scene)).unwrap()
}

#[test]
fn an_attachment_keeps_to_its_own_set_however_its_holder_is_named() {
    let rigged = json!({"name": "table", "model": "rigged.gltf"});
    for (holder, name, x) in [
        (small_box(json!({"name": "table"})), "table", 0.0),
        (small_box(json!({"name": "table"})), "TABLE", 0.0),
        (small_box(json!({"name": "caf\u{e9}"})), "cafe\u{301}", 0.0),
        (json!({"model": "table.json"}), "table", 0.0),
        (small_box(json!({})), "prop1", 0.0),
        (rigged.clone(), "table/tip", 1.0),
        (rigged.clone(), "Table/tip", 1.0),
        (rigged, "tip", 1.0),
    ] {
        let set = json!({"props": [holder, small_box(json!({"name": "cup", "attach": name}))]});
        let twice = json!([{"file": "set.json", "position": [0, 0, 10]}, {"file": "set.json", "position": [0, 0, 20]}]);
        let scene = load_with(&set, json!({"set": twice, "props": [holder]}));
        assert_near(prop(&scene, 0.0, "cup"), [x, 0.0, 10.0]);
        assert_near(prop(&scene, 0.0, "cup-2"), [x, 0.0, 20.0]);
        assert_eq!(codes(scene.diagnostics()), [""; 0], "{name}");
    }
}

#[test]
fn a_name_that_a_model_lends_takes_no_number_from_another_prop() {
    let set = json!({"props": [small_box(json!({"name": "table"}))]});
    let scene = load_with(&set, json!({"set": ["set.json", "set.json"], "props": [{"model": "table.json"}]}));
    assert_eq!(
        Vec::from_iter(scene.pose(0.0).props().map(|prop| prop.name())),
        ["table", "table-3", "table-2"]
    );
}

#[test]
fn a_lamp_looks_at_its_own_sets_marker_and_table() {
    let camera = json!({"ortho": 8, "size": [16, 16], "keys": [{"pos": [0, 9, 0], "look": [0, 0, 0]}]});
    for look in ["@spot", "@Spot + [0, 0, 0.1]", "table"] {
        let set = json!({
            "props": [{"model": {"parts": [{"plane": 20}]}}, {"model": "table.json", "position": [1, 0, 0]}],
            "markers": [{"name": "spot", "position": [1, 0, 0]}],
            "lights": [{"pos": [-1, 3, 0], "look": look}],
        });
        let scene = json!({
            "set": {"file": "set.json", "position": [1, 0, 0]},
            "props": [{"model": "table.json", "position": [-2, 0, 0]}],
            "markers": [{"name": "spot", "position": [-2, 0, 0]}],
            "world": {"ambient": 0, "sunlight": 0},
            "camera": camera,
        });
        let picture = load_with(&set, scene).draw(0.0);
        assert_eq!([3, 13].map(|x| pixel(&picture, x, 8) != [0; 3]), [false, true], "{look}");
    }
}

#[test]
fn a_prop_stands_on_its_own_sets_marker_and_faces_as_that_does() {
    let vase = small_box(json!({"name": "vase", "position": "@spot"}));
    let flower = small_box(json!({"name": "flower", "attach": "vase", "position": [0, 0, 1]}));
    let set =
        json!({"markers": [{"name": "spot", "position": [2, 3, 0], "rotY": 90}], "props": [vase, flower]});
    let scene = json!({"set": {"file": "set.json", "position": [1, 0, 5]}, "markers": [{"name": "spot", "position": [0, 0, 0]}]});
    assert_near(prop(&load_with(&set, scene), 0.0, "flower"), [4.0, 3.0, 5.0]);
}

#[test]
fn what_a_set_does_not_give_is_named_in_a_note() {
    for (field, value) in [
        ("subtitles", json!([{"text": "Hello"}])),
        ("camera", json!({"fov": 30})),
        ("duration", json!(9)),
        ("fps", json!(12)),
        ("font", json!("a.ttf")),
        ("allow", json!("through-wall")),
    ] {
        let scene = load_with(&json!({"props": [small_box(json!({}))], field: value}), json!({}));
        let found = scene.diagnostics();
        assert_eq!((codes(found), found.count(Severity::Note)), (vec!["left-out"], 1));
        assert!(found.to_string().contains(&format!("left out: `{field}`")), "{found}");
    }
    let skybox = json!({"props": [small_box(json!({})), small_box(json!({"backdrop": true}))]});
    assert_eq!(
        codes(load_with(&skybox, json!({"world": {"background": "red"}})).diagnostics()),
        ["overridden"]
    );
}

#[test]
fn a_name_that_passes_from_a_sets_actor_to_the_scenes_is_reported() {
    let guard = json!({"name": "guard", "model": "builtin:humanoid"});
    let set = json!({"actors": [guard], "lights": [{"attach": "guard/head"}]});
    let found = load_with(&set, json!({"actors": [guard]})).diagnostics().to_string();
    assert!(found.contains("where it names `guard`, that means the scene's"), "{found}");
}

#[test]
fn a_file_that_a_level_names_outside_the_root_is_not_listed() {
    let folder = Folder::holding("secret.png", png(1, &[[255; 4]]));
    let entity = json!({"vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "texture": "../../secret.png"});
    folder.write("inside/textures/other.png", "");
    for level in [
        json!({"characters": [{"entities": [entity]}]}),
        json!({"layers": [], "tilesets": [{"image": "../secret.png"}]}),
    ] {
        folder.write("inside/level.json", level.to_string());
        let scene =
            Loader::new().root(folder.path("inside")).load([folder.path("inside/level.json")]).unwrap();
        assert!(!scene.files().any(|path| path.ends_with("secret.png")), "{level}");
        assert!(codes(scene.diagnostics()).contains(&"left-out"), "{}", scene.diagnostics());
    }
}
