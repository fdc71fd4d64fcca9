import assert from 'node:assert/strict';
import { test } from 'node:test';
import { screen } from '../../www/lessons/draw/screening.js';

const sum = (corrections) => corrections.reduce((total, { cost }) => total + cost, 0);

async function screened(corrections) {
  let trials = 0;
  const { kept, held } = await screen(corrections, async (taught) => {
    trials++;
    return { taught, before: 0.01, after: 0.01 + sum(taught) };
  });
  return { taught: kept?.taught ?? [], held: [...held.keys()], trials };
}

test('fair corrections take one trial, and each slip is found wherever it stands', async () => {
  const fair = Array.from({ length: 200 }, () => ({ cost: 1e-5 }));
  assert.deepEqual(await screened(fair), { taught: fair, held: [], trials: 1 });
  for (const place of [0, 77, 200]) {
    const slip = { cost: 0.03 };
    const { taught, held, trials } = await screened(fair.toSpliced(place, 0, slip));
    assert.deepEqual([taught, held], [fair, [slip]]);
    assert.ok(trials <= (place === 200 ? 3 : 19), `${trials}`);
  }
});

test('a correction that is insisted on is applied, and does not bar fair ones or let other slips in', async () => {
  const [insisted, fair, slip] = [{ cost: 0.03, isInsisted: true }, { cost: 0.001 }, { cost: 0.02 }];
  const { taught, held } = await screened([slip, insisted, fair]);
  assert.deepEqual([taught, held], [[insisted, fair], [slip]]);
});
