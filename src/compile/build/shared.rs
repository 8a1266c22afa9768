//! Builds each automatic rig, skeleton, body and bound motion once, however many objects use it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use by_address::ByAddress;

use super::auto_rig::{AutoRigRequest, AutoRigResult};
use super::bone_map::Pair;
use super::clips::FoundMotion;
use super::mesh::{self, BodyBuilder, BodyOptions};
use super::motion::{BoundMotion, MotionBinder};
use super::skeleton::Rig;
use crate::base::diagnostic::Report;
use crate::base::ids::{MeshId, TextureId, TiVec};
use crate::compile::load::cache::FileCache;
use crate::compile::memo::Memo;
use crate::document::{self, BoneMap, Model, Motion};
use crate::draw::Mesh;
use crate::scene::Body;

/// A key that stands for one value, which it keeps alive. A file is read once, so its parts are told apart by this.
type Identity<T> = ByAddress<Arc<T>>;

fn identity<T>(value: &Arc<T>) -> Identity<T> {
    ByAddress(Arc::clone(value))
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BodyKey {
    model: Identity<Model>,
    rig: Identity<Rig>,
    options: BodyOptions,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct MotionKey {
    motion: Identity<Motion>,
    source_rig: Option<Identity<Rig>>,
    source_model: Option<Identity<Model>>,
    rig: Option<Identity<Rig>>,
    body: Identity<Body>,
    bone_map: Vec<(String, Option<String>)>,
}

/// The same in every load, so that what is built from them can be kept.
pub static NO_RIG: LazyLock<Arc<Rig>> = LazyLock::new(Arc::default);
static NO_MODEL: LazyLock<Arc<Model>> = LazyLock::new(Arc::default);

/// A body names its textures and meshes by id, so it can be used again only with the same ids.
#[derive(PartialEq, Eq, Hash)]
pub struct KeptBodyKey {
    body: BodyKey,
    textures: Vec<Option<TextureId>>,
    first_mesh: MeshId,
}

/// What is kept of pass 2 from one load to the next.
#[derive(Default)]
pub struct BuildMemos {
    pub auto_rigs: Memo<AutoRigRequest, AutoRigResult>,
    pub rigs: Memo<Identity<document::Skeleton>, Arc<Rig>>,
    pub bodies: Memo<KeptBodyKey, (Arc<Body>, Vec<Mesh>)>,
    /// Also by the actor's name, which messages show, and by what `boneMap` came to.
    pub motions: Memo<(MotionKey, String, Vec<Pair>), Arc<BoundMotion>>,
}

/// The actor that a motion is bound to.
pub struct MotionTarget<'a> {
    pub actor: &'a str,
    /// `None` if it was broken, and nothing can be said about the tracks.
    pub rig: Option<&'a Arc<Rig>>,
    pub body: &'a Arc<Body>,
    /// The model that the body is made of, if `rig` came with it.
    pub model: Option<&'a Model>,
    pub bone_map: &'a BoneMap,
}

#[derive(Default)]
pub struct SharedParts {
    /// The meshes of all the bodies.
    pub meshes: TiVec<MeshId, Mesh>,
    auto_rigs: HashMap<AutoRigRequest, AutoRigResult>,
    rigs: HashMap<Identity<document::Skeleton>, Arc<Rig>>,
    models_along_bones: HashMap<(Identity<Model>, Identity<Rig>), Arc<Model>>,
    bodies: HashMap<BodyKey, Arc<Body>>,
    motions: HashMap<MotionKey, Arc<BoundMotion>>,
}

impl SharedParts {
    pub fn auto_rig(
        &mut self,
        request: AutoRigRequest,
        memos: &mut BuildMemos,
        report: &mut Report,
    ) -> AutoRigResult {
        let result = self.auto_rigs.entry(request).or_insert_with_key(|request| {
            memos.auto_rigs.get_or_make(request.clone(), report, |report| request.run(report))
        });
        result.clone()
    }

    pub fn rig(
        &mut self,
        skeleton: Arc<document::Skeleton>,
        memos: &mut BuildMemos,
        report: &mut Report,
    ) -> Arc<Rig> {
        let rig = self.rigs.entry(identity(&skeleton)).or_insert_with_key(|key| {
            memos.rigs.get_or_make(key.clone(), report, |report| Rig::new(skeleton, report).into())
        });
        Arc::clone(rig)
    }

    /// The model with its parts built, of which some run along these bones.
    pub fn model_along_bones(
        &mut self,
        unbuilt: &Arc<Model>,
        rig: &Arc<Rig>,
        report: &mut Report,
    ) -> Arc<Model> {
        let built = self.models_along_bones.entry((identity(unbuilt), identity(rig)));
        Arc::clone(
            built.or_insert_with(|| unbuilt.with_parts_along(&mut |name| rig.ends_of(name, report)).into()),
        )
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
            Some(model) => (model, rig.unwrap_or(&*NO_RIG)),
            None => (&*NO_MODEL, &*NO_RIG),
        };
        let key = BodyKey { model: identity(model), rig: identity(rig), options };
        let body = self.bodies.entry(key).or_insert_with_key(|key| {
            let options = &key.options;
            let textures = mesh::load_textures(model, options, cache, report);
            let first_mesh = self.meshes.next_key();
            let kept_key = KeptBodyKey { body: key.clone(), textures: textures.clone(), first_mesh };
            let (body, meshes) = cache.build_memos.bodies.get_or_make(kept_key, report, |report| {
                let replaced_rig = bundled_rig.filter(|bundled| !Arc::ptr_eq(bundled, rig)).map(Arc::as_ref);
                let builder = BodyBuilder { model, rig, replaced_rig, options, textures: &textures, report };
                let (body, meshes) = builder.build(first_mesh);
                (body.into(), meshes)
            });
            self.meshes.extend(meshes);
            body
        });
        Arc::clone(body)
    }

    pub fn motion(
        &mut self,
        found: FoundMotion,
        target: &MotionTarget,
        memos: &mut BuildMemos,
        report: &mut Report,
    ) -> Arc<BoundMotion> {
        let source_rig = found.skeleton.clone().map(|skeleton| self.rig(skeleton, memos, report));
        let names = target
            .bone_map
            .iter()
            .map(|(from, to)| (from.value.clone(), to.as_ref().map(|to| to.value.clone())));
        let key = MotionKey {
            motion: identity(&found.motion),
            source_rig: source_rig.as_ref().map(identity),
            source_model: found.model.as_ref().map(identity),
            rig: target.rig.map(identity),
            body: identity(target.body),
            bone_map: names.collect(),
        };
        let bound = self.motions.entry(key).or_insert_with_key(|key| {
            let Some(rig) = target.rig else { return BoundMotion::without_tracks(&found.motion).into() };
            let binder = MotionBinder::new(&found, rig, target);
            let plan = binder.plan(source_rig.as_deref(), target.bone_map, report);
            let kept_key = (key.clone(), target.actor.to_owned(), plan.pairs.clone());
            memos.motions.get_or_make(kept_key, report, |report| binder.bind(&plan, report).into())
        });
        Arc::clone(bound)
    }
}
