// Type-checked against the installed package, and never run.
import {
  Diverged,
  loadModel,
  type Model,
  type Progress,
  type Recipe,
  type Result,
  Stopped,
  train,
} from 'sdae-lab';

const recipe: Recipe = { layers: [{ units: 10, activation: 'relu' }], finetune: { optimizer: 'adam' } };
const onProgress = ({ fraction }: Progress) => fraction.toFixed(2);

export async function use(): Promise<[Result, string, Uint8Array]> {
  const { model, result } = await train(recipe, { onProgress, signal: AbortSignal.timeout(1000) });
  const copy: Model = await loadModel(new Blob([await model.save()]));
  const [{ label }] = await copy.classifyImages([new Uint8Array(784)]);
  return [result, label, await copy.save()];
}

export const rescue = (error: unknown): Uint8Array | Model | undefined =>
  error instanceof Stopped ? error.checkpoint : error instanceof Diverged ? error.model : undefined;

export async function misuse(model: Model) {
  // @ts-expect-error: no such activation
  await train({ layers: [{ units: 10, activation: 'gelu' }] });
  // @ts-expect-error: no such option
  await train('quick', { epochs: 3 });
  // @ts-expect-error: no such way to read
  await train('quick', { read: { transposed: true } });
  // @ts-expect-error: images are taken whole
  await model.encode({ data: ['digits.csv'], read: { test: 'none' } });
  // @ts-expect-error: a blank drawing has no digit
  return (await model.classifyDrawings([[]]))[0].digit;
}
