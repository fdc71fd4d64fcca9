// Chooses the corrections that a reader can learn without harm. Nothing here touches the page.

/** A new style costs less MNIST error than this. A label that contradicts MNIST costs more. */
const FAIR_COST = 0.005;

/**
 * Teaches all the corrections at once. If that costs too much, it halves the list until it has the culprits.
 * @template {{ isInsisted?: boolean }} Correction
 * @template {{ before: number, after: number }} Trial the error without and with the corrections
 * @param {Correction[]} corrections oldest first
 * @param {(corrections: Correction[]) => Promise<Trial>} teach
 * @returns {Promise<{ kept?: Trial, held: Map<Correction, Trial> }>}
 */
export async function screen(corrections, teach) {
  const accepted = corrections.filter(({ isInsisted }) => isInsisted);
  let kept = accepted.length > 0 ? await teach(accepted) : undefined;
  const agreed = kept?.after ?? 0;
  const held = new Map();

  /** @param {Correction[]} group @param {number} split where to cut it, if it fails */
  async function admit(group, split) {
    const trial = await teach([...accepted, ...group]);
    if (trial.after <= Math.max(trial.before, agreed) + FAIR_COST) {
      accepted.push(...group);
      kept = trial;
    } else if (group.length === 1) held.set(group[0], trial);
    else for (const part of [group.slice(0, split), group.slice(split)]) await admit(part, part.length >> 1);
  }
  const doubtful = corrections.filter(({ isInsisted }) => !isInsisted);
  // The newest is the likeliest culprit.
  if (doubtful.length > 0) await admit(doubtful, doubtful.length - 1);
  return { kept, held };
}
