//! The largest values of each row.

use std::cell::RefCell;

use super::Matrix;
use super::threads::{Cost, share_rows};

/// Zeroes all but the `k` largest values of each row. Of equal values, the first stay.
pub fn keep_top(k: usize, activations: &mut Matrix) {
    thread_local! {
        static RANKED: RefCell<Vec<f32>> = const { RefCell::new(Vec::new()) };
    }
    share_rows(activations, Cost::Heavy, |_, row| {
        RANKED.with_borrow_mut(|ranked| {
            ranked.clear();
            ranked.extend_from_slice(row);
            let (above, &mut least, _) = ranked.select_nth_unstable_by(k - 1, |a, b| b.total_cmp(a));
            let mut ties = k - above.iter().filter(|&&value| value > least).count();
            for value in row {
                if *value == least && ties > 0 {
                    ties -= 1;
                } else if *value <= least {
                    *value = 0.0;
                }
            }
        });
    });
}
