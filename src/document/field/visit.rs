//! Walks the names, points, lengths and times of a document.

use glam::DVec3;

use super::PointOrMarker;

/// What a point is measured from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The origin of the scene that it is written in.
    Scene,
    /// The actor, prop or bone that its object is attached to.
    Holder,
}

/// Is shown each value that depends on where a scene stands or on what its objects are called, and may change it.
///
/// Models, skeletons and motions are in spaces of their own, and are not walked.
pub trait Visit {
    /// A reference to an actor, a prop or a bone.
    fn reference(&mut self, _name: &mut String) {}
    fn point(&mut self, _point: &mut PointOrMarker, _origin: Origin) {}
    /// Of unit length.
    fn direction(&mut self, _direction: &mut DVec3) {}
    /// A distance in the world, in metres.
    fn length(&mut self, _length: &mut f64) {}
    /// A time of the film, in seconds. Those inside a clip are not walked.
    fn time(&mut self, _t: &mut f64) {}
}
