//! All the integration tests, in one binary so that they link once.

mod acting;
mod authoring;
mod binding;
mod bvh;
mod camera;
mod cinema;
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
mod looks;
mod obj;
mod outputs;
mod pieces;
mod posing;
mod properties;
mod reading;
mod retargeting;
mod review;
mod samples;
mod sheets;
mod sound;
mod subtitles;
mod support;
mod tutorial;
mod walking;
#[cfg(all(feature = "preview", target_os = "linux"))]
mod window;
