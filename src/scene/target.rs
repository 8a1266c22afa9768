//! What a camera, a light or a constraint points at, or an object hangs from.

use glam::DVec3;

use crate::base::ids::{BoneId, ObjectId};

/// A point that `eval::Frame::locate` works out for each frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Point(DVec3),
    /// The centre of an object.
    Object(ObjectId),
    /// The head of a bone.
    Bone {
        object: ObjectId,
        bone: BoneId,
    },
    /// An offset from an object's origin, which turns with the object but is not scaled.
    Beside {
        object: ObjectId,
        offset: DVec3,
    },
    /// Wherever the automatic camera is, or looks.
    Automatic,
}

impl Target {
    pub fn object(self) -> Option<ObjectId> {
        match self {
            Self::Object(object) | Self::Bone { object, .. } | Self::Beside { object, .. } => Some(object),
            Self::Point(_) | Self::Automatic => None,
        }
    }
}
