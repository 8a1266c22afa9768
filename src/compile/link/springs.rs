//! Reads each actor's `springs`, and a skeleton's own. Gives their bones and settings to `bake::springs`.

use super::targets;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::ObjectId;
use crate::compile::build::skeleton::Rig;
use crate::compile::object_table::ObjectTable;
use crate::document::{Spring, Springs};
use crate::json::Place;
use crate::rigging::SpringSettings;

/// One actor's springs.
pub struct LinkedSprings {
    pub actor: ObjectId,
    /// At least one.
    pub entries: Vec<SpringSettings>,
    /// The place of each entry's bone. Empty for a skeleton's own, which the scene's author did not write.
    pub places: Vec<Place>,
}

pub fn run(table: &ObjectTable, report: &mut Report) -> Vec<LinkedSprings> {
    let mut all = Vec::new();
    for (actor, source) in table.sources.iter_enumerated() {
        let (Some(rig), Some(springs)) = (&source.rig, &source.written.acting.springs) else { continue };
        let name = &table.objects[actor].name;
        let (list, is_written) = match springs {
            Springs::Listed(list) => (&list[..], true),
            Springs::Own(place) => (own_springs(rig, name, place, report), false),
        };
        let mut linked = LinkedSprings { actor, entries: Vec::new(), places: Vec::new() };
        for &Spring { bone: ref written, stiffness, drag, gravity } in list {
            if let Some(bone) = targets::find_bone(written, rig, name, report) {
                linked.entries.push(SpringSettings { bone, stiffness, drag, gravity });
                linked.places.extend(is_written.then(|| written.place.clone()));
            }
        }
        if !linked.entries.is_empty() {
            all.push(linked);
        }
    }
    all
}

fn own_springs<'a>(rig: &'a Rig, actor: &str, asked_at: &Place, report: &mut Report) -> &'a [Spring] {
    let own = rig.written.as_ref().map_or(&[][..], |skeleton| &skeleton.springs);
    if own.is_empty() {
        let message =
            format!("has no effect, because the model of {} has no springs of its own", quoted(actor));
        let finding = Finding::warning(Code::BadValue, message)
            .help(r#"name the bones that swing, as in `"springs": [{"bone": "tail"}]`"#);
        report.add_for_field(finding, asked_at);
    }
    own
}
