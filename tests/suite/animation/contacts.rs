//! What touches the floor, or the other hand, in a retargeted clip. Each figure is a box for each bone.

use glam::DVec3;
use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

/// Its ankles are 0.1 up, and its arms hang.
#[derive(Clone, Copy)]
struct Build {
    thigh: f64,
    shin: f64,
    /// The length of each of an arm's two bones.
    arm: f64,
    /// From the middle to each shoulder.
    shoulder: f64,
    /// From the spine to the back.
    back: f64,
    /// Half the width of the head.
    head: f64,
}

const ADULT: Build = Build { thigh: 0.4, shin: 0.4, arm: 0.28, shoulder: 0.22, back: 0.1, head: 0.1 };
const MASCOT: Build = Build { thigh: 0.3, shin: 0.2, arm: 0.2, shoulder: 0.26, back: 0.16, head: 0.3 };
const LANKY: Build = Build { thigh: 0.35, shin: 0.6, arm: 0.4, shoulder: 0.18, back: 0.06, head: 0.07 };
const FPS: u32 = 24;

/// A bone's name, its parent, its head, and two corners of its box.
type Piece = (String, Option<String>, DVec3, [DVec3; 2]);

impl Build {
    fn pieces(self) -> Vec<Piece> {
        let Self { thigh, shin, arm, shoulder, back, head } = self;
        let hips = 0.1 + shin + thigh;
        let mut pieces = Vec::new();
        // Each box is given by how far it reaches sideways, backward and forward, and by its bottom and top.
        let mut add = |name: String,
                       parent: Option<String>,
                       [x, y]: [f64; 2],
                       [side, back, front, low, high]: [f64; 5]| {
            let corners = [DVec3::new(x - side, y + low, -back), DVec3::new(x + side, y + high, front)];
            pieces.push((name, parent, DVec3::new(x, y, 0.0), corners));
        };
        add("hips".into(), None, [0.0, hips], [0.12, back, back, -0.05, 0.15]);
        add("chest".into(), Some("hips".into()), [0.0, hips + 0.25], [0.12, back, back, 0.0, 0.25]);
        add("head".into(), Some("chest".into()), [0.0, hips + 0.55], [head, head, head, 0.0, 2.0 * head]);
        for (side, sign) in [("l", 1.0), ("r", -1.0)] {
            let long = |length: f64| [0.05, 0.05, 0.05, -length, 0.0];
            for (name, parent, [x, y], shape) in [
                ("arm_@", "chest", [shoulder, hips + 0.5], long(arm)),
                ("forearm_@", "arm_@", [shoulder, hips + 0.5 - arm], [0.03, 0.03, 0.03, 0.05 - arm, 0.0]),
                ("hand_@", "forearm_@", [shoulder, hips + 0.5 - 2.0 * arm], [0.03, 0.03, 0.03, -0.1, 0.0]),
                ("thigh_@", "hips", [0.1, hips], long(thigh)),
                ("shin_@", "thigh_@", [0.1, 0.1 + shin], long(shin - 0.05)),
                ("foot_@", "shin_@", [0.1, 0.1], [0.05, 0.1, 0.15, -0.1, 0.05]),
            ] {
                add(name.replace('@', side), Some(parent.replace('@', side)), [sign * x, y], shape);
            }
        }
        pieces
    }

    fn actor(self) -> Value {
        let (mut bones, mut vertices, mut faces, mut weights) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (name, parent, head, corners) in self.pieces() {
            let tail = if name.starts_with("foot") { Some([head.x, 0.0, 0.15]) } else { None };
            bones.push(json!({"name": name, "parent": parent, "head": head.to_array(), "tail": tail}));
            faces.extend([0, 4].map(|side| [0, 1, 3, 2].map(|corner| vertices.len() + side + corner)));
            vertices.extend((0..8).map(|i| [corners[i % 2].x, corners[i / 2 % 2].y, corners[i / 4].z]));
            weights.extend(vec![json!([[name, 1]]); 8]);
        }
        json!({"model": {"vertices": vertices, "faces": faces}, "skeleton": {"bones": bones, "weights": weights}})
    }
}

/// The corners of the bone's box.
fn corners(scene: &Scene, t: f64, bone: &str) -> Vec<[f64; 3]> {
    let index = ADULT.pieces().iter().position(|piece| piece.0 == bone).unwrap();
    vertices(scene, t)[8 * index..][..8].to_vec()
}

fn lowest(points: &[[f64; 3]]) -> f64 {
    extent(points)[0][1]
}

fn times() -> impl Iterator<Item = f64> {
    (0..=2 * FPS).map(|frame| f64::from(frame) / f64::from(FPS))
}

/// An adult that moves into a pose in its first second, and holds that for another. Each of `angles` is of a bone, or of
/// both with `@` for the side. Its left ankle stays over one spot, and its lowest point is at `height`.
fn performer(angles: &[(&str, [f64; 3])], height: impl Fn(f64) -> f64) -> Value {
    performer_from(&[], angles, height)
}

/// The same, starting with each bone of `pitches` turned about X.
fn performer_from(
    pitches: &[(&str, f64)],
    angles: &[(&str, [f64; 3])],
    height: impl Fn(f64) -> f64,
) -> Value {
    let mut actor =
        with_fields(ADULT.actor(), json!({"animation": {"loop": false, "duration": 2, "tracks": {}}}));
    for &(name, [x, y, z]) in angles {
        let start = pitches.iter().find(|pitch| pitch.0 == name).map_or(0.0, |pitch| pitch.1);
        for (side, sign) in [("r", -1.0), ("l", 1.0)] {
            let keys = times().map(|t| {
                let share = t.min(1.0) * t.min(1.0) * (3.0 - 2.0 * t.min(1.0));
                json!({"t": t, "rot": [start + (x - start) * share, sign * y * share, sign * z * share]})
            });
            actor["animation"]["tracks"][name.replace('@', side)] = keys.collect();
        }
    }
    let unplaced = load(&json!({"actors": [actor]}));
    actor["animation"]["ease"] = "linear".into();
    let hips = &mut actor["animation"]["tracks"]["hips"];
    if hips.is_null() {
        *hips = times().map(|t| json!({"t": t})).collect();
    }
    for (key, t) in hips.as_array_mut().unwrap().iter_mut().zip(times()) {
        key["pos"] =
            json!([0, height(t) - lowest(&vertices(&unplaced, t)), -bone(&unplaced, t, "foot_l")[2]]);
    }
    actor
}

fn play(performer: &Value, actor: Value) -> Scene {
    let folder = Folder::holding("source.json", json!({"actors": [performer]}).to_string());
    folder.load(&json!({"actors": [with_fields(actor, json!({"animation": "source.json"}))]})).unwrap()
}

/// The same clip as a capture has it, with bones and no skin.
fn without_skin(performer: &Value) -> Value {
    json!({"skeleton": {"bones": performer["skeleton"]["bones"]}, "animation": performer["animation"]})
}

/// A skeleton with the same names and shape would play the clip without retargeting.
fn as_another_rig(mut actor: Value) -> Value {
    actor["skeleton"] =
        serde_json::from_str(&actor["skeleton"].to_string().replace("hips", "pelvis")).unwrap();
    actor
}

fn lying() -> Value {
    performer(&[("hips", [-90.0, 0.0, 0.0])], |_| 0.0)
}

fn on_all_fours() -> Value {
    let pitch = 73.7;
    let angles = [
        ("hips", pitch),
        ("thigh_@", -pitch),
        ("shin_@", 90.0),
        ("foot_@", 90.0),
        ("arm_@", -pitch),
        ("hand_@", -90.0),
    ];
    performer(&angles.map(|(bone, angle)| (bone, [angle, 0.0, 0.0])), |_| 0.0)
}

fn squatting() -> Value {
    let angles = [("thigh_@", -80.0), ("shin_@", 105.0), ("foot_@", -25.0)];
    performer(&angles.map(|(bone, angle)| (bone, [angle, 0.0, 0.0])), |_| 0.0)
}

fn clapping() -> Value {
    let angles =
        [("arm_@", [-70.0, 0.0, 0.0]), ("forearm_@", [0.0, 0.0, -42.7]), ("hand_@", [0.0, 0.0, 42.7])];
    performer(&angles, |_| 0.0)
}

/// The greatest change in the bone's velocity at any of the frames, in metres a frame.
fn greatest_jolt(scene: &Scene, name: &str, frames: impl Iterator<Item = usize>) -> f64 {
    let path: Vec<_> = times().map(|t| DVec3::from(bone(scene, t, name))).collect();
    frames.map(|at| (path[at - 1] - 2.0 * path[at] + path[at + 1]).length()).fold(0.0, f64::max)
}

#[track_caller]
fn assert_touch(scene: &Scene, bones: &[&str], allowed: f64) {
    for bone in bones {
        let height = lowest(&corners(scene, 1.5, bone));
        assert!(height.abs() < allowed, "{bone} is at {height}");
    }
}

#[test]
fn a_body_that_lies_down_rests_on_its_seat_head_and_heels() {
    for build in [MASCOT, LANKY] {
        for source in [lying(), without_skin(&lying())] {
            assert_touch(&play(&source, build.actor()), &["hips", "head", "foot_l", "foot_r"], 0.025);
        }
    }
}

#[test]
fn hands_and_knees_both_reach_the_floor_with_short_arms_and_with_long() {
    for build in
        [Build { head: 0.12, ..MASCOT }, Build { arm: 0.16, shoulder: 0.2, thigh: 0.42, ..ADULT }, LANKY]
    {
        for source in [on_all_fours(), without_skin(&on_all_fours())] {
            assert_touch(&play(&source, build.actor()), &["hand_l", "hand_r", "shin_l", "shin_r"], 0.025);
        }
    }
}

#[test]
fn on_the_way_down_nothing_hovers_sinks_or_pops() {
    for (number, source) in [lying(), on_all_fours(), squatting(), clapping()].iter().enumerate() {
        let own = load(&json!({"actors": [source]}));
        for build in [MASCOT, LANKY] {
            let played = play(source, build.actor());
            for t in times() {
                let height = lowest(&vertices(&played, t));
                assert!(height.abs() < 0.01, "clip {number} is at {height} at {t}");
            }
            for (name, ..) in ADULT.pieces() {
                let jolt = |scene| greatest_jolt(scene, &name, 1..times().count() - 1);
                let added = jolt(&played) - jolt(&own);
                assert!(added < 0.04, "clip {number} jolts {name} by {added}");
            }
        }
    }
}

#[test]
fn a_planted_foot_stays_where_it_is() {
    for build in [MASCOT, LANKY] {
        for source in [squatting(), without_skin(&squatting())] {
            let played = play(&source, build.actor());
            let [least, most] = extent(&Vec::from_iter(times().map(|t| bone(&played, t, "foot_r"))));
            assert!(DVec3::from(least).distance(most.into()) < 0.008, "from {least:?} to {most:?}");
        }
    }
}

#[test]
fn long_thighs_do_not_push_the_feet_back_in_a_fall_from_the_knees() {
    let prone = [("hips", [90.0, 0.0, 0.0]), ("shin_@", [0.0; 3]), ("foot_@", [90.0, 0.0, 0.0])];
    let source = performer_from(&[("shin_@", 90.0), ("foot_@", 90.0)], &prone, |_| 0.0);
    let played = play(&source, Build { thigh: 0.55, shin: 0.25, ..ADULT }.actor());
    let [least, most] = extent(&Vec::from_iter(times().map(|t| bone(&played, t, "foot_l"))));
    assert!(most[2] - least[2] < 0.02, "from {least:?} to {most:?}");
    for t in times() {
        let height = lowest(&vertices(&played, t));
        assert!(height.abs() < 0.01, "it is at {height} at {t}");
    }
}

#[test]
fn a_big_head_does_not_throw_the_body_up_in_a_somersault() {
    // The adult turns about its hips, and its head just brushes the floor.
    let hips = times().map(|t| json!({"t": t, "rot": [240.0 * t, 0, 0], "pos": [0, -0.14, 0]}));
    let [thigh, shin] = [-90, 90].map(|pitch| json!([{"rot": [pitch, 0, 0]}]));
    let tracks = json!({"hips": Vec::from_iter(hips), "thigh_l": thigh, "thigh_r": thigh, "shin_l": shin, "shin_r": shin});
    let animation = json!({"loop": false, "duration": 2, "ease": "linear", "tracks": tracks});
    let played = play(&with_fields(ADULT.actor(), json!({"animation": animation})), MASCOT.actor());
    // These frames are before the head is on the floor, and after.
    let jolt = greatest_jolt(&played, "hips", (9..15).chain(23..30));
    assert!(jolt < 0.04, "the hips jolt by {jolt}");
    assert!(times().all(|t| lowest(&vertices(&played, t)) > -0.01));
    assert!(lowest(&corners(&played, 0.75, "head")) < 0.03);
}

#[test]
fn an_elbow_that_reaches_for_the_floor_does_not_turn_inside_out() {
    for (arm, forearm) in [(10.0, -50.0), (0.0, -40.0)] {
        let pitches = [
            ("hips", 90.0),
            ("foot_@", 90.0),
            ("arm_@", arm),
            ("forearm_@", forearm),
            ("hand_@", -arm - forearm),
        ];
        let source =
            performer_from(&pitches, &pitches.map(|(bone, pitch)| (bone, [pitch, 0.0, 0.0])), |_| 0.0);
        let played = play(&source, Build { back: 0.25, arm: 0.42, ..ADULT }.actor());
        let [shoulder, elbow, wrist] =
            ["arm_l", "forearm_l", "hand_l"].map(|name| DVec3::from(bone(&played, 1.5, name)));
        let bend = (wrist - elbow).normalize().cross((elbow - shoulder).normalize()).x;
        assert!(bend > 0.2, "the sine of its bend is {bend}");
        assert_touch(&played, &["hand_l", "hand_r"], 0.025);
    }
}

#[test]
fn hands_that_meet_meet_between_wide_shoulders_and_between_narrow() {
    let gap = |scene: &Scene| {
        extent(&corners(scene, 1.5, "hand_l"))[0][0] - extent(&corners(scene, 1.5, "hand_r"))[1][0]
    };
    assert!(gap(&load(&json!({"actors": [clapping()]}))).abs() < 0.001);
    for build in [MASCOT, LANKY] {
        for (source, allowed) in [(clapping(), 0.01), (without_skin(&clapping()), 0.025)] {
            let gap = gap(&play(&source, build.actor()));
            assert!(gap.abs() < allowed, "they are {gap} apart");
        }
    }
}

#[test]
fn a_figure_of_the_same_build_is_not_corrected() {
    let twin = as_another_rig(ADULT.actor());
    for source in [lying(), on_all_fours(), squatting(), clapping()] {
        let (own, played) = (load(&json!({"actors": [source]})), play(&source, twin.clone()));
        assert!(first_actor(&played, 0.0).bone_map().contains(&("hips", "pelvis")));
        for t in times() {
            for (a, b) in vertices(&own, t).into_iter().zip(vertices(&played, t)) {
                assert!(DVec3::from(a).distance(b.into()) < 1e-3, "{a:?} and {b:?} at {t}");
            }
        }
    }
}

#[test]
fn a_jump_keeps_its_flight_and_a_swimmer_its_depth() {
    let leg_ratio = 0.5 / 0.8;
    let jump = play(&performer(&[], |t| 0.6 * t * (2.0 - t)), MASCOT.actor());
    assert!((lowest(&vertices(&jump, 1.0)) - 0.6 * leg_ratio).abs() < 0.015);

    // Its feet come up to the floor's level once in each stroke.
    let depth = |t: f64| -0.5 * (t - 1.0).abs();
    let swim = play(&performer(&[], depth), MASCOT.actor());
    for t in times() {
        assert!((lowest(&vertices(&swim, t)) - depth(t) * leg_ratio).abs() < 1e-3, "at {t}");
    }
}

#[test]
fn a_cape_and_a_shield_do_not_lift_the_body() {
    let mut dressed = ADULT.actor();
    dressed["model"]["parts"] = json!([{"box": [0.5, 1.3, 0.02], "at": [0, 0.75, -0.25], "bone": "chest"},
                                       {"box": [0.05, 0.9, 0.9], "at": [0.28, 0.8, 0], "bone": "hand_l"}]);
    for source in [lying(), on_all_fours(), squatting()] {
        let [plain, dressed] =
            [ADULT.actor(), dressed.clone()].map(|actor| play(&source, as_another_rig(actor)));
        assert!(lowest(&vertices(&dressed, 1.5)) < -0.1);
        for name in ["pelvis", "head"] {
            assert_near(bone(&dressed, 1.5, name), bone(&plain, 1.5, name));
        }
    }
}

#[test]
fn tracks_that_cannot_matter_are_unmatched_in_a_note() {
    let findings = |extra: &[(&str, &str)]| {
        let mut source = without_skin(&squatting());
        for &(name, parent) in extra {
            let head =
                ADULT.pieces().into_iter().find(|piece| piece.0 == parent).unwrap().2 + DVec3::Z * 0.05;
            let bones = source["skeleton"]["bones"].as_array_mut().unwrap();
            bones.push(json!({"name": name, "parent": parent, "head": head.to_array()}));
            source["animation"]["tracks"][name] = json!([{"rot": [10, 0, 0]}]);
        }
        // A socket for a sword is no finger.
        let socket = json!({"name": "handslot.r", "parent": "hand_r", "head": [-0.26, 0.65, 0]});
        let played = play(&source, edit(MASCOT.actor(), &[("/skeleton/bones/15", socket)]));
        assert_eq!(played.diagnostics().unmatched_bones().len(), extra.len());
        let unmatched = played.diagnostics().iter().filter(|found| found.code() == "unmatched-bone");
        Vec::from_iter(unmatched.map(|found| (found.severity(), found.message().contains("tail"))))
    };
    let needless =
        [("index_l", "hand_l"), ("finger0_r", "hand_r"), ("toe_l", "foot_l"), ("head_end", "head")];
    assert_eq!(findings(&needless), [(Severity::Note, false)]);
    let both = findings(&[needless[0], ("tail", "hips")]);
    assert!(
        both.len() == 2
            && both.contains(&(Severity::Warning, true))
            && both.contains(&(Severity::Note, false))
    );
}
