//! A part of a job that panics fails the caller, and the pool goes on. The pool is global, so this test has a
//! process of its own.

#![cfg(not(target_arch = "wasm32"))]

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use sdae::kernels::Matrix;
use sdae::kernels::threads::{self, Cost, share_rows};

const ROUNDS: usize = 300;
const ROWS: usize = 16;
/// So long that each row is a part.
const COLUMNS: usize = 4000;

/// The first part that is taken by a helper, or else by the caller, panics. The others wait for that.
fn fail_one_job(in_helper: bool) {
    let (caller, has_panicked, finished) =
        (thread::current().id(), AtomicBool::new(false), AtomicUsize::new(0));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        share_rows(&mut Matrix::zeros((ROWS, COLUMNS)), Cost::Heavy, |_, _| {
            if (thread::current().id() != caller) == in_helper && !has_panicked.swap(true, SeqCst) {
                panic::resume_unwind(Box::new("on purpose"));
            }
            while !has_panicked.load(SeqCst) {
                thread::yield_now();
            }
            finished.fetch_add(1, SeqCst);
        });
    }));
    assert!(outcome.is_err(), "the caller did not fail");
    assert_eq!(finished.load(SeqCst), ROWS - 1, "the caller left while parts were under way");
}

fn finish_one_job() {
    let mut matrix = Matrix::zeros((ROWS, COLUMNS));
    share_rows(&mut matrix, Cost::Heavy, |index, row| row.iter_mut().for_each(|x| *x += index as f32));
    assert!(matrix.indexed_iter().all(|((row, _), &x)| x == row as f32));
}

#[test]
fn a_panic_in_any_thread_fails_the_caller_and_spares_the_next_job() {
    for seat in 1..4 {
        thread::spawn(move || threads::help(seat));
    }
    let (done, is_done) = mpsc::channel();
    thread::spawn(move || {
        for round in 0..ROUNDS {
            threads::use_threads(2 + round % 3);
            fail_one_job(round % 4 > 0);
            finish_one_job();
        }
        done.send(()).unwrap();
    });
    is_done.recv_timeout(Duration::from_secs(120)).expect("the jobs neither hang nor fail their checks");
}
