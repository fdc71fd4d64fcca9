import { readdirSync, readFileSync } from 'node:fs';

const FOLDER = new URL('../../../www/presets/', import.meta.url);

export const presetNames = () => readdirSync(FOLDER).map((file) => file.replace(/\.json$/, ''));

/** A preset's recipe, as JSON text. @param {string} name */
export const readPreset = (name) => readFileSync(new URL(`${name}.json`, FOLDER), 'utf8');
