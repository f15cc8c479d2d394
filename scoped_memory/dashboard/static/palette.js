// Colours for names that are not known in advance. Each name keeps the one that it first got.

const HUES = [255, 160, 70, 335, 25, 295, 205, 115];
const LIGHTNESSES = [0.62, 0.84, 0.44];

export class Palette {
  #names = [];

  colourOf(name) {
    if (!this.#names.includes(name)) this.#names.push(name);
    const place = this.#names.indexOf(name);
    const lightness = LIGHTNESSES[Math.floor(place / HUES.length) % LIGHTNESSES.length];
    return `oklch(${lightness} 0.14 ${HUES[place % HUES.length]})`;
  }
}
