//! A project's animations. Curves, Molang and IK all become keys joined by straight lines.

mod animator;
mod channel;
mod constraints;
mod period;

use std::collections::{BTreeMap, HashMap};

use self::animator::Animator;
use self::constraints::{Chain, Tracks};
use self::period::Moving;
use super::dialect::Value;
use super::format::Format;
use super::molang::{Expression, FRAME_SECONDS, Molang};
use super::outliner::{NodeKind, Outliner};
use crate::anim::Blend;
use crate::base::diagnostic::quoted;
use crate::document::{Curves, Keys};
use crate::import::model::Importer;
use crate::import::model::graph::NodeClip;
use crate::import::{ImportError, ImportResult};
use crate::json::Type;
use crate::rigging::bake;

/// How far a baked rotation may stray, in radians.
const ANGLE_TOLERANCE: f64 = 5e-4;
/// Two values at one time are a jump if they are further apart than this.
const SAME_VALUE: f64 = 1e-9;
/// What a baked key is charged to the limit, apart from its Molang.
const NUMBERS_A_KEY: usize = 16;
/// Blockbench rounds the times that it saves, by up to this many seconds.
const TIME_ROUNDING: f64 = 1e-4;

const CONTROLLERS: &str = "these animation controllers are not used";
const EFFECTS: &str = "the sounds, particles and scripts of these clips are not used";
const DELAYS: &str = "the start and loop delays of these clips are not used";
const OTHER_CLOCKS: &str = "these clips play at their written speed, without their `anim_time_update`";
const LOST_BONES: &str = "clips have keys for these bones, which the model does not have";
const ENDLESS: &str = "these clips have no length and their Molang does not repeat, so they last 60 s";

/// How one clip plays.
struct Playback {
    /// In the seconds of its keys.
    duration: f64,
    is_looping: bool,
    /// The rate of the frames that its keys were put on.
    snapping: f64,
    /// What multiplies each change from rest.
    weight: Expression,
}

impl Playback {
    /// A key that was meant to be on a frame is put back on it, or else a step would show a frame late.
    fn snapped(&self, t: f64) -> f64 {
        let on_frame = (t * self.snapping).round() / self.snapping;
        if (on_frame - t).abs() <= TIME_ROUNDING { on_frame } else { t }
    }
}

pub fn read_all(
    root: Value,
    outliner: &Outliner,
    format: &Format,
    importer: &mut Importer,
) -> ImportResult<Vec<NodeClip>> {
    for controller in root.objects("animation_controllers")? {
        importer.leave_out(CONTROLLERS, &controller.word("name"));
    }
    let mut node_by_name = HashMap::new();
    for (index, (node, origin)) in outliner.nodes.iter().zip(&outliner.origins).enumerate() {
        if origin.kind != NodeKind::Locator {
            node_by_name.entry(node.name.to_lowercase()).or_insert(index);
        }
    }
    let chains = Chain::read_all(outliner, importer)?;
    let mut reader = Reader { outliner, format, node_by_name, chains, molang: Molang::new(root)? };
    root.objects("animations")?.into_iter().map(|animation| reader.read(animation, importer)).collect()
}

struct Reader<'a> {
    outliner: &'a Outliner<'a>,
    format: &'a Format,
    /// In lower case.
    node_by_name: HashMap<String, usize>,
    chains: Vec<Chain>,
    molang: Molang,
}

impl Reader<'_> {
    fn read(&mut self, animation: Value, importer: &mut Importer) -> ImportResult<NodeClip> {
        let name: String = animation.word("name").into();
        let mut playback = Playback {
            duration: 0.0,
            is_looping: matches!(&*animation.word("loop"), "loop" | "true"),
            snapping: animation.number_or("snapping", 24.0)?.max(1.0),
            weight: self.molang.read(animation, "blend_weight", 1.0, importer)?,
        };
        let animators = self.read_animators(animation, &playback, importer)?;
        playback.duration = playback.snapped(animation.number_or("length", 0.0)?);
        if playback.duration <= 0.0 {
            let keys = animators.iter().flat_map(Animator::channels).flat_map(|channel| &channel.keys);
            playback.duration = keys.map(|key| key.t).fold(0.0, f64::max);
        }
        if playback.duration == 0.0
            && let Some(moving) = Moving::of(&animators, &playback.weight)
        {
            let period = moving.period(importer)?;
            if period.is_none() {
                importer.leave_out(ENDLESS, &name);
            }
            playback.duration = period.unwrap_or(period::LONGEST);
            playback.is_looping |= period.is_some();
        }
        let is_delayed = |field: &&str| !matches!(animation.word(field).trim(), "" | "0");
        if ["start_delay", "loop_delay"].iter().any(is_delayed) {
            importer.leave_out(DELAYS, &name);
        }

        // Baking fails only by passing the file's limit.
        let mut tracks = self.bake(animators, &playback, importer).map_err(|_| {
            let message = format!(
                "the clip {} is too long or too fast to bake within this file's limit",
                quoted(&name)
            );
            ImportError::over_limit(message, &animation)
        })?;
        let speed = self.read_speed(animation, importer)?;
        for curves in tracks.values_mut() {
            let vector_times = curves.pos.iter_mut().chain(&mut curves.scale).map(|key| &mut key.0);
            for t in vector_times.chain(curves.quat.iter_mut().map(|key| &mut key.0)) {
                *t /= speed;
            }
        }
        Ok(NodeClip {
            name,
            duration: playback.duration / speed,
            plays_once: !playback.is_looping,
            tracks: tracks.into_iter().collect(),
            ..NodeClip::default()
        })
    }

    /// In the order of their nodes, and one for each at most.
    fn read_animators(
        &mut self,
        animation: Value,
        playback: &Playback,
        importer: &mut Importer,
    ) -> ImportResult<Vec<Animator>> {
        let field = if animation.get("animators").is_some() { "animators" } else { "bones" };
        let mut by_node = BTreeMap::new();
        for (id, written) in animation.table(field)? {
            let has_keys = !keys_of(written)?.is_empty();
            if !has_keys && !written.flag_or("rotation_global", false)? {
                continue;
            }
            if id == "effects" {
                importer.leave_out(EFFECTS, &animation.word("name"));
                continue;
            }
            // A clip that came from another project finds its bones by name.
            let name = written.optional_text("name")?.unwrap_or_else(|| id.clone());
            let by_uuid = self.outliner.node_by_uuid.get(id.as_str());
            match by_uuid.or_else(|| self.node_by_name.get(&name.to_lowercase())) {
                Some(node) if by_uuid.is_some() || !by_node.contains_key(node) => {
                    by_node
                        .insert(*node, Animator::read(written, *node, playback, &mut self.molang, importer)?);
                }
                _ => importer.leave_out(LOST_BONES, &name),
            }
        }
        Ok(by_node.into_values().collect())
    }

    fn bake(
        &self,
        animators: Vec<Animator>,
        playback: &Playback,
        importer: &mut Importer,
    ) -> ImportResult<BTreeMap<usize, Curves>> {
        let mut tracks =
            Tracks { nodes: &self.outliner.nodes, curves: BTreeMap::new(), duration: playback.duration };
        for animator in animators {
            let Animator { node, is_global, .. } = animator;
            if animator.channels().iter().any(|channel| !channel.keys.is_empty()) {
                tracks.curves.insert(node, animator.bake(self.outliner, self.format, playback, importer)?);
            }
            if is_global {
                tracks.make_global(node, importer)?;
            }
        }
        for chain in &self.chains {
            tracks.reach(chain, importer)?;
        }
        Ok(tracks.curves)
    }

    /// `anim_time_update` gives the clip's next time from its present one. It is followed if that makes a steady speed.
    fn read_speed(&mut self, animation: Value, importer: &mut Importer) -> ImportResult<f64> {
        /// Speeds are rounded to this many parts, which removes the error of the subtraction.
        const PARTS: f64 = 1e6;
        if animation.word("anim_time_update").trim().is_empty() {
            return Ok(1.0);
        }
        let next_time = self.molang.read(animation, "anim_time_update", 0.0, importer)?;
        let speed_at = |t: f64| ((next_time.at(t) - t) / FRAME_SECONDS * PARTS).round() / PARTS;
        let speed = speed_at(0.0);
        if speed > 0.0 && speed.is_finite() && [0.37, 1.9].into_iter().all(|t| speed_at(t) == speed) {
            return Ok(speed);
        }
        importer.leave_out(OTHER_CLOCKS, &animation.word("name"));
        Ok(1.0)
    }
}

/// In format 3, an animator may be just its list of keys.
fn keys_of(animator: Value<'_>) -> ImportResult<Vec<Value<'_>>> {
    if animator.json.kind() == Type::Array {
        animator.items()
    } else {
        animator.object()?.objects("keyframes")
    }
}

/// What a key is charged to the limit, if one evaluation of its value has this `cost`.
fn key_cost(cost: usize) -> usize {
    NUMBERS_A_KEY + cost / 2
}

/// Adds keys that follow `value` between two times. The caller has charged those at the ends to the limit, and this
/// charges the others.
fn add_baked_keys<V: Blend>(
    keys: &mut Keys<V>,
    times: [f64; 2],
    tolerance: f64,
    value: impl Fn(f64) -> V,
    cost: usize,
    importer: &mut Importer,
) -> ImportResult<()> {
    let baked = bake(times, tolerance, value);
    importer.spend((baked.len() - 2) * key_cost(cost))?;
    let is_joined = keys.last().is_some_and(|key| key.1.distance_to(baked[0].1) <= SAME_VALUE);
    keys.extend(&baked[usize::from(is_joined)..]);
    Ok(())
}
