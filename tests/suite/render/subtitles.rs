//! Subtitles and their fonts.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use rigreel::{Scene, Severity};
use serde_json::{Value, json};

use crate::support::*;

const FONT: &str = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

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
fn a_font_file_brings_other_scripts_in_their_own_direction() {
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

#[test]
fn each_line_of_a_right_to_left_paragraph_keeps_its_direction() {
    if !Path::new(FONT).exists() {
        return skip("DejaVu Sans is not installed");
    }
    let drawn = |text: String| {
        load(&edit(with_subtitles(json!([{"text": text}])), &[("/font", json!(FONT))])).draw(0.0)
    };
    let first = "שלום לכל החברים שלנו";
    let wrapped = drawn(format!("{first} Wonderland טוב!"));
    // A right-to-left mark gives the second paragraph the first one's direction.
    assert!(wrapped == drawn(format!("{first}\n\u{200f}Wonderland טוב!")));
    assert!(wrapped != drawn(format!("{first}\nWonderland טוב!")));
}

#[test]
fn dark_text_has_a_white_edge_and_other_text_a_black_one() {
    let grey = [128; 3];
    for (colour, edge) in
        [([0; 3], [255; 3]), ([0, 0, 255], [255; 3]), ([255, 0, 0], [0; 3]), ([255; 3], [0; 3])]
    {
        let subtitles = json!([{"text": "Hi", "color": colour.map(|channel: u8| channel / 255)}]);
        let picture =
            load(&edit(with_subtitles(subtitles), &[("/world/background", json!("#808080"))])).draw(0.0);
        let colours: BTreeSet<_> =
            (0..160 * 120).map(|index| pixel(&picture, index % 160, index / 160)).collect();
        assert_eq!(colours, BTreeSet::from([grey, colour, edge]));
    }
}

#[test]
fn the_built_in_font_has_music_money_and_all_of_windows_1252() {
    let symbols = "♩♪♫♬♭♮♯€₹₽₩₺₴₪ƒ™‰†‡•‹›←→↑↓≤≥≠≈∞♥♡♦♠♣★☆●○■▶◀✓²³´όώ";
    let scenes: Vec<_> = symbols.chars().map(|c| load(&with_subtitles(json!([{"text": c}])))).collect();
    assert!(scenes.iter().all(|scene| scene.diagnostics().iter().len() == 0));
    let pictures: BTreeSet<_> = scenes.iter().map(|scene| scene.draw(0.0).rgba().to_vec()).collect();
    assert_eq!(pictures.len(), scenes.len());

    let bytes: Vec<u8> = (0x20..=0xff).collect();
    let text = encoding_rs::WINDOWS_1252.decode(&bytes).0;
    let scene = load(&json!({"subtitles": [{"text": text}]}));
    assert_eq!(codes(scene.diagnostics()), [""; 0]);
}

#[test]
fn a_symbol_font_has_the_letters_that_it_files_under_private_codes() {
    let mut font = fs::read(repository("tests/formats/1/two-letters.ttf")).unwrap();
    let scene = edit(with_subtitles(json!([{"text": "HI"}])), &[("/font", json!("a.ttf"))]);
    let wanted = Folder::holding("a.ttf", &font).load(&scene).unwrap().draw(0.0);
    // The table's two records become Windows Symbol, and its one range moves from 0x48 to 0xf048.
    let cmap = position_of(&[0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 20], &font);
    for (offset, value) in [(4, 3), (6, 0), (14, 0), (34, 0xf049), (40, 0xf048), (44, 0x0fb9_u16)] {
        font[cmap + offset..][..2].copy_from_slice(&value.to_be_bytes());
    }
    let folder = Folder::holding("a.ttf", &font);
    let loaded = folder.load(&scene).unwrap();
    assert_eq!(codes(loaded.diagnostics()), [""; 0]);
    assert!(loaded.draw(0.0) == wanted);
    let lacking = folder.load(&edit(scene, &[("/subtitles/0/text", json!("HO"))])).unwrap();
    assert_eq!(codes(lacking.diagnostics()), ["missing-glyph"]);
}

#[test]
fn a_subtitle_that_is_as_tall_as_the_picture_is_reported_whenever_it_shows() {
    // A line is 12 of the picture's 120 pixels, and holds one of these words.
    for separator in ["\n", " "] {
        let reported = [9, 10].map(|lines| {
            let text = vec!["MMMMMMMMMM"; lines].join(separator);
            load(&with_subtitles(json!([{"t": 900, "text": text}]))).diagnostics().count(Severity::Warning)
        });
        assert_eq!(reported, [0, 1]);
    }
}

#[test]
fn subtitles_after_the_films_end_get_one_note_whose_advice_cures_it() {
    let subtitles =
        json!([{"t": 3.9, "text": "a"}, {"t": 4, "text": "b"}, {"t": 8, "until": 9.5, "text": "c"}]);
    let lasting =
        |duration: f64| load(&edit(with_subtitles(subtitles.clone()), &[("/duration", json!(duration))]));
    let short = lasting(4.0);
    assert_eq!(codes_and_pointers(short.diagnostics()), [("left-out", Some("/subtitles/1/text"))]);
    let note = first_of(short.diagnostics());
    assert_eq!(note.severity(), Severity::Note);
    assert!(note.message().contains("1 more"));
    assert!(note.help().unwrap().contains("`duration` to 9.5"));
    assert_eq!(codes(lasting(9.5).diagnostics()), [""; 0]);
}
