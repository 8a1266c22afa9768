//! A looping GIF with one palette for all its frames, so that a still colour never flickers.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::Arc;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::Palette;
use super::{AtomicFile, Packer, Sink, Spec};
use crate::base::error::{Error, Result};
use crate::base::picture::{Picture, Scaler};

/// Within a run, a frame holds only the rectangle that changed.
const RUN_LENGTH: u32 = 10;

/// How long the `index`th frame shows, in hundredths of a second; 0 if it is left out. Each frame's start is
/// rounded, not its length, so the error never adds up.
fn delay(index: u32, fps: f64) -> u16 {
    let tick = if fps > GifSink::FASTEST { 2.0 } else { 1.0 };
    let start = |index: u32| (f64::from(index) * 100.0 / tick / fps - 0.499_999).ceil() * tick;
    (start(index + 1) - start(index)) as u16
}

pub struct GifSink<'a> {
    spec: Spec,
    palette: Arc<Palette>,
    staging: &'a AtomicFile,
    encoder: Option<Encoder<BufWriter<File>>>,
}

impl<'a> GifSink<'a> {
    /// Frames a second. Browsers show a frame of under two hundredths for ten.
    pub const FASTEST: f64 = 50.0;

    pub fn start(spec: Spec, palette: Palette, staging: &'a AtomicFile) -> Result<Self> {
        let (file, colours) = (BufWriter::new(staging.create()?), palette.colours.as_flattened());
        let encoder = Encoder::new(file, spec.size.width as u16, spec.size.height as u16, colours);
        let mut encoder = encoder.map_err(|cause| staging.failure(cause))?;
        encoder.set_repeat(Repeat::Infinite).map_err(|cause| staging.failure(cause))?;
        Ok(Self { spec, palette: palette.into(), staging, encoder: Some(encoder) })
    }
}

impl Sink for GifSink<'_> {
    fn run_length(&self) -> u32 {
        RUN_LENGTH
    }

    fn packer(&self) -> Box<dyn Packer> {
        let (spec, palette) = (self.spec, Arc::clone(&self.palette));
        Box::new(GifPacker { spec, palette, scaler: spec.scaler(), shown: Vec::new(), indices: Vec::new() })
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.encoder.as_mut().map_or(Ok(()), |encoder| encoder.get_mut().write_all(bytes));
        written.map_err(|cause| self.staging.failure(cause))
    }

    fn finish(&mut self) -> Result<()> {
        let Some(encoder) = self.encoder.take() else { return Ok(()) };
        let mut file = encoder.into_inner().map_err(|cause| self.staging.failure(cause))?;
        file.flush().map_err(|cause| self.staging.failure(cause))
    }
}

struct GifPacker {
    spec: Spec,
    palette: Arc<Palette>,
    scaler: Scaler,
    /// The frame before in this run, or empty.
    shown: Vec<u8>,
    indices: Vec<u8>,
}

impl GifPacker {
    /// The part of `indices` that differs from `shown`: at least one pixel.
    fn changed_part(&self) -> Frame<'static> {
        let (width, height) = (self.spec.size.width as usize, self.spec.size.height as usize);
        let (mut columns, mut rows) =
            if self.shown.is_empty() { (0..width, 0..height) } else { (width..0, height..0) };
        for (y, (old, new)) in self.shown.chunks(width).zip(self.indices.chunks(width)).enumerate() {
            let differs = |x: &usize| old[*x] != new[*x];
            if let (Some(first), Some(last)) = ((0..width).find(differs), (0..width).rfind(differs)) {
                (columns, rows) =
                    (columns.start.min(first)..columns.end.max(last + 1), rows.start.min(y)..y + 1);
            }
        }
        if rows.is_empty() {
            (columns, rows) = (0..1, 0..1);
        }
        let lines: Vec<_> = rows.clone().map(|y| &self.indices[y * width..][columns.clone()]).collect();
        Frame {
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            dispose: if self.spec.is_transparent { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: self.palette.clear,
            buffer: Cow::Owned(lines.concat()),
            ..Frame::default()
        }
    }
}

impl Packer for GifPacker {
    fn pack(&mut self, index: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.clear();
        // A hole would show the frame before, so frames with holes are whole, and each clears itself away.
        if index.is_multiple_of(RUN_LENGTH) || self.spec.is_transparent {
            self.shown.clear();
        }
        // A film too short to fill one tick still needs a frame.
        let is_too_short = index == 0 && f64::from(self.spec.frames) * 100.0 < self.spec.fps;
        let delay = if is_too_short { 2 } else { delay(index, self.spec.fps) };
        if delay == 0 {
            return Ok(());
        }
        self.indices.clear();
        self.indices
            .extend(self.scaler.scale(picture).pixels().iter().map(|&pixel| self.palette.index_of(pixel)));
        let frame = Frame { delay, ..self.changed_part() };
        std::mem::swap(&mut self.shown, &mut self.indices);

        // An encoder always starts with a header, which the sink's own has written already.
        let failure = |cause| Error::failed(format!("cannot encode the GIF: {cause}"));
        let (width, height) = (self.spec.size.width as u16, self.spec.size.height as u16);
        let mut encoder =
            Encoder::new(Vec::new(), width, height, self.palette.colours.as_flattened()).map_err(failure)?;
        encoder.get_mut().clear();
        encoder.write_frame(&frame).map_err(failure)?;
        std::mem::swap(bytes, encoder.get_mut());
        Ok(())
    }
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
}
