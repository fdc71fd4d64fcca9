//! Finds each picture's row in the tables beside it. Names repeat from one split to the next, as in `train/0.png`
//! and `test/0.png`, so a row must agree with the picture's place too.

use std::collections::HashMap;

use crate::names::{Split, base_name, without_ending};
use crate::table::LabelTable;
use crate::{Result, ask};

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub table: &'a str,
    pub label: &'a str,
    key: &'a str,
    /// What a column says, or else the table's own place.
    pub split: Option<Split>,
}

/// By the last part of their first cell.
pub(super) struct Listing<'a>(HashMap<&'a str, Vec<Row<'a>>>);

impl<'a> Listing<'a> {
    pub fn new(tables: &'a [LabelTable]) -> Self {
        let mut rows = HashMap::<_, Vec<_>>::new();
        for table in tables {
            for (key, label, split) in table.rows() {
                rows.entry(base_name(key)).or_default().push(Row { table: table.file, label, key, split });
            }
        }
        Self(rows)
    }

    pub fn row_of(&self, path: &str) -> Result<Option<Row<'a>>> {
        let name = base_name(path);
        let rows = [name, without_ending(name)].into_iter().filter_map(|key| self.0.get(key)).flatten();
        let fitting: Vec<_> = rows.filter_map(|&row| fit(row, path)).collect();
        let Some(&(closeness, best)) = fitting.iter().max_by_key(|found| found.0) else { return Ok(None) };
        match fitting.iter().find(|(other, row)| *other == closeness && row.label != best.label) {
            Some((_, rival)) => {
                let [a, b] = [rival, &best].map(|row| format!("{} in {}", row.label, row.table));
                ask(
                    format!("{path} is labelled both {a} and {b}. Mend that, or go without"),
                    "label",
                    &["none"],
                )
            }
            None => Ok(Some(best)),
        }
    }
}

/// How closely a row with the picture's name fits its `path`, and the row with its split. `None` if it is another's.
fn fit<'a>(row: Row<'a>, path: &str) -> Option<((usize, usize), Row<'a>)> {
    // A table may have been written where the folders had other names, so a mismatch only counts against a rival.
    let matching = folders(row.key).rev().zip(folders(path).rev()).take_while(|(a, b)| a == b).count();
    let shared = folders(row.table).zip(folders(path)).take_while(|(a, b)| a == b).count();
    let in_table = row.table.split('/').skip(shared).chain(folders(row.key)).filter_map(Split::named).last();
    let (split, own) = (row.split.or(in_table), folders(path).skip(shared).filter_map(Split::named).last());
    let is_elsewhere = split.zip(own).is_some_and(|(a, b)| a != b);
    (!is_elsewhere).then_some(((matching, shared), Row { split, ..row }))
}

fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path[..path.len() - base_name(path).len()].split_terminator(['/', '\\'])
}
