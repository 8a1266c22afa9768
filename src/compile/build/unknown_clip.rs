//! Says that there is no clip of some name, and what may have been meant.

use std::path::Path;

use super::clips::ClipList;
use super::skeleton::Rig;
use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::compile::load::cache::{Content, FileCache};
use crate::compile::load::reference::ENDINGS;
use crate::json::Located;

const FIGURE: &str = "builtin:humanoid";

/// A reference to a motion that the actor does not have, but that a bare name may have meant.
pub enum Elsewhere {
    /// The name lacks this file's ending.
    File(String),
    /// A clip of the built-in figure, for a humanoid.
    Builtin(String),
    /// The same, for a model without bones.
    BuiltinOnceRigged(String),
}

impl Elsewhere {
    /// `clips` and `rig` are the actor's.
    pub fn find(
        name: &Located<String>,
        clips: &ClipList,
        rig: Option<&Rig>,
        cache: &mut FileCache,
    ) -> Option<Self> {
        // A scene is often named after the clip that it plays.
        let is_other_file =
            |file: &String| !name.place.path().ends_with(file) && cache.is_file(file, &name.place);
        if let Some(file) =
            ENDINGS.iter().map(|ending| format!("{}.{ending}", name.value)).find(is_other_file)
        {
            return Some(Self::File(file));
        }
        let rig = rig?;
        let Content::Asset(figure) = cache.open(Path::new(FIGURE), &(), &mut Report::default())? else {
            return None;
        };
        let builtin_clips = ClipList::of_asset(&figure);
        let clip = nearest(&name.value, builtin_clips.names()).filter(|clip| clips.find(clip).is_none())?;
        let reference = format!("{FIGURE}#{clip}");
        if rig.skeleton.bones().is_empty() {
            return Some(Self::BuiltinOnceRigged(reference));
        }
        rig.humanoid().map(|_| Self::Builtin(reference))
    }
}

/// `owner` is what has these `clips`, and should have had the one that is `wanted`.
pub fn finding(wanted: &str, clips: &ClipList, owner: &str, elsewhere: Option<Elsewhere>) -> Finding {
    let suggestion = match (&elsewhere, nearest(wanted, clips.names())) {
        (Some(Elsewhere::File(reference)), _) | (Some(Elsewhere::Builtin(reference)), None) => {
            Some(reference.as_str())
        }
        (_, own) => own,
    };
    let mut help = if clips.0.is_empty() {
        format!("{owner} has no clips")
    } else {
        format!("the clips of {owner}, numbered from 0, are {}", listed(clips.names()))
    };
    if let Some(meant) = suggestion {
        help = format!("did you mean {}? {help}", quoted(meant));
    }
    match &elsewhere {
        Some(Elsewhere::Builtin(reference)) if suggestion != Some(reference.as_str()) => {
            help = format!("{help}; it can also play {}", quoted(reference));
        }
        Some(Elsewhere::BuiltinOnceRigged(reference)) => {
            help = format!(r#"{help}; with `"skeleton": "auto"`, a humanoid can play {}"#, quoted(reference));
        }
        _ => {}
    }
    let message = format!("there is no clip {}", quoted(wanted));
    let finding = Finding::error(Code::UnknownClip, message).suggest(suggestion).help(help);
    if elsewhere.is_none() { finding.fix_if_certain(wanted, clips.names()) } else { finding }
}
