//! `foot-slide`, `off-ground` and `walks-backwards`.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::notes::{Note, length, median, name, runs};
use super::viewing::Viewing;
use crate::diagnostic::{Fault, decimal};
use crate::format::document::{Finish, Solidity};
use crate::rig::{Clock, Feet, Humanoid, Trace};
use crate::scene::{Object, Scene, Solids, Stance, Target};

const RATE: f64 = 60.0;
/// Feet are followed for this many seconds of a film.
const LONGEST: f64 = 1800.0;
// These are in leg lengths, which are about 85 cm for a person.
const LEAST_SLIDE: f64 = 0.16;
const LEAST_GAP: f64 = 0.06;
/// Planting lifts a foot before it moves it, but not far. Above this, such a foot is in the air.
const SKIMMING: f64 = 0.02;
/// In a second.
const LEAST_SPEED: f64 = 0.2;
/// A move of this much between two samples is a jump in the path.
const TELEPORT: f64 = 0.6;
/// Hips that are this near a surface are sitting or lying on it.
const SEATED: f64 = 0.35;
/// A shorter time off the ground, in seconds, is a leap; and a shorter time going backwards is a turn or a recoil.
const LONGEST_LEAP: f64 = 1.2;
const LONGEST_RECOIL: f64 = 0.8;
/// The cosine of about 115 degrees, between an actor's front and its travel.
const BACKWARDS: f64 = -0.42;

/// The object with the upward face that is nearest to the point, straight below or up to `reach` above it; and
/// how far the point is over that face. What `walker` carries does not count.
fn floor(
    scene: &Scene,
    solids: &Solids,
    at: DVec3,
    reach: f64,
    t: f64,
    walker: usize,
) -> Option<(usize, f64)> {
    let is_floor = |index: usize| scene.troupe().line(index).all(|holder| holder != walker);
    let upward = solids
        .column(at, t, is_floor)
        .into_iter()
        .filter(|(y, face)| (face.is_front || face.is_double_sided) && *y <= at.y + reach);
    upward.map(|(y, face)| (face.object, at.y - y)).min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, mut figures) = (viewing.scene, HashMap::new());
    let bears = |own: Finish| {
        own.opacity.is_none_or(|opacity| opacity == 1.0)
            || own.solid.is_some_and(|solid| solid != Solidity::None)
    };
    let solids = &Solids::new(&scene.objects, &scene.assets, bears).among(|index| {
        scene.objects[index].is_rigid()
            && (index >= scene.actor_count || scene.objects[index].bones().is_empty())
    });
    let figure = |actor: usize| {
        let own = &scene.objects[actor];
        let clips = || own.routines.iter().map(|routine| &*routine.clip);
        let key = (Arc::as_ptr(&own.body), Vec::from_iter(clips().map(std::ptr::from_ref)));
        let figure = figures.entry(key).or_insert_with(|| {
            let humanoid = own.humanoid();
            let feet = Feet::find(&own.skeleton, humanoid.as_ref(), &own.body.skin, clips());
            Some(Arc::new((humanoid, feet.filter(|feet| feet.legs.len() >= 2)?)))
        });
        Some((actor, figure.clone()?))
    };
    let is_afoot = |&actor: &usize| {
        scene.objects[actor].holder.is_none() && viewing.shows(actor, &(0.0..scene.duration()))
    };
    let walkers: Vec<_> = (0..scene.actor_count).filter(is_afoot).filter_map(figure).collect();
    let follow = |(actor, figure): (usize, Arc<(Option<Humanoid>, Feet)>)| {
        let walk = Walk::new(scene, solids, actor, figure.0.as_ref(), &figure.1);
        let mut notes = walk.off_ground();
        // Without a path it is on the spot, or goes where its clip takes it.
        if walk
            .object()
            .path
            .as_ref()
            .is_some_and(|path| path.keys().iter().any(|key| key.1 != path.keys()[0].1))
        {
            notes.extend(walk.backwards());
            notes.extend(walk.slides(&notes));
        }
        notes.retain(|note| viewing.shows(actor, &note.span));
        notes
    };
    walkers.into_par_iter().filter(|_| !viewing.is_stopped()).flat_map_iter(follow).collect()
}

/// An actor at one moment, in the world.
struct Moment {
    pelvis: DVec3,
    /// A level unit vector.
    front: DVec3,
    leg: f64,
    is_visible: bool,
    /// What is under the foot that is nearest to a floor, and how far the sole is above it.
    floor: Option<(usize, f64)>,
}

/// One time that a foot is down. Both moves are level, and in the actor's own axes.
struct Step {
    samples: Range<usize>,
    slide: DVec3,
    travel: DVec3,
}

struct Walk<'a> {
    scene: &'a Scene,
    solids: &'a Solids<'a>,
    actor: usize,
    trace: Trace<'a>,
    moments: Vec<Moment>,
}

impl<'a> Walk<'a> {
    fn new(
        scene: &'a Scene,
        solids: &'a Solids,
        actor: usize,
        humanoid: Option<&Humanoid>,
        feet: &'a Feet,
    ) -> Self {
        let (skeleton, troupe) = (&scene.objects[actor].skeleton, scene.troupe().unstepped());
        let (mut room, mut fronts, forward) =
            (Stance::default(), Vec::new(), humanoid.map(|body| (body.hips, body.frame() * DVec3::Z)));
        let trace = Trace::new(skeleton, feet, scene.duration().min(LONGEST), RATE, |t| {
            let (placement, bones) =
                (troupe.placement(actor, t), troupe.stance(actor, t, &mut room).bones.clone());
            let front = forward.map_or(DVec3::Z, |(hips, forward)| skeleton.turned(&bones, hips) * forward);
            fronts.push(placement.transform_vector3(front).with_y(0.0).normalize_or_zero());
            (placement, bones)
        });
        let moment = |(index, front): (usize, DVec3)| {
            let (t, placement, legs) = (
                index as f64 * trace.step,
                trace.placements[index],
                trace.samples.iter().map(|leg| &leg[index]),
            );
            let leg = feet.legs[0].length * trace.scale(index);
            let soles = legs.clone().map(|own| placement.transform_point3(own.soles[own.lowest()]));
            Moment {
                pelvis: placement
                    .transform_point3(legs.map(|own| own.hip).sum::<DVec3>() / feet.legs.len() as f64),
                front,
                leg,
                is_visible: troupe.is_visible(actor, t),
                floor: soles
                    .filter_map(|sole| floor(scene, solids, sole, 1.5 * leg, t, actor))
                    .min_by(|a, b| a.1.total_cmp(&b.1)),
            }
        };
        Self { scene, solids, actor, moments: fronts.into_iter().enumerate().map(moment).collect(), trace }
    }

    fn object(&self) -> &Object {
        &self.scene.objects[self.actor]
    }

    fn span(&self, samples: &Range<usize>) -> Range<f64> {
        samples.start as f64 * self.trace.step..samples.end as f64 * self.trace.step
    }

    /// Or for most of a shorter film.
    fn lasts(&self, samples: &Range<usize>, seconds: f64) -> bool {
        samples.len() >= self.trace.samples_in(seconds).min(self.moments.len() * 9 / 10)
    }

    fn note(
        &self,
        fault: Fault,
        samples: &Range<usize>,
        message: String,
        help: String,
        fields: &[&str],
    ) -> Note {
        Note {
            fault,
            object: Some(self.actor),
            span: self.span(samples),
            message,
            help,
            place: self.object().origin.field(fields),
        }
    }

    /// A level move to the next sample, along the actor's left and front. A jump in the path is none.
    fn own_move(&self, index: usize, point: impl Fn(usize) -> DVec3) -> DVec3 {
        let (here, next) = (&self.moments[index], (index + 1).min(self.moments.len() - 1));
        let moved = Some(point(next) - point(index))
            .filter(|moved| moved.length() < TELEPORT * here.leg)
            .unwrap_or_default();
        DVec3::new(moved.dot(DVec3::Y.cross(here.front)), 0.0, moved.dot(here.front))
    }

    fn travel(&self, samples: Range<usize>) -> DVec3 {
        samples.map(|index| self.own_move(index, |index| self.moments[index].pelvis)).sum()
    }

    fn off_ground(&self) -> Vec<Note> {
        // No change of its height would keep both feet on a stair.
        let ground = self.object().ground.as_ref();
        let is_on_stairs = |t: f64| {
            ground.is_some_and(|own| {
                [-0.4, 0.4].iter().any(|lag| (own.sample(t + lag) - own.sample(t)).abs() > 0.02)
            })
        };
        let gap = |index: usize| {
            Some(&self.moments[index])
                .filter(|own| own.is_visible && !is_on_stairs(index as f64 * self.trace.step))
                .and_then(|own| Some(own.floor?.1 / own.leg))
                .unwrap_or(0.0)
        };
        let (count, is_sunk) = (self.moments.len(), |index: &usize| gap(*index) < -LEAST_GAP);
        let hovering = runs(count, 0, |index| gap(index) > LEAST_GAP);
        // A toe may dip at each step.
        let mut sinking = runs(count, self.trace.samples_in(0.4), |index| is_sunk(&index));
        sinking.retain(|run| 2 * run.clone().filter(is_sunk).count() > run.len());
        let note = |run: Range<usize>| {
            let middle = run.start.midpoint(run.end);
            let mut floors: Vec<_> = self.moments[run.clone()].iter().filter_map(|own| own.floor).collect();
            floors.sort_by(|a, b| a.1.total_cmp(&b.1));
            // Low in the range, where a foot is down.
            let &(floor, gap) = floors.get(floors.len() / 4).filter(|_| self.lasts(&run, LONGEST_LEAP))?;
            let (actor, floor, amount) =
                (name(self.scene, self.actor), name(self.scene, floor), length(gap.abs()));
            let (message, way) = if gap > 0.0 {
                (format!("the feet of {actor} hover {amount} over {floor}"), "lower")
            } else {
                (format!("the feet of {actor} sink {amount} through {floor}"), "raise")
            };
            let field =
                if self.object().path.is_some() { "each `pos` of its path" } else { "its `position`" };
            let help = format!("{way} the Y of {field} by {}", decimal(gap.abs(), 2));
            (gap < 0.0 || !self.is_propped(middle))
                .then(|| self.note(Fault::OffGround, &run, message, help, &["path", "position"]))
        };
        hovering.into_iter().chain(sinking).filter_map(note).collect()
    }

    /// Whether something other than its feet bears it, as when it sits or stands on its hands.
    fn is_propped(&self, index: usize) -> bool {
        let (Moment { pelvis, leg, .. }, t) = (&self.moments[index], index as f64 * self.trace.step);
        let vertices =
            self.scene.pose(t).actors().nth(self.actor).map_or(Vec::new(), |actor| actor.vertices());
        let lowest = vertices.into_iter().map(DVec3::from).min_by(|a, b| a.y.total_cmp(&b.y));
        let rests = |point: DVec3, within: f64| {
            floor(self.scene, self.solids, point, *leg, t, self.actor)
                .is_some_and(|(_, gap)| gap < within * leg)
        };
        rests(*pelvis, SEATED) || lowest.is_some_and(|lowest| rests(lowest, LEAST_GAP))
    }

    fn backwards(&self) -> Vec<Note> {
        let (count, reach) = (self.moments.len(), self.trace.samples_in(0.15).max(1));
        let is_backwards = |index: usize| {
            let (around, own) = (index.saturating_sub(reach)..count.min(index + reach), &self.moments[index]);
            let velocity = self.travel(around.clone()) / (around.len() as f64 * self.trace.step);
            own.is_visible
                && velocity.length() > LEAST_SPEED * own.leg
                && velocity.z < BACKWARDS * velocity.length()
        };
        let note = |run: Range<usize>| {
            let travel = self.travel(run.clone());
            if !self.lasts(&run, LONGEST_RECOIL)
                || self.stepping(run.clone()).dot(travel.normalize_or_zero()) > 0.15
                || self.is_riding(&run)
            {
                return None;
            }
            let (angle, actor) =
                (decimal(travel.angle_between(DVec3::Z).to_degrees(), 0), name(self.scene, self.actor));
            let message =
                format!("{actor} goes {} facing {angle}° away from its travel", length(travel.length()));
            let help =
                "give its path's first key `\"rotY\": \"auto\"`, and no later key a `rotY`; a model faces +Z";
            Some(self.note(Fault::WalksBackwards, &run, message, help.to_owned(), &["path"]))
        };
        runs(count, reach, is_backwards).into_iter().filter_map(note).collect()
    }

    /// The way that the legs are walking, in the actor's axes, with a length of up to 1: a foot goes that way while it is high.
    fn stepping(&self, samples: Range<usize>) -> DVec3 {
        let (mut sum, mut most) = (DVec3::ZERO, 1e-12);
        for leg in &self.trace.samples {
            let height = |index: usize| leg[index].soles[leg[index].lowest()].y;
            let usual = samples.clone().map(height).sum::<f64>() / samples.len() as f64;
            for index in samples.clone() {
                let moved = self.own_move(index, |own| {
                    self.trace.placements[index].transform_vector3(leg[own].ankle - leg[own].hip)
                });
                (sum, most) = (
                    sum + moved * (height(index) - usual),
                    most + moved.length() * (height(index) - usual).abs(),
                );
            }
        }
        sum / most
    }

    /// Whether what it stands on goes with it.
    fn is_riding(&self, samples: &Range<usize>) -> bool {
        let Some((floor, _)) = self.moments[samples.start.midpoint(samples.end)].floor else { return false };
        let span = self.span(samples);
        let moved = |object| {
            let [from, to] = [span.start, span.end]
                .map(|t| self.scene.troupe().frame(Target::Object(object), t).translation);
            to - from
        };
        // A shadow that follows it about is no vehicle.
        let is_deep =
            self.scene.objects[floor].body.rest_bounds.is_some_and(|bounds| bounds.max.y > bounds.min.y);
        is_deep && moved(floor).distance(moved(self.actor)) < 0.3 * moved(self.actor).length()
    }

    fn steps(&self) -> Vec<Step> {
        let step = |leg: usize, samples: &Range<usize>| {
            let own = &self.trace.samples[leg];
            let slip = |index: usize| {
                self.own_move(index, |at| {
                    self.trace.placements[at].transform_point3(own[at].soles[own[index].lowest()])
                })
            };
            let height = |index: usize| own[index].soles[own[index].lowest()].y;
            let highest = samples.clone().map(height).fold(f64::INFINITY, f64::min)
                + SKIMMING * self.trace.feet.legs[leg].length;
            let touches = |&index: &usize| self.object().acting.planting.is_none() || height(index) < highest;
            Step {
                samples: samples.clone(),
                slide: samples.clone().filter(touches).map(slip).sum(),
                travel: self.travel(samples.clone()),
            }
        };
        let contacts = self.trace.contacts.iter().enumerate();
        let mut steps: Vec<_> =
            contacts.flat_map(|(leg, all)| all.iter().map(move |samples| step(leg, samples))).collect();
        steps.sort_by_key(|step| step.samples.start);
        steps
    }

    /// `others` are the actor's faults so far, which may be the cause.
    fn slides(&self, others: &[Note]) -> Vec<Note> {
        let mut steps = self.steps();
        steps.retain(|step| {
            let (index, own) = (
                step.samples.start.midpoint(step.samples.end),
                &self.moments[step.samples.start.midpoint(step.samples.end)],
            );
            let is_explained = others.iter().any(|note| {
                note.fault == Fault::WalksBackwards && note.span.contains(&(index as f64 * self.trace.step))
            });
            own.is_visible && !is_explained && own.floor.is_none_or(|(_, gap)| gap < own.leg / 2.0)
        });
        let slides = |index: usize| {
            steps[index].slide.length() > LEAST_SLIDE * self.moments[steps[index].samples.start].leg
        };
        // Starting, stopping and turning each scuff a step or two.
        let is_steady = |run: &[Step]| {
            let (net, all) = (
                run.iter().map(|step| step.slide).sum::<DVec3>(),
                run.iter().map(|step| step.slide.length()).sum::<f64>(),
            );
            net.length() > 0.6 * all
                && (run.len() > self.trace.samples.len()
                    || run.iter().any(|step| self.lasts(&step.samples, 1.0)))
        };
        let is_moving = |step: &Step| {
            step.travel.length()
                > LEAST_SPEED
                    * self.moments[step.samples.start].leg
                    * step.samples.len() as f64
                    * self.trace.step
        };
        let runs = runs(steps.len(), 1, slides)
            .into_iter()
            .flat_map(|run| steps[run].chunk_by(|a, b| is_moving(a) == is_moving(b)));
        runs.filter(|run| is_steady(run)).filter_map(|run| self.slide_note(run)).collect()
    }

    fn slide_note(&self, steps: &[Step]) -> Option<Note> {
        let samples = steps[0].samples.start..steps.iter().map(|step| step.samples.end).max()?;
        let seconds = steps.iter().map(|step| step.samples.len()).sum::<usize>() as f64 * self.trace.step;
        let travel = steps.iter().map(|step| step.travel).sum::<DVec3>() / seconds;
        let stride = steps.iter().map(|step| step.travel - step.slide).sum::<DVec3>() / seconds;
        let (speed, pace, least) =
            (travel.length(), stride.length(), LEAST_SPEED * self.moments[samples.start].leg);
        let (actor, rate) = (name(self.scene, self.actor), self.clip_rate(self.span(&samples)));
        let slide = length(median(steps.iter().map(|step| step.slide.length()).collect()));
        let (speed_words, pace_words) = (decimal(speed, 2), decimal(pace, 2));
        let (how, help) = if pace < least {
            (
                format!("along at {speed_words} m/s, and its legs do not walk"),
                r#"give it `"play": [{"clip": "walk", "speed": "auto"}]`, with a clip that walks"#.to_owned(),
            )
        } else if speed < least {
            (
                format!("{slide} a step: it stands still, but its legs walk at {pace_words} m/s"),
                format!(
                    r#"fade to another clip in `play` at `"t": {}`, or use `"speed": "auto"`"#,
                    decimal(self.span(&samples).start, 1)
                ),
            )
        } else if travel.angle_between(stride).to_degrees() > 20.0 {
            (
                format!(
                    "{slide} a step: it travels {}° off the way that its legs walk",
                    decimal(travel.angle_between(stride).to_degrees(), 0)
                ),
                r#"give its path's first key `"rotY": "auto"`"#.to_owned(),
            )
        } else {
            let help = match rate {
                Some(rate) => format!(
                    r#"time its path for {pace_words} m/s; or in `play`, give the clip `"speed": {}` or `"auto"`"#,
                    decimal(rate * speed / pace, 2)
                ),
                None if self.object().acting.planting.is_some() => {
                    "its legs cannot reach that far: keep each foot of the clip level and at one speed while it is down".into()
                }
                None => r#"give it `"plant": true`"#.to_owned(),
            };
            (
                format!(
                    "{slide} a step: it moves at {speed_words} m/s, but its legs walk at {pace_words} m/s"
                ),
                help,
            )
        };
        (!self.is_riding(&samples)).then(|| {
            self.note(Fault::FootSlide, &samples, format!("the feet of {actor} slide {how}"), help, &["path"])
        })
    }

    /// Of the clip that plays in the middle of the span. `None` for `auto`.
    fn clip_rate(&self, span: Range<f64>) -> Option<f64> {
        let cues = self.object().acting.timeline.iter().flat_map(|timeline| &timeline.cues);
        match cues
            .take_while(|cue| cue.window.start <= span.start.midpoint(span.end))
            .last()
            .map(|cue| &cue.clock)
        {
            Some(Clock::Distance(..)) => None,
            Some(&Clock::Rate(rate)) => Some(rate),
            None => Some(1.0),
        }
    }
}
