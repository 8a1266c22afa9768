//! Mouth cues from Rhubarb Lip Sync, in its JSON, XML or TSV form. The form is recognised by the file's content.

use std::path::Path;

use roxmltree::Document;

use crate::base::diagnostic::{Code, Finding, Locate, Location, Report, printable, quoted};
use crate::base::limits;
use crate::json::{Json, JsonFile, Source, Type};

/// The XML parser compares each attribute of an element with all the others, and so each namespace.
const MAX_ATTRIBUTES: usize = 64;
const FORMS_HELP: &str = "`cues` is a file that Rhubarb Lip Sync wrote with `-f json`, `-f xml` or `-f tsv`";

/// Rhubarb's shapes, in the order of their letters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MouthShape {
    Closed,
    Clenched,
    Open,
    Wide,
    Rounded,
    Puckered,
    TeethOnLip,
    TongueUp,
    Idle,
}

const LETTERS: [(&str, MouthShape); 9] = [
    ("A", MouthShape::Closed),
    ("B", MouthShape::Clenched),
    ("C", MouthShape::Open),
    ("D", MouthShape::Wide),
    ("E", MouthShape::Rounded),
    ("F", MouthShape::Puckered),
    ("G", MouthShape::TeethOnLip),
    ("H", MouthShape::TongueUp),
    ("X", MouthShape::Idle),
];

/// A shape that is held until the next cue.
#[derive(Debug, PartialEq)]
pub struct MouthCue {
    /// In seconds from the start of the line.
    pub start: f64,
    pub shape: MouthShape,
}

/// At least one cue, in order of time. The last marks the end of the recording. `None` if the report says why.
pub fn read(path: &Path, bytes: Vec<u8>, report: &mut Report) -> Option<Vec<MouthCue>> {
    let source = Source::new(path, bytes);
    let mut reader = CueReader { cues: Vec::new(), end: None, report };
    let text = source.text.trim_start();
    if text.starts_with('<') {
        reader.read_xml(&source)?;
    } else if text.starts_with('[') || text.contains('{') {
        let file = JsonFile::parse(path, source.text.into_bytes(), reader.report)?;
        reader.read_json(file.root())?;
    } else {
        reader.read_rows(&source)?;
    }
    if reader.cues.is_empty() {
        return reader.refuse(Code::EmptyFile, "this file has no mouth cues".into(), &path);
    }
    reader.cues.extend(reader.end.map(|start| MouthCue { start, shape: MouthShape::Idle }));
    Some(reader.cues)
}

/// It stops at the first mistake, since a tool wrote the file.
struct CueReader<'a> {
    cues: Vec<MouthCue>,
    /// That of the latest cue, if the form gives it.
    end: Option<f64>,
    report: &'a mut Report,
}

impl CueReader<'_> {
    fn read_json(&mut self, root: Json) -> Option<()> {
        let list = root.field("mouthCues").unwrap_or(root);
        if list.kind() != Type::Array {
            return self.refuse(Code::MissingField, "this file has no list of `mouthCues`".into(), &list);
        }
        for cue in list.items() {
            let [start, end, letter] = ["start", "end", "value"].map(|key| cue.field(key).map(Json::text));
            let Some((start, letter)) = start.zip(letter) else {
                return self.refuse(
                    Code::MissingField,
                    "a mouth cue needs a `start` and a `value`".into(),
                    &cue,
                );
            };
            self.add(&start, end.as_deref(), &letter, &cue)?;
        }
        Some(())
    }

    fn read_xml(&mut self, source: &Source) -> Option<()> {
        let text = source.text.trim_start();
        let is_crowded = |tag: &str| tag.matches('=').count() > MAX_ATTRIBUTES;
        if text.split('<').any(is_crowded) || text.matches("xmlns").count() > MAX_ATTRIBUTES {
            let message = format!("this XML is over the limit of {MAX_ATTRIBUTES} attributes or namespaces");
            return self.refuse(Code::Limit, message, &source.path.as_path());
        }
        let document = match Document::parse(text) {
            Ok(document) => document,
            Err(cause) => {
                let message = format!("this is not valid XML: {}", printable(&cause.to_string()));
                let line = text.lines().nth((cause.pos().row as usize).saturating_sub(1)).unwrap_or(text);
                return self.refuse(Code::Syntax, message, &Slice(source, line));
            }
        };
        for cue in document.descendants().filter(|node| node.has_tag_name("mouthCue")) {
            let place = Slice(source, &text[cue.range()]);
            let Some(start) = cue.attribute("start") else {
                return self.refuse(Code::MissingField, "a mouth cue needs a `start`".into(), &place);
            };
            let letter: String =
                cue.children().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
            self.add(start, cue.attribute("end"), &letter, &place)?;
        }
        Some(())
    }

    /// Each row is a time and a letter. A spreadsheet may have changed the tab, added quotes or headings, or written a
    /// decimal comma.
    fn read_rows(&mut self, source: &Source) -> Option<()> {
        let is_padding = |c: char| c.is_whitespace() || [',', ';', '|', '"'].contains(&c);
        for line in source.text.lines() {
            let row = line.trim_matches(is_padding);
            let (time, letter) = row.rsplit_once(is_padding).unwrap_or((row, ""));
            let time = time.trim_matches(is_padding);
            let is_cue = shape_of(letter).or(shape_of(row)).is_some() || time.starts_with(char::is_numeric);
            let may_be_skipped = self.cues.is_empty() || row.is_empty() || row.starts_with(['#', '`']);
            if is_cue || !may_be_skipped {
                self.add(time, None, letter, &Slice(source, line))?;
            }
        }
        Some(())
    }

    fn add(&mut self, start: &str, end: Option<&str>, letter: &str, place: &dyn Locate) -> Option<()> {
        let start = self.time(start, self.cues.last().map_or(0.0, |cue| cue.start), place)?;
        let Some(shape) = shape_of(letter) else {
            let message = format!("{} is not a mouth shape: those are `A` to `H`, and `X`", quoted(letter));
            return self.refuse(Code::BadValue, message, place);
        };
        if let Some(gap_start) = self.end.take().filter(|&end| end < start) {
            self.cues.push(MouthCue { start: gap_start, shape: MouthShape::Idle });
        }
        self.cues.push(MouthCue { start, shape });
        if let Some(end) = end {
            self.end = Some(self.time(end, start, place)?);
        }
        Some(())
    }

    fn time(&mut self, text: &str, earliest: f64, place: &dyn Locate) -> Option<f64> {
        let latest = limits::SOUND_SECONDS as f64;
        let time = text.trim().replace(',', ".").parse::<f64>().ok();
        time.filter(|time| (earliest..=latest).contains(time)).or_else(|| {
            let message = format!("{} is not a time in seconds from {earliest} to {latest}", quoted(text));
            self.refuse(Code::BadValue, message, place)
        })
    }

    fn refuse<T>(&mut self, code: Code, message: String, place: &dyn Locate) -> Option<T> {
        self.report.add(Finding::error(code, message).help(FORMS_HELP), place);
        None
    }
}

fn shape_of(letter: &str) -> Option<MouthShape> {
    LETTERS.iter().find(|(known, _)| known.eq_ignore_ascii_case(letter.trim())).map(|&(_, shape)| shape)
}

/// A part of a file's text. Its line is worked out only for a message.
struct Slice<'a>(&'a Source, &'a str);

impl Locate for Slice<'_> {
    fn locate(&self) -> Location {
        self.0.locate_word(self.1)
    }
}
