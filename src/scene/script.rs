//! What a script's beats came to, for reports, sheets and the automatic cutting.

use std::ops::Range;

use crate::base::ids::ObjectId;
use crate::json::Place;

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
