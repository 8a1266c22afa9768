//! Biovision motion capture. The format leaves open what position channels mean and which way is up, so both are
//! judged from the numbers.

mod parse;
mod pose;
mod up_axis;

use glam::{DQuat, DVec3};

use self::parse::{Channel, Joint};
use self::pose::Poser;
use self::up_axis::Upright;
use super::Importer;
use super::graph::{Graph, Node, NodeClip};
use crate::base::diagnostic::{Code, Finding};
use crate::base::math::Transform;
use crate::document::Curves;
use crate::import::ImportResult;
use crate::json::Source;

/// At most this many frames are looked at to find the floor and which way is up.
const MAX_SAMPLES: usize = 200;

pub fn is_bvh(opening: &str) -> bool {
    opening.get(..9).is_some_and(|word| word.eq_ignore_ascii_case("HIERARCHY"))
}

pub fn read(source: &Source, importer: &mut Importer) -> ImportResult<Graph> {
    let bvh = parse::parse(source, importer.report)?;
    let poser = Poser::new(&bvh);
    let at_rest = poser.heads_at_rest();
    let stride = bvh.frames.len().div_ceil(MAX_SAMPLES).max(1);
    let samples: Vec<_> = bvh.frames.iter().step_by(stride).map(|frame| poser.heads_in(frame)).collect();
    let upright = Upright::judge(&bvh.joints, &at_rest, &samples);
    if upright.motion != DQuat::IDENTITY {
        importer
            .add_finding(Finding::note(Code::ZUp, "this motion has Z up, and is turned to stand upright"));
    }

    let root_shift = root_shift(&at_rest, &samples, upright);
    let node = |joint: &Joint| {
        let shift = if joint.parent.is_none() { root_shift } else { DVec3::ZERO };
        Node {
            name: joint.name.clone(),
            parent: joint.parent,
            rest: Transform::from_translation(upright.rest * joint.offset + shift),
            is_joint: true,
            tail: joint.end_site.map(|end| upright.rest * end),
        }
    };
    let mut graph = Graph { nodes: bvh.joints.iter().map(node).collect(), ..Graph::default() };
    if !bvh.frames.is_empty() {
        let moving_joints = bvh.joints.iter().enumerate().filter(|(_, joint)| !joint.channels.is_empty());
        graph.clips.push(NodeClip {
            name: importer.file_stem(),
            duration: (bvh.frames.len() - 1) as f64 * bvh.frame_time,
            tracks: moving_joints.map(|(index, joint)| (index, curves(joint, &poser, upright))).collect(),
            ..NodeClip::default()
        });
    }
    Ok(graph)
}

/// What moves the roots to rest where the motion starts, with the lowest joint on the motion's floor.
fn root_shift(at_rest: &[DVec3], samples: &[Vec<DVec3>], upright: Upright) -> DVec3 {
    let Some(first) = samples.first() else { return DVec3::ZERO };
    let lowest = |heads: &[DVec3], rotation: DQuat| {
        heads.iter().map(|&head| (rotation * head).y).fold(f64::INFINITY, f64::min)
    };
    let mut floors: Vec<_> = samples.iter().map(|heads| lowest(heads, upright.motion)).collect();
    floors.sort_by(f64::total_cmp);
    // The lowest tenth may be glitches.
    let floor = floors[floors.len() / 10];
    (upright.motion * first[0] - upright.rest * at_rest[0]).with_y(floor - lowest(at_rest, upright.rest))
}

/// A key for each frame.
fn curves(joint: &Joint, poser: &Poser, upright: Upright) -> Curves {
    let has = |is_it: fn(&Channel) -> bool| joint.channels.iter().any(|(channel, _)| is_it(channel));
    let slides = joint.parent.is_none() || has(|channel| matches!(channel, Channel::Position(_)));
    let scales = has(|channel| matches!(channel, Channel::Scale(_)));
    let parent_rotation = if joint.parent.is_none() { upright.motion } else { upright.rest };
    let mut curves = Curves::default();
    for (number, frame) in poser.bvh.frames.iter().enumerate() {
        let t = number as f64 * poser.bvh.frame_time;
        let local = poser.local_transform(joint, frame);
        curves.quat.push((t, parent_rotation * local.rotation * upright.rest.inverse()));
        if slides {
            curves.pos.push((t, parent_rotation * local.translation));
        }
        if scales {
            curves.scale.push((t, (upright.rest * local.scale).abs()));
        }
    }
    curves
}
