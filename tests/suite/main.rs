//! All the integration tests, in one binary so that they link once.

mod animation;
mod commands;
mod document;
mod import;
mod layers;
mod levels;
mod output;
mod render;
mod script;
mod support;
mod tutorial;
#[cfg(all(feature = "preview", target_os = "linux"))]
mod window;
