//! Poses and camera moves over time.

mod acting;
mod bind_pose;
mod binding;
mod camera;
mod camera_moves;
mod joins;
mod names;
mod posing;
mod retargeting;
mod walking;
