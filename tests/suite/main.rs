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
mod formats;
mod gg2;
mod gltf;
mod goldens;
mod gpu;
mod iterami;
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
mod sets;
mod sheets;
mod sound;
mod splitting;
#[cfg(unix)]
mod strangers;
mod subtitles;
mod support;
mod tutorial;
mod walking;
mod windage;
#[cfg(all(feature = "preview", target_os = "linux"))]
mod window;
mod workadventure;
