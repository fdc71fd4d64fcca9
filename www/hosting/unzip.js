/** A host that labels a file `Content-Encoding: gzip` has had the browser unzip it. @param {Uint8Array<ArrayBuffer>} file */
export const unzip = (file) =>
  new Response(
    file[0] === 0x1f && file[1] === 0x8b
      ? new Blob([file]).stream().pipeThrough(new DecompressionStream('gzip'))
      : file,
  );
