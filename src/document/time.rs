//! Times of the film, which may be given by a beat, as in `late.end + 0.4`.
//!
//! Such a time is not known until the script has been run. It is read as a placeholder, which is later than any time
//! that a file can give and which says where the name is written. `compile` then replaces each, through [`Visit`].

use std::marker::PhantomData;

use super::field::*;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::base::limits;
use crate::json::{Json, Place, Type};

/// A placeholder is this, plus the index of its value in its file.
const FIRST_PLACEHOLDER: f64 = 2.0 * limits::NUMBER;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BeatEdge {
    Start,
    End,
}

#[derive(Debug, PartialEq)]
pub struct NamedTime {
    pub beat: String,
    pub edge: BeatEdge,
    /// Seconds after that edge.
    pub offset: f64,
}

impl NamedTime {
    pub fn parse(text: &str) -> Option<Self> {
        let edges = [(".start", BeatEdge::Start), (".end", BeatEdge::End)];
        edges.into_iter().find_map(|(word, edge)| {
            let (beat, rest) = text.trim().rsplit_once(word)?;
            let rest = rest.trim_start();
            let offset = match rest.split_at_checked(1) {
                None if rest.is_empty() => 0.0,
                Some(("+", seconds)) => seconds.trim_start().parse().ok()?,
                Some(("-", seconds)) => -seconds.trim_start().parse::<f64>().ok()?,
                _ => return None,
            };
            (!beat.is_empty() && offset.abs() <= limits::NUMBER).then(|| Self {
                beat: beat.into(),
                edge,
                offset,
            })
        })
    }

    pub fn is_placeholder(t: f64) -> bool {
        t.is_finite() && t >= FIRST_PLACEHOLDER
    }

    /// What a placeholder stands for, and where that is written. `file` is any place in the file that it came from.
    pub fn behind(t: f64, file: &Place) -> Option<(Self, Place)> {
        let place = file.at_index(Self::is_placeholder(t).then_some((t - FIRST_PLACEHOLDER) as u32)?)?;
        Some((Self::parse(&place.json()?.text())?, place))
    }
}

/// A time as `V` reads it, or a named time.
pub struct FilmTime<V = Seconds>(PhantomData<V>);

impl<V: Value<Output = f64>> Value for FilmTime<V> {
    type Output = f64;

    fn shape() -> Shape {
        V::shape().or(Shape::Pattern(r"\.(start|end)\s*([+-].*)?$").titled("named time"))
    }

    fn read(reader: &mut Reader, json: Json) -> Option<f64> {
        let text = json.text();
        if json.kind() != Type::String
            || !text.trim().starts_with(char::is_alphabetic) && NamedTime::parse(&text).is_none()
        {
            return V::read(reader, json);
        }
        let root = json.root();
        let may_have_beats = root.field("script").is_some() || root.field("keys").is_some();
        match NamedTime::parse(&text) {
            Some(_) if may_have_beats => Some(FIRST_PLACEHOLDER + f64::from(json.index())),
            Some(_) => {
                let finding =
                    Finding::error(Code::UnknownBeat, "names a beat, but this file has no `script`");
                reader.report.add_for_field(finding.help("give the time in seconds"), &json);
                None
            }
            None if may_have_beats && root.field("script").is_some() => {
                let name = if text.contains(['.', ' ']) { "NAME" } else { &text };
                let example = quoted(&format!("{name}.end + 0.5"));
                reader.refuse(
                    json,
                    Code::WrongType,
                    &format!("seconds, or a beat's start or end, such as {example}"),
                )
            }
            None => V::read(reader, json),
        }
    }

    fn write(t: &f64) -> Option<String> {
        V::write(t)
    }

    fn fallback() -> Option<f64> {
        V::fallback()
    }

    fn visit(t: &mut f64, visitor: &mut dyn Visit, _: Origin) {
        visitor.time(t);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_dots_and_signs_and_the_offset_may_have_either_sign() {
        let parsed = |text| NamedTime::parse(text).map(|time| (time.beat, time.edge, time.offset));
        assert_eq!(parsed("act-1.end.start"), Some(("act-1.end".into(), BeatEdge::Start, 0.0)));
        assert_eq!(parsed("a.start.end-.5"), Some(("a.start".into(), BeatEdge::End, -0.5)));
        assert_eq!(parsed(" a.end + 2 "), Some(("a".into(), BeatEdge::End, 2.0)));
        for text in [".end", "a.ending", "a.end 2", "a.end + nan", "a.end + 1e99", "a.end é", "a"] {
            assert_eq!(parsed(text), None, "{text}");
        }
    }
}
