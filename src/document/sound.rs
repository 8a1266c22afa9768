//! Sounds.

use super::field::*;
use crate::anim::FadeSpan;

record! {
    /// A sound plays from its `t` until its file ends, or until its `until`. A file name alone stands for a sound that
    /// plays once, from the start of the film.
    pub struct Sound as "sound" {
        /// A WAV, FLAC, Ogg Vorbis, Ogg Opus or MP3 file, or a data URL of one.
        "file" => file: FileName,
        span: Group<FadeSpan>,
        /// The factor by which the sound's samples are multiplied.
        "gain" => gain: NotNegative = 1.0,
        /// Whether the sound repeats.
        "loop" => looping: AlwaysWritten<bool> = false,
        /// Where the sound comes from, in metres. Past 3 m from the camera, it is half as loud at twice the distance.
        "pos" => pos: Option<PointOrMarker>,
        /// The actor, prop or `actor/bone` that carries the sound. `pos` is then relative to that holder.
        "attach" => attach: Option<Reference>,
    }
    holder attach;
}
