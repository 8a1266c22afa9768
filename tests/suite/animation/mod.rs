//! Poses and camera moves over time.

mod acting;
mod binding;
mod camera;
mod camera_moves;
mod names;
mod posing;
mod retargeting;
mod walking;
