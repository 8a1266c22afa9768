//! A span of time that fades in and out.

use super::Ease;

/// A weight that is 0 outside `start..until`, and 1 inside it but for a linear ramp at each end. All in seconds.
#[derive(Clone, Copy)]
pub struct FadeSpan {
    pub start: f64,
    /// May be infinite.
    pub until: f64,
    /// The length of each ramp. Zero for none.
    pub fade: f64,
}

impl FadeSpan {
    pub fn weight(&self, t: f64) -> f64 {
        if t < self.start || t >= self.until {
            0.0
        } else if self.fade > 0.0 {
            ((t - self.start).min(self.until - t) / self.fade).min(1.0)
        } else {
            1.0
        }
    }

    /// The integral of the weight up to `t`, as if the span never ended. `ease` is linear or smooth.
    pub(super) fn weighted_seconds(&self, t: f64, ease: Ease) -> f64 {
        let since = (t - self.start).max(0.0);
        if since >= self.fade {
            since - self.fade / 2.0
        } else if ease == Ease::Smooth {
            let u = since / self.fade;
            self.fade * u * u * u * (1.0 - u / 2.0)
        } else {
            since * since / self.fade / 2.0
        }
    }
}
