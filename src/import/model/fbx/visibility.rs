//! Which of an FBX file's nodes are shown at rest: by their properties, their display layers and their levels of detail.

use std::collections::BTreeMap;

use super::{index, is_from_blender};
use crate::import::model::graph::NodeVisibility;

/// A node with less `Visibility` than this is hidden. 3ds Max fades it between 0 and 1.
pub const LEAST_VISIBLE: f64 = 0.5;

pub fn read(scene: &ufbx::Scene) -> BTreeMap<usize, NodeVisibility> {
    let mut by_node = BTreeMap::new();
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let is_off = |name| stated(&node.element.props, name).is_some_and(|value| value < LEAST_VISIBLE);
        let visibility = NodeVisibility {
            is_hidden: is_off("Visibility"),
            hides_only_shapes: is_off("Show"),
            // In Blender, a hidden armature does not hide its mesh, whatever the file says.
            ignores_parent: is_off("Visibility Inheritance") || is_from_blender(scene),
            ..NodeVisibility::default()
        };
        if visibility != NodeVisibility::default() {
            by_node.insert(index(&node.element), visibility);
        }
    }
    for group in scene.lod_groups.iter() {
        for node in group.element.instances.iter() {
            choose_level(group, node, &mut by_node);
        }
    }
    for node in
        scene.display_layers.iter().filter(|layer| !layer.visible).flat_map(|layer| layer.nodes.iter())
    {
        by_node.entry(index(&node.element)).or_default().is_left_out = true;
    }
    by_node
}

/// The number that the file gives a property at rest.
fn stated(props: &ufbx::Props, name: &str) -> Option<f64> {
    let prop = ufbx::find_prop(props, name)?;
    // ufbx makes up a property that has only keys, and its value is 0 unless the file has a default.
    if prop.flags.has_all(ufbx::PropFlags::SYNTHETIC | ufbx::PropFlags::ANIMATED) {
        return stated(props.defaults.as_deref()?, name);
    }
    Some(prop.value_vec4.x)
}

/// The children of a group's node are its levels, the most detailed first. The first that is not turned off is drawn.
fn choose_level(group: &ufbx::LodGroup, node: &ufbx::Node, by_node: &mut BTreeMap<usize, NodeVisibility>) {
    let is_on = |&level: &usize| {
        group.lod_levels.get(level).is_none_or(|level| level.display != ufbx::LodDisplay::Hide)
    };
    let chosen = (0..node.children.len()).find(is_on);
    for (level, child) in node.children.iter().filter(|child| !child.is_scale_helper).enumerate() {
        let visibility = by_node.entry(index(&child.element)).or_default();
        visibility.is_left_out = Some(level) != chosen;
        // Maya hides every level but the one that its camera saw last.
        visibility.is_hidden = false;
    }
}
