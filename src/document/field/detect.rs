//! Tells a scene from its parts by the fields that it has.

use std::sync::Arc;

use super::{Origin, Reader, Value, Visit};
use crate::base::diagnostic::{Code, Finding, Report, certain_word, nearest};
use crate::document::Asset;
use crate::json::{Json, JsonFile, Type, same_word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Scene,
    Actor,
    Model,
    Skeleton,
    Motion,
    Camera,
}

impl Kind {
    /// In the order in which a file is tried against them.
    const ALL: [Self; 6] =
        [Self::Scene, Self::Actor, Self::Model, Self::Skeleton, Self::Motion, Self::Camera];

    /// The fields that no other kind has.
    fn distinctive_keys(self) -> &'static [&'static str] {
        match self {
            Self::Scene => &["actors", "props", "world", "camera", "subtitles", "set", "titles", "particles"],
            Self::Actor => &["model", "skeleton", "animation"],
            Self::Model => &["vertices", "faces", "parts"],
            Self::Skeleton => &["bones", "weights", "auto"],
            Self::Motion => &["tracks"],
            Self::Camera => &["keys", "fov", "style", "size", "from"],
        }
    }

    pub fn with_article(self) -> &'static str {
        match self {
            Self::Scene => "a scene",
            Self::Actor => "an actor",
            Self::Model => "a model",
            Self::Skeleton => "a skeleton",
            Self::Motion => "a motion",
            Self::Camera => "a camera",
        }
    }

    fn fits(self, json: Json) -> bool {
        let has = |names: &[&str]| {
            let is_one = |key: Json| names.iter().any(|name| same_word(&key.text(), name));
            json.kind() == Type::Object && json.members().any(|(key, _)| is_one(key))
        };
        match self {
            // A motion can name a `skeleton` too, and a model can have `morphs`.
            Self::Actor if has(&["tracks"]) => has(&["model", "animation"]),
            Self::Motion if has(&["morphs"]) => has(&["tracks"]) || !has(Self::Model.distinctive_keys()),
            _ => has(self.distinctive_keys()),
        }
    }

    /// What the file holds, if it is anything known.
    pub fn of(file: &Arc<JsonFile>) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.fits(file.root()))
    }

    /// Reports a file for which `of` gave `None`.
    pub fn report_unknown(file: &Arc<JsonFile>, report: &mut Report) {
        let root = file.root();
        if !(Reader { report }).format_is_known(root) {
            return;
        }
        let finding = Finding::error(Code::NotAScene, "this JSON is neither a scene nor a part of one").help(
            "a scene is an object with `actors` or `props`; a model has `vertices` or `parts`, a skeleton `bones`, \
             a motion `tracks` and a camera `keys`",
        );
        if root.kind() != Type::Object {
            return report.add(finding, &root);
        }
        if let Some((key, _)) = root.members().find(|(_, value)| Self::Scene.fits(*value)) {
            return report
                .add(finding.help("the scene is inside this field; move it to the top level"), &key);
        }
        let known = || Self::ALL.into_iter().flat_map(Self::distinctive_keys).copied();
        match root.members().find_map(|(key, _)| Some((key, nearest(&key.text(), known())?))) {
            Some((key, meant)) => report
                .add(finding.suggest(Some(meant)).fix(&key.text(), certain_word(&key.text(), known())), &key),
            None => report.add(finding, &root),
        }
    }
}

/// A document type that can fill a file of its own.
pub trait Readable: Value<Output = Self> + Sized {
    const KIND: Kind;

    /// `None` if the file is too broken for later checks to make sense of.
    fn read_file(file: &Arc<JsonFile>, report: &mut Report) -> Option<Self> {
        let mut reader = Reader { report };
        if reader.format_is_known(file.root()) { Self::read(&mut reader, file.root()) } else { None }
    }

    /// The part of this kind in a file from another tool.
    fn in_asset(_: &Asset) -> Option<Arc<Self>> {
        None
    }

    /// The file's kind, if it is plainly something else.
    fn mistaken_kind(file: &Arc<JsonFile>) -> Option<Kind> {
        if Self::KIND.fits(file.root()) { None } else { Kind::of(file) }
    }

    /// Walks one that is written inside a scene. Most kinds have nothing in the scene's space, and stay shared.
    fn visit_inline(_: &mut Arc<Self>, _: &mut dyn Visit, _: Origin) {}
}
