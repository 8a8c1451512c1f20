<!-- Numbered lines of text, some of them marked. Clicking one hands on its index. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import { ROW_HEIGHT } from '../../ui/scrolling.ts';

  interface Props {
    label: string;
    lines: readonly string[];
    /** By line, where some are left out. */
    numbers?: readonly number[];
    marked: readonly number[];
    /** Where to look while nothing is marked. */
    start?: number;
    /** A message to show at the end of a line. */
    error?: { readonly index: number; readonly message: string };
    /** Draws a line's text. */
    content: Snippet<[string, number]>;
    onpick?: (index: number) => void;
  }

  const { label, lines, numbers, marked, start, error, content, onpick }: Props = $props();
  const LONGEST_LINE = 400;
</script>

<VirtualList
  {label}
  count={lines.length}
  rowHeight={ROW_HEIGHT}
  reveal={marked.at(0) ?? error?.index ?? start}
>
  {#snippet row(index)}
    {const text = $derived(lines[index].slice(0, LONGEST_LINE))}
    <!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions -->
    <div
      class={['line mono', { marked: marked.includes(index), wrong: error?.index === index }]}
      title={error?.index === index ? error.message : undefined}
      onclick={() => onpick?.(index)}
    >
      <span
        class="number soft"
        style:width="{String(numbers?.at(-1) ?? lines.length).length + 1}ch"
      >
        {numbers?.[index] ?? index + 1}
      </span>
      {@render content(text, index)}
    </div>
  {/snippet}
</VirtualList>

<style>
  .line {
    display: flex;
    width: max-content;
    min-width: 100%;
    tab-size: 4;
    white-space: pre;
  }
  .number {
    margin-right: 1.5ch;
    text-align: right;
    user-select: none;
  }
  .marked {
    background: var(--accent-wash);
    box-shadow: inset 3px 0 var(--accent);
  }
  .wrong {
    background: var(--removed-wash);
    text-decoration: underline wavy var(--removed);
  }
</style>
