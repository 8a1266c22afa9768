//! `blank-frame`: a picture of one colour, or nearly black.

use super::notes::{Note, name, runs};
use super::viewing::{LEAST_PIXELS, Viewing};
use crate::base::diagnostic::{Fault, decimal};
use crate::base::picture::Size;
use crate::draw::{DrawList, PostEffects};
use crate::render;
use crate::scene::Scene;

/// Of 255: colours that are this close look the same, and one with no channel above `DARK` looks black.
const ALIKE: u8 = 4;
const DARK: u8 = 20;
/// A shorter blank, in seconds, is a flicker or a wipe.
const SHORTEST: f64 = 0.5;

#[derive(Clone, Copy)]
pub enum Blank {
    Plain([u8; 3]),
    /// The brightest channel.
    Dark(u8),
    /// Only if the whole film is.
    Faded,
}

impl Blank {
    /// The list loses its grade. A title card is not blank.
    pub fn judge(scene: &Scene, list: &mut DrawList) -> Option<Self> {
        let grade = std::mem::take(&mut list.grade);
        if !grade.captions.is_empty() {
            return None;
        } else if grade.fade >= 1.0 {
            return Some(Self::Faded);
        }
        list.grade = PostEffects { fade: 0.0, colours: None, ..grade };
        // Nearly every picture can be cleared by a sixteenth of its pixels.
        let (view, Size { width, height }) = (list.view, list.view.resolution);
        list.view = view.resized(Size { width: width.div_ceil(4), height: height.div_ceil(4) });
        let suspected = Self::of(scene, list);
        list.view = view;
        suspected.and_then(|_| Self::of(scene, list))
    }

    fn of(scene: &Scene, list: &DrawList) -> Option<Self> {
        let picture = render::draw_once(&scene.assets, list);
        let pixels = picture.pixels();
        let are_few = |test: &dyn Fn(&[u8; 4]) -> bool| {
            pixels.iter().filter(|pixel| test(pixel)).nth(LEAST_PIXELS as usize - 1).is_none()
        };
        let brightness = |&[r, g, b, _]: &[u8; 4]| r.max(g).max(b);
        let first @ [r, g, b, _] = pixels[0];
        if are_few(&|pixel| pixel.iter().zip(first).any(|(own, other)| own.abs_diff(other) > ALIKE)) {
            return Some(Self::Plain([r, g, b]));
        }
        // Against nothing, a black shape is a silhouette.
        (!list.grade.is_transparent && are_few(&|pixel| brightness(pixel) > DARK))
            .then(|| Self::Dark(pixels.iter().map(brightness).filter(|&own| own <= DARK).max().unwrap_or(0)))
    }
}

pub fn check(viewing: &Viewing) -> Vec<Note> {
    let (scene, glimpses) = (viewing.scene, &viewing.glimpses);
    let is_all_faded = glimpses.iter().all(|glimpse| matches!(glimpse.blank, Some(Blank::Faded)));
    let is_blank =
        |index: usize| glimpses[index].blank.is_some() && (is_all_faded || glimpses[index].shot.fade < 0.5);
    let note = |run: std::ops::Range<usize>| {
        let span = Some(viewing.span(&run)).filter(|span| viewing.lasts(span, SHORTEST))?;
        let middle = &glimpses[run.start.midpoint(run.end)];
        let (blank, largest) = (middle.blank?, middle.pixels.iter().max_by_key(|(_, pixels)| **pixels));
        let looks = match blank {
            Blank::Plain([r, g, b]) => format!("the picture is all #{r:02x}{g:02x}{b:02x}"),
            Blank::Dark(most) => format!("the picture is nearly black, at {most} of 255 or less"),
            Blank::Faded => "the picture is black".to_owned(),
        };
        let key = scene.camera.key_at(middle.t());
        let is_dark = !matches!(blank, Blank::Plain(colour) if colour.iter().any(|&channel| channel > DARK));
        let (cause, help, place) = match (blank, largest) {
            (Blank::Faded, _) => (
                "the camera's `fade` never lifts".to_owned(),
                "add a later key without `fade`".to_owned(),
                key,
            ),
            (_, None) if scene.world.fog.is_some() => (
                "nothing is in view on this side of the fog".into(),
                "point the camera's `look` at an actor, or move the end of `fog` beyond it".into(),
                key,
            ),
            (_, None) => (
                "nothing is in view".into(),
                "point the camera's `look` at an actor, by its name".into(),
                key,
            ),
            (_, Some((&object, _))) if is_dark && scene.world.ambient < 0.3 => (
                format!("{} is in view, but has too little light", name(scene, object)),
                format!(
                    "raise `ambient` from {} to 0.3, turn `sun` toward the camera, or add a light",
                    decimal(scene.world.ambient.into(), 2)
                ),
                scene.origin.field(&["world"]).map(|world| world.field("ambient").unwrap_or(world)),
            ),
            (_, Some((&object, &pixels))) if pixels as usize * 20 > viewing.size.area() * 19 => (
                format!("{} fills it", name(scene, object)),
                "move the camera's `pos` back, or to the other side of it".into(),
                key,
            ),
            (_, Some((&object, _))) => (
                format!(
                    "{} is in view, but is as good as the colour of what is around it",
                    name(scene, object)
                ),
                "change its `color`, or the `background`".into(),
                scene.objects[object].origin.place.clone(),
            ),
        };
        let (message, place) = (format!("{looks}: {cause}"), place.or_else(|| scene.origin.place.clone()));
        Some(Note { fault: Fault::BlankFrame, object: None, span, message, help, place })
    };
    runs(glimpses.len(), 0, is_blank).into_iter().filter_map(note).collect()
}
