//! The parts of a body that can each touch the floor.

use std::ops::{Index, IndexMut};

/// A limb is given by its place in `Humanoid::limbs`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The trunk below the waist, and the tops of the thighs.
    Seat,
    /// The rest of the trunk, front and back, with the neck and shoulders.
    Chest,
    Head,
    /// An elbow or a knee.
    Middle(usize),
    /// A hand or a foot.
    End(usize),
}

impl Part {
    pub const ELBOWS: [Self; 2] = [Self::Middle(0), Self::Middle(1)];
    pub const KNEES: [Self; 2] = [Self::Middle(2), Self::Middle(3)];
    pub const HANDS: [Self; 2] = [Self::End(0), Self::End(1)];
    pub const FEET: [Self; 2] = [Self::End(2), Self::End(3)];
    pub const LOWER_BODY: [Self; 5] =
        [Self::Seat, Self::Middle(2), Self::Middle(3), Self::End(2), Self::End(3)];
    pub const ALL: [Self; 11] = [
        Self::Seat,
        Self::Chest,
        Self::Head,
        Self::Middle(0),
        Self::Middle(1),
        Self::Middle(2),
        Self::Middle(3),
        Self::End(0),
        Self::End(1),
        Self::End(2),
        Self::End(3),
    ];

    pub fn is_of_arm(self) -> bool {
        matches!(self, Self::Middle(0 | 1) | Self::End(0 | 1))
    }

    /// Its place in [`Self::ALL`].
    fn number(self) -> usize {
        match self {
            Self::Seat => 0,
            Self::Chest => 1,
            Self::Head => 2,
            Self::Middle(limb) => 3 + limb,
            Self::End(limb) => 7 + limb,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct PerPart<T>([T; Part::ALL.len()]);

impl<T> PerPart<T> {
    pub fn new(value: impl FnMut(Part) -> T) -> Self {
        Self(Part::ALL.map(value))
    }
}

impl PerPart<f64> {
    pub fn least(&self, parts: impl IntoIterator<Item = Part>) -> f64 {
        parts.into_iter().map(|part| self[part]).fold(f64::INFINITY, f64::min)
    }

    pub fn greatest(&self, parts: impl IntoIterator<Item = Part>) -> f64 {
        parts.into_iter().map(|part| self[part]).fold(f64::NEG_INFINITY, f64::max)
    }
}

impl<T> Index<Part> for PerPart<T> {
    type Output = T;

    fn index(&self, part: Part) -> &T {
        &self.0[part.number()]
    }
}

impl<T> IndexMut<Part> for PerPart<T> {
    fn index_mut(&mut self, part: Part) -> &mut T {
        &mut self.0[part.number()]
    }
}
