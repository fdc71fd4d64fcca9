/** The name of a file of the built site, without the hash that Vite puts in it. @param {string} asset */
export const withoutHash = (asset) => asset.replace(/-[\w-]{8}(\.\w+(\.gz)?)$/, '$1');
