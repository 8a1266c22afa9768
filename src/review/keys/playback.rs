//! One clip as one actor plays it.

use std::ops::Range;
use std::sync::Arc;

use crate::anim::{Cue, Track};
use crate::base::diagnostic::quoted;
use crate::base::ids::ObjectId;
use crate::json::{Json, Place};
use crate::review::phrases::quoted_name;
use crate::scene::{NamedClip, Object, Scene};

pub struct Playback<'a> {
    pub scene: &'a Scene,
    pub actor: ObjectId,
    pub cue: &'a Cue,
    /// The seconds of the film in which the cue plays. Empty if it never does.
    pub span: Range<f64>,
    named_clip: &'a NamedClip,
}

impl<'a> Playback<'a> {
    /// The cues and then the layers, without those whose clip is a single pose or a script's own.
    pub fn of_cues(scene: &'a Scene, actor: ObjectId, cues: &'a [Cue], layers: &'a [Cue]) -> Vec<Self> {
        // A cue is replaced when the next has faded half in.
        let ends = cues.iter().skip(1).map(|next| next.span.start + next.span.fade / 2.0);
        let cues = cues.iter().zip(ends.chain([f64::INFINITY]));
        let layers = layers.iter().map(|layer| (layer, layer.span.until));
        cues.chain(layers).filter_map(|(cue, end)| Self::new(scene, actor, cue, end)).collect()
    }

    fn new(scene: &'a Scene, actor: ObjectId, cue: &'a Cue, end: f64) -> Option<Self> {
        let played = &scene.objects[actor].clips.played;
        let named_clip = played.iter().find(|named| Arc::ptr_eq(&named.clip, &cue.clip))?;
        let span = cue.span.start.max(0.0)..end.min(scene.duration());
        let playback = Self { scene, actor, cue, span, named_clip };
        (cue.clip.duration > 0.0 && !playback.is_scripts_own()).then_some(playback)
    }

    /// Whether a script chose to play the clip, and nobody wrote its keys, so that there is nothing to mend.
    fn is_scripts_own(&self) -> bool {
        let object = self.object();
        let is_animation =
            object.performance.clip.as_ref().is_some_and(|clip| Arc::ptr_eq(clip, &self.cue.clip));
        !self.scene.beats.is_empty()
            && self.named_clip.written_tracks.iter().all(|(_, place)| place.is_generated())
            && !is_animation
            && entry_in_play(object, self.cue).is_none()
    }

    pub fn object(&self) -> &'a Object {
        &self.scene.objects[self.actor]
    }

    /// Whether a person wrote the clip's keys, so that it was neither imported nor retargeted.
    pub fn is_handwritten(&self) -> bool {
        !self.named_clip.written_tracks.is_empty()
    }

    /// The tracks that the cue's mask lets through.
    pub fn tracks(&self) -> impl Iterator<Item = &'a Track> {
        self.cue.clip.tracks.iter().filter(|track| self.cue.affects(track.bone))
    }

    /// `None` unless a person wrote the track's keys.
    pub fn place_of(&self, track: &Track) -> Option<Place> {
        let (_, place) = self.named_clip.written_tracks.iter().find(|(bone, _)| *bone == track.bone)?;
        Some(place.clone())
    }

    pub fn bone_name(&self, track: &Track) -> &'a str {
        &self.object().bones()[track.bone].name
    }

    /// When the film first plays these clip times. `None` if it never does.
    pub fn first_plays(&self, clip_times: Range<f64>) -> Option<Range<f64>> {
        self.cue.first_plays(clip_times, self.span.clone())
    }

    /// The subject of a message about the bone or morph target of this name.
    pub fn subject(&self, name: &str) -> String {
        let clip = self.named_clip.name.as_deref().map_or("the motion".to_owned(), quoted);
        format!("{} in {clip} of {}", quoted(name), quoted_name(self.scene, self.actor))
    }
}

/// The entry of `play` that a person wrote for the cue. `None` for the clip that `animation` names, or one from a script.
pub fn entry_in_play(object: &Object, cue: &Cue) -> Option<Place> {
    let play = object.provenance.place.as_ref()?.field("play")?;
    let is_layer = cue.is_additive || !cue.mask.is_empty();
    let names_its_clip = |entry: &Place| {
        let named = object.clips.played.iter().find(|named| Arc::ptr_eq(&named.clip, &cue.clip))?;
        Some(entry.json()?.field("clip")?.text() == named.name.as_deref()?)
    };
    let is_it = |entry: &Place| {
        let is_same_kind = (entry.field("mask").is_some() || entry.field("add").is_some()) == is_layer;
        match entry.field("t").map_or(Some(0.0), |t| t.number()) {
            Some(start) => is_same_kind && start == cue.span.start,
            // Its time is a named one.
            None => is_same_kind && names_its_clip(entry) == Some(true),
        }
    };
    play.json()?.items().map(Json::place).find(is_it)
}
