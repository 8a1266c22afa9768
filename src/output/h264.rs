//! mp4 with no ffmpeg: OpenH264 for the frames.
//!
//! Each run of frames starts with a key frame and has an encoder of its own, so runs are encoded in parallel
//! and the file does not depend on the number of threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use openh264::OpenH264API;
use openh264::encoder::{
    EncodedBitStream, Encoder, EncoderConfig, FrameRate, QpRange, RateControlMode, VuiConfig,
};
use openh264::formats::YUVSlices;
use shiguredo_mp4::bitstream::h264::{H264SampleEntryConfig, LengthSize, build_avc1_box};
use shiguredo_mp4::boxes::SampleEntry;

use super::mp4::Mp4Writer;
use super::yuv::YuvPacker;
use super::{AtomicFile, Packer, Sink, Spec};
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Size};
use crate::sound::Pcm;

const RUN_LENGTH: u32 = 30;
const COARSEST_QUANTISER: u8 = 51;
/// OpenH264's limits, for the longer side and the shorter.
const LONGEST_SIDES: (u32, u32) = (3840, 2160);
const SHORTEST_SIDE: u32 = 16;

/// The types of NAL unit that matter here (H.264, table 7-1).
const KEY_FRAME: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::failed(format!("the built-in encoder failed: {cause}"))
}

pub struct BuiltinSink<'a> {
    spec: Spec,
    quantiser: u8,
    /// Of those that the packers had to use.
    coarsest: Arc<AtomicU8>,
    staging: &'a AtomicFile,
    writer: Mp4Writer<'a>,
}

impl<'a> BuiltinSink<'a> {
    pub fn start(spec: Spec, crf: u8, sound: Option<Pcm<'a>>, staging: &'a AtomicFile) -> Result<Self> {
        let Size { width, height } = spec.even_size();
        let (long, short) = (width.max(height), width.min(height));
        if long > LONGEST_SIDES.0 || short > LONGEST_SIDES.1 || short < SHORTEST_SIDE {
            return Err(Error::failed(format!(
                "the built-in encoder takes sizes from 16x16 to 3840x2160, not {}; change the size, or use ffmpeg",
                spec.size
            )));
        }
        let writer = Mp4Writer::start(staging.create()?, spec.fps, spec.frames, sound);
        let writer = writer.map_err(|cause| staging.failure(cause))?;
        // OpenH264 reads a quantiser of 0 as "not set".
        Ok(Self { spec, quantiser: crf.max(1), coarsest: Arc::default(), staging, writer })
    }

    /// Says so if some frames got less quality than was asked for.
    pub fn note(&self) -> Option<String> {
        let coarsest = self.coarsest.load(Ordering::Relaxed);
        (coarsest > self.quantiser).then(|| {
            format!(
                "some frames were too detailed for the built-in encoder, and got a crf of up to {coarsest}"
            )
        })
    }
}

/// Splits NAL units that each follow their length in four bytes, as mp4 stores them. Gives each one's type too.
fn units(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let length = u32::from_be_bytes(*bytes.first_chunk()?) as usize;
        let unit = bytes.split_off(..4 + length)?;
        Some((unit.get(4)? & 31, unit))
    })
}

impl Sink for BuiltinSink<'_> {
    fn run_length(&self) -> u32 {
        RUN_LENGTH
    }

    fn packer(&self) -> Box<dyn Packer> {
        Box::new(H264Packer {
            spec: self.spec,
            quantiser: self.quantiser,
            coarsest: Arc::clone(&self.coarsest),
            yuv: YuvPacker::new(&self.spec),
            planes: Vec::new(),
            encoder: None,
        })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let of_type = |wanted| {
            units(bytes).filter(move |(kind, _)| *kind == wanted).map(|(_, unit)| unit[4..].to_vec())
        };
        let mut sample_entry = None;
        if self.writer.is_empty() {
            let [sequence, picture] =
                [SEQUENCE_PARAMETERS, PICTURE_PARAMETERS].map(|kind| Vec::from_iter(of_type(kind)));
            let config = H264SampleEntryConfig { length_size: LengthSize::FourBytes };
            sample_entry =
                Some(SampleEntry::Avc1(build_avc1_box(&sequence, &picture, &config).map_err(failure)?));
        }
        // The parameter sets are the same for every run, and belong in the index alone.
        let slices =
            units(bytes).filter(|(kind, _)| ![SEQUENCE_PARAMETERS, PICTURE_PARAMETERS].contains(kind));
        let (frame, is_key) = (
            Vec::from_iter(slices.map(|(_, unit)| unit)).concat(),
            units(bytes).any(|(kind, _)| kind == KEY_FRAME),
        );
        self.writer.frame(&frame, is_key, sample_entry).map_err(|cause| self.staging.failure(cause))
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map_err(|cause| self.staging.failure(cause))
    }
}

struct H264Packer {
    spec: Spec,
    quantiser: u8,
    coarsest: Arc<AtomicU8>,
    yuv: YuvPacker,
    planes: Vec<u8>,
    /// That of this run, with its quantiser.
    encoder: Option<(Encoder, u8)>,
}

impl H264Packer {
    fn new_encoder(&self, quantiser: u8) -> Result<(Encoder, u8)> {
        // Of the modes that keep every frame, only this one takes the quantiser from the range without a warning.
        let config = EncoderConfig::new()
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(quantiser, quantiser))
            .skip_frames(false)
            .adaptive_quantization(false)
            .background_detection(false)
            .scene_change_detect(false)
            .num_threads(1)
            .max_frame_rate(FrameRate::from_hz(self.spec.fps as f32))
            .vui(VuiConfig::bt709());
        self.coarsest.fetch_max(quantiser, Ordering::Relaxed);
        Ok((Encoder::with_api_config(OpenH264API::from_source(), config).map_err(failure)?, quantiser))
    }
}

impl Packer for H264Packer {
    fn pack(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        self.yuv.pack(index, picture, &mut self.planes)?;
        let size = self.spec.even_size();
        let (luma, chroma) = self.planes.split_at(size.area());
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        let (width, height) = (size.width as usize, size.height as usize);
        let planes = YUVSlices::new((luma, blue, red), (width, height), (width, width / 2, width / 2));

        let current = self.encoder.take().filter(|_| !index.is_multiple_of(RUN_LENGTH));
        let (mut encoder, mut quantiser) = current.map_or_else(|| self.new_encoder(self.quantiser), Ok)?;
        // OpenH264 has room for only so many bytes a frame, and gives up on a very detailed one.
        while let Err(cause) = encoder.encode(&planes).map(|stream| copy_units(&stream, bytes)) {
            if quantiser == COARSEST_QUANTISER {
                return Err(failure(cause));
            }
            (encoder, quantiser) = self.new_encoder(COARSEST_QUANTISER.min(quantiser + 2))?;
        }
        self.encoder = Some((encoder, quantiser));
        if bytes.is_empty() { Err(failure("it dropped a frame")) } else { Ok(()) }
    }
}

/// Replaces `bytes` with the frame's units, in the form that `units` reads.
fn copy_units(stream: &EncodedBitStream, bytes: &mut Vec<u8>) {
    bytes.clear();
    for layer in (0..stream.num_layers()).filter_map(|i| stream.layer(i)) {
        for unit in (0..layer.nal_count()).filter_map(|i| layer.nal_unit(i)) {
            // The start code is some zeros and a one.
            let unit = unit.splitn(2, |&byte| byte == 1).nth(1).unwrap_or_default();
            bytes.extend((unit.len() as u32).to_be_bytes());
            bytes.extend(unit);
        }
    }
}
