//! A script's beats, and the fields that actors and props have for them.

use glam::DVec3;

use super::field::*;
use super::time::FilmTime;
use super::{Framing, Speaking};
use crate::anim::Side;
use crate::base::diagnostic::{Code, Finding, listed_in_full};
use crate::base::limits;
use crate::json::{Json, Located, Type, same_word};
use crate::scene::Verb;

record! {
    /// A beat is one thing that happens. It has one verb, starts when all earlier beats have ended, and lasts as long as it
    /// needs.
    pub struct Beat as "beat" {
        /// The actor who does it. The default is the previous beat's.
        "who" => who: Option<Reference>,
        /// Lets any time in the scene refer to the beat, as `NAME.start` or `NAME.end`.
        "name" => name: Option<Located<Name>>,
        /// Starts the beat together with the previous one.
        "with" => is_with_previous: bool = false,
        /// A fixed start, in seconds.
        "t" => t: Option<Located<FilmTime<Seconds<NotNegative>>>>,
        /// A fixed length, in seconds. For a `shot`, it is how long the camera holds that, and the beat takes no time.
        "for" => length: Option<Located<Seconds<Positive>>>,
        /// Walks to a point, or to within reach of an actor or prop, and faces it.
        "go" => go: Option<Located<Target>>,
        /// How the actor moves in this beat: `walk`, `run`, `sneak` or a clip's name. The default is `walk`.
        "gait" => gait: Option<FileName>,
        /// Turns on the spot to face the target.
        "face" => face: Option<Located<Target>>,
        /// Follows the target with the head until the next `look`. `null` looks ahead again.
        "look" => look: Option<Nullable<Located<Target>>>,
        /// Points at the target.
        "point" => point: Option<Located<Target>>,
        /// Goes to this prop and sits on it.
        "sit" => sit: Option<Reference>,
        /// Stands up.
        "stand" => stand: bool = false,
        /// Goes to this prop and picks it up.
        "take" => take: Option<Reference>,
        /// Sets this prop down.
        "put" => put: Option<Reference>,
        /// The prop or the point on which `put` sets the prop. The default is the floor in front of the actor.
        "on" => on: Option<Located<Target>>,
        /// Hands this prop to the actor that `to` names.
        "give" => give: Option<Reference>,
        /// The hand that takes, receives or points. The default is the right one, if it is free.
        "hand" => hand: Option<Side>,
        /// The actor who is given the prop, or who is spoken to.
        "to" => to: Option<Reference>,
        /// Speaks this line, with a subtitle.
        "say" => say: Option<Located<String>>,
        /// The line's sound file, which sets its length, or `babble`.
        "voice" => voice: Option<FileName>,
        /// A file of mouth shapes for the line, from Rhubarb Lip Sync.
        "cues" => cues: Option<FileName>,
        /// Plays this clip once, or for `for` seconds.
        "do" => clip: Option<FileName>,
        /// Pauses for these seconds.
        "wait" => wait: Option<Seconds<NotNegative>>,
        framing: Group<Framing>,
        verb: Unwritten<Verb>,
        place: Here,
    }
    check check_beat;
}

words!(Side => Side: [("right", Side::Right), ("left", Side::Left)]);

/// The fields that only some verbs take.
const OPTIONS: [(&str, &[Verb]); 6] = [
    ("gait", &[Verb::Go, Verb::Sit, Verb::Take, Verb::Put, Verb::Give]),
    ("on", &[Verb::Put]),
    ("hand", &[Verb::Take, Verb::Give, Verb::Point]),
    ("to", &[Verb::Give, Verb::Say]),
    ("voice", &[Verb::Say]),
    ("cues", &[Verb::Say]),
];

fn check_beat(beat: &mut Beat, reader: &mut Reader, members: &Members) {
    // Elsewhere, `null` counts as left out.
    let is_null_look =
        |(key, value): (Json, Json)| same_word(&key.text(), "look") && value.kind() == Type::Null;
    let mut verbs = Vec::from_iter(Verb::ALL.into_iter().filter(|&verb| match verb {
        Verb::Shot => beat.framing.is_given() || members.has("shot"),
        Verb::Stand => beat.stand,
        _ => members.has(verb.name()),
    }));
    if verbs.is_empty() && members.owner.members().any(is_null_look) {
        beat.look = Some(None);
        verbs.push(Verb::Look);
    }
    let finding = match verbs[..] {
        [Verb::Give] if !members.has("to") => Finding::error(Code::MissingField, "has `give`, but no `to`")
            .help("name the actor who gets the prop"),
        [Verb::Wait] if members.has("for") => Finding::error(Code::BadValue, "has both `wait` and `for`")
            .help("`wait` gives its length; remove `for`"),
        [verb] => {
            beat.verb = verb;
            return warn_of_idle_options(verb, reader, members);
        }
        // That value has been refused already.
        [] if members.get("stand").is_some_and(|stand| stand.kind() != Type::Bool) => return,
        [] => Finding::error(Code::MissingField, "has no verb")
            .help(format!("give it one of {}", listed_in_full(Verb::ALL.map(Verb::name)))),
        _ => {
            let names = listed_in_full(verbs.iter().map(|verb| verb.name()));
            Finding::error(Code::BadValue, format!("has the verbs {names}, but a beat has only one"))
                .help(r#"write a beat for each, and give the later ones `"with": true`"#)
        }
    };
    reader.report.add_for_field(finding, &members.owner);
}

fn warn_of_idle_options(verb: Verb, reader: &mut Reader, members: &Members) {
    for (key, verbs) in OPTIONS {
        if let Some(json) = members.get(key).filter(|_| !verbs.contains(&verb)) {
            let verbs = listed_in_full(verbs.iter().map(|verb| verb.name()));
            let finding =
                Finding::warning(Code::UnknownField, format!("is ignored in a `{}` beat", verb.name()));
            let instead = if (key, verb) == ("to", Verb::Put) { "; `put` takes `on`" } else { "" };
            reader.report.add_for_field(finding.help(format!("it goes with {verbs}{instead}")), &json);
        }
    }
}

/// All of a scene's beats.
pub struct Script;

impl Value for Script {
    type Output = Vec<Beat>;

    fn shape() -> Shape {
        Beat::shape().list_of(0..=limits::BEATS)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<Beat>> {
        let count = reader.list(json)?.count();
        if count > limits::BEATS {
            let message = format!("has {count} beats, over the limit of {}", limits::BEATS);
            let finding = Finding::error(Code::Limit, message).help("split the film into several scenes");
            reader.report.add_for_field(finding, &json);
            return None;
        }
        Vec::<Beat>::read(reader, json)
    }

    fn write(beats: &Vec<Beat>) -> Option<String> {
        Vec::<Beat>::write(beats)
    }

    fn fallback() -> Option<Vec<Beat>> {
        Some(Vec::new())
    }

    fn visit(beats: &mut Vec<Beat>, visitor: &mut dyn Visit, origin: Origin) {
        Vec::<Beat>::visit(beats, visitor, origin);
    }
}

record! {
    /// The fields of an actor that a script reads.
    #[derive(Default)]
    pub struct Scripted {
        /// The prop on which the actor sits when the film starts.
        "sit" => sit: Option<Reference>,
        /// The motion files in which the script looks for this actor's clips, before the scene's `library`.
        "library" => library: OneOrList<FileName>,
        speaking: Group<Speaking>,
    }
}

record! {
    /// A seat says where an actor sits on a prop, in the prop's own space.
    pub struct Seat as "seat" {
        /// The point of the seat's surface that is under the hips. The default is found from the mesh.
        "at" => at: Option<DVec3>,
        /// The way that the actor faces, in degrees about Y from the prop's +Z. The default is away from the seat's back.
        "rotY" => rot_y: Option<f64>,
    }
}
