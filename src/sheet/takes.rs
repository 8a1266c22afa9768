//! A clip, made ready to be drawn as sprites: on the spot, facing the viewer, at chosen moments.

use std::sync::Arc;

use glam::{DAffine3, DVec3};

use crate::anim::{Blend, Cue, drift};
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::rigging::{Feet, Humanoid, Trace};
use crate::scene::{ModelPose, NamedClip, Scene, Troupe};

pub struct Take {
    pub name: String,
    cue: Cue,
    pub times: Vec<f64>,
    /// The seconds that each frame shows for.
    pub interval: f64,
    /// From the rehearsal's space to one with the pivot at the origin, in which the actor faces +Z.
    pub to_stand: DAffine3,
    /// For each frame, the feet that are down.
    pub contacts: Vec<Vec<usize>>,
}

impl Take {
    /// Without a `routine`, the actor is at rest.
    pub fn new(
        scene: &Scene,
        actor: usize,
        humanoid: Option<&Humanoid>,
        routine: Option<&NamedClip>,
        frames: u32,
    ) -> Self {
        let (object, clip) =
            (&scene.objects[actor], routine.map(|routine| Arc::clone(&routine.clip)).unwrap_or_default());
        let name = routine.map_or("rest", |routine| {
            routine.name.as_deref().filter(|name| !name.is_empty()).unwrap_or("animation")
        });
        let cue = Cue {
            looping: false,
            drift: drift(&object.skeleton, &clip),
            ..Cue::plain(Arc::clone(&clip), 0.0)
        };
        let troupe = scene.troupe().rehearsing(actor, &cue);
        let (mut first, mut last) = (ModelPose::default(), ModelPose::default());
        troupe.stance(actor, clip.duration, &mut last);
        let bounds =
            troupe.posed_bounds(actor, &scene.assets, 0.0, &mut first).unwrap_or(Bounds::at(DVec3::ZERO));

        // The end is shown only if it is not the start again. Other tools do not say whether a clip loops.
        let is_same = |(a, b): (&DAffine3, &DAffine3)| {
            a.translation.distance(b.translation) < 0.1 * bounds.radius() + 1e-9
                && (0..3).all(|axis| {
                    a.matrix3.col(axis).distance(b.matrix3.col(axis)) <= 0.5 * a.matrix3.col(axis).length()
                })
        };
        let morphs = || first.local.morphs.iter().zip(&last.local.morphs);
        let is_cycle = clip.looping && routine.is_some_and(|routine| !routine.written.is_empty())
            || first.bones.iter().zip(&last.bones).all(is_same) && morphs().all(|(a, b)| a.gap(*b) < 0.1);
        let frames = if clip.duration > 0.0 { frames } else { 1 };
        let spans = f64::from(if is_cycle { frames } else { (frames - 1).max(1) });
        let times: Vec<_> = (0..frames).map(|frame| clip.duration * f64::from(frame) / spans).collect();

        let front = humanoid.map_or(0.0, |humanoid| humanoid.front(&object.skeleton, Some(&clip)));
        let pivot = troupe.placement(actor, 0.0).transform_point3(pivot(bounds));
        let to_stand = DAffine3::from_quat(rotation_from_degrees(DVec3::Y * -front))
            * DAffine3::from_translation(-pivot);
        let interval = if clip.duration > 0.0 { clip.duration / f64::from(frames) } else { 0.1 };
        let contacts = contacts(scene, actor, humanoid, &cue, &times);
        Self { name: name.to_owned(), cue, times, interval, to_stand, contacts }
    }

    pub fn troupe<'a>(&'a self, scene: &'a Scene, actor: usize) -> Troupe<'a> {
        scene.troupe().rehearsing(actor, &self.cue)
    }
}

/// The model's origin, as far as a body with these bounds stands on it; else the middle of its underside.
fn pivot(bounds: Bounds) -> DVec3 {
    let (height, centre) = (bounds.max.y - bounds.min.y, bounds.centre());
    let is_over = centre.with_y(0.0).length() <= bounds.radius();
    let is_standing = (-0.25 * height..=height).contains(&bounds.min.y);
    if is_over { DVec3::ZERO } else { centre }.with_y(if is_standing { 0.0 } else { bounds.min.y })
}

/// As for footsteps, with the actor going along at the clip's own pace.
fn contacts(
    scene: &Scene,
    actor: usize,
    humanoid: Option<&Humanoid>,
    cue: &Cue,
    times: &[f64],
) -> Vec<Vec<usize>> {
    let (object, length) = (&scene.objects[actor], cue.clip.duration);
    let Some(feet) = Feet::find(&object.skeleton, humanoid, &object.body.skin, [&*cue.clip].into_iter())
    else {
        return vec![Vec::new(); times.len()];
    };
    let (troupe, mut room) = (scene.troupe().rehearsing(actor, cue), ModelPose::default());
    let velocity = feet.velocity(&object.skeleton, &cue.clip);
    // With a cycle on each side, a contact at either end is whole.
    let margin = if length > 0.0 { length.min(1.0) } else { 1.0 };
    let trace = Trace::new(&object.skeleton, &feet, length + 2.0 * margin, Trace::FINE, |t| {
        let own = if (margin..=margin + length).contains(&t) || length == 0.0 {
            t - margin
        } else {
            (t - margin).rem_euclid(length)
        };
        let travel = cue.drift.as_ref().map_or(velocity * t, |drift| drift.sample(length) / length * t);
        (DAffine3::from_translation(travel), troupe.stance(actor, own, &mut room).bones.clone())
    });
    let down = |&t: &f64| {
        let is_down = |(_, contacts): &(_, &Vec<std::ops::Range<usize>>)| {
            contacts.iter().any(|contact| contact.contains(&trace.samples_in(t + margin)))
        };
        feet.legs.iter().zip(&trace.contacts).filter(is_down).map(|(leg, _)| leg.foot).collect()
    };
    times.iter().map(down).collect()
}
