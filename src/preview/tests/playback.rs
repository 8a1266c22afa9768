//! Playing, stepping and scrubbing.

use std::time::Duration;

use eframe::egui::{Key, Modifiers, PointerButton, ViewportId, pos2, vec2};
use egui_kittest::kittest::Queryable;

use super::window::{Window, card_scene};

#[test]
fn keys_and_buttons_step_through_the_frames() {
    let mut window = Window::open(&card_scene());
    for (keys, frame_number) in [
        (&[Key::ArrowRight, Key::ArrowRight][..], 2),
        (&[Key::End], 59),
        (&[Key::ArrowRight], 60),
        (&[Key::Home, Key::ArrowLeft], 0),
    ] {
        window.press(keys);
        assert_eq!(window.frame_number(), frame_number, "{keys:?}");
    }
    window.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowRight);
    window.press(&[Key::ArrowLeft]);
    assert!(window.harness.query_by_label_contains("of 60   0.30 s").is_some());
    window.click("End");
    assert_eq!(window.frame_number(), 59);
}

#[test]
fn it_plays_at_the_selected_speed_and_loops_or_stops() {
    let mut window = Window::open(&card_scene());
    window.press(&[Key::CloseBracket]);
    window.click("Play");
    let start = window.frame_number();
    window.harness.run_steps(13);
    assert_eq!(window.frame_number(), (start + 13 * 6) % 60);

    window.click("Repeat");
    window.harness.run_steps(11);
    assert_eq!(window.frame_number(), 59);
    assert!(!window.app().transport.is_playing());
}

#[test]
fn while_paused_it_asks_for_no_repaint() {
    let mut window = Window::open(&card_scene());
    window.press(&[Key::B, Key::W, Key::Space, Key::Space]);
    window.harness.run_steps(20);
    assert_eq!(window.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay, Duration::MAX);
}

#[test]
fn a_drag_on_the_timeline_scrubs() {
    let mut window = Window::open(&card_scene());
    let strip = window.rect_of("Timeline");
    window.drag(
        PointerButton::Primary,
        strip.left_center() + vec2(9.0, 0.0),
        pos2(window.x_of_time(1.5), strip.center().y),
    );
    assert_eq!(window.frame_number(), 45);
}
