//! `check --fix`, and the patches of `check --json`.

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::Loader;
use serde_json::{Value, json};

use crate::support::mutation::pointers;
use crate::support::*;

const RIGHT: &str = r#"// A walk, with café music.
{"duration": 1,   /* short */
 "actors": [{"name": "hero", "model": "builtin:humanoid", "animation": "walk",
             "aim": [{"bone": "head", "at": [0, 1, 3]}]},],  // wlak
 "camera": {"keys": [{"pos": [0, 1, 4], "look": "hero/chest", "ease": "smooth"}]}}
"#;

fn misspelt() -> String {
    let slips =
        [("\"duration", "\"duraton"), ("\"walk", "\"wlak"), ("\"head", "\"haed"), ("\"camera", "\"camrea")];
    let slips = slips.into_iter().chain([("hero/chest", "hreo/chset"), ("smooth", "smoth")]);
    slips.fold(RIGHT.to_owned(), |text, (right, wrong)| text.replace(right, wrong))
}

#[test]
fn a_fix_changes_the_slips_and_no_other_byte() {
    let as_written: fn(&str) -> Vec<u8> = |text| text.into();
    let windows: fn(&str) -> Vec<u8> = |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into();
    let utf16: fn(&str) -> Vec<u8> =
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for save in [as_written, windows, utf16] {
        let folder = Folder::holding("scene.json", save(&misspelt()));
        folder.run("check scene.json --fix --no-watch").expect(0, "Fixed scene.json:2, with `duration`");
        assert_eq!(
            String::from_utf8_lossy(&folder.read("scene.json")),
            String::from_utf8_lossy(&save(RIGHT))
        );
    }
    let run = Folder::empty().pipe("check - --fix --no-watch", misspelt()).expect(0, "Fixed");
    assert_eq!(String::from_utf8(run.stdout).unwrap(), RIGHT);
}

#[test]
fn what_is_in_doubt_or_in_another_file_is_left() {
    let doubtful =
        RIGHT.replace("\"walk", "\"wall").replace("\"duration\": 1,", "\"duration\": 1, \"duraton\": 2,");
    let folder = Folder::holding("scene.json", &doubtful);
    let report = folder.run("check scene.json --fix --json").expect(1, "").json();
    assert_eq!((folder.read("scene.json"), &report["fixed"]), (doubtful.into(), &json!([])));

    let model = with_fields(card(), json!({"colour_": 1, "textuer": "a.png"})).to_string();
    folder.write("model.json", &model);
    folder.write("scene.json", edited("/actors/0/model", json!("model.json")).to_string());
    folder.run("check scene.json --fix");
    assert_eq!(folder.read("model.json"), model.as_bytes());
}

#[test]
fn a_name_is_not_fixed_while_a_misspelt_field_hides_what_it_means() {
    let scene = |key: &str| {
        let actors = json!([{"name": "Brian", "model": card()}, {key: "Brain", "model": card()}]);
        json!({"actors": actors, "camera": {"keys": [{"look": "Brain"}]}})
    };
    let folder = Folder::with(&scene("nmae"));
    folder.run("check scene.json --fix --deny bogus").expect(2, "bogus");
    assert_eq!(folder.read("scene.json"), format!("{:#}", scene("nmae")).as_bytes());
    folder.succeed("check scene.json --fix");
    assert_eq!(folder.read("scene.json"), format!("{:#}", scene("name")).as_bytes());
}

/// The two operations of RFC 6902 that a fix uses.
fn apply(scene: &mut Value, operation: &Value) {
    let text = |key: &str| operation[key].as_str().unwrap();
    if text("op") == "replace" {
        *scene.pointer_mut(text("path")).unwrap() = operation["value"].clone();
        return;
    }
    let [(owner, old), (new_owner, new)] = ["from", "path"].map(|key| text(key).rsplit_once('/').unwrap());
    assert_eq!((text("op"), owner), ("move", new_owner));
    let members = scene.pointer_mut(owner).unwrap().as_object_mut().unwrap();
    let value = members.remove(old).unwrap();
    members.insert(new.to_owned(), value);
}

#[test]
fn the_listed_patches_give_the_fixed_scene() {
    let mut scene = json!({"acotrs": [{"modle": "builtin:humanoid", "animation": "wlak"}]});
    let folder = Folder::with(&scene);
    let report = folder.run("check scene.json --json").json();
    assert_eq!(
        report["diagnostics"][0]["patch"],
        json!([{"op": "move", "from": "/acotrs", "path": "/actors"}])
    );

    let report = folder.succeed("check scene.json --fix --json --no-watch").json();
    report["fixed"].as_array().unwrap().iter().for_each(|fixed| apply(&mut scene, &fixed["patch"][0]));
    assert_eq!(scene, json!({"actors": [{"model": "builtin:humanoid", "animation": "walk"}]}));
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("scene.json")).unwrap(), scene);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn two_swapped_letters_in_a_key_are_put_back_or_left(which: Index, at: Index) {
        let keys = Vec::from_iter(pointers(&base()).into_iter().filter(|pointer| pointer.ends_with(char::is_alphabetic)));
        let (owner, key) = which.get(&keys).rsplit_once('/').unwrap();
        let mut letters = key.as_bytes().to_owned();
        let at = at.index(letters.len());
        letters.swap(at, (at + 1).min(key.len() - 1));
        let mut scene = base();
        let wrong = format!("{owner}/{}", String::from_utf8(letters).unwrap());
        apply(&mut scene, &json!({"op": "move", "from": format!("{owner}/{key}"), "path": wrong}));

        let fixes = Loader::new().file("scene.json", scene.to_string().as_bytes()).fix(["scene.json"]).unwrap();
        if let Some(fixed) = fixes.contents("scene.json") {
            prop_assert_eq!(serde_json::from_slice::<Value>(fixed).unwrap(), base());
        }
    }
}
