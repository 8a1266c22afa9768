//! Mouth cues from Rhubarb Lip Sync.

use proptest::prelude::*;
use proptest::sample::Index;
use rigreel::{Error, Scene};
use serde_json::json;

use super::{head, jaw_degrees, saying};
use crate::support::*;

const TSV: &str = "0.00\tX\n0.20\tD\n0.50\tA\n0.70\tC\n1.50\tX\n";
const JSON: &str = r#"{"metadata": {"duration": 1.50}, "mouthCues": [
  {"start": 0.00, "end": 0.20, "value": "X"}, {"start": 0.20, "end": 0.50, "value": "D"},
  {"start": 0.50, "end": 0.70, "value": "A"}, {"start": 0.70, "end": 1.50, "value": "C"}]}"#;
const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<rhubarbResult><metadata><duration>1.50</duration></metadata><mouthCues>
  <mouthCue start="0.00" end="0.20">X</mouthCue><mouthCue start="0.20" end="0.50">D</mouthCue>
  <mouthCue start="0.50" end="0.70">A</mouthCue><mouthCue start="0.70" end="1.50">C</mouthCue>
</mouthCues></rhubarbResult>"#;

fn with_cues(bytes: impl AsRef<[u8]>) -> Result<Scene, Error> {
    let actor = with_fields(head(), json!({"mouth": {"bone": "jaw", "rot": [40, 0, 0]}}));
    Folder::holding("cues.txt", bytes).load(&saying(actor, json!({"say": "Hm.", "cues": "cues.txt"})))
}

#[test]
fn each_form_gives_the_same_shapes_and_the_line_lasts_until_the_last() {
    let from_spreadsheet =
        format!("\u{feff}time;shape\r\n{}", TSV.replace('\t', ";").replace('.', ",").replace('\n', "\r\n"));
    for text in [TSV, JSON, XML, &from_spreadsheet, &format!("```\n{TSV}```\n")] {
        let scene = with_cues(text).unwrap();
        let degrees = [0.1, 0.35, 0.6, 1.4, 1.5].map(|t| jaw_degrees(&scene, t).round());
        assert_eq!(degrees, [0.0, 40.0, 0.0, 27.0, 0.0], "{text}");
    }
}

#[test]
fn a_mistake_is_reported_at_its_line() {
    let mistakes = [
        (TSV.replace('C', "Q"), "bad-value", Some(4)),
        (TSV.replace("0.70", "0.30"), "bad-value", Some(4)),
        (TSV.replace("0.00", ""), "bad-value", Some(1)),
        (TSV.replace("0.20", "NaN"), "bad-value", Some(2)),
        (JSON.replace(r#""value": "A""#, r#""shape": "A""#), "missing-field", Some(3)),
        (XML.replace(">A<", "><"), "bad-value", Some(4)),
        (XML.replace("</metadata>", "</data>"), "syntax", Some(2)),
        (format!("<a {}/>", "b='' ".repeat(100)), "limit", None),
        ("\n".into(), "empty-file", None),
    ];
    for (text, code, line) in mistakes {
        let found = diagnostics_of(with_cues(&text));
        assert_eq!((codes(&found), first_of(&found).line()), (vec![code], line), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_damaged_file_gives_a_mouth_or_an_error(
        text in prop::sample::select(vec![TSV, JSON, XML]),
        place in any::<Index>(),
        replacement in prop::option::of(any::<u8>()),
    ) {
        let mut bytes = text.as_bytes().to_vec();
        let place = place.index(bytes.len());
        match replacement {
            Some(byte) => bytes[place] = byte,
            None => bytes.truncate(place),
        }
        match with_cues(bytes) {
            Ok(scene) => assert!((-0.01..40.01).contains(&jaw_degrees(&scene, 0.35))),
            Err(error) => assert!(error.to_string().contains("cues.txt"), "{error}"),
        }
    }
}
