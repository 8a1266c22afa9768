//! Turns the fields of a written shot into a [`Shot`], and reports their mistakes.

use super::Action;
use super::shot::{Angle, Composition, Shot, Source, Subject};
use super::stage::Stage;
use crate::base::diagnostic::{Code, Finding, Report, quoted};
use crate::base::ids::ObjectId;
use crate::compile::link::targets;
use crate::document::{Framing, ShotSize};
use crate::json::{Located, Place};
use crate::scene::Target;

/// The cost of showing a subject in full, where there is no room for the wide shot that was asked for.
const NOT_WIDE: f64 = 3.0;

pub struct Intent<'a> {
    pub action: &'a Action<'a>,
    pub stage: &'a Stage<'a>,
    pub report: &'a mut Report,
}

impl Intent<'_> {
    /// Without `frame`, it shows `usual`, or else the actors, or else the scene's own props.
    pub fn shot(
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
