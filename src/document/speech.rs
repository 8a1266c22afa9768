//! How an actor speaks.

use super::field::*;

record! {
    /// The fields of an actor that say how it speaks.
    #[derive(Default)]
    pub struct Speaking {}
}
