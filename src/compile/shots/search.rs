//! Finds the best place for the camera in one shot, by trying places in order of how far they are from the ideal one.

use std::cell::OnceCell;

use super::continuity::{Continuity, Neighbours};
use super::layout::{Layout, MAX_PITCH};
use super::lens::widened;
use super::operation::{self, Setup};
use super::samples::Sample;
use super::shot::{Angle, Shot};
use super::sight::Sight;
use super::stage::{Stage, Surroundings, View};
use crate::document::ShotSize;

/// The degrees by which the camera may go round from its best bearing, to either side.
const TURNS: [f64; 12] = [0.0, 8.0, 16.0, 25.0, 35.0, 47.0, 60.0, 78.0, 100.0, 125.0, 150.0, 180.0];
/// The degrees by which it may rise, and the factors by which its lens may widen, each with its cost.
const TILTS: [(f64, f64); 5] = [(0.0, 0.0), (-8.0, 0.4), (10.0, 0.4), (22.0, 1.6), (42.0, 5.0)];
const WIDENINGS: [(f64, f64); 5] = [(1.0, 0.0), (1.3, 0.25), (1.7, 0.6), (2.3, 1.3), (3.5, 2.8)];
/// Widening a lens that was written costs this many times as much.
const WRITTEN_LENS: f64 = 12.0;
/// Other things being equal, a scene is seen from +Z, as its author is likely to have pictured it.
const FROM_BEHIND: f64 = 0.2;
/// A place that could be better by no more than this is not tried.
const SLACK: f64 = 0.15;
/// After this many places, the search ends if it has one that costs less than `FAIR`.
const PATIENCE: usize = 60;
const FAIR: f64 = 2.5;
/// It ends in any case after this much work. A unit is one subject at one sample, seen from one place, and each
/// `MOVERS_PER_UNIT` moving objects around it add as much again.
const MAX_WORK: usize = 250_000;
const MOVERS_PER_UNIT: usize = 40;

/// A shot as it is filmed.
pub struct Take {
    pub shot: Shot,
    /// The time of each sample, with the view then. There are at least two.
    pub views: Vec<(f64, View)>,
    pub cost: f64,
}

impl Take {
    pub fn first(&self) -> View {
        self.views[0].1
    }

    pub fn hold_until(&mut self, t: f64) {
        if t > self.shot.span.end {
            self.views.push((t, self.last()));
            self.shot.span.end = t;
        }
    }

    pub fn last(&self) -> View {
        self.views[self.views.len() - 1].1
    }
}

/// A departure from the ideal place of one composition.
struct Candidate {
    cost: f64,
    composition: usize,
    /// Which of the layout's bearings it turns from.
    bearing: usize,
    turn: f64,
    tilt: f64,
    widening: f64,
}

pub fn run(stage: &Stage, shot: Shot, samples: &[Sample], neighbours: Neighbours) -> Take {
    let (cost, views) = match shot.position {
        Some(position) => {
            let layout = Layout::new(stage, &shot, &shot.compositions[0], samples);
            (0.0, operation::from_position(stage, &shot, &layout, position, samples))
        }
        None => best_views(stage, &shot, samples, neighbours),
    };
    Take { shot, views: samples.iter().map(|sample| sample.t).zip(views).collect(), cost }
}

fn best_views(stage: &Stage, shot: &Shot, samples: &[Sample], neighbours: Neighbours) -> (f64, Vec<View>) {
    let layouts = Vec::from_iter(shot.compositions.iter().map(|_| OnceCell::new()));
    let continuity = Continuity::new(stage, shot, samples, neighbours);
    let movers = samples[0].surroundings.as_ref().map_or(0, Surroundings::count);
    let work = samples.len() * shot.compositions[0].main_subjects().len() * (1 + movers / MOVERS_PER_UNIT);
    let mut least = f64::INFINITY;
    let mut best = Vec::new();
    for (tried, candidate) in candidates(shot).into_iter().enumerate() {
        let is_tired = tried >= PATIENCE && least < FAIR || tried * work > MAX_WORK;
        if is_tired || candidate.cost + SLACK >= least && candidate.cost > 0.0 {
            break;
        }
        let composition = &shot.compositions[candidate.composition];
        let layout =
            layouts[candidate.composition].get_or_init(|| Layout::new(stage, shot, composition, samples));
        let setup = Setup {
            yaw: layout.yaws[candidate.bearing] + candidate.turn,
            pitch: (layout.pitch + candidate.tilt).clamp(-MAX_PITCH, MAX_PITCH),
            lens: widened(layout.lens, candidate.widening, stage.aspect),
        };
        let from_behind = if layout.yaws.len() > 1 {
            FROM_BEHIND * (1.0 - libm::cos(setup.yaw.to_radians())) / 2.0
        } else {
            0.0
        };
        for (way_cost, views) in operation::ways(stage, shot, layout, setup) {
            let mut cost = candidate.cost + from_behind + way_cost;
            if cost < least {
                cost += continuity.cost(&views);
            }
            if cost < least {
                cost += Sight { stage, shot, layout, samples }.cost(&views, least - cost);
            }
            if cost < least || best.is_empty() {
                least = cost;
                best = views;
            }
        }
    }
    (least, best)
}

/// From the cheapest.
fn candidates(shot: &Shot) -> Vec<Candidate> {
    let lens_weight = if shot.fov.is_some() { WRITTEN_LENS } else { 1.0 };
    let mut all = Vec::new();
    for (index, composition) in shot.compositions.iter().enumerate() {
        // The cost of 45 degrees, and the scale of the turns. A shoulder soon leaves the picture.
        let (bearings, turn_cost, scale) = match composition.angle {
            Angle::Given(_) => (1, 1.5, 1.0),
            _ if composition.over.is_some() => (2, 4.0, 0.3),
            _ if composition.size >= ShotSize::Full => (2, 0.6, 1.0),
            _ => (2, 1.0, 1.0),
        };
        let turns = TURNS.into_iter().chain(TURNS[1..TURNS.len() - 1].iter().map(|&turn| -turn));
        for turn in turns.map(|turn| scale * turn) {
            for (tilt, tilt_cost) in TILTS {
                for (widening, lens_cost) in WIDENINGS {
                    let cost = composition.cost
                        + turn_cost * turn.abs() / 45.0
                        + tilt_cost
                        + lens_weight * lens_cost;
                    all.extend((0..bearings).map(|bearing| Candidate {
                        cost,
                        composition: index,
                        bearing,
                        turn,
                        tilt,
                        widening,
                    }));
                }
            }
        }
    }
    all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    all
}
