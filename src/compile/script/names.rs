//! Resolves the actors, props and targets that beats name.

use serde_json::Value;

use crate::base::diagnostic::{Code, Finding, Report, listed, quoted};
use crate::base::ids::ObjectId;
use crate::compile::edits::vector;
use crate::compile::link::targets;
use crate::compile::object_table::ObjectTable;
use crate::document;
use crate::json::{Located, Place};
use crate::scene::{Role, Target, Verb};

/// What a beat goes to, faces, looks at or points at.
#[derive(Clone)]
pub struct Focus {
    pub target: Target,
    /// The same, as a scene writes it.
    pub json: Value,
}

/// A beat whose names have been resolved.
pub struct LinkedBeat<'a> {
    pub written: &'a document::Beat,
    pub who: Option<ObjectId>,
    pub to: Option<ObjectId>,
    /// The prop of `sit`, `take`, `put` or `give`.
    pub prop: Option<ObjectId>,
    /// The target of `go`, `face`, `look` or `point`, or the `on` of `put`.
    pub focus: Option<Focus>,
}

pub fn link<'a>(
    script: &'a [document::Beat],
    table: &ObjectTable,
    report: &mut Report,
) -> Vec<LinkedBeat<'a>> {
    let actors = Vec::from_iter(table.ids().filter(|&id| table.objects[id].is_actor()));
    let mut who = if let [only] = actors[..] { Some(only) } else { None };
    let mut is_who_written = false;
    let mut beats = Vec::new();
    for written in script {
        if let Some(name) = &written.who {
            (who, is_who_written) = (object(name, Some(Role::Actor), table, report), true);
        }
        if who.is_none() && !is_who_written && !matches!(written.verb, Verb::Wait | Verb::Shot) {
            is_who_written = true;
            let finding = Finding::error(Code::MissingField, "has no `who`, and nor has any beat before it");
            report.add_for_field(finding.help(known(Some(Role::Actor), table)), &written.place);
        }
        let prop = [&written.sit, &written.take, &written.put, &written.give].into_iter().flatten().next();
        let target = [&written.go, &written.face, &written.point, &written.on]
            .into_iter()
            .chain(&written.look)
            .flatten()
            .next();
        let beat = LinkedBeat {
            written,
            who,
            to: written
                .to
                .as_ref()
                .filter(|_| matches!(written.verb, Verb::Give | Verb::Say))
                .and_then(|name| object(name, Some(Role::Actor), table, report)),
            prop: prop.and_then(|name| object(name, None, table, report)),
            focus: target.and_then(|target| focus(&target.value, written.verb, table, report)),
        };
        report_reflexive(&beat, table, report);
        beats.push(beat);
    }
    beats
}

fn report_reflexive(beat: &LinkedBeat, table: &ObjectTable, report: &mut Report) {
    let whole = beat.focus.as_ref().and_then(|focus| match focus.target {
        Target::Object(object) => Some(object),
        _ => None,
    });
    if let Some(who) = beat.who.filter(|&who| [beat.to, beat.prop, whole].contains(&Some(who))) {
        let name = quoted(&table.objects[who].name);
        let finding =
            Finding::error(Code::CannotAct, format!("{name} both does this beat and is its target"));
        report.add(finding.help("`who` is the previous beat's unless it is given"), &beat.written.place);
    }
}

fn focus(written: &document::Target, verb: Verb, table: &ObjectTable, report: &mut Report) -> Option<Focus> {
    let field = if verb == Verb::Put { "on" } else { verb.name() };
    let target = targets::resolve(written, field, table, report)?;
    let json = match written {
        document::Target::Point(point) => vector(*point),
        document::Target::Name(name) => name.value.as_str().into(),
    };
    Some(Focus { target, json })
}

/// The one object that has this name, and this role if one is given.
pub fn object(
    name: &Located<String>,
    role: Option<Role>,
    table: &ObjectTable,
    report: &mut Report,
) -> Option<ObjectId> {
    let found = table.names().find(&name.value).only();
    let finding = match found.map(|id| (id, &table.objects[id])) {
        Some((_, object)) if table.by_name[&object.name].len() > 1 => {
            let message =
                format!("is {}, which is the name of several actors or props", quoted(&object.name));
            Finding::error(Code::AmbiguousLook, message).help("give each its own `name`")
        }
        Some((id, object)) if role.is_none_or(|role| role == object.role) => return Some(id),
        Some((_, object)) => Finding::error(
            Code::BadValue,
            format!("must be an actor, but {} is a prop", quoted(&object.name)),
        )
        .help("move it to `actors`"),
        None => {
            let kind = if role.is_some() { "an actor" } else { "a prop" };
            Finding::error(Code::UnknownLook, format!("is {}, which is not {kind}", quoted(&name.value)))
                .help(known(role, table))
                .correct(&name.value, || names(role, table))
        }
    };
    report.add_for_field(finding, &name.place);
    None
}

fn names<'a>(role: Option<Role>, table: &'a ObjectTable) -> impl Iterator<Item = &'a str> {
    let role = role.unwrap_or(Role::Prop);
    table.objects.iter().filter(move |object| object.role == role).map(|object| object.name.as_str())
}

fn known(role: Option<Role>, table: &ObjectTable) -> String {
    let kind = role.unwrap_or(Role::Prop).name();
    match names(role, table).next() {
        Some(_) => format!("the {kind}s are {}", listed(names(role, table))),
        None => format!("the scene has no {kind}s"),
    }
}

/// Where an object is written. The actor that is put together from separate files is written nowhere.
pub fn place_of(written: &document::Object) -> Place {
    written.place.clone().unwrap_or_else(|| Place::File(std::path::Path::new("").into()))
}
