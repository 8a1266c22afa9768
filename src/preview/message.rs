//! Messages for the user. What a terminal shows between backticks is set in the code font here.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, TextFormat, TextStyle, Ui};

use crate::base::diagnostic::printable;

/// The last thing that happened, for the bottom line.
#[derive(Default)]
pub struct Status {
    pub text: String,
    pub is_error: bool,
}

impl Status {
    pub fn info(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: false }
    }

    pub fn error(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_error: true }
    }
}

pub fn styled(ui: &Ui, message: &str, colour: Color32) -> LayoutJob {
    let mut job = LayoutJob::default();
    let prose = TextFormat::simple(TextStyle::Body.resolve(ui.style()), colour);
    let mut code = TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), colour);
    code.font_id.size = 0.95 * prose.font_id.size;
    code.background = Color32::from_white_alpha(14);
    let mut message = printable(&message.replace('\n', "; "));
    // A terminal's messages start in lower case, after `error:`.
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    for (part, format) in message.split('`').zip([prose, code].iter().cycle()) {
        job.append(part, 0.0, format.clone());
    }
    job
}
