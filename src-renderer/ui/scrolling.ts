/** Keeps an element's scroll position in step with state. */

/** Browsers round the position, so less than a pixel is no difference. */
export function isAwayFrom(element: Element, top: number): boolean {
  return Math.abs(element.scrollTop - top) >= 1;
}

/** An attachment. */
export function scrollingTo(top: number): (element: Element) => void {
  return (element) => {
    if (isAwayFrom(element, top)) element.scrollTop = top;
  };
}
