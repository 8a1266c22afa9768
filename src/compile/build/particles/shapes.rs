//! The textures of the particles that name none. They are made by formulas, and are coarse on purpose.

use glam::Vec2;

use crate::base::picture::Picture;
use crate::draw::Texture;

/// In texels. It is odd, so that one texel is in the middle.
const SIDE: u32 = 25;
/// Alpha has this many steps above zero, which gives the bands of a hand-drawn sprite.
const ALPHA_STEPS: f32 = 5.0;
/// The middle and the radius of each lump of a puff.
const LUMPS: [(Vec2, f32); 6] = [
    (Vec2::new(0.0, 0.0), 0.72),
    (Vec2::new(-0.42, 0.2), 0.54),
    (Vec2::new(0.16, 0.46), 0.52),
    (Vec2::new(0.5, 0.02), 0.48),
    (Vec2::new(0.2, -0.48), 0.48),
    (Vec2::new(-0.36, -0.38), 0.44),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ParticleShape {
    Disc,
    Flame,
    Puff,
    Star,
}

impl ParticleShape {
    pub fn texture(self) -> Texture {
        let texel = |index: u32| {
            let from_top_left = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5;
            let (brightness, alpha) =
                self.at((from_top_left / SIDE as f32 * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
            let alpha = (alpha.clamp(0.0, 1.0) * ALPHA_STEPS).round() / ALPHA_STEPS;
            [brightness, brightness, brightness, alpha].map(|share| (255.0 * share) as u8)
        };
        Texture::new(&Picture::from_rgba(SIDE, SIDE, (0..SIDE * SIDE).flat_map(texel).collect()))
    }

    /// The brightness and the alpha at a point from -1 to 1, with Y up.
    fn at(self, point: Vec2) -> (f32, f32) {
        let radius = point.length();
        match self {
            Self::Disc => (1.0, 8.0 * (1.04 - radius)),
            Self::Flame => {
                // Widest near the bottom, and pointed at the top.
                let width = if point.y < -0.35 { 1.0 } else { (1.0 - point.y) / 1.35 };
                let down = (point.y + 0.35).min(0.0) / 0.65;
                (1.0, 1.8 * width.sqrt() * (1.0 - Vec2::new(point.x / width, down).length()))
            }
            Self::Puff => {
                let depth_in = |&(middle, radius): &(Vec2, f32)| 1.0 - point.distance(middle) / radius;
                let depth = LUMPS.iter().map(depth_in).fold(0.0, f32::max);
                ((0.8 + 0.3 * depth).min(1.0), 2.2 * depth)
            }
            Self::Star => {
                let rays = (1.0 - radius) * (1.0 - 7.0 * point.abs().min_element());
                (1.0, (1.6 * rays).max(1.5 - 4.0 * radius).max(0.3 - 0.3 * radius))
            }
        }
    }
}
