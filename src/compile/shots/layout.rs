//! Works out what one composition asks of the camera: the points to hold through the shot, and the best directions.

use glam::DVec3;

use super::body::Body;
use super::lens::{Cloud, Window, lens_of, usual_lens};
use super::samples::Sample;
use super::shot::{Angle, Composition, Shot, Subject};
use super::stage::Stage;
use crate::base::math::{Bounds, yaw_of};
use crate::document::ShotSize;
use crate::rigging::{PosedHead, extreme_points};

/// The camera ignores a sway of this share of what it frames.
const DEAD_BAND: f64 = 0.04;
/// How many times the subjects' path is blurred with its neighbours. Six spread a sudden move over about two seconds.
const SMOOTHING_PASSES: usize = 6;
/// An action is shown in full if the head rises or falls by this share of the figure's height.
const FULL_BODY_ACTION: f64 = 0.13;
/// The trunk's share in the way that a figure faces. The head has the rest.
const TRUNK_WEIGHT: f64 = 0.4;
/// An animal or a thing shows its shape from these degrees off its front.
const OFF_THING: f64 = 40.0;
/// The camera is behind a shoulder by this share of the gap between the two, and by at least so many of its head's size.
const BEHIND_SHARE: f64 = 0.8;
const BEHIND_HEADS: f64 = 4.0;
/// The picture is at least this many times as high as the head that it looks past.
const OVER_HEADS: f64 = 2.1;
/// To make room for that head, the subject becomes at most this many times smaller than its size asks.
const MAX_OVER_WIDENING: f64 = 2.5;
/// The two heads of such a shot are this many half widths of the picture apart.
const OVER_SEPARATION: f64 = 1.05;
/// Its pitch stays within these degrees.
const OVER_PITCH: [f64; 2] = [-12.0, 16.0];
/// A camera that looks straight up or down has no level.
pub const MAX_PITCH: f64 = 89.0;

pub struct Layout<'a> {
    pub composition: &'a Composition,
    /// At each sample, the points that must be in the picture. Empty while the subjects are hidden.
    pub points: Vec<Vec<DVec3>>,
    /// At each sample, the smoothed middle of the subjects.
    pub anchors: Vec<DVec3>,
    /// All the points, each relative to its anchor.
    pub followed: Cloud,
    /// All the points, relative to `centre`.
    pub whole: Cloud,
    pub centre: DVec3,
    /// The best bearings of the camera from the subjects, in degrees from +Z toward +X. There are one or two.
    pub yaws: Vec<f64>,
    pub pitch: f64,
    /// The tangent of half the vertical field of view.
    pub lens: f64,
    pub size: ShotSize,
}

impl<'a> Layout<'a> {
    pub fn new(stage: &Stage, shot: &Shot, composition: &'a Composition, samples: &[Sample]) -> Self {
        let tracks = Vec::from_iter(composition.subjects.iter().map(|&subject| Track::new(samples, subject)));
        // A prop among the subjects already says how far down the picture must go.
        let has_prop = tracks.iter().any(|track| track.bodies[0].head.is_none());
        let is_large_action = composition.shows_action && !has_prop && tracks[0].rises_or_falls();
        let size = match stage.ortho {
            // Its height is fixed, so it shows as much of a figure as it can.
            Some(_) => ShotSize::Full,
            None if is_large_action => composition.size.max(ShotSize::Full),
            None => composition.size,
        };
        let has_figure = tracks.iter().any(|track| track.bodies[0].is_figure_at(size));
        let mut outlines =
            Vec::from_iter(tracks.iter().map(|track| track.outline(composition, size, has_figure)));
        let anchors = anchors(&outlines);
        let centre = Bounds::around(anchors.iter().copied()).map_or(DVec3::ZERO, |bounds| bounds.centre());

        let over = composition.over.map(|over| Track::new(samples, over.into()));
        outlines.extend(over.as_ref().map(Track::foreground_outline));
        let figures = Vec::from_iter(tracks.iter().filter(|track| track.bodies[0].head.is_some()));
        let facing = if figures.is_empty() { Vec::from_iter(&tracks) } else { figures.clone() };
        let gaze = match &over {
            Some(over) => (tracks[0].focus() - over.focus()).normalize_or_zero() * 100.0,
            None if has_figure => mean(figures.iter().map(|track| track.front(0.0))),
            None => DVec3::ZERO,
        };
        let window = if has_figure { Window::for_figures(size, figures.len()) } else { Window::FOR_THING };
        let mut layout = Self {
            composition,
            points: (0..samples.len())
                .map(|i| outlines.iter().flat_map(|outline| &outline[i]).copied().collect())
                .collect(),
            followed: Cloud {
                points: cloud(&outlines, |i| anchors[i]),
                window,
                gaze,
                least_half_height: 0.0,
            },
            whole: Cloud { points: cloud(&outlines, |_| centre), window, gaze, least_half_height: 0.0 },
            anchors,
            centre,
            yaws: Vec::new(),
            pitch: usual_pitch(size, has_figure),
            lens: shot.fov.map_or_else(|| usual_lens(size, stage), lens_of),
            size,
        };
        if let Some(over) = &over {
            layout.look_over(stage, &tracks[0], over, shot.fov.is_none());
        }
        layout.choose_bearings(&facing, figures.len() == 2);
        layout
    }

    fn choose_bearings(&mut self, facing: &[&Track], is_pair: bool) {
        let front = |trunk_weight: f64| {
            let all = mean(facing.iter().map(|track| track.front(trunk_weight)));
            // People who face each other have no front between them.
            yaw_of(if all.with_y(0.0).length() > 0.3 { all } else { facing[0].bodies[0].front })
        };
        match self.composition.angle {
            Angle::Given(angle) => {
                self.yaws = vec![front(1.0) + angle.x];
                self.pitch = angle.y.clamp(-MAX_PITCH, MAX_PITCH);
            }
            Angle::Chosen { .. } if !self.yaws.is_empty() => {}
            Angle::Chosen { off_line, .. } if is_pair => {
                self.yaws = either_side(yaw_of(facing[1].focus() - facing[0].focus()), off_line);
            }
            Angle::Chosen { off_front, .. } => {
                let is_person = facing[0].bodies[0].trunk.is_some();
                self.yaws = either_side(front(TRUNK_WEIGHT), if is_person { off_front } else { OFF_THING });
            }
        }
    }

    /// Puts the camera behind `over`, on the line of the two faces, and just far enough aside to clear its head.
    fn look_over(&mut self, stage: &Stage, subject: &Track, over: &Track, chooses_lens: bool) {
        let along = over.focus() - subject.focus();
        let gap = along.length().max(stage.near);
        let [subject_width, over_width] = [subject, over].map(Track::half_head_width);
        let over_size = over.bodies[0].head.map_or(2.0 * over_width, |head| head.size);
        let behind = (BEHIND_SHARE * gap).max(BEHIND_HEADS * over_size);
        if chooses_lens {
            let own = subject.outline(self.composition, self.size, true);
            let height =
                Bounds::around(own[0].iter().copied()).map_or(0.0, |bounds| bounds.max.y - bounds.min.y);
            let for_subject = 0.55 * height / (gap + behind);
            self.lens = (0.5 * OVER_HEADS * over_size / behind).max(for_subject);
            // A subject that is hidden at first has no height.
            if for_subject > 0.0 {
                self.lens = self.lens.min(MAX_OVER_WIDENING * for_subject);
            }
        }
        // A written lens is usually a wide one, so the camera comes nearer to keep the subject large.
        let behind = if chooses_lens { behind } else { BEHIND_HEADS / 2.0 * over_size };
        self.followed.least_half_height = self.lens * (gap + behind);
        self.whole.least_half_height = self.followed.least_half_height;
        let clearance = 1.15 * (subject_width / (gap + behind) + over_width / behind);
        let apart = (OVER_SEPARATION * self.lens * stage.aspect).max(clearance);
        self.yaws = either_side(yaw_of(along), libm::atan(apart * behind / gap).to_degrees());
        // The faces are in the top half of the picture, so the camera looks lower than the line between them.
        let pitch = 0.8 * libm::asin(along.y / gap) + libm::atan(0.4 * self.lens);
        self.pitch = pitch.to_degrees().clamp(OVER_PITCH[0], OVER_PITCH[1]);
    }
}

/// One subject through the shot.
struct Track<'a> {
    /// One for each sample.
    bodies: Vec<&'a Body>,
    /// A subject that never shows is framed where it would be.
    is_ever_visible: bool,
}

/// A subject's points at each sample.
type Outline = Vec<Vec<DVec3>>;

impl<'a> Track<'a> {
    fn new(samples: &'a [Sample], subject: Subject) -> Self {
        let bodies = Vec::from_iter(samples.iter().map(|sample| sample.body(subject)));
        Self { is_ever_visible: bodies.iter().any(|body| body.is_visible), bodies }
    }

    fn counts(&self, body: &Body) -> bool {
        body.is_visible || !self.is_ever_visible
    }

    fn counted(&self) -> impl Iterator<Item = &'a Body> {
        self.bodies.iter().copied().filter(|body| self.counts(body))
    }

    fn outline(&self, composition: &Composition, size: ShotSize, has_figure: bool) -> Outline {
        let points_of = |body: &&Body| {
            let mut points = Vec::new();
            if self.counts(body) && body.is_figure_at(size) {
                body.add_figure_points(size, composition.shows_action, &mut points);
            } else if self.counts(body) {
                body.add_thing_points(size, has_figure, &mut points);
            }
            extreme_points(&points)
        };
        self.bodies.iter().map(points_of).collect()
    }

    /// Only the middle of a head in the foreground, at the height of its eyes, has to be in the picture.
    fn foreground_outline(&self) -> Outline {
        let middle =
            |body: &Body| body.head.map_or(body.bounds.centre(), |head| head.centre + 0.4 * head.half_height);
        self.bodies.iter().map(|&body| Vec::from_iter(self.counts(body).then(|| middle(body)))).collect()
    }

    fn focus(&self) -> DVec3 {
        mean(self.counted().map(Body::focus))
    }

    /// The mean of the ways that it faces. It is shorter than 1 if it turns.
    fn front(&self, trunk_weight: f64) -> DVec3 {
        let front =
            |body: &Body| body.head.map_or(body.front, |head| head.front.lerp(body.front, trunk_weight));
        mean(self.counted().map(|body| front(body).normalize_or_zero()))
    }

    fn half_head_width(&self) -> f64 {
        let body = self.bodies[0];
        let of_head = |head: PosedHead| {
            let across = head.half_width.normalize_or_zero();
            body.crown.iter().map(|&point| (point - head.centre).dot(across).abs()).fold(0.0, f64::max)
        };
        body.head.map_or(body.bounds.radius() / 2.0, of_head)
    }

    fn rises_or_falls(&self) -> bool {
        let height = self.counted().map(|body| body.bounds.max.y - body.bounds.min.y).fold(0.0, f64::max);
        let range = Bounds::around(self.counted().map(Body::focus));
        range.is_some_and(|range| range.max.y - range.min.y > FULL_BODY_ACTION * height)
    }
}

/// The smoothed middle of the outlines at each sample. It stays where it is while they are hidden.
fn anchors(outlines: &[Outline]) -> Vec<DVec3> {
    let bounds_at = |i: usize| Bounds::around(outlines.iter().flat_map(|outline| &outline[i]).copied());
    let all = Vec::from_iter((0..outlines[0].len()).map(bounds_at));
    let mut anchor = all.iter().flatten().next().map_or(DVec3::ZERO, Bounds::centre);
    let mut anchors = Vec::with_capacity(all.len());
    for bounds in all {
        if let Some(bounds) = bounds {
            anchor = bounds.centre().move_towards(anchor, 2.0 * DEAD_BAND * bounds.radius());
        }
        anchors.push(anchor);
    }
    for _ in 0..SMOOTHING_PASSES {
        let blurred =
            Vec::from_iter(anchors.windows(3).map(|three| three[1].midpoint(three[0].midpoint(three[2]))));
        anchors[1..=blurred.len()].copy_from_slice(&blurred);
    }
    anchors
}

/// The hull of each outline over all samples, with each sample's points taken from its `origin`.
fn cloud(outlines: &[Outline], origin: impl Fn(usize) -> DVec3) -> Vec<DVec3> {
    let mut cloud = Vec::new();
    for outline in outlines {
        let mut all = Vec::new();
        for (i, points) in outline.iter().enumerate() {
            all.extend(points.iter().map(|&point| point - origin(i)));
        }
        cloud.extend(extreme_points(&all));
    }
    cloud
}

/// It puts the camera at about the height of the eyes, and above a thing.
fn usual_pitch(size: ShotSize, has_figure: bool) -> f64 {
    match size {
        _ if !has_figure => 20.0,
        ShotSize::ExtremeClose => 0.0,
        ShotSize::Close | ShotSize::MediumClose => 4.0,
        ShotSize::Medium | ShotSize::Full => 8.0,
        ShotSize::Wide => 11.0,
    }
}

fn either_side(yaw: f64, offset: f64) -> Vec<f64> {
    vec![yaw + offset, yaw - offset]
}

fn mean(vectors: impl Iterator<Item = DVec3>) -> DVec3 {
    let (sum, count) = vectors.fold((DVec3::ZERO, 0.0), |(sum, count), vector| (sum + vector, count + 1.0));
    sum / f64::max(count, 1.0)
}
