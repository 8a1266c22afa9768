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
    /// An offset along the world's axes from the head of a bone, or with no bone, from the centre of the object.
    Offset {
        object: ObjectId,
        bone: Option<BoneId>,
        offset: DVec3,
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
            Self::Object(object)
            | Self::Bone { object, .. }
            | Self::Offset { object, .. }
            | Self::Beside { object, .. } => Some(object),
            Self::Point(_) | Self::Automatic => None,
        }
    }

    pub fn bone(self) -> Option<BoneId> {
        match self {
            Self::Bone { bone, .. } => Some(bone),
            Self::Offset { bone, .. } => bone,
            _ => None,
        }
    }

    /// The object or the bone that an `Offset` is measured from. Any other target stays as it is.
    pub fn without_offset(self) -> Self {
        match self {
            Self::Offset { object, bone: Some(bone), .. } => Self::Bone { object, bone },
            Self::Offset { object, bone: None, .. } => Self::Object(object),
            _ => self,
        }
    }

    /// That of an `Offset`, and otherwise zero.
    pub fn offset(self) -> DVec3 {
        if let Self::Offset { offset, .. } = self { offset } else { DVec3::ZERO }
    }
}
