// The course. Each lesson's words and figures are in pages/, and its runs in experiments/, under its id.

export const CHAPTERS = [
  {
    title: 'Groundwork',
    about: 'Skip this if you know neural networks.',
    lessons: [
      { id: 'one-layer', title: 'One layer', question: 'What can one layer of neurons learn?' },
      { id: 'backprop', title: 'Backprop', question: 'How does one mistake change every weight?' },
    ],
  },
  {
    title: 'Codes',
    about: 'Three ways to stop an autoencoder from copying, and what it learns instead.',
    lessons: [
      { id: 'bottleneck', title: 'Bottleneck', question: 'How much of a picture fits in a few numbers?' },
      { id: 'sparsity', title: 'Sparsity', question: 'Is the best copy the best code?' },
      { id: 'filters', title: 'Denoising', question: 'Can damage teach better features?' },
      { id: 'field', title: 'The field', question: 'What does a denoiser know about the data?' },
    ],
  },
  {
    title: 'Stacks',
    about: 'Autoencoders, one on another, become a classifier.',
    lessons: [
      { id: 'depth', title: 'Depth', question: 'Why were deep networks so hard to train?' },
      { id: 'stack', title: 'Stacking', question: 'How do autoencoders become a classifier?' },
      { id: 'pretraining', title: 'Pre-training', question: 'Does pre-training really help?' },
      { id: 'table', title: 'Does it replicate?', question: 'Does a published result hold up?' },
      { id: 'draw', title: 'Draw', question: 'Can it read your handwriting?' },
    ],
  },
  {
    title: 'What it became',
    about: 'The same machine, behind today’s generative models.',
    lessons: [
      { id: 'gaps', title: 'Filling gaps', question: 'Can it fill in what it cannot see?' },
      { id: 'anomaly', title: 'The odd one out', question: 'Can it notice what it has never seen?' },
      { id: 'vae', title: 'Variational', question: 'Can it invent a digit from a random code?' },
      { id: 'diffusion', title: 'Diffusion', question: 'Can a denoiser draw, starting from pure noise?' },
    ],
  },
];
