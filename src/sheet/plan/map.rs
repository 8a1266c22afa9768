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
/// Its shorter side is at least this many heights, and this share of its longer one.
const MIN_SIDE: f64 = 2.0;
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
        let mut props = Vec::from_iter(prop_bounds(scene, action).into_iter().map(|(_, bounds)| bounds));
        let is_flat = |prop: &Bounds| prop.max.y == prop.min.y;
        // A floor would only add empty room.
        if !props.iter().all(is_flat) {
            props.retain(|prop| !is_flat(prop));
        }
        let core = Bounds::around(action.points()).unwrap_or_else(|| whole_set(scene, &props));

        let reach = SURROUNDINGS * action.height;
        let is_near = |point: DVec3| {
            (core.min - reach).xz().cmple(point.xz()).all() && point.xz().cmple((core.max + reach).xz()).all()
        };
        let starts = action.shots.iter().map(|shot| shot.camera.position);
        let near_cameras = starts.filter(|&point| is_near(point)).map(Bounds::at);
        let near_props = props.into_iter().filter(|prop| is_near(prop.min) && is_near(prop.max));
        let shown = near_cameras.chain(near_props).fold(core, Bounds::union);

        let extent = (shown.max - shown.min).xz() * (1.0 + 2.0 * MARGIN_SHARE) + 2.0 * MARGIN * action.height;
        let extent =
            extent.max(DVec2::splat((MIN_SQUARENESS * extent.max_element()).max(MIN_SIDE * action.height)));
        let pixels_per_metre =
            width.map_or(f64::from(USUAL_SIDE) / extent.max_element(), |width| f64::from(width) / extent.x);
        let [width, height] = (extent * pixels_per_metre)
            .to_array()
            .map(|side| (side.round() as u32).clamp(1, limits::PICTURE_SIDE));
        let (cut, bottom) = (core.max.y + action.height, core.min.y - action.height / 2.0);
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

/// Stands for the routes in a scene without actors. It is as wide as the props, and as high as the markers or the ground.
fn whole_set(scene: &Scene, props: &[Bounds]) -> Bounds {
    let set = props.iter().copied().reduce(Bounds::union).unwrap_or(Bounds::at(DVec3::ZERO));
    let ground = Bounds::at(DVec3::ZERO.max(set.min).min(set.max));
    let floors = Bounds::around(scene.markers.iter().map(|marker| marker.position)).unwrap_or(ground);
    Bounds { min: set.min.with_y(floors.min.y), max: set.max.with_y(floors.max.y) }
}
