//! What a run reports about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::comparison::{Order, paired};
use crate::model::Losses;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Score {
    /// For a classifier, the share of examples it got wrong. Otherwise ‖r − x‖² an example, with no ½.
    pub error: f64,
    /// Of `error`, from the finite number of examples alone.
    pub standard_error: f64,
    pub mistakes: Option<usize>,
    pub examples: usize,
    /// Absent from a figure that was not measured here.
    pub trivial: Option<Trivial>,
}

/// The score of an answer that ignores the input: the commonest class, or the mean training example.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Trivial {
    pub error: f64,
    /// Whether the model's error is clearly lower.
    pub is_beaten: bool,
}

impl Score {
    pub(super) fn of(errors: &[f32], are_mistakes: bool) -> Self {
        let examples = errors.len();
        let sum = |power: i32| errors.iter().map(|&error| f64::from(error).powi(power)).sum::<f64>();
        let [error, mean_square] = [1, 2].map(|power| sum(power) / examples as f64);
        Self {
            error,
            standard_error: ((mean_square - error * error).max(0.0) / examples as f64).sqrt(),
            mistakes: are_mistakes.then(|| sum(1) as usize),
            examples,
            trivial: None,
        }
    }

    /// With the `trivial` errors of the same examples beside it.
    pub fn beside(errors: &[f32], trivial: &[f32], are_mistakes: bool) -> Self {
        let is_beaten = paired(errors, trivial) == Order::Lower;
        let trivial = Trivial { error: Self::of(trivial, are_mistakes).error, is_beaten };
        Self { trivial: Some(trivial), ..Self::of(errors, are_mistakes) }
    }
}

/// The held-out examples that a score is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Validation,
    Test,
    CorruptedTest,
    /// The test examples, as a linear probe on the model's features classifies them.
    Probe,
    /// The same, on pixels.
    PixelProbe,
    /// The last three on the validation examples, so that settings can be chosen by them.
    CorruptedValidation,
    ValidationProbe,
    ValidationPixelProbe,
    /// The validation examples' −ELBO. It is found along with [`Self::Validation`].
    ValidationElbo,
}

/// The mean training loss since the point before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct LossPoint {
    pub stage: usize,
    pub epoch: f64,
    pub loss: f64,
    /// What `loss` is the sum of, by name, if it has several terms.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[tsify(type = "Record<string, number>")]
    pub terms: BTreeMap<String, f64>,
}

/// The terms of the loss since the last point of the curve.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct RecentTerms {
    sums: BTreeMap<String, f64>,
    examples: usize,
}

impl RecentTerms {
    pub fn add(&mut self, losses: Losses, examples: usize) {
        if losses.terms().count() < 2 {
            return;
        }
        for (name, mean) in losses.terms() {
            match self.sums.get_mut(name) {
                Some(sum) => *sum += mean * examples as f64,
                None => _ = self.sums.insert(name.into(), mean * examples as f64),
            }
        }
        self.examples = self.examples.saturating_add(examples);
    }

    pub fn is_empty(&self) -> bool {
        self.sums.is_empty()
    }

    pub fn take_means(&mut self) -> BTreeMap<String, f64> {
        let Self { sums, examples } = std::mem::take(self);
        sums.into_iter().map(|(name, sum)| (name, sum / examples.max(1) as f64)).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Measurement {
    pub stage: usize,
    pub epoch: f64,
    pub validation: Option<Score>,
    /// Under early stopping, taken only when the validation error is the best so far.
    pub test: Option<Score>,
    /// On test images damaged by the recipe's `measure.corruption`.
    pub corrupted: Option<Score>,
    /// The test error of a linear classifier on the top layer's features, from `measure.probe` labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probe: Option<Score>,
    /// The same, on pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel_probe: Option<Score>,
    /// Of a variational autoencoder, in nats a test image: `rebuilding` + `kl`, whatever β was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub negative_elbo: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rebuilding: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kl: Option<Score>,
    /// `corrupted`, `probe`, `pixel_probe` and `negative_elbo`, on the validation examples.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_corrupted: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_probe: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_pixel_probe: Option<Score>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation_negative_elbo: Option<Score>,
}

impl Measurement {
    pub(super) fn score_mut(&mut self, part: Part) -> &mut Option<Score> {
        match part {
            Part::Validation => &mut self.validation,
            Part::Test => &mut self.test,
            Part::CorruptedTest => &mut self.corrupted,
            Part::Probe => &mut self.probe,
            Part::PixelProbe => &mut self.pixel_probe,
            Part::CorruptedValidation => &mut self.validation_corrupted,
            Part::ValidationProbe => &mut self.validation_probe,
            Part::ValidationPixelProbe => &mut self.validation_pixel_probe,
            Part::ValidationElbo => &mut self.validation_negative_elbo,
        }
    }
}

impl Part {
    /// In the order in which they are measured.
    pub(crate) const ALL: [Self; 9] = [
        Self::ValidationElbo,
        Self::Validation,
        Self::Test,
        Self::CorruptedTest,
        Self::CorruptedValidation,
        Self::Probe,
        Self::ValidationProbe,
        Self::PixelProbe,
        Self::ValidationPixelProbe,
    ];

    /// The part that is measured in the same way, on the test examples.
    pub(super) fn on_test(self) -> Self {
        match self {
            Self::Validation | Self::ValidationElbo => Self::Test,
            Self::CorruptedValidation => Self::CorruptedTest,
            Self::ValidationProbe => Self::Probe,
            Self::ValidationPixelProbe => Self::PixelProbe,
            part => part,
        }
    }

    pub(super) fn is_validation(self) -> bool {
        self != self.on_test()
    }
}

/// The root mean square of ∂J/∂W in each layer, lowest first, during fine-tuning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct GradientSizes {
    pub epoch: f64,
    pub sizes: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[tsify(hashmap_as_object)]
pub struct History {
    pub losses: Vec<LossPoint>,
    pub measurements: Vec<Measurement>,
    pub gradients: Vec<GradientSizes>,
}

impl History {
    /// The latest measurement on the test set. When the run is done, it is that of the final model.
    pub fn result(&self) -> Option<Measurement> {
        self.measurements.iter().rfind(|measurement| measurement.test.is_some()).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Training,
    Measuring,
    /// A measurement is due and the test images have not been supplied.
    Waiting,
    Done,
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Progress {
    pub state: State,
    /// Why the run failed.
    pub failure: Option<String>,
    /// An index into the plan's stages.
    pub stage: usize,
    /// Epochs done in this stage.
    pub epoch: f64,
    /// Updates and examples in all stages so far.
    pub updates: u64,
    pub examples: u64,
    /// An estimate of the share of the work that is done.
    pub fraction: f64,
    /// All the work, in multiply-adds.
    pub work: f64,
    /// Of the last batch.
    pub loss: Option<f64>,
    pub result: Option<Measurement>,
    /// Whether `result` is of the model as it stands, and not of an earlier epoch's.
    pub is_result_current: bool,
    /// Whether the last stage ran out of patience before it ran out of epochs.
    pub has_stopped_early: bool,
}
