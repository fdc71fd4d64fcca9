const TURNS = 1_000_000;
/** Enough for the browser to optimise the loop, and for one call to run undisturbed. */
const CALLS = 100;

/** The best rate of a loop from `ceiling.js`, or 0 without relaxed SIMD. @param {import('../ceiling.js').Loop} loop */
export async function gflops({ bytes, flopsATurn }) {
  if (!WebAssembly.validate(new Uint8Array(bytes))) return 0;
  const { instance } = await WebAssembly.instantiate(new Uint8Array(bytes));
  const spin = /** @type {(turns: number, seed: number) => number} */ (instance.exports.spin);
  let shortest = Infinity;
  for (let call = 0; call < CALLS; call++) {
    const start = performance.now();
    spin(TURNS, 0.5);
    shortest = Math.min(shortest, performance.now() - start);
  }
  return (TURNS * flopsATurn) / shortest / 1e6;
}
