//! Parsers for the values of options.

use std::ops::Range;

pub fn seconds(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('s').parse::<f64>().ok().filter(|t| t.abs() <= 1e9);
    number.ok_or_else(|| "expected seconds, such as 1.5, within ±1e9".into())
}

/// As a share from 0 to 1.
pub fn percentage(text: &str) -> Result<f64, String> {
    let number = text.trim().trim_end_matches('%').parse::<f64>();
    number.map(|percent| percent / 100.0).map_err(|_| "expected a percentage such as 0.5".into())
}

pub fn fps(text: &str) -> Result<f64, String> {
    let (frames, seconds) = text.split_once('/').unwrap_or((text, "1"));
    let parts = frames.trim().parse::<f64>().ok().zip(seconds.trim().parse::<f64>().ok());
    parts
        .map(|(frames, seconds)| frames / seconds)
        .ok_or_else(|| "expected a number such as 24, or 30000/1001".into())
}

pub fn size(text: &str) -> Result<(u32, u32), String> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(w, h)| w.trim().parse().ok().zip(h.trim().parse().ok()));
    sides.ok_or_else(|| "expected a width and a height, such as 640x480".into())
}

pub fn frames(text: &str) -> Result<Range<u32>, String> {
    let number = |text: &str, default| if text.is_empty() { Some(default) } else { text.parse().ok() };
    let range =
        text.split_once("..").and_then(|(start, end)| Some(number(start, 0)?..number(end, u32::MAX)?));
    range.ok_or_else(|| "expected frame numbers such as 0..30, where the last is left out".into())
}

pub fn shard(text: &str) -> Result<(u32, u32), String> {
    let parts = text.split_once('/').and_then(|(i, n)| i.trim().parse().ok().zip(n.trim().parse().ok()));
    parts.ok_or_else(|| "expected which part of how many, such as 1/4".into())
}

pub fn colour(text: &str) -> Result<[u8; 3], String> {
    let [r, g, b, _] = csscolorparser::parse(text)
        .map_err(|_| "expected a CSS colour, such as black or '#203040'")?
        .to_rgba8();
    Ok([r, g, b])
}
