//! Threads are workers that JavaScript starts on the same shared memory.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;

use crate::kernels::{Governor, threads};

thread_local! {
    static GOVERNOR: RefCell<Governor> = const { RefCell::new(Governor::new(1)) };
}

/// Tells the governor how long the latest work took, and follows its advice.
pub(super) fn govern(milliseconds: f64) {
    GOVERNOR.with_borrow_mut(|governor| {
        governor.observe(threads::take_work_done(), milliseconds);
        threads::use_threads(governor.threads());
    });
}

#[wasm_bindgen(js_name = maxThreads)]
pub fn max_threads() -> usize {
    if cfg!(target_feature = "atomics") { threads::MAX_THREADS } else { 1 }
}

/// Allows up to this many.
#[wasm_bindgen(js_name = useThreads)]
pub fn use_threads(count: usize) {
    GOVERNOR.with_borrow_mut(|governor| governor.allow(count.clamp(1, max_threads())));
    govern(0.0);
}

/// Never returns. If it throws, call `abandon`.
#[wasm_bindgen]
pub fn help(seat: usize) {
    threads::help(seat);
}

#[wasm_bindgen]
pub fn abandon() {
    threads::abandon();
}
