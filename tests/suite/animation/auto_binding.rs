//! The weights of an automatic rig. Every joint is fixed, so that these tests do not depend on how joints are found.

use serde_json::{Value, json};

use super::auto_rig::distance;
use crate::support::*;

/// A figure of boxes, whose arms hang so close that they sink into its trunk. `extras` are more parts.
fn figure(extras: &[Value]) -> Value {
    let mut parts = vec![
        json!({"box": [0.22, 0.28, 0.22], "at": [0, 1.66, 0]}),
        json!({"box": [0.4, 0.62, 0.2], "at": [0, 1.21, 0]}),
        json!({"box": [0.1, 0.7, 0.1], "at": [0.24, 1.13, 0], "mirror": true}),
        json!({"box": [0.14, 0.9, 0.14], "at": [0.1, 0.45, 0], "mirror": true}),
        json!({"box": [0.12, 0.08, 0.26], "at": [0.1, 0.04, 0.07], "mirror": true}),
    ];
    parts.extend_from_slice(extras);
    json!({"parts": parts})
}

/// The figure as `rigreel rig` writes it, with the faces that rigging split.
struct Rigged {
    scene: Value,
    at_rest: Vec<[f64; 3]>,
}

impl Rigged {
    fn new(model: &Value) -> Self {
        let joints = "hips=0,0.97,0 spine=0,1.1,0 chest=0,1.27,0 neck=0,1.48,0 head=0,1.54,0 arm_l=0.24,1.43,0 \
                      forearm_l=0.24,1.15,0 hand_l=0.24,0.9,0 thigh_l=0.1,0.9,0 shin_l=0.1,0.5,0 foot_l=0.1,0.08,0 \
                      toe_l=0.1,0.02,0.13";
        let folder = Folder::holding("model.json", model.to_string());
        folder
            .succeed(&format!("rig model.json -o rigged.json --joint {}", joints.replace(' ', " --joint ")));
        let scene: Value = serde_json::from_slice(&folder.read("rigged.json")).unwrap();
        Self { at_rest: vertices(&load(&scene), 0.0), scene }
    }

    fn posed(&self, turns: &[(&str, [i32; 3])]) -> Vec<[f64; 3]> {
        let tracks = Value::from_iter(turns.iter().map(|(bone, rot)| (*bone, json!([{"rot": rot}]))));
        vertices(&load(&edit(self.scene.clone(), &[("/actors/0/animation", json!({"tracks": tracks}))])), 0.0)
    }

    /// The vertices of the piece that has one at `point`, by flood fill.
    fn piece_at(&self, point: [f64; 3]) -> Vec<usize> {
        let faces = self.faces();
        let is_at = |vertex: usize, point| distance(self.at_rest[vertex], point) < 1e-5;
        let mut is_in: Vec<_> = (0..self.at_rest.len()).map(|vertex| is_at(vertex, point)).collect();
        while let Some(face) =
            faces.iter().find(|face| face.iter().any(|&v| is_in[v]) && !face.iter().all(|&v| is_in[v]))
        {
            for &vertex in face {
                is_in[vertex] = true;
            }
        }
        let piece: Vec<_> = (0..is_in.len()).filter(|&vertex| is_in[vertex]).collect();
        assert!(piece.len() >= 8, "no piece is at {point:?}");
        piece
    }

    fn faces(&self) -> Vec<Vec<usize>> {
        let meshes = self.scene["actors"][0]["model"]["meshes"].as_array().unwrap();
        meshes
            .iter()
            .flat_map(|mesh| serde_json::from_value::<Vec<_>>(mesh["faces"].clone()).unwrap())
            .collect()
    }

    fn edges(&self) -> Vec<[usize; 2]> {
        let sides = |face: Vec<usize>| (0..face.len()).map(move |i| [face[i], face[(i + 1) % face.len()]]);
        self.faces().into_iter().flat_map(sides).collect()
    }
}

#[test]
fn a_raised_arm_leaves_the_trunk_that_it_lay_against() {
    let rigged = Rigged::new(&figure(&[]));
    let posed = rigged.posed(&[("arm_l", [0, 0, 90])]);
    for vertex in
        rigged.piece_at([0.2, 0.9, 0.1]).into_iter().filter(|&vertex| rigged.at_rest[vertex][1] < 1.3)
    {
        assert!(distance(posed[vertex], rigged.at_rest[vertex]) < 0.005, "{:?}", rigged.at_rest[vertex]);
    }
    for vertex in rigged.piece_at([0.29, 0.78, 0.05]) {
        assert!(posed[vertex][1] > 1.33, "{:?}", rigged.at_rest[vertex]);
    }
}

#[test]
fn a_sword_stays_straight_in_its_hand_and_an_eye_on_its_head() {
    let sword = json!({"box": [0.02, 0.6, 0.04], "at": [0.27, 0.5, 0.0]});
    let eye = json!({"box": 0.02, "at": [0.05, 1.7, 0.11]});
    let rigged = Rigged::new(&figure(&[sword, eye]));
    let posed = rigged.posed(&[("arm_l", [-80, 0, 0]), ("thigh_l", [40, 0, 0]), ("head", [0, 60, 0])]);
    for (on_piece, on_body) in
        [([0.28, 0.2, 0.02], [0.29, 0.78, 0.05]), ([0.06, 1.71, 0.12], [0.11, 1.8, 0.11])]
    {
        let anchor = rigged.at_rest.iter().position(|&point| distance(point, on_body) < 1e-5).unwrap();
        for vertex in rigged.piece_at(on_piece) {
            let growth = distance(posed[vertex], posed[anchor])
                - distance(rigged.at_rest[vertex], rigged.at_rest[anchor]);
            assert!(growth.abs() < 0.005, "{:?} is {growth} further off", rigged.at_rest[vertex]);
        }
    }
}

#[test]
fn a_skirt_spreads_a_stride_over_its_width() {
    let rigged =
        Rigged::new(&figure(&[json!({"cylinder": [0.37, 0.55, 0.3], "sides": 24, "at": [0, 0.62, 0]})]));
    let posed = rigged.posed(&[("thigh_l", [-35, 0, 0]), ("thigh_r", [35, 0, 0])]);
    let stretch =
        |[a, b]: [usize; 2]| distance(posed[a], posed[b]) / distance(rigged.at_rest[a], rigged.at_rest[b]);
    let worst = rigged.edges().into_iter().map(stretch).fold(0.0, f64::max);
    assert!((1.2..3.0).contains(&worst), "{worst}");
}

#[test]
fn large_faces_bend_and_no_crack_opens_where_a_small_one_meets_them() {
    let mut model = figure(&[]);
    // A panel on the chest, of one tall face beside two short ones.
    let corners =
        [[-0.1, 0.9], [0.0, 0.9], [0.0, 1.5], [-0.1, 1.5], [0.1, 0.9], [0.1, 1.13], [0.0, 1.13], [0.1, 1.5]];
    model["vertices"] = json!(corners.map(|[x, y]| [x, y, 0.105]));
    model["faces"] = json!([[0, 1, 2, 3], [1, 4, 5, 6], [6, 5, 7, 2]]);
    let rigged = Rigged::new(&model);
    let posed = rigged.posed(&[("shin_l", [90, 0, 0]), ("spine", [40, 0, 0])]);
    let knee =
        rigged.piece_at([0.17, 0.9, 0.07]).into_iter().map(|vertex| distance(posed[vertex], [0.1, 0.5, 0.0]));
    assert!(knee.fold(f64::INFINITY, f64::min) < 0.09);

    let is_on_seam = |vertex: usize| rigged.at_rest[vertex][0] == 0.0 && rigged.at_rest[vertex][2] > 0.104;
    let seam: Vec<_> =
        rigged.edges().into_iter().filter(|ends| ends.iter().all(|&end| is_on_seam(end))).collect();
    assert!(seam.len() >= 8);
    for &[a, b] in &seam {
        assert!(
            seam.iter().any(|&[c, d]| posed[c] == posed[b] && posed[d] == posed[a]),
            "{:?}",
            rigged.at_rest[a]
        );
    }
}

#[test]
fn faces_that_would_take_too_many_cuts_are_left_whole() {
    // Each has a long edge on one line, and so the corners of most of the others within it.
    let corners = |i: u32| {
        let (y, x) = (0.9 + f64::from(i) / 1000.0, 0.05 + f64::from(i) / 5000.0);
        [[0.0, y, 0.105], [x, 1.2, 0.105], [0.0, y + 0.3005, 0.105]]
    };
    let mut model = figure(&[]);
    model["vertices"] = json!(Vec::from_iter((0..300).flat_map(corners)));
    model["faces"] = json!(Vec::from_iter((0..300).map(|i| [3 * i, 3 * i + 1, 3 * i + 2])));
    assert_eq!(Rigged::new(&model).at_rest.len(), 900 + 8 * 8);
}
