//! A refusal that names the field at fault.

use std::fmt::Display;
use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field}: {problem}")]
pub struct RecipeError {
    /// A path such as `layers[0].units`.
    pub field: String,
    pub problem: String,
    /// The recipe may be sound, but the data that it names is not what was given.
    pub is_data_missing: bool,
}

impl RecipeError {
    pub(crate) fn new(field: impl Display, problem: impl Display) -> Self {
        Self { field: field.to_string(), problem: problem.to_string(), is_data_missing: false }
    }

    pub(super) fn missing_data(field: &str, problem: impl Display) -> Self {
        Self { is_data_missing: true, ..Self::new(field, problem) }
    }
}

pub(crate) type Checked = Result<(), RecipeError>;

/// The path of the object whose fields are being checked.
#[derive(Clone, Copy)]
pub(crate) struct At<'a>(pub &'a str);

impl At<'_> {
    pub fn require(self, holds: bool, field: &str, problem: impl Display) -> Checked {
        let field = || if self.0.is_empty() { field.into() } else { format!("{}.{field}", self.0) };
        if holds { Ok(()) } else { Err(RecipeError::new(field(), problem)) }
    }

    pub fn forbid(self, happens: bool, field: &str, problem: impl Display) -> Checked {
        self.require(!happens, field, problem)
    }

    pub fn within<T: PartialOrd + Display>(self, field: &str, value: T, range: RangeInclusive<T>) -> Checked {
        let (least, most) = (range.start(), range.end());
        self.require(
            range.contains(&value),
            field,
            format_args!("must be from {least} to {most}, not {value}"),
        )
    }

    /// Refuses the first of the `fields` that is set.
    pub fn unused(self, fields: &[(&str, bool)], why: &str) -> Checked {
        fields.iter().try_for_each(|&(field, is_set)| self.forbid(is_set, field, why))
    }
}
