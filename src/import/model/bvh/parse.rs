//! The text of a BVH file.

use glam::DVec3;

use crate::base::diagnostic::{Code, Finding, Report, counted, quoted};
use crate::base::limits;
use crate::import::model::parse_number;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

#[derive(Clone, Copy)]
pub enum Channel {
    /// Along this axis.
    Position(usize),
    Rotation(usize),
    Scale(usize),
}

pub struct Joint {
    pub name: String,
    /// Comes earlier.
    pub parent: Option<usize>,
    pub offset: DVec3,
    /// Each with its column in a frame.
    pub channels: Vec<(Channel, usize)>,
    pub end_site: Option<DVec3>,
}

pub struct Bvh {
    pub joints: Vec<Joint>,
    pub frame_time: f64,
    pub frames: Vec<Vec<f64>>,
}

struct Words<'a> {
    source: &'a Source,
    rest: &'a str,
}

impl<'a> Words<'a> {
    /// Braces and colons need no space around them. Empty at the end of the file.
    fn next(&mut self) -> &'a str {
        let (rest, is_mark) = (self.rest.trim_start(), |c| "{}:".contains(c));
        let end = if rest.starts_with(is_mark) {
            Some(1)
        } else {
            rest.find(|c: char| c.is_whitespace() || is_mark(c))
        };
        let word;
        (word, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        word
    }

    fn unexpected<T>(&self, word: &str, wanted: &str) -> ImportResult<T> {
        let found = if word.is_empty() { "the end of the file".to_owned() } else { quoted(word) };
        Err(ImportError::bad_model(
            format!("expected {wanted}, but found {found}"),
            &self.source.locate_word(word),
        ))
    }

    fn expect(&mut self, wanted: &[&str]) -> ImportResult<()> {
        wanted.iter().try_for_each(|wanted| match self.next() {
            word if word.eq_ignore_ascii_case(wanted) => Ok(()),
            word => self.unexpected(word, &quoted(wanted)),
        })
    }

    fn number(&mut self) -> ImportResult<f64> {
        match self.next() {
            word @ "" => self.unexpected(word, "a number"),
            word => parse_number(self.source, word),
        }
    }

    fn count(&mut self) -> ImportResult<(usize, &'a str)> {
        let word = self.next();
        word.parse().map_or_else(|_| self.unexpected(word, "a whole number"), |count| Ok((count, word)))
    }

    fn vector(&mut self) -> ImportResult<DVec3> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// A name may hold spaces and colons, so it runs to the brace, which is taken too.
    fn name(&mut self) -> ImportResult<&'a str> {
        let name;
        (name, self.rest) = self.rest.split_at(self.rest.find(['{', '\n']).unwrap_or(self.rest.len()));
        self.expect(&["{"])?;
        Ok(name.trim())
    }

    fn channel(&mut self) -> ImportResult<Channel> {
        let word = self.next();
        let axis = word.get(..1).and_then(|axis| "xyz".find(&axis.to_ascii_lowercase()));
        match (axis, word.get(1..).map(str::to_ascii_lowercase).as_deref()) {
            (Some(axis), Some("position")) => Ok(Channel::Position(axis)),
            (Some(axis), Some("rotation")) => Ok(Channel::Rotation(axis)),
            (Some(axis), Some("scale")) => Ok(Channel::Scale(axis)),
            _ => self.unexpected(word, "a channel such as `Xposition` or `Zrotation`"),
        }
    }
}

pub fn parse(source: &Source, report: &mut Report) -> ImportResult<Bvh> {
    let mut words = Words { source, rest: &source.text };
    words.expect(&["HIERARCHY"])?;
    let (joints, columns) = hierarchy(&mut words)?;
    words.expect(&["Frames", ":"])?;
    let (count, count_word) = words.count()?;
    words.expect(&["Frame", "Time", ":"])?;
    let time_word = words.next();
    let frame_time = parse_number(source, time_word)?;
    if frame_time <= 0.0 && count > 1 {
        return words.unexpected(time_word, "a frame time above 0");
    }

    let (mut numbers, mut odd_line) = (Vec::new(), None);
    for line in words.rest.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let before = numbers.len();
        line.split_whitespace()
            .try_for_each(|word| parse_number(source, word).map(|number| numbers.push(number)))?;
        odd_line = odd_line.or((numbers.len() - before != columns).then_some((line, numbers.len() - before)));
    }
    // Lines may break anywhere, as long as the total is right.
    if let Some((line, length)) = odd_line.filter(|_| count.checked_mul(columns) != Some(numbers.len())) {
        let message = format!(
            "this frame has {}, but there are {columns} channels",
            counted(length, "number", "numbers")
        );
        return Err(ImportError::bad_model(message, &source.locate_word(line)));
    }
    let frames: Vec<_> = numbers.chunks_exact(columns.max(1)).map(<[f64]>::to_vec).collect();
    let message = format!("the file should have {count} frames, but has {}", frames.len());
    if frames.len() < count && columns > 0 {
        let help = "it may be cut short; if frames were removed on purpose, correct this number";
        return Err(ImportError::new(
            Finding::error(Code::BadModel, message).help(help),
            &source.locate_word(count_word),
        ));
    } else if frames.len() > count {
        report.add(
            Finding::warning(Code::WrongCount, message).help("all of them are played"),
            &source.locate_word(count_word),
        );
    }
    Ok(Bvh { joints, frame_time, frames })
}

/// The joints, and how many channels they have. It reads up to `MOTION`.
fn hierarchy(words: &mut Words) -> ImportResult<(Vec<Joint>, usize)> {
    let (mut joints, mut open, mut columns) = (Vec::<Joint>::new(), None, 0);
    loop {
        let word = words.next();
        match (word.to_ascii_uppercase().as_str(), open) {
            ("ROOT" | "JOINT", _) if joints.len() == limits::BONES => {
                let message = format!("this is over the limit of {} bones for one actor", limits::BONES);
                return Err(ImportError::new(
                    Finding::error(Code::Limit, message),
                    &words.source.locate_word(word),
                ));
            }
            ("ROOT", None) | ("JOINT", Some(_)) => {
                let name = words.name()?.to_owned();
                joints.push(Joint {
                    name,
                    parent: open,
                    offset: DVec3::ZERO,
                    channels: Vec::new(),
                    end_site: None,
                });
                open = Some(joints.len() - 1);
            }
            ("OFFSET", Some(joint)) => joints[joint].offset = words.vector()?,
            ("CHANNELS", Some(joint)) => {
                for _ in 0..words.count()?.0 {
                    joints[joint].channels.push((words.channel()?, columns));
                    columns += 1;
                }
            }
            ("END", Some(joint)) => {
                words.name()?;
                words.expect(&["OFFSET"])?;
                joints[joint].end_site = Some(words.vector()?).filter(|&end| end != DVec3::ZERO);
                words.expect(&["}"])?;
            }
            ("}", Some(joint)) => open = joints[joint].parent,
            ("MOTION", None) if !joints.is_empty() => return Ok((joints, columns)),
            (_, None) => {
                return words.unexpected(word, if joints.is_empty() { "`ROOT`" } else { "`MOTION`" });
            }
            _ => return words.unexpected(word, "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`"),
        }
    }
}
