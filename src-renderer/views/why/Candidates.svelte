<!-- One table of evidence, with its winner ticked. A short, wide table is turned on its side. -->
<script lang="ts">
  import type { Evidence } from '../../../src-core/explain/narrator.ts';
  import type { Debugger } from '../../state/debugger.svelte.ts';
  import Icon from '../../ui/Icon.svelte';
  import Phrase from './Phrase.svelte';

  const { debug, evidence }: { debug: Debugger; evidence: Evidence } = $props();
  /** A longer table is cut, keeping its winner, until the user asks for the rest. */
  const ROWS_SHOWN = 8;
  /** A link makes a cell long too, since its variable may follow. */
  const LONG_CELL = 12;
  let unfolded: Evidence | undefined = $state.raw();

  const { title, columns, rows } = $derived(evidence);
  const shown = $derived(
    rows.filter(({ chosen }, index) => index < ROWS_SHOWN || chosen || unfolded === evidence),
  );
  const filled = $derived([...columns.keys()].filter((at) => shown.some(({ cells }) => cells[at])));
  const isSideways = $derived(filled.length > 5 && rows.length < filled.length - 1);
</script>

{#snippet cell({ cells, chosen }: Evidence['rows'][number], column: number)}
  {const text = $derived(cells.at(column) ?? '')}
  <td class={{ chosen, long: text.length > LONG_CELL }}>
    <Phrase {debug} {text} namesVariables />
    {#if chosen && column === 0}
      <span class="tick"><Icon name="check" /><span class="unseen">chosen</span></span>
    {/if}
  </td>
{/snippet}

<table>
  <caption><Phrase {debug} text={title} /></caption>
  <tbody>
    {#if isSideways}
      {#each filled as column (column)}
        <tr>
          <th scope="row">{columns[column]}</th>
          {#each shown as row, index (index)}{@render cell(row, column)}{/each}
        </tr>
      {/each}
    {:else}
      <tr>
        {#each filled as column (column)}<th scope="col">{columns[column]}</th>{/each}
      </tr>
      {#each shown as row, index (index)}
        <tr>
          {#each filled as column (column)}{@render cell(row, column)}{/each}
        </tr>
      {/each}
    {/if}
  </tbody>
</table>
{#if shown.length < rows.length}
  <button class="link" onclick={() => (unfolded = evidence)}>Show all {rows.length}</button>
{/if}

<style>
  th,
  td {
    padding: 1px 4px;
    font-size: 11.5px;
  }
  td:not(.long) {
    white-space: nowrap;
  }
  .long {
    max-width: 24ch;
    overflow-wrap: anywhere;
  }
  .tick {
    position: relative;
    display: inline-flex;
    vertical-align: top;
    color: var(--added);
  }
  .chosen {
    background: var(--added-wash);
    font-weight: 550;
  }
</style>
