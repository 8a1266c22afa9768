//! Models and motions in other tools' formats.

mod bvh;
mod damaged;
mod fbx;
mod gltf;
mod obj;
mod srt;
