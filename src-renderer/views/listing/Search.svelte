<!-- Finds text in the whole listing, not just in the rows on screen, and selects the line. -->
<script lang="ts">
  import { Block } from '../../../src-core/model/block.ts';
  import type { Direction } from '../../machines/playback.ts';
  import { nearest } from '../../replay/navigation.ts';
  import { isGhost, subjectOfRow } from '../../replay/rows.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import { grouped } from '../../ui/format.ts';
  import IconButton from '../../ui/IconButton.svelte';

  const { debug, showsImplicit }: { debug: Debugger; showsImplicit: boolean } = $props();
  const app = useApp();
  let query = $state('');
  let found: { place: number; count: number } | undefined = $state();

  // Read only when searching, so that an open search box does not slow stepping.
  const texts = $derived(
    debug.rows.map((row) => {
      if (isGhost(row)) return '';
      const { speller } = debug.replay;
      const text = row instanceof Block ? speller.block(row.id) : speller.text(row, showsImplicit);
      return text.toLowerCase();
    }),
  );

  function find(direction: Direction, includesCurrent = false): void {
    const wanted = query.toLowerCase();
    const hits = wanted ? texts.flatMap((text, index) => (text.includes(wanted) ? index : [])) : [];
    const current = debug.rows.findIndex((row) => subjectOfRow(row) === debug.selection);
    const from = includesCurrent ? current - 1 : current;
    const hit = nearest(hits, from, direction) ?? hits.at(direction > 0 ? 0 : -1);
    found = wanted ? { place: hits.indexOf(hit ?? -1) + 1, count: hits.length } : undefined;
    if (hit !== undefined) debug.select(subjectOfRow(debug.rows[hit]));
  }

  function onkeydown({ key, shiftKey }: KeyboardEvent): void {
    if (key === 'Enter') find(shiftKey ? -1 : 1);
    if (key === 'Escape') app.searching = false;
  }
</script>

<input
  id="listing-search"
  class="grow mono"
  aria-label="Search the listing"
  placeholder="Search the listing"
  spellcheck="false"
  bind:value={query}
  oninput={() => find(1, true)}
  {onkeydown}
/>
{#if found}<span class="soft">{grouped(found.place)} of {grouped(found.count)}</span>{/if}
<IconButton label="Previous match" icon="up" onclick={() => find(-1)} />
<IconButton label="Next match" icon="down" onclick={() => find(1)} />
<IconButton label="Close the search" icon="close" onclick={() => (app.searching = false)} />
