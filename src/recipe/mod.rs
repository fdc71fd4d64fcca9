//! A [`Recipe`] is plain data that says what to train, and a [`Plan`] is one made concrete for a data set.

mod check;
mod cost;
mod error;
mod fields;
mod fit;
mod form;
mod json;
mod objective;
mod plan;
mod rates;
mod shape;
mod stage;
mod start;

pub(crate) use check::patience as check_patience;
pub(crate) use error::At;
pub use error::RecipeError;
pub use fields::*;
pub use form::{FieldKind, RecipeField, RecipeFields, recipe_fields};
pub use plan::Plan;
pub use shape::DataShape;
pub use stage::Stage;
