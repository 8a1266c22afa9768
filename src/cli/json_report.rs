//! The one JSON object that `render`, `test` and `check --fix` print with `--json`, whether or not they succeed.

use std::fmt::Write;

use rigreel::{Diagnostics, Error, Scene};
use serde_json::{Value, json};

use super::{Failure, console};

pub fn start() -> Value {
    json!({"ok": true, "diagnostics": []})
}

pub fn diagnostics_json(diagnostics: &Diagnostics) -> Value {
    parsed(&diagnostics.to_json())
}

/// `json` is the library's.
pub fn parsed(json: &str) -> Value {
    serde_json::from_str(json).expect("the library writes valid JSON")
}

/// Adds a load's diagnostics, whether or not it succeeded, and passes its result on.
pub fn add_diagnostics(report: &mut Value, loaded: Result<Scene, Error>) -> Result<Scene, Failure> {
    report["diagnostics"] =
        diagnostics_json(loaded.as_ref().map_or_else(Error::diagnostics, Scene::diagnostics));
    Ok(loaded?)
}

/// Prints the report, with any failure in it. A wrong command line is reported as it is without `--json`.
pub fn finish(mut report: Value, outcome: Result<(), Failure>) -> Result<(), Failure> {
    report["ok"] = outcome.is_ok().into();
    match &outcome {
        Err(Failure::Usage(_)) => return outcome,
        Err(Failure::Failed(message)) => report["error"] = message.as_str().into(),
        Ok(()) | Err(Failure::Silent) => {}
    }
    print(&report)?;
    outcome.map_err(|_| Failure::Silent)
}

/// All but letters and ASCII is escaped, so that no text in it can steer a terminal.
pub fn print(report: &Value) -> Result<(), Failure> {
    let mut safe = String::new();
    for c in format!("{report:#}").chars() {
        if c < '\u{7f}' || c.is_alphabetic() {
            safe.push(c);
        } else {
            for unit in c.encode_utf16(&mut [0; 2]) {
                _ = write!(safe, "\\u{unit:04x}");
            }
        }
    }
    console::print_result(safe)
}
