/** Moves the keyboard's focus among the panes, and scrolls the one that has it. */
import { ROW_HEIGHT } from '../ui/scrolling.ts';

/** The part of a pane that scrolls. */
const BODY = '.body';
const LISTING = '.body[role=listbox]';
const RANGES = '[aria-label="Live ranges"]';
const [LINES_A_KEY, SHARE_A_PAGE, SHARE_SIDEWAYS] = [3, 0.9, 0.4];

export function focusNextPane(direction: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>(`#timeline, ${BODY}`)];
  const here = stops.indexOf(focusedBody() ?? (document.getElementById('timeline') as HTMLElement));
  const next = stops.at((here + direction) % stops.length);
  if (next && next.tabIndex < 0) next.tabIndex = -1;
  next?.focus();
}

/** Gives false in the listing, where the arrows move the selection. */
export function scrollByLines(direction: 1 | -1): boolean {
  const body = currentBody();
  if (!body || body.matches(LISTING)) return false;
  leaderOf(body)?.scrollBy(0, direction * LINES_A_KEY * ROW_HEIGHT);
  return true;
}

export function scrollByPage(direction: 1 | -1): void {
  const body = leaderOf(currentBody());
  body?.scrollBy(0, direction * SHARE_A_PAGE * body.clientHeight);
}

export function scrollSideways(direction: 1 | -1): void {
  const body = currentBody();
  body?.scrollBy(direction * SHARE_SIDEWAYS * body.clientWidth, 0);
}

/** The live ranges go up and down only with the listing. */
function leaderOf(body: HTMLElement | null): HTMLElement | null {
  return body?.matches(RANGES) ? document.querySelector(LISTING) : body;
}

function focusedBody(): HTMLElement | null | undefined {
  const focused = document.activeElement;
  return (
    focused?.closest<HTMLElement>(BODY) ?? focused?.closest('section, nav')?.querySelector(BODY)
  );
}

/** While the timeline has the focus, this is the listing, or the view that stands in its place. */
function currentBody(): HTMLElement | null {
  return focusedBody() ?? document.querySelector(`main ${BODY}:not(nav *)`);
}
