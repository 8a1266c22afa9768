//! Compiles the actors and props. Those that name the same files share one body, skeleton and clip.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;

use super::clips::{Clips, Finder};
use super::mesh as body;
use super::mesh::{Builder, Options};
use super::motion::{Binder, BoundMotion};
use super::skeleton::Rig;
use crate::anim::{Clock, Cue, FadeSpan};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::limits;
use crate::base::math::{Bounds, Transform};
use crate::compile::bake::path;
use crate::compile::link::constraints::TimelineBuilder;
use crate::compile::link::markers::Markers;
use crate::compile::load::cache::{FileCache, Resolved};
use crate::compile::place_or_whole;
use crate::document;
use crate::document::{InlineOrFile, Model, Motion, PointOrMarker, Texture};
use crate::draw::Assets;
use crate::json::Located;
use crate::rigging::Feet;
use crate::scene::{Acting, Billboard, Body, NamedClip, Object, Provenance};

#[derive(Default)]
pub struct ObjectTable {
    /// The actors, then the props.
    pub objects: Vec<Object>,
    pub actor_count: usize,
    pub by_name: HashMap<String, Vec<usize>>,
    /// For each object. `None` if its skeleton is too broken to say which bones it has.
    pub rigs: Vec<Option<Rc<Rig>>>,
    /// For each object that walks.
    pub feet: Vec<Option<Feet>>,
    pub assets: Assets,
    pub markers: Markers,
}

impl ObjectTable {
    /// The end of the last path, constraint or layer, or of the last motion's first cycle. A set's do not count.
    pub fn longest_time(&self) -> f64 {
        let end = |window: &FadeSpan, length: f64| {
            if window.until.is_finite() { window.until } else { window.start + length }
        };
        let cycle = |cue: &Cue| match cue.clock {
            Clock::Rate(rate) if rate > 0.0 => {
                end(&cue.window, (cue.clip.duration - if cue.looping { 0.0 } else { cue.offset }) / rate)
            }
            _ => end(&cue.window, 0.0),
        };
        let longest = |object: &Object| {
            let cues = object
                .acting
                .timeline
                .iter()
                .flat_map(|timeline| timeline.cues.iter().chain(&timeline.layers))
                .map(cycle);
            let constraints = object
                .acting
                .constraints
                .iter()
                .map(|constraint| end(&constraint.window, constraint.window.fade));
            object
                .key_times
                .iter()
                .copied()
                .chain(object.clip.as_ref().map(|clip| clip.duration))
                .chain(cues)
                .chain(constraints)
                .fold(0.0, f64::max)
        };
        self.objects.iter().filter(|object| object.stage.is_none()).map(longest).fold(0.0, f64::max)
    }
}

/// The actor's skeleton and the one that the motion was made for; the motion; the body that plays it; and the `boneMap`.
type MotionKey = ([Option<*const Rig>; 2], *const Motion, *const Body, Vec<(String, Option<String>)>);

/// Documents are told apart by address. The scene or the library keeps each one alive meanwhile.
struct Compiler<'a> {
    cache: &'a mut FileCache,
    report: &'a mut Report,
    cast: ObjectTable,
    no_model: Arc<Model>,
    no_rig: Rc<Rig>,
    rigs: HashMap<*const document::Skeleton, Rc<Rig>>,
    bodies: HashMap<(*const Model, *const Rig, Options), Arc<Body>>,
    motions: HashMap<MotionKey, Rc<BoundMotion>>,
    triangles: usize,
    style: &'a document::Style,
    all_clips: bool,
}

pub fn compile(
    scene: &document::Scene,
    markers: Markers,
    style: &document::Style,
    all_clips: bool,
    cache: &mut FileCache,
    report: &mut Report,
) -> ObjectTable {
    let mut compiler = Compiler {
        cache,
        report,
        cast: ObjectTable { actor_count: scene.actors.len(), markers, ..ObjectTable::default() },
        no_model: Arc::default(),
        no_rig: Rc::default(),
        rigs: HashMap::new(),
        bodies: HashMap::new(),
        motions: HashMap::new(),
        triangles: 0,
        style,
        all_clips,
    };
    for (role, objects) in [("actor", &scene.actors), ("prop", &scene.props)] {
        for (index, object) in objects.iter().enumerate() {
            compiler.add(object, format!("{role}{}", index + 1));
        }
    }
    compiler.cast
}

impl Compiler<'_> {
    fn add(&mut self, object: &document::Object, default_name: String) {
        let (asset, model) = self.cache.model(&object.model, self.report);
        let is_broken = matches!(model, Resolved::Broken);
        let model = model.found();
        let name = object.name.clone().or_else(|| model.as_ref()?.name.clone()).unwrap_or(default_name);
        let own_rig =
            asset.as_ref().and_then(|asset| asset.skeleton.clone()).map(|skeleton| self.rig(skeleton));
        let rig = match self.cache.resolve(&object.skeleton, self.report) {
            Resolved::Found(skeleton) => Some(self.rig(skeleton)),
            // A model that could not be read may have had bones.
            Resolved::Absent if is_broken && matches!(object.model, InlineOrFile::File(_)) => None,
            Resolved::Absent => own_rig.clone().or_else(|| Some(Rc::clone(&self.no_rig))),
            Resolved::Broken => None,
        };
        let skeleton = Arc::clone(&rig.as_ref().unwrap_or(&self.no_rig).skeleton);
        if matches!(object.model, InlineOrFile::Absent) && !skeleton.bones().is_empty() {
            let finding = Finding::warning(
                Code::NoModel,
                format!("{} has no `model`, so it is not drawn", quoted(&name)),
            );
            self.report.add(finding, place_or_whole(object.place.as_ref()));
        }
        let texture = self.texture(object, model.as_deref(), &name);
        let model = model.filter(|model| self.count_triangles(model, object));
        let billboard =
            object.billboard.or(model.as_ref().and_then(|model| model.billboard)).unwrap_or(Billboard::Off);
        let body = self.body(object, model, rig.clone(), own_rig);
        let heads = || Bounds::around((0..skeleton.bones().len()).map(|bone| skeleton.head(bone)));
        let bounds = body.rest_bounds.or_else(heads);
        let clips = Clips::of_actor(object, asset.as_deref());
        let clip_names = clips.names().map(str::to_owned).collect();
        let all_clips = self.all_clips;
        let mut motion_of = |animation: &InlineOrFile<Motion>| {
            let is_unknowable =
                is_broken && matches!(animation, InlineOrFile::File(name) if !name.value.contains('.'));
            (!is_unknowable)
                .then(|| self.motion(animation, object, clips.clone(), rig.as_deref(), &body, &name))
                .flatten()
        };
        let parts = || [&object.animation].into_iter().chain(object.acting.play.iter().map(|cue| &cue.clip));
        let motions: Vec<_> = parts().map(&mut motion_of).collect();
        let routine = |name: Option<&str>, motion: &BoundMotion| NamedClip {
            name: name.map(str::to_owned).or_else(|| motion.name.clone()),
            clip: Arc::clone(&motion.clip),
            written: Arc::clone(&motion.written),
        };
        let offered = clips.0.iter().filter(|_| all_clips);
        let all_clips =
            offered.filter_map(|(name, part)| Some(routine(Some(name), &*motion_of(part)?))).collect();
        let mut played_clips: Vec<NamedClip> = Vec::new();
        for (part, motion) in
            parts().zip(&motions).filter_map(|(part, motion)| Some((part, motion.as_ref()?)))
        {
            if !played_clips.iter().any(|earlier| Arc::ptr_eq(&earlier.clip, &motion.clip)) {
                motion.list_unmatched(&name, self.report);
                played_clips.push(routine(clips.name_of(part), motion));
            }
        }
        let bone_map =
            motions.iter().flatten().map(|motion| &motion.bone_map).find(|map| !map.is_empty()).cloned();
        let mut clips: Vec<_> =
            motions.iter().map(|motion| Some(Arc::clone(&motion.as_ref()?.clip))).collect();

        let (markers, report) = (&self.cast.markers, &mut *self.report);
        let facing = markers.of(&object.position, report).map(|marker| marker.facing);
        let first = object.path.pos.first().and_then(|(_, spot)| markers.of(spot, report));
        let facing = facing.or(first.map(|marker| marker.facing));
        // The floor gives an anchored thing its height, so a marker's must not.
        let mut locate = |spot: &PointOrMarker| {
            let point = markers.locate(spot, report);
            if object.anchor.is_some() { point.with_y(spot.offset.y) } else { point }
        };
        let position = locate(&object.position);
        let keys: Vec<_> = object.path.pos.iter().map(|(t, spot)| (*t, locate(spot))).collect();
        let positions = path::curve(&object.path, &keys);
        let is_steered = object.path.rot_y.iter().any(|key| key.1.is_none());
        let front = rig
            .as_ref()
            .filter(|_| is_steered || facing.is_some())
            .map_or(0.0, |rig| rig.front(clips.iter().flatten().next().map(|clip| &**clip)));
        let rotation =
            object.rotation.or(facing.map(|facing| DVec3::Y * (facing - front))).unwrap_or_default();
        let mut compiled = Object {
            name,
            body: Arc::clone(&body),
            texture,
            skeleton,
            clip: clips.remove(0),
            clip_names,
            bone_map: bone_map.unwrap_or_default(),
            centre: bounds.map_or(DVec3::ZERO, |bounds| bounds.centre()),
            fit: object
                .height
                .as_ref()
                .zip(bounds)
                .and_then(|(height, bounds)| fit(height, bounds, self.report)),
            position,
            rotation,
            ground: None,
            scenery: object.scenery,
            stage: object.stage,
            scale: object.scale.unwrap_or(DVec3::ONE),
            heading: path::heading(&object.path, positions.as_ref(), rotation.y, front),
            path: positions,
            turning: path::curve(&object.path, &object.path.rot),
            scaling: path::curve(&object.path, &object.path.scale),
            visible: path::visibility(&object.path),
            key_times: path::key_times(&object.path),
            holder: None,
            acting: Acting::default(),
            pose_rate: self.style.pose_rate,
            shadow: None,
            finish: object.finish,
            billboard,
            origin: Provenance { place: object.place.clone(), allowed: object.allow.clone() },
            played_clips,
            all_clips,
        };
        compiled.shadow = object.shadow.map(|radius| shadow_radius(radius, bounds, &compiled));
        let player = rig.as_deref().map(|rig| TimelineBuilder { written: object, object: &compiled, rig });
        let feet = player.as_ref().and_then(|player| player.feet(&clips, self.report));
        compiled.acting.timeline =
            player.and_then(|player| player.timeline(clips, feet.as_ref(), self.report));
        self.cast.by_name.entry(compiled.name.clone()).or_default().push(self.cast.objects.len());
        self.cast.objects.push(compiled);
        self.cast.feet.push(feet);
        self.cast.rigs.push(rig);
    }

    fn rig(&mut self, skeleton: Arc<document::Skeleton>) -> Rc<Rig> {
        let entry = self.rigs.entry(Arc::as_ptr(&skeleton));
        Rc::clone(entry.or_insert_with(|| Rig::compile(skeleton, self.report).into()))
    }

    fn texture(&mut self, object: &document::Object, model: Option<&Model>, name: &str) -> Option<usize> {
        let texture = object.texture.as_ref()?;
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
        self.cache.textures.load(texture, &mut self.cache.store, self.report)
    }

    /// Whether the scene is still within the limit with this model.
    fn count_triangles(&mut self, model: &Model, object: &document::Object) -> bool {
        let before = self.triangles;
        self.triangles += model.triangle_count();
        if before <= limits::TRIANGLES && self.triangles > limits::TRIANGLES {
            let message =
                format!("this makes {} triangles, over the limit of 20 million in a scene", self.triangles);
            self.report.add(Finding::error(Code::Limit, message), place_or_whole(object.place.as_ref()));
        }
        self.triangles <= limits::TRIANGLES
    }

    /// `own_rig` is the skeleton that came with the model.
    fn body(
        &mut self,
        object: &document::Object,
        model: Option<Arc<Model>>,
        rig: Option<Rc<Rig>>,
        own_rig: Option<Rc<Rig>>,
    ) -> Arc<Body> {
        let hidden =
            model.as_ref().map_or(Vec::new(), |model| body::hidden(model, &object.hide, self.report));
        // To a power of two, so that objects of about one size share a body.
        let scale = || {
            let bounds = object.height.as_ref().and_then(|height| {
                Some((height.value, Bounds::around(model.as_ref()?.vertices.iter().copied())?))
            });
            let fit = bounds.map_or(1.0, |(height, bounds)| height / (bounds.max.y - bounds.min.y));
            libm::exp2(libm::log2(fit * object.scale.map_or(1.0, |scale| scale.abs().max_element())).round())
                .clamp(1e-9, 1e9)
                .to_bits()
        };
        let (smooth, split_at_scale) = (object.finish.smooth == Some(true), self.style.is_ps1.then(scale));
        let options =
            Options { textured: object.texture.is_some(), bind: object.bind, hidden, smooth, split_at_scale };
        let rig = rig.filter(|_| model.is_some()).unwrap_or_else(|| Rc::clone(&self.no_rig));
        let model = model.unwrap_or_else(|| Arc::clone(&self.no_model));
        let body = self
            .bodies
            .entry((Arc::as_ptr(&model), Rc::as_ptr(&rig), options.clone()))
            .or_insert_with(|| {
                let replaced = own_rig.as_deref().filter(|&own| !std::ptr::eq(own, &*rig));
                let builder = Builder {
                    model: &model,
                    rig: &rig,
                    replaced,
                    options: &options,
                    cache: self.cache,
                    report: self.report,
                };
                builder.build(&mut self.cast.assets.meshes).into()
            });
        Arc::clone(body)
    }

    fn motion(
        &mut self,
        animation: &InlineOrFile<Motion>,
        object: &document::Object,
        clips: Clips,
        rig: Option<&Rig>,
        body: &Body,
        actor: &str,
    ) -> Option<Rc<BoundMotion>> {
        let played =
            Finder { cache: self.cache, report: self.report }.performance(animation, clips, actor)?;
        let source = played.skeleton.map(|skeleton| self.rig(skeleton));
        let (motion, source, bone_map) = (&*played.motion, source.as_deref(), &object.bone_map);
        let choices =
            bone_map.iter().map(|(from, to)| (from.value.clone(), to.as_ref().map(|to| to.value.clone())));
        let key =
            ([rig, source].map(|rig| rig.map(std::ptr::from_ref)), motion as _, body as _, choices.collect());
        let bound = (self.motions.entry(key)).or_insert_with(|| {
            Binder {
                length: motion.length(),
                motion,
                source,
                rig,
                body,
                bone_map,
                actor,
                report: self.report,
            }
            .bind()
            .into()
        });
        Some(Rc::clone(bound))
    }
}

/// What gives a model with these bounds this height, and stands it on y = 0.
fn fit(height: &Located<f64>, bounds: Bounds, report: &mut Report) -> Option<Transform> {
    let scale = height.value / (bounds.max.y - bounds.min.y);
    if scale > limits::NUMBER {
        let finding = Finding::error(Code::BadValue, "cannot be reached, because the model is flat");
        report.add_about(finding.help("use `scale`"), &height.place);
        return None;
    }
    Some(Transform {
        scale: DVec3::splat(scale),
        ..Transform::from_translation(DVec3::Y * -bounds.min.y * scale)
    })
}

/// In model space. A `radius` of zero fits the model, but not as far as outstretched arms.
fn shadow_radius(radius: f64, bounds: Option<Bounds>, object: &Object) -> f64 {
    let size = bounds.map_or(DVec3::ONE, |bounds| bounds.max - bounds.min);
    let fitted = (0.75 * size.x.min(size.z)).max(0.35 * size.x.max(size.z).min(size.y)).max(0.3 * size.y);
    if radius > 0.0 { radius / object.fit.map_or(1.0, |fit| fit.scale.x) } else { fitted }
}
