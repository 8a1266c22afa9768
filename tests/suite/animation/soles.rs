//! `plant` holds the whole of a sole still, on a figure whose feet roll, twist and bend, and share skin with its shins.

use glam::{DVec3, dvec3};
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

/// A vertex that is lower than this touches the floor, and must not drift as far.
const TOUCHING: f64 = 0.005;
/// Each row of a sole, from the heel to the toe: its Z, its height, and the weights of the shin and of the toe.
const ROWS: [[f64; 4]; 6] = [
    [-0.09, 0.02, 0.2, 0.0],
    [-0.06, 0.0, 0.1, 0.0],
    [0.02, 0.0, 0.0, 0.0],
    [0.1, 0.0, 0.0, 0.3],
    [0.15, 0.0, 0.0, 0.8],
    [0.2, 0.012, 0.0, 1.0],
];

/// Two legs and their soles, each with this many vertices across. The left sole's vertices come first.
fn figure(columns: usize) -> Value {
    let mut bones = vec![json!({"name": "hips", "head": [0, 0.95, 0]})];
    let (mut vertices, mut weights, mut faces) = (Vec::new(), Vec::new(), Vec::new());
    for (side, x) in [("l", 0.1), ("r", -0.1)] {
        let mut parent = "hips".to_owned();
        for (name, y, z) in
            [("thigh", 0.9, 0.0), ("shin", 0.5, 0.02), ("foot", 0.08, 0.0), ("toe", 0.03, 0.12)]
        {
            let name = format!("{name}_{side}");
            bones.push(json!({"name": name, "parent": parent, "head": [x, y, z]}));
            parent = name;
        }
        for (row, [z, y, shin, toe]) in ROWS.into_iter().enumerate() {
            for column in 0..columns {
                let here = vertices.len();
                if row > 0 && column > 0 {
                    faces.push([here, here - 1, here - 1 - columns, here - columns]);
                }
                vertices.push([x - 0.05 + 0.1 * column as f64 / (columns - 1) as f64, y, z]);
                let shares = [("shin", shin), ("toe", toe), ("foot", 1.0 - shin - toe)];
                weights.push(shares.map(|(bone, share)| (format!("{bone}_{side}"), share)));
            }
        }
    }
    json!({"model": {"vertices": vertices, "faces": faces}, "skeleton": {"bones": bones, "weights": weights},
           "clips": {"walk": walk()}, "play": [{"clip": "walk", "speed": "auto"}], "plant": true})
}

/// The left heel lands as the cycle starts. The foot then twists by 10 degrees, and its toe bends as it leaves.
fn walk() -> Value {
    let times = [0.0, 0.12, 0.3, 0.48, 0.6, 0.75, 0.9, 1.0];
    let track = |pitches: [i32; 8], twists: [i32; 8]| {
        Value::from_iter((0..8).map(|key| json!({"t": times[key], "rot": [pitches[key], twists[key], 0]})))
    };
    let dips = [-0.03, 0.0, -0.03, 0.0, -0.03].into_iter().zip(0..);
    let mut tracks = json!({
        "hips": Value::from_iter(dips.map(|(dip, key)| json!({"t": 0.25 * f64::from(key), "pos": [0, dip, 0]}))),
        "thigh_l": track([-22, -17, -2, 14, 8, -20, -27, -22], [0; 8]),
        "shin_l": track([2, 12, 5, 5, 35, 60, 20, 2], [0; 8]),
        "foot_l": track([2, 5, -3, -9, 0, -10, 0, 2], [-5, -3, 1, 5, 5, 0, -4, -5]),
        "toe_l": track([0, 0, 0, -12, -40, -5, 0, 0], [0; 8]),
    });
    for bone in ["thigh", "shin", "foot", "toe"] {
        tracks[format!("{bone}_r")] = json!({"mirror": format!("{bone}_l"), "phase": 0.5});
    }
    json!({"duration": 1, "ease": "spline", "tracks": tracks})
}

fn walking(columns: usize, path: Value) -> Scene {
    load(&json!({"actors": [with_fields(figure(columns), json!({"path": path}))]}))
}

/// It lasts for more than one block of planting.
fn curve() -> Value {
    json!([{"pos": [0, 0, 0], "rotY": "auto", "ease": "spline"}, {"t": 3.5, "pos": [1, 0, 4], "ease": "spline"}, {"t": 7, "pos": [5, 0, 5]}])
}

/// The vertices at 100 poses a second, so that most are between the samples of planting.
fn poses(scene: &Scene) -> Vec<Vec<DVec3>> {
    let pose = |frame: u32| vertices(scene, f64::from(frame) / 100.0).into_iter().map(DVec3::from).collect();
    (0..(100.0 * scene.duration()) as u32).map(pose).collect()
}

/// The furthest that any vertex goes along the floor while it touches it.
fn drift(poses: &[Vec<DVec3>]) -> f64 {
    let mut landings = vec![None::<DVec3>; poses[0].len()];
    let mut drift = 0.0_f64;
    for pose in poses {
        for (landing, &vertex) in landings.iter_mut().zip(pose) {
            if vertex.y < TOUCHING {
                drift = drift.max((vertex - *landing.get_or_insert(vertex)).with_y(0.0).length());
            } else {
                *landing = None;
            }
        }
    }
    drift
}

fn lowest(vertices: &[DVec3]) -> f64 {
    vertices.iter().map(|vertex| vertex.y).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_sole_that_rolls_twists_and_bends_drifts_under_5_mm() {
    let corner = json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 2, "pos": [0, 0, 2.4]}, {"t": 4, "pos": [2.4, 0, 2.4]}]);
    let fast = json!([{"pos": [0, 0, 0], "rotY": "auto"}, {"t": 3, "pos": [0, 0, 7]}]);
    let stop_and_turn = json!([{"pos": [0, 0, 0], "rotY": 0}, {"t": 0.5, "pos": [0, 0, 0], "rotY": 0, "ease": "smooth"},
                               {"t": 3, "pos": [0, 0, 2.2], "rotY": 0}, {"t": 5, "rotY": 120}]);
    for (name, columns, path) in [
        ("curve", 3, curve()),
        ("dense", 40, curve()),
        ("corner", 3, corner),
        ("fast", 3, fast),
        ("stop and turn", 3, stop_and_turn),
    ] {
        let drift = drift(&poses(&walking(columns, path)));
        assert!(drift < TOUCHING, "{name}: {drift}");
    }
}

#[test]
fn a_held_sole_stands_on_the_floor_and_not_in_it_or_above_it() {
    let poses = poses(&walking(3, curve()));
    for foot in [0..18, 18..36] {
        let heights: Vec<_> = poses.iter().map(|pose| lowest(&pose[foot.clone()])).collect();
        assert_eq!(heights.iter().find(|&&height| height < -0.0015), None);
        let standing = heights.iter().filter(|&&height| height < 0.001).count() as f64 / heights.len() as f64;
        assert!(standing > 0.55, "{standing}");
    }
}

#[test]
fn a_held_foot_and_its_knee_never_jump() {
    let scene = walking(3, curve());
    for name in ["foot_l", "shin_l"] {
        let heads: Vec<_> =
            (0..840).map(|step| DVec3::from(bone(&scene, f64::from(step) / 120.0, name))).collect();
        let jerks = heads.windows(3).map(|heads| (heads[0] - 2.0 * heads[1] + heads[2]).length());
        let worst = jerks.fold(0.0, f64::max);
        assert!(worst < 0.025, "{name}: {worst}");
    }
}

#[test]
fn a_sole_is_held_as_well_far_from_the_origin() {
    let far = dvec3(5000.0, 0.0, -3000.0);
    let path =
        json!([{"pos": far.to_array(), "rotY": "auto"}, {"t": 3, "pos": (far + DVec3::Z * 3.6).to_array()}]);
    let drift = drift(&poses(&walking(3, path)));
    assert!(drift < TOUCHING, "{drift}");
}
