//! A table of labels alone: one a row or one-hot, perhaps after a row number or a picture's name.

use super::columns::{Column, is_label_name};
use super::layout::{MARKS, MAX_ROWS_ABOVE};
use super::records::{Records, head, number};
use crate::error::damaged;
use crate::labels::{Labels, hot_place};
use crate::names::Split;
use crate::{Edition, Result, refuse};
use sdae_dataset::{MAX_CLASSES, MAX_IMAGES};

const SPLIT_HEADINGS: [&str; 4] = ["split", "set", "subset", "usage"];

pub(crate) struct LabelTable<'a> {
    pub file: &'a str,
    /// The first column, if that is not the labels.
    keys: Vec<String>,
    labels: Labels,
    /// Of each row, if a column gives them.
    splits: Vec<Option<Split>>,
}

fn records<'a>(file: &str, bytes: &'a [u8]) -> Result<Records<'a>> {
    let head = head(bytes).map_err(|_| damaged(file))?;
    let lines = head.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.trim_ascii().is_empty());
    let line = lines.take(MAX_ROWS_ABOVE).last().unwrap_or_default();
    let is_spaced = line.split(|&byte| byte == b' ').all(|cell| cell.is_empty() || number(cell).is_some());
    let mark = MARKS.into_iter().map(|mark| mark.0).find(|mark| line.contains(mark));
    Ok(Records::new(bytes, mark.unwrap_or(if is_spaced { b' ' } else { b',' }), None))
}

/// Titles stand above a header, which has a column named for labels, and a number under that.
fn title_rows(mut rows: Records) -> usize {
    let mut named = None;
    for row in 0..MAX_ROWS_ABOVE {
        if rows.advance() != Ok(true) {
            break;
        }
        if named.and_then(|at| rows.cells().nth(at)).and_then(number).is_some() {
            return row - 1;
        }
        named = label_column(&rows);
    }
    0
}

fn label_column(row: &Records) -> Option<usize> {
    row.cells().position(|cell| is_label_name(&String::from_utf8_lossy(cell)))
}

fn hot(row: &Records) -> Option<usize> {
    hot_place(row.cells().map(|cell| number(cell).unwrap_or(f64::NAN))).filter(|_| row.len <= MAX_CLASSES)
}

impl<'a> LabelTable<'a> {
    /// Of all rows but the first, which may be a header.
    pub fn is_one_hot(file: &str, bytes: &[u8]) -> bool {
        let Ok(mut rows) = records(file, bytes) else { return false };
        let mut count = 0;
        while rows.advance() == Ok(true) {
            count += 1;
            if count > 1 && (rows.len < 2 || hot(&rows).is_none()) {
                return false;
            }
        }
        count > 2
    }

    pub fn read(file: &'a str, bytes: &[u8], limit: Option<usize>) -> Result<Self> {
        let (is_one_hot, mut rows) = (Self::is_one_hot(file, bytes), records(file, bytes)?);
        (0..title_rows(records(file, bytes)?)).for_each(|_| _ = rows.advance());
        // Each row's line, key and label.
        let mut all: Vec<(u64, String, Vec<u8>)> = Vec::new();
        let (mut width, mut named, mut split_column, mut splits) = (0, None, None, Vec::new());
        while all.len() <= MAX_IMAGES && rows.advance().or_else(|why| refuse(format!("{file} {why}")))? {
            if all.is_empty() {
                (width, named) = (rows.len, label_column(&rows));
                let heads_splits = |cell: &[u8]| {
                    SPLIT_HEADINGS.iter().any(|name| cell.eq_ignore_ascii_case(name.as_bytes()))
                };
                split_column = rows.cells().position(heads_splits);
            } else if let Some(at) = split_column {
                splits.push(Split::named(&String::from_utf8_lossy(rows.cells().nth(at).unwrap_or_default())));
            }
            if !is_one_hot && named.is_none() && width > 2 {
                return refuse(format!("{file} has {width} columns: head the one with the labels \"label\""));
            }
            let at = named.unwrap_or(width - 1);
            let label = match hot(&rows) {
                Some(place) if is_one_hot => place.to_string().into(),
                _ if is_one_hot => b"label".into(),
                _ => rows.cells().nth(at).unwrap_or_default().into(),
            };
            let key = if at > 0 && !is_one_hot {
                String::from_utf8_lossy(rows.cell(0)).into()
            } else {
                String::new()
            };
            all.push((rows.line, key, label));
        }
        let has_header = named.is_some()
            || all.split_first().is_some_and(|((_, key, label), rest)| {
                let is_lone_word = number(label).is_none() && rest.iter().all(|row| row.2 != *label);
                let heads_keys = key.is_empty() && rest.iter().any(|row| !row.1.is_empty());
                is_lone_word || heads_keys
            });
        all.drain(..usize::from(has_header));
        all.truncate(limit.unwrap_or(usize::MAX));
        let mut column = Column::new(named.unwrap_or(width.saturating_sub(1)), None);
        all.iter().try_for_each(|(line, _, label)| column.push(file, label, *line))?;
        let labels = column.labels(file, all.iter().map(|row| row.0), Edition::Current)?;
        Ok(Self { file, keys: all.into_iter().map(|row| row.1).collect(), labels, splits })
    }

    /// For images that have no names, only an order.
    pub fn in_order(self) -> Result<Labels> {
        if !self.keys.iter().filter_map(|key| number(key.as_bytes())).is_sorted() {
            return refuse(format!(
                "{} is not in the order of its first column: sort it as the images are",
                self.file
            ));
        }
        Ok(self.labels)
    }

    /// Each row's first cell, its label and its split.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &str, Option<Split>)> {
        self.keys.iter().zip(&self.labels.classes).enumerate().map(|(row, (key, &class))| {
            let label = self.labels.names[usize::from(class)].as_str();
            (key.as_str(), label, self.splits.get(row).copied().flatten())
        })
    }
}
