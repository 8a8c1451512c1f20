<!-- What reducing or reporting has written. -->
<script lang="ts">
  import { quoteCommand } from '../../../src-core/support/quoting.ts';
  import { reductionText } from '../../../src-core/session/reports/reduction.ts';
  import type { Reduced } from '../../state/build-actions.ts';
  import Dialog from '../../ui/Dialog.svelte';

  interface Props {
    result: Reduced;
    onclose: () => void;
  }

  const { result, onclose }: Props = $props();
  const [LINES_SHOWN, OUTPUT_SHOWN] = [300, 14];
  const firstLines = (text: string, count: number): string =>
    text.trim().split('\n').slice(0, count).join('\n');
</script>

<Dialog
  title={'folder' in result ? 'The report is written' : 'The input is reduced'}
  width={860}
  {onclose}
>
  <p>{reductionText(result)}</p>
  <pre>{firstLines(result.text, LINES_SHOWN)}</pre>
  {#if 'folder' in result}
    {#if result.demonstration === 'code'}
      <p class="callout caution">
        No run of the code shows the fault{result.obstacle ? `, since ${result.obstacle}` : ''}. So
        run.sh only notices when the code changes.
      </p>
    {:else}
      <h3>run.sh fails, as it should</h3>
      <pre>{firstLines(result.output, OUTPUT_SHOWN)}</pre>
    {/if}
    <p class="soft">Wrote {result.files.join(', ')} in {result.folder}</p>
  {:else}
    <p class="soft">To see it: <code>{quoteCommand([...result.command, result.path])}</code></p>
  {/if}
</Dialog>

<style>
  pre {
    padding: 8px 10px;
    border-radius: var(--radius);
    background: var(--panel);
    white-space: pre-wrap;
  }
  pre,
  p {
    overflow-wrap: anywhere;
  }
</style>
