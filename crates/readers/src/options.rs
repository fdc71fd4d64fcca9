//! What a user can say about how to read the files.

use sdae_dataset::SIDES;
use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use crate::{Result, refuse};

/// Settles what the files leave open.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    /// A CSV's label column: `first`, `last`, `none`, its name, or its number from 1. Or `names` or `paths`, of folders or files.
    pub label: Option<String>,
    /// The pixel value that stands for white.
    pub white: Option<f32>,
    /// The name of the file of test images, or `none` to pool all files and hold some images out.
    pub test: Option<String>,
    /// The images are stored column after column, as EMNIST's are.
    pub transpose: bool,
    /// Whether the ink is darker or lighter than its paper, or `keep` to leave the pixels as they are.
    pub ink: Option<InkOption>,
    /// The kind of image that each row of a CSV holds.
    pub rows: Option<RowsOption>,
    /// The width and height that every image is given.
    pub side: Option<usize>,
    /// At most so many images are taken from the start of each array or table.
    pub limit: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum InkOption {
    Dark,
    Light,
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RowsOption {
    Grey,
    Rgba,
}

/// Each option, and what it must be.
const KINDS: [(&str, &str); 8] = [
    ("label", "text, such as \"first\" or \"3\""),
    ("white", "a number above 0"),
    ("test", "a file's name, or none"),
    ("transpose", "true or false"),
    ("ink", "dark, light or keep"),
    ("rows", "grey or rgba"),
    ("side", "a whole number from 2 to 64"),
    ("limit", "a whole number above 0"),
];

impl ImportOptions {
    /// Refuses an unknown or ill-typed option by its name. Null stands for a value that JSON cannot hold.
    pub fn from_entries(entries: Vec<(String, Value)>) -> Result<Self> {
        let parse = |entries: &[(String, Value)]| Self::deserialize(Value::from_iter(entries.to_vec())).ok();
        for entry @ (name, value) in &entries {
            let Some((_, kind)) = KINDS.iter().find(|(known, _)| known == name) else {
                let known = KINDS.map(|(name, _)| name).join(", ");
                return refuse(format!("there is no option \"{name}\" for reading files ({known})"));
            };
            if value.is_null() {
                return refuse(format!("the option {name} must be {kind}"));
            }
            if parse(std::slice::from_ref(entry)).is_none() {
                return refuse(format!("the option {name} must be {kind}, not {value}"));
            }
        }
        Ok(parse(&entries).expect("each entry parses"))
    }

    /// Refuses a number that is out of its range.
    pub(crate) fn check(&self) -> Result<()> {
        let wrong = [
            ("white", self.white.filter(|white| !(white.is_finite() && *white > 0.0)).map(f64::from)),
            ("side", self.side.filter(|side| !SIDES.contains(side)).map(|side| side as f64)),
            ("limit", self.limit.filter(|&limit| limit == 0).map(|_| 0.0)),
        ];
        let why = KINDS.iter().find_map(|(name, kind)| {
            let value = wrong.iter().find(|(other, _)| other == name)?.1?;
            Some(format!("the option {name} must be {kind}, not {value}"))
        });
        why.map_or(Ok(()), refuse)
    }

    /// Whether they ask for something that the first release could not do.
    pub(crate) fn need_current_edition(&self) -> bool {
        self.ink.is_some_and(|ink| ink != InkOption::Keep)
            || self.rows == Some(RowsOption::Rgba)
            || self.side.or(self.limit).is_some()
    }
}
