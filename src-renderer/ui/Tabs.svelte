<!-- A pane with a row of tabs. Left and Right belong to the timeline, so Tab moves among them. -->
<script lang="ts" generics="Id extends string">
  import type { Snippet } from 'svelte';
  import Guard from './Guard.svelte';

  interface Props {
    label: string;
    tabs: Readonly<Record<Id, string>>;
    current: Id;
    children: Snippet;
  }

  let { label, tabs, current = $bindable(), children }: Props = $props();
  const uid = $props.id();
</script>

<section class="pane" aria-label={label}>
  <div class="bar" role="tablist" aria-label={label}>
    {#each Object.keys(tabs) as Id[] as id (id)}
      <button
        role="tab"
        id="{uid}-{id}"
        aria-selected={id === current}
        onclick={() => (current = id)}
      >
        {tabs[id]}
      </button>
    {/each}
  </div>
  <div class="pane grow" role="tabpanel" aria-labelledby="{uid}-{current}">
    {#key current}<Guard>{@render children()}</Guard>{/key}
  </div>
</section>

<style>
  .bar {
    gap: 0;
    padding: 0 4px;
    overflow-x: auto;
    scrollbar-width: none;
  }
  button {
    height: 100%;
    padding: 0 7px;
    color: var(--ink-soft);
    font-weight: 500;
  }
  button:hover {
    color: var(--ink);
  }
  button[aria-selected='true'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--ink);
  }
</style>
