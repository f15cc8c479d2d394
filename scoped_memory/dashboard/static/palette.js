// Colours for names that are not known in advance. Each name keeps the one that it first got.

const HUES = [255, 160, 70, 335, 25, 295, 205, 115];
const LIGHTNESSES = [0.66, 0.8, 0.5];

export class Palette {
  #names = [];

  placeOf(name) {
    if (!this.#names.includes(name)) this.#names.push(name);
    return this.#names.indexOf(name);
  }

  colourOf(name) {
    const place = this.placeOf(name);
    const lightness = LIGHTNESSES[Math.floor(place / HUES.length) % LIGHTNESSES.length];
    return `oklch(${lightness} 0.14 ${HUES[place % HUES.length]})`;
  }
}
