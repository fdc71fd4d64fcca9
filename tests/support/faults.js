/**
 * Runs inside an engine's worker. From then on the engine traps when it reads the clock, which it does in every slice.
 * It is passed as text, so it uses nothing from outside.
 */
export function plantTrap() {
  // A module whose start function is `unreachable`.
  const bytes = Uint8Array.from(atob('AGFzbQEAAAABBAFgAAADAgEACAEACgUBAwAACw=='), (char) =>
    char.charCodeAt(0),
  );
  const [trap, now] = [new WebAssembly.Module(bytes), performance.now.bind(performance)];
  performance.now = () =>
    new Error().stack.includes('wasm-function') ? new WebAssembly.Instance(trap) : now();
}
