//! Reads the linked springs, the holders and the ground. Sets how each actor's swings are baked, once a frame needs them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};

use super::floors::SharedFloors;
use super::spring_motion::{SpringMotion, stands};
use crate::anim::{BoneSubset, SpringRig};
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::inverse;
use crate::compile::link::springs::LinkedSprings;
use crate::compile::object_table::ObjectTable;
use crate::draw::Assets;
use crate::rigging::{SkinnedFigure, SpringSettings, Wearer, fit_springs, warm_up_samples};
use crate::scene::{
    Blocks, Holders, Object, Objects, SpringLayout, Springs, Target, and_all_holders, is_or_hangs_from,
};

pub fn run(
    table: &mut ObjectTable,
    linked: &[LinkedSprings],
    assets: &Arc<Assets>,
    duration: f64,
    report: &mut Report,
) {
    let mut shared = HashMap::new();
    let mut rigs = Vec::new();
    for springs in linked {
        let wearer = wearer(&table.objects, springs.actor);
        let rig = shared
            .entry(rig_key(&table.objects, springs, wearer))
            .or_insert_with(|| fit(table, springs, wearer).map(Arc::new));
        report_idle_entries(&table.objects[springs.actor], springs, rig.as_deref(), report);
        rigs.extend(rig.clone().map(|rig| (springs.actor, rig, wearer.map(|wearer| wearer.0))));
    }

    let shared_floors = SharedFloors::default();
    let sprung = SprungBones::new(rigs.iter().map(|(actor, rig, _)| (*actor, &**rig)));
    for (actor, rig, wearer) in rigs {
        let object = &table.objects[actor];
        let own_colliders = rig.colliders.iter().filter(|collider| !collider.is_wearers);
        let posed =
            rig.bones.iter().map(|sprung| sprung.bone).chain(own_colliders.map(|collider| collider.bone));
        let warm_up = warm_up_samples(&rig);
        let layout = SpringLayout::new(warm_up, duration);
        let motion = SpringMotion {
            actor,
            wearer,
            rig: Arc::clone(&rig),
            subset: BoneSubset::new(&object.skeleton, posed),
            follows_holders_springs: sprung.can_follow_holders(&table.objects, actor),
            stands: stands(object, Some(&rig)),
            floors: anchored_bearer(&table.objects, actor)
                .and_then(|id| shared_floors.of(&table.objects[id], &table.objects, assets)),
        };
        let blocks =
            Blocks::new(move |objects: &Objects, block| motion.bake(objects, warm_up, layout.samples(block)));
        table.objects[actor].performance.springs = Some(Springs { rig, layout, blocks });
    }
}

/// The actor if it is anchored, or else the first anchored object that it ever hangs from.
fn anchored_bearer(objects: &Objects, actor: ObjectId) -> Option<ObjectId> {
    and_all_holders(objects, actor).find(|&id| objects[id].transform.ground.is_some())
}

/// The actor that this one is always attached to, and the matrix from this one's model space to that one's, at rest.
fn wearer(objects: &Objects, actor: ObjectId) -> Option<(ObjectId, DAffine3)> {
    let holder = objects[actor].holder.as_ref()?.only()?;
    let id = holder.object().filter(|&id| objects[id].is_actor())?;
    let fit = |object: &Object| object.fit.map_or(DAffine3::IDENTITY, |fit| fit.matrix());
    let holder_to_model = match holder {
        Target::Bone { bone, .. } => DAffine3 {
            matrix3: DMat3::from_diagonal(DVec3::splat(1.0 / objects[id].fit_scale())),
            translation: objects[id].skeleton.head(bone),
        },
        _ => inverse(fit(&objects[id]))?,
    };
    let from_worn = holder_to_model * objects[actor].local_transform(0.0).matrix() * fit(&objects[actor]);
    inverse(from_worn).map(|_| (id, from_worn))
}

/// Equal for actors that can share a rig, as those of a crowd do.
fn rig_key(
    objects: &Objects,
    springs: &LinkedSprings,
    wearer: Option<(ObjectId, DAffine3)>,
) -> Vec<Option<u64>> {
    let shape = |id: ObjectId| {
        [Arc::as_ptr(&objects[id].body).addr(), Arc::as_ptr(&objects[id].skeleton).addr()]
            .map(|at| Some(at as u64))
    };
    let mut key = vec![Some(springs.entries.len() as u64)];
    key.extend(shape(springs.actor));
    for &SpringSettings { bone, stiffness, drag, gravity } in &springs.entries {
        key.push(Some(usize::from(bone) as u64));
        key.extend([stiffness, drag, gravity].map(|number| number.map(f64::to_bits)));
    }
    if let Some((id, from_worn)) = wearer {
        key.extend(shape(id));
        key.extend(from_worn.to_cols_array().map(|number| Some(number.to_bits())));
    }
    key
}

fn fit(
    table: &ObjectTable,
    springs: &LinkedSprings,
    wearer: Option<(ObjectId, DAffine3)>,
) -> Option<SpringRig> {
    let figure = |id: ObjectId| SkinnedFigure {
        skeleton: &table.objects[id].skeleton,
        humanoid: table.sources[id].rig.as_ref().and_then(|rig| rig.humanoid()),
        skin: &table.objects[id].body.skin,
        bounds: table.objects[id].body.rest_bounds,
    };
    let wearer = wearer.map(|(id, from_worn)| Wearer { figure: figure(id), from_worn });
    fit_springs(&figure(springs.actor), wearer.as_ref(), &springs.entries)
}

/// Warns of each entry under which no bone has a length.
fn report_idle_entries(
    object: &Object,
    springs: &LinkedSprings,
    rig: Option<&SpringRig>,
    report: &mut Report,
) {
    let mut above_joints = HashSet::new();
    for joint in rig.iter().flat_map(|rig| &rig.joints) {
        for bone in object.skeleton.ancestors(joint.bone) {
            if !above_joints.insert(bone) {
                break;
            }
        }
    }
    for (entry, place) in springs.entries.iter().zip(&springs.places) {
        if !above_joints.contains(&entry.bone) {
            let name = quoted(&object.bones()[entry.bone].name);
            let message =
                format!("{name} cannot swing, because no child, `tail` or skin says which way it points");
            let finding =
                Finding::warning(Code::BadValue, message).help("name the bone above it, or give it a `tail`");
            report.add(finding, place);
        }
    }
}

/// All the bones of a scene that springs move.
struct SprungBones {
    bones: HashSet<(ObjectId, BoneId)>,
    actors: HashSet<ObjectId>,
}

impl SprungBones {
    fn new<'a>(rigs: impl Iterator<Item = (ObjectId, &'a SpringRig)>) -> Self {
        let bones: HashSet<_> =
            rigs.flat_map(|(actor, rig)| rig.bones.iter().map(move |sprung| (actor, sprung.bone))).collect();
        Self { actors: bones.iter().map(|&(actor, _)| actor).collect(), bones }
    }

    /// Whether the actor hangs from a sprung bone, however far up.
    fn carry(&self, objects: &Objects, actor: ObjectId) -> bool {
        let is_sprung = |(_, holder): &(f64, Target)| matches!(*holder, Target::Bone { object, bone } if self.bones.contains(&(object, bone)));
        is_or_hangs_from(objects, actor, &|id| {
            objects[id].holder.iter().flat_map(Holders::keys).any(is_sprung)
        })
    }

    /// A block needs several of its holder's blocks, so the work would multiply with each level. Only the second level
    /// feels the swing of the first. Those below are still carried by it.
    fn can_follow_holders(&self, objects: &Objects, actor: ObjectId) -> bool {
        let is_second_level =
            |id: ObjectId| id != actor && self.actors.contains(&id) && self.carry(objects, id);
        self.carry(objects, actor) && !is_or_hangs_from(objects, actor, &is_second_level)
    }
}
