//! The statements of an MTL file that name an image, with their options.

use glam::Vec2;

use super::statement::{joined, words};
use crate::base::diagnostic::quoted;
use crate::base::limits;
use crate::document::Texture;
use crate::draw::Wrap;
use crate::import::model::texture_file;
use crate::json::Place;

/// Each option, and the most values that it takes.
const OPTIONS: [(&str, usize); 14] = [
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
    ("-mm", 2),
    ("-clamp", 1),
    ("-imfchan", 1),
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-colorspace", 1),
    ("-texres", 1),
    ("-type", 1),
];

pub struct TextureMap {
    /// The file's name, as it was written.
    pub name: String,
    pub texture: Texture,
    /// Each UV is multiplied by `scale`, and then `offset` is added.
    pub scale: Vec2,
    pub offset: Vec2,
    pub wrap: Wrap,
    /// What gives the value of a map that has one value for each texel. `None` if the file does not say.
    pub channel: Option<Channel>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Luminance,
}

impl TextureMap {
    /// A file name that may hold spaces, with options before or after it. `None` if there is no name. Each option that
    /// is not followed gets a message in `notes`.
    pub fn parse(arguments: &str, place: &Place, notes: &mut Vec<String>) -> Option<Self> {
        // A file's name may hold a `#`, so a comment needs spaces around it.
        let arguments = arguments.split(" # ").next().unwrap_or(arguments);
        let all: Vec<_> = words(arguments).collect();
        let (options, name_words) = split_options(&all);
        let offset_of = |word: &str| word.as_ptr().addr() - arguments.as_ptr().addr();
        let (first, last) = (name_words.first()?, name_words.last()?);
        let name =
            joined(&arguments[offset_of(first)..offset_of(last) + last.len()]).trim_matches('"').to_owned();
        let texture = texture_file(&name, place);
        let mut map =
            Self { name, texture, scale: Vec2::ONE, offset: Vec2::ZERO, wrap: Wrap::Repeat, channel: None };
        for option in options {
            if !map.follow(option[0], &option[1..]) {
                notes.push(format!("the texture option {} is not used", quoted(&option.join(" "))));
            }
        }
        Some(map)
    }

    /// Returns false if the option would change the picture, and is left out.
    fn follow(&mut self, option: &str, values: &[&str]) -> bool {
        let numbers = || values.iter().filter_map(|value| number(value));
        let word = values.first().map(|value| value.to_ascii_lowercase());
        match (option.to_ascii_lowercase().as_str(), word.as_deref()) {
            ("-o", _) => return set_axes(&mut self.offset, values),
            ("-s", _) => return set_axes(&mut self.scale, values),
            ("-t", _) => return numbers().all(|turbulence| turbulence == 0.0),
            ("-mm", _) => return numbers().zip([0.0, 1.0]).all(|(value, neutral)| value == neutral),
            ("-clamp", Some("on" | "1")) => self.wrap = Wrap::Clamp,
            ("-imfchan", Some("r")) => self.channel = Some(Channel::Red),
            ("-imfchan", Some("g")) => self.channel = Some(Channel::Green),
            ("-imfchan", Some("b")) => self.channel = Some(Channel::Blue),
            ("-imfchan", Some("m" | "a")) => self.channel = Some(Channel::Alpha),
            ("-imfchan", Some("l")) => self.channel = Some(Channel::Luminance),
            ("-imfchan", _) => return false,
            _ => return value_count(option).is_some(),
        }
        true
    }
}

/// Each option with its values, and the words of the file's name.
fn split_options<'a>(words: &'a [&'a str]) -> (Vec<&'a [&'a str]>, &'a [&'a str]) {
    let mut options = Vec::new();
    let mut rest = words;
    // The last word is kept for the name, even if it could be a value.
    while rest.len() > 1 && rest[0].starts_with('-') {
        let (option, after) = rest.split_at(option_length(&rest[..rest.len() - 1]));
        options.push(option);
        rest = after;
    }
    let name_length = 1 + rest.iter().skip(1).take_while(|word| value_count(word).is_none()).count();
    let (name, mut after_name) = rest.split_at(name_length.min(rest.len()));
    while !after_name.is_empty() {
        let (option, after) = after_name.split_at(option_length(after_name));
        options.push(option);
        after_name = after;
    }
    (options, name)
}

/// How many of `words` are the first option and its values. Every value but the first is a number.
fn option_length(words: &[&str]) -> usize {
    let most = value_count(words[0]).unwrap_or(usize::MAX);
    let more = words.iter().skip(2).take(most - 1).take_while(|word| word.parse::<f32>().is_ok()).count();
    words.len().min(2 + more)
}

/// `None` if the word is not a known option.
fn value_count(word: &str) -> Option<usize> {
    OPTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, count)| count)
}

fn number(word: &str) -> Option<f32> {
    word.parse().ok().filter(|&number: &f32| f64::from(number).abs() <= limits::NUMBER)
}

/// An axis that has no number among `values` stays as it is. Returns whether all the values are numbers.
fn set_axes(pair: &mut Vec2, values: &[&str]) -> bool {
    for (axis, value) in values.iter().take(2).enumerate() {
        pair[axis] = number(value).unwrap_or(pair[axis]);
    }
    values.iter().all(|value| number(value).is_some())
}
