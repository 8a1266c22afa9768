//! Declares a kind of JSON object, with one line for each field.

use std::marker::PhantomData;

use super::{Members, Origin, Reader, Shape, Value, Visit};
use crate::json::{Place, writer};

/// Makes a struct, and its reader, writer, schema, hints and walk.
///
/// ```text
/// record! {
///     /// What the object is. This comment and those on the fields go in the schema and the reference.
///     pub struct Lamp as "lamp" {
///         /// A field with a default. Its value is read, checked and written by `Share`.
///         "flicker" => flicker: Share = 0.0,
///         /// A field that may be left out. The default is 10.
///         "range" => range: Option<Length>,
///         /// A required field, since its type has no fallback. Found elsewhere, "it belongs in a lamp".
///         "bulb" => bulb: String; hint "a lamp",
///         material: Group<MaterialOverride>,
///         place: Here,
///     }
///     check check_lamp;
///     holder attach;
/// }
/// ```
///
/// - `as "lamp"` names it in the schema, and makes it a [`Value`]. A record without a name is a [`Group`], or is read by
///   a `Value` of its own.
/// - `impl Lamp` in place of `pub struct Lamp` declares the fields of a struct that another module defines.
/// - `check` names a function for the rules between fields. It runs if every required field was read.
/// - `holder` names the field that, if it is given, makes the object's points relative to something else.
macro_rules! record {
    (
        $(#[doc = $about:literal])* $(#[derive($($derive:ident),*)])?
        pub struct $name:ident $(as $title:literal)? { $($lines:tt)* } $($options:tt)*
    ) => {
        record!(@struct $(#[doc = $about])* $(#[derive($($derive),*)])? $name { $($lines)* });
        record!($(#[doc = $about])* impl $name $(as $title)? { $($lines)* } $($options)*);
    };
    (
        @struct $(#[$attribute:meta])* $name:ident {
            $($(#[doc = $doc:literal])* $($key:literal =>)? $field:ident: $rule:ty $(= $default:expr)? $(; hint $home:expr)?,)*
        }
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $($(#[doc = $doc])* pub $field: <$rule as Member>::Stored,)*
        }
    };
    (
        $(#[doc = $about:literal])*
        impl $name:ident $(as $title:literal)? {
            $($(#[doc = $doc:literal])* $($key:literal =>)? $field:ident: $rule:ty $(= $default:expr)? $(; hint $home:expr)?,)*
        }
        $(check $check:expr;)?
        $(holder $holder:ident;)?
    ) => {
        impl Record for $name {
            fn form() -> &'static Form {
                static FORM: std::sync::LazyLock<Form> = std::sync::LazyLock::new(|| {
                    let mut form = Form { name: concat!($($title)?), about: concat!($($about),*), fields: Vec::new() };
                    $(
                        let line = Line { key: concat!($($key)?), about: concat!($($doc),*), home: record!(@option $($home)?) };
                        <$rule>::declare(line, record!(@option $($default)?), &mut form.fields);
                    )*
                    form
                });
                &FORM
            }

            fn defaults() -> Option<Self> {
                Some(Self { $($field: <$rule>::or_default(None, record!(@option $($default)?))?,)* })
            }

            fn read_fields(reader: &mut Reader, members: &Members) -> Option<Self> {
                // Every field is read before any can fail the record, so that each mistake is reported.
                $(let $field = <$rule>::read_member(reader, members, concat!($($key)?));)*
                let record = Self { $($field: <$rule>::or_default($field, record!(@option $($default)?))?,)* };
                $(
                    let mut record = record;
                    $check(&mut record, reader, members);
                )?
                Some(record)
            }

            fn write_fields(&self, entries: &mut Entries) {
                $(<$rule>::write_member(&self.$field, concat!($($key)?), record!(@option $($default)?), entries);)*
            }

            fn visit_fields(&mut self, visitor: &mut dyn Visit, origin: Origin) {
                $(let origin = if self.$holder.is_some() { Origin::Holder } else { origin };)?
                $(<$rule>::visit_member(&mut self.$field, visitor, origin);)*
            }
        }

        record!(@value $name $($title)?);
    };
    (@value $name:ident) => {};
    (@value $name:ident $title:literal) => {
        impl Value for $name {
            type Output = Self;

            fn shape() -> Shape {
                Shape::Record(Self::form())
            }

            fn read(reader: &mut Reader, json: $crate::json::Json) -> Option<Self> {
                let members = reader.members(json, Self::form())?;
                reader.record(&members)
            }

            fn write(record: &Self) -> Option<String> {
                Some(Entries::of(record).into_text())
            }

            fn visit(record: &mut Self, visitor: &mut dyn Visit, origin: Origin) {
                record.visit_fields(visitor, origin);
            }
        }
    };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
}
pub(crate) use record;

/// A struct whose fields [`record!`] has declared.
pub trait Record: Sized {
    fn form() -> &'static Form;
    /// What an empty object gives. `None` if a field is required.
    fn defaults() -> Option<Self>;
    /// `None` if a required field is missing or unreadable.
    fn read_fields(reader: &mut Reader, members: &Members) -> Option<Self>;
    fn write_fields(&self, entries: &mut Entries);
    fn visit_fields(&mut self, visitor: &mut dyn Visit, origin: Origin);
}

/// The fields of one kind of JSON object, in the order in which messages list them.
pub struct Form {
    /// Its name in the schema.
    pub name: &'static str,
    pub about: &'static str,
    pub fields: Vec<Field>,
}

impl Form {
    pub fn keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        self.fields.iter().map(|field| field.line.key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys().any(|declared| declared == key)
    }

    /// Its fields, but for those of one group.
    pub fn fields_without(&self, group: &Self) -> Vec<Field> {
        self.fields.iter().filter(|field| !group.has(field.line.key)).cloned().collect()
    }
}

/// What a line of a [`record!`] says besides its type and default.
#[derive(Clone, Copy)]
pub struct Line {
    pub key: &'static str,
    pub about: &'static str,
    /// Where the field belongs, if authors often put it at the wrong level.
    pub home: Option<&'static str>,
}

#[derive(Clone)]
pub struct Field {
    pub line: Line,
    pub shape: fn() -> Shape,
    pub is_required: bool,
    /// As JSON text.
    pub default: Option<String>,
}

/// The type in a line of a [`record!`]: a [`Value`], or one of the kinds below that are not one key's value.
pub trait Member {
    /// The type of the struct's field.
    type Stored;

    fn declare(_line: Line, _default: Option<Self::Stored>, _fields: &mut Vec<Field>) {}
    fn read_member(reader: &mut Reader, members: &Members, key: &'static str) -> Option<Self::Stored>;
    /// What the field holds, given what was read and the line's default.
    fn or_default(read: Option<Self::Stored>, default: Option<Self::Stored>) -> Option<Self::Stored>;
    fn write_member(_: &Self::Stored, _key: &'static str, _default: Option<Self::Stored>, _: &mut Entries) {}
    fn visit_member(_: &mut Self::Stored, _: &mut dyn Visit, _: Origin) {}
}

impl<V: Value> Member for V {
    type Stored = V::Output;

    fn declare(line: Line, default: Option<V::Output>, fields: &mut Vec<Field>) {
        let is_required = V::IS_REQUIRED || default.is_none() && V::fallback().is_none();
        let default = if is_required { None } else { default.as_ref().and_then(V::write) };
        fields.push(Field { line, shape: V::shape, is_required, default });
    }

    fn read_member(reader: &mut Reader, members: &Members, key: &'static str) -> Option<V::Output> {
        V::read(reader, members.get(key)?)
    }

    fn or_default(read: Option<V::Output>, default: Option<V::Output>) -> Option<V::Output> {
        read.or(default).or_else(V::fallback)
    }

    fn write_member(value: &V::Output, key: &'static str, default: Option<V::Output>, entries: &mut Entries) {
        let text = V::write(value);
        if V::IS_ALWAYS_WRITTEN || text != default.as_ref().and_then(V::write) {
            entries.push(key, text);
        }
    }

    fn visit_member(value: &mut V::Output, visitor: &mut dyn Visit, origin: Origin) {
        V::visit(value, visitor, origin);
    }
}

/// The fields of another record, written as if they were this one's.
pub struct Group<R>(PhantomData<R>);

impl<R: Record> Member for Group<R> {
    type Stored = R;

    fn declare(_: Line, _: Option<R>, fields: &mut Vec<Field>) {
        fields.extend_from_slice(&R::form().fields);
    }

    fn read_member(reader: &mut Reader, members: &Members, _: &'static str) -> Option<R> {
        R::read_fields(reader, members)
    }

    fn or_default(read: Option<R>, _: Option<R>) -> Option<R> {
        read.or_else(R::defaults)
    }

    fn write_member(group: &R, _: &'static str, _: Option<R>, entries: &mut Entries) {
        group.write_fields(entries);
    }

    fn visit_member(group: &mut R, visitor: &mut dyn Visit, origin: Origin) {
        group.visit_fields(visitor, origin);
    }
}

/// Where the object is written.
pub struct Here;

impl Member for Here {
    type Stored = Place;

    fn read_member(_: &mut Reader, members: &Members, _: &'static str) -> Option<Place> {
        Some(members.owner.place())
    }

    fn or_default(read: Option<Place>, _: Option<Place>) -> Option<Place> {
        read
    }
}

/// For an object that may also be made by code, and is then written nowhere.
impl Member for Option<Here> {
    type Stored = Option<Place>;

    fn read_member(_: &mut Reader, members: &Members, _: &'static str) -> Option<Self::Stored> {
        Some(Some(members.owner.place()))
    }

    fn or_default(read: Option<Self::Stored>, _: Option<Self::Stored>) -> Option<Self::Stored> {
        Some(read.flatten())
    }
}

/// A field of the struct that no file has. Later passes set it.
pub struct Unwritten<T>(PhantomData<T>);

impl<T: Default> Member for Unwritten<T> {
    type Stored = T;

    fn read_member(_: &mut Reader, _: &Members, _: &'static str) -> Option<T> {
        None
    }

    fn or_default(_: Option<T>, _: Option<T>) -> Option<T> {
        Some(T::default())
    }
}

/// A field that the record only declares. Code beside the record reads and writes it by its key, if at all, because
/// it depends on other fields: a face cannot be read without the number of vertices.
pub struct Declared<D>(PhantomData<D>);

/// What a [`Declared`] field looks like.
pub trait Described {
    fn describe() -> Shape;
}

impl<V: Value> Described for V {
    fn describe() -> Shape {
        V::shape()
    }
}

impl<D: Described> Member for Declared<D> {
    type Stored = ();

    fn declare(line: Line, _: Option<()>, fields: &mut Vec<Field>) {
        fields.push(Field { line, shape: D::describe, is_required: false, default: None });
    }

    fn read_member(_: &mut Reader, _: &Members, _: &'static str) -> Option<()> {
        None
    }

    fn or_default(_: Option<()>, _: Option<()>) -> Option<()> {
        Some(())
    }
}

/// The keys of an object that is being written, each with its value as JSON text.
#[derive(Default)]
pub struct Entries(Vec<(&'static str, String)>);

impl Entries {
    /// A value of more bytes than this, or of several lines, is long.
    const SHORT: usize = 200;

    pub fn of(record: &impl Record) -> Self {
        let mut entries = Self::default();
        record.write_fields(&mut entries);
        entries
    }

    /// A key without text is left out.
    pub fn push(&mut self, key: &'static str, text: Option<String>) {
        if let Some(text) = text {
            self.0.push((key, text));
        }
    }

    /// Short values keep their order. Long ones follow, with the longest last, so that what a person edits is at the top.
    pub fn into_text(mut self) -> String {
        let is_long = |text: &str| text.len() > Self::SHORT || text.contains('\n');
        self.0.sort_by_key(|(_, text)| if is_long(text) { text.len() } else { 0 });
        let is_one_line = !self.0.iter().any(|(_, text)| text.contains('\n'));
        let fields = self.0.into_iter().map(|(key, text)| (key, Some(text)));
        if is_one_line { writer::one_line(fields) } else { writer::or_null(writer::object(fields)) }
    }
}
