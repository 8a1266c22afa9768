//! Resolves `@name`.

use glam::DVec3;

use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::document::PointOrMarker;
use crate::scene::Marker;

#[derive(Default)]
pub struct Markers {
    pub all: Vec<Marker>,
    /// A set could not be read, and may have had the one that is asked for.
    pub is_incomplete: bool,
}

impl Markers {
    /// By its name, or else the first of that kind. `None` without one, or if the report says why.
    pub fn of(&self, spot: &PointOrMarker, report: &mut Report) -> Option<&Marker> {
        let name = spot.marker.as_ref()?;
        let named = self.all.iter().find(|marker| marker.name == name.value);
        let found = named.or_else(|| self.all.iter().find(|marker| marker.kind == name.value));
        if found.is_none() && !self.is_incomplete {
            let names = || self.all.iter().map(|marker| marker.name.as_str());
            let help = match self.all[..] {
                [] => "the scene has none; they come from its `set`, or from `markers`".to_owned(),
                _ => format!(
                    "the markers are {}; an offset is written like \"@spawn + [0, 1.6, 0]\"",
                    listed(names())
                ),
            };
            let meant =
                nearest(&name.value, names().chain(self.all.iter().map(|marker| marker.kind.as_str())));
            let finding =
                Finding::error(Code::UnknownMarker, format!("there is no marker {}", quoted(&name.value)));
            report.add(
                finding.help(help).suggest(meant.map(|meant| format!("@{meant}")).as_deref()),
                &name.place,
            );
        }
        found
    }

    pub fn locate(&self, spot: &PointOrMarker, report: &mut Report) -> DVec3 {
        self.of(spot, report).map_or(spot.offset, |marker| marker.position + spot.offset)
    }
}
