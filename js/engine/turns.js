// In the worker: gives the runs that have work to do a slice each in turn, between the page's questions.

/**
 * @typedef {object} Job
 * @property {() => 'more' | 'waiting' | 'over'} slice a waiting job is passed over until `wake`
 * @property {number} [until] the update at which it stops, if that is before the end
 * @property {boolean} [isPatient] it waits until the patient jobs with lower ids are over
 * @property {boolean} [isWaiting]
 */

/** In the order of their turns. @type {Map<number, Job>} */
export const jobs = new Map();

// A message to oneself lets other messages in between slices, and unlike a timer is not slowed in a hidden tab.
const turns = new MessageChannel();
let isScheduled = false;

function schedule() {
  if (!isScheduled) turns.port2.postMessage(null);
  isScheduled = true;
}

/** Call when there is a new job, or something that jobs may have been waiting for. */
export function wake() {
  for (const job of jobs.values()) job.isWaiting = false;
  schedule();
}

turns.port1.onmessage = () => {
  isScheduled = false;
  const firstPatient = Math.min(...[...jobs].filter(([, job]) => job.isPatient).map(([id]) => id));
  const next = [...jobs].find(([id, job]) => !job.isWaiting && (!job.isPatient || id === firstPatient));
  if (!next) return;
  const [id, job] = next;
  jobs.delete(id);
  const outcome = job.slice();
  job.isWaiting = outcome === 'waiting';
  if (outcome !== 'over') jobs.set(id, job);
  schedule();
};
