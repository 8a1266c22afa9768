//! The models that are part of the program, named as `builtin:humanoid`.
//!
//! Reads no file. Gives each model as an asset, as an importer would.

use std::path::Path;
use std::sync::Arc;

use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::document::{Asset, InlineOrFile, Motion, Object, Readable};
use crate::json::JsonFile;

/// Each is an actor with everything written in place. `scenes/tools/generate.py` makes them.
const MODELS: [(&str, &str); 1] = [("builtin:humanoid", include_str!("../../builtin/humanoid.json"))];

pub fn is_builtin(name: &Path) -> bool {
    name.to_str()
        .and_then(|name| name.split_once(':'))
        .is_some_and(|(prefix, _)| prefix.eq_ignore_ascii_case("builtin"))
}

pub fn load(name: &Path) -> Result<Asset, Finding> {
    let name = name.to_string_lossy();
    let found = MODELS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found.and_then(|&(name, text)| read(name, text)).ok_or_else(|| {
        let names = MODELS.map(|(name, _)| name);
        let message = format!("there is no {}: the built-in models are {}", quoted(&name), listed(names));
        Finding::error(Code::MissingFile, message).suggest(nearest(&name, names))
    })
}

fn read(name: &str, text: &str) -> Option<Asset> {
    let report = &mut Report::default();
    let actor = Object::read_file(&JsonFile::parse(name.as_ref(), text.into(), report)?, report)?;
    let InlineOrFile::Inline(model) = actor.model else { return None };
    let InlineOrFile::Inline(skeleton) = actor.acting.skeleton else { return None };
    let mut clips = Vec::new();
    for (name, clip) in actor.acting.clips {
        let InlineOrFile::Inline(clip) = clip else { return None };
        // With its skeleton, the clip can be retargeted to any other humanoid.
        let skeleton = InlineOrFile::Inline(Arc::clone(&skeleton));
        clips.push(Arc::new(Motion { name: Some(name), skeleton, ..Arc::into_inner(clip)? }));
    }
    Some(Asset { model: model.with_parts_built(), skeleton: Some(skeleton), clips, is_stick_figure: false })
}
