//! What is written, decoded again and compared with what was drawn.

use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use openh264::decoder::Decoder;
use openh264::formats::YUVSource;
use rigreel::{Encoder, ErrorKind, Film, Loader, Scene};
use serde_json::json;
use shiguredo_mp4::boxes::SampleEntry;
use shiguredo_mp4::demux::{Input, Mp4FileDemuxer};

use crate::support::*;

fn walk_scene(width: u32, height: u32) -> Scene {
    Loader::new().size(width, height).resolution(80, 60).load([repository("scenes/walk.json")]).unwrap()
}

/// The peak signal-to-noise ratio, in decibels, between two runs of channels from 0 to 255.
fn psnr(a: impl Iterator<Item = f64>, b: impl Iterator<Item = f64>) -> f64 {
    let errors: Vec<_> = a.zip(b).map(|(a, b)| (a - b) * (a - b)).collect();
    10.0 * libm::log10(255.0 * 255.0 * errors.len() as f64 / errors.iter().sum::<f64>())
}

fn rgb(rgba: &[u8]) -> impl Iterator<Item = f64> {
    rgba.chunks(4).flat_map(|pixel| pixel[..3].iter().map(|&channel| f64::from(channel)))
}

/// Each frame's red, green and blue, by BT.709's own equations.
fn decode_mp4(bytes: &[u8]) -> Vec<Vec<f64>> {
    let mut demuxer = Mp4FileDemuxer::new();
    let mut decoder = Decoder::new().unwrap();
    let mut frames = Vec::new();
    demuxer.handle_input(Input { position: 0, data: bytes });
    while let Some(sample) = demuxer.next_sample().unwrap() {
        let mut units = Vec::new();
        if let Some(SampleEntry::Avc1(entry)) = sample.sample_entry {
            units.extend(entry.avcc_box.sps_list.iter().chain(&entry.avcc_box.pps_list).map(Vec::as_slice));
        }
        let mut data = &bytes[sample.data_offset as usize..][..sample.data_size];
        while let Some(&length) = data.first_chunk() {
            units.push(&data.split_off(..4 + u32::from_be_bytes(length) as usize).unwrap()[4..]);
        }
        let stream: Vec<u8> =
            units.iter().flat_map(|unit| [0, 0, 0, 1].iter().chain(*unit)).copied().collect();
        let frame = decoder.decode(&stream).unwrap().unwrap();
        let (width, height) = frame.dimensions();
        let (luma_stride, chroma_stride, _) = frame.strides();
        let colour = |(x, y): (usize, usize)| {
            let luma = (f64::from(frame.y()[y * luma_stride + x]) - 16.0) * 255.0 / 219.0;
            let chroma =
                |plane: &[u8]| (f64::from(plane[y / 2 * chroma_stride + x / 2]) - 128.0) * 255.0 / 224.0;
            let blue = chroma(frame.u());
            let red = chroma(frame.v());
            [luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue]
        };
        frames.push((0..width * height).flat_map(|i| colour((i % width, i / width))).collect());
    }
    frames
}

#[test]
fn the_builtin_mp4_has_every_frame_in_order_behind_its_index() {
    for (width, height) in [(160, 120), (320, 240), (320, 480)] {
        assert_builtin_mp4_is_whole(&walk_scene(width, height));
    }
}

fn assert_builtin_mp4_is_whole(scene: &Scene) {
    let folder = Folder::empty();
    let write = |threads| {
        Film::new(scene)
            .frames(10..75)
            .encoder(Encoder::Builtin)
            .threads(threads)
            .write(folder.path("a.mp4"))
            .unwrap();
        folder.read("a.mp4")
    };
    let bytes = write(3);
    assert!(bytes == write(1), "the file depends on the threads");
    assert!(position_of(b"moov", &bytes) < position_of(b"mdat", &bytes));
    let frames = decode_mp4(&bytes);
    assert_eq!(frames.len(), 65);
    for (frame, decoded) in (10..).zip(frames) {
        let quality = psnr(rgb(scene.draw(f64::from(frame) / 30.0).rgba()), decoded.into_iter());
        assert!(quality >= 35.0, "frame {frame} is at {quality} dB");
    }
}

#[test]
fn a_frame_too_detailed_for_the_builtin_encoder_is_coarsened_with_a_note() {
    let byte = |i: u32| (i.wrapping_mul(i).wrapping_mul(0x9e37_79b1) >> 24) as u8;
    let noise: Vec<_> =
        (0..256 * 256).map(|i| [byte(3 * i), byte(3 * i + 1), byte(3 * i + 2), 255]).collect();
    let scene = load(&edit(
        base(),
        &[
            ("/actors/0/texture", json!(data_url(&png(256, &noise)))),
            ("/actors/0/path", json!([{"t": 0.1, "pos": [99, 0, 0]}, {"t": 0.1, "pos": [0, 0, 2.8]}])),
            ("/camera/size", json!([320, 240])),
            ("/camera/style/resolution", json!([160, 120])),
        ],
    ));
    let folder = Folder::empty();
    let summary = Film::new(&scene).encoder(Encoder::Builtin).crf(1).write(folder.path("a.mp4")).unwrap();
    assert!(summary.notes()[0].contains("too detailed"), "{summary:?}");
    let frames = decode_mp4(&folder.read("a.mp4"));
    assert_eq!(frames.len(), 15);
    assert!(psnr(rgb(scene.draw(0.3).rgba()), frames[9].iter().copied()) >= 35.0);
}

/// Each frame as it is shown, with its delay in milliseconds.
fn decode_gif(bytes: &[u8]) -> Vec<(Vec<u8>, u32)> {
    let mut indexed = gif::Decoder::new(bytes).unwrap();
    while let Some(frame) = indexed.read_next_frame().unwrap() {
        assert!(frame.palette.is_none(), "a frame has a palette of its own");
    }
    let decoder = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(bytes)).unwrap();
    let frames = image::AnimationDecoder::into_frames(decoder).map(Result::unwrap);
    frames.map(|frame| (frame.buffer().to_vec(), frame.delay().numer_denom_ms().0)).collect()
}

#[test]
fn a_gif_of_few_colours_is_exact_and_lasts_as_long_as_the_film() {
    let scene = load(&edited("/duration", json!(3)));
    let folder = Folder::empty();
    Film::new(&scene).write(folder.path("a.gif")).unwrap();
    let frames = decode_gif(&folder.read("a.gif"));
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.1).sum()), (90, 3000));
    for (index, (rgba, _)) in (0..).zip(frames) {
        assert!(rgba == scene.draw(f64::from(index) / 30.0).rgba(), "frame {index}");
    }
}

#[test]
fn a_gif_of_many_colours_maps_each_to_the_same_palette_entry_throughout() {
    let scene = walk_scene(80, 60);
    let folder = Folder::empty();
    Film::new(&scene).frames(0..25).write(folder.path("a.gif")).unwrap();
    let mut shown_colours = HashMap::new();
    for (index, (rgba, _)) in (0..).zip(decode_gif(&folder.read("a.gif"))) {
        let drawn = scene.draw(f64::from(index) / 30.0);
        assert!(psnr(rgb(drawn.rgba()), rgb(&rgba)) > 38.0);
        for (drawn, shown) in drawn.rgba().chunks(4).zip(rgba.chunks(4)) {
            assert_eq!(shown_colours.entry(drawn.to_vec()).or_insert(shown.to_vec()), shown);
        }
    }
    assert!(shown_colours.len() > 256);
}

#[test]
fn a_gif_too_fast_for_browsers_drops_frames_and_says_so() {
    let folder = Folder::with(&base());
    for (options, wanted) in [("--fps 120", 25), ("--fps 1000 --at 0", 1), ("--fps 100 --at 0", 1)] {
        folder.run(&format!("render scene.json -o a.gif {options}")).expect(0, "at most 50");
        assert_eq!(
            Vec::from_iter(decode_gif(&folder.read("a.gif")).iter().map(|frame| frame.1)),
            vec![20; wanted]
        );
    }
}

#[test]
fn a_png_sequence_is_numbered_by_frame_and_holds_the_drawn_pixels() {
    let scene = walk_scene(100, 75);
    let folder = Folder::empty();
    Film::new(&scene).frames(9..11).write(folder.path("frames/f%04d.PNG")).unwrap();
    assert_eq!(folder.list("frames"), ["f0009.PNG", "f0010.PNG"]);
    let decoded = image::load_from_memory(&folder.read("frames/f0009.PNG")).unwrap();
    assert!(decoded.into_rgba8().into_raw() == scene.draw(0.3).rgba());
}

#[test]
fn raw_frames_are_the_same_however_the_work_is_split() {
    let scene =
        Loader::new().size(480, 360).resolution(480, 360).load([repository("scenes/walk.json")]).unwrap();
    let raw = |frames, threads| {
        let mut bytes = Vec::new();
        Film::new(&scene).frames(frames).threads(threads).write_raw(&mut bytes).unwrap();
        bytes
    };
    let whole = raw(0..12, 1);
    assert!(whole == raw(0..12, 7));
    assert!(whole == [raw(0..1, 3), raw(1..12, 2)].concat());
    assert!(whole.ends_with(scene.draw(11.0 / 30.0).rgba()));
}

#[test]
fn progress_rises_to_one() {
    let scene = load(&base());
    let folder = Folder::empty();
    let shares = Mutex::new(Vec::new());
    Film::new(&scene)
        .on_progress(|share| shares.lock().unwrap().push(share))
        .write(folder.path("a.gif"))
        .unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted(), "{shares:?}");
    assert!(shares.len() > 2, "{shares:?}");
    assert!(shares.last() == Some(&1.0), "{shares:?}");
}

#[test]
fn ffmpeg_writes_webm_and_mp4_that_it_can_read_back() {
    if !has_ffmpeg() {
        return;
    }
    let scene = walk_scene(320, 240);
    let folder = Folder::empty();
    let mut drawn = Vec::new();
    Film::new(&scene).frames(0..10).write_raw(&mut drawn).unwrap();
    for name in ["a.webm", "a.mp4"] {
        if let Err(error) = Film::new(&scene).frames(0..10).encoder(Encoder::Ffmpeg).write(folder.path(name))
        {
            assert!(error.to_string().contains("built without"), "{error}");
            return skip(&error.to_string());
        }
        let options = "-sws_flags neighbor+accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -";
        let decoded = ffmpeg(&format!("-i {name} {options}"), &folder).unwrap();
        assert!(decoded.len() == drawn.len(), "{name}");
        assert!(psnr(rgb(&drawn), rgb(&decoded)) >= 35.0, "{name}");
    }
}

/// The position of the profile's number in an mp4's `avcC` box.
fn profile_position(mp4: &[u8]) -> usize {
    position_of(b"avcC", mp4) + 5
}

const BASELINE_PROFILE: u8 = 66;
const MAIN_PROFILE: u8 = 77;
const HIGH_PROFILE: u8 = 100;

#[test]
fn the_best_quality_keeps_to_a_profile_that_common_players_take() {
    let folder = Folder::with(&base());
    let mut cases = vec![(Encoder::Builtin, false, BASELINE_PROFILE)];
    if has_ffmpeg() {
        cases.extend([(Encoder::Ffmpeg, false, HIGH_PROFILE), (Encoder::Ffmpeg, true, BASELINE_PROFILE)]);
    }
    for (encoder, is_draft, wanted) in cases {
        let scene = Loader::new().draft(is_draft).load([folder.path("scene.json")]).unwrap();
        Film::new(&scene).encoder(encoder).crf(0).write(folder.path("a.mp4")).unwrap();
        let bytes = folder.read("a.mp4");
        assert_eq!(bytes[profile_position(&bytes)], wanted, "{encoder:?}, draft: {is_draft}");
    }
}

#[test]
fn a_part_that_lacks_the_high_profiles_extra_fields_is_joined_with_them() {
    let folder = Folder::with(&base());
    folder.succeed("render scene.json --shard 1/1 --encoder builtin -o part.mp4");
    // The Baseline profile has no such fields, so this is the box that ffmpeg 4.2 writes.
    let mut part = folder.read("part.mp4");
    let position = profile_position(&part);
    part[position] = HIGH_PROFILE;
    folder.write("part.mp4", part);
    folder.succeed("join part.mp4 -o all.mp4");

    let joined = folder.read("all.mp4");
    let start = position_of(b"avcC", &joined) - 4;
    let length = u32::from_be_bytes(*joined[start..].first_chunk().unwrap()) as usize;
    // 4:2:0, 8 bits for luma and for chroma, and no extended parameter sets.
    assert!(joined[start..start + length].ends_with(&[0xfd, 0xf8, 0xf8, 0]));
    assert_eq!(decode_mp4(&joined).len(), 15);
}

#[test]
fn auto_takes_the_encoder_for_enlarged_pixels_at_a_multiple_of_4() {
    let folder = Folder::with(&base());
    folder.write("smooth.json", edited("/camera/style/nearest", json!(false)).to_string());
    for (options, is_taken) in [
        ("scene.json --scale 4", true),
        ("scene.json --scale 8 --encoder builtin", true),
        ("scene.json --resolution 3x1 --size 12x12", true),
        ("scene.json --scale 2", false),
        ("scene.json --scale 6", false),
        ("scene.json --size 257x192", false),
        ("smooth.json --scale 4", false),
    ] {
        let run = folder.succeed(&format!("render {options} -o a.mp4"));
        assert_eq!(run.stderr.contains("enlarged pixels"), is_taken, "{options}: {}", run.stderr);
        let bytes = folder.read("a.mp4");
        assert!(!is_taken || bytes[profile_position(&bytes)] == MAIN_PROFILE);
    }
    if has_ffmpeg() {
        let scene = walk_scene(320, 240);
        for (encoder, words) in [(Encoder::Auto, "enlarged pixels"), (Encoder::Ffmpeg, "libx264")] {
            let summary =
                Film::new(&scene).frames(0..2).encoder(encoder).write(folder.path("a.mp4")).unwrap();
            assert!(summary.encoding().contains(words), "{summary:?}");
        }
    }
}

#[test]
fn only_a_large_and_slow_mp4_gets_a_tip() {
    let folder = Folder::with(&base());
    let tip = |options: &str| {
        let stderr = folder.succeed(&format!("render scene.json {options} --at 0 -o a.mp4")).stderr;
        stderr.lines().find(|line| line.contains("times faster")).map(str::to_owned)
    };
    for (options, ending) in [
        ("--size 1280x720 --resolution 256x144", "as with `--scale 4` or `--resolution 320x180`"),
        ("--size 720p --resolution 1280x720", "as with `--resolution 320x180`"),
        ("--size 1282x722 --resolution 128x72", "as with `--scale 12`"),
    ] {
        assert!(tip(options).unwrap().ends_with(ending), "{options}");
    }
    assert_eq!(tip("--size 720p"), None);
    assert_eq!(tip("--scale 3"), None);
}

/// The level in the `avcC` box, which must be that of the parameter set in it.
fn level_of(mp4: &[u8]) -> u8 {
    let profile = profile_position(mp4);
    assert_eq!(mp4[profile + 2], mp4[profile + 10]);
    mp4[profile + 2]
}

#[test]
fn the_level_is_the_lowest_for_the_size_and_the_frame_rate() {
    let folder = Folder::with(&base());
    for (options, wanted) in [
        ("--size 1280x720 --resolution 320x180", 31),
        ("--size 1920x1080 --resolution 480x270", 40),
        ("--size 1920x1080 --resolution 480x270 --fps 60", 42),
        ("--size 3840x2160 --resolution 480x270", 51),
    ] {
        folder.succeed(&format!("render scene.json {options} --frames 0..2 -o a.mp4"));
        assert_eq!(level_of(&folder.read("a.mp4")), wanted, "{options}");
    }
}

#[test]
fn shards_of_enlarged_pixels_join_though_their_bit_rates_give_them_different_levels() {
    let scene = walk_scene(320, 240);
    let folder = Folder::empty();
    let ranges = [("a.mp4", 0..1), ("b.mp4", 1..2), ("c.mp4", 2..198)];
    let mut wanted = Vec::new();
    for (name, frames) in ranges.clone() {
        Film::new(&scene).crf(0).frames(frames).write(folder.path(name)).unwrap();
        wanted.extend(decode_mp4(&folder.read(name)));
    }
    folder.succeed("join a.mp4 b.mp4 c.mp4 -o all.mp4");
    let [first, last, joined] = ["a.mp4", "c.mp4", "all.mp4"].map(|name| level_of(&folder.read(name)));
    assert!(first < last && joined == last, "{first}, {last}, {joined}");
    assert!(decode_mp4(&folder.read("all.mp4")) == wanted);

    Film::new(&scene).crf(1).frames(1..2).write(folder.path("b.mp4")).unwrap();
    Film::new(&scene).crf(9).frames(0..1).write(folder.path("a.mp4")).unwrap();
    folder.run("join a.mp4 b.mp4 c.mp4 -o all.mp4").expect(1, "different `--crf`");
}

#[test]
fn cancelling_stops_the_threads_that_wait_for_a_frame() {
    let scene = walk_scene(320, 240);
    let folder = Folder::empty();
    for threads in [2, 5, 16] {
        let flag = AtomicBool::new(false);
        let film = Film::new(&scene).threads(threads).cancel_on(&flag);
        let written =
            film.on_progress(|done| flag.store(done > 0.1, Ordering::Relaxed)).write(folder.path("a.mp4"));
        assert_eq!(written.unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(folder.list(""), [""; 0]);
    }
}
