//! Biovision motion capture. The format leaves open what position channels mean and which way is up, so both are
//! judged from the numbers.

mod parse;

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3};
use parse::{Bvh, Channel, Joint};

use crate::anim::{Rest, Skeleton};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::Transform;
use crate::document::Curves;
use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::graph::{Graph, Node, NodeClip};
use crate::json::Source;
use crate::rigging::Humanoid;

/// At most this many frames are looked at to find the floor and which way is up.
const SURVEYED: usize = 200;

pub fn is_bvh(opening: &str) -> bool {
    opening.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

pub fn read(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    let bvh = parse::parse(source, importer.report)?;
    let take = Take { replaces: bvh.positions_replace_offsets(), bvh: &bvh };
    let (frames, heads) =
        (bvh.frames.iter().step_by(bvh.frames.len().div_ceil(SURVEYED).max(1)), |frame| take.heads(frame));
    let survey: Vec<_> = frames.map(|frame| heads(Some(frame))).collect();
    let [rest_turn, world_turn] =
        take.z_up(&survey).map(|z_up| DQuat::from_rotation_x(if z_up { -FRAC_PI_2 } else { 0.0 }));
    if world_turn != DQuat::IDENTITY {
        importer
            .add_finding(Finding::note(Code::ZUp, "this motion has Z up, and is turned to stand upright"));
    }

    // The roots rest where the motion starts, with the lowest joint on the motion's floor.
    let lowest = |heads: &[DVec3], turn: DQuat| {
        heads.iter().map(|&head| (turn * head).y).fold(f64::INFINITY, f64::min)
    };
    let mut floors: Vec<_> = survey.iter().map(|heads| lowest(heads, world_turn)).collect();
    floors.sort_by(f64::total_cmp);
    let at_rest = heads(None);
    let shift = survey.first().map_or(DVec3::ZERO, |first| {
        (world_turn * first[0] - rest_turn * at_rest[0])
            .with_y(floors[floors.len() / 10] - lowest(&at_rest, rest_turn))
    });
    let node = |joint: &Joint| Node {
        name: joint.name.clone(),
        parent: joint.parent,
        rest: Transform::from_translation(
            rest_turn * joint.offset + joint.parent.map_or(shift, |_| DVec3::ZERO),
        ),
        is_joint: true,
        tail: joint.end_site.map(|end| rest_turn * end),
    };

    let mut clip = NodeClip { name: importer.file_stem(), ..NodeClip::default() };
    clip.duration = bvh.frames.len().saturating_sub(1) as f64 * bvh.frame_time;
    for (index, joint) in bvh.joints.iter().enumerate().filter(|(_, joint)| !joint.channels.is_empty()) {
        let (mut curves, parent_turn) = (Curves::default(), joint.parent.map_or(world_turn, |_| rest_turn));
        let scales = joint.channels.iter().any(|(channel, _)| matches!(channel, Channel::Scale(_)));
        for (number, frame) in bvh.frames.iter().enumerate() {
            let (t, local) = (number as f64 * bvh.frame_time, take.local(joint, frame));
            curves.quat.push((t, parent_turn * local.rotation * rest_turn.inverse()));
            if joint.parent.is_none() || joint.positions(frame).next().is_some() {
                curves.pos.push((t, parent_turn * local.translation));
            }
            curves.scale.extend(scales.then(|| (t, (rest_turn * local.scale).abs())));
        }
        clip.tracks.push((index, curves));
    }
    let clips = if bvh.frames.is_empty() { Vec::new() } else { vec![clip] };
    Ok(Graph { nodes: bvh.joints.iter().map(node).collect(), shapes: Vec::new(), clips })
}

impl Joint {
    /// Each axis that has a position channel, and its value.
    fn positions(&self, frame: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        self.channels.iter().filter_map(|&(channel, column)| match channel {
            Channel::Position(axis) => Some((axis, frame[column])),
            _ => None,
        })
    }
}

impl Bvh {
    /// Bones keep their length, so positions that replace the offsets are near them, and those that add are near zero.
    fn positions_replace_offsets(&self) -> bool {
        let Some(frame) = self.frames.first() else { return false };
        let lean = |offset: f64, value: f64| value.abs() - (value - offset).abs();
        let children = self.joints.iter().filter(|joint| joint.parent.is_some());
        let vote: f64 = children
            .flat_map(|joint| joint.positions(frame).map(|(axis, value)| lean(joint.offset[axis], value)))
            .sum();
        // A root may be anywhere on the floor, so only its height tells.
        let (root, height) = (&self.joints[0], self.joints[0].offset.abs().max_position());
        let is_near = |(axis, value): (usize, f64)| {
            axis == height && (value - root.offset[axis]).abs() < 0.5 * root.offset[axis].abs()
        };
        if vote == 0.0 { root.positions(frame).any(is_near) } else { vote > 0.0 }
    }
}

struct Take<'a> {
    bvh: &'a Bvh,
    replaces: bool,
}

impl Take<'_> {
    /// Rotations apply in the order of their channels, the first outermost.
    fn local(&self, joint: &Joint, frame: &[f64]) -> Transform {
        let mut local = Transform::from_translation(joint.offset);
        for &(channel, column) in &joint.channels {
            match (channel, frame[column]) {
                (Channel::Position(axis), value) if self.replaces => local.translation[axis] = value,
                (Channel::Position(axis), value) => local.translation[axis] += value,
                (Channel::Rotation(axis), angle) => {
                    local.rotation *= DQuat::from_axis_angle(DVec3::AXES[axis], angle.to_radians())
                }
                (Channel::Scale(axis), value) => local.scale[axis] = value,
            }
        }
        local
    }

    /// In a frame, or with every channel at rest.
    fn heads(&self, frame: Option<&Vec<f64>>) -> Vec<DVec3> {
        let mut matrices: Vec<DAffine3> = Vec::new();
        for joint in &self.bvh.joints {
            let local = frame
                .map_or(Transform::from_translation(joint.offset), |frame| self.local(joint, frame))
                .matrix();
            matrices.push(joint.parent.map_or(local, |parent| matrices[parent] * local));
        }
        matrices.iter().map(|matrix| matrix.translation).collect()
    }

    /// Whether Z is up at rest, and in the motion. Only a humanoid can show that.
    fn z_up(&self, survey: &[Vec<DVec3>]) -> [bool; 2] {
        let at_rest = self.heads(None);
        let recognise = |(heads, turn): (&Vec<DVec3>, DQuat)| {
            let bone = |(joint, &head): (&Joint, &DVec3)| {
                (joint.name.clone(), joint.parent, Rest::Head(turn * head), None)
            };
            let skeleton = Skeleton::new(self.bvh.joints.iter().zip(heads).map(bone));
            Humanoid::at_rest(&skeleton)
        };
        let turns = [DQuat::IDENTITY, DQuat::from_rotation_x(-FRAC_PI_2)];
        let mut poses =
            [&at_rest].into_iter().chain(survey.first()).flat_map(|heads| turns.map(|turn| (heads, turn)));
        let Some(humanoid) = poses.find_map(recognise) else { return [false; 2] };

        let up = |heads: &Vec<DVec3>| humanoid.upward(|bone| heads[bone]);
        let (resting, moving) =
            (up(&at_rest).z > 0.7, survey.iter().map(up).sum::<DVec3>() / survey.len().max(1) as f64);
        // Someone who lies down in a Y-up file points along Z too, but stays on the plane where Y is 0.
        let off_floor = |axis: usize| -> f64 {
            survey
                .iter()
                .map(|heads| heads.iter().map(|head| head[axis]).fold(f64::INFINITY, f64::min).abs())
                .sum()
        };
        [resting, moving.y < 0.5 && (resting || moving.z > 0.5 && off_floor(2) < off_floor(1))]
    }
}
