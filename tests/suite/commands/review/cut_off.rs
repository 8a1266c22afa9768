//! `cut-off`.

use super::*;
use crate::support::sound::{tone, wav};

#[test]
fn a_subtitle_that_the_end_cuts_or_never_reaches() {
    let at = |t: f64| ("/subtitles", json!([{"text": "First."}, {"t": t, "text": "Late."}]));
    let fault = assert_fault(&[at(3.5)], "cut-off", 3.5..4.0, 0.0, "cuts 1.3 s from a subtitle");
    assert_eq!(fault.pointer(), Some("/subtitles/1/text"));
    let late = assert_fault(&[at(9.0)], "cut-off", 4.0..4.0, 0.0, "ends before a subtitle starts, at 9 s");
    let duration = ("/duration", value_after(late.help().unwrap(), "\"duration\": "));
    Case::new("cut-off", &[at(9.0)]).assert_cured(&[duration]);
    assert_clean(&[at(2.4)]);
    assert_clean(&[at(1.0), ("/subtitles/1/until", json!(99))]);
    assert_clean(&[at(3.5), ("/allow", json!(["cut-off"]))]);
}

#[test]
fn the_late_lines_of_a_file_are_one_fault() {
    let case = Case::new("cut-off", &[("/subtitles", json!("lines.srt"))]);
    let cue = |second: u32| format!("{second}\n00:00:0{second},000 --> 00:00:0{second},900\nWord.\n\n");
    case.folder.write("lines.srt", String::from_iter((1..8).map(cue)));
    let [fault] = &case.faults()[..] else { panic!("{:#?}", case.faults()) };
    assert!(fault.message().contains("at 4 s, and 3 more"), "{}", fault.message());
    assert_eq!(fault.pointer(), Some("/subtitles"));
}

#[test]
fn a_sound_is_cut_off_unless_it_is_a_bed() {
    let case = Case::new("cut-off", &[("/audio", json!([{"file": "bell.wav", "t": 3}]))]);
    case.folder.write("bell.wav", wav(5.0, tone));
    let duration = value_after(&case.help("an earlier `t`"), "\"duration\": ");
    assert_eq!(duration, json!(8.1));
    case.assert_cured(&[("/duration", duration)]);
    case.assert_cured(&[("/audio/0/loop", json!(true))]);
    case.assert_cured(&[("/audio/0/until", json!(4.5))]);
    case.assert_cured(&[("/audio/0/t", json!(1))]);
    case.with(&[("/audio/0/t", json!(5))]).help("an earlier `t`");
}
