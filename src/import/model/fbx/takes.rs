//! FBX takes, as keys that are joined by straight lines.

use glam::DVec3;

use super::blend_shapes::BlendChannels;
use super::resample::{Accuracy, Resampler, SAMPLES_A_SECOND, TakeRange};
use super::visibility::LEAST_VISIBLE;
use super::{affine, bounded_allocator, index, quaternion, unreadable, vector};
use crate::anim::Blend;
use crate::base::math::Bounds;
use crate::document::{Curves, Keys};
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Graph, NodeClip, VisibilityKeys, snap_to_frame};

/// A take that begins later than this many seconds is moved to begin at 0. One that begins on frame 1 keeps its times.
const LATE_START: f64 = 0.1;
/// Times that differ by fewer seconds than this were meant to be the same.
const SAME_TIME: f64 = 1e-4;
/// How far keys may stray from a curve: in radians, or as a share of the model's size, of a scale or of a morph.
const TOLERANCE: f64 = 2e-4;
/// Euler angles that flip from one frame to the next swing further than this many radians on the way.
const EULER_FLIP: f64 = 0.2;

/// Adds a clip for each take that has any effect. Many exporters leave an empty one.
pub fn read_all(
    scene: &ufbx::Scene,
    blend_channels: &BlendChannels,
    graph: &mut Graph,
    importer: &mut Importer,
) -> ImportResult<()> {
    let model_size = model_size(scene);
    for stack in scene.anim_stacks.iter() {
        let options = ufbx::BakeOpts {
            temp_allocator: bounded_allocator(importer),
            result_allocator: bounded_allocator(importer),
            resample_rate: SAMPLES_A_SECOND,
            ..Default::default()
        };
        let baked =
            ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| unreadable(error, importer))?;
        let name = stack.element.name.to_string();
        let range = range_of(scene, stack, &baked);
        let has_keys = baked.key_time_min < baked.key_time_max;
        if has_keys
            && (baked.key_time_min < range.start - SAME_TIME || baked.key_time_max > range.end + SAME_TIME)
        {
            importer.leave_out("these takes have keys outside their range, which are not played", &name);
        }
        let take =
            Take { scene, anim: &stack.anim, resampler: Resampler::new(scene, stack, range), model_size };
        let mut clip =
            NodeClip { name, duration: snap_to_frame(range.end - range.start), ..NodeClip::default() };
        for node in baked.nodes.iter().filter(|node| !scene.nodes[node.typed_id as usize].is_root) {
            clip.tracks.push((node.typed_id as usize, take.curves(node, importer)?));
        }
        let visibility_keys = take.read_properties(&baked, blend_channels, &mut clip, importer)?;
        if !clip.tracks.is_empty() || !clip.morphs.is_empty() {
            graph.add_clip(clip, visibility_keys);
        }
    }
    Ok(())
}

/// The diagonal of the box around the nodes and the meshes at rest, in metres.
fn model_size(scene: &ufbx::Scene) -> f64 {
    let points = scene.nodes.iter().filter(|node| !node.is_root).flat_map(|node| {
        let geometry_to_world = affine(&node.geometry_to_world);
        let vertices = node.mesh.iter().flat_map(|mesh| mesh.vertices.iter());
        vertices
            .map(move |&vertex| geometry_to_world.transform_point3(vector(vertex)))
            .chain([geometry_to_world.translation])
    });
    Bounds::around(points).map_or(0.0, |bounds| 2.0 * bounds.radius())
}

/// The range that the take states, or else that of its keys.
fn range_of(scene: &ufbx::Scene, stack: &ufbx::AnimStack, baked: &ufbx::BakedAnim) -> TakeRange {
    // ufbx gives no range to a take that states only its end.
    let stop = ufbx::find_prop(&stack.element.props, "LocalStop").map_or(0, |prop| prop.value_int);
    let (begin, end) = if stack.time_begin < stack.time_end {
        (stack.time_begin, stack.time_end)
    } else if stack.time_begin == 0.0 && stop > 0 {
        (0.0, stop as f64 / scene.metadata.ktime_second as f64)
    } else {
        (baked.key_time_min.min(0.0), baked.key_time_max)
    };
    let start = if (0.0..=LATE_START).contains(&begin) { 0.0 } else { begin };
    let ends_on_last_key = (end - baked.key_time_max).abs() < SAME_TIME;
    TakeRange { start, end: start.max(if ends_on_last_key { baked.key_time_max } else { end }) }
}

struct Take<'a> {
    scene: &'a ufbx::Scene,
    anim: &'a ufbx::Anim,
    resampler: Resampler,
    /// In metres.
    model_size: f64,
}

impl Take<'_> {
    fn curves(&self, baked: &ufbx::BakedNode, importer: &mut Importer) -> ImportResult<Curves> {
        let node = &self.scene.nodes[baked.typed_id as usize];
        let at = |t| ufbx::evaluate_transform(self.anim, node, t);
        let vectors =
            |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value))).collect();
        let rotations = baked.rotation_keys.iter().map(|key| (key.time, quaternion(key.value))).collect();

        let to_world =
            |parent: &ufbx::Node| affine(&parent.node_to_world).transform_vector3(DVec3::ONE.normalize());
        let parent_scale = node.parent.as_deref().map_or(1.0, |parent| to_world(parent).length());
        let for_pos = Accuracy::within(TOLERANCE * self.model_size / parent_scale);
        let for_quat = Accuracy { tolerance: TOLERANCE, largest_detour: EULER_FLIP };
        let for_scale = Accuracy::within(TOLERANCE * vector(node.local_transform.scale).abs().max_element());
        let (resampler, element) = (&self.resampler, &node.element);
        Ok(Curves {
            pos: resampler.keys(
                element,
                vectors(&baked.translation_keys),
                for_pos,
                |t| vector(at(t).translation),
                importer,
            )?,
            quat: resampler.keys(element, rotations, for_quat, |t| quaternion(at(t).rotation), importer)?,
            scale: resampler.keys(
                element,
                vectors(&baked.scale_keys),
                for_scale,
                |t| vector(at(t).scale),
                importer,
            )?,
            ..Curves::default()
        })
    }

    /// Gives the clip its morphs' weights.
    fn read_properties(
        &self,
        baked: &ufbx::BakedAnim,
        blend_channels: &BlendChannels,
        clip: &mut NodeClip,
        importer: &mut Importer,
    ) -> ImportResult<VisibilityKeys> {
        let mut visibility_keys = VisibilityKeys::new();
        for baked_element in baked.elements.iter() {
            let element = &self.scene.elements[baked_element.element_id as usize];
            for prop in baked_element.props.iter() {
                match (element.type_, &*prop.name) {
                    (ufbx::ElementType::BlendChannel, "DeformPercent") => {
                        let weights = self.numbers(element, prop, 100.0, importer)?;
                        for (target, in_between) in
                            blend_channels.get(&element.element_id).into_iter().flatten()
                        {
                            let keys = in_between
                                .as_ref()
                                .map_or_else(|| weights.clone(), |shape| shape.keys(&weights));
                            importer.spend(2 * keys.len())?;
                            clip.morphs.push((*target, keys));
                        }
                    }
                    (ufbx::ElementType::Node, "Visibility") => {
                        let values = self.numbers(element, prop, 1.0, importer)?;
                        visibility_keys.push((index(element), shown_from(&values)));
                    }
                    (ufbx::ElementType::Material | ufbx::ElementType::Texture, name)
                        if !prop.constant_value =>
                    {
                        importer
                            .leave_out("the animation of these values of materials is not followed", name);
                    }
                    _ => {}
                }
            }
        }
        Ok(visibility_keys)
    }

    /// The keys of a property that is one number, as shares of `whole`.
    fn numbers(
        &self,
        element: &ufbx::Element,
        prop: &ufbx::BakedProp,
        whole: f64,
        importer: &mut Importer,
    ) -> ImportResult<Keys<f64>> {
        let baked = prop.keys.iter().map(|key| (key.time, key.value.x / whole)).collect();
        let value = |t| ufbx::evaluate_prop(self.anim, element, &prop.name, t).value_vec4.x / whole;
        self.resampler.keys(element, baked, Accuracy::within(TOLERANCE), value, importer)
    }
}

/// Whether a node is shown at its first key of `Visibility`, and from each time at which that changes.
fn shown_from(values: &[(f64, f64)]) -> Keys<bool> {
    let mut keys = Vec::from_iter(values.first().map(|&(t, value)| (t, value >= LEAST_VISIBLE)));
    for (&(start, from), &(end, to)) in values.iter().zip(values.iter().skip(1)) {
        if (from >= LEAST_VISIBLE) != (to >= LEAST_VISIBLE) {
            keys.push((start.blend(end, (LEAST_VISIBLE - from) / (to - from)), to >= LEAST_VISIBLE));
        }
    }
    keys
}
