//! Which values stand for black and white, and pixels as bytes.

use std::fmt;

use crate::{ImportOptions, Result, ask};

/// If no pixel passes this, white is unlikely to be 255.
pub(crate) const DARK: f64 = 32.0;
/// Half a grey level of rounding is no reason to refuse.
pub(crate) const SLACK: f64 = 1.002;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Range {
    black: f64,
    white: f64,
    factor: f64,
}

impl Range {
    fn new(black: f64, white: f64) -> Self {
        Self { black, white, factor: 255.0 / (white - black) }
    }

    pub fn up_to(white: f64) -> Self {
        Self::new(0.0, white)
    }

    /// From the least value, or 0, and the largest. `place` says where in the file that is.
    pub fn find(
        file: &str,
        least: f64,
        peak: f64,
        place: impl fmt::Display,
        options: &ImportOptions,
    ) -> Result<Self> {
        let chosen = options.white.map(f64::from);
        let is_centred = |&half: &f64| least < -half / 2.0 && peak.max(-least) <= half * SLACK;
        if let Some(half) =
            [0.5, 1.0].into_iter().filter(|&half| chosen.is_none_or(|white| white == half)).find(is_centred)
        {
            return Ok(Self::new(-half, half));
        }
        if least < 0.0 && chosen.is_none() {
            let (least, peak) = (least as f32, peak as f32);
            let doubt = format!(
                "{file}: the pixel values go from {least} to {peak}, and the least is taken for black"
            );
            return ask(doubt, "white", &[&peak.to_string()]);
        }
        let white = chosen.unwrap_or(if peak <= SLACK { 1.0 } else { 255.0 });
        if peak > white * SLACK || (chosen.is_none() && peak > SLACK && peak <= DARK) {
            let doubt =
                format!("{file}: the largest pixel value is {peak}{place}, and white is taken to be {white}");
            let choices = [&peak.to_string(), "255"];
            return ask(doubt, "white", &choices[..if peak < 255.0 { 2 } else { 1 }]);
        }
        Ok(Self::new(least, white))
    }

    #[inline]
    pub fn byte(self, value: f64) -> u8 {
        ((value - self.black) * self.factor + 0.5) as u8
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "from {} to {}", self.black as f32, self.white as f32)
    }
}

/// Scales bytes as the same numbers in a CSV would be.
pub(crate) fn stretch(file: &str, pixels: &mut [u8], options: &ImportOptions) -> Result<Range> {
    let range = Range::find(file, 0.0, pixels.iter().copied().fold(0, u8::max).into(), "", options)?;
    if range != Range::up_to(255.0) {
        pixels.iter_mut().for_each(|pixel| *pixel = range.byte(f64::from(*pixel)));
    }
    Ok(range)
}
