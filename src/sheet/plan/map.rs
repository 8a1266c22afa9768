//! Which part of the world the plan shows, and at what scale.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::USUAL_SIDE;
use super::action::Action;
use super::set::prop_bounds;
use crate::base::limits;
use crate::base::math::Bounds;
use crate::base::picture::Size;
use crate::scene::Scene;

/// The map takes in the cameras and the whole props that are within this many heights of the actors' routes.
const SURROUNDINGS: f64 = 3.0;
/// It leaves this share of a height, and this share of its own size, round all that.
const MARGIN: f64 = 0.4;
const MARGIN_SHARE: f64 = 0.04;
/// Its shorter side is at least this share of its longer one.
const MIN_SQUARENESS: f64 = 0.6;

pub struct Map {
    pub size: Size,
    /// The X and Z of its middle, in metres.
    pub centre: DVec2,
    pub pixels_per_metre: f64,
    /// The Y above which the set is cut away.
    pub cut: f64,
    /// The Y below which it is another storey.
    pub bottom: f64,
}

impl Map {
    pub fn around(scene: &Scene, action: &Action, width: Option<u32>) -> Self {
        let props = Vec::from_iter(prop_bounds(scene, action).into_iter().map(|(_, bounds)| bounds));
        let cameras = action.shots.iter().flat_map(|shot| shot.track.iter().copied());
        let looks = action.shots.iter().map(|shot| shot.camera.look);
        let walked = Bounds::around(action.points());
        let core = walked
            .or_else(|| Bounds::around(cameras.clone().chain(looks)))
            .unwrap_or(Bounds::at(DVec3::ZERO));

        let reach = SURROUNDINGS * action.height;
        let is_near = |point: DVec3| {
            (core.min - reach).xz().cmple(point.xz()).all() && point.xz().cmple((core.max + reach).xz()).all()
        };
        let starts = action.shots.iter().map(|shot| shot.camera.position);
        let near_cameras = starts.filter(|&point| is_near(point)).map(Bounds::at);
        // A floor would only add empty room.
        let near_props = props
            .into_iter()
            .filter(|prop| is_near(prop.min) && is_near(prop.max) && prop.max.y > prop.min.y);
        let shown = near_cameras.chain(near_props).fold(core, Bounds::union);

        let extent = (shown.max - shown.min).xz() * (1.0 + 2.0 * MARGIN_SHARE) + 2.0 * MARGIN * action.height;
        let extent = extent.max(DVec2::splat(MIN_SQUARENESS * extent.max_element()));
        let pixels_per_metre =
            width.map_or(f64::from(USUAL_SIDE) / extent.max_element(), |width| f64::from(width) / extent.x);
        let [width, height] = (extent * pixels_per_metre)
            .to_array()
            .map(|side| (side.round() as u32).clamp(1, limits::PICTURE_SIDE));
        let (cut, bottom) = match walked {
            Some(walked) => (walked.max.y + action.height, walked.min.y - action.height / 2.0),
            None => (cameras.map(|point| point.y).fold(core.min.y, f64::max), f64::NEG_INFINITY),
        };
        Self { size: Size { width, height }, centre: shown.centre().xz(), pixels_per_metre, cut, bottom }
    }

    /// The width and height, in pixels.
    pub fn extent(&self) -> DVec2 {
        DVec2::new(self.size.width.into(), self.size.height.into())
    }

    /// From world space to pixels from the top left.
    pub fn pixel(&self, point: DVec3) -> DVec2 {
        (point.xz() - self.centre) * self.pixels_per_metre + self.extent() / 2.0
    }

    pub fn contains(&self, pixel: DVec2) -> bool {
        pixel.cmpge(DVec2::ZERO).all() && pixel.cmplt(self.extent()).all()
    }
}
