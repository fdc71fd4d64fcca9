declare module 'svgcanvas' {
  export const Context: new (size: {
    width: number;
    height: number;
  }) => CanvasRenderingContext2D & { getSvg(): SVGSVGElement; getSerializedSvg(): string };
}
