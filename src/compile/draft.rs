//! Passes 2 to 4 for the objects, which a script also runs on the scene as it is so far.

use std::mem;
use std::sync::Arc;

use super::build::shared::SharedParts;
use super::link::markers::Markers;
use super::load::cache::FileCache;
use super::load::overrides::Overrides;
use super::object_table::ObjectTable;
use super::{bake, build, link};
use crate::base::diagnostic::Report;
use crate::document;
use crate::draw::Assets;

/// A draft's anchored objects follow the floor for these seconds.
const DRAFT_SECONDS: f64 = 1.0;

/// What is kept from one run of the passes to the next, so that each body and clip is built once.
pub struct ObjectPasses<'a> {
    pub overrides: &'a Overrides,
    pub style: document::Style,
    /// Each table takes them, and a draft gives them back.
    pub markers: Markers,
    pub cache: &'a mut FileCache,
    pub shared: SharedParts,
}

/// The objects, placed and with their clips, but with no planting or springs.
pub struct Draft<'a> {
    pub table: &'a ObjectTable<'a>,
    pub assets: &'a Arc<Assets>,
    pub cache: &'a mut FileCache,
}

impl ObjectPasses<'_> {
    /// Skeletons, bodies and clips. `None` if there are too many triangles.
    pub fn build<'d>(
        &mut self,
        scene: &'d document::Scene,
        overrides: &Overrides,
        report: &mut Report,
    ) -> Option<ObjectTable<'d>> {
        let markers = mem::take(&mut self.markers);
        report.forget_unmatched_bones();
        build::objects::run(scene, markers, &self.style, overrides, &mut self.shared, self.cache, report)
    }

    /// `None` if the scene has errors, before the work or after it. No pass may be run after that.
    pub fn with_draft<T>(
        &mut self,
        scene: &document::Scene,
        report: &mut Report,
        work: impl FnOnce(Draft, &mut Report) -> Option<T>,
    ) -> Option<T> {
        let overrides = Overrides { all_clips: false, measure_clips: false, clip: None, ..*self.overrides };
        let mut table = self.build(scene, &overrides, report)?;
        let assets = Arc::new(mem::take(&mut table.assets));
        // A warning about a draft may not hold for the whole scene, and is given again if it does.
        let mut findings = Report::default();
        link::attachments_and_constraints(&mut table, &mut findings);
        bake::paths_and_timelines(&mut table, &mut findings);
        bake::resting::run(&mut table, &assets, &mut findings);
        if findings.has_errors() {
            report.add_all(&findings);
        }
        if report.has_errors() {
            return None;
        }
        bake::ground::run(&mut table, &assets, DRAFT_SECONDS, &mut findings);
        let result = work(Draft { table: &table, assets: &assets, cache: self.cache }, report);
        self.markers = mem::take(&mut table.markers);
        drop(table);
        self.shared.meshes = Arc::into_inner(assets).expect("nothing outlives a draft").meshes;
        result.filter(|_| !report.has_errors())
    }
}
