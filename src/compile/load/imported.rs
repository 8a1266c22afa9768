//! What `import` writes out.
//!
//! Reads the document and the scene that a file from another tool gave alone. Sets nothing in either.

use std::path::Path;
use std::sync::Arc;

use super::cache::FileCache;
use crate::base::diagnostic::{Report, quoted_path};
use crate::base::error::{Error, Result};
use crate::document::{self, Asset, InlineOrFile};
use crate::import;
use crate::json::Place;
use crate::scene::Scene;

/// All that a file from another tool holds.
pub enum Imported {
    /// With the name of the clip that plays.
    Asset(Arc<Asset>, Option<String>),
    Level(Box<document::Scene>),
}

impl Imported {
    /// `document` and `scene` were loaded from `path` alone. Fails if that is a scene file or a part of one.
    pub fn new(path: &Path, document: document::Scene, scene: &Scene, cache: &mut FileCache) -> Result<Self> {
        if document.place.is_none() && document.actors.is_empty() {
            let markers = scene.markers.clone();
            let duration = Some(Place::File(Path::new("").into()).of(scene.duration));
            return Ok(Self::Level(document::Scene { markers, duration, ..document }.into()));
        }
        if let Some(actor) = document.actors.first()
            && actor.place.is_none()
            && let Some(asset) = cache.asset_of(&actor.model, &mut Report::default())
        {
            let clip = match &actor.acting.animation {
                InlineOrFile::Inline(clip) => clip.name.clone(),
                _ => None,
            };
            return Ok(Self::Asset(asset, clip));
        }
        Err(Error::failed(format!(
            "{} is rigreel's own JSON already; `import` takes {} or a level",
            quoted_path(path),
            import::model_formats().join(", ")
        )))
    }
}
