//! The models that are part of the program, named as `builtin:humanoid` or `builtin:chair`.
//!
//! Reads no file. Gives each model as an asset, as an importer would. `scenes/tools/generate.py` makes their data.

mod clips;
mod colours;
mod face;

use std::path::Path;
use std::sync::Arc;

pub use self::colours::recoloured;
use crate::base::diagnostic::{Code, Finding, Report, listed_in_full, quoted};
use crate::document::{Asset, InlineOrFile, Model, Motion, Object, Readable};
use crate::json::JsonFile;

const FIGURE: &str = "builtin:humanoid";
const FIGURE_WITH_FACE: &str = "builtin:humanoid-face";
/// An actor with everything written in place.
const FIGURE_JSON: &str = include_str!("../../../builtin/humanoid.json");

const PROPS: [(&str, &str); 8] = [
    ("builtin:chair", include_str!("../../../builtin/props/chair.json")),
    ("builtin:table", include_str!("../../../builtin/props/table.json")),
    ("builtin:bed", include_str!("../../../builtin/props/bed.json")),
    ("builtin:door", include_str!("../../../builtin/props/door.json")),
    ("builtin:crate", include_str!("../../../builtin/props/crate.json")),
    ("builtin:lamp", include_str!("../../../builtin/props/lamp.json")),
    ("builtin:tree", include_str!("../../../builtin/props/tree.json")),
    ("builtin:cup", include_str!("../../../builtin/props/cup.json")),
];

pub fn is_builtin(name: &Path) -> bool {
    name.to_str()
        .and_then(|name| name.split_once(':'))
        .is_some_and(|(prefix, _)| prefix.eq_ignore_ascii_case("builtin"))
}

pub fn load(name: &Path) -> Result<Asset, Finding> {
    let name = name.to_string_lossy();
    let asset = match name.to_ascii_lowercase().as_str() {
        known @ (FIGURE | FIGURE_WITH_FACE) => figure(known),
        other => prop(other),
    };
    asset.ok_or_else(|| {
        let names = || [FIGURE, FIGURE_WITH_FACE].into_iter().chain(PROPS.map(|(name, _)| name));
        let message =
            format!("there is no {}: the built-in models are {}", quoted(&name), listed_in_full(names()));
        Finding::error(Code::MissingFile, message).correct(&name, names)
    })
}

fn read<T: Readable>(name: &str, text: &str) -> Option<T> {
    let report = &mut Report::default();
    T::read_file(&JsonFile::parse(name.as_ref(), text.into(), report)?, report)
}

fn prop(name: &str) -> Option<Asset> {
    let (_, text) = PROPS.iter().find(|(known, _)| *known == name)?;
    let model = Arc::new(read::<Model>(name, text)?).with_parts_built();
    Some(Asset { model, skeleton: None, clips: Vec::new(), is_stick_figure: false })
}

fn figure(name: &str) -> Option<Asset> {
    let actor: Object = read(name, FIGURE_JSON)?;
    let InlineOrFile::Inline(mut model) = actor.model else { return None };
    let InlineOrFile::Inline(mut skeleton) = actor.acting.skeleton else { return None };
    if name == FIGURE_WITH_FACE {
        face::replace_head(Arc::get_mut(&mut model)?, Arc::get_mut(&mut skeleton)?)?;
    }
    let mut motions = Vec::new();
    for (name, clip) in actor.acting.clips {
        let InlineOrFile::Inline(clip) = clip else { return None };
        motions.push(Motion { name: Some(name), ..Arc::into_inner(clip)? });
    }
    motions.extend(clips::read(name)?);
    // With its skeleton, a clip can be retargeted to any other humanoid.
    let with_skeleton =
        |motion| Arc::new(Motion { skeleton: InlineOrFile::Inline(Arc::clone(&skeleton)), ..motion });
    let clips = motions.into_iter().map(with_skeleton).collect();
    Some(Asset { model, skeleton: Some(skeleton), clips, is_stick_figure: false })
}
