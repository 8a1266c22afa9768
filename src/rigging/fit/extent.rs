//! Finds how large the body is and where it stands, without the stray pieces that may lie far from it.

use glam::DVec3;

use crate::base::math::Bounds;

/// The number of slabs in which an axis is searched for gaps.
const SLABS: usize = 256;
/// A piece is a stray if it is further from the rest than this share of the mesh's height. Loose hands are nearer.
const STRAY_GAP: f64 = 0.2;

pub struct Extent {
    /// The point of the floor under the centre of the surface. A spear moves it less than it would move a box's centre.
    pub base: DVec3,
    pub size: DVec3,
}

impl Extent {
    /// The body's extent and its triangles. `None` if it has no height or no area.
    pub fn of_body(mut triangles: Vec<[DVec3; 3]>) -> Option<(Self, Vec<[DVec3; 3]>)> {
        triangles.retain(|triangle| area(triangle).is_normal());
        // Gaps are judged by the height, so dropping a far stray can show a nearer one.
        for axis in [1, 1, 0, 2, 1] {
            drop_strays(&mut triangles, axis)?;
        }
        let bounds = Bounds::around(triangles.iter().flatten().copied())?;
        let size = bounds.max - bounds.min;
        let total: f64 = triangles.iter().map(area).sum();
        let centre: DVec3 = triangles.iter().map(|t| (t[0] + t[1] + t[2]) * (area(t) / total / 3.0)).sum();
        (size / size.y).is_finite().then_some((Self { base: centre.with_y(bounds.min.y), size }, triangles))
    }
}

fn area([a, b, c]: &[DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// Splits the mesh at each wide gap along an axis, and keeps the part that has the most area. `None` if it is empty.
fn drop_strays(triangles: &mut Vec<[DVec3; 3]>, axis: usize) -> Option<()> {
    let bounds = Bounds::around(triangles.iter().flatten().copied())?;
    let size = bounds.max - bounds.min;
    let slab =
        |corner: DVec3| (((corner - bounds.min)[axis] / size[axis] * SLABS as f64) as usize).min(SLABS - 1);
    // For the triangles that start in each slab: the last slab that they reach, and their area.
    let mut starts = [(0, 0.0); SLABS];
    for triangle in triangles.iter() {
        let [a, b, c] = triangle.map(slab);
        let (reach, sum) = &mut starts[a.min(b).min(c)];
        *reach = a.max(b).max(c).max(*reach);
        *sum += area(triangle);
    }
    let gap = (STRAY_GAP * size.y / size[axis] * SLABS as f64).max(1.0);
    let mut parts: Vec<(usize, usize, f64)> = Vec::new();
    for (first, &(last, sum)) in starts.iter().enumerate().filter(|(_, start)| start.1 > 0.0) {
        match parts.last_mut() {
            Some(part) if first as f64 <= part.1 as f64 + gap => {
                *part = (part.0, part.1.max(last), part.2 + sum)
            }
            _ => parts.push((first, last, sum)),
        }
    }
    let (first, last, _) = parts.into_iter().max_by(|a, b| a.2.total_cmp(&b.2))?;
    triangles.retain(|triangle| (first..=last).contains(&slab(triangle[0])));
    Some(())
}
