//! The ways that `go` finds.

use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use proptest::prelude::*;
use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::{Folder, diagnostics_of, first_actor, load, seeded, try_load, with_fields};

/// A box that stands on a floor.
#[derive(Clone, Copy, Debug)]
struct Block {
    size: [f64; 3],
    at: [f64; 3],
    degrees: f64,
}

fn block(size: [f64; 3], x: f64, z: f64) -> Block {
    Block { size, at: [x, 0.0, z], degrees: 0.0 }
}

impl Block {
    fn named(self, name: &str) -> Value {
        json!({"name": name, "position": self.at, "rotation": [0, self.degrees, 0],
               "model": {"parts": [{"box": self.size, "at": [0, self.size[1] / 2.0, 0]}]}})
    }

    fn raised(self, y: f64) -> Self {
        Self { at: [self.at[0], y, self.at[2]], ..self }
    }

    /// About the origin.
    fn turned(self, degrees: f64) -> Self {
        Self { at: turned(self.at, degrees), degrees: self.degrees + degrees, ..self }
    }

    /// The nearest that a way comes to it, seen from above.
    fn gap(self, way: &[DVec3]) -> f64 {
        let gap = |point: &DVec3| {
            let local = DVec3::from(turned((*point - DVec3::from(self.at)).to_array(), -self.degrees));
            (local.xz().abs() - DVec3::from(self.size).xz() / 2.0).max(DVec2::ZERO).length()
        };
        way.iter().map(gap).fold(f64::INFINITY, f64::min)
    }
}

fn turned(point: [f64; 3], degrees: f64) -> [f64; 3] {
    (DQuat::from_rotation_y(degrees.to_radians()) * DVec3::from(point)).to_array()
}

fn props(blocks: &[Block]) -> Vec<Value> {
    blocks.iter().enumerate().map(|(index, block)| block.named(&format!("block{index}"))).collect()
}

fn plane(side: f64) -> Value {
    json!({"name": "floor", "model": {"parts": [{"plane": side}]}})
}

fn figure(name: &str, at: [f64; 3]) -> Value {
    json!({"name": name, "model": "builtin:humanoid", "position": at})
}

fn without_floor(from: [f64; 3], to: [f64; 3], props: Vec<Value>) -> Value {
    json!({"actors": [figure("a", from)], "props": props, "script": [{"who": "a", "go": to}],
           "camera": {"keys": [{"pos": [0, 30, 30], "look": [0, 0, 0]}]}})
}

fn walk(from: [f64; 3], to: [f64; 3], mut props: Vec<Value>) -> Value {
    props.insert(0, plane(400.0));
    without_floor(from, to, props)
}

fn way(scene: &Value) -> Vec<DVec3> {
    way_in(&load(scene))
}

/// Where the first actor is at each tenth of a second.
fn way_in(scene: &Scene) -> Vec<DVec3> {
    let samples = (scene.duration() * 10.0) as u32;
    (0..=samples).map(|index| first_actor(scene, f64::from(index) / 10.0).position().into()).collect()
}

fn length(way: &[DVec3]) -> f64 {
    way.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum()
}

fn highest(way: &[DVec3]) -> f64 {
    way.iter().map(|point| point.y).fold(f64::NEG_INFINITY, f64::max)
}

#[track_caller]
fn assert_ends_at(way: &[DVec3], goal: [f64; 3]) {
    let end = way[way.len() - 1];
    assert!(end.distance(goal.into()) < 0.02, "it ends at {end}, and not at {goal:?}");
}

/// The message of the scene's `no-route`.
#[track_caller]
fn refusal(scene: &Value) -> String {
    let found = diagnostics_of(try_load(scene));
    let error = found.iter().find(|diagnostic| diagnostic.code() == "no-route");
    error.unwrap_or_else(|| panic!("there is a route: {found}")).message().to_owned()
}

/// Asserts the size and the place of the break in the floor that a message gives, to about a cell.
#[track_caller]
fn assert_measures(message: &str, expected: [f64; 4]) {
    let words = message.split_once(" has a ").unwrap().1.split([' ', ',', '[', ']']);
    let numbers = Vec::from_iter(words.filter_map(|word| word.parse::<f64>().ok()));
    assert!(
        numbers[..4].iter().zip(expected).all(|(found, wanted)| (found - wanted).abs() < 0.15),
        "{message}"
    );
}

/// The walls of a room 4 m square round the origin, with a doorway in the middle of its +Z side.
fn room(doorway: f64) -> Vec<Block> {
    let (width, x) = (2.0 - doorway / 2.0, 1.0 + doorway / 4.0);
    vec![
        block([width, 2.5, 0.2], -x, 2.0),
        block([width, 2.5, 0.2], x, 2.0),
        block([4.0, 2.5, 0.2], 0.0, -2.0),
        block([0.2, 2.5, 4.0], -2.0, 0.0),
        block([0.2, 2.5, 4.0], 2.0, 0.0),
    ]
}

/// Steps 1.2 m wide that rise along -Z from the origin, and a landing 3 m square with room to walk under it.
fn stairs(count: u8, rise: f64, tread: f64) -> Vec<Block> {
    let step =
        |index: u8| block([1.2, f64::from(index) * rise, tread], 0.0, (0.5 - f64::from(index)) * tread);
    let landing = block([3.0, 0.2, 3.0], 0.0, -f64::from(count) * tread - 1.5);
    (1..=count).map(step).chain([landing.raised(f64::from(count) * rise - 0.2)]).collect()
}

#[test]
fn an_open_floor_is_crossed_in_a_straight_line() {
    let goal = [-7.33, 0.0, -11.07];
    let way = way(&walk([1.02, 0.0, 3.0], goal, Vec::new()));
    assert_ends_at(&way, goal);
    assert!(length(&way) < way[0].distance(goal.into()) + 0.01);
    assert!(way.iter().all(|point| point.y.abs() < 1e-6));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn furniture_is_passed_with_room_to_spare(
        furniture in prop::collection::vec((0.3..1.2_f64, 0.4..2_f64, 0.3..1.2_f64, -0.3..0.3_f64, 0.0..90_f64), 9),
        x in -3.0..3_f64,
    ) {
        let placed = |(index, (width, height, depth, shift, degrees)): (u8, (f64, f64, f64, f64, f64))| {
            let (column, row) = (f64::from(index % 3) - 1.0, f64::from(index / 3) - 1.0);
            Block { degrees, ..block([width, height, depth], 3.0 * column + row + shift, 3.0 * row) }
        };
        let blocks: Vec<_> = (0..9).zip(furniture).map(placed).collect();
        let way = way(&walk([0.0, 0.0, 5.0], [x, 0.0, -5.0], props(&blocks)));
        assert_ends_at(&way, [x, 0.0, -5.0]);
        for block in blocks {
            prop_assert!(block.gap(&way) > 0.22, "it passes {} m from {:?}", block.gap(&way), block);
        }
        prop_assert!(length(&way) < 1.2 * way[0].distance(DVec3::new(x, 0.0, -5.0)));
        prop_assert!(highest(&way) < 1e-6);
    }

    #[test]
    fn a_narrow_doorway_is_passed_at_any_angle(degrees in 0.0..90_f64) {
        let walls: Vec<_> = room(0.75).into_iter().map(|wall| wall.turned(degrees)).collect();
        let goal = turned([-1.0, 0.0, 0.0], degrees);
        let way = way(&walk(turned([-2.0, 0.0, 3.5], degrees), goal, props(&walls)));
        assert_ends_at(&way, goal);
        prop_assert!(walls.iter().all(|wall| wall.gap(&way) > 0.24));
    }

    #[test]
    fn an_actor_gets_into_and_out_of_a_gap_between_a_chair_and_a_table(degrees in 0.0..90_f64, gap in 0.2..0.4_f64) {
        let chair = block([0.5, 0.45, 0.5], 0.0, -0.25 - gap / 2.0).turned(degrees);
        let table = block([1.4, 0.75, 0.8], 0.0, 0.4 + gap / 2.0).turned(degrees);
        let outside = turned([0.3, 0.0, 3.0], degrees);
        for (from, to) in [(outside, [0.0; 3]), ([0.0; 3], outside)] {
            let way = way(&walk(from, to, props(&[chair, table])));
            assert_ends_at(&way, to);
            prop_assert!(chair.gap(&way) > 0.02 && table.gap(&way) > 0.02 && highest(&way) < 1e-6);
        }
    }
}

#[test]
fn corners_are_rounded() {
    let way = way(&walk([-1.0, 0.0, 2.0], [-1.0, 0.0, -2.0], props(&[block([10.0, 2.0, 0.1], -4.0, 0.0)])));
    let legs: Vec<_> =
        way.windows(2).map(|leg| (leg[1] - leg[0]).xz()).filter(|leg| leg.length() > 0.03).collect();
    let sharpest = legs.windows(2).map(|pair| pair[0].angle_to(pair[1]).abs()).fold(0.0, f64::max);
    assert!(sharpest.to_degrees() < 35.0, "it turns {}° in a tenth of a second", sharpest.to_degrees());
    assert!(length(&way) < 6.8);
}

#[test]
fn a_low_box_is_walked_round_and_a_kerb_is_climbed() {
    let low = block([1.0, 0.25, 1.0], 0.0, 0.0);
    let round = way(&walk([0.0, 0.0, 3.0], [0.0, 0.0, -3.0], props(&[low])));
    assert!(low.gap(&round) > 0.2 && highest(&round) < 1e-6, "it passes {} m from the box", low.gap(&round));

    let over = way(&walk([0.0, 0.0, 3.0], [0.0, 0.0, -3.0], props(&[block([12.0, 0.12, 2.0], 0.0, 0.0)])));
    assert!(length(&over) < 6.05 && (highest(&over) - 0.12).abs() < 0.005);
}

#[test]
fn stairs_are_climbed_evenly_to_the_storey_that_is_meant() {
    let blocks = stairs(14, 0.18, 0.28);
    let up = way(&walk([3.0, 0.0, -5.0], [0.5, 2.5, -5.5], props(&blocks)));
    assert_ends_at(&up, [0.5, 2.52, -5.5]);
    let on_stairs: Vec<_> = up.iter().filter(|point| point.y > 0.5 && point.y < 2.2).collect();
    assert!(on_stairs.len() > 10);
    for point in on_stairs {
        let slope = 0.09 - point.z * 0.18 / 0.28;
        assert!(point.x.abs() < 0.45 && (point.y - slope).abs() < 0.04, "it is at {point}");
    }

    let under = way(&walk([3.0, 0.0, -5.0], [0.5, 0.0, -5.5], props(&blocks)));
    assert!(length(&under) < 2.6 && highest(&under) < 1e-6);
    assert_ends_at(&way(&walk([0.5, 2.52, -5.5], [0.5, 0.0, -5.5], props(&blocks))), [0.5, 0.0, -5.5]);
}

#[test]
fn a_goal_inside_a_platform_means_its_top() {
    let blocks = [
        block([2.0, 0.2, 0.4], 0.0, 1.2),
        block([2.0, 0.4, 0.4], 0.0, 0.8),
        block([4.0, 0.6, 4.0], 0.0, -1.4),
    ];
    assert_ends_at(&way(&walk([0.0, 0.0, 4.0], [0.0, 0.0, -1.0], props(&blocks))), [0.0, 0.6, -1.0]);
}

#[test]
fn a_goal_in_the_air_under_a_roof_means_the_floor() {
    let roof = block([3.0, 0.1, 3.0], 0.0, 0.0).raised(2.3);
    assert_ends_at(&way(&walk([0.0, 0.0, 4.0], [0.0, 1.6, 0.0], props(&[roof]))), [0.0; 3]);
}

#[test]
fn a_set_with_solid_faces_has_no_other_obstacles() {
    let length_past = |floor: Value| {
        let level = json!({"props": [floor, block([3.0, 2.0, 0.2], 0.0, 0.0).named("hedge")]});
        let folder = Folder::holding("level.json", level.to_string());
        let scene = without_floor([0.0, 0.0, 2.0], [0.0, 0.0, -2.0], Vec::new());
        length(&way_in(&folder.load(&with_fields(scene, json!({"set": "level.json"}))).unwrap()))
    };
    assert!(length_past(plane(20.0)) > 5.0);
    assert!(length_past(with_fields(plane(20.0), json!({"solid": "floor"}))) < 4.01);
}

#[test]
fn a_ramp_is_climbed_unless_it_is_too_steep() {
    let scene = |run: f64| {
        let ramp = json!({"name": "ramp", "model": {"faces": [[0, 1, 2, 3]],
            "vertices": [[-1, 0, run], [1, 0, run], [1, 2, 0], [-1, 2, 0]]}});
        walk([0.0, 0.0, 5.0], [0.0, 2.0, -1.0], vec![ramp, block([2.0, 2.0, 2.0], 0.0, -1.0).named("top")])
    };
    let way = way(&scene(2.0));
    assert_ends_at(&way, [0.0, 2.0, -1.0]);
    assert!(
        way.iter()
            .filter(|point| point.z > 0.6 && point.z < 1.4)
            .all(|point| (point.y + point.z - 2.0).abs() < 0.02)
    );
    refusal(&scene(1.0));
}

#[test]
fn a_low_beam_is_in_the_way_and_a_high_one_is_not() {
    let under = |height: f64| {
        let beam = block([4.0, 0.1, 0.1], 0.0, 0.0).raised(height);
        length(&way(&walk([0.0, 0.0, 2.0], [0.0, 0.0, -2.0], props(&[beam]))))
    };
    assert!(under(1.3) > 5.5 && under(2.0) < 4.01);
}

#[test]
fn a_hole_in_the_floor_is_crossed_by_its_bridge() {
    let slabs = [
        block([8.0, 0.2, 3.0], 0.0, 2.5),
        block([8.0, 0.2, 3.0], 0.0, -2.5),
        block([0.8, 0.2, 2.0], 2.0, 0.0),
    ];
    let slabs = slabs.map(|slab| slab.raised(-0.2));
    let way = way(&without_floor([0.0, 0.0, 2.5], [0.0, 0.0, -2.5], props(&slabs)));
    assert_ends_at(&way, [0.0, 0.0, -2.5]);
    assert!(way.iter().filter(|point| point.z.abs() < 1.0).all(|point| (point.x - 2.0).abs() < 0.25));
    let message = refusal(&without_floor([0.0, 0.0, 2.5], [0.0, 0.0, -2.5], props(&slabs[..2])));
    assert!(message.contains("`block0` has a gap of about "), "{message}");
    assert_measures(&message, [2.0, 0.0, 0.0, 1.0]);
}

#[test]
fn with_no_floor_an_actor_stays_level_and_still_goes_round() {
    let wall = block([3.0, 4.0, 0.2], 0.0, 0.0);
    let way = way(&without_floor([0.0, 1.0, 2.0], [0.0, 1.0, -2.0], props(&[wall])));
    assert_ends_at(&way, [0.0, 1.0, -2.0]);
    assert!(wall.gap(&way) > 0.25 && way.iter().all(|point| (point.y - 1.0).abs() < 1e-6));
}

#[test]
fn some_props_are_no_obstacles() {
    let moving = json!({"path": [{"pos": [0, 0, 0]}, {"t": 1, "pos": [0.1, 0, 0]}]});
    for fields in [json!({"solid": false}), json!({"solid": "floor"}), json!({"billboard": true}), moving] {
        let wall = with_fields(block([3.0, 2.0, 0.2], 0.0, 0.0).named("wall"), fields.clone());
        assert!(length(&way(&walk([0.0, 0.0, 2.0], [0.0, 0.0, -2.0], vec![wall]))) < 4.01, "{fields}");
    }
    let unseen =
        with_fields(block([3.0, 2.0, 0.2], 0.0, 0.0).named("wall"), json!({"solid": true, "opacity": 0}));
    assert!(length(&way(&walk([0.0, 0.0, 2.0], [0.0, 0.0, -2.0], vec![unseen]))) > 5.0);
}

#[test]
fn an_actor_leaves_what_it_starts_in_but_not_through_a_wall() {
    let bed = block([1.6, 0.5, 2.0], 0.0, 0.0);
    assert_ends_at(&way(&walk([0.0; 3], [4.0, 0.0, 0.0], props(&[bed]))), [4.0, 0.0, 0.0]);

    let sheet = block([4.0, 2.0, 0.01], 0.0, 0.0);
    assert!(length(&way(&walk([0.0, 0.0, 0.02], [0.0, 0.0, -1.0], props(&[sheet])))) > 4.5);
    assert!(length(&way(&walk([0.0, 0.0, -1.0], [0.0, 0.0, 0.02], props(&[sheet])))) > 4.5);
}

#[test]
fn another_actor_is_walked_round_and_is_named_if_it_fills_the_doorway() {
    let with_guard = |props: Vec<Value>| {
        let mut scene = walk([0.0, 0.0, 5.0], [0.0; 3], props);
        scene["actors"].as_array_mut().unwrap().push(figure("guard", [0.0, 0.0, 2.0]));
        scene
    };
    let way = way(&with_guard(Vec::new()));
    assert!(way.iter().all(|point| point.distance(DVec3::Z * 2.0) > 0.5) && length(&way) < 5.5);

    let message = refusal(&with_guard(props(&room(0.9))));
    assert!(message.contains("guard") && !message.contains("block"), "{message}");
}

#[test]
fn the_walls_round_either_end_are_named_and_the_furniture_is_not() {
    for doorway in [0.0, 0.25] {
        for (from, to) in [([0.0, 0.0, 9.0], [0.0; 3]), ([0.0; 3], [0.0, 0.0, 9.0])] {
            let mut props = props(&room(doorway));
            props.push(block([0.6, 0.7, 0.6], 0.8, -0.8).named("stool"));
            let message = refusal(&walk(from, to, props));
            assert!(message.contains("block") && !message.contains("stool"), "{message}");
        }
    }
}

#[test]
fn a_goal_inside_a_prop_names_it() {
    for size in [[0.6, 0.7, 0.6], [2.0, 0.5, 2.0], [2.0, 3.0, 2.0]] {
        let message = refusal(&walk([0.0, 0.0, 4.0], [0.0; 3], vec![block(size, 0.0, 0.0).named("chest")]));
        assert!(message.contains("chest"), "{size:?}: {message}");
    }
}

#[test]
fn a_goal_off_the_floor_or_very_far_away_is_refused() {
    refusal(&without_floor([0.0; 3], [9.0, 0.0, 0.0], vec![plane(4.0)]));
    refusal(&without_floor([0.0; 3], [90_000.0, 0.0, 0.0], Vec::new()));
}

#[test]
fn a_step_or_a_drop_that_is_too_high_is_named_and_measured() {
    let mut set = props(&stairs(3, 0.5, 0.6));
    set.push(plane(5.0));
    let (bottom, top) = ([0.0, 0.0, 1.5], [0.0, 1.5, -3.0]);
    let up = refusal(&without_floor(bottom, top, set.clone()));
    assert!(up.contains("`block0` has a step of 0.5 m") && up.ends_with("is 0.37 m"), "{up}");
    assert_measures(&up, [0.5, 0.0, 0.0, 0.0]);
    let down = refusal(&without_floor(top, bottom, set));
    assert!(down.contains("`block2` has a drop of 0.5 m"), "{down}");
    assert_measures(&down, [0.5, 0.0, 1.5, -1.2]);
}

fn shrunk(mut scene: Value, height: f64) -> Value {
    scene["actors"][0]["height"] = json!(height);
    scene
}

#[test]
fn a_small_actor_climbs_stairs_that_a_tiny_one_cannot() {
    let mut set = props(&stairs(2, 0.32, 0.3));
    set.push(plane(2.0));
    let scene = without_floor([0.0, 0.0, 0.6], [0.0, 0.64, -0.9], set);
    assert_ends_at(&way(&shrunk(scene.clone(), 0.5)), [0.0, 0.64, -0.9]);
    let message = refusal(&shrunk(scene, 0.44));
    assert!(message.contains("step of 0.32 m") && message.ends_with("is 0.09 m"), "{message}");
}

#[test]
fn low_furniture_is_no_short_cut_for_a_small_actor() {
    for (height, top) in [(0.5, 0.15), (0.5, 0.3), (0.9, 0.3)] {
        let bench = block([2.0, top, 0.5], 0.0, 0.0);
        let way = way(&shrunk(walk([0.0, 0.0, 0.7], [0.0, 0.0, -0.7], props(&[bench])), height));
        assert!(highest(&way) < 1e-6 && bench.gap(&way) > 0.05, "{height} m past {top} m");
    }
}
