//! BVH on its own. `retargeting` has it on other skeletons.

use rigreel::{Error, Scene};
use serde_json::json;

use crate::support::fixtures::*;
use crate::support::*;

fn open(text: &str) -> Result<Scene, Error> {
    Folder::holding("take.bvh", text).open("take.bvh")
}

#[test]
fn each_joint_turns_in_its_own_order() {
    let scene = open(BVH).unwrap();
    assert_eq!(scene.duration(), 1.0);
    // Y is outermost, so Z first takes the arm up, where Y leaves it.
    assert_near(bone(&scene, 0.5, "tip"), [11.0, 12.0, 3.0]);
    // At the root Z is outermost, so Y first takes the arm to -Z.
    assert_near(bone(&scene, 1.0 - 1e-9, "upper arm"), [1.0, 2.0, -7.0]);
    assert!(scene.draw(0.0).rgba().iter().any(|&channel| (100..255).contains(&channel)));
}

#[test]
fn position_channels_replace_the_offset_or_add_to_it() {
    let text = BVH.replace("CHANNELS 0", "CHANNELS 2 Xposition Yposition");
    let (head, _) = text.split_once("Frames").unwrap();
    for positions in ["10 1", "0 1"] {
        let scene = open(&format!("{head}Frames: 1\nFrame Time: 1\n0 0 0 0 0 0 0 0 0 {positions}")).unwrap();
        assert_near(bone(&scene, 0.0, "tip"), [20.0, 1.0, 0.0]);
    }
}

#[test]
fn an_error_has_its_line() {
    for (from, to, line, words) in [
        ("3 Yrotation", "3 Wrotation", 9, "a channel"),
        ("Frames: 3", "Frames: 4000000000", 21, "but has 3"),
        ("Time: 0.5", "Time: 0", 22, "above 0"),
        ("90 0 90\n", "90 0\n", 24, "8 numbers"),
    ] {
        let diagnostics = diagnostics_of(open(&BVH.replace(from, to)));
        let diagnostic = first_of(&diagnostics);
        assert_eq!(diagnostic.line(), Some(line), "{diagnostics}");
        assert!(diagnostic.message().contains(words), "{diagnostics}");
    }
}

#[test]
fn frames_may_be_wrapped_or_more_than_the_header_says() {
    for (text, wanted) in [
        (BVH.replace("1 2 3 ", "1 2 3\n"), vec![]),
        (BVH.replace("Frames: 3", "Frames: 2"), vec!["wrong-count"]),
    ] {
        let scene = open(&text).unwrap();
        assert_eq!((codes(scene.diagnostics()), scene.duration()), (wanted, 1.0));
        assert_near(bone(&scene, 0.5, "tip"), [11.0, 12.0, 3.0]);
    }
}

#[test]
fn a_stick_figure_is_red_on_its_left_and_blue_on_its_right() {
    for (name, colour) in [("LeftHand", [255, 110, 100]), ("RightHand", [110, 190, 255])] {
        let joint = format!("JOINT {name} {{ OFFSET 0 1 0 CHANNELS 0 }}");
        let text = format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 1 Xrotation {joint} }} MOTION");
        let folder = Folder::holding("take.bvh", format!("{text}\nFrames: 1\nFrame Time: 1\n0\n"));
        let scene = folder.load(&face_on(json!({"model": "take.bvh"}))).unwrap();
        assert_eq!(pixel(&scene.draw(0.0), 32, 25), colour);
    }
}
