//! Lays out what changes from frame to frame as the shaders read it.

use std::collections::HashMap;

use super::Uploads;
use super::pipelines::{Instance, ParticleInstance, Uniforms};
use super::shadow_atlas::ShadowAtlas;
use crate::base::picture::Filter;
use crate::draw::{BlendMode, Draw, DrawList, MAX_LANES, Material, Particle, ShadowMap, View};

pub struct FrameData {
    pub uniforms: Uniforms,
    /// One for each draw, and then one for each caster of each shadow map.
    pub instances: Vec<Instance>,
    pub particles: Vec<ParticleInstance>,
    /// The data texture: the matrices, the lamps, the blob shadows, the shadow maps, and the vertices of the morphed draws.
    pub texels: Vec<[f32; 4]>,
    pub atlas: ShadowAtlas,
    /// The texel at which each set of morphed positions starts, by where it starts in the list.
    morphed: HashMap<usize, u32>,
}

impl FrameData {
    pub fn new(uploads: &Uploads, list: &DrawList) -> Self {
        let mut texels = Vec::from_iter(list.matrices.iter().flat_map(rows));
        let first_lamp = texels.len() as u32;
        for lamp in &list.lamps {
            texels.push(lamp.position.extend(lamp.inverse_range).into());
            texels.push(lamp.direction.extend(lamp.cone_cosine).into());
            texels.push(lamp.colour.extend(lamp.cone_sharpness).into());
            texels.push([f32::from(lamp.casts_shadows); 4]);
        }
        let first_shadow = texels.len() as u32;
        texels
            .extend(list.shadows.iter().map(|shadow| shadow.centre.extend(shadow.inverse_radius).to_array()));
        let atlas = ShadowAtlas::new(&list.shadow_maps);
        let first_map = texels.len() as u32;
        let mut map_starts = Vec::new();
        for (map, &corner) in list.shadow_maps.iter().zip(&atlas.corners) {
            map_starts.push(texels.len() as u32);
            texels.extend(map_texels(map, corner));
        }
        let uniforms = uniforms(
            list,
            uploads.lights_vertices,
            [first_lamp, first_shadow, first_map, texels.len() as u32],
        );
        let particles =
            list.particles.iter().map(|particle| particle_instance(particle, &list.view)).collect();

        let mut data =
            Self { uniforms, instances: Vec::new(), particles, texels, atlas, morphed: HashMap::new() };
        for draw in &list.draws {
            data.add_instance(uploads, list, draw, 0);
        }
        for (map, start) in list.shadow_maps.iter().zip(map_starts) {
            for caster in &map.casters {
                data.add_instance(uploads, list, caster, start);
            }
        }
        data
    }

    fn add_instance(&mut self, uploads: &Uploads, list: &DrawList, draw: &Draw, shadow_map: u32) {
        let material = &draw.material;
        let mut instance = Instance {
            first_matrix: draw.matrices.start as u32,
            first_position: 0,
            material: packed(material),
            shadow_map,
            wrap: [0; 2],
            uv_offset: material.uv_offset.map(Option::unwrap_or_default),
            tint: material.tint.extend(material.opacity).into(),
        };
        if let Some(mesh) = &uploads.meshes[draw.mesh] {
            instance.wrap = material.wrap(mesh.wrap).map(|wrap| wrap as u32);
            if let Some(start) = draw.morphed_start {
                instance.first_position = *self.morphed.entry(start).or_insert_with(|| {
                    let first = self.texels.len() as u32;
                    let axis_length = mesh.vertex_count + MAX_LANES;
                    let at = |axis: usize, vertex: usize| {
                        list.morphed_positions[start + axis * axis_length + vertex]
                    };
                    self.texels.extend((0..mesh.vertex_count).map(|i| [at(0, i), at(1, i), at(2, i), 1.0]));
                    first
                });
            }
        }
        self.instances.push(instance);
    }
}

/// The last argument is where the lamps, the blob shadows and the shadow maps start, and where those end.
fn uniforms(
    list: &DrawList,
    lights_vertices: bool,
    [first_lamp, first_shadow, first_map, end_of_maps]: [u32; 4],
) -> Uniforms {
    let DrawList { view, lighting, .. } = list;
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
        lights_vertices: lights_vertices.into(),
        first_lamp,
        first_shadow,
        first_map,
        end_of_maps,
        padding: [0; 2],
    }
}

fn rows(matrix: &glam::Affine3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| matrix.matrix3.row(row).extend(matrix.translation[row]).to_array())
}

/// As `load_shadow_map` in `shadow.wgsl` reads them.
fn map_texels(map: &ShadowMap, [left, top]: [u32; 2]) -> [[f32; 4]; 6] {
    let ShadowMap { view, depths, .. } = map;
    let [x, y, z] = rows(&map.camera_to_light);
    [
        [map.lamp.map_or(-1.0, |lamp| lamp as f32), depths.start, depths.end, 0.0],
        x,
        y,
        z,
        [left, top, view.resolution.width, view.resolution.height].map(|texels| texels as f32),
        [view.focal.x, view.near, view.far.unwrap_or(0.0), 0.0],
    ]
}

/// One that is out of view has no area.
fn particle_instance(particle: &Particle, view: &View) -> ParticleInstance {
    let Some(screen) = particle.on_screen(view) else { return bytemuck::Zeroable::zeroed() };
    ParticleInstance {
        bounds: [screen.first.x, screen.first.y, screen.end.x, screen.end.y].map(|pixels| pixels as f32),
        centre: screen.centre.extend(screen.depth).extend(f32::from(particle.is_additive)).into(),
        axes: bytemuck::cast(screen.axes),
        colour: particle.colour.extend(screen.opacity).into(),
        uv_scale: screen.uv_scale.into(),
    }
}

/// The alpha in the low byte, and above it the flags that `scene.wgsl` names.
fn packed(&Material { lit, smooth, shadowed, fogged, alpha, blend, .. }: &Material) -> u32 {
    u32::from(alpha)
        | u32::from(lit) << 8
        | u32::from(smooth) << 9
        | u32::from(shadowed) << 10
        | u32::from(fogged) << 11
        | u32::from(blend == BlendMode::Add) << 12
}
