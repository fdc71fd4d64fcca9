// The course, in order, and which view an address names.
import { CHAPTERS } from '../lessons/contents.js';
import { parseAddress } from '../widgets/address.js';

/** @import { Lesson } from '../lessons/state.js' */
/** @typedef {{ id: string, title: string, question: string, chapter?: string, load: () => Promise<{ default: Lesson }> }} Route */

/** @type {Route[]} */
export const LESSONS = CHAPTERS.flatMap(({ title: chapter, lessons }) =>
  lessons.map((lesson) => ({ ...lesson, chapter, load: () => import(`../lessons/pages/${lesson.id}.js`) })),
);

/** @type {Route[]} */
export const TOOLS = [
  { id: 'lab', title: 'Lab', question: 'Train any recipe', load: () => import('../views/lab.js') },
  {
    id: 'data',
    title: 'Your data',
    question: 'Train on your own images',
    load: () => import('../views/data.js'),
  },
];

/** @type {Route[]} */
export const ROUTES = [
  { id: '', title: 'Start', question: '', load: () => import('../views/front.js') },
  ...LESSONS,
  ...TOOLS,
];

/** The view that the address names, if there is one, and its settings. */
export function readAddress(hash = location.hash) {
  const { id, query } = parseAddress(hash);
  return { route: ROUTES.find((route) => route.id === id), query };
}
