//! What each edit does to an item of a scene or of a Windage level.

use glam::{DQuat, DVec3};

use super::draft::Draft;
use super::patch::{Node, Patch, spelled_text, spelled_vector};
use super::{Item, List};
use crate::diagnostic::quoted;
use crate::error::{Error, Result};
use crate::format::document::Spot;
use crate::import::level::Names;

const SCALES: [f64; 2] = [0.05, 100.0];
const INTENSITIES: [f64; 2] = [0.01, 10_000.0];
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
pub enum Novelty {
    Box,
    Figure,
    Light,
    /// For a Windage level: another of this mesh, with all that the first one has.
    Placement(String),
}

/// An item as it is written.
struct Subject<'p, 'a> {
    patch: &'p mut Patch<'a>,
    item: &'p Item,
    node: Node<'a>,
    is_windage: bool,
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
    Names::from_iter(all.filter_map(|own| Some(own.field("name")?.json.text().into_owned()))).unique(stem)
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
pub fn add(draft: &mut Draft, novelty: &Novelty, at: DVec3) -> Result<Item> {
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
            Novelty::Box => object(List::Props, "box", r#"{"parts": [{"box": 1, "at": [0, 0.5, 0]}]}"#),
            Novelty::Figure => object(List::Actors, "figure", r#""builtin:humanoid", "animation": "idle""#),
            Novelty::Light => {
                (List::Lights, lamp(is_windage(root), None, at + DVec3::Y * 2.0), "light".into())
            }
            Novelty::Placement(mesh) => {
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
fn lamp(is_windage: bool, holder: Option<&str>, at: DVec3) -> String {
    let (at, holder) = (
        spelled_vector(at),
        holder.map_or(String::new(), |name| format!(r#""attach": {}, "#, spelled_text(name))),
    );
    match is_windage {
        true => format!(r#"{{"color": [1, 0.7, 0.4], "intensity": 30, "position": {at}, "range": 8}}"#),
        false => format!(r##"{{{holder}"pos": {at}, "color": "#ffd9a8", "intensity": 1, "range": 8}}"##),
    }
}

/// `ratio`, as far as it keeps the value within the range, or no further outside it.
fn limited(ratio: f64, value: f64, [least, most]: [f64; 2]) -> f64 {
    if value > 0.0 { (value * ratio).clamp(least.min(value), most.max(value)) / value } else { 1.0 }
}

impl<'a> Subject<'_, 'a> {
    fn position_field(&self) -> &'static str {
        if self.item.list == List::Lights && !self.is_windage { "pos" } else { "position" }
    }

    /// The fields of this name in its path or its keys.
    fn keyed(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
        node.list("path").into_iter().chain(node.list("keys")).filter_map(|key| key.field(name)).collect()
    }

    /// A light's is itself.
    fn lamps(&self) -> Vec<Node<'a>> {
        let is_own = |lamp: &Node| {
            let holder = lamp.field("attach").map(|holder| holder.json.text());
            holder.is_some_and(|holder| {
                holder
                    .strip_prefix(&self.item.name)
                    .is_some_and(|bone| bone.is_empty() || bone.starts_with('/'))
            })
        };
        match self.item.list {
            List::Lights => vec![self.node],
            List::Placements => self.node.field("light").into_iter().collect(),
            List::Actors | List::Props => self.patch.root.list("lights").into_iter().filter(is_own).collect(),
        }
    }

    fn some_lamps(&self) -> Result<Vec<Node<'a>>> {
        Some(self.lamps()).filter(|lamps| !lamps.is_empty()).ok_or_else(|| {
            Error::failed(format!("{} has no lamp; give it one first", quoted(&self.item.name)))
        })
    }

    /// Its largest.
    fn size(&self) -> f64 {
        let scale = self.node.field("scale").and_then(|own| own.vector().or(own.number().map(DVec3::splat)));
        scale.map_or(1.0, |scale| scale.abs().max_element())
    }

    /// A list that was added only to hold it goes too.
    fn remove(&mut self, list: List, node: Node) -> Result<()> {
        let root = self.patch.root;
        if let Some(list) = root.field(list.field()) {
            let is_spent = list.items().len() == 1 && list.saved_text().is_none();
            if is_spent { self.patch.remove(root, list) } else { self.patch.remove(list, node) }
        }
        Ok(())
    }

    /// A default name would change with its place in the list.
    fn name_itself(&mut self) -> Result<()> {
        if matches!(self.item.list, List::Actors | List::Props) && self.node.field("name").is_none() {
            self.patch.set_text(self.node, "name", &self.item.name);
        }
        Ok(())
    }

    /// A point, or an offset from a marker. Any other name is left alone.
    fn shift_spot(&mut self, node: Node, by: DVec3) {
        if let Some(point) = node.vector() {
            return self.patch.vector(node, point + by);
        }
        let parse = |text: &str| {
            Spot::parse(text, &node.json.place()).and_then(|spot| Some((spot.marker?.value, spot.offset)))
        };
        let Some((marker, offset)) = parse(&node.json.text()).map(|(marker, offset)| (marker, offset + by))
        else {
            return;
        };
        let saved = node.saved_text().filter(|saved| {
            parse(saved).is_some_and(|own| own.0 == marker && own.1.abs_diff_eq(offset, 1e-6))
        });
        let shift = if offset.abs_diff_eq(DVec3::ZERO, 1e-6) {
            String::new()
        } else {
            format!(" + {}", spelled_vector(offset))
        };
        if by != DVec3::ZERO {
            self.patch.replace(node, spelled_text(&saved.unwrap_or(format!("@{marker}{shift}"))));
        }
    }

    /// With its whole path.
    fn shift_node(&mut self, node: Node<'a>, name: &str, by: DVec3) {
        let keys = Self::keyed(node, "pos");
        match node.field(name) {
            Some(own) if own.vector().is_none() => self.shift_spot(own, by),
            None if !keys.is_empty() => {}
            own => self.patch.set_vector(
                node,
                name,
                own.and_then(Node::vector).unwrap_or_default() + by,
                DVec3::ZERO,
            ),
        }
        keys.into_iter().for_each(|key| self.shift_spot(key, by));
    }

    fn shift(&mut self, by: DVec3) -> Result<()> {
        self.shift_node(self.node, self.position_field(), by);
        let looks = self
            .node
            .field("look")
            .into_iter()
            .chain(Self::keyed(self.node, "look"))
            .filter(|look| look.vector().is_some());
        looks.for_each(|look| self.shift_spot(look, by));
        Ok(())
    }

    fn turn(&mut self, by: f64, from: f64) -> Result<()> {
        let (node, turn) = (self.node, DQuat::from_rotation_y(by.to_radians()));
        match self.item.list {
            List::Placements => {
                let (yaw, whole) = (
                    node.field("yaw").and_then(Node::number).unwrap_or(0.0) + by.to_radians(),
                    std::f64::consts::TAU,
                );
                // Rounding would leave a trace of a whole turn.
                let yaw = Some(yaw % whole).filter(|yaw| (1e-5..whole - 1e-5).contains(&yaw.abs()));
                self.patch.set_number(node, "yaw", yaw.unwrap_or(0.0), 0.0);
            }
            List::Lights => {
                let aim = node
                    .field(if self.is_windage { "direction" } else { "look" })
                    .and_then(|aim| Some((aim, aim.vector()?)));
                let (aim, point) = aim
                    .ok_or_else(|| Error::failed("only a spot light that looks at a point can be turned"))?;
                let pivot = node.field("pos").and_then(Node::vector).unwrap_or_default();
                self.patch.vector(aim, pivot + turn * (point - pivot));
            }
            List::Actors | List::Props => {
                let (headings, rotations) = (Self::keyed(node, "rotY"), Self::keyed(node, "rot"));
                if !headings.is_empty() && headings.iter().all(|own| own.number().is_none()) {
                    return Err(Error::failed(format!(
                        "{} faces along its path, by `\"rotY\": \"auto\"`",
                        quoted(&self.item.name)
                    )));
                } else if headings.is_empty() && rotations.is_empty() {
                    let own = node.field("rotation").and_then(Node::vector).unwrap_or(DVec3::Y * from);
                    let is_marked = node
                        .field("position")
                        .into_iter()
                        .chain(Self::keyed(node, "pos"))
                        .any(|own| own.vector().is_none());
                    let default = if is_marked { DVec3::NAN } else { DVec3::ZERO };
                    self.patch.set_vector(node, "rotation", own.with_y((own.y + by) % 360.0), default);
                }
                let angles = headings
                    .into_iter()
                    .chain(rotations.into_iter().filter_map(|own| own.items().get(1).copied()));
                angles
                    .filter_map(|own| Some((own, own.number()?)))
                    .for_each(|(own, angle)| self.patch.number(own, angle + by));
            }
        }
        Ok(())
    }

    /// Multiplies a field of one number or several, and the same field in its keys.
    fn multiply(&mut self, node: Node<'a>, name: &str, default: f64, ratio: f64) {
        let (own, keys) = (node.field(name), Self::keyed(node, name));
        if own.map_or(keys.is_empty(), |own| own.number().is_some()) {
            self.patch.set_number(node, name, own.and_then(Node::number).unwrap_or(default) * ratio, default);
        }
        let parts = keys
            .iter()
            .flat_map(|key| key.items().into_iter().chain([*key]))
            .chain(own.into_iter().flat_map(Node::items));
        parts
            .filter_map(|own| Some((own, own.number()?)))
            .for_each(|(own, value)| self.patch.number(own, value * ratio));
    }

    fn scale(&mut self, ratio: f64) -> Result<()> {
        match self.item.list {
            List::Lights => {
                self.multiply(self.node, "range", if self.is_windage { 8.0 } else { 10.0 }, ratio)
            }
            _ => self.multiply(self.node, "scale", 1.0, limited(ratio, self.size(), SCALES)),
        }
        Ok(())
    }

    /// Its offset scales with its owner, so that is allowed for.
    fn give_lamp(&mut self) -> Result<()> {
        let source = lamp(self.is_windage, Some(&self.item.name), DVec3::Y * 2.0 / self.size().max(1e-6));
        match self.is_windage {
            true => self.patch.add_field(self.node, "light", &source),
            false => _ = self.patch.add_items(self.patch.root, "lights", &[source]),
        }
        Ok(())
    }

    fn raise_lamps(&mut self, by: f64) -> Result<()> {
        let (name, by) =
            (if self.is_windage { "position" } else { "pos" }, DVec3::Y * by / self.size().max(1e-6));
        self.some_lamps()?.into_iter().for_each(|lamp| self.shift_node(lamp, name, by));
        Ok(())
    }

    fn brighten(&mut self, ratio: f64) -> Result<()> {
        for lamp in self.some_lamps()? {
            let now = lamp.field("intensity").and_then(Node::number).unwrap_or(1.0);
            self.multiply(lamp, "intensity", 1.0, limited(ratio, now, INTENSITIES));
        }
        Ok(())
    }
}
