//! Decodes images, by their content and not their name.

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};

use super::ktx2::{Ktx2, is_ktx2};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::picture::Picture;

/// TGA has no signature, so it alone goes by the file's ending.
fn format_of(bytes: &[u8], path: Option<&Path>) -> Option<ImageFormat> {
    match path.map(ImageFormat::from_path) {
        Some(Ok(ImageFormat::Tga)) => Some(ImageFormat::Tga),
        _ => image::guess_format(bytes).ok(),
    }
}

pub fn is_image(bytes: &[u8], path: &Path) -> bool {
    is_ktx2(bytes) || format_of(bytes, Some(path)).is_some()
}

/// The image's media type, such as `image/png`. `None` if the content does not say, and for KTX2, which few tools read.
pub fn media_type(bytes: &[u8]) -> Option<&'static str> {
    format_of(bytes, None).map(|format| format.to_mime_type())
}

/// `what` names the image in messages.
pub fn decode_image(bytes: &[u8], path: Option<&Path>, what: &str) -> Result<Picture, Finding> {
    let image = if is_ktx2(bytes) {
        let file = Ktx2::new(bytes).map_err(|cause| unreadable(what, cause))?;
        check_size(file.dimensions(), what)?;
        file.decode().map_err(|cause| unreadable(what, cause))?
    } else {
        let format = format_of(bytes, path).ok_or_else(|| unreadable(what, "it is not an image"))?;
        decode_as(format, bytes, what)?
    };
    Ok(Picture::from_rgba(image.width(), image.height(), image.into_raw()))
}

fn decode_as(format: ImageFormat, bytes: &[u8], what: &str) -> Result<RgbaImage, Finding> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder_limits = Limits::default();
    decoder_limits.max_alloc = Some(8 * u64::from(limits::TEXTURE_SIDE).pow(2));
    reader.limits(decoder_limits);
    let mut decoder = reader.into_decoder().map_err(|cause| unreadable(what, cause))?;
    check_size(decoder.dimensions(), what)?;
    // A photograph is shown as editors and browsers show it.
    let orientation = decoder.orientation().map_err(|cause| unreadable(what, cause))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(|cause| unreadable(what, cause))?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}

fn check_size((width, height): (u32, u32), what: &str) -> Result<(), Finding> {
    if width.max(height) > limits::TEXTURE_SIDE {
        let message =
            format!("{what} is {width} by {height}, over the limit of {} a side", limits::TEXTURE_SIDE);
        return Err(Finding::error(Code::Limit, message));
    }
    if width.min(height) == 0 {
        return Err(unreadable(what, "it has no pixels"));
    }
    Ok(())
}

fn unreadable(what: &str, cause: impl Display) -> Finding {
    Finding::error(Code::BadTexture, format!("{what} cannot be read: {cause}"))
        .help("a texture is a whole PNG, JPEG, GIF, BMP, TGA, WebP or KTX2 image")
}
