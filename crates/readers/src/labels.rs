//! Labels as a file spells them.

use crate::table::number;
use crate::{Result, refuse};
use sdae_dataset::MAX_CLASSES;

#[derive(Default)]
pub(crate) struct Labels {
    /// In the order in which they first appear.
    pub names: Vec<String>,
    /// A position in `names` for each image.
    pub classes: Vec<u8>,
}

impl Labels {
    /// `1`, `01` and `1.0` are one class.
    pub fn push(&mut self, file: &str, label: &str) -> Result<()> {
        let name = whole(label).map_or_else(|| label.into(), |number| number.to_string());
        let class = self.names.iter().position(|known| *known == name).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        if class == MAX_CLASSES {
            return refuse(format!(
                "{file} has more than the limit of {MAX_CLASSES} classes: set the option label to none to go without"
            ));
        }
        self.classes.push(class as u8);
        Ok(())
    }
}

pub(crate) fn whole(label: &str) -> Option<i64> {
    number(label.as_bytes())
        .filter(|value| value.fract() == 0.0 && value.abs() < 1e15)
        .map(|value| value as i64)
}

/// Where the 1 is, in a row that is otherwise 0.
pub(crate) fn hot_place(row: impl Iterator<Item = f64>) -> Option<usize> {
    let mut lit = row.enumerate().filter(|&(_, value)| value != 0.0);
    match (lit.next(), lit.next()) {
        (Some((place, 1.0)), None) => Some(place),
        _ => None,
    }
}

/// Every name once: numbers in order, then text in order.
pub(crate) fn class_names<'a>(all: impl Iterator<Item = &'a Labels>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let key = |name: &str| (whole(name).unwrap_or(i64::MAX), name.to_owned());
    for name in all.flat_map(|labels| &labels.names) {
        if let Err(place) = names.binary_search_by_key(&key(name), |known| key(known)) {
            names.insert(place, name.clone());
        }
    }
    names
}
