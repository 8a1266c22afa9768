//! iterami's geometric prefabs.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, DVec4};

use super::contents::{Expander, Scope};
use super::entity::{DrawMode, Drift, Entity, read_colours};
use super::prefabs::Prefab;
use super::{Revision, TICKS_A_SECOND};
use crate::base::diagnostic::quoted;
use crate::base::math::Bounds;
use crate::import::ImportResult;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;

/// Each particle that moves is a prop. More than this in one entity stand still.
const MAX_DRIFTING: usize = 5000;

/// A cone with its tip cut off. Its bottom is on the origin, and its axis is Y.
pub struct Frustum {
    pub length: f64,
    pub sides: usize,
    /// At the bottom, and at the top.
    pub radii: [f64; 2],
    /// At the bottom, and at the top.
    pub colours: [DVec4; 2],
    pub has_bottom: bool,
    pub has_middle: bool,
    pub has_top: bool,
}

/// The point that is `share` of the way round a level circle, from +Z.
fn on_circle(share: f64, radius: f64, y: f64) -> DVec3 {
    let (x, z) = libm::sincos(TAU * share);
    DVec3::new(x * radius, y, z * radius)
}

impl Expander<'_, '_, '_> {
    /// Two colours, with a random one for each that is left out.
    fn colours_or_random(&mut self, prefab: &Prefab, [first, second]: [&str; 2]) -> ImportResult<[DVec4; 2]> {
        Ok([prefab.colour(first)?, prefab.colour(second)?]
            .map(|colour| colour.unwrap_or_else(|| self.random.colour())))
    }

    /// It may have properties for `all` its faces, and for each by name.
    pub fn add_cuboid(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let size = prefab.properties.axes_or(&["size-*"], DVec3::ONE)?;
        for (name, mut face) in cuboid_faces(&prefab.template, size, self.contents.revision) {
            let written = prefab.properties.get(name);
            if let Some(written) = written
                && (written.is_false() || written.flag_or("exclude", false)?)
            {
                written.ignore();
                continue;
            }
            for properties in [prefab.properties.get("all"), written].into_iter().flatten() {
                face = face.with(properties)?;
            }
            self.add_entity(Some(format!("{}-{name}", prefab.id)), face)?;
        }
        Ok(())
    }

    /// The game's names are crossed: latitude counts the segments around, and longitude the bands.
    pub fn add_ellipsoid(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let segments = prefab.properties.count_or("slices-latitude", 10)?.max(1);
        let bands = prefab.properties.count_or("slices-longitude", 10)?;
        self.check_vertex_count(2 * (segments + 1) * bands)?;
        let radii = prefab.properties.axes_or(&["radius-*"], DVec3::splat(5.0))?;
        let colours = self.colours_or_random(prefab, ["color0", "color1"])?;
        let mut points = Vec::new();
        for band in 0..bands {
            let is_swapped = bands % 2 == 0 && band >= bands / 2;
            for segment in 0..=segments {
                for (ring, is_lower) in [(band + 1, false), (band, true)] {
                    let (y, radius) = libm::sincos(PI * (ring as f64 / bands as f64 - 0.5));
                    let point = radii * on_circle(segment as f64 / segments as f64, radius, y);
                    points.push((point, colours[usize::from(is_lower != is_swapped)]));
                }
            }
        }
        self.add_shape(prefab, DrawMode::TriangleStrip, points)
    }

    pub fn add_frustum(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let frustum = Frustum {
            length: properties.number_or("length", 2.0)?,
            sides: properties.count_or("points", 8)?,
            radii: [properties.number_or("size-bottom", 2.0)?, properties.number_or("size-top", 1.0)?],
            colours: self.colours_or_random(prefab, ["color-bottom", "color-top"])?,
            has_bottom: properties.flag_or("bottom", true)?,
            has_middle: properties.flag_or("middle", true)?,
            has_top: properties.flag_or("top", true)?,
        };
        self.add_frustum_faces(prefab, &frustum)
    }

    pub fn add_frustum_faces(&mut self, prefab: &Prefab, frustum: &Frustum) -> ImportResult<()> {
        const BOTTOM: usize = 0;
        const TOP: usize = 1;
        let &Frustum { length, sides, radii, colours, .. } = frustum;
        self.check_vertex_count(4 * sides)?;
        let centre = |end: usize| (DVec3::Y * length * end as f64, colours[end]);
        if sides <= 1 || radii == [0.0; 2] {
            return self.add_shape(prefab, DrawMode::Lines, [centre(BOTTOM), centre(TOP)]);
        }
        let rim = |end: usize, side: usize| {
            (on_circle(side as f64 / sides as f64, radii[end], length * end as f64), colours[end])
        };
        for (end, name, is_wanted) in [(BOTTOM, "bottom", frustum.has_bottom), (TOP, "top", frustum.has_top)]
        {
            if is_wanted {
                // At an end with no radius, the cap reaches to the other end's rim, and is the cone's side.
                let rim_end = if radii[end] == 0.0 { TOP - end } else { end };
                let ring =
                    (0..=sides).map(|side| rim(rim_end, if end == BOTTOM { sides - side } else { side }));
                let fan = [centre(end)].into_iter().chain(ring);
                self.add_shape(&prefab.child(name, 0.0), DrawMode::TriangleFan, fan)?;
            }
        }
        if frustum.has_middle && !radii.contains(&0.0) {
            let strip = (0..=sides).flat_map(|side| [rim(TOP, side), rim(BOTTOM, side)]);
            self.add_shape(&prefab.child("middle", 0.0), DrawMode::TriangleStrip, strip)?;
        }
        Ok(())
    }

    pub fn add_stars(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let colour = prefab.colour_or("color", [1.0; 3])?;
        let radius = prefab.properties.number_or("radius", 250.0)?;
        let depth = prefab.properties.number_or("range", 100.0)?;
        let lowest_y = 1.0 - 2.0 * prefab.properties.number_or("height-limit", 1.0)?;
        let count = prefab.properties.count_or("stars", 100)?;
        // Those that are too low take time too.
        self.builder.spend(Budget::Bytes, 16 * count)?;
        let mut points = Vec::new();
        for _ in 0..count {
            let y = self.random.between(-1.0, 1.0);
            let share_around = self.random.share();
            let distance = self.random.between(radius - depth, radius);
            if y >= lowest_y {
                self.check_vertex_count(points.len() + 1)?;
                points.push((on_circle(share_around, (1.0 - y * y).sqrt(), y) * distance, colour));
            }
        }
        self.add_shape(prefab, DrawMode::Points, points)
    }

    /// A plain grid stands for the game's snaking strip.
    pub fn add_terrain(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let columns = properties.count_or("tiles-x", 10)?;
        let rows = properties.count_or("tiles-z", 10)?;
        let tile_size = DVec3::new(
            properties.number_or("tiles-x-size", 10.0)?,
            0.0,
            properties.number_or("tiles-z-size", 10.0)?,
        );
        self.check_vertex_count((columns + 1).saturating_mul(6 * (rows + 1)))?;
        let heights = properties.optional("heights").map_or(Ok(Vec::new()), Value::numbers)?;
        let colours = properties.optional("colors").map_or(Ok(Vec::new()), read_colours)?;

        let mut corners = Vec::new();
        for row in 0..=rows {
            for column in 0..=columns {
                let index = corners.len();
                let in_tiles =
                    DVec3::new(column as f64 - columns as f64 / 2.0, 0.0, row as f64 - rows as f64 / 2.0);
                let height = heights.get(index).copied().unwrap_or_else(|| self.random.between(0.0, 10.0));
                let colour =
                    colours.get(index).or(colours.first()).copied().unwrap_or_else(|| self.random.colour());
                corners.push(((in_tiles * tile_size).with_y(height), colour));
            }
        }
        let stride = columns + 1;
        let first_corners = (0..rows).flat_map(|row| (0..columns).map(move |column| row * stride + column));
        let two_triangles = [0, stride, 1, 1, stride, stride + 1];
        let points = first_corners.flat_map(|first| two_triangles.map(|step| corners[first + step]));
        self.add_shape(prefab, DrawMode::Triangles, points)
    }

    pub fn add_particles(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let bounds = prefab.bounds(100.0)?;
        properties.ignore_fields(&["id"]);
        let flow = Flow::new(bounds, properties.axes_or(&["speed-*"], DVec3::ZERO)? * TICKS_A_SECOND);
        for (id, written) in properties.entries("entities")? {
            let mut template = prefab.template.clone();
            template.mode = DrawMode::of(properties, DrawMode::Points)?;
            template.collides = false;
            let mut template = template.with(written)?;
            let id = format!("{}-{}", prefab.id, id.unwrap_or_else(|| self.entity_count().to_string()));
            let count = written.count_or("vertex-repeat", 0)? + 1;
            self.check_vertex_count(count)?;
            let points: Vec<_> = (0..count).map(|_| self.random.point_in(bounds)).collect();
            if let Some(flow) = &flow {
                if template.mode == DrawMode::Points && count <= MAX_DRIFTING {
                    self.add_drifting(&id, template, &points, flow)?;
                    continue;
                }
                let message = format!(
                    "these particles stand still: only points drift, and at most {MAX_DRIFTING} in one entity"
                );
                self.warn(message, written);
            }
            template.vertices = points;
            self.add_entity(Some(id), template)?;
        }
        Ok(())
    }

    /// An entity for each of the `points`, all of one colour.
    fn add_drifting(
        &mut self,
        id: &str,
        mut template: Entity,
        points: &[DVec3],
        flow: &Flow,
    ) -> ImportResult<()> {
        template.colours = vec![template.colours.first().copied().unwrap_or_else(|| self.random.colour())];
        template.vertices = vec![DVec3::ZERO];
        for (number, &point) in points.iter().enumerate() {
            let mut particle = template.clone();
            particle.offset += point;
            particle.drift = Some(flow.drift_from(point));
            self.add_entity(Some(format!("{id}-{number}")), particle)?;
        }
        Ok(())
    }

    pub fn add_route_lines(&mut self, prefab: &Prefab, scope: &Scope) -> ImportResult<()> {
        let written_id = prefab.properties.required("path")?;
        let colour = prefab.colour_or("color", [1.0; 3])?;
        let id = written_id.text()?;
        let Some(route) = self.contents.routes.find(&id, &scope.prefix) else {
            self.warn(format!("there is no path {} to draw", quoted(&id)), written_id);
            return Ok(());
        };
        // The route's points have their scope's offset already.
        let mut unmoved = prefab.clone();
        unmoved.template.offset = DVec3::ZERO;
        self.add_shape(
            &unmoved,
            DrawMode::LineStrip,
            route.outline().into_iter().map(|point| (point, colour)),
        )
    }

    /// Six lines, 21 units tall.
    pub fn add_stick_figure(&mut self, prefab: &Prefab) -> ImportResult<()> {
        const LINES: [[(f64, f64); 2]; 6] = [
            [(0.0, 10.0), (0.0, 21.0)],
            [(-2.5, 17.0), (2.5, 17.0)],
            [(-2.5, 17.0), (-4.0, 9.0)],
            [(2.5, 17.0), (4.0, 9.0)],
            [(0.0, 10.0), (-2.5, 0.0)],
            [(0.0, 10.0), (2.5, 0.0)],
        ];
        let scale = prefab.properties.number_or("scale", 1.0)?;
        let colour = self.random.colour();
        let points = LINES.as_flattened().iter().map(|&(x, y)| (DVec3::new(x, y, 0.0) * scale, colour));
        self.add_shape(prefab, DrawMode::Lines, points)
    }
}

/// Each face of a box around the `template`'s offset, with its name. Negative sizes make faces that look inward.
pub fn cuboid_faces(template: &Entity, size: DVec3, revision: Revision) -> [(&'static str, Entity); 6] {
    let [plus_z, minus_z] = match revision {
        Revision::Earlier => ["front", "back"],
        Revision::Later => ["back", "front"],
    };
    let half = size / 2.0;
    let DVec3 { x, y, z } = half.abs();
    // Each is a level rectangle that is turned to face outward.
    let face = |outward: DVec3, rotation: DVec3, [a, b]: [f64; 2]| {
        let mut face = template.clone();
        face.offset += half * outward;
        face.rotation = rotation;
        face.vertices = [(a, -b), (-a, -b), (-a, b), (a, b)].map(|(x, z)| DVec3::new(x, 0.0, z)).into();
        face
    };
    [
        ("top", face(DVec3::Y, DVec3::ZERO, [x, z])),
        ("bottom", face(DVec3::NEG_Y, DVec3::X * 180.0, [x, z])),
        (plus_z, face(DVec3::Z, DVec3::X * 90.0, [x, y])),
        (minus_z, face(DVec3::NEG_Z, DVec3::X * 270.0, [x, y])),
        ("left", face(DVec3::NEG_X, DVec3::Z * 90.0, [y, z])),
        ("right", face(DVec3::X, DVec3::Z * 270.0, [y, z])),
    ]
}

/// Particles moving through a box. Each wraps when it leaves along the axis that it crosses soonest.
struct Flow {
    /// In units a second.
    velocity: DVec3,
    axis: usize,
    /// Where along that axis they leave.
    exit: f64,
    /// The seconds that a crossing takes.
    period: f64,
}

impl Flow {
    /// `None` if the particles never cross the box.
    fn new(bounds: Bounds, velocity: DVec3) -> Option<Self> {
        let crossing_times = ((bounds.max - bounds.min) / velocity)
            .abs()
            .map(|seconds| if seconds > 0.0 { seconds } else { f64::INFINITY });
        let axis = crossing_times.min_position();
        let period = crossing_times.min_element();
        let far_corner =
            if velocity[axis] > 0.0 { bounds.max.max(bounds.min) } else { bounds.max.min(bounds.min) };
        period.is_finite().then_some(Self { velocity, axis, exit: far_corner[axis], period })
    }

    fn drift_from(&self, start: DVec3) -> Drift {
        let first_wrap = (self.exit - start[self.axis]) / self.velocity[self.axis];
        Drift { velocity: self.velocity, first_wrap, period: self.period }
    }
}
