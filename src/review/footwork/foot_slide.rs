//! `foot-slide`: feet that move while they are down.

use std::ops::Range;

use glam::DVec3;

use super::MIN_SPEED;
use super::walk::Walk;
use crate::anim::Clock;
use crate::base::diagnostic::{Fault, decimal};
use crate::review::finding::FaultFinding;
use crate::review::phrases::format_length;
use crate::review::statistics::{median, middle, runs};
use crate::rigging::{MIN_SLIDE, steady_slide};

/// Planting lifts a foot before it moves it, but not far. Above this many leg lengths, such a foot is in the air.
const PLANTED_LIFT: f64 = 0.02;
/// Steps slide one way if their net slide is over this share of the sum of their slides.
const MIN_NET_SHARE: f64 = 0.6;
/// One step that slides for this long is enough.
const LONG_STEP_SECONDS: f64 = 1.0;
/// A foot that is down for this long is standing, and not taking a stride.
const STANDING_SECONDS: f64 = 2.0;
/// Beyond this angle between the travel and the stride, the fault is in the heading and not in the speed.
const MAX_DRIFT_DEGREES: f64 = 20.0;
/// Within this share of each other, the speeds of the travel and the stride agree, and no other speed would help.
const SPEED_TOLERANCE: f64 = 0.1;
/// An actor that stays where it is turns on the spot if it turns by this many degrees while a foot is down.
const MIN_TURN_DEGREES: f64 = 15.0;

pub const WALKING_HELP: &str =
    r#"give it `"play": [{"clip": "walk", "speed": "auto"}]`, with a clip that walks and loops"#;

/// One time that a foot is down. Both moves are in heading space.
struct Step {
    samples: Range<usize>,
    /// The sole's move.
    slide: DVec3,
    /// How much of that shows as a slide, in metres.
    shown: f64,
    /// The pelvis's move.
    travel: DVec3,
    /// In metres, as the foot lands.
    leg_length: f64,
    /// Whether the foot is down for long enough that this step alone is a fault if it slides.
    is_long: bool,
}

impl Step {
    fn new(walk: &Walk, leg: usize, samples: &Range<usize>) -> Self {
        let height = |index: usize| walk.sole_height(leg, index);
        let lowest = samples.clone().map(height).fold(f64::INFINITY, f64::min);
        let lifted = lowest + PLANTED_LIFT * walk.trace.feet.legs[leg].length;
        let is_planted = walk.is_planted;
        let touches = |&index: &usize| !is_planted || height(index) < lifted;
        let slip = |index: usize| walk.move_of(index, walk.trace.contact_point(leg, index));
        let slips: Vec<_> = samples.clone().filter(touches).map(slip).collect();
        let slide: DVec3 = slips.iter().sum();
        // A planted foot slides only as it lands or leaves, and a foot that stands may slide for a part of its time.
        let is_stride = !is_planted && samples.len() < walk.trace.samples_in(STANDING_SECONDS);
        Self {
            samples: samples.clone(),
            slide,
            shown: if is_stride { steady_slide(&slips) } else { slide.length() },
            travel: walk.travel(samples),
            leg_length: walk.body[samples.start].leg_length,
            is_long: walk.lasts(samples, LONG_STEP_SECONDS),
        }
    }

    /// A standing foot that slides is judged only while the actor is moved or turned. Any other shift is its clips' own.
    fn parts_to_judge(self, walk: &Walk, leg: usize) -> Vec<Self> {
        if !self.slides() || self.samples.len() < walk.trace.samples_in(STANDING_SECONDS) {
            return vec![self];
        }
        let start = self.samples.start;
        let moves = runs(self.samples.len(), 1, |index| walk.is_moved(start + index));
        let part = |run: Range<usize>| Self {
            is_long: true,
            ..Self::new(walk, leg, &(start + run.start..start + run.end))
        };
        moves.into_iter().map(part).collect()
    }

    fn slides(&self) -> bool {
        self.shown > MIN_SLIDE * self.leg_length
    }

    fn travels(&self, walk: &Walk) -> bool {
        self.travel.length() > MIN_SPEED * self.leg_length * self.samples.len() as f64 * walk.trace.step
    }
}

/// No slide is reported in the time of a finding that is `explained` already.
pub fn check(walk: &Walk, explained: &[FaultFinding]) -> Vec<FaultFinding> {
    let steps = steps_to_judge(walk, explained);
    let pause = walk.trace.samples_in(STANDING_SECONDS);
    let goes_on =
        |a: &Step, b: &Step| a.travels(walk) == b.travels(walk) && b.samples.start < a.samples.end + pause;
    let mut findings = Vec::new();
    for run in runs(steps.len(), 1, |index| steps[index].slides()) {
        for steps in steps[run].chunk_by(goes_on) {
            if is_steady(walk, steps)
                && let Some(finding) = finding(walk, steps)
            {
                findings.push(finding);
            }
        }
    }
    findings
}

/// In the order in which the feet land.
fn steps_to_judge(walk: &Walk, explained: &[FaultFinding]) -> Vec<Step> {
    let mut steps = Vec::new();
    for (leg, contacts) in walk.trace.contacts.iter().enumerate() {
        for samples in contacts {
            let body = &walk.body[middle(samples)];
            let t = walk.time(middle(samples));
            let is_explained = explained.iter().any(|finding| finding.span.contains(&t));
            // Feet that bear no weight may be drawn in, or dangle.
            let is_resting = || walk.is_on_the_spot(samples) && walk.is_seated(middle(samples));
            if body.is_visible && !is_explained && body.is_grounded() && !is_resting() {
                steps.extend(Step::new(walk, leg, samples).parts_to_judge(walk, leg));
            }
        }
    }
    steps.sort_by_key(|step| step.samples.start);
    steps
}

/// Starting, stopping and turning each scuff a step or two, and are no fault.
fn is_steady(walk: &Walk, steps: &[Step]) -> bool {
    let net_slide: DVec3 = steps.iter().map(|step| step.slide).sum();
    let total_slide: f64 = steps.iter().map(|step| step.slide.length()).sum();
    let is_long = steps.len() > walk.leg_count() || steps.iter().any(|step| step.is_long);
    net_slide.length() > MIN_NET_SHARE * total_slide && is_long
}

fn finding(walk: &Walk, steps: &[Step]) -> Option<FaultFinding> {
    let samples = steps.first()?.samples.start..steps.iter().map(|step| step.samples.end).max()?;
    if walk.is_riding(&samples) {
        return None;
    }
    let (how, help) = explain(walk, steps, walk.span(&samples));
    let message = format!("the feet of {} slide {how}", walk.quoted_name());
    Some(walk.finding(Fault::FootSlide, &samples, message, help, &["path"]))
}

/// How the feet slide, and what to do about it.
fn explain(walk: &Walk, steps: &[Step], span: Range<f64>) -> (String, String) {
    let seconds = steps.iter().map(|step| step.samples.len()).sum::<usize>() as f64 * walk.trace.step;
    let velocity = steps.iter().map(|step| step.travel).sum::<DVec3>() / seconds;
    // The velocity at which the feet would not slide.
    let stride_velocity = steps.iter().map(|step| step.travel - step.slide).sum::<DVec3>() / seconds;
    let speed = velocity.length();
    let stride_speed = stride_velocity.length();
    let min_speed = MIN_SPEED * steps[0].leg_length;
    let slide = format_length(median(steps.iter().map(|step| step.slide.length()).collect()));
    let [moves_at, walks_at] = [speed, stride_speed].map(|speed| format!("{} m/s", decimal(speed, 2)));

    if speed < min_speed && stride_speed < 2.0 * min_speed && !walk.is_planted && turns(walk, steps) {
        let help = r#"give it `"plant": true`, so that it steps round"#;
        return (format!("{slide} a step as it turns on the spot"), help.into());
    }
    if stride_speed < min_speed {
        return (format!("along at {moves_at}, and its legs do not walk"), WALKING_HELP.into());
    }
    if speed < min_speed {
        let start = decimal(span.start, 1);
        let help = format!(r#"fade to another clip in `play` at `"t": {start}`, or use `"speed": "auto"`"#);
        return (format!("{slide} a step: it stands still, but its legs walk at {walks_at}"), help);
    }
    let drift = velocity.angle_between(stride_velocity).to_degrees();
    if drift > MAX_DRIFT_DEGREES {
        let how = format!("{slide} a step: it travels {}° off the way that its legs walk", decimal(drift, 0));
        return (how, heading_help(walk, span.start.midpoint(span.end), velocity, stride_velocity));
    }
    let speeds_agree = (speed - stride_speed).abs() < SPEED_TOLERANCE * speed;
    let is_planted = walk.is_planted;
    let rate = clip_rate(walk, span.start.midpoint(span.end));
    let help = match rate {
        // A planted foot slides only where its leg runs out, so its speed is not the clip's.
        Some(_) if is_planted => r#"in `play`, give the clip `"speed": "auto"`"#.into(),
        Some(rate) if !speeds_agree => format!(
            r#"time its path for {walks_at}; or in `play`, give the clip `"speed": {}` or `"auto"`"#,
            decimal(rate * speed / stride_speed, 2)
        ),
        None if is_planted => "slow its path, or play a clip with a faster gait, such as a run".into(),
        _ => r#"give it `"plant": true`"#.into(),
    };
    let cause = if is_planted {
        format!("it moves at {moves_at}, and its legs do not keep pace")
    } else if speeds_agree || rate.is_none() {
        "its clip does not hold them still while they are down".to_owned()
    } else {
        format!("it moves at {moves_at}, but its legs walk at {walks_at}")
    };
    (format!("{slide} a step: {cause}"), help)
}

fn turns(walk: &Walk, steps: &[Step]) -> bool {
    let heading = |index: usize| walk.trace.model_to_world[index].matrix3.z_axis;
    let turn = |step: &Step| heading(step.samples.start).angle_between(heading(step.samples.end - 1));
    median(steps.iter().map(turn).collect()).to_degrees() > MIN_TURN_DEGREES
}

/// How to turn the actor so that its legs walk the way that it travels at `t`. Both velocities are in heading space.
fn heading_help(walk: &Walk, t: f64, velocity: DVec3, stride_velocity: DVec3) -> String {
    let yaw = |direction: DVec3| libm::atan2(direction.x, direction.z).to_degrees();
    let transform = &walk.object().transform;
    if yaw(stride_velocity).abs() > MAX_DRIFT_DEGREES {
        let heading = transform.rotation_at(t).y + yaw(velocity) - yaw(stride_velocity);
        let heading = decimal((heading + 180.0).rem_euclid(360.0) - 180.0, 0);
        format!(r#"its clip does not walk forward, so in its path use `"rotY": {heading}` for this time"#)
    } else if transform.heading.is_some() {
        r#"give its path's first key `"rotY": "auto"`, and no later key a `rotY`"#.into()
    } else {
        r#"give its path's first key `"rotY": "auto"`"#.into()
    }
}

/// The `speed` of the clip that plays at `t`. `None` for `auto`.
fn clip_rate(walk: &Walk, t: f64) -> Option<f64> {
    let cues = walk.object().performance.timeline.iter().flat_map(|timeline| &timeline.cues);
    let playing = cues.take_while(|cue| cue.span.start <= t).last();
    match playing.map(|cue| &cue.clock) {
        Some(Clock::Distance(..)) => None,
        Some(&Clock::Rate(rate)) => Some(rate),
        None => Some(1.0),
    }
}
