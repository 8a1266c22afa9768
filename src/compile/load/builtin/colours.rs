//! Paints the figure in an actor's `colors`.

use std::path::Path;
use std::sync::Arc;

use super::{FIGURE, FIGURE_WITH_FACE};
use crate::base::picture::Picture;
use crate::document::{Colour, FigureColours, Mesh, Model, Texture};
use crate::files::{decode_data_url, decode_image, encode_data_url};

/// For each texel of the figure: in red, its part, counted from 1; in green, its shade; and in blue, whether it is trim.
const REGIONS_PNG: &[u8] = include_bytes!("../../../builtin/regions.png");
/// The green of a texel that has just its part's colour.
const PLAIN_SHADE: f32 = 128.0;
/// The weights of Rec. 601, by which a colour counts as light or dark.
const LUMA: Colour = Colour::new(0.299, 0.587, 0.114);
/// Cloth that is lighter than this has dark trim, since pale trim would not show.
const LIGHT_CLOTH: f32 = 0.7;

/// `None` for a model that is not the built-in figure.
pub fn recoloured(model: &Arc<Model>, colours: &FigureColours) -> Option<Arc<Model>> {
    let path = model.place.as_ref()?.path();
    if path != Path::new(FIGURE) && path != Path::new(FIGURE_WITH_FACE) {
        return None;
    }
    let mut model = Model::clone(model);
    for mesh in &mut model.meshes {
        if let Some(Texture::Named(url)) = &mesh.texture {
            let repainted = url.place.of(repainted_texture(&url.value, colours)?);
            mesh.texture = Some(Texture::Named(repainted.into()));
        }
        let colour = match mesh.name.as_deref() {
            Some("skin" | "neck" | "throat") => colours.skin,
            Some("hair") => colours.hair,
            Some("trim") => colours.top.map(trim_of),
            _ => None,
        };
        if let Some(colour) = colour {
            repaint_faces(mesh, colour);
        }
    }
    Some(model.into())
}

fn trim_of(cloth: Colour) -> Colour {
    if cloth.dot(LUMA) > LIGHT_CLOTH { cloth * 0.6 } else { cloth.lerp(Colour::ONE, 0.75) }
}

/// From one data URL to another.
fn repainted_texture(url: &str, colours: &FigureColours) -> Option<String> {
    let original = decode_image(&decode_data_url(url).ok()?, None, FIGURE).ok()?;
    let regions = decode_image(REGIONS_PNG, None, FIGURE).ok()?;
    let parts = [None, colours.skin, colours.hair, colours.top, colours.bottom, colours.shoes];
    let repaint = |(&texel, &[part, shade, is_trim, _]): (&[u8; 4], &[u8; 4])| {
        let Some(cloth) = parts[usize::from(part)] else { return texel };
        let colour = if is_trim > 0 { trim_of(cloth) } else { cloth };
        let shaded = colour * f32::from(shade) / PLAIN_SHADE;
        shaded.extend(1.0).to_array().map(|channel| (255.0 * channel).round() as u8)
    };
    let rgba = original.pixels().iter().zip(regions.pixels()).flat_map(repaint).collect();
    let picture = Picture::from_rgba(original.width(), original.height(), rgba);
    Some(encode_data_url("image/png", &picture.to_png()))
}

/// Each face stays the same shade of the mesh's colour.
fn repaint_faces(mesh: &mut Mesh, colour: Colour) {
    let Some(before) = mesh.colour.replace(colour) else { return };
    for shade in mesh.faces.iter_mut().filter_map(|face| face.colour.as_mut()) {
        *shade = (*shade / before * colour).min(Colour::ONE);
    }
}
