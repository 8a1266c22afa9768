//! Named times: when each named beat starts and ends, and the times in the document that refer to those.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::diagnostic::{Code, Finding, Report, decimal, listed, quoted};
use crate::base::limits;
use crate::base::names::NameIndex;
use crate::compile::edits::rounded;
use crate::document::{self, BeatEdge, NamedTime, Visit};
use crate::json::{Json, Place, Type};
use crate::scene::Verb;

/// The most later beats through which one `t` is followed.
const MAX_FORWARD_STEPS: usize = 100;

pub struct BeatTimes {
    names: NameIndex,
    /// For each name, the number of its beat.
    numbers: Vec<usize>,
    /// For each beat. `None` until it has been planned.
    pub spans: Vec<Option<Range<f64>>>,
}

impl BeatTimes {
    pub fn new(script: &[document::Beat], report: &mut Report) -> Self {
        let named =
            || script.iter().enumerate().filter_map(|(number, beat)| Some((number, beat.name.as_ref()?)));
        let names: NameIndex = NameIndex::new(named().map(|(_, name)| name.value.as_str()));
        let numbers: Vec<_> = named().map(|(number, _)| number).collect();
        for (number, name) in named() {
            if let Some(first) =
                names.exact(&name.value).map(|index| numbers[index]).filter(|&first| first != number)
            {
                let message =
                    format!("the name {} is taken already, by `script[{first}]`", quoted(&name.value));
                report.add(
                    Finding::error(Code::BadValue, message).help("give each beat its own name"),
                    &name.place,
                );
            }
        }
        Self { names, numbers, spans: vec![None; script.len()] }
    }

    fn number(&self, time: &NamedTime) -> Result<usize, Finding> {
        self.names.find(&time.beat).only().map(|index| self.numbers[index]).ok_or_else(|| {
            let names = || (0..self.numbers.len()).map(|index| self.names.name(index));
            let help = if self.numbers.is_empty() {
                "no beat has a `name`".to_owned()
            } else {
                format!("the named beats are {}", listed(names()))
            };
            Finding::error(Code::UnknownBeat, format!("there is no beat {}", quoted(&time.beat)))
                .help(help)
                .correct(&time.beat, names)
        })
    }

    /// A beat's own `t`. It may refer to a later beat only if that has a fixed start, and for its end, a fixed length.
    pub fn fixed_start(
        &self,
        script: &[document::Beat],
        number: usize,
    ) -> Result<Option<f64>, (Finding, Place)> {
        let Some(written) = &script[number].t else { return Ok(None) };
        let fail = |finding| (finding, written.place.clone());
        let (mut t, mut offset) = (written.value, 0.0);
        let mut visited = vec![number];
        while let Some((time, _)) = NamedTime::behind(t, &written.place) {
            let other = self.number(&time).map_err(fail)?;
            offset += time.offset;
            if let Some(span) = &self.spans[other] {
                t = edge(span, time.edge);
                break;
            }
            let length = if time.edge == BeatEdge::Start { Some(0.0) } else { fixed_length(&script[other]) };
            let name = quoted(&time.beat);
            let (message, help) =
                match (script[other].t.as_ref().filter(|_| !visited.contains(&other)), length) {
                    (Some(start), Some(length)) if visited.len() <= MAX_FORWARD_STEPS => {
                        (t, offset) = (start.value, offset + length);
                        visited.push(other);
                        continue;
                    }
                    (Some(_), Some(_)) => (
                        format!("this time depends on over {MAX_FORWARD_STEPS} later beats"),
                        "put the beats in their order",
                    ),
                    (Some(_), None) => (
                        format!("the end of {name} is not known until this beat has been planned"),
                        "give that beat a `for`, or move this one down",
                    ),
                    (None, _) => (
                        format!(
                            "these times run in a cycle: {name} waits for this beat, and this beat for it"
                        ),
                        "refer to an earlier beat, or move this one down",
                    ),
                };
            return Err(fail(Finding::error(Code::TimeCycle, message).help(help)));
        }
        match t + offset {
            start if start < 0.0 => {
                let message =
                    format!("this beat would start at {} s, before the film does", decimal(start, 2));
                Err(fail(Finding::error(Code::BadValue, message)))
            }
            start => Ok(Some(rounded(start))),
        }
    }

    /// Replaces the placeholders that `walk` shows it, all of which came from the file of `file`. Gives what each came to.
    pub fn resolve(
        &self,
        file: &Place,
        report: &mut Report,
        walk: impl FnOnce(&mut dyn Visit),
    ) -> Vec<(Place, f64)> {
        let mut resolver = Resolver { times: self, file, report, seconds: HashMap::new(), found: Vec::new() };
        walk(&mut resolver);
        if let Some(json) = file.json().filter(|_| !resolver.found.is_empty()) {
            resolver.check_order(json.root());
        }
        resolver.found
    }
}

fn fixed_length(beat: &document::Beat) -> Option<f64> {
    if beat.verb == Verb::Shot {
        return Some(0.0);
    }
    beat.length.as_ref().map(|length| length.value).or(beat.wait)
}

fn edge(span: &Range<f64>, edge: BeatEdge) -> f64 {
    if edge == BeatEdge::Start { span.start } else { span.end }
}

struct Resolver<'a> {
    times: &'a BeatTimes,
    file: &'a Place,
    report: &'a mut Report,
    /// By the index of the value in its file.
    seconds: HashMap<u32, f64>,
    found: Vec<(Place, f64)>,
}

impl Visit for Resolver<'_> {
    fn time(&mut self, t: &mut f64) {
        let Some((time, place)) = NamedTime::behind(*t, self.file) else { return };
        let number = self.times.number(&time).map_err(|finding| self.report.add(finding, &place));
        let Some(span) = number.ok().and_then(|number| self.times.spans[number].as_ref()) else {
            *t = 0.0;
            return;
        };
        *t = rounded(edge(span, time.edge) + time.offset).clamp(-limits::NUMBER, limits::NUMBER);
        if let Some(json) = place.json()
            && self.seconds.insert(json.index(), *t).is_none()
        {
            self.found.push((place, *t));
        }
    }
}

impl Resolver<'_> {
    /// Reading could not compare an `until` or a `duration` with what it must follow.
    fn check_order(&mut self, json: Json) {
        let named = |key| self.seconds.get(&json.field(key)?.index()).copied();
        let time = |key| named(key).or_else(|| json.field(key)?.place().number());
        let start = time("t").unwrap_or(0.0);
        for (key, is_named) in [("until", named("t").is_some()), ("duration", false)] {
            if let Some(end) = time(key).filter(|&end| (is_named || named(key).is_some()) && end <= start) {
                let message =
                    format!("comes to {} s, but must be after {} s", decimal(end, 3), decimal(start, 3));
                self.report.add_for_field(Finding::error(Code::BadValue, message), &json.field(key));
            }
        }
        let is_object = json.kind() == Type::Object;
        for child in
            json.items().filter(|child| child.kind() == Type::Object || is_object && child.is_container())
        {
            self.check_order(child);
        }
    }
}
