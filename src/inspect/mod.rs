//! Views into a model or a run. Nothing here changes what is learnt.

mod activity;
mod anomalies;
mod codes;
mod filters;
mod flow;
mod gaps;
mod judging;
mod mistakes;
mod parts;
mod pictures;
mod plane;
mod reading;
mod refusal;
mod restoring;
mod sampler;
mod tiles;
mod trace;

pub use activity::{Activity, activity, activity_on_sample};
pub use anomalies::{Anomalies, Curve, anomalies, roc};
pub use codes::{
    CodeMap, Labelled, code_map, encode, examples, favourites, interpolate, nearest, random_codes, rebuild,
    standard_codes,
};
pub use filters::{Filters, Scaling, filters, smoothness};
pub use flow::{Flow, FlowLayer, FlowOptions, flow};
pub use gaps::hole_error;
pub use judging::{Judgement, Yardstick, judge};
pub use mistakes::{Mistakes, mistakes};
pub use parts::{Parts, basis, directions, parts};
pub use plane::{Agreement, decoded, density, field, field_agreement, ideal_field, surface, walk};
pub use reading::{Classification, Reading, classify, read};
pub use refusal::{Refusal, picture, stack, up_to};
pub use restoring::{Restorations, restorations, restore};
pub use sampler::{Sampler, Samples, Sampling, SamplingStep};
pub use tiles::{Tiles, row};
pub use trace::{Trace, trace};
