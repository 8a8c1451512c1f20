<!-- The session's functions, to search, sort and choose from. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { FunctionView } from '../../../src-core/session/views.ts';
  import { useApp } from '../../state/app.svelte.ts';
  import type { OpenSession } from '../../state/session.svelte.ts';
  import { counted, grouped } from '../../ui/format.ts';
  import FunctionName from '../../ui/FunctionName.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import { arranged, ORDERS, type Order } from './order.ts';

  const { session }: { session: OpenSession } = $props();
  const app = useApp();
  let query = $state('');
  let order: Order = $state('status');
  const shown = $derived(
    arranged(session.data.functions, query, order, (entry) => session.statusOf(entry)),
  );
  const chosen = $derived(shown.findIndex((entry) => entry === session.entry));
  /** The list follows a choice; a new search or order starts at its top. */
  const chosenId = $derived(session.entry?.id);
  let reveal = $derived(chosenId === undefined ? undefined : untrack(() => chosen));

  async function onkeydown(event: KeyboardEvent): Promise<void> {
    const exact = shown.findIndex(({ title }) => title === query);
    const first = exact < 0 ? Math.max(0, chosen) : exact;
    const index = { Enter: first, ArrowDown: chosen + 1, ArrowUp: chosen - 1 }[event.key] ?? -1;
    if (index < 0 || index >= shown.length) return;
    event.preventDefault();
    await session.choose(shown[index].id);
    if (event.key === 'Enter') await app.focus('timeline');
  }

  function figures(entry: FunctionView): string {
    const { steps, size, spills = 0, reloads = 0, isPending, isInlinedAway } = entry;
    if (isPending) return 'not compiled yet';
    const parts = [
      size && `${grouped(size)} B`,
      spills > reloads && counted(spills - reloads, 'spill'),
      reloads && counted(reloads, 'reload'),
      isInlinedAway && 'inlined away',
      !entry.isSurveyed && counted(steps, 'step'),
    ];
    return parts.filter(Boolean).join(' · ');
  }
</script>

<nav class="pane" aria-label="Functions">
  <div class="bar search">
    <input
      id="function-search"
      class="grow"
      aria-label="Search functions"
      placeholder="Search functions"
      spellcheck="false"
      bind:value={query}
      oninput={() => (reveal = 0)}
      {onkeydown}
    />
  </div>
  <div class="bar soft">
    <span class="grow clip">{counted(shown.length, 'function')}</span>
    <select aria-label="Sort by" bind:value={order} onchange={() => (reveal = 0)}>
      {#each ORDERS as value (value)}<option {value}>by {value}</option>{/each}
    </select>
  </div>
  {#key query + order}
    <VirtualList label="Function list" count={shown.length} rowHeight={40} {reveal}>
      {#snippet row(index)}
        {const entry = $derived(shown[index])}
        {const status = $derived(session.statusOf(entry))}
        <button
          class="entry"
          aria-current={index === chosen}
          onclick={() => session.choose(entry.id)}
        >
          <span class="row">
            <span class="mono grow"><FunctionName title={entry.title} /></span>
            {#if status !== 'ok'}<span class="badge bad">{status}</span>{/if}
          </span>
          <span class="soft clip figures" title={figures(entry)}>{figures(entry)}</span>
        </button>
      {/snippet}
    </VirtualList>
  {/key}
</nav>

<style>
  nav {
    background: var(--panel);
  }
  .search {
    height: 32px;
    padding: 0 4px;
  }
  .bar select {
    padding: 0;
    border: 0;
    background: var(--panel);
    field-sizing: content;
  }
  .figures {
    display: block;
    font-size: 11px;
  }
</style>
