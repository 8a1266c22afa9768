//! Spreads input over passes when it arrives faster than the window draws.
//!
//! A pass sees only where the pointer ended up. A press, its travel and its release in one pass would be no drag, and a key
//! that follows a click in the same pass would act before the click had chosen anything.

use std::collections::VecDeque;

use eframe::egui::Event;

#[derive(Default)]
pub struct InputQueue(VecDeque<Event>);

impl InputQueue {
    /// Leaves in `events` those for this pass: the presses and releases that come next, or all that comes before them.
    /// A click stays whole, since a slow pass between its halves would make it a long press.
    pub fn ration(&mut self, events: &mut Vec<Event>) {
        self.0.extend(events.drain(..));
        let is_button = |event: &Event| matches!(event, Event::PointerButton { .. });
        let starts_with_button = self.0.front().is_some_and(is_button);
        let count = self.0.iter().take_while(|event| is_button(event) == starts_with_button).count();
        events.extend(self.0.drain(..count));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Modifiers, PointerButton, pos2};

    use super::*;

    #[test]
    fn a_quick_drag_and_the_key_after_it_each_get_their_own_passes_in_order() {
        let moved = |x| Event::PointerMoved(pos2(x, 0.0));
        let button = |x, pressed| Event::PointerButton {
            pos: pos2(x, 0.0),
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let passes = [
            vec![moved(1.0)],
            vec![button(1.0, true)],
            vec![moved(5.0), moved(9.0)],
            vec![button(9.0, false)],
            vec![Event::Copy, moved(2.0)],
            vec![button(2.0, true), button(2.0, false)],
            vec![],
        ];
        let mut queue = InputQueue::default();
        let mut events = passes.concat();
        for pass in passes {
            queue.ration(&mut events);
            assert_eq!(std::mem::take(&mut events), pass);
        }
        assert!(queue.is_empty());
    }
}
