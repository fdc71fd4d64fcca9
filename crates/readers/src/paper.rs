//! Finds out whether images are ink on plain paper, and converts them if so.

use crate::{InkOption, Part};
use sdae_dataset::Ink;
use sdae_dataset::ink::{is_on_black, paper_of};

const FAINTEST_INK: u8 = 32;
/// Ink this strong is not stretched, so that inverted images come back exactly.
const FULL_INK: u8 = 200;

/// How often each byte occurs. Counts do not depend on the order of the images, and so no fingerprint does.
struct Tally([u64; 256]);

impl FromIterator<u8> for Tally {
    fn from_iter<T: IntoIterator<Item = u8>>(values: T) -> Self {
        let mut counts = [0; 256];
        values.into_iter().for_each(|value| counts[usize::from(value)] += 1);
        Self(counts)
    }
}

impl Tally {
    fn above(&self, level: u8) -> u64 {
        self.0[usize::from(level) + 1..].iter().sum()
    }

    fn percentile(&self, percent: u64) -> u8 {
        let total: u64 = self.0.iter().sum();
        (0..255).find(|&level| 100 * self.above(level) <= (100 - percent) * total).unwrap_or(255)
    }
}

/// What a model's training images were.
#[derive(Clone, Copy)]
pub enum Conversion {
    Mnist,
    /// The user's, and how they were converted if they were.
    Own(Option<Ink>),
}

/// Gives the images the form of a model's training images, unless the `option` says what they are.
pub(crate) fn convert_for_model(
    parts: &mut [Part],
    option: Option<InkOption>,
    wanted: Conversion,
    notes: &mut Vec<String>,
) {
    for part in parts {
        // Noise on black can pass for light ink on grey paper, and taking it away is the model's work.
        let is_on_paper = |part: &Part| {
            !is_on_black(part.images())
                && find(|| part.images(), part.are_pictures).is_some_and(|ink| ink.is_dark)
        };
        match (option, wanted) {
            (None, Conversion::Own(Some(ink))) if ink.is_needed_by(part.images()) => {
                part.images_mut().for_each(|image| ink.convert(image));
                notes.push(format!(
                    "{} is turned into white on black, as the model's own images were.",
                    part.file
                ));
            }
            (None, Conversion::Own(_)) => {}
            (None, Conversion::Mnist) if !is_on_paper(part) => {}
            _ => _ = convert(std::slice::from_mut(part), &[false], option, notes),
        }
    }
}

/// Returns the conversion that every training file had, if there is one.
pub(crate) fn convert(
    parts: &mut [Part],
    is_test: &[bool],
    option: Option<InkOption>,
    notes: &mut Vec<String>,
) -> Option<Ink> {
    // One's own scans may come with files that have MNIST's form already.
    let is_black = |part: &Part| {
        let papers = || part.images().filter(|image| !is_on_black([*image].into_iter()));
        let has_scans = part.are_pictures
            && 20 * papers().count() >= part.len()
            && find(papers, true).is_some_and(|ink| ink.is_dark);
        option.is_none() && is_on_black(part.images()) && !has_scans
    };
    let (black, mut on_paper): (Vec<_>, Vec<_>) =
        parts.iter_mut().zip(is_test).partition(|(part, _)| is_black(part));
    let are_pictures = on_paper.iter().all(|(part, _)| part.are_pictures);
    // So may single pictures.
    let has_paper = |image: &[u8]| !(are_pictures && option.is_none() && is_on_black([image].into_iter()));
    let images = || on_paper.iter().flat_map(|(part, _)| part.images()).filter(|image| has_paper(image));
    let found = || find(images, are_pictures);
    let ink = match option {
        Some(InkOption::Keep) => None,
        Some(InkOption::Dark) => found().filter(|ink| ink.is_dark).or(Some(Ink::INVERTED)),
        Some(InkOption::Light) => found().filter(|ink| !ink.is_dark),
        None => found().filter(|ink| ink.is_dark || black.is_empty()),
    };
    let Some(ink) = ink else {
        notes.extend(option.map(|_| "The pixels are kept as the files have them.".into()));
        return None;
    };
    let images = on_paper.iter_mut().flat_map(|(part, _)| part.images_mut());
    images.filter(|image| has_paper(image)).for_each(|image| ink.convert(image));
    let files: Vec<&str> = on_paper.iter().map(|(part, _)| part.file.as_str()).collect();
    let which = if black.is_empty() { String::new() } else { format!(" of {}", files.join(", ")) };
    let shade = if ink.is_dark { "dark" } else { "light" };
    let paper = match ink.paper {
        Some(255) => "white".into(),
        Some(level) => format!("a grey of {level}"),
        None => "paper whose brightness varies".into(),
    };
    notes.push(format!(
        "The images{which} are taken as {shade} ink on {paper}, and turned into white on black, as MNIST is. To undo this, set the option ink to keep."
    ));
    black.iter().all(|(_, is_test)| **is_test).then_some(ink)
}

/// `None` if the background is 0 already, or is not plain.
fn find<'a, Images: Iterator<Item = &'a [u8]>>(
    images: impl Fn() -> Images,
    are_pictures: bool,
) -> Option<Ink> {
    let papers: Vec<u8> = images().map(paper_of).collect();
    let usual = papers.iter().copied().collect::<Tally>().percentile(50);
    if usual == 0 {
        return None;
    }
    let pages = || images().zip(papers.iter().copied());
    // Ink seldom reaches a corner, so corners show how rough the paper is.
    let roughness = pages().flat_map(|(image, paper)| {
        let (side, end) = (image.len().isqrt(), image.len());
        [0, side - 1, end - side, end - 1].map(|corner| image[corner].abs_diff(paper))
    });
    let mut grain = roughness.collect::<Tally>().percentile(90).saturating_mul(2);

    let depths = |is_dark: bool| {
        let depth = move |a: u8, b: u8| if is_dark { a.saturating_sub(b) } else { b.saturating_sub(a) };
        pages().map(move |(image, paper)| image.iter().map(move |&pixel| depth(paper, pixel)))
    };
    if are_pictures {
        // Their corners may be padding, which is smooth. Paper is as rough on the side that has no ink.
        let [darker, lighter] =
            [true, false].map(|is_dark| depths(is_dark).flatten().collect::<Tally>().percentile(99));
        grain = grain.max(darker.min(lighter).saturating_mul(2));
    }
    let [darker, lighter] =
        [true, false].map(|is_dark| depths(is_dark).flatten().collect::<Tally>().above(grain));
    let is_dark = darker > lighter;
    let peaks: Tally = depths(is_dark).filter_map(Iterator::max).collect();

    let pixels: u64 = images().map(|image| image.len() as u64).sum();
    let is_one_sided = darker.max(lighter) >= 10 * darker.min(lighter);
    let shows_paper = 10 * (darker + lighter) <= 6 * pixels;
    let peak = peaks.percentile(50);
    let stands_out = peak >= FAINTEST_INK && 2 * u32::from(peak) >= 5 * u32::from(grain);

    let spread = papers.iter().map(|paper| paper.abs_diff(usual)).collect::<Tally>().percentile(97);
    let paper = (spread <= grain / 2).then_some(usual);
    let contrast = Some(peaks.percentile(90)).filter(|&contrast| contrast < FULL_INK).unwrap_or(255);
    (is_one_sided && shows_paper && stands_out).then_some(Ink { is_dark, paper, grain, contrast })
}
