//! Shots by intent: the fields that say what the camera shows, and leave its place to rigreel.

use glam::DVec2;

use super::field::*;
use crate::json::{Json, Located, Type, writer};

record! {
    /// The fields of a shot, in a camera key or a beat.
    #[derive(Clone, Default)]
    pub struct Framing {
        /// How much of the subject the picture shows. The default is `medium` for one actor, and `full` otherwise.
        "shot" => size: Option<ShotSize>,
        /// The actor, prop or bone that the picture shows, or a list of them. The camera follows them.
        "frame" => subjects: OneOrList<Reference>,
        /// Another actor, whose shoulder is in the foreground.
        "over" => over: Option<Reference>,
        /// Where the camera is, in degrees around and up from the subject's front.
        "angle" => angle: Option<ShotAngle>,
        /// How the camera moves during the shot.
        "move" => movement: Option<Located<CameraMove>>,
    }
}

impl Framing {
    pub fn is_given(&self) -> bool {
        self.size.is_some()
            || !self.subjects.is_empty()
            || self.over.is_some()
            || self.angle.is_some()
            || self.movement.is_some()
    }
}

/// From the nearest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShotSize {
    ExtremeClose,
    Close,
    MediumClose,
    Medium,
    Full,
    Wide,
}

words!(ShotSize => ShotSize: [
    ("extreme-close", ShotSize::ExtremeClose),
    ("close", ShotSize::Close),
    ("medium-close", ShotSize::MediumClose),
    ("medium", ShotSize::Medium),
    ("full", ShotSize::Full),
    ("wide", ShotSize::Wide),
]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraMove {
    Push,
    Pull,
    Orbit,
    Still,
}

words!(CameraMove => CameraMove: [
    ("push", CameraMove::Push),
    ("pull", CameraMove::Pull),
    ("orbit", CameraMove::Orbit),
    ("still", CameraMove::Still),
]);

/// Degrees around the subject, toward its left, and degrees up.
pub struct ShotAngle;

const ANGLES: [(&str, DVec2); 5] = [
    ("front", DVec2::ZERO),
    ("side", DVec2::new(90.0, 0.0)),
    ("back", DVec2::new(180.0, 0.0)),
    ("high", DVec2::new(20.0, 35.0)),
    ("low", DVec2::new(20.0, -20.0)),
];

impl Value for ShotAngle {
    type Output = DVec2;

    fn shape() -> Shape {
        Shape::ANY_NUMBER.times(2).titled("[around, up]").or(shape_of_words(&ANGLES))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<DVec2> {
        match json.kind() {
            Type::String => reader.word(json, &ANGLES),
            _ => reader.numbers(json, "`[around, up]`, or a word such as `side`").map(DVec2::from),
        }
    }

    fn write(angle: &DVec2) -> Option<String> {
        Some(writer::numbers(angle.to_array()))
    }
}
