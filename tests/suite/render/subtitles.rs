//! Subtitles and their fonts.

use std::path::Path;

use rigreel::Scene;
use serde_json::{Value, json};

use crate::support::*;

fn with_subtitles(subtitles: Value) -> Value {
    json!({"world": {"background": "#000"}, "camera": {"size": [160, 120]}, "subtitles": subtitles})
}

/// The least and greatest x and y of the pixels that are not black.
fn text_bounds(scene: &Scene, t: f64) -> Option<[u32; 4]> {
    let picture = scene.draw(t);
    let lit_pixels = (0..160)
        .flat_map(|x| (0..120).map(move |y| (x, y)))
        .filter(|&(x, y)| pixel(&picture, x, y) != [0; 3]);
    lit_pixels
        .map(|(x, y)| [x, x, y, y])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].max(b[3])])
}

#[test]
fn a_subtitle_shows_for_its_span_and_wraps_inside_the_picture() {
    let long = "A long line has to wrap, and so has Pneumonoultramicroscopicsilicovolcanoconiosis.";
    let scene = load(&with_subtitles(
        json!([{"t": 1, "until": 2, "text": "Hi"}, {"t": 2, "until": 3, "text": long, "place": "top"}]),
    ));
    assert_eq!((scene.duration(), text_bounds(&scene, 0.99), text_bounds(&scene, 3.0)), (3.0, None, None));
    let [left, right, top, _] = text_bounds(&scene, 1.0).unwrap();
    let [wide_left, wide_right, wide_top, bottom] = text_bounds(&scene, 2.0).unwrap();
    assert!((left + right).abs_diff(159) <= 2);
    assert!(top > 100);
    assert!(wide_left >= 8);
    assert!(wide_right < 152);
    assert!(wide_top < 12);
    assert!(bottom > 48);
}

#[test]
fn accents_show_however_they_are_encoded_and_a_missing_glyph_is_named() {
    let drawn = |text: &str| load(&with_subtitles(json!([{"text": text}]))).draw(0.0);
    assert!(drawn("Žluť, café") == drawn("Z\u{30c}lut\u{30c}, cafe\u{301}"));
    assert!(drawn("Ž") != drawn("Z"));
    assert!(drawn("ő") != drawn("ö"));
    assert_eq!(
        codes(load(&with_subtitles(json!([{"text": "“Łódź” — señor, ¿ça va? Straße…"}]))).diagnostics()),
        [""; 0]
    );
    let scene = load(&with_subtitles(json!([{"text": "a 猫"}])));
    let warning = first_of(scene.diagnostics());
    assert_eq!(warning.code(), "missing-glyph");
    assert!(warning.message().contains("U+732B"));
    assert_eq!(warning.pointer(), Some("/subtitles/0/text"));
}

#[test]
fn an_srt_file_reads_as_the_same_list() {
    let folder = Folder::holding(
        "a.srt",
        "\u{feff}1\r\n00:00:01,000 --> 00:00:02,500 X1:0\r\n<i>One</i> < 2\r\n1984\r\n\r\n2\r\n00:03.000 --> 00:04.000\r\n{\\an8}Up",
    );
    let list = load(&with_subtitles(
        json!([{"t": 1, "until": 2.5, "text": "One < 2\n1984"}, {"t": 3, "until": 4, "text": "Up", "place": "top"}]),
    ));
    let file = folder.load(&with_subtitles(json!("a.srt"))).unwrap();
    assert!([0.5, 1.0, 2.4, 2.5, 3.5].iter().all(|&t| file.draw(t) == list.draw(t)));
    assert!(text_bounds(&file, 1.0).is_some());

    folder.write("a.srt", "1\n00:00:01,000 --> soon\nHello\n");
    assert_eq!(
        diagnostics_of(folder.load(&with_subtitles(json!("a.srt")))).iter().next().unwrap().line(),
        Some(2)
    );
    folder.write("a.srt", "");
    assert_eq!(codes(&diagnostics_of(folder.load(&json!({"subtitles": "a.srt"})))), ["empty-file"]);
}

#[test]
fn a_font_file_brings_other_scripts_in_their_own_direction() {
    const FONT: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";
    let load_with_font = |font: Value, text: &str| {
        try_load(&edit(with_subtitles(json!([{"text": text}])), &[("/font", font)]))
    };
    assert_eq!(codes(&diagnostics_of(load_with_font(json!(repository("LICENSE")), "a"))), ["bad-font"]);
    if !Path::new(FONT).exists() {
        return skip("DejaVu Sans is not installed");
    }
    let drawn = |text| load_with_font(json!(FONT), text).unwrap();
    assert_eq!([drawn("Привет مرحبا"), drawn("猫")].map(|scene| scene.diagnostics().iter().count()), [0, 1]);
    // Alef then bet is drawn as bet then alef is when that is forced left to right.
    assert!(drawn("אב").draw(0.0) == drawn("\u{202d}בא").draw(0.0));
    assert!(drawn("אב").draw(0.0) != drawn("בא").draw(0.0));
}
