//! Reads the document's actors and props. Sets each object's skeleton, body, material, size and clips.

use std::sync::Arc;

use glam::DVec3;

use super::array;
use super::auto_rig::{self, AutoRigRequest};
use super::clips::{ClipFinder, ClipList};
use super::mesh::{self, BodyOptions};
use super::motion::{BoundMotion, NeedlessTrackNotes};
use super::shared::{MotionTarget, NO_RIG, SharedParts};
use super::size::{about_pivot, bind_height, fit, rough_scale, shadow_radius};
use super::skeleton::Rig;
use super::skeleton_fit;
use super::triangle_limit::{SplitTally, TriangleTally};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::{ObjectId, TextureId};
use crate::base::math::Bounds;
use crate::compile::link::markers::Markers;
use crate::compile::load::builtin;
use crate::compile::load::cache::{FileCache, Resolved};
use crate::compile::load::overrides::Overrides;
use crate::compile::object_table::{ObjectSource, ObjectTable};
use crate::document::{self, Asset, AutoSkeleton, Bind, InlineOrFile, Model, Motion, Texture};
use crate::scene::{
    AnimatedTransform, Billboard, Body, ClipCatalogue, NamedClip, Object, Performance, Provenance, Role,
    SkeletonSource,
};

/// `None` if there are too many triangles or copies.
pub fn run<'a>(
    scene: &'a document::Scene,
    markers: Markers,
    style: &document::Style,
    overrides: &Overrides,
    shared: &mut SharedParts,
    cache: &mut FileCache,
    report: &mut Report,
) -> Option<ObjectTable<'a>> {
    if !array::admit(&scene.props, report) {
        return None;
    }
    let mut table = ObjectTable::new(markers);
    let mut builder = ObjectBuilder {
        cache,
        report,
        style,
        all_clips: overrides.all_clips,
        shared,
        needless_tracks: NeedlessTrackNotes::default(),
    };
    let all_models = builder.models(&Vec::from_iter(scene.actors.iter().chain(&scene.props)))?;
    let mut models = all_models.iter();
    for (role, objects) in [(Role::Actor, &scene.actors), (Role::Prop, &scene.props)] {
        for ((written, number), loaded) in objects.iter().zip(1..).zip(&mut models) {
            let (object, source) = builder.object(written, loaded.clone(), role, number);
            table.push(object, source);
        }
    }
    // This comes last, since a file's faults are reported only when it is first read.
    let (report, mut unreported) = (builder.report, Report::default());
    let mut builder = ObjectBuilder { report: &mut unreported, ..builder };
    // Copies follow all that is written, which so keeps its ids.
    for (index, written) in (scene.actors.len()..).zip(&scene.props) {
        let original = ObjectId(index);
        for (array_offset, number) in array::offsets(written, &table.objects[original], report).zip(2..) {
            let (object, source) = builder.object(written, all_models[index].clone(), Role::Prop, 1);
            let name = format!("{}.{number}", table.objects[original].name);
            table.push(
                Object { name, copy_of: Some(original), ..object },
                ObjectSource { array_offset, ..source },
            );
        }
    }
    if overrides.measure_clips && !overrides.all_clips {
        builder.all_clips = true;
        let sought = builder.cache.store.sought_count();
        for ((written, loaded), actor) in scene.actors.iter().zip(&all_models).zip(&mut table.objects) {
            actor.clips.all = builder.object(written, loaded.clone(), Role::Actor, 1).0.clips.all;
        }
        builder.cache.store.forget_sought_after(sought);
    }
    table.assets.meshes = std::mem::take(&mut builder.shared.meshes);
    Some(table)
}

struct ObjectBuilder<'a> {
    cache: &'a mut FileCache,
    report: &'a mut Report,
    style: &'a document::Style,
    /// The clips that are not played are bound too.
    all_clips: bool,
    shared: &'a mut SharedParts,
    needless_tracks: NeedlessTrackNotes,
}

/// What an object's `model` turned out to be.
#[derive(Clone)]
struct LoadedModel {
    model: Option<Arc<Model>>,
    /// The model before its parts were built, if any of those runs `along` a bone.
    unbuilt: Option<Arc<Model>>,
    /// The file from another tool that it came in.
    asset: Option<Arc<Asset>>,
    /// The skeleton that came with it.
    bundled_rig: Option<Arc<Rig>>,
    /// It could not be read, and may have had bones and clips.
    is_broken: bool,
    /// With `Auto`, `model` and `bundled_rig` are what `"skeleton": "auto"` made of it.
    skeleton_source: SkeletonSource,
}

/// An actor's clips, bound to its skeleton.
struct BoundClips {
    catalogue: ClipCatalogue,
    /// That of `animation`, and then one for each entry of `play`.
    motions: Vec<Option<Arc<BoundMotion>>>,
}

impl ObjectBuilder<'_> {
    /// `number` counts the objects of this role from 1.
    fn object<'a>(
        &mut self,
        written: &'a document::Object,
        mut loaded: LoadedModel,
        role: Role,
        number: usize,
    ) -> (Object, ObjectSource<'a>) {
        let model_name = || loaded.model.as_ref()?.name.clone();
        let name =
            written.name.clone().or_else(model_name).unwrap_or_else(|| format!("{}{number}", role.name()));
        let rig = self.rig(written, &mut loaded, &name);
        if let Some((unbuilt, rig)) = loaded.unbuilt.as_ref().zip(rig.as_ref()) {
            if matches!(loaded.skeleton_source, SkeletonSource::Auto { .. }) {
                let message = format!(
                    "`along` does not place the parts of {}, since its bones are fitted to them",
                    quoted(&name)
                );
                let finding = Finding::warning(Code::Overridden, message)
                    .help("write the bones, or place each part with `at`");
                self.report.add(finding, &written.place);
            } else {
                loaded.model = Some(self.shared.model_along_bones(unbuilt, rig, self.report));
            }
        }
        let skeleton = Arc::clone(&rig.as_ref().unwrap_or(&NO_RIG).skeleton);
        if matches!(written.model, InlineOrFile::Absent) && !skeleton.bones().is_empty() {
            let message = format!("{} has no `model`, so it is not drawn", quoted(&name));
            self.report.add(Finding::warning(Code::NoModel, message), &written.place);
        }
        let texture = self.texture(written, loaded.model.as_deref(), &name);
        let model = loaded.model.as_ref();
        let body = self.body(written, &loaded, rig.as_ref());
        let is_rig_replaced =
            loaded.bundled_rig.as_ref().zip(rig.as_ref()).is_some_and(|(a, b)| !Arc::ptr_eq(a, b));
        if let Some((rig, model)) = rig.as_ref().zip(loaded.model.as_ref())
            && let Some(finding) = skeleton_fit::check(rig, model, &body, &name)
        {
            self.report.add(finding, &written.place);
        }
        let target = MotionTarget {
            actor: &name,
            rig: rig.as_ref(),
            body: &body,
            model: if is_rig_replaced { None } else { loaded.model.as_deref() },
            bone_map: &written.acting.bone_map,
        };
        let BoundClips { catalogue, motions } = self.clips(written, &loaded, &target);
        let mut clips = motions.iter().map(|motion| Some(Arc::clone(&motion.as_ref()?.clip)));

        let around_bones = || Bounds::around(skeleton.heads());
        let bounds = body.rest_bounds.or_else(around_bones);
        let fit =
            written.height.as_ref().zip(bounds).and_then(|(height, bounds)| {
                fit(height, bounds, bind_height(written, &motions), self.report)
            });
        let fit = written.pivot.map(|pivot| about_pivot(pivot, fit)).or(fit);
        let (written_flipbooks, textures) = (&written.flipbooks, &mut self.cache.textures);
        let flipbooks = mesh::flipbooks(
            written_flipbooks,
            loaded.model.as_deref(),
            &body,
            texture,
            textures,
            self.report,
        );
        let object = Object {
            name,
            role,
            copy_of: None,
            body,
            skeleton,
            skeleton_source: loaded.skeleton_source.clone(),
            texture,
            flipbooks,
            material: written.material,
            billboard: written
                .billboard
                .or(model.and_then(|model| model.billboard))
                .unwrap_or(Billboard::Off),
            shadow_radius: written.shadow.map(|radius| shadow_radius(radius, bounds, fit)),
            scenery: written.scenery,
            centre: bounds.map_or(DVec3::ZERO, |bounds| bounds.centre()),
            fit,
            transform: AnimatedTransform::default(),
            set_to_world: written.set_to_world,
            holder: None,
            performance: Performance {
                clip: clips.next().flatten(),
                pose_rate: self.style.pose_rate,
                ..Performance::default()
            },
            clips: catalogue,
            provenance: Provenance { place: written.place.clone(), allowed: written.allow.clone() },
        };
        (
            object,
            ObjectSource { written, rig, cue_clips: clips.collect(), feet: None, array_offset: DVec3::ZERO },
        )
    }

    /// The model of each object, with its parts built. Triangles are counted before they are made, so `None` comes at once.
    fn models(&mut self, objects: &[&document::Object]) -> Option<Vec<LoadedModel>> {
        let mut models = Vec::new();
        let mut tally = TriangleTally::default();
        for written in objects {
            let loaded = self.model(written);
            let count = loaded
                .model
                .as_ref()
                .map_or(0, |model| model.triangle_count())
                .saturating_mul(array::count(written));
            if !tally.admit(count, &written.place, self.report) {
                return None;
            }
            models.push(loaded);
        }
        let mut tally = SplitTally::default();
        for (written, loaded) in objects.iter().zip(&mut models) {
            let Some(model) = &mut loaded.model else { continue };
            loaded.unbuilt = model.has_parts_along_bones().then(|| Arc::clone(model));
            *model = model.with_parts_built();
            if self.style.is_ps1
                && !tally.admit(
                    model,
                    rough_scale(written, Some(model)),
                    array::count(written),
                    &written.place,
                    self.report,
                )
            {
                return None;
            }
        }
        Some(models)
    }

    fn model(&mut self, written: &document::Object) -> LoadedModel {
        let (asset, model) = self.cache.model(&written.model, self.report);
        let skeleton = asset.as_ref().and_then(|asset| asset.skeleton.clone());
        LoadedModel {
            is_broken: matches!(model, Resolved::Broken),
            model: model.found().map(|model| self.coloured(model, written)),
            bundled_rig: skeleton
                .map(|skeleton| self.shared.rig(skeleton, &mut self.cache.build_memos, self.report)),
            asset,
            unbuilt: None,
            skeleton_source: SkeletonSource::Model,
        }
    }

    fn coloured(&mut self, model: Arc<Model>, written: &document::Object) -> Arc<Model> {
        let Some(colours) = &written.acting.colours else { return model };
        builtin::recoloured(&model, colours).unwrap_or_else(|| {
            let finding = Finding::warning(
                Code::UnknownField,
                "is ignored, because the model is not the built-in figure",
            );
            self.report
                .add_for_field(finding, &written.place.as_ref().and_then(|place| place.field("colors")));
            model
        })
    }

    /// `None` if nothing can be said about its bones.
    fn rig(&mut self, written: &document::Object, loaded: &mut LoadedModel, name: &str) -> Option<Arc<Rig>> {
        match self.cache.actor_skeleton(&written.acting.skeleton, self.report) {
            Resolved::Found(skeleton) => match &skeleton.auto {
                Some(auto) => self.auto_rig(auto, written, loaded, name),
                None => {
                    if let Some(place) = &skeleton.place {
                        loaded.skeleton_source = SkeletonSource::Written(place.clone());
                    }
                    Some(self.shared.rig(skeleton, &mut self.cache.build_memos, self.report))
                }
            },
            Resolved::Absent if loaded.is_broken && matches!(written.model, InlineOrFile::File(_)) => None,
            Resolved::Absent => Some(Arc::clone(loaded.bundled_rig.as_ref().unwrap_or(&NO_RIG))),
            Resolved::Broken => None,
        }
    }

    /// Puts the rigged model in place of the one in `loaded`.
    fn auto_rig(
        &mut self,
        auto: &AutoSkeleton,
        written: &document::Object,
        loaded: &mut LoadedModel,
        name: &str,
    ) -> Option<Arc<Rig>> {
        if matches!(written.model, InlineOrFile::Absent) {
            let message = format!("{} cannot be rigged: it has no `model`", quoted(name));
            self.report.add(Finding::error(Code::CannotRig, message).help("give it a `model`"), &auto.place);
        }
        let model = loaded.model.as_ref()?;
        // Unknown names are reported when the body is built.
        let hidden = mesh::hidden_meshes(model, &written.hide, &written.only, &mut Report::default());
        let request = AutoRigRequest::new(auto, model, loaded.bundled_rig.as_ref(), hidden, self.report);
        let memos = &mut self.cache.build_memos;
        let result = self.shared.auto_rig(request, memos, self.report);
        auto_rig::report_result(&result, auto, &format!("the model of {}", quoted(name)), self.report);
        let Ok(rigged) = result else { return auto.is_implied.then(|| Arc::clone(&NO_RIG)) };
        loaded.model = Some(rigged.model);
        loaded.bundled_rig = Some(self.shared.rig(rigged.skeleton, memos, self.report));
        loaded.skeleton_source = SkeletonSource::Auto { place: auto.place.clone(), facing: rigged.facing };
        loaded.bundled_rig.clone()
    }

    fn texture(
        &mut self,
        written: &document::Object,
        model: Option<&Model>,
        name: &str,
    ) -> Option<TextureId> {
        let texture = written.texture.as_ref()?;
        if model
            .is_some_and(|model| model.meshes.iter().any(|mesh| mesh.corner_uvs.len() < mesh.corners.len()))
        {
            let message =
                format!("{} has a texture but no UVs, so one texel colours all of it", quoted(name));
            let finding = Finding::warning(Code::NoUvs, message).help("give the model `uvs` or `faceUvs`");
            match texture {
                Texture::Named(named) => self.report.add(finding, &named.place),
                Texture::Input(path) => self.report.add(finding, &path.as_path()),
                Texture::Imported(image) => self.report.add(finding, &image.place),
            }
        }
        self.cache.texture(texture, self.report)
    }

    fn body(
        &mut self,
        written: &document::Object,
        loaded: &LoadedModel,
        rig: Option<&Arc<Rig>>,
    ) -> Arc<Body> {
        let model = loaded.model.as_ref();
        let is_auto_rigged = matches!(loaded.skeleton_source, SkeletonSource::Auto { .. });
        let is_bound_as_asked = is_auto_rigged && written.acting.bind == Some(Bind::Heat);
        let options = BodyOptions {
            has_object_texture: written.texture.is_some(),
            bind: if is_bound_as_asked { None } else { written.acting.bind },
            is_auto_rigged,
            hidden_meshes: model.map_or(Vec::new(), |model| {
                mesh::hidden_meshes(model, &written.hide, &written.only, self.report)
            }),
            smooth: written.material.smooth == Some(true),
            subdivision_scale: self.style.is_ps1.then(|| rough_scale(written, model).to_bits()),
        };
        self.shared.body(model, rig, loaded.bundled_rig.as_ref(), options, self.cache, self.report)
    }

    fn clips(
        &mut self,
        written: &document::Object,
        loaded: &LoadedModel,
        target: &MotionTarget,
    ) -> BoundClips {
        let offered = ClipList::of_actor(written, loaded.asset.as_deref());
        let cues = written.acting.play.iter().map(|cue| &cue.clip);
        let played: Vec<_> = [&written.acting.animation].into_iter().chain(cues).collect();
        let motions: Vec<_> = played.iter().map(|clip| self.motion(clip, &offered, loaded, target)).collect();

        let mut catalogue =
            ClipCatalogue { names: offered.names().map(str::to_owned).collect(), ..ClipCatalogue::default() };
        if self.all_clips {
            for (name, clip) in &offered.0 {
                if let Some(motion) = self.motion(clip, &offered, loaded, target) {
                    catalogue.all.push(named_clip(Some(name), &motion));
                }
            }
        }
        for (clip, motion) in played.iter().zip(&motions) {
            let Some(motion) = motion else { continue };
            if catalogue.played.iter().any(|earlier| Arc::ptr_eq(&earlier.clip, &motion.clip)) {
                continue;
            }
            motion.report_unmatched(target.actor, self.report);
            catalogue.played.push(named_clip(offered.name_of(clip), motion));
            if catalogue.bone_map.is_empty() {
                catalogue.bone_map = Arc::clone(&motion.bone_map);
            }
        }
        if let Some(note) = self.needless_tracks.note(target, &motions) {
            self.report.add(note, &written.place);
        }
        BoundClips { catalogue, motions }
    }

    fn motion(
        &mut self,
        clip: &InlineOrFile<Motion>,
        offered: &ClipList,
        loaded: &LoadedModel,
        target: &MotionTarget,
    ) -> Option<Arc<BoundMotion>> {
        // A bare name may well be a clip of the model that could not be read.
        if loaded.is_broken && matches!(clip, InlineOrFile::File(name) if !name.value.contains('.')) {
            return None;
        }
        let mut finder =
            ClipFinder { cache: self.cache, report: self.report, rig: target.rig.map(Arc::as_ref) };
        let found = finder.find(clip, offered.clone(), target.actor)?;
        Some(self.shared.motion(found, target, &mut self.cache.build_memos, self.report))
    }
}

fn named_clip(name: Option<&str>, motion: &BoundMotion) -> NamedClip {
    NamedClip {
        name: name.map(str::to_owned).or_else(|| motion.clip.name.clone()),
        clip: Arc::clone(&motion.clip),
        written_tracks: Arc::clone(&motion.written_tracks),
        place: motion.place.clone(),
    }
}
