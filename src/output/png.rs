//! PNG stills and numbered sequences.

use std::path::Path;

use super::{AtomicFile, Packer, Sink, Spec};
use crate::base::error::Result;
use crate::base::picture::{Picture, Scaler};

/// A file name that holds `%d` or, say, `%04d`.
#[derive(Debug, PartialEq)]
pub struct Sequence {
    before: String,
    digits: usize,
    after: String,
}

impl Sequence {
    pub fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        name.match_indices('%').find_map(|(at, _)| {
            let (width, after) = name[at + 1..].split_once('d')?;
            let digits = if width.is_empty() { 1 } else { width.strip_prefix('0')?.parse::<u8>().ok()? };
            Some(Self { before: name[..at].to_owned(), digits: digits.into(), after: after.to_owned() })
        })
    }

    pub fn file_name(&self, frame: u32) -> String {
        format!("{}{frame:0digits$}{}", self.before, self.after, digits = self.digits)
    }
}

/// Writes each frame as one of the staging's files.
pub struct PngSink<'a, F> {
    spec: Spec,
    staging: &'a AtomicFile,
    written: u32,
    /// Called with each file's index.
    on_written: F,
}

impl<'a, F: FnMut(u32) -> Result<()>> PngSink<'a, F> {
    pub fn new(spec: Spec, staging: &'a AtomicFile, on_written: F) -> Self {
        Self { spec, staging, written: 0, on_written }
    }
}

struct PngPacker(Scaler);

impl Packer for PngPacker {
    fn pack(&mut self, _: u32, picture: &mut Picture, bytes: &mut Vec<u8>) -> Result<()> {
        *bytes = self.0.scale(picture).to_png();
        Ok(())
    }
}

impl<F: FnMut(u32) -> Result<()> + Send> Sink for PngSink<'_, F> {
    fn packer(&self) -> Box<dyn Packer> {
        Box::new(PngPacker(self.spec.scaler()))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.staging.write(self.written, bytes)?;
        self.written += 1;
        (self.on_written)(self.written - 1)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_printf_number_makes_a_sequence() {
        let seventh = |name: &str| Sequence::of(Path::new(name)).map(|sequence| sequence.file_name(7));
        assert_eq!(seventh("out/f%04d.png").as_deref(), Some("f0007.png"));
        assert_eq!(seventh("100% red %d.png").as_deref(), Some("100% red 7.png"));
        assert_eq!(seventh("100% red.png"), None);
        assert_eq!(seventh("%04d/still.png"), None);
    }
}
