//! A warmed-up step allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use serde_json::json;

use crate::support::start;
use crate::test;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: all the work is left to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warmed_up_step_allocates_nothing() {
    let masked = json!([{ "units": 40, "corruption": { "level": 0.2 } }]);
    let top_k = json!([{ "units": 40, "activation": "linear", "tied": false, "top_k": { "k": 5 } }]);
    let deep = json!([{ "units": 40, "activation": "relu" }, { "units": 9 }]);
    let mut allocating = Vec::new();
    for (layers, stage, mut settings) in [
        (&masked, "pretrain", json!({ "batch": 1 })),
        (&masked, "pretrain", json!({ "batch": 128, "optimizer": "adam" })),
        (&json!([{ "units": 40, "sparsity": {} }]), "pretrain", json!({})),
        (&top_k, "pretrain", json!({ "momentum": 0.9, "weight_decay": 0.01 })),
        (&deep, "head", json!({ "loss": "svm" })),
        (
            &deep,
            "finetune",
            json!({ "batch": 400, "distortion": { "rotate": 10 }, "corruption": { "level": 0.2 } }),
        ),
        (&deep, "finetune", json!({ "task": "reconstruct" })),
        (
            &deep,
            "finetune",
            json!({ "diffusion": { "label": true }, "corruption": { "kind": "patches", "level": 0.5 } }),
        ),
        (&json!([deep[0], { "units": 3, "activation": "linear" }]), "finetune", json!({ "variational": {} })),
        (&json!([{ "units": 40, "l1": 0.1, "contractive": 0.1 }]), "pretrain", json!({})),
    ] {
        // So many epochs that no point of the loss curve, which keeps a copy of the weights, falls in the first four.
        settings["epochs"] = json!(1000);
        let recipe = json!({ "layers": layers, stage: settings });
        // The first pass grows the kernels' working memory to the densest batch of the four epochs.
        let [_, count] = [(); 2].map(|()| {
            let mut run = start(&recipe);
            let two_epochs = 2 * 600_usize.div_ceil(run.stage().batch);
            (0..two_epochs).for_each(|_| run.step());
            ALLOCATIONS.set(0);
            (0..two_epochs).for_each(|_| run.step());
            ALLOCATIONS.get()
        });
        allocating.extend((count > 0).then(|| format!("{count} in {recipe}")));
    }
    assert!(allocating.is_empty(), "{allocating:#?}");
}
