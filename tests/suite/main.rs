//! All the integration tests, in one binary so that they link once.

mod binding;
mod bvh;
mod camera;
mod command_line;
mod converting;
mod damage;
mod diagnostics;
mod drawing;
mod faults;
mod fbx;
mod files;
mod gltf;
mod goldens;
mod gpu;
mod obj;
mod outputs;
mod pieces;
mod posing;
mod properties;
mod reading;
mod retargeting;
mod samples;
mod support;
#[cfg(all(feature = "preview", target_os = "linux"))]
mod window;
