//! Reads each object's `attach`. Sets its holder, unless that would make a cycle or too long a chain.

use std::iter::successors;

use super::targets;
use crate::anim::{Curve, Ease, find_cycles};
use crate::base::diagnostic::{Code, Finding, Report, listed};
use crate::base::ids::{ObjectId, TiVec};
use crate::base::limits;
use crate::compile::object_table::ObjectTable;

pub fn run(table: &mut ObjectTable, report: &mut Report) {
    let mut parents = TiVec::new();
    for id in table.ids() {
        let name = table.sources[id].written.attach.as_ref();
        let holder = name.and_then(|name| targets::find(name, "attach", table, report));
        parents.push(holder.and_then(|holder| holder.object()));
        table.objects[id].holder = Curve::new(holder.map(|holder| (0.0, holder)), Ease::Step);
    }
    for cycle in find_cycles(&parents) {
        let names = listed(cycle.iter().map(|&id| table.objects[id].name.as_str()));
        let message = format!("these are attached to each other in a cycle: {names}");
        detach(
            table,
            cycle[0],
            Finding::error(Code::AttachCycle, message).help("remove one `attach`"),
            report,
        );
        parents[cycle[0]] = None;
    }
    for (id, &parent) in parents.iter_enumerated() {
        if successors(parent, |&holder| parents[holder]).nth(limits::ATTACHMENTS).is_some() {
            let message = format!("this hangs from a chain of over {} attachments", limits::ATTACHMENTS);
            detach(table, id, Finding::error(Code::Limit, message), report);
        }
    }
}

fn detach(table: &mut ObjectTable, object: ObjectId, finding: Finding, report: &mut Report) {
    if let Some(name) = &table.sources[object].written.attach {
        report.add(finding, &name.place);
    }
    table.objects[object].holder = None;
}
