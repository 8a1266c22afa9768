//! Reads a prop's `array`. Counts its copies before they are made, and says where each stands.

use glam::{DVec3, IVec3};

use crate::base::diagnostic::{Code, Finding, Report};
use crate::base::limits;
use crate::document;
use crate::scene::Object;

/// With the prop itself. It is 1 without an `array`.
pub fn count(prop: &document::Object) -> usize {
    let counts = prop.array.as_ref().map_or([1; 3], |array| array.count.to_array());
    counts.into_iter().fold(1, |product: usize, count| product.saturating_mul(count as usize))
}

/// Whether the arrays are within the limit. If not, the report says so.
pub fn admit(props: &[document::Object], report: &mut Report) -> bool {
    let (mut total, mut key_values): (usize, usize) = (0, 0);
    for prop in props {
        let Some(array) = &prop.array else { continue };
        total = total.saturating_add(count(prop));
        if total > limits::ARRAY_COPIES {
            let message =
                format!("this makes {total} copies, over the limit of {} in a scene", limits::ARRAY_COPIES);
            report.add(Finding::error(Code::Limit, message).help("lower its `count`"), &array.place);
            return false;
        }
        key_values = key_values.saturating_add(count(prop).saturating_mul(prop.path.value_count()));
        if key_values > limits::ARRAY_KEY_VALUES {
            let message = format!(
                "the paths of the copies have {key_values} keyed values, over the limit of {} in a scene",
                limits::ARRAY_KEY_VALUES
            );
            let help = "give the `path` to one prop, and `attach` the array to that";
            report.add(Finding::error(Code::Limit, message).help(help), &array.place);
            return false;
        }
    }
    true
}

/// The offset of each copy from the prop, along the prop's own axes. X changes fastest, and then Z.
pub fn offsets(
    written: &document::Object,
    prop: &Object,
    report: &mut Report,
) -> impl Iterator<Item = DVec3> + use<> {
    let model_size = prop.body.rest_bounds.map_or(DVec3::ZERO, |bounds| bounds.max - bounds.min);
    let size = model_size * prop.fit_scale() * written.scale.unwrap_or(DVec3::ONE).abs();
    let (counts, step) =
        written.array.as_ref().map_or((IVec3::ONE, size), |array| (array.count, array.step.unwrap_or(size)));
    if let Some(array) = &written.array
        && (counts.cmpgt(IVec3::ONE) & step.cmpeq(DVec3::ZERO)).any()
    {
        let finding =
            Finding::warning(Code::Overridden, "some copies are in the same place, because their step is 0");
        report.add(finding.help("give a `step` along each axis whose `count` is over 1"), &array.place);
    }
    (1..counts.element_product()).map(move |index| {
        IVec3::new(index % counts.x, index / (counts.x * counts.z), index / counts.x % counts.z).as_dvec3()
            * step
    })
}
