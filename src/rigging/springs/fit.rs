//! Makes a joint of each sprung bone that has a length. All points are in model space, at rest.

use glam::DVec3;

use super::probes::{Rod, SkinnedFigure, Wearer, add_probes};
use crate::anim::{Skeleton, SpringJoint, SpringRig, SprungBone, parents_first};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::base::math::Bounds;
use crate::rigging::is_added_bone;

/// VRM's numbers are for steps of 1/60 s, and are taken to be for a figure of this size, in metres.
const VRM_SIZE: f64 = 1.6;
const VRM_RATE: f64 = 60.0;
const DEFAULT_DRAG: f64 = 0.1;
/// The default stiffness and gravity add up to this.
const DEFAULT_PULL: f64 = 0.5;
/// The default gravity of bones that hang down. Others get none, and so keep the shape that they were modelled in.
const HANGING_GRAVITY: f64 = 0.35;
/// Bones start to count as hanging at this cosine with straight down, and count fully at the second.
const HANGING_COSINES: [f64; 2] = [0.7, 0.9];
/// A bone that is shorter than this share of the figure's size has no direction to swing.
const MIN_LENGTH: f64 = 1e-3;
/// The least half-width of a joint, as a share of the figure's size. Flat cloth would flicker through what it lies on.
const MIN_HALF_WIDTH: f64 = 0.005;

/// An entry of `springs`, in VRM's units.
#[derive(Clone, Copy)]
pub struct SpringSettings {
    pub bone: BoneId,
    pub stiffness: Option<f64>,
    pub drag: Option<f64>,
    pub gravity: Option<f64>,
}

/// `None` if no bone has a length. Of two entries for one bone, the later counts.
pub fn fit_springs(
    figure: &SkinnedFigure,
    wearer: Option<&Wearer>,
    entries: &[SpringSettings],
) -> Option<SpringRig> {
    let skeleton = figure.skeleton;
    let (mut bones, entry_of) = sprung_bones(skeleton, entries);
    let size = figure_size(figure, wearer, &bones)?;
    let mut skin = ti_vec![Vec::new(); skeleton.bones().len()];
    for &(point, bone) in figure.skin.iter().filter(|point| entry_of[point.1].is_some()) {
        skin[bone].push(point);
    }
    let rods = rods(skeleton, &mut bones, &skin, size);
    if rods.is_empty() {
        return None;
    }

    // Where each entry's bones lie as a whole, from the head of its own bone.
    let mut directions = vec![DVec3::ZERO; entries.len()];
    let entry_of_rod = |rod: &Rod| entry_of[rod.bone].expect("a rod is of a sprung bone");
    for rod in &rods {
        directions[entry_of_rod(rod)] += rod.tail - skeleton.head(entries[entry_of_rod(rod)].bone);
    }
    let joint =
        |rod| new_joint(skeleton, rod, entries[entry_of_rod(rod)], directions[entry_of_rod(rod)], size);
    let mut joints: Vec<_> = rods.iter().map(joint).collect();
    for index in (0..joints.len()).rev() {
        if let Some(parent) = joints[index].parent {
            joints[parent].load += joints[index].load;
        }
    }
    let mut rig = SpringRig { bones, joints, colliders: Vec::new(), size };
    add_probes(&mut rig, &rods, figure, wearer);
    Some(rig)
}

/// The bones at and below the entries' own, still without joints, and for each bone the nearest entry at or above it.
fn sprung_bones(
    skeleton: &Skeleton,
    entries: &[SpringSettings],
) -> (Vec<SprungBone>, TiVec<BoneId, Option<usize>>) {
    let mut entry_of = ti_vec![None; skeleton.bones().len()];
    for (index, entry) in entries.iter().enumerate() {
        entry_of[entry.bone] = Some(index);
    }
    let parents: TiVec<BoneId, _> = skeleton.bones().iter().map(|bone| bone.parent).collect();
    let mut bones = Vec::new();
    for bone in parents_first(&parents) {
        let inherited = parents[bone].and_then(|parent| entry_of[parent]);
        entry_of[bone] = entry_of[bone].or(inherited);
        if entry_of[bone].is_some() {
            bones.push(SprungBone { bone, is_top: inherited.is_none(), joint: None });
        }
    }
    (bones, entry_of)
}

/// A thing that is worn swings as a part of its wearer would. `None` for a figure that is a single point.
fn figure_size(figure: &SkinnedFigure, wearer: Option<&Wearer>, bones: &[SprungBone]) -> Option<f64> {
    let skeleton = figure.skeleton;
    let largest_side = |bounds: Bounds| (bounds.max - bounds.min).max_element();
    let tails = bones.iter().filter_map(|sprung| skeleton.bones()[sprung.bone].tail);
    let heads = bones.iter().map(|sprung| skeleton.head(sprung.bone));
    let around_bones = Bounds::around(heads.chain(tails))?;
    let around_body = figure.bounds.or_else(|| Bounds::around(skeleton.heads()))?;
    let wearers = wearer.and_then(|wearer| Some(largest_side(wearer.figure.bounds?) / wearer.scale()));
    let size = largest_side(around_bones.union(around_body)).max(wearers.unwrap_or(0.0));
    size.is_normal().then_some(size)
}

/// A rod for each bone that has a length, whose index it sets as that bone's joint.
fn rods(
    skeleton: &Skeleton,
    bones: &mut [SprungBone],
    skin: &TiVec<BoneId, Vec<DVec3>>,
    size: f64,
) -> Vec<Rod> {
    let is_apart = |bone: BoneId, point: DVec3| skeleton.head(bone).distance(point) > MIN_LENGTH * size;
    let mut child_heads = ti_vec![Vec::new(); skeleton.bones().len()];
    for &SprungBone { bone, .. } in &*bones {
        if let Some(parent) = skeleton.parent(bone)
            && is_apart(parent, skeleton.head(bone))
            && !is_added_bone(&skeleton.bones()[bone].name)
        {
            child_heads[parent].push(skeleton.head(bone));
        }
    }

    let mut rods: Vec<Rod> = Vec::new();
    let mut nearest_rod = ti_vec![None; skeleton.bones().len()];
    for SprungBone { bone, joint, .. } in bones {
        let (bone, head) = (*bone, skeleton.head(*bone));
        let parent: Option<usize> = skeleton.parent(bone).and_then(|parent| nearest_rod[parent]);
        let tails = [skeleton.bones()[bone].tail, mean(&child_heads[bone]), end_of_skin(head, &skin[bone])];
        if let Some(tail) = tails.into_iter().flatten().find(|&tail| is_apart(bone, tail)) {
            let inherited = parent.map_or(DVec3::ZERO, |parent| rods[parent].half_width);
            let half_width = half_width(head, tail, &skin[bone]).unwrap_or(inherited);
            *joint = Some(rods.len());
            rods.push(Rod {
                bone,
                parent,
                head,
                tail,
                half_width: half_width.max(DVec3::splat(MIN_HALF_WIDTH * size)),
            });
        }
        nearest_rod[bone] = joint.or(parent);
    }
    rods
}

fn mean(points: &[DVec3]) -> Option<DVec3> {
    (!points.is_empty()).then(|| points.iter().sum::<DVec3>() / points.len() as f64)
}

/// The point that is as far from `head` as the skin goes, toward the skin's middle.
fn end_of_skin(head: DVec3, skin: &[DVec3]) -> Option<DVec3> {
    let bounds = Bounds::around(skin.iter().copied())?;
    let offset = bounds.centre() - head;
    // Skin that lies evenly round the head points nowhere.
    if offset.length() <= MIN_LENGTH * bounds.radius() {
        return None;
    }
    let direction = offset.normalize();
    Some(head + direction * skin.iter().map(|&point| (point - head).dot(direction)).fold(0.0, f64::max))
}

/// How far the skin stands off the bone's line, along each axis.
fn half_width(head: DVec3, tail: DVec3, skin: &[DVec3]) -> Option<DVec3> {
    skin.iter().map(|&point| (point - head).reject_from(tail - head).abs()).reduce(DVec3::max)
}

/// `direction` is the way that the entry's bones lie as a whole.
fn new_joint(
    skeleton: &Skeleton,
    rod: &Rod,
    entry: SpringSettings,
    direction: DVec3,
    size: f64,
) -> SpringJoint {
    let [from, to] = HANGING_COSINES;
    let hanging = ((-direction.normalize_or_zero().y - from) / (to - from)).clamp(0.0, 1.0);
    let default_gravity = HANGING_GRAVITY * hanging;
    let mass = rod.head.distance(rod.tail) / size;
    let across = (0..3).filter(|&axis| axis != rod.long_axis());
    SpringJoint {
        bone: rod.bone,
        parent: rod.parent,
        tail: skeleton.inverse_rest_matrix(rod.bone).transform_point3(rod.tail),
        mass,
        load: mass,
        stiffness: entry.stiffness.unwrap_or(DEFAULT_PULL - default_gravity) * VRM_RATE / VRM_SIZE,
        gravity: entry.gravity.unwrap_or(default_gravity) * VRM_RATE / VRM_SIZE,
        drag: entry.drag.unwrap_or(DEFAULT_DRAG) * VRM_RATE,
        clearance: across.map(|axis| rod.half_width[axis]).fold(f64::INFINITY, f64::min) / size,
        probes: Vec::new(),
    }
}
