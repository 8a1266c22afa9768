//! Fills in the camera's keys.

use super::framing;
use crate::anim::{Curve, Ease};
use crate::base::diagnostic::Report;
use crate::compile::build::objects::ObjectTable;
use crate::compile::link::targets;
use crate::document;
use crate::scene::{Camera, Target};

#[derive(Clone, Copy)]
struct Key {
    t: f64,
    position: Target,
    look: Target,
    fov: f64,
    roll: f64,
    shake: f64,
    fade: f64,
}

/// `duration` is the film's.
pub fn compile(camera: &document::Camera, cast: &ObjectTable, duration: f64, report: &mut Report) -> Camera {
    let mut written: Vec<_> = camera.keys.iter().collect();
    written.sort_by(|a, b| (a.t + 0.0).total_cmp(&(b.t + 0.0)));
    let fov = camera.fov.unwrap_or(Camera::DEFAULT_FOV);

    let mut last = Key {
        t: 0.0,
        position: Target::Automatic,
        look: Target::Automatic,
        fov,
        roll: 0.0,
        shake: 0.0,
        fade: 0.0,
    };
    let (mut keys, mut eases) = (Vec::new(), Vec::new());
    for key in &written {
        if key.cut {
            eases.extend((!keys.is_empty() && last.t < key.t).then_some((last.t, Ease::Step)));
            (last.roll, last.shake) = (0.0, 0.0);
        }
        eases.extend(key.ease.map(|ease| (key.t, ease)));
        let leader =
            key.follow.as_ref().and_then(|name| targets::find(name, "follow", cast, report)?.object());
        let own = key.pos.as_ref().map(|spot| Target::Point(cast.markers.locate(spot, report)));
        let position = match (leader, own.unwrap_or(last.position)) {
            (Some(object), Target::Point(offset) | Target::Beside { offset, .. }) => {
                Target::Beside { object, offset }
            }
            (_, position) => position,
        };
        let look = key.look.as_ref().and_then(|look| targets::resolve(look, "look", cast, report));
        last = Key {
            t: key.t,
            position,
            look: look
                .or(leader.map(Target::Object).filter(|_| last.look == Target::Automatic))
                .unwrap_or(last.look),
            fov: key.fov.unwrap_or(fov),
            roll: key.roll.unwrap_or(last.roll),
            shake: key.shake.unwrap_or(last.shake),
            fade: key.fade.unwrap_or(0.0),
        };
        keys.push(last);
    }
    let is_cut = |&index: &usize| {
        let (before, key) = (&keys[index - 1], &keys[index]);
        let is_instant = before.t == key.t || written[index - 1].ease.unwrap_or(camera.ease) == Ease::Step;
        written[index].cut
            || is_instant && (before.position, before.look, before.fov) != (key.position, key.look, key.fov)
    };
    let cuts = (1..keys.len()).filter(is_cut).map(|index| keys[index].t).collect();
    keys.extend(keys.is_empty().then_some(last));

    fn curve<K>(keys: &[Key], ease: Ease, eases: &[(f64, Ease)], value: fn(&Key) -> K) -> Curve<K> {
        Curve::new(keys.iter().map(|key| (key.t, value(key))), ease).expect("there is a key").eased(eases)
    }
    let number = |value| curve(&keys, camera.ease, &eases, value);
    let needs_framing = keys[0].position == Target::Automatic || keys[0].look == Target::Automatic;
    Camera {
        position: curve(&keys, camera.ease, &eases, |key| key.position),
        look: curve(&keys, camera.ease, &eases, |key| key.look),
        fov: number(|key| key.fov),
        roll: number(|key| key.roll),
        shake: number(|key| key.shake),
        fade: number(|key| key.fade),
        ortho: camera.ortho,
        keys: written.iter().map(|key| (key.t, key.place.clone())).collect(),
        cuts,
        lens: fov,
        near: camera.near.or((last.position != Target::Automatic).then_some(Camera::DEFAULT_NEAR)),
        subjects: if needs_framing && !report.has_errors() {
            framing::subjects(cast, duration)
        } else {
            Vec::new()
        },
    }
}
