//! Finds the heads that the camera shows, in a frame and on each side of a cut.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::samples::{SampledFilm, SampledFrame};
use crate::base::ids::ObjectId;
use crate::eval::{CameraState, Cut, Frame, Projection};
use crate::rigging::{PlacedPose, PosedHead, Proportions};

/// A smaller head, as a share of the picture's height, is not what a shot is about.
const MIN_HEAD_SHARE: f64 = 0.04;
/// The head that a camera is aimed at is within this factor of the distance of the point that it looks at.
const MAX_DEPTH_RATIO: f64 = 1.35;
/// A cut is not seen through a fade that is darker than this.
const MAX_FADE: f64 = 0.5;

/// The humanoids that are ever seen.
pub struct Heads<'a> {
    film: &'a SampledFilm<'a>,
    figures: Vec<(ObjectId, Arc<Proportions>)>,
}

/// The camera and the heads at one moment.
pub struct HeadsInView {
    pub view: Projection,
    /// Those of all visible humanoids, whether in the picture or not.
    pub all: Vec<(ObjectId, PosedHead)>,
}

/// A cut between two shots that are each aimed at someone, and across which time runs on.
pub struct CutBetweenPeople {
    /// The frames on its two sides.
    pub span: Range<f64>,
    pub t: f64,
    pub cut: Cut,
    /// The actor that each shot is aimed at: before, and after.
    pub aimed: [(ObjectId, PosedHead); 2],
    /// Just after the cut.
    pub heads: Vec<(ObjectId, PosedHead)>,
}

impl<'a> Heads<'a> {
    pub fn new(film: &'a SampledFilm<'a>) -> Self {
        let mut measured = HashMap::new();
        let mut figures = Vec::new();
        for actor in film.scene.actors().filter(|&actor| film.ever_shows(actor)) {
            let object = &film.scene.objects[actor];
            let proportions = measured.entry(Arc::as_ptr(&object.body)).or_insert_with(|| {
                let proportions = Proportions::measure(&object.skeleton, &object.body.skin);
                proportions.filter(|proportions| proportions.trunk.is_some()).map(Arc::new)
            });
            if let Some(proportions) = proportions {
                figures.push((actor, Arc::clone(proportions)));
            }
        }
        Self { film, figures }
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    pub fn in_frame(&self, frame: &Frame) -> HeadsInView {
        let scene = self.film.scene;
        let mut all = Vec::new();
        for (actor, proportions) in self.figures.iter().filter(|(actor, _)| frame.is_visible(*actor)) {
            let skeleton = &scene.objects[*actor].skeleton;
            let pose = frame.pose(*actor);
            let pose =
                PlacedPose { skeleton, bones: &pose.bones, model_to_world: frame.model_to_world(*actor) };
            all.push((*actor, proportions.head(pose)));
        }
        HeadsInView {
            view: Projection::new(CameraState::in_frame(scene, frame), scene.style.size.aspect()),
            all,
        }
    }

    pub fn cuts(&self) -> Vec<CutBetweenPeople> {
        let first_frames = self.film.scene.shots().into_iter().skip(1).map(|frames| frames.start);
        first_frames.take_while(|_| !self.film.is_stopped()).filter_map(|frame| self.cut_at(frame)).collect()
    }

    fn cut_at(&self, frame: u32) -> Option<CutBetweenPeople> {
        let film = self.film;
        let times = [frame - 1, frame].map(|frame| film.scene.time_of(frame));
        let [before, after] = times.map(|t| self.in_frame(&Frame::unplanted(&film.scene.objects, t)));
        let next = film.samples.partition_point(|sample| sample.time() < times[1]);
        let aimed = [
            before.aimed_at(film.samples.get(next.checked_sub(1)?)?)?,
            after.aimed_at(film.samples.get(next)?)?,
        ];
        let stays = |&(actor, _): &(ObjectId, PosedHead)| {
            let both = before.head_of(actor).zip(after.head_of(actor));
            both.is_some_and(|(before, after)| before.centre.distance(after.centre) < before.size)
        };
        if before.view.camera.fade.max(after.view.camera.fade) > MAX_FADE || !aimed.iter().all(stays) {
            return None;
        }
        Some(CutBetweenPeople {
            span: times[0]..film.scene.time_of(frame + 1),
            t: times[1],
            cut: Cut { before: before.view, after: after.view },
            aimed,
            heads: after.all,
        })
    }
}

impl HeadsInView {
    pub fn head_of(&self, actor: ObjectId) -> Option<PosedHead> {
        self.all.iter().find(|&&(other, _)| other == actor).map(|&(_, head)| head)
    }

    pub fn share(&self, head: PosedHead) -> f64 {
        self.view.share(head.size, head.centre)
    }

    /// Whether it is in the picture, and large enough to matter.
    pub fn is_prominent(&self, head: PosedHead) -> bool {
        self.view.shows(head.centre) && self.share(head) >= MIN_HEAD_SHARE
    }

    /// The head that is nearest to what the camera looks at, among those at about that distance whose actors show.
    pub fn aimed_at(&self, sample: &SampledFrame) -> Option<(ObjectId, PosedHead)> {
        let look = self.view.camera.look;
        let is_candidate = |&(actor, head): &(ObjectId, PosedHead)| {
            let ratio = self.view.depth(head.centre) / self.view.depth(look);
            sample.shows(actor) && self.is_prominent(head) && ratio.max(1.0 / ratio) <= MAX_DEPTH_RATIO
        };
        let candidates = self.all.iter().copied().filter(is_candidate);
        candidates.min_by(|a, b| a.1.centre.distance(look).total_cmp(&b.1.centre.distance(look)))
    }
}
