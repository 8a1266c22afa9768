//! The colours of the built-in figure.

use super::field::*;

record! {
    /// The colours of the built-in figure. Shading and trim follow each colour, and a part that is left out keeps its own.
    #[derive(Clone, Default)]
    pub struct FigureColours as "figureColors" {
        /// The colour of the face, neck and hands.
        "skin" => skin: Option<Colour>,
        /// The colour of the hair and brows.
        "hair" => hair: Option<Colour>,
        /// The colour of the shirt.
        "top" => top: Option<Colour>,
        /// The colour of the trousers.
        "bottom" => bottom: Option<Colour>,
        /// The colour of the shoes.
        "shoes" => shoes: Option<Colour>,
    }
}
