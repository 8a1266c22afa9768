//! Encodes a film in memory, with only the encoders that need no other program and no disk.

use super::format::FileFormat;
use super::pipeline::RenderJob;
use super::{Film, Plan, Summary};
use crate::base::error::{Error, Result};
use crate::base::picture::{Filter, Size};
use crate::output::{CellSink, Destination, FilmSpec, MemoryFile};
use crate::render::PreparedAssets;

impl Film<'_> {
    /// Returns the bytes of an mp4, from the encoder for enlarged pixels. They are the same on every platform.
    ///
    /// That encoder needs each side to be a multiple of 4 times the resolution's. Any other size becomes the nearest such,
    /// with a note in the summary.
    pub fn to_mp4(&self) -> Result<(Vec<u8>, Summary)> {
        let mut plan = self.plan()?;
        let asked = plan.spec;
        plan.spec = FilmSpec { size: size_in_cells(asked), filter: Filter::Nearest, ..asked };
        plan.notes.extend(FileFormat::Mp4.limitations(self, plan.spec));
        plan.spec.is_transparent = false;
        if !CellSink::suits(&plan.spec) {
            return Err(Error::usage(format!("an mp4 of {} is larger than H.264 allows", plan.spec.size)));
        }
        if plan.spec.size != asked.size || asked.filter != Filter::Nearest {
            plan.notes.push(format!(
                "the picture is enlarged to {} in whole pixels, as this encoder needs",
                plan.spec.size
            ));
        }
        self.in_memory(plan, |job, spec, destination| job.write_cells(spec, destination))
    }

    /// Returns the bytes of the GIF that [`Self::write`] would write.
    pub fn to_gif(&self) -> Result<(Vec<u8>, Summary)> {
        let mut plan = self.plan()?;
        plan.notes.extend(FileFormat::Gif.limitations(self, plan.spec));
        self.in_memory(plan, |job, spec, destination| job.write_gif(spec, destination))
    }

    /// `write` gives the summary's words for the encoding.
    fn in_memory(
        &self,
        Plan { spec, times, notes }: Plan,
        write: fn(&RenderJob, FilmSpec, Destination) -> Result<String>,
    ) -> Result<(Vec<u8>, Summary)> {
        let assets = PreparedAssets::new(self.backend, &self.scene.assets)?;
        let file = MemoryFile::default();
        let encoding = write(&RenderJob::new(self, &assets, &times), spec, Destination::Memory(&file))?;
        let contents = file.into_bytes();
        let (frames, bytes) = (spec.frame_count, contents.len() as u64);
        Ok((contents, Summary { frames, size: spec.size, bytes, renderer: assets.name(), encoding, notes }))
    }
}

/// The side that is enlarged less is rounded first, and the other then keeps the shape as nearly as it can.
fn size_in_cells(FilmSpec { size, resolution, .. }: FilmSpec) -> Size {
    let scales = [(size.width, resolution.width), (size.height, resolution.height)]
        .map(|(side, drawn)| f64::from(side) / f64::from(drawn));
    let least = scales[0].min(scales[1]);
    let cells = (least / 4.0).round().max(1.0);
    let [across, down] = scales.map(|scale| 4 * (cells * scale / least).round() as u32);
    Size { width: across.saturating_mul(resolution.width), height: down.saturating_mul(resolution.height) }
}
