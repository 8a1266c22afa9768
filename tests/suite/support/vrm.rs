//! A small VRM avatar in either version, and an animation for it. No bone's name says what it is.

use serde_json::{Map, Value, json};

use super::fixtures::Gltf;

/// Each part of the trunk and the left side, with its parent's index here and its head, facing +Z.
const PARTS: [(&str, usize, [f32; 3]); 13] = [
    ("hips", 0, [0.0, 1.0, 0.0]),
    ("spine", 0, [0.0, 1.125, 0.0]),
    ("head", 1, [0.0, 1.5, 0.0]),
    ("hair", 2, [0.0, 1.625, -0.125]),
    ("hairEnd", 3, [0.0, 1.25, -0.25]),
    ("leftUpperLeg", 0, [0.125, 1.0, 0.0]),
    ("leftLowerLeg", 5, [0.125, 0.5, 0.0]),
    ("leftFoot", 6, [0.125, 0.0, 0.0]),
    ("leftUpperArm", 1, [0.25, 1.375, 0.0]),
    ("leftLowerArm", 8, [0.5, 1.375, 0.0]),
    ("leftHand", 9, [0.75, 1.375, 0.0]),
    ("leftThumbMetacarpal", 10, [0.75, 1.375, 0.0625]),
    ("leftThumbProximal", 11, [0.75, 1.375, 0.125]),
];
/// The index of the first part that has a twin.
const FIRST_SIDED: usize = 5;
/// The node with the mesh, which comes after the bones.
pub const MESH_NODE: usize = 2 * PARTS.len() - FIRST_SIDED;

fn bones() -> Vec<(String, usize, [f32; 3])> {
    let twin = |&(name, parent, [x, y, z]): &(&str, usize, [f32; 3])| {
        let parent = if parent < FIRST_SIDED { parent } else { parent + PARTS.len() - FIRST_SIDED };
        (name.replace("left", "right"), parent, [-x, y, z])
    };
    let written = PARTS.iter().map(|&(name, parent, head)| (name.to_owned(), parent, head));
    written.chain(PARTS[FIRST_SIDED..].iter().map(twin)).collect()
}

pub fn node_of(part: &str) -> usize {
    bones().iter().position(|bone| bone.0 == part).unwrap()
}

pub fn bone_of(part: &str) -> String {
    format!("n{}", node_of(part))
}

fn body_parts() -> impl Iterator<Item = (String, usize)> {
    bones().into_iter().map(|bone| bone.0).zip(0..).filter(|(name, _)| !name.starts_with("hair"))
}

fn human_bones() -> Value {
    Map::from_iter(body_parts().map(|(name, node)| (name, json!({"node": node})))).into()
}

/// `front` is 1 to face +Z, and -1 to face -Z.
fn nodes(front: f32) -> Value {
    let bones = bones();
    let node = |index: usize| {
        let (_, parent, head) = bones[index];
        let from = if index == 0 { [0.0; 3] } else { bones[parent].2 };
        let offset = [front * (head[0] - from[0]), head[1] - from[1], front * (head[2] - from[2])];
        let children: Vec<_> = (1..bones.len()).filter(|&child| bones[child].1 == index).collect();
        json!({"name": format!("n{index}"), "translation": offset, "children": children})
    };
    (0..bones.len()).map(node).collect()
}

/// A triangle on each bone, and the targets `out` and `up`, which move the first vertex forward and up.
fn figure(front: f32) -> Gltf {
    let mut gltf = Gltf::card();
    let (mut positions, mut joints, mut binds) = (Vec::new(), Vec::new(), Vec::new());
    for ((_, _, [x, y, z]), joint) in bones().into_iter().zip(0..) {
        for [right, ahead] in [[0.0, 0.125], [0.0625, 0.0], [-0.0625, 0.0]] {
            positions.extend([front * (x + right), y, front * (z + ahead)]);
            joints.extend([joint, 0, 0, 0]);
        }
        binds.extend([1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., -front * x, -y, -front * z, 1.]);
    }
    let targets = [[0.0, 0.0, front], [0.0, 1.0, 0.0]].map(|offset| {
        let offsets = [&offset[..], &vec![0.0; positions.len() - 3]].concat();
        json!({"POSITION": gltf.floats("VEC3", &offsets)})
    });
    let attributes = json!({
        "POSITION": gltf.floats("VEC3", &positions),
        "JOINTS_0": gltf.bytes("VEC4", &joints),
        "WEIGHTS_0": gltf.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(joints.len() / 4)),
    });
    let primitive = json!({"attributes": attributes, "targets": targets, "material": 0});
    let skin =
        json!({"joints": Vec::from_iter(0..MESH_NODE), "inverseBindMatrices": gltf.floats("MAT4", &binds)});
    gltf.set("/meshes/0", json!({"primitives": [primitive], "extras": {"targetNames": ["out", "up"]}}))
        .set("/skins", json!([skin]))
        .set("/nodes", nodes(front))
        .set(&format!("/nodes/{MESH_NODE}"), json!({"name": "face", "mesh": 0, "skin": 0}));
    gltf
}

/// Its expression `happy` is `out` and half of `up`, and its `wink` is a quarter of `up`. Its hair has a spring.
pub fn version_1() -> Gltf {
    let bind = |index: usize, weight: f64| json!({"node": MESH_NODE, "index": index, "weight": weight});
    let expressions = json!({
        "preset": {"happy": {"morphTargetBinds": [bind(0, 1.0), bind(1, 0.5)], "overrideBlink": "none"}, "sad": {}},
        "custom": {"wink": {"morphTargetBinds": [bind(1, 0.25)]}},
    });
    let joint =
        json!({"node": node_of("hair"), "stiffness": 0.8125, "dragForce": 0.25, "gravityPower": 1.625});
    let extensions = json!({
        "VRMC_vrm": {"specVersion": "1.0", "humanoid": {"humanBones": human_bones()}, "expressions": expressions},
        "VRMC_springBone": {"springs": [{"joints": [joint, {"node": node_of("hairEnd")}]}]},
    });
    let mut gltf = figure(1.0);
    gltf.set("/extensionsUsed", json!(["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon"]))
        .set("/materials/0/extensions/VRMC_materials_mtoon", json!({}))
        .set("/extensions", extensions);
    gltf
}

/// The same avatar, as VRM 0 writes it.
pub fn version_0() -> Gltf {
    let old_name = |name: String| name.replace("Proximal", "Intermediate").replace("Metacarpal", "Proximal");
    let bones =
        Value::from_iter(body_parts().map(|(name, node)| json!({"bone": old_name(name), "node": node})));
    let bind = |index: usize, weight: f64| json!({"mesh": 0, "index": index, "weight": weight});
    let groups = json!([
        {"name": "Joy", "presetName": "joy", "binds": [bind(0, 100.0), bind(1, 50.0)]},
        {"name": "Sorrow", "presetName": "sorrow", "binds": [], "materialValues": []},
        {"name": "wink", "presetName": "unknown", "binds": [bind(1, 25.0)]},
    ]);
    let spring = json!({"bones": [node_of("hair"), -1], "stiffiness": 0.8125, "dragForce": 0.25, "gravityPower": 1.625,
        "gravityDir": {"x": 0, "y": -1, "z": 0}});
    let avatar = json!({
        "humanoid": {"humanBones": bones},
        "blendShapeMaster": {"blendShapeGroups": groups},
        "secondaryAnimation": {"boneGroups": [spring]},
        "materialProperties": [{"shader": "VRM/MToon", "vectorProperties": {"_Color": [1, 1, 1, 1]}}],
    });
    let mut gltf = figure(-1.0);
    gltf.set("/extensionsUsed", json!(["VRM"])).set("/extensions/VRM", avatar);
    gltf
}

/// In two seconds, it raises the left arm straight up, and takes `happy` from 0 to 1. It is twice the avatar's size.
pub fn animation() -> Gltf {
    let mut gltf = Gltf::card();
    let mut all = nodes(1.0);
    for node in all.as_array_mut().unwrap() {
        node["name"] = Value::Null;
        node["translation"] = (0..3).map(|axis| 2.0 * node["translation"][axis].as_f64().unwrap()).collect();
    }
    let times = gltf.floats("SCALAR", &[0., 2.]);
    let rotations = gltf.floats("VEC4", &[[0., 0., 0., 1.], super::fixtures::QUARTER].concat());
    let weights = gltf.floats("VEC3", &[-1., 0., 0., 3., 0., 0.]);
    let channel = |sampler: usize, node: usize, path: &str| json!({"sampler": sampler, "target": {"node": node, "path": path}});
    let clip = json!({
        "samplers": [{"input": times, "output": rotations}, {"input": times, "output": weights}],
        "channels": [channel(0, node_of("leftUpperArm"), "rotation"), channel(1, MESH_NODE, "translation")],
    });
    let extension = json!({"specVersion": "1.0", "humanoid": {"humanBones": human_bones()},
        "expressions": {"preset": {"happy": {"node": MESH_NODE}}}});
    gltf.set("/meshes", json!([]))
        .set("/nodes", all)
        .set(&format!("/nodes/{MESH_NODE}"), json!({}))
        .set("/animations/0", clip)
        .set("/extensionsUsed", json!(["VRMC_vrm_animation"]))
        .set("/extensions/VRMC_vrm_animation", extension);
    gltf
}
