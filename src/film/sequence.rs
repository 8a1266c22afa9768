//! A numbered PNG for each frame.

use std::ops::Range;
use std::path::Path;

use super::pipeline::Job;
use crate::base::error::{Error, ErrorKind, Result};
use crate::output::{AtomicFile, PngSink, Sequence, Spec};

impl Job<'_> {
    /// Gives the frames and the bytes that were written.
    pub fn write_sequence(&self, path: &Path, sequence: &Sequence, spec: Spec) -> Result<(u32, u64)> {
        let (all, file) =
            (self.moments.frames.clone(), |frame| path.with_file_name(sequence.file_name(frame)));
        crate::output::spare_inputs(self.film.scene.files(), all.clone().map(file))?;
        let staging = AtomicFile::new(path)?;
        let publish = |index, frame| staging.publish_as(index, sequence.file_name(frame).as_ref());
        if !self.film.skips_existing {
            self.run(&mut PngSink::new(spec, &staging, |_| Ok(())))?;
            self.film.cancel.check()?;
            return Ok((
                spec.frames,
                (0..).zip(all).map(|(index, frame)| publish(index, frame)).sum::<Result<_>>()?,
            ));
        }

        let mut gaps: Vec<Range<u32>> = Vec::new();
        for frame in all.filter(|&frame| !super::file::is_there(&file(frame))) {
            match gaps.last_mut() {
                Some(gap) if gap.end == frame => gap.end += 1,
                _ => gaps.push(frame..frame + 1),
            }
        }
        let (missing, mut done, mut bytes) = (gaps.iter().map(Range::len).sum::<usize>() as f64, 0, 0);
        for gap in gaps {
            let (moments, first) = (self.moments.only(gap.clone()), gap.start);
            let share = f64::from(done) / missing..f64::from(done + gap.len() as u32) / missing;
            let keep = |index| publish(index, first + index).map(|size| bytes += size);
            Job { moments: &moments, share, ..*self }.run(&mut PngSink::new(spec, &staging, keep)).map_err(
                |error| {
                    if error.kind() == ErrorKind::Cancelled {
                        Error::cancelled_with("the finished frames were kept")
                    } else {
                        error
                    }
                },
            )?;
            done += gap.len() as u32;
        }
        Ok((done, bytes))
    }
}
