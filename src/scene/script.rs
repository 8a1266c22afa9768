//! What a script's beats came to, for reports, sheets and the automatic cutting.

use std::ops::Range;

use super::{Objects, Scene};
use crate::base::ids::ObjectId;
use crate::json::Place;

/// A beat's summary has this many characters of its line.
const SUMMARY_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    Go,
    Face,
    Look,
    Point,
    Sit,
    Stand,
    Take,
    Put,
    Give,
    Say,
    Do,
    #[default]
    Wait,
    Shot,
}

impl Verb {
    pub const ALL: [Self; 13] = {
        use Verb::*;
        [Go, Face, Look, Point, Sit, Stand, Take, Put, Give, Say, Do, Wait, Shot]
    };

    /// The key of its field in a beat.
    pub fn name(self) -> &'static str {
        match self {
            Self::Go => "go",
            Self::Face => "face",
            Self::Look => "look",
            Self::Point => "point",
            Self::Sit => "sit",
            Self::Stand => "stand",
            Self::Take => "take",
            Self::Put => "put",
            Self::Give => "give",
            Self::Say => "say",
            Self::Do => "do",
            Self::Wait => "wait",
            Self::Shot => "shot",
        }
    }
}

#[derive(Clone)]
pub struct Beat {
    pub name: Option<String>,
    pub verb: Verb,
    /// `None` for a `wait` or a `shot` that comes before any beat has named an actor.
    pub who: Option<ObjectId>,
    /// The actor who is spoken to or given the prop.
    pub to: Option<ObjectId>,
    /// The prop that is taken, put, given or sat on, or the object that is gone to, faced, looked at or pointed at.
    pub object: Option<ObjectId>,
    /// The words of a `say`, or the name of the clip of a `do`.
    pub text: Option<String>,
    /// In seconds. It is empty for a beat that takes no time.
    pub span: Range<f64>,
    /// The part of `span` in which the actor walks. It may be empty.
    pub walk: Range<f64>,
    /// The time at which a prop changes hands.
    pub handover: Option<f64>,
    pub place: Place,
}

impl Beat {
    /// In a few words, such as `ada give key to bo`.
    pub fn summary(&self, objects: &Objects) -> String {
        let name = |object: ObjectId| objects[object].name.clone();
        let mut words = Vec::new();
        if !matches!(self.verb, Verb::Wait | Verb::Shot) {
            words.extend(self.who.map(name));
        }
        words.push(self.verb.name().to_owned());
        match &self.text {
            Some(line) if self.verb == Verb::Say => words.push(format!("\"{}\"", start_of(line))),
            Some(clip) => words.push(clip.clone()),
            None => words.extend(self.object.map(name)),
        }
        if let (Verb::Give, Some(to)) = (self.verb, self.to) {
            words.push(format!("to {}", name(to)));
        }
        if self.verb == Verb::Shot {
            words.extend(self.framing());
        }
        words.join(" ")
    }

    /// A shot's size and subjects, as they are written.
    fn framing(&self) -> impl Iterator<Item = String> {
        let written = |key: &str| {
            let json = self.place.json()?.field(key)?;
            let names = if json.is_container() { Vec::from_iter(json.items()) } else { vec![json] };
            Some(Vec::from_iter(names.into_iter().map(|name| name.text())).join(", "))
        };
        [written("shot"), written("frame"), written("over").map(|over| format!("over {over}"))]
            .into_iter()
            .flatten()
    }
}

/// On one line, and cut short if it is long.
fn start_of(line: &str) -> String {
    let line = Vec::from_iter(line.split_whitespace()).join(" ");
    match line.char_indices().nth(SUMMARY_CHARS) {
        Some((end, _)) => format!("{}...", line[..end].trim_end()),
        None => line,
    }
}

impl Scene {
    /// Each beat of the scene's `script`, in order: its start and end in seconds, and a few words that say what happens.
    ///
    /// The words are for people, and may change between releases. [`Scene::check_json`] gives the parts one by one.
    pub fn beats(&self) -> impl ExactSizeIterator<Item = (Range<f64>, String)> {
        self.beats.iter().map(|beat| (beat.span.clone(), beat.summary(&self.objects)))
    }
}
