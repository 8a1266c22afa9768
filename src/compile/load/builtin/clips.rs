//! The figure's acting clips. Every load of the figure reads them all, so they are stored as rows of whole numbers.

use std::path::Path;

use glam::{DQuat, DVec3};

use crate::anim::Ease;
use crate::document::{Curves, Motion, Track};
use crate::json::Place;

const CLIPS_JSON: &str = include_str!("../../../builtin/clips.json");
const TICKS_IN_SECOND: f64 = 60.0;
const UNITS_IN_METRE: f64 = 2000.0;

/// A name, a length in ticks, whether it loops, and the tracks.
type StoredClip<'a> = (&'a str, f64, bool, Vec<StoredTrack<'a>>);
/// A bone, its quaternions at any scale, and its offsets. Each key starts with its tick.
type StoredTrack<'a> = (&'a str, Vec<[f64; 5]>, Vec<[f64; 4]>);

/// Messages about the clips name the built-in model `figure`.
pub fn read(figure: &str) -> Option<Vec<Motion>> {
    let place = Place::File(Path::new(figure).into());
    let stored: Vec<StoredClip> = serde_json::from_str(CLIPS_JSON).ok()?;
    let clips = stored.into_iter().map(|(name, ticks, looping, tracks)| Motion {
        name: Some(name.to_owned()),
        duration: Some(ticks / TICKS_IN_SECOND),
        looping,
        ease: Ease::Spline,
        tracks: tracks.into_iter().map(|stored| track(stored, &place)).collect(),
        ..Motion::default()
    });
    Some(clips.collect())
}

fn track((bone, turns, offsets): StoredTrack, place: &Place) -> Track {
    let turn =
        |[tick, x, y, z, w]: [f64; 5]| (tick / TICKS_IN_SECOND, DQuat::from_xyzw(x, y, z, w).normalize());
    let offset = |[tick, x, y, z]: [f64; 4]| (tick / TICKS_IN_SECOND, DVec3::new(x, y, z) / UNITS_IN_METRE);
    let curves = Curves {
        quat: turns.into_iter().map(turn).collect(),
        pos: offsets.into_iter().map(offset).collect(),
        ..Curves::default()
    };
    Track { bone: place.of(bone.to_owned()), curves, copy: None }
}
