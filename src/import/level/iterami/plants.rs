//! iterami's trees and shrubs.

use glam::DVec3;

use super::World;
use super::entity::Mode;
use super::prefabs::Order;
use super::shapes::Frustum;
use crate::import::ImportResult;

const BARK: [f64; 3] = [0.4, 0.2, 0.0];
const LEAVES: [f64; 3] = [0.1, 0.3, 0.1];

impl World<'_, '_, '_> {
    fn height(&mut self, order: &Order, default: f64) -> ImportResult<f64> {
        Ok(order.properties.number_or("height", default)?
            + self.random.share() * order.properties.number_or("height-range", 0.0)?)
    }

    /// Flat things turn to the camera unless they are told not to.
    fn flat<'v>(order: &Order<'v>) -> ImportResult<Order<'v>> {
        let mut flat = order.clone();
        (flat.pattern.is_billboard, flat.pattern.collides) =
            (order.properties.flag_or("billboard", true)?, false);
        Ok(flat)
    }

    pub(super) fn cuboid_tree(&mut self, order: &Order) -> ImportResult<()> {
        let own = order.properties;
        let (trunk, crown) = (
            own.axes_or(&["trunk-size-*"], DVec3::new(2.0, 10.0, 2.0))?,
            own.axes_or(&["leaf-size-*"], DVec3::splat(10.0))?,
        );
        for (name, size, bottom, colour, texture, without) in [
            ("trunk", trunk, 0.0, [0.8, 0.4, 0.0], "wood.png", &["top", "bottom"][..]),
            ("leaf", crown, trunk.y, [0.0, 1.0, 0.0], "lavaleaf.png", &[]),
        ] {
            let mut part = order.part(name, bottom + size.y / 2.0);
            part.pattern.colours = vec![order.colour_or(&format!("{name}-color"), colour)?];
            part.pattern.texture = own.optional_text(&format!("{name}-texture"))?.or(Some(texture.into()));
            self.cuboid(&part, size, without, None)?;
        }
        Ok(())
    }

    pub(super) fn frustum_tree(&mut self, order: &Order) -> ImportResult<()> {
        let (own, height) = (order.properties, self.height(order, 20.0)?);
        let trunk = Frustum {
            length: height,
            sides: own.count_or("trunk-points", 4)?,
            radii: [own.number_or("trunk-size", 1.0)?, 0.0],
            colours: [order.colour_or("trunk-color", BARK)?; 2],
            parts: [own.flag_or("bottom", false)?, false, true],
        };
        self.add_frustum(&order.part("trunk", 0.0), &trunk)?;
        let (count, gap) = (own.count_or("leaf-count", 3)?, own.number_or("leaf-separate", 4.0)?);
        let leaf = Frustum {
            length: height / count as f64,
            sides: own.count_or("leaf-points", 3)?,
            radii: [own.number_or("leaf-size", 4.0)?, 0.0],
            colours: [
                order.colour_or("leaf-color-bottom", [0.05, 0.15, 0.05])?,
                order.colour_or("leaf-color-top", LEAVES)?,
            ],
            parts: [true, false, true],
        };
        (0..count).try_for_each(|number| {
            self.add_frustum(
                &order.part(&format!("leaf-{number}"), height - leaf.length - number as f64 * gap),
                &leaf,
            )
        })
    }

    pub(super) fn flat_tree(&mut self, order: &Order) -> ImportResult<()> {
        let (own, height) = (order.properties, self.height(order, 5.0)?);
        let triangle = |width: f64, [bottom, top]: [f64; 2], z: f64, colour| {
            [(-width / 2.0, bottom), (width / 2.0, bottom), (0.0, top)]
                .map(|(x, share)| (DVec3::new(x, share * height, z), colour))
        };
        let trunk = triangle(
            own.number_or("width-base", 1.0)?,
            [0.0, 0.9],
            -0.1,
            order.colour_or("base-color", BARK)?,
        );
        let crown = triangle(
            own.number_or("width-leaf", 6.0)?,
            [0.1, 1.0],
            0.0,
            order.colour_or("leaf-color", LEAVES)?,
        );
        self.add_shape(&Self::flat(order)?, Mode::Triangles, trunk.into_iter().chain(crown))
    }

    /// Narrowing lengths of trunk, each with a few branches.
    pub(super) fn bare_tree(&mut self, order: &Order) -> ImportResult<()> {
        let (own, colour) = (order.properties, order.colour_or("trunk-color", BARK)?);
        let count =
            self.random.whole(own.count_or("trunk-count-min", 1)?, own.count_or("trunk-count-max", 10)?);
        let branches = [own.count_or("trunk-branch-min", 0)?, own.count_or("trunk-branch-max", 4)?];
        self.afford(count.saturating_mul(6 * (branches[0].max(branches[1]) + 1)))?;
        let (length, thinnest, thickest) = (
            own.number_or("trunk-length", 10.0)?,
            own.number_or("trunk-width-min", 1.0)?,
            own.number_or("trunk-width-max", 2.0)?,
        );
        let mut points = Vec::new();
        let mut limb = |base: DVec3, way: DVec3, widths: [f64; 2]| {
            let [low, high] = widths.map(|width| way.cross(DVec3::Z).normalize_or_zero() * width / 2.0);
            points.extend(
                [base - low, base + low, base + way + high, base - low, base + way + high, base + way - high]
                    .map(|point| (point, colour)),
            );
        };
        for number in 0..count {
            let width = |number: usize| thickest + (thinnest - thickest) * number as f64 / count as f64;
            let base = DVec3::Y * 10.0 * number as f64;
            limb(base, DVec3::Y * length, [width(number), width(number + 1)]);
            for _ in 0..self.random.whole(branches[0], branches[1]) {
                let (across, up) = libm::sincos(self.random.between(-1.3, 1.3));
                limb(
                    base + DVec3::Y * length * self.random.share(),
                    DVec3::new(across, up, 0.0) * length / 2.0,
                    [width(number) / 2.0, 0.0],
                );
            }
        }
        self.add_shape(&Self::flat(order)?, Mode::Triangles, points)
    }

    pub(super) fn shrub(&mut self, order: &Order) -> ImportResult<()> {
        let (own, range) = (order.properties, order.range(1.0)?);
        let (colours, reach) = (
            [order.colour_or("base-color", [0.0; 3])?, order.colour_or("leaf-color", [1.0; 3])?],
            own.number_or("leaf-distance", 0.5)?,
        );
        let (wanders, count) = (
            own.optional_text("type")?.is_some_and(|kind| kind != "range"),
            self.afford(own.count_or("points", 10)?)?,
        );
        let mut points = vec![DVec3::ZERO];
        for index in 0..count {
            points.push(points[index] * f64::from(wanders) + self.random.within(range));
        }
        let coloured = points.into_iter().map(|point| (point, colours[usize::from(point.length() >= reach)]));
        self.add_shape(order, Mode::of(own, Mode::LineStrip)?, coloured)
    }
}
