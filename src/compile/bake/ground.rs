//! `"anchor": "ground"`: finds the floor under an actor or prop all through the film.

use glam::DVec3;

use crate::anim::{Curve, Ease};
use crate::base::diagnostic::{Code, Finding, Report};
use crate::compile::build::objects::ObjectTable;
use crate::document;
use crate::draw::Assets;
use crate::eval::{RayHit, Raycaster};
use crate::rigging::drop_repeats;
use crate::scene::{MaterialOverride, Object, Solidity, Troupe};

const RATE: f64 = 30.0;
const MOST_SAMPLES: f64 = 100_000.0;
/// In metres: what is walked up in passing, and what is climbed to reach a key that is on higher ground.
const STEP: f64 = 0.6;
const CLIMB: f64 = 1.25;
/// A floor with less room over it is not chosen to start on.
const HEADROOM: f64 = 1.0;
/// A longer move between two samples is a jump in the path.
const TELEPORT: f64 = 2.0;
/// A step is spread over this many samples each way.
const SPREAD: usize = 4;

/// What is marked `solid`; or if nothing is, every prop that can be seen.
pub struct Floors<'a> {
    solids: Raycaster<'a>,
    /// Whether no floor ever moves.
    is_fixed: bool,
}

/// From the lowest face up.
struct Column(Vec<(f64, RayHit)>);

impl Column {
    fn floors(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.0.iter().filter(|(_, face)| face.is_front || face.is_double_sided).map(|&(y, _)| y)
    }

    /// Whether a solid takes up some of this stretch. Each runs from an underside to the next top, its own if it has one.
    fn is_filled(&self, from: f64, to: f64) -> bool {
        let mut undersides =
            self.0.iter().filter(|(y, face)| !face.is_front && !face.is_double_sided && *y < to);
        undersides.any(|&(bottom, underside)| {
            let tops = || self.0.iter().filter(|(y, face)| face.is_front && *y > bottom);
            let top = tops().find(|(_, face)| face.object == underside.object).or_else(|| tops().next());
            top.map_or(bottom, |&(y, _)| y) > from + 1e-3
        })
    }

    /// The floor with room over it that is nearest to `near`, or else the lowest.
    fn start(&self, near: Option<f64>) -> Option<f64> {
        let free = self.floors().filter(|&y| !self.is_filled(y, y + HEADROOM));
        let away = |y: &f64| near.map_or(*y, |near| (y - near).abs());
        free.min_by(|a, b| away(a).total_cmp(&away(b))).or_else(|| self.floors().next_back())
    }

    /// Inside a wall, or over nothing, it stays level.
    fn follow(&self, from: f64, reach: f64) -> f64 {
        let next = self.floors().rfind(|&y| y <= from + reach);
        next.filter(|_| !self.is_filled(from + reach, from + reach)).unwrap_or(from)
    }
}

impl<'a> Floors<'a> {
    /// Props that are `unsettled` are left out.
    pub fn new(
        objects: &'a [Object],
        assets: &'a Assets,
        actor_count: usize,
        unsettled: impl Fn(usize) -> bool,
    ) -> Self {
        let of = |takes: fn(MaterialOverride) -> bool| Raycaster::new(objects, assets, takes);
        let marked = of(|finish| finish.solid.is_some_and(|solid| solid != Solidity::None));
        let solids =
            if marked.members.is_empty() { of(|finish| finish.opacity != Some(0.0)) } else { marked };
        let troupe = Troupe::new(objects);
        let bears = |index| troupe.line(index).all(|own| own >= actor_count && !unsettled(own));
        let solids = solids.among(bears);
        Self { is_fixed: solids.members.iter().all(|&own| objects[own].is_fixed()), solids }
    }

    fn column(&self, at: DVec3, t: f64) -> Column {
        Column(self.solids.column(at.with_y(0.0), t, |_| true))
    }

    /// The height of the floor under a foot, if that is within a step of `near`.
    pub fn under(&self, foot: DVec3, near: f64, t: f64) -> Option<f64> {
        self.column(foot, t).floors().rfind(|y| (y - near).abs() <= STEP)
    }

    /// `marks` has the time and the height of each marker on its way. `None` if it is never over a floor.
    fn curve(&self, object: &Object, marks: &[(f64, f64)], duration: f64) -> Option<Curve<f64>> {
        let is_still = !object.travels() && object.acting.timeline.is_none();
        let is_steady = is_still && self.is_fixed;
        let end = if is_steady { 0.0 } else { duration.max(object.key_times.last().copied().unwrap_or(0.0)) };
        let count = (end * RATE).ceil().min(MOST_SAMPLES);
        let (mut stretches, mut last) = (Vec::<Vec<(f64, f64)>>::new(), None::<(DVec3, f64)>);
        let (mut marks, mut mark) = (marks.iter().peekable(), None);
        for t in (0..=count as u32).map(|index| f64::from(index) * end / count.max(1.0)) {
            let at = object.transform(t).translation;
            let column = self.column(at, t);
            while let Some(&(_, height)) = marks.next_if(|own| {
                own.0 <= t || last.is_none() && own.0 <= object.key_times.first().copied().unwrap_or(0.0)
            }) {
                mark = Some(height);
            }
            let followed =
                last.filter(|(before, _)| (at - *before).with_y(0.0).length() < TELEPORT).map(|(_, from)| {
                    let goal = object.key_times.get(object.key_times.partition_point(|&key| key < t));
                    let is_climbing = || {
                        goal.and_then(|&key| {
                            self.column(object.transform(key).translation, key).start(Some(from))
                        }) > Some(from + STEP)
                    };
                    let climbed = column.follow(from, CLIMB);
                    if climbed > from + STEP && is_climbing() { climbed } else { column.follow(from, STEP) }
                });
            // A marker on another storey is gone to, however the path got there.
            let followed = followed.filter(|y| {
                mark.is_none_or(|mark| (y - mark).abs() < HEADROOM || column.start(Some(mark)) == Some(*y))
            });
            let Some(height) = followed.or_else(|| column.start(mark.or(last.map(|(_, y)| y)))) else {
                continue;
            };
            stretches.extend(followed.is_none().then(Vec::new));
            stretches.last_mut()?.push((t, height));
            (last, mark) = (Some((at, height)), None);
        }
        let mut keys: Vec<_> = stretches.iter().flat_map(|stretch| spread(stretch)).collect();
        drop_repeats(&mut keys);
        Curve::new(keys, Ease::Linear)
    }
}

/// Turns each step into a short slope. An even slope stays as it is.
fn spread(samples: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> {
    samples.iter().enumerate().map(|(index, &(t, own))| {
        let reach = SPREAD.min(index).min(samples.len() - 1 - index);
        let near = &samples[index - reach..=index + reach];
        (t, own + near.iter().map(|(_, y)| y - own).sum::<f64>() / near.len() as f64)
    })
}

/// Props go first, since an actor may stand on one. `written` is in the cast's order.
pub fn anchor(written: &[&document::Object], cast: &mut ObjectTable, duration: f64, report: &mut Report) {
    for group in [cast.actor_count..written.len(), 0..cast.actor_count] {
        let is_due = |index: usize| group.contains(&index) && written[index].anchor.is_some();
        if !group.clone().any(is_due) {
            continue;
        }
        let floors = Floors::new(&cast.objects, &cast.assets, cast.actor_count, is_due);
        let curve = |index: usize| {
            let (own, object) = (written[index], &cast.objects[index]);
            let spots = own
                .path
                .pos
                .iter()
                .map(|(t, spot)| (*t, spot))
                .chain(own.path.pos.is_empty().then_some((0.0, &own.position)));
            let mut marks: Vec<_> =
                spots.filter_map(|(t, spot)| Some((t, cast.markers.of(spot, report)?.position.y))).collect();
            marks.sort_by(|a, b| a.0.total_cmp(&b.0));
            let is_free = object.holder.is_none() && object.stage.is_none();
            let curve = is_free.then(|| floors.curve(object, &marks, duration)).flatten();
            if curve.is_none() {
                let cause = if is_free {
                    "there is no floor over or under it"
                } else {
                    "it is attached, or is part of a set"
                };
                let finding = Finding::warning(Code::NoFloor, format!("has no effect, because {cause}"));
                report.add_about(
                    finding.help("a floor is a face of the `set`, or of a prop that is `solid`"),
                    &own.anchor,
                );
            }
            (index, curve.or_else(|| Curve::new(marks, Ease::Linear)))
        };
        let curves: Vec<_> = group.clone().filter(|&index| is_due(index)).map(curve).collect();
        curves.into_iter().for_each(|(index, curve)| cast.objects[index].ground = curve);
    }
}
