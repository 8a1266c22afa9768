//! `face-hidden`: the head that the camera is aimed at is covered by something else.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use super::finding::FaultFinding;
use super::heads::{Heads, HeadsInView};
use super::phrases::quoted_name;
use super::samples::{SampledFilm, SampledFrame, is_opaque};
use super::statistics::{commonest, middle};
use super::why_unseen::target_at;
use crate::base::diagnostic::Fault;
use crate::base::ids::ObjectId;
use crate::eval::Projection;
use crate::render::{IdBuffer, IdKind};
use crate::rigging::PosedHead;

/// A face may be covered for less than this many seconds, as by someone who walks past.
const MIN_SECONDS: f64 = 1.0;
/// One in this many samples is drawn again.
const STRIDE: usize = 3;
/// A face is covered if this share of the points that are tested on it are.
const MIN_COVERED: f64 = 0.75;
/// The points are a grid of three by three, which reaches this share of the way to the face's edges.
const GRID_REACH: f64 = 0.55;
/// A camera that looks at a point is aimed this near to the middle of the picture's width, whose edges are at 1.
const MAX_OFF_CENTRE: f64 = 0.55;
/// Another head of this share of the size, in plain view, may be what such a shot is about.
const RIVAL_SIZE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
struct Covering {
    actor: ObjectId,
    cover: ObjectId,
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let heads = Heads::new(film);
    if heads.is_empty() {
        return Vec::new();
    }
    let tested = film.samples.par_iter().step_by(STRIDE);
    let found: Vec<_> = tested.map(|sample| (sample, covering(film, &heads, sample))).collect();
    let runs = found.chunk_by(|a, b| a.1.map(|found| found.actor) == b.1.map(|found| found.actor));
    runs.filter_map(|run| finding(film, run)).collect()
}

fn finding(film: &SampledFilm, run: &[(&SampledFrame, Option<Covering>)]) -> Option<FaultFinding> {
    let scene = film.scene;
    let actor = run[0].1?.actor;
    let cover = commonest(run.iter().filter_map(|(_, found)| Some(found.as_ref()?.cover)))?;
    let span: Range<f64> = run[0].0.span.start..run[run.len() - 1].0.span.end;
    let cover = quoted_name(scene, cover);
    (run.len() > 1 && film.lasts(&span, MIN_SECONDS)).then(|| FaultFinding {
        fault: Fault::FaceHidden,
        object: Some(actor),
        span,
        message: format!("the face of {} is hidden behind {cover}", quoted_name(scene, actor)),
        help: format!(
            "move the camera or {cover}; a key with `frame`, and no `pos`, finds a clear view by itself"
        ),
        place: scene.camera.key_at(run[middle(&(0..run.len()))].0.time()),
    })
}

/// An actor that does not show at all is left to `never-seen`.
fn covering(film: &SampledFilm, heads: &Heads, sample: &SampledFrame) -> Option<Covering> {
    if film.is_stopped() {
        return None;
    }
    let t = sample.time();
    let seen = heads.in_frame(&film.frame(t));
    let target = target_at(film.scene, t);
    let (actor, head) = match target {
        Some(actor) => {
            (actor, seen.head_of(actor).filter(|&head| sample.shows(actor) && seen.is_prominent(head))?)
        }
        None => seen.aimed_at(sample)?,
    };
    if target.is_none() && seen.view.point(head.centre)?.x.abs() > MAX_OFF_CENTRE {
        return None;
    }

    let (_, mut list) = film.draw_list(t);
    list.draws.retain(is_opaque);
    let all = IdBuffer::draw(&film.scene.assets, &list, IdKind::Draw);
    let on_face = objects_on_face(&all, seen.view, head);
    let is_cover = |object: ObjectId| object != actor && !is_held_by(film, object, actor, t);
    if (on_face.iter().flatten().filter(|&&object| is_cover(object)).count() as f64)
        < MIN_COVERED * on_face.len() as f64
    {
        return None;
    }
    // A point may miss the head, and show what is behind it.
    list.draws.retain(|draw| draw.object == Some(actor));
    let alone = objects_on_face(&IdBuffer::draw(&film.scene.assets, &list, IdKind::Draw), seen.view, head);
    let in_front = on_face.iter().zip(&alone).filter_map(|(&object, alone)| alone.and(object));
    let covers = Vec::from_iter(in_front.filter(|&object| is_cover(object)));
    if (covers.len() as f64) < MIN_COVERED * on_face.len() as f64 {
        return None;
    }
    let cover = commonest(covers)?;
    (target.is_some() || !has_rival(&seen, &all, head, [actor, cover])).then_some(Covering { actor, cover })
}

/// Whether the picture shows the head of someone else, who is not one of these.
fn has_rival(seen: &HeadsInView, picture: &IdBuffer, head: PosedHead, involved: [ObjectId; 2]) -> bool {
    seen.all.iter().any(|&(other, other_head)| {
        !involved.contains(&other)
            && seen.share(other_head) >= RIVAL_SIZE * seen.share(head)
            && objects_on_face(picture, seen.view, other_head).contains(&Some(other))
    })
}

/// What the picture shows at each point of a grid over the face.
fn objects_on_face(picture: &IdBuffer, view: Projection, head: PosedHead) -> Vec<Option<ObjectId>> {
    let size = DVec2::new(picture.size().width.into(), picture.size().height.into());
    let centre = head.centre.midpoint(head.face);
    let half = DVec2::new(head.half_width.length() * size.y / size.x, head.half_height.length());
    let reach = half * 2.0 * GRID_REACH * view.share(1.0, centre);
    let object_at = |cell: i32| {
        let point =
            view.point(centre)? + reach * DVec2::new(f64::from(cell % 3 - 1), f64::from(cell / 3 - 1));
        let pixel = (DVec2::new(point.x, -point.y) + 1.0) / 2.0 * size;
        let is_inside = pixel.min_element() >= 0.0 && pixel.cmplt(size).all();
        if is_inside { picture.object_at(pixel.x as usize, pixel.y as usize) } else { None }
    };
    (0..9).map(object_at).collect()
}

/// A mask, or a newspaper, is meant to be there.
fn is_held_by(film: &SampledFilm, object: ObjectId, actor: ObjectId, t: f64) -> bool {
    film.scene.objects[object].holder_at(t).and_then(|holder| holder.object()) == Some(actor)
}
