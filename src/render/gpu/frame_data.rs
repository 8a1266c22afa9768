//! Lays out what changes from frame to frame as `scene.wgsl` reads it.

use super::Uploads;
use super::pipelines::{Instance, Uniforms};
use crate::base::picture::Filter;
use crate::draw::{DrawList, MAX_LANES, Material};

/// The texels of the data texture that a matrix or a lamp takes.
pub const TEXELS_PER_MATRIX: usize = 3;

pub struct FrameData {
    pub uniforms: Uniforms,
    /// One for each draw.
    pub instances: Vec<Instance>,
    /// The data texture: the matrices, the lamps, the shadows, and then the vertices of the morphed draws.
    pub texels: Vec<[f32; 4]>,
}

impl FrameData {
    pub fn new(uploads: &Uploads, list: &DrawList) -> Self {
        let mut texels = matrices_and_lights(list);
        let mut instances = Vec::with_capacity(list.draws.len());
        for draw in &list.draws {
            let mut instance = Instance {
                first_matrix: draw.matrices.start as u32,
                wrap: [0; 2],
                first_position: 0,
                material: packed(draw.material),
            };
            if let Some(mesh) = &uploads.meshes[draw.mesh] {
                instance.wrap = mesh.wrap.map(|wrap| wrap as u32);
                if let Some(start) = draw.morphed_start {
                    instance.first_position = texels.len() as u32;
                    let axis_length = mesh.vertex_count + MAX_LANES;
                    let at = |axis: usize, vertex: usize| {
                        list.morphed_positions[start + axis * axis_length + vertex]
                    };
                    texels.extend((0..mesh.vertex_count).map(|i| [at(0, i), at(1, i), at(2, i), 1.0]));
                }
            }
            instances.push(instance);
        }
        Self { uniforms: uniforms(list), instances, texels }
    }
}

fn uniforms(list: &DrawList) -> Uniforms {
    let DrawList { view, lighting, .. } = list;
    let first_lamp = (TEXELS_PER_MATRIX * list.matrices.len()) as u32;
    let first_shadow = first_lamp + (TEXELS_PER_MATRIX * list.lamps.len()) as u32;
    Uniforms {
        centre: view.centre().into(),
        focal: view.focal.into(),
        sun: lighting.sun.into(),
        ambient: lighting.ambient,
        fog_colour: lighting.fog.map_or([0.0; 3], |fog| fog.colour.map(|channel| f32::from(channel) / 255.0)),
        fog_density: lighting.fog.map_or(0.0, |fog| fog.density),
        fog_end: lighting.fog.map_or(0.0, |fog| fog.end),
        near: view.near,
        vertex_snap: view.vertex_snap.into(),
        bilinear: (view.texture_filter == Filter::Bilinear).into(),
        up: lighting.up.into(),
        far: view.far.unwrap_or(0.0),
        affine: view.affine.into(),
        first_lamp,
        first_shadow,
        end_of_shadows: first_shadow + list.shadows.len() as u32,
    }
}

fn matrices_and_lights(list: &DrawList) -> Vec<[f32; 4]> {
    let mut texels = Vec::with_capacity(TEXELS_PER_MATRIX * list.matrices.len());
    for matrix in &list.matrices {
        texels
            .extend([0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).to_array()));
    }
    for lamp in &list.lamps {
        texels.push(lamp.position.extend(lamp.inverse_range).into());
        texels.push(lamp.direction.extend(lamp.cone_cosine).into());
        texels.push(lamp.colour.extend(lamp.cone_sharpness).into());
    }
    for shadow in &list.shadows {
        texels.push(shadow.centre.extend(shadow.inverse_radius).into());
    }
    texels
}

/// The alpha in the low byte, and above it the flags that `scene.wgsl` names.
fn packed(Material { lit, smooth, shadowed, fogged, alpha, .. }: Material) -> u32 {
    u32::from(alpha)
        | u32::from(lit) << 8
        | u32::from(smooth) << 9
        | u32::from(shadowed) << 10
        | u32::from(fogged) << 11
}
