// Fashion-MNIST (Xiao, Rasul and Vollgraf, 2017), where Debian's dataset-fashion-mnist puts it.
import { existsSync } from 'node:fs';

/** Its test set, which has as many images as a shard of MNIST. */
export const FASHION = {
  images: '/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz',
  labels: '/usr/share/datasets/fashion-mnist/t10k-labels-idx1-ubyte.gz',
};

export const hasFashion = existsSync(FASHION.images);
