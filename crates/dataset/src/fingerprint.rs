//! A short name for a user's data set, which recipes, links and model files carry in place of the data.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{MAX_CLASSES, MAX_IMAGES, SIDES};

/// Written as `28x28-10-48000-0123456789abcdef`. It holds the sizes, so that a recipe can be checked, and a
/// mismatch described, without the data.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Fingerprint {
    pub side: usize,
    /// 0 if there are no labels.
    pub classes: usize,
    /// Training images.
    pub images: usize,
    /// Of the class names and of every image and label, test ones too. It catches accidents, not forgery.
    pub hash: u64,
}

impl Fingerprint {
    /// For a message.
    pub fn described(&self) -> String {
        let Self { side, classes, images, .. } = *self;
        let labels = if classes == 0 { "without labels".into() } else { format!("in {classes} classes") };
        format!("{images} training images of {side} × {side} {labels}, fingerprint {self}")
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { side, classes, images, hash } = self;
        write!(out, "{side}x{side}-{classes}-{images}-{hash:016x}")
    }
}

impl From<Fingerprint> for String {
    fn from(fingerprint: Fingerprint) -> Self {
        fingerprint.to_string()
    }
}

impl TryFrom<String> for Fingerprint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let mut parts = text.split(['x', '-']).skip(1);
        let mut number = |radix| u64::from_str_radix(parts.next()?, radix).ok();
        let mut read = || {
            let [side, classes, images] = [number(10)?, number(10)?, number(10)?].map(|size| size as usize);
            let is_possible = SIDES.contains(&side) && classes <= MAX_CLASSES && images <= MAX_IMAGES;
            Some(Self { side, classes, images, hash: number(16)? }).filter(|_| is_possible)
        };
        read()
            .filter(|fingerprint| fingerprint.to_string() == text)
            .ok_or("is not a fingerprint, such as 28x28-10-48000-0123456789abcdef")
    }
}
