//! What only an actor has: its bones, the clips that move them, and where it aims and reaches.

use super::auto_skeleton::ActorSkeleton;
use super::field::*;
use super::scene::FormatVersion;
use super::script::Scripted;
use super::time::FilmTime;
use super::{FigureColours, Motion, NamedTime, Sound, Springs};
use crate::anim::{Ease, FadeSpan};
use crate::base::diagnostic::{Code, Finding};
use crate::json::{Json, Located, Type, writer};

const IN_ACTOR: &str = "an entry of `actors`";

record! {
    /// The fields that only an actor has.
    #[derive(Default)]
    pub struct Acting {
        /// The actor's bones. With `auto`, they are fitted to a humanoid model. The default is the model's.
        "skeleton" => skeleton: ActorSkeleton; hint IN_ACTOR,
        /// The motion that the actor plays, before any entry of `play`: a motion, a clip's name or number, a JSON or BVH
        /// file, or `file#clip`.
        "animation" => animation: Clip; hint IN_ACTOR,
        /// Named motions for `animation` and `play`. A name here overrides a clip of the same name in the model.
        "clips" => clips: NamedClips; hint IN_ACTOR,
        /// For each bone of a motion, the bone of this skeleton that it moves. `null` drops the motion's track.
        "boneMap" => bone_map: BonePairs; hint IN_ACTOR,
        /// Gives the vertices new bone weights. `heat` is smooth, and does not leak between limbs.
        "bind" => bind: Option<Bind>; hint IN_ACTOR,
        /// The clips that the actor plays, each from its own time.
        "play" => play: Vec<Cue>; hint IN_ACTOR,
        /// Turns bones toward targets.
        "aim" => aim: Vec<Aim>; hint IN_ACTOR,
        /// Bends limbs so that hands or feet get to targets.
        "reach" => reach: Vec<Reach>; hint IN_ACTOR,
        /// Keeps each foot that is down where it landed. The hips sink if a leg needs it, and an actor that turns on the
        /// spot takes steps. The default is `false`.
        "plant" => plant: Option<PlaceIfTrue>; hint IN_ACTOR,
        /// The bones that lag, swing and settle, as a tail, hair or a cape does. `true` plays the skeleton's own, which a VRM
        /// has.
        "springs" => springs: Option<Springs>; hint IN_ACTOR,
        /// A sound that plays each time a foot comes down. Its `t`, `until` and `fade` limit when the steps are heard.
        "footsteps" => footsteps: Option<FileOr<Sound>>; hint IN_ACTOR,
        /// The colours of the built-in figure.
        "colors" => colours: Option<FigureColours>; hint IN_ACTOR,
        scripted: Group<Scripted>,
        format: Group<FormatVersion>,
    }
}

record! {
    /// A cue is an entry of an actor's `play`. From its `t` it replaces the clip before, and the two blend during its
    /// `fade`. With `mask` or `add` it is a layer over the other clips instead, and only a layer has an `until`. Layers
    /// apply in the order in which they are written.
    pub struct Cue as "cue" {
        span: Group<FadeSpan>,
        /// The shape of the entry's fades. A `smooth` one starts and stops gently.
        "ease" => ease: FadeEase = Ease::Linear,
        /// The motion to play. It may be anything that `animation` takes.
        "clip" => clip: Required<Clip>,
        /// The time within the clip at which it starts to play, in seconds.
        "offset" => offset: Seconds = 0.0,
        /// The rate at which the clip plays. With `auto`, the clip advances with the distance walked along the path, and
        /// stops when the actor does.
        "speed" => speed: NumberOrAuto = Some(1.0),
        /// Whether the clip repeats. The default is the clip's `loop`.
        "loop" => looping: Option<bool>,
        /// Whether the clip's travel moves the actor, across loops. If not, the clip plays on the spot. With `keep`,
        /// the clip is shown exactly as it was made. The default is `true` without a `path`.
        "rootMotion" => root_motion: Option<RootMotion>,
        /// Makes the clip a layer that moves only these bones and all the bones below them.
        "mask" => mask: OneOrList<Located<String>>,
        /// Makes the clip a layer that adds its change from rest to the pose under it.
        "add" => is_additive: bool = false,
        place: Here,
    }
    check only_a_layer_ends;
}

impl Cue {
    /// Whether the clip is shown exactly as it was made.
    pub fn is_kept(&self) -> bool {
        self.root_motion == Some(RootMotion::Kept)
    }
}

fn only_a_layer_ends(cue: &mut Cue, reader: &mut Reader, members: &Members) {
    if let Some(until) = members.get("until")
        && cue.mask.is_empty()
        && !cue.is_additive
    {
        let finding = Finding::warning(
            Code::UnknownField,
            "is ignored: only a layer ends, and this has no `mask` or `add`",
        );
        reader.report.add_for_field(finding.help("start another clip at that time"), &until);
        cue.span.until = f64::INFINITY;
    }
}

record! {
    /// An entry of an actor's `aim` turns one bone toward a target.
    pub struct Aim as "aim" {
        span: Group<FadeSpan>,
        /// The shape of the entry's fades. A `smooth` one starts and stops gently.
        "ease" => ease: FadeEase = Ease::Linear,
        /// The name of the bone that turns.
        "bone" => bone: Located<String>,
        /// What the bone turns toward.
        "at" => target: Target,
        /// The most that the bone turns from its animated pose, in degrees. The default is no limit.
        "limit" => limit: Option<NotNegative>,
        /// Measures the turn from the bone's rest on its posed parent, so that its own motion, such as a nod, goes on top.
        /// The trunk and the head then turn by yaw and pitch, with no roll.
        "add" => is_additive: bool = false,
    }
}

record! {
    /// An entry of an actor's `reach` bends one limb to a target.
    pub struct Reach as "reach" {
        span: Group<FadeSpan>,
        /// The shape of the entry's fades. A `smooth` one starts and stops gently.
        "ease" => ease: FadeEase = Ease::Linear,
        /// The name of the bone at the end of the limb, such as a hand or a foot.
        "bone" => bone: Located<String>,
        /// Where that bone goes.
        "to" => target: Target,
        /// What the elbow or the knee points toward. The default is the side that the motion bends it to.
        "pole" => pole: Option<Target>,
    }
}

record! {
    /// When an entry of `play`, `aim`, `reach` or `audio` has an effect.
    impl FadeSpan {
        /// The time at which the entry starts, in seconds.
        "t" => start: FilmTime = 0.0,
        /// The time by which the entry has faded out and ended, in seconds. It must be after `t`.
        "until" => until: FilmTime = f64::INFINITY,
        /// The seconds that the entry takes to fade in, and to fade out at its end.
        "fade" => fade: Seconds<NotNegative> = 0.0,
    }
    check check_span;
}

fn check_span(span: &mut FadeSpan, reader: &mut Reader, members: &Members) {
    span.until = checked_until(span.start, span.until, reader, members).unwrap_or(f64::INFINITY);
}

/// The object's `until`, or `None` if that is not after its `t`.
pub fn checked_until(start: f64, until: f64, reader: &mut Reader, members: &Members) -> Option<f64> {
    // Named times are compared once they are known.
    if until > start || NamedTime::is_placeholder(start) {
        return Some(until);
    }
    reader.refuse(members.get("until")?, Code::BadValue, &format!("a time after its `t` of {start}"))
}

/// The eases that a fade can have.
pub struct FadeEase;

words!(FadeEase => Ease: [("linear", Ease::Linear), ("smooth", Ease::Smooth)]);

/// What becomes of a clip's travel.
#[derive(Clone, Copy, PartialEq)]
pub enum RootMotion {
    MovesActor,
    Dropped,
    /// It stays in the pose.
    Kept,
}

const ROOT_MOTIONS: [(&str, RootMotion); 3] =
    [("true", RootMotion::MovesActor), ("false", RootMotion::Dropped), ("keep", RootMotion::Kept)];

impl Value for RootMotion {
    type Output = Self;

    fn shape() -> Shape {
        shape_of_words(&ROOT_MOTIONS)
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self> {
        if json.text().starts_with(char::is_alphabetic) {
            return reader.word(json, &ROOT_MOTIONS);
        }
        Some(if bool::read(reader, json)? { Self::MovesActor } else { Self::Dropped })
    }

    fn write(root_motion: &Self) -> Option<String> {
        write_word(&ROOT_MOTIONS, root_motion)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Bind {
    Nearest,
    Heat,
}

words!(Bind => Bind: [("nearest", Bind::Nearest), ("heat", Bind::Heat)]);

/// A motion, or the name of a clip or a file. A number stands for one of the model's clips.
pub struct Clip;

impl Value for Clip {
    type Output = InlineOrFile<Motion>;

    fn shape() -> Shape {
        Motion::shape().or(Shape::Text).or(Shape::Whole(0..=u32::MAX).titled("clip number"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        match json.kind() {
            Type::Number => FileName::read(reader, json).map(InlineOrFile::File),
            _ => InlineOrFile::<Motion>::read(reader, json),
        }
    }

    fn write(clip: &Self::Output) -> Option<String> {
        InlineOrFile::<Motion>::write(clip)
    }

    fn fallback() -> Option<Self::Output> {
        Some(InlineOrFile::Absent)
    }
}

/// A table of clips. It can hold no remarks, since a clip may be plain text.
pub struct NamedClips;

impl Value for NamedClips {
    type Output = Vec<(String, InlineOrFile<Motion>)>;

    fn shape() -> Shape {
        Clip::shape().table()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<Self::Output> {
        let object = reader.object(json, r#"{"wave": "wave.json"}"#)?;
        let entries = reader.named(object).into_iter();
        Some(
            entries
                .filter_map(|(name, clip)| Some((name.text().into(), Clip::read(reader, clip)?)))
                .collect(),
        )
    }

    fn write(clips: &Self::Output) -> Option<String> {
        writer::object(clips.iter().map(|(name, clip)| (name.as_str(), Clip::write(clip))))
    }

    fn fallback() -> Option<Self::Output> {
        Some(Vec::new())
    }
}

/// Pairs of a motion's bone and the skeleton's bone that it moves, if any.
pub type BoneMap = Vec<(Located<String>, Option<Located<String>>)>;

/// A table of bones. Here alone, `null` is not the same as leaving an entry out.
pub struct BonePairs;

type BoneOrNull = Nullable<Located<String>>;

impl Value for BonePairs {
    type Output = BoneMap;

    fn shape() -> Shape {
        BoneOrNull::shape().table()
    }

    fn read(reader: &mut Reader, json: Json) -> Option<BoneMap> {
        let object = reader.object(json, r#"{"LeftUpLeg": "thigh_l", "LeftToe": null}"#)?;
        let entries = reader.named_or_null(object).into_iter();
        let pair = |(from, to)| Some((Located::<String>::read(reader, from)?, BoneOrNull::read(reader, to)?));
        Some(entries.filter_map(pair).collect())
    }

    fn write(pairs: &BoneMap) -> Option<String> {
        writer::object(pairs.iter().map(|(from, to)| (from.value.as_str(), BoneOrNull::write(to))))
    }

    fn fallback() -> Option<BoneMap> {
        Some(Vec::new())
    }
}
