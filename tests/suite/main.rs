//! All the integration tests, in one binary so that they link once.

mod camera;
mod command_line;
mod diagnostics;
mod drawing;
mod faults;
mod files;
mod goldens;
mod gpu;
mod outputs;
mod posing;
mod properties;
mod reading;
mod support;
#[cfg(all(feature = "preview", target_os = "linux"))]
mod window;
