//! Renders a film to a file, through the sink that its format needs.

use std::path::Path;

use super::format::{FileFormat, speed_tip};
use super::pipeline::RenderJob;
use super::{Encoder, Film, Plan, Summary, sequence};
use crate::base::diagnostic::quoted_path;
use crate::base::error::{ErrorKind, Result};
use crate::output::{
    AtomicFile, CellSink, Codec, Destination, FfmpegOptions, FfmpegSink, FilmSpec, PngSink, ShardLabel,
    is_written, probe_ffmpeg, refuse_to_overwrite_inputs,
};
use crate::render::PreparedAssets;

impl Film<'_> {
    /// Renders to an `.mp4`, `.gif`, `.webm` or `.png` file. The path's extension selects the format.
    ///
    /// A PNG holds one frame. To write a numbered file for each frame, put `%d` or, say, `%04d` in its name.
    ///
    /// Missing folders are created. The file appears only when it is complete, so a failure leaves any old one as it was.
    /// If the finished file cannot take its name, it is kept under another, which the error gives.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Summary> {
        let path = path.as_ref();
        let Plan { mut spec, times, notes } = self.plan()?;
        let format = FileFormat::of(path, spec.frame_count, self)?;
        let assets = PreparedAssets::new(self.backend, &self.scene.assets)?;
        refuse_to_overwrite_inputs(self.scene.files(), [path.to_owned()])?;

        let size = if format.is_video() { spec.even_size() } else { spec.size };
        let mut summary =
            Summary { frames: 0, size, bytes: 0, renderer: assets.name(), encoding: String::new(), notes };
        let is_sequence = matches!(format, FileFormat::PngSequence(_));
        if self.skips_existing && !is_sequence && is_written(path) {
            let notes = vec![format!("{} is there already, so it was skipped", quoted_path(path))];
            return Ok(Summary { encoding: "skipped".into(), notes, ..summary });
        }
        summary.notes.extend(format.limitations(self, spec));
        if format == FileFormat::Mp4 {
            spec.is_transparent = false;
        }

        let job = RenderJob::new(self, &assets, &times);
        if let FileFormat::PngSequence(pattern) = &format {
            let written = sequence::write(&job, spec, path, pattern, &mut summary.notes)?;
            return Ok(Summary {
                frames: written.frames,
                bytes: written.bytes,
                encoding: "PNG".into(),
                ..summary
            });
        }
        let output = AtomicFile::new(path)?;
        let encoding = FileWriter { job, spec, output: &output }.write(&format, &mut summary.notes);
        // Cancelling can make an encoder fail, and that failure would hide the real cause.
        self.cancel.check()?;
        let encoding = encoding?;
        Ok(Summary { frames: spec.frame_count, bytes: output.publish()?, encoding, ..summary })
    }
}

/// Fills one output file with a job's frames.
struct FileWriter<'a> {
    job: RenderJob<'a>,
    spec: FilmSpec,
    output: &'a AtomicFile,
}

impl FileWriter<'_> {
    /// Returns the summary's words for the encoding.
    fn write(&self, format: &FileFormat, notes: &mut Vec<String>) -> Result<String> {
        match format {
            FileFormat::Mp4 => {
                let encoding = self.write_video(Codec::H264, notes)?;
                self.label_shard()?;
                Ok(encoding)
            }
            FileFormat::WebM => self.write_video(Codec::Vp9, notes),
            FileFormat::Gif => self.job.write_gif(self.spec, Destination::Disk(self.output)),
            FileFormat::Png | FileFormat::PngSequence(_) => {
                self.job.run(&mut PngSink::new(self.spec, self.output, |_| Ok(())))?;
                Ok("PNG".into())
            }
        }
    }

    fn write_video(&self, codec: Codec, notes: &mut Vec<String>) -> Result<String> {
        let encoder = self.job.film.encoder;
        // This is several times as fast as x264, for as good a picture in as few bytes.
        if codec == Codec::H264 && encoder != Encoder::Ffmpeg && CellSink::suits(&self.spec) {
            return self.job.write_cells(self.spec, Destination::Disk(self.output));
        }
        if codec == Codec::H264 && encoder != Encoder::Ffmpeg {
            notes.extend(speed_tip(self.spec));
        }
        if encoder != Encoder::Builtin && self.try_ffmpeg(codec)? {
            return Ok(format!("ffmpeg {}", codec.encoder_name()));
        }
        self.write_with_openh264(notes)
    }

    #[cfg(target_family = "wasm")]
    fn write_with_openh264(&self, _: &mut Vec<String>) -> Result<String> {
        Err(self.output.failure("OpenH264 cannot be built for WebAssembly"))
    }

    #[cfg(not(target_family = "wasm"))]
    fn write_with_openh264(&self, notes: &mut Vec<String>) -> Result<String> {
        let mut sink =
            crate::output::OpenH264Sink::start(self.spec, self.job.crf(), self.job.sound(), self.output)?;
        self.job.run(&mut sink)?;
        if let Some(note) = sink.quality_note() {
            notes.push(note);
        }
        Ok("built-in H.264".into())
    }

    /// Writes the video with ffmpeg. Returns `false` if ffmpeg cannot be used and the built-in encoder may take over.
    fn try_ffmpeg(&self, codec: Codec) -> Result<bool> {
        let film = self.job.film;
        let options = FfmpegOptions {
            codec,
            crf: self.job.crf(),
            is_draft: film.scene.style.is_draft,
            threads: film.threads,
        };
        let render = |sink: &mut FfmpegSink| self.job.run(sink);
        let Err(error) =
            FfmpegSink::encode(self.spec, options, self.job.sound(), self.output, film.cancel, render)
        else {
            return Ok(true);
        };
        if error.kind() == ErrorKind::Cancelled {
            return Err(error);
        }
        // ffmpeg is slow to start, so it is asked what it can do only once it has failed.
        let Err(reason) = probe_ffmpeg(codec.encoder_name()) else { return Err(error) };
        let advice = match codec {
            Codec::H264 if film.encoder == Encoder::Auto => return Ok(false),
            Codec::H264 => "the built-in encoder needs no ffmpeg",
            Codec::Vp9 => "WebM needs it, but mp4, GIF and PNG do not",
        };
        Err(self.output.failure(format!("{reason}; {advice}")))
    }

    /// If the finished mp4 is a shard, adds what `join` needs.
    fn label_shard(&self) -> Result<()> {
        let Some(all_frames) = self.job.times.all_shards_frames.clone() else { return Ok(()) };
        let film = self.job.film;
        let mut scene_fingerprint = film.scene.fingerprint;
        if let Some(pass) = film.pass {
            // So that shards of different passes are not joined.
            let hash = crc32fast::hash(format!("{pass:?} {:?}", film.depths()).as_bytes());
            scene_fingerprint.contents.exact ^= hash;
            scene_fingerprint.contents.normalised ^= hash;
        }
        let label = ShardLabel {
            scene_fingerprint,
            fps: self.spec.fps,
            resolution: self.spec.resolution,
            frames: self.job.times.frames.clone(),
            all_frames,
        };
        label.append_to(self.output, self.job.sound())
    }
}
