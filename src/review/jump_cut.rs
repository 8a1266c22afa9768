//! `jump-cut`: a cut between two views of one person that are nearly the same.

use super::finding::FaultFinding;
use super::heads::{CutBetweenPeople, Heads};
use super::phrases::quoted_name;
use super::samples::SampledFilm;
use crate::base::diagnostic::{Fault, decimal};

/// The rule asks for 30 degrees or another size. A cut jumps if it falls well short of both.
const MAX_TURN: f64 = 22.0;
const MAX_SCALING: f64 = 1.2;
/// A head that moves further than this, where the picture is 2 across, has been framed anew.
const MAX_SHIFT: f64 = 0.6;
/// A cut that changes less than all of these is not seen at all.
const MIN_TURN: f64 = 1.0;
const MIN_SCALING: f64 = 1.02;
const MIN_SHIFT: f64 = 0.03;

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    if film.scene.camera.cuts.is_empty() {
        return Vec::new();
    }
    Heads::new(film).cuts().into_iter().filter_map(|cut| finding(film, cut)).collect()
}

fn finding(
    film: &SampledFilm,
    CutBetweenPeople { span, t, cut, aimed, .. }: CutBetweenPeople,
) -> Option<FaultFinding> {
    let [(first, _), (actor, head)] = aimed;
    let turn = cut.turn(head.centre);
    let scaling = cut.scaling(head.centre);
    let shift = cut.before.point(head.centre)?.distance(cut.after.point(head.centre)?);
    let is_seen = turn > MIN_TURN || scaling > MIN_SCALING || shift > MIN_SHIFT;
    let is_small = turn < MAX_TURN && scaling < MAX_SCALING && shift < MAX_SHIFT;
    (first == actor && is_seen && is_small).then(|| FaultFinding {
        fault: Fault::JumpCut,
        object: Some(actor),
        span,
        message: format!(
            "{} seems to jump: the cut changes the angle by only {}° and the size by only {}%",
            quoted_name(film.scene, actor),
            decimal(turn, 0),
            decimal(100.0 * (scaling - 1.0), 0)
        ),
        help: "move the camera 30° or more around, give the shot another size, or leave out the cut".into(),
        place: film.scene.camera.key_at(t),
    })
}
