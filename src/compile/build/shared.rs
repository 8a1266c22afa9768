//! Builds each skeleton, body and bound motion once, however many objects use it.

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;

use super::clips::FoundMotion;
use super::mesh::{self, BodyBuilder, BodyOptions};
use super::motion::{BoundMotion, MotionBinder};
use super::skeleton::Rig;
use crate::base::diagnostic::Report;
use crate::compile::load::cache::FileCache;
use crate::document::{self, BoneMap, Model, Motion};
use crate::draw::Mesh;
use crate::scene::Body;

/// A key that stands for one value, which it keeps alive. A file is read once, so its parts are told apart by this.
type Identity<T> = ByAddress<Arc<T>>;

fn identity<T>(value: &Arc<T>) -> Identity<T> {
    ByAddress(Arc::clone(value))
}

#[derive(PartialEq, Eq, Hash)]
struct BodyKey {
    model: Identity<Model>,
    rig: Identity<Rig>,
    options: BodyOptions,
}

#[derive(PartialEq, Eq, Hash)]
struct MotionKey {
    motion: Identity<Motion>,
    source_rig: Option<Identity<Rig>>,
    rig: Option<Identity<Rig>>,
    body: Identity<Body>,
    bone_map: Vec<(String, Option<String>)>,
}

/// The actor that a motion is bound to.
pub struct MotionTarget<'a> {
    pub actor: &'a str,
    /// `None` if it was broken, and nothing can be said about the tracks.
    pub rig: Option<&'a Arc<Rig>>,
    pub body: &'a Arc<Body>,
    pub bone_map: &'a BoneMap,
}

#[derive(Default)]
pub struct SharedParts {
    /// The meshes of all the bodies.
    pub meshes: Vec<Mesh>,
    pub no_rig: Arc<Rig>,
    no_model: Arc<Model>,
    rigs: HashMap<Identity<document::Skeleton>, Arc<Rig>>,
    bodies: HashMap<BodyKey, Arc<Body>>,
    motions: HashMap<MotionKey, Arc<BoundMotion>>,
}

impl SharedParts {
    pub fn rig(&mut self, skeleton: Arc<document::Skeleton>, report: &mut Report) -> Arc<Rig> {
        Arc::clone(self.rigs.entry(identity(&skeleton)).or_insert_with(|| Rig::new(skeleton, report).into()))
    }

    /// `bundled_rig` is the skeleton that came with the model.
    pub fn body(
        &mut self,
        model: Option<&Arc<Model>>,
        rig: Option<&Arc<Rig>>,
        bundled_rig: Option<&Arc<Rig>>,
        options: BodyOptions,
        cache: &mut FileCache,
        report: &mut Report,
    ) -> Arc<Body> {
        let (model, rig) = match model {
            Some(model) => (model, rig.unwrap_or(&self.no_rig)),
            None => (&self.no_model, &self.no_rig),
        };
        let key = BodyKey { model: identity(model), rig: identity(rig), options };
        let body = self.bodies.entry(key).or_insert_with_key(|BodyKey { options, .. }| {
            let textures = mesh::load_textures(model, options, cache, report);
            let replaced_rig = bundled_rig.filter(|bundled| !Arc::ptr_eq(bundled, rig)).map(Arc::as_ref);
            let builder = BodyBuilder { model, rig, replaced_rig, options, textures: &textures, report };
            builder.build(&mut self.meshes).into()
        });
        Arc::clone(body)
    }

    pub fn motion(
        &mut self,
        found: FoundMotion,
        target: &MotionTarget,
        report: &mut Report,
    ) -> Arc<BoundMotion> {
        let source_rig = found.skeleton.map(|skeleton| self.rig(skeleton, report));
        let names = target
            .bone_map
            .iter()
            .map(|(from, to)| (from.value.clone(), to.as_ref().map(|to| to.value.clone())));
        let key = MotionKey {
            motion: identity(&found.motion),
            source_rig: source_rig.as_ref().map(identity),
            rig: target.rig.map(identity),
            body: identity(target.body),
            bone_map: names.collect(),
        };
        let bound = self.motions.entry(key).or_insert_with(|| {
            let Some(rig) = target.rig else { return BoundMotion::without_tracks(&found.motion).into() };
            let binder = MotionBinder::new(&found.motion, rig, target.body, target.actor);
            let plan = binder.plan(source_rig.as_deref(), target.bone_map, report);
            binder.bind(&plan, report).into()
        });
        Arc::clone(bound)
    }
}
