//! Which overlays are on, and the ones that are lines and words: bones, paths, markers, what is being edited, and the heat map's legend.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use glam::{DAffine3, DVec3};

use super::app::App;
use super::picking::light_position;
use super::surface_overlays::HEAT;
use crate::base::diagnostic::printable;
use crate::base::math::Bounds;
use crate::edit::Item;
use crate::eval::CameraState;
use crate::scene::{ModelPose, Scene};

pub const BONE_COLOUR: Color32 = Color32::from_rgb(255, 214, 90);
pub const PATH_COLOUR: Color32 = Color32::from_rgb(110, 230, 150);
pub const CAMERA_COLOUR: Color32 = Color32::from_rgb(120, 190, 255);
const MARKER_COLOUR: Color32 = Color32::from_rgb(240, 150, 240);
/// More names than this cannot be read anyway.
const MOST_NAMES: usize = 200;
/// The camera's path is drawn as this many straight pieces.
const CAMERA_PIECES: u32 = 200;

/// Kept by name, so that it survives a reload that adds or moves bones.
pub struct ChosenBone {
    pub actor: usize,
    pub name: String,
}

#[derive(Default)]
pub struct Overlays {
    pub bones: bool,
    pub wireframe: bool,
    pub paths: bool,
    /// The bone whose weights show.
    pub chosen: Option<ChosenBone>,
}

impl Overlays {
    /// The chosen bone's object and its index there, if this scene has it.
    pub fn chosen_in(&self, scene: &Scene) -> Option<(usize, usize)> {
        let ChosenBone { actor, name } = self.chosen.as_ref()?;
        Some((*actor, scene.objects.get(*actor)?.bones().iter().position(|bone| bone.name == *name)?))
    }
}

/// Draws things of the world over the picture.
struct Pen<'a> {
    painter: &'a Painter,
    picture: Rect,
    shot: CameraState,
    to_camera: DAffine3,
    /// Where words are already.
    labels: Vec<Rect>,
}

impl Pen<'_> {
    fn project(&self, camera: DVec3) -> Pos2 {
        let offset = camera.truncate() / self.shot.ortho.map_or(-camera.z, |_| 1.0) / self.shot.half_height()
            * f64::from(self.picture.height())
            / 2.0;
        self.picture.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    fn visible(&self, world: DVec3) -> Option<Pos2> {
        let camera = self.to_camera.transform_point3(world);
        Some(self.project(camera)).filter(|at| -camera.z >= self.shot.near && self.picture.contains(*at))
    }

    fn line(&self, ends: [DVec3; 2], colour: Color32) {
        let [a, b] = ends.map(|end| self.to_camera.transform_point3(end));
        let ((nearer, farther), plane) = (if a.z > b.z { (a, b) } else { (b, a) }, -self.shot.near);
        if farther.z < plane && nearer.is_finite() && farther.is_finite() {
            let nearer = if nearer.z > plane {
                farther.lerp(nearer, (plane - farther.z) / (nearer.z - farther.z))
            } else {
                nearer
            };
            let ends = [self.project(nearer), self.project(farther)];
            self.painter.line_segment(ends, Stroke::new(3.5, Color32::from_black_alpha(150)));
            self.painter.line_segment(ends, Stroke::new(1.5, colour));
        }
    }

    fn dot(&self, world: DVec3, colour: Color32) {
        self.visible(world).map(|at| self.painter.circle(at, 3.0, colour, Stroke::new(1.0, Color32::BLACK)));
    }

    /// Beside the point, or else below it, or else not at all: never over other words.
    fn label(&mut self, world: DVec3, text: &str, colour: Color32) {
        let Some(at) = self.visible(world).filter(|_| self.labels.len() < MOST_NAMES) else { return };
        let words = self.painter.layout_no_wrap(printable(text), FontId::proportional(11.0), colour);
        let sides = [
            (Align2::LEFT_CENTER, vec2(7.0, 0.0)),
            (Align2::RIGHT_CENTER, vec2(-7.0, 0.0)),
            (Align2::LEFT_TOP, vec2(5.0, 5.0)),
            (Align2::RIGHT_TOP, vec2(-5.0, 5.0)),
        ];
        let mut places = sides.into_iter().map(|(side, gap)| side.anchor_size(at + gap, words.size()));
        if let Some(place) = places.find(|place| !self.labels.iter().any(|other| other.intersects(*place))) {
            self.painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(170));
            self.painter.galley(place.min, words, colour);
            self.labels.push(place);
        }
    }
}

pub fn paint(painter: &Painter, picture: Rect, app: &App, scene: &Scene) {
    let (shot, t, chosen) = (app.shot(scene), app.transport.time(scene), app.overlays.chosen_in(scene));
    let mut pen = Pen { painter, picture, shot, to_camera: shot.world_to_camera(), labels: Vec::new() };
    if let Some((object, bone)) = chosen {
        legend(painter, picture, &scene.objects[object].bones()[bone].name);
    }
    if app.overlays.paths {
        paths(&mut pen, scene);
        if app.free_shot.is_some() {
            camera_path(&mut pen, scene, t);
        }
    }
    if app.overlays.bones {
        bones(&mut pen, scene, t, chosen);
    }
    if app.editing.is_on {
        handles(&mut pen, scene, t, app.editing.editor.chosen.as_ref());
    }
    for marker in scene.markers.iter().filter(|_| app.overlays.paths || app.editing.is_on) {
        pen.dot(marker.position, MARKER_COLOUR);
        pen.label(marker.position, &format!("@{}", marker.name), MARKER_COLOUR);
    }
}

/// A dot for each light, which has nothing else to click on, and a box around what is chosen.
fn handles(pen: &mut Pen, scene: &Scene, t: f64, chosen: Option<&Item>) {
    let light = chosen.and_then(|item| item.light_in(scene));
    (0..scene.lights.len()).for_each(|own| pen.dot(light_position(scene, own, t), BONE_COLOUR));
    let around_object = |object: usize| {
        let bounds = scene.troupe().posed_bounds(object, &scene.assets, t, &mut ModelPose::default())?;
        Some((bounds, scene.troupe().placement(object, t)))
    };
    let around_light = |light| {
        (
            Bounds { min: DVec3::splat(-0.15), max: DVec3::splat(0.15) },
            DAffine3::from_translation(light_position(scene, light, t)),
        )
    };
    let Some((bounds, placement)) =
        chosen.and_then(|item| around_object(item.object_in(scene)?)).or(light.map(around_light))
    else {
        return;
    };
    let corners: Vec<_> = bounds.corners().map(|corner| placement.transform_point3(corner)).collect();
    for (corner, axis) in (0..8)
        .flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis)))
        .filter(|(corner, axis)| corner & axis == 0)
    {
        pen.line([corners[corner], corners[corner | axis]], Color32::WHITE);
    }
}

fn bones(pen: &mut Pen, scene: &Scene, t: f64, chosen: Option<(usize, usize)>) {
    let (mut room, mut joints) = (ModelPose::default(), Vec::new());
    for (index, object) in scene.objects.iter().enumerate() {
        let heads = scene.troupe().bone_heads(index, t, &mut room);
        for (bone, (details, &head)) in object.bones().iter().zip(&heads).enumerate() {
            details.parent.inspect(|&parent| pen.line([heads[parent], head], BONE_COLOUR));
            joints.push((head, &details.name, chosen == Some((index, bone))));
        }
    }
    // The chosen bone's name has first claim on the space.
    joints.sort_by_key(|&(_, _, is_chosen)| !is_chosen);
    let colour = |is_chosen| if is_chosen { Color32::WHITE } else { BONE_COLOUR };
    joints.iter().for_each(|&(head, _, is_chosen)| pen.dot(head, colour(is_chosen)));
    joints.iter().for_each(|&(head, name, is_chosen)| pen.label(head, name, colour(is_chosen)));
}

fn paths(pen: &mut Pen, scene: &Scene) {
    let mut drawn: Vec<&[_]> = Vec::new();
    for path in
        scene.objects.iter().filter(|object| object.stage.is_none()).filter_map(|object| object.path.as_ref())
    {
        // An actor and its shadow, say, share one.
        if drawn.contains(&path.keys()) {
            continue;
        }
        drawn.push(path.keys());
        path.keys().windows(2).for_each(|pair| pen.line([pair[0].1, pair[1].1], PATH_COLOUR));
        for &(t, position) in path.keys() {
            pen.dot(position, PATH_COLOUR);
            pen.label(position, &format!("{} s", (t * 100.0).round() / 100.0), PATH_COLOUR);
        }
    }
}

fn camera_path(pen: &mut Pen, scene: &Scene, now: f64) {
    let mut room = ModelPose::default();
    let mut at = |t| CameraState::at(scene, t, &mut room);
    let times = (0..=CAMERA_PIECES).map(|i| scene.duration() * f64::from(i) / f64::from(CAMERA_PIECES));
    let mut points: Vec<_> = times.map(|t| at(t).position).collect();
    points.dedup();
    points.windows(2).for_each(|pair| pen.line([pair[0], pair[1]], CAMERA_COLOUR));
    scene.camera.position.times().for_each(|t| pen.dot(at(t).position, CAMERA_COLOUR));
    let shot = at(now);
    // From its own place, the camera would be a smear across the picture.
    if shot.position != pen.shot.position {
        pen.line([shot.position, shot.look], CAMERA_COLOUR.gamma_multiply(0.6));
        pen.dot(shot.position, Color32::WHITE);
        pen.label(shot.position, "camera", CAMERA_COLOUR);
    }
}

fn legend(painter: &Painter, picture: Rect, bone: &str) {
    const SWATCH: f32 = 16.0;
    let words = painter.layout_no_wrap(
        format!("{}: 0 to 1", printable(bone)),
        FontId::proportional(11.0),
        Color32::WHITE,
    );
    let size = vec2(words.size().x + 6.0 + SWATCH * HEAT.len() as f32, words.size().y);
    let place = Align2::LEFT_BOTTOM.anchor_size(picture.left_bottom() + vec2(8.0, -8.0), size);
    painter.rect_filled(place.expand(4.0), 3.0, Color32::from_black_alpha(190));
    painter.galley(place.min, words, Color32::WHITE);
    for (from_right, [r, g, b, _]) in (1u8..).zip(HEAT.into_iter().rev()) {
        let corner = place.right_top() - vec2(SWATCH * f32::from(from_right), 0.0);
        painter.rect_filled(
            Rect::from_min_size(corner, vec2(SWATCH, size.y)),
            0.0,
            Color32::from_rgb(r, g, b),
        );
    }
}
