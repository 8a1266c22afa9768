//! Chooses the frames of a contact sheet that show a script's beats, and says which beats a frame shows.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::scene::{Beat, Scene, Verb};

/// A longer script has only some of its beats shown.
const MAX_BEATS: usize = 30;
/// Beats that go on together share a frame if theirs would be nearer than this.
const MIN_SECONDS_APART: f64 = 0.3;

/// One frame for each beat that has something to see within `frames`.
pub fn choose(scene: &Scene, frames: &Range<u32>) -> BTreeSet<u32> {
    let shown = scene.beats.iter().filter(|beat| beat.verb != Verb::Wait && !beat.span.is_empty());
    let numbers = shown.map(|beat| (telling_moment(beat) * scene.fps()) as u32);
    let mut all: Vec<_> = numbers.filter(|number| frames.contains(number)).collect();
    all.sort_unstable();
    all.dedup_by(|later, earlier| scene.time_of(*later - *earlier) < MIN_SECONDS_APART);
    let count = all.len().min(MAX_BEATS);
    (0..count).map(|index| all[index * all.len() / count]).collect()
}

fn telling_moment(beat: &Beat) -> f64 {
    let after_walking = if beat.walk.is_empty() { beat.span.start } else { beat.walk.end };
    let (span, share) = match beat.verb {
        Verb::Go => (beat.span.clone(), 0.5),
        // These are best known by how they end.
        Verb::Sit | Verb::Face | Verb::Look => (beat.span.clone(), 0.95),
        _ => (after_walking..beat.span.end, 0.5),
    };
    beat.handover.unwrap_or(span.start + share * (span.end - span.start))
}

/// The beats that are going on at `t`, each with its number, and the latest first.
pub fn label(scene: &Scene, t: f64) -> String {
    let numbered = scene.beats.iter().enumerate().rev().filter(|(_, beat)| beat.span.contains(&t));
    let described = numbered.map(|(index, beat)| format!("{} {}", index + 1, beat.summary(&scene.objects)));
    Vec::from_iter(described).join("  |  ")
}
