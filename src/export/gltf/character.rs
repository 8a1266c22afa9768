//! Writes one actor for a game engine: at the origin, with what it carries, and with each clip as a named animation.

use std::collections::HashMap;
use std::sync::Arc;

use glam::DAffine3;
use serde_json::json;

use super::animation::FilmAnimation;
use super::glb::GlbBuilder;
use super::materials::MaterialTable;
use super::meshes::MeshTable;
use super::objects::{ObjectNodes, ObjectWriter};
use crate::anim::Cue;
use crate::base::error::Result;
use crate::base::ids::ObjectId;
use crate::base::math::{Transform, inverse};
use crate::compile::is_cycle;
use crate::eval::{Frame, Solo};
use crate::scene::{NamedClip, Scene, Target};

/// Each clip comes with the name of its animation.
pub fn write(scene: &Scene, actor: ObjectId, clips: &[(String, &NamedClip)]) -> Result<Vec<u8>> {
    let mut glb = GlbBuilder::new();
    let mut materials = MaterialTable::default();
    let nodes = add_members(&mut glb, &mut materials, scene, actor)?;
    materials.finish(&mut glb);
    for (name, clip) in clips {
        add_clip(&mut glb, scene, actor, &nodes, name, clip)?;
    }
    Ok(glb.finish())
}

/// Adds the actor, and all that it holds at the start of the film. Gives the actor's nodes.
fn add_members(
    glb: &mut GlbBuilder,
    materials: &mut MaterialTable,
    scene: &Scene,
    actor: ObjectId,
) -> Result<ObjectNodes> {
    let at_rest = Cue::plain(Arc::default(), 0.0);
    let frame = Frame::with_solo(&scene.objects, 0.0, Some(Solo { actor, cue: &at_rest, swings: None }));
    let mut held: HashMap<ObjectId, Vec<(ObjectId, Target)>> = HashMap::new();
    for (id, object) in scene.objects.iter_enumerated() {
        if let Some(holder) = object.holder.as_ref().and_then(|holders| holders.at(0.0))
            && let Some(owner) = holder.object()
            && id != actor
            && frame.is_visible(id)
        {
            held.entry(owner).or_default().push((id, holder));
        }
    }

    let mut meshes = MeshTable::with_normals();
    let mut add = |id: ObjectId, parent: Option<(usize, DAffine3)>| {
        let world_to_parent = parent.and_then(|(_, to_world)| inverse(to_world)).unwrap_or_default();
        let placement = Transform::from_matrix(world_to_parent * frame.object_to_world(id));
        ObjectWriter::new(scene, id, glb).write_at_rest(
            placement,
            parent.map(|(node, _)| node),
            &mut meshes,
            materials,
        )
    };
    let actor_nodes = add(actor, None)?;
    let mut holders = vec![(actor, actor_nodes.clone())];
    while let Some((owner, nodes)) = holders.pop() {
        for (id, holder) in held.remove(&owner).unwrap_or_default() {
            let parent = match holder.bone() {
                Some(bone) => {
                    (nodes.bones[bone], frame.model_to_world(owner) * frame.pose(owner).bones[bone])
                }
                None => (nodes.root, frame.object_to_world(owner)),
            };
            holders.push((id, add(id, Some(parent))?));
        }
    }
    Ok(actor_nodes)
}

fn add_clip(
    glb: &mut GlbBuilder,
    scene: &Scene,
    actor: ObjectId,
    nodes: &ObjectNodes,
    name: &str,
    named: &NamedClip,
) -> Result<()> {
    let clip = &named.clip;
    let object = &scene.objects[actor];
    let cue = Cue { looping: false, ..Cue::plain(Arc::clone(clip), 0.0) };
    let solo = Solo { actor, cue: &cue, swings: None };
    let pose_at = |t: f64| Frame::with_solo(&scene.objects, t, Some(solo)).pose(actor);
    let mut animation = FilmAnimation::of_clip(clip.duration, scene.fps());
    let times = animation.sample_times(clip.key_times());

    let bones = Vec::from_iter(nodes.bones.iter().copied().zip(object.bones().iter().map(|bone| bone.rest)));
    animation.add_transforms(glb, &bones, &times, |t| pose_at(t).local.bones.raw.clone())?;
    for &(node, mesh) in &nodes.meshes {
        animation.add_morph_weights(glb, node, &scene.assets.meshes[mesh], &object.body, &times, pose_at)?;
    }
    // glTF has no empty animation, and a game may still ask for the rest pose by name.
    let still = bones.first().copied().unwrap_or((nodes.root, Transform::IDENTITY));
    animation.hold_if_empty(glb, still)?;
    animation.finish(
        glb,
        json!({"name": name, "extras": {"loop": clip.looping && is_cycle(scene, actor, named)}}),
    );
    Ok(())
}
