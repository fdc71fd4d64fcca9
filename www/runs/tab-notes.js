// What this tab knows and others do not. Session storage survives a reload, and unlike the database is written at once.

const KEY = 'sdae-lab/notes';
const MAX_NOTES = 60;

/** Oldest first. @type {Map<string, any>} */
let notes = new Map();
try {
  notes = new Map(JSON.parse(sessionStorage.getItem(KEY) ?? '[]'));
} catch {
  // Where storage is denied, notes last as long as the page.
}

/** @param {string} subject */
export const recall = (subject) => notes.get(subject);

/** @param {string} subject @param {unknown} note */
export function remember(subject, note) {
  if (JSON.stringify(note) === JSON.stringify(notes.get(subject))) return;
  notes.delete(subject);
  notes = new Map([...notes.set(subject, note)].slice(-MAX_NOTES));
  try {
    sessionStorage.setItem(KEY, JSON.stringify([...notes]));
  } catch {
    // Likewise.
  }
}
