//! A spring, which an actor or a skeleton lists.

use super::field::*;
use crate::json::Located;

record! {
    /// A spring makes a bone, and all the bones below it, lag, swing and settle. An entry for a lower bone takes over from
    /// there. The numbers are those of VRM's spring bones on a figure 1.6 m tall, and they scale with the actor.
    pub struct Spring as "spring" {
        /// The name of the highest bone that swings.
        "bone" => bone: Located<String>,
        /// How hard each bone is pulled toward its animated direction. The default is `0.5`, falling to `0.15` for bones
        /// that hang down at rest.
        "stiffness" => stiffness: Option<NotNegative>,
        /// The share of its speed that a bone loses to the air in 1/60 s. The default is `0.1`.
        "drag" => drag: Option<Share>,
        /// How hard each bone is pulled down, in the units of `stiffness`. The default is `0`, rising to `0.35` for bones
        /// that hang down at rest.
        "gravity" => gravity: Option<NotNegative>,
    }
}
