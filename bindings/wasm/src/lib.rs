//! The WebAssembly module that `js/instance.ts` calls. Each instance of it holds one scene.
//!
//! A call passes JSON and a block of bytes each way. That needs no generated glue, which would allow only one instance: as
//! it is, a scene's memory goes when JavaScript drops the scene, and a scene that runs out of memory harms no other.

#![cfg(target_family = "wasm")]

mod requests;

use std::cell::RefCell;
use std::panic;

use serde_json::{Value, json};

use self::requests::State;

// SAFETY: JavaScript's side of these only reads the memory that it is given.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn reply(json: *const u8, json_length: usize, bytes: *const u8, bytes_length: usize);
    safe fn progress(done: f64);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static STATE: RefCell<State> = RefCell::default();
}

/// Gives the place to write a request: its JSON, and then its bytes.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn rigreel_input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Answers the request through `reply`, with a `value` or an `error`.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn rigreel_call(json_length: usize) {
    // A panic ends the instance, so this is its last chance to say why.
    panic::set_hook(Box::new(|cause| send(&json!({"panic": cause.to_string()}), &[])));
    let input = INPUT.take();
    let (json, bytes) = input.split_at(json_length);
    match STATE.with_borrow_mut(|state| state.answer(json, bytes)) {
        Ok((value, bytes)) => send(&json!({"value": value}), &bytes),
        Err(failure) => send(&json!({"error": failure.0}), &[]),
    }
}

fn send(json: &Value, bytes: &[u8]) {
    let json = json.to_string();
    reply(json.as_ptr(), json.len(), bytes.as_ptr(), bytes.len());
}
