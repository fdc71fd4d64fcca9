/** A word as the user's shell needs it. Windows' shells take only double quotes. @param {string} word */
export function quoted(word, platform = process.platform) {
  if (platform === 'win32') return /^[\w./\\:+-]+$/.test(word) ? word : `"${word}"`;
  return /^[\w./:,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
