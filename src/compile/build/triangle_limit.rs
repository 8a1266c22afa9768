//! Counts a scene's triangles before they are made, and reports the object that takes it over the limit.

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;

use super::mesh::count_after_split;
use crate::base::diagnostic::{Code, Finding, Locate, Report};
use crate::base::limits;
use crate::document::Model;

/// The triangles of models as they are written.
#[derive(Default)]
pub struct TriangleTally(usize);

impl TriangleTally {
    /// Adds `count`, and says whether the total is still within the limit.
    pub fn admit(&mut self, count: usize, place: &dyn Locate, report: &mut Report) -> bool {
        let was_within = self.0 <= limits::TRIANGLES;
        self.0 += count;
        if was_within && self.0 > limits::TRIANGLES {
            let message = format!("this makes {} triangles, over the limit of 20 million in a scene", self.0);
            report.add(Finding::error(Code::Limit, message).help("use fewer models, or simpler ones"), place);
        }
        self.0 <= limits::TRIANGLES
    }
}

/// The triangles of models once `ps1` has split their large faces.
#[derive(Default)]
pub struct SplitTally {
    total: usize,
    /// By the model and the bits of its scale.
    counts: HashMap<(ByAddress<Arc<Model>>, u64), usize>,
}

impl SplitTally {
    /// Adds copies of a model that is drawn at this scale, and says whether the total is still within the limit.
    pub fn admit(
        &mut self,
        model: &Arc<Model>,
        scale: f64,
        copies: usize,
        place: &dyn Locate,
        report: &mut Report,
    ) -> bool {
        let most = limits::TRIANGLES.saturating_sub(self.total);
        let count = self.counts.entry((ByAddress(Arc::clone(model)), scale.to_bits()));
        self.total += copies * *count.or_insert_with(|| count_after_split(model, scale, most));
        if self.total > limits::TRIANGLES {
            let message = "`ps1` splits large faces, and with these the scene is over the limit of 20 million triangles";
            let help = "join large models into one, as `parts`, or remove `preset`";
            report.add(Finding::error(Code::Limit, message).help(help), place);
        }
        self.total <= limits::TRIANGLES
    }
}
