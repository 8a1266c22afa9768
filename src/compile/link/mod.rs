//! Pass 3: from names to ids.

pub mod attachments;
pub mod constraints;
pub mod lights;
pub mod markers;
pub mod springs;
pub mod targets;
