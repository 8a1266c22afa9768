//! Parsers for the values of options.

use std::ops::Range;

const MAX_SECONDS: f64 = 1e9;
/// What may stand between a width and a height.
const BY: [char; 3] = ['x', 'X', '×'];

#[derive(Clone)]
pub enum SizeArgument {
    Pixels(u32, u32),
    /// The library knows the names, and refuses a wrong one.
    Name(String),
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(t) if t.abs() <= MAX_SECONDS => Ok(t),
        _ => Err("expected seconds, such as 1.5, within ±1e9"),
    }
}

/// Gives a fraction, where 1 is 100%.
pub fn percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim().trim_end_matches('%').parse::<f64>();
    percent.map(|percent| percent / 100.0).map_err(|_| "expected a percentage such as 0.5")
}

pub fn fps(text: &str) -> Result<f64, &'static str> {
    let number =
        |text: &str| text.trim().parse::<f64>().map_err(|_| "expected a number such as 24, or 30000/1001");
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    Ok(number(frames)? / number(seconds)?)
}

pub fn size(text: &str) -> Result<(u32, u32), &'static str> {
    two_integers(text, &BY).ok_or("expected a width and a height, such as 640x480")
}

pub fn output_size(text: &str) -> Result<SizeArgument, &'static str> {
    if text.contains(BY) {
        size(text).map(|(width, height)| SizeArgument::Pixels(width, height))
    } else {
        Ok(SizeArgument::Name(text.to_owned()))
    }
}

/// Either end may be left out.
pub fn frames(text: &str) -> Result<Range<u32>, &'static str> {
    const EXPECTED: &str = "expected frame numbers such as 0..30, where the last is left out";
    let number_or =
        |text: &str, default| if text.is_empty() { Ok(default) } else { text.parse().map_err(|_| EXPECTED) };
    let (start, end) = text.split_once("..").ok_or(EXPECTED)?;
    Ok(number_or(start, 0)?..number_or(end, u32::MAX)?)
}

pub fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    two_integers(text, &['/']).ok_or("expected which part of how many, such as 1/4")
}

pub fn pixel(text: &str) -> Result<(u32, u32), &'static str> {
    two_integers(text, &[',']).ok_or("expected whole pixels across and down, such as 32,56")
}

pub fn depths(text: &str) -> Result<Range<f64>, &'static str> {
    let range = text
        .split_once(',')
        .and_then(|(near, far)| Some(near.trim().parse().ok()?..far.trim().parse().ok()?));
    range.ok_or("expected two distances in metres, such as 2,20")
}

/// Without a name, a layer is named after its first mesh.
pub fn layer(text: &str) -> Result<(String, Vec<String>), &'static str> {
    let (name, meshes) = text.split_once('=').map_or((None, text), |(name, meshes)| (Some(name), meshes));
    let meshes: Vec<_> = meshes.split(',').map(str::to_owned).collect();
    if meshes.iter().any(String::is_empty) {
        return Err("expected the names of meshes, such as Sword or arms=Sword,Shield");
    }
    let words = meshes[0].split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
    Ok((name.map_or_else(|| Vec::from_iter(words).join("_"), str::to_owned), meshes))
}

pub fn colour(text: &str) -> Result<[u8; 3], &'static str> {
    let colour =
        csscolorparser::parse(text).map_err(|_| "expected a CSS colour, such as black or '#203040'")?;
    let [r, g, b, _] = colour.to_rgba8();
    Ok([r, g, b])
}

fn two_integers(text: &str, separators: &[char]) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separators)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}
