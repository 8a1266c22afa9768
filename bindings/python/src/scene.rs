//! Loading a scene, and what can be asked of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rigreel::{Error, ErrorKind, Film, Loader, Pass, Severity};

use crate::errors::{raised, usage};
use crate::frames::Frames;
use crate::options::{ContactOptions, FilmOptions, LoadOptions};
use crate::picture::{Picture, Pixels};
use crate::worker;

/// Where a scene comes from, and how it is loaded.
#[pyclass(frozen, module = "rigreel._native")]
#[derive(Clone)]
pub struct Source {
    loader: Loader,
    paths: Vec<PathBuf>,
    /// The JSON that stands for the one path, if the scene is not on the disk.
    text: Option<Arc<str>>,
}

impl Source {
    fn load_with(&self, loader: &Loader) -> Result<rigreel::Scene, Error> {
        match (&self.text, self.paths.first()) {
            (Some(text), Some(path)) => loader.load_text(text, path),
            _ => loader.load(&self.paths),
        }
    }
}

#[pymethods]
impl Source {
    #[new]
    fn new(paths: Vec<PathBuf>, text: Option<&str>, options: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self { loader: LoadOptions::read(options)?.loader(), paths, text: text.map(Arc::from) })
    }

    fn load(&self, py: Python) -> PyResult<Scene> {
        let source = self.clone();
        let scene = worker::run(py, move || source.load_with(&source.loader))?;
        Ok(Scene(Arc::new(scene.map_err(raised)?)))
    }

    /// The JSON of `rigreel check --json`.
    fn check(&self, py: Python, deny: Vec<String>, reviews_film: bool) -> PyResult<String> {
        let source = self.clone();
        let check = move || {
            let scene = match source.load_with(&source.loader.clone().decode_sounds(true).measure_clips(true))
            {
                Ok(scene) => scene,
                Err(error) if error.kind() == ErrorKind::Input => return Ok(error.check_json()),
                Err(error) => return Err(error),
            };
            if !reviews_film {
                return Ok(scene.check_json(None));
            }
            let review = deny.iter().try_fold(scene.review(), |review, code| review.deny(code))?;
            Ok(scene.check_json(Some(&review)))
        };
        worker::run(py, check)?.map_err(raised)
    }
}

#[pyclass(frozen, module = "rigreel._native")]
pub struct Scene(Arc<rigreel::Scene>);

#[pymethods]
impl Scene {
    #[getter]
    fn duration(&self) -> f64 {
        self.0.duration()
    }

    #[getter]
    fn fps(&self) -> f64 {
        self.0.fps()
    }

    #[getter]
    fn frame_count(&self) -> u32 {
        self.0.frame_count()
    }

    #[getter]
    fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    #[getter]
    fn resolution(&self) -> (u32, u32) {
        self.0.resolution()
    }

    fn diagnostics(&self) -> String {
        self.0.diagnostics().to_json()
    }

    /// As a terminal would show them.
    fn warnings(&self) -> String {
        self.0.diagnostics().to_text(Severity::Warning, false)
    }

    fn ids(&self) -> Vec<(String, (u8, u8, u8))> {
        let pose = self.0.pose(0.0);
        pose.actors()
            .chain(pose.props())
            .map(|object| (object.name().to_owned(), object.id_colour().into()))
            .collect()
    }

    fn depth_range(&self, py: Python) -> PyResult<Option<(f64, f64)>> {
        let scene = Arc::clone(&self.0);
        let depths = worker::run(py, move || Film::new(&scene).pass(Pass::Depth).depths())?;
        Ok(depths.map(|depths| (depths.start, depths.end)))
    }

    fn frame<'py>(&self, py: Python<'py>, t: f64) -> PyResult<Pixels<'py>> {
        check_time(t)?;
        Picture(worker::run_briefly(py, || self.0.draw(t))?).array(py)
    }

    fn frames(&self, py: Python, options: &Bound<PyDict>) -> PyResult<Frames> {
        Frames::start(py, Arc::clone(&self.0), FilmOptions::read(options)?)
    }

    fn pose(&self, py: Python, t: f64, with_vertices: bool) -> PyResult<String> {
        check_time(t)?;
        worker::run_briefly(py, || self.0.pose_json(t, with_vertices))
    }

    fn contact(&self, py: Python, options: &Bound<PyDict>, path: Option<PathBuf>) -> PyResult<Picture> {
        let options = ContactOptions::read(options)?;
        let scene = Arc::clone(&self.0);
        let draw = move || match path {
            Some(path) => options.sheet(&scene).write(path),
            None => options.sheet(&scene).draw(),
        };
        worker::run(py, draw)?.map(Picture).map_err(raised)
    }

    /// `progress` is called on the caller's thread, and stops the render if it raises.
    fn render<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        options: &Bound<PyDict>,
        progress: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let scene = Arc::clone(&self.0);
        let options = FilmOptions::read(options)?;
        let done = Arc::new(AtomicU64::new(0));
        let reported = Arc::clone(&done);
        let report = || match &progress {
            Some(progress) => progress.call1((f64::from_bits(done.load(Ordering::Relaxed)),)).map(drop),
            None => Ok(()),
        };
        report()?;
        let summary = worker::run_cancellable(py, report, move |is_cancelled| {
            let film =
                options.film(&scene)?.on_progress(|done| reported.store(done.to_bits(), Ordering::Relaxed));
            film.cancel_on(is_cancelled).write(path).map_err(raised)
        })??;
        report()?;
        let dict = [("frames", u64::from(summary.frames())), ("bytes", summary.bytes())].into_py_dict(py)?;
        dict.set_item("size", summary.size())?;
        dict.set_item("encoding", summary.encoding())?;
        dict.set_item("notes", summary.notes())?;
        Ok(dict)
    }
}

fn check_time(t: f64) -> PyResult<()> {
    if t.abs() <= 1e9 {
        Ok(())
    } else {
        Err(usage(format!("the time must be within ±1e9 seconds, not {t}")))
    }
}
