//! Views into a model or a run. Nothing here changes what is learnt.

mod activity;
mod filters;
mod mistakes;
mod plane;
mod reading;
mod refusal;
mod restoring;
mod tiles;
mod trace;

pub use activity::{Activity, activity, activity_on_sample};
pub use filters::{Filters, Scaling, filters, smoothness};
pub use mistakes::{Mistakes, mistakes};
pub use plane::{Agreement, CodeMap, code_map, decoded, field, field_agreement, ideal_field, surface};
pub use reading::{Classification, Reading, classify, read};
pub use refusal::{Refusal, picture, stack, up_to};
pub use restoring::{Restorations, restorations, restore};
pub use tiles::{Tiles, row};
pub use trace::{Trace, trace};
