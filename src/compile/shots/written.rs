//! Reads the camera's keys and the `shot` beats, and says which of them governs each stretch of the film.

use std::ops::Range;

use super::Action;
use super::samples::INSTANT;
use super::shot::{Angle, Composition, Shot, Source, Subject};
use super::stage::{Stage, View};
use crate::anim::Ease;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::ObjectId;
use crate::compile::link::targets;
use crate::document::{self, CameraKey, Framing, ShotSize};
use crate::json::{Located, Place};
use crate::scene::{Camera, Target, Verb};

/// The cost of showing a subject in full, where there is no room for the wide shot that was asked for.
const NOT_WIDE: f64 = 3.0;
/// A subject whose path jumps by this share of its size is cut to.
const MIN_JUMP: f64 = 0.5;

pub enum Stretch {
    /// The key of this index, with its own `pos` or `look`.
    Key(usize),
    Shot(Shot),
    Automatic(Range<f64>),
}

/// A key or a `shot` beat, by its index.
#[derive(Clone, Copy)]
enum Cue {
    Key(usize),
    Beat(usize),
}

struct Reader<'a> {
    camera: &'a document::Camera,
    action: &'a Action<'a>,
    stage: &'a Stage<'a>,
    report: &'a mut Report,
    /// Each with its start. Their spans end where they start, until all are known.
    stretches: Vec<(f64, Stretch)>,
}

/// Whether a key says where the camera is. Any other only fades, rolls, shakes or zooms the shot that it falls in.
pub fn places_camera(key: &CameraKey) -> bool {
    key.pos.is_some() || key.look.is_some() || key.follow.is_some() || key.framing.is_given()
}

/// In order of time. No automatic stretch is under `shortest` seconds, unless it is the whole film.
pub fn stretches(
    camera: &document::Camera,
    action: &Action,
    stage: &Stage,
    shortest: f64,
    report: &mut Report,
) -> Vec<Stretch> {
    let mut cues =
        Vec::from_iter(camera.keys.iter().enumerate().map(|(index, key)| (key.t + 0.0, Cue::Key(index))));
    let shot_beats = action.beats.iter().enumerate().filter(|(_, beat)| beat.verb == Verb::Shot);
    cues.extend(shot_beats.map(|(index, beat)| (beat.span.start, Cue::Beat(index))));
    cues.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut reader = Reader { camera, action, stage, report, stretches: Vec::new() };
    let is_filmed = !action.beats.is_empty() && !stage.actors.is_empty();
    // When automatic cutting next takes over.
    let mut release = is_filmed.then_some(0.0);
    for (t, cue) in cues {
        if let Some(start) = release.take_if(|start| *start <= t) {
            reader.stretches.push((start, Stretch::Automatic(start..start)));
        }
        match cue {
            Cue::Key(index) => {
                reader.add_key(index);
                if places_camera(&camera.keys[index]) {
                    release = None;
                }
            }
            Cue::Beat(index) => release = reader.add_beat(index).map(|end| end.max(t + shortest)),
        }
    }
    reader.stretches.extend(release.map(|start| (start, Stretch::Automatic(start..start))));
    with_spans(reader.stretches, action.end(), shortest)
        .into_iter()
        .flat_map(|stretch| cut_at_jumps(stage, stretch))
        .collect()
}

impl Reader<'_> {
    fn add_key(&mut self, index: usize) {
        let camera = self.camera;
        let key = &camera.keys[index];
        let source = Source::Key(key.ease.unwrap_or(camera.ease));
        let previous = match self.stretches.last() {
            Some((_, Stretch::Shot(shot))) => Some(shot.clone()),
            _ => None,
        };
        let is_in_made_shot =
            matches!(self.stretches.last(), Some((_, Stretch::Shot(_) | Stretch::Automatic(_))));
        if key.framing.is_given() {
            let subjects = previous.as_ref().map(|shot| shot.subjects().to_vec());
            let Some(mut shot) = self.shot(&key.framing, subjects, key.t, source, &key.place) else { return };
            shot.fov = key.fov.or(camera.fov);
            shot.position = position(key, self.action, self.report);
            shot.is_cut = key.cut || is_in_made_shot && !previous.is_some_and(|shot| shot.can_move_on());
            self.stretches.push((key.t, Stretch::Shot(shot)));
        } else if places_camera(key) || !is_in_made_shot {
            self.stretches.push((key.t, Stretch::Key(index)));
        }
    }

    /// Gives the time at which someone who is not in the shot takes the camera away.
    fn add_beat(&mut self, index: usize) -> Option<f64> {
        let action = self.action;
        let beat = &action.beats[index];
        let written = &action.written_beats[index];
        let is_of_everyone = written.framing.size == Some(ShotSize::Wide) && written.who.is_none();
        let later = &action.beats[index + 1..];
        let who = beat.who.or_else(|| later.iter().find_map(|beat| beat.who)).filter(|_| !is_of_everyone);
        let mut shot = self.shot(
            &written.framing,
            who.map(|who| vec![who.into()]),
            beat.span.start,
            Source::Beat,
            &beat.place,
        )?;
        shot.fov = self.camera.fov;

        let until_next_shot = later.iter().take_while(|beat| beat.verb != Verb::Shot);
        let mut lasting =
            until_next_shot.filter(|later| later.span.end > beat.span.start && !later.span.is_empty());
        let first_end = lasting.next().map(|first| first.span.end);
        let is_outside = |who: ObjectId| shot.subjects().iter().all(|subject| subject.object != who);
        let release = first_end.and_then(|first_end| {
            let mut acts = lasting
                .filter(|beat| !matches!(beat.verb, Verb::Wait | Verb::Look) && beat.span.end > first_end);
            Some(acts.find(|beat| beat.who.is_some_and(is_outside))?.span.start.max(first_end))
        });
        self.stretches.push((beat.span.start, Stretch::Shot(shot)));
        release
    }

    /// Without `frame`, it shows `usual`, or else the actors, or else the scene's own props.
    fn shot(
        &mut self,
        framing: &Framing,
        usual: Option<Vec<Subject>>,
        t: f64,
        source: Source,
        place: &Place,
    ) -> Option<Shot> {
        let stage = self.stage;
        let over = match &framing.over {
            Some(name) => Some(self.over(name)?),
            None => None,
        };
        let found = Vec::from_iter(framing.subjects.iter().map(|name| self.subject(name)));
        let found: Vec<(Subject, bool)> = found.into_iter().collect::<Option<_>>()?;
        let mut subjects = Vec::from_iter(found.iter().map(|&(subject, _)| subject));
        if subjects.is_empty() {
            let is_not_over = |subject: &Subject| Some(subject.object) != over;
            let actors = Vec::from_iter(stage.actors.iter().map(|&actor| Subject::from(actor)));
            let props = Vec::from_iter(
                stage.objects.keys().filter(|&id| !stage.objects[id].is_in_set()).map(Subject::from),
            );
            let mut choices = usual
                .into_iter()
                .chain([actors, props])
                .map(|all| Vec::from_iter(all.into_iter().filter(is_not_over)));
            subjects = choices.find(|choice| !choice.is_empty()).unwrap_or_default();
        }
        if subjects.is_empty() {
            let finding = Finding::error(
                Code::MissingField,
                "the shot has no `frame`, and there is nothing for it to show",
            );
            self.report.add(finding.help("name an actor or a prop in `frame`"), place);
            return None;
        }
        if let Some(name) = &framing.over
            && subjects.iter().any(|subject| Some(subject.object) == over)
        {
            let finding =
                Finding::error(Code::BadValue, format!("is {}, who is also in `frame`", quoted(&name.value)));
            self.report
                .add_for_field(finding.help("name the actor whose back is to the camera"), &name.place);
            return None;
        }
        if stage.ortho.is_some() && framing.size.is_some() {
            let finding =
                Finding::note(Code::Overridden, "cannot change the size of the picture, which `ortho` fixes");
            self.report.add_for_field(finding, &place.field("shot"));
        }

        let size = framing.size.unwrap_or(match subjects[..] {
            [_] if found.first().is_some_and(|&(_, is_head)| is_head) => ShotSize::Close,
            [only] if only.bone.is_none() && stage.objects[only.object].is_actor() => ShotSize::Medium,
            _ => ShotSize::Full,
        });
        let mut compositions = vec![Composition { over, ..Composition::new(subjects, size, 0.0) }];
        if let Some(angle) = framing.angle {
            compositions[0].angle = Angle::Given(angle);
        }
        if size == ShotSize::Wide {
            compositions.push(Composition {
                size: ShotSize::Full,
                cost: NOT_WIDE,
                ..compositions[0].clone()
            });
        }
        let mut shot = Shot::new(t..t, compositions, source, place.clone());
        shot.movement = framing.movement.as_ref().map(|movement| movement.value);
        Some(shot)
    }

    /// An actor's head stands for the actor, and the flag says so.
    fn subject(&mut self, name: &Located<String>) -> Option<(Subject, bool)> {
        let target = targets::find(name, "frame", self.action.table, self.report)?;
        let object = target.object()?;
        let Target::Bone { bone, .. } = target else { return Some((object.into(), false)) };
        let is_head =
            self.stage.proportions(object).is_some_and(|proportions| proportions.head_bone() == bone);
        Some((Subject { object, bone: (!is_head).then_some(bone) }, is_head))
    }

    fn over(&mut self, name: &Located<String>) -> Option<ObjectId> {
        let object = targets::find(name, "over", self.action.table, self.report)?.object()?;
        if !self.stage.objects[object].is_actor() {
            let finding =
                Finding::error(Code::BadValue, format!("is {}, which is not an actor", quoted(&name.value)));
            self.report.add_for_field(
                finding.help("to show a prop with the subject, list both in `frame`"),
                &name.place,
            );
            return None;
        }
        Some(object)
    }
}

impl Shot {
    /// Whether the camera moves from it to a following key that has no `cut`.
    pub fn can_move_on(&self) -> bool {
        matches!(self.source, Source::Key(ease) if ease != Ease::Step)
    }
}

/// A key's `pos`, with its `follow`.
fn position(key: &CameraKey, action: &Action, report: &mut Report) -> Option<Target> {
    let offset = action.table.markers.locate(key.pos.as_ref()?, report);
    let followed =
        key.follow.as_ref().and_then(|name| targets::find(name, "follow", action.table, report)?.object());
    Some(followed.map_or(Target::Point(offset), |object| Target::Beside { object, offset }))
}

/// The view of a key that has both `pos` and `look`. Its mistakes are reported when the camera is baked.
pub fn view_of(
    camera: &document::Camera,
    index: usize,
    action: &Action,
    stage: &Stage,
    t: f64,
) -> Option<View> {
    let key = &camera.keys[index];
    let unheard = &mut Report::default();
    let frame = stage.frame(t);
    Some(View {
        position: frame.locate(position(key, action, unheard)?)?,
        look: frame.locate(targets::resolve(key.look.as_ref()?, "look", action.table, unheard)?)?,
        fov: key.fov.or(camera.fov).unwrap_or(Camera::DEFAULT_FOV),
    })
}

/// Each stretch lasts until the next starts. The first lasts from the start of the film.
fn with_spans(stretches: Vec<(f64, Stretch)>, duration: f64, shortest: f64) -> Vec<Stretch> {
    let mut kept = Vec::new();
    let mut next_start: Option<f64> = None;
    let count = stretches.len();
    for (start, mut stretch) in stretches.into_iter().rev() {
        let end = next_start.unwrap_or(duration.max(start));
        match &mut stretch {
            Stretch::Automatic(_) if count > 1 && end.min(duration) - start < shortest => continue,
            Stretch::Automatic(span) => span.end = end.min(duration),
            Stretch::Shot(_) if next_start == Some(start) => continue,
            Stretch::Shot(shot) => shot.span.end = end,
            Stretch::Key(_) => {}
        }
        next_start = Some(start);
        kept.push(stretch);
    }
    kept.reverse();
    if let Some(Stretch::Shot(first)) = kept.first_mut() {
        first.span.start = first.span.start.min(0.0);
    }
    kept
}

/// A camera cannot follow a subject whose path jumps.
fn cut_at_jumps(stage: &Stage, stretch: Stretch) -> Vec<Stretch> {
    let Stretch::Shot(mut shot) = stretch else { return vec![stretch] };
    let subject = shot.subjects()[0].object;
    let times = &stage.objects[subject].transform.key_times;
    let end = shot.span.end;
    let mut stretches = Vec::new();
    for &t in times[times.partition_point(|&t| t <= shot.span.start)..].iter().take_while(|&&t| t < end) {
        let jump = stage.origin(subject, t).distance(stage.origin(subject, t - INSTANT));
        if t > shot.span.start && jump > MIN_JUMP * stage.stature(subject, t) {
            let rest = shot.split_off(t);
            stretches.push(Stretch::Shot(std::mem::replace(&mut shot, rest)));
        }
    }
    stretches.push(Stretch::Shot(shot));
    stretches
}
