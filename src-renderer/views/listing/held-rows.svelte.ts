/**
 * Which rows have their plain text in the page. Those that scroll away give their elements to others,
 * and a selection of text would go with the elements. So while there is one, no row is let go.
 */

type Span = readonly [first: number, end: number];

/** Past so many rows, scrolling would be slow, and the selection is dropped. */
const MOST_HELD = 2000;

export class HeldRows {
  private held: Span | undefined = $state.raw();

  /** The rows on screen, and those that are held. */
  around([first, end]: Span): Span {
    if (!this.held) return [first, end];
    const all = [Math.min(first, this.held[0]), Math.max(end, this.held[1])] as const;
    return all[1] - all[0] > MOST_HELD ? [first, end] : all;
  }

  /** For when the selection of text changes. */
  notice(text: Element | undefined, visible: Span): void {
    const selection = getSelection();
    const isInside = selection?.isCollapsed === false && text?.contains(selection.anchorNode);
    this.held = isInside ? this.around(visible) : undefined;
  }

  /** For when the listing scrolls. */
  extend(visible: Span): void {
    if (!this.held) return;
    const [first, end] = this.around(visible);
    if (first > this.held[0] || end < this.held[1]) this.drop();
    else this.held = [first, end];
  }

  drop(): void {
    if (this.held) getSelection()?.empty();
    this.held = undefined;
  }
}
