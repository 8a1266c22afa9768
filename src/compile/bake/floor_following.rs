//! Walks an anchored object over the floors from the film's start, since its storey depends on how it got there.

use glam::DVec3;

use super::SHORT_FILM;
use super::floors::{Column, Floors, HEADROOM, STEP};
use super::path::jump_times;
use crate::anim::{Blend, Curve, Ease};
use crate::base::ids::ObjectId;
use crate::json::{Located, Place};
use crate::rigging::drop_repeats;
use crate::scene::{Object, Objects};

/// The floor is looked for this many times a second.
const RATE: f64 = 30.0;
/// After this many samples, which is an hour, they grow further apart in step with the time.
const EVEN_SAMPLES: f64 = 108_000.0;
/// Planting looks at most this many seconds past the film's end.
const LOOKAHEAD: f64 = 40.0;
/// The height that is climbed to reach a key on higher ground, in metres.
const CLIMB: f64 = 1.25;
/// A longer move between two samples is not walked, in metres.
const TELEPORT: f64 = 2.0;
/// A deeper drop is a change of storey, in metres.
const STOREY: f64 = 2.5;
/// A step is smoothed over this many samples each way.
const SMOOTHING: usize = 4;
/// Past the length of a short film, even ground is probed at most this many samples apart, and this many metres.
const MAX_PROBE_SAMPLES: u32 = 8;
const MAX_PROBE_DISTANCE: f64 = 0.4;
/// Ground is even if the middle one of three probes is within this many metres of the line through the others.
const EVENNESS: f64 = 0.005;

/// A key of the path that names a marker.
pub struct MarkerKey {
    pub t: f64,
    pub height: f64,
    pub name: Located<String>,
    /// Whether the path gets there in no time, and so may change storey.
    pub is_jumped_to: bool,
}

/// A place where no floor leads from one storey to another.
pub struct StoreyGap {
    pub t: f64,
    /// From the object's storey to the other, in metres.
    pub rise: f64,
    pub outcome: Outcome,
    /// Where the marker on the other storey is named, if there is one.
    pub marker: Option<Place>,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Stays,
    Jumps,
    Falls,
}

pub struct Followed {
    pub heights: Curve<f64>,
    pub gaps: Vec<StoreyGap>,
}

/// `None` if the object is never over a floor.
pub fn follow_floors(
    objects: &Objects,
    id: ObjectId,
    floors: &Floors,
    markers: &[MarkerKey],
    duration: f64,
) -> Option<Followed> {
    let object = &objects[id];
    let end = duration.max(object.transform.key_times.last().copied().unwrap_or(0.0));
    let jumps = object.transform.position_curve.as_ref().map(jump_times).unwrap_or_default();
    let mut follower = Follower {
        objects,
        object,
        floors,
        jumps,
        markers,
        previous: None,
        runs: Vec::new(),
        gaps: Vec::new(),
    };
    let horizon = follower.horizon(end);
    let mut index = 0;
    follower.visit(0.0);
    while time_of(index) < horizon {
        index = follower.advance(index);
    }
    let mut keys: Vec<_> = follower.runs.iter().flat_map(|run| smoothed(run)).collect();
    drop_repeats(&mut keys);
    Some(Followed { heights: Curve::new(keys, Ease::Linear)?, gaps: follower.gaps })
}

fn time_of(index: u32) -> f64 {
    let index = f64::from(index);
    if index <= EVEN_SAMPLES {
        index / RATE
    } else {
        EVEN_SAMPLES / RATE * libm::exp(index / EVEN_SAMPLES - 1.0)
    }
}

/// The object at one sample.
#[derive(Clone, Copy)]
struct Footing {
    t: f64,
    /// Its Y is zero.
    position: DVec3,
    height: f64,
}

struct Follower<'a> {
    objects: &'a Objects,
    object: &'a Object,
    floors: &'a Floors,
    /// The path times at which the path jumps.
    jumps: Vec<f64>,
    /// The markers that are still to be stood at.
    markers: &'a [MarkerKey],
    previous: Option<Footing>,
    /// The time and the height of each sample. Each run is walked without a jump, and is smoothed alone.
    runs: Vec<Vec<(f64, f64)>>,
    gaps: Vec<StoreyGap>,
}

impl Follower<'_> {
    /// How far to go, if the film and the path are over by `end`.
    fn horizon(&self, end: f64) -> f64 {
        let Self { object, floors, .. } = *self;
        if !floors.are_fixed || object.scenery.loop_from.is_some() {
            end + LOOKAHEAD
        } else if !object.travels() && object.performance.timeline.is_none() {
            0.0
        } else if self.position(end) == self.position(end + LOOKAHEAD) {
            end + 2.0 * SMOOTHING as f64 / RATE
        } else {
            end + LOOKAHEAD
        }
    }

    fn position(&self, t: f64) -> DVec3 {
        self.object.local_transform(t).translation.with_y(0.0)
    }

    fn column(&self, position: DVec3, t: f64) -> Column {
        self.floors.column(self.objects, position, t)
    }

    /// Goes on from this sample by one or more, and gives the one that it has got to.
    fn advance(&mut self, index: u32) -> u32 {
        let Some(spacing) = self.probe_spacing(index) else {
            self.visit(time_of(index + 1));
            return index + 1;
        };
        let last = index + 2 * spacing;
        if let Some((from, to)) = self.even_ground(time_of(index + spacing), time_of(last)) {
            for t in (index + 1..last).map(time_of) {
                self.push(t, from.height.blend(to.height, (t - from.t) / (to.t - from.t)));
            }
            self.stand(to);
        } else {
            for t in (index + 1..=last).map(time_of) {
                self.visit(t);
            }
        }
        last
    }

    /// The samples from one probe to the next, from this sample on. `None` if each is to be visited.
    fn probe_spacing(&self, index: u32) -> Option<u32> {
        let Footing { t, position, .. } = self.previous?;
        if t < SHORT_FILM || t != time_of(index) {
            return None;
        }
        let sample_distance = position.distance(self.position(time_of(index + 1)));
        let spacing = ((MAX_PROBE_DISTANCE / sample_distance) as u32).min(MAX_PROBE_SAMPLES);
        (spacing > 1).then_some(spacing)
    }

    /// The footings now and at `end`, if the object walks there over even ground.
    fn even_ground(&self, middle: f64, end: f64) -> Option<(Footing, Footing)> {
        let from = self.previous?;
        if self.jump_between(from.t, end).is_some()
            || self.markers.first().is_some_and(|marker| marker.t <= end)
        {
            return None;
        }
        let probe = |from: Footing, t: f64| {
            let position = self.position(t);
            let height = self.step_from(from.height, &self.column(position, t), t);
            let is_near = position.distance(from.position) < 2.0 * MAX_PROBE_DISTANCE;
            (is_near && (height - from.height).abs() < STEP).then_some(Footing { t, position, height })
        };
        let between = probe(from, middle)?;
        let to = probe(between, end)?;
        ((between.height - from.height.midpoint(to.height)).abs() < EVENNESS).then_some((from, to))
    }

    /// Takes the sample at `t`. There is none until the object is first over a floor.
    fn visit(&mut self, t: f64) {
        let position = self.position(t);
        let column = self.column(position, t);
        let first_key = self.object.transform.key_times.first().copied().unwrap_or(0.0);
        let reached_by = if self.previous.is_some() { t } else { t.max(first_key) };
        let (reached, ahead) = self.markers.split_at(self.markers.partition_point(|key| key.t <= reached_by));
        let marker = reached.last();

        let height = match self.previous {
            Some(previous) if previous.position.distance(position) < TELEPORT => {
                self.walk(previous, &column, marker, t)
            }
            previous => {
                let near = marker.map(|marker| marker.height).or(previous.map(|previous| previous.height));
                let Some(height) = column.starting_floor(near) else { return };
                let jump = previous.and_then(|previous| self.jump_between(previous.t, t));
                self.start_run(jump, height);
                height
            }
        };
        self.markers = ahead;
        self.stand(Footing { t, position, height });
    }

    /// The height that a short move comes to. It is on another storey only if the path jumps to a marker there, or if a
    /// marker there cannot be stood under or over.
    fn walk(&mut self, previous: Footing, column: &Column, marker: Option<&MarkerKey>, t: f64) -> f64 {
        let walked_to = self.step_from(previous.height, column, t);
        let mut jump = self.jump_between(previous.t, t);
        let mut height = walked_to;
        if let Some(marker) = marker
            && (walked_to - marker.height).abs() >= HEADROOM
            && let Some(floor) = column.starting_floor(Some(marker.height))
            && floor != walked_to
        {
            let stays = !marker.is_jumped_to && column.starting_floor(Some(walked_to)) == Some(walked_to);
            if !stays {
                height = floor;
                jump = Some(marker.t.clamp(previous.t, t));
            }
            if !marker.is_jumped_to {
                let outcome = if stays { Outcome::Stays } else { Outcome::Jumps };
                let place = Some(marker.name.place.clone());
                self.gaps.push(StoreyGap { t: marker.t, rise: floor - walked_to, outcome, marker: place });
            }
        }
        if jump.is_some() {
            self.start_run(jump, height);
        } else if previous.height - height > STOREY {
            self.gaps.push(StoreyGap {
                t,
                rise: height - previous.height,
                outcome: Outcome::Falls,
                marker: None,
            });
        }
        height
    }

    /// The floor in `column` that the object comes to from the height `from`. It climbs only if its next key is higher.
    fn step_from(&self, from: f64, column: &Column, t: f64) -> f64 {
        let key_times = &self.object.transform.key_times;
        let floor_at_next_key = || {
            let &key = key_times.get(key_times.partition_point(|&key| key < t))?;
            self.column(self.position(key), key).starting_floor(Some(from))
        };
        let climbed = column.next_floor(from, CLIMB);
        if climbed > from + STEP && floor_at_next_key().is_some_and(|floor| floor > from + STEP) {
            climbed
        } else {
            column.next_floor(from, STEP)
        }
    }

    /// When the path last jumps after `from` and by `to`. A looping path is taken to jump as it starts again.
    fn jump_between(&self, from: f64, to: f64) -> Option<f64> {
        let [path_from, path_to] = [from, to].map(|t| self.object.path_time(t));
        let path_time = match self.object.scenery.loop_from {
            Some(start) if path_to < path_from => start,
            _ => *self.jumps[..self.jumps.partition_point(|&jump| jump <= path_to)].last()?,
        };
        (path_to < path_from || path_time > path_from).then_some(path_time + (to - path_to))
    }

    /// With the time of a jump, the height holds until then and changes at once.
    fn start_run(&mut self, jump: Option<f64>, height: f64) {
        if let (Some(t), Some(previous)) = (jump, self.previous) {
            self.runs.push(vec![(t, previous.height), (t, height)]);
        }
        self.runs.push(Vec::new());
    }

    fn stand(&mut self, footing: Footing) {
        self.push(footing.t, footing.height);
        self.previous = Some(footing);
    }

    fn push(&mut self, t: f64, height: f64) {
        if let Some(run) = self.runs.last_mut() {
            run.push((t, height));
        }
    }
}

/// Turns each step into a short slope. An even slope stays as it is.
fn smoothed(samples: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
    samples.iter().enumerate().map(|(index, &(t, height))| {
        let radius = SMOOTHING.min(index).min(samples.len() - 1 - index);
        let near = &samples[index - radius..=index + radius];
        (t, height + near.iter().map(|(_, y)| y - height).sum::<f64>() / near.len() as f64)
    })
}
