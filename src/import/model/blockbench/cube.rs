//! Cubes, with a rectangle of a texture on each face, and billboards, which are one such face.

use glam::{DVec2, DVec3};

use super::dialect::Value;
use super::format::x_first;
use super::shapes::{Element, Geometry, Polygon};
use crate::base::math::Bounds;
use crate::import::ImportResult;
use crate::import::model::Importer;

/// A face's rectangle is drawn in by this share of a texel, so that its edges never show the texels beside it.
const INSET: f64 = 1.0 / 64.0;
/// A cube is flat if it is no thicker than this, in the project's units. Artists give flat cubes a little thickness.
const FLAT: f64 = 0.025;

/// Each face, with the axis that it looks along, and its corners counter-clockwise from its picture's top left. Bits 0,
/// 1 and 2 of a corner choose `to` in X, Y and Z.
const FACES: [(&str, usize, [usize; 4]); 6] = [
    NORTH,
    ("south", 2, [6, 4, 5, 7]),
    ("east", 0, [7, 5, 1, 3]),
    ("west", 0, [2, 0, 4, 6]),
    ("up", 1, [2, 6, 7, 3]),
    ("down", 1, [4, 0, 1, 5]),
];
const NORTH: (&str, usize, [usize; 4]) = ("north", 2, [3, 1, 0, 2]);

/// The left, top, right and bottom of a face's picture, in the project's UVs. Either pair may be swapped, to flip it.
type Rectangle = [f64; 4];

pub fn read(mut element: Element, importer: &mut Importer) -> ImportResult<Geometry> {
    let cube = element.written;
    let from = cube.required("from")?.vector()?;
    let to = cube.required("to")?.vector()?;
    let reach =
        ((to - from) / 2.0 + cube.number_or("inflate", 0.0)?) * cube.vector_or("stretch", DVec3::ONE)?;
    let box_uv = BoxUv::read(&element, to - from)?;
    let faces = cube.get("faces").map(Value::object).transpose()?;

    let mut polygons = Vec::new();
    for (name, axis, corners) in FACES {
        let face = faces.and_then(|faces| faces.get(name));
        let is_removed = face.map_or(faces.is_some(), |face| face.is_null("texture"));
        let has_area = reach[(axis + 1) % 3] != 0.0 && reach[(axis + 2) % 3] != 0.0;
        if has_area && !is_removed {
            let rectangle = box_uv.as_ref().map(|box_uv| box_uv.rectangle(name));
            polygons.push((axis, read_face(&mut element, face, rectangle, corners, importer)?));
        }
    }
    for axis in (0..3).filter(|&axis| 2.0 * reach[axis].abs() <= FLAT) {
        separate_sides(&mut polygons, axis, &element);
    }

    let centre = from.midpoint(to);
    Ok(Geometry {
        vertices: place_corners(cube, Bounds { min: centre - reach, max: centre + reach })?,
        polygons: polygons.into_iter().map(|(_, polygon)| polygon).collect(),
        ..Geometry::default()
    })
}

/// The two sides of a flat cube would fight for the same pixels, so each is drawn only from its front. If only one is
/// painted, it shows through the other.
fn separate_sides(polygons: &mut [(usize, Polygon)], axis: usize, element: &Element) {
    let is_painted = |polygon: &Polygon| !element.textures.is_blank(polygon.paint, &polygon.uvs);
    let sides = polygons.iter_mut().filter(|(of, polygon)| *of == axis && is_painted(polygon));
    if let [(_, front), (_, back)] = &mut sides.collect::<Vec<_>>()[..] {
        front.surface.is_double_sided = false;
        back.surface.is_double_sided = false;
    }
}

fn place_corners(cube: Value, bounds: Bounds) -> ImportResult<Vec<DVec3>> {
    let pivot = cube.vector_or("origin", DVec3::ZERO)?;
    let degrees = cube.vector_or("rotation", DVec3::ZERO)?;
    let rotation = x_first(degrees);
    let scale = if cube.flag_or("rescale", false)? { rescale(degrees) } else { DVec3::ONE };
    Ok(bounds.corners().map(|corner| pivot + rotation * (scale * (corner - pivot))).collect())
}

/// What stretches a turned cube so that it still spans its block.
fn rescale(degrees: DVec3) -> DVec3 {
    let by_axis = degrees.map(|angle| {
        let within_quarter = angle.abs() % 90.0;
        1.0 / libm::cos(within_quarter.min(90.0 - within_quarter).to_radians())
    });
    by_axis.element_product() / by_axis
}

/// It is drawn as a north face, which looks toward the model's front.
pub fn read_billboard(mut element: Element, importer: &mut Importer) -> ImportResult<Geometry> {
    let billboard = element.written;
    let face = billboard.get("faces").and_then(|faces| faces.get("front"));
    if face.is_some_and(|face| face.is_null("texture")) {
        return Ok(Geometry::default());
    }
    let [right, up] = billboard.numbers_or("offset", [0.0; 2])?;
    let centre = billboard.vector_or("position", DVec3::ZERO)? + DVec3::new(-right, up, 0.0);
    let reach = DVec2::from(billboard.numbers_or("size", [2.0; 2])?).extend(0.0) / 2.0;
    Ok(Geometry {
        vertices: Bounds { min: centre - reach, max: centre + reach }.corners().collect(),
        polygons: vec![read_face(&mut element, face, None, NORTH.2, importer)?],
        ..Geometry::default()
    })
}

/// `rectangle` replaces the one that is written.
fn read_face(
    element: &mut Element,
    face: Option<Value>,
    rectangle: Option<Rectangle>,
    corners: [usize; 4],
    importer: &mut Importer,
) -> ImportResult<Polygon> {
    let (written, degrees) = match face {
        Some(face) => (face.object()?.numbers_or("uv", [0.0; 4])?, face.number_or("rotation", 0.0)?),
        None => ([0.0; 4], 0.0),
    };
    let [left, top, right, bottom] = rectangle.unwrap_or(written);
    let paint = element.paint(face, importer)?;
    let centre = DVec2::new(left + right, top + bottom) / 2.0;
    let inset = INSET * element.textures.texel_size(paint);
    let draw_in = |uv: DVec2| uv + (centre - uv).min(inset).max(-inset);
    let mut uvs = [[left, top], [left, bottom], [right, bottom], [right, top]].map(|uv| draw_in(uv.into()));
    // The picture turns clockwise, so each corner takes the UV of the next.
    uvs.rotate_left((degrees / 90.0).round().rem_euclid(4.0) as usize);
    let surface = element.textures.surface(paint, &uvs, importer);
    Ok(Polygon { corners: corners.into(), uvs: uvs.into(), paint, surface })
}

/// Minecraft's layout of a cube's faces: the top and the bottom above a row of the four sides.
struct BoxUv {
    offset: DVec2,
    /// In whole units.
    size: DVec3,
    is_mirrored: bool,
}

impl BoxUv {
    /// `None` if each face has its own rectangle.
    fn read(element: &Element, size: DVec3) -> ImportResult<Option<Self>> {
        /// A size that falls short of a whole number by this much is still that number.
        const ROUNDING: f64 = 1e-7;
        let cube = element.written;
        if !cube.flag_or("box_uv", element.format.has_box_uv)? {
            return Ok(None);
        }
        // Before format 4.5, one switch meant both.
        let is_mirrored = cube.flag_or("mirror_uv", false)?
            || element.format.version < (4, 5) && !cube.flag_or("shade", true)?;
        let offset = cube.numbers_or("uv_offset", [0.0; 2])?.into();
        Ok(Some(Self { offset, size: (size + ROUNDING).floor(), is_mirrored }))
    }

    fn rectangle(&self, face: &str) -> Rectangle {
        let DVec3 { x: width, y: height, z: depth } = self.size;
        let side = |left: f64, across: f64| [left, depth, left + across, depth + height];
        let [left, top, right, bottom] = match (face, self.is_mirrored) {
            ("east", false) | ("west", true) => side(0.0, depth),
            ("west", false) | ("east", true) => side(depth + width, depth),
            ("north", _) => side(depth, width),
            ("south", _) => side(2.0 * depth + width, width),
            ("up", _) => [depth + width, depth, depth, 0.0],
            _ => [depth + 2.0 * width, 0.0, depth + width, depth],
        };
        let (left, right) = if self.is_mirrored { (right, left) } else { (left, right) };
        let DVec2 { x, y } = self.offset;
        [x + left, y + top, x + right, y + bottom]
    }
}
