//! Pass 1: from files to one document, with its sets merged.

pub mod builtin;
pub mod cache;
pub mod inputs;
pub mod sets;
pub mod static_model;
pub mod textures;
