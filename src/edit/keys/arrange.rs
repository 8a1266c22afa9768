//! Moves keys in time, adds them and deletes them. A list of keys stays in order of time.

use std::collections::{BTreeSet, HashMap};

use super::times::{KeyTimes, key_time};
use super::{KeyList, KeyRef, ListKind};
use crate::base::error::{Error, Result};
use crate::edit::NewValue;
use crate::edit::motion::{self, Reach};
use crate::edit::transaction::Transaction;
use crate::json::patch::{Node, Patch};
use crate::json::{Type, is_user_field, same_word};

/// Keys this many seconds apart are at one time, but for the rounding of what is written.
const SAME_TIME: f64 = 2e-4;

/// Each list once, with the index of each of its keys and what goes with that.
pub(super) fn by_list<'a, T>(
    keys: impl IntoIterator<Item = (&'a KeyRef, T)>,
) -> Vec<(&'a KeyList, Vec<(usize, T)>)> {
    let mut lists: Vec<(_, Vec<_>)> = Vec::new();
    let mut places = HashMap::new();
    for (key, value) in keys {
        let place = *places.entry(&key.list).or_insert(lists.len());
        if place == lists.len() {
            lists.push((&key.list, Vec::new()));
        }
        lists[place].1.push((key.index, value));
    }
    lists
}

/// Gives each key its new time, and says where the keys then are. A key replaces the values of one that it lands on.
pub fn retime(
    transaction: &mut Transaction,
    moves: &[(KeyRef, f64)],
    times: KeyTimes,
) -> Result<Vec<KeyRef>> {
    let lists = by_list(moves.iter().map(|(key, t)| (key, *t)));
    let mut motions: HashMap<_, Reach> = HashMap::new();
    let mut moved = Vec::new();
    for ((list, moves), reach) in lists.iter().zip(set_times(transaction, &lists, times)?) {
        if list.kind == ListKind::Track {
            let known = motions.entry(list.motion()).or_insert(reach);
            *known = Reach { left: known.left.max(reach.left), reached: known.reached.max(reach.reached) };
        }
        moved.extend(settle(transaction, list, moves.iter().map(|&(index, _)| index).collect(), times)?);
    }
    for (motion, reach) in motions {
        motion::fit_duration(transaction, &motion, reach, times)?;
    }
    Ok(moved)
}

/// Adds keys to a list, each at a time and from its JSON, and says where they then are.
pub(super) fn add(
    transaction: &mut Transaction,
    list: &KeyList,
    keys: &[(f64, String)],
    times: KeyTimes,
) -> Result<Vec<KeyRef>> {
    let first = transaction.patch(&list.address, |patch, node| {
        if node.json.kind() != Type::Array {
            return Err(Error::failed("those keys cannot go there, since it is no longer a list of keys"));
        }
        patch.add_lines(node, &Vec::from_iter(keys.iter().map(|(_, source)| source.clone())));
        Ok(node.items().len())
    })?;
    let moves = (first..).zip(keys.iter().map(|&(t, _)| t)).collect();
    let reach = set_times(transaction, &[(list, moves)], times)?[0];
    if list.kind == ListKind::Track {
        motion::fit_duration(transaction, &list.motion(), Reach::to(reach.reached), times)?;
    }
    settle(transaction, list, (first..first + keys.len()).collect(), times)
}

/// A list that is left empty goes too, unless something needs it.
pub fn delete(transaction: &mut Transaction, keys: &[KeyRef]) -> Result<()> {
    let mut lists = by_list(keys.iter().map(|key| (key, ())));
    // A cue may hold a track, so the track goes first.
    lists.sort_by_key(|(list, _)| list.kind == ListKind::Entries);
    for (list, indices) in lists {
        remove_items(transaction, list, indices.iter().map(|&(index, ())| index).collect())?;
        if list.kind != ListKind::Camera {
            remove_if_empty(transaction, list)?;
        }
    }
    Ok(())
}

/// Gives the reach of each list's keys. Lists of one file share a patch, since each patch costs a reading of the file.
fn set_times(
    transaction: &mut Transaction,
    lists: &[(&KeyList, Vec<(usize, f64)>)],
    times: KeyTimes,
) -> Result<Vec<Reach>> {
    let mut reaches = Vec::new();
    for of_one_file in lists.chunk_by(|a, b| a.0.address.file == b.0.address.file) {
        transaction.patch(&of_one_file[0].0.address, |patch, _| {
            for (list, moves) in of_one_file {
                let items = patch.root.at(&list.address.pointer).map_or(Vec::new(), Node::items);
                reaches.push(set_times_in(patch, &items, moves, times));
            }
            Ok(())
        })?;
    }
    Ok(reaches)
}

fn set_times_in(patch: &mut Patch, items: &[Node], moves: &[(usize, f64)], times: KeyTimes) -> Reach {
    let mut reach = Reach::to(0.0);
    for &(index, t) in moves {
        let Some((&key, old)) = items.get(index).and_then(|key| Some((key, times.of(key.json)?))) else {
            continue;
        };
        reach = Reach { left: reach.left.max(old), reached: reach.reached.max(t) };
        if key_time(old) != key_time(t) {
            times.set(patch, key, "t", t);
            if let Some(until) = key.field("until").and_then(|until| times.value(until.json)) {
                times.set(patch, key, "until", until + t - old);
            }
        }
    }
    reach
}

/// Clears the way for the keys that have arrived, and sorts the list.
fn settle(
    transaction: &mut Transaction,
    list: &KeyList,
    mut arrived: BTreeSet<usize>,
    times: KeyTimes,
) -> Result<Vec<KeyRef>> {
    if list.kind != ListKind::Entries {
        let covered = clear_covered_fields(transaction, list, &arrived, times)?;
        arrived = renumbered(&arrived, &covered);
        remove_items(transaction, list, covered)?;
        let order = sort(transaction, list, times)?;
        arrived = (0..order.len()).filter(|&index| arrived.contains(&order[index])).collect();
    }
    Ok(arrived.into_iter().map(|index| list.key(index)).collect())
}

/// Takes from each key the fields that a newcomer at its time gives. Gives the keys that have no other.
fn clear_covered_fields(
    transaction: &mut Transaction,
    list: &KeyList,
    arrived: &BTreeSet<usize>,
    times: KeyTimes,
) -> Result<BTreeSet<usize>> {
    let mut covered_keys = BTreeSet::new();
    let mut covered_fields = Vec::new();
    transaction.patch(&list.address, |_, node| {
        let items = node.items();
        let key_times: Vec<_> = items.iter().map(|key| times.of(key.json).unwrap_or(f64::NAN)).collect();
        let mut newcomers: Vec<_> =
            arrived.iter().filter_map(|&index| Some((*key_times.get(index)?, index))).collect();
        newcomers.sort_by(|a, b| a.0.total_cmp(&b.0));
        for index in (0..items.len()).filter(|index| !arrived.contains(index)) {
            let t = key_times[index];
            let nearest = newcomers.get(newcomers.partition_point(|&(other, _)| other < t - SAME_TIME));
            let Some(&(_, newcomer)) = nearest.filter(|&&(other, _)| other < t + SAME_TIME) else { continue };
            let (covered, kept): (Vec<_>, Vec<_>) =
                value_names(items[index]).partition(|name| items[newcomer].field(name).is_some());
            // A camera key gives every value, if only by repeating the one before.
            if kept.is_empty() || list.kind == ListKind::Camera {
                covered_keys.insert(index);
            } else {
                covered_fields.extend(covered.into_iter().map(|name| (index, name)));
            }
        }
        Ok(())
    })?;
    for (index, name) in covered_fields {
        transaction.set(&list.key(index).address(), &name, &NewValue::Absent)?;
    }
    Ok(covered_keys)
}

fn value_names(key: Node) -> impl Iterator<Item = String> {
    let names = key.members().map(|(name, _)| name.text().into_owned());
    names.filter(|name| !is_user_field(name) && !same_word(name, "t") && !same_word(name, "ease"))
}

/// Gives the old index of the key at each place.
fn sort(transaction: &mut Transaction, list: &KeyList, times: KeyTimes) -> Result<Vec<usize>> {
    let order = transaction.patch(&list.address, |patch, node| {
        let items = node.items();
        let key_times: Vec<_> = items.iter().map(|key| times.of(key.json).unwrap_or(0.0)).collect();
        let mut order: Vec<_> = (0..items.len()).collect();
        order.sort_by(|&a, &b| key_times[a].total_cmp(&key_times[b]));
        patch.reorder(&items, &order);
        Ok(order)
    })?;
    // Only the first key may leave out its time.
    transaction.patch(&list.address, |patch, node| {
        for key in node.items().into_iter().skip(1).filter(|key| key.field("t").is_none()) {
            patch.add_field(key, "t", "0");
        }
        Ok(())
    })?;
    Ok(order)
}

/// Neighbours share a comma, so each patch takes out no two that are side by side.
fn remove_items(transaction: &mut Transaction, list: &KeyList, mut indices: BTreeSet<usize>) -> Result<()> {
    while !indices.is_empty() {
        let mut now = BTreeSet::new();
        for &index in &indices {
            if index == 0 || !now.contains(&(index - 1)) {
                now.insert(index);
            }
        }
        transaction.patch(&list.address, |patch, node| {
            let items = node.items();
            for key in now.iter().filter_map(|&index| items.get(index)) {
                patch.remove(node, *key);
            }
            Ok(())
        })?;
        indices = renumbered(&(&indices - &now), &now);
    }
    Ok(())
}

/// The indices that these elements have once some others have been removed.
fn renumbered(indices: &BTreeSet<usize>, removed: &BTreeSet<usize>) -> BTreeSet<usize> {
    let removed = Vec::from_iter(removed);
    indices.iter().map(|&index| index - removed.partition_point(|&&other| other < index)).collect()
}

fn remove_if_empty(transaction: &mut Transaction, list: &KeyList) -> Result<()> {
    transaction.patch(&list.address.parent(), |patch, owner| {
        let Some(node) = patch.root.at(&list.address.pointer) else { return Ok(()) };
        let is_this = |member: &Node| member.json.index() == node.json.index();
        let Some((name, _)) = owner.members().find(|(_, member)| is_this(member)) else { return Ok(()) };
        let is_copied = owner.members().any(|(_, track)| {
            track.json.kind() == Type::Object
                && track
                    .field("mirror")
                    .or(track.field("copy"))
                    .is_some_and(|original| same_word(&original.json.text(), &name.text()))
        });
        let is_blank = patch.source(node).trim_matches(['[', ']']).trim().is_empty();
        if is_blank && !is_copied {
            patch.remove(owner, node);
        }
        Ok(())
    })
}
