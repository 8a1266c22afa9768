//! Points a fault in what a script made at the beat that made it, and words its cure in beats.

use super::finding::FaultFinding;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::json::Place;
use crate::scene::{Beat, Scene, Verb};

const WALKING: &[Verb] = &[Verb::Go, Verb::Face, Verb::Sit, Verb::Stand, Verb::Take, Verb::Put, Verb::Give];
const LOOKING: &[Verb] = &[Verb::Do, Verb::Look, Verb::Say, Verb::Point, Verb::Take, Verb::Put, Verb::Give];
const HANDLING: &[Verb] = &[Verb::Take, Verb::Put, Verb::Give, Verb::Point];
const MOVING: &[Verb] =
    &[Verb::Go, Verb::Face, Verb::Sit, Verb::Stand, Verb::Take, Verb::Put, Verb::Give, Verb::Do];

/// How a script brings about one kind of fault in an actor.
struct Cause {
    /// A finding whose place is in one of these fields of the actor is about what a person wrote there.
    fields: &'static [&'static str],
    verbs: &'static [Verb],
    /// Empty if the check words its own help for a script.
    help: &'static str,
}

fn cause_of(fault: Fault) -> Option<Cause> {
    let (fields, verbs, help): (&[&str], &[Verb], &str) = match fault {
        Fault::FootSlide => {
            (&["path"], MOVING, "give the beat another `gait` or clip, or more time if it has a `for`")
        }
        Fault::WalksBackwards => (&["path"], WALKING, "give the beat a `gait` whose clip walks forward"),
        Fault::OffGround => (
            &["path"],
            MOVING,
            "start the actor on the floor, and give the beat a clip that leaves its feet there",
        ),
        Fault::ThroughWall => (&["path", "play", "animation"], MOVING, ""),
        Fault::ActorsCollide => (
            &["path"],
            MOVING,
            "have the two move one after the other, without `with` or `t`; or `go` to points further apart",
        ),
        Fault::OutOfReach => (
            &["reach"],
            HANDLING,
            "put the prop nearer to where the actor can stand, or `stand` before this beat",
        ),
        Fault::NeckTwist => (
            &["aim", "play", "animation"],
            LOOKING,
            "before this beat, `face` the target; or give the beat another clip",
        ),
        Fault::PosePop => (&["play"], &Verb::ALL, "put a `wait` before this beat, or give it another clip"),
        _ => return None,
    };
    Some(Cause { fields, verbs, help })
}

/// Changes nothing that a person wrote.
pub fn apply(scene: &Scene, finding: &mut FaultFinding) {
    let is_generated = finding.place.as_ref().is_some_and(Place::is_generated);
    if is_generated && matches!(finding.fault, Fault::NeverSeen | Fault::BlankFrame | Fault::CameraInside) {
        finding.help = "choose the shot here, with another `shot` size, `frame` or `angle`".into();
    } else if let Some(beat) = beat_at_fault(scene, finding) {
        finding.place = Some(beat.place.clone());
        if let Some(cause) = cause_of(finding.fault).filter(|cause| !cause.help.is_empty()) {
            finding.help = cause.help.into();
        }
    }
}

/// `None` unless a beat made what the finding is about.
pub fn beat_at_fault<'a>(scene: &'a Scene, finding: &FaultFinding) -> Option<&'a Beat> {
    let (actor, cause) = (finding.object?, cause_of(finding.fault)?);
    if is_written(scene, actor, finding, cause.fields) {
        return None;
    }
    last_beat(scene, actor, cause.verbs, finding.span.start.midpoint(finding.span.end))
}

fn is_written(scene: &Scene, actor: ObjectId, finding: &FaultFinding, fields: &[&str]) -> bool {
    let Some(written) = scene.objects[actor].provenance.place.as_ref().and_then(Place::json) else {
        return false;
    };
    let Some(found) = finding.place.as_ref().and_then(Place::json) else { return false };
    fields
        .iter()
        .filter_map(|name| written.field(name))
        .any(|field| field.span().contains(&found.span().start))
}

/// The actor's beat with one of these verbs that starts last by `t`.
fn last_beat<'a>(scene: &'a Scene, actor: ObjectId, verbs: &[Verb], t: f64) -> Option<&'a Beat> {
    let begun = scene.beats.iter().filter(|beat| beat.span.start <= t && verbs.contains(&beat.verb));
    let own =
        begun.filter(|beat| beat.who == Some(actor) || beat.verb == Verb::Give && beat.to == Some(actor));
    own.max_by(|a, b| a.span.start.total_cmp(&b.span.start))
}
