//! Fills in the camera's keys and resolves the names that it looks at.

use super::framing;
use super::objects::Cast;
use crate::diagnostic::{Finding, Report, listed, nearest, quoted};
use crate::format::document::{self, Look, Placed};
use crate::rig::Curve;
use crate::scene::{Camera, Target};

pub fn compile(camera: &document::Camera, cast: &Cast, report: &mut Report) -> Camera {
    let mut written: Vec<_> = camera.keys.iter().collect();
    written.sort_by(|a, b| (a.t + 0.0).total_cmp(&(b.t + 0.0)));
    let fov = camera.fov.unwrap_or(Camera::DEFAULT_FOV);

    let (mut position, mut look) = (Target::Automatic, Target::Automatic);
    let mut keys = Vec::new();
    for key in written {
        position = key.pos.map_or(position, Target::Point);
        look = match &key.look {
            Some(Look::Point(point)) => Target::Point(*point),
            Some(Look::Name(name)) => find_target(name, cast, report).unwrap_or(look),
            None => look,
        };
        keys.push((key.t, position, look, key.fov.unwrap_or(fov)));
    }
    if keys.is_empty() {
        keys.push((0.0, position, look, fov));
    }

    let placed_by_hand = position != Target::Automatic;
    let needs_framing = keys[0].1 == Target::Automatic || keys[0].2 == Target::Automatic;
    const SOME: &str = "there is at least one key";
    Camera {
        position: Curve::new(keys.iter().map(|key| (key.0, key.1)), camera.ease).expect(SOME),
        look: Curve::new(keys.iter().map(|key| (key.0, key.2)), camera.ease).expect(SOME),
        fov: Curve::new(keys.iter().map(|key| (key.0, key.3)), camera.ease).expect(SOME),
        has_keys: !camera.keys.is_empty(),
        lens: fov,
        near: camera.near.or(placed_by_hand.then_some(Camera::DEFAULT_NEAR)),
        subjects: if needs_framing && !report.has_errors() { framing::subjects(cast) } else { Vec::new() },
    }
}

/// An actor or prop, else `actor/bone`, else the first actor's bone of that name.
fn find_target(look: &Placed<String>, cast: &Cast, report: &mut Report) -> Option<Target> {
    let name = look.value.as_str();
    let objects = || cast.objects.iter().enumerate();
    let bone_of = |object: usize, bone: &str| {
        Some((object, Target::Bone { object, bone: cast.rigs[object].as_ref()?.names.exact(bone)? }))
    };
    let mut fits: Vec<_> =
        objects().filter(|(_, o)| o.name == name).map(|(i, _)| (i, Target::Object(i))).collect();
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
        if cast.rigs.iter().all(Option::is_some) {
            report.add(unknown_target(name, cast), &look.place);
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
        report.add(Finding::note("ambiguous-look", message).help(help), &look.place);
    }
    Some(target)
}

fn unknown_target(name: &str, cast: &Cast) -> Finding {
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
        "unknown-look",
        format!("`look` is {}, which is not an actor, a prop or a bone", quoted(name)),
    )
    .help(format!("give a point, a name or \"actor/bone\"; the actors and props are {known}"))
    .suggest(suggestion.as_deref())
}
