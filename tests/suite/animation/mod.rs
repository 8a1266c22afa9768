//! Poses and camera moves over time.

mod acting;
mod auto_binding;
mod auto_rig;
mod bind_pose;
mod binding;
mod body_map;
mod camera;
mod camera_moves;
mod contacts;
mod eases;
mod fitting;
mod joins;
mod jumps;
mod long_walks;
mod names;
mod posing;
mod retargeting;
mod soles;
mod spring_limits;
mod springs;
mod storeys;
mod strides;
mod walking;
