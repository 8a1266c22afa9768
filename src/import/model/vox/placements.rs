//! Walks the scene graph, to find where each model is shown.

use glam::{DAffine3, DVec3};

use super::chunks::{Node, VoxFile};
use crate::base::limits;
use crate::import::model::Importer;
use crate::import::{ImportError, ImportResult};

const FIRST_FRAME_ONLY: &str = "these objects are animated, and only their first frame is drawn";

/// What a visit to a node costs, counted in numbers. Groups that share children could otherwise multiply without end.
const NUMBERS_A_VISIT: usize = 100;

pub struct Placement {
    /// Into the file's models.
    pub model: usize,
    pub name: String,
    /// From the corner of the model's box, in voxels.
    pub to_world: DAffine3,
}

pub fn find_all(file: &VoxFile, importer: &mut Importer) -> ImportResult<Vec<Placement>> {
    if file.nodes.is_empty() {
        // Before files had a scene graph, their models were the frames of an animation.
        if file.models.len() > 1 {
            importer.leave_out(FIRST_FRAME_ONLY, "model0");
        }
        let first = Placement { model: 0, name: "model0".to_owned(), to_world: DAffine3::IDENTITY };
        return Ok(Vec::from_iter(file.models.first().map(|_| first)));
    }
    let Some(root) = file.nodes.get(&0) else {
        return Err(ImportError::bad_model("the scene graph has no root node", &importer.place));
    };
    let mut walk = Walk { file, ancestors: Vec::new(), placements: Vec::new() };
    walk.visit(root, Inherited::default(), importer)?;
    Ok(walk.placements)
}

/// What a node takes from those above it.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    to_world: DAffine3,
    /// The nearest one.
    name: Option<&'a str>,
    is_hidden: bool,
    is_animated: bool,
}

struct Walk<'a> {
    file: &'a VoxFile<'a>,
    /// The offsets of the nodes that are being visited.
    ancestors: Vec<usize>,
    placements: Vec<Placement>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a Node, above: Inherited<'a>, importer: &mut Importer) -> ImportResult<()> {
        importer.spend(NUMBERS_A_VISIT)?;
        if self.ancestors.contains(&node.offset) {
            return Err(damaged(node, "is its own ancestor", importer));
        }
        if self.ancestors.len() == limits::NESTING {
            let message = format!("the scene graph is over the limit of {} nodes deep", limits::NESTING);
            return Err(ImportError::over_limit(message, &importer.place));
        }
        let is_layer_hidden = node.layer.is_some_and(|layer| self.file.hidden_layers.contains(&layer));
        let here = Inherited {
            to_world: above.to_world * node.to_parent,
            name: node.name.as_deref().or(above.name),
            is_hidden: above.is_hidden || node.is_hidden || is_layer_hidden,
            is_animated: above.is_animated || node.is_animated,
        };
        if let Some(model) = node.model {
            self.place(node, model as usize, here, importer)?;
        }
        self.ancestors.push(node.offset);
        for id in &node.children {
            let Some(child) = self.file.nodes.get(id) else {
                return Err(damaged(
                    node,
                    &format!("names node {id}, which the file does not have"),
                    importer,
                ));
            };
            self.visit(child, here, importer)?;
        }
        self.ancestors.pop();
        Ok(())
    }

    fn place(
        &mut self,
        node: &Node,
        model: usize,
        here: Inherited,
        importer: &mut Importer,
    ) -> ImportResult<()> {
        let models = &self.file.models;
        if model >= models.len() {
            return Err(damaged(
                node,
                &format!("names model {model}, but there are {}", models.len()),
                importer,
            ));
        }
        let name = here.name.map_or_else(|| format!("model{model}"), str::to_owned);
        importer.spend(name.len())?;
        if here.is_hidden {
            importer.leave_out("these objects are hidden, or are on hidden layers, and are not drawn", &name);
            return Ok(());
        }
        if here.is_animated {
            importer.leave_out(FIRST_FRAME_ONLY, &name);
        }
        // A model turns about the middle of its box, rounded down to a voxel's corner.
        let pivot = DVec3::from_array(models[model].size.map(|side| (side / 2).into()));
        self.placements.push(Placement {
            model,
            name,
            to_world: here.to_world * DAffine3::from_translation(-pivot),
        });
        Ok(())
    }
}

fn damaged(node: &Node, fault: &str, importer: &Importer) -> ImportError {
    ImportError::bad_model(format!("the node at byte {} {fault}", node.offset), &importer.place)
}
