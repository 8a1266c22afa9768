//! What a shot is meant to show, before the camera has a place.

use std::ops::Range;

use glam::DVec2;

use crate::anim::Ease;
use crate::base::ids::{BoneId, ObjectId};
use crate::document::{CameraMove, ShotSize};
use crate::json::Place;
use crate::scene::Target;

/// No place shows every face of a crowd.
const MAX_MAIN_SUBJECTS: usize = 10;

/// An actor, a prop, or one bone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject {
    pub object: ObjectId,
    pub bone: Option<BoneId>,
}

impl From<ObjectId> for Subject {
    fn from(object: ObjectId) -> Self {
        Self { object, bone: None }
    }
}

#[derive(Clone, Copy)]
pub enum Angle {
    /// Degrees around and up from the subjects' front.
    Given(DVec2),
    /// On whichever side is better: these degrees from the subjects' front, or from the line between two people.
    Chosen { off_front: f64, off_line: f64 },
}

/// One way to frame a shot.
#[derive(Clone)]
pub struct Composition {
    /// The first matters most. There is at least one.
    pub subjects: Vec<Subject>,
    pub size: ShotSize,
    pub over: Option<ObjectId>,
    pub angle: Angle,
    /// Keeps hands in the picture, and the whole of a figure that crouches, jumps or falls.
    pub shows_action: bool,
    /// How much worse it is than the first choice. A cost of 1 is as bad as being 45 degrees from the wanted angle.
    pub cost: f64,
}

impl Composition {
    /// A three-quarter view of one person, or a side view of two.
    pub fn new(subjects: impl IntoIterator<Item = impl Into<Subject>>, size: ShotSize, cost: f64) -> Self {
        Self {
            subjects: subjects.into_iter().map(Into::into).collect(),
            size,
            over: None,
            angle: Angle::Chosen { off_front: 25.0, off_line: 90.0 },
            shows_action: false,
            cost,
        }
    }

    /// The subjects whose faces are kept clear. Any others are only kept in the picture.
    pub fn main_subjects(&self) -> &[Subject] {
        &self.subjects[..self.subjects.len().min(MAX_MAIN_SUBJECTS)]
    }
}

/// Where a shot comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Automatic,
    Beat,
    /// A camera key, and the ease of a move from it to the next key.
    Key(Ease),
}

#[derive(Clone)]
pub struct Shot {
    pub span: Range<f64>,
    /// There is at least one.
    pub compositions: Vec<Composition>,
    /// Those whose faces must show, and when.
    pub speakers: Vec<(ObjectId, Range<f64>)>,
    /// The two people who are dealing with each other, or are about to, in order of id.
    pub line: Option<[ObjectId; 2]>,
    /// Whether they have yet to begin, so that this shot chooses the side of the line.
    pub is_before_exchange: bool,
    pub movement: Option<CameraMove>,
    pub fov: Option<f64>,
    /// The key's `pos`.
    pub position: Option<Target>,
    /// False if the camera moves into it from the key before.
    pub is_cut: bool,
    pub source: Source,
    pub place: Place,
}

impl Shot {
    pub fn new(span: Range<f64>, compositions: Vec<Composition>, source: Source, place: Place) -> Self {
        Self {
            span,
            compositions,
            speakers: Vec::new(),
            line: None,
            is_before_exchange: false,
            movement: None,
            fov: None,
            position: None,
            is_cut: true,
            source,
            place,
        }
    }

    /// The subjects of its first choice.
    pub fn subjects(&self) -> &[Subject] {
        &self.compositions[0].subjects
    }

    /// Whether its angle is written, so that the shots beside it must suit it.
    pub fn has_fixed_angle(&self) -> bool {
        self.position.is_some() || matches!(self.compositions[0].angle, Angle::Given(_))
    }

    /// Ends it at `t`, and gives the rest as a shot that begins with a cut.
    pub fn split_off(&mut self, t: f64) -> Self {
        let rest = Self { span: t..self.span.end, is_cut: true, ..self.clone() };
        self.span.end = t;
        rest
    }

    pub fn length(&self) -> f64 {
        self.span.end - self.span.start
    }
}
