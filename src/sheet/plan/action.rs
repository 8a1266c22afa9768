//! Follows the actors and the camera through a stretch of the film. All points are in world space.

use std::ops::Range;

use glam::DVec3;

use crate::base::ids::ObjectId;
use crate::eval::{CameraState, Frame};
use crate::rigging::extract_root_motion;
use crate::scene::{Beat, Scene, Verb};
use crate::sheet::canvas::Rgba;

/// Samples a second, unless that would be more than the most for all the actors together.
const SAMPLE_RATE: f64 = 10.0;
const MAX_SAMPLES: usize = 100_000;
/// An actor who goes further than this many of its heights in a second has been put somewhere else.
const MAX_SPEED: f64 = 10.0;
/// The camera is followed through each shot in up to this many steps, and through them all in up to the most.
const CAMERA_STEPS: usize = 200;
const MAX_CAMERA_STEPS: usize = 2000;
/// Stands for the actors' height if there is none, in metres.
const USUAL_HEIGHT: f64 = 1.8;
/// Dark enough to read on the map, and unlike the cameras' brown.
const ROUTE_COLOURS: [Rgba; 6] = [
    [200, 25, 45, 255],
    [20, 80, 210, 255],
    [0, 125, 60, 255],
    [140, 40, 180, 255],
    [0, 125, 145, 255],
    [205, 30, 140, 255],
];

pub struct Route {
    pub actor: ObjectId,
    pub colour: Rgba,
    /// Where it goes while it is visible, with a new stretch after each jump. None is empty, nor is the list.
    pub stretches: Vec<Vec<DVec3>>,
    /// The way that its +Z points at first.
    pub heading: DVec3,
    /// In metres.
    pub height: f64,
}

pub struct Shot {
    /// Counted from 1, through the whole film.
    pub number: usize,
    pub span: Range<f64>,
    /// As the shot starts.
    pub camera: CameraState,
    /// The camera's positions.
    pub track: Vec<DVec3>,
}

pub struct Action<'a> {
    /// From the first frame to the last, in seconds.
    pub span: Range<f64>,
    pub routes: Vec<Route>,
    pub shots: Vec<Shot>,
    /// Each with its number, counted from 1. Shots are left out.
    pub beats: Vec<(usize, &'a Beat)>,
    /// The height of the tallest actor, in metres. It is the scale by which near and far are judged.
    pub height: f64,
}

impl<'a> Action<'a> {
    /// `frames` must not be empty.
    pub fn new(scene: &'a Scene, frames: Range<u32>) -> Self {
        let span = scene.time_of(frames.start)..scene.time_of(frames.end - 1);
        let routes: Vec<_> = scene.actors().filter_map(|actor| route(scene, actor, &span)).collect();
        let tallest = routes.iter().map(|route| route.height).fold(0.0, f64::max);
        let is_shown = |(_, beat): &(usize, &Beat)| {
            beat.verb != Verb::Shot && beat.span.start <= span.end && beat.span.end >= span.start
        };
        Self {
            beats: (1..).zip(&scene.beats).filter(is_shown).collect(),
            shots: shots(scene, &frames),
            height: if tallest > 0.0 { tallest } else { USUAL_HEIGHT },
            routes,
            span,
        }
    }

    /// Wherever an actor is.
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.routes.iter().flat_map(|route| &route.stretches).flatten().copied()
    }

    pub fn colour_of(&self, actor: ObjectId) -> Option<Rgba> {
        self.routes.iter().find(|route| route.actor == actor).map(|route| route.colour)
    }
}

/// The actor's origin, at the height where its model stands at rest.
pub fn footing(scene: &Scene, actor: ObjectId, frame: &Frame) -> DVec3 {
    let model_to_world = frame.model_to_world(actor);
    let origin = frame.object_to_world(actor).translation;
    let bounds = scene.objects[actor].body.rest_bounds;
    bounds.map_or(origin, |bounds| origin.with_y(bounds.transformed(model_to_world).min.y))
}

/// `None` for an actor that is hidden throughout.
fn route(scene: &Scene, actor: ObjectId, span: &Range<f64>) -> Option<Route> {
    let object = &scene.objects[actor];
    // The clip of `animation` carries the pose, where a timeline would carry the origin.
    let clip = if object.performance.timeline.is_none() { object.performance.clip.as_ref() } else { None };
    let root_motion = clip.and_then(|clip| Some((clip, extract_root_motion(&object.skeleton, clip)?)));
    let seconds = span.end - span.start;
    let steps = ((seconds * SAMPLE_RATE).ceil() as usize).min(MAX_SAMPLES / scene.actors().len()).max(1);

    let mut frame = Frame::unplanted(&scene.objects, span.start);
    let mut route: Option<Route> = None;
    let mut previous: Option<DVec3> = None;
    for step in 0..=steps {
        frame.set_time(span.start + seconds * step as f64 / steps as f64);
        if !frame.is_visible(actor) {
            previous = None;
            continue;
        }
        let model_to_world = frame.model_to_world(actor);
        let mut point = footing(scene, actor, &frame);
        if let Some((clip, travel)) = &root_motion {
            point += model_to_world.transform_vector3(travel.sample(clip.time(frame.time())));
        }
        let route = route.get_or_insert_with(|| {
            let bounds = object.body.rest_bounds.map(|bounds| bounds.transformed(model_to_world));
            Route {
                actor,
                colour: ROUTE_COLOURS[usize::from(actor) % ROUTE_COLOURS.len()],
                stretches: Vec::new(),
                heading: model_to_world.matrix3.z_axis,
                height: bounds.map_or(0.0, |bounds| bounds.max.y - bounds.min.y),
            }
        });
        let max_move = MAX_SPEED * route.height * seconds / steps as f64;
        match route.stretches.last_mut() {
            Some(stretch) if previous.is_some_and(|previous| previous.distance(point) <= max_move) => {
                stretch.push(point);
            }
            _ => route.stretches.push(vec![point]),
        }
        previous = Some(point);
    }
    route
}

fn shots(scene: &Scene, frames: &Range<u32>) -> Vec<Shot> {
    let within = |(number, shot): (usize, Range<u32>)| {
        let shown = shot.start.max(frames.start)..shot.end.min(frames.end);
        (!shown.is_empty()).then_some((number, shown))
    };
    let shown: Vec<_> = (1..).zip(scene.shots()).filter_map(within).collect();
    let steps = (MAX_CAMERA_STEPS / shown.len().max(1)).clamp(1, CAMERA_STEPS);
    let camera_at =
        |number: u32| CameraState::in_frame(scene, &Frame::unplanted(&scene.objects, scene.time_of(number)));
    let shot = |(number, frames): (usize, Range<u32>)| {
        let sampled = frames.clone().step_by(frames.len().div_ceil(steps)).chain([frames.end - 1]);
        Shot {
            number,
            span: scene.time_of(frames.start)..scene.time_of(frames.end),
            camera: camera_at(frames.start),
            track: sampled.map(|frame| camera_at(frame).position).collect(),
        }
    };
    shown.into_iter().map(shot).collect()
}
