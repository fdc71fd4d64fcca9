//! Tells IDX files of images from those of labels, and pairs them.

use super::{Edition, ImportError, ImportOptions, Labels, Part, Result, Room, check_side, refuse, scale};
use crate::data::MAX_IMAGES;
use crate::data::idx::{self, UNSIGNED_BYTES};

#[derive(Default)]
pub(super) struct Arrays {
    images: Vec<Part>,
    labels: Vec<(String, Vec<u8>)>,
}

impl Arrays {
    pub fn add(&mut self, file: &str, bytes: &[u8], room: &mut Room, notes: &mut Vec<String>) -> Result<()> {
        let array = idx::Array::open(bytes);
        let array = array.ok_or_else(|| ImportError::Refused(format!("{file} is cut short or damaged")))?;
        if array.kind != UNSIGNED_BYTES {
            return refuse(format!(
                "{file} is an IDX file of type {:#04x}, not of unsigned bytes",
                array.kind
            ));
        }
        let (count, side) = match array.dimensions[..] {
            [count] | [count, 1] => (count, None),
            [count, pixels] if pixels.isqrt().pow(2) == pixels => (count, Some(pixels.isqrt())),
            [count, height, width] | [count, height, width, 1] if height == width => (count, Some(width)),
            ref sizes => {
                return refuse(format!("{file} has sizes {sizes:?}, and images must be square and grey"));
            }
        };
        let things = if side.is_some() { "images" } else { "labels" };
        if !(1..=MAX_IMAGES).contains(&count) {
            return refuse(format!("{file} claims {count} {things}, and must have from 1 to {MAX_IMAGES}"));
        }
        if let Some(side) = side {
            check_side(file, side)?;
            room.take(file, count, side)?;
        }
        let Some(values) = array.values() else {
            return refuse(format!("{file} is cut short or damaged: it claims {count} {things}"));
        };
        // Folders often hold a file both gzipped and not.
        let is_twin = |other: &str| other.trim_end_matches(".gz") == file.trim_end_matches(".gz");
        let images = self.images.iter().map(|part| (&part.file, &part.pixels));
        let mut known = images.chain(self.labels.iter().map(|(name, labels)| (name, labels)));
        match (known.find(|(name, other)| is_twin(name) && **other == values), side) {
            (Some((twin, _)), _) => notes.push(format!("Left out: {file} is a copy of {twin}.")),
            (None, Some(side)) => {
                self.images.push(Part { file: file.into(), side, pixels: values, labels: None })
            }
            (None, None) => self.labels.push((file.into(), values)),
        }
        Ok(())
    }

    /// Labels go to the images that are as many, and among those, to the ones with the most similar name.
    pub fn paired(
        mut self,
        options: &ImportOptions,
        edition: Edition,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Part>> {
        let mut sources = vec!["no labels".to_owned(); self.images.len()];
        for (file, values) in self.labels.iter().filter(|_| options.label.as_deref() != Some("none")) {
            let fit = |part: &Part| (part.len() == values.len(), likeness(&part.file, file));
            let Some(index) = (0..self.images.len()).max_by_key(|&index| fit(&self.images[index])) else {
                return refuse(format!(
                    "{file} holds labels, and there is no IDX file of images to go with it"
                ));
            };
            let (part, count) = (&self.images[index], values.len());
            if part.len() != count {
                return refuse(format!(
                    "{} has {} images, but {file} has {count} labels",
                    part.file,
                    part.len()
                ));
            }
            if part.labels.is_some() || self.images.iter().filter(|other| fit(other) == fit(part)).count() > 1
            {
                return refuse(format!(
                    "it is not clear which images {file} labels: name each pair alike, as in train-images and train-labels"
                ));
            }
            let mut labels = Labels::default();
            values.iter().try_for_each(|label| labels.push(file, &label.to_string()))?;
            (self.images[index].labels, sources[index]) = (Some(labels), format!("labels from {file}"));
        }
        for (part, source) in self.images.iter_mut().zip(sources) {
            let white = match edition {
                Edition::First => 255.0,
                Edition::Current => scale::stretch(&part.file, &mut part.pixels, options)?,
            };
            let (count, Part { file, side, .. }) = (part.len(), &*part);
            notes.push(format!(
                "{file}: IDX, {count} images of {side} × {side}, with pixels from 0 to {white} and {source}."
            ));
        }
        Ok(self.images)
    }
}

/// How many words two file names share.
fn likeness(a: &str, b: &str) -> usize {
    let words =
        |name: &'_ str| name.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase).collect();
    let [a, b]: [Vec<String>; 2] = [a, b].map(words);
    a.iter().filter(|&word| word != "gz" && b.contains(word)).count()
}
