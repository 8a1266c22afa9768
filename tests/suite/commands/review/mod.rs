//! Each fault in a film: a good scene broken in that one way, a near miss, and the cure that each piece of advice gives.

mod bodies;
mod cut_off;
mod faces;
mod foot_slide;
mod ground;
mod heading;
mod keys;
mod reporting;
mod script;
mod skin;
mod visibility;
mod walls;

use std::ops::Range;
use std::rc::Rc;

use rigreel::{Diagnostic, Scene};
use serde_json::{Value, json};

use crate::support::*;

/// The built-in figure walks 4.6 m along +Z in four seconds, over a floor and past a crate.
fn faultless() -> Value {
    json!({
        "duration": 4, "fps": 10,
        "camera": {"size": [160, 120], "keys": [{"pos": [6, 1.5, 0], "look": [0, 1, 0]}]},
        "actors": [{
            "name": "hero", "model": "builtin:humanoid",
            "play": [{"clip": "walk", "speed": "auto"}],
            "path": [{"t": 0, "pos": [0, 0, -2.3]}, {"t": 4, "pos": [0, 0, 2.3]}],
        }],
        "props": [
            {"name": "floor", "model": {"parts": [{"plane": 30}]}},
            {"name": "crate", "model": cube(), "position": [-2, 1, 0]},
        ],
    })
}

/// A red cube of side 2.
fn cube() -> Value {
    let vertices =
        Value::from_iter((0..8).map(|n| json!([n & 1, n >> 1 & 1, n >> 2].map(|bit| 2 * bit - 1))));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    json!({"vertices": vertices, "faces": faces, "color": "red"})
}

fn reversed(mut model: Value, faces: Range<usize>) -> Value {
    for face in faces {
        model["faces"][face].as_array_mut().unwrap().reverse();
    }
    model
}

/// A second actor: a post with an arm that has these keys.
fn signpost(keys: Value) -> Value {
    json!({
        "name": "signal", "position": [1, 0, 1],
        "model": {"parts": [{"box": [0.2, 1, 0.2], "at": [0, 0.5, 0], "bone": "post"}, {"box": [0.1, 0.1, 1], "at": [0, 1, 0.5], "bone": "arm"}]},
        "skeleton": {"bones": [{"name": "post", "head": [0, 0, 0]}, {"name": "arm", "parent": "post", "head": [0, 1, 0]}]},
        "animation": {"tracks": {"arm": keys}},
    })
}

/// Keys of a time and an angle about X.
fn rotation_keys(keys: &[(f64, i32)]) -> Value {
    keys.iter().map(|(t, angle)| json!({"t": t, "rot": [angle, 0, 0]})).collect()
}

fn faults_in(scene: &Scene) -> Vec<Diagnostic> {
    scene.review().diagnostics().iter().filter(|found| found.span().is_some()).cloned().collect()
}

fn faults(edits: &[(&str, Value)]) -> Vec<Diagnostic> {
    faults_in(&load(&edit(faultless(), edits)))
}

#[track_caller]
fn assert_clean(edits: &[(&str, Value)]) {
    assert_eq!(Vec::from_iter(faults(edits).iter().map(Diagnostic::message)), [""; 0]);
}

/// Asserts that this is the only fault, and returns it. `slack` is how many seconds each end of its span may be out.
#[track_caller]
fn assert_fault(
    edits: &[(&str, Value)],
    code: &str,
    span: Range<f64>,
    slack: f64,
    words: &str,
) -> Diagnostic {
    let found = faults(edits);
    let [fault] = &found[..] else { panic!("{:#?}", Vec::from_iter(found.iter().map(Diagnostic::message))) };
    let found_span = fault.span().unwrap();
    let span_matches =
        (found_span.start - span.start).abs() <= slack && (found_span.end - span.end).abs() <= slack;
    assert_eq!(fault.code(), code, "{}", fault.message());
    assert!(span_matches, "{}", fault.message());
    assert!(fault.message().contains(words), "{}", fault.message());
    assert!(fault.help().is_some(), "{fault:#?}");
    assert!(fault.line().is_some(), "{fault:#?}");
    fault.clone()
}

/// The number that follows `before`.
fn number_after(text: &str, before: &str) -> f64 {
    let rest = text.split_once(before).unwrap_or_else(|| panic!("{text}")).1;
    rest.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap().parse().unwrap()
}

/// The JSON value that follows `before`.
#[track_caller]
fn value_after(text: &str, before: &str) -> Value {
    let rest = text.split_once(before).unwrap_or_else(|| panic!("no {before} in: {text}")).1;
    let written = rest.split('`').next().unwrap();
    serde_json::Deserializer::from_str(written).into_iter().next().unwrap().unwrap()
}

/// `faultless` with edits, in which only the faults with one code count.
struct Case {
    code: &'static str,
    scene: Value,
    /// For the scene's other files.
    folder: Rc<Folder>,
}

impl Case {
    fn new(code: &'static str, edits: &[(&str, Value)]) -> Self {
        Self { code, scene: edit(faultless(), edits), folder: Rc::new(Folder::empty()) }
    }

    fn with(&self, edits: &[(&str, Value)]) -> Self {
        Self { code: self.code, scene: edit(self.scene.clone(), edits), folder: Rc::clone(&self.folder) }
    }

    fn faults(&self) -> Vec<Diagnostic> {
        let scene = self.folder.load(&self.scene).unwrap();
        // An exported model has a camera, which is left out.
        assert!(codes(scene.diagnostics()).iter().all(|&code| code == "left-out"), "{}", scene.diagnostics());
        faults_in(&scene).into_iter().filter(|fault| fault.code() == self.code).collect()
    }

    /// Asserts that there is one fault, and that its help has these words. Returns the help.
    #[track_caller]
    fn help(&self, words: &str) -> String {
        let found = self.faults();
        assert_eq!(found.len(), 1, "{:#?}", Vec::from_iter(found.iter().map(Diagnostic::message)));
        let help = found[0].help().unwrap();
        assert!(help.contains(words), "{help}");
        help.to_owned()
    }

    /// Asserts that these further edits leave no fault.
    #[track_caller]
    fn assert_cured(&self, edits: &[(&str, Value)]) {
        assert_eq!(Vec::from_iter(self.with(edits).faults().iter().map(Diagnostic::message)), [""; 0]);
    }
}

/// A solid box, in the place of the crate.
fn block(size: [f64; 3], at: [f64; 3]) -> (&'static str, Value) {
    ("/props/1", json!({"name": "block", "solid": true, "model": {"parts": [{"box": size, "at": at}]}}))
}

/// Keys of a time and a position.
fn path(keys: &[(f64, [f64; 3])]) -> (&'static str, Value) {
    ("/actors/0/path", keys.iter().map(|(t, pos)| json!({"t": t, "pos": pos})).collect())
}

fn anchored() -> (&'static str, Value) {
    ("/actors/0/anchor", json!("ground"))
}

/// A pose of the built-in figure with its thighs level and its shins down. Its hips are lowered by `drop`.
fn sitting(drop: f64) -> Value {
    let turn = |angle: i32| json!([{"rot": [angle, 0, 0]}]);
    json!({"tracks": {
        "hips": [{"pos": [0, -drop, 0]}],
        "thigh_l": turn(-90), "thigh_r": turn(-90), "shin_l": turn(90), "shin_r": turn(90),
    }})
}
