//! Levels from games, used as sets.

mod gg2;
mod iterami;
mod sets;
mod windage;
mod workadventure;
