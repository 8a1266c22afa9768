//! Scripts match on diagnostic codes, so each code has an input that gives it, and a place in the manual.

use std::collections::BTreeSet;

use rigreel::Loader;

use crate::support::*;

/// The files that the inputs name, apart from the image `dot.png`.
const FILES: [(&str, &str); 6] = [
    ("box.json", r#"{"parts": [{"box": 1}]}"#),
    ("bone.json", r#"{"bones": [{"name": "root", "head": [0, 0, 0]}]}"#),
    ("floor.json", r#"{"parts": [{"plane": 30}]}"#),
    (
        "chairs.json",
        r#"{"collectionName": "chairs", "collection": [{"name": "Chair", "color": "red", "direction": "Down", "imagePath": "dot.png"}]}"#,
    ),
    ("lines.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n"),
    ("words.txt", "Neither a font, nor a sound, nor an image."),
];

/// A humanoid at rest, whose head is along +Z.
const Z_UP_BVH: &str = "HIERARCHY ROOT Hips { OFFSET 0 0 9 CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Chest { OFFSET 0 0 4 CHANNELS 0
      JOINT Head { OFFSET 0 0 3 CHANNELS 0 }
      JOINT LeftArm { OFFSET 2 0 1 CHANNELS 0
        JOINT LeftForeArm { OFFSET 3 0 0 CHANNELS 0 JOINT LeftHand { OFFSET 3 0 0 CHANNELS 0 } } }
      JOINT RightArm { OFFSET -2 0 1 CHANNELS 0
        JOINT RightForeArm { OFFSET -3 0 0 CHANNELS 0 JOINT RightHand { OFFSET -3 0 0 CHANNELS 0 } } } }
    JOINT LeftUpLeg { OFFSET 1 0 0 CHANNELS 0
      JOINT LeftLeg { OFFSET 0 0 -4 CHANNELS 0 JOINT LeftFoot { OFFSET 0 0 -4 CHANNELS 0 } } }
    JOINT RightUpLeg { OFFSET -1 0 0 CHANNELS 0
      JOINT RightLeg { OFFSET 0 0 -4 CHANNELS 0 JOINT RightFoot { OFFSET 0 0 -4 CHANNELS 0 } } } }
MOTION\nFrames: 1\nFrame Time: 1\n0 0 0\n";

/// Each code, with the text of a file that gives that code and no other.
#[rustfmt::skip]
pub const INPUTS: &[(&str, &str)] = &[
    ("ambiguous-look", r#"{"actors": [{"model": "box.json", "skeleton": "bone.json"}, {"model": "box.json", "skeleton": "bone.json", "position": [1, 0, 0]}],
        "camera": {"keys": [{"look": "root"}]}}"#),
    ("attach-cycle", r#"{"props": [{"name": "a", "model": "box.json", "attach": "a"}]}"#),
    ("auto-rig", r#"{"skeleton": "auto", "model": {"parts": [{"box": [0.22, 0.28, 0.2], "at": [0, 1.66, 0]}, {"box": [0.2, 0.62, 0.38], "at": [0, 1.21, 0]},
        {"box": [0.1, 0.1, 1.76], "at": [0, 1.45, 0]}, {"box": [0.14, 0.9, 0.14], "at": [0, 0.45, 0.11]}, {"box": [0.14, 0.9, 0.14], "at": [0, 0.45, -0.11]}]}}"#),
    ("bad-font", r#"{"subtitles": [{"text": "a"}], "font": "words.txt"}"#),
    ("bad-level", r#"{"formatVersion": 1, "placements": [{"mesh": "box"}]}"#),
    ("bad-model", "HIERARCHY ROOT hips {"),
    ("bad-sound", r#"{"props": [{"model": "box.json"}], "audio": "words.txt"}"#),
    ("bad-texture", r#"{"props": [{"model": "box.json", "texture": "words.txt"}]}"#),
    ("bad-value", r#"{"props": [{"model": "box.json"}], "fps": 0}"#),
    ("bone-cycle", r#"{"actors": [{"model": "box.json", "skeleton": {"bones": [{"name": "a", "parent": "a", "head": [0, 0, 0]}]}}]}"#),
    ("cannot-act", r#"{"actors": [{"model": "builtin:humanoid"}], "props": [{"name": "box", "model": "box.json", "scale": 0.2, "position": [0, 0.1, 2]}], "script": [{"put": "box"}]}"#),
    ("cannot-rig", r#"{"model": "box.json", "skeleton": "auto"}"#),
    ("colour-range", r#"{"parts": [{"box": 1, "color": [255, 128, 0]}]}"#),
    ("empty-file", ""),
    ("empty-scene", r#"{"actors": [], "world": {"sky": ["blue", "white", "green"]}}"#),
    ("face-index", r#"{"vertices": [[0, 0, 0], [1, 0, 0]], "faces": [[0, 1, 2]]}"#),
    ("left-out", r#"{"props": [{"model": "lines.obj"}]}"#),
    ("limit", r#"{"props": [{"model": "box.json", "scale": 2e9}]}"#),
    ("loose-bone", r#"{"model": "box.json", "skeleton": "bone.json", "animation": {"tracks": {"ROOT": []}}}"#),
    ("missing-field", r#"{"parts": [{"at": [0, 0, 0]}]}"#),
    ("missing-file", r#"{"props": [{"model": "absent.json"}]}"#),
    ("missing-glyph", r#"{"subtitles": [{"text": "猫"}]}"#),
    ("newer-format", r#"{"format": 2, "actors": []}"#),
    ("no-direction", r#"{"props": [{"model": "box.json"}], "camera": {"keys": [{"pos": [0, 0, 3], "look": [0, 0, 3]}]}}"#),
    ("no-feet", r#"{"model": "box.json", "skeleton": "bone.json", "plant": true}"#),
    ("no-floor", r#"{"actors": [{"model": "box.json", "anchor": "ground"}]}"#),
    ("no-model", r#"{"actors": [{"skeleton": "bone.json"}], "props": [{"model": "box.json"}]}"#),
    ("no-route", r#"{"actors": [{"model": "builtin:humanoid", "position": [0, 0, 4]}], "props": [{"model": "floor.json"}, {"model": "box.json", "scale": 5}], "script": [{"go": [0, 0, 0]}]}"#),
    ("no-stride", r#"{"model": "box.json", "skeleton": "bone.json", "play": [{"clip": {}, "speed": "auto"}]}"#),
    ("no-uvs", r#"{"model": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]]}, "texture": "dot.png"}"#),
    ("not-a-scene", r#"{"dependencies": {}}"#),
    ("on-the-spot", r#"{"model": "box.json", "skeleton": "bone.json", "path": [{"pos": [0, 0, 0]}],
        "play": [{"loop": false, "clip": {"tracks": {"root": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0, 0, 2]}]}}}]}"#),
    ("outside-root", r#"{"props": [{"model": "../box.json"}]}"#),
    ("overridden", r#"{"props": [{"model": "box.json"}], "world": {"background": "red"}, "camera": {"style": {"background": "blue"}}}"#),
    ("repeated-bone", r#"{"model": "box.json", "skeleton": {"bones": [{"name": "a", "head": [0, 0, 0]}, {"name": "a", "head": [0, 1, 0]}]}}"#),
    ("repeated-key", r#"{"parts": [{"box": 1, "box": 2}]}"#),
    ("several-clips", r#"{"asset": {"version": "2.0"}, "nodes": [{"name": "a"}, {"name": "b", "translation": [0, 1, 0]}, {"children": [0, 1]}],
        "buffers": [{"byteLength": 12, "uri": "data:;base64,AAAAAAAAAAAAAAAA"}], "bufferViews": [{"buffer": 0, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 1}, {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 1}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]},
                       {"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]}"#),
    ("skeleton-fit", r#"{"model": "box.json", "skeleton": {"bones": [{"name": "a", "head": [0, 0, 0]}, {"name": "b", "head": [0, 50, 0]}]}}"#),
    ("syntax", r#"{"actors": ["#),
    ("time-cycle", r#"{"actors": [{"model": "box.json"}], "script": [{"wait": 1, "t": "b.end"}, {"wait": 2, "name": "b"}]}"#),
    ("too-many-weights", r#"{"model": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]]}, "skeleton": {
        "bones": [{"name": "a", "head": [0, 0, 0]}, {"name": "b", "head": [0, 0, 0]}, {"name": "c", "head": [0, 0, 0]}, {"name": "d", "head": [0, 0, 0]}, {"name": "e", "head": [0, 0, 0]}],
        "weights": [{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1}, {"a": 1}, {"a": 1}]}}"#),
    ("unknown-beat", r#"{"actors": [{"model": "box.json"}], "duration": "last.end", "script": [{"wait": 1, "name": "first"}]}"#),
    ("unknown-bone", r#"{"model": {"parts": [{"box": 1, "bone": "tail"}]}, "skeleton": "bone.json"}"#),
    ("unknown-clip", r#"{"model": "builtin:humanoid", "animation": "swim"}"#),
    ("unknown-entity", r#"{"props": [{"model": "chairs.json#Table"}]}"#),
    ("unknown-field", r#"{"parts": [{"box": 1, "weight": 2}]}"#),
    ("unknown-look", r#"{"props": [{"model": "box.json"}], "camera": {"keys": [{"look": "nobody"}]}}"#),
    ("unknown-marker", r#"{"props": [{"model": "box.json", "position": "@door"}]}"#),
    ("unknown-mesh", r#"{"props": [{"model": "box.json", "hide": "lid"}]}"#),
    ("unknown-morph", r#"{"model": "box.json", "animation": {"morphs": {"smile": [{"weight": 1}]}}}"#),
    ("unknown-parent", r#"{"model": "box.json", "skeleton": {"bones": [{"name": "a", "parent": "b", "head": [0, 0, 0]}]}}"#),
    ("unmatched-bone", r#"{"model": "box.json", "skeleton": "bone.json", "animation": {"tracks": {"tail": []}}}"#),
    ("unreadable-file", r#"{"props": [{"model": "."}]}"#),
    ("unsupported", r#"{"asset": {"version": "1.0"}, "nodes": []}"#),
    ("url", r#"{"props": [{"model": "https://example.com/box.json"}]}"#),
    ("wrong-count", r#"{"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]], "faceColors": ["red", "blue"]}"#),
    ("wrong-length", r#"{"props": [{"model": "box.json", "position": [0, 1]}]}"#),
    ("wrong-part", r#"{"props": [{"model": "bone.json"}]}"#),
    ("wrong-type", r#"{"props": {}}"#),
    ("z-up", Z_UP_BVH),

    ("never-seen", r#"{"actors": [{"model": "box.json"}, {"model": "box.json", "position": [0, 0, 9]}], "camera": {"keys": [{"pos": [0, 0, 4], "look": [0, 0, 0]}]}}"#),
    ("blank-frame", r#"{"props": [{"model": "box.json"}], "camera": {"keys": [{"pos": [0, 0, 4], "look": [0, 0, 9]}]}}"#),
    ("camera-inside", r#"{"props": [{"model": "box.json"}, {"model": "box.json", "position": [0, 0, -4]}], "camera": {"keys": [{"pos": [0, 0, 0], "look": [0, 0, -4]}]}}"#),
    ("inside-out", r#"{"vertices": [[-1, 0, 1], [1, 0, 1], [0, 0, -1], [0, 2, 0]], "faces": [[1, 0, 3], [2, 1, 3], [0, 2, 3], [0, 1, 2]]}"#),
    ("foot-slide", r#"{"model": "builtin:humanoid", "animation": "walk", "path": [{"pos": [0, 0, 0]}, {"t": 3, "pos": [0, 0, 7]}]}"#),
    ("off-ground", r#"{"duration": 2, "actors": [{"model": "builtin:humanoid", "position": [0, 0.2, 0]}], "props": [{"model": "floor.json"}]}"#),
    ("walks-backwards", r#"{"model": "builtin:humanoid", "play": [{"clip": "walk", "speed": "auto"}], "path": [{"pos": [0, 0, 0]}, {"t": 2, "pos": [0, 0, -2.3]}]}"#),
    ("loop-pop", r#"{"duration": 2, "actors": [{"model": "box.json", "skeleton": "bone.json",
        "animation": {"tracks": {"root": [{"rot": [0, 0, 0]}, {"t": 1, "rot": [0, 40, 0]}]}}}]}"#),
    ("long-way-round", r#"{"props": [{"model": "box.json", "path": [{"rotY": -170}, {"t": 1, "rotY": 170}]}]}"#),
    ("skin-stretch", r#"{"model": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]]}, "animation": {"tracks": {"b": [{"pos": [0, 4, 0]}]}},
        "skeleton": {"bones": [{"name": "a", "head": [0, 0, 0]}, {"name": "b", "parent": "a", "head": [0, 1, 0]}], "weights": [{"a": 1}, {"a": 1}, {"b": 1}]}}"#),
    ("through-wall", r#"{"actors": [{"model": "box.json", "path": [{"pos": [-2, 0, 0]}, {"t": 1, "pos": [2, 0, 0]}]}],
        "props": [{"model": "box.json", "scale": [0.2, 3, 3], "solid": true}]}"#),
    ("out-of-reach", r#"{"model": "builtin:humanoid", "reach": [{"bone": "hand_r", "to": [0, 1, 2]}]}"#),
    ("neck-twist", r#"{"model": "builtin:humanoid", "aim": [{"bone": "head", "at": [0.1, 1.6, -3]}]}"#),
    ("actors-collide", r#"{"actors": [{"model": "builtin:humanoid"}, {"model": "builtin:humanoid", "position": [0.1, 0, 0]}]}"#),
    ("pose-pop", r#"{"model": "builtin:humanoid", "play": [{"clip": "idle"}, {"t": 0.5, "clip": "run"}]}"#),
    ("cut-off", r#"{"duration": 1, "props": [{"model": "box.json"}], "subtitles": [{"t": 0.8, "text": "Late."}]}"#),
    ("face-hidden", r#"{"duration": 2, "actors": [{"name": "a", "model": "builtin:humanoid"}], "camera": {"keys": [{"pos": [0, 1.6, 3], "look": "a/head"}]},
        "props": [{"model": {"parts": [{"box": [0.5, 0.5, 0.05], "at": [0, 1.6, 0.6]}]}}]}"#),
    ("jump-cut", r#"{"duration": 2, "actors": [{"name": "a", "model": "builtin:humanoid"}],
        "camera": {"keys": [{"pos": [0, 1.6, 3], "look": "a/head"}, {"t": 1, "cut": true, "pos": [0.5, 1.6, 2.8]}]}}"#),
    ("crosses-line", r#"{"duration": 2, "actors": [{"name": "a", "model": "builtin:humanoid", "position": [-0.9, 0, 0], "rotation": [0, 90, 0]},
        {"name": "b", "model": "builtin:humanoid", "position": [0.9, 0, 0], "rotation": [0, -90, 0]}],
        "camera": {"keys": [{"pos": [2, 1.6, 1], "look": "a/head"}, {"t": 1, "cut": true, "pos": [-2, 1.6, -1], "look": "b/head"}]}}"#),
];

/// The names in the library's list, which has a line `Variant => "name",` for each code.
fn declared_codes() -> BTreeSet<String> {
    let source = read_text("src/base/diagnostic/codes.rs");
    let names = source.lines().filter_map(|line| line.split_once(" => \"")?.1.strip_suffix("\","));
    names.map(str::to_owned).collect()
}

#[test]
fn every_code_has_an_input() {
    let with_input: BTreeSet<_> = INPUTS.iter().map(|&(code, _)| code.to_owned()).collect();
    assert_eq!(declared_codes(), with_input);
}

/// A folder with the files that the inputs name.
pub fn folder_for_inputs() -> Folder {
    let folder = Folder::holding("dot.png", png(1, &[[255; 4]]));
    for (name, text) in FILES {
        folder.write(name, text);
    }
    folder
}

#[test]
fn every_input_gives_its_code_and_no_other() {
    let folder = folder_for_inputs();
    let loader = Loader::new().root(folder.path("")).size(80, 60);
    for &(code, text) in INPUTS {
        folder.write("input", text);
        let diagnostics = match loader.load([folder.path("input")]) {
            Ok(scene) => scene.review().diagnostics().clone(),
            Err(error) => error.diagnostics().clone(),
        };
        assert_eq!(codes(&diagnostics), [code], "{diagnostics}");
    }
}

#[test]
fn the_manual_names_every_code() {
    let manual = read_text("docs/format.md") + &read_text("docs/faults.md");
    let mut unnamed = declared_codes();
    assert!(!unnamed.is_empty());
    unnamed.retain(|code| !manual.contains(&format!("`{code}`")));
    assert_eq!(unnamed, BTreeSet::new());
}
