//! `foot-slide`: feet that move while they are down.

use std::ops::Range;

use glam::DVec3;

use super::{LEAST_SPEED, Walk};
use crate::anim::Clock;
use crate::base::diagnostic::{Fault, decimal};
use crate::review::notes::{Note, length, median, name, runs};

const LEAST_SLIDE: f64 = 0.16;
/// Planting lifts a foot before it moves it, but not far. Above this, such a foot is in the air.
const SKIMMING: f64 = 0.02;

/// One time that a foot is down. Both moves are level, and in the actor's own axes.
struct Step {
    samples: Range<usize>,
    slide: DVec3,
    travel: DVec3,
}

impl Walk<'_> {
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
    pub(super) fn slides(&self, others: &[Note]) -> Vec<Note> {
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
