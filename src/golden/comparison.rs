//! The result of comparing one frame with its golden, and its words.

use std::fmt;
use std::path::{Path, PathBuf};

use super::difference::Difference;
use crate::base::diagnostic::{printable, quoted};
use crate::base::ids::ObjectId;
use crate::eval::Evaluator;
use crate::render::{IdBuffer, IdKind};
use crate::scene::Scene;

const MAX_NAMED_OBJECTS: usize = 8;

/// How one frame compares with its golden. `Display` says what changed, and where.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub(super) t: f64,
    pub(super) changed: f64,
    /// Why the frame failed. `None` if it passed.
    pub(super) failure: Option<String>,
    /// Where the difference was written, if there was a golden to differ from.
    pub(super) picture: Option<PathBuf>,
}

impl Comparison {
    /// The frame's time, in seconds.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// Whether the golden exists and the frame matches it, within the tolerance.
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// The share of the pixels that changed, from 0 to 1. Without a golden, it is 1.
    pub fn changed(&self) -> f64 {
        self.changed
    }

    /// Why the frame failed, in words. `None` if it passed.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// The picture of the difference that was written, if the frame differs from a golden.
    pub fn difference(&self) -> Option<&Path> {
        self.picture.as_deref()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at t={}: {}", self.t, printable(self.failure.as_deref().unwrap_or("it matches")))?;
        if let Some(path) = &self.picture {
            write!(f, "\n  expected, difference and actual: {}", printable(&path.to_string_lossy()))?;
        }
        Ok(())
    }
}

/// Says how many pixels of the frame at `t` changed, by how much, and on which objects.
pub fn describe_changes(scene: &Scene, t: f64, difference: &Difference, max_changed: f64) -> String {
    let ids = IdBuffer::draw(&scene.assets, Evaluator::new(scene).draw_list(t), IdKind::Draw);
    let limit = if max_changed > 0.0 { format!("; {} may", percent(max_changed)) } else { String::new() };
    format!(
        "{} of the pixels changed ({}, by up to {} of 255{limit}), on {}",
        percent(difference.changed_share()),
        difference.changed_count(),
        difference.largest_error(),
        listed_objects(scene, &difference.shares_by_object(&ids))
    )
}

fn listed_objects(scene: &Scene, shares: &[(Option<ObjectId>, f64)]) -> String {
    let mut entries = Vec::new();
    for &(object, share) in shares.iter().take(MAX_NAMED_OBJECTS) {
        let name = match object.map(|id| &scene.objects[id]) {
            Some(object) => format!("{} {}", object.role.name(), quoted(&object.name)),
            None => "background".into(),
        };
        entries.push(format!("the {name} ({})", percent(share)));
    }
    if shares.len() > MAX_NAMED_OBJECTS {
        entries.push(format!("and {} more", shares.len() - MAX_NAMED_OBJECTS));
    }
    entries.join(", ")
}

/// With enough decimals that a single pixel does not round to nothing.
fn percent(share: f64) -> String {
    let decimals = [0.1, 0.01, 0.001, 0.0001, 0.00001].iter().filter(|&&step| share < step).count();
    format!("{:.decimals$}%", share * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smaller_share_has_more_decimals() {
        assert_eq!([1.0, 0.25, 0.012, 0.000_034].map(percent), ["100%", "25%", "1.2%", "0.0034%"]);
    }
}
