//! What each edit does to an item of a scene or of a Windage level.

use glam::DVec3;

use super::draft::Draft;
use super::subject::Subject;
use super::{Item, List};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::import::UniqueNames;
use crate::json::patch::{Node, spelled_text, spelled_vector};

/// A copy is put this far from its original, so that it shows.
const BESIDE: DVec3 = DVec3::new(0.5, 0.0, 0.5);

/// Lengths are in the space that the item's position is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Move(DVec3),
    /// Degrees about Y. `from` is its angle now, for an item that has only a marker's.
    Turn {
        by: f64,
        from: f64,
    },
    /// A ratio, as is `Brighten`. Of a light, it is the range that changes.
    Scale(f64),
    Duplicate,
    Delete,
    /// Gives it a lamp, or takes away those that it has.
    ToggleLamp,
    RaiseLamp(f64),
    Brighten(f64),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NewItem {
    Box,
    Figure,
    Light,
    /// For a Windage level: another of this mesh, with all that the first one has.
    Placement(String),
}

pub fn is_windage(root: Node) -> bool {
    root.field("formatVersion").is_some()
        && ["actors", "props", "set"].into_iter().all(|name| root.field(name).is_none())
}

fn with_subject<T>(
    draft: &mut Draft,
    item: &Item,
    change: impl FnOnce(&mut Subject) -> Result<T>,
) -> Result<T> {
    draft.patch(|patch| {
        let node = patch.root.list(item.list.field()).get(item.index).copied();
        let node =
            node.ok_or_else(|| Error::failed(format!("{} is no longer in its file", quoted(&item.name))))?;
        change(&mut Subject { is_windage: is_windage(patch.root), patch, item, node })
    })
}

/// Gives the item that is chosen afterwards.
pub fn apply(draft: &mut Draft, item: &Item, change: Change) -> Result<Option<Item>> {
    match change {
        Change::Move(by) => with_subject(draft, item, |own| own.shift(by))?,
        Change::Turn { by, from } => with_subject(draft, item, |own| own.turn(by, from))?,
        Change::Scale(ratio) => with_subject(draft, item, |own| own.scale(ratio))?,
        Change::RaiseLamp(by) => with_subject(draft, item, |own| own.raise_lamps(by))?,
        Change::Brighten(ratio) => with_subject(draft, item, |own| own.brighten(ratio))?,
        Change::ToggleLamp => {
            if !remove_lamps(draft, item)? {
                with_subject(draft, item, |own| own.name_itself())?;
                with_subject(draft, item, |own| own.give_lamp())?;
            }
        }
        Change::Duplicate => {
            let copy = duplicate(draft, item)?;
            return apply(draft, &copy, Change::Move(BESIDE));
        }
        Change::Delete => {
            if item.list != List::Lights {
                remove_lamps(draft, item)?;
            }
            with_subject(draft, item, |own| own.remove(own.item.list, own.node))?;
            return Ok(None);
        }
    }
    Ok(Some(item.clone()))
}

/// Whether it had any. Each goes in a pass of its own, since neighbours share their commas.
fn remove_lamps(draft: &mut Draft, item: &Item) -> Result<bool> {
    let remove_one = |own: &mut Subject| match own.lamps().pop() {
        _ if own.item.list == List::Lights => Err(Error::failed("this is a light already")),
        Some(lamp) if own.is_windage => {
            own.patch.remove(own.node, lamp);
            Ok(true)
        }
        Some(lamp) => own.remove(List::Lights, lamp).map(|()| true),
        None => Ok(false),
    };
    let had_any = with_subject(draft, item, remove_one)?;
    while had_any && with_subject(draft, item, remove_one)? {}
    Ok(had_any)
}

fn fresh_name(root: Node, wanted: &str) -> String {
    let all = root.list("actors").into_iter().chain(root.list("props"));
    let stem = wanted
        .rsplit_once('-')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(wanted, |(stem, _)| stem);
    UniqueNames::in_scene(all.filter_map(|own| Some(own.field("name")?.json.text().into_owned()))).claim(stem)
}

/// The copy goes last, so that nothing else changes its number.
fn duplicate(draft: &mut Draft, item: &Item) -> Result<Item> {
    let is_named = matches!(item.list, List::Actors | List::Props);
    with_subject(draft, item, |own| own.name_itself())?;
    let (copy, lamps) = with_subject(draft, item, |own| {
        let (root, source) = (own.patch.root, own.patch.source(own.node).to_owned());
        let name = if is_named { fresh_name(root, &item.name) } else { item.name.clone() };
        let lamps =
            own.lamps().into_iter().filter(|_| is_named).map(|lamp| own.patch.source(lamp).to_owned());
        let lamps: Vec<_> = lamps.collect();
        let first_lamp = own.patch.add_items(root, "lights", &lamps);
        Ok((
            Item { index: own.patch.add_items(root, item.list.field(), &[source]), name, ..item.clone() },
            first_lamp,
        ))
    })?;
    with_subject(draft, &copy, |own| {
        if is_named {
            own.patch.set_text(own.node, "name", &copy.name);
            for holder in
                own.patch.root.list("lights").into_iter().skip(lamps).filter_map(|lamp| lamp.field("attach"))
            {
                own.patch
                    .replace(holder, spelled_text(&holder.json.text().replacen(&item.name, &copy.name, 1)));
            }
        }
        Ok(())
    })?;
    Ok(copy)
}

/// Puts it on the ground at this point.
pub fn add(draft: &mut Draft, novelty: &NewItem, at: DVec3) -> Result<Item> {
    let file = draft.path.clone();
    let (item, shift) = draft.patch(|patch| {
        let (root, position) = (patch.root, spelled_vector(at));
        let object = |list, name: &str, model: &str| {
            let name = fresh_name(root, name);
            (
                list,
                format!(r#"{{"name": {}, "position": {position}, "model": {model}}}"#, spelled_text(&name)),
                name,
            )
        };
        let mut shift = DVec3::ZERO;
        let (list, source, name) = match novelty {
            NewItem::Box => object(List::Props, "box", r#"{"parts": [{"box": 1, "at": [0, 0.5, 0]}]}"#),
            NewItem::Figure => object(List::Actors, "figure", r#""builtin:humanoid", "animation": "idle""#),
            NewItem::Light => {
                (List::Lights, lamp(is_windage(root), None, at + DVec3::Y * 2.0), "light".into())
            }
            NewItem::Placement(mesh) => {
                let pattern = root
                    .list("placements")
                    .into_iter()
                    .find(|own| own.field("mesh").is_some_and(|own| own.json.text() == *mesh));
                shift = pattern
                    .and_then(|own| own.field("position")?.vector())
                    .map_or(shift, |from| (at - from).with_y(0.0));
                let plain = || {
                    format!(
                        r#"{{"mesh": {}, "position": {}}}"#,
                        spelled_text(mesh),
                        spelled_vector(at.with_y(0.0))
                    )
                };
                (
                    List::Placements,
                    pattern.map_or_else(plain, |own| patch.source(own).to_owned()),
                    mesh.clone(),
                )
            }
        };
        Ok((Item { file, list, index: patch.add_items(root, list.field(), &[source]), name }, shift))
    })?;
    with_subject(draft, &item, |own| own.shift(shift))?;
    Ok(item)
}

/// A warm one, of about the same strength in either format.
pub(super) fn lamp(is_windage: bool, holder: Option<&str>, at: DVec3) -> String {
    let (at, holder) = (
        spelled_vector(at),
        holder.map_or(String::new(), |name| format!(r#""attach": {}, "#, spelled_text(name))),
    );
    match is_windage {
        true => format!(r#"{{"color": [1, 0.7, 0.4], "intensity": 30, "position": {at}, "range": 8}}"#),
        false => format!(r##"{{{holder}"pos": {at}, "color": "#ffd9a8", "intensity": 1, "range": 8}}"##),
    }
}
