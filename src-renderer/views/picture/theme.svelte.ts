/** Follows the system's choice of light or dark, and the loading of fonts. */
import { MediaQuery } from 'svelte/reactivity';
import { Palette } from './palette.ts';

const dark = new MediaQuery('prefers-color-scheme: dark');
/** A font is fetched when it is first used, and a canvas does not paint itself again. */
let fontsLoaded = $state(0);
document.fonts.addEventListener('loadingdone', () => fontsLoaded++);

const palette = $derived.by(() => (void [dark.current, fontsLoaded], new Palette()));

/** It is another one whenever what was painted with the last is out of date. */
export function currentPalette(): Palette {
  return palette;
}
