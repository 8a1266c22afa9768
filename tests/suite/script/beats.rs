//! When beats happen, named times, and the errors of a script.

use serde_json::{Value, json};

use super::support::*;
use crate::support::*;

fn alone(script: Value) -> Value {
    staged(json!([figure("a", 0.0, 0.0)]), Vec::new(), script)
}

/// The code, the place and the message of the scene's one error.
#[track_caller]
fn refusal(scene: &Value) -> (String, String, String) {
    let found = diagnostics_of(try_load(scene));
    assert_eq!(found.iter().len(), 1, "{found}");
    let error = first_of(&found);
    (error.code().into(), error.pointer().unwrap().into(), error.message().into())
}

#[test]
fn a_beat_waits_for_all_before_it_unless_it_has_with_or_t() {
    let scene = load(&alone(json!([
        {"wait": 2}, {"say": "One.", "for": 5, "with": true}, {"wait": 1, "with": true},
        {"do": "nod", "for": 1}, {"wait": 0.5, "t": 1}, {"look": null, "for": 2}
    ])));
    assert_eq!(beats(&scene), [[0.0, 2.0], [0.0, 5.0], [0.0, 1.0], [5.0, 6.0], [1.0, 1.5], [6.0, 8.0]]);
    assert_eq!(scene.duration(), 9.0);
}

#[test]
fn for_sets_the_length_of_a_walk_and_it_still_arrives() {
    let scene = load(&alone(json!([{"go": [3, 0, 0], "for": 6}])));
    assert_eq!(beats(&scene), [[0.0, 6.0]]);
    assert!((1.0..2.0).contains(&first_actor(&scene, 3.0).position()[0]));
    assert_near(first_actor(&scene, 6.0).position(), [3.0, 0.0, 0.0]);
}

#[test]
fn a_named_time_moves_with_its_beat() {
    for length in [1.0, 4.0] {
        let scene = with_fields(
            alone(
                json!([{"wait": length, "name": "one"}, {"wait": 1, "t": "two.end + 0.5"}, {"wait": 2, "t": 7, "name": "two"}]),
            ),
            json!({"duration": "one.end + 10"}),
        );
        let flag = key(
            json!({"path": [{"t": "one.start", "pos": [0, 0, 0]}, {"t": "one.end - 0.5", "pos": [1, 0, 0]}]}),
        );
        let scene = load(&edit(scene, &[("/props/0", flag)]));
        assert_eq!((scene.duration(), beats(&scene)[1]), (length + 10.0, [9.5, 10.5]));
        assert_near(prop(&scene, (length - 0.5) / 2.0, "key"), [0.5, 0.0, 0.0]);
    }
}

#[test]
fn a_wrong_time_is_an_error_where_it_is_written() {
    let with_subtitle = |fields| {
        with_fields(
            alone(json!([{"wait": 2, "name": "late"}])),
            json!({"subtitles": [with_fields(json!({"text": "Hi"}), fields)]}),
        )
    };
    let cycle = alone(json!([{"wait": 1, "t": "b.end"}, {"wait": 1, "name": "b"}]));
    let ring =
        alone(json!([{"wait": 1, "t": "b.end", "name": "a"}, {"wait": 1, "name": "b", "t": "a.start"}]));
    for (scene, code, pointer) in [
        (with_subtitle(json!({"t": "lat.end"})), "unknown-beat", "/subtitles/0/t"),
        (with_subtitle(json!({"t": "late.middle"})), "wrong-type", "/subtitles/0/t"),
        (with_subtitle(json!({"t": "late.end", "until": 1})), "bad-value", "/subtitles/0/until"),
        (with_subtitle(json!({"t": 2.5, "until": "late.end"})), "bad-value", "/subtitles/0/until"),
        (json!({"subtitles": [{"t": "late.end", "text": "Hi"}]}), "unknown-beat", "/subtitles/0/t"),
        (alone(json!([{"wait": 1, "name": "a"}, {"wait": 1, "name": "a"}])), "bad-value", "/script/1/name"),
        (
            alone(json!([{"wait": 1, "name": "a"}, {"wait": 1, "t": "a.start - 1"}])),
            "bad-value",
            "/script/1/t",
        ),
        (
            with_fields(with_subtitle(json!({"t": "late.end"})), json!({"script": []})),
            "unknown-beat",
            "/subtitles/0/t",
        ),
        (cycle, "time-cycle", "/script/0/t"),
        (ring, "time-cycle", "/script/0/t"),
    ] {
        let found = refusal(&scene);
        assert_eq!((&*found.0, &*found.1), (code, pointer), "{}", found.2);
    }
}

#[test]
fn a_beat_that_cannot_be_done_is_an_error_at_that_beat_which_says_why() {
    let high = block("high", [1.0, 1.5, 1.0], 3.0, 3.0);
    let hat = key(json!({"name": "hat", "attach": "b/head"}));
    let cart = with_fields(
        chair("cart", 0.45, 0.0),
        json!({"path": [{"pos": [5, 0, 5]}, {"t": 9, "pos": [5, 0, 0]}]}),
    );
    let props = || {
        vec![
            chair("chair", 0.45, 0.0),
            high.clone(),
            hat.clone(),
            cart.clone(),
            key(json!({"position": [2, 0.04, -2]})),
        ]
    };
    for (script, place, words) in [
        (json!([{"who": "a"}]), "/script/0", "has no verb"),
        (json!([{"who": "a", "say": "Hi.", "do": "nod"}]), "/script/0", "has only one"),
        (json!([{"say": "Hi."}]), "/script/0", "has no `who`"),
        (json!([{"who": "c", "say": "Hi."}]), "/script/0/who", "is not an actor"),
        (json!([{"who": "key", "say": "Hi."}]), "/script/0/who", "is a prop"),
        (json!([{"who": "a", "do": "shurg"}]), "/script/0/do", "no clip `shurg`"),
        (json!([{"who": "a", "say": "Hi.", "to": "a"}]), "/script/0", "is its target"),
        (json!([{"who": "a", "give": "key"}]), "/script/0", "no `to`"),
        (json!([{"who": "a", "give": "key", "to": "b"}]), "/script/0", "not holding it"),
        (json!([{"who": "a", "take": "key"}, {"who": "b", "take": "key"}]), "/script/1", "`a` is holding it"),
        (json!([{"who": "a", "take": "high"}]), "/script/0", "too large"),
        (json!([{"who": "a", "sit": "high"}]), "/script/0", "1.5 m high"),
        (
            json!([{"who": "a", "sit": "chair"}, {"who": "b", "sit": "chair"}]),
            "/script/1",
            "`a` is sitting there",
        ),
        (json!([{"who": "a", "go": "b"}, {"face": "key", "with": true}]), "/script/1", "is busy until"),
        (json!([{"who": "a", "go": [1, 0, 1], "for": 1e8}]), "/script/0", "limit of 36000 s"),
        (json!([{"wait": 30_000}, {"wait": 30_000}]), "/script/1", "limit of 36000 s"),
        (json!([{"wait": 1, "for": 4}]), "/script/0", "both"),
        (json!([{"who": "a", "take": "hat"}]), "/script/0", "not a hand"),
        (json!([{"who": "a", "sit": "cart"}]), "/script/0", "stays where it is"),
        (json!([{"who": "a", "go": [-8, 0, 8], "for": 0.5}]), "/script/0", "needs about"),
    ] {
        let found = refusal(&staged(json!([figure("a", -2.0, 2.0), figure("b", 2.0, 0.0)]), props(), script));
        assert!(found.1 == place && found.2.contains(words), "{found:?}");
    }
}

#[test]
fn an_actor_with_its_own_path_can_talk_but_cannot_be_sent_anywhere() {
    let walker =
        with_fields(figure("a", 0.0, 0.0), json!({"path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [2, 0, 0]}]}));
    let scene = film(json!([walker]), Vec::new(), json!([{"say": "Hello there."}]));
    assert_near(first_actor(&scene, 1.0).position(), [1.0, 0.0, 0.0]);
    assert!(
        refusal(&staged(json!([walker]), Vec::new(), json!([{"go": [0, 0, 3]}])))
            .2
            .contains("its own `path`")
    );
}

#[test]
fn too_many_beats_are_refused() {
    assert_eq!(refusal(&alone(vec![json!({"wait": 1}); 10_001].into())).0, "limit");
}

#[test]
fn a_beat_ends_with_its_for_and_a_shot_takes_no_time() {
    let scene = load(&alone(
        json!([{"do": "wave", "for": 0.5}, {"shot": "close", "for": 2}, {"face": [5, 0, 0], "for": 1}]),
    ));
    assert_eq!(beats(&scene), [[0.0, 0.5], [0.5, 0.5], [0.5, 1.5]]);
}

#[test]
fn a_set_cannot_name_the_beats_of_its_own_script() {
    let folder = Folder::empty();
    let flag = key(json!({"path": [{"t": "one.end", "visible": true}]}));
    folder.write("set.json", json!({"props": [flag], "script": [{"wait": 1, "name": "one"}]}).to_string());
    folder.write("scene.json", json!({"set": "set.json"}).to_string());
    folder.run("check scene.json").expect(1, "the script of a set is left out");
}

#[test]
fn an_actors_own_clip_is_not_hidden_by_a_built_in_one_of_another_case() {
    let own = json!({"tracks": {"hips": [{"pos": [0, 5, 0]}]}});
    for name in ["jump", "JUMP"] {
        let scene = load(
            &json!({"actors": [{"model": "builtin:humanoid", "clips": {"Jump": own}, "animation": name}]}),
        );
        assert!(bone(&scene, 0.0, "hips")[1] > 5.0);
    }
}

#[test]
fn a_beat_that_can_be_done_but_looks_wrong_gets_a_note() {
    for (script, words) in [
        (json!([{"say": "One."}, {"say": "Two.", "with": true}]), "two lines at once"),
        (json!([{"do": "sit", "for": 1}]), "sits on nothing"),
        (json!([{"put": "key", "on": [0, 1, 1]}]), "left in the air"),
    ] {
        let scene = try_load(&staged(
            json!([figure("a", 0.0, 0.0)]),
            vec![key(json!({"attach": "a/hand_r"}))],
            script,
        ));
        assert_noted(&scene.unwrap(), words);
    }
}
