//! Finds how long a clip must be, if Molang moves it for ever and it has no length of its own.

use super::animator::Animator;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::blockbench::molang::Expression;

/// No longer period is looked for, in seconds.
pub const LONGEST: f64 = 60.0;
/// The seconds between the times at which a period is tested. It is no round number, so that it meets each phase.
const PROBE_STEP: f64 = 0.049_713;
/// Values this close count as the same. For a motion that spans less than 1, it is this share of the span.
const SAME: f64 = 1e-3;

/// Each expression that uses the time, and whether it is an angle.
pub struct Moving<'a>(Vec<(&'a Expression, bool)>);

impl<'a> Moving<'a> {
    /// Those that count after the last keys. `None` if there are none.
    pub fn of(animators: &'a [Animator], weight: &'a Expression) -> Option<Self> {
        let mut moving = vec![(weight, false)];
        for animator in animators {
            for (channel, is_angle) in
                [(&animator.position, false), (&animator.rotation, true), (&animator.scale, false)]
            {
                moving
                    .extend(channel.expressions(channel.keys.len()).map(|expression| (expression, is_angle)));
            }
        }
        moving.retain(|(expression, _)| expression.uses_time);
        (!moving.is_empty()).then_some(Self(moving))
    }

    /// The least time after which all of them repeat.
    pub fn period(&self, importer: &mut Importer) -> ImportResult<Option<f64>> {
        // People write rates in whole or half degrees a second, and times in ticks of 0.05 s.
        let turns = (12..=7200).map(|half_degrees| 720.0 / f64::from(half_degrees));
        let ticks = (2..=1200).map(|ticks| f64::from(ticks) / 20.0);
        let mut candidates: Vec<_> = turns.chain(ticks).collect();
        candidates.sort_by(f64::total_cmp);
        let mut tolerances = Vec::new();
        for (expression, _) in &self.0 {
            importer.spend(probe_times().len() * (1 + expression.cost / 4))?;
            let values = || probe_times().map(|t| expression.at(t));
            let span = values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min);
            tolerances.push(SAME * span.clamp(1e-6, 1.0));
        }
        for period in candidates {
            if self.repeats_after(period, &tolerances, importer)? {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    fn repeats_after(&self, period: f64, tolerances: &[f64], importer: &mut Importer) -> ImportResult<bool> {
        for t in probe_times() {
            for (&(expression, is_angle), &tolerance) in self.0.iter().zip(tolerances) {
                importer.spend(1 + expression.cost / 4)?;
                let change = expression.at(t + period) - expression.at(t);
                let visible = if is_angle { (change + 180.0).rem_euclid(360.0) - 180.0 } else { change };
                if visible.abs() > tolerance {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

fn probe_times() -> impl ExactSizeIterator<Item = f64> {
    (1..(LONGEST / PROBE_STEP) as u32).map(|probe| f64::from(probe) * PROBE_STEP)
}
