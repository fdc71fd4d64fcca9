//! Whether the classes that were left out of training give themselves away by being rebuilt badly.

use serde::Serialize;
use tsify::Tsify;

use super::refusal::Refusal;
use crate::train::Run;

const CURVE_POINTS: usize = 200;

pub struct Anomalies {
    /// Of each test example.
    pub errors: Vec<f32>,
    pub labels: Vec<u8>,
    pub is_odd: Vec<bool>,
    pub curve: Curve,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Curve {
    /// The chance that an odd example has a larger error than a usual one. A tie counts for half.
    pub auc: f64,
    /// The shares of usual and of odd examples that are over a threshold, as it falls.
    pub roc: Vec<[f64; 2]>,
}

/// As of the run's last measurement, if it has made one.
pub fn anomalies(run: &Run) -> Result<Option<Anomalies>, Refusal> {
    let left_out = run.plan().recipe.data.leave_out.as_ref().ok_or(Refusal::NothingLeftOut)?;
    let Some((test, errors)) = run.test_errors() else { return Ok(None) };
    let labels: Vec<u8> = (0..errors.len()).map(|example| test.class(example)).collect();
    let is_odd: Vec<bool> = labels.iter().map(|label| left_out.contains(label)).collect();
    let curve = roc(errors, &is_odd).ok_or(Refusal::OneSided)?;
    Ok(Some(Anomalies { errors: errors.to_vec(), labels, is_odd, curve }))
}

/// `None` unless there are examples of both kinds.
pub fn roc(errors: &[f32], is_odd: &[bool]) -> Option<Curve> {
    let mut ranked: Vec<(f32, bool)> = errors.iter().copied().zip(is_odd.iter().copied()).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut counts, mut corners) = ([0.0_f64; 2], vec![[0.0; 2]]);
    for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
        tied.iter().for_each(|&(_, is_odd)| counts[usize::from(is_odd)] += 1.0);
        corners.push(counts);
    }
    if counts.contains(&0.0) {
        return None;
    }
    corners.iter_mut().for_each(|corner| *corner = [corner[0] / counts[0], corner[1] / counts[1]]);
    let auc = corners.iter().zip(&corners[1..]).map(|(a, b)| (b[0] - a[0]) * a[1].midpoint(b[1])).sum();
    // Corners are kept at even distances along the curve, whose length is 2, so its steep start is not lost.
    let stretch = |[x, y]: [f64; 2]| ((x + y) / 2.0 * (CURVE_POINTS - 1) as f64) as usize;
    corners.dedup_by_key(|corner| stretch(*corner));
    Some(Curve { auc, roc: corners })
}
