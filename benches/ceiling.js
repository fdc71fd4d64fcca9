// Loops of wasm multiply-adds that touch no memory: no matrix product can be faster.
import binaryen from 'binaryen';

/** @typedef {{ bytes: number[], flopsATurn: number }} Loop */

/** @param {number} chains how many independent sums are kept @returns {Loop} */
function assemble(chains) {
  /** @param {(sum: string, index: number) => string} line */
  const each = (line) => Array.from({ length: chains }, (_, index) => line(`$sum${index}`, index)).join('\n');
  // The sums start apart and are all returned, so that the compiler can neither merge nor drop any.
  const module = binaryen.parseText(`(module
    (func (export "spin") (param $turns i32) (param $seed f32) (result f32)
      (local $x v128) ${each((sum) => `(local ${sum} v128)`)}
      (local.set $x (f32x4.splat (local.get $seed)))
      ${each((sum, index) => `(local.set ${sum} (f32x4.splat (f32.add (local.get $seed) (f32.const ${index}))))`)}
      (loop $turn
        ${each((sum) => `(local.set ${sum} (f32x4.relaxed_madd (local.get $x) (local.get $x) (local.get ${sum})))`)}
        (br_if $turn (local.tee $turns (i32.sub (local.get $turns) (i32.const 1)))))
      ${each((sum) => `(local.set $x (f32x4.add (local.get $x) (local.get ${sum})))`)}
      (f32x4.extract_lane 0 (local.get $x))))`);
  return { bytes: [...module.emitBinary()], flopsATurn: chains * 4 * 2 };
}

/** Too few sums wait on each other and too many spill: x86 has 16 registers, and ARM 32. */
export const LOOPS = [12, 24].map(assemble);
