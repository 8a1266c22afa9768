//! Sets values at given times: in the key that is there, or else in a new one at its place in the list.

use std::collections::BTreeMap;

use super::times::{KeyTimes, key_time};
use crate::edit::value::NewValue;
use crate::json::patch::{Node, Patch};
use crate::json::writer;

pub struct NewKey {
    pub t: f64,
    pub field: &'static str,
    pub value: NewValue,
}

/// The keys for a field that has none yet. A lone key would hold through the whole film, so the `old` value is keyed on
/// either side: at the nearest of the `other_times` that things are keyed at, or at the start.
pub fn first_keys(key: NewKey, old: &NewValue, other_times: &[f64], tolerance: f64) -> Vec<NewKey> {
    let times = || other_times.iter().copied();
    let before = times().chain([0.0]).filter(|&t| t < key.t - tolerance).reduce(f64::max);
    let after = times().filter(|&t| t > key.t + tolerance).reduce(f64::min);
    let mut keys = Vec::new();
    if key.value != *old {
        keys.extend(before.into_iter().chain(after).map(|t| NewKey {
            t,
            field: key.field,
            value: old.clone(),
        }));
    }
    keys.push(key);
    keys
}

/// Where a value goes: into the key of an index, or into a new key at a time.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Existing(usize),
    New(f64),
}

/// Of two values for one field at one time, the later counts. Call it once at most for a list.
pub fn write(patch: &mut Patch, list: Node, keys: &[NewKey], times: KeyTimes) {
    let items = list.items();
    let mut slots: Vec<(Slot, Vec<&NewKey>)> = Vec::new();
    for key in keys {
        let slot = slot_for(key, &items, &slots, times);
        match slots.iter_mut().find(|(other, _)| *other == slot) {
            Some((_, values)) => {
                values.retain(|other| other.field != key.field);
                values.push(key);
            }
            None => slots.push((slot, vec![key])),
        }
    }
    let time = |slot: Slot| if let Slot::New(t) = slot { t } else { 0.0 };
    slots.sort_by(|a, b| time(a.0).total_cmp(&time(b.0)));

    // By the index of the key that they go before.
    let mut new_keys: BTreeMap<usize, Vec<String>> = BTreeMap::new();
    for (slot, values) in slots {
        match slot {
            Slot::Existing(index) => {
                for key in values {
                    key.value.write(patch, items[index], key.field);
                }
            }
            Slot::New(t) => {
                let is_earlier = |key: &Node| times.of(key.json).is_some_and(|other| other <= t);
                let next = items.iter().rposition(is_earlier).map_or(0, |index| index + 1);
                // With the ease of the key before, a run of stepped keys stays stepped.
                let ease = items[..next].last().and_then(|key| key.field("ease"));
                let ease = ("ease", ease.map(|ease| patch.source(ease).to_owned()));
                let fields = values.iter().map(|key| (key.field, key.value.source())).chain([ease]);
                new_keys
                    .entry(next)
                    .or_default()
                    .push(writer::one_line([("t", Some(t.to_string()))].into_iter().chain(fields)));
            }
        }
    }
    for (next, sources) in new_keys {
        match items.get(next) {
            Some(&next) => sources.iter().for_each(|source| patch.insert_before(next, source)),
            None => patch.add_lines(list, &sources),
        }
    }
}

/// A key that has the field already is the best, since it is the one that shows.
fn slot_for(key: &NewKey, items: &[Node], taken: &[(Slot, Vec<&NewKey>)], times: KeyTimes) -> Slot {
    let with_field: Vec<_> =
        (0..items.len()).filter(|&index| items[index].field(key.field).is_some()).collect();
    let existing = times
        .find(with_field.iter().map(|&index| items[index].json), key.t)
        .map(|found| with_field[found])
        .or_else(|| times.find(items.iter().map(|item| item.json), key.t));
    let is_near = |slot: &Slot| matches!(slot, Slot::New(t) if (t - key.t).abs() <= times.tolerance);
    let new = || taken.iter().map(|&(slot, _)| slot).find(is_near).unwrap_or(Slot::New(key_time(key.t)));
    existing.map_or_else(new, Slot::Existing)
}
