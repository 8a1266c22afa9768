//! Random rooms and scripts. Each gives an error at a beat, or a film with no fault in it.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use super::support::*;
use crate::support::*;

const NAMES: [&str; 2] = ["a", "b"];
const CLIPS: [&str; 8] = ["nod", "shrug", "laugh", "bow", "jump", "fall", "wave", "think"];
/// The middles of the cells of the room, each of which holds at most one thing.
const CELLS: [[f64; 2]; 9] = [
    [-2.2, -2.2],
    [0.0, -2.2],
    [2.2, -2.2],
    [-2.2, 0.0],
    [0.0, 0.0],
    [2.2, 0.0],
    [-2.2, 2.2],
    [0.0, 2.2],
    [2.2, 2.2],
];

struct Dice(TestRunner);

impl Dice {
    fn roll<T>(&mut self, strategy: impl Strategy<Value = T>) -> T {
        strategy.new_tree(&mut self.0).unwrap().current()
    }

    fn placed(&mut self, object: Value, [x, z]: [f64; 2]) -> Value {
        let position = [x + self.roll(-0.3..0.3), 0.0, z + self.roll(-0.3..0.3)];
        with_fields(object, json!({"position": position, "rotation": [0, self.roll(-180.0..180.0), 0]}))
    }

    fn scene(&mut self) -> Value {
        let cells = self.roll(Just(CELLS).prop_shuffle());
        let mut actors = Vec::new();
        for (name, cell) in NAMES.into_iter().zip(cells) {
            let actor = with_fields(figure(name, 0.0, 0.0), json!({"height": self.roll(1.3..2.0)}));
            actors.push(self.placed(actor, cell));
        }
        let furniture = [
            chair("chair", self.roll(0.3..0.6), 0.0),
            json!({"name": "stool", "model": "builtin:chair"}),
            block("table", [self.roll(0.5..1.3), self.roll(0.4..1.0), self.roll(0.5..0.9)], 0.0, 0.0),
            block("pillar", [0.4, 2.8, 0.4], 0.0, 0.0),
        ];
        let mut props: Vec<_> =
            furniture.into_iter().zip(&cells[2..]).map(|(prop, &cell)| self.placed(prop, cell)).collect();
        props.push(key(json!({"on": "table"})));
        for side in [-4.0, 4.0] {
            props.push(with_fields(block("wall", [8.2, 2.8, 0.2], 0.0, side), json!({"solid": true})));
            props.push(with_fields(block("wall", [0.2, 2.8, 8.2], side, 0.0), json!({"solid": true})));
        }
        let mut holder = None;
        let script: Vec<_> = (0..7).map(|_| self.beat(&mut holder, &cells[6..])).collect();
        let size = self.roll(prop::sample::select(vec![[320, 240], [426, 240], [180, 320]]));
        with_fields(staged(actors.into(), props, script.into()), json!({"camera": {"size": size}, "fps": 15}))
    }

    /// `holder` is who has the key, so that most beats can be done.
    fn beat(&mut self, holder: &mut Option<usize>, free_cells: &[[f64; 2]]) -> Value {
        let who = self.roll(0..2_usize);
        let [x, z] = free_cells[self.roll(0..free_cells.len())];
        let fields = match (self.roll(0..10), *holder) {
            (0, _) => {
                json!({"go": [x + who as f64 - 0.5, 0, z], "gait": self.roll(prop::sample::select(vec!["walk", "walk", "run", "sneak"]))})
            }
            (1, _) => {
                json!({self.roll(prop::sample::select(vec!["go", "face", "look", "point"])): self.roll(prop::sample::select(vec![NAMES[1 - who], "table"]))})
            }
            (2 | 3, _) => json!({"sit": (["chair", "stool"][who])}),
            (4 | 5, None) => {
                *holder = Some(who);
                json!({"take": "key"})
            }
            (4, Some(giver)) => {
                *holder = Some(1 - giver);
                json!({"who": NAMES[giver], "give": "key", "to": NAMES[1 - giver]})
            }
            (5, Some(owner)) => {
                *holder = None;
                json!({"who": NAMES[owner], "put": "key", "on": "table"})
            }
            (6, _) => json!({"do": CLIPS[self.roll(0..CLIPS.len())]}),
            _ => json!({"say": "I did not think that you would come.", "to": NAMES[1 - who]}),
        };
        // Two lines at once would rightly get a note.
        let is_with = self.roll(0..4) == 0 && fields.get("say").is_none();
        with_fields(json!({"who": NAMES[who], "with": is_with}), fields)
    }
}

/// `RIGREEL_SCRIPTS=500` tries more.
#[test]
fn a_random_script_gives_an_error_at_a_beat_or_a_film_without_faults() {
    let count = std::env::var("RIGREEL_SCRIPTS").map_or(10, |count| count.parse().unwrap());
    let mut dice = Dice(TestRunner::new(seeded(1)));
    let (mut filmed, mut failures) = (0, Vec::new());
    for _ in 0..count {
        let scene = dice.scene();
        let found = match try_load(&scene) {
            Ok(film) => {
                filmed += 1;
                faults(&film)
            }
            Err(error) if first_of(error.diagnostics()).pointer().unwrap().starts_with("/script/") => {
                continue;
            }
            Err(error) => error.diagnostics().to_string(),
        };
        if !found.is_empty() {
            failures.push(format!("{found}\n{scene}"));
        }
    }
    assert!(failures.is_empty(), "{} of {filmed}:\n{}", failures.len(), failures.join("\n\n"));
    assert!(2 * filmed > count, "only {filmed} of {count} could be filmed");
}
