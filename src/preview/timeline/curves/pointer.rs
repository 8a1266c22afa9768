//! The pointer in the curve view. It selects keys, and drags their values and the handles of their eases.

use eframe::egui::{PointerButton, Pos2, Rect, Response, Ui, Vec2};

use super::{Drag, Graph, Grip, REACH};
use crate::anim::Ease;
use crate::document::ease_source;
use crate::edit::NewValue;
use crate::edit::keys::{ChannelKey, KeyRef};
use crate::preview::app::App;
use crate::preview::timeline::rows::KeyId;
use crate::scene::Scene;

impl Graph<'_> {
    pub(super) fn follow_pointer(&self, ui: &Ui, app: &mut App, scene: &Scene, response: &Response) {
        let (is_added, pressed_at) = ui.input(|input| (input.modifiers.shift, input.pointer.press_origin()));
        let Some(pointer) = response.interact_pointer_pos() else {
            app.timeline.curves.drag = None;
            return;
        };
        let select = |app: &mut App, keys: Vec<KeyId>| {
            if !is_added {
                app.timeline.selected.clear();
            }
            app.timeline.selected.add(self.rows, keys);
        };
        if response.clicked() || response.secondary_clicked() {
            match self.point_at(pointer) {
                Some((key, _))
                    if response.secondary_clicked()
                        && app.timeline.selected.contains(self.rows, self.id(key)) => {}
                Some((key, _)) => select(app, vec![self.id(key)]),
                None if response.clicked() => {
                    select(app, Vec::new());
                    app.transport.seek((self.axis.time(pointer.x) * scene.fps()).round() as i64, scene);
                }
                None => {}
            }
        }
        if let Some(pressed_at) = pressed_at.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            let handle = self.handles(app).into_iter().find(|(_, place)| place.distance(pressed_at) < REACH);
            let grip = match (handle, self.point_at(pressed_at)) {
                (Some((handle, _)), _) => handle,
                (None, Some((key, component))) => {
                    select(app, vec![self.id(key)]);
                    Grip::Value { keys: self.with_seam(key), component, start: key.value }
                }
                (None, None) => Grip::Box,
            };
            app.timeline.box_corner = Some(pressed_at);
            app.timeline.curves.drag = Some(Drag { values: self.values.clone(), grip });
        }
        let Some((drag, pressed_at)) = app.timeline.curves.drag.take().zip(app.timeline.box_corner) else {
            return;
        };
        if response.dragged() {
            if response.drag_started() || response.drag_delta() != Vec2::ZERO {
                self.apply(app, response, &drag.grip, pressed_at, pointer);
            }
            app.timeline.curves.drag = Some(drag);
        } else if let Grip::Box = drag.grip {
            let area = Rect::from_two_pos(pressed_at, pointer);
            let inside = self.points().filter(|&(key, component)| area.contains(self.place(key, component)));
            select(app, inside.map(|(key, _)| self.id(key)).collect());
        }
    }

    /// The key, and in a loop the one at the other end if that has its value.
    fn with_seam(&self, key: &ChannelKey) -> Vec<KeyRef> {
        let period = self.rows.lists[self.list].style.period;
        let is_other_end =
            |other: &ChannelKey| period.is_some_and(|period| ((other.t - key.t).abs() - period).abs() < 1e-3);
        let keys = self
            .channel
            .keys
            .iter()
            .filter(|other| other.index == key.index || is_other_end(other) && other.value == key.value);
        keys.map(|key| self.rows.key_ref(self.id(key))).collect()
    }

    fn apply(&self, app: &mut App, response: &Response, grip: &Grip, pressed_at: Pos2, pointer: Pos2) {
        match grip {
            Grip::Value { keys, component, start } => {
                let step = libm::exp10(libm::log10(self.per_point()).floor());
                let mut value = *start;
                value[*component] +=
                    (f64::from(pressed_at.y - pointer.y) * self.per_point() / step).round() * step;
                let new =
                    if self.field.is_vector { NewValue::Vector(value) } else { NewValue::Number(value.x) };
                app.revise(response.id, |transaction, _| {
                    keys.iter().try_for_each(|key| transaction.set(&key.address(), self.field.name, &new))
                });
            }
            &Grip::Handle { ref key, mut handles, which, from, to } => {
                let share = (pointer - from) / (to - from);
                let hundredths =
                    |share: f32| if share.is_finite() { (share * 100.0).round() / 100.0 } else { 0.0 };
                handles[which] = hundredths(share.x).clamp(0.0, 1.0);
                handles[which + 1] =
                    hundredths(share.y).clamp(-Ease::MAX_HANDLE as f32, Ease::MAX_HANDLE as f32);
                let ease = NewValue::Source(ease_source(Ease::Bezier(handles)));
                app.revise(response.id, |transaction, _| transaction.set(&key.address(), "ease", &ease));
            }
            Grip::Box => {}
        }
    }
}
