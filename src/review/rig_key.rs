//! Tells which actors move alike, so that a check does its work once for a whole crowd.

use std::sync::Arc;

use crate::anim::Clip;
use crate::scene::{Body, Object};

/// Equal for the objects of one scene that share a body and play the same clips.
#[derive(PartialEq, Eq, Hash)]
pub struct RigKey {
    body: *const Body,
    clips: Vec<*const Clip>,
}

impl RigKey {
    pub fn of(object: &Object) -> Self {
        let clips = object.clips.played.iter().map(|named| Arc::as_ptr(&named.clip)).collect();
        Self { body: Arc::as_ptr(&object.body), clips }
    }
}
