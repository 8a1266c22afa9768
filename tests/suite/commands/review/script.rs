//! Scripted films: what `check` says of their beats, and where their faults point.

use super::*;

fn errand() -> Value {
    json!({
        "fps": 10, "camera": {"size": [160, 120]},
        "actors": [{"name": "ada", "model": "builtin:humanoid", "position": [1, 0, 1]}],
        "props": [{"name": "floor", "model": {"parts": [{"plane": 20}]}}, {"name": "chair", "model": "builtin:chair"}],
        "script": [{"who": "ada", "sit": "chair", "name": "rest"}, {"say": "At last.", "for": 2}],
    })
}

#[test]
fn check_lists_the_beats_of_a_faultless_script() {
    let folder = Folder::with(&errand());
    let report = folder.succeed("check scene.json --json --strict --deny all --size 90x160").json();
    assert_eq!(report["summary"]["size"], json!([90, 160]));
    let seated = report["script"][0]["to"].as_f64().unwrap();
    assert_eq!(
        report["script"][0],
        json!({"name": "rest", "who": "ada", "verb": "sit", "from": 0.0, "to": seated})
    );
    assert_eq!([&report["script"][1]["name"], &report["script"][1]["verb"]], [&Value::Null, &json!("say")]);
    let words = Vec::from_iter(load(&errand()).beats().map(|(_, words)| words));
    assert_eq!(words, ["ada sit chair", "ada say \"At last.\""]);
    let text = folder.succeed("check scene.json --no-watch").stdout;
    assert!(
        String::from_utf8_lossy(&text).contains(&format!("   1   0.00 to {seated:>6.2} s  ada sit chair"))
    );
    assert!(!load(&faultless()).check_json(None).contains("\"script\""));
}

#[test]
fn a_beat_that_the_end_cuts_stands_for_its_subtitle() {
    let seated = load(&errand()).beats().next().unwrap().0.end;
    let found = faults_in(&load(&edit(errand(), &[("/duration", json!(seated + 0.5))])));
    let cut = Vec::from_iter(found.iter().filter(|fault| fault.code() == "cut-off"));
    let [fault] = cut[..] else { panic!("{found:#?}") };
    assert_eq!((fault.pointer(), fault.actor()), (Some("/script/1"), Some("ada")));
}

#[test]
fn a_fault_in_what_a_beat_made_points_at_the_beat() {
    let script = json!([{"who": "ada", "wait": 0.5}, {"do": "owl", "for": 1}]);
    let clips = json!({"owl": {"duration": 1, "tracks": {"head": [{"rot": [0, 150, 0]}]}}});
    let found = faults_in(&load(&edit(errand(), &[("/script", script), ("/actors/0/clips", clips)])));
    let fault = found.iter().find(|fault| fault.code() == "neck-twist").unwrap();
    assert_eq!(fault.pointer(), Some("/script/1"));
    assert!(fault.help().unwrap().contains("beat"), "{fault:#?}");
}

#[test]
fn a_door_that_opens_too_late_is_walked_through_unless_it_is_not_solid() {
    let helps = |opens: f64, fields: Value| {
        let door = json!({"name": "door", "model": "builtin:door", "position": [0.55, 0, 0],
                          "path": [{"t": opens, "rotY": 0}, {"t": opens + 0.2, "rotY": 90}]});
        let script = json!([{"who": "ada", "go": [1, 0, -1]}]);
        let edits = [("/fps", json!(1)), ("/props/1", with_fields(door, fields)), ("/script", script)];
        let found = faults_in(&load(&edit(errand(), &edits)));
        let walls = found.iter().filter(|fault| fault.code() == "through-wall");
        Vec::from_iter(walls.map(|fault| format!("{} {}", fault.pointer().unwrap(), fault.help().unwrap())))
    };
    for fields in [json!({}), json!({"solid": true})] {
        let late = helps(2.0, fields.clone());
        let [help] = &late[..] else { panic!("{fields}: {late:?}") };
        assert!(
            help.starts_with("/script/0") && help.contains("`door` earlier, or this beat later"),
            "{help}"
        );
        assert_eq!(helps(0.0, fields), [""; 0]);
    }
    for fields in [json!({"solid": false}), json!({"opacity": 0.3}), json!({"scale": [1, 0.3, 1]})] {
        assert_eq!(helps(2.0, fields), [""; 0]);
    }
}
