//! Sound, as ffmpeg decodes it from the finished file.

use rigreel::{Encoder, Film};
use serde_json::{Value, json};

use crate::support::fixtures::walker;
use crate::support::sound::*;
use crate::support::*;

fn folder_with_sounds() -> Folder {
    let folder = Folder::holding("click.wav", wav(0.004, tone));
    folder.write("tone.wav", wav(0.5, tone));
    folder
}

fn with_audio(audio: Value) -> Value {
    edit(base(), &[("/duration", json!(2)), ("/audio", audio)])
}

/// Writes the film, and decodes its left channel. `None` without ffmpeg.
fn decoded_sound(film: Film, name: &str, folder: &Folder) -> Option<Vec<f32>> {
    if !has_ffmpeg() {
        return None;
    }
    film.write(folder.path(name)).unwrap();
    let bytes = ffmpeg(&format!("-i {name} -af aresample=48000:async=1:first_pts=0 -f f32le -"), folder)?;
    Some(left_channel(&bytes))
}

#[test]
fn a_click_is_on_time_with_each_encoder_and_in_a_part_of_the_film() {
    let folder = folder_with_sounds();
    let scene = folder
        .load(&with_audio(
            json!([{"file": "click.wav", "t": 1}, {"file": "tone.wav", "t": 1.9, "gain": 0.1}]),
        ))
        .unwrap();
    assert_eq!(folder.load(&edited("/audio", json!({"file": "tone.wav", "t": 9}))).unwrap().duration(), 0.5);
    for (encoder, name) in
        [(Encoder::Builtin, "a.mp4"), (Encoder::Ffmpeg, "a.mp4"), (Encoder::Ffmpeg, "a.webm")]
    {
        for start in [0.0, 0.6] {
            let Some(samples) =
                decoded_sound(Film::new(&scene).encoder(encoder).seconds(start..2.0), name, &folder)
            else {
                return;
            };
            let onsets = onsets(&samples);
            let length = samples.len() as f64 / 48000.0;
            // ffmpeg 5 counts Opus's 6.5 ms delay twice in a WebM.
            let slack = if name == "a.webm" { 0.008 } else { 0.002 };
            assert_eq!(onsets.len(), 1, "{encoder:?} {name}: {onsets:?}");
            assert!((onsets[0] - (1.0 - start)).abs() < slack, "{encoder:?} {name}: {onsets:?}");
            // A decoder gives whole packets.
            assert!((length - (2.0 - start)).abs() < 0.025, "{encoder:?} {name}: {length}");
        }
    }
}

#[test]
fn sounds_loop_fade_end_and_add_up() {
    let folder = folder_with_sounds();
    let audio = json!([{"file": "tone.wav", "loop": true, "until": 1.6, "fade": 0.4}, {"file": "tone.wav", "t": 0.6, "until": 0.8, "gain": 0.5}]);
    let scene = folder.load(&with_audio(audio)).unwrap();
    let Some(samples) = decoded_sound(Film::new(&scene).encoder(Encoder::Builtin), "a.mp4", &folder) else {
        return;
    };
    for (t, wanted) in [(0.2, 0.25), (0.7, 0.75), (1.1, 0.5), (1.5, 0.125), (1.8, 0.0)] {
        let amplitude = amplitude(&samples[(t * 48000.0) as usize - 240..][..480]);
        assert!((amplitude - wanted).abs() < 0.04, "{amplitude} at {t}");
    }
}

#[test]
fn flac_ogg_and_mp3_start_on_time() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding("a.wav", wav(1.0, |t| if t > 0.5 { tone(t) } else { 0.0 }));
    for name in ["a.flac", "a.ogg", "a.mp3"] {
        ffmpeg(&format!("-i a.wav {name}"), &folder).unwrap();
        let scene = folder.load(&with_audio(json!(name))).unwrap();
        let onsets =
            onsets(&decoded_sound(Film::new(&scene).encoder(Encoder::Builtin), "a.mp4", &folder).unwrap());
        assert_eq!(onsets.len(), 1, "{name}: {onsets:?}");
        assert!((onsets[0] - 0.5).abs() < 0.003, "{name}: {onsets:?}");
    }
}

#[test]
fn a_footstep_sounds_as_each_foot_comes_down() {
    let folder = folder_with_sounds();
    let path = json!([{"pos": [0, 0, 0]}, {"t": 3, "pos": [0, 0, 3.6]}]);
    let scene = folder.load(&edit(walker(path), &[("/actors/0/footsteps", json!("click.wav"))])).unwrap();
    let Some(samples) = decoded_sound(Film::new(&scene).encoder(Encoder::Builtin), "a.mp4", &folder) else {
        return;
    };
    let steps = onsets(&samples);
    assert_eq!(steps.len(), 5, "{steps:?}");
    assert!(steps.iter().zip(1..).all(|(t, step)| (t - 0.55 * f64::from(step)).abs() < 0.08), "{steps:?}");
}

#[test]
fn a_missing_or_damaged_sound_is_an_error_with_its_place() {
    let folder = folder_with_sounds();
    folder.write("bad.wav", &wav(0.1, tone)[..30]);
    for (file, code) in [("clik.wav", "missing-file"), ("bad.wav", "bad-sound")] {
        let diagnostics = diagnostics_of(folder.load(&with_audio(json!([{"file": file}]))));
        assert_eq!(codes_and_pointers(&diagnostics), [(code, Some("/audio/0/file"))]);
    }
}

#[test]
fn the_builtin_encoder_writes_aac_that_is_close_to_the_mix_from_its_first_sample() {
    if !has_ffmpeg() {
        return;
    }
    // A voice's harmonics, in syllables, over a chord.
    let wave = |t: f64| {
        let voice: f64 = (1..20).map(f64::from).map(|k| libm::sin(800.0 * k * t * (1.0 + 0.1 * t)) / k).sum();
        let chord: f64 = [1644.0, 2071.0, 2463.0].iter().map(|speed| libm::cos(speed * t)).sum();
        0.2 * voice * libm::sin(12.0 * t).max(0.0) + 0.1 * chord
    };
    let folder = Folder::holding("a.wav", wav(2.0, wave));
    let scene = folder.load(&with_audio(json!("a.wav"))).unwrap();
    Film::new(&scene).encoder(Encoder::Builtin).shard(1, 1).write(folder.path("a.mp4")).unwrap();
    let bytes = folder.read("a.mp4");
    assert!(position_of(b"mp4a", &bytes) < position_of(b"mdat", &bytes));
    let mixed = unencoded_left_channel(&bytes);
    let decoded = left_channel(&ffmpeg("-i a.mp4 -f f32le -", &folder).unwrap());
    for count in [240, 96_000] {
        let errors = Vec::from_iter((0..count).map(|index| decoded[index] - mixed[index]));
        let decibels = 20.0 * libm::log10f(amplitude(&mixed[..count]) / amplitude(&errors));
        assert!(decibels > 25.0, "{decibels} dB over {count} samples");
    }
}

#[test]
fn footsteps_that_never_sound_give_no_track() {
    let folder = folder_with_sounds();
    let path = json!([{"pos": [0, 0, 0]}, {"t": 3, "pos": [0, 0, 3.6]}]);
    for (until, is_heard) in [(0.3, false), (0.8, true)] {
        let footsteps = json!({"file": "click.wav", "until": until});
        let scene = folder.load(&edit(walker(path.clone()), &[("/actors/0/footsteps", footsteps)])).unwrap();
        Film::new(&scene).encoder(Encoder::Builtin).frames(0..2).write(folder.path("a.mp4")).unwrap();
        assert_eq!(folder.read("a.mp4").windows(4).any(|name| name == b"mp4a"), is_heard, "until {until}");
    }
}
