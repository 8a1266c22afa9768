//! The request for a skeleton that is fitted to the model.

use std::sync::Arc;

use glam::DVec3;

use super::Skeleton;
use super::field::*;
use super::scene::FormatVersion;
use crate::json::{Json, Place, Type, same_word};

record! {
    /// An auto skeleton is the built-in figure's bones, fitted to the actor's model. The text `"auto"` is short for one
    /// without `joints`.
    pub struct AutoSkeleton as "autoSkeleton" {
        /// Whether the model is rigged. With `false`, the actor keeps the model's own bones, if it has any.
        "auto" => is_on: bool,
        /// For some of the bones, the point that each turns about, in model space. A bone's twin is mirrored unless it
        /// is given too.
        "joints" => joints: Table<DVec3>,
        format: Group<FormatVersion>,
        place: Here,
        /// Nobody wrote it, so a model that cannot be rigged stays as it is.
        is_implied: Unwritten<bool>,
    }
}

impl TableEntry for DVec3 {
    const EXAMPLE: &str = r#"{"forearm_l": [0.45, 1.4, 0]}"#;
}

impl AutoSkeleton {
    /// What is written in place of a file's name to ask for one.
    pub const WORD: &str = "auto";

    /// One without `joints`.
    pub fn new(place: Place) -> Self {
        Self { is_on: true, joints: Vec::new(), format: FormatVersion::default(), place, is_implied: false }
    }

    /// Whether this is one, and not a skeleton with bones.
    fn is_written_in(json: Json) -> bool {
        let has = |name| {
            json.members().any(|(key, value)| same_word(&key.text(), name) && value.kind() != Type::Null)
        };
        json.kind() == Type::Object && (has("auto") || has("joints")) && !has("bones")
    }
}

impl From<AutoSkeleton> for Skeleton {
    fn from(auto: AutoSkeleton) -> Self {
        Self { auto: Some(auto), ..Self::default() }
    }
}

impl Skeleton {
    /// Reads a skeleton with bones, or an auto skeleton.
    pub(super) fn read_either(reader: &mut Reader, json: Json) -> Option<Self> {
        if AutoSkeleton::is_written_in(json) {
            AutoSkeleton::read(reader, json).map(Self::from)
        } else {
            Self::read(reader, json)
        }
    }
}

/// A skeleton, an auto skeleton, or the name of a file that holds either.
pub struct ActorSkeleton;

impl Value for ActorSkeleton {
    type Output = InlineOrFile<Skeleton>;

    fn shape() -> Shape {
        Skeleton::shape()
            .or(Shape::Words(vec![AutoSkeleton::WORD]))
            .or(AutoSkeleton::shape())
            .or(FileName::shape())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        if json.kind() != Type::Object {
            return InlineOrFile::<Skeleton>::read(reader, json);
        }
        if AutoSkeleton::is_written_in(json) && !reader.format_is_known(json) {
            return Some(InlineOrFile::Broken);
        }
        Some(
            Skeleton::read_either(reader, json)
                .map(Arc::new)
                .map_or(InlineOrFile::Broken, InlineOrFile::Inline),
        )
    }

    fn write(skeleton: &Self::Output) -> Option<String> {
        if let InlineOrFile::Inline(skeleton) = skeleton
            && let Some(auto) = &skeleton.auto
        {
            return AutoSkeleton::write(auto);
        }
        InlineOrFile::<Skeleton>::write(skeleton)
    }

    fn fallback() -> Option<Self::Output> {
        Some(InlineOrFile::Absent)
    }
}
