//! What the viewport shows in one pass: the scene at the playhead, from one camera, as the window's options change it.

use std::sync::Arc;

use eframe::egui::Rect;
use glam::{DMat3, DVec3};

use super::options::Part;
use super::projection::Projection;
use crate::anim::{Clock, Cue};
use crate::base::ids::ObjectId;
use crate::base::math::rotation_of;
use crate::draw::DrawList;
use crate::eval::{CameraState, Evaluator, Frame, Solo};
use crate::preview::app::App;
use crate::preview::editing::Tool;
use crate::preview::selection::Selection;
use crate::scene::{Scene, Submesh};

/// Picking, the gizmo and every overlay ask the same frame.
pub struct ShownFrame<'a> {
    pub scene: &'a Scene,
    pub frame: Frame<'a>,
    pub projection: Projection,
    /// The whole viewport, in points.
    pub area: Rect,
}

/// An actor that is shown at rest, or playing a clip that is being browsed.
#[derive(Clone, Copy, PartialEq)]
pub struct SoloPose {
    actor: ObjectId,
    /// Its index among all the actor's clips, and the seconds for which it has played.
    clip: Option<(usize, f64)>,
}

impl SoloPose {
    pub fn of(app: &App, scene: &Scene) -> Option<Self> {
        let actor = app.selection.actor_in(scene)?;
        if let Selection::Clip(_, name) = &app.selection {
            let index =
                scene.objects[actor].clips.all.iter().position(|clip| clip.name.as_ref() == Some(name))?;
            let seconds =
                (app.context.input(|input| input.time) - app.view.clip_chosen_at) * app.transport.speed;
            return Some(Self { actor, clip: Some((index, (seconds * scene.fps()).floor() / scene.fps())) });
        }
        app.view.is_rigging.then_some(Self { actor, clip: None })
    }

    /// Runs `work` with the solo that a frame takes.
    pub fn lend<T>(pose: Option<Self>, scene: &Scene, work: impl FnOnce(Option<Solo>) -> T) -> T {
        let Some(Self { actor, clip }) = pose else { return work(None) };
        let cue = match clip {
            Some((index, offset)) => {
                let clip = Arc::clone(&scene.objects[actor].clips.all[index].clip);
                Cue { clock: Clock::Rate(0.0), offset, looping: true, ..Cue::plain(clip, 0.0) }
            }
            None => Cue::plain(Arc::default(), 0.0),
        };
        work(Some(Solo { actor, cue: &cue, swings: None }))
    }
}

impl App {
    /// Runs `work` with the scene at the playhead.
    pub fn with_frame<T>(&self, scene: &Scene, work: impl FnOnce(&Frame) -> T) -> T {
        let t = self.transport.time(scene);
        SoloPose::lend(SoloPose::of(self, scene), scene, |solo| {
            work(&Frame::with_solo_in_place(&scene.objects, t, solo))
        })
    }

    /// The camera that the picture is from: the free camera if it is in use, or else the scene's at the playhead.
    pub fn camera(&self, scene: &Scene) -> CameraState {
        let held = self.editing.operation.as_ref().and_then(|operation| operation.transform());
        let held = held.map(|transform| transform.projection.camera);
        held.or(self.view.free_camera).unwrap_or_else(|| CameraState::at(scene, self.transport.time(scene)))
    }

    /// The film's draws at any time, without what the outliner hides.
    pub fn draw_list(&self, scene: &Scene, t: f64, camera: CameraState) -> DrawList {
        let mut list = SoloPose::lend(SoloPose::of(self, scene), scene, |solo| {
            let mut evaluator = Evaluator::new(scene).with_solo_in_place(solo);
            let hidden = scene.objects.iter_enumerated().filter(|(_, object)| self.view.hides_object(object));
            evaluator.hidden_objects = hidden.map(|(id, _)| id).collect();
            evaluator.hidden_lights = (0..scene.lights.len())
                .filter(|&light| self.view.hidden.contains(&Part::Light(light)))
                .collect();
            evaluator.draw_list_from(t, Some(camera)).clone()
        });
        for part in &self.view.hidden {
            let Part::Mesh(object_name, mesh_name) = part else { continue };
            list.draws.retain(|draw| {
                let Some(object) = draw.object.map(|id| &scene.objects[id]) else { return true };
                let is_drawn =
                    |submesh: &Submesh| submesh.mesh == draw.mesh && submesh.name.as_ref() == Some(mesh_name);
                object.name != *object_name || !object.body.submeshes.iter().any(is_drawn)
            });
        }
        list
    }
}

/// Where one of the scene's lights is, in world space.
pub fn light_position(scene: &Scene, frame: &Frame, light: usize) -> DVec3 {
    let light = &scene.lights[light];
    frame
        .light_parent_to_world(light)
        .unwrap_or_default()
        .transform_point3(light.position.sample(frame.time()))
}

/// The point that what is chosen moves and turns by, in world space.
#[derive(Clone, Copy)]
pub struct Pivot {
    pub position: DVec3,
    /// Its own axes. A bone's are the model's, as its pose has turned them, so they are the same on any rig.
    pub axes: DMat3,
    only_moves: bool,
}

impl Pivot {
    pub fn of_point(position: DVec3) -> Self {
        Self { position, axes: DMat3::IDENTITY, only_moves: true }
    }

    pub fn of_selection(app: &App, scene: &Scene) -> Option<Self> {
        app.with_frame(scene, |frame| Self::in_frame(app, scene, frame))
    }

    pub fn in_frame(app: &App, scene: &Scene, frame: &Frame) -> Option<Self> {
        let of_matrix = |position, matrix: DMat3| Self {
            position,
            axes: DMat3::from_quat(rotation_of(matrix)),
            only_moves: false,
        };
        match app.selection {
            Selection::Bone(..) => {
                let bone = app.selection.bone_in(scene)?;
                let posed = frame.model_to_world(bone.object) * frame.pose(bone.object).bones[bone.bone];
                let from_rest = posed.matrix3
                    * scene.objects[bone.object].skeleton.inverse_rest_matrix(bone.bone).matrix3;
                Some(Self { only_moves: app.view.is_rigging, ..of_matrix(posed.translation, from_rest) })
            }
            Selection::Object(_) if !app.view.is_rigging => {
                let placed = frame.object_to_world(app.selection.object_in(scene)?);
                Some(of_matrix(placed.translation, placed.matrix3))
            }
            Selection::Light(_) => {
                Some(of_matrix(light_position(scene, frame, app.selection.light_in(scene)?), DMat3::IDENTITY))
            }
            Selection::Camera if app.view.free_camera.is_some() => {
                Some(Self::of_point(CameraState::in_frame(scene, frame).position))
            }
            _ => None,
        }
    }

    pub fn takes(self, tool: Tool) -> bool {
        tool == Tool::Move || !self.only_moves
    }
}
