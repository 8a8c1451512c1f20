/** The theme's colours and fonts, spelled for a canvas or a file, which have no style sheet. */
import { required } from '../../../src-core/support/errors.ts';
import type { Colour, Lettering } from './picture.ts';

const ASCII = /^[ -~]*$/;

/** Measures text in one font. */
class Gauge {
  private readonly pen = required(new OffscreenCanvas(0, 0).getContext('2d'), 'a canvas');
  private readonly widths = new Map<string, number>();

  constructor(font: string) {
    Object.assign(this.pen, { font, textRendering: 'optimizeSpeed' });
  }

  widthOf(text: string): number {
    const known = this.widths.get(text);
    if (known !== undefined) return known;
    const { width } = this.pen.measureText(text);
    this.widths.set(text, width);
    return width;
  }
}

export class Palette {
  private readonly known = new Map<string, string>();
  private readonly gauges = new Map<Lettering, Gauge>();

  colour(colour: Colour): string {
    return this.known.get(colour) ?? this.learn(colour, plainColour(computed('color', colour)));
  }

  family(name: Lettering['family']): string {
    return this.known.get(name) ?? this.learn(name, computed('font-family', `var(--${name})`));
  }

  font({ family, size, weight = 400 }: Lettering): string {
    return `${weight} ${size}px ${this.family(family)}`;
  }

  /** Other characters than ASCII's may come from another font, so they are measured. */
  widthOf(text: string, lettering: Lettering): number {
    const isEven = lettering.family === 'mono' && ASCII.test(text);
    return isEven ? text.length * this.measure('0', lettering) : this.measure(text, lettering);
  }

  private measure(text: string, lettering: Lettering): number {
    let gauge = this.gauges.get(lettering);
    if (!gauge) this.gauges.set(lettering, (gauge = new Gauge(this.font(lettering))));
    return gauge.widthOf(text);
  }

  private learn(key: string, value: string): string {
    this.known.set(key, value);
    return value;
  }
}

function computed(property: string, value: string): string {
  const sample = document.head.appendChild(document.createElement('meta'));
  sample.style.setProperty(property, value);
  const result = getComputedStyle(sample).getPropertyValue(property);
  sample.remove();
  return result;
}

/** Mixed colours compute to `color(srgb …)`, which few programs besides browsers read. */
function plainColour(colour: string): string {
  const channels = /^color\(srgb (\S+) (\S+) (\S+)\)/.exec(colour)?.slice(1);
  return channels
    ? `rgb(${channels.map((each) => Math.round(255 * Number(each))).join()})`
    : colour;
}
