//! Turns the pointer's travel, or a typed number, into a move, a turn or a scaling of what is chosen.

use eframe::egui::{Pos2, Vec2};
use glam::{DAffine3, DMat3, DVec3};

use super::operation::{Operation, Steering};
use super::target::Target;
use crate::base::diagnostic::decimal;
use crate::base::error::{Error, Result};
use crate::edit::keys::KeyRef;
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::preview::viewport::{Pivot, Projection};

/// What the pointer's move, turn and scaling are rounded to, without Ctrl and with it: metres, degrees and a factor.
const MOVE_STEPS: [f64; 2] = [0.001, 0.1];
const TURN_STEPS: [f64; 2] = [0.1, 5.0];
const SCALE_STEPS: [f64; 2] = [0.01, 0.1];
/// A plane is too nearly edge-on to drag in if the sine of the view's angle to it is under this.
const EDGE_ON: f64 = 0.15;
/// A ring that faces the view less than this is turned by the travel along it, and not by the angle around it.
const OBLIQUE_RING: f64 = 0.35;
const DEGREES_PER_POINT: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Turn,
    Scale,
}

impl Tool {
    pub fn next(self) -> Self {
        match self {
            Self::Move => Self::Turn,
            Self::Turn => Self::Scale,
            Self::Scale => Self::Move,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub index: usize,
    /// It is the subject's own, and not the world's.
    pub is_local: bool,
}

#[derive(Clone)]
pub enum Subject {
    Selection,
    /// The chosen joint, which was itself taken hold of.
    PulledJoint,
    /// A point in a key of a path or of the camera.
    Point {
        key: KeyRef,
        field: &'static str,
        parent_to_world: DAffine3,
    },
}

/// In world space, but for a scaling, which is along the subject's own axes.
#[derive(Clone, Copy, PartialEq)]
pub enum Delta {
    Move(DVec3),
    Turn { axis: DVec3, degrees: f64 },
    Scale(DVec3),
}

pub struct Transform {
    pub tool: Tool,
    pub subject: Subject,
    pub pivot: Pivot,
    pub axis: Option<Axis>,
    /// A move with no axis is along the ground, unless that is seen from its edge.
    pub is_along_ground: bool,
    /// The view when it began. A camera that follows the subject would otherwise chase it.
    pub projection: Projection,
    start: Option<Pos2>,
    /// Degrees that the pointer has gone around the pivot, counter-clockwise, with its last place.
    swept: Option<(f64, Pos2)>,
    applied: Option<Delta>,
}

impl Transform {
    pub fn new(
        tool: Tool,
        subject: Subject,
        pivot: Pivot,
        projection: Projection,
        start: Option<Pos2>,
    ) -> Self {
        Self {
            tool,
            subject,
            pivot,
            axis: None,
            is_along_ground: false,
            projection,
            start,
            swept: None,
            applied: None,
        }
    }

    pub fn of_selection(app: &App, tool: Tool, start: Option<Pos2>) -> Result<Self> {
        let nothing = || Error::failed("click a joint, an object, a light or some keys first");
        let scene = app.scene.as_ref().ok_or_else(nothing)?;
        let pivot = Pivot::of_selection(app, scene).ok_or_else(nothing)?;
        if !pivot.takes(tool) {
            return Err(Error::failed("that can only be moved"));
        }
        let projection = Projection::new(app.camera(scene), app.view.picture_rect);
        let is_along_ground = matches!(app.selection, Selection::Object(_));
        Ok(Self { is_along_ground, ..Self::new(tool, Subject::Selection, pivot, projection, start) })
    }

    /// As in Blender: once for the world's axis, again for the subject's own, and a third time for none.
    pub fn choose_axis(&mut self, index: usize) {
        self.axis = match self.axis {
            Some(axis) if axis.index == index && axis.is_local => None,
            Some(axis) if axis.index == index => Some(Axis { index, is_local: true }),
            _ => Some(Axis { index, is_local: self.tool == Tool::Scale }),
        };
    }

    /// The unit vector of its axis, in world space.
    pub fn direction(&self) -> Option<DVec3> {
        let axis = self.axis?;
        Some(if axis.is_local { self.pivot.axes } else { DMat3::IDENTITY }.col(axis.index))
    }

    /// Where the pivot has been taken to, which the scene may not show yet.
    pub fn moved_pivot(&self) -> DVec3 {
        self.pivot.position + if let Some(Delta::Move(offset)) = self.applied { offset } else { DVec3::ZERO }
    }

    /// Makes the edit, and says what it is.
    pub fn steer(&mut self, app: &mut App, steering: Steering) -> String {
        self.start = self.start.or(steering.pointer);
        let travel = self.start.zip(steering.pointer).unwrap_or_default();
        let snapped = |value: f64, steps: [f64; 2]| {
            let step = steps[usize::from(steering.is_ctrl_held)];
            (value / step).round() * step
        };
        let delta = match self.tool {
            Tool::Move => Delta::Move(match (self.direction(), steering.number) {
                (direction, Some(metres)) => direction.unwrap_or(DVec3::X) * metres,
                (Some(direction), None) => {
                    direction * snapped(self.distance_along(direction, travel), MOVE_STEPS)
                }
                (None, None) => match self.offset_in_plane(travel) {
                    Some(offset) => offset.map(|metres| snapped(metres, MOVE_STEPS)),
                    None => self.moved_pivot() - self.pivot.position,
                },
            }),
            Tool::Turn => {
                let axis = self.direction().unwrap_or(self.projection.toward_viewer(self.pivot.position));
                let degrees =
                    steering.number.unwrap_or(snapped(self.degrees_about(axis, travel), TURN_STEPS));
                Delta::Turn { axis, degrees }
            }
            Tool::Scale => {
                let factor =
                    steering.number.unwrap_or(snapped(self.factor(travel), SCALE_STEPS).max(SCALE_STEPS[0]));
                Delta::Scale(self.axis.map_or(DVec3::splat(factor), |axis| {
                    DVec3::ONE + DVec3::AXES[axis.index] * (factor - 1.0)
                }))
            }
        };
        if self.applied != Some(delta) && (self.applied.is_some() || !delta.is_nothing()) {
            self.applied = Some(delta);
            let target = Target::of(app, &self.subject);
            app.revise(Operation::id(), |transaction, moment| {
                if delta.is_nothing() { Ok(()) } else { target.apply(transaction, moment, delta) }
            });
        }
        self.summary(delta)
    }

    fn distance_along(&self, direction: DVec3, (from, to): (Pos2, Pos2)) -> f64 {
        let along = |pointer| self.projection.along_line(pointer, self.pivot.position, direction);
        along(from).zip(along(to)).map_or(0.0, |(from, to)| to - from)
    }

    /// It is the pivot that follows the pointer, so it makes no difference where the subject was taken hold of.
    fn offset_in_plane(&self, (from, to): (Pos2, Pos2)) -> Option<DVec3> {
        let pivot = self.pivot.position;
        let is_level = self.is_along_ground && self.projection.toward_viewer(pivot).y.abs() > EDGE_ON;
        let normal = if is_level { DVec3::Y } else { self.projection.backward() };
        let pointer = self.projection.to_window(pivot)? + (to - from);
        Some(self.projection.on_plane(pointer, pivot, normal)? - pivot)
    }

    fn degrees_about(&mut self, axis: DVec3, (from, to): (Pos2, Pos2)) -> f64 {
        let Some(centre) = self.projection.to_window(self.pivot.position) else { return 0.0 };
        let (swept, last) = self.swept.unwrap_or((0.0, from));
        let (a, b) = (last - centre, to - centre);
        let swept = swept + libm::atan2((a.y * b.x - a.x * b.y).into(), a.dot(b).into()).to_degrees();
        self.swept = Some((swept, to));

        let toward_viewer = self.projection.toward_viewer(self.pivot.position);
        let facing = axis.dot(toward_viewer);
        if facing.abs() >= OBLIQUE_RING {
            return swept * facing.signum();
        }
        // The near side of the ring goes with the pointer.
        let onward = self.projection.direction_in_window(axis.cross(toward_viewer));
        f64::from((to - from).dot(onward)) * DEGREES_PER_POINT
    }

    fn factor(&self, (from, to): (Pos2, Pos2)) -> f64 {
        let centre = self.projection.to_window(self.pivot.position).unwrap_or(from);
        // From the very middle there is no distance to compare with, so the travel to the right counts.
        if from.distance(centre) < 20.0 {
            return libm::exp2(f64::from((to - from).dot(Vec2::X)) / 80.0);
        }
        (to.distance(centre) / from.distance(centre)).into()
    }

    fn summary(&self, delta: Delta) -> String {
        let axis = self.axis.map(|axis| {
            format!("{}{}", if axis.is_local { "its own " } else { "" }, ["X", "Y", "Z"][axis.index])
        });
        let with =
            |preposition: &str| axis.as_ref().map_or(String::new(), |axis| format!(" {preposition} {axis}"));
        match delta {
            Delta::Move(offset) => {
                let metres = self.direction().map_or(offset.length(), |direction| offset.dot(direction));
                format!("Move {} m{}", decimal(metres, 3), with("along"))
            }
            Delta::Turn { degrees, .. } => format!("Turn {}°{}", decimal(degrees, 2), with("about")),
            Delta::Scale(factors) => {
                format!(
                    "Scale by {}{}",
                    decimal(factors[self.axis.map_or(0, |axis| axis.index)], 3),
                    with("along")
                )
            }
        }
    }
}

impl Delta {
    fn is_nothing(self) -> bool {
        match self {
            Self::Move(offset) => offset == DVec3::ZERO,
            Self::Turn { degrees, .. } => degrees == 0.0,
            Self::Scale(factors) => factors == DVec3::ONE,
        }
    }
}
