//! The overlays that lie on surfaces. The rasteriser draws them, so whatever is hidden stays hidden.

use glam::{Vec2, Vec3};

use crate::base::picture::{Filter, Picture, Size};
use crate::draw::{Assets, Draw, DrawList, Lighting, Surface, Texture, View};
use crate::render::IdBuffer;
use crate::render::cpu::{Label, Renderer};
use crate::scene::{Scene, Submesh};

const WIRE: [u8; 4] = [255, 255, 255, 150];
/// From a weight of 0 to a weight of 1, as in Blender.
pub const HEAT: [[u8; 4]; 5] =
    [[20, 30, 200, 255], [0, 200, 230, 255], [0, 220, 0, 255], [255, 230, 0, 255], [255, 0, 0, 255]];

/// A line wherever one triangle meets another, at the screen's own resolution. The rest is clear.
pub fn wireframe(assets: &Assets, list: &DrawList, size: Size) -> Picture {
    // On the finer grid, a snapped vertex would be no nearer to where the picture has it.
    let fine = View { resolution: size, vertex_snap: false, ..list.view };
    let view = View { focal: list.view.focal * fine.centre() / list.view.centre(), ..fine };
    let mut list = DrawList { view, ..list.clone() };
    // Or each hole in a texture would be outlined too.
    list.draws.retain(|draw| draw.object.is_some());
    list.draws.iter_mut().for_each(|draw| draw.texture = None);
    let labels = IdBuffer::draw(assets, &list, Label::Triangle);
    let mut picture = Picture::EMPTY;
    for (y, row) in picture.reset(size).chunks_mut(size.width as usize).enumerate() {
        for (x, pixel) in row.iter_mut().enumerate() {
            let neighbours = [labels.at(x.saturating_sub(1), y), labels.at(x, y.saturating_sub(1))];
            *pixel = if neighbours == [labels.at(x, y); 2] { [0; 4] } else { WIRE };
        }
    }
    picture
}

/// One object, coloured by how much `bone` pulls on it. The rest is clear.
pub fn heat_map(scene: &Scene, list: &DrawList, object: usize, bone: usize) -> Picture {
    let (assets, body) = (&*scene.assets, &scene.objects[object].body);
    // The weight is a UV into a strip of the colours, from the first texel's centre to the last one's.
    let uv = |weight: f32| Vec2::new((0.5 + weight * (HEAT.len() - 1) as f32) / HEAT.len() as f32, 0.5);
    let paint = |piece: &Submesh| {
        let (mesh, joints) = (&assets.meshes[piece.mesh], &body.joints[piece.joints.clone()]);
        let weights = (mesh.skinned_vertices(mesh.unmorphed()))
            .map(|(_, pulls)| pulls.filter(|pull| joints[pull.0].bone == bone).map(|pull| pull.1).sum());
        let uvs: Vec<_> = weights.map(uv).collect();
        let surface = |corners: &[u32; 3]| Surface {
            uvs: corners.map(|corner| uvs[corner as usize]),
            colour: Vec3::ONE,
            face: 0,
        };
        let mut painted = mesh.clone();
        painted.surfaces = mesh.triangles.iter().map(surface).collect();
        (painted.colours, painted.wrap) = Default::default();
        painted
    };
    let painted = Assets {
        meshes: body.pieces.iter().map(paint).collect(),
        textures: vec![Texture::new(&Picture::from_rgba(HEAT.len() as u32, 1, HEAT.concat()))],
    };
    let piece = |draw: &Draw| body.pieces.iter().position(|piece| piece.mesh == draw.mesh);
    let draws = list
        .draws
        .iter()
        .filter(|draw| draw.object == Some(object))
        .filter_map(|draw| Some((piece(draw)?, draw)));
    let alone = DrawList {
        view: View { texture_filter: Filter::Bilinear, ..list.view },
        lighting: Lighting { ambient: 0.7, sun: Vec3::Z, fog: None, ..list.lighting },
        draws: draws
            .map(|(mesh, draw)| Draw { mesh, texture: Some(0), look: Default::default(), ..draw.clone() })
            .collect(),
        lamps: Vec::new(),
        grade: Default::default(),
        ..list.clone()
    };
    let mut picture = Picture::EMPTY;
    Renderer::new(true).draw(&painted, &alone, &mut picture);

    let (labels, width) = (IdBuffer::draw(assets, list, Label::Draw), list.view.resolution.width as usize);
    for (index, pixel) in picture.reset(list.view.resolution).iter_mut().enumerate() {
        if labels.object_at(index % width, index / width) != Some(object) {
            *pixel = [0; 4];
        }
    }
    picture
}
