//! A scene that is used as a set leaves its script out, so what it lends cannot name a beat.

use crate::base::diagnostic::{Code, Finding, Report};
use crate::document::{self, NamedTime, Visit};
use crate::json::Place;

pub fn refuse(set: &mut document::Scene, report: &mut Report) {
    let Some(file) = set.place.clone().filter(|place| place.field("script").is_some()) else { return };
    // These are left out too.
    (set.actors, set.script, set.subtitles, set.titles, set.duration) = Default::default();
    set.walk(&mut Refusal { file, report });
}

struct Refusal<'a> {
    file: Place,
    report: &'a mut Report,
}

impl Visit for Refusal<'_> {
    fn time(&mut self, t: &mut f64) {
        if let Some((_, place)) = NamedTime::behind(*t, &self.file) {
            let finding =
                Finding::error(Code::UnknownBeat, "names a beat, but the script of a set is left out");
            self.report.add_for_field(finding.help("give the time in seconds"), &place);
            *t = 0.0;
        }
    }
}
