//! Finds what a `skeleton` field means, where `"auto"` is no file's name.
//!
//! Reads the named file through the cache. Sets nothing.

use std::sync::Arc;

use super::cache::{FileCache, Resolved};
use crate::base::diagnostic::{Code, Finding, Report, nearest, quoted};
use crate::document::{AutoSkeleton, InlineOrFile, Skeleton};
use crate::json::same_word;

impl FileCache {
    /// An actor's skeleton, which may be an auto skeleton that is on.
    pub fn actor_skeleton(
        &mut self,
        written: &InlineOrFile<Skeleton>,
        report: &mut Report,
    ) -> Resolved<Arc<Skeleton>> {
        if let InlineOrFile::File(name) = written
            && !name.value.contains('.')
            && let Some(word) = nearest(&name.value, [AutoSkeleton::WORD])
            && !self.is_file(&name.value, &name.place)
        {
            if same_word(&name.value, word) {
                return Resolved::Found(Arc::new(AutoSkeleton::new(name.place.clone()).into()));
            }
            let message = format!("there is no file {}", quoted(&name.value));
            report.add(Finding::error(Code::MissingFile, message).suggest(Some(word)), &name.place);
            return Resolved::Broken;
        }
        match self.resolve(written, report) {
            Resolved::Found(skeleton) if skeleton.auto.as_ref().is_some_and(|auto| !auto.is_on) => {
                Resolved::Absent
            }
            resolved => resolved,
        }
    }

    /// The skeleton that a motion was made for. A motion for an auto skeleton goes by its bones' names alone.
    pub fn motion_skeleton(
        &mut self,
        written: &InlineOrFile<Skeleton>,
        report: &mut Report,
    ) -> Resolved<Arc<Skeleton>> {
        match self.actor_skeleton(written, report) {
            Resolved::Found(skeleton) if skeleton.auto.is_some() => Resolved::Absent,
            resolved => resolved,
        }
    }
}
