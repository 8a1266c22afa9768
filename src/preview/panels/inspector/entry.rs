//! The subtitle, title, emitter, sound or cue whose bar is selected.

use eframe::egui::Ui;

use super::fields::{self, FACTOR, SECONDS};
use crate::edit::NewValue;
use crate::edit::keys::{self, KeyTimes, ListName};
use crate::json::patch::number_of;
use crate::preview::app::App;
use crate::preview::timeline::{KeyId, Rows};

pub fn show(ui: &mut Ui, app: &mut App, rows: &Rows, key: KeyId) {
    let Some(entry) = rows.json(key) else { return };
    let key_ref = rows.key_ref(key);
    let fade = ("Fade", "fade", 0.0, SECONDS);
    let numbers = match rows.lists[key.list].name {
        ListName::Cues(_) => {
            vec![("Speed", "speed", 1.0, FACTOR), ("Offset", "offset", 0.0, SECONDS.within(-1e5..=1e5)), fade]
        }
        ListName::OfScene("audio") => vec![("Gain", "gain", 1.0, FACTOR.within(0.0..=100.0)), fade],
        ListName::OfScene("titles") => vec![fade],
        ListName::OfScene("particles") => vec![("Scale", "scale", 1.0, FACTOR.within(0.01..=1e3))],
        _ => Vec::new(),
    };
    let mut change = None;
    if let Some(text) = entry.field("text") {
        change = fields::text(ui, "Text", &text.text()).map(|(id, text)| (id, "text", NewValue::Text(text)));
    }
    for (label, field, default, unit) in numbers {
        // A `speed` of `auto` is no number.
        if let Some(value) = entry.field(field).map_or(Some(default), number_of)
            && let Some((id, value)) = fields::number(ui, label, value, unit)
        {
            change = Some((id, field, NewValue::Number(value)));
        }
    }
    if let Some((id, field, value)) = change {
        app.revise(id, |transaction, _| transaction.set(&key_ref.address(), field, &value));
    }

    let has_end = entry.field("until").is_some()
        || matches!(rows.lists[key.list].name, ListName::OfScene("subtitles" | "titles"));
    let bar = rows.rows.iter().flat_map(|row| &row.bars).find(|bar| bar.entry == Some(key));
    if let Some(span) = bar.map(|bar| &bar.span).filter(|span| has_end && span.end.is_finite())
        && let Some((id, seconds)) =
            fields::number(ui, "Lasts", span.end - span.start, SECONDS.within(0.01..=1e5))
    {
        app.revise(id, |transaction, moment| {
            keys::set_until(transaction, &key_ref, span.start + seconds, KeyTimes::in_scene(moment.scene))
        });
    }
}
