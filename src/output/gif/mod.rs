//! A looping GIF with one palette for all its frames, so that a still colour never flickers.

mod palette;
mod quantise;

use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
pub use palette::ColourHistogram;
use palette::Palette;

use super::{Destination, FilmSpec, FrameEncoder, Sink, WriteSeek};
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Scaler};

/// The first frame of a group is whole. Each of the others holds only the rectangle that changed.
const GROUP_LENGTH: u32 = 10;

pub struct GifSink<'a> {
    spec: FilmSpec,
    palette: Arc<Palette>,
    output: Destination<'a>,
    /// Writes the header and the trailer, and the frames' bytes go past it. `None` once the file is finished.
    encoder: Option<Encoder<BufWriter<Box<dyn WriteSeek + 'a>>>>,
}

impl<'a> GifSink<'a> {
    /// Browsers show a frame that is shorter than two hundredths of a second for ten.
    pub const MAX_FPS: f64 = 50.0;

    /// Writes the header, with a palette for the colours that `histogram` has counted.
    pub fn start(spec: FilmSpec, histogram: ColourHistogram, output: Destination<'a>) -> Result<Self> {
        let palette = histogram.into_palette();
        let file = BufWriter::new(output.create()?);
        let mut encoder = write_header(file, spec, &palette).map_err(|cause| output.failure(cause))?;
        encoder.set_repeat(Repeat::Infinite).map_err(|cause| output.failure(cause))?;
        Ok(Self { spec, palette: Arc::new(palette), output, encoder: Some(encoder) })
    }
}

impl Sink for GifSink<'_> {
    fn group_length(&self) -> u32 {
        GROUP_LENGTH
    }

    fn frame_encoder(&self) -> Box<dyn FrameEncoder> {
        Box::new(GifEncoder {
            spec: self.spec,
            palette: Arc::clone(&self.palette),
            scaler: self.spec.scaler(),
            previous: Vec::new(),
            current: Vec::new(),
        })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(encoder) = &mut self.encoder else { return Ok(()) };
        encoder.get_mut().write_all(bytes).map_err(|cause| self.output.failure(cause))
    }

    fn finish(&mut self) -> Result<()> {
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        let mut file = encoder.into_inner().map_err(|cause| self.output.failure(cause))?;
        file.flush().map_err(|cause| self.output.failure(cause))
    }
}

fn write_header<W: Write>(writer: W, spec: FilmSpec, palette: &Palette) -> Result<Encoder<W>, EncodingError> {
    Encoder::new(writer, spec.size.width as u16, spec.size.height as u16, palette.colours.as_flattened())
}

struct GifEncoder {
    spec: FilmSpec,
    palette: Arc<Palette>,
    scaler: Scaler,
    /// The palette indices of the last frame that was shown. Empty if the next frame must be whole.
    previous: Vec<u8>,
    /// The palette indices of the frame that is being encoded.
    current: Vec<u8>,
}

impl FrameEncoder for GifEncoder {
    fn encode(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.clear();
        // A hole would show the frame before, so frames with holes are whole, and each clears itself away.
        if index.is_multiple_of(GROUP_LENGTH) || self.spec.is_transparent {
            self.previous.clear();
        }
        // A film too short to fill one tick still needs a frame.
        let is_too_short = index == 0 && f64::from(self.spec.frame_count) * 100.0 < self.spec.fps;
        let delay = if is_too_short { 2 } else { delay(index, self.spec.fps) };
        if delay == 0 {
            return Ok(());
        }
        let pixels = self.scaler.scale(picture).pixels();
        self.current.clear();
        self.current.extend(pixels.iter().map(|&pixel| self.palette.index_of(pixel)));
        let frame = self.changed_frame(delay);
        mem::swap(&mut self.previous, &mut self.current);
        self.compress(&frame, bytes).map_err(|cause| Error::failed(format!("cannot encode the GIF: {cause}")))
    }
}

impl GifEncoder {
    /// The rectangle of `current` that differs from `previous`.
    fn changed_frame(&self, delay: u16) -> Frame<'static> {
        let width = self.spec.size.width as usize;
        let (columns, rows) = changed_rectangle(&self.previous, &self.current, width);
        let lines: Vec<_> = rows.clone().map(|y| &self.current[y * width..][columns.clone()]).collect();
        Frame {
            delay,
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: if self.spec.is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: self.palette.transparent_index,
            buffer: Cow::Owned(lines.concat()),
            ..Frame::default()
        }
    }

    /// Replaces `bytes` with the frame as it is stored in the file.
    fn compress(&self, frame: &Frame, bytes: &mut Vec<u8>) -> Result<(), EncodingError> {
        let mut encoder = write_header(Vec::new(), self.spec, &self.palette)?;
        // An encoder always starts with a header, which the sink has written already.
        encoder.get_mut().clear();
        encoder.write_frame(frame)?;
        mem::swap(bytes, encoder.get_mut());
        Ok(())
    }
}

/// The columns and rows in which two frames differ: at least one pixel, and all of them if `previous` is empty.
fn changed_rectangle(previous: &[u8], current: &[u8], width: usize) -> (Range<usize>, Range<usize>) {
    let height = current.len() / width;
    if previous.is_empty() {
        return (0..width, 0..height);
    }
    let mut columns = width..0;
    let mut rows = height..0;
    for (y, (old, new)) in previous.chunks(width).zip(current.chunks(width)).enumerate() {
        let differs = |x: &usize| old[*x] != new[*x];
        if let Some(first) = (0..width).find(differs)
            && let Some(last) = (0..width).rfind(differs)
        {
            columns = columns.start.min(first)..columns.end.max(last + 1);
            rows = rows.start.min(y)..y + 1;
        }
    }
    if rows.is_empty() { (0..1, 0..1) } else { (columns, rows) }
}

/// How long the `index`th frame shows, in hundredths of a second; 0 if it is left out. Each frame's start is
/// rounded, not its length, so the error never adds up.
fn delay(index: u32, fps: f64) -> u16 {
    let tick = if fps > GifSink::MAX_FPS { 2.0 } else { 1.0 };
    let start = |index: u32| (f64::from(index) * 100.0 / tick / fps - 0.499_999).ceil() * tick;
    (start(index + 1) - start(index)) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_hour_lasts_an_hour_and_no_frame_is_too_short_for_browsers() {
        for fps in [0.5, 12.0, 24.0, 29.97, 30.0, 50.0, 60.0, 144.0] {
            let delays: Vec<_> = (0..(3600.0 * fps) as u32).map(|index| delay(index, fps)).collect();
            assert_eq!(delays.iter().map(|&delay| u32::from(delay)).sum::<u32>(), 360_000, "{fps}");
            assert!(!delays.contains(&1), "{fps}");
        }
    }

    #[test]
    fn the_changed_rectangle_is_the_smallest_and_is_never_empty() {
        let frame = [[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]].concat();
        assert_eq!(changed_rectangle(&[0; 12], &frame, 4), (1..3, 1..3));
        assert_eq!(changed_rectangle(&[], &frame, 4), (0..4, 0..3));
        assert_eq!(changed_rectangle(&frame, &frame, 4), (0..1, 0..1));
    }
}
