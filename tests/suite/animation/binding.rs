//! Binding a mesh to its bones afresh, by the nearest bones or by heat.

use serde_json::{Value, json};

use crate::support::fixtures::Gltf;
use crate::support::*;

#[derive(Default)]
struct Mesh {
    vertices: Vec<[f64; 3]>,
    faces: Vec<Vec<usize>>,
}

impl Mesh {
    /// Adds a square tube along Y with nine rings, from 0 to 2. No two of its faces share a vertex.
    fn add_tube(&mut self, x: f64, half_width: f64) {
        let corner = |side: usize, ring: usize| {
            let [dx, dz] = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]][side % 4];
            [x + dx * half_width, ring as f64 / 4.0, dz * half_width]
        };
        for side in 0..4 {
            for ring in 0..8 {
                let first = self.vertices.len();
                self.faces.push((first..first + 4).collect());
                self.vertices.extend([
                    corner(side, ring),
                    corner(side + 1, ring),
                    corner(side + 1, ring + 1),
                    corner(side, ring + 1),
                ]);
            }
        }
    }

    /// Each vertex at rest, and its weight for the bone `moved`.
    fn weights(&self, bones: &Value, bind: &str) -> Vec<([f64; 3], f64)> {
        let motion = json!({"tracks": {"moved": [{"pos": [0, 0, 1]}]}});
        let model = json!({"vertices": self.vertices, "faces": self.faces});
        let actor = json!({"model": model, "skeleton": {"bones": bones}, "bind": bind, "animation": motion});
        let posed = vertices(&load(&face_on(actor)), 0.0);
        self.vertices.iter().zip(posed).map(|(&rest, posed)| (rest, posed[2] - rest[2])).collect()
    }
}

#[test]
fn heat_does_not_cross_from_a_thin_leg_to_the_thick_one_beside_it() {
    let mut mesh = Mesh::default();
    mesh.add_tube(0.0, 0.5);
    mesh.add_tube(0.62, 0.1);
    let bones = json!([{"name": "thick", "head": [0, 0, 0], "tail": [0, 2, 0]}, {"name": "moved", "head": [0.62, 0, 0], "tail": [0.62, 2, 0]}]);
    let leak =
        |bind| mesh.weights(&bones, bind)[..128].iter().map(|(_, weight)| weight.abs()).fold(0.0, f64::max);
    assert!(leak("nearest") > 0.5);
    assert!(leak("heat") < 1e-6);
}

#[test]
fn heat_rises_smoothly_over_a_joint_and_is_the_same_at_a_seam() {
    let mut mesh = Mesh::default();
    mesh.add_tube(0.0, 0.4);
    let bones = json!([{"name": "lower", "head": [0, 0, 0]}, {"name": "moved", "parent": "lower", "head": [0, 1, 0]}]);
    let mut along: Vec<_> =
        mesh.weights(&bones, "heat").into_iter().map(|(rest, weight)| (rest[1], weight)).collect();
    along.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert!(along[0].1 < 1e-6);
    assert!(along[along.len() - 1].1 > 1.0 - 1e-6);
    for pair in along.windows(2) {
        let step = pair[1].1 - pair[0].1;
        let largest_step = if pair[0].0 == pair[1].0 { 0.02 } else { 0.45 };
        assert!((-0.02..largest_step).contains(&step), "{pair:?}");
    }
}

#[test]
fn a_loose_part_goes_with_the_mesh_that_it_is_on_and_a_stray_vertex_is_bound() {
    let mut mesh = Mesh::default();
    mesh.add_tube(0.0, 0.5);
    mesh.add_tube(0.9, 0.1);
    // The badge is nearer to the other bone than to that of the tube that it lies on.
    mesh.vertices.extend([[0.52, 1.0, 0.5], [0.52, 1.1, 0.5], [0.52, 1.0, 0.45], [-40.0, 1.0, 0.0]]);
    mesh.faces.push(vec![256, 257, 258]);
    let bones = json!([{"name": "moved", "head": [0, 0, 0], "tail": [0, 2, 0]}, {"name": "other", "head": [0.9, 0, 0], "tail": [0.9, 2, 0]}]);
    assert!(mesh.weights(&bones, "heat")[256..].iter().all(|(_, weight)| (weight - 1.0).abs() < 1e-6));
}

#[test]
fn binding_afresh_ignores_the_weights_but_not_which_bones_had_them() {
    let mut gltf = Gltf::rigged();
    let swapped = gltf.bytes("VEC4", &[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
    gltf.set("/meshes/0/primitives/0/attributes/JOINTS_0", swapped.into());
    let folder = Folder::holding("model.glb", gltf.binary());
    let lifted = |bind: Value, bone: &str| {
        let actor = json!({"model": "model.glb", "bind": bind, "animation": {"tracks": {bone: [{"pos": [0, 0, 1]}]}}});
        Vec::from_iter(vertices(&folder.load(&face_on(actor)).unwrap(), 0.0).iter().map(|vertex| vertex[2]))
    };
    assert_eq!(lifted(Value::Null, "tip")[..2], [1.0, 0.0]);
    for bind in [json!("nearest"), json!("heat")] {
        let by_tip = lifted(bind.clone(), "tip");
        assert!(by_tip[0] < 0.3, "{by_tip:?}");
        assert!(by_tip[1] > 0.6, "{by_tip:?}");
        assert_eq!(by_tip[4..], [1.0; 4], "{by_tip:?}");
        assert_eq!(lifted(bind, "between"), by_tip);
    }
}
