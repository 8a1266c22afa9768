//! Sound files from other tools, and how they are read as the mix needs them.

use std::fs::File;
use std::ops::Range;

use rigreel::{Encoder, Film, Scene, Severity};
use serde_json::{Value, json};

use crate::support::sound::*;
use crate::support::*;

/// A film of one frame a second.
fn film_of(audio: Value, duration: u32) -> Value {
    edit(base(), &[("/duration", json!(duration)), ("/fps", json!(1)), ("/audio", audio)])
}

fn try_mix(scene: &Scene, seconds: Range<u32>, folder: &Folder) -> Result<Vec<f32>, rigreel::Error> {
    Film::new(scene).frames(seconds).encoder(Encoder::Builtin).write(folder.path("part.mp4"))?;
    Ok(unencoded_left_channel(&folder.read("part.mp4")))
}

fn mix(name: &str, seconds: Range<u32>, folder: &Folder) -> Vec<f32> {
    let scene = folder.load(&film_of(json!(name), seconds.end)).unwrap();
    try_mix(&scene, seconds, folder).unwrap()
}

/// In seconds.
fn end_of_sound(samples: &[f32]) -> f64 {
    samples.iter().rposition(|sample| sample.abs() > 0.1).unwrap() as f64 / 48000.0
}

/// A pitch that keeps rising, so that no two stretches are alike.
fn sweep(t: f64) -> f64 {
    0.5 * libm::sin(2000.0 * t * (1.0 + 0.2 * t))
}

fn with_lengths(wav: &[u8], file_length: u32, data_length: u32) -> Vec<u8> {
    [&wav[..4], &file_length.to_le_bytes(), &wav[8..40], &data_length.to_le_bytes(), &wav[44..]].concat()
}

/// An ID3v2 tag of 2 MiB, which starts with what look like MP3 frames.
fn cover_art() -> Vec<u8> {
    let frames = [&[0xff, 0xfb, 0x90, 0x00][..], &[0x55; 413]].concat().repeat(10);
    let mut tag = [&b"ID3\x03\0\0\x01\0\0\0"[..], &frames].concat();
    tag.resize(10 + (2 << 20), 0);
    tag
}

#[test]
fn a_wav_that_was_written_to_a_pipe_plays_to_its_end() {
    let whole = wav(0.3, tone);
    let folder = Folder::holding("a.wav", &whole);
    let wanted = mix("a.wav", 0..1, &folder);
    assert!((end_of_sound(&wanted) - 0.3).abs() < 0.001);
    for (file_length, data_length) in [
        (u32::MAX, u32::MAX),
        (0x7fff_f024, 0x7fff_f000),
        (0x8000_0024, 0x8000_0000),
        (0x7fff_ffff, 0x7fff_ffff),
        (0, 0),
        (36, 0),
        (0, whole.len() as u32 - 44),
    ] {
        folder.write("a.wav", with_lengths(&whole, file_length, data_length));
        assert!(mix("a.wav", 0..1, &folder) == wanted, "{file_length:x}, {data_length:x}");
    }
}

#[test]
fn wav_files_that_were_joined_play_one_after_another() {
    let folder = Folder::holding("a.wav", [wav(0.3, tone), wav(0.4, tone)].concat());
    assert!((end_of_sound(&mix("a.wav", 0..1, &folder)) - 0.7).abs() < 0.001);
}

#[test]
fn files_from_other_tools_play_as_long_as_in_ffmpeg() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding("a.wav", wav(0.7, |t| if t > 0.2 { sweep(t) } else { 0.0 }));
    let encode = |options: &str, name: &str| {
        ffmpeg(&format!("-y -i a.wav {options} {name}"), &folder).unwrap();
        folder.read(name)
    };
    let piped = |options: &str| ffmpeg(&format!("-i a.wav {options} -"), &folder).unwrap();
    let mp3 = encode("-q:a 4", "a.mp3");
    let opus = encode("-c:a libopus", "a.opus");
    for (name, bytes) in [
        ("piped.wav", piped("-f wav")),
        ("rf64.wav", encode("-rf64 always", "b.wav")),
        ("piped.flac", piped("-f flac")),
        ("piped.mp3", piped("-q:a 4 -f mp3")),
        ("joined.mp3", mp3.repeat(3)),
        ("two-rates.mp3", [&mp3[..], &encode("-ar 44100 -ac 2", "b.mp3")].concat()),
        ("art.mp3", [&cover_art()[..], &piped("-id3v2_version 0 -f mp3")].concat()),
        ("a.opus", opus),
        ("surround.opus", encode("-c:a libopus -ac 6", "b.opus")),
    ] {
        folder.write(name, bytes);
        let wanted =
            left_channel(&ffmpeg(&format!("-i {name} -ac 2 -ar 48000 -f f32le -"), &folder).unwrap());
        let (end, wanted_end) = (end_of_sound(&mix(name, 0..3, &folder)), end_of_sound(&wanted));
        // An MP3 frame is 26 ms.
        assert!((end - wanted_end).abs() < 0.03, "{name} ends at {end}, not {wanted_end}");
    }

    // ffmpeg is no measure of these: it loses sound where FLAC files meet, and adds some between Ogg files.
    for (name, options) in [("two.flac", "-f flac"), ("two.ogg", "-c:a libvorbis -f ogg")] {
        let second = encode(&format!("-ar 44100 -ac 2 {options}"), "second");
        folder.write(name, [encode(options, "first"), second].concat());
        let end = end_of_sound(&mix(name, 0..2, &folder));
        assert!((end - 1.4).abs() < 0.001, "{name} ends at {end}");
    }

    folder.write("joined-art.mp3", [&mp3[..], &cover_art(), &mp3, &cover_art(), &mp3].concat());
    assert!(mix("joined-art.mp3", 0..3, &folder) == mix("joined.mp3", 0..3, &folder));
}

#[test]
fn a_late_stretch_is_the_same_bits_as_in_the_whole_mix() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding("a.wav", wav(7.0, sweep));
    for name in ["a.flac", "a.ogg", "a.mp3", "a.opus"] {
        ffmpeg(&format!("-i a.wav -ar {} {name}", if name == "a.opus" { 48000 } else { 44100 }), &folder)
            .unwrap();
        let whole = mix(name, 0..7, &folder);
        assert!(mix(name, 6..7, &folder) == whole[6 * 48000..], "{name}");
        // A new decoder takes over between 5 s and 6 s, and must leave no seam.
        for (index, &level) in whole.iter().enumerate().skip(5 * 48000).take(72_000) {
            let error = f64::from(level) - sweep(index as f64 / 48000.0);
            assert!(error.abs() < 0.15, "{name} is {error} off at sample {index}");
        }
    }
}

#[test]
fn distance_gain_is_the_same_in_any_stretch() {
    let folder = Folder::holding("a.wav", wav(0.5, tone));
    let scene = edit(
        film_of(json!({"file": "a.wav", "loop": true, "attach": "bell"}), 6),
        &[
            ("/camera/keys", json!([{"pos": [0, 0, 0], "look": [0, 0, -1]}])),
            ("/props", json!([{"name": "bell", "model": {"parts": [{"sphere": 1}]}}])),
            ("/props/0/path", json!([{"pos": [0, 0, 0], "ease": "linear"}, {"t": 6, "pos": [0, 0, -18]}])),
        ],
    );
    let scene = folder.load(&scene).unwrap();
    let whole = try_mix(&scene, 0..6, &folder).unwrap();
    assert!(try_mix(&scene, 3..5, &folder).unwrap() == whole[3 * 48000..5 * 48000]);
    for (t, wanted) in [(0.75, 0.5), (2.25, 0.5 / 2.25), (4.25, 0.5 / 4.25)] {
        let amplitude = amplitude(&whole[(t * 48000.0) as usize - 240..][..480]);
        assert!((amplitude - wanted).abs() < 0.005, "{amplitude} at {t}");
    }
}

#[test]
fn damage_late_in_a_sound_stops_check_and_a_render_but_not_a_still() {
    let folder = Folder::with(&film_of(json!("cut.wav"), 1));
    let whole = wav(70.0, |_| 0.0);
    folder.write("cut.wav", &whole[..whole.len() - 1000]);
    for command in ["check scene.json", "check scene.json --no-watch"] {
        folder.run(command).expect(1, "bad-sound");
    }
    folder.run("render scene.json --encoder builtin -o a.mp4").expect(1, "cannot be read");
    folder.succeed("render scene.json --at 0 -o a.png");
}

#[test]
fn a_large_sound_that_changes_after_the_load_is_not_mixed() {
    let folder = Folder::empty();
    let write = |level: f64| {
        folder.write("a.wav", with_lengths(&wav(0.5, |_| level), 0, 0));
        File::options().write(true).open(folder.path("a.wav")).unwrap().set_len(40 << 20).unwrap();
    };
    write(0.5);
    let scene = folder.load(&film_of(json!("a.wav"), 1)).unwrap();
    assert!((try_mix(&scene, 0..1, &folder).unwrap()[12_000] - 0.5).abs() < 0.01);
    write(0.25);
    let error = try_mix(&scene, 0..1, &folder).unwrap_err().to_string();
    assert!(error.contains("a.wav") && error.contains("has changed since the scene was loaded"), "{error}");
}

#[test]
fn a_sound_that_starts_after_the_film_gets_a_note() {
    let folder = Folder::holding("a.wav", wav(0.1, tone));
    let audio = json!([{"file": "a.wav", "t": 1.9}, {"file": "a.wav", "t": 2}]);
    let diagnostics = diagnostics_of(folder.load(&film_of(audio.clone(), 2)));
    assert_eq!(codes_and_pointers(&diagnostics), [("left-out", Some("/audio/1/file"))]);
    assert_eq!(first_of(&diagnostics).severity(), Severity::Note);
    assert!(codes(&diagnostics_of(folder.load(&film_of(audio, 3)))).is_empty());
}

#[test]
fn a_damaged_frame_or_page_is_skipped_with_a_note() {
    if !has_ffmpeg() {
        return;
    }
    let folder = Folder::holding("a.wav", wav(3.0, sweep));
    for name in ["a.flac", "a.ogg", "a.opus", "a.mp3"] {
        // The damage must hit neither the first page of samples nor the last.
        let pages = if name.starts_with("a.o") { "-page_duration 200000 " } else { "" };
        ffmpeg(&format!("-i a.wav {pages}{name}"), &folder).unwrap();
        let mut bytes = folder.read(name);
        let diagnostics = || diagnostics_of(folder.load(&film_of(json!({"file": name}), 3)));
        for whole in [bytes.repeat(2), [&bytes[..], b"TAG", &[b' '; 125]].concat()] {
            folder.write(name, whole);
            assert!(codes(&diagnostics()).is_empty(), "{name}");
        }

        // An MP3 frame has no checksum, so only damage to its header shows.
        let late = bytes.len() * 3 / 4;
        let damaged = if name == "a.mp3" { late + position_of(&[0xff, 0xf3], &bytes[late..]) } else { late };
        bytes[damaged] ^= 0xff;
        folder.write(name, bytes);
        let diagnostics = diagnostics();
        assert_eq!(codes_and_pointers(&diagnostics), [("left-out", Some("/audio/file"))], "{name}");
        assert_eq!(first_of(&diagnostics).severity(), Severity::Note);
        assert!((1.9..2.99).contains(&end_of_sound(&mix(name, 0..3, &folder))), "{name}");
    }
}
