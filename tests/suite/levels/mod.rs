//! Levels from games, used as sets.

mod cracks;
mod gg2;
mod iterami;
mod set_names;
mod sets;
mod spelling;
mod tiled;
mod tiled_xml;
mod windage;
mod workadventure;
