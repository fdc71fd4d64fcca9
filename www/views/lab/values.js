// Reads the values of a sweep as they were typed.

/** One value each, such as [0, 1]. */
const LISTS = /\[[^\]]*\]/g;

/** A comma between digits separates values only where it cannot be a decimal or a thousands mark. @param {string} text */
function hasCommaInNumber(text) {
  const hasBareComma = /\d,\d/.test(text);
  const hasOtherSeparator = /;|[\d,]\s+[-\d.]/.test(text);
  const isFractions = /^(-?0,\d+,?)+$/.test(text);
  const hasLeadingZero = /\d,0\d/.test(text);
  return hasBareComma && ((hasOtherSeparator && !text.includes('.')) || isFractions || hasLeadingZero);
}

/** The distinct values, or none and the reason. @param {string} text @returns {{ list: string[], doubt?: string }} */
export function readValues(text) {
  if (hasCommaInNumber(text.replace(LISTS, '').trim()))
    return {
      list: [],
      doubt: 'A comma here could be part of a number. Write 0.5 and 1000, with a space between values',
    };
  return { list: [...new Set(text.match(/\[[^\]]*\]|[^\s,;]+/g))] };
}
