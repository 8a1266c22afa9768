//! The keys of one bone's position, rotation or scale, and their value at any time.
//!
//! Span `i` ends at key `i`, so there is one more span than there are keys. A span's value is defined at both its ends,
//! which is what keeps a jump sharp.

use glam::DVec3;

use crate::import::ImportResult;
use crate::import::model::Importer;
use crate::import::model::blockbench::dialect::Value;
use crate::import::model::blockbench::easing::Easing;
use crate::import::model::blockbench::molang::{Expression, Molang};

/// How long a Bézier handle is if its key does not say, in seconds.
const HANDLE_SECONDS: f64 = 0.1;
/// How often a Bézier curve is halved to find the point at some time.
const BISECTIONS: usize = 30;
const OTHER_EASINGS: &str = "these GeckoLib easings are only approximated";

#[derive(Clone, Copy, PartialEq)]
enum Interpolation {
    Step,
    Linear,
    CatmullRom,
    Bezier,
}

type DataPoint = [Expression; 3];

#[derive(Clone)]
pub struct Key {
    pub t: f64,
    interpolation: Interpolation,
    /// What the curve arrives at.
    arriving: DataPoint,
    /// What the curve leaves from, if it jumps.
    leaving: Option<DataPoint>,
    /// Left, then right.
    handles: [Handle; 2],
    /// GeckoLib's, for the span that ends here.
    easing: Option<Easing>,
}

/// Relative to its key, and with its own time for each axis.
#[derive(Clone, Copy)]
struct Handle {
    seconds: DVec3,
    value: DVec3,
}

impl Key {
    /// `default` is for an axis that is left out.
    pub fn read(
        key: Value,
        t: f64,
        default: f64,
        molang: &mut Molang,
        importer: &mut Importer,
    ) -> ImportResult<Self> {
        let interpolation = match &*key.word("interpolation") {
            "" | "linear" => Interpolation::Linear,
            "step" => Interpolation::Step,
            "catmullrom" => Interpolation::CatmullRom,
            "bezier" => Interpolation::Bezier,
            _ => return key.required("interpolation")?.refuse("`linear`, `step`, `catmullrom` or `bezier`"),
        };
        let mut read_point = |point: Value| -> ImportResult<DataPoint> {
            let [x, y, z] = ["x", "y", "z"].map(|axis| molang.read(point, axis, default, importer));
            Ok([x?, y?, z?])
        };
        let points = key.objects("data_points")?;
        // In format 3, a key may hold its values itself.
        let arriving = read_point(points.first().copied().unwrap_or(key))?;
        let leaving = points.get(1).copied().map(read_point).transpose()?;
        let handle = |time: &str, value: &str, seconds: f64| -> ImportResult<Handle> {
            Ok(Handle {
                seconds: key.vector_or(time, DVec3::splat(seconds))?,
                value: key.vector_or(value, DVec3::ZERO)?,
            })
        };
        let handles = [
            handle("bezier_left_time", "bezier_left_value", -HANDLE_SECONDS)?,
            handle("bezier_right_time", "bezier_right_value", HANDLE_SECONDS)?,
        ];
        Ok(Self { t, interpolation, arriving, leaving, handles, easing: read_easing(key, importer) })
    }

    pub fn arriving(&self, t: f64) -> DVec3 {
        self.arriving.each_ref().map(|axis| axis.at(t)).into()
    }

    fn leaving(&self, t: f64) -> DVec3 {
        self.leaving.as_ref().unwrap_or(&self.arriving).each_ref().map(|axis| axis.at(t)).into()
    }

    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.arriving.iter().chain(self.leaving.iter().flatten())
    }
}

fn read_easing(key: Value, importer: &mut Importer) -> Option<Easing> {
    let name = key.word("easing");
    if matches!(&*name, "" | "linear") {
        return None;
    }
    let easing = Easing::named(&name);
    // GeckoLib has its own forms of these, which take arguments.
    if easing.is_none() || ["Back", "Elastic", "Bounce"].iter().any(|shape| name.ends_with(shape)) {
        importer.leave_out(OTHER_EASINGS, &name);
    }
    easing
}

#[derive(Default)]
pub struct Channel {
    /// In order of time.
    pub keys: Vec<Key>,
    /// A spline's first and last keys are then one.
    is_looping: bool,
}

impl Channel {
    pub fn new(mut keys: Vec<Key>, is_looping: bool) -> Self {
        keys.sort_by(|a, b| a.t.total_cmp(&b.t));
        Self { keys, is_looping }
    }

    /// Makes the curve run on from its last key to its first, in a cycle of this length.
    pub fn wrap(&mut self, duration: f64) {
        if let [first, .., last] = &self.keys[..] {
            let before = (first.t > 0.0).then(|| Key { t: (last.t - duration).min(0.0), ..last.clone() });
            let after = (last.t < duration).then(|| Key { t: first.t.max(0.0) + duration, ..first.clone() });
            self.keys.splice(..0, before);
            self.keys.extend(after);
        }
    }

    /// The times at which a span starts and ends.
    pub fn span_times(&self, span: usize) -> [f64; 2] {
        let (from, to) = self.ends(span);
        [from.map_or(f64::MIN, |key| key.t), to.map_or(f64::MAX, |key| key.t)]
    }

    fn ends(&self, span: usize) -> (Option<&Key>, Option<&Key>) {
        (span.checked_sub(1).map(|before| &self.keys[before]), self.keys.get(span))
    }

    /// The keys at a span's ends, and those beside them that a spline uses.
    pub fn expressions(&self, span: usize) -> impl Iterator<Item = &Expression> {
        let (from, to) = self.ends(span);
        [from, to].into_iter().chain(self.spline_neighbours(span)).flatten().flat_map(Key::expressions)
    }

    /// The values at a span's two ends, and how far the time is from one to the other.
    pub fn blend_at(&self, span: usize, t: f64) -> (DVec3, DVec3, f64) {
        let held = match self.ends(span) {
            (Some(from), Some(to)) if from.interpolation != Interpolation::Step && from.t < to.t => {
                return (from.leaving(t), to.arriving(t), (t - from.t) / (to.t - from.t));
            }
            (Some(from), _) => from.leaving(t),
            (None, to) => to.map_or(DVec3::ZERO, |to| to.arriving(t)),
        };
        (held, held, 0.0)
    }

    pub fn value_at(&self, span: usize, t: f64) -> DVec3 {
        let (start, end, share) = self.blend_at(span, t);
        let (Some(from), Some(to)) = self.ends(span) else { return start };
        match self.interpolation(span) {
            Interpolation::Step => start,
            Interpolation::Linear => {
                start + (end - start) * to.easing.map_or(share, |easing| easing.apply(share))
            }
            Interpolation::CatmullRom => {
                let [before, after] = self.spline_neighbours(span);
                let before = before.map_or(start, |key| key.leaving(t));
                catmull_rom([before, start, end, after.map_or(end, |key| key.arriving(t))], share)
            }
            Interpolation::Bezier => {
                let (right, left) = (from.handles[1], to.handles[0]);
                let share_of = |seconds: f64| (seconds / (to.t - from.t)).clamp(0.0, 1.0);
                DVec3::from(std::array::from_fn(|axis| {
                    let times =
                        [0.0, share_of(right.seconds[axis]), 1.0 - share_of(-left.seconds[axis]), 1.0];
                    let values = [start, start + right.value, end + left.value, end].map(|value| value[axis]);
                    bezier(values, parameter_at(times, share))
                }))
            }
        }
    }

    /// A step holds whatever follows it. Otherwise a curved key at either end curves the span.
    fn interpolation(&self, span: usize) -> Interpolation {
        match self.ends(span) {
            (Some(from), Some(to)) if from.interpolation != Interpolation::Step && from.t < to.t => {
                [Interpolation::CatmullRom, Interpolation::Bezier]
                    .into_iter()
                    .find(|&kind| from.interpolation == kind || to.interpolation == kind)
                    .unwrap_or(Interpolation::Linear)
            }
            _ => Interpolation::Step,
        }
    }

    /// The keys before and after a spline's span. It does not look past a jump.
    fn spline_neighbours(&self, span: usize) -> [Option<&Key>; 2] {
        if self.interpolation(span) != Interpolation::CatmullRom {
            return [None; 2];
        }
        let count = self.keys.len();
        let wraps = self.is_looping && count >= 3;
        let before = span.checked_sub(2).or(wraps.then_some(count - 2));
        let after = if span + 1 < count { Some(span + 1) } else { wraps.then_some(1) };
        [(span - 1, before), (span, after)].map(|(end, neighbour)| {
            if self.keys[end].leaving.is_some() { None } else { neighbour.map(|key| &self.keys[key]) }
        })
    }
}

/// Uniform: it takes no account of the keys' times.
fn catmull_rom([before, start, end, after]: [DVec3; 4], u: f64) -> DVec3 {
    let leaving = (end - before) / 2.0;
    let arriving = (after - start) / 2.0;
    start + (end - start) * (u * u * (3.0 - 2.0 * u)) + (leaving * (1.0 - u) - arriving * u) * (u * (1.0 - u))
}

fn bezier([a, b, c, d]: [f64; 4], u: f64) -> f64 {
    let v = 1.0 - u;
    a + 3.0 * u * v * (v * (b - a) + u * (c - a)) + u * u * u * (d - a)
}

/// Where a Bézier curve that rises from 0 to 1 reaches `share`.
fn parameter_at(curve: [f64; 4], share: f64) -> f64 {
    if share <= 0.0 || share >= 1.0 {
        return share;
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(low, high);
        if bezier(curve, middle) < share {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}
