//! The shapes of `parts`: closed, facing outward, and centred on the origin.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: u32,
    /// In 0..=1, from the bottom left as it is seen from outside.
    pub uv: DVec2,
}

#[derive(Clone, Default)]
pub struct Geometry {
    pub points: Vec<DVec3>,
    pub faces: Vec<Vec<Corner>>,
}

/// The number of bands of faces from one pole to the other.
pub fn sphere_bands(sides: u32) -> u32 {
    2 * sides.div_ceil(3)
}

impl Geometry {
    pub fn plane(size: DVec3) -> Self {
        let uvs = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
        Self {
            points: uvs.iter().map(|uv| DVec3::new(uv.x - 0.5, 0.0, 0.5 - uv.y) * size).collect(),
            faces: vec![(0..).zip(uvs).map(|(point, uv)| Corner { point, uv }).collect()],
        }
    }

    pub fn cuboid(size: DVec3, taper: DVec2) -> Self {
        let outline = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)].map(DVec2::from);
        Self::stacked(&outline, &[(0.0, 1.0), (1.0, 1.0)], size, taper, |_| [0.0, 1.0])
    }

    pub fn cylinder(size: DVec3, sides: u32, taper: DVec2) -> Self {
        Self::round(sides, &[(0.0, 1.0), (1.0, 1.0)], size, taper)
    }

    pub fn sphere(size: DVec3, sides: u32, taper: DVec2) -> Self {
        let bands = sphere_bands(sides);
        let level = |ring: u32| {
            let (sine, cosine) = libm::sincos(PI * f64::from(ring) / f64::from(bands));
            (0.5 - cosine / 2.0, if ring == bands { 0.0 } else { sine })
        };
        Self::round(sides, &Vec::from_iter((0..=bands).map(level)), size, taper)
    }

    /// The texture's seam is at the back, so that its middle is in front.
    fn round(sides: u32, levels: &[(f64, f64)], size: DVec3, taper: DVec2) -> Self {
        let share = |side: u32| f64::from(side) / f64::from(sides);
        let outline = (0..sides).map(|side| DVec2::from(libm::sincos(2.0 * PI * share(side))) / -2.0);
        Self::stacked(&Vec::from_iter(outline), levels, size, taper, |side| [share(side), share(side + 1)])
    }

    /// Stacks copies of an `outline` in X and Z. Each level is a share of the height, and how wide the copy is there.
    /// `columns` gives the U of each side's two edges.
    fn stacked(
        outline: &[DVec2],
        levels: &[(f64, f64)],
        size: DVec3,
        taper: DVec2,
        columns: impl Fn(u32) -> [f64; 2],
    ) -> Self {
        let mut geometry = Self::default();
        let mut rings = Vec::new();
        for &(height, width) in levels {
            let across = width * (DVec2::splat(1.0 - height) + taper * height);
            let point =
                |corner: &DVec2| DVec3::new(corner.x * across.x, height - 0.5, corner.y * across.y) * size;
            rings.push(geometry.add_ring(outline.iter().map(point), 1e-12 * size.max_element()));
        }
        let top = rings.len() - 1;
        for (level, side) in (0..top).flat_map(|level| (0..outline.len()).map(move |side| (level, side))) {
            let corner = |(right, up): (usize, usize)| Corner {
                point: rings[level + up][(side + right) % outline.len()],
                uv: DVec2::new(columns(side as u32)[right], (level + up) as f64 / top as f64),
            };
            geometry.add_face([(0, 0), (1, 0), (1, 1), (0, 1)].into_iter().map(corner));
        }
        let cap = |ring: usize, flip: f64| {
            rings[ring]
                .iter()
                .zip(outline)
                .map(move |(&point, at)| Corner { point, uv: DVec2::new(at.x, flip * at.y) + 0.5 })
        };
        geometry.add_face(cap(0, 1.0).rev());
        if taper.min_element() > 0.0 {
            geometry.add_face(cap(top, -1.0));
        }
        geometry
    }

    /// Gives the index of each point. Points within `tolerance`, which meet in a tip or a ridge, are one vertex.
    fn add_ring(&mut self, points: impl Iterator<Item = DVec3>, tolerance: f64) -> Vec<u32> {
        let first = self.points.len();
        let mut indices = Vec::new();
        for point in points {
            let known = self.points[first..].iter().position(|other| other.abs_diff_eq(point, tolerance));
            indices.push(known.map_or(self.points.len(), |offset| first + offset) as u32);
            if known.is_none() {
                self.points.push(point);
            }
        }
        indices
    }

    fn add_face(&mut self, corners: impl Iterator<Item = Corner>) {
        let mut face: Vec<_> = corners.collect();
        face.dedup_by_key(|corner| corner.point);
        if face.len() >= 3 {
            self.faces.push(face);
        }
    }
}
