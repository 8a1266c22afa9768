//! The JSON of `rigreel pose`.

use glam::{DAffine3, DQuat, DVec2, DVec3};
use serde_json::{Map, Value, json};

use super::{escape_for_terminal, rounded};
use crate::base::math::rotation_of;
use crate::eval::{CameraState, Frame, Marker, PosedObject};
use crate::scene::Scene;

impl Scene {
    /// Returns the JSON that `rigreel pose` prints, on one line: where the camera, the actors, their bones, the props and the
    /// markers are at `t` seconds, in world space and in the picture, with their rotations and morph weights. [`Scene::pose`]
    /// gives the same positions as numbers.
    ///
    /// Each actor's list of skinned vertices is empty unless `with_vertices` is true.
    pub fn pose_json(&self, t: f64, with_vertices: bool) -> String {
        let pose = self.pose(t);
        let moment = Moment::new(self, t);
        let mut report = json!({
            "t": t,
            "camera": {
                "pos": point_json(pose.camera_position()),
                "look": point_json(pose.camera_look()),
                "fov": rounded(pose.camera_fov()),
                "rotation": rotation_json(rotation_of(moment.world_to_camera.matrix3).inverse()),
            },
        });
        report["actors"] = pose.actors().map(|actor| moment.actor_json(actor, with_vertices)).collect();
        report["props"] = pose.props().map(|prop| moment.object_json(prop)).collect();
        if pose.markers().len() > 0 {
            report["markers"] = pose.markers().map(marker_json).collect();
        }
        escape_for_terminal(&report.to_string())
    }
}

/// A frame, and how its camera sees it.
struct Moment<'a> {
    frame: Frame<'a>,
    camera: CameraState,
    world_to_camera: DAffine3,
    /// Of the output, in pixels.
    size: DVec2,
}

impl<'a> Moment<'a> {
    fn new(scene: &'a Scene, t: f64) -> Self {
        let frame = scene.frame(t);
        let camera = CameraState::in_frame(scene, &frame);
        let size = DVec2::new(scene.style.size.width.into(), scene.style.size.height.into());
        Self { frame, camera, world_to_camera: camera.world_to_camera(), size }
    }

    fn actor_json(&self, actor: PosedObject, with_vertices: bool) -> Value {
        let model_to_world = self.frame.model_to_world(actor.id);
        let pose = self.frame.pose(actor.id);
        let bones = actor.object.bones().iter().zip(&pose.bones);
        let vertices = if with_vertices { actor.vertices() } else { Vec::new() };
        let mut entry = self.object_json(actor);
        entry["bones"] =
            bones.map(|(bone, &to_model)| self.placed_json(&bone.name, model_to_world * to_model)).collect();
        entry["vertices"] = vertices.into_iter().map(point_json).collect();
        let morphs = actor.morph_names().into_iter().zip(&pose.local.morphs);
        entry["morphs"] =
            Map::from_iter(morphs.map(|(name, &weight)| (name.to_owned(), rounded(weight).into()))).into();
        entry
    }

    fn object_json(&self, object: PosedObject) -> Value {
        let mut entry = self.placed_json(object.name(), self.frame.object_to_world(object.id));
        if !self.frame.is_visible(object.id) {
            entry["visible"] = false.into();
        }
        entry
    }

    fn placed_json(&self, name: &str, to_world: DAffine3) -> Value {
        let in_view = self.world_to_camera.transform_point3(to_world.translation);
        json!({
            "name": name,
            "position": point_json(to_world.translation.into()),
            "rotation": rotation_json(rotation_of(to_world.matrix3)),
            "screen": self.pixel_of(in_view).map(|pixel| pixel.to_array().map(rounded)),
            "depth": rounded(-in_view.z),
        })
    }

    /// From the top left of the output. `None` for a point that is behind the camera.
    fn pixel_of(&self, in_view: DVec3) -> Option<DVec2> {
        let half_height =
            self.camera.half_height() * if self.camera.ortho.is_some() { 1.0 } else { -in_view.z };
        let offset = in_view.truncate() * DVec2::new(1.0, -1.0) * (self.size.y / half_height);
        (in_view.z < 0.0).then(|| (self.size + offset) / 2.0)
    }
}

fn marker_json(marker: Marker) -> Value {
    json!({
        "name": marker.name(),
        "kind": marker.kind(),
        "position": point_json(marker.position()),
        "rotY": rounded(marker.facing()),
    })
}

/// Of its two signs, it takes the one whose W is not negative.
fn rotation_json(rotation: DQuat) -> Value {
    json!(if rotation.w < 0.0 { -rotation } else { rotation }.to_array().map(rounded))
}

fn point_json(point: [f64; 3]) -> Value {
    json!(point.map(rounded))
}
