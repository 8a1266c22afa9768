//! Compiles the actors and props. Those that name the same files share one mesh, skeleton and clip.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::DVec3;

use super::library::{Library, Resolved};
use super::motion::BoundMotion;
use super::skeleton::Rig;
use super::{mesh, place_or_whole};
use crate::diagnostic::{Finding, Report, quoted};
use crate::draw::Assets;
use crate::format::document::{self, Model, Motion, Texture};
use crate::limits;
use crate::math::Bounds;
use crate::rig::{Clip, Curve, Ease};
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

/// Documents are told apart by address. The scene or the library keeps each one alive meanwhile.
struct Compiler<'a> {
    library: &'a mut Library,
    report: &'a mut Report,
    cast: Cast,
    no_model: Arc<Model>,
    no_rig: Rc<Rig>,
    rigs: HashMap<*const document::Skeleton, Rc<Rig>>,
    meshes: HashMap<(*const Model, *const Rig, bool), (usize, Option<Bounds>)>,
    motions: HashMap<(*const Motion, Option<*const Rig>), BoundMotion>,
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
        meshes: HashMap::new(),
        motions: HashMap::new(),
        triangles: 0,
    };
    for (role, objects) in [("actor", &scene.actors), ("prop", &scene.props)] {
        for (index, object) in objects.iter().enumerate() {
            compiler.add(object, format!("{role}{}", index + 1));
        }
    }
    compiler.cast.assets.textures = compiler.library.take_textures();
    compiler.cast
}

impl Compiler<'_> {
    fn add(&mut self, object: &document::Object, default_name: String) {
        let model = self.library.resolve(&object.model, self.report);
        let is_modelless = matches!(model, Resolved::Absent);
        let model = model.found();
        let name = object.name.clone().or_else(|| model.as_ref()?.name.clone()).unwrap_or(default_name);
        let rig = self.rig(object);
        let skeleton = rig.as_ref().and_then(|rig| rig.skeleton.clone());
        if is_modelless && skeleton.is_some() {
            let finding =
                Finding::warning("no-model", format!("{} has no `model`, so it is not drawn", quoted(&name)));
            self.report.add(finding, place_or_whole(object.place.as_ref()));
        }
        let texture = self.texture(object, model.as_deref(), &name);
        let model = model.filter(|model| self.count_triangles(model, object));
        let (mesh, bounds) = self.mesh(model, rig.clone(), object.texture.is_some());
        let bounds = bounds.or_else(|| Bounds::around(rig.as_ref()?.shapes.iter().map(|shape| shape.head)));
        let clip = self.clip(object, rig.as_ref(), &name);

        let path = object.path.iter();
        self.cast.objects.push(Object {
            name,
            mesh,
            texture,
            skeleton,
            clip,
            centre: bounds.map_or(DVec3::ZERO, |bounds| bounds.centre()),
            position: object.position,
            rotation: object.rotation,
            scale: object.scale.unwrap_or(DVec3::ONE),
            path: Curve::new(path.clone().filter_map(|key| Some((key.t, key.pos?))), Ease::Linear),
            heading: Curve::new(path.filter_map(|key| Some((key.t, key.rot_y?))), Ease::Linear),
        });
        self.cast.rigs.push(rig);
    }

    fn rig(&mut self, object: &document::Object) -> Option<Rc<Rig>> {
        match self.library.resolve(&object.skeleton, self.report) {
            Resolved::Absent => Some(Rc::clone(&self.no_rig)),
            Resolved::Broken => None,
            Resolved::Found(skeleton) => {
                let entry = self.rigs.entry(Arc::as_ptr(&skeleton));
                Some(Rc::clone(entry.or_insert_with(|| Rig::compile(skeleton, self.report).into())))
            }
        }
    }

    fn texture(&mut self, object: &document::Object, model: Option<&Model>, name: &str) -> Option<usize> {
        let texture = object.texture.as_ref()?;
        if model.is_some_and(|model| model.corner_uvs.len() < model.corners.len()) {
            let message =
                format!("{} has a texture but no UVs, so one texel colours all of it", quoted(name));
            let finding = Finding::warning("no-uvs", message).help("give the model `uvs` or `faceUvs`");
            match texture {
                Texture::Named(named) => self.report.add(finding, &named.place),
                Texture::Input(path) => self.report.add(finding, &path.as_path()),
            }
        }
        self.library.texture(texture, self.report)
    }

    /// Whether the scene is still within the limit with this model.
    fn count_triangles(&mut self, model: &Model, object: &document::Object) -> bool {
        let before = self.triangles;
        self.triangles += model.corners.len() - 2 * model.faces.len();
        if before <= limits::TRIANGLES && self.triangles > limits::TRIANGLES {
            let message =
                format!("this makes {} triangles, over the limit of 20 million in a scene", self.triangles);
            self.report.add(Finding::error("limit", message), place_or_whole(object.place.as_ref()));
        }
        self.triangles <= limits::TRIANGLES
    }

    /// The mesh's index, and its bounds at rest.
    fn mesh(
        &mut self,
        model: Option<Arc<Model>>,
        rig: Option<Rc<Rig>>,
        textured: bool,
    ) -> (usize, Option<Bounds>) {
        let rig = rig.filter(|_| model.is_some()).unwrap_or_else(|| Rc::clone(&self.no_rig));
        let model = model.unwrap_or_else(|| Arc::clone(&self.no_model));
        *self.meshes.entry((Arc::as_ptr(&model), Rc::as_ptr(&rig), textured)).or_insert_with(|| {
            let mesh = mesh::compile(&model, rig.bind(&model.vertices, self.report), textured, self.report);
            let bounds = mesh.rest_bounds();
            self.cast.assets.meshes.push(mesh);
            (self.cast.assets.meshes.len() - 1, bounds)
        })
    }

    fn clip(&mut self, object: &document::Object, rig: Option<&Rc<Rig>>, name: &str) -> Option<Arc<Clip>> {
        let motion = self.library.resolve(&object.animation, self.report).found()?;
        let bound = (self.motions.entry((Arc::as_ptr(&motion), rig.map(Rc::as_ptr))))
            .or_insert_with(|| BoundMotion::compile(&motion, rig.map(Rc::as_ref), name, self.report));
        bound.list_unmatched(name, self.report);
        Some(Arc::clone(&bound.clip))
    }
}
