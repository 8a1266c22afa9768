//! The overlays that lie on surfaces. The rasteriser draws them, so whatever is hidden stays hidden.

use glam::{Vec2, Vec3};

use super::options::BoneRef;
use crate::base::ids::{BoneId, MeshId, ObjectId, TextureId, ti_vec};
use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Assets, Draw, DrawList, Lighting, Material, Mesh, PostEffects, Surface, Texture, View};
use crate::render::cpu::Renderer;
use crate::render::{IdBuffer, IdKind};
use crate::scene::{Body, Joint, Scene, Submesh};

const CLEAR: [u8; 4] = [0; 4];
const WIRE_COLOUR: [u8; 4] = [255, 255, 255, 150];
/// From a weight of 0 to a weight of 1, as in Blender.
pub const HEAT_COLOURS: [[u8; 4]; 5] =
    [[20, 30, 200, 255], [0, 200, 230, 255], [0, 220, 0, 255], [255, 230, 0, 255], [255, 0, 0, 255]];

/// A line wherever one triangle meets another, in a picture of this size. The rest is clear.
pub fn wireframe(assets: &Assets, list: &DrawList, size: Size) -> Picture {
    // On the finer grid, a snapped vertex would be no nearer to where the picture has it.
    let view = View { vertex_snap: false, ..list.view.resized(size) };
    let mut list = DrawList { view, ..list.clone() };
    // The sky has no wireframe.
    list.draws.retain(|draw| draw.object.is_some());
    // With its texture, each hole in a surface would be outlined too.
    for draw in &mut list.draws {
        draw.texture = None;
    }
    let triangles = IdBuffer::draw(assets, &list, IdKind::Triangle);

    let mut picture = Picture::EMPTY;
    for (y, row) in picture.reset(size).chunks_mut(size.width as usize).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let neighbours = [triangles.at(x.saturating_sub(1), y), triangles.at(x, y.saturating_sub(1))];
            *pixel = if neighbours == [triangles.at(x, y); 2] { CLEAR } else { WIRE_COLOUR };
        }
    }
    picture
}

/// The bone's object, coloured by each vertex's weight for that bone. The rest is clear.
pub fn heat_map(scene: &Scene, list: &DrawList, BoneRef { object, bone }: BoneRef) -> Picture {
    let body = &scene.objects[object].body;
    let weight_mesh = |submesh: &Submesh| {
        with_weights_as_uvs(&scene.assets.meshes[submesh.mesh], &body.joints[submesh.joints.clone()], bone)
    };
    let gradient = Picture::from_rgba(HEAT_COLOURS.len() as u32, 1, HEAT_COLOURS.concat());
    let assets = Assets {
        meshes: body.submeshes.iter().map(weight_mesh).collect(),
        textures: ti_vec![Texture::new(&gradient)],
        ..Assets::default()
    };
    let mut picture = Picture::EMPTY;
    Renderer::new(true).draw(&assets, &heat_map_list(list, object, body), &mut picture);

    // The object was drawn alone, so whatever hides it in the picture is cut out of it.
    let ids = IdBuffer::draw(&scene.assets, list, IdKind::Draw);
    let width = list.view.resolution.width as usize;
    for (index, pixel) in picture.reset(list.view.resolution).iter_mut().enumerate() {
        if ids.object_at(index % width, index / width) != Some(object) {
            *pixel = CLEAR;
        }
    }
    picture
}

/// A white copy of the mesh, whose UVs are its weights for `bone`. `joints` are those that its weights count.
fn with_weights_as_uvs(mesh: &Mesh, joints: &[Joint], bone: BoneId) -> Mesh {
    let mut uvs = Vec::new();
    for (_, influences) in mesh.skinned_vertices(mesh.rest_positions()) {
        let weights = influences.filter(|&(joint, _)| joints[joint].bone == bone).map(|(_, weight)| weight);
        uvs.push(gradient_uv(weights.sum()));
    }
    let surface = |corners: &[u32; 3]| Surface {
        uvs: corners.map(|corner| uvs[corner as usize]),
        colour: Vec3::ONE,
        face: 0,
    };
    let mut copy = mesh.clone();
    copy.surfaces = mesh.triangles.iter().map(surface).collect();
    copy.colours = Vec::new();
    copy.wrap = Default::default();
    copy
}

/// A weight's place in a texture of `HEAT_COLOURS`, from the first texel's centre to the last one's.
fn gradient_uv(weight: f32) -> Vec2 {
    Vec2::new((0.5 + weight * (HEAT_COLOURS.len() - 1) as f32) / HEAT_COLOURS.len() as f32, 0.5)
}

/// Just one object's draws, lit from the camera, for assets that hold a mesh for each submesh and one texture.
fn heat_map_list(list: &DrawList, object: ObjectId, body: &Body) -> DrawList {
    let mut draws = Vec::new();
    for draw in &list.draws {
        if draw.object == Some(object)
            && let Some(submesh) = body.submeshes.iter().position(|submesh| submesh.mesh == draw.mesh)
        {
            draws.push(Draw {
                mesh: MeshId(submesh),
                texture: Some(TextureId(0)),
                material: Material::default(),
                ..draw.clone()
            });
        }
    }
    DrawList {
        view: View { texture_filter: Filter::Bilinear, ..list.view },
        lighting: Lighting { ambient: 0.7, sun: Vec3::Z, fog: None, ..list.lighting },
        draws,
        lamps: Vec::new(),
        shadow_maps: Vec::new(),
        particles: Vec::new(),
        post: PostEffects::default(),
        ..list.clone()
    }
}
