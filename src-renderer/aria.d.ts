/** An attribute of ARIA 1.3, which browsers have and Svelte's types lack. */
import 'svelte/elements';

declare module 'svelte/elements' {
  interface AriaAttributes {
    'aria-description'?: string;
  }
}
