use serde_json::json;

use super::*;
use crate::base::limits;
use crate::{Loader, Scene};

/// Each actor hangs from the hand of the one before, and looks at that one's head.
fn chain(length: usize, style: serde_json::Value) -> Scene {
    let actor = |index: usize| {
        let mut actor =
            json!({"name": format!("a{index}"), "model": "builtin:humanoid", "animation": "walk"});
        if index > 0 {
            actor["attach"] = format!("a{}/hand_r", index - 1).into();
            actor["aim"] = json!([{"t": -1, "bone": "head", "at": format!("a{}/head", index - 1)}]);
        }
        actor
    };
    let scene = json!({"camera": {"style": style}, "actors": Vec::from_iter((0..length).map(actor))});
    Loader::new().load_text(&scene.to_string(), "chain.json").unwrap()
}

fn bone_heads_of_all(scene: &Scene, frame: &Frame) -> Vec<TiVec<BoneId, DVec3>> {
    scene.actors().map(|actor| frame.bone_heads(actor)).collect()
}

#[test]
fn the_longest_chain_poses_each_actor_once_without_constraints_and_once_with() {
    for style in [json!({}), json!({"animFps": 7})] {
        let scene = chain(limits::ATTACHMENTS, style);
        let frame = Frame::new(&scene.objects, 0.4);
        bone_heads_of_all(&scene, &frame);
        // The first has no constraint, and nobody looks at the last.
        assert_eq!(frame.cache.borrow().poses.len(), 2 * limits::ATTACHMENTS - 2);
    }
}

#[test]
fn answers_do_not_depend_on_earlier_questions_or_moments() {
    let scene = chain(5, json!({"animFps": 7}));
    let mut reused = Frame::new(&scene.objects, 0.0);
    for t in [0.9, 0.2, 0.21, 0.9] {
        reused.set_time(t);
        let alone = scene.actors().map(|actor| Frame::new(&scene.objects, t).bone_heads(actor));
        assert_eq!(bone_heads_of_all(&scene, &reused), Vec::from_iter(alone));
    }
}
