//! What a run does between updates: the loss curve, and noticing divergence.

use super::{Phase, Run};
use crate::recipe::{Stage, StageKind};
use crate::train::history::{GradientSizes, LossPoint};
use crate::train::trainer::Update;

/// Points on a stage's loss curve. The weights are checked at each, and remembered at the lowest.
const CURVE_POINTS: u64 = 100;
/// No useful model has a weight or a loss beyond these, and outputs overflow soon after.
const WEIGHT_BOUND: f32 = 1e5;
const LOSS_BOUND: f64 = 1e12;
/// Examples over which gradient sizes are measured.
const GRADIENT_EXAMPLES: usize = 100;

impl Run {
    pub(super) fn after(&mut self, Update { examples, losses }: Update) {
        self.updates += 1;
        self.examples += examples as u64;
        let (done, sizes) = (self.trainer.updates_done, self.trainer.sizes);
        let ends_epoch = done.is_multiple_of(sizes.updates_an_epoch);
        if let Some(loss) = losses.total() {
            if loss.is_nan() || loss.abs() > LOSS_BOUND {
                return self.diverge("loss");
            }
            (self.last_loss, self.losses) = (Some(loss), losses);
            self.lowest_loss.get_or_insert([loss, 0.0]);
            self.recent = (self.recent.0 + loss * examples as f64, self.recent.1 + examples);
            self.recent_terms.add(losses, examples);
        }
        let is_over = done >= self.updates_planned();
        // A stage that may stop early can end long before its limit, so it has a point in every epoch.
        let is_point = match self.stopping {
            Some(_) => ends_epoch,
            None => is_nth(done, CURVE_POINTS, sizes.updates),
        };
        let times = self.plan.recipe.measure.times as u64;
        let is_due = ends_epoch
            && (self.stopping.is_some()
                || is_nth(done / sizes.updates_an_epoch, times, self.trainer.stage.epochs as u64));
        if is_point || is_due || is_over {
            if !self.model.is_within(WEIGHT_BOUND) {
                return self.diverge("weights");
            }
            if let (total, count @ 1..) = std::mem::take(&mut self.recent) {
                let (stage, epoch, loss) = (self.stages.1, self.trainer.epochs_done(), total / count as f64);
                self.history.losses.push(LossPoint {
                    stage,
                    epoch,
                    loss,
                    terms: self.recent_terms.take_means(),
                });
                if self.lowest_loss.is_none_or(|[lowest, _]| loss < lowest) {
                    (self.last_good, self.lowest_loss) = (self.model.clone(), Some([loss, epoch]));
                }
            }
        }
        // Pre-training is measured only when it is the goal.
        let is_measured = self.trainer.stage.task == self.plan.recipe.task();
        if is_measured && is_due {
            self.record_gradients();
            self.measure_now();
        } else {
            self.go_on();
        }
    }

    pub(super) fn diverge(&mut self, what: &str) {
        let Stage { kind, rate, .. } = self.trainer.stage;
        let kept = match self.lowest_loss {
            Some([_, epoch]) if epoch > 0.0 => {
                format!("The weights of epoch {epoch:.2}, where the loss was lowest, are kept")
            }
            _ => "The loss never fell, so the weights that this stage started from are kept".into(),
        };
        self.model = self.last_good.clone();
        self.end(Phase::Failed(format!(
            "Training diverged: the {what} blew up by update {}. {kept}. Try a {}.rate under {rate}.",
            self.trainer.updates_done,
            kind.field(),
        )));
    }

    pub(super) fn record_gradients(&mut self) {
        if self.trainer.stage.kind == StageKind::Finetune {
            let (count, epoch) =
                (GRADIENT_EXAMPLES.min(self.trainer.sizes.piece), self.trainer.epochs_done());
            let gradients = self.trainer.gradients(&self.plan, &self.model, count).gradients;
            let sizes =
                self.model.network.iter().map(|layer| gradients[&layer.name].root_mean_square()).collect();
            self.history.gradients.push(GradientSizes { epoch, sizes });
        }
    }
}

/// Whether step `done` of `total` completes one of `parts` equal parts. The last step always does.
fn is_nth(done: u64, parts: u64, total: u64) -> bool {
    done * parts / total > (done - 1) * parts / total
}
