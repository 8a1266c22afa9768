//! Shards, `join`, resuming and drafts.

use std::sync::atomic::{AtomicBool, Ordering};

use rigreel::{Encoder, ErrorKind, Film, Join, Loader, Scene};
use serde_json::json;
use shiguredo_mp4::TrackKind;
use shiguredo_mp4::demux::{Input, Mp4FileDemuxer};

use crate::support::sound::*;
use crate::support::*;

#[test]
fn shards_share_out_every_frame_once() {
    let folder = Folder::with(&base());
    for (span, count) in [("", 1), ("", 4), ("", 15), (" --frames 3..14", 3), (" --from 0.2", 2)] {
        let shard =
            |index| folder.succeed(&format!("render scene.json -o -{span} --shard {index}/{count}")).stdout;
        assert!(
            Vec::from_iter((1..=count).flat_map(shard))
                == folder.succeed(&format!("render scene.json -o -{span}")).stdout
        );
    }
    for (shard, words) in [("0/4", "count from 1"), ("5/4", "count from 1"), ("1/16", "15"), ("2", "1/4")] {
        folder.run(&format!("render scene.json --shard {shard}")).expect(2, words);
    }
    folder.succeed("render scene.json --shard 2/3");
    assert_eq!(folder.list("out"), ["scene.2-of-3.mp4"]);
}

#[test]
fn a_joined_film_has_its_shards_frames_and_unbroken_sound() {
    let folder = Folder::holding("click.wav", wav(0.004, tone));
    folder.write("tone.wav", wav(0.5, tone));
    if !has_ffmpeg() {
        return;
    }
    let audio = json!([{"file": "click.wav", "t": 1.8}, {"file": "tone.wav", "loop": true, "until": 1.5, "gain": 0.3}]);
    let scene = edit(base(), &[("/duration", json!(2)), ("/fps", json!(29.97)), ("/audio", audio)]);
    let scene = folder.load(&scene).unwrap();
    let decoded = |name: &str| ffmpeg(&format!("-i {name} -f rawvideo -"), &folder).unwrap();
    let names = ["1.mp4", "2.mp4", "3.mp4", "4.mp4", "5.mp4", "6.mp4", "7.mp4"];
    for (video_encoder, sound_encoder) in [
        (Encoder::Ffmpeg, Encoder::Ffmpeg),
        (Encoder::Ffmpeg, Encoder::Builtin),
        (Encoder::Builtin, Encoder::Auto),
    ] {
        for (name, index) in names.into_iter().zip(1..) {
            Film::new(&scene).encoder(video_encoder).shard(index, 7).write(folder.path(name)).unwrap();
        }
        let join = Join::new(names.into_iter().rev().map(|name| folder.path(name))).encoder(sound_encoder);
        assert_eq!(join.write(folder.path("all.mp4")).unwrap().frames(), 60);
        assert!(decoded("all.mp4") == names.map(decoded).concat());
        let bytes = folder.read("all.mp4");
        assert!(position_of(b"moov", &bytes) < position_of(b"mdat", &bytes));

        let bytes = ffmpeg("-i all.mp4 -af aresample=48000:async=1:first_pts=0 -f f32le -", &folder).unwrap();
        let left = left_channel(&bytes);
        let onsets = onsets(&left);
        assert_eq!(onsets.len(), 1, "{onsets:?}");
        assert!((onsets[0] - 1.8).abs() < 0.002, "{onsets:?}");
        for period in left[4800..67_200].chunks(96) {
            let amplitude = amplitude(period);
            assert!((amplitude - 0.15).abs() < 0.02, "a seam: {amplitude}");
        }
    }
}

#[test]
fn missing_overlapping_mismatched_and_damaged_shards_are_refused() {
    let folder = Folder::with(&base());
    folder.write("other.json", edited("/camera/fov", json!(51)).to_string());
    folder.write("copy/scene.json", folder.read("scene.json"));
    folder.succeed("render scene.json --frames 0..5 -o a.mp4");
    folder.succeed("render scene.json --shard 3/3 -o c.mp4");
    for (second_shard, words) in [
        ("scene.json --frames 6..9", "frames 5..6, 9..10 are missing"),
        ("scene.json --frames 4..10", "overlap in frames 4..5"),
        ("other.json --shard 2/3", "different scenes"),
        ("scene.json --shard 2/3 --fps 31", "30 and 31 frames a second"),
        ("scene.json --shard 2/3 --size 64x64", "64x48 and 64x64"),
        ("scene.json --shard 2/3 --resolution 32x24", "64x48 and 32x24"),
        ("scene.json --shard 2/2 --frames 0..10", "parts of frames 0..15 and 0..10"),
        ("scene.json --from 0.16 --to 0.33", "`--shard` or `--frames`"),
    ] {
        folder.succeed(&format!("render {second_shard} -o b.mp4"));
        folder.run("join a.mp4 b.mp4 c.mp4 -o new/all.mp4").expect(1, words);
    }
    folder.succeed("render copy/scene.json --shard 2/3 -o b.mp4");
    folder.run("join a.mp4 b.mp4").expect(1, "frames 10..15 are missing");
    folder.run("join a.mp4 b.mp4 b.mp4 c.mp4").expect(1, "overlap");
    folder.run("join a.mp4 b.mp4 c.mp4 -o b.mp4").expect(1, "one of the parts");
    folder.run("join a.mp4 b.mp4 c.mp4 -o all.gif").expect(2, "must end in `.mp4`");
    folder.run("join a.mp4 scene.json").expect(1, "not a whole mp4");
    assert_eq!(folder.list(""), ["a.mp4", "b.mp4", "c.mp4", "copy", "other.json", "scene.json"]);
    folder.run("join c.mp4 a.mp4 b.mp4").expect(0, "15 frames from 3 parts");

    let good = folder.read("b.mp4");
    let join = Join::new(["a.mp4", "b.mp4", "c.mp4"].map(|name| folder.path(name)));
    for at in (0..good.len()).step_by(7) {
        folder.write("b.mp4", &good[..at]);
        assert_eq!(join.write(folder.path("all.mp4")).unwrap_err().kind(), ErrorKind::Failed);
        folder.write("b.mp4", [&good[..at], &[!good[at]], &good[at + 1..]].concat());
        if let Ok(summary) = join.write(folder.path("all.mp4")) {
            assert_eq!(summary.frames(), 15, "at {at}");
        }
    }
}

#[test]
fn a_shard_is_of_the_files_as_they_were_when_the_scene_loaded() {
    let original = edited("/actors/0/texture", json!("skin.png"));
    let other_scene = edit(original.clone(), &[("/camera/fov", json!(51))]).to_string().into_bytes();
    for (file, new_contents) in [("scene.json", other_scene), ("skin.png", png(1, &[[0, 0, 255, 255]]))] {
        let folder = Folder::with(&original);
        folder.write("skin.png", png(1, &[[255, 0, 0, 255]]));
        let write_shard = |scene: &Scene, index, name| {
            Film::new(scene).encoder(Encoder::Builtin).shard(index, 2).write(folder.path(name)).unwrap();
        };
        let join =
            |second| Join::new([folder.path("first.mp4"), folder.path(second)]).write(folder.path("all.mp4"));

        let scene = folder.open("scene.json").unwrap();
        write_shard(&scene, 1, "first.mp4");
        folder.write(file, new_contents);
        write_shard(&scene, 2, "second.mp4");
        assert_eq!(join("second.mp4").unwrap().frames(), 15, "{file}");

        write_shard(&folder.open("scene.json").unwrap(), 2, "reloaded.mp4");
        let error = join("reloaded.mp4").unwrap_err();
        assert!(error.to_string().contains("different scenes"), "{file}: {error}");
    }
}

#[test]
fn shards_do_not_join_if_two_files_exchanged_their_contents() {
    let prop = json!([{"model": {"parts": [{"sphere": 1}]}, "texture": "b/skin.png"}]);
    let edits = [("/actors/0/texture", json!("a/skin.png")), ("/props", prop)];
    let folder = Folder::with(&edit(base(), &edits));
    let paint = |red: &str, blue: &str| {
        folder.write(red, png(1, &[[255, 0, 0, 255]]));
        folder.write(blue, png(1, &[[0, 0, 255, 255]]));
    };
    paint("a/skin.png", "b/skin.png");
    folder.succeed("render scene.json --shard 1/2 -o 1.mp4");
    folder.write("zoo.json", folder.read("scene.json"));
    folder.succeed("render ./zoo.json --shard 2/2 -o 2.mp4");
    folder.succeed("join 1.mp4 2.mp4");

    paint("b/skin.png", "a/skin.png");
    folder.succeed("render scene.json --shard 2/2 -o 2.mp4");
    folder.run("join 1.mp4 2.mp4").expect(1, "different scenes");
}

#[test]
fn copies_of_a_scene_that_differ_only_in_line_endings_join() {
    let scene = format!("{:#}", edit(base(), &[("/subtitles", json!("words.srt"))]));
    let files = [("scene.json", &*scene), ("words.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")];
    let folder = Folder::empty();
    for (index, (mark, line_end)) in (1..).zip([("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")]) {
        for (name, text) in files {
            folder.write(name, mark.to_owned() + &text.replace('\n', line_end));
        }
        folder.succeed(&format!("render scene.json --shard {index}/3 -o {index}.mp4"));
    }
    folder.run("join 1.mp4 2.mp4 3.mp4").expect(0, "15 frames");
}

#[test]
fn a_shard_of_an_earlier_release_joins_a_new_one_whatever_the_line_endings() {
    let text = read_text("tests/formats/1-shards/film.json");
    let old = std::fs::read(repository("tests/formats/1-shards/1-of-2.mp4")).unwrap();
    let folder = Folder::holding("1.mp4", old);
    folder.write("1/tick.wav", std::fs::read(repository("tests/formats/1/tick.wav")).unwrap());
    for line_end in ["\n", "\r\n"] {
        folder.write("new/film.json", text.replace("\r\n", "\n").replace('\n', line_end));
        folder.succeed("render new/film.json --shard 2/2 -o 2.mp4");
        folder.run("join 1.mp4 2.mp4").expect(0, "4 frames");
    }
}

/// The encoded frames or sound packets of an mp4, in order.
fn samples(mp4: &[u8], kind: TrackKind) -> Vec<&[u8]> {
    let mut demuxer = Mp4FileDemuxer::new();
    demuxer.handle_input(Input { position: 0, data: mp4 });
    let mut samples = Vec::new();
    while let Some(sample) = demuxer.next_sample().unwrap() {
        if sample.track.kind == kind {
            samples.push(&mp4[sample.data_offset as usize..][..sample.data_size]);
        }
    }
    samples
}

#[test]
fn the_shards_of_an_earlier_release_still_join() {
    let paths = ["1-of-2.mp4", "2-of-2.mp4"].map(|name| repository("tests/formats/1-shards").join(name));
    let folder = Folder::empty();
    let summary =
        Join::new(paths.iter().rev()).encoder(Encoder::Builtin).write(folder.path("all.mp4")).unwrap();
    assert_eq!(summary.frames(), 4);

    let joined = folder.read("all.mp4");
    let [first, second] = paths.map(|path| std::fs::read(path).unwrap());
    let frames = [samples(&first, TrackKind::Video), samples(&second, TrackKind::Video)].concat();
    assert!(samples(&joined, TrackKind::Video) == frames);

    // The sound is encoded anew from what the shards keep, so it is that of the film rendered whole.
    let scene = Scene::load(repository("tests/formats/1-shards/film.json")).unwrap();
    Film::new(&scene).encoder(Encoder::Builtin).write(folder.path("whole.mp4")).unwrap();
    let sound = samples(&joined, TrackKind::Audio);
    assert_eq!(sound.len(), 3);
    assert!(sound == samples(&folder.read("whole.mp4"), TrackKind::Audio));
}

#[test]
fn resuming_keeps_what_is_there_and_draws_the_rest() {
    let folder = Folder::with(&base());
    folder.write("a.mp4", "old");
    folder.write("b.mp4", "");
    folder.run("render scene.json -o a.mp4 --skip-existing").expect(0, "skipped");
    folder.run("render scene.json -o b.mp4 --skip-existing").expect(0, "15 frames");
    assert_eq!(folder.read("a.mp4"), b"old");

    folder.succeed("render scene.json -o all/%d.png");
    let kept = [0, 1, 7, 13];
    for frame in &kept {
        folder.write(&format!("some/{frame}.png"), "old");
    }
    folder
        .run("render scene.json -o some/%d.png --skip-existing")
        .expect(0, "skipped 4 frames")
        .expect(0, "11 frames");
    for frame in 0..15 {
        let wanted =
            if kept.contains(&frame) { b"old".to_vec() } else { folder.read(&format!("all/{frame}.png")) };
        assert_eq!(folder.read(&format!("some/{frame}.png")), wanted);
    }
}

#[test]
fn a_stopped_sequence_that_can_be_resumed_keeps_its_finished_frames() {
    let scene = load(&edited("/duration", json!(9)));
    let folder = Folder::empty();
    let stop = AtomicBool::new(false);
    let film = Film::new(&scene).skip_existing(true).cancel_on(&stop);
    let film = film.on_progress(|share| stop.store(share > 0.3, Ordering::Relaxed));
    assert!(film.write(folder.path("out/%03d.png")).unwrap_err().to_string().contains("were kept"));
    let kept = folder.list("out").len() as u32;
    let rest = Film::new(&scene).skip_existing(true).write(folder.path("out/%03d.png")).unwrap();
    assert!(kept > 80, "{kept}");
    assert!(rest.frames() > 0, "{kept}");
    assert_eq!(kept + rest.frames(), 270, "{kept}");
}

#[test]
fn a_draft_is_small_unless_a_size_is_given() {
    let sizes = |loader: Loader, resolution| {
        let scene =
            edit(base(), &[("/camera/size", json!([1920, 1080])), ("/camera/style/resolution", resolution)]);
        let scene = loader.draft(true).load_text(&scene.to_string(), "scene.json").unwrap();
        [scene.size(), scene.resolution()]
    };
    assert_eq!(sizes(Loader::new(), json!([384, 216])), [(384, 216); 2]);
    assert_eq!(sizes(Loader::new(), json!([1920, 1080])), [(640, 360); 2]);
    assert_eq!(sizes(Loader::new(), json!([256, 216])), [(384, 216), (256, 216)]);
    assert_eq!(sizes(Loader::new().size(1280, 720), json!([384, 216])), [(1280, 720), (384, 216)]);
    assert_eq!(sizes(Loader::new().resolution(960, 540), json!([384, 216])), [(960, 540); 2]);
}
