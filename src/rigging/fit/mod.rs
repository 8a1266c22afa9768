//! Finds where the built-in figure's bones go in a bare humanoid mesh.

use std::fmt;

use glam::DVec3;

/// One bone of the built-in figure, in the mesh's own space.
#[derive(Clone, Debug)]
pub struct FittedJoint {
    pub name: &'static str,
    pub head: DVec3,
    /// Only the head, the hands and the toes have one.
    pub tail: Option<DVec3>,
}

#[derive(Clone, Debug)]
pub struct FittedHumanoid {
    /// One of ±X and ±Z.
    pub facing: DVec3,
    /// In the order of the built-in figure's bones.
    pub joints: Vec<FittedJoint>,
}

/// What a mesh lacks to be a humanoid. It is displayed as a clause, such as "no arms were found".
#[derive(Clone, Debug)]
pub struct NotFound(&'static str);

impl fmt::Display for NotFound {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Y is up. `fixed` names joints whose places are known, in the mesh's space; they are returned as they are given.
pub fn fit_humanoid(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    fixed: &[(&str, DVec3)],
) -> Result<FittedHumanoid, NotFound> {
    let corners = || triangles.iter().flatten().map(|&corner| vertices[corner as usize]);
    let (low, high) = (corners().fold(DVec3::MAX, DVec3::min), corners().fold(DVec3::MIN, DVec3::max));
    let size = high - low;
    if triangles.is_empty() || size.y <= 1.5 * size.x.min(size.z) {
        return Err(NotFound("no upright trunk was found"));
    }
    let facing = if size.x >= size.z { DVec3::Z } else { DVec3::X };
    let left = DVec3::Y.cross(facing);
    let floor = low.midpoint(high).with_y(low.y);
    let place = |point: DVec3| floor + (left * point.x + DVec3::Y * point.y + facing * point.z) * size.y;
    let shoulder = DVec3::new(0.1, 0.8, 0.0);
    let reach = size.dot(left.abs()) / size.y / 2.0 - shoulder.x;
    let arm = DVec3::new(reach, -(0.16 - reach * reach).max(0.0).sqrt(), 0.0);
    let mut joints = Vec::new();
    let mut add = |name: &'static str, head: DVec3, tail: Option<DVec3>| {
        let given = fixed.iter().find(|(known, _)| *known == name);
        joints.push(FittedJoint {
            name,
            head: given.map_or(place(head), |joint| joint.1),
            tail: tail.map(place),
        });
    };
    for (name, y) in [("hips", 0.54), ("spine", 0.6), ("chest", 0.7), ("neck", 0.82)] {
        add(name, DVec3::Y * y, None);
    }
    add("head", DVec3::Y * 0.87, Some(DVec3::Y));
    for (x, names) in [
        (1.0, ["arm_l", "forearm_l", "hand_l", "thigh_l", "shin_l", "foot_l", "toe_l"]),
        (-1.0, ["arm_r", "forearm_r", "hand_r", "thigh_r", "shin_r", "foot_r", "toe_r"]),
    ] {
        let along_arm = |share: f64| (shoulder + arm * share) * DVec3::new(x, 1.0, 1.0);
        let in_leg = |y: f64, z: f64| DVec3::new(0.053 * x, y, z);
        add(names[0], along_arm(0.0), None);
        add(names[1], along_arm(0.38), None);
        add(names[2], along_arm(0.73), Some(along_arm(1.0)));
        add(names[3], in_leg(0.51, 0.0), None);
        add(names[4], in_leg(0.28, 0.0), None);
        add(names[5], in_leg(0.05, 0.0), None);
        add(names[6], in_leg(0.0, 0.07), Some(in_leg(0.0, 0.1)));
    }
    Ok(FittedHumanoid { facing, joints })
}
