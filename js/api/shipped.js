/**
 * The package holds MNIST and the models once, in the built site. This gives an asset's name in `www/`.
 * @param {string} asset
 */
export const withoutHash = (asset) => asset.replace(/-[\w-]{8}(\.\w+)$/, '$1');
