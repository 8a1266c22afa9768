//! `blank-frame`: a picture of one colour, or nearly black.

use std::mem;
use std::ops::Range;

use glam::Vec2;

use super::finding::FaultFinding;
use super::phrases::quoted_name;
use super::samples::{MIN_VISIBLE_PIXELS, SampledFilm, SampledFrame};
use super::seeing_advice;
use super::statistics::{middle, runs};
use super::why_unseen::{VisibilityProbe, is_drawn, target_at};
use crate::base::diagnostic::{Fault, decimal};
use crate::base::picture::Size;
use crate::draw::{DrawList, PostEffects};
use crate::json::Place;
use crate::render;
use crate::scene::Scene;

/// Colours look the same if no channel differs by more than this, out of 255.
const SAME_COLOUR_TOLERANCE: u8 = 4;
/// A colour looks black if no channel is above this, out of 255.
const MAX_DARK_LEVEL: u8 = 20;
/// A shorter blank is a flicker or a wipe.
const MIN_SECONDS: f64 = 0.5;
/// The values of `ambient` that are tried on a dark picture.
const AMBIENT_LEVELS: [f32; 3] = [0.3, 0.6, 1.0];

/// The way in which a picture is blank.
#[derive(Clone, Copy)]
pub enum Blank {
    OneColour([u8; 3]),
    Dark {
        brightest_level: u8,
    },
    /// This is a fault only if it holds for the whole film.
    FadedOut,
}

impl Blank {
    /// A title card is not blank. The list is left without the effects that would hide a blank picture, or make one.
    pub fn judge(scene: &Scene, list: &mut DrawList) -> Option<Self> {
        let post = mem::take(&mut list.post);
        if !post.captions.is_empty() {
            return None;
        }
        if post.fade >= 1.0 {
            return Some(Self::FadedOut);
        }
        list.post = PostEffects {
            fade: 0.0,
            colour_limit: None,
            dissolve: None,
            grade: None,
            bars: Vec2::ZERO,
            ..post
        };

        // A sixteenth of the pixels is enough to clear nearly every picture.
        let full_view = list.view;
        let Size { width, height } = full_view.resolution;
        list.view = full_view.resized(Size { width: width.div_ceil(4), height: height.div_ceil(4) });
        let is_suspect = Self::of_picture(scene, list).is_some();
        list.view = full_view;
        if is_suspect { Self::of_picture(scene, list) } else { None }
    }

    fn of_picture(scene: &Scene, list: &DrawList) -> Option<Self> {
        let picture = render::draw_once(&scene.assets, list);
        let pixels = picture.pixels();
        let first @ [r, g, b, _] = pixels[0];
        let differs =
            |pixel: &&[u8; 4]| pixel.iter().zip(first).any(|(a, b)| a.abs_diff(b) > SAME_COLOUR_TOLERANCE);
        if are_too_few_to_see(pixels.iter().filter(differs)) {
            return Some(Self::OneColour([r, g, b]));
        }
        // On a transparent background, a black shape is a silhouette.
        if list.post.is_transparent {
            return None;
        }
        let levels = pixels.iter().map(|&[r, g, b, _]| r.max(g).max(b));
        if !are_too_few_to_see(levels.clone().filter(|&level| level > MAX_DARK_LEVEL)) {
            return None;
        }
        Some(Self::Dark {
            brightest_level: levels.filter(|&level| level <= MAX_DARK_LEVEL).max().unwrap_or(0),
        })
    }

    fn is_dark(self) -> bool {
        match self {
            Self::OneColour(colour) => colour.iter().all(|&level| level <= MAX_DARK_LEVEL),
            Self::Dark { .. } | Self::FadedOut => true,
        }
    }

    fn in_words(self) -> String {
        match self {
            Self::OneColour([r, g, b]) => format!("the picture is all #{r:02x}{g:02x}{b:02x}"),
            Self::Dark { brightest_level } => {
                format!("the picture is nearly black, at {brightest_level} of 255 or less")
            }
            Self::FadedOut => "the picture is black".into(),
        }
    }
}

fn are_too_few_to_see(mut pixels: impl Iterator) -> bool {
    pixels.nth(MIN_VISIBLE_PIXELS as usize - 1).is_none()
}

pub fn check(film: &SampledFilm) -> Vec<FaultFinding> {
    let samples = &film.samples;
    let never_fades_in = samples.iter().all(|sample| matches!(sample.blank, Some(Blank::FadedOut)));
    let is_blank =
        |index: usize| samples[index].blank.is_some() && (never_fades_in || samples[index].camera.fade < 0.5);
    runs(samples.len(), 0, is_blank).iter().filter_map(|run| finding(film, run)).collect()
}

fn finding(film: &SampledFilm, run: &Range<usize>) -> Option<FaultFinding> {
    let span = film.span(run);
    if !film.lasts(&span, MIN_SECONDS) {
        return None;
    }
    let sample = &film.samples[middle(run)];
    let blank = sample.blank?;
    let BlankReason { cause, help, place } = why_blank(film, sample, blank);
    Some(FaultFinding {
        fault: Fault::BlankFrame,
        object: None,
        span,
        message: format!("{}: {cause}", blank.in_words()),
        help,
        place: place.or_else(|| film.scene.provenance.place.clone()),
    })
}

struct BlankReason {
    cause: String,
    help: String,
    place: Option<Place>,
}

fn why_blank(film: &SampledFilm, sample: &SampledFrame, blank: Blank) -> BlankReason {
    let scene = film.scene;
    let at_camera_key = |cause: &str, help: &str| BlankReason {
        cause: cause.into(),
        help: help.into(),
        place: scene.camera.key_at(sample.time()),
    };
    if matches!(blank, Blank::FadedOut) {
        return at_camera_key(
            "the camera's `fade` never lifts",
            "end the fade with a key that has no `fade`",
        );
    }
    let shown = sample.pixels.iter().filter(|&(_, &pixels)| pixels >= MIN_VISIBLE_PIXELS);
    let Some((&largest, &pixels)) = shown.max_by_key(|&(_, &pixels)| pixels) else {
        let cause = if scene.world.fog.is_some() {
            "nothing is in view on this side of the fog"
        } else {
            "nothing is in view"
        };
        return at_camera_key(cause, &showing_something(film, sample.time()));
    };
    let name = quoted_name(scene, largest);
    let fills_picture = pixels as usize * 20 > film.size.area() * 19;
    if blank.is_dark()
        && let Some(ambient) = enough_ambient(film, sample.time())
    {
        BlankReason {
            cause: format!("{name} is in view, but has too little light"),
            help: format!(
                "raise the world's `ambient` from {} to {ambient}",
                decimal(scene.world.ambient.into(), 2)
            ),
            place: scene.provenance.field(&["world"]).map(|world| world.field("ambient").unwrap_or(world)),
        }
    } else if fills_picture {
        let widening = if scene.camera.ortho.is_some() {
            "raise the camera's `ortho`"
        } else {
            "move the camera's `pos` back"
        };
        at_camera_key(&format!("{name} fills it"), &format!("{widening}, or move the camera past {name}"))
    } else {
        let backdrop = if scene.world.sky.is_some() { "`sky`" } else { "`background`" };
        BlankReason {
            cause: format!("{name} is in view, but is as good as the colour of what is around it"),
            help: format!("give the world a {backdrop} of another colour"),
            place: scene.objects[largest].provenance.place.clone(),
        }
    }
}

/// How to show what the camera looks at, or else the first object.
fn showing_something(film: &SampledFilm, t: f64) -> String {
    let scene = film.scene;
    let frame = scene.frame(t);
    let mut candidates = target_at(scene, t).into_iter().chain(scene.objects.keys());
    let Some(object) = candidates.find(|&object| is_drawn(scene, &frame, object)) else {
        return "the scene has nothing to draw then: add an actor or a prop, or keep one `visible`".into();
    };
    let reason = VisibilityProbe::new(film, t).why_hidden(object);
    format!("to show {}, {}", quoted_name(scene, object), seeing_advice::help(scene, object, &reason))
}

/// The least of `AMBIENT_LEVELS` with which the picture is not blank.
fn enough_ambient(film: &SampledFilm, t: f64) -> Option<f32> {
    AMBIENT_LEVELS.into_iter().filter(|&ambient| ambient > film.scene.world.ambient).find(|&ambient| {
        let (_, mut list) = film.draw_list(t);
        list.lighting.ambient = ambient;
        Blank::judge(film.scene, &mut list).is_none()
    })
}
