//! Scripts, shots and staging.

mod builtin;
mod dialogue;
mod routes;
mod shots;
mod staging;
