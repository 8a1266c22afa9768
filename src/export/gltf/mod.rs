//! A scene as binary glTF: a node for each actor, prop and bone, and one for the camera.

mod animation;
mod container;
mod meshes;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use animation::Animation;
use container::{Container, Usage};
use glam::DMat4;
use meshes::Meshes;
use serde_json::{Value, json};

use crate::anim::{Clip, LocalPose};
use crate::base::error::Result;
use crate::base::math::Transform;
use crate::eval::CameraState;
use crate::scene::{ModelPose, Object, Scene, Submesh, Target};

struct Writer<'a> {
    scene: &'a Scene,
    out: Container,
    meshes: Meshes,
    animation: Animation,
    roots: Vec<usize>,
}

pub fn write(scene: &Scene) -> Result<Vec<u8>> {
    let mut writer = Writer {
        scene,
        out: Container::default(),
        meshes: Meshes::default(),
        animation: Animation::new(scene),
        roots: Vec::new(),
    };
    let generator = concat!("rigreel ", env!("CARGO_PKG_VERSION"));
    writer.out.root.insert("asset".into(), json!({"version": "2.0", "generator": generator}));
    (0..scene.objects.len()).try_for_each(|object| writer.object(object))?;
    writer.meshes.has_unlit.then(|| writer.out.push("extensionsUsed", "KHR_materials_unlit".into()));
    writer.camera()?;
    let Writer { mut out, animation, roots, .. } = writer;
    animation.finish(&mut out);
    let index = out.push("scenes", json!({"nodes": roots}));
    out.root.insert("scene".into(), index.into());
    Ok(out.finish())
}

impl Writer<'_> {
    fn node(&mut self, name: &str, transform: Transform) -> usize {
        let mut node = json!({"name": name});
        let Transform { translation, rotation, scale } = transform;
        if transform != Transform::IDENTITY {
            node["translation"] = json!(translation.to_array());
            node["rotation"] = json!(rotation.normalize().to_array());
            node["scale"] = json!(scale.to_array());
        }
        self.out.push("nodes", node)
    }

    fn object(&mut self, index: usize) -> Result<()> {
        let (object, troupe) = (&self.scene.objects[index], self.scene.troupe());
        // What is attached is placed in the world, and what is hidden has no size.
        let placed = |t| {
            let own = troupe.surroundings(index, t).map_or_else(
                || object.transform(t),
                |_| Transform::from_matrix(troupe.frame(Target::Object(index), t)),
            );
            Transform { scale: own.scale * f64::from(troupe.is_visible(index, t)), ..own }
        };
        let (rest, times) = (placed(0.0), self.animation.times(object.path_times()));
        let mut model = self.node(&object.name, rest);
        self.roots.push(model);
        if object.travels() || object.holder.is_some() || object.acting.timeline.is_some() {
            self.animation.add_transform(&mut self.out, model, rest, &times, placed)?;
        }
        if let Some(fit) = object.fit {
            let (outer, inner) = (model, self.node(&format!("{}_height", object.name), fit));
            self.out.adopt(outer, inner);
            model = inner;
        }

        let bones: Vec<_> = object.bones().iter().map(|bone| self.node(&bone.name, bone.rest)).collect();
        for (bone, &node) in object.bones().iter().zip(&bones) {
            self.out.adopt(bone.parent.map_or(model, |parent| bones[parent]), node);
        }
        let poses = RefCell::new(HashMap::new());
        let pose =
            |t: f64| {
                Rc::clone(poses.borrow_mut().entry(t.to_bits()).or_insert_with(|| {
                    Rc::new(troupe.stance(index, t, &mut ModelPose::default()).local.clone())
                }))
            };
        for (bone, &node) in bones.iter().enumerate().filter(|_| object.is_directed()) {
            self.animation.add_transform(&mut self.out, node, object.bones()[bone].rest, &times, |t| {
                pose(t).bones[bone]
            })?;
        }
        for (clip, track) in object
            .clip
            .iter()
            .filter(|_| !object.is_directed())
            .flat_map(|clip| clip.tracks.iter().map(move |track| (clip, track)))
        {
            let (rest, times) =
                (object.bones()[track.bone].rest, self.animation.times_in(clip, track.times()));
            self.animation.add_transform(&mut self.out, bones[track.bone], rest, &times, |t| {
                let mut local = rest;
                track.apply(clip.time(t), &mut local);
                local
            })?;
        }

        // The first skin is written even if no mesh uses it, since that is what makes nodes into bones.
        let mut skins = HashMap::new();
        skins
            .extend((!bones.is_empty()).then(|| (0..bones.len(), self.skin(object, 0..bones.len(), &bones))));
        for piece in object
            .body
            .pieces
            .iter()
            .filter(|piece| !self.scene.assets.meshes[piece.mesh].triangles.is_empty())
            .filter(|_| !object.scenery.is_backdrop)
        {
            let node = self.node(
                &piece.name.clone().unwrap_or_else(|| format!("{}_mesh", object.name)),
                Transform::IDENTITY,
            );
            self.out.node(node)["mesh"] = self.meshes.add(&mut self.out, self.scene, object, piece).into();
            self.morph_weights(object, piece, node, pose)?;
            if let Some(joint) = piece.carrier {
                self.out.adopt(bones[object.body.joints[piece.joints.start + joint].bone], node);
                continue;
            }
            if !bones.is_empty() {
                let skin = *skins
                    .entry(piece.joints.clone())
                    .or_insert_with(|| self.skin(object, piece.joints.clone(), &bones));
                self.out.node(node)["skin"] = skin.into();
            }
            // A skinned mesh ignores its parents, but for the mirror that says which side of a face is the front.
            if bones.is_empty() || object.scale.element_product() < 0.0 {
                self.out.adopt(model, node)
            } else {
                self.roots.push(node)
            }
        }
        super::check_size(self.out.buffer.len())
    }

    fn skin(&mut self, object: &Object, joints: Range<usize>, bones: &[usize]) -> usize {
        let joints = &object.body.joints[joints];
        let binds: Vec<_> =
            joints.iter().map(|joint| DMat4::from(joint.inverse_bind).as_mat4().to_cols_array()).collect();
        let nodes = Value::from_iter(joints.iter().map(|joint| bones[joint.bone]));
        let skin = json!({"name": object.name, "joints": nodes, "inverseBindMatrices": self.out.floats(&binds, Usage::Other)});
        self.out.push("skins", skin)
    }

    fn morph_weights(
        &mut self,
        object: &Object,
        piece: &Submesh,
        node: usize,
        pose: impl Fn(f64) -> Rc<LocalPose>,
    ) -> Result<()> {
        let morphs = &self.scene.assets.meshes[piece.mesh].morphs;
        let rest: Vec<_> = morphs.iter().map(|morph| object.body.morphs[morph.target].1).collect();
        let keys = |clip: &Clip| {
            self.animation.times_in(clip, clip.morphs.iter().flat_map(|(_, curve)| curve.times()))
        };
        let times = object.clip.as_deref().map_or_else(|| self.animation.times([].into_iter()), keys);
        let weight = |index: usize, t| pose(t).morphs[morphs[index].target];
        self.animation
            .add_numbers(&mut self.out, json!({"node": node, "path": "weights"}), &rest, &times, weight)
            .map(drop)
    }

    fn camera(&mut self) -> Result<()> {
        const POINTER: &str = "KHR_animation_pointer";
        let (scene, room) = (self.scene, RefCell::new(ModelPose::default()));
        let shot = |t| CameraState::at(scene, t, &mut room.borrow_mut());
        let placement = |t| Transform {
            scale: glam::DVec3::ONE,
            ..Transform::from_matrix(shot(t).world_to_camera().inverse())
        };
        let (first, times) = (shot(0.0), self.animation.times(scene.camera.fov.times()));
        let lens = json!({"yfov": first.fov.to_radians(), "aspectRatio": scene.style.size.aspect(), "znear": first.near});
        let lens = first.ortho.map_or(json!({"type": "perspective", "perspective": lens}), |height| {
            let view = json!({"xmag": height * scene.style.size.aspect() / 2.0, "ymag": height / 2.0, "znear": first.near, "zfar": first.near + 1e4});
            json!({"type": "orthographic", "orthographic": view})
        });
        let node = self.node("camera", placement(0.0));
        self.out.node(node)["camera"] = self.out.push("cameras", lens).into();
        self.roots.push(node);
        self.animation.add_transform(&mut self.out, node, placement(0.0), &times, placement)?;

        let target =
            json!({"path": "pointer", "extensions": {POINTER: {"pointer": "/cameras/0/perspective/yfov"}}});
        let fov = |_, t| scene.camera.fov.sample(t).to_radians();
        if first.ortho.is_none()
            && self.animation.add_numbers(&mut self.out, target, &[first.fov.to_radians()], &times, fov)?
        {
            self.out.push("extensionsUsed", POINTER.into());
        }
        Ok(())
    }
}
