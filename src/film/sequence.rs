//! Renders a film to a numbered PNG for each frame.

use std::ops::Range;
use std::path::Path;

use super::pipeline::RenderJob;
use crate::base::diagnostic::{counted, quoted_path};
use crate::base::error::{Error, ErrorKind, Result};
use crate::output::{
    AtomicFile, FilmSpec, OutputKind, PngSink, SequencePattern, is_written, refuse_to_overwrite_inputs,
};

/// What was written, without the files that were there already.
#[derive(Default)]
pub struct Written {
    pub frames: u32,
    pub bytes: u64,
}

/// `pattern` is that of the file name in `path`.
pub fn write(
    job: &RenderJob,
    spec: FilmSpec,
    path: &Path,
    pattern: &SequencePattern,
    notes: &mut Vec<String>,
) -> Result<Written> {
    let frames = job.times.frames.clone();
    let path_of = |frame| path.with_file_name(pattern.file_name(frame));
    refuse_to_overwrite_inputs(job.film.scene.files(), frames.clone().map(path_of))?;
    let first = quoted_path(&path_of(frames.start));
    if frames.len() == 1 {
        notes.push(format!("the name has a place for the frame's number, so the file is {first}"));
    } else if pattern.starts_word() {
        notes.push(format!("`%d` stands for each frame's number, so the first file is {first}"));
    }
    if !job.film.skips_existing {
        for frame in frames {
            OutputKind::Png.check_replaceable(&path_of(frame))?;
        }
        return write_all(job, spec, &AtomicFile::new(path)?, pattern);
    }

    let gaps = into_ranges(frames.filter(|&frame| !is_written(&path_of(frame))));
    let written = fill_gaps(job, spec, &AtomicFile::new(path)?, pattern, gaps)?;
    if written.frames < spec.frame_count {
        let skipped = counted((spec.frame_count - written.frames) as usize, "frame", "frames");
        notes.push(format!("skipped {skipped} of {} that were there already", quoted_path(path)));
    }
    Ok(written)
}

/// Publishes no file until every frame is drawn.
fn write_all(
    job: &RenderJob,
    spec: FilmSpec,
    output: &AtomicFile,
    pattern: &SequencePattern,
) -> Result<Written> {
    job.run(&mut PngSink::new(spec, output, |_| Ok(())))?;
    job.film.cancel.check()?;
    let names = job.times.frames.clone().map(|frame| pattern.file_name(frame));
    let bytes = output.publish_all((0..).zip(names))?;
    Ok(Written { frames: spec.frame_count, bytes })
}

/// Publishes each file as soon as it is whole, so that a stopped render can be resumed.
fn fill_gaps(
    job: &RenderJob,
    spec: FilmSpec,
    output: &AtomicFile,
    pattern: &SequencePattern,
    gaps: Vec<Range<u32>>,
) -> Result<Written> {
    let missing_frames = gaps.iter().map(Range::len).sum::<usize>() as f64;
    let mut written = Written::default();
    for gap in gaps {
        let frames_after = written.frames + gap.len() as u32;
        let progress = f64::from(written.frames) / missing_frames..f64::from(frames_after) / missing_frames;
        let times = job.times.with_frames(gap.clone());
        let publish = |index: u32| {
            written.bytes += output.publish_as(index, &pattern.file_name(gap.start + index))?;
            Ok(())
        };
        let gap_job = RenderJob { times: &times, progress, ..*job };
        gap_job.run(&mut PngSink::new(spec, output, publish)).map_err(|error| match error.kind() {
            ErrorKind::Cancelled => Error::cancelled_with("the finished frames were kept"),
            _ => error,
        })?;
        written.frames = frames_after;
    }
    Ok(written)
}

/// Gathers rising frame numbers into the fewest ranges.
fn into_ranges(frames: impl Iterator<Item = u32>) -> Vec<Range<u32>> {
    let mut ranges: Vec<Range<u32>> = Vec::new();
    for frame in frames {
        match ranges.last_mut() {
            Some(range) if range.end == frame => range.end += 1,
            _ => ranges.push(frame..frame + 1),
        }
    }
    ranges
}
