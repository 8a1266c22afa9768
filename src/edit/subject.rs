//! One item of the text, and how its fields are moved, turned, scaled and lit.

use glam::{DQuat, DVec3};

use super::changes::lamp;
use super::{Item, List};
use crate::base::diagnostic::quoted;
use crate::base::error::{Error, Result};
use crate::document::PointOrMarker;
use crate::json::patch::{Node, Patch, spelled_text, spelled_vector};

const SCALES: [f64; 2] = [0.05, 100.0];
const INTENSITIES: [f64; 2] = [0.01, 10_000.0];

/// An item as it is written.
pub(super) struct Subject<'p, 'a> {
    pub patch: &'p mut Patch<'a>,
    pub item: &'p Item,
    pub node: Node<'a>,
    pub is_windage: bool,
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
    pub(super) fn lamps(&self) -> Vec<Node<'a>> {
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
    pub(super) fn remove(&mut self, list: List, node: Node) -> Result<()> {
        let root = self.patch.root;
        if let Some(list) = root.field(list.field()) {
            let is_spent = list.items().len() == 1 && list.saved_text().is_none();
            if is_spent { self.patch.remove(root, list) } else { self.patch.remove(list, node) }
        }
        Ok(())
    }

    /// A default name would change with its place in the list.
    pub(super) fn name_itself(&mut self) -> Result<()> {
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
            PointOrMarker::parse(text, &node.json.place())
                .and_then(|spot| Some((spot.marker?.value, spot.offset)))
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

    pub(super) fn shift(&mut self, by: DVec3) -> Result<()> {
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

    pub(super) fn turn(&mut self, by: f64, from: f64) -> Result<()> {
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

    pub(super) fn scale(&mut self, ratio: f64) -> Result<()> {
        match self.item.list {
            List::Lights => {
                self.multiply(self.node, "range", if self.is_windage { 8.0 } else { 10.0 }, ratio)
            }
            _ => self.multiply(self.node, "scale", 1.0, limited(ratio, self.size(), SCALES)),
        }
        Ok(())
    }

    /// Its offset scales with its owner, so that is allowed for.
    pub(super) fn give_lamp(&mut self) -> Result<()> {
        let source = lamp(self.is_windage, Some(&self.item.name), DVec3::Y * 2.0 / self.size().max(1e-6));
        match self.is_windage {
            true => self.patch.add_field(self.node, "light", &source),
            false => _ = self.patch.add_items(self.patch.root, "lights", &[source]),
        }
        Ok(())
    }

    pub(super) fn raise_lamps(&mut self, by: f64) -> Result<()> {
        let (name, by) =
            (if self.is_windage { "position" } else { "pos" }, DVec3::Y * by / self.size().max(1e-6));
        self.some_lamps()?.into_iter().for_each(|lamp| self.shift_node(lamp, name, by));
        Ok(())
    }

    pub(super) fn brighten(&mut self, ratio: f64) -> Result<()> {
        for lamp in self.some_lamps()? {
            let now = lamp.field("intensity").and_then(Node::number).unwrap_or(1.0);
            self.multiply(lamp, "intensity", 1.0, limited(ratio, now, INTENSITIES));
        }
        Ok(())
    }
}
