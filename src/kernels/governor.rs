//! Finds how many threads are fastest, by trying.
//!
//! More can be slower: another program may have the cores, or they may be too many for a small network. So
//! now and then a short trial uses half or twice as many, and wins if it gets more work done.

/// A rate is judged over this long, which spans a few of the operating system's time slices.
const WINDOW_MS: f64 = 25.0;
/// Windows between trials. The gap grows whenever a trial loses, until trials cost this share of the work.
const GAPS: (u32, u32) = (4, 128);
const TRIALS_COST: f64 = 0.003;
/// Fewer threads win a tie, and leave the cores to others.
const WORTH_MORE_THREADS: f64 = 1.05;
/// A rate outside these multiples of the usual one means another job or machine, and so a trial soon.
const STEADY: std::ops::Range<f64> = 0.65..1.5;

pub struct Governor {
    limit: usize,
    chosen: usize,
    trial: Option<usize>,
    /// Trials keep to a direction until one loses.
    seeks_fewer: bool,
    /// Work and milliseconds in this window.
    window: (f64, f64),
    /// Running means of the chosen count's rate, over a few windows and over many.
    recent: f64,
    usual: f64,
    gap: u32,
    since_trial: u32,
}

impl Governor {
    pub const fn new(limit: usize) -> Self {
        Self {
            limit,
            chosen: limit,
            trial: None,
            seeks_fewer: true,
            window: (0.0, 0.0),
            recent: 0.0,
            usual: 0.0,
            gap: GAPS.0,
            since_trial: 0,
        }
    }

    /// A new limit starts the search again.
    pub fn allow(&mut self, limit: usize) {
        if limit != self.limit {
            *self = Self::new(limit);
        }
    }

    pub fn threads(&self) -> usize {
        self.trial.unwrap_or(self.chosen)
    }

    /// Takes the work that was done in the last few milliseconds, on [`Self::threads`] threads.
    pub fn observe(&mut self, work: f64, milliseconds: f64) {
        self.window = (self.window.0 + work, self.window.1 + milliseconds);
        if self.window.1 < WINDOW_MS || self.limit == 1 {
            return;
        }
        let (work, milliseconds) = std::mem::take(&mut self.window);
        let rate = work / milliseconds;
        match self.trial.take() {
            Some(tried) => self.judge(tried, rate),
            None => self.carry_on(rate),
        }
    }

    fn judge(&mut self, tried: usize, rate: f64) {
        let bar = if tried > self.chosen { WORTH_MORE_THREADS } else { 1.0 / WORTH_MORE_THREADS };
        if rate > bar * self.recent {
            (self.chosen, self.recent, self.gap) = (tried, rate, GAPS.0);
        } else {
            self.seeks_fewer = !self.seeks_fewer;
            let affordable = (1.0 - rate / self.recent) / TRIALS_COST;
            self.gap = (4 * self.gap).min(affordable as u32).clamp(GAPS.0, GAPS.1);
        }
        (self.usual, self.since_trial) = (self.recent, 0);
    }

    fn carry_on(&mut self, rate: f64) {
        self.recent += (rate - self.recent) / 2.0;
        self.usual += (rate - self.usual) / 32.0;
        self.since_trial += 1;
        if self.since_trial >= if STEADY.contains(&(self.recent / self.usual)) { self.gap } else { GAPS.0 } {
            self.seeks_fewer = self.chosen == self.limit || (self.chosen > 1 && self.seeks_fewer);
            self.trial = Some(if self.seeks_fewer {
                self.chosen.div_ceil(2)
            } else {
                self.limit.min(2 * self.chosen)
            });
        }
    }
}
