//! Words the error for an actor that has no way to where a beat needs it.

use super::director::{Director, Task};
use crate::base::diagnostic::{Code, Finding, decimal, listed};
use crate::compile::route::{BreakKind, FloorBreak, NoRoute};

impl Director<'_> {
    pub(super) fn no_route(&self, task: &Task, cause: NoRoute) -> Finding {
        let named = task.beat.to.or(task.beat.prop.filter(|_| task.beat.written.put.is_none()));
        let goal = match (named, &task.beat.focus) {
            (Some(object), _) => self.name(object),
            (None, Some(focus)) => {
                focus.target.object().map_or_else(|| focus.json.to_string(), |object| self.name(object))
            }
            (None, None) => "where it is needed".to_owned(),
        };
        let (cause, help) = match cause {
            NoRoute::Blocked(objects) if !objects.is_empty() => {
                let names = listed(objects.iter().map(|&object| self.table.objects[object].name.as_str()));
                let verb = if objects.len() == 1 { "is" } else { "are" };
                (
                    format!("{names} {verb} in the way"),
                    r#"make room, or give a prop `"solid": false`; `contact --plan` shows the set"#,
                )
            }
            NoRoute::Blocked(_) => {
                ("it cannot get near enough".to_owned(), "move the target nearer to where an actor can stand")
            }
            NoRoute::Broken(found) => self.floor_break(&found),
            NoRoute::NoFloor => {
                ("no floor leads there".to_owned(), "put a floor, stairs or a ramp between the two")
            }
            NoRoute::TooFar(area) => (
                format!("none was found in {} square metres of floor", decimal(area, 0)),
                "add a `go` to a place on the way",
            ),
        };
        Finding::error(Code::NoRoute, format!("{} has no route to {goal}: {cause}", self.name(task.who)))
            .help(help)
    }

    /// The cause, and the help.
    fn floor_break(&self, found: &FloorBreak) -> (String, &'static str) {
        let floor = found.object.map_or_else(|| "the floor".to_owned(), |object| self.name(object));
        let at = found.at.to_array().map(|coordinate| decimal(coordinate, 2)).join(", ");
        let too_high = |what: &str, height: f64, limit: f64| {
            let [height, limit] = [height, limit].map(|metres| decimal(metres, 2));
            (
                format!("{floor} has a {what} of {height} m at [{at}], and the actor's limit is {limit} m"),
                "put lower steps or a ramp there, or choose a place on this side of it",
            )
        };
        match found.kind {
            BreakKind::Step { height, limit } => too_high("step", height, limit),
            BreakKind::Drop { height, limit } => too_high("drop", height, limit),
            BreakKind::Gap { width } => (
                format!(
                    "{floor} has a gap of about {} m at [{at}], and actors do not jump",
                    decimal(width, if width < 0.1 { 2 } else { 1 })
                ),
                r#"bridge it with a prop, which `"solid": "floor"` and `"opacity": 0` keep out of sight"#,
            ),
        }
    }
}
