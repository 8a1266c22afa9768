//! Which faults `check` reports, when they fail it, and what else it says of a film.

use rigreel::Loader;

use super::*;

#[test]
fn good_scenes_have_no_faults_and_need_no_allow() {
    assert_clean(&[]);

    for path in examples().into_iter().chain([repository("src/builtin/starter.json")]) {
        assert!(!std::fs::read_to_string(&path).unwrap().contains("\"allow\""));
        // `.ci/run` reviews them at their own rate, with an optimised build.
        let found = faults_in(&Loader::new().fps(1.5).load([&path]).unwrap());
        assert!(found.is_empty(), "{}: {found:#?}", path.display());
    }
}

#[test]
fn faults_fail_only_when_denied_and_not_allowed() {
    let sliding = edit(faultless(), &[("/actors/0/play/0/speed", json!(0.5))]);
    let folder = Folder::with(&sliding);
    folder.run("check scene.json --strict").expect(0, "note[foot-slide]");
    folder.run("check scene.json --deny loop-pop").expect(0, "note[foot-slide]");
    folder.run("check scene.json --deny loop-pop,foot-slide").expect(1, "error[foot-slide]");
    folder.run("check scene.json --deny foot-slid").expect(2, "did you mean `foot-slide`?");
    assert!(folder.succeed("check scene.json --no-watch").stderr.is_empty());
    let report = folder.run("check scene.json --deny all --json").expect(1, "").json();
    let fault = &report["diagnostics"][0];
    assert_eq!(
        [&report["ok"], &fault["severity"], &fault["actor"]],
        [&json!(false), &json!("error"), &json!("hero")]
    );
    assert!(fault["from"].as_f64() < fault["to"].as_f64());
    for (place, status) in [("/allow", 0), ("/actors/0/allow", 0), ("/props/0/allow", 1)] {
        Folder::with(&edit(sliding.clone(), &[(place, json!(["foot-slide"]))]))
            .run("check scene.json --deny all")
            .expect(status, "");
    }
    assert_eq!(
        codes(&diagnostics_of(try_load(&edit(faultless(), &[("/allow", json!(["slide"]))])))),
        ["bad-value"]
    );
}

#[test]
fn each_actors_share_of_each_shot() {
    let keys = json!([{"pos": [0, 0, 2], "look": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 4], "cut": true}]);
    let scene = edit(
        face_on(json!({"name": "card", "model": card()})),
        &[("/camera/keys", keys), ("/duration", json!(3))],
    );
    let shot = |from: f64, to: f64, share: f64| json!({"from": from, "to": to, "actors": [{"name": "card", "share": share}]});
    let report = Folder::with(&scene).succeed("check scene.json --json").json();
    assert_eq!(report["shots"], json!([shot(0.0, 1.0, 0.25), shot(1.0, 3.0, 0.0625)]));
}
