//! Writes an actor or a prop: the nodes of its model, bones and submeshes, its skins, and their motion.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DMat4;
use serde_json::json;

use super::animation::FilmAnimation;
use super::glb::{GlbBuilder, ViewUsage};
use super::materials::MaterialTable;
use super::meshes::MeshTable;
use crate::anim::Clip;
use crate::base::error::Result;
use crate::base::ids::{BoneId, MeshId, ObjectId, TiVec};
use crate::base::math::Transform;
use crate::scene::{Holders, Joint, ModelPose, Object, Scene, Submesh};

#[derive(Clone)]
pub struct ObjectNodes {
    pub root: usize,
    pub bones: TiVec<BoneId, usize>,
    /// Each node that has a mesh, with that mesh.
    pub meshes: Vec<(usize, MeshId)>,
}

pub struct ObjectWriter<'a> {
    scene: &'a Scene,
    id: ObjectId,
    object: &'a Object,
    glb: &'a mut GlbBuilder,
    /// The node of each bone, once they are written.
    bone_nodes: TiVec<BoneId, usize>,
    /// The skins that are written, by their range of the body's joints.
    skins: HashMap<Range<usize>, usize>,
}

impl<'a> ObjectWriter<'a> {
    pub fn new(scene: &'a Scene, id: ObjectId, glb: &'a mut GlbBuilder) -> Self {
        Self { scene, id, object: &scene.objects[id], glb, bone_nodes: TiVec::new(), skins: HashMap::new() }
    }

    /// As it is in the film, with its motion.
    pub fn write(
        mut self,
        animation: &mut FilmAnimation,
        meshes: &mut MeshTable,
        materials: &mut MaterialTable,
    ) -> Result<()> {
        let Self { scene, id, object, .. } = self;
        let changes = object.holder.iter().flat_map(Holders::times);
        let times = animation.sample_times(object.transform.curve_times().chain(changes));
        let transform_at = |t: f64| root_transform(scene, id, t);
        let rest = transform_at(0.0);
        let [root, model_node] = self.add_skeleton(rest, None);
        if object.travels() || object.is_attached() || object.performance.timeline.is_some() {
            animation.add_transform(self.glb, root, rest, &times, transform_at)?;
        }
        if object.performance.is_directed() || object.performance.springs.is_some() {
            self.animate_all_bones(animation, &times)?;
        } else if let Some(clip) = &object.performance.clip {
            self.animate_tracks(animation, clip)?;
        }

        let morph_times = match &object.performance.clip {
            _ if object.body.morphs.is_empty() => Vec::new(),
            Some(clip) => {
                animation.sample_times_in_clip(clip, clip.morphs.iter().flat_map(|(_, curve)| curve.times()))
            }
            None => animation.sample_times([]),
        };
        for (node, mesh) in self.add_meshes(model_node, meshes, materials) {
            animation.add_morph_weights(
                self.glb,
                node,
                &scene.assets.meshes[mesh],
                &object.body,
                &morph_times,
                poser(scene, id),
            )?;
        }
        self.glb.check_size_with(0)
    }

    /// With no motion. `placement` is in the space of the `parent` node, or of the world.
    pub fn write_at_rest(
        mut self,
        placement: Transform,
        parent: Option<usize>,
        meshes: &mut MeshTable,
        materials: &mut MaterialTable,
    ) -> Result<ObjectNodes> {
        let [root, model_node] = self.add_skeleton(placement, parent);
        let meshes = self.add_meshes(model_node, meshes, materials);
        self.glb.check_size_with(0)?;
        Ok(ObjectNodes { root, bones: self.bone_nodes, meshes })
    }

    /// Adds the object's root node, a child of it if `height` fits the model, and the bones. Returns the root, and the node that
    /// is in model space.
    fn add_skeleton(&mut self, placement: Transform, parent: Option<usize>) -> [usize; 2] {
        let root = self.glb.add_node(&self.object.name, placement);
        match parent {
            Some(parent) => self.glb.push_child(parent, root),
            None => self.glb.push_root(root),
        }
        let mut model_node = root;
        if let Some(fit) = self.object.fit {
            model_node = self.glb.add_node(&format!("{}_height", self.object.name), fit);
            self.glb.push_child(root, model_node);
        }
        self.add_bone_nodes(model_node);
        [root, model_node]
    }

    /// Gives the node of each submesh that is written.
    fn add_meshes(
        &mut self,
        model_node: usize,
        meshes: &mut MeshTable,
        materials: &mut MaterialTable,
    ) -> Vec<(usize, MeshId)> {
        let Self { scene, object, .. } = *self;
        // The first skin is written even if no mesh uses it, since that is what makes nodes into bones.
        if !self.bone_nodes.is_empty() {
            self.skin_of(0..self.bone_nodes.len());
        }
        let mut nodes = Vec::new();
        for submesh in &object.body.submeshes {
            // A backdrop stays around the camera, which glTF cannot say, and a glTF mesh cannot be empty.
            if object.scenery.is_backdrop || scene.assets.meshes[submesh.mesh].triangles.is_empty() {
                continue;
            }
            let name = submesh.name.clone().unwrap_or_else(|| format!("{}_mesh", object.name));
            let node = self.glb.add_node(&name, Transform::IDENTITY);
            let mesh = meshes.index_of(self.glb, materials, scene, object, submesh);
            self.glb.link_node(node, "mesh", mesh);
            self.attach_submesh(submesh, node, model_node);
            nodes.push((node, submesh.mesh));
        }
        nodes
    }

    fn add_bone_nodes(&mut self, model_node: usize) {
        let bones = self.object.bones();
        for bone in bones {
            self.bone_nodes.push(self.glb.add_node(&bone.name, bone.rest));
        }
        for (bone, &node) in bones.iter().zip(&self.bone_nodes) {
            self.glb.push_child(bone.parent.map_or(model_node, |parent| self.bone_nodes[parent]), node);
        }
    }

    /// Bakes every bone from the whole pose, as blending, planting and constraints leave it.
    fn animate_all_bones(&mut self, animation: &mut FilmAnimation, times: &[f64]) -> Result<()> {
        let rests = self.object.bones().iter().map(|bone| bone.rest);
        let nodes: Vec<_> = self.bone_nodes.iter().copied().zip(rests).collect();
        let pose_at = poser(self.scene, self.id);
        animation.add_transforms(self.glb, &nodes, times, |t| pose_at(t).local.bones.raw.clone())
    }

    /// Bakes each of the clip's tracks alone, which needs no whole pose and keeps the times of the track's keys.
    fn animate_tracks(&mut self, animation: &mut FilmAnimation, clip: &Clip) -> Result<()> {
        for track in &clip.tracks {
            let node = self.bone_nodes[track.bone];
            let rest = self.object.bones()[track.bone].rest;
            let times = animation.sample_times_in_clip(clip, track.times());
            let transform_at = |t: f64| {
                let mut local = rest;
                track.apply(clip.time(t), &mut local);
                local
            };
            animation.add_transform(self.glb, node, rest, &times, transform_at)?;
        }
        Ok(())
    }

    /// Makes the submesh's node follow the model: as a child of the model or of one bone, or else by a skin.
    fn attach_submesh(&mut self, submesh: &Submesh, node: usize, model_node: usize) {
        if let Some(joint) = submesh.rigid_joint {
            let bone = self.object.body.joints[submesh.joints.start + joint].bone;
            self.glb.push_child(self.bone_nodes[bone], node);
        } else if self.bone_nodes.is_empty() {
            self.glb.push_child(model_node, node);
        } else {
            let skin = self.skin_of(submesh.joints.clone());
            self.glb.link_node(node, "skin", skin);
            // A skinned mesh ignores its parents, except that a mirrored one changes which side of a face is the front.
            if self.object.transform.scale.element_product() < 0.0 {
                self.glb.push_child(model_node, node);
            } else {
                self.glb.push_root(node);
            }
        }
    }

    /// The skin for this range of the body's joints, which is written when it is first asked for.
    fn skin_of(&mut self, range: Range<usize>) -> usize {
        if let Some(&skin) = self.skins.get(&range) {
            return skin;
        }
        let skeleton = &self.object.skeleton;
        let at_rest: Vec<_>;
        let joints = match self.object.body.joints.get(range.clone()) {
            Some(joints) => joints,
            // An actor with no model has bones, but no joints.
            None => {
                let joint = |bone| Joint { bone, inverse_bind: skeleton.inverse_rest_matrix(bone) };
                at_rest = skeleton.bones().keys().map(joint).collect();
                &at_rest
            }
        };
        let nodes: Vec<_> = joints.iter().map(|joint| self.bone_nodes[joint.bone]).collect();
        let matrices: Vec<_> =
            joints.iter().map(|joint| DMat4::from(joint.inverse_bind).as_mat4().to_cols_array()).collect();
        let inverse_binds = self.glb.add_floats(&matrices, ViewUsage::Other);
        let entry = json!({"name": self.object.name, "joints": nodes, "inverseBindMatrices": inverse_binds});
        let skin = self.glb.add("skins", entry);
        self.skins.insert(range, skin);
        skin
    }
}

/// From the object's space to world space, whatever it is attached to. glTF cannot hide a node, so a hidden object has
/// a scale of zero.
fn root_transform(scene: &Scene, id: ObjectId, t: f64) -> Transform {
    let frame = scene.frame(t);
    let transform = if frame.parent_to_world(id).is_some() {
        Transform::from_matrix(frame.object_to_world(id))
    } else {
        scene.objects[id].local_transform(t)
    };
    Transform { scale: transform.scale * f64::from(frame.is_visible(id)), ..transform }
}

/// Poses the object at any time, in one frame's memory.
fn poser(scene: &Scene, id: ObjectId) -> impl Fn(f64) -> Arc<ModelPose> {
    let frame = RefCell::new(scene.frame(0.0));
    move |t| {
        let mut frame = frame.borrow_mut();
        frame.set_time(t);
        frame.pose(id)
    }
}
