/** Which rows of a long list are on screen, and keeping an element scrolled to them. */

/** Of a line of code. */
export const ROW_HEIGHT = 18;

export interface Scroll {
  readonly top: number;
  readonly height: number;
}

/** The first row on screen, and one past the last. */
export function visibleRange(
  { top, height }: Scroll,
  count: number,
  rowHeight = ROW_HEIGHT,
): [number, number] {
  const first = Math.min(count, Math.max(0, Math.floor(top / rowHeight)));
  return [first, Math.min(count, Math.ceil((top + height) / rowHeight))];
}

/** Browsers round the position, so less than a pixel is no difference. */
export function isAwayFrom(element: Element, top: number): boolean {
  return Math.abs(element.scrollTop - top) >= 1;
}

/**
 * An attachment, which tells style sheets what part of the element's width is on screen. A sticky
 * position needs no script, but it makes a layer of each element, which slows every frame.
 */
export function trackSideways(element: HTMLElement): () => void {
  const tell = (): void => {
    element.style.setProperty('--scroll-left', `${element.scrollLeft}px`);
    element.style.setProperty('--client-width', `${element.clientWidth}px`);
  };
  const observer = new ResizeObserver(tell);
  observer.observe(element);
  element.addEventListener('scroll', tell);
  return () => observer.disconnect();
}

/** An attachment. Scrolling lays the page out, so it waits until every view has been written. */
export function scrollingTo(top: number): (element: Element) => void {
  return (element) =>
    queueMicrotask(() => {
      if (isAwayFrom(element, top)) element.scrollTop = top;
    });
}
