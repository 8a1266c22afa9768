//! Works out where objects and targets are in the world.

use glam::{DAffine3, DVec3};

use super::{Frame, Query};
use crate::base::ids::ObjectId;
use crate::base::math::rotation_of;
use crate::scene::Target;

impl Frame<'_> {
    pub(super) fn query_parent_to_world(&self, object: ObjectId, query: Query) -> Option<DAffine3> {
        let Some(holders) = &self.objects[object].holder else {
            return self.objects[object].set_to_world;
        };
        if let Some(&known) = self.cache.borrow().parent_to_world.get(&query.key(object)) {
            return known;
        }
        let parent_to_world = self.query_carried_to_world(holders, query);
        self.cache.borrow_mut().parent_to_world.insert(query.key(object), parent_to_world);
        parent_to_world
    }

    pub(super) fn query_object_to_world(&self, object: ObjectId, query: Query) -> DAffine3 {
        if self.is_solo_at_origin && self.solo_of(object).is_some() {
            return DAffine3::from_scale(self.objects[object].transform.scale);
        }
        let local = self.objects[object].local_transform(query.t).matrix();
        self.query_parent_to_world(object, query).map_or(local, |parent_to_world| parent_to_world * local)
    }

    pub(super) fn query_model_to_world(&self, object: ObjectId, query: Query) -> DAffine3 {
        let object_to_world = self.query_object_to_world(object, query);
        self.objects[object].fit.map_or(object_to_world, |fit| object_to_world * fit.matrix())
    }

    pub(super) fn query_holder_to_world(&self, holder: Target, query: Query) -> DAffine3 {
        match holder {
            Target::Object(object) => self.query_object_to_world(object, query),
            Target::Bone { object, bone } => {
                let posed = self.query_pose(object, query).bones[bone];
                let inverse_rest = self.objects[object].skeleton.inverse_rest_matrix(bone);
                // What is held keeps its own size, whatever `height` did to the holder.
                let inverse_fit = 1.0 / self.objects[object].fit_scale();
                let matrix3 = posed.matrix3 * inverse_rest.matrix3 * inverse_fit;
                self.query_model_to_world(object, query) * DAffine3 { matrix3, ..posed }
            }
            Target::Point(_) | Target::Offset { .. } | Target::Beside { .. } | Target::Automatic => {
                DAffine3::IDENTITY
            }
        }
    }

    pub(super) fn query_point(&self, target: Target, query: Query) -> Option<DVec3> {
        match target {
            Target::Automatic => None,
            Target::Point(point) => Some(point),
            Target::Object(object) => {
                Some(self.query_model_to_world(object, query).transform_point3(self.objects[object].centre))
            }
            Target::Bone { object, bone } => {
                let head = self.query_pose(object, query).bones[bone].translation;
                Some(self.query_model_to_world(object, query).transform_point3(head))
            }
            Target::Offset { offset, .. } => Some(self.query_point(target.without_offset(), query)? + offset),
            Target::Beside { object, offset } => {
                let object_to_world = self.query_object_to_world(object, query);
                let unmirrored = if object_to_world.matrix3.determinant() < 0.0 {
                    object_to_world * DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0))
                } else {
                    object_to_world
                };
                Some(object_to_world.translation + rotation_of(unmirrored.matrix3) * offset)
            }
        }
    }
}
