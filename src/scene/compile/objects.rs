//! Compiles the actors and props. Those that name the same files share one body, skeleton and clip.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;

use super::body::{self, BoundBody, Builder, Options};
use super::clips::{Clips, Finder};
use super::library::{Library, Resolved};
use super::motion::{Binder, BoundMotion};
use super::place_or_whole;
use super::skeleton::Rig;
use crate::diagnostic::{Finding, Report, quoted};
use crate::draw::Assets;
use crate::format::document::{self, Model, Motion, Part, Placed, Texture};
use crate::limits;
use crate::math::{Bounds, Transform};
use crate::rig::{Curve, Ease};
use crate::scene::Object;

#[derive(Default)]
pub struct Cast {
    /// The actors, then the props.
    pub objects: Vec<Object>,
    pub actor_count: usize,
    /// For each object. `None` if its skeleton is too broken to say which bones it has.
    pub rigs: Vec<Option<Rc<Rig>>>,
    pub assets: Assets,
}

impl Cast {
    /// The end of the last path, or of the longest motion's first cycle.
    pub fn longest_time(&self) -> f64 {
        let cycle = |object: &Object| object.clip.as_ref().map(|clip| clip.duration);
        let times = self.objects.iter().flat_map(|object| object.path_times().chain(cycle(object)));
        times.fold(0.0, f64::max)
    }
}

/// The actor's skeleton and the one that the motion was made for; the motion; the body that plays it; and the `boneMap`.
type MotionKey = ([Option<*const Rig>; 2], *const Motion, *const BoundBody, Vec<(String, Option<String>)>);

/// Documents are told apart by address. The scene or the library keeps each one alive meanwhile.
struct Compiler<'a> {
    library: &'a mut Library,
    report: &'a mut Report,
    cast: Cast,
    no_model: Arc<Model>,
    no_rig: Rc<Rig>,
    rigs: HashMap<*const document::Skeleton, Rc<Rig>>,
    bodies: HashMap<(*const Model, *const Rig, Options), Rc<BoundBody>>,
    motions: HashMap<MotionKey, Rc<BoundMotion>>,
    triangles: usize,
}

pub fn compile(scene: &document::Scene, library: &mut Library, report: &mut Report) -> Cast {
    let mut compiler = Compiler {
        library,
        report,
        cast: Cast { actor_count: scene.actors.len(), ..Cast::default() },
        no_model: Arc::default(),
        no_rig: Rc::default(),
        rigs: HashMap::new(),
        bodies: HashMap::new(),
        motions: HashMap::new(),
        triangles: 0,
    };
    for (role, objects) in [("actor", &scene.actors), ("prop", &scene.props)] {
        for (index, object) in objects.iter().enumerate() {
            compiler.add(object, format!("{role}{}", index + 1));
        }
    }
    compiler.cast.assets.textures = std::mem::take(&mut compiler.library.textures.all);
    compiler.cast
}

impl Compiler<'_> {
    fn add(&mut self, object: &document::Object, default_name: String) {
        let asset = self.library.asset_of(&object.model, self.report);
        let model = self.library.resolve(&object.model, self.report);
        let is_broken = matches!(model, Resolved::Broken);
        let model = model.found();
        let name = object.name.clone().or_else(|| model.as_ref()?.name.clone()).unwrap_or(default_name);
        let own_rig =
            asset.as_ref().and_then(|asset| asset.skeleton.clone()).map(|skeleton| self.rig(skeleton));
        let rig = match self.library.resolve(&object.skeleton, self.report) {
            Resolved::Found(skeleton) => Some(self.rig(skeleton)),
            // A model that could not be read may have had bones.
            Resolved::Absent if is_broken && matches!(object.model, Part::File(_)) => None,
            Resolved::Absent => own_rig.clone().or_else(|| Some(Rc::clone(&self.no_rig))),
            Resolved::Broken => None,
        };
        let skeleton = Arc::clone(&rig.as_ref().unwrap_or(&self.no_rig).skeleton);
        if matches!(object.model, Part::Absent) && !skeleton.bones().is_empty() {
            let finding =
                Finding::warning("no-model", format!("{} has no `model`, so it is not drawn", quoted(&name)));
            self.report.add(finding, place_or_whole(object.place.as_ref()));
        }
        let texture = self.texture(object, model.as_deref(), &name);
        let model = model.filter(|model| self.count_triangles(model, object));
        let body = self.body(object, model, rig.clone(), own_rig);
        let heads = || Bounds::around((0..skeleton.bones().len()).map(|bone| skeleton.head(bone)));
        let bounds = body.body.rest_bounds.or_else(heads);
        let clips = Clips::of_actor(object, asset.as_deref());
        let clip_names = clips.names().map(str::to_owned).collect();
        let is_unknowable =
            is_broken && matches!(&object.animation, Part::File(name) if !name.value.contains('.'));
        let motion =
            (!is_unknowable).then(|| self.motion(object, clips, rig.as_deref(), &body, &name)).flatten();

        let path = object.path.iter();
        self.cast.objects.push(Object {
            name,
            body: Arc::clone(&body.body),
            texture,
            skeleton,
            clip: motion.as_ref().map(|motion| Arc::clone(&motion.clip)),
            clip_names,
            bone_map: motion.map(|motion| Arc::clone(&motion.bone_map)).unwrap_or_default(),
            centre: bounds.map_or(DVec3::ZERO, |bounds| bounds.centre()),
            fit: object
                .height
                .as_ref()
                .zip(bounds)
                .and_then(|(height, bounds)| fit(height, bounds, self.report)),
            position: object.position,
            rotation: object.rotation,
            scale: object.scale.unwrap_or(DVec3::ONE),
            path: Curve::new(path.clone().filter_map(|key| Some((key.t, key.pos?))), Ease::Linear),
            heading: Curve::new(path.filter_map(|key| Some((key.t, key.rot_y?))), Ease::Linear),
        });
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
            let finding = Finding::warning("no-uvs", message).help("give the model `uvs` or `faceUvs`");
            match texture {
                Texture::Named(named) => self.report.add(finding, &named.place),
                Texture::Input(path) => self.report.add(finding, &path.as_path()),
                Texture::Imported(image) => self.report.add(finding, &image.place),
            }
        }
        self.library.textures.load(texture, &mut self.library.files, self.report)
    }

    /// Whether the scene is still within the limit with this model.
    fn count_triangles(&mut self, model: &Model, object: &document::Object) -> bool {
        let before = self.triangles;
        self.triangles += model.triangle_count();
        if before <= limits::TRIANGLES && self.triangles > limits::TRIANGLES {
            let message =
                format!("this makes {} triangles, over the limit of 20 million in a scene", self.triangles);
            self.report.add(Finding::error("limit", message), place_or_whole(object.place.as_ref()));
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
    ) -> Rc<BoundBody> {
        let hidden =
            model.as_ref().map_or(Vec::new(), |model| body::hidden(model, &object.hide, self.report));
        let options = Options { textured: object.texture.is_some(), bind: object.bind, hidden };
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
                    library: self.library,
                    report: self.report,
                };
                builder.build(&mut self.cast.assets.meshes).into()
            });
        Rc::clone(body)
    }

    fn motion(
        &mut self,
        object: &document::Object,
        clips: Clips,
        rig: Option<&Rig>,
        body: &BoundBody,
        actor: &str,
    ) -> Option<Rc<BoundMotion>> {
        let played = Finder { library: self.library, report: self.report }.performance(
            &object.animation,
            clips,
            actor,
        )?;
        let source = played.skeleton.map(|skeleton| self.rig(skeleton));
        let (motion, source, bone_map) = (&*played.motion, source.as_deref(), &object.bone_map);
        let choices =
            bone_map.iter().map(|(from, to)| (from.value.clone(), to.as_ref().map(|to| to.value.clone())));
        let key =
            ([rig, source].map(|rig| rig.map(std::ptr::from_ref)), motion as _, body as _, choices.collect());
        let bound = (self.motions.entry(key)).or_insert_with(|| {
            Binder { motion, source, rig, body, bone_map, actor, report: self.report }.bind().into()
        });
        bound.list_unmatched(actor, self.report);
        Some(Rc::clone(bound))
    }
}

/// What gives a model with these bounds this height, and stands it on y = 0.
fn fit(height: &Placed<f64>, bounds: Bounds, report: &mut Report) -> Option<Transform> {
    let scale = height.value / (bounds.max.y - bounds.min.y);
    if scale > limits::NUMBER {
        let finding = Finding::error("bad-value", "cannot be reached, because the model is flat");
        report.add_about(finding.help("use `scale`"), &height.place);
        return None;
    }
    Some(Transform {
        scale: DVec3::splat(scale),
        ..Transform::from_translation(DVec3::Y * -bounds.min.y * scale)
    })
}
