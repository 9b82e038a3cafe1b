// Figures for the screen are drawn as wide as their room, so that their text stays readable on a phone.

import { signal } from "@preact/signals";

const PIXELS_PER_MM = 4.3;

/** In millimetres, or undefined where a figure has room at its own size. */
function widthFor(window: number): number | undefined {
  const pixels = window < 900 ? window - 40 : window * 0.56 - 72;
  const width = 10 * Math.floor(pixels / PIXELS_PER_MM / 10);
  return width < 130 ? Math.max(70, width) : undefined;
}

export const paneWidth = signal(widthFor(innerWidth));

addEventListener("resize", () => {
  paneWidth.value = widthFor(innerWidth);
});
