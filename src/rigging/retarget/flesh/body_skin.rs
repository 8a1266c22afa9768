//! Sorts a skin into the parts of the body, and leaves out what the body only wears or holds.
//!
//! A cape, a coat's skirts, a tail or a shield bears no weight. It may pass through the floor, and must not lift the body.

use glam::DVec3;

use super::{Ball, Part, PerPart, size, trunk};
use crate::base::ids::{BoneId, TiVec, ti_vec};
use crate::rigging::humanoid::{Humanoid, Limb};
use crate::rigging::retarget::arm_clearance::quantile;
use crate::rigging::retarget::skin::{Skin, heaviest};

/// The waist is this share of the way from the hip joints to the shoulders.
const WAIST: f64 = 0.4;
/// Along a limb, from 0 at its root through 1 at its middle joint to 2 at its tip: where its middle part starts, and
/// where its end part does. A foot takes in the cuff of a boot.
const ARM_PARTS: [f64; 2] = [0.5, 1.85];
const LEG_PARTS: [f64; 2] = [0.5, 1.5];
/// Skin is taken for clothing past this many times a limb's median radius, and past this share of the figure's size.
const MAX_GIRTH: f64 = 1.75;
const MIN_GIRTH: f64 = 0.1;
/// A hand reaches at most this share of its arm's length from its wrist. An adult's reaches 0.35.
const MAX_HAND: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Trunk,
    Head,
    /// The long bones of a limb, and what lies along them.
    Limb(usize),
    /// A hand or a foot, and all that is under it.
    End(usize),
    /// A chain that hangs from the body, or a bone outside it.
    Appendage,
}

pub fn by_part(humanoid: &Humanoid, skin: &Skin) -> PerPart<Vec<Ball>> {
    let anatomy = Anatomy::new(humanoid, skin);
    let mut parts = PerPart::<Vec<Ball>>::default();
    let mut accessories = PerPart::<Vec<Ball>>::default();
    for mesh in &skin.0 {
        let bones: Vec<_> = mesh.iter().map(|&(_, weights)| heaviest(weights).0).collect();
        let found: Vec<_> =
            mesh.iter().zip(&bones).map(|(&(point, _), &bone)| anatomy.part(point, bone)).collect();
        // A mesh on one bone that reaches outside the body is an accessory as a whole, as a shield is.
        let is_rigid = bones.iter().all(|&bone| bone == bones[0] && anatomy.roles[bone] != Role::Head);
        let sorted = if is_rigid && found.contains(&None) { &mut accessories } else { &mut parts };
        for (&(centre, weights), part) in mesh.iter().zip(found) {
            if let Some(part) = part {
                sorted[part].push(Ball { centre, radius: 0.0, weights });
            }
        }
    }
    // In a figure of rigid pieces, such a mesh may be all that a part has.
    for part in Part::ALL {
        if parts[part].is_empty() {
            parts[part] = std::mem::take(&mut accessories[part]);
        }
    }
    parts
}

struct Anatomy<'a> {
    humanoid: &'a Humanoid,
    limbs: Vec<&'a Limb>,
    roles: TiVec<BoneId, Role>,
    up: DVec3,
    /// How far the skin of the trunk or the head may hang below its bone.
    max_drop: f64,
    /// How far each limb's skin may be from its bones.
    max_radii: [f64; 4],
}

impl<'a> Anatomy<'a> {
    fn new(humanoid: &'a Humanoid, skin: &Skin) -> Self {
        let points = skin.points();
        let mut has_skin = ti_vec![false; humanoid.figure.heads.len()];
        for &(_, bone) in &points {
            has_skin[bone] = true;
        }
        let roles = roles(humanoid, &has_skin);
        let limbs: Vec<_> = humanoid.limbs().collect();
        let (up, size, pelvis) = (humanoid.up(), size(humanoid), humanoid.pelvis());
        let median = |role: Role, measure: &dyn Fn(DVec3) -> f64| {
            let of_role = points.iter().filter(|&&(_, bone)| roles[bone] == role);
            quantile(of_role.map(|&(point, _)| measure(point)), 0.5).unwrap_or(0.0)
        };
        let trunk_radius = median(Role::Trunk, &|point| (point - pelvis).reject_from_normalized(up).length());
        let max_radii = [0, 1, 2, 3].map(|limb| {
            (MAX_GIRTH * median(Role::Limb(limb), &|point| locate(limbs[limb], point).1))
                .max(MIN_GIRTH * size)
        });
        Self { humanoid, limbs, roles, up, max_drop: trunk_radius.max(MIN_GIRTH * size), max_radii }
    }

    /// The part that a vertex of this bone is in, or `None` if it is outside the body.
    fn part(&self, point: DVec3, bone: BoneId) -> Option<Part> {
        let humanoid = self.humanoid;
        let height = |point: DVec3| (point - humanoid.pelvis()).dot(self.up);
        let shoulders = trunk(humanoid).dot(self.up);
        match self.roles[bone] {
            Role::Trunk => {
                // A bone up to the waist may carry the seat.
                let base =
                    (height(humanoid.figure.heads[bone]) - WAIST * shoulders).clamp(0.0, shoulders.abs());
                let part = if height(point) < WAIST * shoulders { Part::Seat } else { Part::Chest };
                (height(point) > base - self.max_drop).then_some(part)
            }
            Role::Head => (height(point) > shoulders - self.max_drop).then_some(Part::Head),
            Role::Limb(limb) => {
                let (along, radius) = locate(self.limbs[limb], point);
                let (starts, root) =
                    if limb < 2 { (ARM_PARTS, Part::Chest) } else { (LEG_PARTS, Part::Seat) };
                let part = [root, Part::Middle(limb), Part::End(limb)]
                    [starts.partition_point(|&start| start <= along)];
                // A leg may have its foot on its last bone.
                let is_foot = Part::FEET.contains(&part) && self.limbs[limb].end.is_none();
                (is_foot || radius <= self.max_radii[limb]).then_some(part)
            }
            Role::End(limb) => {
                let is_held =
                    limb < 2 && point.distance(self.limbs[limb].tip()) > MAX_HAND * self.limbs[limb].length();
                (!is_held).then_some(Part::End(limb))
            }
            Role::Appendage => None,
        }
    }
}

fn roles(humanoid: &Humanoid, has_skin: &TiVec<BoneId, bool>) -> TiVec<BoneId, Role> {
    let figure = &humanoid.figure;
    let mut of_body = ti_vec![None; has_skin.len()];
    for top in humanoid.limbs().map(|limb| limb.upper).chain(humanoid.head) {
        for bone in figure.ancestors(top).filter(|&bone| figure.is_under(bone, humanoid.hips)) {
            of_body[bone] = Some(if Some(bone) == humanoid.head { Role::Head } else { Role::Trunk });
        }
    }
    for (index, limb) in humanoid.limbs().enumerate() {
        for bone in figure.subtree(limb.upper) {
            let is_end = limb.end.is_some_and(|end| figure.is_under(bone, end));
            of_body[bone] = Some(if is_end { Role::End(index) } else { Role::Limb(index) });
        }
    }
    // One extra bone, such as a jaw or a belly, is of the body. A chain of them is a tail, a plait or a cape.
    let role = |bone: BoneId| {
        let starts_chain = || figure.children(bone).any(|child| has_skin[child]);
        of_body[bone].or_else(|| of_body[figure.parents[bone]?].filter(|_| !starts_chain()))
    };
    figure.bones().map(|bone| role(bone).unwrap_or(Role::Appendage)).collect()
}

/// The nearest place on the limb's bones, from 0 at its root to 2 at its tip, and the point's distance from there.
fn locate(limb: &Limb, point: DVec3) -> (f64, f64) {
    let [upper, lower] = [0, 1].map(|index| {
        let (start, span) = (limb.joints[index], limb.joints[index + 1] - limb.joints[index]);
        let share =
            ((point - start).dot(span) / span.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        (index as f64 + share, point.distance(start + span * share))
    });
    if upper.1 < lower.1 { upper } else { lower }
}
