//! Shares an actor's meshes, and what it carries, among the layers of a sprite sheet.

use std::collections::HashMap;

use crate::base::diagnostic::{did_you_mean, listed, quoted};
use crate::base::error::{Error, Result};
use crate::base::ids::{MeshId, ObjectId};
use crate::base::names::{NameIndex, fits_wildcard};
use crate::draw::{Draw, DrawList};
use crate::scene::{Object, Scene, is_or_hangs_from};

/// The layer of all that no other takes. The others count from 1.
pub const BASE: usize = 0;

/// The name of a layer, and the names of its meshes and props.
pub type LayerRequest = (String, Vec<String>);

pub struct SpriteLayers(HashMap<(ObjectId, MeshId), usize>);

impl SpriteLayers {
    /// A mesh that several layers name is in the first.
    pub fn new(scene: &Scene, actor: ObjectId, requests: &[LayerRequest]) -> Result<Self> {
        let mut named = Vec::new();
        for (id, object) in scene.objects.iter_enumerated() {
            if is_or_hangs_from(&scene.objects, id, &|holder| holder == actor) {
                for submesh in &object.body.submeshes {
                    let names = submesh.name.iter().chain((id != actor).then_some(&object.name));
                    named.extend(names.map(|name| (name.as_str(), (id, submesh.mesh))));
                }
            }
        }
        let mut names = Vec::from_iter(named.iter().map(|&(name, _)| name));
        names.sort_unstable();
        names.dedup();
        let index: NameIndex = NameIndex::new(names.iter().copied());

        let mut layers = HashMap::new();
        for (layer, (_, wanted)) in (BASE + 1..).zip(requests) {
            for wanted in wanted {
                let exact = index.find(wanted).only().map(|found| names[found]);
                let fits = |name: &str| exact == Some(name) || fits_wildcard(wanted, name);
                if !names.iter().any(|name| fits(name)) {
                    return Err(unknown_mesh(&scene.objects[actor], wanted, &names));
                }
                for &(_, mesh) in named.iter().filter(|(name, _)| fits(name)) {
                    layers.entry(mesh).or_insert(layer);
                }
            }
        }
        Ok(Self(layers))
    }

    /// Leaves the draws of one layer. The base still hides what is behind it, and leaves those pixels clear.
    pub fn isolate(&self, list: &mut DrawList, layer: usize) {
        let layer_of = |draw: &Draw| {
            draw.object.and_then(|object| self.0.get(&(object, draw.mesh))).copied().unwrap_or(BASE)
        };
        list.draws
            .retain(|draw| layer_of(draw) == layer || layer_of(draw) == BASE && !draw.material.is_blended());
        for draw in list.draws.iter_mut().filter(|draw| layer_of(draw) != layer) {
            draw.material.alpha = 0;
            draw.material.tint = Default::default();
        }
    }
}

fn unknown_mesh(actor: &Object, wanted: &str, names: &[&str]) -> Error {
    if actor.body.mesh_names.iter().any(|name| name == wanted || fits_wildcard(wanted, name)) {
        return Error::failed(format!(
            "{} hides its mesh {}, so no layer can have it",
            quoted(&actor.name),
            quoted(wanted)
        ));
    }
    let names = || names.iter().copied();
    let meant = did_you_mean(wanted, names());
    let known = if names().len() == 0 {
        "none has a name".to_owned()
    } else {
        format!("they are {}", listed(names()))
    };
    Error::failed(format!(
        "{} has no mesh or attached prop {}; {meant}{known}",
        quoted(&actor.name),
        quoted(wanted)
    ))
}
