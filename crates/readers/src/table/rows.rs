//! Rows of a CSV that are as long as a grey image, and may be something else.

use crate::square::luma;
use crate::{Part, Reading, Result, RowsOption, ask, refuse};

/// Below this, a column or two of plain paper would look like an alpha channel.
const LEAST_RGBA_SIDE: usize = 6;

/// For a table without labels.
pub(crate) fn doubt_picture(file: &str, rows: usize, width: usize, option: Option<RowsOption>) -> Result<()> {
    if rows != width || option.is_some() {
        return Ok(());
    }
    let doubt = format!(
        "{file} has {rows} rows of {width} values, so it may be one picture. If so, write each picture as one row; otherwise, say that each row is a grey image"
    );
    ask(doubt, "rows", &["grey"])
}

pub(crate) fn settle_colour(part: &mut Part, reading: &mut Reading) -> Result<()> {
    let Part { file, side, .. } = &*part;
    let (width, half) = (side * side, side / 2);
    match reading.options.rows {
        Some(RowsOption::Rgba) if side % 2 == 1 || half < 2 => {
            refuse(format!("the option rows is rgba, but {file}'s {width} values a row are no such image"))
        }
        Some(RowsOption::Rgba) => {
            reading
                .notes
                .push(format!("{file}: the rows are RGBA, and become grey images of {half} × {half}."));
            (part.pixels, part.side) = (to_grey(part.pixels.as_chunks().0), half);
            Ok(())
        }
        None if side % 2 == 0 && *side >= LEAST_RGBA_SIDE && looks_rgba(part.pixels.as_chunks().0) => {
            let doubt = format!(
                "{file} has values that go in fours, so a row may be an RGBA image of {half} × {half}, not a grey one of {side} × {side}"
            );
            ask(doubt, "rows", &["rgba", "grey"])
        }
        _ => Ok(()),
    }
}

/// Opaque all over, or grey all over, and not just a picture enlarged four times.
fn looks_rgba(pixels: &[[u8; 4]]) -> bool {
    let is_opaque = pixels.iter().all(|&[.., alpha]| alpha == 255);
    let is_grey = pixels.iter().all(|&[red, green, blue, _]| red == green && green == blue);
    (is_opaque || is_grey) && pixels.iter().any(|&[red, .., alpha]| red != alpha)
}

/// A drawing in one colour, as a canvas gives it, is all in the alpha channel.
fn to_grey(pixels: &[[u8; 4]]) -> Vec<u8> {
    let is_one_colour = pixels.iter().all(|pixel| pixel[..3] == pixels[0][..3]);
    let grey = |&[red, green, blue, alpha]: &[u8; 4]| {
        let shade = if is_one_colour { 255 } else { luma(red, green, blue) };
        ((shade * u32::from(alpha) + 127) / 255) as u8
    };
    pixels.iter().map(grey).collect()
}
