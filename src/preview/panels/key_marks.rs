//! Works out which columns of the timeline hold keys.

use crate::anim::{Clip, Track};
use crate::base::ids::BoneId;
use crate::preview::transport::film_length;
use crate::preview::viewport::BoneRef;
use crate::scene::Scene;

/// One row of the timeline. Its first column is the start of the film, and its last is the end.
pub struct KeyMarks {
    /// In seconds.
    film_length: f64,
    /// For each column. There are at least two.
    has_key: Vec<bool>,
}

impl KeyMarks {
    pub fn of_camera(scene: &Scene, columns: usize) -> Self {
        let mut marks = Self::empty(scene, columns);
        for &(t, _) in &scene.camera.keys {
            marks.mark(t);
        }
        marks
    }

    /// The keys of every path and the changes of holder, but those of a set.
    pub fn of_paths(scene: &Scene, columns: usize) -> Self {
        let mut marks = Self::empty(scene, columns);
        for object in scene.objects.iter().filter(|object| !object.is_in_set()) {
            let changes = object.holder.iter().flat_map(|holders| &holders.changes).map(|change| change.t);
            for t in object.transform.key_times.iter().copied().chain(changes) {
                marks.mark(t);
            }
        }
        marks
    }

    /// The keys of the selected bone, or else of all the bones of the first object that has a clip.
    pub fn of_motion(scene: &Scene, selected: Option<BoneRef>, columns: usize) -> Self {
        let mut marks = Self::empty(scene, columns);
        let clip = match selected {
            Some(selected) => scene.objects[selected.object].performance.clip.as_ref(),
            None => scene.objects.iter().find_map(|object| object.performance.clip.as_ref()),
        };
        if let Some(clip) = clip {
            marks.mark_clip(clip, selected.map(|selected| selected.bone));
        }
        marks
    }

    /// The columns that hold a key, from left to right.
    pub fn columns(&self) -> Vec<usize> {
        (0..self.has_key.len()).filter(|&column| self.has_key[column]).collect()
    }

    fn empty(scene: &Scene, columns: usize) -> Self {
        Self { film_length: film_length(scene), has_key: vec![false; columns.max(2)] }
    }

    /// A time outside the film marks nothing.
    fn mark(&mut self, t: f64) {
        if (0.0..=self.film_length + 1e-9).contains(&t) {
            let column = (t / self.film_length * (self.has_key.len() - 1) as f64).round() as usize;
            self.has_key[column] = true;
        }
    }

    /// Marks the keys of every track, or of one bone's, in each cycle.
    fn mark_clip(&mut self, clip: &Clip, bone: Option<BoneId>) {
        let tracks = clip.tracks.iter().filter(|track| bone.is_none_or(|bone| bone == track.bone));
        let mut times: Vec<_> = tracks.flat_map(Track::times).filter(|&t| t <= clip.duration).collect();
        times.sort_by(f64::total_cmp);
        times.dedup();
        // Cycles shorter than a column would only fill the same columns again.
        let period = clip.duration.max(self.film_length / self.has_key.len() as f64);
        let cycles =
            if clip.looping && clip.duration > 0.0 { (self.film_length / period) as u32 + 1 } else { 1 };
        for cycle in 0..cycles {
            for t in &times {
                self.mark(t + period * f64::from(cycle));
            }
        }
    }
}
