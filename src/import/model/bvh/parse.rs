//! Parses the text of a BVH file.

use glam::DVec3;

use crate::base::diagnostic::{Code, Finding, Report, counted, quoted};
use crate::base::limits;
use crate::import::model::parse_number;
use crate::import::{ImportError, ImportResult};
use crate::json::Source;

/// Each has its axis, with 0 for X.
#[derive(Clone, Copy)]
pub enum Channel {
    Position(usize),
    /// In degrees.
    Rotation(usize),
    Scale(usize),
}

pub struct Joint {
    pub name: String,
    /// The index of an earlier joint.
    pub parent: Option<usize>,
    /// From the parent, at rest.
    pub offset: DVec3,
    /// Each with its column in a frame.
    pub channels: Vec<(Channel, usize)>,
    /// From the joint to the end of its bone. Never zero.
    pub end_site: Option<DVec3>,
}

pub struct Bvh {
    /// At least one.
    pub joints: Vec<Joint>,
    /// The seconds from one frame to the next.
    pub frame_time: f64,
    /// Each has a number for each channel.
    pub frames: Vec<Vec<f64>>,
}

pub fn parse(source: &Source, report: &mut Report) -> ImportResult<Bvh> {
    let mut parser = Parser { source, rest: &source.text };
    parser.expect(&["HIERARCHY"])?;
    let (joints, columns) = parser.hierarchy()?;
    parser.expect(&["Frames", ":"])?;
    let (count, count_word) = parser.count()?;
    parser.expect(&["Frame", "Time", ":"])?;
    let time_word = parser.next_word();
    let frame_time = parse_number(source, time_word)?;
    if frame_time <= 0.0 && count > 1 {
        return parser.unexpected(time_word, "a frame time above 0");
    }

    let frames = parser.frames(count, columns)?;
    let message = format!("the file should have {count} frames, but has {}", frames.len());
    if frames.len() < count && columns > 0 {
        let help = "it may be cut short; if frames were removed on purpose, correct this number";
        let finding = Finding::error(Code::BadModel, message).help(help);
        return Err(ImportError::new(finding, &source.locate_word(count_word)));
    }
    if frames.len() > count {
        let finding = Finding::warning(Code::WrongCount, message).help("all of them are played");
        report.add(finding, &source.locate_word(count_word));
    }
    Ok(Bvh { joints, frame_time, frames })
}

struct Parser<'a> {
    source: &'a Source,
    /// The text that is still to be parsed.
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// The joints, and how many channels they have. It reads up to `MOTION`.
    fn hierarchy(&mut self) -> ImportResult<(Vec<Joint>, usize)> {
        let mut joints = Vec::<Joint>::new();
        let mut open_joint = None;
        let mut columns = 0;
        loop {
            let word = self.next_word();
            match (word.to_ascii_uppercase().as_str(), open_joint) {
                ("ROOT" | "JOINT", _) if joints.len() == limits::BONES => {
                    let message = format!("this is over the limit of {} bones for one actor", limits::BONES);
                    return Err(ImportError::over_limit(message, &self.source.locate_word(word)));
                }
                ("ROOT", parent @ None) | ("JOINT", parent @ Some(_)) => {
                    let name = self.name()?.to_owned();
                    open_joint = Some(joints.len());
                    joints.push(Joint {
                        name,
                        parent,
                        offset: DVec3::ZERO,
                        channels: Vec::new(),
                        end_site: None,
                    });
                }
                ("OFFSET", Some(joint)) => joints[joint].offset = self.vector()?,
                ("CHANNELS", Some(joint)) => {
                    for _ in 0..self.count()?.0 {
                        joints[joint].channels.push((self.channel()?, columns));
                        columns += 1;
                    }
                }
                ("END", Some(joint)) => joints[joint].end_site = self.end_site()?,
                ("}", Some(joint)) => open_joint = joints[joint].parent,
                ("MOTION", None) if !joints.is_empty() => return Ok((joints, columns)),
                (_, None) if joints.is_empty() => return self.unexpected(word, "`ROOT`"),
                (_, None) => return self.unexpected(word, "`MOTION`"),
                _ => return self.unexpected(word, "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`"),
            }
        }
    }

    /// The rest of the file, which says that it has `count` frames.
    fn frames(&self, count: usize, columns: usize) -> ImportResult<Vec<Vec<f64>>> {
        let mut numbers = Vec::new();
        let mut first_odd_line = None;
        for line in self.rest.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let start = numbers.len();
            for word in line.split_whitespace() {
                numbers.push(parse_number(self.source, word)?);
            }
            let length = numbers.len() - start;
            if length != columns {
                first_odd_line.get_or_insert((line, length));
            }
        }
        // Lines may break anywhere, as long as the total is right.
        if let Some((line, length)) = first_odd_line
            && count.checked_mul(columns) != Some(numbers.len())
        {
            let found = counted(length, "number", "numbers");
            let message = format!("this frame has {found}, but there are {columns} channels");
            return Err(ImportError::bad_model(message, &self.source.locate_word(line)));
        }
        Ok(numbers.chunks_exact(columns.max(1)).map(<[f64]>::to_vec).collect())
    }

    fn end_site(&mut self) -> ImportResult<Option<DVec3>> {
        self.name()?;
        self.expect(&["OFFSET"])?;
        let offset = self.vector()?;
        self.expect(&["}"])?;
        Ok((offset != DVec3::ZERO).then_some(offset))
    }

    /// A name may hold spaces and colons, so it runs to the brace, which is taken too.
    fn name(&mut self) -> ImportResult<&'a str> {
        let name = self.take_until(self.rest.find(['{', '\n']));
        self.expect(&["{"])?;
        Ok(name.trim())
    }

    fn channel(&mut self) -> ImportResult<Channel> {
        let word = self.next_word();
        let axis = word.get(..1).and_then(|axis| "xyz".find(&axis.to_ascii_lowercase()));
        match (axis, word.get(1..).map(str::to_ascii_lowercase).as_deref()) {
            (Some(axis), Some("position")) => Ok(Channel::Position(axis)),
            (Some(axis), Some("rotation")) => Ok(Channel::Rotation(axis)),
            (Some(axis), Some("scale")) => Ok(Channel::Scale(axis)),
            _ => self.unexpected(word, "a channel such as `Xposition` or `Zrotation`"),
        }
    }

    fn vector(&mut self) -> ImportResult<DVec3> {
        Ok(DVec3::new(self.number()?, self.number()?, self.number()?))
    }

    fn number(&mut self) -> ImportResult<f64> {
        let word = self.next_word();
        if word.is_empty() { self.unexpected(word, "a number") } else { parse_number(self.source, word) }
    }

    /// A whole number, and the word that gave it.
    fn count(&mut self) -> ImportResult<(usize, &'a str)> {
        let word = self.next_word();
        word.parse().map_or_else(|_| self.unexpected(word, "a whole number"), |count| Ok((count, word)))
    }

    fn expect(&mut self, words: &[&str]) -> ImportResult<()> {
        for wanted in words {
            let word = self.next_word();
            if !word.eq_ignore_ascii_case(wanted) {
                return self.unexpected(word, &quoted(wanted));
            }
        }
        Ok(())
    }

    /// Braces and colons need no space around them. Empty at the end of the file.
    fn next_word(&mut self) -> &'a str {
        let is_punctuation = |c| "{}:".contains(c);
        self.rest = self.rest.trim_start();
        if self.rest.starts_with(is_punctuation) {
            return self.take_until(Some(1));
        }
        self.take_until(self.rest.find(|c: char| c.is_whitespace() || is_punctuation(c)))
    }

    /// `None` is the end of the file.
    fn take_until(&mut self, end: Option<usize>) -> &'a str {
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn unexpected<T>(&self, word: &str, wanted: &str) -> ImportResult<T> {
        let found = if word.is_empty() { "the end of the file".to_owned() } else { quoted(word) };
        let message = format!("expected {wanted}, but found {found}");
        Err(ImportError::bad_model(message, &self.source.locate_word(word)))
    }
}
