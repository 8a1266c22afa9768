//! Scripts, shots and staging.

mod actions;
mod beats;
mod builtin;
mod dialogue;
mod expand;
mod random;
mod routes;
mod shots;
mod staging;
mod support;
