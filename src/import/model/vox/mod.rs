//! MagicaVoxel's `.vox` files: models of coloured cubes, placed by a scene graph.

mod chunks;
mod placements;
mod rectangles;
mod surface;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use glam::{DMat3, DVec3};

use self::chunks::VoxFile;
pub use self::chunks::is_vox;
use self::placements::Placement;
use self::rectangles::{Grid, Side};
use self::surface::Surface;
use super::Importer;
use super::graph::{Graph, Shape};
use crate::base::math::Bounds;
use crate::import::ImportResult;

/// The side of a voxel, in metres.
const VOXEL_SIDE: f64 = 0.1;
/// MagicaVoxel has Z up, and its models face -Y.
const TO_Y_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);

pub fn read(bytes: &[u8], importer: &mut Importer) -> ImportResult<Graph> {
    let file = chunks::read(bytes, &importer.place)?;
    let mut grid = Grid::new();
    let mut surfaces = BTreeMap::new();
    let mut shapes = Vec::new();
    let mut triangle_count = 0;
    for placement in placements::find_all(&file, importer)? {
        let surface = match surfaces.entry(placement.model) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                unknown.insert(build_surface(&file, placement.model, &mut grid, triangle_count, importer)?)
            }
        };
        if surface.vertices.is_empty() {
            continue;
        }
        triangle_count += surface.triangle_count();
        importer.admit_triangles(triangle_count)?;
        importer.spend(3 * surface.vertices.len() + surface.mesh.corners.len())?;
        shapes.push(place(surface, placement));
    }
    stand_on_origin(&mut shapes);
    Ok(Graph { shapes, ..Graph::default() })
}

/// `triangle_count` is that of the models that are placed already.
fn build_surface(
    file: &VoxFile,
    model: usize,
    grid: &mut Grid,
    triangle_count: usize,
    importer: &mut Importer,
) -> ImportResult<Surface> {
    let voxels = file.models[model].voxels;
    let mut rectangles = Vec::new();
    grid.fill(voxels);
    for side in Side::all() {
        rectangles.extend(grid.rectangles(voxels, side));
        importer.admit_triangles(triangle_count + 2 * rectangles.len())?;
    }
    grid.clear(voxels);

    let mut is_used = [false; 256];
    for rectangle in &rectangles {
        is_used[usize::from(rectangle.colour)] = true;
    }
    for colour in file.special_colours.iter().filter(|&&colour| is_used[usize::from(colour)]) {
        let sentence = "these colours of the palette are glass, metal, cloud or glowing, and are drawn plain";
        importer.leave_out(sentence, &colour.to_string());
    }
    Ok(Surface::new(&rectangles, &file.palette))
}

/// Its vertices are still counted in voxels.
fn place(surface: &Surface, placement: Placement) -> Shape {
    let Placement { name, to_world, .. } = placement;
    let mut mesh = surface.mesh.clone();
    mesh.name = Some(name);
    if to_world.matrix3.determinant() < 0.0 {
        mesh.reverse_winding();
    }
    let vertices =
        surface.vertices.iter().map(|&vertex| TO_Y_UP * to_world.transform_point3(vertex)).collect();
    Shape { vertices, meshes: vec![mesh], ..Shape::default() }
}

/// Also scales to metres. People draw anywhere in a model's box and in the world, so the file's origin means little.
fn stand_on_origin(shapes: &mut [Shape]) {
    let Some(bounds) = Bounds::around(shapes.iter().flat_map(|shape| &shape.vertices).copied()) else {
        return;
    };
    let origin = bounds.min.midpoint(bounds.max).with_y(bounds.min.y);
    for vertex in shapes.iter_mut().flat_map(|shape| &mut shape.vertices) {
        *vertex = (*vertex - origin) * VOXEL_SIDE;
    }
}
