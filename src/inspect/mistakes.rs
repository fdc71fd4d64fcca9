//! Where a classifier goes wrong on the test set.

use serde::Serialize;
use tsify::Tsify;

use super::Tiles;
use crate::kernels::Matrix;
use crate::train::Run;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Mistake {
    pub label: u8,
    pub answer: u8,
    pub probability: f32,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Mistakes {
    /// The label of each row and column of `confusion`.
    pub labels: Vec<u8>,
    /// `confusion[truth][answer]` is a number of test examples.
    pub confusion: Vec<Vec<usize>>,
    /// The wrong answers that were given most confidently, and their pictures.
    pub worst: Vec<Mistake>,
    pub tiles: Tiles,
}

/// As of the run's last measurement, if it has made one.
pub fn mistakes(run: &Run, count: usize) -> Option<Mistakes> {
    let ((test, verdicts), plan) = (run.verdicts()?, run.plan());
    let labels: Vec<u8> = (0..plan.classes).map(|class| plan.recipe.label(class)).collect();
    let mut confusion = vec![vec![0; plan.classes]; plan.classes];
    for (example, verdict) in verdicts.iter().enumerate() {
        confusion[usize::from(test.class(example))][usize::from(verdict.class)] += 1;
    }
    let mut wrong: Vec<usize> = (0..verdicts.len()).filter(|&i| verdicts[i].class != test.class(i)).collect();
    wrong.sort_by(|&a, &b| verdicts[b].probability.total_cmp(&verdicts[a].probability));
    wrong.truncate(count);
    let mut pictures = Matrix::default((0, 0));
    test.read_into(wrong.iter().copied(), &mut pictures);
    let worst = wrong.iter().map(|&example| Mistake {
        label: labels[usize::from(test.class(example))],
        answer: labels[usize::from(verdicts[example].class)],
        probability: verdicts[example].probability,
    });
    Some(Mistakes { worst: worst.collect(), labels, confusion, tiles: Tiles::of(pictures.view()) })
}
