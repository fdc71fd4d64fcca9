// The plain data that the API takes and gives.

/** @import { DataSummary, ImportOptions } from '../engine/wasm/readers/sdae.js' */
/** @import { Recipe } from '../engine/wasm/simd/sdae.js' */

/** @typedef {Uint8Array | ArrayBuffer | Blob} Bytes */

/**
 * @typedef {object} TrainOptions
 * @property {number} [seed] replaces the recipe's
 * @property {(File | string)[]} [data] pictures, arrays, tables or zips to use in place of MNIST; in Node, also paths of files or folders
 * @property {ImportOptions} [read] how to read `data`, where the guess is wrong
 * @property {number} [threads] by default, one a core; the result is the same for any number
 * @property {AbortSignal} [signal] stops the run, which then rejects with `Stopped`
 * @property {Bytes | ((recipe: Recipe) => Bytes | undefined | Promise<Bytes | undefined>)} [resume]
 *   a checkpoint of this recipe to go on from, or a function that looks for one by the filled-in recipe
 * @property {(summary: DataSummary) => void} [onData] told how `data` was read, before training
 * @property {(progress: Progress) => void} [onProgress] called up to 20 times a second
 * @property {(checkpoint: Uint8Array<ArrayBuffer>) => void} [onCheckpoint] given one every few seconds of training
 */

/**
 * @typedef {object} Progress
 * @property {string} stage `layer 1`, `layer 2`, …, `head` or `finetune`
 * @property {number} epoch epochs done in this stage
 * @property {number} epochs the most that this stage will do
 * @property {number} fraction of the whole run, from 0 to 1
 * @property {number | undefined} loss of the last batch
 */

/**
 * What `sdae-lab train --json` prints.
 * @typedef {object} Result
 * @property {number} [test_errors] a classifier's mistakes
 * @property {number} [test_error] the same, as a share
 * @property {number} [validation_errors]
 * @property {number} [reconstruction_error] an autoencoder's squared error an example
 * @property {number} [corrupted_reconstruction_error]
 * @property {number} [validation_reconstruction_error]
 * @property {number} [negative_elbo] a variational autoencoder's, in nats a test image
 * @property {number} [kl] the part of that which is not rebuilding
 * @property {number} [probe_error] the share of test images that a linear probe on the code gets wrong
 * @property {number} [pixel_probe_error] the same, on pixels
 * @property {number} [trivial_error] on the test set, of always answering the commonest class or the mean image
 * @property {boolean} [beats_trivial] whether the model is clearly better than that
 * @property {number} [test_images]
 * @property {number} [validation_images]
 * @property {number} [best_epoch] of the model that is kept, in the last stage
 * @property {number} stopped_epoch
 * @property {boolean} stopped_early whether `patience` ended the last stage
 * @property {number} [loss] of the last batch
 * @property {number} updates
 * @property {number} seconds
 * @property {number} images_per_second
 * @property {string} build which wasm build ran
 * @property {number} threads
 * @property {number} seed
 * @property {Recipe} recipe with its defaults filled in
 */

/**
 * @typedef {object} ImageAnswer
 * @property {string} label the likeliest class's name, such as `7`
 * @property {number} probability
 * @property {Record<string, number>} probabilities by label
 */

/**
 * @typedef {object} DrawingAnswer
 * @property {number} digit
 * @property {number} probability
 * @property {boolean} sure false if `digit` is only a best guess
 */

/**
 * @typedef {object} SampleOptions
 * @property {number} [count] 100 by default
 * @property {string | number} [label] a class's name. Without it, a model that takes labels gives image i class i mod C
 * @property {number} [steps] of a diffusion model's way down from noise, 50 by default
 * @property {number} [seed] 1 by default
 */

/**
 * Files of images, which are taken whole and in their own order.
 * @typedef {object} ImageFiles
 * @property {(File | string)[]} data as for `train`
 * @property {Omit<ImportOptions, 'test'>} [read]
 * @property {(notes: string[]) => void} [onNotes] told how the files were read
 */

export {};
