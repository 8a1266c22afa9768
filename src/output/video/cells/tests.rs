//! Two other decoders against the encoder's own reconstruction, on pictures that are made to be awkward.

use std::process::Command;
use std::{env, fs, thread};

use openh264::decoder::Decoder;
use openh264::formats::YUVSource;
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::band::SIDE;
use super::*;
use crate::base::picture::{Filter, Picture, Size};
use crate::base::simd;
use crate::output::video::yuv::ycbcr_of;

const START_CODE: [u8; 4] = [0, 0, 0, 1];
/// There is a key frame every five seconds, so this gives one in every 20 frames, by when `frame_num` has wrapped.
const FPS: f64 = 4.0;
const FRAMES: usize = 24;

/// A film, and the crf to code it with.
struct Case {
    spec: FilmSpec,
    crf: u8,
    pictures: Vec<Picture>,
}

/// A stream in the form of annex B, and what the encoder says that it decodes to, as planes.
#[derive(Default, PartialEq)]
struct Coded {
    packets: Vec<Vec<u8>>,
    frames: Vec<Vec<u8>>,
}

impl Case {
    fn new(resolution: Size, scale: [u32; 2], crf: u8, pictures: Vec<Picture>) -> Self {
        let size = Size { width: resolution.width * scale[0], height: resolution.height * scale[1] };
        let frame_count = pictures.len() as u32;
        let spec = FilmSpec {
            resolution,
            size,
            filter: Filter::Nearest,
            is_transparent: false,
            fps: FPS,
            frame_count,
        };
        assert!(CellSink::suits(&spec));
        Self { spec, crf, pictures }
    }

    /// Shots of a few frames each, in which a backdrop stays, pans, or is partly covered by a moving patch.
    fn random(seed: u8, crf: u8) -> Self {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let largest = [4, 14, 40][usize::from(seed) % 3];
        let resolution =
            Size { width: random.random_range(1..=largest), height: random.random_range(1..=largest) };
        let scale = [[4, 4], [4, 4], [4, 4], [8, 8], [12, 4]][usize::from(seed) % 5];
        let mut pictures = Vec::new();
        while pictures.len() < FRAMES {
            let [backdrop, patch] = [(); 2].map(|()| Pattern::random(random));
            let mut speed = || [(); 2].map(|()| random.random_range(-3..=3));
            let (pan, glide) = (speed(), speed());
            let is_still = random.random();
            let patch_side = random.random_range(0..12);
            for frame in 0..random.random_range(1..=9) {
                let pan = if is_still { [0, 0] } else { pan };
                pictures.push(picture(resolution, |x, y| {
                    let (u, v) = (x + glide[0] * frame, y + glide[1] * frame);
                    let is_patch = u.rem_euclid(20) < patch_side && v.rem_euclid(17) < patch_side;
                    if is_patch {
                        patch.at(u, v)
                    } else {
                        backdrop.at(x + pan[0] * frame, y + pan[1] * frame)
                    }
                }));
            }
        }
        pictures.truncate(FRAMES);
        Self::new(resolution, scale, crf, pictures)
    }

    fn stream(&self) -> Arc<Stream> {
        Arc::new(Stream::new(self.spec, 0, Quantisers::for_crf(self.crf)))
    }

    fn coded(&self, level: fearless_simd::Level) -> Coded {
        let stream = self.stream();
        let mut encoder = CellEncoder::new(Arc::clone(&stream), level);
        let mut coded = Coded::default();
        for (index, picture) in (0..).zip(&self.pictures) {
            let mut packet = Vec::new();
            encoder.encode(index, &mut picture.clone(), &mut packet).unwrap();
            packet[..LENGTH_BYTES].copy_from_slice(&START_CODE);
            coded.packets.push(packet);
            coded.frames.push(reconstruction(&stream, index, self.spec.size));
        }
        coded
    }

    fn parameter_sets(&self) -> Vec<u8> {
        let mut sequence = sequence_parameters(self.spec.size);
        sequence[crate::output::video::SPS_LEVEL_BYTE] = 40;
        [&START_CODE[..], &sequence, &START_CODE, &picture_parameters(Quantisers::for_crf(self.crf))].concat()
    }
}

/// Squares of random colours, on a plane without end.
struct Pattern {
    side: i32,
    colours: Vec<[u8; 3]>,
}

impl Pattern {
    fn random(random: &mut impl Rng) -> Self {
        let base: [u8; 3] = random.random();
        let kind = random.random_range(0..4);
        let mut colour = || match kind {
            0 => random.random(),
            // The greatest differences that there can be.
            1 => [(); 3].map(|()| if random.random() { 255 } else { 0 }),
            2 => base.map(|channel| channel.saturating_add(random.random_range(0..12))),
            _ => [random.random(); 3],
        };
        let colours = (0..31 * 31).map(|_| colour()).collect();
        Self { side: [1, 1, 2, 3, 4, 50][random.random_range(0..6)], colours }
    }

    fn at(&self, x: i32, y: i32) -> [u8; 3] {
        let [column, row] = [x, y].map(|at| at.div_euclid(self.side).rem_euclid(31) as usize);
        self.colours[row * 31 + column]
    }
}

fn picture(Size { width, height }: Size, colour: impl Fn(i32, i32) -> [u8; 3]) -> Picture {
    let pixel = |index: u32| {
        let [r, g, b] = colour((index % width) as i32, (index / width) as i32);
        [r, g, b, 255]
    };
    Picture::from_rgba(width, height, (0..width * height).flat_map(pixel).collect())
}

/// Y, Cb and Cr, at the video's size.
fn reconstruction(stream: &Stream, index: u32, size: Size) -> Vec<u8> {
    let frame = stream.chain.frame(index).unwrap();
    let row = |y: usize| &frame.wait_for(y / SIDE).unwrap().rows[y % SIDE];
    let (width, height) = (size.width as usize, size.height as usize);
    let mut planes = Vec::new();
    for y in 0..height {
        planes.extend((0..width).map(|x| row(y / 4).luma[x / 4]));
    }
    for plane in 0..2 {
        for y in 0..height / 2 {
            planes.extend((0..width / 2).map(|x| row(y / 2).chroma[y % 2][x / 2][x % 2 * 2 + plane]));
        }
    }
    planes
}

/// Each crf on random films of its own, and then the extremes. Each has a number.
fn cases(films_per_crf: u8) -> impl Iterator<Item = (u8, Case)> {
    let random = (0..52 * films_per_crf).map(|seed| Case::random(seed, seed % 52));
    let fast = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, -1]].into_iter().map(accelerating_waves);
    (0..).zip(random.chain(fast).chain([checkerboard()]))
}

#[test]
fn openh264_decodes_just_what_the_encoder_reconstructs() {
    for (seed, case) in cases(4) {
        let coded = case.coded(*LEVEL);
        let mut decoder = Decoder::new().unwrap();
        decoder.decode(&case.parameter_sets()).unwrap();
        for (index, (packet, wanted)) in coded.packets.iter().zip(&coded.frames).enumerate() {
            let frame = decoder.decode(packet).unwrap().unwrap();
            let (width, height) = frame.dimensions();
            let (luma_stride, chroma_stride, _) = frame.strides();
            let mut planes: Vec<u8> = Vec::new();
            for (plane, stride, shift) in
                [(frame.y(), luma_stride, 0), (frame.u(), chroma_stride, 1), (frame.v(), chroma_stride, 1)]
            {
                planes.extend(
                    plane.chunks(stride).take(height >> shift).flat_map(|row| &row[..width >> shift]),
                );
            }
            assert!(planes == *wanted, "seed {seed}, frame {index}");
        }
    }
}

#[test]
fn ffmpeg_decodes_just_what_the_encoder_reconstructs() {
    if Command::new("ffmpeg").arg("-version").output().is_err() {
        assert!(env::var_os("RIGREEL_TEST_EVERYTHING").is_none(), "there is no ffmpeg");
        return eprintln!("skipped: there is no ffmpeg");
    }
    let folder = tempfile::tempdir().unwrap();
    for (seed, case) in cases(1) {
        let coded = case.coded(*LEVEL);
        fs::write(folder.path().join("a.264"), [case.parameter_sets(), coded.packets.concat()].concat())
            .unwrap();
        let arguments = "-v warning -err_detect aggressive+explode -f h264 -i a.264 -f rawvideo -".split(' ');
        let decoded = Command::new("ffmpeg").args(arguments).current_dir(&folder).output().unwrap();
        assert!(
            decoded.stdout == coded.frames.concat(),
            "seed {seed}: {}",
            String::from_utf8_lossy(&decoded.stderr)
        );
    }
}

#[test]
fn every_simd_level_gives_the_same_bytes() {
    for (seed, case) in cases(1) {
        let wanted = case.coded(*LEVEL);
        for level in simd::available_levels() {
            assert!(case.coded(level) == wanted, "seed {seed} at {level:?}");
        }
    }
}

#[test]
fn frames_that_are_coded_at_once_give_the_same_bytes() {
    for (seed, case) in cases(1).skip(2).step_by(3) {
        let stream = case.stream();
        let packets: Vec<_> = thread::scope(|scope| {
            // The last frame starts first, so that each has to wait.
            let threads = Vec::from_iter(case.pictures.iter().enumerate().rev().map(|(index, picture)| {
                let mut encoder = CellEncoder::new(Arc::clone(&stream), *LEVEL);
                scope.spawn(move || {
                    let mut packet = Vec::new();
                    encoder.encode(index as u32, &mut picture.clone(), &mut packet).unwrap();
                    [&START_CODE, &packet[LENGTH_BYTES..]].concat()
                })
            }));
            threads.into_iter().rev().map(|thread| thread.join().unwrap()).collect()
        });
        assert!(packets == case.coded(*LEVEL).packets, "seed {seed}");
    }
}

#[test]
fn an_encoder_that_waits_for_an_abandoned_frame_fails() {
    let case = Case::random(2, 20);
    let stream = case.stream();
    let encode = || {
        CellEncoder::new(Arc::clone(&stream), *LEVEL).encode(
            1,
            &mut case.pictures[1].clone(),
            &mut Vec::new(),
        )
    };
    let first = stream.chain.frame(0).unwrap();
    thread::scope(|scope| {
        let waiting = scope.spawn(encode);
        // The chain, this test and the encoder each hold the frame.
        while Arc::strong_count(&first) < 3 {
            thread::yield_now();
        }
        stream.chain.abandon();
        assert!(waiting.join().unwrap().is_err());
    });
    assert!(encode().is_err());
}

/// The root of the mean square error in Y, Cb and Cr.
fn error_of(case: &Case, coded: &Coded, index: usize) -> f64 {
    let FilmSpec { resolution, size, .. } = case.spec;
    let mut samples = coded.frames[index].iter();
    let mut squares = 0.0;
    for (plane, side) in [1, 2, 2].into_iter().enumerate() {
        for (x, y) in
            (0..size.height).step_by(side).flat_map(|y| (0..size.width).step_by(side).map(move |x| (x, y)))
        {
            let row = case.pictures[index].row((y * resolution.height / size.height) as usize);
            let wanted = ycbcr_of(row[(x * resolution.width / size.width) as usize])[plane];
            let error = f64::from(wanted) - f64::from(*samples.next().unwrap());
            squares += error * error;
        }
    }
    (squares / coded.frames[index].len() as f64).sqrt()
}

#[test]
fn the_error_stays_within_what_the_crf_allows() {
    for (seed, case) in cases(2) {
        let coded = case.coded(*LEVEL);
        let quantisers = Quantisers::for_crf(case.crf);
        let steps = [quantisers.luma.scale(0, 0) / 64, quantisers.chroma(quantisers.luma).scale(0, 0) / 16];
        let allowed = 0.75 * f64::from(1 + steps[0].max(steps[1]));
        for index in 0..FRAMES {
            let error = error_of(&case, &coded, index);
            assert!(error <= allowed, "seed {seed}, frame {index}: {error} is over {allowed}");
        }
    }
}

fn noise_moving_by([x_speed, y_speed]: [i32; 2]) -> Case {
    let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let noise = Pattern { side: 2, colours: (0..31 * 31).map(|_| random.random()).collect() };
    let resolution = Size { width: 96, height: 96 };
    let pictures =
        (0..22).map(|frame| picture(resolution, |x, y| noise.at(x + x_speed * frame, y + y_speed * frame)));
    Case::new(resolution, [4, 4], 20, pictures.collect())
}

#[test]
fn a_still_picture_is_refined_once_and_then_costs_almost_nothing() {
    let case = noise_moving_by([0, 0]);
    let coded = case.coded(*LEVEL);
    let large = Vec::from_iter((0..22).filter(|&index| coded.packets[index].len() > 30));
    assert_eq!(large, [0, 4, 20]);
    let [first, refined, next_key] = [0, 4, 20].map(|index| error_of(&case, &coded, index));
    assert!(refined < 0.6 * first && next_key < 0.6 * first, "{first}, {refined}, {next_key}");
}

#[test]
fn a_pan_costs_only_what_comes_into_view() {
    for speed in [[1, 0], [-1, 1], [2, -2]] {
        let mut case = noise_moving_by(speed);
        let predicted = case.coded(*LEVEL).packets[5].len();
        case.pictures.drain(..5);
        let alone = case.coded(*LEVEL).packets[0].len();
        assert!(predicted < alone / 4, "{speed:?}: {predicted} of {alone}");
    }
}

/// Waves that move by a speed that grows, so that the search follows them to the longest vectors and beyond.
fn accelerating_waves([x_direction, y_direction]: [i32; 2]) -> Case {
    let resolution = Size { width: 160, height: 48 };
    let wave = |at: i32, period: i32| ((at.rem_euclid(period) - period / 2).abs() * 500 / period) as u8;
    let pictures = (0..FRAMES as i32).map(|frame| {
        picture(resolution, |x, y| {
            let across = wave(x + x_direction * 2 * frame * frame, 400);
            [across, wave(y + y_direction * frame * frame / 3, 100), across]
        })
    });
    Case::new(resolution, [4, 4], 10, pictures.collect())
}

fn checkerboard() -> Case {
    let resolution = Size { width: 32, height: 32 };
    let board = picture(resolution, |x, y| if (x + y) % 2 == 0 { [255, 0, 0] } else { [0, 0, 255] });
    Case::new(resolution, [4, 4], 20, vec![board; FRAMES])
}

#[test]
fn only_a_frame_with_too_many_bins_for_its_bytes_is_padded() {
    let is_padded = |case: Case| case.coded(*LEVEL).packets[0].ends_with(&[0, 0, 3]);
    assert!(is_padded(checkerboard()));
    assert!(!is_padded(accelerating_waves([1, 1])));
}

#[test]
fn key_frames_in_a_row_differ_though_they_are_in_different_shards() {
    let case = checkerboard();
    let [first, second, third] = [7, 8, 9].map(|first_frame| {
        let stream = Stream::new(case.spec, first_frame, Quantisers::for_crf(case.crf));
        let mut packet = Vec::new();
        CellEncoder::new(stream.into(), *LEVEL)
            .encode(0, &mut case.pictures[0].clone(), &mut packet)
            .unwrap();
        packet
    });
    assert!(first != second && second != third);
}

#[test]
fn a_gradient_that_fades_has_no_blotches() {
    let resolution = Size { width: 64, height: 64 };
    let pictures = (1..=FRAMES as i32).map(|frame| {
        picture(resolution, |x, y| [30, 60, 20].map(|base| ((base + (x + y) / 4) * frame / 24) as u8))
    });
    let case = Case::new(resolution, [4, 4], 20, pictures.collect());
    let coded = case.coded(*LEVEL);
    for index in 0..FRAMES {
        let error = error_of(&case, &coded, index);
        assert!(error < 0.5, "frame {index}: {error}");
    }
}
