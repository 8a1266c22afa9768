//! `crosses-line`: a cut to the other side of two people who face each other, which swaps them on the screen.

use super::finding::FaultFinding;
use super::heads::{CutBetweenPeople, Heads};
use super::phrases::{format_point, quoted_name};
use super::samples::SampledFilm;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::facing_each_other;
use crate::rigging::PosedHead;

/// Two heads face each other if both their cosines are over this: about 35 degrees.
const MIN_FACING: f64 = 0.82;
/// They are at most this many of the larger head's sizes apart.
const MAX_GAP: f64 = 20.0;
/// A camera has a side if the sine of its angle from the line is at least this.
const MIN_SIDE: f64 = 0.1;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    if film.scene.camera.cuts.is_empty() || film.scene.actors().len() < 2 {
        return Vec::new();
    }
    Heads::new(film).cuts().iter().filter_map(|cut| finding(film, cut)).collect()
}

fn finding(film: &SampledFilm, found: &CutBetweenPeople) -> Option<FaultFinding> {
    let cut = found.cut;
    let [(first, _), (actor, head)] = found.aimed;
    // Either the cut goes from one of the two to the other, or a shot of one of them shows both.
    let is_partner = |&(other, other_head): &(ObjectId, PosedHead)| {
        let is_shown = cut.before.shows(other_head.centre) || cut.after.shows(other_head.centre);
        (other == first || actor == first && is_shown)
            && facing_each_other([head.centre, head.front], [other_head.centre, other_head.front])
                > MIN_FACING
            && head.centre.distance(other_head.centre) < MAX_GAP * head.size.max(other_head.size)
            && cut.crosses([head.centre, other_head.centre], MIN_SIDE)
    };
    let (other, other_head) = found.heads.iter().copied().find(is_partner)?;
    let along = (other_head.centre - head.centre).with_y(0.0).normalize_or_zero();
    let position = cut.after.camera.position;
    let aside = (position - head.centre).with_y(0.0).reject_from_normalized(along);
    Some(FaultFinding {
        fault: Fault::CrossesLine,
        object: Some(actor),
        span: found.span.clone(),
        message: format!(
            "the camera cuts across the line between {} and {}, so they seem to swap sides",
            quoted_name(film.scene, actor),
            quoted_name(film.scene, other)
        ),
        help: format!(
            "keep it on the side of the shot before, as at {}; or move it across the line within a shot",
            format_point(position - 2.0 * aside)
        ),
        place: film.scene.camera.key_at(found.t),
    })
}
