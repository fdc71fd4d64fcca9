// The driver's logic, on a stand-in engine and with turns taken by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Connection } from '../../js/engine/connection.js';
import { secondsBetweenCheckpoints } from '../../js/engine/driven-run.js';
import { Driver } from '../../js/engine/driver.js';
import { typed } from '../../js/engine/errors.js';
import { fetchWhole } from '../../js/engine/fetching.js';

/** A run's recipe is the number of updates that it has, and it does one in a slice. */
function setUp(t) {
  const [log, notices, queue, clock] = [[], [], [], { ms: 0 }];
  t.mock.method(performance, 'now', () => clock.ms);
  class Dataset {
    length = 0;
    add() {
      this.length++;
    }
  }
  class Run {
    updates = 0;
    constructor(recipe) {
      if (recipe === 'bad') throw typed('recipe', 'refused');
      [this.total, this.fault] = recipe.split(' ').map((word, index) => (index ? word : Number(word)));
    }
    supplyTest(test) {
      this.test = test;
    }
    get state() {
      return this.updates < this.total ? 'training' : this.test.length > 0 ? 'done' : 'waiting';
    }
    advance(_, until) {
      if (this.fault)
        throw this.fault === 'trap' ? new WebAssembly.RuntimeError('unreachable') : new TypeError('odd');
      if (this.updates >= Math.min(until, this.total)) return false;
      clock.ms += 100;
      log.push(`${this.total}:${++this.updates}`);
      return true;
    }
    report() {
      return { progress: { state: this.state, stage: 0, updates: this.updates }, seconds: this.updates / 10 };
    }
    checkpointParts() {
      const parts = [0, 1].map(() => this);
      return { nextPart: () => parts.length > 0 && Uint8Array.of(parts.pop().updates), free() {} };
    }
    sample(slices) {
      const advance = () => {
        clock.ms += 7;
        log.push(`sample:${slices}`);
        return --slices > 0;
      };
      return { advance, result: () => 'digits', free: () => log.push('freed sampler') };
    }
    free() {
      log.push(`freed ${this.total}`);
    }
  }
  const engine = { Dataset, Run, outline: () => assert.fail('a trap') };
  const driver = new Driver(
    { engine },
    (notice) => notices.push(notice),
    (work) => queue.push(work),
  );
  const call = (method, ...args) => driver.call(method, args);
  async function turns(count = 1000) {
    for (let turn = 0; turn < count && queue.length > 0; turn++) await queue.shift()();
  }
  const last = (id) => notices.findLast((notice) => notice.id === id && notice.report).report;
  return { call, turns, log, notices, last };
}

test('long work takes turns with training, is freed, and is charged only its own time', async (t) => {
  const { call, turns, log } = setUp(t);
  await call('openRun', 1, { recipe: '3' }, {});
  await call('steer', 1, Infinity);
  const asked = call('ask', 1, 'sample', [2]);
  await turns();
  assert.deepEqual(await asked, { value: 'digits', milliseconds: 14 });
  assert.deepEqual(log, ['3:1', 'sample:2', '3:2', 'sample:1', 'freed sampler', '3:3']);
});

test('runs take turns, and patient ones go one after another', async (t) => {
  const { call, turns, log } = setUp(t);
  for (const [id, recipe, isPatient] of [
    [1, '2', true],
    [2, '1', true],
    [3, '3', false],
  ]) {
    await call('openRun', id, { recipe }, {});
    await call('steer', id, Infinity, { isPatient });
  }
  await call('addShard', 'test');
  await turns();
  assert.deepEqual(log, ['2:1', '3:1', '2:2', '3:2', '1:1', '3:3']);
});

test('steps add up, a pause holds, and a run waits for the test images', async (t) => {
  const { call, turns, last } = setUp(t);
  await call('openRun', 1, { recipe: '9' }, {});
  for (const _ of [1, 2]) await call('steer', 1, 1);
  await turns();
  assert.deepEqual([last(1).progress.updates, last(1).isWorking], [2, false]);
  await call('steer', 1, Infinity);
  await turns(3);
  await call('steer', 1, 0);
  await turns();
  assert.deepEqual([last(1).progress.updates, last(1).isWorking], [5, false]);
  await call('steer', 1, Infinity);
  await turns();
  assert.deepEqual([last(1).progress.state, last(1).isWorking], ['waiting', true]);
  await call('addShard', 'test');
  await turns();
  assert.deepEqual([last(1).progress.state, last(1).isWorking], ['done', false]);
});

test('a kept run sends checkpoints when they are due, and stands still while each is written', async (t) => {
  const { call, turns, notices } = setUp(t);
  await call('openRun', 1, { recipe: '50' }, { isKept: true });
  await call('steer', 1, Infinity);
  await turns();
  const files = notices.flatMap(({ checkpoint }) => checkpoint?.file.arrayBuffer() ?? []);
  assert.deepEqual(
    (await Promise.all(files)).map((bytes) => [...new Uint8Array(bytes)]),
    [
      [15, 15],
      [30, 30],
      [45, 45],
    ],
  );
});

test('checkpoints are under 10 s apart unless they would take over a tenth of the time', () => {
  assert.deepEqual(
    [0.01, 0.2, 0.7, 3].map((cost) => Math.round(secondsBetweenCheckpoints(cost))),
    [2, 7, 7, 30],
  );
});

test('a refusal harms nothing, and closing frees a run and ends its turns', async (t) => {
  const { call, turns, log, notices } = setUp(t);
  await call('openRun', 1, { recipe: '5' }, {});
  await call('steer', 1, Infinity);
  await assert.rejects(call('openRun', 2, { recipe: 'bad' }, {}), { kind: 'recipe' });
  await turns(2);
  await call('close', 1);
  await turns();
  await assert.rejects(call('steer', 1, 1), { kind: 'input' });
  assert.deepEqual([log, notices.filter(({ crash }) => crash)], [['5:1', '5:2', 'freed 5'], []]);
});

for (const fault of ['trap', 'exception', 'call']) {
  test(`any ${fault} that fails stops all work, and is reported once`, async (t) => {
    const { call, turns, log, notices } = setUp(t);
    for (const [id, recipe] of [
      [1, fault === 'call' ? '4' : `4 ${fault}`],
      [2, '5'],
    ]) {
      await call('openRun', id, { recipe }, {});
      await call('steer', id, Infinity);
    }
    if (fault === 'call') await assert.rejects(call('compute', 'outline', []), { kind: 'crash' });
    await turns();
    await assert.rejects(call('close', 2), { kind: 'crash' });
    assert.deepEqual(
      [log, notices.flatMap(({ id, crash }) => (crash ? [id] : []))],
      [[], [fault === 'call' ? undefined : 1]],
    );
  });
}

test('a connection that dies rejects its calls, and tells each tenant whether it is suspected', async () => {
  const [sent, told, line] = [[], [], {}];
  const connection = new Connection((receive) =>
    Object.assign(line, { receive, post: (message) => sent.push(message), end: () => told.push('ended') }),
  );
  await line.receive({ call: sent[0].call, value: 'simd' });
  for (const id of [7, 8])
    connection.tenants.set(id, { bereave: ({ kind }, isSuspect) => told.push([id, kind, isSuspect]) });
  const [refused, waiting] = [1, 2].map(() => connection.compute('outline', '{}'));
  line.receive({ call: sent[1].call, refusal: { message: 'no', kind: 'recipe', field: 'seed' } });
  line.receive({ notice: { id: 8, crash: 'unreachable' } });
  await Promise.all([
    assert.rejects(refused, { kind: 'recipe', field: 'seed' }),
    assert.rejects(waiting, { kind: 'crash' }),
  ]);
  assert.deepEqual(told, ['ended', [7, 'crash', false], [8, 'crash', true]]);
});

test('a download that stalls part-way is given up, and a slow one is not', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  let body;
  t.mock.method(globalThis, 'fetch', async (_, { signal }) => {
    signal.onabort = () => body.error(signal.reason);
    return new Response(
      new ReadableStream({
        start(controller) {
          body = controller;
        },
      }),
    );
  });
  let chunks = 0;
  const download = fetchWhole('file', { onChunk: () => chunks++ });
  for (const _ of [1, 2, 3]) {
    t.mock.timers.tick(19_000);
    body.enqueue(new Uint8Array(1));
    await new Promise(setImmediate);
  }
  t.mock.timers.tick(20_000);
  await assert.rejects(download, /nothing came for 20 s/);
  assert.equal(chunks, 3);
});
