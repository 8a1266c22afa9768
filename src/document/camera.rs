//! The camera and its keys.

use std::sync::Arc;

use glam::DVec3;

use super::field::*;
use super::scene::{FormatVersion, Label};
use super::time::FilmTime;
use super::{Framing, OutputSize, Style};
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, Report};
use crate::json::{Json, Type};

record! {
    /// The camera says where the film is seen from, and how it is drawn.
    #[derive(Clone, Default)]
    pub struct Camera as "camera" {
        /// Where the camera is and what it looks at, over time. With no keys, it frames the action by itself.
        "keys" => keys: Keyed<CameraKey>,
        /// A glTF file whose camera gives the keys, as `file.glb` or `file.glb#name`.
        "from" => from: Option<FileName>,
        /// The vertical field of view, in degrees. The default is `50`.
        "fov" => fov: Option<Fov>,
        /// The size of the output, in pixels or by a name. The view has the same shape. The default is `[640, 480]`.
        "size" => size: Option<OutputSize>,
        /// The retro look of the picture.
        "style" => style: Style = Style::default(),
        /// How the camera moves between keys.
        "ease" => ease: Ease = Ease::Smooth,
        /// The distance of the near plane, in metres. There is no far plane. The default is `0.05`.
        "near" => near: Option<NearDistance>,
        /// Makes the view orthographic, and gives its height in metres.
        "ortho" => ortho: Option<ViewHeight>,
        label: Group<Label>,
        format: Group<FormatVersion>,
        place: Option<Here>,
    }
}

impl Readable for Camera {
    const KIND: Kind = Kind::Camera;

    fn visit_inline(camera: &mut Arc<Self>, visitor: &mut dyn Visit, origin: Origin) {
        Arc::make_mut(camera).visit_fields(visitor, origin);
    }
}

record! {
    /// A camera key says where the camera is at one time.
    #[derive(Clone)]
    pub struct CameraKey as "cameraKey" {
        /// The key's time, in seconds. Only the first key may leave it out, and is then at 0.
        "t" => t: FilmTime<KeyTime>,
        /// Where the camera is, in metres. The default is the previous key's.
        "pos" => pos: Option<PointOrMarker>,
        /// What the camera looks at. The default is the previous key's.
        "look" => look: Option<Target>,
        /// The vertical field of view, in degrees. The default is the camera's.
        "fov" => fov: Option<Fov>,
        /// How the camera moves between this key and the next. The default is the camera's.
        "ease" => ease: Option<Ease>,
        /// Starts a new shot. The shot before holds until this instant.
        "cut" => cut: bool = false,
        /// Tilts the camera about its view axis, in degrees. Later keys keep the tilt, until a cut.
        "roll" => roll: Option<f64>,
        /// Shakes the camera with seeded noise, where 1 is about a hand-held camera. Later keys keep it, until a cut.
        "shake" => shake: Option<Shake>,
        /// An actor or prop that the camera follows. `pos` is then relative to it, and turns with it. A later key that
        /// gives `pos` must give `follow` again to keep following.
        "follow" => follow: Option<Reference>,
        /// How far the picture has faded at this key, where 1 is black, or all `fadeColor`. The default is `0`.
        "fade" => fade: Option<Share>,
        /// The colour that `fade` goes to. Later keys keep it, until one has neither this nor a `fade`. The default is `black`.
        "fadeColor" => fade_colour: Option<Colour>,
        /// Makes the key a `cut`, after which the old shot runs on, and blends into the new one over this many seconds.
        "dissolve" => dissolve: Option<Seconds<Positive>>,
        framing: Group<Framing>,
        place: Here,
    }
    check check_key;
}

impl Camera {
    pub fn walk(&mut self, visitor: &mut dyn Visit) {
        self.visit_fields(visitor, Origin::Scene);
    }
}

impl CameraKey {
    /// What it fades to, if that of the key before is `previous`.
    pub fn fade_colour_after(&self, previous: DVec3) -> DVec3 {
        let kept = if self.fade.is_some_and(|fade| fade > 0.0) { previous } else { DVec3::ZERO };
        self.fade_colour.map_or(kept, |colour| colour.as_dvec3())
    }

    pub fn from_json(json: Json, report: &mut Report) -> Option<Self> {
        Self::read(&mut Reader { report }, json)
    }
}

fn check_key(key: &mut CameraKey, reader: &mut Reader, members: &Members) {
    key.cut |= key.dissolve.is_some();
    if key.framing.is_given() {
        warn_of_idle_fields(key, reader, members);
    } else {
        check_direction(key, reader, members);
    }
}

/// A shot aims the camera itself, and with `pos` it does not choose where the camera stands.
fn warn_of_idle_fields(key: &CameraKey, reader: &mut Reader, members: &Members) {
    let mut idle = vec![("look", "the shot aims the camera")];
    if key.pos.is_some() {
        idle.extend(["angle", "move"].map(|name| (name, "`pos` places the camera")));
    } else {
        idle.push(("follow", "the shot follows what it frames"));
    }
    for (name, reason) in idle {
        if let Some(json) = members.get(name) {
            let finding = Finding::warning(Code::Overridden, format!("is not used, because {reason}"));
            reader.report.add_for_field(finding, &json);
        }
    }
}

fn check_direction(key: &CameraKey, reader: &mut Reader, members: &Members) {
    if let Some(PointOrMarker { marker: None, offset: position }) = key.pos
        && let Some(Target::Point(target)) = key.look
        && key.follow.is_none()
        && position == target
    {
        let finding =
            Finding::warning(Code::NoDirection, "looks at its own position, so it faces -Z instead");
        reader.report.add_for_field(finding.help("move `pos` away from `look`"), &members.owner);
    }
}

/// A strength, for which `true` is 1.
pub struct Shake;

impl Value for Shake {
    type Output = f64;

    fn shape() -> Shape {
        NotNegative::shape().or(Shape::Flag)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        match json.kind() {
            Type::Bool => bool::read(reader, json).map(f64::from),
            _ => NotNegative::read(reader, json),
        }
    }

    fn write(strength: &f64) -> Option<String> {
        f64::write(strength)
    }
}
