//! World positions at a moment, for callers who want numbers instead of pixels.

use std::fmt;

use super::CameraState;
use crate::base::ids::ObjectId;
use crate::scene::{Object, Scene};

impl Scene {
    /// Where everything is at `t` seconds. The time is not limited to the scene's duration.
    pub fn pose(&self, t: f64) -> Pose<'_> {
        Pose { scene: self, t, camera: CameraState::at(self, t) }
    }
}

/// A scene at one moment. Every position is `[x, y, z]` in the world.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    scene: &'a Scene,
    t: f64,
    camera: CameraState,
}

impl<'a> Pose<'a> {
    /// Where the camera is.
    pub fn camera_position(&self) -> [f64; 3] {
        self.camera.position.into()
    }

    /// The point that the camera looks at.
    pub fn camera_look(&self) -> [f64; 3] {
        self.camera.look.into()
    }

    /// The vertical field of view, in degrees.
    pub fn camera_fov(&self) -> f64 {
        self.camera.fov
    }

    /// The actors, in the scene's order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a> {
        self.posed(self.scene.actors())
    }

    /// The props, in the scene's order.
    pub fn props(&self) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a> {
        self.posed(self.scene.props())
    }

    /// The scene's own markers, and then those of its sets.
    pub fn markers(&self) -> impl ExactSizeIterator<Item = Marker<'a>> + use<'a> {
        self.scene.markers.iter().map(|marker| Marker {
            name: &marker.name,
            kind: &marker.kind,
            position: marker.position.into(),
            facing: marker.facing,
        })
    }

    fn posed<I>(self, objects: I) -> impl ExactSizeIterator<Item = PosedObject<'a>> + use<'a, I>
    where
        I: ExactSizeIterator<Item = ObjectId>,
    {
        objects.map(move |id| PosedObject {
            scene: self.scene,
            id,
            object: &self.scene.objects[id],
            t: self.t,
        })
    }
}

/// A named point of a scene or a level, which `"@name"` stands for.
#[derive(Clone, Copy, Debug)]
pub struct Marker<'a> {
    name: &'a str,
    kind: &'a str,
    position: [f64; 3],
    facing: f64,
}

impl<'a> Marker<'a> {
    /// The marker's name, without its `@`.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The level's own word for it, but always `spawn` for a place where players start.
    pub fn kind(&self) -> &'a str {
        self.kind
    }

    /// The marker's position in the world.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The way that it faces, in degrees about Y from +Z.
    pub fn facing(&self) -> f64 {
        self.facing
    }
}

/// An actor or a prop in a [`Pose`].
#[derive(Clone, Copy)]
pub struct PosedObject<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) id: ObjectId,
    pub(crate) object: &'a Object,
    pub(crate) t: f64,
}

impl<'a> PosedObject<'a> {
    /// Its own name, or the one that it was given by default.
    pub fn name(&self) -> &'a str {
        &self.object.name
    }

    /// Where its model's origin is.
    pub fn position(&self) -> [f64; 3] {
        self.scene.frame(self.t).object_to_world(self.id).translation.into()
    }

    /// False while its path hides it, or hides what it is attached to.
    pub fn is_visible(&self) -> bool {
        self.scene.frame(self.t).is_visible(self.id)
    }

    /// Each bone's name and the position of its head, in the skeleton's order.
    pub fn bones(&self) -> Vec<(&'a str, [f64; 3])> {
        let heads = self.scene.frame(self.t).bone_heads(self.id);
        self.object.bones().iter().zip(heads).map(|(bone, head)| (bone.name.as_str(), head.into())).collect()
    }

    /// The skinned vertices, in the model's order, without those of hidden meshes.
    pub fn vertices(&self) -> Vec<[f64; 3]> {
        let assets = &self.scene.assets;
        let body = &self.object.body;
        let frame = self.scene.frame(self.t);
        let mut vertices = Vec::new();
        for (submesh, skinned) in
            body.submeshes.iter().zip(body.skinned_vertices(assets, &frame.pose(self.id)))
        {
            let sorted_indices = &assets.meshes[submesh.mesh].sorted_indices;
            let positions = sorted_indices.iter().map(|&index| skinned[index as usize]);
            vertices.extend(submesh.model_vertices.iter().zip(positions));
        }
        vertices.sort_by_key(|&(number, _)| number);
        vertices.dedup_by_key(|&mut (number, _)| number);
        let model_to_world = frame.model_to_world(self.id);
        vertices.into_iter().map(|(_, vertex)| model_to_world.transform_point3(vertex).into()).collect()
    }

    /// How many triangles its faces make.
    pub fn triangle_count(&self) -> usize {
        self.object
            .body
            .submeshes
            .iter()
            .map(|submesh| self.scene.assets.meshes[submesh.mesh].triangles.len())
            .sum()
    }

    /// The names of its model's meshes, which `hide` takes.
    pub fn mesh_names(&self) -> Vec<&'a str> {
        self.object.body.mesh_names.iter().map(String::as_str).collect()
    }

    /// The names of its model's morph targets.
    pub fn morph_names(&self) -> Vec<&'a str> {
        self.object.body.morphs.iter().map(|(name, _)| name.as_str()).collect()
    }

    /// The names of its clips, in the order of their numbers.
    pub fn clip_names(&self) -> Vec<&'a str> {
        self.object.clips.names.iter().map(String::as_str).collect()
    }

    /// Pairs of a bone of its motion and the bone of its own that follows it. Empty if the motion fits as it is.
    pub fn bone_map(&self) -> Vec<(&'a str, &'a str)> {
        let bones = self.object.bones();
        self.object
            .clips
            .bone_map
            .iter()
            .map(|(from, to)| (from.as_str(), bones[*to].name.as_str()))
            .collect()
    }
}

impl fmt::Debug for PosedObject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PosedObject").field("name", &self.name()).field("t", &self.t).finish_non_exhaustive()
    }
}
