//! Models and motions in other tools' formats.

mod added_bones;
mod blockbench;
mod bvh;
mod damaged;
mod fbx;
mod fbx_nodes;
mod fbx_takes;
mod gltf;
mod gltf_cameras_and_lights;
mod gltf_compressed;
mod gltf_extensions;
mod gltf_materials;
mod ktx2;
mod obj;
mod refused;
mod srt;
mod vox;
mod vrm;
