<!-- What an explanation has beyond its first sentence: notes, and the candidates that were weighed. -->
<script lang="ts">
  import type { Explanation } from '../../../src-core/explain/narrator.ts';
  import Icon from '../../ui/Icon.svelte';

  const { explanation }: { explanation: Explanation } = $props();
  /** A longer table is cut, keeping its winner, until the user asks for the rest. */
  const ROWS_SHOWN = 12;
  let unfolded: Explanation | undefined = $state.raw();
</script>

{#each explanation.evidence ?? [] as { title, columns, rows }, index (index)}
  {const shown = $derived(
    rows.filter((row, at) => at < ROWS_SHOWN || row.chosen || unfolded === explanation),
  )}
  {const hasWinner = $derived(rows.some(({ chosen }) => chosen))}
  <table>
    <caption>{title}</caption>
    <thead>
      <tr>
        {#if hasWinner}<th class="tick"><span class="unseen">Chosen</span></th>{/if}
        {#each columns as column, at (at)}<th>{column}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each shown as { cells, chosen }, at (at)}
        <tr class={{ chosen }}>
          {#if hasWinner}
            <td class="tick">
              {#if chosen}<Icon name="check" /><span class="unseen">chosen</span>{/if}
            </td>
          {/if}
          {#each cells as cell, column (column)}<td class={{ long: cell.length > 12 }}>
              {cell}
            </td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
  {#if shown.length < rows.length}
    <button class="link" onclick={() => (unfolded = explanation)}>Show all {rows.length}</button>
  {/if}
{/each}
{#each explanation.notes ?? [] as note, index (index)}<p class="soft">{note}</p>{/each}

<style>
  table {
    font-size: 11.5px;
  }
  th,
  td {
    padding-inline: 4px;
  }
  p,
  .long {
    overflow-wrap: anywhere;
  }
  .tick {
    position: relative;
    width: 17px;
    padding: 3px 0 0 2px;
    color: var(--added);
    line-height: 0;
  }
  .chosen {
    background: var(--added-wash);
    font-weight: 550;
  }
</style>
