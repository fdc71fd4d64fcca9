// The peers' Adam is arranged as the engine's is, for the fewest operations on each weight:
// m ← β₁m + g, v ← β₂v + g², w ← w − size · m / (√v + epsilon).

export const [BETA_1, BETA_2] = [0.9, 0.999];

/** `size` and `epsilon`, which hold the factors 1 − β and the bias corrections. @param {number} rate @param {number} update counted from one */
export function adamScalars(rate, update) {
  const [first, second] = [BETA_1, BETA_2].map((beta) => (1 - beta) / (1 - beta ** update));
  return [rate * first, 1e-8].map((value) => value / Math.sqrt(second));
}
