// The package has no types.
declare module 'gifenc';
