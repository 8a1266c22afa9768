//! The built-in encoder for any size: OpenH264.
//!
//! Each group of frames starts with a key frame and has a new encoder, so groups are encoded in parallel and the file
//! does not depend on the number of threads.

use std::fmt::Display;
use std::iter;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use openh264::OpenH264API;
use openh264::encoder::{
    EncodedBitStream, Encoder, EncoderConfig, FrameRate, QpRange, RateControlMode, VuiConfig,
};
use openh264::formats::YUVSlices;
use shiguredo_mp4::boxes::SampleEntry;

use super::MAX_QUANTISER;
use super::mp4::{LENGTH_BYTES, Mp4Writer, video_sample_entry};
use super::yuv::YuvEncoder;
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Size};
use crate::output::{AtomicFile, FilmSpec, FrameEncoder, Sink};
use crate::sound::Pcm;

const GROUP_LENGTH: u32 = 30;

// OpenH264's limits on a frame, in pixels.
const MAX_LONG_SIDE: u32 = 3840;
const MAX_SHORT_SIDE: u32 = 2160;
const MIN_SIDE: u32 = 16;

// The types of NAL unit that matter here (H.264, table 7-1).
const KEY_FRAME: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

pub struct OpenH264Sink<'a> {
    spec: FilmSpec,
    quantiser: u8,
    /// The coarsest quantiser that any frame encoder has had to use.
    coarsest_quantiser: Arc<AtomicU8>,
    output: &'a AtomicFile,
    writer: Mp4Writer<'a>,
}

impl<'a> OpenH264Sink<'a> {
    pub fn start(spec: FilmSpec, crf: u8, sound: Option<Pcm<'a>>, output: &'a AtomicFile) -> Result<Self> {
        if !is_within_limits(spec.even_size()) {
            return Err(Error::failed(format!(
                "the built-in encoder takes sizes from 16x16 to 3840x2160, not {}; change the size, or use ffmpeg",
                spec.size
            )));
        }
        let writer = Mp4Writer::start(Box::new(output.create()?), spec.fps, spec.frame_count, sound);
        let writer = writer.map_err(|cause| output.failure(cause))?;
        // OpenH264 reads a quantiser of 0 as "not set".
        Ok(Self { spec, quantiser: crf.max(1), coarsest_quantiser: Arc::default(), output, writer })
    }

    /// A note for the user, if some frames got less quality than was asked for.
    pub fn quality_note(&self) -> Option<String> {
        let coarsest = self.coarsest_quantiser.load(Ordering::Relaxed);
        if coarsest <= self.quantiser {
            return None;
        }
        Some(format!(
            "some frames were too detailed for the built-in encoder, and got a crf of up to {coarsest}"
        ))
    }
}

fn is_within_limits(Size { width, height }: Size) -> bool {
    width.max(height) <= MAX_LONG_SIDE && (MIN_SIDE..=MAX_SHORT_SIDE).contains(&width.min(height))
}

impl Sink for OpenH264Sink<'_> {
    fn group_length(&self) -> u32 {
        GROUP_LENGTH
    }

    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(OpenH264Encoder {
            spec: self.spec,
            quantiser: self.quantiser,
            coarsest_quantiser: Arc::clone(&self.coarsest_quantiser),
            yuv: YuvEncoder::new(&self.spec),
            planes: Vec::new(),
            session: None,
        })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let sample_entry = if self.writer.is_empty() { Some(sample_entry(bytes)?) } else { None };
        let mut slices = Vec::with_capacity(bytes.len());
        let mut is_key = false;
        for (unit_type, unit) in nal_units(bytes) {
            // The parameter sets are the same for every group, and belong in the index alone.
            if !matches!(unit_type, SEQUENCE_PARAMETERS | PICTURE_PARAMETERS) {
                slices.extend_from_slice(unit);
            }
            is_key |= unit_type == KEY_FRAME;
        }
        self.writer.write_frame(&slices, is_key, sample_entry).map_err(|cause| self.output.failure(cause))
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.finish().map_err(|cause| self.output.failure(cause))
    }
}

/// The description of the video track, from the parameter sets in its first frame.
fn sample_entry(first_frame: &[u8]) -> Result<SampleEntry> {
    let units_of = |wanted: u8| -> Vec<Vec<u8>> {
        let units = nal_units(first_frame).filter(|&(unit_type, _)| unit_type == wanted);
        units.map(|(_, unit)| unit[LENGTH_BYTES..].to_vec()).collect()
    };
    video_sample_entry(&units_of(SEQUENCE_PARAMETERS), &units_of(PICTURE_PARAMETERS)).map_err(encoder_failed)
}

struct OpenH264Encoder {
    spec: FilmSpec,
    /// The quantiser that each group starts with.
    quantiser: u8,
    coarsest_quantiser: Arc<AtomicU8>,
    yuv: YuvEncoder,
    /// The frame that is being encoded, as `yuv` gives it.
    planes: Vec<u8>,
    /// `None` before the first frame of a group.
    session: Option<Session>,
}

/// One instance of OpenH264, which codes a key frame and the frames after it with one quantiser.
struct Session {
    encoder: Encoder,
    quantiser: u8,
}

impl OpenH264Encoder {
    fn start_session(&self, quantiser: u8) -> Result<Session> {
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
        self.coarsest_quantiser.fetch_max(quantiser, Ordering::Relaxed);
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config).map_err(encoder_failed)?;
        Ok(Session { encoder, quantiser })
    }
}

impl Session {
    /// Replaces `bytes` with the coded frame.
    fn encode(&mut self, planes: &YUVSlices, bytes: &mut Vec<u8>) -> Result<()> {
        let stream = self.encoder.encode(planes).map_err(encoder_failed)?;
        copy_nal_units(&stream, bytes);
        Ok(())
    }
}

impl FrameEncoder for OpenH264Encoder {
    fn encode(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        self.yuv.encode(index, picture, &mut self.planes)?;
        let planes = split_planes(&self.planes, self.spec.even_size());
        if index.is_multiple_of(GROUP_LENGTH) {
            self.session = None;
        }
        let mut session = match self.session.take() {
            Some(session) => session,
            None => self.start_session(self.quantiser)?,
        };
        // OpenH264 has a buffer of only so many bytes a frame, and gives up on a very detailed one.
        while let Err(error) = session.encode(&planes, bytes) {
            if session.quantiser == MAX_QUANTISER {
                return Err(error);
            }
            session = self.start_session(MAX_QUANTISER.min(session.quantiser + 2))?;
        }
        self.session = Some(session);
        if bytes.is_empty() {
            return Err(encoder_failed("it dropped a frame"));
        }
        Ok(())
    }
}

fn split_planes(planes: &[u8], size: Size) -> YUVSlices<'_> {
    let (luma, chroma) = planes.split_at(size.area());
    let (blue, red) = chroma.split_at(chroma.len() / 2);
    let width = size.width as usize;
    YUVSlices::new((luma, blue, red), (width, size.height as usize), (width, width / 2, width / 2))
}

/// Replaces `bytes` with the frame's NAL units, each after its length.
fn copy_nal_units(stream: &EncodedBitStream, bytes: &mut Vec<u8>) {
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

/// Splits what `copy_nal_units` wrote. Gives each unit's type, and its bytes with its length still before them.
fn nal_units(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    iter::from_fn(move || {
        let length = u32::from_be_bytes(*bytes.first_chunk()?) as usize;
        let unit = bytes.split_off(..LENGTH_BYTES + length)?;
        Some((unit.get(LENGTH_BYTES)? & 0x1f, unit))
    })
}

fn encoder_failed(cause: impl Display) -> Error {
    Error::failed(format!("the built-in encoder failed: {cause}"))
}
