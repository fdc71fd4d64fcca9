// Phrases that depend on which images a lesson is on.
import { whole } from '../widgets/format.js';

/** @import { Subject } from '../../js/engine/fingerprint.js' */

/** @param {Pick<Subject, 'item'>} data */
export const anItem = ({ item }) => (item === 'digit' ? 'a digit' : 'an image');

/** @param {Subject} data */
export const allTests = ({ fingerprint }) => (fingerprint ? 'all the test images' : 'all 10,000 test digits');

/** As many as there are, up to `count`. @param {number} count @param {Subject} data */
export const upTo = (count, { images, item }) => `${whole(Math.min(count, images))} ${item}s`;
