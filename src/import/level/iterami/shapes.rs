//! iterami's geometric prefabs.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, DVec4};

use super::entity::{Drift, Entity, Mode, colours};
use super::prefabs::Order;
use super::{Scope, TICKS_A_SECOND, World};
use crate::base::diagnostic::quoted;
use crate::import::ImportResult;
use crate::import::level::builder::Budget;
use crate::import::level::dialect::Value;

/// Each particle that moves is a prop of its own. More than this in one entity stand still.
const MOST_DRIFTING: usize = 5000;

/// A frustum's measures. Its base is on the origin.
pub struct Frustum {
    pub length: f64,
    pub sides: usize,
    /// These are of the bottom, and then the top.
    pub radii: [f64; 2],
    pub colours: [DVec4; 2],
    /// Whether it has a bottom, a middle and a top.
    pub parts: [bool; 3],
}

fn around(share: f64, radius: f64, y: f64) -> DVec3 {
    let (x, z) = libm::sincos(TAU * share);
    DVec3::new(x * radius, y, z * radius)
}

impl World<'_, '_, '_> {
    /// One entity that is all of the order.
    pub(super) fn add_shape(
        &mut self,
        order: &Order,
        mode: Mode,
        points: impl IntoIterator<Item = (DVec3, DVec4)>,
    ) -> ImportResult<()> {
        let (vertices, colours) = points.into_iter().unzip();
        self.add_entity(
            Some(order.prefix.clone()),
            Entity { mode, vertices, colours, ..order.pattern.clone() },
        )
    }

    /// Refuses a count before its points are made. They are charged for once they are.
    pub(super) fn afford(&mut self, count: usize) -> ImportResult<usize> {
        if count > crate::base::limits::LEVEL_VERTICES {
            self.builder.spend(Budget::Vertices, count).map(|()| 0)
        } else {
            Ok(count)
        }
    }

    /// Negative sizes make a room. `written` may have properties for `all` and for each face.
    pub(super) fn cuboid(
        &mut self,
        order: &Order,
        size: DVec3,
        without: &[&str],
        written: Option<Value>,
    ) -> ImportResult<()> {
        let (half, [front, back]) =
            (size / 2.0, if self.has_underscores { ["back", "front"] } else { ["front", "back"] });
        let DVec3 { x, y, z } = half.abs();
        for (name, way, rotation, [a, b]) in [
            ("top", DVec3::Y, DVec3::ZERO, [x, z]),
            ("bottom", DVec3::NEG_Y, DVec3::X * 180.0, [x, z]),
            (front, DVec3::Z, DVec3::X * 90.0, [x, y]),
            (back, DVec3::NEG_Z, DVec3::X * 270.0, [x, y]),
            ("left", DVec3::NEG_X, DVec3::Z * 90.0, [y, z]),
            ("right", DVec3::X, DVec3::Z * 270.0, [y, z]),
        ] {
            let own = written.and_then(|written| written.get(name));
            if without.contains(&name)
                || own.map_or(Ok(false), |own| Ok(own.is_false() || own.flag_or("exclude", false)?))?
            {
                own.inspect(|own| own.ignore());
                continue;
            }
            let vertices = [(a, -b), (-a, -b), (-a, b), (a, b)].map(|(x, z)| DVec3::new(x, 0.0, z)).into();
            let face = Entity {
                offset: order.pattern.offset + half * way,
                rotation,
                vertices,
                ..order.pattern.clone()
            };
            let face = written
                .and_then(|written| written.get("all"))
                .into_iter()
                .chain(own)
                .try_fold(face, Entity::with)?;
            self.add_entity(Some(format!("{}-{name}", order.prefix)), face)?;
        }
        Ok(())
    }

    /// The game's names are crossed: latitude counts the segments around, and longitude the bands.
    pub(super) fn ellipsoid(&mut self, order: &Order) -> ImportResult<()> {
        let own = order.properties;
        let (segments, bands) =
            (own.count_or("slices-latitude", 10)?.max(1), own.count_or("slices-longitude", 10)?);
        self.afford(2 * (segments + 1) * bands)?;
        let radii = own.axes_or(&["radius-*"], DVec3::splat(5.0))?;
        let colours = [order.colour("color0")?, order.colour("color1")?]
            .map(|colour| colour.unwrap_or_else(|| self.random.colour()));
        let point = |band: usize, segment: usize, is_lower: bool| {
            let (up, level) =
                libm::sincos(PI * ((band + usize::from(!is_lower)) as f64 / bands as f64 - 0.5));
            let is_swapped = bands % 2 == 0 && band >= bands / 2;
            (
                radii * around(segment as f64 / segments as f64, level, up),
                colours[usize::from(is_lower != is_swapped)],
            )
        };
        let points = (0..bands).flat_map(|band| {
            (0..=segments)
                .flat_map(move |segment| [false, true].map(|is_lower| point(band, segment, is_lower)))
        });
        self.add_shape(order, Mode::Strip, points)
    }

    pub(super) fn frustum(&mut self, order: &Order) -> ImportResult<()> {
        let own = order.properties;
        let frustum = Frustum {
            length: own.number_or("length", 2.0)?,
            sides: own.count_or("points", 8)?,
            radii: [own.number_or("size-bottom", 2.0)?, own.number_or("size-top", 1.0)?],
            colours: [order.colour("color-bottom")?, order.colour("color-top")?]
                .map(|colour| colour.unwrap_or_else(|| self.random.colour())),
            parts: [own.flag_or("bottom", true)?, own.flag_or("middle", true)?, own.flag_or("top", true)?],
        };
        self.add_frustum(order, &frustum)
    }

    /// At an end with no radius, that end's part is the cone's side.
    pub(super) fn add_frustum(
        &mut self,
        order: &Order,
        &Frustum { length, sides, radii, colours, parts }: &Frustum,
    ) -> ImportResult<()> {
        self.afford(4 * sides)?;
        let centre = |end: usize| (DVec3::Y * length * end as f64, colours[end]);
        if sides <= 1 || radii == [0.0; 2] {
            return self.add_shape(order, Mode::Lines, [centre(0), centre(1)]);
        }
        let rim = |end: usize, side: usize| {
            (around(side as f64 / sides as f64, radii[end], length * end as f64), colours[end])
        };
        for (end, name) in ["bottom", "top"].into_iter().enumerate().filter(|&(end, _)| parts[2 * end]) {
            let ring = if radii[end] == 0.0 { 1 - end } else { end };
            let ring = (0..=sides).map(|side| rim(ring, if end == 0 { sides - side } else { side }));
            self.add_shape(&order.part(name, 0.0), Mode::Fan, [centre(end)].into_iter().chain(ring))?;
        }
        if parts[1] && !radii.contains(&0.0) {
            self.add_shape(
                &order.part("middle", 0.0),
                Mode::Strip,
                (0..=sides).flat_map(|side| [rim(1, side), rim(0, side)]),
            )?;
        }
        Ok(())
    }

    pub(super) fn stars(&mut self, order: &Order) -> ImportResult<()> {
        let (own, colour) = (order.properties, order.colour_or("color", [1.0; 3])?);
        let (radius, range, lowest) = (
            own.number_or("radius", 250.0)?,
            own.number_or("range", 100.0)?,
            1.0 - 2.0 * own.number_or("height-limit", 1.0)?,
        );
        let count = own.count_or("stars", 100)?;
        // Those that are dropped take time too.
        self.builder.spend(Budget::Bytes, 16 * count)?;
        let star = |_| {
            let (up, turn, away) = (
                self.random.between(-1.0, 1.0),
                self.random.share(),
                self.random.between(radius - range, radius),
            );
            (up >= lowest).then(|| (around(turn, (1.0 - up * up).sqrt(), up) * away, colour))
        };
        let points: Vec<_> = (0..count).filter_map(star).collect();
        self.add_shape(order, Mode::Points, points)
    }

    /// A plain grid stands for the game's snaking strip.
    pub(super) fn terrain(&mut self, order: &Order) -> ImportResult<()> {
        let own = order.properties;
        let (across, down) = (own.count_or("tiles-x", 10)?, own.count_or("tiles-z", 10)?);
        let size =
            DVec3::new(own.number_or("tiles-x-size", 10.0)?, 0.0, own.number_or("tiles-z-size", 10.0)?);
        self.afford((across + 1).saturating_mul(6 * (down + 1)))?;
        let heights = own.optional("heights").map_or(Ok(Vec::new()), Value::numbers)?;
        let tints = own.optional("colors").map_or(Ok(Vec::new()), colours)?;
        let corner = |index: usize| {
            let cell = DVec3::new(
                (index % (across + 1)) as f64 - across as f64 / 2.0,
                0.0,
                (index / (across + 1)) as f64 - down as f64 / 2.0,
            );
            let height = heights.get(index).copied().unwrap_or_else(|| self.random.between(0.0, 10.0));
            (
                (cell * size).with_y(height),
                tints.get(index).or(tints.first()).copied().unwrap_or_else(|| self.random.colour()),
            )
        };
        let corners: Vec<_> = (0..(across + 1) * (down + 1)).map(corner).collect();
        let firsts = (0..down).flat_map(|row| (0..across).map(move |column| row * (across + 1) + column));
        let steps = [0, across + 1, 1, 1, across + 1, across + 2];
        self.add_shape(
            order,
            Mode::Triangles,
            firsts.flat_map(|first| steps.map(|step| corners[first + step])),
        )
    }

    /// Each wraps when it leaves the box along the axis that it crosses soonest.
    pub(super) fn particles(&mut self, order: &Order) -> ImportResult<()> {
        let (own, range) = (order.properties, order.range(100.0)?);
        own.ignore_fields(&["id"]);
        let velocity = own.axes_or(&["speed-*"], DVec3::ZERO)? * TICKS_A_SECOND;
        let crossing = ((range.max - range.min) / velocity)
            .abs()
            .map(|seconds| if seconds > 0.0 { seconds } else { f64::INFINITY });
        let (axis, period) = (crossing.min_position(), crossing.min_element());
        for (id, written) in own.entries("entities")? {
            let pattern =
                Entity { mode: Mode::of(own, Mode::Points)?, collides: false, ..order.pattern.clone() }
                    .with(written)?;
            let (id, count) = (
                format!("{}-{}", order.prefix, id.unwrap_or_else(|| self.entities.len().to_string())),
                self.afford(written.count_or("vertex-repeat", 0)? + 1)?,
            );
            let points: Vec<_> = (0..count).map(|_| self.random.within(range)).collect();
            if !period.is_finite() || pattern.mode != Mode::Points || count > MOST_DRIFTING {
                if period.is_finite() {
                    self.warn(format!("these particles stand still: only points drift, and at most {MOST_DRIFTING} in one entity"), written);
                }
                self.add_entity(Some(id), Entity { vertices: points, ..pattern })?;
                continue;
            }
            let pattern = Entity {
                colours: vec![pattern.colours.first().copied().unwrap_or_else(|| self.random.colour())],
                ..pattern
            };
            for (number, point) in points.into_iter().enumerate() {
                let edge =
                    if velocity[axis] > 0.0 { range.max.max(range.min) } else { range.max.min(range.min) }
                        [axis];
                let drift = Some(Drift { velocity, first: (edge - point[axis]) / velocity[axis], period });
                self.add_entity(
                    Some(format!("{id}-{number}")),
                    Entity {
                        offset: pattern.offset + point,
                        vertices: vec![DVec3::ZERO],
                        drift,
                        ..pattern.clone()
                    },
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn path_lines(&mut self, order: &Order, scope: &Scope) -> ImportResult<()> {
        let (name, colour) = (order.properties.required("path")?, order.colour_or("color", [1.0; 3])?);
        let Some(route) = Self::find(&self.routes, &name.text()?, &scope.prefix) else {
            self.warn(format!("there is no path {} to draw", quoted(&name.text()?)), name);
            return Ok(());
        };
        let order =
            Order { pattern: Entity { offset: DVec3::ZERO, ..order.pattern.clone() }, ..order.clone() };
        self.add_shape(&order, Mode::LineStrip, route.outline().into_iter().map(|point| (point, colour)))
    }

    /// Six lines, 21 units tall.
    pub(super) fn stick_figure(&mut self, order: &Order) -> ImportResult<()> {
        const LINES: [[(f64, f64); 2]; 6] = [
            [(0.0, 10.0), (0.0, 21.0)],
            [(-2.5, 17.0), (2.5, 17.0)],
            [(-2.5, 17.0), (-4.0, 9.0)],
            [(2.5, 17.0), (4.0, 9.0)],
            [(0.0, 10.0), (-2.5, 0.0)],
            [(0.0, 10.0), (2.5, 0.0)],
        ];
        let (scale, colour) = (order.properties.number_or("scale", 1.0)?, self.random.colour());
        self.add_shape(
            order,
            Mode::Lines,
            LINES.as_flattened().iter().map(|&(x, y)| (DVec3::new(x, y, 0.0) * scale, colour)),
        )
    }
}
