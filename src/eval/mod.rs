//! A scene at a moment: pure functions of the time, with no memory of earlier frames.

mod camera;
mod continuity;
mod draw_list;
mod frame;
mod isolated;
mod lights;
mod lines;
mod material;
mod particles;
mod pose;
mod raycast;
mod shadows;
mod swings;

pub(crate) use camera::CameraState;
pub(crate) use continuity::{Cut, Projection, facing_each_other, side_of_line};
pub(crate) use draw_list::Evaluator;
pub(crate) use frame::{Frame, Solo, Sprung};
pub(crate) use isolated::IsolatedActor;
pub use pose::{Marker, Pose, PosedObject};
pub(crate) use raycast::{Face, PlacedMember, RayHit, Raycaster};

use crate::scene::Scene;

impl Scene {
    pub(crate) fn frame(&self, t: f64) -> Frame<'_> {
        Frame::new(&self.objects, t)
    }
}
