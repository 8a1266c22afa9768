//! Resolves the names of actors, props and bones.

use crate::base::diagnostic::{Code, Finding, Report, listed, nearest, quoted};
use crate::compile::build::objects::ObjectTable;
use crate::document;
use crate::document::PointOrMarker;
use crate::json::Located;
use crate::scene::Target;

/// `field` is the one that holds it, for messages.
pub fn resolve(
    look: &document::Target,
    field: &str,
    cast: &ObjectTable,
    report: &mut Report,
) -> Option<Target> {
    match look {
        document::Target::Point(point) => Some(Target::Point(*point)),
        document::Target::Name(name) => match PointOrMarker::parse(&name.value, &name.place) {
            Some(spot)
                if !cast.objects.iter().any(|object| name.value.split('/').next() == Some(&object.name)) =>
            {
                Some(Target::Point(cast.markers.locate(&spot, report)))
            }
            _ => find(name, field, cast, report),
        },
    }
}

/// An actor or prop, else `actor/bone`, else the first actor's bone of that name.
pub fn find(look: &Located<String>, field: &str, cast: &ObjectTable, report: &mut Report) -> Option<Target> {
    let name = look.value.as_str();
    let objects = || cast.objects.iter().enumerate();
    let bone_of = |object: usize, bone: &str| {
        Some((object, Target::Bone { object, bone: cast.rigs[object].as_ref()?.bone(bone)? }))
    };
    let named = cast.by_name.get(name).into_iter().flatten();
    let mut fits: Vec<_> = named.map(|&i| (i, Target::Object(i))).collect();
    if fits.is_empty() {
        fits.extend(
            objects().filter_map(|(i, o)| bone_of(i, name.strip_prefix(&o.name)?.strip_prefix('/')?)),
        );
    }
    if fits.is_empty() {
        fits.extend(objects().filter_map(|(i, _)| bone_of(i, name)));
    }

    let Some(&(first, target)) = fits.first() else {
        // A skeleton that could not be read may well have the bone.
        if cast.rigs.iter().all(Option::is_some) && !cast.markers.is_incomplete {
            report.add(unknown_target(name, field, cast), &look.place);
        }
        return None;
    };
    if fits.len() > 1 {
        let owner = &cast.objects[first].name;
        let help = match target {
            Target::Bone { .. } if !name.contains('/') => {
                format!("write {} to choose", quoted(&format!("{owner}/{name}")))
            }
            _ => "give each actor and prop its own `name`".to_owned(),
        };
        let message = format!(
            "{} fits {} actors or props; the first, {}, is used",
            quoted(name),
            fits.len(),
            quoted(owner)
        );
        report.add(Finding::note(Code::AmbiguousLook, message).help(help), &look.place);
    }
    Some(target)
}

fn unknown_target(name: &str, field: &str, cast: &ObjectTable) -> Finding {
    let objects = || cast.objects.iter().map(|object| object.name.as_str());
    let suggestion = match name.split_once('/') {
        None => {
            let bones = cast.objects.iter().flat_map(|object| object.bones()).map(|bone| bone.name.as_str());
            nearest(name, objects().chain(bones)).map(str::to_owned)
        }
        Some((owner, bone)) => nearest(owner, objects()).and_then(|owner| {
            let bones = cast.objects.iter().find(|object| object.name == owner)?.bones();
            Some(format!("{owner}/{}", nearest(bone, bones.iter().map(|bone| bone.name.as_str()))?))
        }),
    };
    let known = if cast.objects.is_empty() { "none".to_owned() } else { listed(objects()) };
    Finding::error(
        Code::UnknownLook,
        format!("`{field}` is {}, which is not an actor, a prop or a bone", quoted(name)),
    )
    .help(format!("give a name or \"actor/bone\"; the actors and props are {known}"))
    .suggest(suggestion.as_deref())
}
