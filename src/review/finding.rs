//! A fault that a check has found, and how it becomes a diagnostic.

use std::ops::Range;

use crate::base::diagnostic::{Code, Fault, Finding, Report, decimal};
use crate::base::ids::ObjectId;
use crate::json::Place;
use crate::scene::Scene;

pub struct FaultFinding {
    pub fault: Fault,
    /// The actor or prop at fault, whose `allow` can silence the finding.
    pub object: Option<ObjectId>,
    /// When the fault shows, in seconds. It is cut to the film when it is reported.
    pub span: Range<f64>,
    /// Goes on from "from 1 to 2 s, ".
    pub message: String,
    pub help: String,
    /// What to edit.
    pub place: Option<Place>,
}

impl FaultFinding {
    pub fn add_unless_allowed(self, report: &mut Report, scene: &Scene) {
        let object = self.object.map(|object| &scene.objects[object]);
        if scene.provenance.allowed.contains(&self.fault)
            || object.is_some_and(|object| object.provenance.allowed.contains(&self.fault))
        {
            return;
        }
        let [from, to] = [self.span.start, self.span.end].map(|t| t.clamp(0.0, scene.duration()));
        let message = format!("from {} to {} s, {}", decimal(from, 2), decimal(to, 2), self.message);
        let finding = Finding::note(Code::Fault(self.fault), message).help(self.help);
        report.add(finding.occurring(from..to, object.map(|object| object.name.clone())), &self.place);
    }
}
