//! Threads are workers that JavaScript starts on the same shared memory.

use wasm_bindgen::prelude::*;

use crate::kernels::threads;

#[wasm_bindgen(js_name = maxThreads)]
pub fn max_threads() -> usize {
    if cfg!(target_feature = "atomics") { threads::MAX_THREADS } else { 1 }
}

#[wasm_bindgen(js_name = useThreads)]
pub fn use_threads(count: usize) {
    threads::use_threads(count.min(max_threads()));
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
