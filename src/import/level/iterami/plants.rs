//! iterami's trees and shrubs.

use glam::DVec3;

use super::contents::Expander;
use super::entity::DrawMode;
use super::prefabs::Prefab;
use super::shapes::{Frustum, cuboid_faces};
use crate::import::ImportResult;

const BARK: [f64; 3] = [0.4, 0.2, 0.0];
const LEAVES: [f64; 3] = [0.1, 0.3, 0.1];

impl Expander<'_, '_, '_> {
    fn random_height(&mut self, prefab: &Prefab, default: f64) -> ImportResult<f64> {
        let least = prefab.properties.number_or("height", default)?;
        Ok(least + self.random.share() * prefab.properties.number_or("height-range", 0.0)?)
    }

    pub fn add_cuboid_tree(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let trunk = properties.axes_or(&["trunk-size-*"], DVec3::new(2.0, 10.0, 2.0))?;
        let crown = properties.axes_or(&["leaf-size-*"], DVec3::splat(10.0))?;
        for (name, size, bottom, colour, texture, hidden_faces) in [
            ("trunk", trunk, 0.0, [0.8, 0.4, 0.0], "wood.png", &["top", "bottom"][..]),
            ("leaf", crown, trunk.y, [0.0, 1.0, 0.0], "lavaleaf.png", &[]),
        ] {
            let Prefab { mut template, id, .. } = prefab.child(name, bottom + size.y / 2.0);
            template.colours = vec![prefab.colour_or(&format!("{name}-color"), colour)?];
            template.texture = properties.optional_text(&format!("{name}-texture"))?.or(Some(texture.into()));
            for (face_name, face) in cuboid_faces(&template, size, self.contents.revision) {
                if !hidden_faces.contains(&face_name) {
                    self.add_entity(Some(format!("{id}-{face_name}")), face)?;
                }
            }
        }
        Ok(())
    }

    /// A cone for the trunk, and several for the leaves.
    pub fn add_frustum_tree(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let height = self.random_height(prefab, 20.0)?;
        let trunk = Frustum {
            length: height,
            sides: properties.count_or("trunk-points", 4)?,
            radii: [properties.number_or("trunk-size", 1.0)?, 0.0],
            colours: [prefab.colour_or("trunk-color", BARK)?; 2],
            has_bottom: properties.flag_or("bottom", false)?,
            has_middle: false,
            has_top: true,
        };
        self.add_frustum_faces(&prefab.child("trunk", 0.0), &trunk)?;

        let count = properties.count_or("leaf-count", 3)?;
        let gap = properties.number_or("leaf-separate", 4.0)?;
        let leaf = Frustum {
            length: height / count as f64,
            sides: properties.count_or("leaf-points", 3)?,
            radii: [properties.number_or("leaf-size", 4.0)?, 0.0],
            colours: [
                prefab.colour_or("leaf-color-bottom", [0.05, 0.15, 0.05])?,
                prefab.colour_or("leaf-color-top", LEAVES)?,
            ],
            has_bottom: true,
            has_middle: false,
            has_top: true,
        };
        for number in 0..count {
            let rise = height - leaf.length - number as f64 * gap;
            self.add_frustum_faces(&prefab.child(&format!("leaf-{number}"), rise), &leaf)?;
        }
        Ok(())
    }

    /// One triangle for the trunk, and one for the leaves.
    pub fn add_flat_tree(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let height = self.random_height(prefab, 5.0)?;
        // Its bottom and its top are shares of the height.
        let triangle = |width: f64, [bottom, top]: [f64; 2], z: f64, colour| {
            [(-width / 2.0, bottom), (width / 2.0, bottom), (0.0, top)]
                .map(|(x, share)| (DVec3::new(x, share * height, z), colour))
        };
        let trunk_width = prefab.properties.number_or("width-base", 1.0)?;
        let trunk = triangle(trunk_width, [0.0, 0.9], -0.1, prefab.colour_or("base-color", BARK)?);
        let crown_width = prefab.properties.number_or("width-leaf", 6.0)?;
        let crown = triangle(crown_width, [0.1, 1.0], 0.0, prefab.colour_or("leaf-color", LEAVES)?);
        self.add_shape(&as_flat(prefab)?, DrawMode::Triangles, trunk.into_iter().chain(crown))
    }

    /// Narrowing lengths of trunk, each with a few branches.
    pub fn add_bare_tree(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let colour = prefab.colour_or("trunk-color", BARK)?;
        let count = self
            .random
            .integer(properties.count_or("trunk-count-min", 1)?, properties.count_or("trunk-count-max", 10)?);
        let fewest_branches = properties.count_or("trunk-branch-min", 0)?;
        let most_branches = properties.count_or("trunk-branch-max", 4)?;
        self.check_vertex_count(count.saturating_mul(6 * (fewest_branches.max(most_branches) + 1)))?;
        let length = properties.number_or("trunk-length", 10.0)?;
        let thinnest = properties.number_or("trunk-width-min", 1.0)?;
        let thickest = properties.number_or("trunk-width-max", 2.0)?;

        let width = |number: usize| thickest + (thinnest - thickest) * number as f64 / count as f64;
        let mut points = Vec::new();
        for number in 0..count {
            let base = DVec3::Y * 10.0 * number as f64;
            points.extend(limb(base, DVec3::Y * length, [width(number), width(number + 1)]));
            for _ in 0..self.random.integer(fewest_branches, most_branches) {
                let (across, up) = libm::sincos(self.random.between(-1.3, 1.3));
                let fork = base + DVec3::Y * length * self.random.share();
                points.extend(limb(
                    fork,
                    DVec3::new(across, up, 0.0) * length / 2.0,
                    [width(number) / 2.0, 0.0],
                ));
            }
        }
        self.add_shape(
            &as_flat(prefab)?,
            DrawMode::Triangles,
            points.into_iter().map(|point| (point, colour)),
        )
    }

    /// A line through random points: each in one box, or each a step from the one before.
    pub fn add_shrub(&mut self, prefab: &Prefab) -> ImportResult<()> {
        let properties = prefab.properties;
        let bounds = prefab.bounds(1.0)?;
        let stem_colour = prefab.colour_or("base-color", [0.0; 3])?;
        let leaf_colour = prefab.colour_or("leaf-color", [1.0; 3])?;
        let leaf_distance = properties.number_or("leaf-distance", 0.5)?;
        let wanders = properties.keyword("type")?.is_some_and(|kind| kind != "range");
        let count = properties.count_or("points", 10)?;
        self.check_vertex_count(count)?;
        let mut points = vec![DVec3::ZERO];
        for previous in 0..count {
            points.push(points[previous] * f64::from(wanders) + self.random.point_in(bounds));
        }
        let coloured =
            |point: DVec3| (point, if point.length() >= leaf_distance { leaf_colour } else { stem_colour });
        self.add_shape(
            prefab,
            DrawMode::of(properties, DrawMode::LineStrip)?,
            points.into_iter().map(coloured),
        )
    }
}

/// A flat tree is in nobody's way, and turns to the camera unless it is told not to.
fn as_flat<'v>(prefab: &Prefab<'v>) -> ImportResult<Prefab<'v>> {
    let mut flat = prefab.clone();
    flat.template.is_billboard = prefab.properties.flag_or("billboard", true)?;
    flat.template.collides = false;
    Ok(flat)
}

/// Two triangles that face +Z, from `base` along `reach`. `widths` are at the base and at the tip.
fn limb(base: DVec3, reach: DVec3, widths: [f64; 2]) -> [DVec3; 6] {
    let [at_base, at_tip] = widths.map(|width| reach.cross(DVec3::Z).normalize_or_zero() * width / 2.0);
    let tip = base + reach;
    [base - at_base, base + at_base, tip + at_tip, base - at_base, tip + at_tip, tip - at_tip]
}
