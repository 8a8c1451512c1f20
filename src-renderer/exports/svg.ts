/** Turns the chart on screen into an SVG file that needs no style sheet. */

const COLOURS = ['fill', 'stroke'];
const STYLES = [
  ...['stroke-width', 'stroke-dasharray', 'stroke-linecap', 'paint-order', 'text-anchor'],
  ...['font-family', 'font-size', 'font-weight', 'letter-spacing'],
];

export function visibleChartSvg(): string | undefined {
  const chart = document.querySelector<SVGSVGElement>('svg[data-chart]');
  if (!chart) return undefined;
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  chart.querySelectorAll('*').forEach((original, index) => freeze(original, copies[index]));
  copy.style.background = getComputedStyle(document.body).backgroundColor;
  return `${new XMLSerializer().serializeToString(copy)}\n`;
}

function freeze(original: Element, copy: Element): void {
  const style = getComputedStyle(original);
  for (const name of ['class', 'style', 'data-subject']) copy.removeAttribute(name);
  for (const name of STYLES) copy.setAttribute(name, style.getPropertyValue(name));
  for (const name of COLOURS) copy.setAttribute(name, plainColour(style.getPropertyValue(name)));
  if (style.textDecorationLine !== 'none')
    copy.setAttribute('text-decoration', style.textDecorationLine);
  if (style.transform !== 'none') copy.setAttribute('transform', style.transform);
}

/** Mixed colours compute to `color(srgb …)`, which few programs besides browsers read. */
function plainColour(colour: string): string {
  const channels = /^color\(srgb (\S+) (\S+) ([^ )]+)/.exec(colour)?.slice(1);
  return channels
    ? `rgb(${channels.map((each) => Math.round(255 * Number(each))).join()})`
    : colour;
}
