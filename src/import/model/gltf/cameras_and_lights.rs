//! A glTF file's cameras and punctual lights, and their motion. All its animations play at once, from time 0.

use std::collections::HashMap;
use std::f64::consts::{FRAC_PI_4, PI};

use glam::{DAffine3, DQuat, DVec3, DVec4};

use super::accessors::{Accessors, SCALAR, VEC3, VEC4};
use super::animation::{Sampler, rotation};
use super::dialect::Value;
use super::nodes;
use crate::anim::{Blend, Curve, Ease, find_cycles};
use crate::base::ids::TiVec;
use crate::base::math::{Transform, srgb_from_linear};
use crate::import::model::Importer;
use crate::import::model::graph::Node;
use crate::import::{ImportError, ImportResult};

const LIGHTS: &str = "KHR_lights_punctual";
/// Blender writes this many lumens for each watt. Other tools take a light of 1 lux to be full daylight.
const BLENDER_LUMENS: f64 = 683.0;
/// A node that is deeper in the tree is refused, since each of its poses takes a step for each level.
const MAX_DEPTH: usize = 256;

pub struct CamerasAndLights {
    nodes: Vec<Node>,
    motions: HashMap<usize, NodeMotion>,
    pub cameras: Vec<ImportedCamera>,
    pub lights: Vec<ImportedLight>,
}

#[derive(Default)]
struct NodeMotion {
    translation: Option<Curve<DVec3>>,
    rotation: Option<Curve<DQuat>>,
    scale: Option<Curve<DVec3>>,
}

/// It looks along its node's -Z, with +Y up.
pub struct ImportedCamera {
    /// That of its node, and then its own.
    pub names: [String; 2],
    pub node: usize,
    /// Vertical, in radians. `None` if it is orthographic.
    pub fov: Option<Curve<f64>>,
    /// The height of an orthographic view.
    pub height: Option<f64>,
    pub aspect: Option<f64>,
    pub near: f64,
}

/// It shines along its node's -Z, unless it is a point.
pub struct ImportedLight {
    /// That of its node, and then its own.
    pub names: [String; 2],
    pub node: usize,
    pub shape: LightShape,
    /// In sRGB.
    pub colour: DVec3,
    /// How bright it makes a white surface that is a metre away, where 1 is white.
    pub power: Curve<f64>,
    pub range: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LightShape {
    Directional,
    Point,
    /// With its whole angle, in radians.
    Spot(f64),
}

impl CamerasAndLights {
    pub fn node_to_world(&self, node: usize, t: f64) -> DAffine3 {
        let local = |node: usize| {
            let rest = self.nodes[node].rest;
            let Some(NodeMotion { translation, rotation, scale }) = self.motions.get(&node) else {
                return rest;
            };
            Transform {
                translation: translation.as_ref().map_or(rest.translation, |curve| curve.sample(t)),
                rotation: rotation.as_ref().map_or(rest.rotation, |curve| curve.sample(t)),
                scale: scale.as_ref().map_or(rest.scale, |curve| curve.sample(t)),
            }
        };
        self.ancestors(node).fold(DAffine3::IDENTITY, |below, node| local(node).matrix() * below)
    }

    /// The times of all the keys that move the node, in no order.
    pub fn key_times(&self, node: usize) -> Vec<f64> {
        let mut times = Vec::new();
        for motion in self.ancestors(node).filter_map(|node| self.motions.get(&node)) {
            times.extend(motion.translation.iter().chain(&motion.scale).flat_map(Curve::times));
            times.extend(motion.rotation.iter().flat_map(Curve::times));
        }
        times
    }

    /// The node is the first.
    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }
}

/// The samplers of a file's channels, by the JSON Pointer of what each changes. Of several, the first counts.
struct Channels<'a, 'b> {
    samplers: HashMap<String, Value<'a>>,
    accessors: &'b Accessors<'a>,
}

impl<'a, 'b> Channels<'a, 'b> {
    fn new(root: Value<'a>, accessors: &'b Accessors<'a>) -> ImportResult<Self> {
        let mut samplers = HashMap::new();
        for animation in root.list("animations")? {
            let listed = animation.list("samplers")?;
            for channel in animation.list("channels")? {
                let target = channel.required("target")?;
                let pointer = match (target.extension("KHR_animation_pointer"), target.get("node")) {
                    (Some(extension), _) => extension.required("pointer")?.text()?,
                    (None, Some(node)) => {
                        format!("/nodes/{}/{}", node.count()?, target.required("path")?.text()?)
                    }
                    (None, None) => continue,
                };
                samplers.entry(pointer).or_insert(*channel.required("sampler")?.entry_in(&listed)?);
            }
        }
        Ok(Self { samplers, accessors })
    }

    fn curve<V: Blend>(
        &self,
        pointer: &str,
        element_type: super::accessors::ElementType,
        convert: impl Fn(DVec4) -> V,
        importer: &mut Importer,
    ) -> ImportResult<Option<Curve<V>>> {
        let Some(&sampler) = self.samplers.get(pointer) else { return Ok(None) };
        let keys =
            Sampler::read(sampler, element_type, 1, self.accessors, importer)?.keys(0, convert, importer)?;
        Ok(Curve::new(keys, Ease::Linear))
    }

    /// It has one key, of the value `written`, if no channel changes it.
    fn number(&self, pointer: &str, written: f64, importer: &mut Importer) -> ImportResult<Curve<f64>> {
        let keyed = self.curve(pointer, SCALAR, |element| element.x, importer)?;
        Ok(keyed.or_else(|| Curve::new([(0.0, written)], Ease::Linear)).expect("there is a key"))
    }
}

pub fn read(
    root: Value,
    binary_chunk: Option<&[u8]>,
    importer: &mut Importer,
) -> ImportResult<CamerasAndLights> {
    let accessors = Accessors::new(root, binary_chunk)?;
    let channels = Channels::new(root, &accessors)?;
    let written_nodes = root.list("nodes")?;
    let nodes = nodes::read_all(&written_nodes)?;
    let parents: TiVec<usize, _> = nodes.iter().map(|node| node.parent).collect();
    if let Some(cycle) = find_cycles(&parents).first() {
        return Err(ImportError::bad_model(
            format!("node {} is its own ancestor", cycle[0]),
            &importer.place,
        ));
    }
    let cameras = root.list("cameras")?;
    let lights = root.extension(LIGHTS).map_or(Ok(Vec::new()), |extension| extension.list("lights"))?;
    let generator = root.required("asset")?.optional_text("generator")?.unwrap_or_default();
    let white = PI * if generator.contains("Blender") { BLENDER_LUMENS } else { 1.0 };

    let shown = nodes::in_default_scene(root, &written_nodes, &nodes, importer)?;
    let mut imported =
        CamerasAndLights { nodes, motions: HashMap::new(), cameras: Vec::new(), lights: Vec::new() };
    for node in shown {
        let written = written_nodes[node];
        let camera = written.get("camera");
        let light = written.extension(LIGHTS).and_then(|extension| extension.get("light"));
        if camera.is_none() && light.is_none() {
            continue;
        }
        let ancestors = Vec::from_iter(imported.ancestors(node).take(MAX_DEPTH + 1));
        if ancestors.len() > MAX_DEPTH {
            return Err(ImportError::over_limit(
                format!("this node is over the limit of {MAX_DEPTH} levels deep"),
                &written,
            ));
        }
        for node in ancestors {
            if let std::collections::hash_map::Entry::Vacant(entry) = imported.motions.entry(node) {
                entry.insert(read_motion(node, &channels, importer)?);
            }
        }
        let name = imported.nodes[node].name_or_number(node);
        let names = |own: Value| [name.clone(), own.name().unwrap_or_default()];
        if let Some(index) = camera.map(|index| index.index_in(&cameras)).transpose()? {
            imported.cameras.push(read_camera(
                cameras[index],
                index,
                names(cameras[index]),
                node,
                &channels,
                importer,
            )?);
        }
        if let Some(index) = light.map(|index| index.index_in(&lights)).transpose()? {
            let light = lights[index];
            let pointer = format!("/extensions/{LIGHTS}/lights/{index}/intensity");
            let intensity = channels.number(&pointer, light.number_or("intensity", 1.0)?, importer)?;
            imported.lights.push(ImportedLight {
                names: names(light),
                node,
                shape: read_shape(light)?,
                colour: light
                    .vector_or("color", DVec3::ONE)?
                    .clamp(DVec3::ZERO, DVec3::ONE)
                    .map(srgb_from_linear),
                power: intensity.map(|intensity| intensity.max(0.0) / white),
                range: light.optional_number("range")?,
            });
        }
    }
    Ok(imported)
}

fn read_motion(node: usize, channels: &Channels, importer: &mut Importer) -> ImportResult<NodeMotion> {
    Ok(NodeMotion {
        translation: channels.curve(
            &format!("/nodes/{node}/translation"),
            VEC3,
            DVec4::truncate,
            importer,
        )?,
        rotation: channels.curve(&format!("/nodes/{node}/rotation"), VEC4, rotation, importer)?,
        scale: channels.curve(&format!("/nodes/{node}/scale"), VEC3, DVec4::truncate, importer)?,
    })
}

fn read_camera(
    camera: Value,
    index: usize,
    names: [String; 2],
    node: usize,
    channels: &Channels,
    importer: &mut Importer,
) -> ImportResult<ImportedCamera> {
    if let Some(view) = camera.get("orthographic") {
        let [half_width, half_height] =
            [view.required("xmag")?.number()?.abs(), view.required("ymag")?.number()?.abs()];
        let (height, aspect) = (Some(2.0 * half_height), Some(half_width / half_height));
        return Ok(ImportedCamera {
            names,
            node,
            fov: None,
            height,
            aspect,
            near: view.number_or("znear", 0.0)?,
        });
    }
    let view = camera.required("perspective")?;
    let fov = channels.number(
        &format!("/cameras/{index}/perspective/yfov"),
        view.required("yfov")?.number()?,
        importer,
    )?;
    let aspect = view.optional_number("aspectRatio")?;
    Ok(ImportedCamera {
        names,
        node,
        fov: Some(fov),
        height: None,
        aspect,
        near: view.number_or("znear", 0.0)?,
    })
}

fn read_shape(light: Value) -> ImportResult<LightShape> {
    let kind = light.required("type")?;
    match &*kind.json.text() {
        "directional" => Ok(LightShape::Directional),
        "point" => Ok(LightShape::Point),
        "spot" => {
            let half_angle = light
                .get("spot")
                .map_or(Ok(FRAC_PI_4), |spot| spot.number_or("outerConeAngle", FRAC_PI_4))?;
            Ok(LightShape::Spot(2.0 * half_angle))
        }
        _ => kind.refuse("directional, point or spot"),
    }
}
