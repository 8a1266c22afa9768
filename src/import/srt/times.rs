//! The line that says when a subtitle shows.

pub const ARROW: &str = "-->";

/// Translating a file by machine changes its punctuation, and puts spaces after it.
const COLONS: [char; 2] = [':', '：'];
const DECIMAL_MARKS: [char; 4] = [',', '.', '，', '،'];
/// The largest number of hours, minutes or seconds.
const LARGEST_FIELD: f64 = 1e4;

pub struct Times<'a> {
    pub start: Time,
    pub end: Time,
    /// Whatever follows the times.
    pub settings: &'a str,
}

pub struct Time {
    pub seconds: f64,
    fraction_digits: usize,
}

impl Times<'_> {
    /// Whether both times have a fraction, which times of day in a subtitle's text do not.
    pub fn have_fractions(&self) -> bool {
        self.start.fraction_digits > 0 && self.end.fraction_digits > 0
    }
}

impl Time {
    /// Players disagree about `,5`, which some read as 5 ms.
    pub fn has_unusual_fraction(&self) -> bool {
        ![0, 3].contains(&self.fraction_digits)
    }
}

/// Two times with any spelling of an arrow between them. The subtitle's number may come first.
pub fn parse(line: &str) -> Option<Times<'_>> {
    let (start, rest) = take_time(line).or_else(|| take_time(take_digits(line)?.1.trim_start()))?;
    let head = rest.trim_start_matches(|c: char| c.is_whitespace() || "-‐‑‒–—−=".contains(c));
    let after_arrow = [">", "&gt;", "→", "＞"].iter().find_map(|spelling| head.strip_prefix(spelling));
    let (end, settings) = take_time(after_arrow.unwrap_or(head).trim_start())?;
    let ends_cleanly = settings.is_empty() || settings.starts_with(char::is_whitespace);
    ends_cleanly.then_some(Times { start, end, settings: settings.trim_start() })
}

/// Whether the line begins with digits, a colon and a digit.
pub fn starts_like_time(line: &str) -> bool {
    take_digits(line).and_then(|(_, rest)| take_field(rest, &COLONS)).is_some()
}

/// Whether the line begins with a time that has a fraction.
pub fn starts_with_exact_time(line: &str) -> bool {
    take_time(line).is_some_and(|(time, _)| time.fraction_digits > 0)
}

/// Reads `01:02:03,450`, and gives the rest of the text. The hours and the fraction may be left out.
fn take_time(text: &str) -> Option<(Time, &str)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (first, mut rest) = take_digits(unsigned)?;
    let mut fields = vec![first];
    while fields.len() < 3
        && let Some((field, after)) = take_field(rest, &COLONS)
    {
        fields.push(field);
        rest = after;
    }
    // After a colon, two digits would count frames, at a rate that the file does not give.
    let milliseconds = || take_field(rest, &COLONS).filter(|(digits, _)| digits.len() == 3);
    let (fraction, rest) = take_field(rest, &DECIMAL_MARKS).or_else(milliseconds).unwrap_or(("", rest));

    let last = format!("{}.{fraction}", fields.pop()?);
    let numbers: Vec<f64> =
        fields.into_iter().chain([last.as_str()]).map(|field| field.parse().ok()).collect::<Option<_>>()?;
    if numbers.len() < 2 || numbers.iter().any(|&number| number >= LARGEST_FIELD) {
        return None;
    }
    let magnitude = numbers.iter().fold(0.0, |total, number| 60.0 * total + number);
    let seconds = if text.starts_with('-') { -magnitude } else { magnitude };
    Some((Time { seconds, fraction_digits: fraction.len() }, rest))
}

/// The digits after one of `separators`, and the rest of the text.
fn take_field<'a>(text: &'a str, separators: &[char]) -> Option<(&'a str, &'a str)> {
    take_digits(text.strip_prefix(separators)?.trim_start())
}

fn take_digits(text: &str) -> Option<(&str, &str)> {
    let count = text.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| text.split_at(count))
}
