//! The timeline: the playhead's controls, a ruler, and either a row of keys for each thing that moves, or one thing's curves.

mod axis;
mod curves;
mod dope_sheet;
mod key_drag;
pub mod key_edits;
mod rows;
mod selected;
mod transport_bar;

use std::sync::{Arc, Weak};

use eframe::egui::{Pos2, Rect, Sense, Ui};

pub use self::axis::TimeAxis;
use self::axis::TimeWindow;
pub use self::key_drag::KeyDrag;
pub use self::rows::{KeyId, Rows};
pub use self::selected::SelectedKeys;
use super::app::App;
use super::editing::OperationKind;
use super::selection::Selection;
use crate::base::ids::{BoneId, ObjectId};
use crate::scene::Scene;

// Lengths are in points.
const NAME_WIDTH: f32 = 150.0;
const RULER_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub struct Timeline {
    pub selected: SelectedKeys,
    pub shows_curves: bool,
    /// `None` until it is next shown, when it takes in the whole film.
    pub axis: Option<TimeAxis>,
    /// Where the playhead was at the last pass.
    shown_time: Option<f64>,
    /// Where a box that selects keys was begun.
    box_corner: Option<Pos2>,
    /// What the dope sheet last scrolled to.
    revealed: Option<Selection>,
    curves: curves::CurveView,
    rows: Option<(RowInputs, Arc<Rows>)>,
}

/// All that the rows depend on.
struct RowInputs {
    scene: Weak<Scene>,
    active: Option<ObjectId>,
    bone: Option<BoneId>,
    /// Whether each of the active actor's cues and layers has begun and not ended.
    playing: Vec<bool>,
}

impl Timeline {
    pub fn fit(&mut self) {
        self.axis = None;
    }
}

impl App {
    /// The rows for the scene, the selection and the playhead as they are. They stay as they were while keys are dragged.
    pub fn rows(&mut self) -> Arc<Rows> {
        if let Some(OperationKind::Keys(drag)) =
            self.editing.operation.as_ref().map(|operation| &operation.kind)
        {
            return Arc::clone(&drag.rows);
        }
        let Some(scene) = &self.scene else { return Arc::default() };
        let t = self.transport.time(scene);
        let active = self.selection.object_in(scene).or(scene.actors().next());
        let timeline = active.and_then(|id| scene.objects[id].performance.timeline.as_ref());
        let cues = timeline.iter().flat_map(|timeline| timeline.cues.iter().chain(&timeline.layers));
        let inputs = RowInputs {
            scene: Arc::downgrade(scene),
            active,
            bone: self.selection.bone_in(scene).map(|bone| bone.bone),
            playing: cues.map(|cue| cue.weight(t) > 0.0).collect(),
        };
        match &self.timeline.rows {
            Some((old, rows))
                if old.scene.ptr_eq(&inputs.scene)
                    && (old.active, old.bone, &old.playing)
                        == (inputs.active, inputs.bone, &inputs.playing) =>
            {
                Arc::clone(rows)
            }
            _ => {
                let rows = Arc::new(Rows::of(scene, inputs.active, inputs.bone, t));
                self.timeline.rows = Some((inputs, Arc::clone(&rows)));
                rows
            }
        }
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    transport_bar::show(ui, app);
    let (area, _) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let Some(scene) = app.scene.clone() else { return };
    let (top, body) = area.split_top_bottom_at_y(area.top() + RULER_HEIGHT);
    let left = area.left() + NAME_WIDTH.min(0.3 * area.width());
    let across = (left..=area.right()).into();
    let window = app.timeline.axis.map_or_else(|| TimeWindow::around_film(&scene), |axis| axis.window);
    let mut axis = TimeAxis { window, across };
    let t = app.transport.time(&scene);
    if app.timeline.shown_time.replace(t) != Some(t) {
        axis.reveal(t);
    }

    axis::show_ruler(ui, app, &scene, top.with_min_x(left), &mut axis);
    app.timeline.axis = Some(axis);
    if app.timeline.shows_curves {
        curves::show(ui, app, &scene, body, &mut axis);
    } else {
        dope_sheet::show(ui, app, &scene, body, &mut axis);
    }
    // A command in a menu here may have asked for the whole film again.
    app.timeline.axis = app.timeline.axis.and(Some(axis));
    let timed = Rect::from_x_y_ranges(across, area.y_range());
    axis::paint_playhead(&ui.painter_at(timed), timed, axis.x(app.transport.time(&scene)));
}
