//! Model files and checkpoints. Random bytes would never pass for one, so the input is also taken as edits to
//! the header of a real checkpoint: four bytes for each, which give a place, a length and a replacement.
#![no_main]

use std::sync::LazyLock;

use sdae::recipe::{DataShape, Plan, Recipe};
use sdae::store::{FileError, ModelFile, Precision};
use sdae::train::{Run, Trained};

mod small_data;
use small_data::DATA;

const RECIPE: &str = r#"{"data":{"validation":4},"layers":[{"units":3}],"pretrain":{"epochs":1,"batch":5},
    "finetune":{"epochs":3,"batch":5,"optimizer":"adam","patience":9},"measure":{"times":3}}"#;
const WORDS: [&str; 8] = ["0", "99999", "4294967295", "18446744073709551615", "1e38", "-1", "null", ""];

/// One for each piece of work in the run.
static CHECKPOINTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let (recipe, _) = Recipe::parse(RECIPE).unwrap().fit(&DATA).unwrap();
    let mut run = Run::new(Plan::new(recipe, DataShape::MNIST).unwrap(), &DATA.dataset()).unwrap();
    std::iter::from_fn(|| run.advance().then(|| run.checkpoint().unwrap().whole())).collect()
});

fn edited(which: u8, edits: &[u8]) -> Vec<u8> {
    let (length, rest) = CHECKPOINTS[usize::from(which) % CHECKPOINTS.len()].split_first_chunk().unwrap();
    let (header, tensors) = rest.split_at(u64::from_le_bytes(*length) as usize);
    let mut header = header.to_vec();
    for &[low, high, length, byte] in edits.as_chunks().0.iter().take(8) {
        let at = usize::from(u16::from_le_bytes([low, high])) % header.len();
        let new = if byte < 128 { &[byte] } else { WORDS[usize::from(byte) % WORDS.len()].as_bytes() };
        header.splice(at..header.len().min(at + usize::from(length % 8)), new.iter().copied());
    }
    [&(header.len() as u64).to_le_bytes(), &header[..], tensors].concat()
}

fn open(bytes: &[u8]) -> Result<(), FileError> {
    Trained::load(bytes)?.save(Precision::Float32);
    let file = ModelFile::parse(bytes)?;
    let mut run = Run::open(Plan::new(file.recipe()?, DataShape::MNIST)?, &DATA.dataset(), &file)?;
    for _ in 0..30 {
        run.progress();
        sdae::inspect::mistakes(&run, 4);
        run.advance();
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    _ = open(input);
    if let Some((&which, edits)) = input.split_first() {
        _ = open(&edited(which, edits));
    }
});
