//! A fault that was found, and the words for its figures.

use std::ops::Range;

use glam::DVec3;

use crate::base::diagnostic::{Code, Fault, Finding, Report, decimal, quoted};
use crate::json::Place;
use crate::scene::Scene;

pub struct Note {
    pub fault: Fault,
    /// An index into the scene's.
    pub object: Option<usize>,
    pub span: Range<f64>,
    pub message: String,
    pub help: String,
    pub place: Option<Place>,
}

impl Note {
    /// Unless it is allowed.
    pub fn add_to(self, report: &mut Report, scene: &Scene) {
        let object = self.object.map(|object| &scene.objects[object]);
        let mut origins = object.map(|object| &object.origin).into_iter().chain([&scene.origin]);
        if origins.any(|origin| origin.allowed.contains(&self.fault)) {
            return;
        }
        let [from, to] = [self.span.start, self.span.end].map(|t| t.clamp(0.0, scene.duration()));
        let message = format!("from {} to {} s, {}", decimal(from, 2), decimal(to, 2), self.message);
        let finding = Finding::note(Code::Fault(self.fault), message).help(self.help);
        report.add(finding.sighted(from..to, object.map(|object| object.name.clone())), &self.place);
    }
}

pub fn name(scene: &Scene, object: usize) -> String {
    quoted(&scene.objects[object].name)
}

/// In centimetres, or in metres if it is long.
pub fn length(metres: f64) -> String {
    match metres {
        ..0.1 => format!("{} cm", decimal(100.0 * metres, 1)),
        ..2.0 => format!("{} cm", decimal(100.0 * metres, 0)),
        _ => format!("{} m", decimal(metres, 1)),
    }
}

pub fn point(point: DVec3) -> String {
    format!("[{}]", point.to_array().map(|value| decimal(value, 2)).join(", "))
}

/// The stretches of `0..count` in which `holds` does, joined across lapses of up to `lapse`.
pub fn runs(count: usize, lapse: usize, mut holds: impl FnMut(usize) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in (0..count).filter(|&index| holds(index)) {
        match runs.last_mut() {
            Some(last) if index <= last.end + lapse => last.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}

/// The first of those that occur most.
pub fn commonest<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut counts = std::collections::BTreeMap::new();
    values.into_iter().for_each(|value| *counts.entry(value).or_insert(0_usize) += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}
