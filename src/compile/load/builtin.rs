//! The models that are part of the program, named as `builtin:humanoid`.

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
    let (name, names) = (name.to_string_lossy(), || MODELS.iter().map(|&(name, _)| name));
    let found = MODELS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
    found.and_then(|&(name, text)| read(name, text)).ok_or_else(|| {
        let message = format!("there is no {}: the built-in models are {}", quoted(&name), listed(names()));
        Finding::error(Code::MissingFile, message).suggest(nearest(&name, names()))
    })
}

fn read(name: &str, text: &str) -> Option<Asset> {
    let report = &mut Report::default();
    let actor = Object::read_file(&JsonFile::parse(name.as_ref(), text.into(), report)?, report)?;
    let (InlineOrFile::Inline(model), InlineOrFile::Inline(skeleton)) = (actor.model, actor.skeleton) else {
        return None;
    };
    // With their skeleton, the clips can be lent to any other humanoid.
    let clip = |(name, clip): (String, InlineOrFile<Motion>)| {
        let InlineOrFile::Inline(clip) = clip else { return None };
        let skeleton = InlineOrFile::Inline(Arc::clone(&skeleton));
        Some(Arc::new(Motion { name: Some(name), skeleton, ..Arc::into_inner(clip)? }))
    };
    let clips = actor.clips.into_iter().map(clip).collect::<Option<_>>()?;
    Some(Asset { model, skeleton: Some(skeleton), clips, is_stick_figure: false })
}
