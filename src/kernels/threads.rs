//! Shares the parts of one job among threads. What a part computes never depends on who takes it, so the
//! number of threads changes no bit.
//!
//! A job lasts some tens of microseconds, and the next one reads the same weights. So each thread starts on the
//! same parts every time, which are still in its cache, and it spins briefly between jobs before it sleeps.
//! A thread that is late loses its parts to the others, and nobody waits for it.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Condvar, Mutex};

use super::{Matrix, Rows, values, values_mut};

pub const MAX_THREADS: usize = 8;
/// Multiply-adds that pay for bringing in one more thread: about 5 µs.
const WORK_A_THREAD: usize = 150_000;
/// About 0.1 ms, which outlasts what the caller does between two jobs of a step.
const SPINS: usize = 300_000;
/// Short rows go together in parts of up to this many values, which pay for taking the part.
const PART_VALUES: usize = 2048;

type Task<'a> = &'a (dyn Fn(usize) + Sync);

/// Where one thread waits for a condition that another makes true.
struct Bell {
    is_asleep: AtomicBool,
    lock: Mutex<()>,
    rung: Condvar,
}

impl Bell {
    const fn new() -> Self {
        Self { is_asleep: AtomicBool::new(false), lock: Mutex::new(()), rung: Condvar::new() }
    }

    fn wait_until(&self, is_ready: impl Fn() -> bool) {
        if !(0..SPINS).any(|_| is_ready()) {
            let guard = self.lock.lock().expect("nothing panics under this lock");
            self.is_asleep.store(true, SeqCst);
            drop(self.rung.wait_while(guard, |()| !is_ready()));
            self.is_asleep.store(false, SeqCst);
        }
    }

    fn ring(&self) {
        if self.is_asleep.load(SeqCst) {
            drop(self.lock.lock());
            self.rung.notify_one();
        }
    }
}

/// One thread's place, on cache lines of its own. Seat 0 is the caller's.
#[repr(align(128))]
struct Seat {
    /// The parts that nobody has taken: the first in the low half, and one past the last in the high half.
    parts: AtomicU64,
    jobs_offered: AtomicUsize,
    bell: Bell,
}

impl Seat {
    /// The owner takes from the front and the others from the back, so that they keep apart.
    fn take(&self, is_owner: bool) -> Option<usize> {
        let mut parts = self.parts.load(SeqCst);
        loop {
            let (first, end) = (parts as u32 as usize, (parts >> 32) as usize);
            if first >= end {
                return None;
            }
            let (part, rest) = if is_owner { (first, parts + 1) } else { (end - 1, parts - (1 << 32)) };
            // Rust 1.99 deprecates `fetch_update`, and its new name needs 1.95.
            match self.parts.compare_exchange_weak(parts, rest, SeqCst, SeqCst) {
                Ok(_) => return Some(part),
                Err(changed) => parts = changed,
            }
        }
    }
}

static SEATS: [Seat; MAX_THREADS] =
    [const { Seat { parts: AtomicU64::new(0), jobs_offered: AtomicUsize::new(0), bell: Bell::new() } };
        MAX_THREADS];
static THREADS: AtomicUsize = AtomicUsize::new(1);
/// The job under way, or null.
static TASK: AtomicPtr<Task> = AtomicPtr::new(std::ptr::null_mut());
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
/// A bit for each seat that has done a part.
static HAVE_WORKED: AtomicUsize = AtomicUsize::new(0);
/// A part of the job under way has panicked.
static HAS_PANICKED: AtomicBool = AtomicBool::new(false);
/// A helper has trapped. Only wasm sets this, where a panic frees nothing that other helpers still use.
static HAS_CRASHED: AtomicBool = AtomicBool::new(false);

thread_local! {
    static WORK_DONE: Cell<f64> = const { Cell::new(0.0) };
    static ROW_SUMS: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// The cost of this thread's jobs since the last call, in multiply-adds.
pub fn take_work_done() -> f64 {
    WORK_DONE.take()
}

/// A bit for each seat that has done a part since the last call. The caller's is always set.
pub fn take_seats_used() -> usize {
    HAVE_WORKED.swap(0, Relaxed) | 1
}

/// Lets jobs use this many threads: the caller's, and those that call [`help`] with the seats from 1 on.
pub fn use_threads(threads: usize) {
    THREADS.store(threads.clamp(1, MAX_THREADS), Relaxed);
}

pub(super) fn count() -> usize {
    THREADS.load(Relaxed)
}

/// Works on other threads' jobs for ever, and sleeps when there are none.
pub fn help(seat: usize) -> ! {
    let Seat { jobs_offered, bell, .. } = &SEATS[seat];
    loop {
        let seen = jobs_offered.load(SeqCst);
        take_parts(seat);
        bell.wait_until(|| jobs_offered.load(SeqCst) != seen);
    }
}

/// Says that a helper has died in the middle of a part, so that the caller fails and does not wait for ever.
#[cfg(all(target_arch = "wasm32", panic = "abort"))]
pub fn abandon() {
    HAS_CRASHED.store(true, SeqCst);
    SEATS[0].bell.ring();
}

fn take_parts(seat: usize) {
    let (threads, mut done) = (count(), 0);
    // The caller looks at every seat, in case the number of threads has just been lowered.
    let seats = if seat == 0 {
        MAX_THREADS
    } else if seat < threads {
        threads
    } else {
        0
    };
    for other in (seat..seats).chain(0..seat.min(seats)) {
        while let Some(part) = SEATS[other].take(other == seat) {
            // SAFETY: `share` keeps the task alive until every part that was taken has been counted.
            let task = unsafe { *TASK.load(SeqCst) };
            // A part that panics is counted too: the caller must neither wait for it nor unwind while others work.
            if catch_unwind(AssertUnwindSafe(|| task(part))).is_err() {
                HAS_PANICKED.store(true, SeqCst);
            }
            done += 1;
        }
    }
    if done > 0 && HAVE_WORKED.load(Relaxed) & 1 << seat == 0 {
        HAVE_WORKED.fetch_or(1 << seat, Relaxed);
    }
    if done > 0 && UNFINISHED.fetch_sub(done, SeqCst) == done {
        SEATS[0].bell.ring();
    }
}

/// Calls `task` once with each of `0..parts`. `work` is the cost of them all, in multiply-adds.
fn share(parts: usize, work: f32, task: Task) {
    let threads = count().min(parts).min(work as usize / WORK_A_THREAD);
    WORK_DONE.set(WORK_DONE.get() + f64::from(work));
    let pointer = (&raw const task).cast::<Task<'static>>().cast_mut();
    // One job at a time has the helpers. Any other, even from inside a part, is done by its caller alone.
    if threads < 2 || TASK.compare_exchange(std::ptr::null_mut(), pointer, SeqCst, Relaxed).is_err() {
        return (0..parts).for_each(task);
    }
    UNFINISHED.store(parts, SeqCst);
    for (index, seat) in SEATS[..threads].iter().enumerate() {
        let [first, end] = [index, index + 1].map(|index| (parts * index).div_ceil(threads) as u64);
        seat.parts.store(first | end << 32, SeqCst);
        seat.jobs_offered.fetch_add(1, SeqCst);
        seat.bell.ring();
    }
    take_parts(0);
    SEATS[0].bell.wait_until(|| UNFINISHED.load(SeqCst) == 0 || HAS_CRASHED.load(SeqCst));
    assert!(!HAS_CRASHED.load(SeqCst), "a helper thread crashed");
    let has_panicked = HAS_PANICKED.swap(false, SeqCst);
    TASK.store(std::ptr::null_mut(), SeqCst);
    assert!(!has_panicked, "a part of a shared job panicked");
}

/// A slice of which each part of a job writes its own chunks.
pub(super) struct Chunks<'a, T> {
    all: *mut [T],
    lifetime: PhantomData<&'a mut [T]>,
}

// SAFETY: no two threads have the same element; see `take`.
unsafe impl<T: Send> Sync for Chunks<'_, T> {}

impl<'a, T> Chunks<'a, T> {
    pub fn new(all: &'a mut [T]) -> Self {
        Self { all, lifetime: PhantomData }
    }

    /// `length` elements from `first` on, or as many as there are.
    ///
    /// # Safety
    /// No element is taken twice.
    pub unsafe fn take(&self, first: usize, length: usize) -> &'a mut [T] {
        let rest = self.all.len().checked_sub(first).expect("the chunk starts within the slice");
        // SAFETY: it lies within the slice, and the caller keeps it unique.
        unsafe { std::slice::from_raw_parts_mut(self.all.cast::<T>().add(first), length.min(rest)) }
    }
}

/// Calls `task` with the index and the same chunk of each of the `planes`.
pub(super) fn share_chunks<T: Send, const N: usize>(
    planes: [&mut [T]; N],
    length: usize,
    work: f32,
    task: impl Fn(usize, [&mut [T]; N]) + Sync,
) {
    let (parts, planes) = (planes[0].len().div_ceil(length), planes.map(Chunks::new));
    share(parts, work, &|index| {
        // SAFETY: `share` gives each index once.
        task(index, planes.each_ref().map(|plane| unsafe { plane.take(index * length, length) }));
    });
}

/// Roughly what it costs to work on one value, in multiply-adds.
#[derive(Clone, Copy)]
pub enum Cost {
    /// A load and a store.
    Copy = 6,
    /// A few vector instructions.
    Light = 25,
    /// Scalar code.
    Heavy = 150,
}

impl Cost {
    pub(super) fn of(self, values: usize) -> f32 {
        f32::from(self as u8) * values as f32
    }
}

/// Calls `task` with the values of a few whole rows at a time, and the index of the first value.
pub fn share_values(matrix: &mut Matrix, cost: Cost, task: impl Fn(usize, &mut [f32]) + Sync) {
    let (columns, work) = (matrix.ncols().max(1), cost.of(matrix.len()));
    let length = columns * (PART_VALUES / columns).max(1);
    share_chunks([values_mut(matrix)], length, work, |part, [values]| task(part * length, values));
}

/// Calls `task` with the index and the values of each row.
pub fn share_rows(matrix: &mut Matrix, cost: Cost, task: impl Fn(usize, &mut [f32]) + Sync) {
    let columns = matrix.ncols();
    share_values(matrix, cost, |first, values| {
        (first / columns..).zip(values.chunks_mut(columns)).for_each(|(index, row)| task(index, row));
    });
}

/// Σ `task(row, the same row of other)`, added in the order of the rows.
pub fn sum_rows(matrix: &mut Matrix, other: Rows, task: impl Fn(&mut [f32], &[f32]) -> f64 + Sync) -> f64 {
    let other = values(other);
    ROW_SUMS.with_borrow_mut(|sums| {
        sums.resize(matrix.nrows(), 0.0);
        let places = Chunks::new(sums);
        share_rows(matrix, Cost::Light, |index, row| {
            let sum = task(row, &other[index * row.len()..][..row.len()]);
            // SAFETY: each row comes once.
            unsafe { places.take(index, 1)[0] = sum };
        });
        sums.iter().sum()
    })
}
