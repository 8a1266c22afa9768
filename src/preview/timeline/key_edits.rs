//! The commands on keys: selecting, copying, pasting, deleting and easing them, and going from one to the next.

use eframe::egui::Id;

use super::rows::{KeyId, Rows};
use crate::anim::Ease;
use crate::document::{ease_source, written_ease};
use crate::edit::NewValue;
use crate::edit::keys::{self, CopiedKey, ListKind};
use crate::preview::app::App;
use crate::preview::message::Status;
use crate::preview::selection::Selection;
use crate::scene::Scene;

/// The ease of the span after a key: its own, or else that of its list.
pub fn ease_of(rows: &Rows, key: KeyId) -> Ease {
    rows.json(key).and_then(written_ease).unwrap_or(rows.lists[key.list].style.ease)
}

/// Those that can have an ease.
pub fn easable(rows: &Rows, mut keys: Vec<KeyId>) -> Vec<KeyId> {
    keys.retain(|key| rows.lists[key.list].list.kind != ListKind::Entries);
    keys
}

impl App {
    /// Selects every key of the rows that show, or none if they all are already.
    pub fn select_all_keys(&mut self) {
        let rows = self.rows();
        let shown: Vec<_> = match rows.row_of(&self.selection) {
            Some(row) if self.timeline.shows_curves => rows.keys_of(row).map(|(key, _)| key).collect(),
            _ => easable(&rows, rows.all_keys().map(|(key, _)| key).collect()),
        };
        let has_all = shown.iter().all(|&key| self.timeline.selected.contains(&rows, key));
        self.timeline.selected.clear();
        if !has_all {
            self.timeline.selected.add(&rows, shown);
        }
    }

    /// Goes to the next or the previous key of what is chosen: of the whole actor, for a bone.
    pub fn seek_key(&mut self, scene: &Scene, direction: i8) {
        let rows = self.rows();
        let owner =
            |selection: &Selection| selection.object_in(scene).map_or(selection.clone(), Selection::Object);
        let is_wanted = |selection: &Option<Selection>| {
            self.selection == Selection::Nothing
                || selection.as_ref().is_some_and(|own| owner(own) == owner(&self.selection))
        };
        let keys = rows.rows.iter().filter(|row| is_wanted(&row.selection)).flat_map(|row| rows.keys_of(row));
        let now = i64::from(self.transport.frame_number(scene));
        let ahead = keys.map(|(_, t)| ((t * scene.fps()).round() as i64 - now) * i64::from(direction));
        if let Some(frames) = ahead.filter(|&frames| frames > 0).min() {
            self.transport.step(frames * i64::from(direction), scene);
        }
    }

    pub fn copy_selected_keys(&mut self) -> Option<Vec<CopiedKey>> {
        let rows = self.rows();
        let keys = self.timeline.selected.in_rows(&rows);
        let first = keys.iter().map(|&key| rows.time(key)).reduce(f64::min)?;
        let copy = |&key: &KeyId| {
            let source = rows.json(key)?.raw().to_owned();
            Some(CopiedKey { list: rows.lists[key.list].name.clone(), source, delay: rows.time(key) - first })
        };
        Some(keys.iter().filter_map(copy).collect())
    }

    /// They go into the rows that they came from, with the first of them at the playhead.
    pub fn paste_keys(&mut self, copied: &[CopiedKey]) {
        if let Some(keys) =
            self.edit(|transaction, moment| keys::paste(transaction, moment.scene, moment.t, copied))
        {
            self.timeline.selected = keys.into_iter().collect();
        }
    }

    pub fn delete_selected_keys(&mut self) {
        let rows = self.rows();
        self.delete_keys(&rows, &self.timeline.selected.in_rows(&rows));
    }

    pub fn delete_keys_at_playhead(&mut self, scene: &Scene) {
        let rows = self.rows();
        let now = self.transport.time(scene);
        let keys = rows.row_of(&self.selection).into_iter().flat_map(|row| {
            let now = row.lists.first().map_or(now, |&list| rows.lists[list].in_shown_cycle(now));
            rows.keys_of(row).filter(move |(_, t)| (t - now).abs() * scene.fps() < 0.5)
        });
        let keys: Vec<_> = keys.map(|(key, _)| key).collect();
        if keys.is_empty() {
            self.status = Status::info("There is no key here to delete");
        } else {
            self.delete_keys(&rows, &keys);
        }
    }

    /// `None` leaves the keys with the ease of their motion, path or camera.
    pub fn set_ease(&mut self, id: Id, ease: Option<Ease>) {
        let rows = self.rows();
        let keys = easable(&rows, self.timeline.selected.in_rows(&rows));
        let keys: Vec<_> = keys.into_iter().map(|key| rows.key_ref(key)).collect();
        let value = ease.map_or(NewValue::Absent, |ease| NewValue::Source(ease_source(ease)));
        self.revise(id, |transaction, _| keys::set_all(transaction, &keys, "ease", &value));
    }

    fn delete_keys(&mut self, rows: &Rows, keys: &[KeyId]) {
        let keys: Vec<_> = keys.iter().map(|&key| rows.key_ref(key)).collect();
        if self.edit(|transaction, _| keys::delete(transaction, &keys)).is_some() {
            self.timeline.selected.clear();
        }
    }
}
