//! SRT files: their blocks, times, markup and encodings.

use rigreel::{Diagnostics, Error, Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

const FIRST_SECOND: &str = "00:00:00,000 --> 00:00:01,000";
const NEXT_SECOND: &str = "00:00:01,000 --> 00:00:02,000";

fn with_subtitles(subtitles: Value) -> Value {
    json!({"world": {"background": "#808080"}, "camera": {"size": [160, 120]}, "subtitles": subtitles})
}

fn try_file(bytes: impl AsRef<[u8]>) -> Result<Scene, Error> {
    Folder::holding("a.srt", bytes).load(&with_subtitles(json!("a.srt")))
}

fn one_cue(text: &str) -> Scene {
    try_file(format!("1\n{FIRST_SECOND}\n{text}\n")).unwrap()
}

/// The file shows each of `texts` for a second. Returns what was reported.
fn assert_reads_as(file: &str, texts: &[&str]) -> Diagnostics {
    let cues: Value =
        texts.iter().zip(0..).map(|(text, t)| json!({"t": t, "until": t + 1, "text": text})).collect();
    let (read, wanted) = (try_file(file).unwrap(), load(&with_subtitles(cues)));
    for t in [0.0, 0.99, 1.0, 1.99, 2.0] {
        assert!(read.draw(t) == wanted.draw(t), "{file:?} at {t} s");
    }
    read.diagnostics().clone()
}

fn severities_and_lines(diagnostics: &Diagnostics) -> Vec<(Severity, usize)> {
    diagnostics.iter().map(|diagnostic| (diagnostic.severity(), diagnostic.line().unwrap())).collect()
}

/// The least and greatest x and y of the pixels of this colour.
fn bounds_of(scene: &Scene, colour: [u8; 3]) -> Option<[u32; 4]> {
    let picture = scene.draw(0.0);
    let points = (0..160 * 120).map(|index| (index % 160, index / 160));
    points
        .filter(|&(x, y)| pixel(&picture, x, y) == colour)
        .map(|(x, y)| [x, x, y, y])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])])
}

#[test]
fn numbers_and_blank_lines_may_be_missing_or_doubled() {
    for layout in [
        "\u{feff}1\r\n<1>\r\nOne\r\n\r\n2\r\n<2>\r\nTwo",
        "\u{feff}1\n<1>\nOne\n\n\u{feff}1\n<2>\nTwo\n",
        "\u{feff}1\n<1>\nOne\u{feff}1\n<2>\nTwo\n",
        "<1>\nOne\n\u{1a}\u{feff}<2>\nTwo\n",
        "1\r\r\n<1>\r\r\nOne\r\r\n\r\r\n2\r\r\n<2>\r\r\nTwo\r\r\n",
        "1\n<1>\nOne\n2\n<2>\nTwo\n",
        "1\n<1>\nOne\n2\n\n<2>\n\nTwo\n",
        "\n \n#1\n<1>\nOne\n\u{a0}\n2.\n  <2>\t\nTwo\n\n\n",
        "1 <1>\nOne\n\n2 <2>\nTwo\n",
        "WEBVTT - film\nKind: captions\n\nSTYLE\n::cue {}\n\nfirst\n<1>\nOne\n\nNOTE to do\n\nsecond\n<2>\nTwo\n",
    ] {
        let file = layout.replace("<1>", FIRST_SECOND).replace("<2>", NEXT_SECOND);
        assert_eq!(codes(&assert_reads_as(&file, &["One", "Two"])), [""; 0], "{file:?}");
    }
}

#[test]
fn times_and_arrows_have_many_spellings() {
    for times in [
        "00:00:01,000 -> 00:00:02,000",
        "00:00:01,000-->00:00:02,000",
        "00:00:01,000 - -> 00:00:02,000",
        "00:00:01,000 —> 00:00:02,000",
        "00:00:01,000 → 00:00:02,000",
        "00:00:01,000 --&gt; 00:00:02,000",
        "00:00:01,000 - 00:00:02,000",
        "00: 00: 01,000 -> 00: 00: 02, 000",
        "00:00:01:000 --> 00:00:02:000",
        "00:01.000 --> 00:02.000",
        "0:0:1 --> 0:0:2",
    ] {
        let file = format!("1\n-00:00:01,000 --> 00:00:01,000\nOne\n\n2\n{times}\nTwo\n");
        assert_eq!(codes(&assert_reads_as(&file, &["One", "Two"])), [""; 0], "{times}");
    }
}

#[test]
fn text_may_look_like_numbers_times_or_tags() {
    for text in
        ["3", "One < 2\n1984", "10:30 - 11:00", "1 --> 2", "<door slams>", "a<b & {c}", "<a@b.org>", "NOTE"]
    {
        for numbers in [["1\n", "2\n"], ["", ""]] {
            let file = format!("{}{FIRST_SECOND}\n{text}\n\n{}{NEXT_SECOND}\n{text}", numbers[0], numbers[1]);
            assert_eq!(codes(&assert_reads_as(&file, &[text, text])), [""; 0]);
        }
    }
}

#[test]
fn what_is_dropped_or_guessed_is_reported_at_its_line() {
    for (start, severity, line) in [
        (format!("A title\n\n1\n{FIRST_SECOND}\nOne"), Severity::Warning, 1),
        (format!("1\n{FIRST_SECOND} X1:0 X2:9\nOne"), Severity::Note, 2),
        (format!("1\n{FIRST_SECOND}\n{{\\pos(1,2)}}One"), Severity::Note, 3),
        (format!("1\n{FIRST_SECOND}\n<blink>One</blink>"), Severity::Note, 3),
        (format!("1\n{FIRST_SECOND}\n<font color=loud>One"), Severity::Note, 3),
        (format!("1\n{FIRST_SECOND}\nOne\n\n1\n{FIRST_SECOND}\nOne"), Severity::Note, 7),
        (format!("1\n{FIRST_SECOND}\nOne\n\n2\n00:00:01,000 to soon\nLost"), Severity::Note, 6),
        ("1\n00:00:00,0 --> 00:00:01,00\nOne".to_owned(), Severity::Note, 2),
        ("1\n00:00:00,000 --> -00:00:01,000\nOne".to_owned(), Severity::Warning, 2),
    ] {
        let diagnostics = assert_reads_as(&format!("{start}\n\n2\n{NEXT_SECOND}\nTwo\n"), &["One", "Two"]);
        assert_eq!(severities_and_lines(&diagnostics), [(severity, line)], "{start}");
    }
    let cut_short = assert_reads_as(&format!("1\n{FIRST_SECOND}\nOne\n\n2\n"), &["One"]);
    assert_eq!(severities_and_lines(&cut_short), [(Severity::Note, 5)]);
    assert_eq!(severities_and_lines(one_cue("猫").diagnostics()), [(Severity::Warning, 3)]);
}

#[test]
fn a_file_without_readable_times_is_an_error() {
    for (file, line) in [("1\n00:00:01,000 --> soon\nHello\n", 2), ("1\nHello\n", 2), ("WEBVTT\n", 1)] {
        assert_eq!(severities_and_lines(&diagnostics_of(try_file(file))), [(Severity::Error, line)]);
    }
    assert_eq!(codes(&diagnostics_of(try_file(""))), ["empty-file"]);
}

#[test]
fn markup_is_followed_or_removed() {
    for (markup, text) in [
        ("Tom &amp; Jerry&#39;s &eacute;&#x21; &lt;i&gt; R&D", "Tom & Jerry's é! <i> R&D"),
        ("a&nbsp;b\\hc&shy;d", "a b cd"),
        ("<laughs> No. <Music>", "<laughs> No. <Music>"),
        ("a<br>b<BR/>c<br />\nd\\Ne", "a\nb\nc\nd\ne"),
        ("<I> a</ i> {i}b{/i} {y:b}c {\\i1\\b1}d", "a b c d"),
        ("<v.loud Ann>a <00:00.500><c.calm>b</c> <lang en>c</lang></v>", "a b c"),
        ("<i>\n<font face=\"Arial\" size=9>a</font>\n</i>", "a"),
    ] {
        assert_eq!(codes(&assert_reads_as(&format!("{FIRST_SECOND}\n{markup}"), &[text])), [""; 0]);
    }
}

#[test]
fn a_colour_has_many_spellings() {
    let wanted = load(&with_subtitles(json!([{"text": "a\nb", "color": "red"}]))).draw(0.0);
    for opening in [
        "<font color=\"#ff0000\">",
        "<FONT face='A B' COLOR = Red size=2>",
        "<font color='ff0000'>",
        "<span style=\"background-color: blue; color: rgb(255, 0, 0)\">",
        "<c.red.bg_blue>",
        "{\\b1\\c&H0000FF&}",
        "{\\1c&HFF&}",
        "{c:$0000ff}",
    ] {
        assert!(one_cue(&format!("{opening}a\nb")).draw(0.0) == wanted, "{opening}");
    }
}

#[test]
fn colours_nest_within_a_line_and_move_no_letter() {
    let scene = one_cue("<font color=red>H<font color=lime>H</font>H</font>H");
    // An `H` is 6 pixels wide, and a gap of 1 follows it.
    let [left, right, ..] = bounds_of(&one_cue("HHHH"), [255; 3]).unwrap();
    let across = |colour| bounds_of(&scene, colour).map(|[left, right, ..]| [left, right]);
    assert_eq!(across([255, 0, 0]), Some([left, left + 19]));
    assert_eq!(across([0, 255, 0]), Some([left + 7, left + 12]));
    assert_eq!(across([255; 3]), Some([left + 21, right]));
}

#[test]
fn there_are_nine_places_in_either_numbering() {
    let lefts = [10, 76, 143];
    let tops = [104, 57, 10];
    for (index, older) in [1, 2, 3, 9, 10, 11, 5, 6, 7].into_iter().enumerate() {
        for code in [format!("an{}", index + 1), format!("a{older}")] {
            let [left, _, top, _] =
                bounds_of(&one_cue(&format!("{{\\{code}}}H{{\\an2}}")), [255; 3]).unwrap();
            assert_eq!([left, top], [lefts[index % 3], tops[index / 3]], "{code}");
        }
    }
    let short_line =
        |code: &str| bounds_of(&one_cue(&format!("{code}HHHH\n<c.red>H")), [255, 0, 0]).unwrap()[0];
    assert_eq!([short_line("{\\an1}"), short_line("{\\an3}")], [lefts[0], lefts[2]]);
}

#[test]
fn a_file_that_is_not_utf8_gets_a_note_that_says_how_it_was_read() {
    let start = format!("1\n{FIRST_SECOND}\ncaf");
    let utf16 = format!("\u{feff}{start}é").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, reading, line) in
        [([start.as_bytes(), b"\xe9"].concat(), "Windows-1252", 3), (utf16, "UTF-16", 1)]
    {
        let scene = try_file(bytes).unwrap();
        assert!(scene.draw(0.0) == one_cue("café").draw(0.0));
        assert_eq!(severities_and_lines(scene.diagnostics()), [(Severity::Note, line)]);
        assert!(
            first_of(scene.diagnostics())
                .message()
                .contains(&format!("not UTF-8, so it is read as {reading}"))
        );
    }
}
