//! Why files were not read: a refusal, or a question that an option answers.

use serde::Serialize;
use tsify::Tsify;

/// One of the [`crate::ImportOptions`], and the values of it that would settle a doubt.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Question {
    pub doubt: String,
    pub option: &'static str,
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("{0}")]
    Refused(String),
    #[error("{}: set the option {} to {}", .0.doubt, .0.option, .0.choices.join(" or "))]
    Ambiguous(Question),
}

pub(crate) type Result<T> = std::result::Result<T, ImportError>;

pub(crate) fn refuse<T>(why: String) -> Result<T> {
    Err(ImportError::Refused(why))
}

pub(crate) fn ask<T>(doubt: String, option: &'static str, choices: &[&str]) -> Result<T> {
    let choices = choices.iter().map(|&choice| choice.into()).collect();
    Err(ImportError::Ambiguous(Question { doubt, option, choices }))
}

pub(crate) fn damaged(file: &str) -> ImportError {
    ImportError::Refused(format!("{file} is cut short or damaged"))
}
