//! Lists, tables of names, and lists of keys.

use std::marker::PhantomData;

use super::Value;
use crate::anim::Ease;
use crate::document::field::{Entries, Origin, Reader, Record, Shape, Visit};
use crate::json::{Json, Located, Type, writer};

/// A list. The items that cannot be read are left out.
impl<V: Value> Value for Vec<V> {
    type Output = Vec<V::Output>;

    fn shape() -> Shape {
        V::shape().list()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        Some(reader.items::<V>(json))
    }

    fn write(items: &Self::Output) -> Option<String> {
        writer::list(items.iter().filter_map(V::write))
    }

    fn fallback() -> Option<Self::Output> {
        Some(Vec::new())
    }

    fn visit(items: &mut Self::Output, visitor: &mut dyn Visit, origin: Origin) {
        for item in items {
            V::visit(item, visitor, origin);
        }
    }
}

/// A list whose only item needs no brackets. That item must be text, unless `ANY_ITEM` is true.
pub struct OneOrList<V, const ANY_ITEM: bool = false>(PhantomData<V>);

/// A list of objects whose only item needs no brackets.
pub type OneOrMore<V> = OneOrList<V, true>;

impl<V: Value, const ANY_ITEM: bool> Value for OneOrList<V, ANY_ITEM> {
    type Output = Vec<V::Output>;

    fn shape() -> Shape {
        V::shape().or(V::shape().list())
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        let is_one = json.kind() == Type::String || ANY_ITEM && json.kind() != Type::Array;
        if is_one { Some(vec![V::read(reader, json)?]) } else { Vec::<V>::read(reader, json) }
    }

    fn write(items: &Self::Output) -> Option<String> {
        Vec::<V>::write(items)
    }

    fn fallback() -> Option<Self::Output> {
        Some(Vec::new())
    }

    fn visit(items: &mut Self::Output, visitor: &mut dyn Visit, origin: Origin) {
        Vec::<V>::visit(items, visitor, origin);
    }
}

/// An object whose keys are the user's names.
pub struct Table<V>(PhantomData<V>);

pub trait TableEntry: Value {
    /// A table of these, for the message that asks for one.
    const EXAMPLE: &str;
}

impl<V: TableEntry> Value for Table<V> {
    type Output = Vec<(Located<String>, V::Output)>;

    fn shape() -> Shape {
        V::shape().table()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        let entries = reader.table(json, V::EXAMPLE).into_iter();
        let entry = |(name, value)| Some((Located::<String>::read(reader, name)?, V::read(reader, value)?));
        Some(entries.filter_map(entry).collect())
    }

    fn write(entries: &Self::Output) -> Option<String> {
        writer::object(entries.iter().map(|(name, value)| (name.value.as_str(), V::write(value))))
    }

    fn fallback() -> Option<Self::Output> {
        Some(Vec::new())
    }

    fn visit(entries: &mut Self::Output, visitor: &mut dyn Visit, origin: Origin) {
        for (_, value) in entries {
            V::visit(value, visitor, origin);
        }
    }
}

/// A list of records with a time `t`, which only the first may leave out.
pub struct Keyed<R>(PhantomData<R>);

impl<R: Record + Value<Output = R>> Value for Keyed<R> {
    type Output = Vec<R>;

    fn shape() -> Shape {
        R::shape().list()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Vec<R>> {
        let mut keys = Vec::new();
        reader.keys(json, |key| keys.push(key));
        Some(keys)
    }

    fn write(keys: &Vec<R>) -> Option<String> {
        Vec::<R>::write(keys)
    }

    fn fallback() -> Option<Vec<R>> {
        Some(Vec::new())
    }

    fn visit(keys: &mut Vec<R>, visitor: &mut dyn Visit, origin: Origin) {
        Vec::<R>::visit(keys, visitor, origin);
    }
}

/// The times and values of one curve, in any order.
pub type Keys<V> = Vec<(f64, V)>;
/// The times of the keys that have an `ease`, with that ease.
pub type Eases = Keys<Ease>;

/// Adds a key's value to its curve, if the key gives one.
pub fn push_key<V>(curve: &mut Keys<V>, t: f64, value: Option<V>) {
    if let Some(value) = value {
        curve.push((t, value));
    }
}

/// Joins separate curves into one list of keys, for writing. Values at one time share a key, but for the two sides of
/// a jump.
pub struct KeyMerger<R> {
    /// In the order of time.
    keys_by_time: Vec<(f64, Vec<R>)>,
    empty_key: fn(f64) -> R,
}

impl<R: Record> KeyMerger<R> {
    pub fn new(empty_key: fn(f64) -> R) -> Self {
        Self { keys_by_time: Vec::new(), empty_key }
    }

    /// `field` picks the curve's field of a key.
    pub fn with<V: Clone>(mut self, curve: &[(f64, V)], field: fn(&mut R) -> &mut Option<V>) -> Self {
        for (t, value) in curve {
            let index = self.keys_by_time.partition_point(|(earlier, _)| earlier < t);
            if self.keys_by_time.get(index).is_none_or(|(time, _)| time != t) {
                self.keys_by_time.insert(index, (*t, Vec::with_capacity(1)));
            }
            let keys = &mut self.keys_by_time[index].1;
            let free = keys.iter_mut().position(|key| field(key).is_none()).unwrap_or(keys.len());
            if free == keys.len() {
                keys.push((self.empty_key)(*t));
            }
            *field(&mut keys[free]) = Some(value.clone());
        }
        self
    }

    /// `None` if there are no keys.
    pub fn into_text(self) -> Option<String> {
        let keys = self.keys_by_time.into_iter().flat_map(|(_, keys)| keys);
        writer::list(keys.map(|key| Entries::of(&key).into_text()))
    }
}
