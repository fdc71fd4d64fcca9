// Gives the address of what is on the screen to someone else.
import { html } from 'lit/html.js';
import { showDialog } from './dialog.js';
import { quietButton } from './inputs.js';
import { note } from './layout.js';
import { oneTile } from './tiles.js';

/** No one else's phone can open an address that means "this computer". */
const isLoopback = /^(.*\.)?localhost$|^127\.|^\[::1?\]$|^0\.0\.0\.0$/.test(location.hostname);

/** @param {string} link */
function copyLink(link) {
  showDialog(
    'Link to these settings',
    html`<input type="text" readonly aria-label="Link" .value=${link} /><p class="note" role="status"></p>`,
  );
  document.querySelector('dialog')?.querySelector('input')?.select();
  // The one way to copy that also works on a classroom's plain http:// address.
  const outcome = document.execCommand('copy') ? 'Copied.' : 'Select the link and copy it.';
  document.querySelector('dialog .note')?.replaceChildren(outcome);
}

/** @param {string} link */
async function showQrCode(link) {
  const { encode } = await import('uqr');
  try {
    const { data, size } = encode(link, { border: 3 });
    const tiles = {
      count: 1,
      side: size,
      pixels: Uint8Array.from(data.flat(), (isDark) => (isDark ? 0 : 255)),
    };
    showDialog('Scan to open these settings', oneTile('A QR code of this address', tiles));
  } catch {
    showDialog('No QR code', note('These settings are too long for a QR code. Copy the link instead.'));
  }
}

/** @param {() => string} hash of the settings as they are at the click, which the address bar follows only later */
export function shareButtons(hash) {
  const link = () => new URL(hash(), location.href).href;
  return [
    quietButton('Copy link', () => copyLink(link())),
    isLoopback ? '' : quietButton('QR code', () => showQrCode(link())),
  ];
}
