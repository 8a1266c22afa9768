//! Samples the clip once, for the passes that follow.

use glam::DVec3;

use super::Body;
use super::samples::Samples;
use super::touches::{self, TouchReader, Touches};
use crate::anim::Blend;
use crate::base::ids::BoneId;
use crate::rigging::Humanoid;
use crate::rigging::retarget::delta::{Delta, Deltas};
use crate::rigging::retarget::source::Source;
use crate::rigging::retarget::transfer::Transfer;

/// Contacts hold only at samples. So where the hips turn by more radians than this between two, or a bone of a limb by
/// more than this, there are more: at most this many steps, which are no shorter than this many seconds.
const MAX_HIP_TURN: f64 = 0.12;
const MAX_LIMB_TURN: f64 = 0.25;
const MAX_STEPS: f64 = 4.0;
const MIN_STEP: f64 = 1.0 / 125.0;
/// A clip is a cycle if no limb or hips end further than this many radians from how they started.
const MAX_SEAM: f64 = 0.1;

/// The target's pose at each sample. Only bones that move by themselves are stored, so it is no larger than the tracks.
pub struct Poses {
    /// For each bone, the place in a stored pose of the delta that it has. `None` for the identity.
    places: Vec<Option<usize>>,
    stored: Vec<BoneId>,
    poses: Vec<Vec<Delta>>,
}

impl Poses {
    fn new(transfer: &Transfer) -> Self {
        let carriers = transfer.carriers();
        let stored: Vec<_> = carriers.keys().filter(|&bone| carriers[bone] == Some(bone)).collect();
        let places = carriers.iter().map(|&carrier| stored.binary_search(&carrier?).ok()).collect();
        Self { places, stored, poses: Vec::new() }
    }

    pub fn get(&self, sample: usize) -> Deltas {
        self.places
            .iter()
            .map(|place| place.map_or(Delta::IDENTITY, |place| self.poses[sample][place]))
            .collect()
    }

    /// Lets `pass` change each pose in turn, and gathers what it gives.
    pub fn each<T>(&mut self, mut pass: impl FnMut(usize, &mut Deltas) -> T) -> Vec<T> {
        let count = self.poses.len();
        let visit = |sample| {
            let mut deltas = self.get(sample);
            let result = pass(sample, &mut deltas);
            self.set(sample, &deltas);
            result
        };
        (0..count).map(visit).collect()
    }

    fn set(&mut self, sample: usize, deltas: &Deltas) {
        self.poses.resize(self.poses.len().max(sample + 1), Vec::new());
        self.poses[sample] = self.stored.iter().map(|&bone| deltas[bone]).collect();
    }
}

pub struct Recording {
    pub samples: Samples,
    pub touches: Vec<Touches>,
    pub poses: Poses,
}

impl Recording {
    /// The target's hips rise and fall as the source's do, by leg length.
    pub fn new(source: &Source, transfer: &Transfer, reader: &TouchReader, body: &Body) -> Self {
        let mut poses = Poses::new(transfer);
        let (mut times, mut touches) = (Vec::<f64>::new(), Vec::new());
        let sample = |t: f64| {
            let pose = source.pose(t);
            (t, source.deltas(&pose), transfer.deltas(&pose))
        };
        let first = source.deltas(&source.pose(0.0));
        let mut before = first.clone();
        for &key_time in &source.times {
            let start = times.last().copied().unwrap_or(0.0);
            let at_key = sample(key_time);
            let [hips, limbs] = turns(reader.from, &before, &at_key.1);
            let wanted = (hips / MAX_HIP_TURN).max(limbs / MAX_LIMB_TURN).ceil();
            let steps = wanted.min(MAX_STEPS).min(((key_time - start) / MIN_STEP).floor());
            let between = (1..steps as u32).map(|step| start.blend(key_time, f64::from(step) / steps));
            for (t, now, mut deltas) in between.map(sample).chain([at_key]) {
                let touch = reader.read(&now, &before, t - times.last().copied().unwrap_or(0.0));
                let rise = body.flesh.floor + touch.pelvis_height - body.pelvis(&deltas).y;
                body.shift(&mut deltas, DVec3::Y * rise);
                poses.set(times.len(), &deltas);
                times.push(t);
                touches.push(touch);
                before = now;
            }
        }
        let is_cycle = turns(reader.from, &first, &before).iter().all(|&turn| turn < MAX_SEAM);
        let samples = Samples { times, is_cycle };
        touches::ease(&mut touches, &samples);
        Self { samples, touches, poses }
    }
}

/// By about how many radians the hips turn from one pose to the other, and the bone of a limb that turns most.
fn turns(humanoid: &Humanoid, from: &Deltas, to: &Deltas) -> [f64; 2] {
    let turn = |bone: BoneId| from[bone].rotation.distance_to(to[bone].rotation);
    let bones = humanoid.limbs().flat_map(|limb| [Some(limb.upper), limb.lower, limb.end]).flatten();
    [turn(humanoid.hips), bones.map(turn).fold(0.0, f64::max)]
}
