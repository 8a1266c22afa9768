//! Pass 3: from names to ids.

pub mod attachments;
pub mod constraints;
pub mod lights;
pub mod markers;
pub mod springs;
pub mod targets;

use super::object_table::ObjectTable;
use crate::base::diagnostic::Report;

/// The links that place and pose objects, which a script's drafts need too.
pub fn attachments_and_constraints(table: &mut ObjectTable, report: &mut Report) {
    attachments::run(table, report);
    constraints::run(table, report);
}
