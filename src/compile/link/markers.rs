//! Resolves `@name`, for the passes that meet it.

use glam::DVec3;

use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::base::names::{NameIndex, NameMatch};
use crate::document::PointOrMarker;
use crate::scene::Marker;

#[derive(Default)]
pub struct Markers {
    pub all: Vec<Marker>,
    /// A set could not be read, and may have had the marker that is asked for.
    pub is_incomplete: bool,
}

impl Markers {
    /// The marker of that name, or else the first of that kind. `None` for a plain point, or if the report says why.
    pub fn find(&self, point: &PointOrMarker, report: &mut Report) -> Option<&Marker> {
        let name = point.marker.as_ref()?;
        let named = self.all.iter().find(|marker| marker.name == name.value);
        let exact = named.or_else(|| self.all.iter().find(|marker| marker.kind == name.value));
        if exact.is_some() {
            return exact;
        }
        let mut index: NameIndex = NameIndex::new(self.all.iter().map(|marker| marker.name.as_str()));
        if index.find(&name.value) == NameMatch::None {
            index = NameIndex::new(self.all.iter().map(|marker| marker.kind.as_str()));
        }
        let found = index.find(&name.value).only();
        if found.is_none() && !self.is_incomplete {
            report.add(index.explain(&name.value, "markers", self.unknown_marker(&name.value)), &name.place);
        }
        Some(&self.all[found?])
    }

    pub fn locate(&self, point: &PointOrMarker, report: &mut Report) -> DVec3 {
        self.find(point, report).map_or(point.offset, |marker| marker.position + point.offset)
    }

    fn unknown_marker(&self, name: &str) -> Finding {
        let names = || self.all.iter().map(|marker| marker.name.as_str());
        let help = if self.all.is_empty() {
            "the scene has none; they come from its `set`, or from `markers`".to_owned()
        } else {
            format!("the markers are {}; an offset is written like \"@spawn + [0, 1.6, 0]\"", listed(names()))
        };
        let kinds = self.all.iter().map(|marker| marker.kind.as_str());
        let suggestion = nearest(name, names().chain(kinds)).map(|meant| format!("@{meant}"));
        Finding::error(Code::UnknownMarker, format!("there is no marker {}", quoted(name)))
            .help(help)
            .suggest(suggestion.as_deref())
            .fix_if_certain(name, names())
    }
}
