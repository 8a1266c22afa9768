//! An object's size, and how long its clips last and how far they carry it.

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;
use glam::{DAffine3, DVec3};

use crate::anim::Clip;
use crate::base::math::Bounds;
use crate::eval::PosedObject;
use crate::rigging::extract_root_motion;
use crate::scene::ModelPose;

/// The root motion of each clip from its start to its end, in model space. A crowd shares its clips.
pub(super) type Travels = HashMap<ByAddress<Arc<Clip>>, DVec3>;

impl<'a> PosedObject<'a> {
    /// The red, green and blue that [`Pass::Id`](crate::Pass::Id) draws it in.
    pub fn id_colour(&self) -> [u8; 3] {
        crate::render::id_colour(self.id)
    }

    /// The least and the greatest corner of the box in the world around its model in the rest pose, placed as it is at
    /// this moment. `None` if it has no model.
    pub fn bounds(&self) -> Option<[[f64; 3]; 2]> {
        let mut rest = ModelPose::default();
        self.object.pose_from_rest(&mut rest, |_| {});
        let model_to_world = self.model_to_world();
        let surfaces = self.object.body.surfaces(&self.scene.assets, &rest);
        let in_faces = surfaces.iter().flat_map(|(vertices, triangles)| {
            triangles.as_flattened().iter().map(|&corner| vertices[corner])
        });
        let all = || surfaces.iter().flat_map(|(vertices, _)| vertices.iter().copied());
        let place = |vertex| model_to_world.transform_point3(vertex);
        let bounds = Bounds::around(in_faces.map(place)).or_else(|| Bounds::around(all().map(place)))?;
        Some([bounds.min.into(), bounds.max.into()])
    }

    /// Each clip's name, its length in seconds, and how far it carries the actor over the floor, in metres.
    ///
    /// It has every clip that can be read if the scene was loaded with [`Loader::measure_clips`](crate::Loader::measure_clips)
    /// or [`Loader::all_clips`](crate::Loader::all_clips), and otherwise those that the actor plays.
    pub fn clip_details(&self) -> Vec<(&'a str, f64, f64)> {
        self.clip_details_sharing(&mut Travels::new())
    }

    pub(super) fn clip_details_sharing(&self, travels: &mut Travels) -> Vec<(&'a str, f64, f64)> {
        let clips = &self.object.clips;
        let model_to_world = self.model_to_world();
        let mut details = Vec::new();
        for named in if clips.all.is_empty() { &clips.played } else { &clips.all } {
            let Some(name) = &named.name else { continue };
            let clip = &named.clip;
            let travel = travels.entry(ByAddress(Arc::clone(clip))).or_insert_with(|| {
                let root_motion = extract_root_motion(&self.object.skeleton, clip);
                root_motion.map_or(DVec3::ZERO, |offset| offset.sample(clip.duration))
            });
            details.push((name.as_str(), clip.duration, model_to_world.transform_vector3(*travel).length()));
        }
        details
    }

    fn model_to_world(&self) -> DAffine3 {
        self.scene.frame(self.t).with_planting(false).model_to_world(self.id)
    }
}
