//! The faults that show only in the finished film.

/// Each is a note that a scene can `allow`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    NeverSeen,
    BlankFrame,
    CameraInside,
    InsideOut,
    FootSlide,
    OffGround,
    WalksBackwards,
    LoopPop,
    LongWayRound,
    SkinStretch,
    ThroughWall,
}

impl Fault {
    /// In the order of the variants.
    pub const CODES: [(&str, Self); 11] = [
        ("never-seen", Self::NeverSeen),
        ("blank-frame", Self::BlankFrame),
        ("camera-inside", Self::CameraInside),
        ("inside-out", Self::InsideOut),
        ("foot-slide", Self::FootSlide),
        ("off-ground", Self::OffGround),
        ("walks-backwards", Self::WalksBackwards),
        ("loop-pop", Self::LoopPop),
        ("long-way-round", Self::LongWayRound),
        ("skin-stretch", Self::SkinStretch),
        ("through-wall", Self::ThroughWall),
    ];

    pub fn code(self) -> &'static str {
        Self::CODES[self as usize].0
    }
}
